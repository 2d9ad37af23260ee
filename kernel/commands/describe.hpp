// Turns declarations into JSON, for tools, reference docs and editors.
#pragma once

#include "world.hpp"

namespace tumult::kernel {

/// The answer to `describe`.
void describe_world(World& world, Json& out);

/// A list with what each plugin that can be found declares, after the kernel's own entry.
void describe_plugins(const RunOptions& options, Json& out);

}  // namespace tumult::kernel
