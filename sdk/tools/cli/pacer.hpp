// Holds a run to a multiple of real time, or to the pace that its clients set, and serves them while it waits.
#pragma once

#include <tumult/link.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <thread>
#include <tumult/host.hpp>
#include <utility>

namespace tumult::tools {

class Pacer {
 public:
  /// A speed of 0 is unlimited.
  explicit Pacer(double speed) : own_{sizeof(own_), 0, speed} {}

  /// Says whether a tick is due, or else waits a little.
  bool due(const World& world) {
    const tumult_pace* linked = tumult_get_pace(world.raw());
    if (linked != nullptr) succeed(tumult_serve(world.raw(), 0));
    const tumult_pace pace = linked != nullptr ? *linked : own_;
    if (pace.paused == 0 && pace.speed == 0) return true;

    const auto now = std::chrono::steady_clock::now();
    const std::chrono::duration<double> passed = now - std::exchange(last_, now);
    // A stall is made up for only briefly, so that it is not followed by a rush.
    if (pace.paused == 0) credit_ = std::min(credit_ + passed.count() * pace.speed, longest_rush * pace.speed);
    if (pace.paused == 0 && credit_ >= 0) {
      credit_ -= static_cast<double>(tumult_get_clock(world.raw())->tick_microseconds) / 1e6;
      return true;
    }
    std::fflush(stdout);
    const double wait = pace.paused != 0 ? longest_wait : std::min(-credit_ / pace.speed, longest_wait);
    linked != nullptr ? succeed(tumult_serve(world.raw(), wait))
                      : std::this_thread::sleep_for(std::chrono::duration<double>(wait));
    return false;
  }

 private:
  static constexpr double longest_wait = 0.05;
  static constexpr double longest_rush = 0.25;

  tumult_pace own_;
  double credit_ = 0;  // Seconds of the world's time that are due.
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace tumult::tools
