// Moments of the calendar, and their dates. The column `calendar.now` is a Moment; dates.hpp turns them into text.
#pragma once

#include <tumult/unstable/calendar.h>

#include <array>
#include <chrono>
#include <numeric>
#include <optional>
#include <span>
#include <tumult/basics.hpp>

namespace tumult::calendar {

/// Calendar seconds: since 1970 in the Gregorian calendar, and since the year 1 began in a game's own. There are no
/// time zones or leap seconds.
using Moment = std::int64_t;

inline constexpr Moment minute = 60;
inline constexpr Moment hour = 60 * minute;
inline constexpr Moment day = 24 * hour;
inline constexpr int last_year = 9999;

/// Whole days since moment 0, rounding down.
constexpr std::int64_t day_number(Moment moment) { return (moment >= 0 ? moment : moment - day + 1) / day; }
constexpr Moment time_of_day(Moment moment) { return moment - day_number(moment) * day; }

struct Date {
  int year = 0;
  unsigned month = 0;  ///< From 1, as are the day and the week.
  unsigned day = 0;
  unsigned week = 0;  ///< Gregorian weeks are those of ISO 8601.

  bool in(const tumult_festival& festival) const {
    return month == festival.month && day >= festival.first && day <= festival.last;
  }
};

/// How days are grouped into weeks, months and years. It is Gregorian unless it is given the service of another.
class Almanac {
 public:
  Almanac() = default;
  explicit Almanac(const tumult_calendar_service& calendar)
      : months_(calendar.month_names, calendar.month_count),
        weekdays_(calendar.weekday_names, calendar.weekday_count),
        month_days_(calendar.month_days, calendar.month_days != nullptr ? calendar.month_count : 0),
        festivals_(calendar.festivals, calendar.festival_count),
        year_days_(std::accumulate(month_days_.begin(), month_days_.end(), std::int64_t{0})),
        weekend_(calendar.weekend) {}

  bool gregorian() const { return year_days_ == 0; }
  std::span<const char* const> months() const { return months_; }
  std::span<const char* const> weekdays() const { return weekdays_; }
  std::span<const tumult_festival> festivals() const { return festivals_; }
  /// A bit for each of its days.
  std::uint32_t weekend() const { return weekend_; }
  /// The days after which dates fall on the same weekdays again.
  std::int64_t cycle() const { return gregorian() ? 28 * 365 + 7 : std::lcm(year_days_, std::ssize(weekdays_)); }
  /// The most days from one date to the same date again.
  std::int64_t longest_wait() const { return gregorian() ? 4 * 366 : year_days_; }
  Moment first_moment() const { return year_start(1) * day; }
  Moment last_moment() const { return year_start(last_year + 1) * day - 1; }

  /// An index into `weekdays`.
  unsigned weekday_of(std::int64_t day_number) const {
    // The year 1 began on a Monday. A constant divisor is much the quicker, and most weeks have seven days.
    const auto days =
        static_cast<std::uint64_t>(day_number + (gregorian() ? 7 * 1'000'000 + 3 : std::ssize(weekdays_) * 8));
    return static_cast<unsigned>(weekdays_.size() == 7 ? days % 7 : days % weekdays_.size());
  }

  Date date_of(std::int64_t day_number) const {
    if (gregorian()) return gregorian_date(day_number);
    const std::int64_t years = (day_number >= 0 ? day_number : day_number - year_days_ + 1) / year_days_;
    auto left = static_cast<unsigned>(day_number - years * year_days_);
    const auto week = static_cast<unsigned>(left / weekdays_.size() + 1);
    unsigned month = 0;
    while (left >= month_days_[month]) left -= month_days_[month++];
    return {static_cast<int>(years + 1), month + 1, left + 1, week};
  }

  /// The number of a date's day, if there is such a date.
  std::optional<std::int64_t> day_of(int year, unsigned month, unsigned day_of_month) const {
    if (month < 1 || month > months_.size() || day_of_month < 1 || day_of_month > 255) return {};
    if (gregorian()) {
      const auto date = std::chrono::year{year} / std::chrono::month{month} / std::chrono::day{day_of_month};
      return date.ok() ? std::optional<std::int64_t>(std::chrono::sys_days{date}.time_since_epoch().count())
                       : std::nullopt;
    }
    if (day_of_month > month_days_[month - 1]) return {};
    return std::accumulate(month_days_.begin(), month_days_.begin() + (month - 1),
                           (year - 1) * year_days_ + day_of_month - 1);
  }
  std::int64_t year_start(int year) const { return day_of(year, 1, 1).value_or(0); }

  /// The first day from `earliest` on that has this date.
  std::optional<std::int64_t> next_day_of(unsigned month, unsigned day_of_month, std::int64_t earliest) const {
    constexpr int years_between_leap_days = 8;
    for (int ahead = 0; ahead <= years_between_leap_days; ++ahead) {
      const auto found = day_of(date_of(earliest).year + ahead, month, day_of_month);
      if (found && *found >= earliest) return found;
    }
    return {};
  }

 private:
  static constexpr std::array<const char*, 7> usual_weekdays{"Monday", "Tuesday",  "Wednesday", "Thursday",
                                                             "Friday", "Saturday", "Sunday"};
  static constexpr std::array<const char*, 12> usual_months{"January",   "February", "March",    "April",
                                                            "May",       "June",     "July",     "August",
                                                            "September", "October",  "November", "December"};

  static Date gregorian_date(std::int64_t day_number) {
    namespace chrono = std::chrono;
    const chrono::sys_days today{chrono::days{day_number}};
    const chrono::year_month_day date{today};
    // A week belongs to the year that holds its Thursday.
    const chrono::sys_days thursday = today + chrono::days{4 - static_cast<int>(chrono::weekday{today}.iso_encoding())};
    const chrono::sys_days new_year{chrono::year_month_day{thursday}.year() / 1 / 1};
    return {static_cast<int>(date.year()), static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
            static_cast<unsigned>((thursday - new_year).count() / 7 + 1)};
  }

  std::span<const char* const> months_ = usual_months;
  std::span<const char* const> weekdays_ = usual_weekdays;
  std::span<const std::uint32_t> month_days_;
  std::span<const tumult_festival> festivals_;
  std::int64_t year_days_ = 0;
  std::uint32_t weekend_ = 0x60;
};

}  // namespace tumult::calendar
