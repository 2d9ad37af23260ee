#include "commands/dispatch.hpp"

#include <tumult/unstable/command_checks.hpp>

#include "loader/builder.hpp"
#include "loader/names.hpp"
#include "storage/cells.hpp"

namespace tumult::kernel {
namespace {

constexpr std::size_t longest_command_chain = 100;
constexpr std::size_t most_queued_commands = 1'000'000;

const CommandStore& find_content_command(const World& world, std::string_view method) {
  const CommandStore& command = find_command(world, method);
  if (command.steers) throw Error(join(backquoted(method), " can be sent only from outside the world"));
  return command;
}

bool run_with_access(World& world, const CommandStore& command, Task& task) {
  std::optional<HiddenColumns> hidden;
  if (world.checks_access() && !command.steers) {
    hidden.emplace(world.store, nullptr, command.changes_state ? &command.scope->access : nullptr);
  }
  return task.run(command.callback);
}

/// Runs a command. What it leaves waiting is added to `outbox` only if it succeeds. Content has no use for a `result`.
void execute(World& world, const CommandStore& command, Value params, Outbox& outbox, std::string* result) {
  const CommandFrames::Lease frame(world.frames);
  auto& [arena, own, undo, reply, reason] = *frame;
  const bool from_content = result == nullptr;
  const Value checked = checked_params(world, command, params, arena, from_content);
  if (command.callback.run == nullptr) throw Error("this command is served only over the link");

  const Task::Kind kind = command.changes_state ? Task::Kind::command : Task::Kind::query;
  Task task(*command.scope, command.runs_world ? Task::Kind::serial : kind, own);
  task.params = checked.raw();
  task.arena = &arena;
  task.swap_texts(reply, reason);
  if (task.kind == Task::Kind::command) task.undo = &undo;
  if (!run_with_access(world, command, task)) {
    if (command.steers && task.reason() == world.failure) world.require_whole();
    if (command.runs_world && task.wrote) throw Failure(task.reason());
    // Caches may have learned of what was taken back.
    if (!undo.empty()) restore_users_of(world, undo.take_back());
    if (from_content && world.refusals->listening == 0) return task.swap_texts(reply, reason);
    throw Error(task.reason());
  }
  if (command.changes_state) command.scope->access.count_changes();
  own.remove_rows();
  outbox.take(own);
  if (result != nullptr) *result = task.reply.empty() ? std::string_view("null") : task.reply;
  task.swap_texts(reply, reason);
}

void run_queued_commands(World& world, Outbox& outbox) {
  std::size_t count = 0;
  for (std::size_t link = 0;; ++link) {
    outbox.deliver_messages();
    std::size_t waiting = outbox.waiting_commands();
    if (waiting == 0) return;
    count += waiting;
    if (link == longest_command_chain || count > most_queued_commands) {
      while (--waiting > 0) outbox.take_command();
      throw Failure(join("commands keep sending commands at tick ", std::to_string(world.clock.tick), "; the last was ",
                         backquoted(outbox.take_command().method)));
    }
    for (; waiting > 0; --waiting) {
      const CommandFrames::Lease frame(world.frames);
      Arena& arena = frame->arena;
      const QueuedCommand command = outbox.take_command();
      run_content_command(world, arena.keep(arena.text(command.method, {})), read_json(arena, command.params), outbox);
    }
  }
}

/// Checks parameters that content gives. The names of rows wait until the first rows exist.
Checker content_checker(World& world) {
  Checker checker(world.arena, world.diagnostics, world.clock.game_rate, &world.registry.names);
  checker.find_row = [&world](const std::string& table, Value given) {
    if (names_a_row(given))
      world.registry.expected_names.push_back({needed_in(table), std::string(given.text()), given.place()});
    return tumult_id{0};
  };
  checker.find_name = [&world](const std::string& set, Value given) {
    if (is_only_listed(world, set)) return false;
    world.registry.expected_names.push_back({needed_in(set), std::string(given.text()), given.place()});
    return true;
  };
  return checker;
}

void run_own_check(const World& world, std::string_view method, Value params) {
  const auto checks = world.registry.interfaces.find(command_check_id);
  if (checks == world.registry.interfaces.end() || !params.is_map()) return;
  for (const auto& each : checks->second) {
    if (each->name == method) static_cast<const CommandCheck*>(each->functions)->check(each->self, params.raw());
  }
}

void check_expected(World& world, Value method, Value params, bool formulas) {
  if (world.diagnostics.full()) return;
  try {
    Checker checker = content_checker(world);
    if (formulas) checker.allow_formulas();
    checker.check(params, find_content_command(world, method.text()).params, method.place());
    run_own_check(world, method.text(), params);
  } catch (const Error& error) {
    world.diagnostics.error(method.place(), error.what() + supplier_advice(world, method.text()));
  }
}

}  // namespace

const CommandStore& find_command(const World& world, std::string_view method) {
  const auto found = world.registry.commands.find(method);
  if (found == world.registry.commands.end()) {
    throw UnknownCommand(unknown_key("command", method, world.registry.commands));
  }
  return found->second;
}

Value checked_params(World& world, const CommandStore& command, Value params, Arena& arena, bool from_content) {
  Diagnostics diagnostics;
  Checker checker(arena, diagnostics, world.clock.game_rate, &world.registry.names);
  if (from_content) checker.allow_bare_seconds();
  checker.find_row = [&world](const std::string& name, Value given) {
    TableStore& table = world.store.existing(name);
    return table.ids[row_given(table, given, world.store.symbols)];
  };
  checker.find_name = [&world](const std::string& set, Value given) {
    const bool found = is_in_set(world, set, given.text());
    if (found || is_only_listed(world, set)) return found;
    throw BadParameters(unknown_name(kind_of_name(world, set), given.text(), names_in(world, set)));
  };
  const Value checked = checker.check(params, command.params, {});
  if (diagnostics.failed()) throw BadParameters(diagnostics.errors());
  return checked;
}

std::string run_command(World& world, std::string_view method, Value params) {
  std::string result;
  run_command(world, method, params, result);
  return result;
}

void run_command(World& world, std::string_view method, Value params, std::string& result) {
  const CommandStore& command = find_command(world, method);
  if (!command.steers) world.require_whole();
  const CommandFrames::Lease frame(world.frames);
  Outbox& outbox = frame->outbox;
  const bool is_input = command.changes_state && !command.steers;
  bool applied = false;
  bool told = !is_input;
  const auto tell_observers = [&] {
    if (std::exchange(told, true)) return;
    world.answers.close();
    if (!applied) return;
    world.pristine = false;
    for (Observer* observer : world.observers) observer->commanded(method, params);
  };
  try {
    execute(world, command, params, outbox, &result);
    applied = true;
    // What the game answers to the commands that follow from this one belongs to this one.
    if (!outbox.empty()) run_queued_commands(world, outbox);
    tell_observers();
    if (!outbox.empty()) settle(world, outbox);
  } catch (const std::exception& error) {
    tell_observers();
    if (!applied && dynamic_cast<const Failure*>(&error) == nullptr) throw;
    world.failure = error.what();
    world.require_whole();
  }
  if (world.store.symbols.worth_collecting()) world.store.collect_texts();
}

void run_content_command(World& world, Value method, Value params, Outbox& outbox) {
  try {
    execute(world, find_content_command(world, method.text()), params, outbox, nullptr);
  } catch (const Failure&) {
    throw;
  } catch (const Error& error) {
    if (world.refusals->listening == 0) return;
    Json members;
    members.field("method", method).field("params", params).field("reason", error.what());
    members.field("text", Error(method.place(), join(method.text(), " was refused: ", error.what())).what());
    outbox.emit(*world.refusals, members.text());
  }
}

void settle(World& world, Outbox& outbox) {
  run_queued_commands(world, outbox);
  if (!outbox.ending().empty() && world.ended.empty()) {
    world.ended = outbox.ending();
    if (world.endings->listening != 0) outbox.emit(*world.endings, Json().field("text", world.ended).text());
  }
  world.faults.tell(outbox);
  outbox.publish_records(world.records, world.time());
  outbox.clear();
}

void check_expected_commands(World& world) {
  for (const TimedCommand& entry : world.timeline) check_expected(world, entry.method, entry.params, false);
  for (const ExpectedCommand& each : world.registry.expected) check_expected(world, each.method, each.params, true);
}

void check_some_params(World& world, std::string_view method, Value params) {
  const auto command = world.registry.commands.find(method);
  if (command == world.registry.commands.end()) return;
  Checker checker = content_checker(world);
  for (const Schema& field : command->second.params.fields) {
    if (params[field.name]) checker.check(params[field.name], field, params.place());
  }
  run_own_check(world, method, params);
}

void announce_write(World& world, ColumnStore& column, std::optional<std::span<const Row>> rows) {
  const TableStore& table = store_of(column.table);
  ++column.changes;
  if (!rows) note_host_wrote(table, 0, table.rows);
  for (const Row row : rows.value_or(std::span<const Row>())) note_host_wrote(table, row, 1);
  world.pristine = false;
  for (Observer* observer : world.observers) {
    observer->committed(column);
    // Observers keep whole columns, and replaying one marks every row as written. This puts the marks right again.
    if (rows && table.host_wrote != nullptr && table.host_wrote != &column) observer->committed(*table.host_wrote);
  }
}

void commit(World& world, ColumnStore& column) {
  world.require_whole();
  require_open(column);
  Symbols& symbols = world.store.symbols;
  const bool any_text = column.type == TUMULT_SYMBOL && column.choices.empty();
  const auto first_bad_from = [&](Row row) {
    const std::string_view rest = column.bytes().substr(row * column.row_bytes());
    return any_text ? symbols.first_unknown(rest) : first_bad_lane(column, rest);
  };
  std::optional<std::size_t> lane = first_bad_from(0);
  if (lane && any_text && column.names != nullptr) {
    // The names of the column's own set are known, though nothing may have interned them yet.
    for (const std::string_view name : sources_of(world, column.names).listed) symbols.intern(name);
    lane = first_bad_from(0);
  }
  std::optional<Row> first_reset;
  for (Row row = 0; lane; lane = first_bad_from(++row)) {
    row += static_cast<Row>(*lane / column.lanes);
    column.fill(column.cell(row), 1);
    first_reset = first_reset.value_or(row);
  }
  announce_write(world, column);
  if (first_reset) {
    throw Repaired(join(column.full_name(), " held no valid ", type_names[column.type], " in row ",
                        std::to_string(*first_reset), any_text ? " (get each symbol from tumult_intern)" : "",
                        "; such rows were given the initial value"));
  }
}

void replay_commit(World& world, ColumnStore& column, std::string_view cells) {
  if (cells.size() != column.bytes().size()) throw Error(column.full_name() + " does not have the recorded size");
  const bool marks = store_of(column.table).host_wrote == &column;
  if (!marks) require_open(column);
  // The run may have held a NaN, or a symbol with no text, in a row that this write passed over.
  const bool real = column.type == TUMULT_F32 || column.type == TUMULT_F64;
  if (!real && first_bad_lane(column, cells)) throw Error(column.full_name() + " cannot hold the recorded cells");
  std::copy(cells.begin(), cells.end(), column.cells.data());
  marks ? announce_write(world, column, std::span<const Row>()) : announce_write(world, column);
}

}  // namespace tumult::kernel
