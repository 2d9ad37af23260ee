// A made-up game for tuning with no real one: it answers events with their expected effects, plus luck and noise.
#pragma once

#include "decision.hpp"

namespace tumult::director {

class StandIn {
 public:
  StandIn(const Setup& setup, const Knowledge& known);
  void restore() { rows_.forget(); }

  /// Moves the made-up game on by `elapsed` ticks, or begins it afresh if that is 0, and reports its metrics.
  void report(const Call& call, Row director, Tick elapsed, std::span<const Start> recent, Gauges& gauges);

 private:
  double drift(const Call& call, std::uint32_t metric, double steps) const;

  const Knowledge& known_;
  Table table_;
  RowIndex rows_;
  Write<double> level_;
  std::vector<double> above_rest_;
};

}  // namespace tumult::director
