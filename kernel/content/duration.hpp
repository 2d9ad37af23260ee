// Durations where only the world's clock is known.
#pragma once

#include <tumult/duration.hpp>

namespace tumult::kernel {

/// Microseconds, or nothing if the text is not a duration on the world's clock.
inline std::optional<std::int64_t> parse_duration(std::string_view text) {
  const std::optional<Duration> duration = read_duration(text);
  if (!duration || duration->clock == StatedClock::game) return {};
  return to_microseconds(duration->seconds);
}

}  // namespace tumult::kernel
