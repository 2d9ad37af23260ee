#include "loader/builder.hpp"

#include <algorithm>

#include "commands/builtin.hpp"
#include "commands/dispatch.hpp"
#include "loader/names.hpp"
#include "loader/scenario.hpp"
#include "loader/views.hpp"
#include "saves/save.hpp"
#include "schedule/task.hpp"

namespace tumult::kernel {
namespace {

/// Loads plugins so that each comes after those it needs, and otherwise by name, whatever the scenario's order.
class PluginLoader {
 public:
  PluginLoader(World& world, bool listing)
      : world_(world), listing_(listing), files_(find_plugins(world.options.plugin_folders)) {}

  std::vector<std::pair<Scope*, tumult_plugin>> load_all() {
    std::map<std::string, Place> asked;
    for (const Value plugin : world_.scenario["plugins"]) asked.emplace(plugin.key(), plugin.key_place());
    for (const tumult_plugin& plugin : world_.options.plugins) {
      if (!listing_) asked.emplace(Library(plugin).plugin().id, world_.scenario.place());
    }
    for (const auto& plugin : world_.options.recorded_game.plugins)
      asked.emplace(plugin.first, world_.scenario.place());
    for (const auto& [id, place] : asked) load(id, place, "");
    // Without a plugin, whatever refers to it would be reported too, and mislead.
    if (!complete_) throw Error(world_.diagnostics.errors());
    std::stable_partition(scopes_.begin(), scopes_.end(),
                          [](const auto& each) { return (each.second.flags & TUMULT_DECLARES_FIRST) != 0; });
    return scopes_;
  }

 private:
  void load(const std::string& id, Place place, const std::string& needed_by) {
    if (!visited_.insert(id).second) return;
    const Value config = world_.scenario["plugins"][id];
    if (!config.key().empty()) place = config.key_place();
    if (const auto* needs = needs_of_absent_game(id)) {
      for (const std::string& need : *needs) load(need, place, id);
      return;
    }
    try {
      Library library = open(id, needed_by);
      for (const std::string& need : library.needs()) load(need, place, id);
      world_.libraries.push_back(std::move(library));
      scopes_.emplace_back(&world_.scopes.open(world_, id, config, place, listing_), world_.libraries.back().plugin());
    } catch (const Error& error) {
      world_.diagnostics.error(place, error.what());
      complete_ = false;
    }
  }

  /// Null unless the plugin was the game's own in a recording, and is not to be had now.
  const std::vector<std::string>* needs_of_absent_game(const std::string& id) const {
    const auto& recorded = world_.options.recorded_game.plugins;
    const auto is_it = [&](const tumult_plugin& plugin) { return plugin.id == id; };
    const bool is_here = files_.contains(id) || std::ranges::any_of(world_.options.plugins, is_it);
    return !is_here && recorded.contains(id) ? &recorded.at(id) : nullptr;
  }

  Library open(const std::string& id, const std::string& needed_by) const {
    for (const tumult_plugin& plugin : world_.options.plugins) {
      if (plugin.id == id) return Library(plugin);
    }
    const auto file = files_.find(id);
    if (file == files_.end()) {
      throw Error(join(needed_by.empty() ? "" : backquoted(needed_by) + " needs an ", unknown_key("plugin", id, files_),
                       " (", missing_plugin_advice(), ")"));
    }
    return {id, file->second, (world_.options.flags & TUMULT_FRESH_PLUGINS) != 0};
  }

  World& world_;
  bool listing_;
  std::map<std::string, std::string> files_;
  std::set<std::string> visited_;
  std::vector<std::pair<Scope*, tumult_plugin>> scopes_;
  bool complete_ = true;
};

/// Runs one of a plugin's callbacks while the world is built or restored. A failure ends that at once, because the
/// plugin's objects may be half made.
void run_hook(Scope& scope, tumult_callback callback, Task::Kind kind) {
  World& world = *scope.world;
  Outbox outbox;
  Task task(scope, kind, outbox);
  // A plugin may keep in its own memory the symbols that it makes here.
  const bool was_lasting = std::exchange(world.store.symbols.lasting, true);
  const bool succeeded = task.run(callback);
  world.store.symbols.lasting = was_lasting;
  if (!succeeded) {
    // An error that names its own place in the content needs no other.
    const auto is_placed = [&task](const std::string& file) { return task.reason().starts_with(file + ":"); };
    if (task.reason() == Task::no_reason && world.diagnostics.failed()) {
      // It stops for what it has reported, of which a misspelt setting may be the cause.
      world.scopes.check_keys(*scope.plugin, world.diagnostics);
    } else if (is_placed(world.content->source().scenario) || is_placed("scenario") ||
               std::ranges::any_of(world.content->paths(), is_placed)) {
      const std::size_t end = task.reason().find(": ");
      world.diagnostics.error({world.arena.copy(task.reason().substr(0, end)), 0, 0}, task.reason().substr(end + 2));
    } else {
      world.diagnostics.error(scope.plugin->place, join(scope.user(), " failed: ", task.reason()));
    }
    throw Error(world.diagnostics.errors());
  }
  if (kind == Task::Kind::setup) return;
  for (TableStore* table : world.store.tables()) {
    for (ColumnStore* column : table->stores()) ++column->changes;
  }
  if (outbox.empty()) return;
  outbox.remove_rows();
  settle(world, outbox);
}

void declare_and_connect(World& world, bool listing) {
  const auto plugins = PluginLoader(world, listing).load_all();
  add_builtins(world);
  for (const auto& [scope, plugin] : plugins) {
    auto declare = plugin.declare;
    const auto run = [](void* self, tumult_call* call) { return (*static_cast<decltype(declare)*>(self))(call); };
    run_hook(*scope, {run, &declare}, Task::Kind::setup);
  }
  read_times(world);
  run_hooks(world, TUMULT_ON_CONNECT);
}

std::unique_ptr<World> started_world(std::shared_ptr<Content> content, RunOptions options, Diagnostics diagnostics,
                                     std::optional<std::uint64_t> seed = {}) {
  auto world = std::make_unique<World>(std::move(content), std::move(options));
  world->diagnostics = std::move(diagnostics);
  read_scenario(*world);
  world->seed = seed.value_or(world->seed);
  world->answers.asks_game = !world->options.recorded_game.only;
  world->answers.expect(world->options.recorded_game.answers);
  declare_and_connect(*world, false);

  world->store.seal(world->diagnostics, [&world](std::string_view name) { return supplier_advice(*world, name); });
  world->scopes.seal(world->diagnostics);
  world->scheduler.seal(world->store, world->diagnostics);
  check_expected_commands(*world);
  warn_of_near_misses(*world);
  check_views(*world);
  world->diagnostics.throw_if_failed();
  world->sealed = true;

  run_hooks(*world, TUMULT_ON_START);
  world->started = true;
  world->answers.finish_building();
  world->doubtful_renames = check_new_names(*world);
  world->store.symbols.lasting = false;
  world->origin = world->start = std::make_shared<PackedOrigin>(capture_origin(*world));
  return world;
}

}  // namespace

void run_hooks(World& world, std::uint32_t stage) {
  Registry::Hooks& hooks = world.registry.hooks[stage];
  if (stage == TUMULT_ON_CONNECT) {
    // One of these may add others, which run in their turn, or next if their turn has passed.
    while (!hooks.empty()) {
      const Hook hook = hooks.extract(hooks.begin()).mapped();
      run_hook(*hook.scope, hook.callback, Task::Kind::setup);
    }
    return;
  }
  bool deriving = stage != TUMULT_ON_START;
  const auto note_first_rows = [&] {
    if (std::exchange(deriving, true)) return;
    for (TableStore* table : world.store.tables()) table->first_rows = table->rows;
  };
  for (const auto& [order, hook] : hooks) {
    if (order >= TUMULT_STAGE_DERIVE) note_first_rows();
    run_hook(*hook.scope, hook.callback, Task::Kind::hook);
  }
  note_first_rows();
  if (stage == TUMULT_ON_START) check_expected_names(world);
  world.diagnostics.throw_if_failed();
}

void restore_users_of(World& world, const Access& changed) {
  std::set<const PluginUse*> users;
  for (const Scope& scope : world.scopes.all()) {
    if (changed.conflicts(scope.access)) users.insert(scope.plugin);
  }
  for (const auto& [stage, hook] : world.registry.hooks[TUMULT_ON_RESTORE]) {
    if (users.contains(hook.scope->plugin)) run_hook(*hook.scope, hook.callback, Task::Kind::hook);
  }
}

std::unique_ptr<World> build_world(Source source, RunOptions options) {
  Diagnostics diagnostics;
  auto content = std::make_shared<Content>(std::move(source), diagnostics);
  if (!content->whole()) diagnostics.throw_if_failed();
  return started_world(std::move(content), std::move(options), std::move(diagnostics));
}

std::unique_ptr<World> world_at_start(const World& world, std::uint64_t seed) {
  return started_world(world.content, world.options, {}, seed);
}

RecordedGame recorded_game_of(const World& world) {
  RecordedGame game{world.options.recorded_game.plugins, world.answers.from_building()};
  for (const tumult_plugin& plugin : world.options.plugins) game.plugins[plugin.id] = Library(plugin).needs();
  return game;
}

std::unique_ptr<World> world_without_game(const World& world) {
  RunOptions options = world.options;
  options.plugins.clear();
  options.recorded_game = recorded_game_of(world);
  options.recorded_game.only = true;
  return started_world(world.content, std::move(options), {}, world.start->label.seed);
}

std::unique_ptr<World> fork_world(World& world) {
  auto copy = world_at_start(world, world.origin->label.seed);
  load_state(*copy, save_state(world));
  copy->pristine = world.pristine;
  return copy;
}

std::unique_ptr<World> listing_world(const std::string& plugin, const RunOptions& options) {
  Json text;
  text.object([&] { text.object("plugins", [&] { text.field(plugin, nullptr); }); });
  Diagnostics ignored;
  auto world = std::make_unique<World>(std::make_shared<Content>(Source{plugin, text.text(), {}}, ignored), options);
  read_scenario(*world);
  declare_and_connect(*world, true);
  return world;
}

}  // namespace tumult::kernel
