// Level of detail: which agents are updated in this tick, by the setting `agents.update_every`.
//
// An agent looks, thinks, steers and grows needier only in its updates, and each stands for all the time since the
// last.
#pragma once

#include <numeric>
#include <tumult/agents.hpp>

namespace tumult {

class AgentUpdates {
 public:
  /// It leaves `setup` able to read them at a system's own rows.
  explicit AgentUpdates(const Setup& setup) : tick_(static_cast<float>(setup.dt())) {
    const Table agents = Agents(setup).table;
    ticks_ = Read<std::uint16_t>(agents.find("agents.update_ticks"));
    if (!ticks_) return;
    seconds_ = Read<float>(agents.find("update_seconds"));
    setup.reads_own(ticks_, seconds_);
  }

  /// False if every agent is updated in every tick.
  explicit operator bool() const { return static_cast<bool>(ticks_); }

  bool is_due(Row row) const { return !ticks_ || seconds_[row] > 0; }
  /// The time that this tick's update stands for, or 0 if the agent has none.
  float seconds(Row row) const { return ticks_ ? seconds_[row] : tick_; }
  /// Ticks from the agent's last update in an earlier tick to this tick.
  Tick ticks(Row row) const { return ticks_ ? ticks_[row] : 1; }

  /// Lists those of a call's rows that are due. `rows` needs room for them all.
  std::span<Row> due(const Call& call, Row* rows) const {
    if (!ticks_) {
      std::iota(rows, rows + (call.end() - call.begin()), call.begin());
      return {rows, call.end() - call.begin()};
    }
    const float* const seconds = seconds_.all().data();
    std::size_t count = 0;
    for (Row row = call.begin(), end = call.end(); row < end; ++row) {
      if (seconds[row] > 0) rows[count++] = row;
    }
    return {rows, count};
  }

  /// Gives `setup` the access that `wake` needs.
  void let_wake(const Setup& setup) const {
    if (ticks_) setup.writes(seconds_);
  }
  /// Has an agent updated in what is left of this tick. It must come before trees and the act phase.
  void wake(Row row) const {
    if (ticks_) Write<float>(seconds_.raw())[row] = static_cast<float>(ticks_[row]) * tick_;
  }

 private:
  float tick_;
  Read<std::uint16_t> ticks_;
  Read<float> seconds_;
};

}  // namespace tumult
