// The planner's inner loop.
#include "forecast.hpp"

#include <tumult/unstable/widest.hpp>

namespace tumult::director {
namespace {

/// What passing a limit costs, beside missing a goal by as much.
constexpr float limit_weight = 10;
constexpr float far_away = 1e12F;

/// Cells by a plain pointer. A vector's would be fetched again after every store, which might have changed it.
struct FloatCells {
  const float* first;
  FloatCells(const std::vector<float>& cells) : first(cells.data()) {}
  Four operator()(std::size_t cell) const { return load(first + cell); }
};

/// What the goal makes of each level.
struct Goals {
  FloatCells levels, low, high, weight;
  Four miss(std::size_t cell) const { return levels(cell) - clamped(levels(cell), low(cell), high(cell)); }
  Four cost(std::size_t cell) const {
    const Four missed = miss(cell);
    return weight(cell) * (missed * missed);
  }
};

}  // namespace

void Problem::add_feed(const MetricLink& link) {
  const auto to = static_cast<std::uint32_t>(link.to / lanes * lanes);
  auto feed = std::find_if(feeds.begin(), feeds.end(),
                           [&](const Feed& each) { return each.from == link.from && each.to == to; });
  if (feed == feeds.end()) feed = feeds.insert(feed, {.from = link.from, .to = to});
  feed->shares[link.to - to] = link.share;
}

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
  const Feed* const first_feed = game.feeds.data();
  const Feed* const last_feed = first_feed + game.feeds.size();
  float* const levels = levels_.data();
  const auto start_of = [&](auto pick) {
    return pick != picks.end() ? pick->step + game.options[pick->option].warning : horizon;
  };
  auto next = picks.begin();
  int next_start = start_of(next);
  for (int step = 0; step < horizon; ++step) {
    // An event's strength depends on the levels at its start. Picks start in the order in which they are chosen.
    if (step == next_start) {
      add_pushes(*next);
      next_start = start_of(++next);
    }
    const std::size_t row = step * width;
    float* const after = levels + row;
    const Feed* feed = first_feed;
    for (std::size_t lane = 0; lane < width; lane += lanes) {
      Four moved = rates(lane) + changes(row + lane);
      store(new_rates + lane, moved);
      for (; feed != last_feed && feed->to == lane; ++feed) moved += feed->shares * before.first[feed->from];
      const Four kept = keep(lane) * before(lane) + finite(lane) * clamped(before(lane), -knee(lane), knee(lane));
      store(after + lane, clamped(moved + kept, floor(lane), ceiling(lane)));
    }
    before.first = after;
  }
  for (const MetricLink& sum : game.sums) {
    // A sum is bounded as its parts are, or its square could pass the largest float.
    for (float* row = levels; row != levels + horizon * width; row += width)
      row[sum.to] = std::clamp(row[sum.to] + sum.share * row[sum.from], -far_away, far_away);
  }
}

void Forecast::play(EventPlan& plan) {
  const Problem& game = problem_;
  // What arrives past the horizon goes to rows that are never read.
  changes_.resize((horizon + reach + 1) * game.width);
  std::copy(game.in_flight.begin(), game.in_flight.end(), changes_.begin());
  with_widest_vectors<32>([&](auto) { roll_forward(plan.all()); });
  const Goals goals{levels_, game.low, game.high, game.weight};
  Four costs{};
  static_assert(horizon % 2 == 0);
  for (std::size_t cell = 0; cell < levels_.size(); cell += 2 * lanes) {
    costs += goals.cost(cell) + goals.cost(cell + lanes);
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
    for (std::size_t lane = 0; lane < width; lane += lanes) {
      const std::size_t cell = row + lane;
      store(&changes_[cell], 2.0F * goals.weight(cell) * goals.miss(cell) + keep(lane) * later(cell + width));
    }
    for (const Limit& limit : game.limits) {
      const float over = std::max(0.0F, level(step, limit.metric) - limit.level);
      changes_[row + limit.metric] += 2 * limit_weight * game.discount[step] * over;
    }
    for (const MetricLink& sum : game.sums) changes_[row + sum.from] += sum.share * changes_[row + sum.to];
    for (const Feed& feed : game.feeds) {
      const Four fed = feed.shares * later(row + width + feed.to);
      changes_[row + feed.from] += (fed[0] + fed[1]) + (fed[2] + fed[3]);
    }
  }
  for (std::size_t lane = 0; lane < width; lane += lanes) {
    Series* const series = &slopes[lane];
    Four total{};
    for (int step = horizon - 1; step >= 0; --step) {
      total += later(step * width + lane);
      for (std::size_t each = 0; each < lanes; ++each) series[each][step] = total[each];
    }
  }
}

}  // namespace tumult::director
