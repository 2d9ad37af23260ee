// Owns the table of characters, and the columns that the plugins about their bodies and minds share.
#include <tumult/services/agents.h>

#include <tumult/plugin.hpp>
#include <tumult/unstable/agent_index.hpp>

#include "update_timer.hpp"

namespace tumult::agents {

struct Plugin {
  explicit Plugin(Setup& setup) {
    const Table table = setup.table(setup.word("table", "agents", "The table of characters"), "The characters");
    setup.column<Symbol>(table, "name", "What it is called");
    setup.column<Symbol>(table, "archetype", "What sort of character it is", {.names = "archetype"});
    setup.column<Vec3>(table, "position", "Where it is, in metres");
    setup.column<Vec2>(table, "facing", "The way it looks, as a unit vector along the ground");
    setup.column<bool>(table, "alive", "Whether it lives; the dead do nothing", {.initial = 1});
    setup.column<bool>(table, "awake", "Whether it is conscious; sleepers neither walk nor see", {.initial = 1});
    service.table = table.raw();
    service.y_up = setup.setting({"up", "one of y|z", "Which axis of a position is its height", "z"}).text() == "y";
    setup.kernel().set_height_lane(setup.scope(), service.y_up != 0 ? 1 : 2);
    setup.part().provide(TUMULT_AGENTS, "agents", &service, nullptr);
    setup.keep<AgentIndex>(setup);
    const Value every = setup.setting(
        {"update_every", "expression",
         "Level of detail: how long an agent may go without looking, thinking and steering; by default one tick",
         optional});
    if (every || setup.listing()) setup.keep<UpdateTimer>(setup.part(), table, every);
    setup.view([&](Json& view) {
      view.field("kind", "dots").field("name", table.name()).field("table", table.name()).field("position", "position");
      view.field("colour", "archetype").field("label", "name").field("facing", "facing").field("shown", "alive");
      if (service.y_up != 0) view.field("up", "y");
    });
  }

  tumult_agents service{sizeof(tumult_agents), nullptr, 0};
};

}  // namespace tumult::agents

TUMULT_PLUGIN("agents", tumult::agents::Plugin, "The table of characters, and the columns that other plugins share", "")
