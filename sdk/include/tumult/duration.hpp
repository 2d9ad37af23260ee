// The one reader of durations, for settings, commands, ports and expressions alike.
//
// There are two clocks. The world's counts ticks, and the calendar's may run at another rate and be skipped. A duration
// can say which it means: `3 real days` or `3 game days`.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tumult/basics.hpp>
#include <tumult/decimals.hpp>

namespace tumult {

/// About a hundred years, so that a count of microseconds is exact as a double.
inline constexpr double longest_seconds = 3.2e9;

inline constexpr std::string_view duration_advice = "a duration with a unit, such as 100ms, 30s, 10min, 1h30min or 3d";

inline std::int64_t to_microseconds(double seconds) { return std::llround(seconds * 1e6); }

enum class StatedClock : std::uint8_t { none, real, game };

struct Duration {
  double seconds = 0;  ///< As its own clock counts them.
  StatedClock clock = StatedClock::none;
  bool counts_days = false;  ///< It was written in days or weeks, which a reader may take for the calendar's.
};

namespace detail {

struct DurationUnit {
  std::string_view name;
  double seconds;
  /// Dividing gives the number nearest to what was typed, which multiplying by 0.001 does not.
  double divisor = 1;
};

// There is no "m": beside distances it would be taken for metres.
inline constexpr auto duration_units = std::to_array<DurationUnit>({{"us", 1, 1e6},
                                                                    {"ms", 1, 1e3},
                                                                    {"s", 1},
                                                                    {"sec", 1},
                                                                    {"second", 1},
                                                                    {"seconds", 1},
                                                                    {"min", 60},
                                                                    {"mins", 60},
                                                                    {"minute", 60},
                                                                    {"minutes", 60},
                                                                    {"h", 3600},
                                                                    {"hour", 3600},
                                                                    {"hours", 3600},
                                                                    {"d", 86400},
                                                                    {"day", 86400},
                                                                    {"days", 86400},
                                                                    {"w", 604800},
                                                                    {"week", 604800},
                                                                    {"weeks", 604800}});

inline void skip_spaces(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
}

inline std::string_view take_word(std::string_view& text) {
  skip_spaces(text);
  const std::string_view word =
      text.substr(0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"));
  text.remove_prefix(word.size());
  return word;
}

/// Adds one number and its unit to `sum`. If the text does not begin with those, nothing changes.
inline bool take_duration_part(std::string_view& text, Duration& sum) {
  std::string_view rest = text;
  skip_spaces(rest);
  if (rest.find_first_of("0123456789.") != 0) return false;
  double count = 0;
  const auto [end, fault] = read_decimal(rest.data(), rest.data() + rest.size(), count);
  if (fault != std::errc()) return false;
  rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));

  std::string_view word = take_word(rest);
  StatedClock clock = sum.clock;
  if (word == "game" || word == "real") {
    clock = word == "game" ? StatedClock::game : StatedClock::real;
    if (sum.clock != StatedClock::none && sum.clock != clock) return false;
    word = take_word(rest);
  }
  const auto unit = std::ranges::find(duration_units, word, &DurationUnit::name);
  if (unit == duration_units.end()) return false;
  sum = {sum.seconds + count * unit->seconds / unit->divisor, clock, sum.counts_days || unit->seconds >= 86400};
  text = rest;
  return true;
}

}  // namespace detail

/// Takes the longest duration from the front of a text, for a lexer. A number without a unit is none, and is left.
inline std::optional<Duration> take_duration(std::string_view& text) {
  Duration sum;
  bool found = false;
  while (detail::take_duration_part(text, sum)) found = true;
  return found ? std::optional(sum) : std::nullopt;
}

/// The duration that is the whole of a text, if it is one and is no longer than `longest_seconds`.
inline std::optional<Duration> read_duration(std::string_view text) {
  const std::optional<Duration> duration = take_duration(text);
  detail::skip_spaces(text);
  return duration && text.empty() && duration->seconds <= longest_seconds ? duration : std::nullopt;
}

/// Calendar seconds per second of the world: 0 if the calendar stands still, and nothing if there is no calendar.
using CalendarRate = std::optional<double>;

/// Why `typed`, which reads as `duration`, cannot be used beside such a calendar; empty if it can.
inline std::string clock_problem(std::string_view typed, Duration duration, CalendarRate rate) {
  if (duration.clock == StatedClock::game && !rate)
    return join(backquoted(typed), " is on the calendar's clock, which needs the plugin `calendar`");
  if (duration.clock != StatedClock::none || !duration.counts_days || rate.value_or(1) == 1) return {};
  std::array<char, 32> digits{};
  const std::string days(digits.data(),
                         std::to_chars(digits.data(), digits.data() + digits.size(), duration.seconds / 86400).ptr);
  const char* unit = days == "1" ? " day`" : " days`";
  return join(backquoted(typed), " could be on either clock, as the calendar runs at its own rate; write `", days,
              " game", unit, " for the calendar's or `", days, " real", unit, " for the world's");
}

/// How many calendar seconds count as one of the world's. Where the calendar stands still, skipped time counts as it
/// is.
inline double conversion_rate(CalendarRate rate) { return rate.value_or(0) > 0 ? *rate : 1; }

/// How long a duration takes in seconds of the world. One that states no clock is on the world's.
inline double world_seconds(Duration duration, CalendarRate rate) {
  return duration.clock == StatedClock::game ? duration.seconds / conversion_rate(rate) : duration.seconds;
}

/// How long it takes in calendar seconds, where one that states no clock is on the calendar's, as in a plan.
inline double calendar_seconds(Duration duration, CalendarRate rate) {
  return duration.clock == StatedClock::real ? duration.seconds * conversion_rate(rate) : duration.seconds;
}

}  // namespace tumult
