// Reads the year. What is at fault is left Gregorian, so that loading can go on to find other faults.
#include "year.hpp"

namespace tumult::calendar {
namespace {

constexpr std::size_t most_months = 60;
constexpr std::size_t most_weekdays = 30;
constexpr std::int64_t most_weeks = 255;

const char* lasting_text(const Setup& setup, std::string_view text) { return setup.text(setup.intern(text)).data(); }

/// Names are typed in any case, so two that differ only in that cannot be told apart.
void add_name(const Setup& setup, std::vector<const char*>& names, std::string_view name, Place typed_at) {
  if (folded(name).empty() || std::ranges::count(names, folded(name), folded) != 0) {
    setup.error(typed_at, join("the name ", backquoted(name), " is empty or already given"));
  }
  names.push_back(lasting_text(setup, name));
}

}  // namespace

Year::Year(const Setup& setup, tumult_calendar_service& service) {
  read_months(setup, service);
  read_weekdays(setup, service);
  read_festivals(setup, service);
  const Almanac almanac(service);
  if (!almanac.gregorian() && almanac.date_of(almanac.year_start(2) - 1).week > most_weeks) {
    setup.error(setup.config().place(), "a year has at most 255 weeks");
  }
  for (const char* set : {"month", "weekday", "festival"}) setup.name_set(set);
  for (const char* name : month_names_) setup.name("month", name);
  for (const char* name : weekday_names_) setup.name("weekday", name);
  for (const tumult_festival& festival : festivals_) setup.name("festival", festival.name);
}

void Year::read_months(const Setup& setup, tumult_calendar_service& service) {
  const Value months =
      setup.setting({"months", "map of integer 1..255", "The game's own months, each with its number of days.", "{}"});
  const Value seasons = setup.setting(
      {"seasons", "map of integer 1..255", "The same, for a year that has seasons in place of months.", "{}"});
  has_seasons_ = seasons.size() != 0;
  if (has_seasons_ && months.size() != 0) setup.error(seasons.place(), "give `months` or `seasons`, not both");
  for (const Value month : has_seasons_ ? seasons : months) {
    if (month_names_.size() == most_months) setup.error(month.key_place(), "a year has at most 60 months or seasons");
    add_name(setup, month_names_, month.key(), month.key_place());
    month_days_.push_back(std::max(static_cast<std::uint32_t>(month.integer()), 1U));
  }
  if (month_names_.empty()) month_names_.assign(Almanac().months().begin(), Almanac().months().end());
  service.month_names = month_names_.data();
  service.month_days = month_days_.empty() ? nullptr : month_days_.data();
  service.month_count = static_cast<std::uint32_t>(month_names_.size());
}

void Year::read_weekdays(const Setup& setup, tumult_calendar_service& service) {
  const Value weekdays =
      setup.setting({"weekdays", "list of text", "The game's own days of the week, in order.", "[]"});
  const Value weekend =
      setup.setting({"weekend", "list of text",
                     "The days of rest; by default Saturday and Sunday, if there are such days.", optional});
  for (const Value weekday : weekdays) add_name(setup, weekday_names_, weekday.text(), weekday.place());
  const bool fits =
      month_days_.empty() ? weekdays.size() == 0 || weekdays.size() == 7 : weekdays.size() <= most_weekdays;
  if (!fits)
    setup.error(weekdays.place(), "a week has 7 days, or up to 30 if the game has its own `months` or `seasons`");
  if (!fits || weekday_names_.empty()) weekday_names_.assign(Almanac().weekdays().begin(), Almanac().weekdays().end());
  service.weekday_names = weekday_names_.data();
  service.weekday_count = static_cast<std::uint32_t>(weekday_names_.size());

  for (const Value name : weekend) {
    const auto index = read_name(weekday_names_, name.text());
    if (index) service.weekend |= 1U << *index;
    if (!index) setup.unknown(name.place(), "weekday", name.text(), weekday_names_);
  }
  for (const char* name : {"Saturday", "Sunday"}) {
    if (const auto index = read_name(weekday_names_, name); index && !weekend) service.weekend |= 1U << *index;
  }
}

void Year::read_festivals(const Setup& setup, tumult_calendar_service& service) {
  const Almanac almanac(service);
  constexpr int leap_year = 2000;
  for (const Value typed : setup.setting(
           {"festivals", "map of text", "Named days of every year, such as `Dec 25` or `Autumn 15-17`.", "{}"})) {
    std::string_view text = typed.text();
    tumult_festival festival{lasting_text(setup, typed.key()), take_month(almanac, text).value_or(0), 0, 0};
    festival.first = festival.last = take_number(text, 1, 3).value_or(0);
    if (text.starts_with('-')) {
      text.remove_prefix(1);
      festival.last = take_number(text, 1, 3).value_or(0);
    }
    if (typed.key().empty()) {
      setup.error(typed.key_place(), "a festival needs a name");
    } else if (text.empty() && festival.first >= 1 && festival.first <= festival.last &&
               almanac.day_of(leap_year, festival.month, festival.last)) {
      festivals_.push_back(festival);
    } else {
      const std::string_view month = almanac.months().front();
      setup.error(typed.place(), join(backquoted(typed.text()), " is no day of the year; write `", month, " 1`, or `",
                                      month, " 1-3`"));
    }
  }
  service.festivals = festivals_.data();
  service.festival_count = static_cast<std::uint32_t>(festivals_.size());
}

}  // namespace tumult::calendar
