// What a scenario says under `expect`, and the checks that are made while a run goes on.
#pragma once

#include <map>
#include <tumult/host.hpp>

namespace tumult::tools {

struct Expectation {
  enum class Kind {
    over_runs,  ///< Of the table `runs`, once all have been made.
    always,     ///< Of the world, after each tick, or at the end of each period.
    sometime    ///< Of the world, after at least one tick of the run, or of each period.
  };

  std::string name;
  Kind kind = Kind::over_runs;
  std::string condition{};
  std::string period{};  ///< A duration on either clock, if there is one.
};

/// Throws if one has the wrong shape.
std::vector<Expectation> read_expectations(Value description);

/// The value of an expression in a world. A condition gives 1 or 0.
double evaluate(const World& world, std::string_view expression);

/// Follows one run for the expectations that concern its world.
class ExpectationWatch {
 public:
  /// Throws, naming the expectation, if a condition or a period means nothing in this world.
  ExpectationWatch(const World& world, const std::vector<Expectation>& expectations);

  /// Whether `after_tick` has anything left to do.
  bool watching() const { return !checks_.empty(); }
  void after_tick();
  /// At the run's end: the time at which each expectation that failed first did.
  std::map<std::string, double> finish();

 private:
  struct Check {
    Expectation expectation;
    Tick period;  ///< 0 for none.
    bool held = false;
  };

  /// Says whether the check is settled, one way or the other.
  bool settle(Check& check);

  const World& world_;
  Tick first_tick_;
  std::vector<Check> checks_;
  std::map<std::string, double> broken_at_;
};

}  // namespace tumult::tools
