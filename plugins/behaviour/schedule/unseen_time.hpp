// Takes agents' needs through the time that their people spent out of sight, one stretch of the plan after another, so
// that they slept when the plan said sleep.
#pragma once

#include <tumult/services/needs.hpp>

#include "schedule_data.hpp"

namespace tumult::schedule {

class UnseenTime {
 public:
  explicit UnseenTime(ScheduleData& data) : data_(data) {}
  void connect(const Setup& setup) { needs_ = Needs(setup); }
  /// Whether there are any needs.
  explicit operator bool() const { return static_cast<bool>(needs_); }

  void leave(const Call& call, Row agent) const { needs_.leave_sight(call, agent); }

  /// Notes an agent whose needs are as they were at some moment, or who has never been seen.
  void add(PersonSlot person, Row agent, std::optional<Moment> seen) {
    const Moment now = *data_.now;
    const Moment since =
        seen ? std::max(*seen, now - longest_absence) : std::max(data_.settings.start, now - calendar::day);
    if (needs_ && since < now) behind_.push_back({person, agent, since});
  }

  /// Brings all those up to the present.
  void live(const Call& call) {
    const ScheduledAgents& agents = data_.agents;
    for (Absence& each : behind_)
      each.present = {agents.scene[each.agent], agents.activity[each.agent], agents.travelling[each.agent]};
    while (!behind_.empty()) {
      rows_.clear();
      seconds_.clear();
      for (Absence& each : behind_) begin_stretch(each);
      needs_.catch_up(call, rows_, seconds_.data());
      for (const Absence& each : behind_)
        std::tie(agents.scene[each.agent], agents.activity[each.agent], agents.travelling[each.agent]) = each.present;
      std::erase_if(behind_, [&](const Absence& each) { return each.since == *data_.now; });
    }
  }

 private:
  /// What lies further back is not lived, which bounds the cost.
  static constexpr Moment longest_absence = 366 * calendar::day;

  struct Absence {
    PersonSlot person;
    Row agent;
    Moment since;
    std::tuple<Symbol, Symbol, bool> present{};  ///< The agent's scene, activity and `travelling`.
  };

  /// Shows the agent as its plan had it, and lists it for as long as that lasted.
  void begin_stretch(Absence& absence) {
    const Routine routine = data_.people.routine(absence.person);
    const Moment until = std::min(data_.timetable.next_stretch(routine, absence.since, *data_.now), *data_.now);
    const bool held = routine.detour && routine.detour->since <= absence.since && absence.since < routine.detour->until;
    const Destination stay =
        held ? Destination{routine.detour->from} : data_.timetable.destination(routine, absence.since);
    data_.agents.scene[absence.agent] = data_.scenes.symbol_of(stay.place);
    data_.agents.activity[absence.agent] = stay.activity();
    data_.agents.travelling[absence.agent] = false;
    rows_.push_back(absence.agent);
    seconds_.push_back(static_cast<double>(until - absence.since) / data_.rate);
    absence.since = until;
  }

  ScheduleData& data_;
  Needs needs_;
  std::vector<Absence> behind_;
  std::vector<Row> rows_;
  std::vector<double> seconds_;
};

}  // namespace tumult::schedule
