// What lies on the straight line between the middles of two cells, for sight and for sound.
#pragma once

#include "doors.hpp"
#include "short_lines.hpp"

namespace tumult::map {

class LineOfSight {
 public:
  LineOfSight(const Grid& grid, const LevelTables& tables, const DoorCells& doors)
      : grid_(grid),
        tables_(tables),
        doors_(doors),
        may_block_(grid.width, grid.height,
                   [&](Cell cell) { return grid.at(cell) == wall_cell || grid.is_door(cell); }),
        walls_(grid.width, grid.height, [&](Cell cell) { return grid.at(cell) == wall_cell; }),
        short_lines_(
            grid, [this](Cell cell) { return may_block_.has(cell); },
            [](Cell from, Cell to, const auto& visit) {
              trace(from, to, [&](Cell cell, Cell other) {
                visit(cell);
                visit(other);
                return true;
              });
            }) {}

  /// After a cell that is not a door has changed.
  void update(Cell cell) {
    const bool is_wall = grid_.at(cell) == wall_cell;
    may_block_.set(cell, is_wall);
    walls_.set(cell, is_wall);
    short_lines_.set(cell, is_wall);
  }

  bool clear(Cell from, Cell to) const {
    if (!grid_.holds(from) || !grid_.holds(to)) return false;
    if (in_the_open(from, to)) return true;
    return trace(from, to, [&](Cell cell, Cell other) { return !(blocks(cell) && blocks(other)); });
  }

  /// A wall counts once however thick it is, so that a sound does not die for running along one.
  float muffling(Cell from, Cell to) const {
    if (!grid_.holds(from) || !grid_.holds(to)) return tables_.wall_loss;
    if (in_the_open(from, to)) return 0;
    float total = 0;
    float latest = 0;
    trace(from, to, [&](Cell cell, Cell other) {
      const float here = std::min(loss(cell), loss(other));
      total += std::max(here - latest, 0.0F);
      latest = here;
      return true;
    });
    return total;
  }

 private:
  bool blocks(Cell cell) const { return may_block_.has(cell) && (walls_.has(cell) || doors_.is_closed(cell)); }

  float loss(Cell cell) const {
    if (!may_block_.has(cell)) return 0;
    if (walls_.has(cell)) return tables_.wall_loss;
    return tables_.door_loss(doors_.row_at(cell));
  }

  // A longer line may still have nothing in the box round it, which takes one load for each line of the box.
  bool in_the_open(Cell from, Cell to) const {
    if (ShortLines::is_short(from, to)) return short_lines_.is_empty(from, to);
    const int left = std::min(from.x, to.x);
    const int across = std::max(from.x, to.x) - left;
    if (across >= 64) return false;
    std::uint64_t found = 0;
    for (int y = std::min(from.y, to.y); y <= std::max(from.y, to.y); ++y) found |= may_block_.window({left, y});
    return found << (63 - across) == 0;
  }

  // Calls `passes(cell, cell)` for each cell between the ends, and `passes(left, right)` for each corner that the line
  // goes exactly through, until one answers false.
  template <class Passes>
  static bool trace(Cell from, Cell to, Passes&& passes) {
    const Cell step = heading(to - from);
    const int across = std::abs(to.x - from.x);
    const int down = std::abs(to.y - from.y);
    int lean = across - down;
    for (Cell cell = from; cell != to;) {
      if (lean == 0 && !passes(Cell{cell.x + step.x, cell.y}, Cell{cell.x, cell.y + step.y})) return false;
      const Cell move{lean >= 0 ? 1 : 0, lean <= 0 ? 1 : 0};
      cell = cell + Cell{move.x * step.x, move.y * step.y};
      lean += 2 * (move.y * across - move.x * down);
      if (cell != to && !passes(cell, cell)) return false;
    }
    return true;
  }

  const Grid& grid_;
  const LevelTables& tables_;
  const DoorCells& doors_;
  BitGrid may_block_;
  BitGrid walls_;
  ShortLines short_lines_;
};

}  // namespace tumult::map
