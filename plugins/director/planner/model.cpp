// Turns declared chaos, and anything learned in earlier runs, into first beliefs.
#include "model.hpp"

#include <algorithm>
#include <numeric>

namespace tumult::director {
namespace {

// Deviations, as shares of the declared amount or of a metric's unit.
constexpr double size_doubt = 0.4;
constexpr double timing_doubt = 0.5;
constexpr double side_effect_doubt = 0.1;
constexpr double undoing_doubt = 0.3;
/// What is left of each doubt about something that content says was learned.
constexpr double doubt_once_taught = 0.3;

double square(double value) { return value * value; }

}  // namespace

Spans shares_between(const Edges& edges, double from, double to) {
  Spans shares{};
  for (std::size_t span = 0; span < spans; ++span) {
    const double begin = edges[span];
    const double end = edges[span + 1];
    shares[span] = (std::clamp(to, begin, end) - std::clamp(from, begin, end)) / (end - begin);
  }
  return shares;
}

double peak(const Spans& amounts) {
  double total = 0;
  double furthest = 0;
  for (const double amount : amounts) {
    total += amount;
    if (std::abs(total) > std::abs(furthest)) furthest = total;
  }
  return furthest;
}

Causes Trend::causes(std::uint32_t metric, std::span<const double> above_rest) const {
  Causes values{1, above_rest[metric], std::clamp(above_rest[metric], -knee, knee)};
  for (std::size_t each = 0; each < sources.size(); ++each) values[first_source + each] = above_rest[sources[each]];
  return values;
}

Field GameModel::setting() {
  const Field drift{"drift",
                    "map of object",
                    "How each metric moves in a step with no event",
                    "{}",
                    {{"rest", "number", "The level from which the others are counted", "0"},
                     {"steady", "number", "What is added", "0"},
                     {"proportional", "number -1..1", "The share of its level that is added", "0"},
                     {"finite", "number", "The same, of its level capped at a quarter of its scale", "0"},
                     {"joining", "number", "What each player who joins adds", "0"},
                     {"from", "map of number", "The share of each other metric's level that is added", "{}"},
                     {"noise", "number 0..", "The deviation of a reading", optional},
                     {"wobble", "number 0..", "The deviation of a step's change", optional}}};
  return {"learned",
          "object",
          "What an earlier run learned, as `director.learned` gives it",
          optional,
          {{"step", "duration 0.000001..", "The length of a step in that run"},
           {"spans", "list of duration 0.000001..", "The ages of an event at which its 8 spans end"},
           drift,
           {"events", "map of map of list of number", "For each event and metric, what arrives in each of those spans",
            "{}"}}};
}

void GameModel::connect(const Setup& setup, const DirectorSettings& settings, const Metrics& metrics,
                        const Candidates& candidates) {
  candidates_ = &candidates;
  // A whole number of measurements, as a director can act only then.
  step_ = settings.every * std::max<Tick>(1, (settings.lookahead / settings.every + horizon / 2) / horizon);
  const double measurements = static_cast<double>(step_) / static_cast<double>(settings.every);
  for (std::size_t edge = 1; edge <= spans; ++edge) {
    const double stretch = math::pow(measurements, static_cast<double>(edge - 1) / (spans - 1));
    edges_[edge] = std::round(span_edges[edge] * stretch) / measurements;
  }
  trends_.resize(metrics.size());
  taught_.resize(candidates.size());
  for (std::uint32_t metric = 0; metric < metrics.size(); ++metric) assume_trend(metrics, metric);
  for (Trend& trend : trends_) {
    for (std::size_t each = 0; each < trend.sources.size(); ++each) {
      trend.variance[first_source + each] = square(0.005 * trend.unit / trends_[trend.sources[each]].unit);
    }
  }
  if (!settings.learned["step"]) return;
  const double pace = setup.to_seconds(step_) / settings.learned["step"].number();
  for (const Value given : settings.learned["drift"]) read_drift(setup, given, pace);
  const Value ends = settings.learned["spans"];
  Edges edges{};
  for (std::size_t span = 0; span < spans; ++span) {
    edges[span + 1] = ends.at(span).number() / setup.to_seconds(step_);
    if (ends.size() != spans || edges[span + 1] <= edges[span]) {
      return setup.error(ends.place(), join("`spans` needs ", std::to_string(spans), " rising durations"));
    }
  }
  for (const Value given : settings.learned["events"]) read_effects(setup, given, edges);
}

void GameModel::assume_trend(const Metrics& metrics, std::uint32_t metric) {
  double largest = 0;
  std::vector<int> shared_events(metrics.size());
  for (const Candidate& candidate : candidates_->all()) {
    if (candidate.declared[metric] == 0) continue;
    largest = std::max(largest, std::abs(candidate.declared[metric]) * candidate.usual_size);
    for (std::uint32_t other = 0; other < metrics.size(); ++other)
      shared_events[other] += candidate.declared[other] != 0 ? 1 : 0;
  }
  Trend& trend = trends_[metric];
  const double scale = metrics[metric].scale;
  trend.unit = largest > 0 ? std::clamp(scale, largest / 2, largest * 2) : scale;
  trend.knee = scale / 4;
  trend.noise = trend.wobble = 0.03 * trend.unit;
  trend.drift[proportional] = -0.055;
  trend.drift[finite] = -0.1;
  trend.variance = {square(0.012 * trend.unit), square(0.03), square(0.04 * trend.unit / trend.knee),
                    square(0.3 * trend.unit), square(0.001 * trend.unit)};

  // Metrics that the same events disturb are the likeliest to feed each other.
  for (std::uint32_t other = 0; other < metrics.size(); ++other) {
    if (other != metric && !metrics[other].is_sum()) trend.sources.push_back(other);
  }
  std::stable_sort(trend.sources.begin(), trend.sources.end(),
                   [&](std::uint32_t left, std::uint32_t right) { return shared_events[left] > shared_events[right]; });
  trend.sources.resize(std::min(trend.sources.size(), most_sources));
  std::sort(trend.sources.begin(), trend.sources.end());
}

void GameModel::read_drift(const Setup& setup, Value given, double pace) {
  const auto metric = find_metric(setup, given.key(), given.key_place());
  if (!metric) return;
  Trend& trend = trends_[*metric];
  trend.taught = true;
  trend.rest = given["rest"].number();
  trend.drift = {pace * given["steady"].number(), std::max(-1.0, pace * given["proportional"].number()),
                 pace * given["finite"].number(), given["joining"].number()};
  for (const Value share : given["from"]) {
    const auto source = find_metric(setup, share.key(), share.key_place());
    const auto place = std::find(trend.sources.begin(), trend.sources.end(), source);
    if (place != trend.sources.end())
      trend.drift[first_source + (place - trend.sources.begin())] = pace * share.number();
  }
  if (given["noise"].number() > 0) trend.noise = given["noise"].number();
  if (given["wobble"].number() > 0) trend.wobble = given["wobble"].number() * std::sqrt(pace);
  for (double& variance : trend.variance) variance *= square(doubt_once_taught);
}

void GameModel::read_effects(const Setup& setup, Value given, const Edges& edges) {
  const auto event = candidates_->find(symbol(given.key()));
  if (!event)
    return setup.warn(given.key_place(), join(backquoted(given.key()), " was learned, but is no longer an event"));
  taught_[*event].resize(trends_.size());
  for (const Value listed : given) {
    const auto metric = find_metric(setup, listed.key(), listed.key_place());
    if (listed.size() != spans) setup.error(listed.place(), join("this needs ", std::to_string(spans), " amounts"));
    if (!metric) continue;
    Spans then{};
    for (std::size_t span = 0; span < spans; ++span) then[span] = listed.at(span).number();
    Spans& now = taught_[*event][*metric].emplace();
    for (std::size_t span = 0; span < spans; ++span) {
      now[span] = dot(then, shares_between(edges, edges_[span], span + 1 < spans ? edges_[span + 1] : math::infinity));
    }
  }
}

Spans GameModel::amounts(std::uint32_t event, std::uint32_t metric, const Spans& arrival) const {
  if (taught(event) && taught_[event][metric]) return *taught_[event][metric];
  Spans amounts = arrival;
  for (double& amount : amounts) amount *= (*candidates_)[event].declared[metric];
  return amounts;
}

Effect GameModel::effect(std::uint32_t event, std::uint32_t metric, const Spans& arrival) const {
  Effect effect{amounts(event, metric, arrival)};
  const Candidate& candidate = (*candidates_)[event];
  const double size = peak(effect.amounts);
  const double trust = taught(event) ? square(doubt_once_taught) : 1;
  // An event that ends may take its effect with it.
  const Spans undoing = arriving(steps(candidate.duration) - 0.5, steps(candidate.duration) + 0.5);
  for (std::size_t row = 0; row < spans; ++row) {
    const double share = usual_arrival[row];
    for (std::size_t column = 0; column < spans; ++column) {
      // Doubt about timing moves an amount between spans, and leaves the total alone.
      const double timing = (row == column ? share : 0) - share * usual_arrival[column];
      effect.covariance[row][column] = trust * (square(size_doubt) * effect.amounts[row] * effect.amounts[column] +
                                                square(timing_doubt * size) * timing);
    }
    effect.covariance[row][row] +=
        trust * square(side_effect_doubt * trends_[metric].unit / candidate.usual_size) * share;
    if (candidate.duration > 0 && undoing[row] > 0) effect.covariance[row][row] += trust * square(undoing_doubt * size);
  }
  return effect;
}

}  // namespace tumult::director
