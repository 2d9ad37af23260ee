// The options by which `run` and `drive` serve their world over ZeroMQ.
#pragma once

#include <tumult/link.h>

#include <tumult/host.hpp>

#include "common/arguments.hpp"

namespace tumult::tools {

std::vector<CommandOption> link_options();

/// Acts on those options. `pace` is the one to start at, or null if time does not run by itself.
void start_listening(const Arguments& arguments, const World& world, const tumult_pace* pace);

/// Serves another world at the same address and pace, if the first is being served.
void move_listening(const Arguments& arguments, const World& from, const World& to);

}  // namespace tumult::tools
