// Rooms lie on a square grid, with an airlock and a firelock between each pair of neighbours.
#include "layout.hpp"

#include "departments.hpp"

namespace tumult::station {
namespace {

constexpr const char* usual_rooms =
    "[Bridge, Armoury, Brig, Courtroom, Vault, Medbay, Surgery, Chemistry, Laboratory, Robotics, Kitchen, Bar, "
    "Hydroponics, Chapel, Library, Dormitory, Theatre, Arrivals, Cargo, Salvage, Engine Room, Atmospherics, "
    "Workshop, Disposals, Solar Array]";

Field staff_setting() {
  Field field{"crew", "object", "How many people each department starts with", "{}"};
  for (const Department& department : departments) {
    field.fields.push_back({department.name, "integer 0..10000", department.help, department.staff});
  }
  return field;
}

}  // namespace

StationLayout::StationLayout(const Setup& setup)
    : Rules(setup),
      room_names_(setup.setting({"rooms", "list of text", "The rooms' names, in rows across a square", usual_rooms})),
      staff_(setup.setting(staff_setting())) {
  if (room_names_.size() == 0) setup.error(room_names_.place(), "a station needs at least one room; name one");
}

void StationLayout::build(const Call& call, const Station& station) const {
  build_rooms(call, station);
  const Crew& crew = station.crew;
  const Row first = crew.size();
  hire_crew(call, station);
  for (const tumult_column* drawn : {crew.room.raw(), crew.hunger.raw(), crew.thirst.raw()}) {
    call.mark_random(drawn, first, crew.size() - first);
  }
}

void StationLayout::build_rooms(const Call& call, const Station& station) const {
  const Rooms& rooms = station.rooms;
  const StationDoors& doors = station.doors;
  const auto count = static_cast<Row>(room_names_.size());
  const Row first = call.spawn(rooms.table, count);
  const auto connect = [&](Row room, Row beyond) {
    for (const bool firelock : {false, true}) {
      const Row door = call.spawn(doors.table);
      doors.room[door] = rooms.table.id(first + room);
      doors.beyond[door] = rooms.table.id(first + beyond);
      doors.firelock[door] = firelock;
    }
  };
  const auto width = static_cast<Row>(std::ceil(std::sqrt(count)));
  for (Row room = 0; room < count; ++room) {
    rooms.name[first + room] = call.intern(room_names_.at(room).text());
    // A door draws power from the first of its two rooms.
    if ((room + 1) % width != 0 && room + 1 < count) connect(room, room + 1);
    if (room + width < count) connect(room + width, room);
  }
}

void StationLayout::hire_crew(const Call& call, const Station& station) const {
  constexpr double hungriest_arrival = 60;
  const Crew& crew = station.crew;
  Dice dice(call, symbol("station.hire"));
  for (const Department& department : departments) {
    for (std::int64_t number = 1; number <= staff_[department.name].integer(); ++number) {
      const Row person = call.spawn(crew.table);
      crew.name[person] = call.intern(join(department.title, " ", std::to_string(number)));
      crew.department[person] = call.intern(department.name);
      crew.room[person] = station.any_room(dice);
      crew.weapon[person] = department.symbol() == security.symbol() ? sidearm_ : 0;
      crew.hunger[person] = static_cast<float>(dice.between(0, hungriest_arrival));
      crew.thirst[person] = static_cast<float>(dice.between(0, hungriest_arrival));
    }
  }
}

}  // namespace tumult::station
