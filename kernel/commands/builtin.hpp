// The kernel's own commands and records. They are declared through the SDK, as a plugin's are.
#pragma once

#include <tumult/setup.hpp>

#include "world.hpp"

namespace tumult::kernel {

void add_builtins(World& world);

/// world.read, world.write, world.spawn and world.remove.
void add_table_commands(World& world, const Setup& setup);

}  // namespace tumult::kernel
