// Moments of the calendar, and their dates. The column `calendar.now` is a Moment; dates.hpp turns them into text.
#pragma once

#include <tumult/unstable/calendar.h>

#include <array>
#include <chrono>
#include <tumult/basics.hpp>

namespace tumult::calendar {

/// Calendar seconds since 1970-01-01 00:00. The calendar is Gregorian, with no time zones or leap seconds.
using Moment = std::int64_t;

inline constexpr Moment minute = 60;
inline constexpr Moment hour = 60 * minute;
inline constexpr Moment day = 24 * hour;
/// 9999-12-31 23:59:59.
inline constexpr Moment last_moment = 253'402'300'799;

inline constexpr std::array<std::string_view, 7> weekday_names{"Monday", "Tuesday",  "Wednesday", "Thursday",
                                                               "Friday", "Saturday", "Sunday"};
inline constexpr std::array<std::string_view, 12> month_names{"January",   "February", "March",    "April",
                                                              "May",       "June",     "July",     "August",
                                                              "September", "October",  "November", "December"};

/// Whole days since 1970-01-01, rounding down.
constexpr std::int64_t day_number(Moment moment) { return (moment >= 0 ? moment : moment - day + 1) / day; }
constexpr Moment time_of_day(Moment moment) { return moment - day_number(moment) * day; }

struct Date {
  int year = 0;
  unsigned month = 0;    ///< 1 to 12.
  unsigned day = 0;      ///< 1 to 31.
  unsigned weekday = 0;  ///< 0 is Monday.
  unsigned week = 0;     ///< 1 to 53, as in ISO 8601.
};

inline Date date_of(Moment moment) {
  namespace chrono = std::chrono;
  const chrono::sys_days today{chrono::days{day_number(moment)}};
  const chrono::year_month_day date{today};
  const unsigned weekday = chrono::weekday{today}.iso_encoding() - 1;
  // A week belongs to the year that holds its Thursday.
  const chrono::sys_days thursday = today + chrono::days{3 - static_cast<int>(weekday)};
  const chrono::sys_days new_year{chrono::year_month_day{thursday}.year() / 1 / 1};
  return {static_cast<int>(date.year()), static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
          weekday, static_cast<unsigned>((thursday - new_year).count() / 7 + 1)};
}

}  // namespace tumult::calendar
