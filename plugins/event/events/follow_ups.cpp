// Keeps follow-ups from the end of their cause until they are chosen or lapse.
#include "follow_ups.hpp"

#include <algorithm>
#include <tumult/random.hpp>

namespace tumult::events {

FollowUps::FollowUps(const Setup& setup, const EventCatalogue& catalogue)
    : catalogue_(catalogue),
      directors_(setup),
      owner_(Directors::child_table(setup, "follow_ups", "The events that earlier ones have asked for")),
      owned_(setup, owner_),
      table_(owner_.table()),
      event_(setup.guarded_column<Symbol>(table_, "event", "Which event", {.names = "event"})),
      cause_(setup.guarded_column<Id>(table_, "cause", "The occurrence that asked for it")),
      asker_(setup.private_column<Symbol>(table_, "asker", "That occurrence's event", {.names = "event"})),
      asked_(setup.private_column<Tick>(table_, "asked", "The tick from which its `after` counts")),
      due_(setup.guarded_column<Tick>(table_, "due", "The tick from which it may be chosen")),
      lapses_(setup.guarded_column<Tick>(table_, "lapses", "The tick after which it may not")),
      after_skips_(setup.private_column<bool>(table_, "after_skips", "Whether its `after` is in game time")),
      within_skips_(setup.private_column<bool>(table_, "within_skips", "Whether its `within` is")),
      casts_(setup, table_),
      lapsed_topic_(setup.topic("event.lapse", "A follow-up will not happen",
                                {{"event", "name of event", "The follow-up's name"},
                                 {"after", "integer", "The occurrence that asked for it"},
                                 Directors::field(),
                                 {"text", "text", "Why, as a sentence"}})) {}

void FollowUps::add(const Call& call, Row director, const Event& event, Id occurrence, const Cast& cast) const {
  Dice dice(call, symbol("events.follow_up"), occurrence);
  for (const FollowUp& follow_up : event.follow_ups) {
    const Row row = call.spawn(table_);
    owner_[row] = directors_.table.id(director);
    event_[row] = follow_up.event;
    cause_[row] = occurrence;
    asker_[row] = event.name;
    asked_[row] = call.tick();
    due_[row] = call.tick() + follow_up.after.at(dice.uniform());
    lapses_[row] = std::min<Tick>(due_[row] + follow_up.within.most, TUMULT_NEVER);
    after_skips_[row] = follow_up.after.game_time;
    within_skips_[row] = follow_up.within.game_time;
    casts_.set(row, cast);
  }
}

void FollowUps::expire(const Call& call) const {
  for (Row row = 0; row < table_.rows(); ++row) {
    if (call.tick() < due_[row]) continue;
    const Event* event = catalogue_.find(event_[row]);
    const Role* lost = event != nullptr ? event->roles.lost(event->roles.arranged(casts_.get(row))) : nullptr;
    const Role* missing = missing_role(row);
    const bool wanted = is_wanted(row);
    if (wanted && lost == nullptr && missing == nullptr && call.tick() <= lapses_[row]) continue;
    call.remove(table_, table_.id(row));
    lapsed_topic_.emit(call, [&](Json& out) {
      std::string why = wanted ? "there was no room for it in time" : "its cause no longer asks for it";
      if (event == nullptr) why = "it is no longer an event";
      if (lost != nullptr) why = join("its ", backquoted(lost->source.key()), " is gone");
      if (missing != nullptr) why = join("its cause had no ", backquoted(missing->source.key()));
      out.field("event", call.text(event_[row])).field("after", cause_[row]);
      out.field("director", call.text(directors_.name[directors_.table.row(owner_[row])]));
      out.field("text", join(call.text(event_[row]), " will not follow: ", why));
    });
  }
}

bool FollowUps::is_wanted(Row row) const {
  // A save may lack the event that asked.
  const Event* event = catalogue_.find(event_.read()[row]);
  return asker_.read()[row] == Symbol::none ? event != nullptr && event->follows : request(row) != nullptr;
}

const FollowUp* FollowUps::request(Row row) const {
  const Event* asker = catalogue_.find(asker_.read()[row]);
  const FollowUp* found = nullptr;
  if (asker == nullptr) return found;
  // An event may ask for the same follow-up at several times.
  for (const FollowUp& each : asker->follow_ups) {
    const bool fits = each.after.fitted_end(asked_.read()[row], due(row)) == due(row);
    if (each.event == event_.read()[row] && (found == nullptr || fits)) found = &each;
  }
  return found;
}

const Role* FollowUps::missing_role(Row row) const {
  const Event* event = catalogue_.find(event_[row]);
  return event != nullptr ? event->roles.missing(event->roles.arranged(casts_.get(row))) : nullptr;
}

void FollowUps::skip(const Call& call) const {
  for (Row row = 0; row < table_.rows(); ++row) {
    const Tick slice = directors_.slice[directors_.table.row(owner_[row])];
    const Tick wait = std::max<Tick>(due_[row] - call.tick(), 0);
    const Tick waited = after_skips_[row] ? std::min(slice, wait) : 0;
    asked_[row] -= waited;
    due_[row] -= waited;
    if (lapses_[row] < TUMULT_NEVER) lapses_[row] -= within_skips_[row] && waited == wait ? slice : waited;
  }
  expire(call);
  call.remove_now();
}

void FollowUps::follow_patch(const Call& call) const {
  for (Row row = 0; row < table_.rows(); ++row) {
    if (const Role* role = missing_role(row)) {
      call.warn({}, join("the event ", backquoted(call.text(event_[row])), " will not follow, as its cause had no ",
                         backquoted(role->source.key()), "; if that role was renamed, say so under `renamed.names`"));
    }
    if (const FollowUp* asked = request(row)) {
      const Tick open_for = lapses_[row] - due_[row];
      const bool waiting = due_[row] > call.tick();
      if (waiting) due_[row] = std::max(asked->after.fitted_end(asked_[row], due_[row]), call.tick());
      lapses_[row] = std::min<Tick>(due_[row] + (waiting ? asked->within.most : std::min(open_for, asked->within.most)),
                                    TUMULT_NEVER);
      after_skips_[row] = asked->after.game_time;
      within_skips_[row] = asked->within.game_time;
    }
    if (is_wanted(row)) continue;
    call.warn({}, join(event_called(call, event_[row]),
                       catalogue_.find(event_[row]) == nullptr ? " is gone" : " is no longer asked for by its cause",
                       ", so it will not follow"));
    due_[row] = call.tick();
  }
}

void FollowUps::drop(const Call& call, Row director, Id occurrence) const {
  for (const Row row : owned_.of(directors_.table.id(director))) {
    if (occurrence == Id::none || cause_[row] == occurrence) call.remove(table_, table_.id(row));
  }
}

Row FollowUps::next(Row director, const Event& event) const {
  Row first = no_row;
  if (!event.follows) return first;
  for (const Row row : owned_.of(directors_.table.id(director))) {
    if (event_.read()[row] != event.name) continue;
    if (first == no_row || due(row) < due(first)) first = row;
  }
  return first;
}

Cast FollowUps::cast_due(const Call& call, Row director, const Event& event) const {
  const Row row = next(director, event);
  return row != no_row && due(row) <= call.tick() ? event.roles.arranged(casts_.get(row)) : Cast{};
}

void FollowUps::take(const Call& call, Row director, const Event& event) const {
  const Row row = next(director, event);
  if (row != no_row && due(row) <= call.tick()) call.remove(table_, table_.id(row));
}

}  // namespace tumult::events
