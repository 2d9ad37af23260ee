// The rules that bind every policy, and the two simple policies.
#include "decision.hpp"

#include <algorithm>

namespace tumult::director {
namespace {

/// A metric with the declared harm that is still on its way.
double heading_for(const Call& call, const Knowledge& known, const Decision& decision, std::uint32_t metric) {
  double amount = decision.measured[metric];
  for (const Start& start : decision.recent) {
    const double harm = std::max(0.0, known.deck[start.event].declared[metric]) * start.magnitude;
    amount += harm * dot(usual_arrival, known.model.arriving(known.model.steps(call.tick() - start.tick), reach));
  }
  return amount;
}

void draw_among(const Call& call, Decision& decision, std::span<const double> weights) {
  const auto picked = pick_weighted(weights, Dice(call, symbol("director.choice"), decision.director).uniform());
  if (picked) decision.chosen = static_cast<std::uint32_t>(*picked);
}

}  // namespace

double distance(const Gauges& gauges, const Decision& decision, std::span<const double> effect, double size) {
  double total = 0;
  for (std::uint32_t metric = 0; metric < gauges.size(); ++metric) {
    const double amount = decision.measured[metric] + (effect.empty() ? 0 : size * effect[metric]);
    const double miss = decision.goal[metric].miss(amount) / gauges[metric].scale;
    total += miss * miss;
  }
  return total;
}

void screen(const Call& call, const Knowledge& known, Decision& decision) {
  decision.candidates.assign(known.deck.size(), {});
  for (std::uint32_t event = 0; event < known.deck.size(); ++event) {
    const Card& card = known.deck[event];
    const char*& refused = decision.candidates[event].refused;
    refused = decision.gates[event].shut;
    if (refused == nullptr && !(decision.weights[event] > 0)) refused = "its weight is 0";
    if (refused == nullptr) refused = known.outlook.refusal_at(0, card, card.harmful);
    if (refused == nullptr && known.outlook.refusal_at(call.to_seconds(card.warning), card, card.harmful) != nullptr) {
      refused = "its warning would end in a beat that refuses it";
    }
  }
  for (std::uint32_t metric = 0; metric < known.gauges.size(); ++metric) {
    if (known.gauges[metric].limit == math::infinity) continue;
    const double room = known.gauges[metric].limit - heading_for(call, known, decision, metric);
    for (std::uint32_t event = 0; event < known.deck.size(); ++event) {
      const double rise = known.deck[event].declared[metric] * decision.gates[event].magnitude;
      const char*& refused = decision.candidates[event].refused;
      if (refused == nullptr && rise > 0 && rise > room) refused = past_a_limit;
    }
  }
}

bool choose_overdue(const Call& call, const Knowledge& known, Decision& decision) {
  for (const Value timer : decision.style->force_after) {
    Tick last = known.roster.round_began.read()[decision.row];
    bool any_open = false;
    for (std::uint32_t event = 0; event < known.deck.size(); ++event) {
      if (!known.deck[event].answers_to(timer.key())) continue;
      last = std::max(last, decision.gates[event].last);
      any_open = any_open || decision.candidates[event].refused == nullptr;
    }
    if (!any_open || call.tick() - last < call.to_ticks(timer.number())) continue;
    for (std::uint32_t event = 0; event < known.deck.size(); ++event) {
      const char*& refused = decision.candidates[event].refused;
      if (refused == nullptr && !known.deck[event].answers_to(timer.key())) refused = "another is overdue";
    }
    decision.overdue = timer.key();
    choose_by_lottery(call, decision);
    return true;
  }
  return false;
}

void choose_greedily(const Call& call, const Knowledge& known, Decision& decision) {
  decision.idle_score = distance(known.gauges, decision);
  std::vector<std::pair<double, std::uint32_t>> helping;
  for (std::uint32_t event = 0; event < known.deck.size(); ++event) {
    Candidate& candidate = decision.candidates[event];
    if (candidate.refused != nullptr) continue;
    candidate.score = distance(known.gauges, decision, known.deck[event].declared, decision.gates[event].magnitude);
    if (candidate.score < decision.idle_score) helping.emplace_back(candidate.score, event);
  }
  if (helping.empty()) return;
  std::sort(helping.begin(), helping.end());
  // Events that tie with the last of the best are drawn among too, or the first by name would always win.
  const double worst = helping[std::min(known.settings.pick_from, helping.size()) - 1].first;
  std::vector<double> weights(known.deck.size());
  for (const auto& [score, event] : helping) weights[event] = score <= worst ? decision.weights[event] : 0;
  draw_among(call, decision, weights);
}

void choose_by_lottery(const Call& call, Decision& decision) {
  decision.lottery = true;
  double total = 0;
  for (std::size_t event = 0; event < decision.weights.size(); ++event) {
    if (decision.candidates[event].refused != nullptr) decision.weights[event] = 0;
    total += decision.weights[event];
  }
  if (total == 0) return;
  for (std::size_t event = 0; event < decision.weights.size(); ++event) {
    decision.candidates[event].score = decision.weights[event] / total;
  }
  draw_among(call, decision, decision.weights);
}

}  // namespace tumult::director
