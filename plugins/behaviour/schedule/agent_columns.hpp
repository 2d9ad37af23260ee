// The columns that the schedule keeps on agents.
#pragma once

#include <tumult/unstable/updates.hpp>

#include "basics.hpp"

namespace tumult::schedule {

/// How far an agent has got with walking to its `destination`.
enum WalkState : std::uint8_t { no_walk, walk_pending, walk_begun, walk_done };

struct ScheduledAgents {
  explicit ScheduledAgents(Setup& setup) : shared(setup), table(setup.spawns(shared.table)), updates(setup) {
    patience = std::max<Tick>(
        2, setup.to_ticks(setup.seconds("off_schedule_after", 1,
                                        "An agent whose FollowSchedule has not run for this long is off schedule.")));
    setup.writes(position, alive);
    plan = setup.column<Symbol>(table, "plan", "The shared plan that they follow. Set it to give an agent a schedule.",
                                {.names = "plan"});
    person = setup.guarded_column<Id>(table, "person", "Their row of `people`.", {.target = "people"});
    scene = setup.guarded_column<Symbol>(table, "scene", "The scene that their body is in.", {.names = "scene"});
    activity =
        setup.guarded_column<Symbol>(table, "activity", "The `do` of the entry that holds.", {.names = "activity"});
    spot = setup.guarded_column<Symbol>(table, "schedule_spot", "The `spot` of the entry that holds.",
                                        {.names = "schedule_spot"});
    destination = setup.guarded_column<Vec3>(table, "schedule_destination", "Where they are to walk next.");
    travelling = setup.guarded_column<bool>(table, "travelling", "Whether they are between scenes of their plan.");
    off_schedule = setup.guarded_column<bool>(table, "off_schedule", "Whether they have been drawn to another scene.");
    expected =
        setup.private_column<Symbol>(table, "scene", "The scene that `schedule.where` gives.", {.names = "scene"});
    declared = setup.private_column<Symbol>(table, "declared", "Their name in the content, or their population's.",
                                            {.names = "people"});
    known_plan = setup.private_column<Symbol>(table, "plan", "Their person's plan, to tell when `plan` has been set.",
                                              {.names = "plan"});
    walk = setup.private_column<std::uint8_t>(table, "errand", "A WalkState: none, pending, begun or done.");
    followed = setup.private_column<Tick>(table, "followed", "The last tick in which FollowSchedule ran.");
  }

  /// An agent with no tree cannot walk, so the schedule puts it where it should be.
  bool walks(Row row) const { return tree && tree[row] != Symbol::none; }
  bool follows(Row row, Tick now) const { return !walks(row) || followed_lately(row, now); }
  /// An agent that is seldom updated has had no chance since its last update.
  bool followed_lately(Row row, Tick now) const { return now - followed[row] < patience + updates.ticks(row); }

  Agents shared;
  Table table;
  AgentUpdates updates;
  Tick patience;
  Write<Symbol> name{shared.name.raw()};
  Write<Vec3> position{shared.position.raw()};
  Write<bool> alive{shared.alive.raw()};
  Read<Symbol> tree;  ///< False if no trees are loaded.
  Write<Id> person;
  Write<Symbol> plan, scene, activity, spot, expected, declared, known_plan;
  Write<Vec3> destination;
  Write<bool> travelling, off_schedule;
  Write<std::uint8_t> walk;
  Write<Tick> followed;
};

/// Offers trees the leaf FollowSchedule.
void provide_follow_schedule(const Setup& setup, const ScheduledAgents& agents);

}  // namespace tumult::schedule
