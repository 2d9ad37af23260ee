// One run of a sweep, and what is kept of it.
#pragma once

#include <map>

#include "common/series.hpp"
#include "tuning/plan.hpp"
#include "tuning/statistics.hpp"

namespace tumult::tools {

/// Series are read at this many even steps through a run, for this many seeds of each variation.
inline constexpr std::size_t readings_per_run = 90;
inline constexpr std::size_t charted_seeds = 1000;

/// A series view's name, the group and the value's own name.
using SeriesName = std::array<std::string, 3>;
/// A coverage view's name, and one of the names that it lists.
using ReachedName = std::array<std::string, 2>;

struct RunResult {
  std::string failure{};  ///< Empty if the run went well.
  std::string hash{};
  std::map<std::string, double> outcomes{};
  std::map<ReachedName, double> reached{};
  std::map<SeriesName, std::vector<SeriesPoint>> series{};
  /// When each expectation that failed within the run first did.
  std::map<std::string, double> broken_at{};
  /// In a test, a list for each of its tables of records.
  Document records{};

  double outcome(const std::string& name) const { return outcomes.contains(name) ? outcomes.at(name) : missing; }
};

/// Plays a run of the plan, and gives its result as JSON on one line. It follows the views only if `viewed`.
Job playing_job(const Arguments& arguments, SweepPlan plan, bool viewed);
/// The result of a run that failed.
std::string failed_result(std::string_view reason);
RunResult read_result(Value json);

}  // namespace tumult::tools
