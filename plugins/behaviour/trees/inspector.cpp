// Shows one agent's running branch and its latest actions.
#include "tools.hpp"

namespace trees {

using tumult::Json;

namespace {

/// The root, and the children of each node that is running.
void write_branch(const Agents& agents, const Tree& tree, Row row, Json& out) {
  std::uint32_t deepest_shown = 0;
  for (const Tree::Line& line : tree.lines) {
    if (line.depth > deepest_shown) continue;
    const bool running = agents.is_running(*line.node, row);
    deepest_shown = line.depth + (running ? 1 : 0);
    out.object([&] {
      out.field("label", line.label).field("depth", line.depth).field("note", line.note);
      if (running) out.field("state", "running");
    });
  }
}

void write_history(const tumult::Call& call, const Tree& tree, const std::vector<Deed>& history, Json& out) {
  constexpr std::array endings{"", "succeeded", "failed", "halted"};
  out.key("columns").list(std::array{"Seconds ago", "Action", "Ending"});
  out.array("rows", [&] {
    for (const Deed& deed : history) {
      if (deed.node >= tree.lines.size()) continue;
      const Tree::Line& line = tree.lines[deed.node];
      out.array([&] {
        out.value(call.to_seconds(call.tick() - deed.tick));
        out.value(line.note.empty() ? line.label : tumult::join(line.label, " ", line.note));
        out.value(endings[static_cast<std::size_t>(deed.ending)]);
      });
    }
  });
}

}  // namespace

void add_inspector(const tumult::Setup& setup, const Agents& agents) {
  setup.query(
      {"trees.inspect", "An agent's running branch and latest actions", {{"id", "integer 0..", "The agent"}}},
      [&agents](tumult::Call& call, tumult::Value params, Json& out) {
        const Row row = agents.table().row(params["id"].id());
        if (row == tumult::no_row) {
          throw tumult::Error(tumult::join(agents.table().name(), " has no row with the id ", params["id"].text()));
        }
        out.object([&] {
          const Tree* tree = agents.tree_of(row);
          if (tree == nullptr) return;
          out.field("text", tree->id);
          out.array("tree", [&] { write_branch(agents, *tree, row, out); });
          out.object("table", [&] { write_history(call, *tree, agents.history(row), out); });
        });
      });
  setup.view([&](Json& view) {
    view.field("kind", "panel").field("name", "Behaviour").field("command", "trees.inspect");
    view.field("table", agents.table().name());
  });
}

}  // namespace trees
