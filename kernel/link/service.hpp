// What a client may ask for: the world's commands, within its rights, and the link's own.
#pragma once

#include <tumult/link.h>

#include <tumult/field.hpp>

#include "link/history.hpp"
#include "link/pause_trigger.hpp"
#include "link/replies.hpp"
#include "link/snapshot.hpp"

namespace tumult::kernel {

/// One request's raw frames, and its reply's. Those of the reply last until the world next changes.
struct Exchange {
  std::string_view client;
  std::span<const std::string_view> frames;
  Frames reply_frames{};
  std::list<std::string> scratch{};
};

/// What lasts as long as the link, whichever world it serves.
struct LinkState {
  std::uint32_t flags;
  tumult_pace pace;
  std::string announced_end{};
  RecentReplies recent{};
};

class Service {
 public:
  /// `write_status` adds to the answer to `link.status`.
  Service(World& world, History& history, LinkState& state, std::function<void(Json&)> write_status);
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;
  ~Service();

  /// The JSON-RPC reply, whatever the request's bytes.
  std::string reply_to(std::string_view request, Exchange& exchange);
  PauseTrigger& trigger() { return trigger_; }
  /// Writes `ended`, which is null or why, and `failed`.
  void write_ending(Json& out) const;

 private:
  using Run = decltype(CommandStore::over_link);

  /// Adds a command to the world's, for as long as this lives.
  void add(const char* name, const char* help, bool changes_state, const std::vector<Field>& fields, Run run);
  void add_bulk_methods();
  void add_time_methods();
  void add_history_methods(History& history);
  /// Throws unless a client may send it, and says whether it changes anything.
  bool admit(std::string_view method, const Exchange& exchange) const;
  std::string run(World& world, std::string_view method, Value params, Exchange& exchange);

  World& world_;
  LinkState& state_;
  PauseTrigger trigger_{world_, state_.pace};
  Arena defaults_;
};

}  // namespace tumult::kernel
