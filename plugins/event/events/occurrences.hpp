// The life of an occurrence: chosen, warned of, started, running, over. Each `event.start` gets one `event.end`.
#pragma once

#include "follow_ups.hpp"
#include "history.hpp"

namespace tumult::events {

enum class OccurrenceStage : std::uint8_t { chosen, warned, running, over };

/// An event as it is about to happen.
struct Casting {
  const Event& event;
  double size = 1;
  Cast cast{};
  double price = 0;
};

class Occurrences {
 public:
  Occurrences(const Setup& setup, const EventCatalogue& catalogue, EventHistory& history, const FollowUps& follow_ups);

  Table table() const { return table_; }
  OccurrenceStage stage(Row row) const { return OccurrenceStage{stage_.read()[row]}; }
  Symbol event(Row row) const { return event_.read()[row]; }
  Row director(Row row) const { return directors_.table.row(owner_.read()[row]); }
  Tick ends(Row row) const { return ends_.read()[row]; }
  double started() const;
  /// The list lasts until any is next asked for.
  std::span<const Row> rows_of(Row director) const { return owned_.of(directors_.table.id(director)); }
  /// A director's that are yet to start, or with none, every director's. The list lasts until it is next asked for.
  std::span<const tumult_coming_event> coming(Id director);
  /// A director's latest starts, with all that are still to come. The list lasts until it is next asked for.
  std::span<const tumult_event_start> recent(Row director);

  /// Sets going an event that a director has chosen. With no warning it starts at once.
  void launch(const Call& call, Row director, const Casting& casting);
  /// Has an event start in the coming tick, or after its warning, whatever happens meanwhile.
  Id force(const Call& call, Row director, const Casting& casting, bool warn);
  /// Counts an occurrence that the game has carried out by itself.
  Id note(const Call& call, Row director, const Casting& casting);
  /// Lets a slice of a skip pass for the warnings and durations that are in game time.
  void skip(const Call& call);
  /// Moves every occurrence on by a tick.
  void run(const Call& call);
  /// Ends an occurrence that has run its course, and notes its follow-ups.
  void complete(const Call& call, Row row);
  /// Ends an occurrence, whatever its stage.
  void finish(const Call& call, Row row);
  /// Ends one as if it had never been chosen. Its row may be gone already.
  void cancel(const Call& call, Row director, Symbol event, Id id, const char* why, Refusal gate = nullptr);
  /// Counts one at a smaller size, and refunds the rest. Its row may be gone already.
  void reduce(const Call& call, Row director, Symbol event, Id id, double size);
  /// Cancels those of an event that are yet to start, and were not forced.
  void call_off(const Call& call, Row director, const Event& event, Refusal gate);

  /// Gives each occurrence the length that its event now has, and winds up those whose event is gone.
  void follow_patch(const Call& call);
  /// After a patch, runs the `end` of those whose event it has removed.
  void end_removed(const Call& call) const;

 private:
  bool is_waiting(Row row) const { return row != no_row && stage(row) < OccurrenceStage::running; }
  void add_to_history(const Call& call, Row row, double price);
  void move(Row row, Tick by) const;
  bool is_held(const Call& call, Row row) const;
  void start_due(const Call& call, bool with_first_tick);
  Row spawn(const Call& call, Row director, const Casting& casting, bool warn);
  void warn(const Call& call, Row row, const Event& event);
  /// The gate that has closed since it was chosen, if one has.
  Refusal closed_gate(const Call& call, Row row, const Event& event) const;
  /// False if it failed.
  bool start(const Call& call, Row row, const Event& event);
  void carry_on(const Call& call, Row row, const Event& event);
  void run_effects(const Call& call, Row row, const Event& event, const Effects& effects) const;
  tumult_occurrence describe(const Call& call, Row row) const;
  void identify(const Call& call, Json& out, Row director, Symbol event, Id id) const;

  const EventCatalogue& catalogue_;
  EventHistory& history_;
  const FollowUps& follow_ups_;
  Directors directors_;
  Table table_;
  Write<Id> owner_;
  DirectorsRows owned_;
  Write<Symbol> event_;
  Write<std::uint8_t> stage_;
  Write<double> size_;
  Write<double> age_;
  Write<Tick> starts_;
  Write<Tick> ends_;
  Write<Symbol> end_script_;
  Write<bool> recheck_;
  Write<bool> forced_;
  Write<bool> by_hand_;
  CastColumns casts_;
  Write<std::int64_t> started_;
  Topic warned_topic_;
  Topic started_topic_;
  Topic ended_topic_;
  Topic cancelled_topic_;
  Topic reduced_topic_;
  Topic noted_topic_;
  std::vector<Id> due_;
  std::vector<tumult_coming_event> coming_;
  std::vector<tumult_event_start> recent_;
};

}  // namespace tumult::events
