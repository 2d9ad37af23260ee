#include "schedule/access.hpp"

#include <utility>

namespace tumult::kernel {

void Access::add_resource(const void* resource, std::uint32_t how) {
  touched_.insert(resource);
  if ((how & TUMULT_WRITE) != 0) written_.insert(resource);
}

void Access::add(ColumnStore& column, std::uint32_t how) {
  if ((how & TUMULT_WRITE) != 0 && !written_.contains(&column)) {
    columns_.push_back(&column);
    const auto group =
        std::ranges::find_if(columns_by_table_, [&column](const auto& each) { return each.first == column.table; });
    (group != columns_by_table_.end() ? *group
                                      : columns_by_table_.emplace_back(column.table, std::vector<ColumnStore*>()))
        .second.push_back(&column);
  }
  if (!touched_.contains(&column)) used_columns_.push_back(&column);
  if ((how & TUMULT_READ) != 0) at_any_row_.insert(&column);
  add_resource(&column, how);
  add(store_of(column.table), TUMULT_READ);
  // An id is of no use without the table that it points into.
  if (column.target != nullptr) add(store_of(column.target), TUMULT_READ);
}

void Access::add(TableStore& table, std::uint32_t how) {
  const bool changes = (how & (TUMULT_WRITE | TUMULT_REMOVE)) != 0;
  if (changes && !written_.contains(&table)) tables_.push_back(&table);
  if ((how & TUMULT_WRITE) != 0) spawned_.insert(&table);
  add_resource(&table, changes ? TUMULT_WRITE : TUMULT_READ);
}

void Access::add(const Access& other, bool any_row) {
  for (ColumnStore* column : other.used_columns_) {
    add(*column, any_row || other.at_any_row_.contains(column) ? TUMULT_READ : TUMULT_READ_OWN);
  }
  for (ColumnStore* column : other.columns_) add(*column, TUMULT_WRITE);
  for (TableStore* table : other.tables_) add(*table, other.spawns(*table) ? TUMULT_WRITE : TUMULT_REMOVE);
  touched_.insert(other.touched_.begin(), other.touched_.end());
  written_.insert(other.written_.begin(), other.written_.end());
}

void Access::seal() {
  // The list grows while it is walked.
  for (std::size_t done = 0; done < tables_.size();) {
    const TableStore& table = *tables_[done++];
    for (const ColumnStore* column : table.owned) {
      add(store_of(column->table), spawns(table) && column->table->owner == &table ? TUMULT_WRITE : TUMULT_REMOVE);
    }
  }
}

bool Access::conflicts(const Access& other) const {
  const auto overlap = [](const std::set<const void*>& one, const std::set<const void*>& another) {
    const auto& fewer = one.size() < another.size() ? one : another;
    const auto& more = one.size() < another.size() ? another : one;
    return std::any_of(fewer.begin(), fewer.end(), [&more](const void* thing) { return more.contains(thing); });
  };
  return overlap(written_, other.touched_) || overlap(other.written_, touched_);
}

std::string Access::why_serial(const tumult_table* table) const {
  for (const TableStore* changed : tables_) {
    if (spawns(*changed)) return "it may spawn rows of " + backquoted(changed->name);
  }
  for (const ColumnStore* column : columns_) {
    const std::string writes = "it writes " + backquoted(column->full_name());
    // A queue's columns are declared by whoever defines them in order to send.
    if (column->table != table && (column->table->flags & TUMULT_QUEUE) == 0) return writes + ", of another table";
    if (at_any_row_.contains(column)) return writes + ", and uses it at other rows too";
  }
  return {};
}

HiddenColumns::HiddenColumns(Store& store, const Access* reader, const Access* writer)
    : store_(store), reader_(reader), writer_(writer), outer_(std::exchange(store.hidden, this)) {
  show(store_, this);
}

HiddenColumns::~HiddenColumns() { show(store_, store_.hidden = outer_); }

void HiddenColumns::show(const Store& store, const HiddenColumns* hidden) {
  for (const TableStore* table : store.tables()) {
    for (ColumnStore* column : table->stores()) {
      const bool reads = hidden == nullptr || hidden->reader_ == nullptr || hidden->reader_->reads(*column);
      const bool writes = hidden == nullptr || (hidden->writer_ != nullptr && hidden->writer_->writes(*column));
      column->readable = reads ? column->cells.data() : nullptr;
      column->writable = writes ? column->cells.data() : nullptr;
    }
  }
}

}  // namespace tumult::kernel
