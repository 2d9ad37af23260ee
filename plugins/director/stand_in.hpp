// A made-up game for tuning with no real one: it answers events with their expected effects, plus luck and noise.
#pragma once

#include "decision.hpp"

namespace tumult::director {

class StandInWorld {
 public:
  StandInWorld(const Setup& setup, const DecisionContext& context);

  /// Moves the made-up game on by `elapsed` ticks, or begins it afresh if that is 0, and reports its metrics.
  void report(const Call& call, Row director, Tick elapsed, std::span<const Start> recent, Metrics& metrics);

 private:
  double drift(const Call& call, std::uint32_t metric, double steps) const;

  const DecisionContext& context_;
  Write<Id> owner_;
  Index<Id, Symbol> rows_;
  Write<double> level_;
  std::vector<double> above_rest_;
};

}  // namespace tumult::director
