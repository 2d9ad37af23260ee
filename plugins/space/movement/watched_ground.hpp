// The ground over which somebody is about to look for neighbours. When few agents are due for an update, most bodies
// stand elsewhere and need not be noted.
//
// It is a bit for each square. Squares wrap round as those of Neighbours do, so it errs only toward holding more.
#pragma once

#include <tumult/unstable/widest.hpp>
#include <vector>

#include "steering.hpp"

namespace tumult::movement {

class WatchedGround {
 public:
  /// `square` is in metres.
  void clear(std::size_t bodies, float square) {
    squares_ = {1 / square};
    std::uint32_t& side = squares_.side;
    while (std::size_t{side} * side < 4 * bodies) side *= 2;
    words_.assign(std::size_t{side} * side / 64, 0);
  }

  void add(Planar centre, float reach) {
    const std::uint32_t left = squares_.along(centre.x - reach);
    const std::uint32_t top = squares_.along(centre.y - reach);
    const std::uint32_t columns = std::min(squares_.along(centre.x + reach) - left + 1, squares_.side);
    const std::uint32_t lines = std::min(squares_.along(centre.y + reach) - top + 1, squares_.side);
    for (std::uint32_t y = top; y < top + lines; ++y) {
      for (std::uint32_t x = left; x < left + columns; ++x)
        words_[squares_.bit_of(x, y) / 64] |= std::uint64_t{1} << squares_.bit_of(x, y) % 64;
    }
  }

  /// Gives 1 or 0 for each position.
  void holds(Axes axes, std::span<const Vec3> positions, std::uint32_t* held) const {
    with_widest_vectors<32>([=, this, y_up = axes.up == 1](auto) {
      const Squares squares = squares_;
      for (std::size_t at = 0; at < positions.size(); ++at) {
        const auto [x, y, z] = positions[at];
        held[at] = squares.bit_of(squares.along(x), squares.along(y_up ? z : y));
      }
    });
    for (std::uint32_t& each : std::span(held, positions.size())) each = words_[each / 64] >> each % 64 & 1U;
  }

 private:
  struct Squares {
    // Counted from far to the left, so that it is never negative; what is further out, or NaN, is at the edge.
    std::uint32_t along(float metres) const {
      constexpr float edge = 1 << 20;
      return static_cast<std::int32_t>(std::min(std::max(0.0F, metres * per_metre + edge), 2 * edge));
    }
    std::uint32_t bit_of(std::uint32_t x, std::uint32_t y) const { return (y & (side - 1)) * side + (x & (side - 1)); }

    float per_metre = 1;
    std::uint32_t side = 8;
  };

  Squares squares_;
  std::vector<std::uint64_t> words_;
};

}  // namespace tumult::movement
