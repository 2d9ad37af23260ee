// Doors as walkers meet them: they open for someone who is coming through, and close again behind.
#pragma once

#include "walks.hpp"

namespace movement {

class Doorways {
 public:
  /// In connect, with a map. `walking` is the scope of the system that walks; 0 ticks leaves doors open.
  Doorways(const tumult::Setup& walking, tumult::Tick close_after)
      : locked_(walking.read<bool>("doors", "locked")),
        close_after_(close_after),
        passed_(walking.scope()->clock->workers) {
    const tumult::Setup own = walking.part();
    open_ = own.write<bool>("doors", "open");
    closes_at_ = Walks::own<tumult::Tick>(own, walking.find_table("doors"), "closes_at",
                                          "The tick at which it closes behind the last walker; 0 if it stays as it is");
    own.reads(locked_);
    own.uses_cache("movement.doorways", TUMULT_WRITE);
    walking.uses_cache("movement.doorways", TUMULT_WRITE);
    own.system({.name = "movement.doors", .after = "movement.walk"}, [this](Call& call) { swing(call); });
  }

  bool is_locked(Row door) const { return door >= locked_.table().rows() || locked_[door]; }
  void pass(const Call& call, Row door) { passed_[call.worker()].push_back(door); }

 private:
  // The order in which doors were passed makes no difference, so neither do the threads.
  void swing(const Call& call) {
    const auto open = open_.all();
    const auto closes_at = closes_at_.all();
    for (std::vector<Row>& doors : passed_) {
      for (const Row door : doors) {
        if (close_after_ > 0 && (!open[door] || closes_at[door] != 0)) closes_at[door] = call.tick() + close_after_;
        open[door] = true;
      }
      doors.clear();
    }
    for (Row door = 0; door < open.size(); ++door) {
      if (closes_at[door] == 0 || closes_at[door] > call.tick()) continue;
      open[door] = false;
      closes_at[door] = 0;
    }
  }

  tumult::Read<bool> locked_;
  tumult::Write<bool> open_;
  tumult::Write<tumult::Tick> closes_at_;
  tumult::Tick close_after_;
  std::vector<std::vector<Row>> passed_;  ///< By worker, within one tick.
};

}  // namespace movement
