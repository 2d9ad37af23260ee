// Each subcommand is declared in the file of its name, and listed in main.cpp.
#pragma once

#include "cli/arguments.hpp"

namespace tumult::cli {

Subcommand run_subcommand();
Subcommand drive_subcommand();
Subcommand check_subcommand();
Subcommand sweep_subcommand();
Subcommand calibrate_subcommand();
Subcommand replay_subcommand();
Subcommand report_subcommand();
Subcommand monitor_subcommand();
Subcommand keys_subcommand();
Subcommand new_subcommand();
Subcommand plugin_list_subcommand();
Subcommand plugin_new_subcommand();
Subcommand plugin_check_subcommand();

}  // namespace tumult::cli
