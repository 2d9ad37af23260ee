// What a host holds: a world, and what the host has attached to it.
#pragma once

#include "link/link.hpp"
#include "platform.hpp"

struct tumult_world {
  explicit tumult_world(std::unique_ptr<tumult::kernel::World> built) : world(std::move(built)) {}

  std::unique_ptr<tumult::kernel::World> world;
  tumult::kernel::Inbox inbox{world->records};
  // Known only by their virtual functions, so that a build may leave either out.
  std::unique_ptr<tumult::kernel::Observer> recorder;
  std::unique_ptr<tumult::kernel::Link> link;

  // What the functions of host.h have handed out.
  std::string result;
  std::string reply;
  std::string record;
  std::string warnings;
  tumult::kernel::Buffer save;
};

namespace tumult::kernel {

/// Keeps the reason for tumult_error, and gives the status that the exception in flight stands for.
tumult_status note_exception() noexcept;

/// Runs the body of a host's call in the default floating-point mode, and lets no exception out.
template <class Body>
tumult_status hosting(Body&& body) noexcept {
  try {
    const DefaultFloatMode mode;
    body();
    return TUMULT_OK;
  } catch (...) {
    return note_exception();
  }
}

Source source_of(const tumult_options* options);
RunOptions run_options_of(const tumult_options* options);

}  // namespace tumult::kernel
