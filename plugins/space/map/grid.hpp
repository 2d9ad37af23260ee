// Cells, and the grid of them that a map is drawn on.
#pragma once

#include <tumult/services/map.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <tumult/columns.hpp>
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

struct Grid {
  int width = 0;
  int height = 0;
  float metres = 1;  ///< Along a cell's side.
  std::vector<std::uint8_t> cells;

  bool holds(Cell cell) const { return cell.x >= 0 && cell.x < width && cell.y >= 0 && cell.y < height; }
  std::size_t index(Cell cell) const { return static_cast<std::size_t>(cell.y) * width + cell.x; }
  std::uint8_t at(Cell cell) const { return holds(cell) ? cells[index(cell)] : wall_cell; }
  bool is_floor(Cell cell) const { return at(cell) == floor_cell; }
  bool is_door(Cell cell) const { return at(cell) == door_cell; }
  bool is_solid(Cell cell) const { return (at(cell) & TUMULT_CELL_SOLID) != 0; }

  /// A position off the grid, however far, gives a cell just off it.
  Cell cell_of(const Vec3& position) const {
    const auto along = [this](float coordinate) {
      const float scaled = coordinate / metres;
      return scaled >= 0 && scaled < most_side ? static_cast<int>(scaled) : -1;
    };
    return {along(position[0]), along(position[1])};
  }
  Vec3 middle(Cell cell) const {
    return {(static_cast<float>(cell.x) + 0.5F) * metres, (static_cast<float>(cell.y) + 0.5F) * metres, 0};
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
