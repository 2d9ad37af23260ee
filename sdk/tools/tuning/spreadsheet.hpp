// A sweep's runs as CSV.
#pragma once

#include "journal.hpp"

namespace tumult::cli {

/// Every outcome that any run gave, in order of name.
std::vector<std::string> outcome_names(const Results& results);

/// One row for each run, all of which have been made. Text that a spreadsheet would take for a formula, a number or a
/// date begins with an apostrophe.
std::string runs_csv(const Plan& plan, const Results& results);

}  // namespace tumult::cli
