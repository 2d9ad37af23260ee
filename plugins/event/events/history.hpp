// What each director has sent in this round.
//
// The latest starts are kept one by one and older ones as tallies. Counts, cooldowns, refunds, the gap and the effects
// in flight are all derived from these, so striking out a start gives every one of them back, and can be done only
// once. A start that is still to come is never tallied, as it could not then be struck out.
#pragma once

#include <functional>
#include <tumult/index.hpp>

#include "catalogue.hpp"
#include "directors_rows.hpp"

namespace tumult::events {

class EventHistory {
 public:
  EventHistory(const Setup& setup, const EventCatalogue& catalogue);

  /// Frees a place among the latest, if none is free. If all of them are waiting to start, the last is left out, and
  /// must be added again when it starts. It was forced, and so free: a director chooses nothing while one waits.
  void make_room(const Call& call, Row director, const std::function<bool(Id)>& is_waiting);
  /// There must be room.
  void add(Row director, Symbol event, Id occurrence, Tick start, double size, double price);
  bool has(Row director, Id occurrence) const { return lane_of(director, occurrence) != kept; }
  /// Takes back a start, and its price. False if it is not among this director's latest.
  bool strike(Row director, Id occurrence);
  /// Whose latest starts include this occurrence, and as what event; `no_row` if nobody's.
  std::pair<Row, Symbol> find(Id occurrence) const;
  /// The size of a start that `find` has found.
  double size(Row director, Id occurrence) const;
  /// Makes such a start smaller, and gives back that share of its price, which it returns.
  double reduce(Row director, Id occurrence, double size);
  /// Moves a coming start, and notes that it has not started yet.
  void move(Row director, Id occurrence, Tick start);
  /// Keeps an event from being chosen before a tick, as it was vetoed.
  void bar(const Call& call, Row director, Symbol event, Tick until);
  /// Keeps an event that failed away for a while: by default a few of the director's turns, and more each time.
  void note_failure(const Call& call, Row director, Symbol event, std::optional<Tick> away = {});
  void clear(const Call& call, Row director);
  /// After a patch: says which events that have started are gone, as they may only have been renamed.
  void tell_of_removed(const Call& call) const;

  void list_latest(Row director, std::vector<tumult_event_start>& starts) const;
  /// Sets each gate's `count` and `last`, and shuts it until the end of any veto or failure.
  void tally(const Call& call, Row director, std::span<const tumult_event_start> recent,
             std::span<tumult_event_gate> gates);

 private:
  static constexpr std::size_t kept = 32;
  template <class T>
  using Latest = Write<std::array<T, kept>>;

  /// It is `kept` if the occurrence is not among this director's latest.
  std::size_t lane_of(Row director, Id occurrence) const;
  void erase(Row director, std::size_t lane);

  const EventCatalogue& catalogue_;
  Directors directors_;
  Write<std::uint8_t> length_;
  Latest<Symbol> event_;
  Latest<Id> occurrence_;
  Latest<Tick> start_;
  Latest<Tick> skipped_before_;
  Latest<double> size_;
  Latest<double> price_;
  Write<double> credits_;
  Write<Id> tally_owner_;
  DirectorsRows owned_tallies_;
  Table tally_table_;
  Index<Id, Symbol> tallies_;
  Write<std::uint32_t> tally_count_;
  Write<Tick> tally_last_;
  Write<Tick> tally_skipped_;
  Write<Tick> barred_until_;
  Write<std::uint32_t> failures_;
  Write<Tick> retry_at_;
};

}  // namespace tumult::events
