// An agent's field of view.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <tumult/math.hpp>
#include <tumult/neighbours.hpp>

// MSVC has no vector types, and tests one at a time.
#if defined(__GNUC__) && !defined(TUMULT_NO_VECTOR_TYPES)
#define TUMULT_CONE_IN_VECTORS
#endif

namespace tumult::senses {

/// The angle from the middle of a view to its edge.
struct HalfAngle {
  /// For a view of that many degrees, from edge to edge.
  [[gnu::noinline]] static HalfAngle of(float degrees) {
    if (degrees >= 360) return {-1, 0, -2};
    const auto cosine = static_cast<float>(math::cos(degrees > 0 ? degrees * math::pi / 360 : 0));
    return {cosine, std::sqrt(1 - cosine * cosine), cosine * std::abs(cosine)};
  }

  float cosine = 1;
  float sine = 0;
  float signed_square = 1;  ///< Of the cosine. Comparing these needs no root.
};

/// It opens along the ground, with a side to the left and the right, a top and a bottom.
class ViewCone {
 public:
  /// One who has never turned faces along x.
  static Vec2 way_of(const Vec2& facing) { return facing[0] == 0 && facing[1] == 0 ? Vec2{1, 0} : facing; }

  ViewCone() = default;
  [[gnu::always_inline]] ViewCone(const Axes& axes, const Vec3& eye, const Vec2& facing, const HalfAngle& side,
                                  const HalfAngle& top, float reach)
      : y_up_(axes.up == 1),
        eye_(axes.ground(eye)),
        height_(axes.height(eye)),
        facing_(way_of(facing)),
        length_squared_(facing_[0] * facing_[0] + facing_[1] * facing_[1]),
        side_(side),
        top_(top.signed_square),
        reach_(reach) {}

  float reach() const { return reach_; }

  bool holds(const Vec3& at) const {
    int held = 0;
    test(at[0], at[1], at[2], held);
    return held != 0;
  }

  /// How many entries `holds_of` tests.
  static constexpr std::size_t at_once = 8;

  /// A bit for each of the entries that it holds, but for one row.
  template <std::size_t vector_bytes = 16>
  [[gnu::always_inline]] std::uint32_t holds_of(const Neighbours::Entry* entries, Row except) const {
#ifdef TUMULT_CONE_IN_VECTORS
    const auto row = static_cast<std::int32_t>(except);
    Integers found{};
    if constexpr (vector_bytes == sizeof(WideFloats)) {
      WideIntegers bits{1, 4, 16, 64, 2, 8, 32, 128};
      keep_held<WideFloats>(entries, row, bits);
      found = __builtin_shufflevector(bits, bits, 0, 1, 2, 3) | __builtin_shufflevector(bits, bits, 4, 5, 6, 7);
    } else {
      Integers low{1, 2, 4, 8};
      Integers high = low << 4;
      keep_held<Floats>(entries, row, low);
      keep_held<Floats>(entries + 4, row, high);
      found = low | high;
    }
    found |= __builtin_shufflevector(found, found, 2, 3, 0, 1);
    return static_cast<std::uint32_t>(found[0] | found[1]);
#else
    std::uint32_t found = 0;
    for (std::uint32_t index = 0; index < at_once; ++index) {
      if (entries[index].row != except && holds(entries[index].position)) found |= 1U << index;
    }
    return found;
#endif
  }

  /// False only if all of a box is beyond its sides.
  bool may_meet(const Box& box) const {
    const std::size_t across = y_up_ ? 2 : 1;
    const float margin = slack * reach_ * (std::abs(facing_[0]) + std::abs(facing_[1]));
    const auto is_beyond = [&](float cosine) {
      const Vec2 inward{facing_[0] * side_.sine - facing_[1] * cosine, facing_[1] * side_.sine + facing_[0] * cosine};
      return std::max(inward[0] * (box.low[0] - eye_[0]), inward[0] * (box.high[0] - eye_[0])) +
                 std::max(inward[1] * (box.low[across] - eye_[1]), inward[1] * (box.high[across] - eye_[1])) <
             -margin;
    };
    return side_.cosine > 0 ? !is_beyond(side_.cosine) && !is_beyond(-side_.cosine)
                            : !is_beyond(side_.cosine) || !is_beyond(-side_.cosine);
  }

  /// The lowest and highest corners of a box on the ground that holds it.
  [[gnu::always_inline]] std::array<Vec2, 2> bounds() const {
    const auto [x0, y0] = eye_;
    if (!std::isnormal(length_squared_)) return {{{x0 - reach_, y0 - reach_}, {x0 + reach_, y0 + reach_}}};
    // The view reaches all the way along an axis that it holds, and otherwise as far as its nearer edge does.
    const float per_length = 1 / std::sqrt(length_squared_);
#ifdef TUMULT_CONE_IN_VECTORS
    const Floats along = Floats{-facing_[0], -facing_[1], facing_[0], facing_[1]} * per_length;
    const Floats across = magnitude(__builtin_shufflevector(along, along, 1, 0, 1, 0));
    const Floats by_edge = along * side_.cosine + across * side_.sine;
    const Floats extent = ((along >= side_.cosine ? Floats{} + 1 : by_edge > 0 ? by_edge : Floats{}) + slack) * reach_;
#else
    const Vec2 unit{facing_[0] * per_length, facing_[1] * per_length};
    const auto toward = [&](float along, float across) {
      const float by_edge = along * side_.cosine + magnitude(across) * side_.sine;
      return ((along >= side_.cosine ? 1.F : std::max(by_edge, 0.F)) + slack) * reach_;
    };
    const std::array extent{toward(-unit[0], unit[1]), toward(-unit[1], unit[0]), toward(unit[0], unit[1]),
                            toward(unit[1], unit[0])};
#endif
    return {{{x0 - extent[0], y0 - extent[1]}, {x0 + extent[2], y0 + extent[3]}}};
  }

 private:
#ifdef TUMULT_CONE_IN_VECTORS
  // The compiler's vectors. Each lane gets the bits that a lone float would. Wide ones are passed only by reference,
  // as a function that is not built for them cannot take them by value.
  using Floats = float __attribute__((vector_size(16)));
  using Integers = std::int32_t __attribute__((vector_size(16)));
  using WideFloats = float __attribute__((vector_size(32)));
  using WideIntegers = std::int32_t __attribute__((vector_size(32)));
  static_assert(sizeof(Neighbours::Entry) == sizeof(Floats));

  /// Picks from the lanes of `a` and `b`, in the same way within each four.
  template <int... lane>
  [[gnu::always_inline]] static void mix(const Floats& a, const Floats& b, Floats& mixed) {
    mixed = __builtin_shufflevector(a, b, lane...);
  }
  template <int... lane>
  [[gnu::always_inline]] static void mix(const WideFloats& a, const WideFloats& b, WideFloats& mixed) {
    mixed = __builtin_shufflevector(a, b, (lane + lane / 4 * 4)..., (lane + lane / 4 * 4 + 4)...);
  }

  /// Tests four vectors of entries, and clears the lanes of `bits` for those that it does not hold.
  template <class Vector, class Bits>
  [[gnu::always_inline]] void keep_held(const Neighbours::Entry* entries, std::int32_t except, Bits& bits) const {
    constexpr std::size_t each = sizeof(Vector) / sizeof(*entries);
    Vector x;
    Vector y;
    Vector z;
    Vector rows;
    std::memcpy(&x, entries, sizeof(x));
    std::memcpy(&y, entries + each, sizeof(y));
    std::memcpy(&z, entries + 2 * each, sizeof(z));
    std::memcpy(&rows, entries + 3 * each, sizeof(rows));
    // They are read across, and then turned so that each holds what it is named for.
    Vector pairs[4];
    mix<0, 4, 1, 5>(x, y, pairs[0]);
    mix<0, 4, 1, 5>(z, rows, pairs[1]);
    mix<2, 6, 3, 7>(x, y, pairs[2]);
    mix<2, 6, 3, 7>(z, rows, pairs[3]);
    mix<0, 1, 4, 5>(pairs[0], pairs[1], x);
    mix<2, 3, 6, 7>(pairs[0], pairs[1], y);
    mix<0, 1, 4, 5>(pairs[2], pairs[3], z);
    mix<2, 3, 6, 7>(pairs[2], pairs[3], rows);
    Bits held;
    test(x, y, z, held);
    bits &= held & (Bits(rows) != except);
  }
#endif

  /// The share of the reach that is allowed for rounding.
  static constexpr float slack = 1e-3F;

  template <class T>
  [[gnu::always_inline]] static T magnitude(T value) {
    return value > -value ? value : -value;
  }

  template <class T, class Mask>
  [[gnu::always_inline]] void test(const T& x, const T& y, const T& z, Mask& held) const {
    const T dx = x - eye_[0];
    const T dy = (y_up_ ? z : y) - eye_[1];
    const T rise = (y_up_ ? y : z) - height_;
    const T ahead = dx * facing_[0] + dy * facing_[1];
    const T along_ground = dx * dx + dy * dy;
    const T squared = along_ground + rise * rise;
    held = (ahead * (ahead > -ahead ? ahead : -ahead) >= side_.signed_square * length_squared_ * along_ground) &
           (along_ground >= top_ * squared) & (squared <= reach_ * reach_);
  }

  bool y_up_ = false;
  Vec2 eye_{};
  float height_ = 0;
  Vec2 facing_{};
  float length_squared_ = 0;  ///< Of `facing_`.
  HalfAngle side_;
  float top_ = 0;
  float reach_ = 0;
};

/// A direction along the ground, turned from the ground's first axis toward its second.
inline Vec2 turned(const Vec2& way, double degrees) {
  const double cosine = math::cos(degrees * math::pi / 180);
  const double sine = math::sin(degrees * math::pi / 180);
  return {static_cast<float>(way[0] * cosine - way[1] * sine), static_cast<float>(way[0] * sine + way[1] * cosine)};
}

}  // namespace tumult::senses
