// A set of cells as one bit each, so that a line of them is searched 64 at a time and a large map stays in cache.
#pragma once

#include <bit>
#include <tumult/unstable/prefetch.hpp>

#include "grid.hpp"

namespace tumult::map {

class BitGrid {
 public:
  /// The cells for which `belongs(Cell)`, which is asked line by line.
  template <class Belongs>
  BitGrid(int width, int height, Belongs&& belongs)
      : stride_(width / 64 + 2), words_(stride_ * height), before_(words_.size()) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) words_[word_of({x, y})] |= std::uint64_t{belongs(Cell{x, y})} << (x % 64);
    }
    for (std::size_t word = 1; word < words_.size(); ++word) {
      before_[word] = before_[word - 1] + std::popcount(words_[word - 1]);
    }
  }

  bool has(Cell cell) const { return (words_[word_of(cell)] >> (cell.x % 64) & 1U) != 0; }

  /// A hint that it will soon be asked about this cell.
  void expect(Cell cell) const { prefetch(&words_[word_of(cell)]); }

  void set(Cell cell, bool belongs) {
    if (has(cell) != belongs) words_[word_of(cell)] ^= std::uint64_t{1} << (cell.x % 64);
  }

  /// How many members come before a cell, line by line: a member's own number. It holds while the set is as it was
  /// made.
  std::uint32_t rank(Cell cell) const {
    return before_[word_of(cell)] + std::popcount(words_[word_of(cell)] & ((std::uint64_t{1} << (cell.x % 64)) - 1));
  }

  /// The 64 cells from this one rightwards, lowest bit first.
  std::uint64_t window(Cell cell) const {
    const std::uint64_t* word = &words_[word_of(cell)];
    return word[0] >> (cell.x % 64) | word[1] << 1U << (63 - cell.x % 64);
  }

  /// How many cells lie between this one and the next member to its right, up to `most`, which stays on the grid.
  int gap_after(Cell cell, int most) const {
    for (int gap = 0; gap < most; gap += 64) {
      const std::uint64_t bits = window({cell.x + 1 + gap, cell.y});
      if (bits != 0) return std::min(gap + std::countr_zero(bits), most);
    }
    return most;
  }

  /// The same to its left.
  int gap_before(Cell cell, int most) const {
    for (int gap = 0; gap < most; gap += 64) {
      const int end = cell.x - gap;
      const std::uint64_t bits = end >= 64 ? window({end - 64, cell.y}) : window({0, cell.y}) << (64 - end);
      if (bits != 0) return std::min(gap + std::countl_zero(bits), most);
    }
    return most;
  }

 private:
  std::size_t word_of(Cell cell) const { return cell.y * stride_ + static_cast<unsigned>(cell.x) / 64; }

  std::size_t stride_;  ///< Words in a line, with one to spare so that `window` never leaves it.
  std::vector<std::uint64_t> words_;
  std::vector<std::uint32_t> before_;
};

}  // namespace tumult::map
