// Passes time for agents without ticks: through a skip of the calendar, or for someone who was out of sight.
//
// It goes in steps. One who is using a spot goes on using it. One who looks after a need visits, whenever it reaches
// its trigger, the spot that it would have chosen. The stock and the effects are seen to at once, but the relief takes
// as long as it would have done: a meal that took no time would bring the next one forward.
#pragma once

#include "resolver.hpp"

namespace tumult::needs {

class CatchUp {
 public:
  CatchUp(Setup& setup, const NeedsState& state, SpotFinder& finder, ClaimResolver& resolver);
  void connect(Setup& setup);

  /// Inherit it to call `out_of_sight` and `leave_sight`.
  tumult_scope* scope() const { return scope_; }
  /// As the needs' interface describes.
  void out_of_sight(const Call& call, Rows rows, const double* seconds) {
    pass(call, rows, seconds, SpotRole::visit_unseen);
  }
  /// Turns a use that is under way into a visit, which goes on out of sight.
  void leave_sight(const Call& call, Row row);

 private:
  void skip(const Call& call, double seconds);
  void pass(const Call& call, Rows rows, const double* seconds, SpotRole role);
  std::uint32_t steps_for(const Call& call);
  void rise(const Call& call, std::uint32_t step);
  void go_on_using(const Call& call, std::size_t at);
  void go_on_visiting(const Call& call, std::size_t at);
  void finish_visits(const Call& call) const;
  void look_after(const Call& call, std::size_t at, const Need& need, SpotRole role);
  NeedSet go_on_staying(const Call& call, std::size_t at, NeedSet cared_for, SpotRole role);
  void stay_on(const Call& call, std::size_t at, std::size_t kind, Row spot, double seconds);
  double take_portions(const Call& call, std::size_t at, Row spot, std::size_t kind, double seconds);
  void run(const Call& call, std::size_t at, const Effects& effects);
  void relieve(const Call& call, std::size_t at, const SpotKind& kind, double seconds);
  void store(std::size_t at) const;
  std::size_t cell(const Need& need, std::size_t at) const {
    return static_cast<std::size_t>(&need - needs_.data()) * rows_.size() + at;
  }

  const NeedsState& state_;
  const std::vector<Need>& needs_ = state_.levels.all;
  const SpotClaims& claims_ = state_.claims;
  const Spots& spots_ = state_.spots;
  SpotFinder& finder_;
  ClaimResolver& resolver_;
  tumult_scope* scope_;
  Read<Symbol> tree_;
  Write<Symbol> visited_;  ///< With no calendar these are false, and a visit takes no time.
  Write<float> visit_left_;
  std::optional<NeedRates> need_rates_;
  std::vector<Row> everyone_;
  std::vector<double> skipped_seconds_;
  std::vector<Row> rows_;
  std::vector<double> spans_;   ///< The seconds of one step, for each of `rows_`.
  std::vector<double> levels_;  ///< Need by need. Within a step they may pass their bounds.
  std::vector<float> rates_;
  std::vector<float> rates_after_;
  double visiting_ = 0;   ///< How much of this step the present agent has spent on an earlier visit.
  bool staying_ = false;  ///< Whether it spends the rest at a spot that cannot bring its need down.
  std::uint32_t draw_ = 0;
};

}  // namespace tumult::needs
