// Durations as content writes them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tumult::kernel {

/// About a hundred years, so that a count of microseconds is exact as a double.
inline constexpr double longest_seconds = 3.2e9;

inline constexpr std::string_view duration_advice = "a duration with a unit, such as 100ms, 30s, 10min, 1h30min or 3d";

/// Microseconds, or nothing if the text is not a duration.
std::optional<std::int64_t> parse_duration(std::string_view text);

std::int64_t to_microseconds(double seconds);

}  // namespace tumult::kernel
