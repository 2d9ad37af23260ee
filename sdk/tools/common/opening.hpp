// The options by which subcommands choose and open a world.
#pragma once

#include <tumult/host.hpp>

#include "common/arguments.hpp"

namespace tumult::tools {

/// JSON holds whole numbers exactly up to here.
inline constexpr std::uint64_t largest_seed = (std::uint64_t{1} << 53U) - 1;

/// --set and --plugin-path.
std::vector<CommandOption> content_options();
/// Those, and what `run` and `drive` share.
std::vector<CommandOption> world_options();

/// From SCENARIO and whichever of those options were given. A fault in content fails the run.
Options options_of(const Arguments& arguments);

/// Calls `load()`, which loads a save into `world`, and gives what that did: a sentence, and a line for each change.
/// It adds to `warnings` how many of those are.
std::string describe_load(const World& world, const std::function<void()>& load, std::int64_t* warnings = nullptr);

/// Gives a loaded world other luck from here on.
void reseed(const World& world, std::uint64_t seed);

/// Builds the world, prints its warnings, and acts on --load. It is `driven` if a game sends it commands.
World open_world(const Arguments& arguments, const Options& options, bool driven = false);
/// Acts on --record. That replaces the file, so it comes after everything that may refuse the command line.
void start_recording(const Arguments& arguments, const World& world);
/// Where a run stops: at --until, or else the scenario's duration, or else INT64_MAX.
Tick last_tick(const Arguments& arguments, const World& world);

}  // namespace tumult::tools
