#include "schedule/access.hpp"

namespace tumult::kernel {

void Access::add_resource(const void* resource, std::uint32_t how) {
  touched_.insert(resource);
  if ((how & TUMULT_WRITE) != 0) written_.insert(resource);
}

void Access::add(ColumnStore& column, std::uint32_t how) {
  if ((how & TUMULT_WRITE) != 0 && !written_.contains(&column)) columns_.push_back(&column);
  if (!touched_.contains(&column)) used_columns_.push_back(&column);
  add_resource(&column, how);
  add(store_of(column.table), TUMULT_READ);
  // An id is of no use without the table that it points into.
  if (column.target != nullptr) add(store_of(column.target), TUMULT_READ);
}

void Access::add(TableStore& table, std::uint32_t how) {
  if ((how & TUMULT_WRITE) != 0 && !written_.contains(&table)) tables_.push_back(&table);
  add_resource(&table, how);
}

void Access::add(const Access& other) {
  for (ColumnStore* column : other.used_columns_) add(*column, TUMULT_READ);
  for (ColumnStore* column : other.columns_) add(*column, TUMULT_WRITE);
  for (TableStore* table : other.tables_) add(*table, TUMULT_WRITE);
  touched_.insert(other.touched_.begin(), other.touched_.end());
  written_.insert(other.written_.begin(), other.written_.end());
}

void Access::seal() {
  // The list grows while it is walked.
  for (std::size_t done = 0; done < tables_.size();) {
    for (TableStore* child : tables_[done++]->children) add(*child, TUMULT_WRITE);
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

HiddenColumns::HiddenColumns(Store& store, const Access* reader, const Access* writer) : store_(store) {
  for (const TableStore* table : store_.tables()) {
    for (ColumnStore* column : table->stores()) {
      if (reader != nullptr && !reader->reads(*column)) column->readable = nullptr;
      if (writer == nullptr || !writer->writes(*column)) column->writable = nullptr;
    }
  }
}

HiddenColumns::~HiddenColumns() {
  for (const TableStore* table : store_.tables()) {
    for (ColumnStore* column : table->stores()) column->readable = column->writable = column->cells.data();
  }
}

}  // namespace tumult::kernel
