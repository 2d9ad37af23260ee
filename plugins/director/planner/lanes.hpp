// Four floats that are worked on side by side, in the vectors of GCC and clang. Each lane is worked out by itself and
// exactly as a single float would be, so every processor gives the same bits.
#pragma once

#include <cstring>

namespace tumult::director {

inline constexpr std::size_t lanes = 4;

using Four [[gnu::vector_size(lanes * sizeof(float))]] = float;

inline Four load(const float* cells) {
  Four values;
  std::memcpy(&values, cells, sizeof values);
  return values;
}

inline void store(float* cells, Four values) { std::memcpy(cells, &values, sizeof values); }

inline Four clamped(Four values, Four low, Four high) {
  values = values > low ? values : low;
  return values < high ? values : high;
}

}  // namespace tumult::director
