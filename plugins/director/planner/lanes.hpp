// Four floats that are worked on side by side, in the vectors of GCC and clang. Each lane is worked out by itself and
// exactly as a single float would be, so every processor gives the same bits.
#pragma once

#include <array>
#include <cstring>
#include <functional>

namespace tumult::director {

inline constexpr std::size_t lanes = 4;

#if defined(__GNUC__) && !defined(TUMULT_NO_VECTOR_TYPES)

using Four [[gnu::vector_size(lanes * sizeof(float))]] = float;

inline Four larger(Four left, Four right) { return left > right ? left : right; }
inline Four smaller(Four left, Four right) { return left < right ? left : right; }

#else

/// The same for MSVC, which has no such types.
struct Four {
  std::array<float, lanes> values{};

  Four() = default;
  Four(float all) : values{all, all, all, all} {}

  float& operator[](std::size_t lane) { return values[lane]; }
  float operator[](std::size_t lane) const { return values[lane]; }
};

template <class Apply>
Four lane_by_lane(Four left, Four right, Apply apply) {
  for (std::size_t lane = 0; lane < lanes; ++lane) left[lane] = apply(left[lane], right[lane]);
  return left;
}

inline Four operator+(Four left, Four right) { return lane_by_lane(left, right, std::plus<>()); }
inline Four operator-(Four left, Four right) { return lane_by_lane(left, right, std::minus<>()); }
inline Four operator*(Four left, Four right) { return lane_by_lane(left, right, std::multiplies<>()); }
inline Four operator-(Four values) { return values * -1.F; }
inline Four& operator+=(Four& left, Four right) { return left = left + right; }
inline Four larger(Four left, Four right) {
  return lane_by_lane(left, right, [](float one, float other) { return one > other ? one : other; });
}
inline Four smaller(Four left, Four right) {
  return lane_by_lane(left, right, [](float one, float other) { return one < other ? one : other; });
}

#endif

inline Four load(const float* cells) {
  Four values;
  std::memcpy(&values, cells, sizeof values);
  return values;
}

inline void store(float* cells, Four values) { std::memcpy(cells, &values, sizeof values); }

inline Four clamped(Four values, Four low, Four high) { return smaller(larger(values, low), high); }

}  // namespace tumult::director
