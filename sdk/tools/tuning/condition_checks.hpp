// Finds the slips in the conditions under `expect` and `test`, before any run is made.
#pragma once

#include <span>

#include "tuning/plan.hpp"

namespace tumult::tools {

/// Throws, with the place, if a condition over these variations' tables means nothing. Gives a warning for each text,
/// in any condition, that is likely to be a slip.
std::vector<std::string> check_conditions(std::span<const Variation> variations, const TestSetup& setup);

}  // namespace tumult::tools
