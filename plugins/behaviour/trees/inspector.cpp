// Shows one agent's running branch and its latest actions.
#include "tools.hpp"

namespace tumult::trees {

namespace {

/// A variable's value for a designer to read.
std::string shown_value(const Call& call, const tumult_column* column, Row row) {
  if (column->type == TUMULT_SYMBOL) return std::string(call.text(Read<Symbol>(column)[row]));
  if (column->type == TUMULT_ID && column->target != nullptr) {
    const Table target(column->target);
    const Row other = target.row(Read<Id>(column)[row]);
    if (other == no_row) return "none";
    const tumult_column* names = target.find("name");
    const bool named = names != nullptr && names->type == TUMULT_SYMBOL && Read<Symbol>(names)[other] != Symbol::none;
    if (named) return shown_value(call, names, other);
  }
  if (column->type == TUMULT_ID && column->lanes == 1) {
    const Id id = Read<Id>(column)[row];
    return id == Id::none ? "none" : join("#", std::to_string(static_cast<std::uint32_t>(id)));
  }
  Json value;
  write_cell(call, column, row, value);
  return value.text();
}

/// A node's attributes, with what stands in braces filled in. With `no_row`, only what a SubTree was given as a
/// literal.
std::string filled_note(const Call& call, const Tree::Line& line, Row row) {
  std::string note = " " + line.note;
  for (const tumult_port* port : line.ports) {
    const std::size_t found = note.find(join(" ", port->name, "=\"{"));
    if (found == std::string::npos || (port->column != nullptr ? row == no_row : *port->text == '\0')) continue;
    const std::size_t brace = note.find('{', found);
    const std::string value = port->column != nullptr ? shown_value(call, port->column, row) : port->text;
    note.replace(brace, note.find('"', brace) - brace, value);
  }
  return note.substr(1);
}

/// The root, and the children of each node that is running.
void write_branch(const Call& call, const TreeRunner& runner, const Tree& tree, Row row, Json& out) {
  std::uint32_t deepest_shown = 0;
  for (const Tree::Line& line : tree.lines) {
    if (line.depth > deepest_shown) continue;
    const bool running = runner.is_running(*line.node, row);
    deepest_shown = line.depth + (running ? 1 : 0);
    out.object([&] {
      out.field("label", line.label)
          .field("depth", line.depth)
          .field("note", filled_note(call, line, row))
          .field("source", line.note);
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
        out.value(line.note.empty() ? line.label : join(line.label, " ", filled_note(call, line, no_row)));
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
                    out.object("shown_as", [&] {
                      for (const OwnVariable& variable : tree->variables) {
                        if (variable.column->type == TUMULT_ID)
                          out.field(variable.name, shown_value(call, variable.column, row));
                      }
                    });
                  }
                  out.array("tree", [&] { write_branch(call, runner, *tree, row, out); });
                  out.object("table", [&] { write_history(call, *tree, runner.history(row), out); });
                });
              });
  setup.view([&](Json& view) {
    view.field("kind", "panel").field("name", "Behaviour").field("command", "trees.inspect");
    view.field("table", runner.table().name());
  });
}

}  // namespace tumult::trees
