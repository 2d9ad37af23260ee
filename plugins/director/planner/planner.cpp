// Translates between a director's world and the search's steps and scales.
#include "planner.hpp"

#include <algorithm>

namespace tumult::director {
namespace {

/// How much less each step matters than the one before, as the forecast grows less sure.
constexpr float patience = 0.985F;

// Prices, in the cost of one step at one unit from the goal.
constexpr double least_price = 0.02;
constexpr double price_of_whim = 0.06;
constexpr double price_of_repeating = 0.04;
constexpr double price_of_familiarity = 0.08;
constexpr double price_of_disfavour = 0.2;

/// Rounds begin alike and then part by themselves, so until this many events are sent a whim may overrule the plan,
/// at up to this cost.
constexpr std::size_t opening_events = 5;
constexpr double opening_leeway = 1.5;
constexpr double idle_whim = 0.5;
/// The most needless harm, in scales, that a whim may add.
constexpr double whimsical_harm = 0.2;

// The variance of an occurrence's size: what is always left, and what a designer's guess adds.
constexpr double risk_of_luck = 0.04;
constexpr double risk_of_guess = 0.15;

/// Keeps squares of wild amounts within a float.
float bounded(double amount) { return static_cast<float>(std::clamp(amount, -1e12, 1e12)); }

}  // namespace

Planner::Planner(const Knowledge& known, Learner& learner)
    : known_(known),
      learner_(learner),
      planned_events_(known.roster.column<std::array<Symbol, Plan::longest>>("planned_events", "What it has in mind")),
      planned_ticks_(known.roster.column<std::array<Tick, Plan::longest>>("planned_ticks", "For when")),
      search_(problem_) {
  float discount = 1;
  for (float& each : problem_.discount) each = std::exchange(discount, discount * patience);
}

float Planner::posed(std::uint32_t metric, double amount) const {
  return bounded((amount - beliefs_[metric].rest) / known_.gauges[metric].scale);
}

int Planner::whole_steps(Tick ticks) const {
  return static_cast<int>(std::clamp(std::ceil(known_.model.steps(ticks)), 0.0, double{horizon}));
}

void Planner::pose_drift(const Decision& decision) {
  const Gauges& gauges = known_.gauges;
  learner_.beliefs(decision.row, beliefs_);
  problem_.reset(gauges.size());
  for (std::uint32_t metric = 0; metric < gauges.size(); ++metric) {
    const Gauge& gauge = gauges[metric];
    const Trend& trend = known_.model.trend(metric);
    Belief& belief = beliefs_[metric];
    if (gauge.is_sum()) belief.rest = 0;
    for (const std::uint32_t part : gauge.parts) {
      belief.rest += beliefs_[part].rest;
      problem_.sums.push_back({part, metric, bounded(gauges[part].scale / gauge.scale)});
    }
    if (gauge.limit != math::infinity) problem_.limits.push_back({metric, posed(metric, gauge.limit)});
    if (gauge.is_sum()) continue;
    problem_.level[metric] = posed(metric, belief.level);
    problem_.steady[metric] = bounded(belief.drift[steady] / gauge.scale);
    problem_.keep[metric] = bounded(std::clamp(1 + belief.drift[proportional], 0.0, 1.02));
    problem_.finite[metric] = bounded(belief.drift[finite]);
    problem_.knee[metric] = bounded(trend.knee / gauge.scale);
    problem_.floor[metric] = posed(metric, belief.floor);
    problem_.ceiling[metric] = posed(metric, gauge.high);
    for (std::size_t each = 0; each < trend.sources.size(); ++each) {
      const double share = belief.drift[first_source + each] * gauges[trend.sources[each]].scale / gauge.scale;
      if (share != 0) problem_.feeds.push_back({trend.sources[each], metric, bounded(share)});
    }
  }
}

void Planner::pose_goals(const Call& call) {
  for (int step = 0; step < horizon; ++step) {
    known_.outlook.goal_at(call.to_seconds((step + 1) * known_.model.step()), goal_);
    const auto wanted = std::count_if(goal_.begin(), goal_.end(), [](const Band& band) { return band.wanted; });
    for (std::uint32_t metric = 0; metric < goal_.size() && wanted > 0; ++metric) {
      const std::size_t cell = step * problem_.width + metric;
      const Band& band = goal_[metric];
      const double weight = band.wanted ? 1.0 / static_cast<double>(wanted) : known_.settings.harm;
      if (!band.wanted && known_.gauges[metric].is_sum()) continue;
      problem_.weight[cell] = problem_.discount[step] * static_cast<float>(weight);
      problem_.low[cell] = posed(metric, band.low);
      problem_.high[cell] = band.wanted ? posed(metric, band.high) : 0;
    }
  }
}

void Planner::pose_flights(const Call& call, const Decision& decision) {
  for (const Start& start : decision.recent) {
    const double age = known_.model.steps(call.tick() - start.tick);
    for (std::uint32_t metric = 0; metric < known_.gauges.size() && age < reach; ++metric) {
      const auto amounts =
          known_.gauges[metric].is_sum() ? std::nullopt : learner_.amounts(decision.director, start.event, metric);
      double rate = 0;
      for (int step = 0; amounts && step < horizon && age + step < reach + 1; ++step) {
        const double next = start.magnitude * dot(*amounts, known_.model.arriving(age + step, age + step + 1)) /
                            known_.gauges[metric].scale;
        problem_.in_flight[step * problem_.width + metric] += bounded(next - std::exchange(rate, next));
      }
    }
  }
}

bool Planner::pose_pushes(const Decision& decision, std::uint32_t event) {
  const bool only_declared = !known_.model.taught(event) && learner_.watched(decision.director, event) == 0;
  double harm = 0;
  for (std::uint32_t metric = 0; metric < known_.gauges.size(); ++metric) {
    if (known_.gauges[metric].is_sum() || (only_declared && known_.deck[event].declared[metric] == 0)) continue;
    const auto amounts = learner_.amounts(decision.director, event, metric);
    if (!amounts) continue;
    const double factor = decision.gates[event].magnitude / known_.gauges[metric].scale;
    Push push{metric};
    double rate = 0;
    for (std::size_t edge = 0; edge <= spans; ++edge) {
      const int begin = span_edges[edge];
      const int end = edge < spans ? span_edges[edge + 1] : horizon;
      const double next = factor * dot(*amounts, shares_[edge]) / (end - begin);
      push.changes[edge] = bounded(next - rate);
      rate = next;
    }
    problem_.pushes.push_back(push);
    harm += factor * peak(*amounts);
  }
  return harm > 0;
}

Steps Planner::allowed_steps(const Call& call, const Card& card, bool harmful) const {
  const double step = call.to_seconds(known_.model.step());
  const auto step_at = [step](double seconds) {
    return static_cast<int>(std::clamp(std::ceil(seconds / step), 0.0, double{horizon}));
  };
  Steps allowed = steps_between(0, horizon - whole_steps(card.warning));
  for (const Beat& beat : known_.outlook.beats()) {
    if (beat.refusal(card, harmful) == nullptr) continue;
    const double warning = call.to_seconds(card.warning);
    allowed &= ~steps_between(step_at(beat.from), step_at(beat.until));
    allowed &= ~steps_between(step_at(beat.from - warning), step_at(beat.until - warning));
  }
  return allowed;
}

void Planner::pose_options(const Call& call, Decision& decision) {
  const Interval gap = decision.style->gap;
  problem_.gap = std::max(1, whole_steps((gap.least + gap.most) / 2));
  for (std::size_t span = 0; span < spans; ++span) {
    shares_[span] = known_.model.arriving(span_edges[span], span_edges[span + 1]);
  }
  for (std::uint32_t event = 0; event < known_.deck.size(); ++event) {
    const Card& card = known_.deck[event];
    const Gate& gate = decision.gates[event];
    if (gate.opens == TUMULT_NEVER || !(decision.weights[event] > 0)) continue;
    Option option{.event = event,
                  .warning = whole_steps(card.warning),
                  .spacing = whole_steps(card.spacing),
                  .left = gate.left,
                  .first_push = static_cast<std::uint32_t>(problem_.pushes.size())};
    const bool harmful = pose_pushes(decision, event) || card.harmful;
    option.last_push = static_cast<std::uint32_t>(problem_.pushes.size());
    const char*& refused = decision.candidates[event].refused;
    const int first = std::max(refused != nullptr ? 1 : 0, whole_steps(gate.opens - call.tick()));
    option.allowed = allowed_steps(call, card, harmful) & steps_between(first, horizon);
    if (refused == nullptr && (option.allowed & 1U) == 0) {
      refused = option.warning == horizon ? "its warning is longer than the lookahead"
                                          : "it has been seen to harm, and the beat is for recovery";
    }
    problem_.options.push_back(option);
    if (refused == nullptr && search_.breaks_a_limit(static_cast<std::uint32_t>(problem_.options.size() - 1))) {
      refused = past_a_limit;
      problem_.options.back().allowed &= ~Steps{1};
    }
  }
}

/// How far an event is out of fashion in this round, from 0 to 1. It is drawn again each time that the event is sent.
double Planner::whim(const Decision& decision, std::uint32_t event) const {
  return known_.roster.luck(decision.row, known_.deck[event].name + decision.gates[event].count);
}

/// Prices decide between events that would do about as well. None is negative, so nothing is sent for its price alone.
void Planner::set_prices(const Decision& decision) {
  // Prices must keep their weight when scales are far from the size of events, as when none is given.
  double log_units = 0;
  for (std::uint32_t metric = 0; metric < known_.gauges.size(); ++metric) {
    log_units += math::log(known_.model.trend(metric).unit / known_.gauges[metric].scale);
  }
  unit_cost_ = math::exp(2 * log_units / std::max(1U, known_.gauges.size()));
  float cheapest = std::numeric_limits<float>::max();
  for (Option& option : problem_.options) {
    const std::uint32_t count = decision.gates[option.event].count;
    const double watched = learner_.watched(decision.director, option.event);
    const double sameness = price_of_whim * whim(decision, option.event) + price_of_repeating * std::min(count, 4U) +
                            price_of_familiarity * watched / (watched + 1);
    option.price =
        bounded(known_.settings.variety * sameness - price_of_disfavour * math::log(decision.weights[option.event]));
    const double experience = watched + (known_.model.taught(option.event) ? 2 : 0);
    option.risk = bounded(risk_of_luck + risk_of_guess / ((experience + 1) * (experience + 1)));
    cheapest = std::min(cheapest, option.price);
  }
  for (Option& option : problem_.options) option.price = bounded(unit_cost_ * (option.price - cheapest + least_price));
}

std::span<const Pick> Planner::recall(const Call& call, Row director) {
  recalled_.clear();
  for (std::size_t each = 0; each < Plan::longest; ++each) {
    const auto event = known_.deck.find(planned_events_.read()[director][each]);
    const auto found = std::find_if(problem_.options.begin(), problem_.options.end(),
                                    [event](const Option& option) { return option.event == event; });
    if (found == problem_.options.end()) continue;
    recalled_.push_back({static_cast<std::uint32_t>(found - problem_.options.begin()),
                         whole_steps(planned_ticks_.read()[director][each] - call.tick())});
  }
  return recalled_;
}

/// An event's declared harm, in scales, to metrics that no beat in sight has a goal for.
double Planner::needless_harm(std::uint32_t event) const {
  std::vector<double> harms = known_.deck[event].declared;
  for (const Beat& beat : known_.outlook.beats()) {
    for (const tumult_aim& aim : beat.aims) harms[aim.metric] = 0;
  }
  double total = 0;
  for (std::uint32_t metric = 0; metric < harms.size(); ++metric) {
    if (!known_.gauges[metric].is_sum()) total += std::max(0.0, harms[metric]) / known_.gauges[metric].scale;
  }
  return total;
}

std::optional<std::uint32_t> Planner::fancy(const Decision& decision, float least_cost) {
  const double leeway =
      decision.recent.size() < opening_events ? unit_cost_ * opening_leeway * known_.settings.variety : 0;
  double best = least_cost + leeway * (decision.chosen ? whim(decision, *decision.chosen) : idle_whim);
  const double most_harm = whimsical_harm + (decision.chosen ? needless_harm(*decision.chosen) : 0);
  std::optional<std::uint32_t> fancied;
  for (std::uint32_t index = 0; index < problem_.options.size(); ++index) {
    const std::uint32_t event = problem_.options[index].event;
    const double score = decision.candidates[event].score + leeway * whim(decision, event);
    if (decision.candidates[event].refused != nullptr || !(score < best)) continue;
    if (needless_harm(event) > most_harm || !search_.serves(index)) continue;
    best = score;
    fancied = index;
  }
  return fancied;
}

void Planner::choose(const Call& call, Decision& decision) {
  pose_drift(decision);
  pose_goals(call);
  pose_flights(call, decision);
  pose_options(call, decision);
  set_prices(decision);
  const Plan found = search_.run(recall(call, decision.row), known_.settings.effort,
                                 Dice(call, symbol("director.search"), decision.director).word());

  // Every open event is tried in the first step, which both scores it and catches what the search missed.
  Plan best = search_.opening_with(found, std::nullopt);
  decision.idle_score = best.cost;
  for (std::uint32_t index = 0; index < problem_.options.size(); ++index) {
    const std::uint32_t event = problem_.options[index].event;
    if (decision.candidates[event].refused != nullptr) continue;
    const Plan plan = search_.opening_with(found, index);
    decision.candidates[event].score = plan.cost;
    if (!(plan.cost < best.cost)) continue;
    best = plan;
    decision.chosen = event;
  }
  if (const auto fancied = fancy(decision, best.cost)) {
    best = search_.opening_with(found, fancied);
    decision.chosen = problem_.options[*fancied].event;
  }
  for (const Pick& pick : best.all()) {
    if (pick.step > 0)
      decision.plan.push_back({problem_.options[pick.option].event, call.tick() + pick.step * known_.model.step()});
  }
}

void Planner::remember(Row director, std::span<const Planned> plan) const {
  for (std::size_t each = 0; each < Plan::longest; ++each) {
    planned_events_[director][each] = each < plan.size() ? known_.deck[plan[each].event].key() : Symbol::none;
    planned_ticks_[director][each] = each < plan.size() ? plan[each].tick : 0;
  }
}

}  // namespace tumult::director
