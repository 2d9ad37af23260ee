// Takes a world through declare, connect, seal and start.
#pragma once

#include "world.hpp"

namespace tumult::kernel {

/// Throws an Error that lists everything wrong with the content.
std::unique_ptr<World> build_world(Source source, RunOptions options);

/// Another world of the same content, before its first tick.
std::unique_ptr<World> world_at_start(const World& world, std::uint64_t seed);
/// What a replay of this world needs in place of its game.
RecordedGame recorded_game_of(const World& world);
/// The world as it was built, but with that in place of its game, which it never asks.
std::unique_ptr<World> world_without_game(const World& world);
/// Another world of the same content and state.
std::unique_ptr<World> fork_world(World& world);

/// A world in which one plugin, and those it needs, have declared themselves with no content. It cannot run.
std::unique_ptr<World> listing_world(const std::string& plugin, const RunOptions& options);

/// Runs the hooks of a TUMULT_ON_ stage. Throws if one fails.
void run_hooks(World& world, std::uint32_t stage);
/// Runs the restore hooks of the plugins that use what was changed.
void restore_users_of(World& world, const Access& changed);

}  // namespace tumult::kernel
