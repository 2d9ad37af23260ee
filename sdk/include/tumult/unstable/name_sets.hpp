// Marks on the names of sets, for `Setup::name` and `expect_name`.
#pragma once

#include <tumult/basics.hpp>

namespace tumult {

inline constexpr std::string_view whole_set_mark = "*";

/// Added to a set, this brings in every name of `set`. Expected in a set, it has each of them looked for there, and
/// then only near misses are reported.
inline std::string whole_set(std::string_view set) { return join(whole_set_mark, set); }

inline constexpr std::string_view needed_mark = "!";

/// A name that is expected in this must be in `set`, where one in a comparison need not. So a stranger is an error also
/// if `set` is a table that content never adds to.
inline std::string needed_in(std::string_view set) { return join(needed_mark, set); }

}  // namespace tumult
