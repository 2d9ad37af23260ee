// Level of detail: which agents are updated in this tick, by the setting `agents.update_every`.
//
// An agent looks, thinks and grows needier only in its updates, and each stands for all the time since the last. It
// moves in the tick before each, so that it looks and thinks from where it would be with full detail.
#pragma once

#include <cstring>
#include <numeric>
#include <tumult/agents.hpp>

namespace tumult {

class AgentUpdates {
 public:
  /// The bits of the column `agents.update_plan`.
  enum Plan : std::uint8_t { moves_now = 1, updated_next = 2 };

  /// It leaves `setup` able to read them at a system's own rows.
  explicit AgentUpdates(const Setup& setup) : tick_(static_cast<float>(setup.dt())) {
    const Table agents = Agents(setup).table;
    ticks_ = Read<std::uint16_t>(agents.find("agents.update_ticks"));
    if (!ticks_) return;
    seconds_ = Read<float>(agents.find("update_seconds"));
    plan_ = Read<std::uint8_t>(agents.find("agents.update_plan"));
    within_ = Read<std::uint16_t>(agents.find("agents.update_within"));
    setup.reads_own(ticks_, seconds_, plan_);
  }

  /// False if every agent is updated in every tick.
  explicit operator bool() const { return static_cast<bool>(ticks_); }

  bool is_due(Row row) const { return !ticks_ || seconds_[row] > 0; }
  bool is_due_next(Row row) const { return !ticks_ || (plan_[row] & updated_next) != 0; }
  /// The time that this tick's update stands for, or 0 if the agent has none.
  float seconds(Row row) const { return ticks_ ? seconds_[row] : tick_; }
  /// Ticks from the agent's last update in an earlier tick to this tick.
  Tick ticks(Row row) const { return ticks_ ? ticks_[row] : 1; }

  /// Lists those of a call's rows that are due. `rows` needs room for them all.
  std::span<Row> due(const Call& call, Row* rows) const { return list(call, rows, seconds_); }
  /// The same for those that are to move: whoever is due in the next tick, or is due now and had no warning of it.
  std::span<Row> moving(const Call& call, Row* rows) const { return list(call, rows, plan_); }

  /// Gives `setup` the access that `wake` and `wake_in` need. Both must come before the act phase.
  void let_wake(const Setup& setup) const {
    if (ticks_) setup.writes(seconds_, plan_, within_);
  }
  /// Has an agent updated in what is left of this tick.
  void wake(Row row) const {
    if (is_due(row)) return;
    Write<float>(seconds_.raw())[row] = static_cast<float>(ticks_[row]) * tick_;
    Write<std::uint8_t>(plan_.raw())[row] |= moves_now;
  }
  /// Has it updated so many ticks from now. Only its nearest such update is kept, so ask again in each.
  void wake_in(Row row, Tick ticks) const {
    if (!ticks_) return;
    if (ticks <= 1) {
      Write<std::uint8_t>(plan_.raw())[row] = moves_now | updated_next;
    } else if (within_[row] <= 1 || ticks < within_[row]) {
      Write<std::uint16_t>(within_.raw())[row] = static_cast<std::uint16_t>(std::min<Tick>(ticks, UINT16_MAX));
    }
  }

 private:
  template <class T>
  static std::span<Row> list(const Call& call, Row* rows, Read<T> chosen) {
    const Row begin = call.begin();
    const Row end = call.end();
    if (!chosen) {
      std::iota(rows, rows + (end - begin), begin);
      return {rows, end - begin};
    }
    // Those who share a turn lie together, so most stretches of rows have none of them.
    constexpr Row stretch = 32;
    static constexpr std::array<std::byte, stretch * sizeof(T)> nobody{};
    const T* const cells = chosen.all().data();
    const std::byte* const bytes = std::as_bytes(chosen.all()).data();
    std::size_t count = 0;
    for (Row first = begin; first < end; first += stretch) {
      if (end - first >= stretch && std::memcmp(bytes + first * sizeof(T), nobody.data(), sizeof nobody) == 0) continue;
      for (Row row = first; row < std::min(first + stretch, end); ++row) {
        if (cells[row] > 0) rows[count++] = row;
      }
    }
    return {rows, count};
  }

  float tick_;
  Read<std::uint16_t> ticks_;
  Read<float> seconds_;
  Read<std::uint8_t> plan_;
  Read<std::uint16_t> within_;
};

}  // namespace tumult
