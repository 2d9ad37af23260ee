// Reads days as people type them: `wed`, `Mondays`, `mon-fri`, `weekends`, `Nov to Feb`, `1st, 15th`, `odd`.
#include "days.hpp"

namespace tumult::schedule {
namespace {

/// One way of counting days.
struct DayNumbering {
  const char* key;
  unsigned low, high;
  std::string examples;
  std::span<const char* const> names{};
  std::vector<std::pair<std::string_view, std::uint64_t>> words{};
};

std::optional<unsigned> read_point(const DayNumbering& scale, std::string_view typed) {
  const std::string word = calendar::folded(typed);
  std::string_view rest = word;
  // Weekdays have no numbers, since people disagree on which day is the first.
  if (const auto number = calendar::take_number(rest, 1, 4); number && scale.low != 0) {
    const bool ends = rest.empty() || rest == "st" || rest == "nd" || rest == "rd" || rest == "th";
    return ends && *number >= scale.low && *number <= scale.high ? number : std::nullopt;
  }
  const auto index = calendar::read_name(scale.names, typed);
  return index ? std::optional(scale.low + *index) : std::nullopt;
}

/// Adds the values of one word or range, and says whether it was one.
bool read_part(const DayNumbering& scale, std::string_view part, std::vector<unsigned>& values) {
  for (const auto& [word, set] : scale.words) {
    if (calendar::folded(part) != word || set == 0) continue;
    for (unsigned bit = 0; bit < 64; ++bit) {
      if ((set >> bit & 1U) != 0) values.push_back(bit);
    }
    return true;
  }
  // A name of the game's own may hold a dash.
  if (const auto value = read_point(scale, part)) {
    values.push_back(*value);
    return true;
  }
  std::string_view first = part;
  std::string_view last = part;
  for (const std::string_view dash : {"-", "..", "\xE2\x80\x93", " to "}) {
    if (const std::size_t at = part.find(dash); at != std::string_view::npos) {
      first = part.substr(0, at);
      last = part.substr(at + dash.size());
    }
  }
  const auto from = read_point(scale, first);
  const auto to = read_point(scale, last);
  if (!from || !to) return false;
  for (unsigned value = *from; value != *to; value = value == scale.high ? scale.low : value + 1)
    values.push_back(value);
  values.push_back(*to);
  return true;
}

/// The values that an entry lists on a scale; none if it says nothing of it.
std::vector<unsigned> read_values(ContentReader& reader, Value entry, const DayNumbering& scale) {
  const Value typed = entry[scale.key];
  if (typed.is_list() && typed.size() == 0) reader.error(typed.place(), join("`", scale.key, "` lists nothing"));
  std::vector<unsigned> values;
  for (const Value item : one_or_list(typed)) {
    for (std::string_view rest = item.text();;) {
      const std::string_view part = rest.substr(0, rest.find(','));
      if (!read_part(scale, part, values)) {
        reader.error(item.place(), join(backquoted(part), " is none of the ", scale.key, "; write ", scale.examples));
      }
      sort_unique(values);
      if (part.size() == rest.size()) break;
      rest.remove_prefix(part.size() + 1);
    }
  }
  return values;
}

std::uint64_t to_set(const std::vector<unsigned>& values, unsigned base = 0) {
  std::uint64_t set = values.empty() ? Days::all : 0;
  for (const unsigned value : values) set |= std::uint64_t{1} << (value - base) % 64;
  return set;
}

}  // namespace

bool Days::includes_date(const Almanac& almanac, std::int64_t day) const {
  const auto bit = [](unsigned value) { return value <= highest_listed ? value : highest_listed + 1 + value % 2; };
  const calendar::Date date = almanac.date_of(day);
  if (!has(months, date.month) || !has(weeks, bit(date.week)) || (festival != nullptr && !date.in(*festival)))
    return false;
  if (first_year != 0 && !has(years, static_cast<std::uint64_t>(date.year) - first_year)) return false;
  return has(dates, bit(date.day)) || (has(dates, 0) && almanac.date_of(day + 1).day == 1);
}

Days read_days(ContentReader& reader, const Almanac& almanac, Value entry) {
  if (!entry["days"] && !entry["dates"] && !entry["weeks"] && !entry["months"] && !entry["seasons"] && !entry["years"])
    return {};
  constexpr std::uint64_t odd = 0xaaaaaaaaaaaaaaaaU;
  constexpr std::uint64_t even = odd << 1U;
  const auto examples = [](std::span<const char* const> names) {
    return join(names.front(), " or ", names.front(), "-", names.back());
  };
  const auto week_length = static_cast<unsigned>(almanac.weekdays().size());
  const std::uint64_t week = (std::uint64_t{1} << week_length) - 1;
  const std::uint64_t rest = almanac.weekend();
  const bool usual = almanac.gregorian();
  const DayNumbering weekdays{"days",
                              0,
                              week_length - 1,
                              examples(almanac.weekdays()) + (rest != 0 ? ", weekdays or weekends" : ""),
                              almanac.weekdays(),
                              {{"weekdays", week & ~rest},
                               {"weekday", week & ~rest},
                               {"weekends", rest},
                               {"weekend", rest},
                               {"daily", week},
                               {"everyday", week}}};
  const DayNumbering dates{"dates",
                           1,
                           usual ? 31 : Days::highest_listed,
                           "1, 15th, 1-7, odd, even or last",
                           {},
                           {{"odd", odd}, {"even", even}, {"last", 1}}};
  const DayNumbering weeks{
      "weeks", 1, usual ? 53 : Days::highest_listed, "1, 10-20, odd or even", {}, {{"odd", odd}, {"even", even}}};
  const DayNumbering months{entry["seasons"] ? "seasons" : "months", 1, static_cast<unsigned>(almanac.months().size()),
                            "1, " + examples(almanac.months()), almanac.months()};
  const DayNumbering years{"years", 1, calendar::last_year, "2022 or 2022-2025"};
  if (entry["seasons"] && entry["months"]) reader.error(entry.place(), "give `months` or `seasons`, not both");

  Days days;
  days.weekdays = to_set(read_values(reader, entry, weekdays));
  days.dates = to_set(read_values(reader, entry, dates));
  days.weeks = to_set(read_values(reader, entry, weeks));
  days.months = to_set(read_values(reader, entry, months));
  const std::vector<unsigned> listed = read_values(reader, entry, years);
  if (listed.empty()) return days;
  if (listed.back() - listed.front() >= 64) reader.error(entry["years"].place(), "an entry's `years` span at most 64");
  days.first_year = listed.front();
  days.years = to_set(listed, listed.front());
  return days;
}

}  // namespace tumult::schedule
