// Squads: what one member has lately seen or heard for itself, the others are told. Nothing told is passed on.
#include <algorithm>
#include <bit>
#include <tuple>

#include "state.hpp"

namespace tumult::senses {
namespace {

class Squads {
 public:
  Squads(const Setup& setup, const SensesState& state, Value squad)
      : state_(state), squad_(Expressions(setup).compile(squad, {.table = state.agents.table})) {
    if (!squad_) return;
    setup.system(
        {.name = "senses.share", .phase = Phase::sense, .after = "senses.perceive", .period = state.look_period},
        [this](Call& call) { share(call); });
  }

 private:
  struct Report {
    std::uint64_t squad;
    Row by;
    Belief belief;
    std::size_t rank = 0;  ///< How many of its squad's reports of its kind come before it.

    auto subject() const { return std::tuple(squad, belief.kind, belief.key); }
  };

  template <class T>
  void evaluate_as(const Call& call) {
    auto& values = std::get<std::vector<T>>(values_);
    values.resize(squads_.size());
    squad_.evaluate(call, Batch(state_.agents.table), values.data());
    std::transform(values.begin(), values.end(), squads_.begin(),
                   [](T value) { return value != T{} ? std::bit_cast<std::uint64_t>(value) : 0; });
  }

  void share(const Call& call) {
    squads_.resize(state_.agents.table.rows());
    if (squads_.empty()) return;
    if (squad_.type() == TUMULT_SYMBOL) {
      evaluate_as<Symbol>(call);
    } else if (squad_.type() == TUMULT_ID) {
      evaluate_as<Id>(call);
    } else {
      evaluate_as<double>(call);
    }
    const MemoryWriter memory(call, state_.memory);
    gather(memory);
    for (Row member = 0; member < squads_.size(); ++member) {
      if (squads_[member] == 0 || !memory.alive[member] || !state_.agents.awake[member]) continue;
      auto report = std::partition_point(reports_.begin(), reports_.end(),
                                         [&](const Report& each) { return each.squad < squads_[member]; });
      for (std::size_t told = 0; report != reports_.end() && report->squad == squads_[member] && told < memory.width;
           ++report, ++told) {
        if (report->by != member) tell(call, memory, member, report->belief);
      }
    }
  }

  // The best report on each subject: the latest, and then the surest. A member is told no more than a memory holds, so
  // a squad's reports are in the order in which a memory keeps them: each kind's reserve, and then the most important.
  // Kinds that are as important take turns.
  void gather(const MemoryWriter& memory) {
    reports_.clear();
    const Tick since = memory.now - state_.look_period;
    for (Row member = 0; member < squads_.size(); ++member) {
      if (squads_[member] == 0 || !state_.agents.awake[member]) continue;
      memory.each(member, [&](std::size_t slot) {
        const bool is_fresh = memory.in_sight(slot) || memory.news[slot] > since || memory.sensed[slot] > since;
        if (!is_fresh || (memory.how[slot] & TUMULT_TOLD) != 0 || !memory.kinds.find(memory.kind[slot])->shared) return;
        reports_.push_back({squads_[member], member, memory.get(slot)});
      });
    }
    const auto quality = [](const Report& each) {
      return std::tuple(each.subject(), -each.belief.sensed, each.belief.radius, each.by);
    };
    std::sort(reports_.begin(), reports_.end(), [&](auto& a, auto& b) { return quality(a) < quality(b); });
    reports_.erase(
        std::unique(reports_.begin(), reports_.end(), [](auto& a, auto& b) { return a.subject() == b.subject(); }),
        reports_.end());
    for (std::size_t at = 1; at < reports_.size(); ++at) {
      const Report& previous = reports_[at - 1];
      Report& report = reports_[at];
      if (report.squad == previous.squad && report.belief.kind == previous.belief.kind) report.rank = previous.rank + 1;
    }
    const auto turn = [&](const Report& each) {
      return std::tuple(each.squad, each.rank >= memory.reserved, -memory.kinds.find(each.belief.kind)->importance,
                        each.rank, each.belief.kind);
    };
    std::sort(reports_.begin(), reports_.end(), [&](auto& a, auto& b) { return turn(a) < turn(b); });
  }

  void tell(const Call& call, const MemoryWriter& memory, Row member, Belief belief) const {
    const Id self = state_.agents.table.id(member);
    const BeliefKind& kind = *memory.kinds.find(belief.kind);
    if (Id{belief.key} == self && (kind.bit & ~state_.targets.agents().bits) == 0) return;
    belief.how = (belief.how & ~TUMULT_IN_SIGHT) | TUMULT_TOLD;
    belief.news = memory.now;
    const std::size_t slot = memory.find(member, belief.kind, belief.key);
    const bool known = slot < memory.end(member) && !memory.forgotten(slot, kind);
    if (known && memory.news[slot] != never && (memory.in_sight(slot) || memory.sensed[slot] >= belief.sensed)) return;
    if (!is_for(call, kind, Id{belief.key}, self)) return;
    if (known) {
      if (memory.news[slot] == never) {
        // It had only glimpsed the thing, and is now aware of it.
        if (memory.in_sight(slot)) belief.how = memory.how[slot];
        belief.sensed = std::max(belief.sensed, memory.sensed[slot]);
      } else if (kind.bit != 0) {
        // A sight that it already knew of is not news for having moved.
        belief.news = memory.news[slot];
        belief.strength = memory.strength[slot];
        return memory.put(slot, belief);
      }
    }
    state_.notice(call, memory, member, belief);
  }

  /// False if a sight's `for` says that the thing is not that sight to this member.
  bool is_for(const Call& call, const BeliefKind& kind, Id thing, Id member) const {
    for (const TargetTable& target : state_.targets.tables()) {
      if ((target.bits & kind.bit) == 0 || target.observer_conditions.empty()) continue;
      const Row row = target.table.row(thing);
      std::uint32_t sights = kind.bit;
      if (row != no_row) state_.targets.shown_to(call, target, {&row, 1}, &member, &sights);
      return sights != 0;
    }
    return true;
  }

  const SensesState& state_;
  Program squad_;
  std::vector<std::uint64_t> squads_;  ///< For each agent.
  std::tuple<std::vector<Symbol>, std::vector<Id>, std::vector<double>> values_;
  std::vector<Report> reports_;
};

}  // namespace

void provide_squads(const Setup& learning, const SensesState& state, Value squad) {
  for (const BeliefKind& kind : state.kinds.all()) {
    if (kind.shared && !squad)
      learning.warn(kind.config["shared"].place(), "`shared` does nothing without the setting `squad`");
  }
  const Setup own = learning.part();
  own.inherit(learning.scope());
  own.inherit(state.targets.scope());
  own.keep<Squads>(own, state, squad);
}

}  // namespace tumult::senses
