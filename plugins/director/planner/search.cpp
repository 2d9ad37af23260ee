// The moves of the search.
#include "search.hpp"

#include <algorithm>
#include <cstring>
#include <tumult/unstable/widest.hpp>
#include <utility>

namespace tumult::director {
namespace {

/// How many pushes are ranked at four steps in the time that one plan is played.
constexpr double pushes_per_play = 100;
constexpr std::size_t prospects_played = 2;
/// An opening that costs this share more than the best plan is not worth a second look.
constexpr float hopeless = 0.6F;

/// Credits are sums of floats, so a price that is met exactly may seem not to be.
constexpr float rounding = 0.99999F;

template <class Spare>
Steps steps_with(const Spare& spare, float credits) {
  Steps steps = 0;
  for (int step = 0; step < horizon; ++step) steps |= Steps{spare[step] >= credits * rounding} << step;
  return steps;
}

}  // namespace

int PlanSearch::below(int count) {
  luck_ += 0x9e3779b97f4a7c15U;
  return static_cast<int>((scramble(luck_) >> 32U) * static_cast<std::uint64_t>(count) >> 32U);
}

float PlanSearch::price_of(PlanPick pick, float strength) const {
  const PlanOption& option = problem_.options[pick.option];
  return option.price * problem_.discount[pick.step] - bonuses_[pick.option][pick.step] +
         option.risk * strength * strength * curvature_[pick.option][pick.step];
}

void PlanSearch::play(EventPlan& plan) {
  forecast_.play(plan);
  for (const PlanPick& pick : plan.all())
    plan.cost += price_of(pick, forecast_.strength(problem_.options[pick.option], pick.step));
  played_ = plan;
  --work_left_;
}

/// What each option would cost at each step if every metric were on its goal.
void PlanSearch::measure_curvature() {
  const Problem& game = problem_;
  weights_.assign(game.width, {});
  for (int step = 0; step < horizon; ++step) {
    const float* row = &game.weight[step * game.width];
    for (std::size_t metric = 0; metric < game.width; ++metric) weights_[metric][step] = row[metric];
    for (const MetricLink& sum : game.sums) weights_[sum.from][step] += sum.share * sum.share * row[sum.to];
  }
  curvature_.assign(game.options.size(), {});
  for (std::size_t index = 0; index < game.options.size(); ++index) {
    const PlanOption& option = game.options[index];
    static_assert(horizon % lanes == 0);
    std::array<Four, horizon / lanes> total{};
    for (const Push& push : game.pushes_of(option)) {
      float rate = 0;
      float level = 0;
      std::size_t edge = 0;
      for (int age = 0; age + option.warning < horizon; ++age) {
        if (edge <= spans && age == span_edges[edge]) rate += push.changes[edge++];
        level = game.keep[push.metric] * level + rate;
        const float* const weights = &weights_[push.metric][option.warning + age];
        for (std::size_t part = 0; part < total.size(); ++part)
          total[part] += level * level * load(weights + part * lanes);
      }
    }
    std::memcpy(curvature_[index].data(), total.data(), sizeof total);
  }
}

Four PlanSearch::slope_of(const PlanOption& option, int first) const {
  Four total{};
  for (const Push& push : problem_.pushes_of(option)) {
    const float* slope = &slopes_[push.metric][first + option.warning];
    Four change{};
    for (std::size_t edge = 0; edge <= spans; ++edge) change += push.changes[edge] * load(slope + span_edges[edge]);
    total += change;
  }
  return total;
}

/// A bonus is a share of the good that an option would do alone, so it never brings an event that the goal does not
/// want.
void PlanSearch::measure_bonuses() {
  bonuses_.assign(problem_.options.size(), {});
  if (std::none_of(problem_.options.begin(), problem_.options.end(), [](const auto& each) { return each.bonus > 0; }))
    return;
  EventPlan nothing;
  forecast_.play(nothing);
  forecast_.slopes(slopes_);
  for (std::size_t index = 0; index < problem_.options.size(); ++index) {
    const PlanOption& option = problem_.options[index];
    for (int first = 0; first < horizon && option.bonus > 0; first += lanes) {
      const Four good = -slope_of(option, first) - load(&curvature_[index][first]);
      store(&bonuses_[index][first], option.bonus * larger(good, Four{}));
    }
  }
}

bool PlanSearch::is_paid_for(const EventPlan& plan) const {
  float purse = problem_.credits;
  int step = 0;
  for (const PlanPick& pick : plan.all()) {
    const auto waited = static_cast<float>(pick.step - std::exchange(step, pick.step));
    if (waited > 0) purse = std::min(purse + waited * problem_.income, problem_.most_credits);
    const float price = problem_.options[pick.option].credits;
    if (price > 0 && purse < price * rounding) return false;
    purse -= price;
  }
  return true;
}

PlanSearch::ByStep PlanSearch::spare_credits(const EventPlan& plan) const {
  ByStep left{};                        // After the step's own pick.
  std::array<float, horizon> wasted{};  // The step's income that a full purse loses.
  for (const PlanPick& pick : plan.all()) left[pick.step] = -problem_.options[pick.option].credits;
  float purse = problem_.credits;
  for (int step = 0; step < horizon; ++step) {
    left[step] += purse;
    purse = std::min(left[step] + problem_.income, problem_.most_credits);
    wasted[step] = left[step] + problem_.income - purse;
  }
  for (int step = horizon - 2; step >= 0; --step) left[step] = std::min(left[step], left[step + 1] + wasted[step]);
  return left;
}

Steps PlanSearch::room_for(const EventPlan& plan, std::uint32_t option) const {
  const PlanOption& own = problem_.options[option];
  Steps room = plan.length < EventPlan::longest ? own.allowed : 0;
  std::uint32_t uses = 0;
  for (const PlanPick& pick : plan.all()) {
    const bool same = problem_.options[pick.option].event == own.event;
    const int apart = same ? std::max(problem_.gap, own.spacing) : problem_.gap;
    room &=
        ~steps_between(pick.step - own.warning - apart + 1, pick.step + problem_.options[pick.option].warning + apart);
    uses += same ? 1 : 0;
  }
  return uses < own.left ? room : 0;
}

bool PlanSearch::add(EventPlan& plan, PlanPick pick) const {
  if ((room_for(plan, pick.option) & steps_between(pick.step, pick.step + 1)) == 0) return false;
  std::size_t place = plan.length++;
  for (; place > 0 && plan.picks[place - 1].step > pick.step; --place) plan.picks[place] = plan.picks[place - 1];
  plan.picks[place] = pick;
  if (problem_.options[pick.option].credits == 0 || is_paid_for(plan)) return true;
  for (--plan.length; place < plan.length; ++place) plan.picks[place] = plan.picks[place + 1];
  return false;
}

/// Estimates each option's best step in the window, for the plan last played. A bold estimate forgives overshooting,
/// which a floor or a band may absorb, and which another event may undo.
void PlanSearch::rank(const EventPlan& plan, Steps window, bool boldly) {
  forecast_.slopes(slopes_);
  --work_left_;
  prospects_.clear();
  // Most options have no warning and are not in the plan, so all that matters of it is in the window already.
  std::fill(in_plan_.begin(), in_plan_.end(), 0);
  for (const PlanPick& pick : plan.all()) in_plan_[problem_.options[pick.option].event] = 1;
  const ByStep spare = problem_.most_credits > 0 ? spare_credits(plan) : ByStep{};
  const float caution = boldly ? 0.25F * static_cast<float>(1 + below(3)) : 1;
  for (std::uint32_t index = 0; index < problem_.options.size(); ++index) {
    const PlanOption& option = problem_.options[index];
    Prospect best;
    Steps room = window & (option.warning > 0 || in_plan_[option.event] != 0 ? room_for(plan, index) : option.allowed);
    if (option.credits > 0 && room != 0) room &= steps_with(spare, option.credits);
    while (room != 0) {
      const int first = std::countr_zero(room);
      const Four change = slope_of(option, first);
      work_left_ -= (option.last_push - option.first_push + 2) / pushes_per_play;
      for (int step = first; step < first + 4 && step < horizon; ++step) {
        const float strength = forecast_.strength(option, step);
        const float gain = -strength * (change[step - first] + caution * strength * curvature_[index][step]) -
                           price_of({index, step}, strength);
        if ((room >> step & 1U) != 0 && gain > best.gain) best = {gain, {index, step}};
      }
      room &= ~steps_between(first, first + 4);
    }
    if (best.gain > 0) prospects_.push_back(best);
  }
}

/// Adds the best event in the window. Boldly, it adds a promising one even if that is worse so far.
bool PlanSearch::fill(EventPlan& plan, Steps window, bool boldly) {
  for (const PlanPick& pick : plan.all()) {
    window &=
        ~steps_between(pick.step - problem_.gap + 1, pick.step + problem_.options[pick.option].warning + problem_.gap);
  }
  if (window == 0 || plan.length == EventPlan::longest) return false;
  if (!std::ranges::equal(plan.all(), played_.all())) play(plan);
  rank(plan, window, boldly);
  const std::size_t count = std::min(prospects_.size(), boldly ? 4 : prospects_played);
  std::partial_sort(prospects_.begin(), prospects_.begin() + static_cast<std::ptrdiff_t>(count), prospects_.end(),
                    [](const Prospect& left, const Prospect& right) {
                      return std::pair(-left.gain, left.pick.option) < std::pair(-right.gain, right.pick.option);
                    });
  if (count == 0) return false;
  if (boldly) {
    add(plan, prospects_[below(static_cast<int>(count))].pick);
    play(plan);
    return true;
  }
  const EventPlan before = plan;
  for (const Prospect& prospect : std::span(prospects_).first(count)) {
    EventPlan trial = before;
    add(trial, prospect.pick);
    play(trial);
    if (trial.cost < plan.cost) plan = trial;
  }
  return plan.length > before.length;
}

void PlanSearch::rebuild(EventPlan& best) {
  const int gap = problem_.gap;
  // The near future is what will be acted on, so it is torn out most often.
  const int first = std::max(0, below(horizon) * below(horizon) / horizon - gap / 2);
  const int last = first + gap * (1 + below(3));
  EventPlan trial;
  for (const PlanPick& pick : best.all()) {
    if (pick.step < first || pick.step >= last) trial.picks[trial.length++] = pick;
  }
  play(trial);
  const Steps window = steps_between(first - gap, last + gap);
  const int bold_step = first + below(last - first);
  if (below(3) > 0) fill(trial, steps_between(bold_step - gap / 2, bold_step + 1), true);
  // Credits that were freed may be better spent at any other time.
  const bool anywhere = problem_.most_credits > 0 && below(2) == 0;
  while (fill(trial, anywhere ? steps_between(0, horizon) : window, false)) {
  }
  if (trial.cost < best.cost) best = trial;
}

/// Moves a run of picks by a step, or swaps two neighbours.
void PlanSearch::nudge(EventPlan& best) {
  if (best.length == 0) return;
  EventPlan moved = best;
  const int first = below(static_cast<int>(best.length));
  const int after = static_cast<int>(best.length) - first - 1;
  if (after > 0 && below(4) == 0) {
    std::swap(moved.picks[first].option, moved.picks[first + 1].option);
  } else {
    const int by = below(2) * 2 - 1;
    for (PlanPick& pick : std::span(moved.picks).subspan(first, 1 + below(after + 1))) pick.step += by;
  }
  EventPlan trial;
  for (const PlanPick& pick : moved.all()) {
    if (!add(trial, pick)) return;
  }
  play(trial);
  if (trial.cost < best.cost) best = trial;
}

EventPlan PlanSearch::run(std::span<const PlanPick> earlier, double work, std::uint64_t luck) {
  luck_ = luck;
  work_left_ = work;
  in_plan_.resize(problem_.options.empty() ? 0 : problem_.options.back().event + 1);
  with_widest_vectors<32>([this](auto) { measure_curvature(); });
  measure_bonuses();
  EventPlan best;
  for (const PlanPick& pick : earlier) add(best, pick);
  play(best);
  while (fill(best, steps_between(0, horizon), false)) {
  }
  while (work_left_ > 0) {
    rebuild(best);
    for (int count = 0; count < 4; ++count) nudge(best);
  }
  return best;
}

const Forecast& PlanSearch::forecast(std::span<const PlanPick> earlier) {
  EventPlan plan;
  for (const PlanPick& pick : earlier) add(plan, pick);
  forecast_.play(plan);
  return forecast_;
}

EventPlan PlanSearch::opening_with(const EventPlan& plan, std::optional<std::uint32_t> option) {
  // What no longer fits is either put off or dropped, whichever is cheaper.
  EventPlan dropping;
  if (option) add(dropping, {*option, 0});
  EventPlan delaying = dropping;
  bool displaced = false;
  for (const PlanPick& pick : plan.all()) {
    const bool kept = pick.step > 0 && add(dropping, pick);
    if (pick.step == 0 && pick.option == option) continue;
    displaced = displaced || !kept;
    Steps room = room_for(delaying, pick.option) & steps_between(std::max(pick.step, 1), horizon);
    if (room == 0 || add(delaying, {pick.option, std::countr_zero(room)})) continue;
    room &= steps_with(spare_credits(delaying), problem_.options[pick.option].credits);
    if (room != 0) add(delaying, {pick.option, std::countr_zero(room)});
  }
  play(dropping);
  if (!displaced || dropping.cost > plan.cost + hopeless * std::abs(plan.cost)) return dropping;
  play(delaying);
  return delaying.cost < dropping.cost ? delaying : dropping;
}

bool PlanSearch::serves(std::uint32_t option) {
  EventPlan alone{{PlanPick{option, 0}}, 1};
  EventPlan nothing;
  forecast_.play(alone);
  forecast_.play(nothing);
  return alone.cost < nothing.cost;
}

bool PlanSearch::breaks_a_limit(std::uint32_t option) {
  const auto highest = [this](EventPlan plan, std::uint32_t metric) {
    forecast_.play(plan);
    float level = forecast_.level(0, metric);
    for (int step = 1; step < horizon; ++step) level = std::max(level, forecast_.level(step, metric));
    return level;
  };
  const auto pushes = problem_.pushes_of(problem_.options[option]);
  return std::any_of(problem_.limits.begin(), problem_.limits.end(), [&](const Limit& limit) {
    const auto reaches = [&](const Push& push) {
      const auto adds_up = [&](const MetricLink& sum) { return sum.from == push.metric && sum.to == limit.metric; };
      return push.metric == limit.metric || std::any_of(problem_.sums.begin(), problem_.sums.end(), adds_up);
    };
    if (std::none_of(pushes.begin(), pushes.end(), reaches)) return false;
    const float with = highest({{PlanPick{option, 0}}, 1}, limit.metric);
    return with > limit.level && with > highest({}, limit.metric) + 0.05F;
  });
}

}  // namespace tumult::director
