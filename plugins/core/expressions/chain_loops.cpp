// Builds the loop of a chain for AVX-512, AVX2 and NEON, from one text. It uses the vector types of GCC and Clang; with
// another compiler or processor there is no loop, and the steps run one by one.
#include <utility>

#include "chain.hpp"

#if defined(__GNUC__) && defined(__has_builtin) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#if __has_builtin(__builtin_shufflevector) && !defined(TUMULT_NO_VECTOR_TYPES)
#define TUMULT_HAS_VECTOR_TYPES
#endif
#endif

#define TUMULT_LINK_CASES(name)                                                                                    \
  case link_code(Operation::name, false, false): operate<Operation::name, false, false>(link, first, tile); break; \
  case link_code(Operation::name, false, true): operate<Operation::name, false, true>(link, first, tile); break;   \
  case link_code(Operation::name, true, false): operate<Operation::name, true, false>(link, first, tile); break;   \
  case link_code(Operation::name, true, true):                                                                     \
    operate<Operation::name, true, true>(link, first, tile);                                                       \
    break;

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
