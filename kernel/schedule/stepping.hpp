// Moves a world through time. A tick is: the timeline's commands, the systems, and then what they left waiting.
#pragma once

#include "world.hpp"

namespace tumult::kernel {

/// Runs that many ticks, or fewer if the scenario ends. Throws a Failure.
void step(World& world, std::uint64_t ticks);

/// How many ticks fit in `seconds` and what was carried over before. It carries over the rest.
std::uint64_t ticks_due(World& world, double seconds);

}  // namespace tumult::kernel
