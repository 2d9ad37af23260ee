// The policy `planner`: poses what is known as a problem, searches it, and acts on the first step of the best plan.
#pragma once

#include "learner.hpp"
#include "search.hpp"

namespace tumult::director {

class Planner {
 public:
  Planner(const Knowledge& known, Learner& learner);

  void choose(const Call& call, Decision& decision);
  /// Keeps a plan for the next search to start from.
  void remember(Row director, std::span<const Planned> plan) const;

 private:
  void pose_drift(const Decision& decision);
  void pose_goals(const Call& call);
  void pose_flights(const Call& call, const Decision& decision);
  void pose_options(const Call& call, Decision& decision);
  /// Adds an event's pushes, and says whether it has been seen to do more harm than good.
  bool pose_pushes(const Decision& decision, std::uint32_t event);
  Steps allowed_steps(const Call& call, const Card& card, bool harmful) const;
  double needless_harm(std::uint32_t event) const;
  double whim(const Decision& decision, std::uint32_t event) const;
  /// An option that is nearly as good as the best and more in fashion, early in a round.
  std::optional<std::uint32_t> fancy(const Decision& decision, float least_cost);
  void set_prices(const Decision& decision);
  std::span<const Pick> recall(const Call& call, Row director);

  float posed(std::uint32_t metric, double amount) const;
  int whole_steps(Tick ticks) const;

  const Knowledge& known_;
  Learner& learner_;
  Write<std::array<Symbol, Plan::longest>> planned_events_;
  Write<std::array<Tick, Plan::longest>> planned_ticks_;
  std::vector<Belief> beliefs_;
  std::vector<Band> goal_;
  std::vector<Pick> recalled_;
  std::array<Spans, spans + 1> shares_{};  ///< Of the model's spans in each of the search's, and none after them.
  double unit_cost_ = 1;
  Problem problem_;
  Search search_;
};

}  // namespace tumult::director
