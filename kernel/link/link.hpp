// A world's link, as the rest of the kernel sees it: without ZeroMQ's headers.
#pragma once

#include <tumult/link.h>

#include "world.hpp"

namespace tumult::kernel {

/// link.h says what each function does.
class Link {
 public:
  virtual ~Link() = default;
  virtual void serve(double wait_seconds) = 0;
  virtual void announce_end(std::string reason) = 0;
  /// Calls `load`, which gives `next` its state, and then serves that world to the same clients. If either throws, it
  /// goes on serving the world that it had.
  virtual void move_to(World& next, const std::function<void()>& load) = 0;
  virtual const std::string& endpoint() const = 0;
  virtual const tumult_pace& pace() const = 0;
};

std::unique_ptr<Link> open_link(World& world, const tumult_link_options& options);

}  // namespace tumult::kernel
