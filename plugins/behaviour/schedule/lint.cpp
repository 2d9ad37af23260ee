// Finds plans that load but do not mean what they say.
#include <set>

#include "schedule_data.hpp"

namespace tumult::schedule {
namespace {

/// How many of a population have their trips checked.
constexpr std::uint32_t sample = 200;

/// The plan as it is while one condition holds and no other does.
DayPlan assuming(const DayPlan& plan, std::uint32_t condition) {
  std::vector<PlanEntry> entries;
  for (PlanEntry entry : plan.entries) {
    entry.own_bit = 0;
    if (std::exchange(entry.condition, no_index) == condition || entry.condition_name == Symbol::none)
      entries.push_back(entry);
  }
  return DayPlan(std::move(entries));
}

std::string span_text(Moment seconds) {
  if (seconds < 2 * calendar::minute) return std::to_string(seconds) + "s";
  return std::to_string((seconds + calendar::minute / 2) / calendar::minute) + "min";
}

class PlanLint {
 public:
  PlanLint(const Context& context, const ScheduleData& data) : context_(context), data_(data) {}

  void run() {
    for (const DayPlan& plan : data_.plans.all()) {
      for (const PlanEntry& entry : plan.entries) check_entry(plan, entry);
    }
    for (const PersonSpec& who : data_.specs.all()) check_spots(who);
    if (!data_.routes.any()) return;
    for (const PersonSpec& who : data_.specs.all()) check_trips(who);
  }

 private:
  /// Looks for a moment at which the entry wins.
  void check_entry(const DayPlan& plan, const PlanEntry& entry) {
    const auto year = static_cast<int>(entry.days.first_year);
    const std::int64_t first = year != 0 ? almanac_.year_start(year) : calendar::day_number(data_.settings.start);
    const PlanEntry* winner = nullptr;
    for (std::int64_t day = first; day < first + (plan.weekly ? std::ssize(almanac_.weekdays()) : almanac_.cycle());
         ++day) {
      if (!entry.days.includes(almanac_, day)) continue;
      for (const Moment edge : plan.edges) {
        if (entry.from < entry.to ? edge < entry.from || edge >= entry.to : edge < entry.from && edge >= entry.to)
          continue;
        const std::int64_t today = edge < entry.from ? day + 1 : day;
        winner = &*std::find_if(plan.entries.begin(), plan.entries.end(), [&](const PlanEntry& other) {
          return (other.condition == no_index || other.condition == entry.condition) &&
                 other.covers(almanac_, today, edge);
        });
        if (winner != &entry) continue;
        if (!entry.days.weekly()) rare_days_[&plan].insert(day);
        return;
      }
    }
    if (entry.borrowed) return;
    context_.warn(entry.typed_at,
                  winner == nullptr
                      ? std::string("this entry never holds: no day is in all of its lists")
                      : join("this entry is hidden by earlier ones, such as that on line ",
                             std::to_string(winner->typed_at.line), "; the first that holds wins, so move it up"));
  }

  void check_spots(const PersonSpec& who) const {
    for (const auto& [name, spot] : who.spots) {
      if (spot.area != TUMULT_NO_PLACE || !data_.scenes.navigation().is_solid(spot.point)) continue;
      context_.warn(who.typed_at, join("the spot ", backquoted(context_.text(name)), " of ", who.text,
                                       " is in a wall or off the map"));
    }
  }

  /// A scene that nothing joins is reached in no time, which is seldom meant if it has a door to walk to.
  void check_joined(const PersonSpec& who, std::span<const SceneIndex> scenes) {
    for (const SceneIndex scene : scenes) {
      const Scene& lone = data_.scenes[scene];
      if (scenes.size() < 2 || !lone.door || data_.routes.joins(scene) ||
          !warned_.insert(std::string(lone.name)).second)
        continue;
      context_.warn(who.typed_at,
                    join("no road leads to ", lone.name, ", so ", who.text, " comes and goes in no time"));
    }
  }

  void check_trips(const PersonSpec& who) {
    Dice dice(context_, who.name);
    const std::uint32_t count = std::clamp(who.count, 1U, sample);
    std::vector<std::vector<SceneIndex>> picked;
    data_.specs.pick_places(who, count, dice, picked);
    std::vector<std::uint32_t> conditions = who.plan->conditions;
    conditions.insert(conditions.end(), who.plan->own_conditions.begin(), who.plan->own_conditions.end());
    conditions.push_back(no_index);
    std::vector<SceneIndex> places(picked.size());
    for (const std::uint32_t condition : conditions) {
      const DayPlan plan = assuming(*who.plan, condition);
      for (std::uint32_t person = 0; person < count; ++person) {
        for (PlaceRole role = 0; role < picked.size(); ++role) places[role] = picked[role][person];
        Routine routine{&plan, places.data()};
        routine.longest_trip = data_.timetable.reach(routine, reached_);
        check_joined(who, reached_);
        check_stays(who, routine, data_.settings.start,
                    data_.settings.start + std::ssize(almanac_.weekdays()) * calendar::day);
        for (const std::int64_t day : rare_days_[who.plan])
          check_stays(who, routine, day * calendar::day - 1, (day + 2) * calendar::day);
      }
    }
  }

  void check_stays(const PersonSpec& who, const Routine& routine, Moment first, Moment last) {
    const Timetable& timetable = data_.timetable;
    for (Moment move = timetable.next_move(routine, first, last); move != forever;
         move = timetable.next_move(routine, move, last)) {
      const Moment ends = timetable.next_move(routine, move, move + routine.longest_trip);
      if (ends == forever) continue;
      const Destination from = timetable.destination(routine, move - 1);
      const Destination to = timetable.destination(routine, move);
      const Moment trip = data_.routes.find(from.place, to.place, {}, legs_);
      const Place typed_at = (to.entry != nullptr ? to.entry : from.entry)->typed_at;
      if (trip < ends - move || !warned_.insert(where(typed_at)).second) continue;
      context_.warn(typed_at, join(who.text, " takes ", span_text(trip), " from ", data_.scenes[from.place].name,
                                   " to ", data_.scenes[to.place].name, ", but ",
                                   to.entry != nullptr ? "this entry" : "the gap after this entry", " lasts only ",
                                   span_text(ends - move), "; lengthen it, or shorten the way"));
    }
  }

  Context context_;
  const ScheduleData& data_;
  const Almanac& almanac_ = data_.almanac;
  /// For each plan, a day on which each of its entries that is not weekly wins.
  std::unordered_map<const DayPlan*, std::set<std::int64_t>> rare_days_;
  std::set<std::string> warned_;
  std::vector<SceneIndex> reached_;
  std::vector<TripLeg> legs_;
};

}  // namespace

void lint(const Context& context, const ScheduleData& data) { PlanLint(context, data).run(); }

}  // namespace tumult::schedule
