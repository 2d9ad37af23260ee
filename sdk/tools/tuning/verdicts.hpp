// Judges one variation's runs by the scenario's expectations.
#pragma once

#include "tuning/journal.hpp"

namespace tumult::tools {

/// A run that is worth a look.
struct NotableRun {
  std::uint64_t seed;
  std::string note;     ///< What it gave.
  std::string command;  ///< Shows it.
};

struct ExpectationVerdict {
  std::string name;
  std::string condition;
  bool held = false;
  /// How far it is from failing, between -2 and 2: the gap between the sides of a comparison, over the larger of them.
  double margin = 0;
  std::string detail{};  ///< The figures behind it, as a phrase.
  std::vector<NotableRun> worst{};
  std::vector<NotableRun> best{};
};

/// Throws, naming the expectation, if one could never be judged in a world like this one.
void check_expectations(const World& world);

/// Runs that failed are left out.
std::vector<ExpectationVerdict> judge_variation(const SweepPlan& plan, const RunResults& results,
                                                std::size_t variation);

/// A few lines for a terminal or a test report: what was expected, what was found, and the worst seeds.
std::string explain(const ExpectationVerdict& verdict);

}  // namespace tumult::tools
