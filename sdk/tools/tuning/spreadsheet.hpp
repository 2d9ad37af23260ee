// A sweep's runs as CSV.
#pragma once

#include "tuning/journal.hpp"

namespace tumult::tools {

/// Every outcome that any run gave, in order of name.
std::vector<std::string> outcome_names(const RunResults& results);

/// Whether a file that begins so is one that `runs_csv` wrote.
bool is_runs_csv(std::string_view start);

/// One row for each run, all of which have been made. Text that a spreadsheet would take for a formula, a number or a
/// date begins with an apostrophe.
std::string runs_csv(const SweepPlan& plan, const RunResults& results);

}  // namespace tumult::tools
