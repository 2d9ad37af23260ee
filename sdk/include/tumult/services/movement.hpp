// Walking, for C++ plugins. Keep each walk's ticket in a column or in a leaf's memory; movement.h says why.
#pragma once

#include <tumult/services/movement.h>

#include <tumult/setup.hpp>

namespace tumult {

enum class Progress : std::uint8_t { stopped, under_way, arrived, no_way };

/// See tumult_walk.
struct Walk {
  Vec3 to{};
  float within = 0;
  float pace = 1;
};
static_assert(sizeof(Walk) == sizeof(tumult_walk));

class Movement {
 public:
  using Ticket = std::uint32_t;
  using Rows = std::span<const Row>;

  Movement() = default;
  /// In connect. It is false if the scenario leaves walking to the game.
  explicit Movement(const Setup& setup) : movement_(setup.service<tumult_movement_service>(TUMULT_MOVEMENT_SERVICE)) {}
  explicit operator bool() const { return static_cast<bool>(movement_); }

  void go(const Call& call, Rows rows, const Walk* walks, Ticket* tickets) const {
    require(movement_.functions->go(movement_.self, call.raw(), rows.data(), rows.size(),
                                    reinterpret_cast<const tumult_walk*>(walks), tickets));
  }
  void progress(const Call& call, Rows rows, const Ticket* tickets, Progress* answers) const {
    require(movement_.functions->progress(movement_.self, call.raw(), rows.data(), rows.size(), tickets,
                                          reinterpret_cast<std::uint8_t*>(answers)));
  }
  void stop(const Call& call, Rows rows, const Ticket* tickets) const {
    require(movement_.functions->stop(movement_.self, call.raw(), rows.data(), rows.size(), tickets));
  }

  // The same for one agent, for what happens only now and then.

  Ticket go(const Call& call, Row row, const Walk& walk) const {
    Ticket ticket = 0;
    go(call, {&row, 1}, &walk, &ticket);
    return ticket;
  }
  Progress progress(const Call& call, Row row, Ticket ticket) const {
    Progress answer{};
    progress(call, {&row, 1}, &ticket, &answer);
    return answer;
  }
  void stop(const Call& call, Row row, Ticket ticket) const { stop(call, {&row, 1}, &ticket); }

 private:
  Provider<tumult_movement_service> movement_;
};

}  // namespace tumult
