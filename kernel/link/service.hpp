// What a client may ask for: the world's commands, within its rights, and the link's own.
#pragma once

#include <tumult/link.h>

#include "link/parameters.hpp"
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

class Service {
 public:
  /// `write_status` adds to the answer to `link.status`.
  Service(World& world, const tumult_link_options& options, std::function<void(Json&)> write_status);

  /// The JSON-RPC reply, whatever the request's bytes.
  std::string reply_to(std::string_view request, Exchange& exchange);
  const tumult_pace& pace() const { return pace_; }

 private:
  using Run = std::function<void(Value params, Exchange& exchange, Json& result)>;
  struct Method {
    Method(bool changes, std::vector<Field> fields, Run action)
        : changes_state(changes), parameters(std::move(fields)), run(std::move(action)) {}

    bool changes_state;
    Parameters parameters;
    Run run;
  };

  void add(const char* name, bool changes_state, std::vector<Field>&& fields, Run&& run);
  void add_bulk_methods();
  void add_time_methods();
  /// Throws unless a client may send it, and says whether it changes anything.
  bool admit(std::string_view method, const Exchange& exchange) const;
  std::string run(std::string_view method, Value params, Exchange& exchange);

  World& world_;
  std::uint32_t flags_;
  tumult_pace pace_;
  std::map<std::string, Method, std::less<>> methods_;
  RecentReplies recent_;
};

}  // namespace tumult::kernel
