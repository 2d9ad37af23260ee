// The policy `planner`: poses what is known as a problem, searches it, and acts on the first step of the best plan.
#pragma once

#include "learner.hpp"
#include "search.hpp"

namespace tumult::director {

class Planner {
 public:
  Planner(const DecisionContext& context, Learner& learner, Stories& stories);

  /// Once the stories have been surveyed.
  void connect(const Setup& setup);

  /// Over how many ticks the search for one decision is spread. The decision's own tick is the last.
  std::uint32_t slices() const { return slices_; }
  /// Does one slice of the search for the next decision, and remembers the plan that it comes to.
  void think_ahead(const Call& call, Decision& decision);
  void choose(const Call& call, Decision& decision);
  /// Keeps a plan for the next search to start from.
  void remember(Row director, std::span<const Planned> plan) const;

 private:
  /// Poses the problem, and does one slice of the search from the remembered plan.
  EventPlan search(const Call& call, Decision& decision);
  /// Puts a plan's later events in the decision.
  void note_plan(const EventPlan& plan, Decision& decision) const;
  void pose_drift(const Decision& decision);
  void pose_goals(const Call& call);
  void pose_arriving(const Call& call, const Decision& decision);
  /// Adds the rest of an occurrence that is `age` steps old, or that will start in as many if that is negative.
  void pose_occurrence(const Decision& decision, std::uint32_t event, double size, double age);
  void pose_options(const Call& call, Decision& decision);
  /// Adds an event's pushes, and says whether it has been seen to do more harm than good.
  bool pose_pushes(const Decision& decision, std::uint32_t event, double size);
  /// Adds an event at one size, and says why that may not be chosen now, if it may not.
  Refusal pose_option(const Call& call, const Decision& decision, std::uint32_t event, double size);
  Steps allowed_steps(const Call& call, const Candidate& candidate, bool harmful) const;
  double needless_harm(std::uint32_t event) const;
  double disfavour(const Decision& decision, std::uint32_t event) const;
  /// An option that is nearly as good as the best and more in fashion, early in a round.
  std::optional<std::uint32_t> varied_opening(const Decision& decision, float least_cost);
  /// Cuts short the beats whose exits the last plan would reach, and says whether there were any.
  bool foresee_exits(const Call& call, const Decision& decision);
  void set_prices(const Decision& decision);
  std::span<const PlanPick> recall(const Call& call, Row director);

  float posed(std::uint32_t metric, double amount) const;
  int whole_steps(Tick ticks) const;

  const DecisionContext& context_;
  Learner& learner_;
  Stories& stories_;
  Write<std::array<Symbol, EventPlan::longest>> planned_events_;
  Write<std::array<Tick, EventPlan::longest>> planned_ticks_;
  Write<std::array<double, EventPlan::longest>> planned_sizes_;
  std::vector<std::uint32_t> best_options_;  ///< For each event, the size that would open the best plan.
  std::vector<bool> set_pieces_;             ///< For each event, whether most beats refuse it.
  std::vector<bool> aimed_at_;               ///< For each metric, whether a beat in sight has a goal for it.
  std::vector<MetricEstimate> beliefs_;
  std::vector<Band> goal_;
  std::vector<PlanPick> recalled_;
  std::array<Spans, spans + 1> shares_{};  ///< Of the model's spans in each of the search's, and none after them.
  double unit_cost_ = 1;
  double slice_work_ = 0;
  std::uint32_t slices_ = 1;
  Problem problem_;
  PlanSearch search_;
};

}  // namespace tumult::director
