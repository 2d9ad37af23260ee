// The commands that ask. A question about a scene reads its table and those people's routines, and nothing else.
#include "schedule_data.hpp"

namespace tumult::schedule {
namespace {

Moment moment_asked(const ScheduleData& data, Value params) {
  return params["at"] ? calendar::moment_named(data.almanac, params["at"].text(), *data.now) : *data.now;
}

std::span<const PersonSlot> table_of(const ScheduleData& data, SceneIndex scene) {
  return data.tables[data.scenes.loads_with(scene)];
}

/// Writes, sorted, the names of the people who pass a test.
template <class Test>
void write_names(const ScheduleData& data, std::span<const PersonSlot> among, Json& out, Test test) {
  auto& [text, ends, names] = data.name_list;
  text.clear();
  ends.clear();
  names.clear();
  for (const PersonSlot person : among) {
    if (!test(person)) continue;
    data.people.append_name(person, text);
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

void write_whereabouts(const Call& call, const ScheduleData& data, PersonSlot person, Value params, Json& out) {
  const Routine routine = data.people.routine(person);
  const Whereabouts found = data.timetable.locate(routine, moment_asked(data, params));
  const Row agent = params["at"] ? no_row : data.agents.table.row(data.people.agent(person));
  const auto scene = [&](const char* key, SceneIndex index) { out.field(key, data.scenes[index].name); };
  out.field("person", data.people.name(person));
  if (found.scene == no_index) {
    out.field("scene", nullptr);
    return;
  }
  scene("scene", found.scene);
  if (!found.trip && found.place != found.scene) scene("place", found.place);
  out.field("alive", data.people.alive(person)).field("off_schedule", found.held);
  if (found.spot() != Symbol::none) out.field("spot", call.text(found.spot()));
  if (found.activity() != Symbol::none) out.field("activity", call.text(found.activity()));
  if (found.trip) {
    scene("from", found.trip->from);
    scene("to", found.place);
    out.field("left", data.text_of(found.trip->began)).field("arrives", data.text_of(found.trip->ends));
  }
  if (agent != no_row) out.field("agent", data.agents.table.id(agent));
  const auto position = agent != no_row ? data.agents.position.read()[agent] : data.standing_point(person, found);
  if (position) out.key("position").list(*position);
}

/// The first moment in (after, last] at which someone comes into a scene or leaves it; or `forever`.
Moment next_passage(const ScheduleData& data, PersonSlot person, SceneIndex scene, Moment after, Moment last) {
  const Routine routine = data.people.routine(person);
  if (routine.plan->weekly) {
    const Moment resumes = routine.detour && routine.detour->until != forever ? routine.detour->until : after;
    last = std::min(last, std::max({after, resumes, *data.now}) +
                              (std::ssize(data.almanac.weekdays()) + 1) * calendar::day + 2 * routine.longest_trip);
  }
  Whereabouts found = data.timetable.locate(routine, after);
  const bool present = found.in(scene);
  for (Moment when = after;;) {
    when = data.timetable.next_review(routine, found, when);
    if (when > last) return forever;
    found = data.timetable.locate(routine, when);
    if (found.in(scene) != present) return when;
  }
}

void write_next_change(const ScheduleData& data, SceneIndex scene, Moment after, Json& out) {
  const std::span<const PersonSlot> table = table_of(data, scene);
  // Looking a little way ahead for everyone first saves looking far ahead for those who seldom come.
  Moment next = forever;
  for (const Moment ahead :
       {calendar::hour, calendar::day, 32 * calendar::day, data.almanac.longest_wait() * calendar::day}) {
    const Moment last = std::min(after + ahead, data.almanac.last_moment());
    for (const PersonSlot person : table)
      next = std::min(next, next_passage(data, person, scene, after, std::min(next, last)));
    if (next != forever) break;
  }
  if (next == forever) {
    out.field("at", nullptr);
    return;
  }
  out.field("at", data.text_of(next)).field("seconds", next - after);
  for (const bool arriving : {true, false}) {
    write_names(data, table, out.key(arriving ? "arrive" : "depart"), [&](PersonSlot person) {
      const Routine routine = data.people.routine(person);
      return data.timetable.is_in(routine, scene, next) == arriving &&
             data.timetable.is_in(routine, scene, next - 1) != arriving;
    });
  }
}

std::string in_words(const Call& call, const ScheduleData& data, const Whereabouts& found) {
  if (found.scene == no_index) return "nowhere";
  const std::string_view place = data.scenes[found.place].name;
  if (found.trip) return join("on the way to ", place);
  if (found.held) return join(place, " (off schedule)");
  return found.activity() != Symbol::none ? join(place, ": ", call.text(found.activity())) : std::string(place);
}

/// Someone's day, as an inspector's panel.
void write_day(const Call& call, const ScheduleData& data, PersonSlot person, Moment when, Json& out) {
  const Routine routine = data.people.routine(person);
  const Moment midnight = when - calendar::time_of_day(when);
  std::vector<std::pair<Moment, std::string>> spans;
  for (Moment at = midnight; at < midnight + calendar::day;) {
    const Whereabouts found = data.timetable.locate(routine, at);
    std::string label = in_words(call, data, found);
    if (spans.empty() || spans.back().second != label) spans.emplace_back(at - midnight, std::move(label));
    at = data.timetable.next_review(routine, found, at);
  }
  const auto end_of = [&](std::size_t span) { return span + 1 < spans.size() ? spans[span + 1].first : calendar::day; };

  out.field("text", join(data.people.name(person), data.people.alive(person) ? ", " : " (dead), ",
                         data.almanac.weekdays()[data.almanac.weekday_of(calendar::day_number(when))], " ",
                         data.words_for(when), ": ", in_words(call, data, data.timetable.locate(routine, when))));
  out.object("timeline", [&] {
    out.field("from", 0).field("to", calendar::day).field("now", when - midnight).array("spans", [&] {
      for (std::size_t span = 0; span < spans.size(); ++span) {
        out.object(
            [&] { out.field("label", spans[span].second).field("from", spans[span].first).field("to", end_of(span)); });
      }
    });
  });
}

void write_loaded_squares(const ScheduleData& data, Json& out) {
  const Overworld& world = data.scenes.overworld();
  out.array("shapes", [&] {
    for (const SceneIndex scene : data.loading.all()) {
      if (data.scenes[scene].kind != Scene::square) continue;
      out.object([&] {
        const Vec2 corner = world.corner_of(scene);
        out.field("shape", "box").field("colour", "teal").key("at").list(corner);
        out.key("size").list(Vec2{world.side, world.side});
      });
    }
  });
}

void add_views(const Setup& setup, const ScheduleData& data) {
  const auto panel = [&](const char* command, Table table) {
    setup.view([&](Json& view) {
      view.field("kind", "panel").field("name", "Day").field("command", command).field("table", table.name());
    });
  };
  panel("schedule.day", data.people.table());
  panel("schedule.agent_day", data.agents.table);
  if (setup.config()["overworld"]) {
    setup.view([](Json& view) {
      view.field("kind", "grid").field("name", "Loaded squares").field("command", "schedule.loaded");
    });
  }
}

}  // namespace

void write_who(const ScheduleData& data, SceneIndex scene, Moment when, bool living, Json& out) {
  write_names(data, table_of(data, scene), out, [&](PersonSlot person) {
    return data.timetable.is_in(data.people.routine(person), scene, when) && data.people.alive(person) == living;
  });
}

void add_queries(const Setup& setup, const ScheduleData& data) {
  const Field scene_field{"scene", "text", "A scene, a road or a square."};
  const Field at{"at", "text", "A date and time, or the next time of day such as 5pm; by default, now.", optional};
  const auto about_scene = [&](const Command& command, auto answer) {
    setup.query(command, [&data, answer](Call& call, Value params, Json& out) {
      ContentReader reader(call);
      const SceneIndex scene = data.scenes.expect(reader, params["scene"]);
      if (!reader.failed()) answer(scene, params, out);
    });
  };
  const auto about_person = [&](const Command& command, auto answer) {
    setup.query(command, [&data, answer](Call& call, Value params, Json& out) {
      ContentReader reader(call);
      if (!params["person"] && !params["id"]) throw Error("give a `person`");
      const PersonSlot person = data.people.expect(reader, params[params["person"] ? "person" : "id"]);
      if (!reader.failed()) out.object([&] { answer(call, person, params, out); });
    });
  };

  about_scene(
      {"schedule.who",
       "The sorted names of those who are in a scene.",
       {scene_field, at, {"bodies", "bool", "Lists the dead who lie there, in place of the living.", optional}}},
      [&data](SceneIndex scene, Value params, Json& out) {
        write_who(data, scene, moment_asked(data, params), !params["bodies"].flag(), out);
      });
  about_scene(
      {"schedule.table", "The sorted names of those who can ever be in a scene, or in its square.", {scene_field}},
      [&data](SceneIndex scene, Value, Json& out) {
        write_names(data, table_of(data, scene), out, [](PersonSlot) { return true; });
      });
  about_scene({"schedule.next", "When a scene next changes, and who comes and goes then.", {scene_field, at}},
              [&data](SceneIndex scene, Value params, Json& out) {
                out.object([&] { write_next_change(data, scene, moment_asked(data, params), out); });
              });
  about_person({"schedule.where", "Where someone is.", {{"person", "text", "Their name, or their id."}, at}},
               [&data](Call& call, PersonSlot person, Value params, Json& out) {
                 write_whereabouts(call, data, person, params, out);
               });
  about_person(
      {"schedule.day",
       "Someone's day, from midnight to midnight.",
       {{"person", "text", "Their name.", optional}, {"id", "text", "Or their row of `people`.", optional}, at}},
      [&data](Call& call, PersonSlot person, Value params, Json& out) {
        write_day(call, data, person, moment_asked(data, params), out);
      });
  setup.query({"schedule.agent_day",
               "The same for an agent; null if it has no schedule.",
               {{"id", data.agents.shared.row_type, "The agent."}}},
              [&data](Call& call, Value params, Json& out) {
                const Id person = data.agents.person.read()[data.agents.table.row(params["id"].id())];
                if (person == Id::none) return static_cast<void>(out.value(nullptr));
                out.object([&] { write_day(call, data, slot_of(person), *data.now, out); });
              });
  setup.query({"schedule.loaded", "The loaded scenes, and the outlines of the squares among them."},
              [&data](Call&, Value, Json& out) {
                out.object([&] {
                  out.array("scenes", [&] {
                    for (const SceneIndex scene : data.loading.all()) out.value(data.scenes[scene].name);
                  });
                  write_loaded_squares(data, out);
                });
              });
  add_views(setup, data);
}

}  // namespace tumult::schedule
