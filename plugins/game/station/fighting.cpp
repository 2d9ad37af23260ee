// Blows are struck within a room. Hostiles strike first, and the beaten ones go at the turn's end.
#include "fighting.hpp"

#include "health.hpp"

namespace tumult::station {
namespace {

/// Another of a hostile's kind, where its victim fell.
void raise_dead(const Turn& turn, Row maker) {
  constexpr float risen_health = 100;
  const Hostiles& hostiles = turn.station.hostiles;
  const Row risen = turn.call.spawn(hostiles.table);
  hostiles.kind[risen] = hostiles.kind[maker];
  hostiles.room[risen] = hostiles.room[maker];
  hostiles.health[risen] = risen_health;
  hostiles.ruthless[risen] = hostiles.ruthless[maker];
  hostiles.infectious[risen] = true;
}

}  // namespace

void Fighting::play(const Turn& turn, Dispatcher& dispatcher) {
  const Hostiles& hostiles = turn.station.hostiles;
  if (hostiles.size() == 0) return;
  take_stock(turn);
  Dice dice = turn.dice("station.fight");
  for (Row hostile = 0, count = hostiles.size(); hostile < count; ++hostile) {
    if (hostiles.hacks[hostile] > 0) {
      hack(turn, hostile, dice);
    } else {
      attack(turn, hostile, dice);
    }
  }
  defend(turn, dispatcher);
  clear_away(turn);
}

void Fighting::take_stock(const Turn& turn) {
  const Station& station = turn.station;
  living_in_room_.resize(station.rooms.size());
  for (auto& people : living_in_room_) people.clear();
  for (Row person = 0; person < station.crew.size(); ++person) {
    if (station.crew.alive[person]) living_in_room_[station.row_of(station.crew.room[person])].push_back(person);
  }
  hostile_in_room_.assign(station.rooms.size(), no_row);
  for (Row hostile = 0; hostile < station.hostiles.size(); ++hostile) {
    hostile_in_room_[station.row_of(station.hostiles.room[hostile])] = hostile;
  }
}

void Fighting::attack(const Turn& turn, Row hostile, Dice& dice) {
  const Crew& crew = turn.station.crew;
  const Hostiles& hostiles = turn.station.hostiles;
  const bool ruthless = hostiles.ruthless[hostile];
  victims_.clear();
  for (const Row person : living_in_room_[turn.station.row_of(hostiles.room[hostile])]) {
    if (crew.damage[person] < (ruthless ? fatal_damage : critical_damage)) victims_.push_back(person);
  }
  if (victims_.empty()) {
    if (!hostiles.rooted[hostile] && turn.happens(dice, prowl_)) hostiles.room[hostile] = turn.station.any_room(dice);
    return;
  }
  const auto less_hurt = [&](Row one, Row other) { return crew.damage[one] < crew.damage[other]; };
  const Row victim =
      ruthless ? *std::max_element(victims_.begin(), victims_.end(), less_hurt) : victims_[dice.below(victims_.size())];
  crew.hurt(victim, (bite_ + weapon_damage_ * hostiles.weapon[hostile]) * turn.seconds, hostiles.kind[hostile]);
  if (hostiles.infectious[hostile] && crew.damage[victim] >= fatal_damage) raise_dead(turn, hostile);
}

void Fighting::hack(const Turn& turn, Row hostile, Dice& dice) const {
  const StationDoors& doors = turn.station.doors;
  const Hostiles& hostiles = turn.station.hostiles;
  if (doors.size() == 0 || !turn.happens(dice, hacking_)) return;
  reduce(hostiles.hacks[hostile], 1);
  const Row first = dice.below(doors.size());
  for (Row tried = 0; tried < doors.size(); ++tried) {
    const Row door = (first + tried) % doors.size();
    if (doors.firelock[door] || doors.tampering[door] > 0) continue;
    doors.tampering[door] = hack_;
    hostiles.room[hostile] = doors.room[door];
    return;
  }
}

void Fighting::defend(const Turn& turn, Dispatcher& dispatcher) const {
  const Station& station = turn.station;
  const Crew& crew = station.crew;
  const auto strike = [&](Row person, Row hostile, float seconds) {
    reduce(station.hostiles.health[hostile], (punch_ + weapon_damage_ * crew.weapon[person]) * seconds);
  };
  for (Row person = 0; person < crew.size(); ++person) {
    if (!crew.standing(person) || crew.department[person] == security.symbol()) continue;
    const Row hostile = hostile_in_room_[station.row_of(crew.room[person])];
    if (hostile != no_row) strike(person, hostile, turn.seconds);
  }
  dispatcher.send(
      turn, security, station.hostiles.room.all(), [](Row) { return true; },
      [&](Row officer, Row hostile) { strike(officer, hostile, dispatcher.effort(turn, *station.stores.ammunition)); });
}

void Fighting::clear_away(const Turn& turn) const {
  constexpr float remains = 50;
  const Hostiles& hostiles = turn.station.hostiles;
  for (Row hostile = 0; hostile < hostiles.size(); ++hostile) {
    if (hostiles.health[hostile] > 0) continue;
    turn.station.puddles.spill(turn.call, hostiles.room[hostile], hostiles.remains[hostile], remains);
    turn.call.remove(hostiles.table, hostiles.table.id(hostile));
  }
}

}  // namespace tumult::station
