// The memory that a command works in. It is kept from one command to the next, so that those which content sends in a
// tick allocate nothing. A command may run others, as `step` does, so there is a stack of it.
#pragma once

#include <deque>

#include "bytes.hpp"
#include "commands/undo.hpp"
#include "schedule/outbox.hpp"

namespace tumult::kernel {

struct CommandFrame {
  Arena arena;
  Outbox outbox;
  Undo undo;
  std::string reply;
  std::string reason;
};

class CommandFrames {
 public:
  /// Has an empty frame for as long as it lives.
  class Lease {
   public:
    explicit Lease(CommandFrames& all)
        : all_(all), frame_(all.used_ < all.frames_.size() ? all.frames_[all.used_] : all.frames_.emplace_back()) {
      ++all_.used_;
    }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() {
      --all_.used_;
      frame_.arena.clear();
      frame_.outbox.clear();
      frame_.undo.clear();
      empty_out(frame_.reply);
      frame_.reason.clear();
    }

    CommandFrame* operator->() const { return &frame_; }
    CommandFrame& operator*() const { return frame_; }

   private:
    CommandFrames& all_;
    CommandFrame& frame_;
  };

 private:
  std::deque<CommandFrame> frames_;
  std::size_t used_ = 0;
};

}  // namespace tumult::kernel
