// The days on which an entry of a plan holds.
#pragma once

#include "basics.hpp"

namespace tumult::schedule {

/// Each set is a bit for each value, and a day must be in all of them.
struct Days {
  static constexpr std::uint64_t all = ~std::uint64_t{0};
  /// Dates and weeks beyond this cannot be listed, and share one bit if they are odd and another if even.
  static constexpr unsigned highest_listed = 61;

  std::uint64_t weekdays = all;  ///< Bit 0 is the first.
  std::uint64_t dates = all;     ///< Bit 0 is the last day of any month.
  std::uint64_t weeks = all;
  std::uint64_t months = all;
  std::uint64_t years = all;  ///< Bit 0 is `first_year`.
  std::uint64_t first_year = 0;
  const tumult_festival* festival = nullptr;

  /// Whether one week is like the next.
  bool weekly() const { return (dates & weeks & months) == all && first_year == 0 && festival == nullptr; }

  bool includes(const Almanac& almanac, std::int64_t day) const {
    return (weekdays == all || has(weekdays, almanac.weekday_of(day))) && (weekly() || includes_date(almanac, day));
  }

 private:
  static bool has(std::uint64_t set, std::uint64_t bit) { return bit < 64 && (set >> bit & 1U) != 0; }
  bool includes_date(const Almanac& almanac, std::int64_t day) const;
};

/// Reads an entry's `days`, `dates`, `weeks`, `months` or `seasons`, and `years`.
Days read_days(ContentReader& reader, const Almanac& almanac, Value entry);

}  // namespace tumult::schedule
