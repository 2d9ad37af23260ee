// The content and the people: all that a question about the schedule reads.
#pragma once

#include <tumult/unstable/game_clock.hpp>

#include "loading.hpp"
#include "locks.hpp"

namespace tumult::schedule {

struct ScheduleData {
  explicit ScheduleData(Setup& setup)
      : settings(*find_calendar(setup)),
        now(setup.read<Moment>("calendar", "now")),
        agents(setup),
        scenes(setup),
        routes(setup, scenes),
        conditions(setup),
        plans(setup, almanac, scenes, conditions),
        specs(setup, scenes, plans, agents.table),
        timetable(almanac, scenes, routes, conditions),
        people(setup, scenes, plans, specs, timetable, tables, agents.table),
        loading(setup, scenes, people, agents, tables) {}

  std::string text_of(Moment moment) const { return calendar::moment_text(almanac, moment); }
  std::string words_for(Moment moment) const { return calendar::moment_in_words(almanac, moment); }
  Whereabouts locate(PersonSlot person) const { return timetable.locate(people.routine(person), *now); }

  /// Where someone is who has had time to get to their spot; none if the scene has no geometry.
  std::optional<Vec3> standing_point(PersonSlot person, const Whereabouts& found) const {
    if (found.position || found.scene == no_index) return found.position;
    if (found.trip) return scenes.stand(found.scene, Symbol::none, person);
    const PersonSpec* who = scenes.is_own_spot(found.spot()) ? people.spec(person) : nullptr;
    return scenes.stand(found.place, found.spot(), person, who != nullptr ? &who->spots : nullptr);
  }
  /// Where someone is who has only just come.
  std::optional<Vec3> entrance(PersonSlot person, const Whereabouts& found) const {
    const Scene& scene = scenes[found.scene];
    return !found.position && scene.kind == Scene::indoors && scene.door ? scene.door : standing_point(person, found);
  }

  const tumult_calendar_service& settings;
  Almanac almanac{settings};
  /// Calendar seconds per second of the world; 1 if the calendar stands still.
  double rate = conversion_rate(settings.rate);
  Read<Moment> now;
  ScheduledAgents agents;
  Scenes scenes;
  TripRoutes routes;
  PlanConditions conditions;
  DayPlans plans;
  PersonSpecs specs;
  Timetable timetable;
  SceneTables tables;
  People people;
  SceneLoading loading;
  Locks locks;

  /// Scratch space for the commands that list names.
  struct NameList {
    std::string text;
    std::vector<std::size_t> ends;
    std::vector<std::string_view> names;
  };
  mutable NameList name_list;
};

/// Warns of entries that never win, and of trips that outlast their slot.
void lint(const Context& context, const ScheduleData& data);
/// Declares the commands that change nothing, and the views that show them.
void add_queries(const Setup& setup, const ScheduleData& data);
/// Writes the sorted names of the living, or else the dead, who are in a scene.
void write_who(const ScheduleData& data, SceneIndex scene, Moment when, bool living, Json& out);

}  // namespace tumult::schedule
