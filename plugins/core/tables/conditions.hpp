// Looks at the outline of a condition that has already compiled.
#pragma once

#include <string_view>
#include <vector>

namespace tumult::tables {

/// The parts that must all hold for a condition to hold, in order. If it is not simply a chain of `and`, it is one
/// part.
std::vector<std::string_view> parts_of_condition(std::string_view condition);

/// Without the white space at its ends.
std::string_view trimmed(std::string_view text);

bool is_name_letter(char letter);

}  // namespace tumult::tables
