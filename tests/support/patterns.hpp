// GoogleTest's own regular expressions have no character classes on Windows.
#pragma once

#include <gmock/gmock.h>

#include <regex>

namespace support {

MATCHER_P(HasPattern, pattern, "") { return std::regex_search(arg, std::regex(pattern)); }

}  // namespace support
