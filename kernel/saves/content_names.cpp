#include "saves/content_names.hpp"

#include <tumult/services/expressions.hpp>

#include "bytes.hpp"
#include "loader/names.hpp"

namespace tumult::kernel {

bool ContentNames::has(const ColumnStore& column, Symbol name) { return of(column).all.contains(name); }

bool ContentNames::lacks(const ColumnStore& column, Symbol name) {
  return name != Symbol::none && of(column).closed && !has(column, name);
}

const ContentNames::Names& ContentNames::of(const ColumnStore& column) {
  if (TableStore* original = store_of(column.table).original; original != nullptr && column.names == nullptr) {
    if (const ColumnStore* mirrored = original->find(column.name)) return of(*mirrored);
  }
  const auto [entry, fresh] = by_column_.try_emplace(&column);
  Names& names = entry->second;
  if (!fresh) return names;
  add_first_rows(column, names);
  const std::string set = names_of(&column);
  if (const auto used = world_.registry.used_names.find(set); used != world_.registry.used_names.end()) {
    for (const std::string& name : used->second) names.all.insert(symbol(name));
  }
  const NameSources sources = sources_of(world_, set);
  for (const std::string_view name : sources.listed) names.all.insert(symbol(name));
  for (const ColumnStore* source : sources.columns) add_first_rows(*source, names);
  names.closed = column.names != nullptr && is_closed(world_, column.names);
  return names;
}

void ContentNames::add_first_rows(const ColumnStore& column, Names& names) const {
  const auto table = std::ranges::find(now_.tables, std::string_view(column.table->name), &OriginTable::name);
  if (table == now_.tables.end()) return;
  const auto origin = std::ranges::find(table->columns, std::string_view(column.name), &OriginColumn::name);
  if (origin == table->columns.end() || origin->type != TUMULT_SYMBOL) return;
  std::vector<Symbol> cells;
  assign_bytes(cells, origin->initial + origin->cells);
  names.all.insert(cells.begin(), cells.end());
}

}  // namespace tumult::kernel
