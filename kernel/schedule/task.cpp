#include "schedule/task.hpp"

#include <tumult/call.hpp>

#include "world.hpp"

namespace tumult::kernel {
namespace {

thread_local Task* running_task = nullptr;

}  // namespace

bool Task::run(tumult_callback callback) {
  Task*& running = running_task;
  Task* const outer = std::exchange(running, this);
  // No exception should cross the boundary, but one that does is better reported than fatal.
  guard(this, [&] { require(callback.run(callback.self, this)); });
  running = outer;
  // An index may have seen a new row before its key was written.
  for (const auto& [table, first] : outbox.spawned) {
    for (Row row = first; row < table->rows; ++row) table->touch(nullptr, row);
  }
  outbox.spawned.clear();
  return reason_.empty();
}

void Task::fail(std::string_view reason) {
  const bool goes_on = reason.starts_with(", ");
  if (reason_.empty()) reason_ = reason.empty() || goes_on ? no_reason : reason;
  if (goes_on) reason_ += reason;
}

void Task::report(Place place, std::string_view message) {
  constexpr std::size_t longest_reason = 4096;
  if (reason_.size() < longest_reason) reason_.append(reason_.empty() ? "" : "\n").append(Error(place, message).what());
}

void Task::require_changing(const char* what) const {
  if (kind == Kind::setup) throw Error(join("it cannot ", what, " before the world starts"));
  if (kind == Kind::query) throw Error(join("it cannot ", what, ", because it is declared to change nothing"));
}

void Task::require_access(const TableStore& table, bool declared) const {
  require_changing("spawn or remove rows");
  if ((table.flags & TUMULT_GLOBAL) != 0)
    throw Error(join(backquoted(table.name), " is a global: it has exactly one row"));
  if (kind != Kind::hook && !declared) {
    throw Error(join("undeclared spawning or removing of rows in ", backquoted(table.name)));
  }
}

Row Task::spawn(TableStore& table, std::uint32_t count) {
  if (kind == Kind::chunk) throw Error("a chunked system cannot spawn rows; send a message");
  require_access(table, scope_of(scope).access.spawns(table));
  wrote = true;
  if (undo != nullptr) undo->before_spawning(table);
  const auto noted = [&table](const auto& each) { return each.first == &table; };
  if (table.indexed() && std::ranges::none_of(outbox.spawned, noted)) outbox.spawned.emplace_back(&table, table.rows);
  return table.spawn(count);
}

void Task::remove(TableStore& table, std::span<const tumult_id> ids) {
  require_access(table, scope_of(scope).access.removes(table));
  wrote = true;
  outbox.remove(table, ids);
}

void Task::touch(ColumnStore& column, Row first, Row count) {
  TableStore& table = store_of(column.table);
  if (std::uint64_t{first} + count > table.rows) throw Error(backquoted(table.name) + " has no such rows");
  wrote = true;
  if (undo != nullptr) undo->keep(column, first, count);
  // Chunks that run at once cannot be searching what they write.
  if (beside_others || !table.indexed() || !column.is_key()) return;
  for (Row row = first; row < first + count; ++row) table.touch(&column, row);
}

void run_removal_hooks(TableStore& table, std::span<const tumult_id> ids, Outbox& outbox) {
  for (const auto& [raw, callback] : table.removal_hooks) {
    Scope& scope = scope_of(raw);
    std::optional<HiddenColumns> hidden;
    if (scope.world->checks_access()) hidden.emplace(scope.world->store, &scope.access, &scope.access);
    // Its removals wait their turn, so it has an outbox of its own.
    Outbox& own = outbox.inner();
    for (const tumult_id id : ids) {
      Task task(scope, Task::Kind::serial, own);
      task.name = table.name;
      task.worker = running_task != nullptr ? running_task->worker : 0;
      task.begin = tumult_row_of(&table, id);
      task.end = task.begin + 1;
      if (task.begin == no_row || task.run(callback)) continue;
      throw Failure(
          join(scope.user(), " failed as a row of ", backquoted(table.name), " was removed: ", task.reason()));
    }
    scope.access.count_changes();
    outbox.take(own);
  }
}

Task* Task::current() { return running_task; }

}  // namespace tumult::kernel
