// Reads the records of a `series` view, as docs/views.md gives them.
#pragma once

#include <cmath>
#include <limits>
#include <tumult/value.hpp>

namespace tumult::tools {

/// A value and its goal. Each may be NaN, and a goal's open end is infinite.
struct SeriesPoint {
  /// A goal is a number, or [low, high] with null for an open end.
  explicit SeriesPoint(Value level = {}, Value goal = {}) {
    const auto number_or = [](Value given, float otherwise) { return given.is_number() ? given.real() : otherwise; };
    constexpr float open_end = std::numeric_limits<float>::infinity();
    value = number_or(level, NAN);
    low = goal.is_list() ? number_or(goal.at(0), -open_end) : number_or(goal, NAN);
    high = goal.is_list() ? number_or(goal.at(1), open_end) : low;
  }

  /// The point of the goal that is nearest to the value, or NaN if there is no goal.
  float wanted() const { return std::isnan(low) ? low : std::fmin(std::fmax(value, low), high); }

  float value;
  float low;
  float high;
};

/// Calls `visit(group, name, point)` for each value in a record of the view's topic.
template <class Visit>
void for_each_point(Value view, Value record, Visit&& visit) {
  const Value goals = record[view["goal"].text()];
  for (const Value value : record[view["values"].text()]) {
    visit(record[view["group"].text()].text(), value.key(), SeriesPoint(value, goals[value.key()]));
  }
}

}  // namespace tumult::tools
