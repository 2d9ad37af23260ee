// The commands that ask. A question about a scene reads its table and those people's routines, and nothing else.
#include "parts.hpp"

namespace tumult::schedule {
namespace {

/// Far enough ahead to meet a leap day.
constexpr Moment furthest_change = (4 * 366) * calendar::day;

Moment moment_asked(const Parts& parts, Value params) {
  return params["at"] ? calendar::moment_named(params["at"].text(), *parts.now) : *parts.now;
}

std::span<const Slot> table_of(const Parts& parts, SceneIndex scene) {
  return parts.tables[parts.scenes[scene].shown_as];
}

/// Writes, sorted, the names of the people who pass a test.
template <class Test>
void write_names(const People& people, std::span<const Slot> among, Json& out, Test test) {
  std::string text;
  text.reserve(512);
  std::vector<std::string_view> names;
  names.reserve(std::min<std::size_t>(among.size(), 64));
  std::vector<std::size_t> ends;
  ends.reserve(names.capacity());
  for (const Slot person : among) {
    if (!test(person)) continue;
    people.append_name(person, text);
    ends.push_back(text.size());
  }
  std::size_t begin = 0;
  for (const std::size_t end : ends) {
    names.emplace_back(text.data() + begin, end - begin);
    begin = end;
  }
  std::sort(names.begin(), names.end());
  out.list(names);
}

void write_whereabouts(const Call& call, const Parts& parts, Slot person, Value params, Json& out) {
  const Routine routine = parts.people.routine(person);
  const Whereabouts found = parts.timetable.locate(routine, moment_asked(parts, params));
  const Row agent = params["at"] ? no_row : parts.agents.table.row(parts.people.agent(person));
  const auto scene = [&](const char* key, SceneIndex index) { out.field(key, parts.scenes[index].name); };
  out.field("person", parts.people.name(person));
  if (found.scene == no_index) {
    out.field("scene", nullptr);
    return;
  }
  scene("scene", found.scene);
  if (!found.trip && found.place != found.scene) scene("place", found.place);
  out.field("alive", parts.people.alive(person)).field("off_schedule", found.held);
  if (found.spot() != Symbol::none) out.field("spot", call.text(found.spot()));
  if (found.activity() != Symbol::none) out.field("activity", call.text(found.activity()));
  if (found.trip) {
    scene("from", found.trip->from);
    scene("to", found.place);
    out.field("left", calendar::moment_text(found.trip->began))
        .field("arrives", calendar::moment_text(found.trip->ends));
  }
  if (agent != no_row) out.field("agent", parts.agents.table.id(agent));
  const auto position =
      agent != no_row ? parts.agents.position.read()[agent] : parts.timetable.standing_point(person, found);
  if (position) out.key("position").list(*position);
}

/// The first moment in (after, last] at which someone comes into a scene or leaves it; or `forever`.
Moment next_passage(const Parts& parts, Slot person, SceneIndex scene, Moment after, Moment last) {
  const Routine routine = parts.people.routine(person);
  if (routine.plan->weekly) {
    const Moment resumes =
        routine.detour != nullptr && routine.detour->until != forever ? routine.detour->until : after;
    last = std::min(last, std::max({after, resumes, *parts.now}) + 8 * calendar::day + 2 * routine.longest_trip);
  }
  Whereabouts found = parts.timetable.locate(routine, after);
  const bool present = found.in(scene);
  for (Moment when = after;;) {
    when = parts.timetable.next_review(routine, found, when);
    if (when > last) return forever;
    found = parts.timetable.locate(routine, when);
    if (found.in(scene) != present) return when;
  }
}

void write_next_change(const Parts& parts, SceneIndex scene, Moment after, Json& out) {
  const std::span<const Slot> table = table_of(parts, scene);
  // Looking a little way ahead for everyone first saves looking far ahead for those who seldom come.
  Moment next = forever;
  for (const Moment ahead : {calendar::hour, calendar::day, 32 * calendar::day, furthest_change}) {
    const Moment last = std::min(after + ahead, calendar::last_moment);
    for (const Slot person : table)
      next = std::min(next, next_passage(parts, person, scene, after, std::min(next, last)));
    if (next != forever) break;
  }
  if (next == forever) {
    out.field("at", nullptr);
    return;
  }
  out.field("at", calendar::moment_text(next)).field("seconds", next - after);
  for (const bool arriving : {true, false}) {
    write_names(parts.people, table, out.key(arriving ? "arrive" : "depart"), [&](Slot person) {
      const Routine routine = parts.people.routine(person);
      return parts.timetable.is_in(routine, scene, next) == arriving &&
             parts.timetable.is_in(routine, scene, next - 1) != arriving;
    });
  }
}

std::string in_words(const Call& call, const Parts& parts, const Whereabouts& found) {
  if (found.scene == no_index) return "nowhere";
  const std::string_view place = parts.scenes[found.place].name;
  if (found.trip) return join("on the way to ", place);
  if (found.held) return join(place, " (off schedule)");
  return found.activity() != Symbol::none ? join(place, ": ", call.text(found.activity())) : std::string(place);
}

/// Someone's day, as an inspector's panel.
void write_day(const Call& call, const Parts& parts, Slot person, Moment when, Json& out) {
  const Routine routine = parts.people.routine(person);
  const Moment midnight = when - calendar::time_of_day(when);
  std::vector<std::pair<Moment, std::string>> spans;
  for (Moment at = midnight; at < midnight + calendar::day;) {
    const Whereabouts found = parts.timetable.locate(routine, at);
    std::string label = in_words(call, parts, found);
    if (spans.empty() || spans.back().second != label) spans.emplace_back(at - midnight, std::move(label));
    at = parts.timetable.next_review(routine, found, at);
  }
  const auto end_of = [&](std::size_t span) { return span + 1 < spans.size() ? spans[span + 1].first : calendar::day; };

  out.field("text", join(parts.people.name(person), parts.people.alive(person) ? ", " : " (dead), ",
                         calendar::weekday_names[calendar::date_of(when).weekday], " ", calendar::moment_text(when),
                         ": ", in_words(call, parts, parts.timetable.locate(routine, when))));
  out.object("timeline", [&] {
    out.field("from", 0).field("to", calendar::day).field("now", when - midnight).array("spans", [&] {
      for (std::size_t span = 0; span < spans.size(); ++span) {
        out.object(
            [&] { out.field("label", spans[span].second).field("from", spans[span].first).field("to", end_of(span)); });
      }
    });
  });
}

void write_loaded_squares(const Parts& parts, Json& out) {
  const Overworld& world = parts.scenes.overworld();
  out.array("shapes", [&] {
    for (const SceneIndex scene : parts.loading.all()) {
      if (parts.scenes[scene].kind != Scene::square) continue;
      out.object([&] {
        const Vec3 corner = world.corner_of(scene);
        out.field("shape", "box").field("colour", "teal").key("at").list(Vec2{corner[0], corner[1]});
        out.key("size").list(Vec2{world.side, world.side});
      });
    }
  });
}

void add_views(const Setup& setup, const Parts& parts) {
  const auto panel = [&](const char* command, Table table) {
    setup.view([&](Json& view) {
      view.field("kind", "panel").field("name", "Day").field("command", command).field("table", table.name());
    });
  };
  panel("schedule.day", parts.people.table());
  panel("schedule.agent_day", parts.agents.table);
  if (setup.config()["overworld"]) {
    setup.view([](Json& view) {
      view.field("kind", "grid").field("name", "Loaded squares").field("command", "schedule.loaded");
    });
  }
}

}  // namespace

void write_who(const Parts& parts, SceneIndex scene, Moment when, bool living, Json& out) {
  write_names(parts.people, table_of(parts, scene), out, [&](Slot person) {
    return parts.timetable.is_in(parts.people.routine(person), scene, when) && parts.people.alive(person) == living;
  });
}

void add_queries(const Setup& setup, const Parts& parts) {
  const Field scene_field{"scene", "text", "A scene, a road or a square."};
  const Field at{"at", "text", "A date and time, or the next time of day such as 5pm; by default, now.", optional};
  const auto about_scene = [&](const Command& command, auto answer) {
    setup.query(command, [&parts, answer](Call& call, Value params, Json& out) {
      Reader reader(call);
      const SceneIndex scene = parts.scenes.expect(reader, params["scene"]);
      if (!reader.failed()) answer(scene, params, out);
    });
  };
  const auto about_person = [&](const Command& command, auto answer) {
    setup.query(command, [&parts, answer](Call& call, Value params, Json& out) {
      Reader reader(call);
      if (!params["person"] && !params["id"]) throw Error("give a `person`");
      const Slot person = parts.people.expect(reader, params[params["person"] ? "person" : "id"]);
      if (!reader.failed()) out.object([&] { answer(call, person, params, out); });
    });
  };

  about_scene(
      {"schedule.who",
       "The sorted names of those who are in a scene.",
       {scene_field, at, {"bodies", "bool", "Lists the dead who lie there, in place of the living.", optional}}},
      [&parts](SceneIndex scene, Value params, Json& out) {
        write_who(parts, scene, moment_asked(parts, params), !params["bodies"].flag(), out);
      });
  about_scene(
      {"schedule.table", "The sorted names of those who can ever be in a scene, or in its square.", {scene_field}},
      [&parts](SceneIndex scene, Value, Json& out) {
        write_names(parts.people, table_of(parts, scene), out, [](Slot) { return true; });
      });
  about_scene({"schedule.next", "When a scene next changes, and who comes and goes then.", {scene_field, at}},
              [&parts](SceneIndex scene, Value params, Json& out) {
                out.object([&] { write_next_change(parts, scene, moment_asked(parts, params), out); });
              });
  about_person({"schedule.where", "Where someone is.", {{"person", "text", "Their name, or their id."}, at}},
               [&parts](Call& call, Slot person, Value params, Json& out) {
                 write_whereabouts(call, parts, person, params, out);
               });
  about_person(
      {"schedule.day",
       "Someone's day, from midnight to midnight.",
       {{"person", "text", "Their name.", optional}, {"id", "text", "Or their row of `people`.", optional}, at}},
      [&parts](Call& call, Slot person, Value params, Json& out) {
        write_day(call, parts, person, moment_asked(parts, params), out);
      });
  setup.query({"schedule.agent_day",
               "The same for an agent; null if it has no schedule.",
               {{"id", "integer 0..", "The agent."}}},
              [&parts](Call& call, Value params, Json& out) {
                const Row agent = parts.agents.table.row(params["id"].id());
                const Id person = agent != no_row ? parts.agents.person.read()[agent] : Id::none;
                if (person == Id::none) return static_cast<void>(out.value(nullptr));
                out.object([&] { write_day(call, parts, slot_of(person), *parts.now, out); });
              });
  setup.query({"schedule.loaded", "The loaded scenes, and the outlines of the squares among them."},
              [&parts](Call&, Value, Json& out) {
                out.object([&] {
                  out.array("scenes", [&] {
                    for (const SceneIndex scene : parts.loading.all()) out.value(parts.scenes[scene].name);
                  });
                  write_loaded_squares(parts, out);
                });
              });
  add_views(setup, parts);
}

}  // namespace tumult::schedule
