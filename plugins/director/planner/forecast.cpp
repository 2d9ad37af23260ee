// The planner's inner loop. Eigen is used lane by lane only, so every processor gives the same bits.
#include "forecast.hpp"

#include <Eigen/Core>

namespace tumult::director {
namespace {

/// What passing a limit costs, beside missing a goal by as much.
constexpr float limit_weight = 10;
constexpr float far_away = 1e12F;

using Four = Eigen::Array4f;

/// FloatCells by a plain pointer. A vector's would be fetched again after every store, which might have changed it.
struct FloatCells {
  const float* first;
  FloatCells(const std::vector<float>& cells) : first(cells.data()) {}
  Four operator()(std::size_t cell) const { return Eigen::Map<const Four>(first + cell); }
};

void put(float* cells, const Four& values) { Eigen::Map<Four>{cells} = values; }

/// What the goal makes of each level.
struct Goals {
  FloatCells levels, low, high, weight;
  Four miss(std::size_t cell) const { return levels(cell) - levels(cell).max(low(cell)).min(high(cell)); }
  Four cost(std::size_t cell) const { return weight(cell) * miss(cell).square(); }
};

}  // namespace

void Problem::reset(std::size_t metrics) {
  width = std::max(lanes, (metrics + lanes - 1) / lanes * lanes);
  for (auto* row : {&level, &steady, &keep, &finite, &knee, &floor, &ceiling}) row->assign(width, 0);
  in_flight.assign(horizon * width, 0);
  weight.assign(horizon * width, 0);
  low.assign(horizon * width, -far_away);
  high.assign(horizon * width, far_away);
  feeds.clear();
  sums.clear();
  limits.clear();
  options.clear();
  pushes.clear();
}

void Forecast::add_pushes(PlanPick pick) {
  const PlanOption& option = problem_.options[pick.option];
  const float factor = strength(option, pick.step);
  for (const Push& push : problem_.pushes_of(option)) {
    float* const cells = &changes_[(pick.step + option.warning) * problem_.width + push.metric];
    for (std::size_t edge = 0; edge <= spans; ++edge)
      cells[span_edges[edge] * problem_.width] += factor * push.changes[edge];
  }
}

void Forecast::roll_forward(std::span<const PlanPick> picks) {
  const Problem& game = problem_;
  const std::size_t width = game.width;
  levels_.resize(horizon * width);
  rates_ = game.steady;
  const FloatCells changes(changes_), keep(game.keep), finite(game.finite), knee(game.knee);
  const FloatCells floor(game.floor), ceiling(game.ceiling), rates(rates_);
  float* const new_rates = rates_.data();
  FloatCells before(game.level);
  auto next = picks.begin();
  for (int step = 0; step < horizon; ++step) {
    // An event's strength depends on the levels at its start. Picks start in the order in which they are chosen.
    if (next != picks.end() && next->step + game.options[next->option].warning == step) add_pushes(*next++);
    const std::size_t row = step * width;
    float* const after = &levels_[row];
    for (std::size_t lane = 0; lane < width; lane += Problem::lanes) {
      const Four rate = rates(lane) + changes(row + lane);
      const Four moved =
          rate + keep(lane) * before(lane) + finite(lane) * before(lane).min(knee(lane)).max(-knee(lane));
      put(after + lane, moved.max(floor(lane)).min(ceiling(lane)));
      put(new_rates + lane, rate);
    }
    for (const MetricLink& feed : game.feeds) {
      const float fed = after[feed.to] + feed.share * before.first[feed.from];
      after[feed.to] = std::min(std::max(fed, floor.first[feed.to]), ceiling.first[feed.to]);
    }
    before.first = after;
  }
  for (const MetricLink& sum : game.sums) {
    for (std::size_t row = 0; row < horizon * width; row += width)
      levels_[row + sum.to] += sum.share * levels_[row + sum.from];
  }
}

void Forecast::play(EventPlan& plan) {
  const Problem& game = problem_;
  // What arrives past the horizon goes to rows that are never read.
  changes_.resize((horizon + reach + 1) * game.width);
  std::copy(game.in_flight.begin(), game.in_flight.end(), changes_.begin());
  roll_forward(plan.all());
  const Goals goals{levels_, game.low, game.high, game.weight};
  Four costs = Four::Zero();
  static_assert(horizon % 2 == 0);
  for (std::size_t cell = 0; cell < levels_.size(); cell += 2 * Problem::lanes) {
    costs += goals.cost(cell) + goals.cost(cell + Problem::lanes);
  }
  plan.cost = (costs[0] + costs[1]) + (costs[2] + costs[3]);
  for (const Limit& limit : game.limits) {
    for (int step = 0; step < horizon; ++step) {
      const float over = std::max(0.0F, level(step, limit.metric) - limit.level);
      plan.cost += limit_weight * game.discount[step] * over * over;
    }
  }
}

void Forecast::slopes(std::vector<Series>& slopes) {
  const Problem& game = problem_;
  const std::size_t width = game.width;
  slopes.resize(width);
  // What a rise in each level costs, from its own step on.
  changes_.assign((horizon + 1) * width, 0);
  const Goals goals{levels_, game.low, game.high, game.weight};
  const FloatCells keep(game.keep), later(changes_);
  for (int step = horizon - 1; step >= 0; --step) {
    const std::size_t row = step * width;
    for (std::size_t lane = 0; lane < width; lane += Problem::lanes) {
      const std::size_t cell = row + lane;
      put(&changes_[cell], 2 * goals.weight(cell) * goals.miss(cell) + keep(lane) * later(cell + width));
    }
    for (const Limit& limit : game.limits) {
      const float over = std::max(0.0F, level(step, limit.metric) - limit.level);
      changes_[row + limit.metric] += 2 * limit_weight * game.discount[step] * over;
    }
    for (const MetricLink& sum : game.sums) changes_[row + sum.from] += sum.share * changes_[row + sum.to];
    for (const MetricLink& feed : game.feeds) changes_[row + feed.from] += feed.share * changes_[row + width + feed.to];
    for (std::size_t metric = 0; metric < width; ++metric)
      slopes[metric][step] = slopes[metric][step + 1] + changes_[row + metric];
  }
}

}  // namespace tumult::director
