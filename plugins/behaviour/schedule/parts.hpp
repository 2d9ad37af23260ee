// The content and the people: all that a question about the schedule reads.
#pragma once

#include "loading.hpp"

namespace tumult::schedule {

struct Parts {
  explicit Parts(Setup& setup)
      : now(setup.read<Moment>("calendar", "now")),
        agents(setup),
        scenes(setup),
        routes(setup, scenes),
        conditions(setup),
        plans(setup, scenes, conditions),
        cast(setup, scenes, plans, agents.table),
        timetable(scenes, routes, conditions),
        people(setup, scenes, plans, cast, timetable, tables, agents.table),
        loading(setup, scenes, people, agents, tables) {}

  Whereabouts locate(Slot person) const { return timetable.locate(people.routine(person), *now); }

  Read<Moment> now;
  Moment start = 0;
  /// Calendar seconds per second of the world; 1 if the calendar stands still.
  double rate = 1;
  Agents agents;
  Scenes scenes;
  Routes routes;
  Conditions conditions;
  Plans plans;
  Cast cast;
  Timetable timetable;
  SceneTables tables;
  People people;
  Loading loading;
};

/// Warns of entries that never win, and of trips that outlast their slot.
void lint(const Context& context, const Parts& parts);
/// Declares the commands that change nothing, and the views that show them.
void add_queries(const Setup& setup, const Parts& parts);
/// Writes the sorted names of the living, or else the dead, who are in a scene.
void write_who(const Parts& parts, SceneIndex scene, Moment when, bool living, Json& out);

}  // namespace tumult::schedule
