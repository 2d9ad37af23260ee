// The subcommands that show a run as a page.
#pragma once

#include "common/arguments.hpp"

namespace tumult::tools {

Subcommand monitor_subcommand();
Subcommand report_subcommand();

}  // namespace tumult::tools
