#include "schedule/task.hpp"

#include <tumult/call.hpp>

namespace tumult::kernel {
namespace {

thread_local Task* running_task = nullptr;

}  // namespace

Task::Task(Scope& scope, Kind kind, Outbox& outbox)
    : tumult_call{sizeof(tumult_call), 0, scope.kernel, scope.clock, &scope, nullptr, 0, 0},
      kind(kind),
      outbox(outbox) {}

bool Task::run(tumult_callback callback) {
  Task*& running = running_task;
  Task* const outer = std::exchange(running, this);
  // No exception should cross the boundary, but one that does is better reported than fatal.
  guard(this, [&] { require(callback.run(callback.self, this)); });
  running = outer;
  return reason_.empty();
}

void Task::fail(std::string_view reason) {
  if (reason_.empty()) reason_ = reason.empty() ? "no reason was given" : reason;
}

void Task::report(Place place, std::string_view message) {
  constexpr std::size_t longest_reason = 4096;
  if (reason_.size() < longest_reason) reason_.append(reason_.empty() ? "" : "\n").append(Error(place, message).what());
}

void Task::require_changing(const char* what) const {
  if (kind == Kind::setup) throw Error(join("it cannot ", what, " before the world starts"));
  if (kind == Kind::query) throw Error(join("it cannot ", what, ", because it is declared to change nothing"));
}

void Task::require_spawning(const TableStore& table) const {
  require_changing("spawn or remove rows");
  if ((table.flags & TUMULT_GLOBAL) != 0)
    throw Error(join(backquoted(table.name), " is a global: it has exactly one row"));
  if (kind != Kind::hook && !scope_of(scope).access.spawns(table)) {
    throw Error(join("undeclared spawning or removing of rows in ", backquoted(table.name)));
  }
}

Row Task::spawn(TableStore& table, std::uint32_t count) const {
  if (undo != nullptr) undo->before_spawning(table);
  return table.spawn(count);
}

Task* Task::current() { return running_task; }

}  // namespace tumult::kernel
