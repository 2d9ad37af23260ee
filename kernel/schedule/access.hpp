// What a scope may read and write, and so what may run beside it.
#pragma once

#include <set>

#include "storage/store.hpp"

namespace tumult::kernel {

class Access {
 public:
  /// `how` is TUMULT_READ or TUMULT_WRITE.
  void add(ColumnStore& column, std::uint32_t how);
  void add(TableStore& table, std::uint32_t how);
  void add_resource(const void* resource, std::uint32_t how);
  void add(const Access& other);
  /// Extends the right to remove rows to the tables that they own, which are all known by now.
  void seal();

  bool reads(const ColumnStore& column) const { return touched_.contains(&column) || writes(column); }
  bool writes(const ColumnStore& column) const { return written_.contains(&column) || spawns(*column.table); }
  /// Whoever may add and remove a table's rows has it to themselves, and may write any of its columns.
  bool spawns(const tumult_table& table) const { return written_.contains(&store_of(&table)); }
  const std::vector<ColumnStore*>& written_columns() const { return columns_; }
  bool conflicts(const Access& other) const;
  /// The columns declared one by one: with TUMULT_WRITE, only those written.
  const std::vector<ColumnStore*>& columns(std::uint32_t how) const {
    return (how & TUMULT_WRITE) != 0 ? columns_ : used_columns_;
  }

  /// Tells caches that whatever this may write has changed.
  void count_changes() const {
    for (ColumnStore* column : columns_) ++column->changes;
  }

 private:
  // Columns, tables and resources, by address. Only membership is used, so their order cannot matter.
  std::set<const void*> touched_;
  std::set<const void*> written_;
  std::vector<ColumnStore*> used_columns_;
  std::vector<ColumnStore*> columns_;  // Those written.
  std::vector<TableStore*> tables_;
};

/// For as long as it lives, the cell pointers of undeclared columns are null.
class HiddenColumns {
 public:
  /// A null `reader` may read everything, and a null `writer` may write nothing.
  HiddenColumns(Store& store, const Access* reader, const Access* writer);
  HiddenColumns(const HiddenColumns&) = delete;
  HiddenColumns& operator=(const HiddenColumns&) = delete;
  ~HiddenColumns();

 private:
  Store& store_;
};

}  // namespace tumult::kernel
