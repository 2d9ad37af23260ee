// Runs a stretch of f32 steps as one. A few dozen rows at a time go through every operation while their running value
// stays in vector registers, so only values that are needed again are stored. The operations and their order are the
// steps' own, so the bits are the same with any width of vector, or with none.
#pragma once

#include <span>

#include "steps.hpp"

namespace tumult::expressions {

/// What a link does, if it is not an Operation of the running value and the link's operand.
enum class LinkKind : std::uint8_t {
  load = 4 * static_cast<std::uint8_t>(Operation::both),
  store,
  check_finite,
  check_divisor,
  end
};

/// Names the loop that a link needs. With `swapped`, the running value is an operation's right operand.
constexpr std::uint32_t link_code(Operation operation, bool uniform, bool swapped) {
  return 4 * static_cast<std::uint32_t>(operation) + (swapped ? 2 : 0) + (uniform ? 1 : 0);
}
constexpr std::uint32_t link_code(LinkKind kind) { return static_cast<std::uint32_t>(kind); }

struct Link {
  std::uint32_t code;
  Operand in{};
  std::uint32_t out = no_slot;  ///< A store's floats, or a comparison's flags.
  mutable const void* loop = nullptr;
};

struct ChainLoop {
  /// Runs links, of which the last is an `end`, on the slots that `views` points to. It gives false if a check may have
  /// failed. Call it once with a `count` of 0, to fill in each link's `loop`, and then with `fewest_rows` or more.
  bool (*run)(std::span<const Link> links, const void* const* views, std::size_t count) = nullptr;
  std::size_t fewest_rows = 0;
};

/// For this processor's widest vectors. Its `run` is null if it has none that repay a chain.
ChainLoop widest_chain_loop();

/// Drops the steps whose values nothing uses, and chains what it can of the rest. `results` are read after the last
/// step. `explained` are too, but only in a batch of one row.
void chain_steps(Code& code, std::span<const Operand> results, std::span<const NamedValue> explained = {});

}  // namespace tumult::expressions
