// An event plugin that uses every hook: it grows a vine each tick, and counts what happens in the global `garden`.
#include <tumult/kinds/event.hpp>

namespace {

struct Vines {
  tumult::Table garden;
  tumult::Write<bool> frost;
  tumult::Write<bool> barren;
  tumult::Write<float> ends;
  tumult::Table vines;
  tumult::Write<tumult::Id> owner;
  float stops_after;

  explicit Vines(tumult::Setup& setup)
      : garden(setup.table("garden", "The ground", {.flags = TUMULT_GLOBAL})),
        frost(setup.column<bool>(garden, "frost", "Vines cannot be chosen")),
        barren(setup.column<bool>(garden, "barren", "Vines fail to start")),
        ends(setup.column<float>(garden, "ends", "How many have ended")),
        vines(setup.spawns(setup.table("vines", "What has grown", {.owner = "occurrences"}))),
        owner(setup.write<tumult::Id>("vines", "owner")),
        stops_after(setup.seconds("stops_after", 3600, "When it ends by itself")) {}

  bool can_start(const tumult::Call& /*call*/) const { return !*frost.read(); }
  bool start(tumult::Occurrence& /*occurrence*/) const { return !*barren; }
  bool tick(tumult::Occurrence& occurrence) const {
    const tumult::Row row = occurrence.spawn(vines);
    owner[row] = occurrence.id();
    return occurrence.age() < stops_after;
  }
  void end(tumult::Occurrence& /*occurrence*/) const { ++*ends; }
};

}  // namespace

TUMULT_EVENT("vines", Vines, "Grows vines")
