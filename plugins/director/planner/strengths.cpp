// Measures occurrences, and finds what their strength depends on.
#include "strengths.hpp"

#include <algorithm>

namespace tumult::director {
namespace {

// The prior of a slope, as a share of the mean amount for each unit of the metric. Trouble tends to feed on trouble,
// and help to do more where there is more to mend.
constexpr double usual_slope = 0.5;
constexpr double slope_deviation = 0.5;
// The prior odds against "none" that an event depends on some metric, and that help depends on what it chiefly mends.
constexpr double odds_of_any = 0.6;
constexpr double odds_of_mended = 0.4;
/// The prior variance of an amount about its line, over the mean's square, and how many occurrences that counts for.
constexpr double usual_variance = 0.05;
constexpr double variance_weight = 3;
/// The same variance for an event that has never been measured.
constexpr double first_variance = 0.3;
/// Older occurrences fade once there are this many.
constexpr double most_counted = 30;
/// An event that brings less than this share of its declared chaos says nothing of the party or the state.
constexpr double least_amount = 0.1;
/// The least strength that a harmful event is believed to have with every metric at rest.
constexpr double least_at_rest = 0.2;
/// How much must have arrived, as a share of the usual, for what was seen to count as much as what was expected.
constexpr double half_seen = 0.4;

}  // namespace

Row Strengths::find(Id director, std::uint32_t event) const {
  return by_event_.find(director, context_.candidates[event].key());
}

Dependence Strengths::dependence(Id director, std::uint32_t event) const {
  const Row row = find(director, event);
  const auto metric = row != no_row ? context_.metrics.find(depends_on_.read()[row]) : std::nullopt;
  return metric ? Dependence{*metric, base_.read()[row], slope_.read()[row]} : Dependence{};
}

double Strengths::party_factor(Row director, std::uint32_t event) const {
  return context_.candidates[event].harmful ? party_.factor(director, Party::harm) : 1;
}

double Strengths::expected(Id director, std::uint32_t event) const {
  const Row row = find(director, event);
  return row != no_row ? strength_.read()[row] : 1;
}

double Strengths::apparent(Id director, std::uint32_t event) const {
  const Row row = find(director, event);
  if (row == no_row || settles_.read()[row] == 0 || count_.read()[row] < 2) return expected(director, event);
  const double trusted = half_seen * std::max(least_amount, mean_.read()[row] * strength_.read()[row]);
  const double ratio = (seen_.read()[row] + trusted) / (std::max(0.0, foreseen_.read()[row]) + trusted);
  return strength_.read()[row] * std::clamp(ratio, 0.5, 2.0);
}

void Strengths::begin(const Call& call, Row director, const Start& start, Tick settles,
                      std::span<const double> above_rest) {
  const Candidate& candidate = context_.candidates[start.event];
  if (candidate.harmless()) return;
  const Id id = context_.directors.table.id(director);
  const Dependence line = dependence(id, start.event);
  const Row row = by_event_.obtain(call, id, candidate.key());
  settles_[row] = start.magnitude == 0 ? 0 : settles;
  strength_[row] = party_factor(director, start.event) * line.at(above_rest[line.metric]);
  size_[row] = start.magnitude;
  foreseen_[row] = seen_[row] = most_seen_[row] = 0;
  for (std::uint32_t metric = 0; metric < context_.metrics.size(); ++metric) {
    if (context_.metrics[metric].is_sum()) continue;
    const Row level = levels_.obtain(call, id, candidate.key(), context_.metrics[metric].key);
    level_[level] = above_rest[metric];
  }
}

void Strengths::add(Id director, std::uint32_t event, std::uint32_t metric, double expected,
                    std::optional<double> seen) const {
  const std::vector<double>& declared = context_.candidates[event].declared;
  const Row row = declared[metric] != 0 ? find(director, event) : no_row;
  if (row == no_row || settles_[row] == 0) return;
  const auto weight = [&](std::uint32_t each) {
    const double unit = context_.model.trend(each).unit;
    return context_.metrics[each].is_sum() ? 0 : declared[each] / (unit * unit);
  };
  double whole = 0;
  for (std::uint32_t each = 0; each < declared.size(); ++each) whole += weight(each) * declared[each];
  const double share = weight(metric) / (whole * size_[row]);
  if (!seen && share * declared[metric] * size_[row] > 0.5) settles_[row] = 0;
  foreseen_[row] += share * expected;
  seen_[row] += share * seen.value_or(expected);
}

void Strengths::end_step(const Call& call, Row director, std::uint32_t event) const {
  const Row row = find(context_.directors.table.id(director), event);
  if (row == no_row || settles_[row] == 0) return;
  most_seen_[row] = std::max(most_seen_[row], seen_[row]);
  if (call.tick() < settles_[row]) return;
  settles_[row] = 0;
  learn(director, event, row);
}

void Strengths::learn(Row director, std::uint32_t event, Row row) const {
  const Id id = context_.directors.table.id(director);
  const Candidate& candidate = context_.candidates[event];
  const double predicted = count_[row] > 0 ? mean_[row] * strength_[row] : foreseen_[row];
  if (candidate.harmful && predicted > least_amount) {
    const double variance = count_[row] > 0 ? unexplained_[row] * (1 + 1 / count_[row]) : first_variance;
    const double surprise =
        math::log(std::clamp(most_seen_[row] / predicted, 1 / Dependence::strongest, Dependence::strongest));
    party_.observe(director, Party::harm, surprise / variance, 1 / variance);
  }
  double amount = most_seen_[row] / party_factor(director, event);
  if (count_[row] > 0) amount = std::min(amount, 2 * Dependence::strongest * std::max(mean_[row], least_amount));

  // Welford's running sums.
  const double kept = count_[row] < most_counted ? 1 : 1 - 1 / most_counted;
  const double count = count_[row] = kept * count_[row] + 1;
  const double before = amount - mean_[row];
  mean_[row] += before / count;
  scatter_[row] = kept * scatter_[row] + before * (amount - mean_[row]);
  for (std::uint32_t metric = 0; metric < context_.metrics.size(); ++metric) {
    const Row level = levels_.find(id, candidate.key(), context_.metrics[metric].key);
    if (level == no_row) continue;
    const double apart = level_[level] - mean_level_[level];
    mean_level_[level] += apart / count;
    level_scatter_[level] = kept * level_scatter_[level] + apart * (level_[level] - mean_level_[level]);
    joint_scatter_[level] = kept * joint_scatter_[level] + apart * (amount - mean_[row]);
  }
  choose_dependence(id, event, row);
}

void Strengths::choose_dependence(Id director, std::uint32_t event, Row row) const {
  const Candidate& candidate = context_.candidates[event];
  const double mean = std::max(mean_[row], least_amount);
  const double freedom = count_[row] - 1 + variance_weight;
  const double ridge = usual_variance / (slope_deviation * slope_deviation);
  const double about_mean = variance_weight * usual_variance + scatter_[row] / (mean * mean);
  const auto in_units = [&](std::uint32_t metric) {
    return context_.metrics[metric].is_sum() ? 0 : candidate.declared[metric] / context_.model.trend(metric).unit;
  };
  std::uint32_t mended = 0;
  for (std::uint32_t metric = 1; metric < context_.metrics.size(); ++metric) {
    if (in_units(metric) < in_units(mended)) mended = metric;
  }

  double all_odds = 1;
  double residue = about_mean;
  double best_odds = 0;
  double best_slope = 0;
  double centre = 0;
  for (std::uint32_t metric = 0; metric < context_.metrics.size(); ++metric) {
    const Row level = levels_.find(director, candidate.key(), context_.metrics[metric].key);
    if (level == no_row) continue;
    const double unit = context_.model.trend(metric).unit;
    const double precision = level_scatter_[level] / (unit * unit) + ridge;
    const double slope = (joint_scatter_[level] / (unit * mean) + ridge * usual_slope) / precision;
    const double about_line = std::max(variance_weight * usual_variance,
                                       about_mean + ridge * usual_slope * usual_slope - slope * slope * precision);
    const double prior =
        odds_of_any / context_.metrics.size() + (candidate.helpful && metric == mended ? odds_of_mended : 0);
    const double odds = prior * std::sqrt(ridge / precision) * math::pow(about_mean / about_line, freedom / 2);
    all_odds += odds;
    residue += odds * about_line;
    if (!(odds > best_odds)) continue;
    best_odds = odds;
    best_slope = slope / unit;
    centre = mean_level_[level];
    depends_on_[row] = context_.metrics[metric].key;
  }
  unexplained_[row] = residue / all_odds / freedom;
  slope_[row] = best_slope * best_odds / all_odds;
  // A line that fell to nothing at rest would keep the event from ever being tried again, and so from being put right.
  if (centre > 0) slope_[row] = std::min(slope_[row], (1 - (candidate.harmful ? least_at_rest : 0)) / centre);
  base_[row] = 1 - slope_[row] * centre;
  if (mean_[row] < least_amount) depends_on_[row] = Symbol::none;
}

}  // namespace tumult::director
