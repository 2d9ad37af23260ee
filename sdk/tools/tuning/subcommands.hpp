// The subcommands that make many runs.
#pragma once

#include "common/arguments.hpp"

namespace tumult::tools {

Subcommand test_subcommand();
Subcommand sweep_subcommand();
Subcommand calibrate_subcommand();

}  // namespace tumult::tools
