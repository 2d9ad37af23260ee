// What the parts of the simulation share: a way to declare their constants, and the turn that they play.
#pragma once

#include <algorithm>

#include "tables.hpp"

namespace tumult::station {

/// The base of a part whose members are settings.
class Rules {
 public:
  explicit Rules(const Setup& setup) : setup_(setup) {}

 protected:
  float amount(const char* name, const char* fallback, const char* help) const {
    return setup_.setting({name, "number 0..1000000", help, fallback}).real();
  }
  /// Never zero, so that it can divide.
  float seconds(const char* name, const char* fallback, const char* help) const {
    return setup_.setting({name, "duration 0.001..", help, fallback}).real();
  }
  Symbol cause_of_harm(const char* text) const { return word("crew.hurt_by", text); }
  Symbol substance(const char* text) const { return word("substance", text); }
  const Setup& setup() const { return setup_; }

 private:
  /// Listing a word in its set keeps it from following the rename of a namesake.
  Symbol word(const char* set, const char* text) const {
    setup_.name_set(set, true);
    setup_.name(set, text);
    return setup_.intern(text);
  }

  Setup setup_;
};

/// One turn of the simulation. There is at least one room, and every `room` cell names one.
struct Turn {
  const Call& call;
  const Station& station;
  float seconds;

  Dice dice(std::string_view stream) const { return {call, symbol(stream)}; }
  /// Whether something that takes `mean` seconds on average happens in this turn.
  bool happens(Dice& dice, float mean) const { return dice.chance(seconds / mean); }
  std::string_view room_name(Id room) const { return call.text(station.rooms.name[station.row_of(room)]); }
};

inline void reduce(float& level, float by) { level = std::max(0.0F, level - by); }

}  // namespace tumult::station
