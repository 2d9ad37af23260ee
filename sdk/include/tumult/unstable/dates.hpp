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

/// "2022-05-03 17:00", with no allocation.
class MomentText {
 public:
  MomentText(const Almanac& almanac, Moment moment) {
    const Date date = almanac.date_of(day_number(moment));
    std::snprintf(text_.data(), text_.size(), "%04d-%02u-%02u %s", date.year, date.month, date.day,
                  clock_text(time_of_day(moment)).c_str());
  }
  const char* c_str() const { return text_.data(); }

 private:
  std::array<char, 64> text_{};
};

inline std::string moment_text(const Almanac& almanac, Moment moment) { return MomentText(almanac, moment).c_str(); }

/// The same for people to read: in a game's own calendar it is "Spring 9 17:00", or "Spring 9 17:00, year 2".
inline std::string moment_in_words(const Almanac& almanac, Moment moment) {
  if (almanac.gregorian()) return moment_text(almanac, moment);
  const Date date = almanac.date_of(day_number(moment));
  return join(almanac.months()[date.month - 1], " ", std::to_string(date.day), " ", clock_text(time_of_day(moment)),
              date.year > 1 ? join(", year ", std::to_string(date.year)) : "");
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

/// The index of a name, which may be plural, or cut short to three letters or more if no other begins so.
inline std::optional<unsigned> read_name(std::span<const char* const> names, std::string_view typed) {
  const std::string word = folded(typed);
  std::string_view stem = word;
  if (stem.ends_with('.')) stem.remove_suffix(1);
  if (stem.size() > 3 && stem.ends_with('s')) stem.remove_suffix(1);
  std::optional<unsigned> found;
  unsigned matches = 0;
  for (unsigned index = 0; index < names.size(); ++index) {
    const std::string name = folded(names[index]);
    if (name == word) return index;
    if (stem.size() < 3 || !name.starts_with(stem)) continue;
    found = index;
    ++matches;
  }
  return matches == 1 ? found : std::nullopt;
}

/// The month, from 1, that a text such as "Dec 25" begins with. It leaves what follows the name.
inline std::optional<unsigned> take_month(const Almanac& almanac, std::string_view& text) {
  for (std::size_t space = text.find(' '); space != std::string_view::npos; space = text.find(' ', space + 1)) {
    if (text.find_first_of("0123456789", space) != space + 1) continue;
    if (const auto month = read_name(almanac.months(), text.substr(0, space))) {
      text.remove_prefix(space + 1);
      return *month + 1;
    }
  }
  return {};
}

/// Takes a day from the front of a text: "2022-05-03", or from `today` on the next "May 3" or named festival.
inline std::optional<std::int64_t> take_day(const Almanac& almanac, std::string_view& text, std::int64_t today) {
  const tumult_festival* named = nullptr;
  for (const tumult_festival& festival : almanac.festivals()) {
    if (text.starts_with(festival.name) && (named == nullptr || std::strlen(festival.name) > std::strlen(named->name)))
      named = &festival;
  }
  if (named != nullptr) {
    text.remove_prefix(std::strlen(named->name));
    return almanac.date_of(today).in(*named) ? today : almanac.next_day_of(named->month, named->first, today);
  }
  if (const auto month = take_month(almanac, text)) {
    return almanac.next_day_of(*month, take_number(text, 1, 3).value_or(0), today);
  }
  std::array<unsigned, 3> parts{};
  for (std::size_t index = 0; index < parts.size(); ++index) {
    if (index > 0 && !text.starts_with('-') && !text.starts_with('/')) return {};
    text.remove_prefix(index > 0 ? 1 : 0);
    // A Gregorian year of two digits might be a day or a month.
    parts[index] = take_number(text, index == 0 && almanac.gregorian() ? 3 : 1, 4).value_or(0);
  }
  return parts[0] != 0 ? almanac.day_of(static_cast<int>(parts[0]), parts[1], parts[2]) : std::nullopt;
}

/// A day, with a time of day or without. One that names no year is the next, counting `now` itself.
inline std::optional<Moment> read_moment(const Almanac& almanac, std::string_view typed, Moment now) {
  std::optional<Moment> moment;
  for (const std::int64_t today : {day_number(now), day_number(now) + 1}) {
    std::string_view text = typed;
    const auto found = take_day(almanac, text, today);
    if (!found) return {};
    const bool has_time = text.starts_with(' ') || text.starts_with('T');
    const auto time = text.empty() ? std::optional<Moment>(0) : (has_time ? read_time(text.substr(1)) : std::nullopt);
    if (!time) return {};
    moment = std::min(*found * day + *time, almanac.last_moment());
    if (*moment >= now) break;
  }
  return moment;
}

inline std::string moment_examples(const Almanac& almanac) {
  if (almanac.gregorian()) return "\"2022-05-03 17:00\" or \"2022-05-03 5pm\"";
  return join("\"", almanac.months().front(), " 1 5pm\" or \"0001-01-01 17:00\"");
}

/// The moment that a text names: a date, or the next time that the clock shows a time of day, counting `now` itself.
inline Moment moment_named(const Almanac& almanac, std::string_view text, Moment now) {
  if (const auto time = read_time(text)) return now + time_of_day(*time - now);
  if (const auto moment = read_moment(almanac, text, now)) return *moment;
  throw Error(join(backquoted(text), " is neither a date such as ", moment_examples(almanac), ", nor a time such as ",
                   time_examples));
}

}  // namespace tumult::calendar
