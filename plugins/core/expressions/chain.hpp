// Runs a stretch of f32 steps as one. A few dozen rows at a time go through every operation while their running value
// stays in vector registers, so only values that are needed again are stored. The operations and their order are the
// steps' own, so the bits are the same with any width of vector, or with none.
#pragma once

#include <span>

#include "steps.hpp"

namespace tumult::expressions {

/// What one link does with the running value. Those before `load` are an Operation of it and the link's operand.
enum class LinkKind : std::uint8_t {
  load = static_cast<std::uint8_t>(Operation::both),
  store,
  check_finite,
  check_divisor
};

/// Names the loop that a link needs. With `swapped`, the running value is an operation's right operand.
template <class Kind>
constexpr std::uint32_t link_code(Kind kind, bool uniform = false, bool swapped = false) {
  return 4 * static_cast<std::uint32_t>(kind) + (swapped ? 2 : 0) + (uniform ? 1 : 0);
}

/// A link, with the cells of the present block.
struct BoundLink {
  std::uint32_t code;
  const float* in;
  void* out;  ///< A store's floats, or a comparison's flags.
};

struct ChainLoop {
  /// It gives false if a check may have failed. `count` is at least `fewest_rows`.
  bool (*run)(std::span<const BoundLink> links, std::size_t count) = nullptr;
  std::size_t fewest_rows = 0;
};

/// For this processor's widest vectors. Its `run` is null if it has none that repay a chain.
ChainLoop widest_chain_loop();

/// Drops the steps whose values nothing uses, and chains what it can of the rest. `results` are read after the last
/// step. `explained` are too, but only in a batch of one row.
void chain_steps(Code& code, std::span<const Operand> results, std::span<const NamedValue> explained = {});

}  // namespace tumult::expressions
