// Writes entries to their table, and reads them back after a load.
#include "own_plans.hpp"

#include <numeric>

namespace tumult::schedule {

OwnPlans::OwnPlans(Setup& setup, const Plans& plans, Table people)
    : plans_(plans),
      table_(setup.spawns(setup.table("schedule_entries", "The entries of plans that commands gave.",
                                      {.flags = TUMULT_GUARDED, .owner = std::string(people.name())}))),
      owner_(setup.write<Id>("schedule_entries", "owner")) {
  const Guarded define{setup, table_};
  define(rank_, "rank", "Its position in the plan.");
  define(window_, "window", "From and to, in seconds since midnight.");
  define(days_, "days", "Sets of weekdays, dates, weeks, months and years as bits, and the first year.");
  define(at_, "at", "The scene, or the word for one of the person's places.");
  define(spot_, "spot", "Where to stand.");
  define(activity_, "activity", "What to do.");
  define(condition_, "condition", "What it depends on.");
}

const Plan* OwnPlans::find(Id person) const {
  const auto found = kept_.find(person);
  return found != kept_.end() ? &found->second.plan : nullptr;
}

void OwnPlans::write(Call& call, Id person, Plan plan) {
  erase(call, person);
  if (plan.entries.empty()) return;
  Kept& kept = kept_[person];
  for (const Entry& entry : plan.entries) {
    const Row row = call.spawn(table_);
    owner_[row] = person;
    rank_[row] = static_cast<std::uint32_t>(kept.rows.size());
    window_[row] = {entry.from, entry.to};
    days_[row] = std::bit_cast<std::array<std::uint64_t, 6>>(entry.days);
    at_[row] = entry.at;
    spot_[row] = entry.spot;
    activity_[row] = entry.activity;
    condition_[row] = entry.condition_name;
    kept.rows.push_back(table_.id(row));
  }
  kept.plan = std::move(plan);
}

void OwnPlans::erase(Call& call, Id person) {
  const auto found = kept_.find(person);
  if (found == kept_.end()) return;
  call.remove(table_, found->second.rows);
  kept_.erase(found);
}

void OwnPlans::restore(Call& call) {
  std::vector<Row> rows(table_.rows());
  std::iota(rows.begin(), rows.end(), 0);
  std::stable_sort(rows.begin(), rows.end(), [&](Row a, Row b) { return rank_[a] < rank_[b]; });
  kept_.clear();
  for (const Row row : rows) {
    Entry entry{.from = window_[row][0],
                .to = window_[row][1],
                .days = std::bit_cast<Days>(days_[row]),
                .at = at_[row],
                .spot = spot_[row],
                .activity = activity_[row],
                .condition_name = condition_[row]};
    if (entry.from < 0 || entry.from >= calendar::day || entry.to <= 0 || entry.to > calendar::day) {
      throw Error("a saved plan has a window outside the day");
    }
    if (!plans_.resolve(entry)) {
      throw Error(join("a saved plan's entry at '", call.text(entry.at),
                       "' names a scene or a condition that is gone; give its new name under `renamed`"));
    }
    kept_[owner_[row]].plan.entries.push_back(entry);
    kept_[owner_[row]].rows.push_back(table_.id(row));
  }
  for (auto& [person, kept] : kept_) kept.plan = Plan(std::move(kept.plan.entries));
}

}  // namespace tumult::schedule
