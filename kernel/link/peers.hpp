// Finds the peers of a socket that have stopped reading, and disconnects them.
//
// ZeroMQ shares one copy of a message between peers and does not say who is behind. So one that is stuck would
// pin the whole backlog, starve the others, and keep the world encoding for nobody. Once cut off it costs nothing, and
// its own socket reconnects as soon as it reads again.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <zmq.hpp>

namespace tumult::kernel {

using LinkClock = std::chrono::steady_clock;

class Peers {
 public:
  /// What becomes of a peer that is stuck but makes nobody else lose messages.
  enum class Idlers { stay, go };

  /// Follows the connections of `socket`, which is not yet bound and outlives this.
  Peers(zmq::context_t& context, zmq::socket_t& socket, Idlers idlers);
  Peers(const Peers&) = delete;
  Peers& operator=(const Peers&) = delete;
  ~Peers();

  /// Call it often. `releases` grows when queued bytes leave, and `drops` when a message is dropped.
  void check(LinkClock::time_point now, std::uint64_t releases, std::uint64_t drops);

  std::size_t count() const { return blocked_since_.size(); }
  std::uint64_t disconnected() const { return disconnected_; }

 private:
  void follow_connections();

  zmq::socket_t& socket_;
  Idlers idlers_;
  zmq::socket_t events_;
  std::map<int, std::optional<LinkClock::time_point>> blocked_since_;  // By descriptor.
  LinkClock::time_point checked_;
  LinkClock::time_point moved_;
  std::uint64_t releases_ = 0;
  std::uint64_t drops_ = 0;
  std::uint64_t disconnected_ = 0;
};

}  // namespace tumult::kernel
