// Spreads work that each agent does once a period evenly over the period's ticks.
#pragma once

#include <algorithm>
#include <bit>
#include <tumult/basics.hpp>

namespace tumult {

inline constexpr std::uint32_t largest_turn_block = 64;

/// How many of that many agents should share a turn: few enough that each tick of the period has several blocks.
constexpr std::uint32_t turn_block(Row agents, Tick period) {
  const auto share = static_cast<std::uint32_t>(std::min<Tick>(agents / (8 * period), largest_turn_block));
  return std::max<std::uint32_t>(std::bit_floor(share), 1);
}

/// Ticks from `now` to an agent's next turn; 0 if its turn is now. Agents made together take their turns in blocks,
/// so that one tick's work lies together in memory. `block` is a power of two.
constexpr Tick ticks_to_turn(Id agent, Tick now, Tick period, std::uint32_t block = largest_turn_block) {
  const Tick late = (now + (static_cast<std::uint32_t>(agent) >> std::countr_zero(block))) % period;
  return late == 0 ? 0 : period - late;
}

}  // namespace tumult
