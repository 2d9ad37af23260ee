// Doors as walkers meet them: they open for someone who is coming through, and close again behind.
#pragma once

#include <tumult/unstable/doors.hpp>

#include "walks.hpp"

namespace tumult::movement {

class Doorways {
 public:
  /// In connect, with a map. `walking` is the scope of the system that walks; 0 ticks leaves doors open.
  Doorways(const Setup& walking, Tick close_after) : doors_(walking.find_table("doors")), close_after_(close_after) {
    const Setup own = walking.part();
    const Table passages = own.table("passages", "Walkers who are going through doors",
                                     {.flags = TUMULT_QUEUE | TUMULT_SAME_TICK | TUMULT_PRIVATE});
    passed_ = own.column<Row>(passages, "door", "Its row");
    sender_ = Sender<Row>(passages, passed_);
    walking.reads(doors_.locked);
    own.writes(doors_.open, doors_.closes_at);
    own.system({.name = "movement.doors", .after = "movement.walk"}, [this](Call& call) { swing(call); });
  }

  bool are_any() const { return doors_.table.rows() > 0; }
  bool is_locked(Row door) const { return door >= doors_.table.rows() || doors_.locked.read()[door]; }
  void pass(const Call& call, Id walker, Row door) const { sender_.send(call, walker, door); }

 private:
  void swing(const Call& call) const {
    const auto open = doors_.open.all();
    const auto closes_at = doors_.closes_at.all();
    for (const Row door : passed_.all()) {
      if (close_after_ > 0 && (!open[door] || closes_at[door] != 0)) closes_at[door] = call.tick() + close_after_;
      open[door] = true;
    }
    for (Row door = 0; door < open.size(); ++door) {
      if (closes_at[door] == 0 || closes_at[door] > call.tick()) continue;
      open[door] = false;
      closes_at[door] = 0;
    }
  }

  DoorColumns doors_;
  Tick close_after_;
  Read<Row> passed_;
  Sender<Row> sender_;
};

}  // namespace tumult::movement
