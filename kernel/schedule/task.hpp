// One run of a plugin's callback: the kernel's side of a tumult_call.
#pragma once

#include "commands/undo.hpp"
#include "loader/scope.hpp"
#include "schedule/outbox.hpp"

namespace tumult::kernel {

class Task : public tumult_call {
 public:
  enum class Kind { setup, hook, serial, chunk, command, query };

  Task(Scope& scope, Kind kind, Outbox& outbox)
      : tumult_call{sizeof(tumult_call), 0, scope.kernel, scope.clock, &scope, nullptr, 0, 0},
        kind(kind),
        outbox(outbox) {}

  /// Whether the callback succeeded.
  bool run(tumult_callback callback);
  /// See `fail` in plugin.h.
  void fail(std::string_view reason);
  /// Adds one more fault in a command's parameters.
  void report(Place place, std::string_view message);
  /// What stands for an empty reason.
  static constexpr std::string_view no_reason = "no reason was given";
  const std::string& reason() const { return reason_; }
  /// Exchanges its reply and its reason for others, so that their memory can be kept for the next task.
  void swap_texts(std::string& other_reply, std::string& other_reason) {
    reply.swap(other_reply);
    reason_.swap(other_reason);
  }

  /// Throws unless this kind of call may change state.
  void require_changing(const char* what) const;
  /// These throw unless the call may do so.
  Row spawn(TableStore& table, std::uint32_t count);
  void remove(TableStore& table, std::span<const tumult_id> ids);
  void touch(ColumnStore& column, Row first, Row count);

  /// The innermost task that this thread is running, or null.
  static Task* current();

  const Kind kind;
  Outbox& outbox;
  Arena* arena = nullptr;      ///< For values that last as long as a command.
  Undo* undo = nullptr;        ///< In a command that changes state.
  bool beside_others = false;  ///< Whether other chunks of its system may be running.
  bool on_trial = false;       ///< Whether it runs only to be checked, and will be undone.
  bool wrote = false;          ///< Whether it has spawned, removed or touched anything.
  bool faulted = false;        ///< Whether it failed for a fault in content.
  std::string_view name;       ///< Of the system, or of the table whose row is going.
  std::uint64_t asks = 0;      ///< How often it has asked the game.
  std::string reply;

 private:
  void require_access(const TableStore& table, bool declared) const;

  std::string reason_;
};

/// Calls a table's `on_remove` hooks for those of the rows that live. Throws a Failure.
void run_removal_hooks(TableStore& table, std::span<const tumult_id> ids, Outbox& outbox);

inline Task& task_of(tumult_call* call) { return *static_cast<Task*>(call); }

}  // namespace tumult::kernel
