// The trials of `tumult plugin check` that hold one plugin to what it has declared. Each throws an Error that says how
// it differs.
#pragma once

#include <tumult/host.hpp>

namespace tumult::tools {

/// At several moments, asks each of its queries with no parameters, and as each view does.
void check_queries(Options options, std::string_view plugin, std::uint64_t ticks);

/// Each of its records has only fields that its topic declares, and each of those is null or of the declared kind.
void check_records(const Options& options, std::string_view plugin, std::uint64_t ticks);

}  // namespace tumult::tools
