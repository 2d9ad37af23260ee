// Tells without a branch that nothing lies on a short line, which is true of most lines of sight in a crowd.
//
// The map is cut into strips 16 cells high that start every 8 cells, so any square of 8 by 8 is within one strip, as
// 8 words side by side. Each line has a mask of the cells that it touches in that square.
#pragma once

#include <cstring>

#include "grid.hpp"

namespace tumult::map {

class ShortLines {
 public:
  /// `in_the_way(Cell)` says which cells to mind. `touched(from, to, visit)` visits those that matter to a line.
  template <class InTheWay, class Touched>
  ShortLines(const Grid& grid, InTheWay&& in_the_way, Touched&& touched)
      : stride_(grid.width + side), strips_(stride_ * (grid.height / side + 1)) {
    grid.each_cell([&](Cell cell) {
      if (in_the_way(cell)) set(cell, true);
    });
    for (int down = 1 - side; down < side; ++down) {
      for (int across = 1 - side; across < side; ++across) {
        const Cell offset{across, down};
        const Cell from{std::max(0, -across), std::max(0, -down)};
        touched(from, from + offset, [&](Cell cell) { masks_[mask_of(offset)][cell.x] |= 1U << cell.y; });
      }
    }
  }

  void set(Cell cell, bool in_the_way) {
    const auto put = [&](std::uint16_t& column, unsigned bit) {
      column = static_cast<std::uint16_t>((column & ~(1U << bit)) | (in_the_way ? 1U << bit : 0));
    };
    put(strips_[strip_at(cell)], cell.y % side);
    if (cell.y >= side) put(strips_[strip_at(cell) - stride_], cell.y % side + side);
  }

  static bool is_short(Cell from, Cell to) { return (std::abs(to.x - from.x) | std::abs(to.y - from.y)) < side; }

  /// For a short line on the grid.
  bool is_empty(Cell from, Cell to) const {
    const Cell corner{std::min(from.x, to.x), std::min(from.y, to.y)};
    // Four columns are shifted at once. What spills from one into the next lands above every mask.
    std::array<std::uint64_t, 2> cells{};
    std::array<std::uint64_t, 2> mask{};
    std::memcpy(cells.data(), &strips_[strip_at(corner)], sizeof(cells));
    std::memcpy(mask.data(), masks_[mask_of(to - from)].data(), sizeof(mask));
    const unsigned shift = static_cast<unsigned>(corner.y) % side;
    return ((cells[0] >> shift & mask[0]) | (cells[1] >> shift & mask[1])) == 0;
  }

 private:
  static constexpr int side = 8;
  static constexpr std::size_t offsets = 2 * side - 1;

  std::size_t strip_at(Cell cell) const { return static_cast<unsigned>(cell.y) / side * stride_ + cell.x; }
  static std::size_t mask_of(Cell offset) { return (offset.y + side - 1) * offsets + (offset.x + side - 1); }

  std::size_t stride_;
  std::vector<std::uint16_t> strips_;
  std::array<std::array<std::uint16_t, side>, offsets * offsets> masks_{};
};

}  // namespace tumult::map
