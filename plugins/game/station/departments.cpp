// Matches people with jobs.
#include "departments.hpp"

namespace tumult::station {

void Dispatcher::begin(const Turn& turn) {
  busy_.assign(turn.station.crew.size(), false);
  const Stores& stores = turn.station.stores;
  for (const auto& supply :
       {stores.medicine, stores.ammunition, stores.locks, stores.parts, stores.sealant, stores.soap}) {
    reduce(*supply, *supply < 1 ? 1 : *supply * turn.seconds / supplies_last_);
  }
}

void Dispatcher::dismiss(const Turn& turn) const {
  const Crew& crew = turn.station.crew;
  Dice dice = turn.dice("station.wander");
  for (Row person = 0; person < crew.size(); ++person) {
    if (busy_[person] || !crew.standing(person) || !turn.happens(dice, linger_)) continue;
    crew.room[person] = turn.station.any_room(dice);
  }
}

float Dispatcher::effort(const Turn& turn, float& supplies) const {
  const float used = std::clamp(supplies, 0.0F, supplied_pace_ * turn.seconds);
  supplies -= used;
  return turn.seconds + used;
}

std::span<const Dispatcher::Assignment> Dispatcher::assign(const Turn& turn, const Department& department,
                                                           std::span<const Id> rooms) {
  const Station& station = turn.station;
  const Crew& crew = station.crew;
  job_in_room_.assign(station.rooms.size(), no_row);
  for (const Row job : jobs_) job_in_room_[station.row_of(rooms[job])] = job;

  assignments_.clear();
  const Symbol name = department.symbol();
  for (Row person = 0; person < crew.size(); ++person) {
    if (crew.department[person] != name || busy_[person] || !crew.standing(person)) continue;
    busy_[person] = true;
    if (const Row job = job_in_room_[station.row_of(crew.room[person])]; job != no_row) {
      assignments_.push_back({person, job});
      continue;
    }
    Dice dice(turn.call, symbol("station.walk"), crew.table.id(person));
    if (turn.happens(dice, walk_)) crew.room[person] = rooms[jobs_[dice.below(jobs_.size())]];
  }
  return assignments_;
}

}  // namespace tumult::station
