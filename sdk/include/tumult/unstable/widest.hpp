// Builds a loop once for each width of vector that an x86-64 processor may have, and runs the widest that this one has.
// Elsewhere it is built once, for NEON or whatever the compiler is told of. With no fused multiply-add, each operation
// rounds as IEEE 754 says, so all widths give the same bits.
#pragma once

#include <cstddef>
#include <type_traits>

namespace tumult {

template <std::size_t bytes>
using VectorBytes = std::integral_constant<std::size_t, bytes>;

#if defined(__x86_64__) && defined(__GNUC__)

namespace detail {

template <class Work>
[[gnu::target("avx2,bmi,popcnt"), gnu::flatten, gnu::noinline]] void with_avx2(Work work) {
  work(VectorBytes<32>());
}
template <class Work>
[[gnu::target("avx512bw,bmi,popcnt"), gnu::flatten, gnu::noinline]] void with_avx512(Work work) {
  work(VectorBytes<64>());
}
template <class Work>
[[gnu::noinline]] void with_sse2(Work work) {
  work(VectorBytes<16>());
}

}  // namespace detail

/// Calls `work(VectorBytes)`. All that it calls is built into it, unless that is `noinline` or in another file.
template <std::size_t most_bytes = 64, class Work>
void with_widest_vectors(Work work) {
  if constexpr (most_bytes >= 64) {
    if (__builtin_cpu_supports("avx512bw")) return detail::with_avx512(work);
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi")) return detail::with_avx2(work);
  detail::with_sse2(work);
}

#else

template <std::size_t most_bytes = 64, class Work>
void with_widest_vectors(Work work) {
  work(VectorBytes<16>());
}

#endif

}  // namespace tumult
