// Behaviours as content gives them: what an agent may do, on what occasion, and what it stands to gain or lose.
#pragma once

#include <tumult/agents.hpp>
#include <tumult/plugin.hpp>
#include <tumult/services/expressions.hpp>
#include <tumult/services/senses.hpp>

namespace utility {

using namespace tumult;

/// The response that has no tree. Other responses to the same belief must beat it, or the agent carries on.
inline constexpr Symbol ignore = symbol("Ignore");

/// The `again` of a response that is made once to each piece of news: longer than any run, and safe to add to a tick.
inline constexpr Tick only_on_news = Tick{1} << 60U;

/// A need, as something to gain or lose on.
struct Property {
  std::string name;
  Write<float> level;
  float limit = 100;
  Value worth_source;
  Program worth;
};

struct Gain {
  std::size_t property = 0;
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
struct Occasion {
  Symbol kind = Symbol::none;
  std::vector<Option> options;
};

struct Behaviour {
  Symbol name = Symbol::none;
  Value config;
  std::vector<Occasion> occasions;  ///< The activities come first.
  std::vector<Symbol> kinds;        ///< Of the other occasions, in order.
  std::vector<std::size_t> properties;
  bool compiled = false;
};

/// What an option's expressions know of a belief, in the order of `Circumstances`.
inline constexpr std::array circumstance_names{"distance", "radius", "age", "amount", "strength", "visible"};
using Circumstances = std::array<float, circumstance_names.size()>;
inline constexpr std::size_t strength_index = 4;

class Content {
 public:
  /// The scope of `setup` gathers the access that weighing needs.
  explicit Content(const Setup& setup);
  /// Finds the needs and the senses, and checks names.
  void connect();
  /// Compiles a behaviour's expressions if that is still to do. It is left until trees have made their variables.
  void compile(Behaviour& behaviour);

  /// Calls `visit(const Program&)` with each expression that weighing the behaviour may run.
  template <class Visit>
  void each_program(const Behaviour& behaviour, Visit&& visit) const {
    for (const std::size_t property : behaviour.properties) visit(properties[property].worth);
    for (const Occasion& occasion : behaviour.occasions) {
      for (const Option& option : occasion.options) {
        visit(option.condition);
        visit(option.scale);
        for (const Gain& gain : option.gains) visit(gain.points);
      }
    }
  }

  Agents agents;
  Senses senses;
  std::vector<Property> properties;
  std::vector<Behaviour> behaviours;
  Tick period;
  Tick retry;
  float margin;
  bool narrates;

 private:
  std::size_t expect_property(Value entry) const;
  Occasion read_occasion(Behaviour& behaviour, Symbol kind, Value options) const;

  Setup setup_;
  Value worths_;
};

}  // namespace utility
