// Divides rows between two lists by a test whose answer cannot be foreseen, so that no branch depends on it.
#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <tumult/basics.hpp>
#include <tumult/unstable/widest.hpp>

namespace tumult {

/// For each byte, the places of the bits that are set.
inline constexpr auto places_of_bits = [] {
  std::array<std::array<std::uint32_t, 8>, 256> places{};
  for (unsigned byte = 0; byte < places.size(); ++byte) {
    std::size_t count = 0;
    for (unsigned bits = byte; bits != 0; bits &= bits - 1) places[byte][count++] = std::countr_zero(bits);
  }
  return places;
}();

namespace detail {

#if defined(__x86_64__) && defined(__GNUC__)

/// Writes eight rows to each list, of which the first are those whose bits are set, or clear. A list may be `rows`.
template <bool both>
[[gnu::target("avx2")]] void deal_eight(const Row* rows, unsigned bits, Row* yes, Row* no) {
  using Eight = int __attribute__((vector_size(32)));
  Eight given;
  Eight places;
  std::memcpy(&given, rows, sizeof(given));
  std::memcpy(&places, &places_of_bits[bits], sizeof(places));
  const Eight chosen = __builtin_ia32_permvarsi256(given, places);
  std::memcpy(yes, &chosen, sizeof(chosen));
  if constexpr (both) {
    std::memcpy(&places, &places_of_bits[bits ^ 255U], sizeof(places));
    const Eight others = __builtin_ia32_permvarsi256(given, places);
    std::memcpy(no, &others, sizeof(others));
  }
}

/// Deals a multiple of eight rows, if the processor can. It moves `done` and `held` past them.
template <bool both, class Test>
void deal_eights(const Row* rows, std::size_t count, Row* yes, Row* no, Test test, std::size_t& done,
                 std::size_t& held) {
  with_widest_vectors<32>([=, &done, &held](auto bytes) {
    if constexpr (bytes() == 32) {
      const Test own = test;
      std::size_t taken = 0;
      for (std::size_t first = 0; first < count; first += 8) {
        unsigned bits = 0;
#pragma GCC unroll 8
        for (std::size_t after = 8; after > 0; --after)
          bits = 2 * bits + static_cast<unsigned>(own(first + after - 1, rows[first + after - 1]));
        deal_eight<both>(rows + first, bits, yes + taken, both ? no + (first - taken) : nullptr);
        taken += std::popcount(bits);
      }
      done = count;
      held = taken;
    }
  });
}

#endif

}  // namespace detail

/// Deals the rows, in order, by `test(index, row)`, and gives how many went to `yes`. Each list needs room for them
/// all, and one may be `rows` itself. Without `both`, `no` is not used. The test may be made in any order.
template <bool both, class Test>
std::size_t deal_rows(const Row* rows, std::size_t count, Row* yes, Row* no, Test test) {
  std::size_t done = 0;
  std::size_t held = 0;
#if defined(__x86_64__) && defined(__GNUC__)
  if (count >= 32) detail::deal_eights<both>(rows, count / 8 * 8, yes, no, test, done, held);
#endif
  std::size_t taken = held;
  for (std::size_t index = done; index < count; ++index) {
    const Row row = rows[index];
    const auto holds = static_cast<std::size_t>(test(index, row));
    yes[taken] = row;
    if constexpr (both) no[index - taken] = row;
    taken += holds;
  }
  return taken;
}

}  // namespace tumult
