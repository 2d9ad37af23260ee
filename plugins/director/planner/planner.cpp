// Translates between a director's world and the search's steps and scales.
#include "planner.hpp"

#include <algorithm>

namespace tumult::director {
namespace {

/// The usual search for one decision, counted in plans played.
constexpr double usual_work = 100;
/// The share of that which goes to revising a plan.
constexpr double work_to_revise = 0.35;
/// How many plans of up to four metrics may be played for each second that a tick lasts: 50 at 60 ticks a second.
constexpr double work_per_second = 3000;

/// How much less each step matters than the one before, as the forecast grows less sure.
constexpr float patience = 0.985F;

// Prices, in the cost of one step at one unit from the goal.
constexpr double least_price = 0.02;
constexpr double price_of_taste = 0.06;
constexpr double price_of_repeating = 0.04;
constexpr double price_of_familiarity = 0.08;
constexpr double price_of_low_weight = 0.2;

/// Rounds begin alike and then part by themselves, so until this many events are sent variety may overrule the plan,
/// at up to this cost.
constexpr std::size_t opening_events = 5;
constexpr double opening_leeway = 1.5;
constexpr double idle_disfavour = 0.5;
/// The most needless harm, in scales, that variety may add.
constexpr double most_harm_for_variety = 0.2;

/// A set piece is an event that most beats refuse. Until a round has had it, up to this share of the good that it
/// would do is counted twice, or ordinary events, which can be started sooner, would always take its place.
constexpr double set_piece_bonus = 0.5;

// The variance of an occurrence's size: what is always left, and what a designer's guess adds.
constexpr double risk_of_luck = 0.03;
constexpr double risk_of_guess = 0.07;

/// Keeps squares of wild amounts within a float.
float bounded(double amount) { return static_cast<float>(std::clamp(amount, -1e12, 1e12)); }

}  // namespace

Planner::Planner(const DecisionContext& context, Learner& learner, Stories& stories)
    : context_(context),
      learner_(learner),
      stories_(stories),
      planned_events_(context.directors.hidden<std::array<Symbol, EventPlan::longest>>("planned_events",
                                                                                       "What it has in mind", "event")),
      planned_ticks_(context.directors.hidden<std::array<Tick, EventPlan::longest>>("planned_ticks", "For when")),
      planned_sizes_(context.directors.hidden<std::array<double, EventPlan::longest>>("planned_sizes", "How big")),
      search_(problem_) {
  float discount = 1;
  for (float& each : problem_.discount) each = std::exchange(discount, discount * patience);
}

void Planner::connect(const Setup& setup) {
  // Prices must keep their weight when scales are far from the size of events, as when none is given.
  double log_units = 0;
  for (std::uint32_t metric = 0; metric < context_.metrics.size(); ++metric) {
    log_units += math::log(context_.model.trend(metric).unit / context_.metrics[metric].scale);
  }
  unit_cost_ = math::exp(2 * log_units / std::max(1U, context_.metrics.size()));
  for (std::size_t span = 0; span < spans; ++span) {
    shares_[span] = context_.model.arriving(span_edges[span], span_edges[span + 1]);
  }

  const double work = usual_work * context_.settings.effort;
  const double dearness = std::ceil(static_cast<double>(context_.metrics.size()) / lanes);
  const double wanted = std::ceil(work * dearness / (work_per_second * setup.to_seconds(1)));
  slices_ =
      static_cast<std::uint32_t>(std::clamp(wanted, 1.0, std::min(1e6, static_cast<double>(context_.settings.every))));
  slice_work_ = work / slices_;

  for (const Candidate& candidate : context_.candidates.all()) {
    int refusing = 0;
    for (const ExpectedBeat& beat : stories_.beats()) {
      // A beat that refuses every event, or every harmful one, says nothing of this one.
      if ((beat.flags & (TUMULT_BEAT_QUIET | TUMULT_BEAT_RECOVERY)) == 0)
        refusing += beat.refusal(candidate, false) != nullptr ? 1 : -1;
    }
    set_pieces_.push_back(refusing > 0);
  }
}

float Planner::posed(std::uint32_t metric, double amount) const {
  return bounded((amount - beliefs_[metric].rest) / context_.metrics[metric].scale);
}

int Planner::whole_steps(Tick ticks) const {
  return static_cast<int>(std::clamp(std::ceil(context_.model.steps(ticks)), 0.0, double{horizon}));
}

void Planner::pose_drift(const Decision& decision) {
  const Metrics& metrics = context_.metrics;
  learner_.beliefs(decision.row, learner_.party().factor(decision.row, Party::recovery), beliefs_);
  problem_.reset(metrics.size());
  for (std::uint32_t metric = 0; metric < metrics.size(); ++metric) {
    const MetricDefinition& definition = metrics[metric];
    const Trend& trend = context_.model.trend(metric);
    MetricEstimate& belief = beliefs_[metric];
    if (definition.is_sum()) belief.rest = 0;
    for (const std::uint32_t part : definition.parts) {
      belief.rest += beliefs_[part].rest;
      problem_.sums.push_back({part, metric, bounded(metrics[part].scale / definition.scale)});
    }
    if (definition.limit != math::infinity) problem_.limits.push_back({metric, posed(metric, definition.limit)});
    if (definition.is_sum()) continue;
    problem_.level[metric] = posed(metric, belief.level);
    problem_.steady[metric] = bounded(belief.drift[steady] / definition.scale);
    problem_.keep[metric] = bounded(std::clamp(1 + belief.drift[proportional], 0.0, 1.02));
    problem_.finite[metric] = bounded(belief.drift[finite]);
    problem_.knee[metric] = bounded(trend.knee / definition.scale);
    problem_.floor[metric] = posed(metric, belief.floor);
    problem_.ceiling[metric] = posed(metric, definition.high);
    for (std::size_t each = 0; each < trend.sources.size(); ++each) {
      const double share = belief.drift[first_source + each] * metrics[trend.sources[each]].scale / definition.scale;
      if (share != 0) problem_.add_feed({trend.sources[each], metric, bounded(share)});
    }
  }
}

void Planner::pose_goals(const Call& call) {
  for (int step = 0; step < horizon; ++step) {
    context_.stories.goal_at(call.to_seconds((step + 1) * context_.model.step()), goal_);
    const auto wanted = std::count_if(goal_.begin(), goal_.end(), [](const Band& band) { return band.wanted; });
    for (std::uint32_t metric = 0; metric < goal_.size() && wanted > 0; ++metric) {
      const std::size_t cell = step * problem_.width + metric;
      const Band& band = goal_[metric];
      const double weight = band.wanted ? 1.0 / static_cast<double>(wanted) : context_.settings.harm;
      if (!band.wanted && context_.metrics[metric].is_sum()) continue;
      problem_.weight[cell] = problem_.discount[step] * static_cast<float>(weight);
      problem_.low[cell] = posed(metric, band.low);
      problem_.high[cell] = band.wanted ? posed(metric, band.high) : 0;
    }
  }
}

void Planner::pose_occurrence(const Decision& decision, std::uint32_t event, double size, double age) {
  const Strengths& strengths = learner_.strengths();
  const Dependence line = strengths.dependence(decision.director, event);
  const double level = beliefs_.empty() ? 0 : beliefs_[line.metric].level - beliefs_[line.metric].rest;
  size *= age > 0 ? strengths.apparent(decision.director, event)
                  : strengths.party_factor(decision.row, event) * line.at(level);
  int steps = 0;
  std::array<Spans, horizon> shares{};
  for (; steps < horizon && age + steps < reach + 1; ++steps)
    shares[steps] = context_.model.arriving(age + steps, age + steps + 1);
  for (std::uint32_t metric = 0; metric < context_.metrics.size(); ++metric) {
    const auto amounts =
        context_.metrics[metric].is_sum() ? std::nullopt : learner_.amounts(decision.director, event, metric);
    double rate = 0;
    for (int step = 0; amounts && step < steps; ++step) {
      const double next = size * dot(*amounts, shares[step]) / context_.metrics[metric].scale;
      problem_.in_flight[step * problem_.width + metric] += bounded(next - std::exchange(rate, next));
    }
  }
}

void Planner::pose_arriving(const Call& call, const Decision& decision) {
  for (const Start& start : decision.recent) {
    const double age = context_.model.steps(call.tick() - start.tick);
    if (age < reach) pose_occurrence(decision, start.event, start.magnitude, age);
  }
  // A follow-up will be sent whatever the goal, at its first chance, so the plan must leave room for its effect.
  for (std::uint32_t event = 0; event < context_.candidates.size(); ++event) {
    const Gate& gate = decision.gates[event];
    if (gate.awaited == TUMULT_NEVER) continue;
    const Candidate& candidate = context_.candidates[event];
    const Tick opens = gate.shut == nullptr || gate.opens == TUMULT_NEVER ? 0 : gate.opens;
    const int due = std::max(1, whole_steps(std::max(gate.awaited, opens) - call.tick()));
    const Steps chances = allowed_steps(call, candidate, candidate.harmful) & steps_between(due, horizon);
    // One whose cast is kept for it is refused for want of a cast until it is due.
    const bool may_come = gate.opens < TUMULT_NEVER || std::string_view(gate.shut->reason) == refusals::cast.reason;
    if (chances != 0 && may_come)
      pose_occurrence(decision, event, gate.magnitude, -(std::countr_zero(chances) + whole_steps(candidate.warning)));
  }
}

bool Planner::pose_pushes(const Decision& decision, std::uint32_t event, double size) {
  const bool unseen = learner_.watched(decision.director, event) == 0;
  const double strength = size * learner_.strengths().party_factor(decision.row, event);
  double harm = 0;
  for (std::uint32_t metric = 0; metric < context_.metrics.size(); ++metric) {
    const bool expected = context_.candidates[event].declared[metric] != 0 || context_.model.taught(event, metric);
    if (context_.metrics[metric].is_sum() || (unseen && !expected)) continue;
    const auto amounts = learner_.amounts(decision.director, event, metric);
    if (!amounts) continue;
    const double factor = strength / context_.metrics[metric].scale;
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

Steps Planner::allowed_steps(const Call& call, const Candidate& candidate, bool harmful) const {
  const double step = call.to_seconds(context_.model.step());
  const auto step_at = [step](double seconds) {
    return static_cast<int>(std::clamp(std::ceil(seconds / step), 0.0, double{horizon}));
  };
  Steps allowed = steps_between(0, horizon - whole_steps(candidate.warning));
  for (const ExpectedBeat& beat : context_.stories.beats()) {
    if (beat.refusal(candidate, harmful) == nullptr) continue;
    const double warning = call.to_seconds(candidate.warning);
    allowed &= ~steps_between(step_at(beat.from), step_at(beat.until));
    allowed &= ~steps_between(step_at(beat.from - warning), step_at(beat.until - warning));
  }
  return allowed;
}

Refusal Planner::pose_option(const Call& call, const Decision& decision, std::uint32_t event, double size) {
  const Candidate& candidate = context_.candidates[event];
  const Gate& gate = decision.gates[event];
  PlanOption option{.event = event,
                    .size = size,
                    .credits = decision.purse ? bounded(size * candidate.cost) : 0,
                    .warning = whole_steps(candidate.warning),
                    .spacing = whole_steps(candidate.spacing),
                    .left = gate.left,
                    .first_push = static_cast<std::uint32_t>(problem_.pushes.size())};
  if (const Dependence line = learner_.strengths().dependence(decision.director, event); line.slope != 0) {
    option.depends_on = line.metric;
    option.base = bounded(line.base);
    option.slope = bounded(line.slope * context_.metrics[line.metric].scale);
  }
  const bool harmful = pose_pushes(decision, event, size) || candidate.harmful;
  option.last_push = static_cast<std::uint32_t>(problem_.pushes.size());
  Refusal refused = decision.ratings[event].refused;
  if (refused == nullptr && size > gate.magnitude) refused = &refusals::credits;
  const int first = std::max(refused != nullptr ? 1 : 0, whole_steps(gate.opens - call.tick()));
  option.allowed = allowed_steps(call, candidate, harmful) & steps_between(first, horizon);
  if (refused == nullptr && (option.allowed & 1U) == 0) {
    refused = option.warning == horizon ? &refusals::long_warning : &refusals::seen_to_harm;
  }
  problem_.options.push_back(option);
  if (refused == nullptr && search_.breaks_a_limit(static_cast<std::uint32_t>(problem_.options.size() - 1))) {
    refused = &refusals::limit;
    problem_.options.back().allowed &= ~Steps{1};
  }
  return refused;
}

void Planner::pose_options(const Call& call, Decision& decision) {
  // The gap that will be drawn next stands for all, as the near future matters most.
  const double gap_share = context_.directors.coming_gap_share(decision.row, decision.recent);
  problem_.gap = std::max(1, whole_steps(decision.pacing->gap.at(gap_share)));
  const Purse purse = decision.purse.value_or(Purse{});
  problem_.credits = bounded(purse.credits);
  problem_.income = bounded(purse.income * call.to_seconds(context_.model.step()));
  problem_.most_credits = bounded(purse.most);
  for (std::uint32_t event = 0; event < context_.candidates.size(); ++event) {
    const Candidate& candidate = context_.candidates[event];
    const Gate& gate = decision.gates[event];
    if (gate.opens == TUMULT_NEVER || !(decision.weights[event] > 0)) continue;
    // An event that can be cut down is weighed at a few sizes, so that a small one now can leave credits for later.
    const double full = decision.purse ? decision.full_sizes[event] : gate.magnitude;
    const double least = candidate.smallest(full);
    std::array sizes{least, candidate.cut_to(full, (least + full) / 2), std::min(gate.magnitude, full), full};
    std::sort(sizes.begin(), sizes.end());
    const Refusal refused = pose_option(call, decision, event, least);
    for (std::size_t each = 1; each < sizes.size(); ++each) {
      if (sizes[each] > sizes[each - 1]) pose_option(call, decision, event, sizes[each]);
    }
    decision.ratings[event].refused = refused;
  }
}

/// How far an event is out of fashion in this round, from 0 to 1. It is drawn again each time that the event is sent.
double Planner::disfavour(const Decision& decision, std::uint32_t event) const {
  return context_.directors.luck(decision.row, context_.candidates[event].name + decision.gates[event].count);
}

/// Prices decide between events that would do about as well. None is negative, so nothing is sent for its price alone.
void Planner::set_prices(const Decision& decision) {
  float cheapest = std::numeric_limits<float>::max();
  for (PlanOption& option : problem_.options) {
    const std::uint32_t count = decision.gates[option.event].count;
    const double watched = learner_.watched(decision.director, option.event);
    const double sameness = price_of_taste * disfavour(decision, option.event) +
                            price_of_repeating * std::min(count, 4U) + price_of_familiarity * watched / (watched + 1);
    option.price = bounded(std::sqrt(context_.settings.variety) * sameness -
                           price_of_low_weight * math::log(decision.weights[option.event]));
    if (set_pieces_[option.event] && count == 0 && context_.settings.variety > 0) {
      const double favour = 1 - disfavour(decision, option.event);
      option.bonus = bounded(set_piece_bonus * favour * std::min(1.0, decision.weights[option.event]));
    }
    const double experience = watched + (context_.model.taught(option.event) ? 2 : 0);
    option.risk = bounded(risk_of_luck + risk_of_guess / ((experience + 1) * (experience + 1)));
    cheapest = std::min(cheapest, option.price);
  }
  for (PlanOption& option : problem_.options)
    option.price = bounded(unit_cost_ * (option.price - cheapest + least_price));
}

std::span<const PlanPick> Planner::recall(const Call& call, Row director) {
  recalled_.clear();
  for (std::size_t each = 0; each < EventPlan::longest; ++each) {
    const auto event = context_.candidates.find(planned_events_.read()[director][each]);
    if (!event) continue;
    const double size = planned_sizes_.read()[director][each];
    const auto unlike = [&](const PlanOption& option) {
      return option.event == event ? std::abs(option.size - size) : math::infinity;
    };
    const auto found =
        std::min_element(problem_.options.begin(), problem_.options.end(),
                         [&](const PlanOption& left, const PlanOption& right) { return unlike(left) < unlike(right); });
    if (found == problem_.options.end() || found->event != event) continue;
    recalled_.push_back({static_cast<std::uint32_t>(found - problem_.options.begin()),
                         whole_steps(planned_ticks_.read()[director][each] - call.tick())});
  }
  return recalled_;
}

/// An event's declared harm, in scales, to metrics that no beat in sight has a goal for.
double Planner::needless_harm(std::uint32_t event) const {
  const std::vector<double>& harms = context_.candidates[event].declared;
  double total = 0;
  for (std::uint32_t metric = 0; metric < harms.size(); ++metric) {
    if (!aimed_at_[metric] && !context_.metrics[metric].is_sum())
      total += std::max(0.0, harms[metric]) / context_.metrics[metric].scale;
  }
  return total;
}

std::optional<std::uint32_t> Planner::varied_opening(const Decision& decision, float least_cost) {
  if (decision.recent.size() >= opening_events) return std::nullopt;
  aimed_at_.assign(context_.metrics.size(), false);
  for (const ExpectedBeat& beat : context_.stories.beats()) {
    for (const tumult_aim& aim : beat.aims) aimed_at_[aim.metric] = true;
  }
  const double leeway = unit_cost_ * opening_leeway * std::sqrt(context_.settings.variety);
  double best = least_cost + leeway * (decision.chosen ? disfavour(decision, *decision.chosen) : idle_disfavour);
  const double most_harm = most_harm_for_variety + (decision.chosen ? needless_harm(*decision.chosen) : 0);
  std::optional<std::uint32_t> varied;
  for (std::uint32_t index = 0; index < problem_.options.size(); ++index) {
    const std::uint32_t event = problem_.options[index].event;
    const double score = decision.ratings[event].score + leeway * disfavour(decision, event);
    if (best_options_[event] != index || !(score < best)) continue;
    if (needless_harm(event) > most_harm || !search_.serves(index)) continue;
    best = score;
    varied = index;
  }
  return varied;
}

bool Planner::foresee_exits(const Call& call, const Decision& decision) {
  const auto beats = stories_.beats();
  if (std::all_of(beats.begin(), beats.end(), [](const ExpectedBeat& beat) { return beat.exits.empty(); }))
    return false;
  const Forecast& forecast = search_.forecast(recall(call, decision.row));
  const auto leaves = [&](const ExpectedBeat& beat, int step) {
    std::optional<bool> all_better;
    for (const tumult_exit& exit : beat.exits) {
      const float over = forecast.level(step, exit.metric) - posed(exit.metric, exit.level);
      if (exit.above != 0 && over > 0) return true;
      if (exit.above == 0) all_better = all_better.value_or(true) && over < 0;
    }
    return all_better.value_or(false);
  };
  bool any = false;
  for (std::size_t beat = 0; beat < beats.size(); ++beat) {
    for (int step = std::max(0, whole_steps(call.to_ticks(beats[beat].from)) - 1);
         step < horizon && !beats[beat].exits.empty(); ++step) {
      const double seconds = call.to_seconds((step + 1) * context_.model.step());
      if (seconds >= beats[beat].until) break;
      if (seconds < beats[beat].from + std::max(beats[beat].at_least, call.dt()) || !leaves(beats[beat], step))
        continue;
      stories_.end_early(beat, seconds);
      any = true;
    }
  }
  return any;
}

EventPlan Planner::search(const Call& call, Decision& decision) {
  pose_drift(decision);
  pose_arriving(call, decision);
  pose_options(call, decision);
  if (foresee_exits(call, decision)) {
    problem_.options.clear();
    problem_.pushes.clear();
    pose_options(call, decision);
  }
  pose_goals(call);
  set_prices(decision);
  // A plan that was made one measurement ago needs less work than one that has lain through a gap.
  const bool recent = call.tick() - context_.directors.decided_at.read()[decision.row] <= context_.settings.every &&
                      planned_events_.read()[decision.row][0] != Symbol::none && slices_ == 1;
  return search_.run(recall(call, decision.row), slice_work_ * (recent ? work_to_revise : 1),
                     Dice(call, symbol("director.search"), decision.director).word());
}

void Planner::think_ahead(const Call& call, Decision& decision) {
  // The first step has been decided already, so any refusal will do.
  decision.ratings.assign(context_.candidates.size(), {&refusals::under_way});
  note_plan(search(call, decision), decision);
  remember(decision.row, decision.plan);
}

void Planner::choose(const Call& call, Decision& decision) {
  const EventPlan found = search(call, decision);

  // Every open event is tried in the first step, which both scores it and catches what the search missed.
  EventPlan best = search_.opening_with(found, std::nullopt);
  decision.idle_score = best.cost;
  best_options_.assign(context_.candidates.size(), no_row);
  for (std::uint32_t index = 0; index < problem_.options.size(); ++index) {
    const std::uint32_t event = problem_.options[index].event;
    if (decision.ratings[event].refused != nullptr || (problem_.options[index].allowed & 1U) == 0) continue;
    const EventPlan plan = search_.opening_with(found, index);
    if (best_options_[event] != no_row && !(plan.cost < decision.ratings[event].score)) continue;
    best_options_[event] = index;
    decision.gates[event].magnitude = problem_.options[index].size;
    decision.ratings[event].score = plan.cost;
    if (!(plan.cost < best.cost)) continue;
    best = plan;
    decision.chosen = event;
  }
  if (const auto varied = varied_opening(decision, best.cost)) {
    best = search_.opening_with(found, varied);
    decision.chosen = problem_.options[*varied].event;
  }
  note_plan(best, decision);
}

void Planner::note_plan(const EventPlan& plan, Decision& decision) const {
  const Tick first_step = context_.directors.measured_at.read()[decision.row];
  decision.plan.reserve(EventPlan::longest);
  for (const PlanPick& pick : plan.all()) {
    const PlanOption& option = problem_.options[pick.option];
    if (pick.step > 0)
      decision.plan.push_back({option.event, first_step + pick.step * context_.model.step(), option.size});
  }
}

void Planner::remember(Row director, std::span<const Planned> plan) const {
  for (std::size_t each = 0; each < EventPlan::longest; ++each) {
    planned_events_[director][each] = each < plan.size() ? context_.candidates[plan[each].event].key() : Symbol::none;
    planned_ticks_[director][each] = each < plan.size() ? plan[each].tick : 0;
    planned_sizes_[director][each] = each < plan.size() ? plan[each].size : 0;
  }
}

}  // namespace tumult::director
