// What expressions and trees can say about the map.
#include <tumult/kinds/behaviour.hpp>
#include <tumult/services/expressions.hpp>
#include <tumult/services/map.hpp>

#include "state.hpp"

namespace tumult::map {
namespace {

using Rows = std::span<const Row>;

std::uint32_t place_called(const Layout& layout, const Call& call, Symbol name) {
  const std::uint32_t place = layout.find(name);
  if (place == TUMULT_NO_PLACE) throw Error(join("the map has no place called ", backquoted(call.text(name))));
  return place;
}

/// Reports a misspelt place in one argument.
auto checks_place(std::size_t argument) {
  return [argument](const Context& context, Place typed_at, const char* const* texts) {
    if (texts[argument] == nullptr) return;
    Map(Setup(context.scope()).part()).expect_place(context, texts[argument], typed_at);
  };
}

void add_place_functions(const Setup& setup, const MapState& state) {
  const Layout& layout = state.layout;
  const auto position = state.agents.position;
  const std::string table(state.agents.table.name());
  const Setup placed = setup.part();
  placed.reads_own(position);

  provide_function<bool, Symbol>(placed, {"in_area", "Whether the agent is in a place", table, {}, checks_place(0)},
                                 [&layout, position](Call& call, Rows rows, bool* results, const Symbol* names) {
                                   for (std::size_t at = 0; at < rows.size(); ++at) {
                                     results[at] = layout.distance(place_called(layout, call, names[at]),
                                                                   position[rows[at]]) == 0;
                                   }
                                 });
  provide_function<double, Symbol>(
      placed, {"distance_to", "Metres in a straight line from the agent to a place", table, {}, checks_place(0)},
      [&layout, position](Call& call, Rows rows, double* results, const Symbol* names) {
        for (std::size_t at = 0; at < rows.size(); ++at) {
          results[at] = layout.distance(place_called(layout, call, names[at]), position[rows[at]]);
        }
      });
  provide_function<bool, Vec3, Symbol>(
      setup.part(), {"in_area/2", "Whether a position is in a place", {}, {}, checks_place(1)},
      [&layout](Call& call, Rows rows, bool* results, const Vec3* positions, const Symbol* names) {
        for (std::size_t at = 0; at < rows.size(); ++at) {
          results[at] = layout.distance(place_called(layout, call, names[at]), positions[at]) == 0;
        }
      });
  provide_function<Symbol, Vec3>(
      setup.part(), {"area_at", "The name of the smallest area over a position, or ''"},
      [&layout](Call&, Rows rows, Symbol* results, const Vec3* positions) {
        const auto is_area = [&](std::uint32_t place) { return place < layout.area_lights.size(); };
        for (std::size_t at = 0; at < rows.size(); ++at) {
          const std::uint32_t area = layout.smallest_at(layout.grid.cell_of(positions[at]), is_area);
          results[at] = area != TUMULT_NO_PLACE ? Symbol{layout.places[area].symbol} : Symbol::none;
        }
      });
  provide_function<Vec3, Symbol>(setup.part(), {"place", "The middle of a place", {}, {}, checks_place(0)},
                                 [&layout](Call& call, Rows rows, Vec3* results, const Symbol* names) {
                                   for (std::size_t at = 0; at < rows.size(); ++at) {
                                     results[at] =
                                         std::to_array(layout.places[place_called(layout, call, names[at])].centre);
                                   }
                                 });
  provide_function<Vec3, Symbol, double>(
      setup.part(),
      {"place/2", "A place's cell picked by a number from 0 to 1, such as random()", {}, {}, checks_place(0)},
      [&layout](Call& call, Rows rows, Vec3* results, const Symbol* names, const double* shares) {
        for (std::size_t at = 0; at < rows.size(); ++at) {
          const std::uint32_t place = place_called(layout, call, names[at]);
          const double cells = layout.places[place].cells;
          const double index = shares[at] > 0 ? std::min(shares[at] * cells, cells - 1) : 0;
          results[at] = layout.grid.middle(layout.cell_of(place, static_cast<std::uint32_t>(index)));
        }
      });
}

void add_grid_functions(const Setup& setup, MapState& state) {
  const Setup reader = state.reader(setup);
  const Grid& grid = state.grid;
  provide_function<double, Vec3>(reader, {"light_at", "How well lit a position is, from 0 to 1"},
                                 [&](Call&, Rows rows, double* results, const Vec3* positions) {
                                   for (std::size_t at = 0; at < rows.size(); ++at)
                                     results[at] = state.light_at(grid.cell_of(positions[at]));
                                 });
  provide_function<bool, Vec3>(reader, {"walkable", "Whether a position is on floor or in an unlocked door"},
                               [&](Call&, Rows rows, bool* results, const Vec3* positions) {
                                 for (std::size_t at = 0; at < rows.size(); ++at) {
                                   results[at] = state.pathfinder.walkable(grid.cell_of(positions[at]));
                                 }
                               });
  provide_function<bool, Vec3, Vec3>(reader, {"in_sight", "Whether no wall or closed door lies between two positions"},
                                     [&](Call&, Rows rows, bool* results, const Vec3* from, const Vec3* to) {
                                       for (std::size_t at = 0; at < rows.size(); ++at) {
                                         results[at] = state.sight.clear(grid.cell_of(from[at]), grid.cell_of(to[at]));
                                       }
                                     });
  provide_function<bool, Vec3, Vec3>(
      reader, {"reachable", "Whether there is a way between two positions"},
      [&](Call& call, Rows rows, bool* results, const Vec3* from, const Vec3* to) {
        state.pathfinder.connected(call, {from, rows.size()}, to, reinterpret_cast<std::uint8_t*>(results));
      });
}

class SetDoor {
 public:
  static constexpr std::array ports{
      PortSpec{"door", TUMULT_PORT_CONSTANT, "The door's name", required},
      PortSpec{"to", TUMULT_PORT_CONSTANT, "open or closed, which both unlock it, or locked", required}};

  SetDoor(Setup& setup, const Use& use, const Layout& layout) {
    const Port door = use.port("door");
    const std::string_view state = use.port("to").text();
    const std::uint32_t place = Map(setup.part()).expect_place(setup, door.text(), door.place());
    if (place < layout.areas_and_points) setup.error(door.place(), join(backquoted(door.text()), " is not a door"));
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

void add_vocabulary(const Setup& setup, MapState& state) {
  add_place_functions(setup, state);
  add_grid_functions(setup, state);
  provide_behaviour<SetDoor>(setup.part(), "SetDoor", "Opens, closes or locks a door at the tick's end", state.layout);
}

}  // namespace tumult::map
