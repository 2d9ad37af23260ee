// What a sweep found, as the JSON that both its report and its closing summary show.
#pragma once

#include "journal.hpp"

namespace tumult::cli {

/// Every run has been made. Lists under "by" have one item for each variation.
std::string findings(const Plan& plan, const Results& results, std::string_view title);

}  // namespace tumult::cli
