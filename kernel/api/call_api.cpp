// The functions of tumult_kernel that a plugin calls while the world runs.
#include <Random123/philox.h>

#include "api/plugin_api.hpp"
#include "storage/cells.hpp"

namespace tumult::kernel {
namespace {

void random_words(tumult_scope* scope, Tick when, tumult_symbol stream, std::uint32_t draw, const tumult_id* entities,
                  std::uint64_t count, std::uint32_t* words) noexcept {
  const World& world = *scope_of(scope).world;
  const auto high = [](std::uint64_t number) { return static_cast<std::uint32_t>(number >> 32U); };
  const auto low = [](std::uint64_t number) { return static_cast<std::uint32_t>(number); };
  // The counter has no room for the top of the tick, so that goes into the key.
  const auto tick = static_cast<std::uint64_t>(when);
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
  api.random_at = random_words;
  api.random = [](tumult_scope* scope, tumult_symbol stream, std::uint32_t draw, const tumult_id* entities,
                  std::uint64_t count, std::uint32_t* words) {
    random_words(scope, scope->clock->tick, stream, draw, entities, count, words);
  };
}

void add_running_functions(tumult_kernel& api) {
  api.spawn = [](tumult_call* call, const tumult_table* table, std::uint32_t count) {
    Row first = no_row;
    running(call, [&](Task& task) { first = task.spawn(store_of(table), count); });
    return first;
  };
  api.remove = [](tumult_call* call, const tumult_table* table, const tumult_id* ids, std::uint64_t count) {
    return running(call, [&](Task& task) { task.remove(store_of(table), {ids, count}); });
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
      if (task.undo != nullptr) task.undo->keep_all(scope_of(task.scope).access);
    });
  };
  api.fail = [](tumult_call* call, const char* message) { task_of(call).fail(or_empty_text(message)); };
}

Index& index_of(const tumult_index* index) { return *static_cast<Index*>(const_cast<tumult_index*>(index)); }

void add_row_functions(tumult_kernel& api) {
  api.find_rows = [](const tumult_index* raw, const std::uint64_t* keys, std::uint64_t count, Row* rows) {
    Index& index = index_of(raw);
    for (std::uint64_t at = 0; at < count; ++at) rows[at] = index.find(keys + at * index.keys().size());
  };
  api.list_rows = [](const tumult_index* index, const std::uint64_t* key, Row* rows, Row capacity) {
    Row count = 0;
    index_of(index).each(key, [&](Row row) {
      if (count++ < capacity) rows[count - 1] = row;
    });
    if (count <= capacity) std::sort(rows, rows + count);
    return count;
  };
  api.row_given = [](tumult_scope* scope, const tumult_table* table, const tumult_value* value) {
    try {
      return row_given(store_of(table), Value(value), scope_of(scope).world->store.symbols);
    } catch (const std::exception& error) {
      report(scope, TUMULT_ERROR, Value(value).place(), error.what());
      return no_row;
    }
  };
  api.parse_cell = [](tumult_scope* scope, const tumult_column* column, const tumult_value* value,
                      void* cell) -> tumult_status {
    try {
      std::string bytes;
      parse_cell(store_of(column), Value(value), scope_of(scope).world->store, bytes);
      std::memcpy(cell, bytes.data(), bytes.size());
      return TUMULT_OK;
    } catch (const std::exception& error) {
      report(scope, TUMULT_ERROR, Value(value).place(), error.what());
      return TUMULT_REFUSED;
    }
  };
  api.remove_now = [](tumult_call* call) {
    return running(call, [](Task& task) {
      // Chunks share their table, and a command may yet be refused.
      if (task.kind != Task::Kind::serial) throw Error("only a serial system can remove rows before it ends");
      task.outbox.remove_rows();
    });
  };
  api.touch = [](tumult_call* call, const tumult_column* column, const Row* rows, Row first, Row count) {
    return running(call, [&](Task& task) {
      if (task.beside_others) return;
      if (rows == nullptr) return task.touch(store_of(column), first, count);
      task.wrote = true;
      if (task.undo == nullptr && !store_of(column).is_key()) return;
      for (const Row row : std::span(rows, count)) task.touch(store_of(column), row, 1);
    });
  };
}

tumult_status fault(tumult_call* call, Place place, const tumult_table* table, tumult_id row,
                    const char* text) noexcept {
  return running(call, [&](Task& task) {
    const bool in_system = task.kind == Task::Kind::serial || task.kind == Task::Kind::chunk;
    const Scope& scope = scope_of(task.scope);
    if (in_system && (scope.world->options.flags & TUMULT_STOP_ON_FAULT) == 0) {
      return task.outbox.add({scope.or_here(place), table, row, text});
    }
    task.faulted = task.reason().empty();
    throw Error(place, text);
  });
}

}  // namespace

void add_call_functions(tumult_kernel& api) {
  add_anytime_functions(api);
  add_running_functions(api);
  add_row_functions(api);
  api.fault = fault;
  api.may_write = [](tumult_call* call, const tumult_column* column) -> std::uint32_t {
    const Task::Kind kind = task_of(call).kind;
    return kind == Task::Kind::hook ||
           (kind != Task::Kind::query && scope_of(call->scope).access.writes(store_of(column)));
  };
  api.mark_random = [](tumult_call* call, const tumult_column* column, Row first, Row count) {
    if (scope_of(call->scope).world->started) return;
    std::vector<bool>& drawn = store_of(column).drawn;
    drawn.resize(column->table->slots);
    for (const tumult_id id : std::span(column->table->ids + first, count)) drawn[slot_of(id)] = true;
  };
  api.load = [](tumult_call* call) -> const tumult_load_info* { return &scope_of(call->scope).world->load; };
  api.ask_game = [](tumult_call* call, std::uint64_t question, tumult_callback game, void* answer,
                    std::uint64_t length) {
    if (call == nullptr) call = Task::current();
    if (call == nullptr) return game.run != nullptr ? game.run(game.self, nullptr) : tumult_status{TUMULT_REFUSED};
    tumult_status status = TUMULT_FAILED;
    running(call, [&](Task& task) {
      status = scope_of(call->scope).world->answers.ask(task, question, game, {static_cast<char*>(answer), length});
    });
    return status;
  };
}

}  // namespace tumult::kernel
