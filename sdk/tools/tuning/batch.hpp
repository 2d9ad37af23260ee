// What the subcommands that make many runs share.
#pragma once

#include <filesystem>

#include "cli/arguments.hpp"
#include "cli/workers.hpp"

namespace tumult::cli {

/// --until, --jobs and --timeout.
std::vector<Option> batch_options();
/// `neighbours` is how many such programs share this machine.
Workers workers_of(const Arguments& arguments, unsigned neighbours = 1);

}  // namespace tumult::cli
