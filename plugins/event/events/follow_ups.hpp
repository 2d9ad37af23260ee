// The events that earlier ones have asked for, each with the cast that it inherits.
#pragma once

#include "catalogue.hpp"
#include "directors_rows.hpp"

namespace tumult::events {

class FollowUps {
 public:
  FollowUps(const Setup& setup, const EventCatalogue& catalogue);

  /// Notes what an occurrence that has run its course asks for.
  void add(const Call& call, Row director, const Event& event, Id occurrence, const Cast& cast) const;
  /// Drops those that are past their time, or have lost their event or one of their cast.
  void expire(const Call& call) const;
  /// Lets a slice of skipped time pass for those that are in game time.
  void skip(const Call& call) const;
  /// Gives each the times that it now has, and says which are no longer asked for or have lost a role. The former
  /// lapse in the next tick.
  void follow_patch(const Call& call) const;
  /// Drops those that an occurrence asked for; with no occurrence, all of the director's.
  void drop(const Call& call, Row director, Id occurrence = Id::none) const;

  /// The event's follow-up that is due first, or `no_row`.
  Row next(Row director, const Event& event) const;
  Tick due(Row row) const { return due_.read()[row]; }
  /// The cast of the event's first follow-up, if that is due; otherwise an empty one.
  Cast cast_due(const Call& call, Row director, const Event& event) const;
  /// Removes that follow-up, as it has been chosen.
  void take(const Call& call, Row director, const Event& event) const;

 private:
  bool is_wanted(Row row) const;
  /// What asks for it in this content, or null.
  const FollowUp* request(Row row) const;
  const Role* missing_role(Row row) const;

  const EventCatalogue& catalogue_;
  Directors directors_;
  Write<Id> owner_;
  DirectorsRows owned_;
  Table table_;
  Write<Symbol> event_;
  Write<Id> cause_;
  Write<Symbol> asker_;
  Write<Tick> asked_;
  Write<Tick> due_;
  Write<Tick> lapses_;
  Write<bool> after_skips_;
  Write<bool> within_skips_;
  CastColumns casts_;
  Topic lapsed_topic_;
};

}  // namespace tumult::events
