// The days on which an entry of a plan holds.
#pragma once

#include "basics.hpp"

namespace tumult::schedule {

/// Each set is a bit for each value, and a day must be in all of them.
struct Days {
  static constexpr std::uint64_t all = ~std::uint64_t{0};

  std::uint64_t weekdays = all;  ///< Bit 0 is Monday.
  std::uint64_t dates = all;     ///< Bit 0 is the last day of any month.
  std::uint64_t weeks = all;
  std::uint64_t months = all;
  std::uint64_t years = all;  ///< Bit 0 is `first_year`.
  std::uint64_t first_year = 0;

  /// Whether one week is like the next.
  bool weekly() const { return (dates & weeks & months) == all && first_year == 0; }

  /// `day` counts from 1970-01-01.
  bool includes(std::int64_t day) const {
    constexpr std::int64_t from_a_monday = 7 * 1'000'000 + 3;
    return has(weekdays, (day + from_a_monday) % 7) && (weekly() || includes_date(day));
  }

 private:
  static bool has(std::uint64_t set, std::uint64_t bit) { return bit < 64 && (set >> bit & 1U) != 0; }
  bool includes_date(std::int64_t day) const;
};

/// Reads an entry's `days`, `dates`, `weeks`, `months` and `years`.
Days read_days(ContentReader& reader, Value entry);

}  // namespace tumult::schedule
