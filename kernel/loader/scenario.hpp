// The keys at a scenario's root.
#pragma once

#include "world.hpp"

namespace tumult::kernel {

Schema scenario_schema(Arena& arena);

/// Checks the root, and sets the world's seed, tick and timeline from it.
void read_scenario(World& world);
/// Once the plugins have declared, and the rate of game time is known: reads the duration and the timeline.
void read_times(World& world);

}  // namespace tumult::kernel
