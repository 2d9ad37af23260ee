// Who may reach the link: where its sockets are bound, and which peers are admitted.
#pragma once

#include <tumult/link.h>

#include <list>
#include <set>
#include <zmq.hpp>

#include "link/descriptors.hpp"

namespace tumult::kernel {

class Gate {
 public:
  /// Throws if the endpoint is malformed, or is open to other machines without keys.
  Gate(zmq::context_t& context, const tumult_link_options& options);

  /// Each binds a socket, and returns the address to connect to. Commands come first.
  std::string bind_commands(zmq::socket_t& socket);
  std::string bind_publisher(zmq::socket_t& socket);

  /// Answers what ZeroMQ has asked about new peers, which wait until then.
  void admit();

 private:
  std::string bind(zmq::socket_t& socket, const std::string& endpoint);

  std::string endpoint_;
  std::string local_name_;  // The endpoint as it was given, if that was a local one.
  std::string secret_key_;
  std::set<std::string, std::less<>> allowed_;
  std::string shared_key_;  // What a local endpoint on Windows tells its clients.
  std::list<EndpointFile> files_;
  zmq::socket_t questions_;
};

}  // namespace tumult::kernel
