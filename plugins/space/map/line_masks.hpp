// Tells in a few steps what lies on a line of up to 31 cells, which most lines of sight are.
//
// Such a line is cut into pieces that each fit in a square of 8 by 8 cells, and has a mask of its cells in each square.
// The map is cut into strips 16 cells high that start every 8 cells, so any such square is within one strip, as 8 words
// side by side.
#pragma once

#include <cstring>
#include <map>
#include <tumult/unstable/prefetch.hpp>

#include "grid.hpp"

namespace tumult::map {

/// Calls `passes(cell, cell)` for each cell between the ends, and `passes(left, right)` for each corner that the line
/// goes exactly through, until one answers false.
template <class Passes>
bool trace(Cell from, Cell to, Passes&& passes) {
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

/// The pieces of every such line. They are the same for all maps.
class LineShapes {
 public:
  static constexpr int side = 8;
  static constexpr int longest = 31;

  struct Masks {
    std::uint64_t crossed = 0;  ///< The cells that the line goes through.
    std::uint64_t touched = 0;  ///< Those, and the ones whose corners it grazes.

    auto operator<=>(const Masks&) const = default;
  };
  struct Piece {
    std::uint16_t masks = 0;
    std::uint8_t across = 0;  ///< With `down`: its square's corner, from the corner of the box round the line.
    std::uint8_t down = 0;
  };
  /// Each piece goes at least 7 cells further. Those that a line does not need have no cells.
  using Line = std::array<Piece, 5>;

  static const LineShapes& shared() {
    static const LineShapes shapes;
    return shapes;
  }

  const Line& line(Cell offset) const { return lines_[index_of(offset)]; }
  const Masks& masks(const Piece& piece) const { return masks_[piece.masks]; }
  /// Lines that fit in one square also have a table of their own.
  static int short_number(Cell offset) { return (offset.y + side) * 2 * side + offset.x + side; }
  const Masks& short_line(int number) const { return short_lines_[number]; }

 private:
  static constexpr std::size_t offsets = 2 * longest + 1;

  LineShapes() : lines_(offsets * offsets), masks_(1) {
    std::map<Masks, std::uint16_t> numbers{{Masks{}, 0}};
    // A line has the same cells in both directions.
    for (int down = 0; down <= longest; ++down) {
      for (int across = down == 0 ? 0 : -longest; across <= longest; ++across) {
        lines_[index_of({across, down})] = lines_[index_of({-across, -down})] = cut({across, down}, numbers);
      }
    }
    for (int down = 1 - side; down < side; ++down) {
      for (int across = 1 - side; across < side; ++across)
        short_lines_[short_number({across, down})] = masks(line({across, down})[0]);
    }
  }

  static std::size_t index_of(Cell offset) { return (offset.y + longest) * offsets + (offset.x + longest); }
  /// Where a cell of a square is in a mask: the left half's columns alternate with the right half's.
  static std::uint64_t bit_of(Cell cell) { return std::uint64_t{1} << (cell.x % 4 * 16 + cell.x / 4 * side + cell.y); }

  // For a line that goes down. Each square starts at the last cell of the piece before.
  Line cut(Cell offset, std::map<Masks, std::uint16_t>& numbers) {
    Line line;
    Piece* piece = line.data();
    Masks masks;
    Cell last{std::max(0, -offset.x), 0};
    const auto square_from = [&](Cell cell) {
      return Cell{offset.x < 0 ? std::max(0, cell.x + 1 - side) : cell.x, cell.y};
    };
    Cell corner = square_from(last);
    const auto finish_piece = [&] {
      const auto [known, is_new] = numbers.emplace(masks, static_cast<std::uint16_t>(masks_.size()));
      if (is_new) masks_.push_back(masks);
      *piece++ = {known->second, static_cast<std::uint8_t>(corner.x), static_cast<std::uint8_t>(corner.y)};
      masks = {};
      corner = square_from(last);
    };
    const auto fits = [&](Cell cell) {
      return cell.x >= corner.x && cell.x < corner.x + side && cell.y < corner.y + side;
    };
    trace(last, last + offset, [&](Cell cell, Cell other) {
      if (!fits(cell) || !fits(other)) finish_piece();
      masks.touched |= bit_of(cell - corner) | bit_of(other - corner);
      if (cell != other) return true;
      masks.crossed |= bit_of(cell - corner);
      last = cell;
      return true;
    });
    finish_piece();
    return line;
  }

  std::vector<Line> lines_;
  std::vector<Masks> masks_;
  std::array<Masks, std::size_t{4} * side * side> short_lines_{};
};

/// A set of cells that can be asked what a line meets.
class LineMasks {
 public:
  /// The cells for which `belongs(Cell)`.
  template <class Belongs>
  LineMasks(const Grid& grid, Belongs&& belongs)
      : stride_(grid.width + side), strips_(std::size_t{stride_} * (grid.height / side + 1)) {
    grid.each_cell([&](Cell cell) {
      if (belongs(cell)) set(cell, true);
    });
  }

  void set(Cell cell, bool belongs) {
    const auto put = [&](std::uint16_t& column, unsigned bit) {
      column = static_cast<std::uint16_t>((column & ~(1U << bit)) | (belongs ? 1U << bit : 0));
    };
    put(strips_[strip_at(cell)], cell.y % side);
    if (cell.y >= side) put(strips_[strip_at(cell) - stride_], cell.y % side + side);
  }

  static bool covers(Cell from, Cell to) { return span_of(from, to) <= LineShapes::longest; }

  static bool is_short(Cell from, Cell to) { return span_of(from, to) < side; }

  /// All that need be known of a short line, in a form that a loop can work out in vectors.
  struct ShortLine {
    std::uint32_t strip;
    std::uint32_t shape;  ///< Its number among the short lines, times 8, plus how far down its strip it starts.
  };
  ShortLine short_line(Cell from, Cell to) const {
    const Cell corner = corner_of(from, to);
    return {strip_at(corner),
            static_cast<std::uint32_t>(LineShapes::short_number(to - from) * side + (corner.y & (side - 1)))};
  }
  void expect(ShortLine line) const { prefetch(&strips_[line.strip]); }

  /// Each mask is 0 only if the line meets no member in that way.
  [[gnu::always_inline]] LineShapes::Masks met_by(ShortLine line) const {
    const std::uint64_t cells = square_at(line.strip, line.shape % side);
    const LineShapes::Masks& masks = shapes_.short_line(static_cast<int>(line.shape / side));
    return {cells & masks.crossed, cells & masks.touched};
  }
  /// The same for any line on the grid that it covers.
  [[gnu::always_inline]] LineShapes::Masks met_by(Cell from, Cell to) const {
    if (is_short(from, to)) return met_by(short_line(from, to));
    const Cell corner = corner_of(from, to);
    LineShapes::Masks met;
    for (const LineShapes::Piece& piece : shapes_.line(to - from)) {
      if (piece.masks == 0) break;
      const Cell square{corner.x + piece.across, corner.y + piece.down};
      const std::uint64_t cells = square_at(strip_at(square), static_cast<unsigned>(square.y) % side);
      met.crossed |= cells & shapes_.masks(piece).crossed;
      met.touched |= cells & shapes_.masks(piece).touched;
      if (met.crossed != 0) break;
    }
    return met;
  }

 private:
  static constexpr int side = LineShapes::side;

  /// It is below a power of two if the line's width and height both are.
  static int span_of(Cell from, Cell to) { return std::abs(to.x - from.x) | std::abs(to.y - from.y); }
  static Cell corner_of(Cell from, Cell to) { return {std::min(from.x, to.x), std::min(from.y, to.y)}; }
  std::uint32_t strip_at(Cell cell) const { return static_cast<unsigned>(cell.y) / side * stride_ + cell.x; }

  [[gnu::always_inline]] std::uint64_t square_at(std::uint32_t strip, unsigned shift) const {
    constexpr std::uint64_t low_bytes = 0x00ff00ff00ff00ff;
    std::array<std::uint64_t, 2> halves{};
    std::memcpy(halves.data(), &strips_[strip], sizeof(halves));
    return (halves[0] >> shift & low_bytes) | (halves[1] >> shift & low_bytes) << side;
  }

  const LineShapes& shapes_ = LineShapes::shared();
  std::uint32_t stride_;
  std::vector<std::uint16_t> strips_;
};

}  // namespace tumult::map
