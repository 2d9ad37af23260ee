// The trouble that the crew make for themselves, so that a station is never quite still.
#pragma once

#include "rules.hpp"

namespace tumult::station {

class Trouble : Rules {
 public:
  using Rules::Rules;

  void play(const Turn& turn) const;

 private:
  const char* misbehave(const Turn& turn, Row person, Dice& dice) const;

  float mishaps_ = amount("mishaps", "0.5", "Spills, brawls, blown fuses, fires and break-ins per person per hour");
  Symbol drink_ = substance("beer");
  Symbol brawl_ = cause_of_harm("brawl");
  Topic happened_ = setup().topic("station.mishap", "One of the crew caused trouble",
                                  {{"name", "text", "Who"},
                                   {"room", "text", "Where"},
                                   {"mishap", "one of spill|brawl|fuse|break-in|fire", "What they did"},
                                   {"text", "text", "The same as a sentence"}});
};

}  // namespace tumult::station
