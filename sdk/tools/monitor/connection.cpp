#include "monitor/connection.hpp"

#include <tumult/link.h>

#include <zmq_addon.hpp>

namespace tumult::tools {
namespace {

std::string public_key_of(const std::string& secret_key) {
  std::string public_key(TUMULT_KEY_LENGTH, '\0');
  if (zmq_curve_public(public_key.data(), secret_key.c_str()) != 0) throw Error("the secret key is not Z85");
  return public_key;
}

}  // namespace

GameAddress found_address(GameAddress game) {
  const char* address = nullptr;
  const char* shared_key = nullptr;
  succeed(tumult_find_endpoint(game.endpoint.c_str(), &address, &shared_key));
  game.endpoint = address;
  if (*shared_key != '\0') {
    game.secret_key = shared_key;
    game.server_key = public_key_of(game.secret_key);
  }
  return game;
}

void connect_socket(zmq::socket_t& socket, const GameAddress& game, const std::string& to) {
  try {
    socket.set(zmq::sockopt::linger, 0);
    socket.set(zmq::sockopt::ipv6, to.starts_with("tcp://["));
    if (!game.secret_key.empty()) {
      socket.set(zmq::sockopt::curve_serverkey, game.server_key);
      socket.set(zmq::sockopt::curve_publickey, public_key_of(game.secret_key));
      socket.set(zmq::sockopt::curve_secretkey, game.secret_key);
    }
    socket.connect(to);
  } catch (const zmq::error_t& error) {
    throw Error(
        join("cannot connect to ", backquoted(to), " (", error.what(), "); write local://NAME or tcp://HOST:PORT"));
  }
}

GameConnection::GameConnection(zmq::context_t& context, GameAddress address)
    : context_(context), address_(std::move(address)) {
  reconnect();
}

void GameConnection::reconnect() {
  socket_ = zmq::socket_t(context_, zmq::socket_type::dealer);
  const GameAddress found = found_address(address_);
  if (!found.endpoint.empty()) connect_socket(socket_, found, found.endpoint);
}

std::vector<zmq::message_t> GameConnection::exchange(std::string_view method, Value params,
                                                     std::chrono::milliseconds timeout) {
  const std::lock_guard lock(mutex_);
  Json request;
  request.object(
      [&] { request.field("jsonrpc", "2.0").field("id", ++sent_).field("method", method).field("params", params); });
  std::vector<zmq::message_t> reply;
  socket_.set(zmq::sockopt::rcvtimeo, static_cast<int>(timeout.count()));
  if (socket_.send(zmq::buffer(request.text()), zmq::send_flags::dontwait) &&
      zmq::recv_multipart(socket_, std::back_inserter(reply))) {
    return reply;
  }
  // A new socket forgets the request, which would otherwise reach the next game to start there.
  reconnect();
  return {};
}

}  // namespace tumult::tools
