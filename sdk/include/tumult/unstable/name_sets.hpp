// Lets one set of names stand where a name would.
#pragma once

#include <tumult/basics.hpp>

namespace tumult {

inline constexpr std::string_view whole_set_mark = "*";

/// Added to a set, this brings in every name of `set`. Expected in a set, it has each of them looked for there, and
/// then only near misses are reported.
inline std::string whole_set(std::string_view set) { return join(whole_set_mark, set); }

}  // namespace tumult
