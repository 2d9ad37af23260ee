// A listening world and its clients on one thread: waiting for a message serves the world.
#pragma once

#include <gmock/gmock.h>
#include <tumult/link.h>

#include <tumult/testing.hpp>
#include <zmq_addon.hpp>

#include "support/paths.hpp"
#include "support/scratch.hpp"

namespace linked {

using Message = std::vector<std::string>;
using tumult::Document;

inline tumult::World pond() {
  return tumult::World({.text = "plugins: {pond: {}}", .plugin_folders = {support::test_plugins()}});
}

/// What listening is refused with; empty if it is not.
inline std::string listen_error(const tumult::World& world, const std::string& endpoint,
                                tumult_link_options options = {}) {
  options.size = sizeof(options);
  options.endpoint = endpoint.c_str();
  return tumult_listen(world.raw(), &options) == TUMULT_OK ? "" : tumult_error();
}

class Game {
 public:
  explicit Game(tumult_link_options options = {.flags = TUMULT_LINK_CONTROL}, const std::string& endpoint = "") {
    EXPECT_EQ(listen_error(world, endpoint.empty() ? "ipc://" + scratch.path("link") : endpoint, options), "");
  }

  /// For a world that listens already.
  explicit Game(tumult::World listening) : world(std::move(listening)) {}

  zmq::socket_t open(zmq::socket_type type) {
    zmq::socket_t socket(context_, type);
    socket.set(zmq::sockopt::linger, 0);
    return socket;
  }
  zmq::socket_t client(zmq::socket_type type = zmq::socket_type::req, const std::string& identity = "") {
    zmq::socket_t socket = open(type);
    if (!identity.empty()) socket.set(zmq::sockopt::routing_id, identity);
    socket.connect(tumult_endpoint(world.raw()));
    return socket;
  }
  /// The world has heard of it when this returns. `queue` is how many messages it takes in unread.
  zmq::socket_t subscriber(const std::string& topic, int queue = 0) {
    zmq::socket_t socket = open(zmq::socket_type::sub);
    socket.set(zmq::sockopt::rcvhwm, queue);
    socket.set(zmq::sockopt::subscribe, topic);
    const bool greeted = !topic.starts_with("watch") && topic != "snapshot";
    if (greeted) socket.set(zmq::sockopt::subscribe, "~hello " + std::to_string(++sent_));
    socket.connect(std::string(world.call("describe")["publisher"].text()));
    EXPECT_TRUE(until([&] { return readable(socket); }));
    if (greeted) receive(socket);
    return socket;
  }

  /// Serves until something holds, for `turns` of a few milliseconds at most.
  template <class Holds>
  bool until(Holds&& holds, int turns = 10000) {
    for (; turns > 0; --turns) {
      if (holds()) return true;
      tumult::succeed(tumult_serve(world.raw(), 0.002));
    }
    return false;
  }
  static bool readable(zmq::socket_t& socket) { return (socket.get(zmq::sockopt::events) & ZMQ_POLLIN) != 0; }

  Message receive(zmq::socket_t& socket) {
    if (!until([&] { return readable(socket); })) throw std::runtime_error("nothing came");
    zmq::multipart_t frames(socket);
    Message message;
    while (!frames.empty()) message.push_back(frames.popstr());
    return message;
  }
  Message exchange(zmq::socket_t& socket, const Message& message) {
    zmq::multipart_t frames;
    for (const std::string& frame : message) frames.addstr(frame);
    frames.send(socket);
    return receive(socket);
  }
  std::string request(const std::string& method, const std::string& params = "{}") {
    return tumult::join(R"({"jsonrpc":"2.0","id":)", std::to_string(++sent_), R"(,"method":")", method,
                        R"(","params":)", params, "}");
  }
  /// The whole reply, from a client that stays.
  Document ask(const std::string& method, const std::string& params = "{}", Message frames = {}) {
    if (!own_) own_ = client();
    frames.insert(frames.begin(), request(method, params));
    return Document(exchange(own_, frames).front());
  }
  std::string refusal(const std::string& method, const std::string& params = "{}", const Message& frames = {}) {
    return std::string(ask(method, params, frames)["error"]["message"].text());
  }
  double status(const char* name) { return ask("link.status")["result"][name].number(); }

  support::Scratch scratch;
  tumult::World world = pond();

 private:
  zmq::context_t context_;
  zmq::socket_t own_;
  int sent_ = 0;
};

template <class T>
std::string frame_of(std::initializer_list<T> cells) {
  return {reinterpret_cast<const char*>(cells.begin()), cells.size() * sizeof(T)};
}

}  // namespace linked
