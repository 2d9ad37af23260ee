// Hides the wait for memory that is out of the cache, as most of a large world is.
#pragma once

#include <span>

namespace tumult {

/// A hint that this memory will soon be used.
[[gnu::always_inline]] inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
  // GCC takes a function that only prefetches to do nothing, and would drop every call to it.
  asm volatile("");
#endif
}

template <class T>
void prefetch_all(std::span<T> cells) {
  constexpr std::size_t cache_line = 64;
  const auto bytes = std::as_bytes(cells);
  for (std::size_t offset = 0; offset < bytes.size(); offset += cache_line) prefetch(&bytes[offset]);
}

}  // namespace tumult
