// Sending and receiving frames without waiting or throwing, and within a budget of bytes.
#pragma once

#include <atomic>
#include <cstring>
#include <string_view>
#include <vector>
#include <zmq.hpp>

namespace tumult::kernel {

/// Counts the bytes that ZeroMQ has been handed and has not yet sent; its own limits count only messages. It must
/// outlive the context that sends its frames, whose thread releases them.
class Backlog {
 public:
  explicit Backlog(std::size_t budget) : budget_(budget) {}

  /// Whether a message must be dropped. One of any size fits while the backlog is within its budget.
  bool full() const { return bytes_ > budget_; }
  /// Grows whenever a frame has left.
  std::uint64_t releases() const { return releases_; }

  /// A copy of `bytes` that counts until every peer has been sent it, or has gone.
  zmq::message_t frame(std::string_view bytes) {
    auto* const parcel = new (::operator new(sizeof(Parcel) + bytes.size())) Parcel{this, bytes.size() + overhead};
    if (!bytes.empty()) std::memcpy(static_cast<void*>(parcel + 1), bytes.data(), bytes.size());
    bytes_ += parcel->cost;
    return {parcel + 1, bytes.size(), release, parcel};
  }

 private:
  struct Parcel {
    Backlog* backlog;
    std::size_t cost;
  };

  /// Roughly what ZeroMQ and the allocator spend on a frame and its topic.
  static constexpr std::size_t overhead = 256;

  static void release(void* /*bytes*/, void* hint) {
    auto* const parcel = static_cast<Parcel*>(hint);
    parcel->backlog->bytes_ -= parcel->cost;
    ++parcel->backlog->releases_;
    ::operator delete(parcel);
  }

  std::size_t budget_;
  std::atomic<std::size_t> bytes_ = 0;
  std::atomic<std::uint64_t> releases_ = 0;
};

/// Never waits. False if the peer has gone, or has too many messages waiting.
inline bool send_frame(zmq::socket_t& socket, zmq::message_t frame, bool more) {
  while (zmq_msg_send(frame.handle(), socket.handle(), ZMQ_DONTWAIT | (more ? ZMQ_SNDMORE : 0)) < 0) {
    if (zmq_errno() != EINTR) return false;
  }
  return true;
}

/// False if none has come, or a signal came first: a host's signal is no fault of the link.
inline bool receive_frame(zmq::socket_t& socket, zmq::message_t& frame, int flags = ZMQ_DONTWAIT) {
  return zmq_msg_recv(frame.handle(), socket.handle(), flags) >= 0;
}

/// The frames of the next message, or false if none has come.
inline bool receive_frames(zmq::socket_t& socket, std::vector<zmq::message_t>& frames, int flags = ZMQ_DONTWAIT) {
  frames.resize(1);
  if (!receive_frame(socket, frames.front(), flags)) return false;
  while (frames.back().more()) {
    frames.emplace_back();
    while (!receive_frame(socket, frames.back()) && zmq_errno() == EINTR) {
    }
  }
  return true;
}

}  // namespace tumult::kernel
