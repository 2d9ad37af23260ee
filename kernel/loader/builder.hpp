// Takes a world through declare, connect, seal and start.
#pragma once

#include "world.hpp"

namespace tumult::kernel {

/// Throws an Error that lists everything wrong with the content.
std::unique_ptr<World> build_world(Source source, Manner manner);

/// Another world of the same content, before its first tick.
std::unique_ptr<World> world_at_start(const World& world);
/// Another world of the same content and state.
std::unique_ptr<World> fork_world(World& world);

/// A world in which one plugin, and those it needs, have declared themselves with no content. It cannot run.
std::unique_ptr<World> listing_world(const std::string& plugin, const Manner& manner);

/// Runs the hooks of a TUMULT_ON_ stage. Throws if one fails.
void run_hooks(World& world, std::uint32_t stage);

}  // namespace tumult::kernel
