// The inspector's panel: an agent's view cone, and a table and a drawing of what it believes.
#include "state.hpp"

namespace tumult::senses {
namespace {

double to_tenths(double number) { return std::round(number * 10) / 10; }

void write_beliefs(const Call& call, const SensesState& state, Row row, std::span<const Belief> beliefs, Json& out) {
  out.key("columns").list(std::array{"belief", "how", "seconds ago", "metres off", "give or take", "strength"});
  out.array("rows", [&] {
    for (const Belief& belief : beliefs) {
      out.array([&] {
        out.value(call.text(belief.kind));
        out.value((belief.how & TUMULT_IN_SIGHT) != 0 ? "in sight" : SensesState::how_text(belief.how));
        out.value(to_tenths(call.to_seconds(call.tick() - belief.sensed)));
        out.value(to_tenths(distance(belief.at, state.agents.position[row])));
        out.value(to_tenths(belief.radius)).value(std::round(belief.strength * 100.0) / 100);
      });
    }
  });
}

void write_shapes(const Call& call, const Observers& agents, Row row, std::span<const Belief> beliefs, Json& out) {
  if (agents.alive[row] && agents.awake[row]) {
    out.object([&] {
      out.field("shape", "cone").key("at").list(agents.position[row]).key("facing").list(agents.cone(row).facing());
      out.field("angle", agents.field_of_view[row]).field("radius", agents.sight_range[row]).field("colour", "amber");
    });
  }
  for (const Belief& belief : beliefs) {
    out.object([&] {
      out.field("shape", belief.radius > 0 ? "circle" : "point").key("at").list(belief.at);
      out.field("radius", belief.radius).field("label", call.text(belief.kind));
      out.field("colour", (belief.how & TUMULT_SEEN) != 0 ? "red" : "blue");
    });
  }
}

}  // namespace

void provide_panel(const Setup& setup, const SensesState& state) {
  setup.part().query(
      {"senses.inspect", "What an agent sees and believes", {{"id", state.agents.row_type, "The agent's id or name"}}},
      [&state](Call& call, Value params, Json& out) {
        const Row row = state.agents.table.row(params["id"].id());
        const MemoryReader memory(call, state.memory);
        std::vector<Belief> beliefs;
        memory.each(row, [&](std::size_t slot) { beliefs.push_back(memory.get(slot)); });
        out.object([&] {
          if (beliefs.empty()) {
            out.field("text", "Has noticed nothing.");
          } else {
            out.object("table", [&] { write_beliefs(call, state, row, beliefs, out); });
          }
          out.array("shapes", [&] { write_shapes(call, state.agents, row, beliefs, out); });
        });
      });
  setup.view([&](Json& view) {
    view.field("kind", "panel").field("name", "Senses").field("command", "senses.inspect");
    view.field("table", state.agents.table.name());
  });
}

}  // namespace tumult::senses
