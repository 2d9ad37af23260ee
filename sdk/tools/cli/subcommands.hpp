// The subcommands that concern one world, or none. main.cpp lists them.
#pragma once

#include "common/arguments.hpp"

namespace tumult::tools {

Subcommand run_subcommand();
Subcommand play_subcommand();
Subcommand drive_subcommand();
Subcommand check_subcommand();
Subcommand replay_subcommand();
Subcommand new_subcommand();
Subcommand plugin_list_subcommand();
Subcommand plugin_new_subcommand();
Subcommand plugin_check_subcommand();

}  // namespace tumult::tools
