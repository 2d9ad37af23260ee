// The columns that the schedule keeps on agents.
#pragma once

#include <tumult/agents.hpp>

#include "basics.hpp"

namespace tumult::schedule {

/// How far an agent has got with walking to its `destination`.
enum Errand : std::uint8_t { no_errand, errand_new, errand_begun, errand_done };

struct Agents {
  explicit Agents(Setup& setup) : Agents(setup, tumult::Agents(setup)) {}
  Agents(Setup& setup, const tumult::Agents& shared)
      : table(setup.spawns(shared.table)),
        patience(std::max<Tick>(2, setup.to_ticks(setup.seconds(
                                       "off_schedule_after", 1,
                                       "An agent whose FollowSchedule has not run for this long is off schedule.")))),
        name(shared.name.raw()),
        position(shared.position.raw()),
        alive(shared.alive.raw()),
        plan(setup.column<Symbol>(table, "plan",
                                  "The shared plan that they follow. Set it to give an agent a schedule.")) {
    setup.writes(name, position, alive);
    shared.show(setup);
    const Guarded define{setup, table};
    define(person, "person", "Their row of `people`.", {.target = "people"});
    define(scene, "scene", "The scene that their body is in.");
    define(activity, "activity", "The `do` of the entry that holds.");
    define(spot, "schedule_spot", "The `spot` of the entry that holds.");
    define(destination, "schedule_destination", "Where the schedule wants them to walk next.");
    define(travelling, "travelling", "Whether they are between scenes of their plan.");
    define(astray, "off_schedule", "Whether they have been drawn out of the scene that the schedule names.");
    define(expected, "schedule_scene", "The scene that `schedule.where` gives.");
    define(known_plan, "schedule_plan", "Their person's plan, to tell when `plan` has been set.");
    define(errand, "schedule_errand", "0: nowhere to walk; 1: about to walk; 2: walking; 3: there.");
    define(followed, "schedule_followed", "The last tick in which FollowSchedule ran.");
  }

  /// Once every plugin has defined its columns.
  void connect(Setup& setup) {
    const std::string table_name(table.name());
    if (table.find("tree") != nullptr) tree = setup.read<Symbol>(table_name, "tree");
    if (table.find("archetype") != nullptr) archetype = setup.read<Symbol>(table_name, "archetype");
  }

  /// An agent with no tree cannot walk, so the schedule puts it where it should be.
  bool walks(Row row) const { return tree && tree[row] != Symbol::none; }
  bool follows(Row row, Tick now) const { return !walks(row) || now - followed[row] <= patience; }

  Table table;
  Tick patience;
  Write<Symbol> name;
  Write<Vec3> position;
  Write<bool> alive;
  Write<Symbol> plan;
  Read<Symbol> tree, archetype;
  Write<Id> person;
  Write<Symbol> scene, activity, spot, expected, known_plan;
  Write<Vec3> destination;
  Write<bool> travelling, astray;
  Write<std::uint8_t> errand;
  Write<Tick> followed;
};

/// Offers trees the leaf FollowSchedule.
void provide_follow_schedule(const Setup& setup, const Agents& agents);

}  // namespace tumult::schedule
