// A robust Kalman filter for one metric. Its unknowns are the metric's true level, its drift, and the effects of the
// few events now in flight:
//
//   level' = level + sum(drift[cause] * causes[cause]) + sum(effect[slot][span] * arrived[slot][span]) + w
//   reading = level' + v
//
// where w has the variance `step_variance` in each step, and v has `reading_variance`. Keeping the unknowns in one
// covariance lets it share a change out among overlapping events by how unsure it is of each, at a cost that does not
// grow with the number of events.
#pragma once

#include "beliefs.hpp"

namespace tumult::director {

/// What happened since the last measurement, and the new one.
struct Observation {
  double length = 0;                   ///< In steps.
  Causes causes{};                     ///< Their totals over that time.
  std::array<Spans, slots> arrived{};  ///< The share of each span that passed, times the event's size.
  std::array<Spans, slots> partial{};  ///< The variance of that, if each span's amount came at one unknown moment.
  double recovery = 1;                 ///< How much faster than the usual party this one clears chaos.
  double known = 0;                    ///< The change from events that have no slot.
  double upheaval = 0;                 ///< The share of the players who came or went.
  std::optional<double> reading;
  double floor = 0;
  double ceiling = 0;
};

/// How a step differed from its forecast.
struct Innovation {
  std::array<double, slots> expected{};             ///< What each slot's event was expected to bring.
  std::array<std::optional<double>, slots> seen{};  ///< What it seems to have brought, if that could be seen.
  double clearing = 0;                              ///< What the players were expected to clear.
  double surprise = 0;
  double precision = 0;  ///< One over the variance of the surprise; 0 if there is nothing to learn from it.
};

/// Works on one row of beliefs. No row may be spawned in that table while it lives.
class KalmanFilter {
 public:
  KalmanFilter(const Trend& trend, const BeliefTable& beliefs, Row row);
  KalmanFilter(const KalmanFilter&) = delete;
  KalmanFilter& operator=(const KalmanFilter&) = delete;
  /// Puts the estimates back in their columns.
  ~KalmanFilter();

  /// Takes on the trend's first beliefs.
  void begin();
  /// Forgets what was learned of one cause.
  void reset_cause(std::size_t cause);
  /// Takes a round's first reading.
  void settle(double reading);
  void load(std::size_t slot, const Effect& effect);
  Effect unload(std::size_t slot) const;
  const Innovation& advance(const Observation& step);

 private:
  void isolate(std::size_t unknown);
  double unevenness(std::size_t slot, const Observation& step) const;
  void update(const Observation& step);
  /// Rounding can ruin a covariance whose entries are of very different sizes, as after a patch to a metric's scale.
  bool has_diverged() const;
  /// Forgets the metric's drift and this step, so that no lesson, and no other metric, is spoiled by them.
  void start_over();
  /// Shares a correction of the level among the events in flight, by how unsure it was of each.
  void attribute(const Observation& step, double correction);
  void predict(const Observation& step);
  /// Whether a jump should wait for a second reading.
  bool doubt(double surprise, bool jump);
  void correct(double surprise, double variance);
  /// Returns the part of the excess variance that it gave to effects.
  double widen_effects(double excess);
  void suspect(const Observation& step, double surprise);
  void tune_noise(double deviations);

  const Trend& trend_;
  double& level_;
  Causes& drift_;
  SlotEffects& effects_;
  Matrix& covariance_;
  const BeliefTable& beliefs_;
  Row row_;
  Vector mean_{};    ///< The level, the drift and the effects, side by side.
  Vector slopes_{};  ///< How the level just predicted depends on each unknown.
  std::array<double, slots> slot_variance_{};
  Innovation innovation_;
  double unforeseen_ = 0;  ///< The variance of that step, were every unknown known.
};

}  // namespace tumult::director
