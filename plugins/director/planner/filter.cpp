// One step of learning, guarded against readings and changes that no event caused.
#include "filter.hpp"

#include <algorithm>
#include <numeric>
#include <tumult/unstable/widest.hpp>

namespace tumult::director {
namespace {

/// A surprise of more deviations than this is a jump: it moves the level, and teaches the less the bigger it is.
constexpr double jump_deviations = 2.7;
/// A jump of more units than this is believed only once a second reading agrees.
constexpr double wild_units = 3;
/// A jump of more than this teaches nothing, even then.
constexpr double absurd_units = 8;
/// How many readings must bear out such a level before anything is learned at it.
constexpr double readings_to_skip = 10;
/// How many times the noise the doubt about an event must be for it to take half the blame for a jump.
constexpr double benefit_of_doubt = 8;
/// How far one occurrence strays from its event in one step, as a share of what arrives.
constexpr double occurrence_luck = 0.15;
/// How much effects are taken to come in lumps within a span: from 0, evenly, to 1, all at one moment.
constexpr double lumpiness = 0.3;
/// The variance, as a share of a jump's square, by which the events in flight come under suspicion of it.
constexpr double suspicion = 0.05;
/// The share of its first variance that a drift regains in each step, so that it follows a game that changes.
constexpr double forgetting = 1e-5;
/// The least deviation of a reading or a step, in units.
constexpr double least_noise = 0.01;

double squared(double value) { return value * value; }

void approach(double& mean, double sample, double rate) { mean += rate * (sample - mean); }

}  // namespace

KalmanFilter::KalmanFilter(const Trend& trend, const BeliefTable& beliefs, Row row)
    : trend_(trend),
      level_(beliefs.level[row]),
      drift_(beliefs.drift[row]),
      effects_(beliefs.effects[row]),
      covariance_(beliefs.covariance[row]),
      beliefs_(beliefs),
      row_(row),
      mean_{level_} {
  std::copy(drift_.begin(), drift_.end(), &mean_[first_cause]);
  std::copy(effects_.begin(), effects_.end(), &mean_[first_effect]);
}

KalmanFilter::~KalmanFilter() {
  level_ = mean_[0];
  std::copy_n(&mean_[first_cause], drift_.size(), drift_.begin());
  std::copy_n(&mean_[first_effect], effects_.size(), effects_.begin());
}

void KalmanFilter::begin() {
  for (std::size_t cause = 0; cause < trend_.drift.size(); ++cause) reset_cause(cause);
  beliefs_.reading_variance[row_] = squared(trend_.noise);
  beliefs_.step_variance[row_] = squared(trend_.wobble);
}

void KalmanFilter::isolate(std::size_t unknown) {
  covariance_[unknown].fill(0);
  for (Vector& row : covariance_) row[unknown] = 0;
}

void KalmanFilter::reset_cause(std::size_t cause) {
  isolate(first_cause + cause);
  mean_[first_cause + cause] = trend_.drift[cause];
  covariance_[first_cause + cause][first_cause + cause] = trend_.variance[cause];
}

void KalmanFilter::settle(double reading) {
  isolate(0);
  mean_[0] = reading;
  covariance_[0][0] = beliefs_.reading_variance[row_];
  beliefs_.last_surprise[row_] = beliefs_.last_jump[row_] = 0;
  beliefs_.doubting[row_] = false;
  beliefs_.tracking[row_] = true;
}

void KalmanFilter::load(std::size_t slot, const Effect& effect) {
  const std::size_t first = first_effect + slot * spans;
  for (std::size_t span = 0; span < spans; ++span) isolate(first + span);
  for (std::size_t span = 0; span < spans; ++span) {
    mean_[first + span] = effect.amounts[span];
    std::copy_n(effect.covariance[span].begin(), spans, &covariance_[first + span][first]);
  }
}

Effect KalmanFilter::unload(std::size_t slot) const {
  const std::size_t first = first_effect + slot * spans;
  Effect effect;
  for (std::size_t span = 0; span < spans; ++span) {
    effect.amounts[span] = mean_[first + span];
    std::copy_n(&covariance_[first + span][first], spans, effect.covariance[span].begin());
  }
  return effect;
}

/// What a span holds may come all at once, so a part of a span says less than its share.
double KalmanFilter::unevenness(std::size_t slot, const Observation& step) const {
  double variance = 0;
  for (std::size_t span = 0; span < spans; ++span) {
    const std::size_t unknown = first_effect + slot * spans + span;
    variance += step.partial[slot][span] * (squared(mean_[unknown]) + covariance_[unknown][unknown]);
  }
  return lumpiness * variance;
}

void KalmanFilter::predict(const Observation& step) {
  const double level = mean_[0];
  // Help that meets the floor shows only part of itself, so nothing is learned of it there.
  const bool on_floor = step.reading && *step.reading <= step.floor + std::sqrt(beliefs_.reading_variance[row_]);
  slopes_ = {};
  double change = step.known;
  double variance =
      beliefs_.step_variance[row_] * step.length + squared(step.upheaval * (std::abs(level) + trend_.unit));
  for (std::size_t cause = 0; cause < step.causes.size(); ++cause) {
    const std::size_t unknown = first_cause + cause;
    change += mean_[unknown] * step.causes[cause];
    slopes_[unknown] = step.causes[cause];
    covariance_[unknown][unknown] += forgetting * step.length * trend_.variance[cause];
  }
  for (std::size_t slot = 0; slot < slots; ++slot) {
    Spans amounts{};
    std::copy_n(&mean_[first_effect + slot * spans], spans, amounts.begin());
    const double arrived = dot(amounts, step.arrived[slot]);
    change += arrived;
    const double uneven = unevenness(slot, step);
    variance += squared(occurrence_luck * arrived) + uneven;
    innovation_.expected[slot] = arrived;
    slot_variance_[slot] = squared(2 * occurrence_luck * arrived) + uneven;
    for (std::size_t span = 0; span < spans; ++span) {
      const std::size_t unknown = first_effect + slot * spans + span;
      slot_variance_[slot] += squared(step.arrived[slot][span]) * covariance_[unknown][unknown];
    }
    if (!on_floor || peak(amounts) > -0.1 * trend_.unit) {
      std::copy_n(step.arrived[slot].begin(), spans, &slopes_[first_effect + slot * spans]);
    } else if (step.arrived[slot] != Spans{}) {
      variance += squared(0.1 * trend_.unit);
    }
  }
  const bool below_knee = std::abs(level - beliefs_.rest[row_]) < trend_.knee;
  const double pull = mean_[first_cause + proportional] + (below_knee ? mean_[first_cause + finite] : 0);
  slopes_[0] = std::clamp(1 + step.length * step.recovery * pull, 0.0, 1.0);

  for (const Cause cause : {proportional, finite})
    innovation_.clearing += mean_[first_cause + cause] * step.causes[cause];
  unforeseen_ = variance;
  Vector with_level{};
  for (std::size_t unknown = 0; unknown < unknowns; ++unknown) {
    if (slopes_[unknown] == 0) continue;
    for (std::size_t other = 0; other < unknowns; ++other)
      with_level[other] += slopes_[unknown] * covariance_[unknown][other];
  }
  with_level[0] = std::max(0.0, dot(with_level, slopes_)) + variance;
  covariance_[0] = with_level;
  for (std::size_t other = 0; other < unknowns; ++other) covariance_[other][0] = with_level[other];
  mean_[0] = level + change;
}

const Innovation& KalmanFilter::advance(const Observation& step) {
  innovation_ = {};
  with_widest_vectors<32>([&](auto) { update(step); });
  if (has_diverged()) start_over();
  return innovation_;
}

bool KalmanFilter::has_diverged() const {
  double total = 0;
  for (std::size_t unknown = 0; unknown < unknowns; ++unknown) total += mean_[unknown] + covariance_[unknown][unknown];
  return !std::isfinite(total);
}

void KalmanFilter::start_over() {
  mean_ = {};
  covariance_ = {};
  innovation_ = {};
  begin();
  beliefs_.slot_events[row_].fill(Symbol::none);
  beliefs_.mean_jump[row_] = beliefs_.outlier_share[row_] = beliefs_.readings[row_] = 0;
  beliefs_.tracking[row_] = false;
}

void KalmanFilter::attribute(const Observation& step, double correction) {
  const double total =
      std::accumulate(slot_variance_.begin(), slot_variance_.end(), beliefs_.step_variance[row_] * step.length);
  for (std::size_t slot = 0; slot < slots; ++slot) {
    innovation_.seen[slot] = innovation_.expected[slot] + correction * slot_variance_[slot] / total;
  }
}

void KalmanFilter::update(const Observation& step) {
  if (beliefs_.to_skip[row_] > 0) {
    if (!step.reading) return;
    const bool back = std::abs(*step.reading - beliefs_.rest[row_]) < absurd_units * trend_.unit;
    beliefs_.to_skip[row_] = back ? 0 : beliefs_.to_skip[row_] - 1;
    return settle(*step.reading);
  }
  predict(step);
  const double expected = mean_[0];
  const double bounded = std::clamp(expected, step.floor, step.ceiling);
  if (!step.reading) {
    mean_[0] = bounded;
    return attribute(step, 0);
  }
  const double reading = *step.reading;
  if (bounded != expected && std::abs(reading - bounded) <= 2 * std::sqrt(beliefs_.reading_variance[row_]))
    return settle(reading);

  mean_[0] = bounded;
  const double surprise = reading - bounded;
  const double variance = covariance_[0][0] + beliefs_.reading_variance[row_];
  const double excess = std::max(0.0, squared(surprise / jump_deviations) - variance);
  if (doubt(surprise, excess > 0)) return attribute(step, 0);
  if (excess > 0 && std::abs(surprise) > absurd_units * trend_.unit) {
    beliefs_.to_skip[row_] = readings_to_skip;
    return settle(reading);
  }
  beliefs_.lowest[row_] = std::min(beliefs_.lowest[row_], reading + 4 * std::sqrt(beliefs_.reading_variance[row_]));

  const double unexplained = excess - (excess > 0 ? widen_effects(excess) : 0);
  covariance_[0][0] += unexplained;
  correct(surprise, variance + excess);
  if (excess > 0) suspect(step, surprise);
  if (step.upheaval > 0.05) return;
  if (reading > step.floor && reading < step.ceiling) attribute(step, mean_[0] - bounded);
  innovation_.surprise = surprise;
  innovation_.precision = excess > 0 ? 0 : 1 / variance;
  ++beliefs_.readings[row_];
  approach(beliefs_.mean_jump[row_], surprise * unexplained / (variance + excess) / step.length,
           1 / std::min(beliefs_.readings[row_] + 200, 2000.0));
  if (reading > step.floor && reading < step.ceiling) tune_noise(excess > 0 ? 0 : surprise / std::sqrt(variance));
}

bool KalmanFilter::doubt(double surprise, bool jump) {
  const double earlier = std::exchange(beliefs_.last_jump[row_], jump ? surprise : 0);
  const bool was_doubting = std::exchange(beliefs_.doubting[row_], false);
  if (earlier != 0) {
    // A jump that was believed is taken back by its opposite; one that was doubted, by no jump at all.
    const double remains = 1 + (was_doubting ? surprise - earlier : surprise) / earlier;
    const bool taken_back = remains < 0.5;
    approach(beliefs_.outlier_share[row_], taken_back ? 1 : 0, 0.1);
    const bool borne_out = was_doubting && !taken_back;
    const bool undone = !was_doubting && taken_back && remains > -0.5;
    if (borne_out || undone) {
      beliefs_.last_jump[row_] = 0;
      return false;
    }
  }
  beliefs_.doubting[row_] =
      jump && (std::abs(surprise) > wild_units * trend_.unit || beliefs_.outlier_share[row_] > 0.5);
  return beliefs_.doubting[row_];
}

void KalmanFilter::correct(double surprise, double variance) {
  // Scaling both sides alike keeps the covariance exactly symmetric.
  const double deviation = std::sqrt(variance);
  Vector gain = covariance_[0];
  for (double& each : gain) each /= deviation;
  for (std::size_t row = 0; row < unknowns; ++row) {
    if (gain[row] == 0) continue;
    mean_[row] += gain[row] * (surprise / deviation);
    for (std::size_t column = 0; column < unknowns; ++column) covariance_[row][column] -= gain[row] * gain[column];
  }
}

/// A designer's guess may be far out, so an effect that is still unsure takes its share of a jump.
double KalmanFilter::widen_effects(double excess) {
  double unsure = 0;
  for (std::size_t unknown = first_effect; unknown < unknowns; ++unknown) {
    unsure += squared(slopes_[unknown]) * covariance_[unknown][unknown];
  }
  const double growth = excess / (unsure + benefit_of_doubt * (beliefs_.reading_variance[row_] + unforeseen_));
  for (std::size_t unknown = first_effect; unknown < unknowns; ++unknown) {
    const double added = slopes_[unknown] != 0 ? growth * covariance_[unknown][unknown] : 0;
    covariance_[unknown][unknown] += added;
    covariance_[0][unknown] = covariance_[unknown][0] += slopes_[unknown] * added;
  }
  covariance_[0][0] += growth * unsure;
  return growth * unsure;
}

/// One jump may be the players' doing, so it changes no estimate much. But if it comes again, it will be believed.
void KalmanFilter::suspect(const Observation& step, double surprise) {
  const double added = suspicion * std::min(squared(surprise), squared(trend_.unit));
  for (std::size_t slot = 0; slot < slots; ++slot) {
    for (std::size_t span = 0; span < spans; ++span) {
      const std::size_t unknown = first_effect + slot * spans + span;
      // An effect is counted for each unit of its event's size.
      const double size = std::max(1.0, step.arrived[slot][span] * (span_edges[span + 1] - span_edges[span]));
      if (step.arrived[slot][span] > 0)
        covariance_[unknown][unknown] += added * usual_arrival[span] / usual_arrival[0] / squared(size);
    }
  }
}

/// With the right variances, surprises have a deviation of 1, and each says nothing of the next.
void KalmanFilter::tune_noise(double deviations) {
  const double rate = std::max(0.01, 2 / (beliefs_.readings[row_] + 20));
  const double size = deviations == 0 ? 2 : squared(deviations) - 0.93;
  const double persistence =
      std::clamp(deviations * std::exchange(beliefs_.last_surprise[row_], deviations), -3.0, 3.0);
  const double least = squared(least_noise * trend_.unit);
  beliefs_.reading_variance[row_] =
      std::max(least, beliefs_.reading_variance[row_] * (1 + rate * (size - persistence)));
  beliefs_.step_variance[row_] = std::max(least, beliefs_.step_variance[row_] * (1 + rate * (size + 2 * persistence)));
}

}  // namespace tumult::director
