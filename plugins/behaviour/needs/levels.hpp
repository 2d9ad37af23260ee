// The needs themselves: how they rise, when they are wanted, and what follows at their limits.
#pragma once

#include <algorithm>
#include <tumult/agents.hpp>
#include <tumult/services/needs.hpp>
#include <tumult/unstable/effects.hpp>
#include <tumult/unstable/updates.hpp>

namespace tumult::needs {

using Rows = std::span<const Row>;

/// A bit for each need, the first in priority lowest.
using NeedSet = std::uint32_t;
inline constexpr std::size_t most_needs = 32;

struct Need {
  Value config;
  Symbol name{};
  Write<float> level{};
  Write<double> exact{};  ///< Only if a tick may change it by too little for `level` to keep count.
  float limit = 0;
  float trigger = 0;
  float urgent = 0;  ///< The level from which it interrupts a lesser need.
  Program rate{};
  Write<bool> at_limit{};  ///< Only with consequences.
  Effects consequences{};

  /// Adds to an agent's level, within its bounds.
  void add(Row row, double points) const {
    const double sum = exact ? add_exactly(level[row], exact[row], points) : level[row] + points;
    const double bounded = std::clamp<double>(sum, 0, limit);
    if (exact) exact[row] = bounded;
    level[row] = static_cast<float>(bounded);
  }
};

class NeedLevels {
 public:
  NeedLevels(const Setup& setup, const Agents& agents);

  /// Compiles the rates.
  void connect();
  /// Inherit it to run a need's `rate`.
  tumult_scope* rate_scope() const { return rate_setup_.scope(); }

  std::vector<Need> all;

  const Need* find(Symbol name) const;
  /// The same for a name in content, reporting one that is unknown.
  const Need* expect(const Context& context, std::string_view name, Place typed_at) const;
  NeedSet bit(const Need& need) const { return NeedSet{1} << static_cast<std::size_t>(&need - all.data()); }

  /// Has a need keep an exact sum, unless this rate of its change is known to be quick enough to do without.
  void allow_for(const Setup& setup, const Need& need, const Program& rate);

  /// Gives `setup` the access that the rest need.
  void let_read(const Setup& setup) const;
  /// What an agent's triggers are multiplied by, now that its needs are what they are.
  float trigger_scale(Row row) const;
  /// Makes `sets` begin with the needs of each row that have reached their triggers.
  void triggered(Rows rows, std::vector<NeedSet>& sets) const;
  /// An agent's needs that are near their limits.
  NeedSet urgent(Row row) const {
    NeedSet found = 0;
    for (const Need& need : all) found |= need.level.read()[row] >= need.urgent ? bit(need) : 0;
    return found;
  }
  /// Those of them that are greater than the need which the agent is meeting.
  NeedSet greater_than(const Need& met, Row row) const;

 private:
  float weight(const Need& need) const;
  /// For up to a chunk of rows side by side.
  void triggered_from(Row first, std::size_t count, NeedSet* sets) const;

  float pressure_;
  Setup rate_setup_;
};

/// Raises needs at their rates.
class NeedRates {
 public:
  /// In connect.
  NeedRates(const Setup& setup, const NeedLevels& levels, const Agents& agents);

  /// One update, for those of the call's rows that are due.
  void rise(const Call& call);
  /// The rates of some agents, need by need.
  void evaluate(const Call& call, const Batch& batch, std::vector<float>& rates) const;

 private:
  struct Scratch {
    std::vector<Row> due;
    std::vector<float> seconds;
    std::vector<float> rates;
  };

  /// Adds to the needs of rows that lie side by side. Each need's rates are `stride` after the last's.
  void add(Row first, std::span<const float> seconds, const float* rates, std::size_t stride) const;

  const std::vector<Need>& needs_;
  Read<bool> alive_;
  AgentUpdates updates_;
  PerWorker<Scratch> scratch_;
};

}  // namespace tumult::needs
