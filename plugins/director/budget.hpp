// What a director can afford: its credits, and the room under its cap on the living.
#pragma once

#include "decision.hpp"

namespace tumult::director {

class Budget {
 public:
  explicit Budget(const DecisionContext& context) : context_(context) {}
  void compile(const Setup& setup);

  void begin_round(Row director) const;
  /// Adds the income of some ticks.
  void earn(const Call& call, Row director, Tick elapsed) const;
  /// Cuts each event's size down to what can be had now, and shuts the gates of those that cannot be had at all.
  void apply(const Call& call, Decision& decision) const;

 private:
  struct Programs {
    Program income;
    Program living;
    Program most_living;
    /// The same for all whose `living` is the same, unless it names something of the director's own, such as its name.
    std::optional<std::size_t> shared_cap;
  };

  const Programs& programs_of(const Pacing& pacing) const;
  double income(const Call& call, Row director, const Pacing& pacing) const;
  /// How many more may live, once the events that have been warned of have come.
  /// Those of other directors count if they are under the same cap.
  double room(const Call& call, const Decision& decision) const;

  const DecisionContext& context_;
  std::vector<Programs> programs_;  ///< For each named director, and then for the rest.
};

}  // namespace tumult::director
