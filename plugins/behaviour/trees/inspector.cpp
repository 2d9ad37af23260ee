// Shows one agent's running branch and its latest actions.
#include "tools.hpp"

namespace tumult::trees {

namespace {

/// The root, and the children of each node that is running.
void write_branch(const TreeRunner& runner, const Tree& tree, Row row, Json& out) {
  std::uint32_t deepest_shown = 0;
  for (const Tree::Line& line : tree.lines) {
    if (line.depth > deepest_shown) continue;
    const bool running = runner.is_running(*line.node, row);
    deepest_shown = line.depth + (running ? 1 : 0);
    out.object([&] {
      out.field("label", line.label).field("depth", line.depth).field("note", line.note);
      if (running) out.field("state", "running");
    });
  }
}

void write_history(const Call& call, const Tree& tree, const std::vector<HistoryEntry>& history, Json& out) {
  constexpr std::array endings{"", "succeeded", "failed", "halted"};
  out.key("columns").list(std::array{"Seconds ago", "Action", "Ending"});
  out.array("rows", [&] {
    for (const HistoryEntry& entry : history) {
      if (entry.node >= tree.lines.size()) continue;
      const Tree::Line& line = tree.lines[entry.node];
      out.array([&] {
        out.value(call.to_seconds(call.tick() - entry.tick));
        out.value(line.note.empty() ? line.label : join(line.label, " ", line.note));
        out.value(endings[static_cast<std::size_t>(entry.ending)]);
      });
    }
  });
}

}  // namespace

void write_cell(const Context& context, const tumult_column* column, Row row, Json& out) {
  visit_type(column->type, [&]<class T>(T) {
    const Read<T> cells(column);
    if constexpr (std::is_same_v<T, Symbol>) {
      out.value(context.text(cells[row]));
    } else if (column->lanes == 1) {
      out.value(cells[row]);
    } else {
      out.list(cells.lanes(row));
    }
  });
}

void add_inspector(const Setup& setup, const TreeRunner& runner) {
  setup.query({"trees.inspect",
               "An agent's running branch, its tree's own variables and its latest actions",
               {{"id", runner.agents().row_type, "The agent"}}},
              [&runner](Call& call, Value params, Json& out) {
                const Row row = runner.table().row(params["id"].id());
                out.object([&] {
                  const Tree* tree = runner.tree_of(row);
                  if (tree == nullptr) return;
                  out.field("text", tree->id);
                  if (!tree->variables.empty()) {
                    out.object("facts", [&] {
                      for (const OwnVariable& variable : tree->variables)
                        write_cell(call, variable.column, row, out.key(variable.name));
                    });
                  }
                  out.array("tree", [&] { write_branch(runner, *tree, row, out); });
                  out.object("table", [&] { write_history(call, *tree, runner.history(row), out); });
                });
              });
  setup.view([&](Json& view) {
    view.field("kind", "panel").field("name", "Behaviour").field("command", "trees.inspect");
    view.field("table", runner.table().name());
  });
}

}  // namespace tumult::trees
