// Reads days as people type them: `wed`, `Mondays`, `mon-fri`, `weekends`, `Nov to Feb`, `1st, 15th`, `odd`.
#include "days.hpp"

namespace tumult::schedule {
namespace {

/// One way of counting days.
struct DayNumbering {
  const char* key;
  unsigned low, high;
  const char* examples;
  std::span<const std::string_view> names{};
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
  rest = word;
  if (rest.ends_with('.')) rest.remove_suffix(1);
  if (rest.size() > 3 && rest.ends_with('s')) rest.remove_suffix(1);
  for (unsigned index = 0; index < scale.names.size(); ++index) {
    if (rest.size() >= 3 && calendar::folded(scale.names[index]).starts_with(rest)) return scale.low + index;
  }
  return {};
}

/// Adds the values of one word or range, and says whether it was one.
bool read_part(const DayNumbering& scale, std::string_view part, std::vector<unsigned>& values) {
  for (const auto& [word, set] : scale.words) {
    if (calendar::folded(part) != word) continue;
    for (unsigned bit = 0; bit < 64; ++bit) {
      if ((set >> bit & 1U) != 0) values.push_back(bit);
    }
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
  for (const Value item : items_of(typed)) {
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

bool Days::includes_date(std::int64_t day) const {
  const calendar::Date date = calendar::date_of(day * calendar::day);
  if (!has(months, date.month) || !has(weeks, date.week)) return false;
  if (first_year != 0 && !has(years, static_cast<std::uint64_t>(date.year) - first_year)) return false;
  return has(dates, date.day) || (has(dates, 0) && calendar::date_of((day + 1) * calendar::day).day == 1);
}

Days read_days(ContentReader& reader, Value entry) {
  constexpr std::uint64_t odd = 0xaaaaaaaaaaaaaaaaU;
  constexpr std::uint64_t even = odd << 1U;
  static const DayNumbering weekdays{"days",
                                     0,
                                     6,
                                     "Wednesday, wed, mon-fri, weekdays or weekends",
                                     calendar::weekday_names,
                                     {{"weekdays", 0x1f},
                                      {"weekday", 0x1f},
                                      {"weekends", 0x60},
                                      {"weekend", 0x60},
                                      {"daily", 0x7f},
                                      {"everyday", 0x7f}}};
  static const DayNumbering dates{
      "dates", 1, 31, "1, 15th, 1-7, odd, even or last", {}, {{"odd", odd}, {"even", even}, {"last", 1}}};
  static const DayNumbering weeks{"weeks", 1, 53, "1, 10-20, odd or even", {}, {{"odd", odd}, {"even", even}}};
  static const DayNumbering months{"months", 1, 12, "May, dec, nov-feb or 5", calendar::month_names};
  static const DayNumbering years{"years", 1, 9999, "2022 or 2022-2025"};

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
