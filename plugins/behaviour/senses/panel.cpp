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

/// The ground that an agent really sees: along each of a fan of lines, as far as walls and darkness allow.
void write_outline(const Call& call, const SensesState& state, Row row, Json& out) {
  constexpr int lines = 48;
  constexpr int steps = 48;
  const Observers& agents = state.agents;
  const Vec3 eye = agents.position[row];
  const Vec2 from = agents.axes.ground(eye);
  const Vec2 ahead = ViewCone::way_of(agents.facing[row]);
  const float stride = agents.sight_range[row] / steps / std::sqrt(ahead[0] * ahead[0] + ahead[1] * ahead[1]);
  const double degrees = std::clamp(agents.field_of_view[row], 0.0F, 360.0F);
  if (degrees < 360) out.list(from);
  RayBatch rays;
  std::array<float, steps> lit{};
  for (int line = 0; line <= lines; ++line) {
    const Vec2 way = turned(ahead, degrees * line / lines - degrees / 2);
    rays.reset();
    for (int step = 1; step <= steps; ++step) {
      const float along = stride * static_cast<float>(step);
      rays.add(eye,
               agents.axes.position({from[0] + way[0] * along, from[1] + way[1] * along}, agents.axes.height(eye)));
    }
    state.geometry.look(call, rays);
    state.geometry.lighting(call, rays.to, lit.data());
    Vec3 farthest = eye;
    for (int step = 0; step < steps && rays.clear[step] != 0; ++step) {
      if (static_cast<float>(step + 1) <= lit[step] * steps) farthest = rays.to[step];
    }
    out.list(agents.axes.ground(farthest));
  }
}

void write_shapes(const Call& call, const SensesState& state, Row row, std::span<const Belief> beliefs, Json& out) {
  const Observers& agents = state.agents;
  if (agents.alive[row] && agents.awake[row]) {
    out.object([&] {
      out.field("shape", "cone")
          .key("at")
          .list(agents.position[row])
          .key("facing")
          .list(ViewCone::way_of(agents.facing[row]));
      out.field("angle", agents.field_of_view[row]).field("radius", agents.sight_range[row]).field("colour", "amber");
      out.array("points", [&] { write_outline(call, state, row, out); });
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
          out.array("shapes", [&] { write_shapes(call, state, row, beliefs, out); });
        });
      });
  setup.view([&](Json& view) {
    view.field("kind", "panel").field("name", "Senses").field("command", "senses.inspect");
    view.field("table", state.agents.table.name());
  });
}

}  // namespace tumult::senses
