// The files that hold CURVE keys.
#pragma once

#include <string>
#include <vector>

#include "common/arguments.hpp"

namespace tumult::tools {

/// Each throws an Error that names the file if it holds no such key.
std::string secret_key_in(const std::string& file);
std::vector<std::string> public_keys_in(const std::string& file);

Subcommand keys_subcommand();

}  // namespace tumult::tools
