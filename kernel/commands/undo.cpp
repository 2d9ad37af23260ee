#include "commands/undo.hpp"

namespace tumult::kernel {

void Undo::before_spawning(TableStore& table) {
  const auto noted = [&table](const Extent& extent) { return extent.table == &table; };
  if (std::none_of(extents_.begin(), extents_.end(), noted)) extents_.push_back({&table, table.rows, table.slots});
}

void Undo::keep_cells(const Access& access) {
  if (!cells_.empty()) return;
  for (ColumnStore* column : access.written_columns()) cells_.emplace_back(column, column->bytes());
}

bool Undo::take_back() {
  bool changed = !extents_.empty();
  for (const auto& [column, bytes] : cells_) {
    if (column->bytes().starts_with(bytes)) continue;
    std::copy(bytes.begin(), bytes.end(), column->cells.data());
    ++column->changes;
    changed = true;
  }
  for (const Extent& extent : extents_) extent.table->unspawn(extent.rows, extent.slots);
  return changed;
}

}  // namespace tumult::kernel
