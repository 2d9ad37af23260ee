// The options by which `run` and `drive` serve their world over ZeroMQ.
#pragma once

#include <tumult/link.h>

#include <tumult/host.hpp>

#include "arguments.hpp"

namespace tumult::cli {

std::vector<Option> link_options();

/// Acts on those options. `flags` are the TUMULT_LINK_ flags that do not come from them.
void start_listening(const Arguments& arguments, const World& world, std::uint32_t flags);

}  // namespace tumult::cli
