// Judges runs by the scenario's expectations.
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

/// Judges a test by all its expectations. A seed is left out if a run of it failed.
std::vector<ExpectationVerdict> judge_test(const SweepPlan& plan, const RunResults& results);
/// Judges one variation of a sweep, by the expectations that need no other runs and no records.
std::vector<ExpectationVerdict> judge_variation(const SweepPlan& plan, const RunResults& results,
                                                std::size_t variation);

/// A few lines for a terminal or a test report: what was expected, what was found, and the worst seeds.
std::string explain(const ExpectationVerdict& verdict);

}  // namespace tumult::tools
