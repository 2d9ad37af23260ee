// What must be done one agent at a time, in order of id: granting spots, taking stock, and running effects.
#pragma once

#include "chooser.hpp"
#include "living.hpp"

namespace needs {

class Settling {
 public:
  Settling(Setup& setup, Model& model, Living& living, Chooser& chooser);
  void connect(Setup& setup);

 private:
  struct Script {
    tumult::Program needs_help;
    std::vector<tumult::Program> reliefs;
    tumult::Effects on_start;
    tumult::Effects each_portion;
    tumult::Effects on_end;
  };

  void settle(const Call& call);
  void gather(std::vector<Id> Agenda::*list);
  void stop_using(const Call& call, Row row);
  void grant(const Call& call, Row row);
  void turn_away(const Call& call, Row row);
  void start_using(const Call& call, Row row);
  void take_portions(const Call& call, Row row) const;
  float seconds_wanted(const Call& call, Row row, std::size_t kind) const;
  void reach_limits(const Call& call);
  void sweep(const Call& call) const;

  Model& model_;
  const Claims& claims_ = model_.claims;
  const Spots& spots_ = model_.spots;
  Living& living_;
  Chooser& chooser_;
  std::vector<Script> scripts_;  ///< By kind.
  std::vector<Id> ids_;
  std::vector<Row> rows_;
  std::vector<Row> reaching_;
  tumult::Tick turned_away_ = 0;  ///< How many, so far in this tick.
  tumult::Topic started_;
  tumult::Topic stopped_;
  tumult::Topic limited_;
};

}  // namespace needs
