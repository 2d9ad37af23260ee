// One run of a sweep, and what is kept of it.
#pragma once

#include <map>

#include "plan.hpp"

namespace tumult::cli {

/// Series are read at this many even steps through a run, for this many seeds of each variation.
inline constexpr std::size_t readings_per_run = 90;
inline constexpr std::size_t charted_seeds = 1000;

/// A value and its goal. Each may be NaN, and a goal's open end is infinite.
struct Reading {
  float value;
  float low;
  float high;
};

/// A series view's name, the group and the value's own name.
using SeriesName = std::array<std::string, 3>;
/// A coverage view's name, and one of the names that it lists.
using ReachedName = std::array<std::string, 2>;

struct Result {
  std::string failure{};  ///< Empty if the run went well.
  std::string hash{};
  std::map<std::string, double> outcomes{};
  std::map<ReachedName, double> reached{};
  std::map<SeriesName, std::vector<Reading>> series{};
};

/// Plays one run, and gives its result as JSON on one line.
std::string play(const Plan& plan, std::size_t run);
/// The same for a run that failed.
std::string failed_result(std::string_view reason);
Result read_result(Value json);

}  // namespace tumult::cli
