// The functions of tumult_kernel with which a plugin declares itself.
#include "api/plugin_api.hpp"

#include <tumult/unstable/game_answers.hpp>
#include <tumult/unstable/name_sets.hpp>
#include <tumult/unstable/required_members.hpp>

#include "content/overlay.hpp"
#include "loader/names.hpp"
#include "platform.hpp"

namespace tumult::kernel {
namespace {

void inherit(tumult_scope* scope, tumult_scope* from, bool any_row) noexcept {
  if (!scope_of(scope).world->sealed && from != nullptr)
    scope_of(scope).inherited.emplace_back(&scope_of(from), any_row);
}

/// Throws unless something that a plugin declares has a name, and a function to run.
void require_runnable(const Scope& scope, std::string_view kind, const char* name, tumult_callback callback) {
  require_member(name != nullptr, join(kind, " of the plugin"), scope.plugin->id, "name");
  require_member(callback.run != nullptr, kind, name, "callback");
}

void add_scope_functions(tumult_kernel& api) {
  // Code that compiles content may also run inside a command, where access is no longer gathered.
  api.open_scope = [](tumult_scope* parent, const tumult_value* config) -> tumult_scope* {
    World& world = *scope_of(parent).world;
    return world.sealed ? parent : &world.scopes.open(scope_of(parent), config);
  };
  api.inherit = [](tumult_scope* scope, tumult_scope* from) { inherit(scope, from, false); };
  api.inherit_any_row = [](tumult_scope* scope, tumult_scope* from) { inherit(scope, from, true); };
  api.why_serial = [](tumult_scope* scope, const tumult_table* table) {
    const std::string reason = scope_of(scope).whole_access().why_serial(table);
    return reason.empty() ? nullptr : scope_of(scope).world->arena.copy(reason);
  };
  api.own = [](tumult_scope* scope, void* object, void (*destroy)(void*)) {
    scope_of(scope).world->owned.emplace_back(object, destroy);
  };
  api.on = [](tumult_scope* raw, std::uint32_t hook, std::int32_t stage, tumult_callback callback) {
    declaring(raw, {}, [&](Scope& scope, World& world) {
      require_member(callback.run != nullptr, "hook of the plugin", scope.plugin->id, "callback");
      world.registry.hooks.at(hook).emplace(stage, Hook{callback, &scope});
    });
  };
  api.provide = [](tumult_scope* raw, const char* id, const char* name, const void* functions, void* self) {
    declaring(raw, {}, [&](Scope& scope, World& world) {
      require_member(id != nullptr, "provider of the plugin", scope.plugin->id, "id");
      require_member(name != nullptr, "provider of the plugin", scope.plugin->id, "name");
      const auto later = [name](const auto& each) { return std::strcmp(each->name, name) > 0; };
      const tumult_interface provider{sizeof(provider), world.arena.copy(name), functions, self, &scope};
      const auto list_under = [&](const std::string& key) {
        auto& providers = world.registry.interfaces[key];
        providers.insert(std::find_if(providers.begin(), providers.end(), later),
                         std::make_unique<tumult_interface>(provider));
      };
      list_under(id);
      const auto is_provider = [&scope](const tumult_plugin& plugin) { return plugin.id == scope.plugin->id; };
      if (std::ranges::any_of(world.options.plugins, is_provider)) list_under(offered_by_game(id));
    });
  };
  api.find = [](tumult_scope* scope, const char* id, std::uint32_t index) -> const tumult_interface* {
    const auto& interfaces = scope_of(scope).world->registry.interfaces;
    const auto found = interfaces.find(std::string_view(id));
    return found != interfaces.end() && index < found->second.size() ? found->second[index].get() : nullptr;
  };
}

std::string cache_folder() {
  for (const char* variable : {"XDG_CACHE_HOME", "LOCALAPPDATA"}) {
    if (const std::string folder = environment_variable(variable); !folder.empty()) return folder + "/tumult";
  }
  const std::string home = home_folder();
  return home.empty() ? "" : home + "/.cache/tumult";
}

const tumult_value* check_value(tumult_scope* raw, const tumult_value* value, const tumult_field* field) noexcept {
  Task* task = task_to_fail();
  if (task == nullptr || task->arena == nullptr) {
    return reading(raw, [&](Scope& scope, World& world) {
      const Place place = scope.or_here(Value(value).place());
      return Checker(world.arena, world.diagnostics, world.clock.game_rate)
          .with_paths(world.content->space())
          .check(Value(value), Schema(*field, world.arena), place);
    });
  }
  Value checked;
  running(task, [&](Task&) {
    Diagnostics diagnostics;
    checked =
        Checker(*task->arena, diagnostics, raw->clock->game_rate).check(Value(value), Schema(*field, *task->arena), {});
    if (diagnostics.failed()) task->report({}, diagnostics.errors());
  });
  return checked.raw();
}

void add_content_functions(tumult_kernel& api) {
  api.scenario = [](tumult_scope* scope) { return scope_of(scope).world->content->root().raw(); };
  api.setting = [](tumult_scope* raw, const tumult_field* field) {
    return reading(
        raw, [&](Scope& scope, World& world) { return world.scopes.setting(scope, Schema(*field, world.arena)); });
  };
  api.check = check_value;
  api.cache_folder = [](tumult_scope* raw) -> const char* {
    const Value folder(reading(raw, [](Scope&, World& world) {
      return world.content->on_disk() ? world.arena.keep(world.arena.text(cache_folder(), {})) : Value();
    }));
    return folder.is_text() ? folder.raw()->text : nullptr;
  };
  api.report = report;
  api.report_unknown = [](tumult_scope* scope, Place place, const char* what, const char* name,
                          const char* const* known, std::uint64_t count) {
    World& world = *scope_of(scope).world;
    if (task_to_fail() == nullptr && world.diagnostics.full()) return;
    const auto names = known != nullptr ? std::vector<std::string_view>(known, known + count) : names_in(world, what);
    report(scope, TUMULT_ERROR, place, (unknown_name(what, name, names) + supplier_advice(world, name)).c_str());
  };
  api.read_text = [](tumult_scope* raw, const tumult_value* path) {
    return reading(raw, [&](Scope&, World& world) { return world.content->text(Value(path), world.diagnostics); });
  };
  api.read_yaml = [](tumult_scope* raw, const tumult_value* path) {
    return reading(raw, [&](Scope&, World& world) { return world.content->yaml(Value(path), world.diagnostics); });
  };
  api.read_bytes = [](tumult_scope* raw, const tumult_value* path, std::uint64_t* length) -> const void* {
    const Value file(
        reading(raw, [&](Scope&, World& world) { return world.content->bytes(Value(path), world.diagnostics); }));
    *length = static_cast<std::uint64_t>(file.number());
    return file ? file.raw()->text : nullptr;
  };
  api.parse_yaml = [](tumult_scope* raw, const tumult_value* text) {
    return reading(raw, [&](Scope&, World& world) {
      Diagnostics inner;
      const Value value = read_yaml(world.arena, text->text, nullptr, inner);
      if (inner.failed()) world.diagnostics.error(text->place, inner.errors());
      return world.arena.keep(under_key_of(placed(world.arena, value, text->place), *text));
    });
  };
  api.list_folder = [](tumult_scope* raw, const tumult_value* path, const char* suffix) {
    return reading(raw,
                   [&](Scope&, World& world) { return world.content->folder(Value(path), suffix, world.diagnostics); });
  };
}

const tumult_table* use_table(tumult_scope* raw, const char* name, std::uint32_t access, Place place) noexcept {
  Scope& scope = scope_of(raw);
  if (scope.world->sealed) return scope.world->store.find(name);
  TableStore& table = scope.world->store.use(or_empty_text(name), scope.user(), scope.or_here(place));
  scope.access.add(table, access);
  return &table;
}

const tumult_column* use_column(tumult_scope* raw, const tumult_column_spec* given, std::uint32_t access) noexcept {
  const tumult_column_spec spec = read_sized(given);
  Scope& scope = scope_of(raw);
  if (scope.world->sealed) {
    TableStore* table = scope.world->store.find(spec.table);
    return table != nullptr ? table->find(spec.name) : nullptr;
  }
  ColumnStore& column = scope.world->store.use(spec, scope.user(), scope.or_here(spec.place));
  scope.access.add(column, access);
  return &column;
}

const tumult_index* use_index(tumult_scope* raw, const tumult_column* const* keys, std::uint32_t count) noexcept {
  std::vector<ColumnStore*> columns;
  for (const tumult_column* key : std::span(keys, count)) {
    // One that is not yet defined is checked at sealing.
    if (key == nullptr || key->table != keys[0]->table || (store_of(key).defined() && !store_of(key).is_key())) break;
    columns.push_back(&store_of(key));
    if (!scope_of(raw).world->sealed) scope_of(raw).access.add(*columns.back(), TUMULT_READ);
  }
  if (count != 0 && count <= Index::most_keys && columns.size() == count)
    return &store_of(keys[0]->table).index(columns);
  report(raw, TUMULT_ERROR, {}, "an index needs one to three columns of one table, each of single symbols or ids");
  return nullptr;
}

void add_table_functions(tumult_kernel& api) {
  api.define_table = [](tumult_scope* raw, const tumult_table_spec* given) {
    tumult_table_spec spec = read_sized(given);
    const std::string& plugin = scope_of(raw).plugin->id;
    spec.place = scope_of(raw).or_here(spec.place);
    declaring(raw, spec.place, [&](Scope&, World& world) {
      world.registry.names["table"].emplace(world.store.define(spec, plugin).name);
    });
    return use_table(raw, stored_name(spec.name, spec.flags, plugin).c_str(), TUMULT_READ, spec.place);
  };
  api.define_column = [](tumult_scope* raw, const tumult_column_spec* given) {
    tumult_column_spec spec = read_sized(given);
    const std::string& plugin = scope_of(raw).plugin->id;
    spec.place = scope_of(raw).or_here(spec.place);
    declaring(raw, spec.place, [&](Scope&, World& world) { world.store.define(spec, plugin); });
    const std::string name = stored_name(spec.name, spec.flags, plugin);
    spec.name = name.c_str();
    spec.type = TUMULT_ANY_TYPE;
    spec.lanes = 0;
    return use_column(raw, &spec, TUMULT_READ_OWN);
  };
  api.use_index = use_index;
  api.use_table = use_table;
  api.use_column = use_column;
  api.use_resource = [](tumult_scope* raw, const char* name, std::uint32_t access) {
    Scope& scope = scope_of(raw);
    if (!scope.world->sealed) scope.access.add_resource(scope.world->scopes.resource(name), access);
  };
  api.table_at = [](tumult_scope* scope, std::uint32_t index) -> const tumult_table* {
    const auto& tables = scope_of(scope).world->store.tables();
    return index < tables.size() ? tables[index] : nullptr;
  };
}

void add_declaring_functions(tumult_kernel& api) {
  api.add_system = [](tumult_scope* raw, const tumult_system_spec* given) {
    declaring(raw, {}, [&](Scope& scope, World& world) {
      require_member(given->size != 0, "system of the plugin", scope.plugin->id, "size");
      const tumult_system_spec spec = read_sized(given);
      require_runnable(scope, "system", spec.name, spec.callback);
      const TableStore* table =
          spec.table != nullptr ? &store_of(use_table(raw, spec.table, TUMULT_READ, {})) : nullptr;
      world.scheduler.add({spec.name, spec.phase, words_of(spec.after), table, spec.chunk, spec.period, spec.callback,
                           &scope, spec.whole_if_serial != 0, spec.largest_chunk, spec.place});
    });
  };
  api.add_command = [](tumult_scope* raw, const tumult_command_spec* given) {
    declaring(raw, {}, [&](Scope& scope, World& world) {
      require_member(given->size != 0, "command of the plugin", scope.plugin->id, "size");
      const tumult_command_spec spec = read_sized(given);
      require_runnable(scope, "command", spec.name, spec.callback);
      require_list(spec.params, spec.param_count, "command", spec.name, "params");
      CommandStore command{Schema({"", "object", spec.help, nullptr, spec.params, spec.param_count}, world.arena),
                           spec.changes_state != 0, spec.callback, &scope};
      command.runs_world = spec.changes_state == TUMULT_RUNS_WORLD;
      if (!world.registry.commands.emplace(spec.name, std::move(command)).second) {
        throw Error(join("the command ", backquoted(spec.name), " is declared twice"));
      }
    });
  };
  api.add_topic = [](tumult_scope* raw, const tumult_field* record) {
    static constexpr tumult_topic silent{sizeof(tumult_topic), 0, ""};
    const tumult_topic* topic = &silent;
    declaring(raw, {}, [&](Scope& scope, World& world) {
      topic = &world.records.add(Schema(*record, world.arena), scope.plugin->id);
    });
    return topic;
  };
  api.add_outcome = [](tumult_scope* raw, const char* name, const char* help, tumult_callback callback) {
    declaring(raw, {}, [&](Scope& scope, World& world) {
      require_runnable(scope, "outcome", name, callback);
      if (!world.registry.outcomes.emplace(name, OutcomeStore{std::string(or_empty_text(help)), callback, &scope})
               .second) {
        throw Error(join("the outcome ", backquoted(name), " is declared twice"));
      }
    });
  };
  api.add_view = [](tumult_scope* raw, const char* json) {
    declaring(raw, {}, [&](Scope& scope, World& world) {
      world.registry.views.push_back({read_json(world.arena, json), scope.plugin->id});
    });
  };
  api.expect_command = [](tumult_scope* raw, const tumult_value* method, const tumult_value* params) {
    declaring(raw, {}, [&](Scope&, World& world) {
      world.registry.expected.push_back({Value(method), Value(params)});
    });
  };
}

void add_name_functions(tumult_kernel& api) {
  api.add_name = [](tumult_scope* raw, const char* set, const char* name) {
    declaring(raw, {}, [&](Scope&, World& world) { world.registry.names[set].emplace(name); });
  };
  api.declare_set = [](tumult_scope* raw, const char* set, std::uint32_t open) {
    declaring(raw, {}, [&](Scope&, World& world) {
      world.registry.names.try_emplace(set);
      if (open != 0) world.registry.open_sets.emplace(set);
    });
  };
  api.expect_name = [](tumult_scope* raw, const char* set, const char* name, Place place) {
    Scope& scope = scope_of(raw);
    World& world = *scope.world;
    if (!world.started) world.registry.expected_names.push_back({set, name, scope.or_here(place)});
    if (!world.compiles_late || *name == '\0' || std::string_view(name).starts_with(whole_set_mark)) return;
    if (is_closed(world, set) && !is_in_set(world, set, name))
      world.diagnostics.error(place, unknown_name(kind_of_name(world, set), name, names_in(world, set)));
  };
  api.path_of = [](tumult_scope* scope, const tumult_value* value) {
    return static_cast<tumult_symbol>(scope_of(scope).world->content->path_of(Value(value)));
  };
}

tumult_status compile_late(tumult_call* call, tumult_callback body) noexcept {
  Scope& scope = scope_of(call->scope);
  World& world = *scope.world;
  if (task_of(call).kind != Task::Kind::hook || !world.started || world.compiles_late) return TUMULT_REFUSED;
  Diagnostics outer = std::exchange(world.diagnostics, {});
  Task task(scope, Task::Kind::hook, task_of(call).outbox);
  world.compiles_late = true;
  if (!task.run(body)) world.diagnostics.error({}, task.reason());
  world.compiles_late = false;
  const std::vector<std::string> errors = std::exchange(world.diagnostics, std::move(outer)).bare_errors();
  for (const std::string& error : errors) world.diagnostics.warn(scope.or_here({}), error);
  return errors.empty() ? TUMULT_OK : TUMULT_FAILED;
}

void add_patch_functions(tumult_kernel& api) {
  api.compile_late = compile_late;
  api.set_key = [](tumult_scope* raw, const tumult_column* const* columns, std::uint32_t count) {
    declaring(raw, {}, [&](Scope&, World&) {
      for (const tumult_column* column : std::span(columns, count)) store_of(column->table).key.clear();
      for (const tumult_column* column : std::span(columns, count))
        store_of(column->table).key.push_back(&store_of(column));
    });
  };
  api.add_template = [](tumult_scope* scope, const tumult_column* kind, tumult_symbol name, const tumult_column* column,
                        const void* cell) {
    if (scope_of(scope).world->started || kind->type != TUMULT_SYMBOL || kind->lanes != 1) return;
    if (store_of(kind->table).kind == nullptr) store_of(kind->table).kind = &store_of(kind);
    std::vector<Templates>& all = store_of(column).templates;
    auto found = std::ranges::find(all, store_of(kind).name, &Templates::kind);
    if (found == all.end()) found = all.insert(found, Templates{store_of(kind).name});
    found->cells[Symbol{name}] =
        cell != nullptr ? std::string(static_cast<const char*>(cell), store_of(column).row_bytes()) : "";
  };
  api.mirror = [](tumult_scope* raw, const tumult_table* copy, const tumult_table* original) {
    declaring(raw, {}, [&](Scope&, World&) { store_of(copy).original = &store_of(original); });
  };
  api.on_remove = [](tumult_scope* raw, const tumult_table* table, tumult_callback callback) {
    declaring(raw, {}, [&](Scope&, World&) { store_of(table).removal_hooks.emplace_back(raw, callback); });
  };
  api.set_height_lane = [](tumult_scope* raw, std::uint32_t lane) {
    declaring(raw, {}, [lane](Scope&, World& world) { world.store.height_lane = lane; });
  };
  api.set_game_rate = [](tumult_scope* raw, double rate) {
    declaring(raw, {}, [rate](Scope&, World& world) { world.clock.game_rate = rate; });
  };
  api.former_column = [](tumult_scope* scope, const tumult_table* table, const char* name) -> const tumult_column* {
    return &scope_of(scope).world->store.former(table, name);
  };
}

}  // namespace

const tumult_kernel& plugin_api() {
  static const tumult_kernel table = [] {
    tumult_kernel api{sizeof(tumult_kernel)};
    add_scope_functions(api);
    add_content_functions(api);
    add_table_functions(api);
    add_declaring_functions(api);
    add_name_functions(api);
    add_patch_functions(api);
    add_call_functions(api);
    return api;
  }();
  return table;
}

}  // namespace tumult::kernel
