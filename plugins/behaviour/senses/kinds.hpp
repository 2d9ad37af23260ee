// The kinds of thing that agents can notice: sights, which last, and stimuli, which happen.
#pragma once

#include <tumult/plugin.hpp>
#include <tumult/unstable/hash_table.hpp>

namespace tumult::senses {

inline constexpr std::size_t most_sights = 32;

struct BeliefKind {
  std::string name;
  Symbol symbol = Symbol::none;
  Value config;
  Tick remembered = 0;
  float importance = 1;
  std::uint64_t importance_rank = 0;  ///< How many levels of importance are below its own, up to 2,047.
  float habituation = 0;
  bool shared = false;
  Tick recovery = 1;
  Write<Tick> habit;  ///< For each agent, the tick by which its habit will have worn off. Only with habituation.

  // A sight.
  std::uint32_t bit = 0;  ///< 0 for a stimulus.
  std::string table;
  float builds = 0;  ///< Seconds.
  float fades = 0;   ///< Seconds.

  // A stimulus.
  float heard = 0;
  float seen = 0;
  bool glows = false;
  bool all_round = false;
  std::vector<Symbol> reports;
  std::uint32_t relays = 0;
  std::vector<std::pair<Symbol, float>> usual_in;  ///< Areas, each with how many it always counts as recent.

  float strength_after(float recent) const { return 1 / (1 + habituation * recent); }
};

class BeliefKinds {
 public:
  /// Reads the settings `sights` and `stimuli`, and defines the agents' habits.
  BeliefKinds(const Setup& setup, Table agents);

  std::span<const BeliefKind> all() const { return kinds_; }
  /// Sight i has the bit 1 << i.
  std::span<const BeliefKind> sights() const { return all().first(sight_count_); }
  std::span<const BeliefKind> stimuli() const { return all().subspan(sight_count_); }

  /// Null if there is none.
  [[gnu::always_inline]] const BeliefKind* find(Symbol name) const { return by_symbol_.find(name); }

  const BeliefKind* find_stimulus(Symbol name) const {
    const BeliefKind* kind = find(name);
    return kind != nullptr && kind->bit == 0 ? kind : nullptr;
  }

 private:
  BeliefKind& add(const Setup& setup, Table agents, Value config);
  void rank();

  std::vector<BeliefKind> kinds_;
  std::size_t sight_count_ = 0;
  HashTable<Symbol, const BeliefKind*> by_symbol_;
};

/// The kind that content names, or null once it has been reported as an unknown `what`.
const BeliefKind* expect_kind(const Context& context, std::span<const BeliefKind> among, const char* what,
                              std::string_view name, Place place);

}  // namespace tumult::senses
