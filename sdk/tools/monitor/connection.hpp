// The client's side of docs/protocol.md.
#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <tumult/host.hpp>
#include <zmq.hpp>

#include "monitor/server.hpp"

namespace tumult::tools {

/// Where the game is just now, which for a local endpoint may change. The endpoint is empty if that is not known.
GameAddress found_address(GameAddress game);

/// Connects to one of the game's endpoints. Throws an Error if that, or a key, is malformed.
void connect_socket(zmq::socket_t& socket, const GameAddress& game, const std::string& to);

/// Sends commands to a game that may come and go. Several threads may share it.
class GameConnection {
 public:
  GameConnection(zmq::context_t& context, GameAddress address);

  /// The reply's frames, of which the first is its JSON; none if the game did not answer in time.
  std::vector<zmq::message_t> exchange(std::string_view method, Value params, std::chrono::milliseconds timeout);

 private:
  void reconnect();

  zmq::context_t& context_;
  GameAddress address_;
  std::mutex mutex_;
  zmq::socket_t socket_;
  std::uint64_t sent_ = 0;
};

}  // namespace tumult::tools
