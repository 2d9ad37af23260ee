// Opening, closing and locking doors: the command map.door, and the leaf SetDoor.
#include <tumult/kinds/behaviour.hpp>
#include <tumult/unstable/doors.hpp>

#include "level.hpp"

namespace tumult::navigation {
namespace {

Row door_given(const Level& level, const Call& call, Table doors, Value given) {
  if (!given.is_list()) return call.row_given(doors, given);
  if (!is_position(given)) throw Error("`door` is a name, a cell as [x, y], or a position as [x, y, z]");
  const auto middle = [&](std::size_t axis) {
    return (std::floor(given.at(axis).real()) + 0.5F) * level.level().spacing;
  };
  const bool is_cell = given.size() == 2;
  const Row row = level.door_at(is_cell ? level.axes.position({middle(0), middle(1)}) : to_position(given));
  if (row == no_row) throw Error("there is no door there");
  return row;
}

void change_door(const Level& level, const Call& call, Value params, Json& out) {
  if (!level.has_doors()) throw Error("the level has no doors");
  const DoorColumns doors(call.find_table("doors"));
  const Row row = door_given(level, call, doors.table, params["door"]);
  if (row == no_row) return;
  const bool locked = params["locked"] ? params["locked"].flag() : doors.locked[row];
  if (locked && params["open"].flag()) throw Error("the door is locked: give `locked: false` too");
  doors.locked[row] = locked;
  doors.open[row] = !locked && (params["open"] ? params["open"].flag() : doors.open[row]);
  // What was asked for outlasts the timer of a walker who has just passed.
  if (locked || params["open"]) doors.closes_at[row] = 0;
  out.object([&] { out.field("open", doors.open[row]).field("locked", locked); });
}

class SetDoor {
 public:
  static constexpr std::array ports{
      PortSpec{"door", TUMULT_PORT_CONSTANT, "The door's name", required},
      PortSpec{"to", TUMULT_PORT_CONSTANT, "open or closed, which both unlock it, or locked", required}};

  SetDoor(Setup& setup, const Use& use, const Level& level) {
    const Port door = use.port("door");
    const std::string_view state = use.port("to").text();
    const std::uint32_t place = level.expect_place(setup, door.text(), door.place());
    if (place != TUMULT_NO_PLACE && level.places()[place].kind != TUMULT_PLACE_DOOR) {
      setup.error(door.place(), join(backquoted(door.text()), " is not a door"));
    }
    if (state != "open" && state != "closed" && state != "locked") {
      setup.unknown(use.port("to").place(), "state of a door", state, {"open", "closed", "locked"});
    }
    params_.object(
        [&] { params_.field("door", door.text()).field("open", state == "open").field("locked", state == "locked"); });
  }

  Status start(Call& call, Row) const {
    call.queue("map.door", params_.text());
    return Status::success;
  }

 private:
  Json params_;
};

}  // namespace

void add_doors(const Setup& setup, const Level& level) {
  setup.on_connect([&level](Setup& own) {
    if (!level.has_doors()) return;
    own.write<bool>("doors", "open");
    own.write<bool>("doors", "locked");
    own.write<Tick>("doors", "closes_at");
  });
  setup.command({"map.door",
                 "Opens, closes, locks or unlocks a door",
                 {{"door", "row of doors or list of number",
                   "Its name or id, its cell as [x, y], or a position in it as [x, y, z]"},
                  {"open", "bool", "Whether it is to be open", optional},
                  {"locked", "bool", "Whether it is to be locked, which closes it", optional}}},
                [&level](Call& call, Value params, Json& out) { change_door(level, call, params, out); });
  provide_behaviour<SetDoor>(setup.part(), "SetDoor", "Opens, closes or locks a door at the tick's end", level);
}

}  // namespace tumult::navigation
