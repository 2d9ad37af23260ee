// What a scope may read and write, and so what may run beside it.
#pragma once

#include <set>

#include "storage/store.hpp"

namespace tumult::kernel {

class Access {
 public:
  /// `how` is a set of the flags TUMULT_READ, TUMULT_WRITE and their neighbours.
  void add(ColumnStore& column, std::uint32_t how);
  void add(TableStore& table, std::uint32_t how);
  void add_resource(const void* resource, std::uint32_t how);
  /// With `any_row`, what the other does at its own rows is done at any.
  void add(const Access& other, bool any_row = false);
  /// Extends the right to remove rows to the tables that they own, which are all known by now.
  void seal();

  bool reads(const ColumnStore& column) const { return touched_.contains(&column) || writes(column); }
  bool writes(const ColumnStore& column) const { return written_.contains(&column) || spawns(*column.table); }
  /// Whoever may add and remove a table's rows has it to themselves, and may write any of its columns.
  bool spawns(const tumult_table& table) const { return spawned_.contains(&table); }
  bool removes(const TableStore& table) const { return written_.contains(&table); }
  bool uses(const TableStore& table) const { return touched_.contains(&table); }
  const std::vector<ColumnStore*>& written_columns() const { return columns_; }
  const std::vector<TableStore*>& changed_tables() const { return tables_; }
  /// The columns declared one by one.
  const std::vector<ColumnStore*>& used_columns() const { return used_columns_; }
  bool conflicts(const Access& other) const;
  /// Empty if chunks of the table can run at once with this access, and otherwise the reason.
  std::string why_serial(const tumult_table* table) const;

  /// Tells caches that whatever this may write has changed.
  void count_changes() const {
    for (const auto& [table, columns] : columns_by_table_) {
      if (table->rows == 0) continue;
      for (ColumnStore* column : columns) ++column->changes;
    }
  }

 private:
  // Columns, tables and resources, by address. Only membership is used, so their order cannot matter.
  std::set<const void*> touched_;
  std::set<const void*> written_;
  std::set<const ColumnStore*> at_any_row_;
  std::set<const tumult_table*> spawned_;
  std::vector<ColumnStore*> used_columns_;
  std::vector<ColumnStore*> columns_;                                                        // Those written.
  std::vector<std::pair<const tumult_table*, std::vector<ColumnStore*>>> columns_by_table_;  // The same.
  std::vector<TableStore*> tables_;  // Those whose rows it adds or removes.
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
  static void show(const Store& store, const HiddenColumns* hidden);

  Store& store_;
  const Access* reader_;
  const Access* writer_;
  const HiddenColumns* outer_;
};

}  // namespace tumult::kernel
