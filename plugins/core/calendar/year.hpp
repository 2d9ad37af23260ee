// The year as content describes it: its months or seasons, its weekdays and its festivals.
#pragma once

#include <tumult/setup.hpp>
#include <tumult/unstable/dates.hpp>

namespace tumult::calendar {

class Year {
 public:
  /// Reads the settings, and points the service at them.
  Year(const Setup& setup, tumult_calendar_service& service);

  /// Whether content calls the parts of its year seasons, and not months.
  bool has_seasons() const { return has_seasons_; }

 private:
  void read_months(const Setup& setup, tumult_calendar_service& service);
  void read_weekdays(const Setup& setup, tumult_calendar_service& service);
  void read_festivals(const Setup& setup, tumult_calendar_service& service);

  bool has_seasons_ = false;
  std::vector<const char*> month_names_, weekday_names_;
  std::vector<std::uint32_t> month_days_;
  std::vector<tumult_festival> festivals_;
};

}  // namespace tumult::calendar
