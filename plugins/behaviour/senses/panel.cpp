// The inspector's panel: an agent's view cone, and a table and a drawing of what it believes.
#include "model.hpp"

namespace senses {
namespace {

double to_tenths(double number) { return std::round(number * 10) / 10; }

void write_beliefs(const Call& call, const Model& model, Row row, std::span<const Belief> beliefs, Json& out) {
  out.key("columns").list(std::array{"belief", "how", "seconds ago", "metres off", "give or take", "strength"});
  out.array("rows", [&] {
    for (const Belief& belief : beliefs) {
      out.array([&] {
        out.value(call.text(belief.kind));
        out.value((belief.details.how & TUMULT_IN_SIGHT) != 0 ? "in sight" : Model::how_text(belief.details.how));
        out.value(to_tenths(call.to_seconds(call.tick() - belief.details.sensed)));
        out.value(to_tenths(distance(belief.details.at, model.agents.position[row])));
        out.value(to_tenths(belief.details.radius)).value(std::round(belief.details.strength * 100.0) / 100);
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
      out.field("shape", belief.details.radius > 0 ? "circle" : "point").key("at").list(belief.details.at);
      out.field("radius", belief.details.radius).field("label", call.text(belief.kind));
      out.field("colour", (belief.details.how & TUMULT_SEEN) != 0 ? "red" : "blue");
    });
  }
}

}  // namespace

void provide_panel(const Setup& setup, const Model& model) {
  setup.part().query(
      {"senses.inspect", "What an agent sees and believes", {{"id", "integer or text", "The agent's id or name"}}},
      [&model](Call& call, Value params, Json& out) {
        const Row row = model.agents.row_given(params["id"]);
        const Recollection memory(call, model.memory);
        std::vector<Belief> beliefs;
        memory.each(row, [&](std::size_t slot) { beliefs.push_back(memory.get(slot)); });
        out.object([&] {
          if (beliefs.empty()) {
            out.field("text", "Has noticed nothing.");
          } else {
            out.object("table", [&] { write_beliefs(call, model, row, beliefs, out); });
          }
          out.array("shapes", [&] { write_shapes(call, model.agents, row, beliefs, out); });
        });
      });
  setup.view([&](Json& view) {
    view.field("kind", "panel").field("name", "Senses").field("command", "senses.inspect");
    view.field("table", model.agents.table.name());
  });
}

}  // namespace senses
