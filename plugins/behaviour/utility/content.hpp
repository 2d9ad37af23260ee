// Behaviours as content gives them: what an agent may do, in response to what, and what it stands to gain or lose.
#pragma once

#include <tumult/agents.hpp>
#include <tumult/plugin.hpp>
#include <tumult/services/expressions.hpp>
#include <tumult/services/senses.hpp>

namespace tumult::utility {

/// The response that has no tree. Other responses to the same belief must beat it, or the agent carries on.
inline constexpr Symbol ignore = symbol("Ignore");

/// The `again` of a response that is made once to each piece of news: longer than any run, and safe to add to a tick.
inline constexpr Tick only_on_news = Tick{1} << 60U;

/// A need, as something to gain or lose on.
struct ValuedNeed {
  std::string name;
  Write<float> level;
  float limit = 100;
  Value worth_source;
  Program worth;
};

struct Gain {
  std::size_t need = 0;
  Value source;
  Program points;
};

/// An activity, or a response to one kind of belief.
struct Option {
  Symbol name = Symbol::none;
  Value config;
  std::vector<Gain> gains;
  Program condition;
  Program scale;
  Tick again = 0;
  bool pays = true;
};

/// The options that one kind of belief opens. With no kind, they are the activities, which are always open.
struct OptionGroup {
  Symbol kind = Symbol::none;
  std::vector<Option> options;
  /// For each response, the parts of its `if` that concern the agent alone. An agent for whom none holds need not
  /// recall these beliefs. It is empty if some response has no such part.
  std::vector<Program> gates{};
};

struct Behaviour {
  Symbol name = Symbol::none;
  Value config;
  std::vector<OptionGroup> groups;  ///< The activities come first.
  std::vector<Symbol> kinds;        ///< Of the other groups, in order.
  std::vector<std::size_t> needs;
};

/// What an option's expressions know of a belief, in the order of `BeliefInputs`.
inline constexpr std::array belief_input_names{"distance", "radius", "age", "amount", "strength", "visible"};
using BeliefInputs = std::array<float, belief_input_names.size()>;
inline constexpr std::size_t strength_index = 4;

class UtilityContent {
 public:
  /// The scope of `setup` gathers the access that weighing needs.
  explicit UtilityContent(const Setup& setup);
  /// Finds the needs and the senses, and checks names.
  void connect();
  /// Compiles the behaviours' expressions, which may name any column.
  void compile();

  Agents agents;
  Senses senses;
  std::vector<ValuedNeed> needs;
  std::vector<Behaviour> behaviours;
  Tick period;
  Tick retry;
  float margin;
  bool narrates;

 private:
  std::size_t expect_need(Value entry) const;
  OptionGroup read_group(Behaviour& behaviour, Symbol kind, Value options) const;
  std::vector<Program> gates_of(const OptionGroup& group, Vocabulary names) const;

  Setup setup_;
  Value worths_;
};

}  // namespace tumult::utility
