#include "loader/scenario.hpp"

#include <algorithm>
#include <tumult/duration.hpp>
#include <tumult/field.hpp>

namespace tumult::kernel {
namespace {

/// A plugin's name at the root is most likely an indent that was lost, so it gets its own advice.
Value without_stray_plugins(World& world, Value root, const Schema& schema) {
  std::vector<Node> items;
  std::optional<std::map<std::string, std::string>> plugins;
  for (const Value item : root) {
    const auto declares = [item](const Schema& field) { return field.name == item.key(); };
    const bool known = std::any_of(schema.fields.begin(), schema.fields.end(), declares);
    if (!known && !plugins) plugins = find_plugins(world.options.plugin_folders);
    if (known || !plugins->contains(std::string(item.key()))) {
      items.push_back(*item.raw());
    } else {
      world.diagnostics.error(item.key_place(), backquoted(item.key()) + " is a plugin; indent it under `plugins`");
    }
  }
  return world.arena.keep(world.arena.parent(TUMULT_MAP, items, root.place()));
}

}  // namespace

Schema scenario_schema(Arena& arena) {
  const Field root{
      "",
      "object",
      "A scenario",
      required,
      {{"description", "text", "What the scenario is for", optional},
       {"include", "path or list of path", "Files to merge first, in order", optional},
       {"seed", "integer 0..", "Decides every random number", "1"},
       {"tick", "duration 0.000001..", "The length of one step of time", "1s"},
       {"duration", "duration", "Where `tumult run` stops", optional},
       {"plugins", "map of any", "The plugins to load, each with its settings", "{}"},
       {"expect", "map of any", "What must hold of its runs, for `tumult test`", "{}"},
       {"test",
        "object",
        "Which runs `tumult test` makes, and what it keeps of them",
        "{}",
        {{"seeds", "text", "Such as 1..100 or 3,7,20..29", optional},
         {"variations", "map of any", "Other runs to compare with: by name, settings as for `--set`", "{}"},
         {"records", "map of any", "Tables of records: by name, a topic or `{topic, where, in}`", "{}"}}},
       {"timeline",
        "list of object",
        "Commands to send at set times",
        "[]",
        {{"at", "duration", "When, from the world's start"},
         {"do", "text", "The command"},
         {"with", "map of any", "Its parameters", "{}"}}},
       {"renamed",
        "object",
        "What older saves call things, as `old: new`. A table or a column with an empty new name is dropped",
        "{}",
        {{"names", "map of text", "Names held in symbol columns", "{}"},
         {"tables", "map of text", "Tables", "{}"},
         {"columns", "map of text", "Columns, as `table.old: new`, by the table's present name", "{}"}}}}};
  return {*RawFields({root}).data(), arena};
}

void read_scenario(World& world) {
  const Value root = world.content->root();
  const Schema schema = scenario_schema(world.arena);
  const Value settled = without_stray_plugins(world, root, schema);
  // No plugin has set the rate of game time yet, so `read_times` goes over the durations again.
  world.scenario = Checker(world.arena, world.diagnostics, 1)
                       .with_paths(world.content->space())
                       .check(settled, schema, root.place());
  world.seed = world.scenario["seed"].integer();
  world.clock.tick_microseconds = to_microseconds(world.scenario["tick"].number());
  if (read_duration(world.scenario["tick"].text()).value_or(Duration{}).clock == StatedClock::game) {
    world.diagnostics.error(world.scenario["tick"].place(), "a tick is in real time");
  }
}

void read_times(World& world) {
  const Value root = world.content->root();
  if (!world.diagnostics.failed()) {
    world.scenario = Checker(world.arena, world.diagnostics, world.clock.game_rate)
                         .with_paths(world.content->space())
                         .check(root, scenario_schema(world.arena), root.place());
  }
  const std::int64_t tick = world.clock.tick_microseconds;
  for (const Value entry : world.scenario["timeline"]) {
    if (!entry["do"]) continue;
    world.timeline.push_back({(to_microseconds(entry["at"].number()) + tick - 1) / tick, entry["do"], entry["with"]});
  }
  std::stable_sort(world.timeline.begin(), world.timeline.end(),
                   [](const TimedCommand& left, const TimedCommand& right) { return left.tick < right.tick; });
}

}  // namespace tumult::kernel
