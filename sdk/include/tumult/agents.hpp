// The table of characters, and the columns that every plugin about their bodies shares.
#pragma once

#include <tumult/setup.hpp>

namespace tumult {

struct Agents {
  /// Declares the setting `table` and defines the columns. It gives `setup` no access: ask for what you use.
  explicit Agents(const Setup& setup) {
    const Setup own = setup.part();
    table = own.table(setup.word("table", "agents", "The table of characters"), "The characters");
    name = own.column<Symbol>(table, "name", "What it is called");
    archetype = own.column<Symbol>(table, "archetype", "What sort of character it is");
    position = own.column<Vec3>(table, "position", "Where it is, in metres");
    alive = own.column<bool>(table, "alive", "Whether it lives", {.initial = 1});
  }

  /// In a command: the row that a parameter gives by its id or its name.
  Row row_given(Value given) const {
    const auto names = name.all();
    Row row = no_row;
    if (given.is_number() && given.number() > 0 && given.number() < 0x1p53) row = table.row(given.id());
    if (given.is_text() && !given.text().empty()) {
      while (++row < names.size() && names[row] != symbol(given.text())) continue;
    }
    if (row >= table.rows()) throw Error(join("there is no '", given.text(), "' in ", table.name()));
    return row;
  }

  /// Reports content that would use this plugin on some other table.
  void expect(const Context& context, Table other, Place place) const {
    if (other == table) return;
    context.error(place, join("this works on ", table.name(), ": give its plugin 'table: ", other.name(), "'"));
  }

  /// Has the monitor draw them on its map.
  void show(const Setup& setup) const {
    setup.view([&](Json& view) {
      view.field("kind", "dots").field("name", table.name()).field("table", table.name()).field("position", "position");
      view.field("colour", "archetype").field("label", "name").field("facing", "facing").field("shown", "alive");
    });
  }

  /// For a record's sentence.
  std::string called(const Context& context, Row row) const {
    if (name[row] != Symbol::none) return std::string(context.text(name[row]));
    return join("Agent ", std::to_string(static_cast<tumult_id>(table.id(row))));
  }

  Table table;
  Read<Symbol> name;
  Read<Symbol> archetype;
  Read<Vec3> position;
  Read<bool> alive;
};

/// Whether a value is [x, y] or [x, y, z].
inline bool is_position(Value value) {
  bool numbers = value.is_list() && (value.size() == 2 || value.size() == 3);
  for (const Value part : value) numbers = numbers && part.is_number() && part.number() * part.number() < 1e18;
  return numbers;
}

inline Vec3 to_position(Value value) { return {value.at(0).real(), value.at(1).real(), value.at(2).real()}; }

}  // namespace tumult
