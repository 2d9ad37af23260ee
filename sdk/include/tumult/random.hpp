// Random numbers as a pure function of seed, stream name, tick, entity and draw. Asking again in the same tick gives
// the same numbers, so give each use its own stream.
#pragma once

#include <tumult/call.hpp>
#include <tumult/math.hpp>

namespace tumult {

/// A random word as a number in [0, 1).
constexpr float to_uniform(std::uint32_t word) { return static_cast<float>(word >> 8U) * 0x1p-24F; }

/// One entity's successive numbers from one stream, in this tick.
class Dice {
 public:
  Dice(const Context& context, Symbol stream, Id entity = Id::none)
      : context_(context), stream_(static_cast<tumult_symbol>(stream)), entity_(static_cast<tumult_id>(entity)) {}

  std::uint32_t word() {
    if (drawn_ % 4 == 0) context_.kernel().random(context_.scope(), stream_, drawn_ / 4, &entity_, 1, words_.data());
    return words_[drawn_++ % 4];
  }
  /// In [0, 1).
  float uniform() { return to_uniform(word()); }
  double between(double low, double high) { return low + (high - low) * uniform(); }
  bool chance(double probability) { return word() * 0x1p-32 < probability; }
  /// A whole number from 0 to count - 1.
  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(std::uint64_t{word()} * count >> 32U); }
  /// With mean 0 and deviation 1.
  double normal() {
    const double radius = std::sqrt(-2 * math::log(1 - word() * 0x1p-32));
    return radius * math::cos(2 * math::pi * uniform());
  }

 private:
  Context context_;
  tumult_symbol stream_;
  tumult_id entity_;
  std::uint32_t drawn_ = 0;
  std::array<std::uint32_t, 4> words_{};
};

using RandomWords = std::array<std::uint32_t, 4>;

/// Four words for each of many entities, in one call. Each `draw` gives other words.
inline void roll(const Context& context, Symbol stream, std::span<const Id> entities, RandomWords* words,
                 std::uint32_t draw = 0) {
  context.kernel().random(context.scope(), static_cast<tumult_symbol>(stream), draw,
                          reinterpret_cast<const tumult_id*>(entities.data()), entities.size(),
                          reinterpret_cast<std::uint32_t*>(words));
}

}  // namespace tumult
