// Follows a party through its round, and learns how parties vary.
#include "party.hpp"

#include <algorithm>

namespace tumult::director {
namespace {

// What is assumed of parties before any has been seen: one that is hurt less probably recovers faster.
constexpr double first_party_variance = 0.1;
constexpr double first_party_covariance = -0.05;
/// The first party has no usual one to differ from. What it shows is learned as the game's, and should not count twice.
constexpr double share_in_first_round = 0.3;
/// The variance that a trait gains in each step.
constexpr double party_change = 5e-5;
/// The least that the latest round counts for among all rounds.
constexpr double least_round_weight = 0.15;
/// The furthest from zero that a trait's logarithm is believed to be.
constexpr double furthest_trait = 2;

}  // namespace

double Party::weight_of_round(Row director) const {
  return std::max(least_round_weight, 1 / (rounds_.read()[director] + 1));
}

double Party::usual_factor(Row director, Trait trait) const {
  const double earlier = usual_.read()[director][trait];
  return math::exp(earlier + weight_of_round(director) * (traits_.read()[director][trait] - earlier));
}

void Party::begin_round(Row director, bool taught) const {
  Pair& usual = usual_[director];
  Pair& spread = spread_[director];
  if (rounds_[director] == 0) {
    spread.fill(first_party_variance);
    together_[director] = first_party_covariance;
  }
  if (std::exchange(observed_[director], false)) {
    const Pair apart{traits_[director][harm] - usual[harm], traits_[director][recovery] - usual[recovery]};
    const double weight = weight_of_round(director);
    // One round says where parties lie, but nothing of how they differ.
    const double spread_weight = rounds_[director] > 0 ? weight : 0;
    for (const Trait trait : {harm, recovery}) {
      usual[trait] += weight * apart[trait];
      spread[trait] += spread_weight * (apart[trait] * apart[trait] + variance_[director][trait] - spread[trait]);
    }
    together_[director] +=
        spread_weight * (apart[harm] * apart[recovery] + covariance_[director] - together_[director]);
    ++rounds_[director];
  }
  traits_[director] = usual;
  const double share = rounds_[director] > 0 || taught ? 1 : share_in_first_round;
  variance_[director] = {share * spread[harm], share * spread[recovery]};
  covariance_[director] = share * together_[director];
}

void Party::age(Row director, double steps) const {
  for (double& variance : variance_[director]) variance = std::min(1.0, variance + party_change * steps);
}

void Party::observe(Row director, Trait trait, double score, double information) const {
  if (information == 0) return;
  observed_[director] = true;
  Pair& variance = variance_[director];
  Pair with_trait{covariance_[director], covariance_[director]};
  with_trait[trait] = variance[trait];
  const double gain = 1 / (1 + variance[trait] * information);
  for (const Trait each : {harm, recovery}) {
    double& estimate = traits_[director][each];
    estimate = std::clamp(estimate + gain * with_trait[each] * score, -furthest_trait, furthest_trait);
    variance[each] -= gain * information * with_trait[each] * with_trait[each];
  }
  covariance_[director] -= gain * information * with_trait[harm] * with_trait[recovery];
}

}  // namespace tumult::director
