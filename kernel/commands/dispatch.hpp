// The one way in. Hosts, the timeline and plugins all send commands through here.
#pragma once

#include "world.hpp"

namespace tumult::kernel {

class UnknownCommand : public Error {
 public:
  using Error::Error;
};

/// A commit took effect, but some of its cells had to be reset.
class Repaired : public Error {
 public:
  using Error::Error;
};

class BadParameters : public Error {
 public:
  using Error::Error;
};

/// Throws UnknownCommand.
const CommandStore& find_command(const World& world, std::string_view method);

/// The parameters with their defaults filled in. Throws BadParameters.
Value checked_params(World& world, const CommandStore& command, Value params, Arena& arena, bool from_content = false);

/// Runs a command from outside the world and gives its result as JSON. Throws a Failure or a refusal.
std::string run_command(World& world, std::string_view method, Value params);
/// The same, into a text that the caller keeps for its memory.
void run_command(World& world, std::string_view method, Value params, std::string& result);

/// Runs a command that content sent, adding to `outbox` what it leaves waiting. A refusal becomes a record.
void run_content_command(World& world, Value method, Value params, Outbox& outbox);

/// Carries out all that waits in an outbox, and all that its commands add, and then publishes the records.
void settle(World& world, Outbox& outbox);

/// Reports the commands in the timeline, and those that plugins expect to send, that could never be accepted.
void check_expected_commands(World& world);

/// The same for parameters that content gives to a command whose others come later, as from a form.
void check_some_params(World& world, std::string_view method, Value params);

/// Tells caches and observers that a host has written a column, or only `rows` of it. The cells have been checked.
void announce_write(World& world, ColumnStore& column, std::optional<std::span<const Row>> rows = {});
/// The same for a write in place, which is checked here. Throws if a cell had to be reset.
void commit(World& world, ColumnStore& column);
/// Does again what a host did: puts these cells in a column, and announces it. Their texts must be interned first.
void replay_commit(World& world, ColumnStore& column, std::string_view cells);

}  // namespace tumult::kernel
