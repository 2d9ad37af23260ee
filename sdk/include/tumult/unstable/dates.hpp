// Dates and times of day as text, read as people type them.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <optional>
#include <tumult/unstable/calendar.hpp>

namespace tumult::calendar {

/// "17:00", or "17:00:30" when there are seconds. The end of a day is "24:00".
inline std::string clock_text(Moment time) {
  std::array<char, 48> text{};
  std::snprintf(text.data(), text.size(), time % minute != 0 ? "%02d:%02d:%02d" : "%02d:%02d",
                static_cast<int>(time / hour), static_cast<int>(time / minute % 60), static_cast<int>(time % minute));
  return text.data();
}

/// "2022-05-03 17:00".
inline std::string moment_text(Moment moment) {
  const Date date = date_of(moment);
  std::array<char, 48> text{};
  std::snprintf(text.data(), text.size(), "%04d-%02u-%02u ", date.year, date.month, date.day);
  return text.data() + clock_text(time_of_day(moment));
}

/// A text in ASCII lower case and without blanks, of which the no-break spaces that editors put before "PM" are some.
inline std::string folded(std::string_view typed) {
  std::string text;
  for (const char byte : typed) {
    text += byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
    for (const std::string_view blank : {" ", "\t", "\xC2\xA0", "\xE2\x80\xAF"}) {
      if (text.ends_with(blank)) text.resize(text.size() - blank.size());
    }
  }
  return text;
}

/// Takes a number of `least` to `most` digits from the front of a text.
inline std::optional<unsigned> take_number(std::string_view& text, std::size_t least, std::size_t most) {
  unsigned number = 0;
  const char* end = std::from_chars(text.data(), text.data() + std::min(text.size(), most), number).ptr;
  const auto digits = static_cast<std::size_t>(end - text.data());
  if (digits < least) return {};
  text.remove_prefix(digits);
  return number;
}

inline constexpr const char* time_examples = "5pm, 5:30 PM, 17:00, noon or 24:00";

/// Seconds since midnight, up to a whole day for "24:00". A bare number is no time, since 5 may be 5am or 5pm.
inline std::optional<Moment> read_time(std::string_view typed) {
  const std::string plain = folded(typed);
  if (plain == "noon" || plain == "midday") return 12 * hour;
  if (plain == "midnight") return 0;
  std::string_view text = plain;
  const auto hours = take_number(text, 1, 2);
  if (!hours) return {};
  Moment rest = 0;
  Moment unit = hour;
  while (unit > 1 && (text.starts_with(':') || (text.starts_with('.') && text.ends_with('m')))) {
    text.remove_prefix(1);
    const auto part = take_number(text, 2, 2);
    if (!part || *part > 59) return {};
    unit /= 60;
    rest += *part * unit;
  }
  if (text.empty())
    return unit < hour && *hours * hour + rest <= day ? std::optional(*hours * hour + rest) : std::nullopt;
  const bool afternoon = text == "pm" || text == "p.m.";
  if ((!afternoon && text != "am" && text != "a.m.") || *hours < 1 || *hours > 12) return {};
  return (*hours % 12 + (afternoon ? 12 : 0)) * hour + rest;
}

/// What to say of a text that `read_time` refuses.
inline std::string not_a_time(std::string_view typed) {
  return join(backquoted(typed), " is no time of day; write ", time_examples);
}

inline constexpr const char* moment_examples = "\"2022-05-03 17:00\" or \"2022-05-03 5pm\"";

/// A date, with a time of day or without.
inline std::optional<Moment> read_moment(std::string_view text) {
  std::array<unsigned, 3> parts{};
  for (std::size_t index = 0; index < parts.size(); ++index) {
    if (index > 0 && !text.starts_with('-') && !text.starts_with('/')) return {};
    text.remove_prefix(index > 0 ? 1 : 0);
    const auto part = take_number(text, index == 0 ? 3 : 1, index == 0 ? 4 : 2);
    if (!part) return {};
    parts[index] = *part;
  }
  const std::chrono::year_month_day date{std::chrono::year{static_cast<int>(parts[0])}, std::chrono::month{parts[1]},
                                         std::chrono::day{parts[2]}};
  if (!date.ok() || parts[0] == 0) return {};
  const Moment midnight = std::chrono::sys_days{date}.time_since_epoch().count() * day;
  if (text.empty()) return midnight;
  const auto time = text.front() == ' ' || text.front() == 'T' ? read_time(text.substr(1)) : std::nullopt;
  return time ? std::optional(std::min(midnight + *time, last_moment)) : std::nullopt;
}

/// The moment that a text names: a date, or the next time that the clock shows a time of day, counting `now` itself.
inline Moment moment_named(std::string_view text, Moment now) {
  if (const auto moment = read_moment(text)) return *moment;
  if (const auto time = read_time(text)) return now + time_of_day(*time - now);
  throw Error(
      join(backquoted(text), " is neither a date such as ", moment_examples, ", nor a time such as ", time_examples));
}

}  // namespace tumult::calendar
