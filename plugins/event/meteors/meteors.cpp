// A meteor swarm, and the model for an event in C++: it says when it can start, keeps rows of its own for each
// occurrence, acts on each tick, and ends itself when the last rock has landed.
#include <algorithm>
#include <tumult/kinds/event.hpp>

namespace tumult::meteors {

struct MeteorSwarm {
  Setup& setup;

  std::int64_t count = setup.setting({"count", "integer 1..1000", "Meteors in a swarm of size 1", "6"}).integer();
  float spread = setup.seconds("spread", 60, "The time over which they land");
  float breach = setup.number("breach", 200, "Seconds of work to seal the hole that one makes");
  float wiring = setup.number("wiring", 120, "Seconds of work to restore the room's power");
  float injury = setup.number("injury", 30, "Damage to everyone in the room");

  Table meteors = setup.spawns(setup.table("meteors", "Rocks on their way", {.owner = "occurrences"}));
  Write<Id> swarm = setup.write<Id>("meteors", "owner");
  Write<Id> target = setup.column<Id>(meteors, "room", "Where it will land", {.target = "rooms"});
  Write<float> lands = setup.column<float>(meteors, "lands", "When, in seconds after its swarm started");

  Table rooms = setup.rows_of("rooms");
  Write<float> leak = setup.write<float>("rooms", "leak");
  Write<float> short_circuit = setup.write<float>("rooms", "short_circuit");
  Read<Id> whereabouts = setup.read<Id>("crew", "room");
  Write<float> damage = setup.write<float>("crew", "damage");
  Write<Symbol> hurt_by = setup.write<Symbol>("crew", "hurt_by");
  Symbol cause = setup.intern("meteor");
  std::vector<Id> targets;  // Not state: it is kept only so that `start` need not allocate.

  explicit MeteorSwarm(Setup& given) : setup(given) { setup.name("crew.hurt_by", setup.text(cause)); }

  bool can_start(const Call& /*call*/) const {
    const auto leaks = leak.read().all();
    return std::any_of(leaks.begin(), leaks.end(), sound);
  }

  /// Each meteor aims at a different room that is still sound. With none left, the swarm fails to start.
  bool start(Occurrence& occurrence) {
    targets.clear();
    for (Row room = 0; room < rooms.rows(); ++room) {
      if (sound(leak[room])) targets.push_back(rooms.id(room));
    }
    if (targets.empty()) return false;
    Dice dice(occurrence, symbol("meteors"), occurrence.id());
    for (double left = std::round(count * occurrence.size()); left > 0 && !targets.empty(); --left) {
      const Row meteor = occurrence.spawn(meteors);
      std::swap(targets[dice.below(targets.size())], targets.back());
      swarm[meteor] = occurrence.id();
      target[meteor] = targets.back();
      lands[meteor] = static_cast<float>(dice.between(0, spread));
      targets.pop_back();
    }
    return true;
  }

  bool tick(Occurrence& occurrence) const {
    bool incoming = false;
    for (Row meteor = 0; meteor < meteors.rows(); ++meteor) {
      if (swarm[meteor] != occurrence.id()) continue;
      if (lands[meteor] > occurrence.age()) {
        incoming = true;
        continue;
      }
      strike(target[meteor]);
      occurrence.remove(meteors, meteors.id(meteor));
    }
    return incoming;
  }

  void strike(Id room) const {
    const Row row = rooms.row(room);
    if (row == no_row) return;
    leak[row] += breach;
    short_circuit[row] += wiring;
    for (Row person = 0; person < whereabouts.table().rows(); ++person) {
      if (whereabouts[person] != room) continue;
      damage[person] += injury;
      hurt_by[person] = cause;
    }
  }

  static bool sound(float leaking) { return leaking <= 0; }
};

}  // namespace tumult::meteors

TUMULT_EVENT("meteors", tumult::meteors::MeteorSwarm,
             "An event in which meteors breach a station's rooms, one after another")
