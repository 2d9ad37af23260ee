// The station itself: power, air, fire, doors and floors, and the work that mends them.
#pragma once

#include "departments.hpp"

namespace tumult::station {

class Structure : Rules {
 public:
  using Rules::Rules;

  void mend(const Turn& turn, Dispatcher& dispatcher) const;
  void wear(const Turn& turn) const;

 private:
  void update_rooms(const Turn& turn) const;
  void update_doors(const Turn& turn) const;
  void harm_occupants(const Turn& turn) const;
  void dry_puddles(const Turn& turn) const;

  float air_escapes_ = seconds("air_escapes", "1min", "Time for a leaking room to lose all its air");
  float air_returns_ = seconds("air_returns", "2min", "Time for a sealed room with power to fill with air");
  float fire_spreads_ = seconds("fire_spreads", "10min", "Mean time for fire to pass a firelock that has no power");
  float burn_ = amount("burn", "0.2", "Damage per second in a burning room");
  float choke_ = amount("choke", "0.08", "Damage per second in a room that is short of air");
  float mopping_ = amount("mopping", "0.8", "Units of a puddle that a janitor mops up in a second");
  float drying_ = amount("drying", "0.05", "Units of a puddle that dry in a second");
  Symbol fire_ = cause_of_harm("fire");
  Symbol bad_air_ = cause_of_harm("bad air");
};

}  // namespace tumult::station
