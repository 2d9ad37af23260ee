// Builds the loop of a chain for AVX-512, AVX2 and NEON, from one text. It uses the vector types of GCC and Clang; with
// another compiler or processor there is no loop, and the steps run one by one.
#include <algorithm>
#include <utility>

#include "chain.hpp"

#if defined(__GNUC__) && defined(__has_builtin) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#if __has_builtin(__builtin_shufflevector) && !defined(TUMULT_NO_VECTOR_TYPES)
#define TUMULT_HAS_VECTOR_TYPES
#endif
#endif

#ifdef TUMULT_HAS_VECTOR_TYPES
#pragma GCC diagnostic ignored "-Wpedantic"  // Both compilers can take a label's address, and jump to it.
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): labels take none.
#define TUMULT_LINK_LOOP(label, ...) \
  label:                             \
  __VA_ARGS__;                       \
  goto*(++link)->loop;

// In the order of `link_code`.
#define TUMULT_EACH_OPERATION(each)                                                                                \
  each(add) each(subtract) each(multiply) each(divide) each(least) each(most) each(less) each(at_most) each(equal) \
      each(differs)
#define TUMULT_OPERATION_LABELS(name) &&name, &&name##_uniform, &&name##_swapped, &&name##_uniform_swapped,
#define TUMULT_OPERATION_LOOPS(name)                                                          \
  TUMULT_LINK_LOOP(name, operate<Operation::name, false, false>(*link, slots, tile))          \
  TUMULT_LINK_LOOP(name##_uniform, operate<Operation::name, true, false>(*link, slots, tile)) \
  TUMULT_LINK_LOOP(name##_swapped, operate<Operation::name, false, true>(*link, slots, tile)) \
  TUMULT_LINK_LOOP(name##_uniform_swapped, operate<Operation::name, true, true>(*link, slots, tile))
// NOLINTEND(bugprone-macro-parentheses)

#define TUMULT_PRAGMA(...) _Pragma(#__VA_ARGS__)
#ifdef __clang__
#define TUMULT_BEGIN_TARGET(name) \
  TUMULT_PRAGMA(clang attribute push(__attribute__((target(name))), apply_to = function))
#define TUMULT_END_TARGET TUMULT_PRAGMA(clang attribute pop)
#else
#define TUMULT_BEGIN_TARGET(name) TUMULT_PRAGMA(GCC push_options) TUMULT_PRAGMA(GCC target(name))
#define TUMULT_END_TARGET TUMULT_PRAGMA(GCC pop_options)
#endif

namespace tumult::expressions {

#if defined(TUMULT_HAS_VECTOR_TYPES) && defined(__x86_64__)

TUMULT_BEGIN_TARGET("avx512bw")
namespace avx512 {
constexpr std::size_t vector_bytes = 64;
#include "chain_loop.inc"
}  // namespace avx512
TUMULT_END_TARGET

TUMULT_BEGIN_TARGET("avx2")
namespace avx2 {
constexpr std::size_t vector_bytes = 32;
#include "chain_loop.inc"  // NOLINT(readability-duplicate-include)
}  // namespace avx2
TUMULT_END_TARGET

ChainLoop widest_chain_loop() {
  if (__builtin_cpu_supports("avx512bw")) return {avx512::run_chain, avx512::tile_rows};
  if (__builtin_cpu_supports("avx2")) return {avx2::run_chain, avx2::tile_rows};
  return {};
}

#elif defined(TUMULT_HAS_VECTOR_TYPES) && defined(__aarch64__)

namespace neon {
constexpr std::size_t vector_bytes = 16;
#include "chain_loop.inc"
}  // namespace neon

ChainLoop widest_chain_loop() { return {neon::run_chain, neon::tile_rows}; }

#else

ChainLoop widest_chain_loop() { return {}; }

#endif

}  // namespace tumult::expressions
