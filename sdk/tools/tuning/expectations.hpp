// The expectations that are checked while a run goes on.
#pragma once

#include <map>

#include "tuning/test_setup.hpp"

namespace tumult::tools {

/// The value of an expression in a world. A condition gives 1 or 0.
double evaluate(const World& world, std::string_view expression);

/// Throws if a condition means nothing in a world. It is not run, since it need make no sense yet.
void require_condition(const World& world, const std::string& condition);

/// Follows one run for the expectations that concern its world.
class ExpectationWatch {
 public:
  /// Throws, naming the expectation, if a condition or a period means nothing in this world.
  ExpectationWatch(const World& world, const TestSetup& setup, std::string_view variation);

  /// Whether `after_tick` has anything left to do.
  bool watching() const { return !checks_.empty(); }
  void after_tick();
  /// At the run's end: the time at which each expectation that failed first did.
  std::map<std::string, double> finish();

 private:
  struct Check {
    Expectation expectation;
    std::int64_t period;            ///< In ticks or in the calendar's seconds; 0 for none.
    Read<std::int64_t> calendar{};  ///< The calendar's `now`, if the period is in game time.
    std::int64_t start = 0;
    std::int64_t periods_ended = 0;
    bool held = false;
  };

  /// Says whether the check is settled, one way or the other.
  bool settle(Check& check);

  std::int64_t now(const Check& check) const { return check.calendar ? *check.calendar : world_.tick(); }

  const World& world_;
  std::vector<Check> checks_;
  std::map<std::string, double> broken_at_;
};

}  // namespace tumult::tools
