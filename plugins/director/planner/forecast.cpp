// The planner's inner loop. Eigen is used lane by lane only, so every processor gives the same bits.
#include "forecast.hpp"

#include <Eigen/Core>

namespace tumult::director {
namespace {

/// What passing a limit costs, beside missing a goal by as much.
constexpr float limit_weight = 10;
constexpr float far_away = 1e12F;

using Four = Eigen::Array4f;

Four four(const std::vector<float>& cells, std::size_t first) { return Eigen::Map<const Four>(cells.data() + first); }
void put(std::vector<float>& cells, std::size_t first, const Four& values) {
  Eigen::Map<Four>(cells.data() + first) = values;
}

}  // namespace

void Problem::reset(std::size_t metrics) {
  width = (metrics + lanes - 1) / lanes * lanes;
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

void Forecast::roll_forward() {
  const Problem& game = problem_;
  const std::size_t width = game.width;
  levels_.resize(horizon * width);
  rates_ = game.steady;
  for (std::size_t row = 0; row < horizon * width; row += width) {
    const std::vector<float>& before = row == 0 ? game.level : levels_;
    const std::size_t last = row == 0 ? 0 : row - width;
    for (std::size_t lane = 0; lane < width; lane += Problem::lanes) {
      const Four rate = four(rates_, lane) + four(changes_, row + lane);
      const Four level = four(before, last + lane);
      const Four knee = four(game.knee, lane);
      const Four moved = rate + four(game.keep, lane) * level + four(game.finite, lane) * level.min(knee).max(-knee);
      put(rates_, lane, rate);
      put(levels_, row + lane, moved.max(four(game.floor, lane)).min(four(game.ceiling, lane)));
    }
    for (const Link& feed : game.feeds) {
      float& fed = levels_[row + feed.to];
      fed = std::min(std::max(fed + feed.share * before[last + feed.from], game.floor[feed.to]), game.ceiling[feed.to]);
    }
  }
  for (const Link& sum : game.sums) {
    for (std::size_t row = 0; row < horizon * width; row += width)
      levels_[row + sum.to] += sum.share * levels_[row + sum.from];
  }
}

void Forecast::play(Plan& plan) {
  const Problem& game = problem_;
  changes_ = game.in_flight;
  plan.cost = 0;
  for (const Pick& pick : plan.all()) {
    const Option& option = game.options[pick.option];
    for (std::size_t edge = 0; edge <= spans; ++edge) {
      const int step = pick.step + option.warning + span_edges[edge];
      if (step >= horizon) break;
      for (const Push& push : game.pushes_of(option)) changes_[step * game.width + push.metric] += push.changes[edge];
    }
  }
  roll_forward();
  Four costs = Four::Zero();
  for (std::size_t cell = 0; cell < levels_.size(); cell += Problem::lanes) {
    const Four level = four(levels_, cell);
    const Four miss = level - level.max(four(game.low, cell)).min(four(game.high, cell));
    costs += four(game.weight, cell) * miss * miss;
  }
  plan.cost += (costs[0] + costs[1]) + (costs[2] + costs[3]);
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
  for (int step = horizon - 1; step >= 0; --step) {
    const std::size_t row = step * width;
    for (std::size_t lane = 0; lane < width; lane += Problem::lanes) {
      const std::size_t cell = row + lane;
      const Four level = four(levels_, cell);
      const Four miss = level - level.max(four(game.low, cell)).min(four(game.high, cell));
      put(changes_, cell, 2 * four(game.weight, cell) * miss + four(game.keep, lane) * four(changes_, cell + width));
    }
    for (const Limit& limit : game.limits) {
      const float over = std::max(0.0F, level(step, limit.metric) - limit.level);
      changes_[row + limit.metric] += 2 * limit_weight * game.discount[step] * over;
    }
    for (const Link& sum : game.sums) changes_[row + sum.from] += sum.share * changes_[row + sum.to];
    for (const Link& feed : game.feeds) changes_[row + feed.from] += feed.share * changes_[row + width + feed.to];
    for (std::size_t metric = 0; metric < width; ++metric)
      slopes[metric][step] = slopes[metric][step + 1] + changes_[row + metric];
  }
}

}  // namespace tumult::director
