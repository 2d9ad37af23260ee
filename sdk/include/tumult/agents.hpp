// The table of characters, and the columns that every plugin about their bodies shares.
#pragma once

#include <tumult/services/agents.h>

#include <tumult/setup.hpp>

namespace tumult {

struct Agents {
  /// For a plugin that needs `agents`. It gives `setup` no access: ask for what you use.
  explicit Agents(const Setup& setup) {
    const auto found = setup.providers<tumult_agents>(TUMULT_AGENTS);
    if (found.empty()) throw Error("it works on agents, so it must list `agents` among the plugins that it needs");
    table = Table(found.front().functions->table);
    name = Read<Symbol>(table.find("name"));
    archetype = Read<Symbol>(table.find("archetype"));
    position = Read<Vec3>(table.find("position"));
    facing = Read<Vec2>(table.find("facing"));
    alive = Read<bool>(table.find("alive"));
    awake = Read<bool>(table.find("awake"));
    row_type = setup.keep<std::string>(join("row of ", table.name())).c_str();
  }

  /// Reports content that would use this plugin on some other table.
  void expect(const Context& context, Table other, Place place) const {
    if (other == table) return;
    context.error(place,
                  join("this works on ", table.name(), ": give `agents` the setting `table: ", other.name(), "`"));
  }

  /// For a record's sentence.
  std::string called(const Context& context, Row row) const {
    if (name[row] != Symbol::none) return std::string(context.text(name[row]));
    return join("Agent #", std::to_string(static_cast<std::uint32_t>(table.id(row))));
  }

  Table table;
  Read<Symbol> name;
  Read<Symbol> archetype;
  Read<Vec3> position;
  Read<Vec2> facing;
  Read<bool> alive;
  Read<bool> awake;
  const char* row_type;  ///< The type of a command's parameter that names an agent.
};

/// Whether a value is [x, y] or [x, y, z].
inline bool is_position(Value value) {
  bool numbers = value.is_list() && (value.size() == 2 || value.size() == 3);
  for (const Value part : value) numbers = numbers && part.is_number() && part.number() * part.number() < 1e18;
  return numbers;
}

inline Vec3 to_position(Value value) { return {value.at(0).real(), value.at(1).real(), value.at(2).real()}; }

}  // namespace tumult
