// Plays a plan through the model and adds up what it costs. Levels are in scales above rest; time is in steps.
#pragma once

#include <algorithm>
#include <bit>

#include "lanes.hpp"
#include "strengths.hpp"

namespace tumult::director {

/// One bit for each step of the horizon.
using Steps = std::uint64_t;
static_assert(horizon < 64);

/// The steps from `first` up to but not including `last`.
constexpr Steps steps_between(int first, int last) {
  const auto below = [](int step) { return (Steps{1} << (step < 0 ? 0 : (step > horizon ? horizon : step))) - 1; };
  return below(last) & ~below(first);
}

/// An effect on one metric, as the change in its rate at each edge of a span.
struct Push {
  std::uint32_t metric = 0;
  std::array<float, spans + 1> changes{};
};

/// An event, at one size, that could be chosen within the horizon.
struct PlanOption {
  std::uint32_t event = 0;
  double size = 1;
  float credits = 0;  ///< What it takes from the purse.
  Steps allowed = 0;
  int warning = 0;
  int spacing = 0;
  std::uint32_t left = 0;
  float price = 0;
  float bonus = 0;               ///< The share of the good that it would do alone that is counted twice.
  float risk = 0;                ///< The variance of its true size, as a share of the expected.
  std::uint32_t depends_on = 0;  ///< Its pushes are multiplied by `base` plus `slope` times this metric's level.
  float base = 1;
  float slope = 0;
  std::uint32_t first_push = 0;
  std::uint32_t last_push = 0;
};

struct PlanPick {
  std::uint32_t option = 0;
  int step = 0;

  bool operator==(const PlanPick&) const = default;
};

/// Events to choose, in order of time.
struct EventPlan {
  static constexpr std::size_t longest = 12;
  std::array<PlanPick, longest> picks{};
  std::size_t length = 0;
  float cost = 0;

  std::span<const PlanPick> all() const { return {picks.data(), length}; }
};

/// `share` of one metric's level goes to another.
struct MetricLink {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  float share = 0;
};

/// What one metric's level adds in each step to the four metrics from the lane `to` on.
struct Feed {
  Four shares{};
  std::uint32_t from = 0;
  std::uint32_t to = 0;
};

struct Limit {
  std::uint32_t metric = 0;
  float level = 0;
};

/// The game as the planner sees it. Each row has `width` lanes, the metrics and then padding.
struct Problem {
  /// Empties it, with every metric still and free of cost.
  void reset(std::size_t metrics);
  /// The metrics that are fed must be given in rising order.
  void add_feed(const MetricLink& link);
  std::span<const Push> pushes_of(const PlanOption& option) const {
    return std::span(pushes).subspan(option.first_push, option.last_push - option.first_push);
  }

  std::size_t width = 0;
  std::vector<float> level, steady, keep, finite, knee, floor, ceiling;  ///< One row each.
  /// A row for each step: the change of rate from effects in flight, and the goal at the step's end.
  std::vector<float> in_flight, low, high, weight;
  std::array<float, horizon> discount{};
  std::vector<Feed> feeds;
  std::vector<MetricLink> sums;
  std::vector<Limit> limits;
  std::vector<PlanOption> options;
  std::vector<Push> pushes;
  int gap = 1;
  float credits = 0;
  float income = 0;  ///< For each step.
  float most_credits = 0;
};

class Forecast {
 public:
  /// Long enough for any push of any pick to be looked up past the horizon.
  static constexpr std::size_t padded = 2 * horizon + reach + 2 * lanes;
  using Series = std::array<float, padded>;

  explicit Forecast(const Problem& problem) : problem_(problem) {}

  /// Sets the plan's cost to that of its misses, and keeps its levels for what follows.
  void play(EventPlan& plan);
  float level(int step, std::uint32_t metric) const { return levels_[step * problem_.width + metric]; }
  /// The strength that an option would have if it were chosen at a step of the plan last played.
  float strength(const PlanOption& option, int step) const {
    if (option.slope == 0) return option.base;
    const int start = std::min(step + option.warning, horizon);
    const float before = start == 0 ? problem_.level[option.depends_on] : level(start - 1, option.depends_on);
    return std::clamp(option.base + option.slope * before, 0.0F, static_cast<float>(Dependence::strongest));
  }
  /// For each metric and step, how the cost of the plan last played grows with a lasting rise in rate from that step.
  void slopes(std::vector<Series>& slopes);

 private:
  void add_pushes(PlanPick pick);
  void roll_forward(std::span<const PlanPick> picks);

  const Problem& problem_;
  std::vector<float> changes_;
  std::vector<float> levels_;
  std::vector<float> rates_;
};

}  // namespace tumult::director
