// Whether there is any way between two cells, with no search.
//
// A region is floor that hangs together with no door in it, or one cell of a door. Regions are the nodes of a graph,
// which has an edge for each side of an unlocked door's cell that can be stepped over. A wall that is built may split a
// region, and floor that is laid may merge some. Only the smaller parts are then numbered afresh.
#pragma once

#include <tumult/unstable/components.hpp>

#include "doors.hpp"
#include "floods.hpp"

namespace tumult::map {

class Regions {
 public:
  Regions(const Layout& layout, const DoorCells& doors, const LockWatch& locks);

  /// After a cell has become floor, or has ceased to be.
  void update(Cell cell);
  /// After a door has been locked or unlocked.
  void update_door(std::uint32_t door);

  /// Someone on whom a door was locked may still step out of it.
  bool connected(Cell from, Cell to) const {
    if (grid_.is_solid(from) || !is_open(to)) return false;
    const auto leads_there = [&](Cell cell) { return is_open(cell) && graph_.joined(region_of(cell), region_of(to)); };
    if (is_open(from)) return leads_there(from);
    return std::ranges::any_of(straight_steps, [&](Cell step) { return leads_there(from + step); });
  }
  /// The same if a cell were a wall.
  bool connected_without(Cell from, Cell to, Cell blocked, Floods& floods) const;

 private:
  using Region = Components::Node;
  static constexpr Region as_drawn = UINT32_MAX;
  static constexpr Region no_region = UINT32_MAX - 1;

  bool is_open(Cell cell) const {
    return grid_.is_door(cell) ? !locks_.is_locked(doors_.number_at(cell)) : grid_.is_floor(cell);
  }
  std::uint32_t run_of(Cell cell) const { return run_starts_.rank(cell + Cell{1, 0}) - 1; }
  Region region_of(Cell cell) const {
    const bool renumbered = !renumbered_.empty() && renumbered_[grid_.index(cell)] != as_drawn;
    return renumbered ? renumbered_[grid_.index(cell)] : region_of_run_[run_of(cell)];
  }
  Region new_region();
  /// Gives a cell of floor to another region. Either may be `no_region`.
  void move(Cell cell, Region from, Region to);
  void merge_at(Cell cell);
  void split_at(Cell cell);

  const Layout& layout_;
  const Grid& grid_;
  const DoorCells& doors_;
  const LockWatch& locks_;
  std::vector<Region> region_of_run_;
  BitGrid run_starts_;
  std::vector<Region> renumbered_;          ///< By cell; empty until the grid first changes.
  std::vector<std::uint32_t> floor_cells_;  ///< By region.
  Components graph_;
  Floods floods_;
};

}  // namespace tumult::map
