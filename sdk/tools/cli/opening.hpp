// The options by which subcommands choose and open a world.
#pragma once

#include <tumult/host.hpp>

#include "cli/arguments.hpp"

namespace tumult::cli {

/// --set and --plugin-path.
std::vector<Option> content_options();
/// Those, and what `run` and `drive` share.
std::vector<Option> world_options();

/// From SCENARIO and whichever of those options were given.
Options options_of(const Arguments& arguments);

/// Builds the world, prints its warnings, and acts on --load.
World open_world(const Arguments& arguments, const Options& options);
/// Acts on --record. That replaces the file, so it comes after everything that may refuse the command line.
void start_recording(const Arguments& arguments, const World& world);
/// Where a run stops: at --until, or else the scenario's duration, or else INT64_MAX.
Tick last_tick(const Arguments& arguments, const World& world);
/// Finishes the recording, if there is one.
void close_world(const World& world);

}  // namespace tumult::cli
