// The director's loop: measure, learn, advance the story, choose.
#pragma once

#include "budget.hpp"
#include "planner/planner.hpp"
#include "records.hpp"
#include "stand_in.hpp"

namespace tumult::director {

class Director {
 public:
  explicit Director(Setup& setup);
  void start(Call& call);
  void restore(Call& call);

 private:
  void finish_setup(const Call& call, const Setup& setup);
  void add_reports(const Setup& setup);
  void add_orders(const Setup& setup);
  void add_questions(const Setup& setup);
  void explain(const Call& call, Row row, std::uint32_t event, Json& result);

  Row add(const Call& call, std::string_view name, std::string_view mode);
  void follow_patch(const Call& call, Row row);
  void begin_round(const Call& call, Row row);

  void skip(const Call& call, double seconds) const;
  Tick first_decision(Row row) const;
  /// Suspends a director until a tick, or resumes it if that has come, and says so.
  std::string suspend(const Call& call, Row row, Tick until);
  /// Lets the directors that are due measure and act, and then others think ahead, as far as the tick has room.
  void take_turns(const Call& call);
  /// Just after a director's turn: whether it expects to plan in its next.
  bool will_plan(Row row) const;
  void think_ahead(const Call& call, Row row);
  void direct(const Call& call, Row row);
  void measure(const Call& call, Row row);
  /// Starts a decision from the latest measurement.
  void recall(const Call& call, Row row);
  tumult_situation situation(const Call& call) const;
  void look_ahead(const Call& call);
  void announce(const Call& call);
  void score(Row row);
  /// Calls off the coming events that would start in a beat that refuses them.
  void call_off_refused(const Call& call);
  /// Says why, once, when it has long been free to act and has started nothing.
  void explain_silence(const Call& call);
  /// Why the director may start nothing now, or null.
  const char* hold(const Call& call) const;
  /// Whether the least gap has passed by a tick, with this share of what may be drawn on top of it.
  bool gap_passed(Tick by, double share) const;
  /// Finds how each event stands: its gate, its weight, and the size that can be had.
  void gather_options(const Call& call, bool with_casts);
  /// False if only an overdue event could have been chosen, and there was none.
  bool decide(const Call& call, bool only_overdue);
  double goal_error() const;

  DirectorSettings settings_;
  DirectorTable directors_;
  Metrics metrics_;
  Candidates candidates_;
  Stories stories_;
  GameModel model_;
  DecisionContext context_;
  Budget budget_;
  Learner learner_;
  Planner planner_;
  StandInWorld stand_in_;
  DirectorRecords records_;
  Decision decision_;
  std::vector<Start> coming_;
  Row least_turns_ = 1;  ///< In one tick.
};

}  // namespace tumult::director
