// The plugin `map`.
#include <bit>
#include <tumult/plugin.hpp>

#include "state.hpp"

namespace tumult::map {
namespace {

std::uint64_t hash_of(const std::vector<std::uint8_t>& bytes) {
  return static_cast<std::uint64_t>(symbol({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
}

struct MapPlugin {
  explicit MapPlugin(Setup& setup) : state(setup) {
    provide_services(setup, state);
    add_commands(setup, state);
    add_building(setup, state);
    add_starting_rows(setup, state.layout);
    // Why there is no map has been reported. To go on would only bury that under every use of a place.
    if (state.grid.cells.empty() && !setup.listing()) throw Error("");
  }

  MapState state;
};

}  // namespace

MapState::MapState(Setup& setup)
    : layout(setup),
      tables(setup, {layout.doors.begin(), layout.doors.end()}, layout.areas),
      doors(layout, tables),
      sight(grid, tables, doors),
      pathfinder(setup, layout, tables, doors),
      revision(hash_of(grid.cells) + hash_of(grid.costs) + grid.width + std::bit_cast<std::uint32_t>(grid.metres)) {}

void MapState::set_cell(Cell cell, std::uint8_t kind, std::uint8_t cost) {
  // The hash is a sum of a term for each cell, so it does not depend on the order of changes.
  const auto term = [&] {
    return hash_of({grid.at(cell), grid.cost(cell), static_cast<std::uint8_t>(cell.x),
                    static_cast<std::uint8_t>(cell.x >> 8), static_cast<std::uint8_t>(cell.y),
                    static_cast<std::uint8_t>(cell.y >> 8)});
  };
  const bool was_floor = grid.is_floor(cell);
  const std::uint64_t before = term();
  layout.grid.cells[grid.index(cell)] = kind;
  layout.grid.set_cost(cell, cost);
  const std::uint64_t after = term();
  revision += (after ^ after >> 29U) - (before ^ before >> 29U);
  floor.set(cell, grid.is_floor(cell));
  sight.update(cell);
  if (grid.is_floor(cell) != was_floor) pathfinder.update(cell);
}

}  // namespace tumult::map

TUMULT_PLUGIN("map", tumult::map::MapPlugin,
              "A grid of floor, walls and doors, with named places, paths and line of sight", "navigation")
