// Mishaps are small beside events: each takes one person a minute or so to put right.
#include "trouble.hpp"

namespace tumult::station {

void Trouble::play(const Turn& turn) const {
  const Crew& crew = turn.station.crew;
  Dice dice = turn.dice("station.trouble");
  const double chance = mishaps_ * turn.seconds / 3600.0;
  for (Row person = 0; person < crew.size(); ++person) {
    if (!dice.chance(chance) || !crew.standing(person)) continue;
    const char* mishap = misbehave(turn, person, dice);
    happened_.emit(turn.call, [&](Json& record) {
      record.field("name", turn.call.text(crew.name[person])).field("room", turn.room_name(crew.room[person]));
      record.field("mishap", mishap);
      record.field("text", join(turn.call.text(crew.name[person]), " causes a ", mishap, " in ",
                                turn.room_name(crew.room[person])));
    });
  }
}

const char* Trouble::misbehave(const Turn& turn, Row person, Dice& dice) const {
  constexpr float repairs = 45;
  constexpr float bruises = 30;
  constexpr float glassful = 100;
  const Station& station = turn.station;
  const Id room = station.crew.room[person];
  const float luck = dice.uniform();
  if (luck < 0.05F) {
    station.rooms.fire[station.row_of(room)] += repairs;
    return "fire";
  }
  if (luck < 0.15F) {
    station.rooms.short_circuit[station.row_of(room)] += repairs;
    return "fuse";
  }
  if (luck < 0.3F) {
    for (Row door = 0; door < station.doors.size(); ++door) {
      if (station.doors.firelock[door] || station.doors.room[door] != room) continue;
      station.doors.tampering[door] += repairs;
      return "break-in";
    }
  }
  if (luck < 0.6F) {
    station.crew.hurt(person, bruises, brawl_);
    return "brawl";
  }
  station.puddles.spill(turn.call, room, drink_, glassful);
  return "spill";
}

}  // namespace tumult::station
