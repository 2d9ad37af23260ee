// A world is its rooms and nothing more. What happens to it is in the free functions of each room's folder.
#pragma once

#include <tumult/host.h>

#include "commands/frames.hpp"
#include "commands/registry.hpp"
#include "content/content.hpp"
#include "loader/library.hpp"
#include "loader/scope.hpp"
#include "records.hpp"
#include "saves/origin.hpp"
#include "saves/staging.hpp"
#include "schedule/answers.hpp"
#include "schedule/faults.hpp"
#include "schedule/scheduler.hpp"
#include "storage/memory.hpp"
#include "storage/store.hpp"

namespace tumult::kernel {

/// The run itself went wrong. Any other Error is a refusal, which changed nothing.
class Failure : public Error {
 public:
  using Error::Error;
};

/// Follows a world from outside, and never changes it. It is told of each thing once that has succeeded.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void after_tick() {}
  /// A command from outside changed the state.
  virtual void commanded(std::string_view /*method*/, Value /*params*/) {}
  virtual void committed(const ColumnStore& /*column*/) {}
  virtual void loaded() {}
  /// A replay has found that the state has the hash that its recording gives.
  virtual void verified(std::uint64_t /*hash*/) {}
};

/// What a replay has in place of the game that made its recording.
struct RecordedGame {
  std::map<std::string, std::vector<std::string>> plugins;  ///< What each of the game's own needed.
  std::string answers;                                      ///< Those that it gave while the world was built.
  bool only = false;  ///< Whether even a plugin that could ask a game is given the recorded answers.
};

/// Where a world's plugins come from, and how it is run.
struct RunOptions {
  std::vector<std::string> plugin_folders;
  std::uint32_t threads = 1;
  std::uint32_t flags = 0;
  std::vector<tumult_plugin> plugins{};  ///< The host's own.
  void* host = nullptr;
  tumult_allocator allocator{};  ///< With no `allocate`, the heap.
  tumult_jobs jobs{};            ///< With no `enqueue`, threads of our own.
  RecordedGame recorded_game{};
};

struct TimedCommand {
  Tick tick;
  Value method;
  Value params;
};

struct World {
  World(std::shared_ptr<Content> content, RunOptions options);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  double seconds(Tick ticks) const { return static_cast<double>(ticks * clock.tick_microseconds) / 1e6; }
  double time() const { return seconds(clock.tick); }
  bool checks_access() const { return (options.flags & TUMULT_CHECK_ACCESS) != 0; }
  /// Throws if a failure has left half a tick behind.
  void require_whole() const;

  // What it was built from.
  std::shared_ptr<Content> content;
  RunOptions options;
  TableMemory memory{options.allocator};
  std::vector<Library> libraries;
  Arena arena;
  Diagnostics diagnostics;
  Value scenario;  ///< The checked root.
  std::vector<TimedCommand> timeline;
  std::shared_ptr<const PackedOrigin> start;            ///< What this content and its own seed say of the tables.
  std::map<std::string, std::string> doubtful_renames;  ///< By old name: why a save that has it is refused.

  // State.
  tumult_clock clock{sizeof(tumult_clock), 1, 0, 1'000'000, -1};
  std::uint64_t seed = 1;
  std::string ended;  ///< Why the scenario ended, if it has.
  Store store{&memory};
  double carried_microseconds = 0;             ///< Time that has passed toward the next tick.
  std::shared_ptr<const PackedOrigin> origin;  ///< As `start`, but with the seed and the ids of this state.

  // What plugins declared.
  Scopes scopes;
  Registry registry;
  Scheduler scheduler;
  Records records;
  Faults faults;
  const TopicStore* refusals = nullptr;
  const TopicStore* endings = nullptr;
  const TopicStore* loads = nullptr;
  bool sealed = false;
  bool compiles_late = false;  ///< See `compile_late` in plugin.h.
  bool started = false;
  std::vector<std::pair<void*, void (*)(void*)>> owned;

  // Between calls.
  bool pristine = true;  ///< Whether the state is still what the content alone gives.
  std::string failure;
  Outbox tick_outbox;
  CommandFrames frames;
  Answers answers;
  Inbox step_inbox{records};
  SaveStaging staging{Buffer(&memory), Buffer(&memory)};
  tumult_load_info load{sizeof(tumult_load_info)};  ///< For the restore hooks.
  std::vector<Observer*> observers;
  std::string publisher;  ///< Where records are published over ZeroMQ, if anywhere.
};

}  // namespace tumult::kernel
