// What must be done one agent at a time: granting spots, taking stock, and running effects.
#pragma once

#include "spot_finder.hpp"
#include "update.hpp"

namespace tumult::needs {

class ClaimResolver {
 public:
  ClaimResolver(Setup& setup, NeedsState& state, const NeedUpdate& update, SpotFinder& finder);
  void connect(Setup& setup);

  /// Inherit it to call the rest, in a serial system or a command.
  tumult_scope* scope() const { return scope_; }
  /// Tells of the end of a use, and runs its effects.
  void stop_using(const Call& call, Row row);
  /// Runs the consequences that are due for these agents.
  void reach_limits(const Call& call, Rows rows, std::uint32_t draw = 0);

  struct KindEffects {
    Program needs_help;
    Effects on_start;
    Effects each_portion;
    Effects on_end;
  };
  const KindEffects& effects_of(std::size_t kind) const { return effects_[kind]; }

 private:
  struct Applicant : ClaimApplicant {
    int rounds = 0;  ///< How often it has gone back into the queue.

    bool operator>(const Applicant& other) const { return other < *this; }
  };

  void settle(const Call& call);
  void gather(const AgentQueue& queue);
  Applicant applicant(Row row) const;
  void grant_all(const Call& call);
  bool can_take(Row row, Row spot) const;
  Row choose_again(const Call& call, Row row);
  void grant(Row row, Row spot);
  void turn_away(const Call& call, Row row);
  void start_using(const Call& call, Row row);
  void take_portions(const Call& call, Row row) const;
  float seconds_wanted(const Call& call, Row row, std::size_t kind) const;
  void sweep(const Call& call) const;

  NeedsState& state_;
  const SpotClaims& claims_ = state_.claims;
  const Spots& spots_ = state_.spots;
  const NeedUpdate& update_;
  SpotFinder& finder_;
  tumult_scope* scope_;
  std::vector<KindEffects> effects_;  ///< By kind.
  std::vector<Id> ids_;
  std::vector<Row> rows_;
  std::vector<Row> reaching_;
  std::vector<Applicant> applicants_;
  std::vector<Id> asked_for_;  ///< Their first choices, sorted.
  Tick turned_away_ = 0;       ///< How many, so far in this tick.
  Topic started_;
  Topic stopped_;
  Topic limited_;
};

}  // namespace tumult::needs
