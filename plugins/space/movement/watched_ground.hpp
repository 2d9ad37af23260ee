// The ground over which somebody is about to look for neighbours. When few agents are due for an update, most bodies
// stand elsewhere and need not be noted.
//
// It is a bit for each square. Squares wrap round as those of Neighbours do, so it errs only toward holding more.
#pragma once

#include <vector>

#include "steering.hpp"

namespace tumult::movement {

class WatchedGround {
 public:
  /// `square` is in metres.
  void clear(std::size_t bodies, float square) {
    per_metre_ = 1 / square;
    for (side_ = 8; std::size_t{side_} * side_ < 4 * bodies;) side_ *= 2;
    words_.assign(std::size_t{side_} * side_ / 64, 0);
  }

  void add(Planar centre, float reach) {
    const std::uint32_t left = square_of(centre.x - reach);
    const std::uint32_t top = square_of(centre.y - reach);
    const std::uint32_t columns = std::min(square_of(centre.x + reach) - left + 1, side_);
    const std::uint32_t lines = std::min(square_of(centre.y + reach) - top + 1, side_);
    for (std::uint32_t y = top; y < top + lines; ++y) {
      for (std::uint32_t x = left; x < left + columns; ++x)
        words_[bit_of(x, y) / 64] |= std::uint64_t{1} << bit_of(x, y) % 64;
    }
  }

  bool holds(Planar at) const {
    const std::size_t bit = bit_of(square_of(at.x), square_of(at.y));
    return (words_[bit / 64] >> bit % 64 & 1U) != 0;
  }

 private:
  // Counted from far to the left, so that it is never negative; what is further out, or NaN, is at the edge.
  std::uint32_t square_of(float metres) const {
    constexpr float edge = 1 << 20;
    return static_cast<std::uint32_t>(std::min(std::max(0.0F, metres * per_metre_ + edge), 2 * edge));
  }
  std::size_t bit_of(std::uint32_t x, std::uint32_t y) const {
    return std::size_t{y & (side_ - 1)} * side_ + (x & (side_ - 1));
  }

  float per_metre_ = 1;
  std::uint32_t side_ = 8;
  std::vector<std::uint64_t> words_;
};

}  // namespace tumult::movement
