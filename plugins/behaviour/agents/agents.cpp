// Owns the table of characters, and the columns that the plugins about their bodies and minds share.
#include <tumult/services/agents.h>

#include <tumult/plugin.hpp>

namespace tumult::agents {

struct Plugin {
  explicit Plugin(Setup& setup) {
    const Table table = setup.table(setup.word("table", "agents", "The table of characters"), "The characters");
    setup.column<Symbol>(table, "name", "What it is called");
    setup.column<Symbol>(table, "archetype", "What sort of character it is", {.names = "archetype"});
    setup.column<Vec3>(table, "position", "Where it is, in metres");
    setup.column<Vec2>(table, "facing", "The way it looks, as a unit vector");
    setup.column<bool>(table, "alive", "Whether it lives; the dead do nothing", {.initial = 1});
    setup.column<bool>(table, "awake", "Whether it is conscious; sleepers neither walk nor see", {.initial = 1});
    service.table = table.raw();
    setup.part().provide(TUMULT_AGENTS, "agents", &service, nullptr);
  }

  tumult_agents service{sizeof(tumult_agents), nullptr};
};

}  // namespace tumult::agents

TUMULT_PLUGIN("agents", tumult::agents::Plugin, "The table of characters, and the columns that other plugins share", "")
