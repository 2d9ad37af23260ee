// The few cells at which a shortest path ever needs to turn, and the clear runs between them.
//
// These are Uras, Koenig and Hernandez's simple subgoals: the cells diagonally off a convex corner. To them a door is
// a wall, joined to its four neighbours by edges of its own, so they hold whatever is locked. Two cells are joined only
// if the whole parallelogram between them is floor, so a straight line between them is too.
#pragma once

#include "bit_grid.hpp"
#include "search.hpp"

namespace tumult::map {

/// 577/408 is the square root of 2 to six figures. Whole numbers make equal paths tie exactly.
inline constexpr Cost straight_cost = 408;
inline constexpr Cost diagonal_cost = 577;

inline Cost octile(Cell a, Cell b, Cost straight = straight_cost, Cost diagonal = diagonal_cost) {
  const auto across = static_cast<Cost>(std::abs(a.x - b.x));
  const auto down = static_cast<Cost>(std::abs(a.y - b.y));
  return straight * std::max(across, down) + (diagonal - straight) * std::min(across, down);
}

class Subgoals {
 public:
  explicit Subgoals(const Grid& grid)
      : grid_(grid),
        cells_(grid.width, grid.height, [this](Cell cell) { return is_turning_point(cell); }),
        stops_(grid.width, grid.height, [&](Cell cell) { return !grid.is_floor(cell) || cells_.has(cell); }),
        stops_transposed_(grid.height, grid.width, [this](Cell cell) {
          return stops_.has({cell.y, cell.x});
        }) {}

  const BitGrid& cells() const { return cells_; }

  /// After a cell of the grid has changed.
  void update(Cell changed) {
    for (int around = 0; around < 9; ++around) {
      const Cell cell = changed + Cell{around % 3 - 1, around / 3 - 1};
      if (!grid_.holds(cell)) continue;
      cells_.set(cell, is_turning_point(cell));
      stops_.set(cell, !grid_.is_floor(cell) || cells_.has(cell));
      stops_transposed_.set({cell.y, cell.x}, stops_.has(cell));
    }
  }

  /// A hint that a path will soon start or end at a cell of the grid. Each line round it is apart in memory.
  void expect(Cell end) const {
    constexpr int around = 5;
    for (int y = std::max(end.y - around, 0); y < std::min(end.y + around + 1, grid_.height); ++y) {
      prefetch(&grid_.cells[grid_.index({end.x, y})]);
      cells_.expect({end.x, y});
      stops_.expect({end.x, y});
    }
    for (int x = std::max(end.x - around, 0); x < std::min(end.x + around + 1, grid_.width); ++x) {
      stops_transposed_.expect({end.y, x});
    }
  }

  /// Calls `visit(Cell)` for each subgoal that is joined to this one.
  template <class Visit>
  void each_joined(Cell subgoal, Visit&& visit) const {
    const bool is_door = grid_.is_door(subgoal);
    if (!is_door) scan(subgoal, visit);
    for (const Cell step : straight_steps) {
      if (is_door ? !grid_.is_solid(subgoal + step) : grid_.is_door(subgoal + step)) visit(subgoal + step);
    }
  }

  /// The same for each by which a path may leave any walkable cell.
  template <class Visit>
  void each_way_in(Cell from, Visit&& visit) const {
    if (cells_.has(from)) return visit(from);
    scan(from, visit);
  }

  /// Whether the parallelogram between two cells holds nothing but plain floor, so that there is nothing to search for.
  bool has_clear_run(Cell from, Cell to) const {
    const Cell diagonal = heading(to - from);
    const int across = std::abs(to.x - from.x);
    const int down = std::abs(to.y - from.y);
    const Cell straight = across > down ? Cell{diagonal.x, 0} : Cell{0, diagonal.y};
    const int length = std::abs(across - down);
    for (int left = std::min(across, down);; --left, from = from + diagonal) {
      if (stops_.has(from) || clearance(from, straight, length) < length) return false;
      if (left == 0) return true;
      if (!grid_.can_step(from, diagonal)) return false;
    }
  }

 private:
  bool is_turning_point(Cell cell) const {
    if (!grid_.is_floor(cell)) return grid_.is_door(cell);
    const auto beside_door = [&](Cell step) { return grid_.is_door(cell + step); };
    const auto off_corner = [&](Cell step) {
      return !grid_.is_floor(cell + step) && grid_.is_floor({cell.x + step.x, cell.y}) &&
             grid_.is_floor({cell.x, cell.y + step.y});
    };
    return std::any_of(straight_steps.begin(), straight_steps.end(), beside_door) ||
           std::any_of(diagonal_steps.begin(), diagonal_steps.end(), off_corner);
  }

  // How many cells of plain floor follow `from` in a straight direction, up to `most`.
  int clearance(Cell from, Cell step, int most) const {
    const bool across = step.x != 0;
    const BitGrid& stops = across ? stops_ : stops_transposed_;
    const Cell at = across ? from : Cell{from.y, from.x};
    if (step.x + step.y < 0) return stops.gap_before(at, std::min(most, at.x));
    return stops.gap_after(at, std::min(most, (across ? grid_.width : grid_.height) - 1 - at.x));
  }

  // Walks out along each diagonal, and looks along both of its axes from every cell. Each look reaches no further than
  // the one before, since what lies beyond a stop is as well reached through a subgoal.
  template <class Visit>
  void scan(Cell from, Visit& visit) const {
    const auto look = [&](Cell at, Cell step, int most) {
      const int clear = clearance(at, step, most);
      const Cell stop = at + step * (clear + 1);
      if (clear < most && grid_.is_floor(stop) && cells_.has(stop)) visit(stop);
      return clear;
    };
    std::array<int, 4> reach{};
    for (std::size_t side = 0; side < 4; ++side) reach[side] = look(from, straight_steps[side], most_side);
    for (std::size_t side = 0; side < 4; ++side) {
      const std::size_t next = (side + 1) % 4;
      const Cell diagonal = straight_steps[side] + straight_steps[next];
      std::array<int, 2> most{reach[side], reach[next]};
      for (Cell at = from; grid_.can_step(at, diagonal);) {
        at = at + diagonal;
        if (cells_.has(at)) {
          visit(at);
          break;
        }
        most = {look(at, straight_steps[side], most[0]), look(at, straight_steps[next], most[1])};
      }
    }
  }

  const Grid& grid_;
  BitGrid cells_;
  BitGrid stops_;             ///< Subgoals, and whatever is not floor.
  BitGrid stops_transposed_;  ///< The same with x and y swapped, for looking up and down.
};

}  // namespace tumult::map
