// Carries occurrences through their stages, and publishes each step.
#include "occurrences.hpp"

#include <algorithm>

#include "saved_end.hpp"

namespace tumult::events {
namespace {

Topic occurrence_topic(const Setup& setup, const char* name, const char* help, std::vector<Field> more) {
  more.insert(more.begin(),
              {{"event", "name of event", "The event's name"},
               {"id", "integer", "This occurrence"},
               Directors::field(),
               {"cast", "map of any", "The id or the point in each of its roles, if it has any", optional}});
  return setup.topic(name, help, std::move(more));
}

Field text_field() { return {"text", "text", "The same as a sentence"}; }
Field size_field() { return {"size", "number", "How big it is; 1 unless the event has a `size`"}; }

}  // namespace

Occurrences::Occurrences(const Setup& setup, const EventCatalogue& catalogue, EventHistory& history,
                         const FollowUps& follow_ups)
    : catalogue_(catalogue),
      history_(history),
      follow_ups_(follow_ups),
      directors_(setup),
      table_(setup.spawns(setup.table("occurrences", "The events that are on their way or under way",
                                      {.flags = TUMULT_GUARDED, .owner = "directors"}))),
      owner_(setup.write<Id>("occurrences", "owner")),
      owned_(setup, owner_),
      event_(setup.guarded_column<Symbol>(table_, "event", "Which event it is", {.names = "event"})),
      stage_(setup.guarded_column<std::uint8_t>(table_, "stage", "0 chosen, 1 warned of, 2 running")),
      size_(setup.guarded_column<double>(table_, "size", "How big it is")),
      age_(setup.guarded_column<double>(table_, "age", "Seconds since it started")),
      starts_(setup.guarded_column<Tick>(table_, "starts", "The tick of its start")),
      ends_(setup.guarded_column<Tick>(table_, "ends", "The tick of its end")),
      end_script_(setup.private_column<Symbol>(table_, "end_script", "Its `end`, in case a patch removes the event")),
      recheck_(setup.private_column<bool>(table_, "recheck",
                                          "Whether its `if` and its plugin are asked again at its start")),
      forced_(setup.guarded_column<bool>(table_, "forced", "Whether a command forced it")),
      by_hand_(setup.guarded_column<bool>(table_, "by_hand", "Whether the game started it by itself")),
      casts_(setup, table_),
      started_(
          setup.private_column<std::int64_t>(directors_.table, "events_started", "Events started in all its rounds")),
      warned_topic_(occurrence_topic(setup, "event.warn", "An event will start unless it is vetoed",
                                     {size_field(),
                                      {"in", "number", "Seconds until it starts"},
                                      {"forced", "bool", "Whether a command forced it"},
                                      text_field()})),
      started_topic_(
          occurrence_topic(setup, "event.start", "An event starts",
                           with_text_fields({size_field(), {"forced", "bool", "Whether a command forced it"}},
                                            "Its name, and its `text` filled in"))),
      ended_topic_(occurrence_topic(setup, "event.end", "An event that started has ended", {text_field()})),
      cancelled_topic_(
          occurrence_topic(setup, "event.cancel", "An event will not happen after all",
                           {{"why", "text", "`vetoed`, `failed`, `gate`, `dropped` or `removed`"},
                            {"reason", "text", "The gate that has closed, as in `director.why_not`", optional},
                            text_field()})),
      reduced_topic_(
          occurrence_topic(setup, "event.reduce", "Less of an event came than was sent",
                           {size_field(), {"refund", "number", "The credits that were given back"}, text_field()})),
      noted_topic_(occurrence_topic(setup, "event.noted", "The game has started an event by itself",
                                    {size_field(), text_field()})) {}

double Occurrences::started() const {
  double total = 0;
  for (const std::int64_t count : started_.read().all()) total += static_cast<double>(count);
  return total;
}

std::span<const tumult_coming_event> Occurrences::coming(Id director) {
  coming_.clear();
  const auto add = [this](Row row) {
    const Event* defined = is_waiting(row) ? catalogue_.find(event(row)) : nullptr;
    if (defined != nullptr)
      coming_.push_back({static_cast<tumult_id>(owner_.read()[row]), catalogue_.index(*defined), size_.read()[row]});
  };
  for (const Row row : owned_.of(director)) add(row);
  for (Row row = 0; director == Id::none && row < table_.rows(); ++row) add(row);
  return coming_;
}

std::span<const tumult_event_start> Occurrences::recent(Row director) {
  history_.list_latest(director, recent_);
  for (const Row row : rows_of(director)) {
    if (!is_waiting(row) || history_.has(director, table_.id(row))) continue;
    if (const Event* defined = catalogue_.find(event(row)))
      recent_.push_back({catalogue_.index(*defined), starts_.read()[row], 0, size_.read()[row]});
  }
  return recent_;
}

void Occurrences::add_to_history(const Call& call, Row row, double price) {
  history_.make_room(call, director(row), [this](Id id) { return is_waiting(table_.row(id)); });
  history_.add(director(row), event_[row], table_.id(row), starts_[row], size_[row], price);
}

Row Occurrences::spawn(const Call& call, Row director, const Casting& casting, bool warn) {
  const Event& event = casting.event;
  const Row row = call.spawn(table_);
  Dice dice(call, symbol("events.times"), table_.id(row));
  const Tick start = call.tick() + (warn ? event.warning.at(dice.uniform()) : 0);
  owner_[row] = directors_.table.id(director);
  event_[row] = event.name;
  size_[row] = casting.size;
  casts_.set(row, casting.cast);
  starts_[row] = start;
  ends_[row] = std::min<Tick>(start + event.duration.at(dice.uniform()), TUMULT_NEVER);
  end_script_[row] = event.end_script;
  add_to_history(call, row, casting.price);
  return row;
}

void Occurrences::launch(const Call& call, Row director, const Casting& casting) {
  const Event& event = casting.event;
  const Row row = spawn(call, director, casting, true);
  if (starts_[row] <= call.tick()) {
    start(call, row, event);
    return call.remove_now();
  }
  // Luck is not drawn twice, and an `if` such as `beat_events < 2` is not held against the choice that falsified it.
  const bool random = event.gates.condition && event.gates.condition.random();
  recheck_[row] = !random && event.refusal(call, directors_, director) == nullptr;
}

Id Occurrences::force(const Call& call, Row director, const Casting& casting, bool warn) {
  const Row row = spawn(call, director, casting, warn);
  forced_[row] = true;
  return table_.id(row);
}

Id Occurrences::note(const Call& call, Row director, const Casting& casting) {
  const Event& event = casting.event;
  const Row row = spawn(call, director, casting, false);
  by_hand_[row] = true;
  stage_[row] = static_cast<std::uint8_t>(OccurrenceStage::running);
  ++started_[director];
  noted_topic_.emit(call, [&](Json& out) {
    identify(call, out, director, event.name, table_.id(row));
    out.field("size", casting.size).field("text", join(event.source.key(), " was started by hand"));
  });
  return table_.id(row);
}

void Occurrences::run(const Call& call) {
  follow_ups_.expire(call);
  due_.clear();
  for (Row row = 0; row < table_.rows(); ++row) {
    const Event* event = catalogue_.find(event_[row]);
    if (event == nullptr && stage(row) != OccurrenceStage::running) {
      cancel(call, director(row), event_[row], table_.id(row), "removed");
    } else if (event == nullptr) {
      finish(call, row);
    } else if (stage(row) == OccurrenceStage::running) {
      carry_on(call, row, *event);
    } else if (is_held(call, row)) {
      // The warning stands still, and is given again when the suspension ends.
      stage_[row] = static_cast<std::uint8_t>(OccurrenceStage::chosen);
      move(row, 1);
      history_.move(director(row), table_.id(row), starts_[row]);
    } else if (call.tick() >= starts_[row]) {
      due_.push_back(table_.id(row));
    } else if (stage(row) == OccurrenceStage::chosen) {
      warn(call, row, *event);
    }
  }
  start_due(call, true);
}

bool Occurrences::is_held(const Call& call, Row row) const {
  return !forced_[row] && call.tick() < directors_.suspended_until[director(row)];
}

void Occurrences::move(Row row, Tick by) const {
  starts_[row] += by;
  if (ends_[row] < TUMULT_NEVER) ends_[row] += by;
}

void Occurrences::skip(const Call& call) {
  follow_ups_.skip(call);
  due_.clear();
  for (Row row = 0; row < table_.rows(); ++row) {
    const Event* event = catalogue_.find(event_[row]);
    if (event == nullptr || stage(row) == OccurrenceStage::over) continue;
    const Tick ticks = directors_.slice[director(row)];
    if (stage(row) == OccurrenceStage::running) {
      if (!event->duration.game_time) continue;
      move(row, -ticks);
      age_[row] = call.to_seconds(call.tick() - starts_[row]);
      if (call.tick() >= ends_[row]) complete(call, row);
    } else {
      if (event->warning.game_time && !is_held(call, row)) move(row, -std::min(ticks, starts_[row] - call.tick()));
      history_.move(director(row), table_.id(row), starts_[row]);
      if (call.tick() >= starts_[row] && !is_held(call, row)) due_.push_back(table_.id(row));
    }
  }
  start_due(call, false);
}

void Occurrences::start_due(const Call& call, bool with_first_tick) {
  for (const Id id : due_) {
    call.remove_now();  // Its gates must see what the one before it has used up.
    const Row row = table_.row(id);
    const Event& event = *catalogue_.find(event_[row]);
    if (const Refusal gate = closed_gate(call, row, event)) {
      cancel(call, director(row), event.name, id, "gate", gate);
    } else if (start(call, row, event) && (with_first_tick || ends_[row] <= call.tick())) {
      carry_on(call, row, event);
    }
  }
}

void Occurrences::warn(const Call& call, Row row, const Event& event) {
  stage_[row] = static_cast<std::uint8_t>(OccurrenceStage::warned);
  warned_topic_.emit(call, [&](Json& out) {
    const double wait = call.to_seconds(starts_[row] - call.tick());
    identify(call, out, director(row), event.name, table_.id(row));
    out.field("size", size_[row]).field("in", wait).field("forced", forced_[row]);
    out.field("text",
              join(event.source.key(), " is coming in ", Json().value(std::round(wait * 100) / 100).text(), " s"));
  });
}

Refusal Occurrences::closed_gate(const Call& call, Row row, const Event& event) const {
  const Cast cast = casts_.get(row);
  if (event.roles.lost(cast) != nullptr || event.roles.unfilled(cast) != nullptr) return &refusals::cast;
  if (forced_[row]) return nullptr;
  return recheck_[row] ? event.refusal(call, directors_, director(row))
                       : event.gates.players_refusal(directors_, director(row));
}

void Occurrences::call_off(const Call& call, Row of, const Event& event, Refusal gate) {
  for (const Row row : rows_of(of)) {
    if (event_[row] != event.name || forced_[row] || !is_waiting(row)) continue;
    cancel(call, of, event.name, table_.id(row), "gate", gate);
  }
  call.remove_now();
}

bool Occurrences::start(const Call& call, Row row, const Event& event) {
  std::uint32_t started = 1;
  if (event.plugin.start != nullptr) {
    const tumult_occurrence occurrence = describe(call, row);
    require_of(event.plugin.start(event.instance, call.raw(), &occurrence, &started), "event", event.source.key());
  }
  if (started == 0) {
    history_.note_failure(call, director(row), event.name);
    cancel(call, director(row), event.name, table_.id(row), "failed");
    return false;
  }
  stage_[row] = static_cast<std::uint8_t>(OccurrenceStage::running);
  ++started_[director(row)];
  if (!history_.has(director(row), table_.id(row))) add_to_history(call, row, 0);
  const Cast cast = casts_.get(row);
  const CastInputs inputs = event.roles.inputs(cast);
  FilledText filled = event.text.fill(call, Batch::of(row).with(inputs.data()));
  started_topic_.emit(call, [&](Json& out) {
    identify(call, out, director(row), event.name, table_.id(row));
    out.field("size", size_[row]).field("forced", forced_[row]);
    const std::string sentence = join(event.source.key(), event.text ? ": " : " starts", filled.text);
    filled.text = sentence.c_str();
    event.text ? filled.write(out) : static_cast<void>(out.field("text", sentence));
  });
  run_effects(call, row, event, event.on_start);
  return true;
}

void Occurrences::carry_on(const Call& call, Row row, const Event& event) {
  age_[row] = call.to_seconds(call.tick() - starts_[row]);
  std::uint32_t going = call.tick() < ends_[row] ? 1 : 0;
  if (going != 0 && !by_hand_[row]) {
    run_effects(call, row, event, event.on_tick);
    if (event.plugin.tick != nullptr) {
      const tumult_occurrence occurrence = describe(call, row);
      require_of(event.plugin.tick(event.instance, call.raw(), &occurrence, &going), "event", event.source.key());
    }
  }
  if (going == 0) complete(call, row);
}

void Occurrences::run_effects(const Call& call, Row row, const Event& event, const Effects& effects) const {
  if (!effects) return;
  const Cast cast = casts_.get(row);
  const CastInputs inputs = event.roles.inputs(cast);
  effects.run(call, Batch::of(row).with(inputs.data()));
}

void Occurrences::complete(const Call& call, Row row) {
  if (const Event* event = catalogue_.find(event_[row]))
    follow_ups_.add(call, director(row), *event, table_.id(row), casts_.get(row));
  finish(call, row);
}

void Occurrences::finish(const Call& call, Row row) {
  const bool ours_to_end = stage(row) == OccurrenceStage::running && !by_hand_[row];
  stage_[row] = static_cast<std::uint8_t>(OccurrenceStage::over);
  call.remove(table_, table_.id(row));
  if (!ours_to_end) return;
  if (const Event* event = catalogue_.find(event_[row])) {
    const tumult_occurrence occurrence = describe(call, row);
    if (event->plugin.end != nullptr)
      require_of(event->plugin.end(event->instance, call.raw(), &occurrence), "event", event->source.key());
    run_effects(call, row, *event, event->on_end);
  }
  ended_topic_.emit(call, [&](Json& out) {
    identify(call, out, director(row), event_[row], table_.id(row));
    out.field("text", join(call.text(event_[row]), " is over"));
  });
}

void Occurrences::cancel(const Call& call, Row director, Symbol event, Id id, const char* why, Refusal gate) {
  const Row row = table_.row(id);
  if (row == no_row || stage(row) == OccurrenceStage::running) --started_[director];
  history_.strike(director, id);
  follow_ups_.drop(call, director, id);
  cancelled_topic_.emit(call, [&](Json& out) {
    identify(call, out, director, event, id);
    const std::string cause =
        gate != nullptr ? catalogue_.find(event)->gates.explain(call, directors_, director, gate) : why;
    out.field("why", why).field("text", join(call.text(event), " is off: ", cause));
    if (gate != nullptr) out.field("reason", gate->reason);
  });
  if (row != no_row) finish(call, row);
}

void Occurrences::reduce(const Call& call, Row director, Symbol event, Id id, double size) {
  const double refund = history_.reduce(director, id, size);
  if (const Row row = table_.row(id); row != no_row) size_[row] = size;
  reduced_topic_.emit(call, [&](Json& out) {
    identify(call, out, director, event, id);
    out.field("size", size).field("refund", refund);
    out.field("text", join(call.text(event), " is cut down to ", Json().value(size).text()));
  });
}

void Occurrences::follow_patch(const Call& call) {
  for (Row row = 0; row < table_.rows(); ++row) {
    if (const Event* event = catalogue_.find(event_[row])) {
      ends_[row] = event->duration.fitted_end(starts_[row], ends_[row]);
      end_script_[row] = event->end_script;
      casts_.set(row, event->roles.arranged(casts_.get(row)));
      const Role* role = by_hand_[row] ? nullptr : event->roles.unfilled(casts_.get(row));
      if (role == nullptr) continue;
      call.warn({}, join("the event ", backquoted(call.text(event_[row])), " was cast with no such ",
                         backquoted(role->source.key()), " as it has now, so ",
                         stage(row) == OccurrenceStage::running ? "it goes on without one" : "it will be called off",
                         "; if that role was renamed, say so under `renamed.names`"));
    }
  }
}

/// The game is told in the next tick, when it is listening again.
void Occurrences::end_removed(const Call& call) const {
  for (Row row = 0; row < table_.rows(); ++row) {
    if (catalogue_.find(event_[row]) != nullptr) continue;
    const std::string_view text = call.text(std::exchange(end_script_[row], Symbol::none));
    const char* result = "the one that was coming is called off";
    if (stage(row) == OccurrenceStage::running) {
      const bool whole = text.empty() || by_hand_[row] || run_saved_end(call, text, table_, row, casts_.get(row));
      result = whole ? "the one that was running ends"
                     : "the one that was running ends, without the effects that this content cannot run";
    }
    call.warn({}, join(event_called(call, event_[row]), " is gone, so ", result));
  }
  follow_ups_.follow_patch(call);
}

tumult_occurrence Occurrences::describe(const Call& call, Row row) const {
  return {.size = sizeof(tumult_occurrence),
          .id = static_cast<tumult_id>(table_.id(row)),
          .director = static_cast<tumult_id>(owner_[row]),
          .event = static_cast<tumult_symbol>(event_[row]),
          .magnitude = size_[row],
          .age = call.to_seconds(call.tick() - starts_[row])};
}

void Occurrences::identify(const Call& call, Json& out, Row director, Symbol event, Id id) const {
  out.field("event", call.text(event)).field("id", id).field("director", call.text(directors_.name[director]));
  const Event* defined = catalogue_.find(event);
  if (defined != nullptr && table_.row(id) != no_row) defined->roles.write(out, casts_.get(table_.row(id)));
}

}  // namespace tumult::events
