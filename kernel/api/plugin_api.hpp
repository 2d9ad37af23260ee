// What the functions of tumult_kernel share. No exception leaves one: what goes wrong is reported or fails the running
// call.
#pragma once

#include "world.hpp"

namespace tumult::kernel {

/// While a world is built or restored, faults are gathered for the content's author. Later they fail the running call.
inline Task* task_to_fail() {
  Task* task = Task::current();
  return task != nullptr && task->kind != Task::Kind::setup && task->kind != Task::Kind::hook ? task : nullptr;
}

inline void report(tumult_scope* raw, std::uint32_t severity, Place place, const char* message) noexcept {
  Scope& scope = scope_of(raw);
  if (Task* task = task_to_fail()) {
    if (severity == TUMULT_ERROR) task->report(place, message);
  } else if (severity == TUMULT_ERROR) {
    scope.world->diagnostics.error(scope.or_here(place), message);
  } else {
    scope.world->diagnostics.warn(scope.or_here(place), message);
  }
}

/// Runs `body(scope, world)` while content is being compiled, and reports what it throws.
template <class Body>
void compiling(tumult_scope* raw, Place place, Body&& body) noexcept {
  try {
    World& world = *scope_of(raw).world;
    if (world.sealed && !world.compiles_late) throw Error("nothing can be declared once the world has started");
    body(scope_of(raw), world);
  } catch (const std::exception& error) {
    report(raw, TUMULT_ERROR, place, error.what());
  }
}

/// The same for a body that adds to the world, which is legal only before sealing.
template <class Body>
void declaring(tumult_scope* raw, Place place, Body&& body) noexcept {
  if (!scope_of(raw).world->compiles_late) compiling(raw, place, body);
}

/// The same for a body that gives a value; a failure gives null.
template <class Body>
const tumult_value* reading(tumult_scope* raw, Body&& body) noexcept {
  Value value;
  compiling(raw, {}, [&](Scope& scope, World& world) { value = body(scope, world); });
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

inline std::string_view or_empty_text(const char* text) { return text != nullptr ? text : ""; }

/// Fills in the functions that are legal while the world runs.
void add_call_functions(tumult_kernel& api);

}  // namespace tumult::kernel
