// What a sweep found, as the JSON that both its report and its closing summary show.
#pragma once

#include "tuning/verdicts.hpp"

namespace tumult::tools {

/// Every run has been made. Lists under "by" have one item for each variation.
std::string findings(const SweepPlan& plan, const RunResults& results, std::string_view title);

}  // namespace tumult::tools
