// Looks for the cheapest plan by tearing out a stretch of the best so far and filling it again.
//
// Trying every event at every step would take too long. The cost is nearly quadratic in what an event adds, so its
// slope and curvature rank them all at once, and only the most promising few are played through exactly. The search
// stops after a fixed amount of work, never by the clock, so a run repeats.
#pragma once

#include "forecast.hpp"

namespace tumult::director {

class PlanSearch {
 public:
  explicit PlanSearch(const Problem& problem) : problem_(problem), forecast_(problem) {}

  /// Improves on what still fits of an earlier plan. `work` is counted in plans played.
  EventPlan run(std::span<const PlanPick> earlier, double work, std::uint64_t luck);
  /// How the game would go under what still fits of an earlier plan. It lasts until the next plan is played.
  const Forecast& forecast(std::span<const PlanPick> earlier);
  /// What still fits of a plan once its first step is given to an option, or to none.
  EventPlan opening_with(const EventPlan& plan, std::optional<std::uint32_t> option);
  /// Whether an option chosen now, with nothing after it, does better than nothing at all.
  bool serves(std::uint32_t option);
  /// Whether an option chosen now would leave a metric above its limit, and higher than otherwise.
  bool breaks_a_limit(std::uint32_t option);

 private:
  struct Prospect {
    float gain = 0;
    PlanPick pick;
  };

  using ByStep = std::array<float, horizon + lanes>;

  void measure_curvature();
  void measure_bonuses();
  /// How the cost of the plan whose slopes were last taken would begin to change with an option, at four steps.
  Four slope_of(const PlanOption& option, int first) const;
  /// What could be spent at each step without leaving any of the plan unpaid for.
  ByStep spare_credits(const EventPlan& plan) const;
  bool is_paid_for(const EventPlan& plan) const;
  /// The steps at which an option fits among a plan's picks, if it can be paid for.
  Steps room_for(const EventPlan& plan, std::uint32_t option) const;
  bool add(EventPlan& plan, PlanPick pick) const;
  /// What a pick costs beyond its expected effect.
  float price_of(PlanPick pick, float strength) const;
  void play(EventPlan& plan);
  void rank(const EventPlan& plan, Steps window, bool boldly);
  bool fill(EventPlan& plan, Steps window, bool boldly);
  void rebuild(EventPlan& best);
  void nudge(EventPlan& best);
  int below(int count);

  const Problem& problem_;
  Forecast forecast_;
  std::vector<Forecast::Series> slopes_;
  std::vector<Forecast::Series> weights_;
  std::vector<ByStep> curvature_;
  std::vector<ByStep> bonuses_;
  EventPlan played_;  ///< The plan that the forecast holds, during a run.
  std::vector<Prospect> prospects_;
  std::vector<std::uint8_t> in_plan_;
  double work_left_ = 0;
  std::uint64_t luck_ = 0;
};

}  // namespace tumult::director
