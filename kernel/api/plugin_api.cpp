// The functions of tumult_kernel. No exception leaves one: what goes wrong is reported or fails the running call.
#include <Random123/philox.h>

#include "world.hpp"

namespace tumult::kernel {
namespace {

/// While a world is built or restored, faults are gathered for the content's author. Later they fail the running call.
Task* task_to_fail() {
  Task* task = Task::current();
  return task != nullptr && task->kind != Task::Kind::setup && task->kind != Task::Kind::hook ? task : nullptr;
}

void report(tumult_scope* raw, std::uint32_t severity, Place place, const char* message) noexcept {
  Scope& scope = scope_of(raw);
  if (Task* task = task_to_fail()) {
    if (severity == TUMULT_ERROR) task->report(place, message);
  } else if (severity == TUMULT_ERROR) {
    scope.world->diagnostics.error(scope.or_here(place), message);
  } else {
    scope.world->diagnostics.warn(scope.or_here(place), message);
  }
}

/// Runs `body(scope, world)`, which is legal only before sealing, and reports what it throws.
template <class Body>
void declaring(tumult_scope* raw, Place place, Body&& body) noexcept {
  try {
    if (scope_of(raw).world->sealed) throw Error("nothing can be declared once the world has started");
    body(scope_of(raw), *scope_of(raw).world);
  } catch (const std::exception& error) {
    report(raw, TUMULT_ERROR, place, error.what());
  }
}

/// The same for a body that gives a value; a failure gives null.
template <class Body>
const tumult_value* reading(tumult_scope* raw, Body&& body) noexcept {
  Value value;
  declaring(raw, {}, [&](Scope& scope, World& world) { value = body(scope, world); });
  return value.raw();
}

template <class Body>
tumult_status running(tumult_call* call, Body&& body) noexcept {
  try {
    body(task_of(call));
    return TUMULT_OK;
  } catch (const std::exception& error) {
    task_of(call).fail(error.what());
    return TUMULT_FAILED;
  }
}

void add_scope_functions(tumult_kernel& api) {
  // Code that compiles content may also run inside a command, where access is no longer gathered.
  api.open_scope = [](tumult_scope* parent, const tumult_value* config) -> tumult_scope* {
    World& world = *scope_of(parent).world;
    return world.sealed ? parent : &world.scopes.open(scope_of(parent), config);
  };
  api.inherit = [](tumult_scope* scope, tumult_scope* from) {
    if (!scope_of(scope).world->sealed && from != nullptr) scope_of(scope).inherited.push_back(&scope_of(from));
  };
  api.own = [](tumult_scope* scope, void* object, void (*destroy)(void*)) {
    scope_of(scope).world->owned.emplace_back(object, destroy);
  };
  api.on = [](tumult_scope* raw, std::uint32_t stage, std::int32_t order, tumult_callback callback) {
    declaring(raw, {}, [&](Scope& scope, World& world) {
      world.registry.hooks.at(stage).emplace(order, Hook{callback, &scope});
    });
  };
  api.provide = [](tumult_scope* raw, const char* id, const char* name, const void* functions, void* self) {
    declaring(raw, {}, [&](Scope& scope, World& world) {
      auto& providers = world.registry.interfaces[id];
      const auto later = [name](const auto& each) { return std::strcmp(each->name, name) > 0; };
      const tumult_interface provider{sizeof(provider), world.arena.copy(name), functions, self, &scope};
      providers.insert(std::find_if(providers.begin(), providers.end(), later),
                       std::make_unique<tumult_interface>(provider));
    });
  };
  api.find = [](tumult_scope* scope, const char* id, std::uint32_t index) -> const tumult_interface* {
    const auto& interfaces = scope_of(scope).world->registry.interfaces;
    const auto found = interfaces.find(std::string_view(id));
    return found != interfaces.end() && index < found->second.size() ? found->second[index].get() : nullptr;
  };
}

const tumult_value* check_value(tumult_scope* raw, const tumult_value* value, const tumult_field* field) noexcept {
  Task* task = task_to_fail();
  if (task == nullptr || task->arena == nullptr) {
    return reading(raw, [&](Scope& scope, World& world) {
      const Place place = scope.or_here(Value(value).place());
      return Checker(world.arena, world.diagnostics).check(Value(value), Schema(*field, world.arena), place);
    });
  }
  Value checked;
  running(task, [&](Task&) {
    Diagnostics diagnostics;
    checked = Checker(*task->arena, diagnostics).check(Value(value), Schema(*field, *task->arena), {});
    if (diagnostics.failed()) task->report({}, diagnostics.errors());
  });
  return checked.raw();
}

void add_content_functions(tumult_kernel& api) {
  api.setting = [](tumult_scope* raw, const tumult_field* field) {
    return reading(
        raw, [&](Scope& scope, World& world) { return world.scopes.setting(scope, Schema(*field, world.arena)); });
  };
  api.check = check_value;
  api.report = report;
  api.report_unknown = [](tumult_scope* scope, Place place, const char* what, const char* name,
                          const char* const* known, std::uint64_t count) {
    if (task_to_fail() == nullptr && scope_of(scope).world->diagnostics.full()) return;
    const std::vector<std::string_view> names(known, known + count);
    report(scope, TUMULT_ERROR, place, unknown_name(what, name, names).c_str());
  };
  api.read_text = [](tumult_scope* raw, const tumult_value* path) {
    return reading(raw, [&](Scope&, World& world) { return world.content->text(Value(path), world.diagnostics); });
  };
  api.read_yaml = [](tumult_scope* raw, const tumult_value* path) {
    return reading(raw, [&](Scope&, World& world) { return world.content->yaml(Value(path), world.diagnostics); });
  };
  api.list_folder = [](tumult_scope* raw, const tumult_value* path, const char* suffix) {
    return reading(raw,
                   [&](Scope&, World& world) { return world.content->folder(Value(path), suffix, world.diagnostics); });
  };
}

std::string_view or_empty_text(const char* text) { return text != nullptr ? text : ""; }

const tumult_table* use_table(tumult_scope* raw, const char* name, std::uint32_t access, Place place) noexcept {
  Scope& scope = scope_of(raw);
  if (scope.world->sealed) return scope.world->store.find(name);
  TableStore& table = scope.world->store.use(or_empty_text(name), scope.user(), scope.or_here(place));
  scope.access.add(table, access);
  return &table;
}

const tumult_column* use_column(tumult_scope* raw, const tumult_column_spec* spec, std::uint32_t access) noexcept {
  Scope& scope = scope_of(raw);
  if (scope.world->sealed) {
    TableStore* table = scope.world->store.find(spec->table);
    return table != nullptr ? table->find(spec->name) : nullptr;
  }
  ColumnStore& column = scope.world->store.use(*spec, scope.user(), scope.or_here(spec->place));
  scope.access.add(column, access);
  return &column;
}

void add_table_functions(tumult_kernel& api) {
  api.define_table = [](tumult_scope* raw, const tumult_table_spec* spec) {
    declaring(raw, spec->place, [&](Scope& scope, World& world) {
      tumult_table_spec placed = *spec;
      placed.place = scope.or_here(spec->place);
      world.registry.names["table"].emplace(world.store.define(placed, scope.plugin->id).name);
    });
    return use_table(raw, spec->name, TUMULT_READ, spec->place);
  };
  api.define_column = [](tumult_scope* raw, const tumult_column_spec* spec) {
    declaring(raw, spec->place, [&](Scope& scope, World& world) {
      tumult_column_spec placed = *spec;
      placed.place = scope.or_here(spec->place);
      world.store.define(placed, scope.plugin->id);
    });
    return use_column(raw, spec, TUMULT_READ);
  };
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
  api.add_system = [](tumult_scope* raw, const tumult_system_spec* spec) {
    declaring(raw, {}, [&](Scope& scope, World& world) {
      const TableStore* table =
          spec->table != nullptr ? &store_of(use_table(raw, spec->table, TUMULT_READ, {})) : nullptr;
      world.scheduler.add(
          {spec->name, spec->phase, words_of(spec->after), table, spec->chunk, spec->period, spec->callback, &scope});
    });
  };
  api.add_command = [](tumult_scope* raw, const tumult_command_spec* spec) {
    declaring(raw, {}, [&](Scope& scope, World& world) {
      CommandStore command{Schema({"", "object", spec->help, nullptr, spec->params, spec->param_count}, world.arena),
                           spec->changes_state != 0, spec->callback, &scope};
      if (!world.registry.commands.emplace(spec->name, std::move(command)).second) {
        throw Error(join("the command ", backquoted(spec->name), " is declared twice"));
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
  api.add_name = [](tumult_scope* raw, const char* set, const char* name) {
    declaring(raw, {}, [&](Scope&, World& world) { world.registry.names[set].emplace(name); });
  };
  api.expect_command = [](tumult_scope* raw, const tumult_value* method, const tumult_value* params) {
    declaring(raw, {}, [&](Scope&, World& world) {
      world.registry.expected.push_back({Value(method), Value(params)});
    });
  };
}

void random_words(tumult_scope* scope, tumult_symbol stream, std::uint32_t draw, const tumult_id* entities,
                  std::uint64_t count, std::uint32_t* words) noexcept {
  const World& world = *scope_of(scope).world;
  const auto high = [](std::uint64_t number) { return static_cast<std::uint32_t>(number >> 32U); };
  const auto low = [](std::uint64_t number) { return static_cast<std::uint32_t>(number); };
  // The counter has no room for the top of the tick, so that goes into the key.
  const auto tick = static_cast<std::uint64_t>(world.clock.tick);
  const std::uint64_t mixed = stream + world.seed * 0x9e3779b97f4a7c15U + high(tick) * 0xd1342543de82ef95U;
  const r123::Philox4x32::key_type key{{low(mixed), high(mixed)}};
  for (std::uint64_t index = 0; index < count; ++index) {
    const auto drawn = r123::Philox4x32()({{low(entities[index]), high(entities[index]), low(tick), draw}}, key);
    std::copy(drawn.begin(), drawn.end(), words + 4 * index);
  }
}

void add_anytime_functions(tumult_kernel& api) {
  api.intern = [](tumult_scope* scope, const char* text, std::uint64_t length) {
    try {
      scope_of(scope).world->store.symbols.intern({text, length});
    } catch (const std::exception& error) {
      report(scope, TUMULT_ERROR, {}, error.what());
    }
    return static_cast<tumult_symbol>(symbol({text, length}));
  };
  api.text_of = [](tumult_scope* scope, tumult_symbol name) {
    return scope_of(scope).world->store.symbols.text(Symbol{name});
  };
  api.random = random_words;
}

void add_running_functions(tumult_kernel& api) {
  api.spawn = [](tumult_call* call, const tumult_table* table, std::uint32_t count) {
    Row first = no_row;
    running(call, [&](Task& task) {
      if (task.kind == Task::Kind::chunk) throw Error("a chunked system cannot spawn rows; send a message");
      task.require_spawning(store_of(table));
      first = task.spawn(store_of(table), count);
    });
    return first;
  };
  api.remove = [](tumult_call* call, const tumult_table* table, const tumult_id* ids, std::uint64_t count) {
    return running(call, [&](Task& task) {
      task.require_spawning(store_of(table));
      task.outbox.remove(store_of(table), {ids, count});
    });
  };
  api.send = [](tumult_call* call, const tumult_table* queue, const tumult_id* senders, std::uint64_t count,
                const tumult_column* const* columns, const void* const* cells, std::uint64_t column_count) {
    return running(call, [&](Task& task) {
      task.require_changing("send messages");
      const auto in_queue = [queue](const tumult_column* column) { return column->table == queue; };
      if ((queue->flags & TUMULT_QUEUE) == 0 || !std::all_of(columns, columns + column_count, in_queue)) {
        throw Error(join(backquoted(queue->name), " is not a queue with those columns"));
      }
      task.outbox.send(store_of(queue), {senders, count}, {columns, column_count}, cells);
    });
  };
  api.emit = [](tumult_call* call, const tumult_topic* topic, const char* members, std::uint64_t length) {
    if (topic->listening == 0) return;
    running(call, [&](Task& task) { task.outbox.emit(*static_cast<const TopicStore*>(topic), {members, length}); });
  };
  api.queue_command = [](tumult_call* call, const char* method, const char* params) {
    running(call, [&](Task& task) {
      task.require_changing("send commands");
      task.outbox.queue({method, or_empty_text(params).empty() ? "{}" : params});
    });
  };
  api.end_run = [](tumult_call* call, const char* reason) {
    running(call, [&](Task& task) {
      task.require_changing("end the scenario");
      task.outbox.end(or_empty_text(reason));
    });
  };
  api.reply = [](tumult_call* call, const char* json, std::uint64_t length) {
    running(call, [&](Task& task) { task.reply.assign(json, length); });
  };
  api.checkpoint = [](tumult_call* call) {
    return running(call, [](Task& task) {
      if (task.undo != nullptr) task.undo->keep_cells(scope_of(task.scope).access);
    });
  };
  api.fail = [](tumult_call* call, const char* message) { task_of(call).fail(or_empty_text(message)); };
}

}  // namespace

const tumult_kernel& plugin_api() {
  static const tumult_kernel table = [] {
    tumult_kernel api{sizeof(tumult_kernel)};
    add_scope_functions(api);
    add_content_functions(api);
    add_table_functions(api);
    add_declaring_functions(api);
    add_anytime_functions(api);
    add_running_functions(api);
    return api;
  }();
  return table;
}

}  // namespace tumult::kernel
