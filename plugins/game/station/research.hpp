// Anomalies: they grow until scientists calm them, and explode if nobody does.
#pragma once

#include "departments.hpp"

namespace tumult::station {

class Research : Rules {
 public:
  using Rules::Rules;

  void play(const Turn& turn, Dispatcher& dispatcher) const;

 private:
  void explode(const Turn& turn, Row anomaly) const;

  float grows_ = seconds("anomaly_grows", "12min", "Time for an unstable anomaly to grow from nothing and explode");
  float fades_ = seconds("anomaly_fades", "30min", "Time for the worst stable anomaly to fade by itself");
  float study_ = seconds("anomaly_study", "20min", "A scientist's work to be rid of the worst stable anomaly");
  Symbol cause_ = cause_of_harm("anomaly");
  Topic exploded_ = setup().topic("station.explosion", "An anomaly went out of control",
                                  {{"room", "text", "Where"}, {"text", "text", "The story's sentence"}});
};

}  // namespace tumult::station
