// Writes entries to their table, and reads them back.
#include "own_plans.hpp"

namespace tumult::schedule {

OwnPlans::OwnPlans(Setup& setup, const DayPlans& plans)
    : plans_(plans),
      rows_(setup, "entries", "The entries of plans that commands gave."),
      rank_(setup.column<std::uint32_t>(rows_.table, "rank", "Its position in the plan.")),
      window_(setup.column<std::array<std::int32_t, 2>>(rows_.table, "window", "From and to, in seconds of the day.")),
      punctual_(setup.column<bool>(rows_.table, "punctual", "Whether they are to arrive as it begins.")),
      at_(setup.column<Symbol>(rows_.table, "at", "The scene, or the word for one of the person's places.",
                               {.names = "scene or place"})),
      spot_(setup.column<Symbol>(rows_.table, "spot", "Where to stand.", {.names = "schedule_spot"})),
      activity_(setup.column<Symbol>(rows_.table, "activity", "What to do.", {.names = "activity"})),
      festival_(
          setup.column<Symbol>(rows_.table, "festival", "The festival on which it holds.", {.names = "festival"})),
      condition_(
          setup.column<Symbol>(rows_.table, "condition", "What it depends on.", {.names = "schedule.conditions"})),
      former_days_(setup.former_column(rows_.table, "days")) {
  for (const auto& [name, member] : {std::pair("weekdays", &Days::weekdays),
                                     {"dates", &Days::dates},
                                     {"weeks", &Days::weeks},
                                     {"months", &Days::months},
                                     {"years", &Days::years},
                                     {"first_year", &Days::first_year}}) {
    days_.emplace_back(setup.column<std::uint64_t>(rows_.table, name, "A part of the days on which it holds."), member);
  }
}

DayPlan OwnPlans::read(const Call& call, Id person) const {
  std::vector<Row> rows;
  rows_.by_person.list(rows, person);
  std::ranges::sort(rows, {}, [&](Row row) { return rank_[row]; });
  std::vector<PlanEntry> entries;
  for (const Row row : rows) {
    PlanEntry& entry = entries.emplace_back(PlanEntry{.from = window_[row][0],
                                                      .to = window_[row][1],
                                                      .punctual = punctual_[row],
                                                      .at = at_[row],
                                                      .spot = spot_[row],
                                                      .activity = activity_[row],
                                                      .festival = festival_[row],
                                                      .condition_name = condition_[row]});
    for (const auto& [column, member] : days_) entry.days.*member = column[row];
    if (entry.from < 0 || entry.from >= calendar::day || entry.to <= 0 || entry.to > calendar::day) {
      throw Error("a saved plan has a window outside the day");
    }
    if (!plans_.resolve(entry)) {
      throw Error(join("a saved plan's entry at ", backquoted(call.text(entry.at)),
                       " names a scene, a festival or a condition that is gone; give its new name under `renamed`"));
    }
  }
  return DayPlan(std::move(entries));
}

void OwnPlans::write(Call& call, Id person, const DayPlan& plan) const {
  std::vector<Row> old;
  for (const Row row : rows_.by_person.list(old, person)) rows_.remove(call, row);
  for (std::uint32_t rank = 0; rank < plan.entries.size(); ++rank) {
    const PlanEntry& entry = plan.entries[rank];
    const Row row = call.spawn(rows_.table);
    rows_.owner[row] = person;
    rank_[row] = rank;
    window_[row] = {entry.from, entry.to};
    for (const auto& [column, member] : days_) column[row] = entry.days.*member;
    punctual_[row] = entry.punctual;
    at_[row] = entry.at;
    spot_[row] = entry.spot;
    activity_[row] = entry.activity;
    festival_[row] = entry.festival;
    condition_[row] = entry.condition_name;
  }
}

void OwnPlans::migrate() const {
  if (former_days_.raw()->readable == nullptr) return;
  if (former_days_.raw()->type != TUMULT_U64 || former_days_.raw()->lanes != days_.size())
    throw Error("a saved plan's days are damaged");
  for (Row row = 0; row < rows_.table.rows(); ++row) {
    for (std::size_t lane = 0; lane < days_.size(); ++lane) days_[lane].first[row] = former_days_.lanes(row)[lane];
  }
}

}  // namespace tumult::schedule
