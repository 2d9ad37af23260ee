// Cells, and the grid of them that a map is drawn on.
#pragma once

#include <tumult/services/map.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <tumult/vectors.hpp>
#include <vector>

namespace tumult::map {

/// The most cells along a side. With it, the longest path's cost fits in 32 bits.
inline constexpr int most_side = 4096;

struct Cell {
  int x = 0;
  int y = 0;

  bool operator==(const Cell&) const = default;
  Cell operator+(Cell other) const { return {x + other.x, y + other.y}; }
  Cell operator-(Cell other) const { return {x - other.x, y - other.y}; }
  Cell operator*(int times) const { return {x * times, y * times}; }
  /// As the map's interface gives a cell.
  std::uint32_t packed() const { return static_cast<std::uint32_t>(x + 65536 * y); }
};

inline constexpr std::array<Cell, 4> straight_steps{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
inline constexpr std::array<Cell, 4> diagonal_steps{{{1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};

/// The step that goes most directly along an offset.
inline Cell heading(Cell offset) { return {std::clamp(offset.x, -1, 1), std::clamp(offset.y, -1, 1)}; }

inline constexpr std::uint8_t floor_cell = 0;
inline constexpr std::uint8_t wall_cell = TUMULT_CELL_SOLID | TUMULT_CELL_OPAQUE;
inline constexpr std::uint8_t barrier_cell = TUMULT_CELL_SOLID;
inline constexpr std::uint8_t door_cell = TUMULT_CELL_DOOR;

/// The cost of crossing a cell is kept in tenths of plain floor's.
inline constexpr std::uint8_t usual_cost = 10;
inline std::uint8_t to_cost(double times) { return static_cast<std::uint8_t>(std::lround(times * usual_cost)); }

struct Grid {
  int width = 0;
  int height = 0;
  float metres = 1;  ///< Along a cell's side.
  Axes axes;
  std::vector<std::uint8_t> cells;
  std::size_t changed_cells = 0;    ///< How many are floor and were not drawn so, or the reverse.
  std::vector<std::uint8_t> costs;  ///< Empty until one is set.
  std::array<std::size_t, 256> cells_by_cost{};

  bool holds(Cell cell) const {
    return (static_cast<unsigned>(cell.x) < static_cast<unsigned>(width)) &
           (static_cast<unsigned>(cell.y) < static_cast<unsigned>(height));
  }
  std::size_t index(Cell cell) const { return static_cast<std::size_t>(cell.y) * width + cell.x; }
  Cell cell_at(std::uint32_t index) const { return {static_cast<int>(index) % width, static_cast<int>(index) / width}; }
  std::uint8_t at(Cell cell) const { return holds(cell) ? cells[index(cell)] : wall_cell; }
  bool is_floor(Cell cell) const { return at(cell) == floor_cell; }
  bool is_door(Cell cell) const { return at(cell) == door_cell; }
  bool is_solid(Cell cell) const { return (at(cell) & TUMULT_CELL_SOLID) != 0; }

  /// A diagonal step cuts no corner, and enters no door.
  bool can_step(Cell from, Cell diagonal) const {
    return is_floor({from.x + diagonal.x, from.y}) && is_floor({from.x, from.y + diagonal.y}) &&
           is_floor(from + diagonal);
  }

  bool has_costs() const { return cells_by_cost[usual_cost] < costs.size(); }
  std::uint8_t cost(Cell cell) const { return costs.empty() ? usual_cost : costs[index(cell)]; }
  /// For a grid that has costs.
  std::uint8_t least_cost() const {
    return static_cast<std::uint8_t>(std::ranges::find_if(cells_by_cost, [](std::size_t count) { return count > 0; }) -
                                     cells_by_cost.begin());
  }
  void set_cost(Cell cell, std::uint8_t tenths) {
    if (tenths == cost(cell)) return;
    if (costs.empty()) cells_by_cost[usual_cost] = cells.size();
    costs.resize(cells.size(), usual_cost);
    --cells_by_cost[std::exchange(costs[index(cell)], tenths)];
    ++cells_by_cost[tenths];
  }

  Vec2 in_cells(const Vec3& position) const {
    return {axes.ground(position)[0] / metres, axes.ground(position)[1] / metres};
  }
  /// A position off the grid, however far, gives a cell just off it.
  Cell cell_of(const Vec3& position) const {
    const auto [x, y] = axes.ground(position);
    return {cell_along(x), cell_along(y)};
  }
  int cell_along(float coordinate) const {
    const float scaled = coordinate / metres;
    const bool is_near = (scaled >= 0) & (scaled < most_side);
    return static_cast<int>(is_near ? scaled : -1.0F);
  }
  Vec3 middle(Cell cell, float up = 0) const {
    return axes.position({(static_cast<float>(cell.x) + 0.5F) * metres, (static_cast<float>(cell.y) + 0.5F) * metres},
                         up);
  }

  /// Whether `passes(Cell)` for every cell that a square touches as its centre goes between two positions on the grid.
  /// Half its side is `radius`, which is taken as a little more than nothing and a little less than half a cell.
  template <class Passes>
  bool sweep(const Vec3& from, const Vec3& to, float radius, Passes&& passes) const {
    if (!holds(cell_of(from)) || !holds(cell_of(to))) return false;
    const float half = std::clamp(radius / metres, 0.002F, 0.498F);
    const auto floor_of = [](float scaled) { return static_cast<int>(scaled + 1) - 1; };
    Vec2 top = in_cells(from);
    Vec2 bottom = in_cells(to);
    if (top[1] > bottom[1]) std::swap(top, bottom);
    const float fall = bottom[1] - top[1];
    for (int y = floor_of(top[1] - half); y <= floor_of(bottom[1] + half); ++y) {
      // The shares of the way between which the square is over this line of cells.
      const float enters = fall > 0 ? std::clamp((static_cast<float>(y) - half - top[1]) / fall, 0.0F, 1.0F) : 0;
      const float leaves = fall > 0 ? std::clamp((static_cast<float>(y + 1) + half - top[1]) / fall, 0.0F, 1.0F) : 1;
      const float one = top[0] + (bottom[0] - top[0]) * enters;
      const float other = top[0] + (bottom[0] - top[0]) * leaves;
      for (int x = floor_of(std::min(one, other) - half); x <= floor_of(std::max(one, other) + half); ++x) {
        if (!passes(Cell{x, y})) return false;
      }
    }
    return true;
  }

  /// Visits the cells line by line.
  template <class Visit>
  void each_cell(Visit&& visit) const {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) visit(Cell{x, y});
    }
  }
};

}  // namespace tumult::map
