// A map as a running world has it: its content, its tables, and what answers questions about them.
#pragma once

#include "pathfinder.hpp"
#include "sight.hpp"

namespace tumult::map {

struct MapState {
  explicit MapState(Setup& setup);

  bool is_walkable(Cell cell) const { return grid.is_door(cell) ? !doors.is_locked(cell) : grid.is_floor(cell); }
  /// Changes one cell that is not a door, and all that depends on it.
  void set_cell(Cell cell, std::uint8_t kind, std::uint8_t cost);

  Layout layout;
  const Grid& grid = layout.grid;
  /// The cells that are floor. Every step of a body asks this, and it stays in the cache better than the grid does.
  BitGrid floor{grid.width, grid.height, [this](Cell cell) { return grid.is_floor(cell); }};
  LevelTables tables;
  DoorCells doors;
  LineOfSight sight;
  Pathfinder pathfinder;
  std::uint64_t revision = 0;  ///< A hash of the grid as it is now.
};

// What the plugin offers, a file each.
void provide_services(const Setup& setup, MapState& state);
void add_commands(const Setup& setup, MapState& state);
void add_building(const Setup& setup, MapState& state);
void add_starting_rows(const Setup& setup, const Layout& layout);

/// A command's parameter: [x, y], or the middle of a place.
Cell cell_given(const Call& call, const Layout& layout, Value given);

}  // namespace tumult::map
