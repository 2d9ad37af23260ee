// See values.hpp.
#include "values.hpp"

namespace tumult::tables {

const tumult_column* settable_column(const Setup& setup, Table table, Value entry) {
  const tumult_column* const column = table.find(entry.key());
  if (column == nullptr) {
    setup.unknown(entry.key_place(), "column", entry.key(), table.columns(), &tumult_column::name);
  } else if ((column->flags & TUMULT_GUARDED) != 0) {
    setup.error(entry.key_place(), join(backquoted(join(table.name(), ".", column->name)),
                                        " is kept by a plugin, and content may only read it"));
    return nullptr;
  }
  return column;
}

std::vector<Setter> setters_of(const Setup& setup, Table table, Value values, const Vocabulary& names, bool in_place) {
  std::vector<Setter> all;
  for (const Value entry : values) {
    const tumult_column* const column = settable_column(setup, table, entry);
    if (column != nullptr) all.emplace_back(setup, column, entry, names, in_place);
  }
  return all;
}

const std::uint32_t* indexes(std::vector<std::uint32_t>& cells, std::uint32_t count) {
  while (cells.size() < count) cells.push_back(cells.size());
  return cells.data();
}

}  // namespace tumult::tables
