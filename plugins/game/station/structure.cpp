// Faults feed each other: without power, air does not return and firelocks let fire through.
#include "structure.hpp"

namespace tumult::station {
namespace {

constexpr float thin_air = 0.7F;
constexpr float new_fire = 45;
/// Seconds of work that a fire loses in each second as its fuel runs out.
constexpr float burning_out = 0.05F;

}  // namespace

void Structure::mend(const Turn& turn, Dispatcher& dispatcher) const {
  const Station& station = turn.station;
  const auto work_off = [&](const Department& department, std::span<const Id> rooms, Write<float> fault,
                            Write<float> supplies, float pace = 1) {
    dispatcher.send(
        turn, department, rooms, [&](Row row) { return fault[row] > 0; },
        [&](Row, Row row) { reduce(fault[row], pace * dispatcher.effort(turn, *supplies)); });
  };
  const std::span<const Id> rooms = station.rooms.table.ids();
  work_off(engineering, rooms, station.rooms.short_circuit, station.stores.parts);
  work_off(atmospherics, rooms, station.rooms.fire, station.stores.sealant);
  work_off(atmospherics, rooms, station.rooms.leak, station.stores.sealant);
  work_off(security, station.doors.room.all(), station.doors.tampering, station.stores.locks);
  work_off(janitorial, station.puddles.room.all(), station.puddles.quantity, station.stores.soap, mopping_);
}

void Structure::wear(const Turn& turn) const {
  update_rooms(turn);
  update_doors(turn);
  harm_occupants(turn);
  dry_puddles(turn);
}

void Structure::update_rooms(const Turn& turn) const {
  const Rooms& rooms = turn.station.rooms;
  for (Row room = 0; room < rooms.size(); ++room) {
    reduce(rooms.blackout[room], turn.seconds);
    reduce(rooms.fire[room], burning_out * turn.seconds);
    rooms.powered[room] = rooms.short_circuit[room] <= 0 && rooms.blackout[room] <= 0;
    if (rooms.leak[room] > 0) {
      reduce(rooms.air[room], turn.seconds / air_escapes_);
    } else if (rooms.powered[room]) {
      rooms.air[room] = std::min(1.0F, rooms.air[room] + turn.seconds / air_returns_);
    }
  }
}

void Structure::update_doors(const Turn& turn) const {
  const Rooms& rooms = turn.station.rooms;
  const StationDoors& doors = turn.station.doors;
  Dice dice = turn.dice("station.fire");
  for (Row door = 0; door < doors.size(); ++door) {
    const Row here = turn.station.row_of(doors.room[door]);
    const Row beyond = turn.station.row_of(doors.beyond[door]);
    doors.hacked[door] = doors.tampering[door] > 0;
    doors.powered[door] = rooms.powered[here];
    doors.sees_fire[door] = rooms.fire[here] > 0 || rooms.fire[beyond] > 0;
    doors.sees_pressure[door] = rooms.air[here] < thin_air || rooms.air[beyond] < thin_air;
    if (doors.sees_fire[door] && doors.firelock[door] && !doors.powered[door] && turn.happens(dice, fire_spreads_)) {
      for (const Row room : {here, beyond}) rooms.fire[room] = std::max(rooms.fire[room], new_fire);
    }
  }
}

void Structure::harm_occupants(const Turn& turn) const {
  const Rooms& rooms = turn.station.rooms;
  const Crew& crew = turn.station.crew;
  for (Row person = 0; person < crew.size(); ++person) {
    // Technicians wear suits.
    if (!crew.alive[person] || crew.department[person] == atmospherics.symbol()) continue;
    const Row room = turn.station.row_of(crew.room[person]);
    if (rooms.air[room] < thin_air) crew.hurt(person, choke_ * turn.seconds, bad_air_);
    if (rooms.fire[room] > 0) crew.hurt(person, burn_ * turn.seconds, fire_);
  }
}

void Structure::dry_puddles(const Turn& turn) const {
  const Puddles& puddles = turn.station.puddles;
  for (Row puddle = 0; puddle < puddles.size(); ++puddle) {
    reduce(puddles.quantity[puddle], drying_ * turn.seconds);
    if (puddles.quantity[puddle] <= 0) turn.call.remove(puddles.table, puddles.table.id(puddle));
  }
}

}  // namespace tumult::station
