// Reads the lists that --vary and --seeds take.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tumult::tools {

/// Splits at the commas that are outside brackets and quotes, and trims spaces. Each part is as it was typed.
std::vector<std::string> split_choices(std::string_view text);

}  // namespace tumult::tools
