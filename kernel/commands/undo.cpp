#include "commands/undo.hpp"

#include <utility>

#include "bytes.hpp"

namespace tumult::kernel {

void Undo::before_spawning(TableStore& table) {
  const auto noted = [&table](const Extent& extent) { return extent.table == &table; };
  if (std::none_of(extents_.begin(), extents_.end(), noted)) extents_.push_back({&table, table.rows, table.slots});
}

void Undo::keep(ColumnStore& column, Row first, Row count) {
  cells_.push_back({&column, first, bytes_.size(), count * column.row_bytes()});
  bytes_.append(column.cell(first), cells_.back().length);
}

void Undo::keep_all(const Access& access) {
  if (std::exchange(kept_all_, true)) return;
  for (ColumnStore* column : access.written_columns()) keep(*column, 0, column->table->rows);
}

void Undo::clear() {
  extents_.clear();
  empty_out(cells_);
  empty_out(bytes_);
  kept_all_ = false;
}

Access Undo::take_back() {
  Access changed;
  std::reverse(cells_.begin(), cells_.end());
  for (const Cells& kept : cells_) {
    char* const cells = kept.column->cell(kept.first);
    if (std::memcmp(cells, bytes_.data() + kept.offset, kept.length) == 0) continue;
    std::memcpy(cells, bytes_.data() + kept.offset, kept.length);
    ++kept.column->changes;
    changed.add(*kept.column, TUMULT_WRITE);
  }
  for (const Extent& extent : extents_) {
    extent.table->unspawn(extent.rows, extent.slots);
    changed.add(*extent.table, TUMULT_WRITE);
  }
  return changed;
}

}  // namespace tumult::kernel
