// The crew's bodies: eating, drinking, healing, bleeding and dying.
#pragma once

#include "departments.hpp"

namespace tumult::station {

inline constexpr float critical_damage = 100;
inline constexpr float fatal_damage = 200;

class Health : Rules {
 public:
  explicit Health(const Setup& setup);

  void heal(const Turn& turn, Dispatcher& dispatcher) const;
  void feed(const Turn& turn);
  /// Turns this turn's wounds into collapses and deaths, and sends visitors home.
  void settle(const Turn& turn) const;

 private:
  /// Hunger or thirst.
  struct Appetite {
    float fills;     ///< Seconds from sated to the worst.
    float prepared;  ///< A cook's seconds for one portion.
    Symbol cause;
  };

  void serve(const Turn& turn, const Appetite& appetite, Write<float> need, float& portions, float cooks);
  void die(const Turn& turn, Row person) const;

  Appetite hunger_{seconds("hunger_fills", "50min", "Time from a meal to the worst hunger"),
                   seconds("meal", "130s", "A cook's work for one meal"), cause_of_harm("hunger")};
  Appetite thirst_{seconds("thirst_fills", "40min", "Time from a drink to the worst thirst"),
                   seconds("drink", "100s", "A cook's work for one drink, alongside the meals"),
                   cause_of_harm("thirst")};
  float wasting_ = amount("wasting", "0.05", "Damage per second at the worst hunger or thirst");
  float healing_ = amount("healing", "0.25", "Damage that a medic heals in a second");
  float bleeding_ = amount("bleeding", "0.2", "Damage per second to the critical");
  Symbol blood_ = substance("blood");
  Topic died_ = setup().topic("station.death", "One of the crew died",
                              {{"name", "text", "Who"},
                               {"room", "text", "Where"},
                               {"cause", "text", "What last hurt them"},
                               {"text", "text", "The story's sentence"}});

  std::vector<Row> queue_;  ///< Scratch: who wants serving.
};

}  // namespace tumult::station
