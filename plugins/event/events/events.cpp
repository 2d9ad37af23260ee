// The plugin: events' gates, the service that the director chooses through, and the commands that a game answers with.
#include <algorithm>
#include <tumult/plugin.hpp>
#include <tumult/unstable/command_checks.hpp>

#include "occurrences.hpp"

namespace tumult::events {
namespace {

class Events {
 public:
  explicit Events(Setup& setup)
      : directors_(setup),
        catalogue_(setup),
        history_(setup, catalogue_),
        follow_ups_(setup, catalogue_),
        occurrences_(setup, catalogue_, history_, follow_ups_) {
    const auto create = [](void* self, tumult_call* call) {
      return guard(call, [&] { static_cast<EventCatalogue*>(self)->create_plugins(Call(call), Setup(call->scope)); });
    };
    setup.kernel().on(setup.scope(), TUMULT_ON_CONNECT, TUMULT_STAGE_LINK, {create, &catalogue_});
    setup.on_connect([this](Setup& own) { catalogue_.compile(own, directors_, occurrences_.table()); },
                     TUMULT_STAGE_COMPILE);
    setup.system({.name = "events.run", .phase = Phase::measure, .after = "director.direct"},
                 [this](Call& call) { occurrences_.run(call); });
    setup.outcome("events", "How many events have started", [this](Call&) { return occurrences_.started(); });
    setup.on_remove(directors_.table, [this](Call& call, Row director) { restart(call, director); });
    const auto end_removed = [this](Call& call) {
      if (call.load().patched != 0) occurrences_.end_removed(call);
    };
    // Effects may call on any plugin, so all must have been restored.
    setup.on_restore(end_removed, TUMULT_STAGE_REBUILD + 1);
    provide(setup);
    add_orders(setup);
    add_reports(setup);
    add_views(setup);
    for (const char* command : {"director.force", "event.started"}) {
      check_when_sent(setup, command, [this, setup](Value params) {
        if (const Event* event = catalogue_.find(symbol(params["event"].text())))
          event->roles.expect(setup, params["cast"]);
      });
    }
  }

  void connect(Setup& setup) {
    on_skip(setup, "events", SkipStage::react, [this](Call& call, double) { occurrences_.skip(call); });
  }

  void restore(Call& call) {
    if (call.load().patched == 0) return;
    occurrences_.follow_patch(call);
    history_.tell_of_removed(call);
  }

 private:
  template <class Body>
  static tumult_status serve(void* self, tumult_call* raw, tumult_id director, Body body) {
    return guard(raw, [&] {
      Events& events = *static_cast<Events*>(self);
      const Row row = events.directors_.table.row(Id{director});
      if (row == no_row) throw Error("there is no such director");
      body(events, Call(raw), row);
    });
  }

  void provide(const Setup& setup) {
    static constexpr tumult_events functions{
        sizeof(tumult_events),
        [](void* self, std::uint32_t* count) {
          const auto entries = static_cast<Events*>(self)->catalogue_.entries();
          *count = static_cast<std::uint32_t>(entries.size());
          return entries.data();
        },
        [](void* self, tumult_call* raw, tumult_id director, std::uint32_t with_casts, tumult_event_gate* gates) {
          return serve(self, raw, director, [&](Events& events, const Call& call, Row row) {
            events.fill_gates(call, row, with_casts != 0, {gates, events.catalogue_.all().size()});
          });
        },
        [](void* self, tumult_call* raw, tumult_id director, const tumult_event_start** starts, std::uint32_t* count) {
          return serve(self, raw, director, [&](Events& events, const Call&, Row row) {
            const auto recent = events.occurrences_.recent(row);
            *starts = recent.data();
            *count = static_cast<std::uint32_t>(recent.size());
          });
        },
        [](void* self, tumult_call* raw, tumult_id director, std::uint32_t index, double size, double price) {
          return serve(self, raw, director, [&](Events& events, const Call& call, Row row) {
            events.launch(call, row, {.event = events.catalogue_.all()[index], .size = size, .price = price});
          });
        },
        [](void* self, tumult_call* raw, tumult_id director, std::uint32_t index, Refusal why, const char** text) {
          return serve(self, raw, director, [&](Events& events, const Call& call, Row row) {
            events.explanation_ = events.explain(call, row, events.catalogue_.all()[index], why);
            *text = events.explanation_.c_str();
          });
        },
        [](void* self, tumult_call* raw, tumult_id director, std::uint32_t index, Refusal why) {
          return serve(self, raw, director, [&](Events& events, const Call& call, Row row) {
            events.occurrences_.call_off(call, row, events.catalogue_.all()[index], why);
          });
        },
        [](void* self, tumult_call* raw, tumult_id director) {
          return serve(self, raw, director,
                       [](Events& events, const Call& call, Row row) { events.restart(call, row); });
        },
        [](void* self, tumult_call* raw, tumult_id director, const tumult_coming_event** events, std::uint32_t* count) {
          return guard(raw, [&] {
            const auto coming = static_cast<Events*>(self)->occurrences_.coming(Id{director});
            *events = coming.data();
            *count = static_cast<std::uint32_t>(coming.size());
          });
        }};
    setup.provide(TUMULT_EVENTS_ID, "events", &functions, this);
  }

  /// It is 0 if the event's `size` is at fault.
  double size_of(const Call& call, Row director, const Event& event) const {
    if (!event.size) return 1;
    return std::max(
        0.0, amount_of(call, event.size, event.source["size"], directors_.table, Batch::of(director)).value_or(0));
  }

  /// Queries draw the same numbers throughout a tick, so this is the cast that its gate was judged by.
  void launch(const Call& call, Row director, Casting casting) {
    casting.cast = follow_ups_.cast_due(call, director, casting.event);
    casting.event.roles.fill(call, director, casting.cast);
    follow_ups_.take(call, director, casting.event);
    occurrences_.launch(call, director, casting);
  }

  /// Why the event's roles cannot be filled from this cast; empty if they now are.
  static std::string fill_cast(const Call& call, Row director, const Event& event, Cast& cast) {
    const Role* lost = event.roles.lost(cast);
    const Role* role = lost != nullptr ? lost : event.roles.fill(call, director, cast);
    if (role == nullptr) return {};
    const std::string which = join("the role ", backquoted(role->source.key()), " cannot be filled: ");
    if (lost != nullptr) return which + "its row is gone";
    return which + (role->inherited ? "only the event that it follows fills it" : role->query.explain(call));
  }

  std::string explain(const Call& call, Row director, const Event& event, Refusal why) const {
    if (std::string_view(why->reason) == refusals::cast.reason) {
      Cast cast = follow_ups_.cast_due(call, director, event);
      return fill_cast(call, director, event, cast);
    }
    return event.gates.explain(call, directors_, director, why);
  }

  void fill_gates(const Call& call, Row director, bool with_casts, std::span<tumult_event_gate> gates) {
    const auto shut = [&call](tumult_event_gate& gate, Tick until, Refusal why) {
      if (until <= call.tick() || (gate.shut != nullptr && until <= gate.opens)) return;
      gate.shut = why;
      gate.opens = until;
    };
    history_.tally(call, director, occurrences_.recent(director), gates);
    for (const Event& event : catalogue_.all()) {
      tumult_event_gate& gate = gates[catalogue_.index(event)];
      gate.left = event.max_occurrences - std::min(gate.count, event.max_occurrences);
      const Tick skipped_in_round = event.earliest.game_time ? directors_.skipped[director] : 0;
      shut(gate, directors_.round_began[director] + event.earliest.least - skipped_in_round, &refusals::too_early);
      shut(gate, gate.last + event.cooldown.least - (event.cooldown.game_time ? gate.skipped : 0), &refusals::cooldown);
      Refusal lasting = event.refusal(call, directors_, director);
      if (lasting == nullptr && gate.left == 0) lasting = &refusals::used_up;
      if (lasting != nullptr) shut(gate, TUMULT_NEVER, lasting);
      gate.magnitude = lasting == nullptr ? size_of(call, director, event) : 1;
      if (gate.magnitude == 0) shut(gate, TUMULT_NEVER, &refusals::no_size);
      if (const Row next = follow_ups_.next(director, event); next != no_row) gate.awaited = follow_ups_.due(next);
      // Queries are dear, so they are run only for an event that nothing else holds back.
      if (gate.shut != nullptr || event.roles.empty()) continue;
      if (!with_casts) {
        if (event.roles.any_inherited() && gate.awaited == TUMULT_NEVER) shut(gate, TUMULT_NEVER, &refusals::cast);
        continue;
      }
      Cast cast = follow_ups_.cast_due(call, director, event);
      if (event.roles.lost(cast) != nullptr || event.roles.fill(call, director, cast) != nullptr)
        shut(gate, TUMULT_NEVER, &refusals::cast);
    }
    for (const Row row : occurrences_.rows_of(director)) {
      const Event* event = catalogue_.find(occurrences_.event(row));
      if (event == nullptr || event->overlaps) continue;
      shut(gates[catalogue_.index(*event)], occurrences_.ends(row), &refusals::under_way);
    }
  }

  void restart(const Call& call, Row director) {
    // Ending one runs effects, which may ask for another list.
    const std::span<const Row> own = occurrences_.rows_of(director);
    for (const Row row : std::vector(own.begin(), own.end())) {
      if (occurrences_.stage(row) == OccurrenceStage::running) {
        occurrences_.finish(call, row);
      } else {
        occurrences_.cancel(call, director, occurrences_.event(row), occurrences_.table().id(row), "dropped");
      }
    }
    history_.clear(call, director);
    follow_ups_.drop(call, director);
  }

  static Field event_parameter() { return {"event", "name of event", "Which event"}; }
  static Field size_parameter() { return {"size", "number 0..", "Its size, in place of the event's own", optional}; }
  static Field cast_parameter() {
    return {"cast", "map of any", "For any of its roles, a row's name or id, or a point", "{}"};
  }
  static Field id_parameter() { return {"id", "integer 1..", "The occurrence, as its records give it"}; }

  Casting casting_given(const Call& call, Row director, Value params) const {
    const Event& event = *catalogue_.find(symbol(params["event"].text()));
    return {event, params["size"] ? params["size"].number() : size_of(call, director, event),
            event.roles.given(call, params["cast"])};
  }

  void add_orders(const Setup& setup) {
    forced_topic_ = setup.topic("director.forced", "A command has forced an event",
                                {{"event", "name of event", "The event's name"},
                                 {"id", "integer", "This occurrence"},
                                 Directors::field(),
                                 {"text", "text", "The same as a sentence"}});
    setup.command({"director.force",
                   "Starts an event in the coming tick, whatever its gates and the goal say",
                   {event_parameter(),
                    size_parameter(),
                    cast_parameter(),
                    {"warning", "bool", "Whether to give the event's warning first", "true"},
                    Directors::parameter()}},
                  [this](Call& call, Value params, Json& result) {
                    const Row director = Directors::addressed(directors_.table, params);
                    Casting casting = casting_given(call, director, params);
                    if (const std::string why = fill_cast(call, director, casting.event, casting.cast); !why.empty())
                      throw Error(why);
                    const Id id = occurrences_.force(call, director, casting, params["warning"].flag());
                    const std::string text = join(params["event"].text(), " is forced");
                    forced_topic_.emit(call, [&](Json& out) {
                      out.field("event", params["event"]).field("id", id);
                      out.field("director", call.text(directors_.name[director])).field("text", text);
                    });
                    result.object([&] { result.field("id", id).field("text", text); });
                  });
    setup.command({"director.veto",
                   "Stops an event that has been warned of and has not started",
                   {id_parameter(), {"for", "duration 0..", "How long it may not be chosen again", "10min"}}},
                  [this](Call& call, Value params, Json&) {
                    const Row row = occurrences_.table().row(params["id"].id());
                    if (row == no_row || occurrences_.stage(row) == OccurrenceStage::running) {
                      throw Error("that occurrence is not waiting to start, so it cannot be vetoed");
                    }
                    const Row director = occurrences_.director(row);
                    const Symbol event = occurrences_.event(row);
                    history_.bar(call, director, event, call.tick() + call.to_ticks(params["for"].number()));
                    occurrences_.cancel(call, director, event, params["id"].id(), "vetoed");
                  });
    setup.query(
        {"event.list", "Every event, with its declared chaos and its tags"}, [this](Call&, Value, Json& result) {
          result.object([&] {
            for (const Event& event : catalogue_.all()) {
              result.object(event.source.key(),
                            [&] { result.field("chaos", event.source["chaos"]).field("tags", event.source["tags"]); });
            }
          });
        });
  }

  std::pair<Row, Symbol> start_given(Value params) const {
    const auto start = history_.find(params["id"].id());
    if (start.first == no_row) {
      throw Error("that is not one of this round's latest occurrences, or it was cancelled already");
    }
    return start;
  }

  void add_reports(const Setup& setup) {
    setup.command(
        {"event.failed",
         "Says that the game could not start an occurrence; its cooldown comes back",
         {id_parameter(),
          {"for", "duration 0..", "How long it may not be chosen again; by default three gaps, or more", optional}}},
        [this](Call& call, Value params, Json&) {
          const auto [director, event] = start_given(params);
          call.checkpoint();
          history_.note_failure(call, director, event,
                                params["for"] ? std::optional(call.to_ticks(params["for"].number())) : std::nullopt);
          occurrences_.cancel(call, director, event, params["id"].id(), "failed");
        });
    setup.command({"event.reduced",
                   "Says that only part of an occurrence came; the credits for the rest come back",
                   {id_parameter(), {"size", "number 1e-9..", "How much of it came"}}},
                  [this](Call& call, Value params, Json&) {
                    const auto [director, event] = start_given(params);
                    const Id id = params["id"].id();
                    const double size = params["size"].number();
                    if (size < history_.size(director, id)) occurrences_.reduce(call, director, event, id, size);
                  });
    setup.command({"event.finished", "Says that a running occurrence is over", {id_parameter()}},
                  [this](Call& call, Value params, Json&) {
                    const Row row = occurrences_.table().row(params["id"].id());
                    if (row == no_row || occurrences_.stage(row) != OccurrenceStage::running) {
                      throw Error("that occurrence is not running");
                    }
                    call.checkpoint();
                    occurrences_.complete(call, row);
                  });
    setup.command({"event.started",
                   "Says that the game has started an event by itself. It counts, but its effects are not run",
                   {event_parameter(), size_parameter(), cast_parameter(), Directors::parameter()}},
                  [this](Call& call, Value params, Json& result) {
                    const Row director = Directors::addressed(directors_.table, params);
                    const Id id = occurrences_.note(call, director, casting_given(call, director, params));
                    result.object([&] { result.field("id", id); });
                  });
  }

  static void add_views(const Setup& setup) {
    setup.view([](Json& view) { view.field("kind", "detail").field("name", "event.end").field("topic", "event.end"); });
    setup.view([](Json& view) {
      view.field("kind", "action")
          .field("name", "Why not?")
          .field("command", "director.why_not")
          .field("group", "Director");
    });
    setup.view([](Json& view) {
      view.field("kind", "marks").field("name", "Events").field("topic", "event.start").field("label", "event");
      view.field("group", "director");
    });
    setup.view([](Json& view) {
      view.field("kind", "action").field("name", "Force an event").field("command", "director.force");
      view.field("group", "Director");
    });
    setup.view([](Json& view) {
      view.field("kind", "action").field("name", "Veto").field("command", "director.veto").field("topic", "event.warn");
    });
  }

  Directors directors_;
  EventCatalogue catalogue_;
  EventHistory history_;
  FollowUps follow_ups_;
  Occurrences occurrences_;
  Topic forced_topic_;
  std::string explanation_;
};

}  // namespace
}  // namespace tumult::events

TUMULT_PLUGIN("events", tumult::events::Events, "The events that a director may start: their gates, timing and effects",
              "director tables sheets")
