#include <tumult/kinds/event.hpp>

// A fire breaks out in a room, which heats up for as long as it burns.
struct Fire {
  tumult::Write<float> heat;
  tumult::Write<tumult::Id> room;
  float heating;

  // State lives in tables, never in members, so that it is saved. Each occurrence is a row of `occurrences`.
  explicit Fire(tumult::Setup& setup)
      : heat(setup.write<float>("rooms", "heat")),
        room(
            setup.column<tumult::Id>(setup.rows_of("occurrences"), "burning", "The room on fire", {.target = "rooms"})),
        heating(setup.number("heating", 0.5, "Degrees a second")) {}

  bool can_start(const tumult::Call& /*call*/) const { return heat.table().rows() > 0; }

  void start(tumult::Occurrence& fire) const {
    tumult::Dice dice(fire, tumult::symbol("my_plugin.room"), fire.id());
    room[room.table().row(fire.id())] = heat.table().id(dice.below(heat.table().rows()));
  }

  // Called each tick of the event's `duration`. False ends it early.
  bool tick(tumult::Occurrence& fire) const {
    const tumult::Row burning = heat.table().row(room[room.table().row(fire.id())]);
    if (burning != tumult::no_row) heat[burning] += heating * static_cast<float>(fire.dt());
    return burning != tumult::no_row;
  }
};

TUMULT_EVENT("my_plugin", Fire, "Sets a room on fire")
