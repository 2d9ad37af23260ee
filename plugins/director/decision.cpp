// The rules that bind every policy, and the two simple policies.
#include "decision.hpp"

#include <algorithm>

namespace tumult::director {
namespace {

/// A metric with the declared harm that is still on its way.
double heading_for(const Call& call, const DecisionContext& context, const Decision& decision, std::uint32_t metric) {
  double amount = decision.measured[metric];
  for (const Start& start : decision.recent) {
    const double harm = std::max(0.0, context.candidates[start.event].declared[metric]) * start.magnitude;
    amount += harm * dot(usual_arrival, context.model.arriving(context.model.steps(call.tick() - start.tick), reach));
  }
  return amount;
}

void draw_among(const Call& call, Decision& decision, std::span<const double> weights) {
  const auto picked = pick_weighted(weights, Dice(call, symbol("director.choice"), decision.director).uniform());
  if (picked) decision.chosen = static_cast<std::uint32_t>(*picked);
}

}  // namespace

double distance(const Metrics& metrics, const Decision& decision, std::span<const double> effect, double size) {
  double total = 0;
  for (std::uint32_t metric = 0; metric < metrics.size(); ++metric) {
    const double amount = decision.measured[metric] + (effect.empty() ? 0 : size * effect[metric]);
    const double miss = decision.goal[metric].miss(amount) / metrics[metric].scale;
    total += miss * miss;
  }
  return total;
}

void screen(const Call& call, const DecisionContext& context, Decision& decision) {
  decision.ratings.assign(context.candidates.size(), {});
  for (std::uint32_t event = 0; event < context.candidates.size(); ++event) {
    const Candidate& candidate = context.candidates[event];
    Refusal& refused = decision.ratings[event].refused;
    refused = decision.gates[event].shut;
    if (refused == nullptr && !(decision.weights[event] > 0) && decision.gates[event].awaited > call.tick())
      refused = &refusals::no_weight;
    if (refused == nullptr) refused = context.stories.refusal_at(0, candidate, candidate.harmful);
    if (refused == nullptr &&
        context.stories.refusal_at(call.to_seconds(candidate.warning), candidate, candidate.harmful) != nullptr) {
      refused = &refusals::later_beat;
    }
  }
  for (std::uint32_t metric = 0; metric < context.metrics.size(); ++metric) {
    if (context.metrics[metric].limit == math::infinity) continue;
    const double room = context.metrics[metric].limit - heading_for(call, context, decision, metric);
    for (std::uint32_t event = 0; event < context.candidates.size(); ++event) {
      const double rise = context.candidates[event].declared[metric] * decision.gates[event].magnitude;
      Refusal& refused = decision.ratings[event].refused;
      if (refused == nullptr && rise > 0 && rise > room) refused = &refusals::limit;
    }
  }
}

bool choose_follow_up(const Call& call, Decision& decision) {
  Tick earliest = call.tick() + 1;
  for (std::uint32_t event = 0; event < decision.gates.size(); ++event) {
    if (decision.ratings[event].refused != nullptr || decision.gates[event].awaited >= earliest) continue;
    earliest = decision.gates[event].awaited;
    decision.chosen = event;
  }
  if (!decision.chosen) return false;
  decision.follow_up = decision.lottery = true;
  decision.ratings[*decision.chosen].score = 1;
  return true;
}

bool choose_overdue(const Call& call, const DecisionContext& context, Decision& decision) {
  for (const Value timer : decision.pacing->force_after) {
    const bool game_time = on_calendar(timer);
    Tick last = context.directors.round_began.read()[decision.row] -
                (game_time ? context.directors.skipped.read()[decision.row] : 0);
    bool any_open = false;
    for (std::uint32_t event = 0; event < context.candidates.size(); ++event) {
      if (!context.candidates[event].answers_to(timer.key())) continue;
      last = std::max(last, decision.gates[event].last - (game_time ? decision.gates[event].skipped : 0));
      // A due follow-up is open even with no weight, but the lottery could not draw it.
      any_open = any_open || (decision.ratings[event].refused == nullptr && decision.weights[event] > 0);
    }
    if (!any_open || call.tick() - last < call.to_ticks(timer.number())) continue;
    for (std::uint32_t event = 0; event < context.candidates.size(); ++event) {
      Refusal& refused = decision.ratings[event].refused;
      if (refused == nullptr && !context.candidates[event].answers_to(timer.key())) refused = &refusals::overdue;
    }
    decision.overdue = timer.key();
    choose_by_lottery(call, decision);
    return true;
  }
  return false;
}

void choose_greedily(const Call& call, const DecisionContext& context, Decision& decision) {
  decision.idle_score = distance(context.metrics, decision);
  auto& helping = decision.helping;
  helping.clear();
  helping.reserve(context.candidates.size());
  for (std::uint32_t event = 0; event < context.candidates.size(); ++event) {
    Rating& rating = decision.ratings[event];
    if (rating.refused != nullptr) continue;
    rating.score =
        distance(context.metrics, decision, context.candidates[event].declared, decision.gates[event].magnitude);
    if (rating.score < decision.idle_score) helping.emplace_back(rating.score, event);
  }
  if (helping.empty()) return;
  std::sort(helping.begin(), helping.end());
  // Events that tie with the last of the best are drawn among too, or the first by name would always win.
  const double worst = helping[std::min(context.settings.pick_from, helping.size()) - 1].first;
  std::vector<double>& weights = decision.drawn_among;
  weights.assign(context.candidates.size(), 0);
  for (const auto& [score, event] : helping) weights[event] = score <= worst ? decision.weights[event] : 0;
  draw_among(call, decision, weights);
}

void give_harmless_a_turn(const Call& call, const DecisionContext& context, Decision& decision) {
  const auto harmless = [&](std::uint32_t event) { return context.candidates[event].harmless(); };
  // An event that the goal needs is never put off twice running.
  if (decision.chosen && !decision.recent.empty() && harmless(decision.recent.back().event)) return;
  double total = 0;
  for (std::uint32_t event = 0; event < context.candidates.size(); ++event) {
    if (decision.ratings[event].refused == nullptr) total += decision.weights[event];
  }
  // A director that waits decides at every measurement, and has only a part of a turn to give away each time.
  const auto since = static_cast<double>(call.tick() - context.directors.decided_at.read()[decision.row]);
  const double turns = std::min(1.0, since / static_cast<double>(context.directors.pace.read()[decision.row]));
  double left = total * Dice(call, symbol("director.turn"), decision.director).uniform();
  for (std::uint32_t event = 0; event < context.candidates.size(); ++event) {
    if (!harmless(event) || decision.ratings[event].refused != nullptr) continue;
    left -= turns * decision.weights[event];
    if (left >= 0) continue;
    decision.chosen = event;
    decision.by_turn = true;
    return;
  }
}

void choose_by_lottery(const Call& call, Decision& decision) {
  decision.lottery = true;
  double total = 0;
  for (std::size_t event = 0; event < decision.weights.size(); ++event) {
    if (decision.ratings[event].refused != nullptr) decision.weights[event] = 0;
    total += decision.weights[event];
  }
  if (total == 0) return;
  for (std::size_t event = 0; event < decision.weights.size(); ++event) {
    decision.ratings[event].score = decision.weights[event] / total;
  }
  draw_among(call, decision, decision.weights);
}

}  // namespace tumult::director
