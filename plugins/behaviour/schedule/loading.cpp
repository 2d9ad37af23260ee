// Follows the players, and keeps the table of loaded scenes.
#include "loading.hpp"

namespace tumult::schedule {
namespace {

/// A scene stays loaded until the player who left it is this many metres from its door.
constexpr float doorstep = 3;

Topic loading_topic(const Setup& setup, const char* name, const char* help) {
  setup.view([&](Json& view) { view.field("kind", "detail").field("name", name).field("topic", name); });
  return setup.topic(name, help, {{"scene", "text", "Which."}, {"text", "text", "The same in words."}});
}

}  // namespace

SceneLoading::SceneLoading(Setup& setup, const Scenes& scenes, const People& people, const ScheduledAgents& agents,
                           SceneTables& tables)
    : scenes_(scenes),
      people_(people),
      agents_(agents),
      tables_(tables),
      players_(setup.spawns(setup.table("schedule_players", "The game's players, around whom scenes load."))),
      table_(setup.spawns(
          setup.table("loaded_scenes", "The scenes that players have loaded.", {.flags = TUMULT_GUARDED}))),
      player_name_(setup.column<Symbol>(players_, "name", "Tells players apart.")),
      player_scene_(setup.column<Symbol>(players_, "scene",
                                         "The scene that they are in; empty to go by their position.",
                                         {.guarded = true, .names = "scene"})),
      scene_(setup.column<Symbol>(table_, "name", "The scene.", {.guarded = true, .names = "scene"})),
      player_position_(setup.column<Vec3>(players_, "position", "Where they are, in metres.")),
      player_by_name_(setup, player_name_),
      loads_(loading_topic(setup, "schedule.load", "A scene or a square has loaded.")),
      unloads_(loading_topic(setup, "schedule.unload", "A scene or a square has unloaded.")) {}

void SceneLoading::restore(Call& call) {
  for (Symbol& scene : player_scene_.all()) scene = scenes_.symbol_of(scenes_.find(scene));
  always_.clear();
  for (SceneIndex scene = 0; scene < scenes_.size(); ++scene) {
    if (!scenes_[scene].always_loaded || scenes_.loads_with(scene) != scene) continue;
    always_.push_back(scene);
    tables_.set_loaded(scene, true);
  }
  for (Row row = 0; row < table_.rows(); ++row) {
    const SceneIndex scene = scenes_.find(scene_[row]);
    if (scene == no_index || tables_.loaded(scene)) {
      call.remove(table_, table_.id(row));
    } else {
      tables_.set_loaded(scene, true);
    }
  }
}

void SceneLoading::enter(Call& call, Symbol player, SceneIndex scene, const Vec3& position) {
  const Row row = player_by_name_.obtain(call, player);
  player_scene_[row] = scenes_.symbol_of(scene);
  player_position_[row] = position;
}

void SceneLoading::leave(Call& call, Symbol player) {
  // The row lasts to the end of the command, and must load nothing until then.
  const Row row = player_by_name_.find(player);
  player_scene_[row] = Symbol::none;
  player_position_[row][0] = std::numeric_limits<float>::infinity();
  call.remove(players_, players_.id(row));
}

void SceneLoading::find_viewpoints() {
  views_.clear();
  for (Row row = 0; row < players_.rows(); ++row) {
    const Vec3& position = player_position_[row];
    if (player_scene_[row] == Symbol::none) {
      if (std::isfinite(position[0] + position[1] + position[2])) views_.push_back({scenes_.at(position), position});
      continue;
    }
    views_.push_back({scenes_.loads_with(scenes_.find(player_scene_[row])), position});
  }
  for (const PersonSlot player : people_.players()) {
    const Row agent = agents_.table.row(people_.agent(player));
    if (agent != no_row)
      views_.push_back({scenes_.loads_with(scenes_.find(agents_.scene[agent])), agents_.position[agent]});
  }
  std::erase_if(views_, [](const PlayerLocation& view) { return view.scene == no_index; });
}

void SceneLoading::want_around(const PlayerLocation& view) {
  if (!tables_.loaded(view.scene)) changes_.loaded.push_back(view.scene);
  if (scenes_[view.scene].kind != Scene::square) return;
  const Overworld& world = scenes_.overworld();
  const float reach = world.load_within;
  const Vec2 at = world.axes.ground(view.position);
  for (auto y = world.row_at(at[1] - reach); y <= world.row_at(at[1] + reach); ++y) {
    for (auto x = world.column_at(at[0] - reach); x <= world.column_at(at[0] + reach); ++x) {
      const SceneIndex square = y * world.across + x;
      if (!tables_.loaded(square) && world.distance_to(square, view.position) <= reach)
        changes_.loaded.push_back(square);
    }
  }
}

bool SceneLoading::keeps(const PlayerLocation& view, SceneIndex scene) const {
  if (scene == view.scene) return true;
  const Scene& kept = scenes_[scene];
  const Overworld& world = scenes_.overworld();
  if (kept.kind == Scene::square) {
    // What is outside a door stays loaded while the player is behind it.
    const Scene& here = scenes_[view.scene];
    return here.door &&
           world.distance_to(scene, here.kind == Scene::square ? view.position : *here.door) <= world.unload_beyond;
  }
  return kept.door && scenes_.has_ground(view.scene) &&
         ground_distance(world.axes, *kept.door, view.position) <= doorstep;
}

const SceneLoading::Changes& SceneLoading::update(Call& call) {
  find_viewpoints();
  changes_.loaded.clear();
  changes_.unloaded.clear();
  const auto tell = [&](const Topic& topic, SceneIndex scene, const char* verb) {
    topic.emit(call, [&](Json& record) {
      record.field("scene", scenes_[scene].name).field("text", join(scenes_[scene].name, verb));
    });
  };

  for (Row row = 0; row < table_.rows(); ++row) {
    const SceneIndex scene = scenes_.find(scene_[row]);
    if (scene == no_index ||
        std::ranges::any_of(views_, [&](const PlayerLocation& view) { return keeps(view, scene); }))
      continue;
    tables_.set_loaded(scene, false);
    scene_[row] = Symbol::none;  // The row lasts to the end of the call.
    call.remove(table_, table_.id(row));
    changes_.unloaded.push_back(scene);
    tell(unloads_, scene, " is unloaded.");
  }

  for (const PlayerLocation& view : views_) want_around(view);
  sort_unique(changes_.loaded);
  for (const SceneIndex scene : changes_.loaded) {
    const Row row = call.spawn(table_);
    scene_[row] = scenes_.symbol_of(scene);
    tables_.set_loaded(scene, true);
    tell(loads_, scene, " is loaded.");
  }
  return changes_;
}

std::vector<SceneIndex> SceneLoading::all() const {
  std::vector<SceneIndex> scenes;
  list(scenes);
  return scenes;
}

void SceneLoading::list(std::vector<SceneIndex>& scenes) const {
  scenes = always_;
  for (const Symbol name : scene_.read().all()) {
    if (name != Symbol::none) scenes.push_back(scenes_.find(name));
  }
  std::sort(scenes.begin(), scenes.end());
}

}  // namespace tumult::schedule
