// A table's rows and columns. Each class extends the struct that plugins see, and keeps that struct true.
//
// Someone may ask for a table or a column before anyone has defined it, so both exist first as just a name.
#pragma once

#include <map>
#include <tumult/columns.hpp>
#include <vector>

#include "storage/buffer.hpp"

namespace tumult::kernel {

inline constexpr std::uint64_t most_rows = 50'000'000;
inline constexpr std::uint64_t largest_table = std::uint64_t{4} << 30U;

std::size_t size_of_type(std::uint32_t type);

struct ColumnStore : tumult_column {
  bool defined() const { return type != TUMULT_ANY_TYPE; }
  std::size_t row_bytes() const { return initial.size(); }
  char* cell(Row row) const { return cells.data() + row * row_bytes(); }
  std::string_view bytes() const { return {cells.data(), table->rows * row_bytes()}; }
  std::string full_name() const { return join(table->name, ".", name); }
  /// Gives rows `first` to `last` of `into` the initial value.
  void fill(const Buffer& into, Row first, Row last) const;
  /// Call after the cells have moved, or changed wholesale.
  void publish();

  std::string help;
  std::string plugin;      ///< The first to define it.
  std::string initial;     ///< The bytes of a new row.
  std::size_t offset = 0;  ///< Where it lies in a packed row.
  Buffer cells;
};

/// Which rows live, and which ids come next.
struct Population {
  /// Works out `row_of_slot`, and says whether the ids could have come from a table.
  bool index();

  std::vector<tumult_id> ids;
  std::vector<tumult_id> free;
  std::vector<Row> row_of_slot;
};

class TableStore : public tumult_table {
 public:
  /// The column of that name, defined or not.
  ColumnStore& column(std::string_view name);
  /// A defined column, or null.
  ColumnStore* find(std::string_view name);
  /// The same, but throws an Error that suggests the nearest name.
  ColumnStore& existing(std::string_view name);
  /// Lists a column that has just been defined.
  void add(ColumnStore& column);
  /// The defined columns, as they were added.
  const std::vector<ColumnStore*>& stores() const { return stores_; }
  /// Every column by name; once the world is sealed, all are defined.
  std::map<std::string, ColumnStore, std::less<>>& by_name() { return by_name_; }
  std::size_t row_bytes() const { return row_bytes_; }

  /// Appends rows of initial values and returns the first. Throws past the limits.
  Row spawn(std::uint64_t count);
  /// Takes back the spawns since the table had that many rows and slots, so that the same ids come next again.
  void unspawn(Row rows_before, std::uint32_t slots_before);
  /// Removes rows, and those of child tables that they own.
  void remove(std::span<const tumult_id> doomed);
  /// Empties a queue, whose ids then start again.
  void clear();

  const Population& population() const { return population_; }
  /// Exchanges the population for another. The caller exchanges every column's cells to match.
  void exchange(Population& other);

  bool defined = false;
  std::string help;
  std::string plugin;  ///< The first to define it.
  std::vector<TableStore*> children;

 private:
  void note(tumult_id id, bool added);
  void publish();

  std::map<std::string, ColumnStore, std::less<>> by_name_;
  std::vector<ColumnStore*> stores_;
  std::vector<const tumult_column*> columns_;
  std::size_t row_bytes_ = 0;
  Population population_;
  std::vector<tumult_row_change> journal_;
  std::vector<tumult_id> orphans_;
};

// Handles are const to plugins, but all of them are the kernel's own objects.
inline TableStore& store_of(const tumult_table* table) {
  return *static_cast<TableStore*>(const_cast<tumult_table*>(table));
}
inline ColumnStore& store_of(const tumult_column* column) {
  return *static_cast<ColumnStore*>(const_cast<tumult_column*>(column));
}

}  // namespace tumult::kernel
