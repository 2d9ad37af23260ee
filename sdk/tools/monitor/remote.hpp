// The client's side of docs/protocol.md.
#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <tumult/host.hpp>
#include <zmq.hpp>

namespace tumult::cli {

/// Where a game is, and the keys for it, which are empty if it needs none.
struct GameAddress {
  std::string endpoint;
  std::string secret_key;
  std::string server_key;

  /// Connects to one of the game's endpoints. Throws an Error if that, or a key, is malformed.
  void connect(zmq::socket_t& socket, const std::string& to) const;
};

/// Sends commands to a game that may come and go. Several threads may share it.
class Remote {
 public:
  Remote(zmq::context_t& context, GameAddress address);

  /// The reply's frames, of which the first is its JSON; none if the game did not answer in time.
  std::vector<zmq::message_t> exchange(std::string_view method, Value params, std::chrono::milliseconds patience);

 private:
  void reconnect();

  zmq::context_t& context_;
  GameAddress address_;
  std::mutex mutex_;
  zmq::socket_t socket_;
  std::uint64_t sent_ = 0;
};

}  // namespace tumult::cli
