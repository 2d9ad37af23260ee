// Spreads work that each agent does once a period evenly over the period's ticks.
#pragma once

#include <tumult/basics.hpp>

namespace tumult {

/// Ticks from `now` to an agent's next turn; 0 if its turn is now. Agents made together take their turns in blocks,
/// so that one tick's work lies together in memory.
constexpr Tick ticks_to_turn(Id agent, Tick now, Tick period) {
  constexpr std::uint32_t block = 64;
  const Tick late = (now + static_cast<std::uint32_t>(agent) / block) % period;
  return late == 0 ? 0 : period - late;
}

}  // namespace tumult
