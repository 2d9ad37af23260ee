// Hostiles hunt the crew or hack airlocks; officers hunt hostiles, and everyone else defends themselves.
#pragma once

#include "departments.hpp"

namespace tumult::station {

class Fighting : Rules {
 public:
  using Rules::Rules;

  void play(const Turn& turn, Dispatcher& dispatcher);

 private:
  void take_stock(const Turn& turn);
  void attack(const Turn& turn, Row hostile, Dice& dice);
  void hack(const Turn& turn, Row hostile, Dice& dice) const;
  void defend(const Turn& turn, Dispatcher& dispatcher) const;
  void clear_away(const Turn& turn) const;

  float bite_ = amount("bite", "0.4", "Damage per second from an unarmed hostile");
  float punch_ = amount("punch", "0.05", "Damage per second from an unarmed member of the crew");
  float weapon_damage_ = amount("weapon_damage", "0.04", "Further damage per second for each point of a weapon");
  float prowl_ = seconds("prowl", "30s", "Mean time for a hostile with nobody to attack to find someone");
  float hacking_ = seconds("hacking", "20s", "Mean time for a hostile to hack an airlock");
  float hack_ = seconds("hack", "2min", "An officer's work to undo one hack");

  // Scratch, filled anew in each turn.
  std::vector<std::vector<Row>> living_in_room_;
  std::vector<Row> hostile_in_room_;
  std::vector<Row> victims_;
};

}  // namespace tumult::station
