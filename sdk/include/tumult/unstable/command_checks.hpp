// Checks of a command that content will send, for the names in its parameters that their types cannot describe.
#pragma once

#include <functional>
#include <tumult/setup.hpp>
#include <tumult/unstable/name_sets.hpp>

namespace tumult {

/// It is provided under the command's name.
inline constexpr const char* command_check_id = "tumult.command_check/1";

struct CommandCheck {
  std::uint32_t size;
  /// After connect, for each use of the command in content. The parameters are as written: any may be missing or of the
  /// wrong type, and a text that begins with "=" may be a formula.
  void (*check)(void* self, const tumult_value* params);
};

/// Has `check` look at the parameters wherever content sends the command. It reports through a scope of its own.
inline void check_when_sent(const Setup& setup, const std::string& command, std::function<void(Value)> check) {
  struct Kept {
    Setup setup;
    std::function<void(Value)> check;
  };
  static constexpr CommandCheck functions{sizeof(CommandCheck), [](void* self, const tumult_value* params) {
                                            const Kept& kept = *static_cast<Kept*>(self);
                                            try {
                                              kept.check(Value(params));
                                            } catch (const std::exception& error) {
                                              kept.setup.error(Value(params).place(), error.what());
                                            }
                                          }};
  setup.provide(command_check_id, command, &functions, &setup.keep<Kept>(Kept{setup, std::move(check)}));
}

/// Whether a parameter gives a row by its name, and not by a formula or by a slot such as "#3".
inline bool names_a_row(Value given) {
  return given.is_text() && !given.text().starts_with('=') && !given.text().starts_with('#');
}

/// Has a row that is given by name looked for in its table.
inline void expect_row(const Context& context, const tumult_table* table, Value given) {
  if (names_a_row(given)) context.expect_name(needed_in(table->name), given.text(), given.place());
}

}  // namespace tumult
