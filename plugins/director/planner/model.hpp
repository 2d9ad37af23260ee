// The shape of what a director can know of a game, and what it assumes before it has seen anything.
//
// Time is cut into steps, `horizon` of which make the lookahead. In each step a metric changes by its drift, which is
// linear in a few causes, and by what arrives of each recent event. An event's effect on a metric is one amount for
// each of a few spans of steps after its start, so it can be late, slow, or undone again.
#pragma once

#include <optional>

#include "candidates.hpp"

namespace tumult::director {

inline constexpr int horizon = 40;
inline constexpr std::size_t spans = 8;
/// The ages at which spans begin and end, when a step is one measurement. The search always uses these.
inline constexpr std::array<int, spans + 1> span_edges{0, 1, 2, 3, 4, 6, 8, 12, 20};
/// The steps within which all of an effect arrives.
inline constexpr int reach = span_edges.back();

using Spans = std::array<double, spans>;
using SpanCovariance = std::array<Spans, spans>;

/// How declared chaos is taken to arrive, until it has been seen to.
inline constexpr Spans usual_arrival{0.28, 0.2, 0.16, 0.12, 0.14, 0.06, 0.03, 0.01};

using Edges = std::array<double, spans + 1>;

/// The share of each span that lies between two ages.
Spans shares_between(const Edges& edges, double from, double to);

template <std::size_t N>
double dot(const std::array<double, N>& left, const std::array<double, N>& right) {
  double sum = 0;
  for (std::size_t index = 0; index < N; ++index) sum += left[index] * right[index];
  return sum;
}

/// The furthest from zero that an effect's running total goes.
double peak(const Spans& amounts);

/// The least that a metric can be. With no declared range, one never seen below zero is taken to stop there.
inline double floor_of(const MetricDefinition& definition, double lowest_seen) {
  return definition.low == -math::infinity && lowest_seen >= 0 && definition.high > 0 ? 0 : definition.low;
}

struct Effect {
  Spans amounts{};
  SpanCovariance covariance{};
};

/// What a drift is linear in.
enum Cause : std::size_t {
  steady,        ///< 1.
  proportional,  ///< The level above rest: players who clear a share of it.
  finite,        ///< The same, capped at the knee: players who clear a fixed amount.
  joining,       ///< Players who came in this step.
  crowd,         ///< Players beyond the number first seen.
  first_source,  ///< The levels of other metrics that may feed this one.
};
inline constexpr std::size_t most_sources = 10;
using Causes = std::array<double, first_source + most_sources>;

/// How one metric is expected to move by itself.
struct Trend {
  double unit = 1;  ///< The size of a typical effect on it.
  double knee = 0;
  std::vector<std::uint32_t> sources;
  Causes drift{};
  Causes variance{};
  std::optional<double> rest;
  double noise = 0;   ///< The deviation of a reading.
  double wobble = 0;  ///< The deviation of a step's change.
  bool taught = false;

  /// The causes for a step, but for those of players.
  Causes causes(std::uint32_t metric, std::span<const double> above_rest) const;
};

class GameModel {
 public:
  /// The setting `learned`.
  static Field setting();
  void connect(const Setup& setup, const DirectorSettings& settings, const Metrics& metrics,
               const Candidates& candidates);

  Tick step() const { return step_; }
  double steps(Tick ticks) const { return static_cast<double>(ticks) / static_cast<double>(step_); }
  /// In steps. When a step is several measurements, the first spans are shorter than a step.
  const Edges& edges() const { return edges_; }
  Spans arriving(double from, double to) const { return shares_between(edges_, from, to); }
  const Trend& trend(std::uint32_t metric) const { return trends_[metric]; }
  /// What content says was learned, or else the declared chaos, shared among the spans by `arrival`.
  Spans amounts(std::uint32_t event, std::uint32_t metric, const Spans& arrival = usual_arrival) const;
  Effect effect(std::uint32_t event, std::uint32_t metric, const Spans& arrival) const;
  bool taught(std::uint32_t event) const { return !taught_[event].empty(); }
  bool taught(std::uint32_t event, std::uint32_t metric) const { return taught(event) && taught_[event][metric]; }

 private:
  void assume_trend(const Metrics& metrics, std::uint32_t metric);
  void read_drift(const Setup& setup, Value given, double pace);
  void read_effects(const Setup& setup, Value given, const Edges& edges);

  const Candidates* candidates_ = nullptr;
  Tick step_ = 1;
  Edges edges_{};
  std::vector<Trend> trends_;
  std::vector<std::vector<std::optional<Spans>>> taught_;  ///< By event, and then by metric if it was taught.
};

}  // namespace tumult::director
