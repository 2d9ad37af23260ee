#include "link/peers.hpp"

#include <cstring>
#include <utility>

#include "link/descriptors.hpp"
#include "link/frames.hpp"

namespace tumult::kernel {
namespace {

constexpr std::chrono::milliseconds between_checks{50};
constexpr std::chrono::seconds patience{1};

}  // namespace

Peers::Peers(zmq::context_t& context, zmq::socket_t& socket, Idlers idlers)
    : socket_(socket), idlers_(idlers), events_(context, zmq::socket_type::pair) {
  const std::string events_address = "inproc://peers-" + std::to_string(socket_.get(zmq::sockopt::type));
  if (zmq_socket_monitor(socket_.handle(), events_address.c_str(), ZMQ_EVENT_ACCEPTED | ZMQ_EVENT_DISCONNECTED) != 0) {
    throw zmq::error_t();
  }
  // At a limit, ZeroMQ's thread would wait for the host.
  events_.set(zmq::sockopt::rcvhwm, 0);
  events_.connect(events_address);
}

Peers::~Peers() { zmq_socket_monitor(socket_.handle(), nullptr, 0); }

void Peers::follow_connections() {
  // An event is 16 bits of kind and 32 of descriptor, and then a frame with the address.
  for (zmq::message_t event; receive_frame(events_, event);) {
    if (!event.more()) continue;
    std::uint16_t kind = 0;
    std::int32_t descriptor = 0;
    std::memcpy(&kind, event.data(), sizeof(kind));
    std::memcpy(&descriptor, event.data<char>() + sizeof(kind), sizeof(descriptor));
    blocked_since_.erase(descriptor);
    if (kind == ZMQ_EVENT_ACCEPTED) blocked_since_.emplace(descriptor, std::nullopt);
  }
}

void Peers::check(LinkClock::time_point now, std::uint64_t releases, std::uint64_t drops) {
  if (now - checked_ < between_checks) return;
  checked_ = now;
  follow_connections();
  if (std::exchange(releases_, releases) != releases) moved_ = now;
  const bool dropping = std::exchange(drops_, drops) != drops;

  bool someone_keeps_up = false;
  for (auto& [descriptor, since] : blocked_since_) {
    if (accepts_bytes(descriptor)) {
      since.reset();
      someone_keeps_up = true;
    } else if (!since) {
      since = now;
    }
  }
  // One that is merely slow may stay, and miss messages, for as long as nobody else loses by it.
  const bool idle = idlers_ == Idlers::go && now - moved_ >= patience;
  if (!idle && !(dropping && someone_keeps_up)) return;
  for (auto& [descriptor, since] : blocked_since_) {
    if (!since || now - *since < patience) continue;
    hang_up(descriptor);
    since.reset();
    ++disconnected_;
  }
}

}  // namespace tumult::kernel
