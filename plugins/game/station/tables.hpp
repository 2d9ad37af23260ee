// Everything that the station is. Events write these columns and metrics read them.
//
// Faults are measured in the seconds of one person's work that mend them. Columns that follow from others, such as
// `powered` and `critical`, are guarded: content changes the cause instead.
#pragma once

#include <tumult/plugin.hpp>

namespace tumult::station {

/// A table whose rows the station may spawn and remove.
class Rows {
 public:
  Rows(const Setup& setup, const char* name, const char* help, std::uint32_t flags = 0)
      : table(setup.spawns(setup.table(name, help, {.flags = flags}))), setup_(setup) {}

  Row size() const { return table.rows(); }

  Table table;

 protected:
  template <class T>
  Write<T> column(const char* name, const char* help, const ColumnOptions& options = {}) const {
    return setup_.column<T>(table, name, help, options);
  }
  Write<bool> derived(const char* name, const char* help, bool initial = false) const {
    return column<bool>(name, help, {.initial = initial ? 1.0 : 0.0, .guarded = true});
  }
  Write<Id> place(const char* name = "room") const {
    return column<Id>(name, "Where it is; left empty, it becomes a room at random", {.target = "rooms"});
  }

 private:
  Setup setup_;
};

struct Rooms : Rows {
  explicit Rooms(const Setup& setup) : Rows(setup, "rooms", "The station's rooms") {}

  Write<Symbol> name = column<Symbol>("name", "What the crew call it");
  Write<float> short_circuit = column<float>("short_circuit", "Seconds of an engineer's work until power returns");
  Write<float> blackout = column<float>("blackout", "Seconds until power returns by itself");
  Write<float> leak = column<float>("leak", "Seconds of a technician's work to seal a breach or a broken pipe");
  Write<float> fire = column<float>("fire", "Seconds of a technician's work to put out the fire");
  Write<float> air = column<float>("air", "Breathable air, from 0 to 1", {.initial = 1});
  Write<bool> powered = derived("powered", "Whether it has neither a short circuit nor a blackout", true);
};

struct StationDoors : Rows {
  explicit StationDoors(const Setup& setup) : Rows(setup, "doors", "Airlocks and firelocks between rooms") {}

  Write<Id> room = place();
  Write<Id> beyond = place("beyond");
  Write<bool> firelock = column<bool>("firelock", "A firelock, not an airlock");
  Write<float> tampering = column<float>("tampering", "Seconds of an officer's work to make it secure again");
  Write<bool> hacked = derived("hacked", "Whether it has been tampered with");
  Write<bool> powered = derived("powered", "Whether its room has power", true);
  Write<bool> sees_fire = derived("sees_fire", "Whether a room on either side burns");
  Write<bool> sees_pressure = derived("sees_pressure", "Whether a room on either side is short of air");
};

struct Crew : Rows {
  explicit Crew(const Setup& setup) : Rows(setup, "crew", "The people aboard, living and dead") {}

  Write<Symbol> name = column<Symbol>("name", "What the story calls them", {.initial_text = "A newcomer"});
  Write<Symbol> department =
      column<Symbol>("department", "Decides their work", {.initial_text = "civilian", .names = "department"});
  Write<Id> room = place();
  Write<float> weapon = column<float>("weapon", "How well they are armed; a sidearm is 10");
  Write<float> damage = column<float>("damage", "Wounds: critical at 100, fatal at 200");
  Write<Symbol> hurt_by = column<Symbol>("hurt_by", "The latest cause of harm", {.initial_text = "wounds"});
  Write<float> hunger = column<float>("hunger", "From 0 to 100");
  Write<float> thirst = column<float>("thirst", "From 0 to 100");
  Write<float> stay = column<float>("stay", "Seconds until a visitor leaves; 0 for those who live here");
  Write<bool> alive = column<bool>("alive", "Whether they live", {.initial = 1});
  Write<bool> critical = derived("critical", "Whether they are down and bleeding");

  bool standing(Row person) const { return alive[person] && !critical[person]; }
  void hurt(Row person, float amount, Symbol cause) const {
    damage[person] += amount;
    hurt_by[person] = cause;
  }
};

struct Hostiles : Rows {
  explicit Hostiles(const Setup& setup) : Rows(setup, "hostiles", "Living monsters and antagonists") {}

  Write<Symbol> kind = column<Symbol>("kind", "What the story calls it", {.initial_text = "intruder"});
  Write<Id> room = place();
  Write<float> weapon = column<float>("weapon", "How well it is armed; a sidearm is 10");
  Write<float> health = column<float>("health", "The damage that it can still take", {.initial = 200});
  Write<bool> rooted = column<bool>("rooted", "It never leaves its room");
  Write<bool> ruthless = column<bool>("ruthless", "It goes for the worst hurt, and finishes off the fallen");
  Write<bool> infectious = column<bool>("infectious", "Those whom it kills rise as its kind");
  Write<float> hacks = column<float>("hacks", "Airlocks that it will tamper with before it turns to fighting");
  Write<Symbol> remains =
      column<Symbol>("remains", "The puddle that it leaves", {.initial_text = "blood", .names = "substance"});
};

struct Anomalies : Rows {
  explicit Anomalies(const Setup& setup) : Rows(setup, "anomalies", "Things that science must contain") {}

  Write<Id> room = place();
  Write<float> severity = column<float>("severity", "It is gone at 0 and explodes at 1", {.initial = 0.3});
  Write<float> instability = column<float>("instability", "Seconds of a scientist's work until it stops growing");
  Write<bool> growing = derived("growing", "Whether it is unstable");
};

struct Puddles : Rows {
  explicit Puddles(const Setup& setup) : Rows(setup, "puddles", "What is on the floor") {}

  Write<Id> room = place();
  Write<Symbol> substance =
      column<Symbol>("substance", "What was spilt", {.initial_text = "water", .names = "substance"});
  Write<float> quantity = column<float>("quantity", "Units left to mop up", {.initial = 200});

  void spill(const Call& call, Id where, Symbol what, float units) const {
    const Row puddle = call.spawn(table);
    room[puddle] = where;
    substance[puddle] = what;
    quantity[puddle] = units;
  }
};

struct Stores : Rows {
  explicit Stores(const Setup& setup) : Rows(setup, "stores", "Food and supplies", TUMULT_GLOBAL) {}

  Write<float> meals = column<float>("meals", "Portions ready to eat");
  Write<float> drinks = column<float>("drinks", "Drinks ready to serve");
  Write<float> medicine = column<float>("medicine", "Seconds of medics' work that it saves");
  Write<float> ammunition = column<float>("ammunition", "Seconds of officers' fighting that it saves");
  Write<float> locks = column<float>("locks", "Seconds of work on airlocks that they save");
  Write<float> parts = column<float>("parts", "Seconds of engineers' work that they save");
  Write<float> sealant = column<float>("sealant", "Seconds of work on leaks and fires that it saves");
  Write<float> soap = column<float>("soap", "Seconds of mopping that it saves");
};

struct Station {
  explicit Station(const Setup& setup)
      : rooms(setup), doors(setup), crew(setup), hostiles(setup), anomalies(setup), puddles(setup), stores(setup) {}

  Row row_of(Id room) const { return rooms.table.row(room); }
  Id any_room(Dice& dice) const { return rooms.table.id(dice.below(rooms.size())); }

  Rooms rooms;
  StationDoors doors;
  Crew crew;
  Hostiles hostiles;
  Anomalies anomalies;
  Puddles puddles;
  Stores stores;
};

}  // namespace tumult::station
