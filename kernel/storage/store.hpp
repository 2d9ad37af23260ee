// All of a world's tables, and the agreement on their shapes between those who define and those who use them.
#pragma once

#include <tumult/plugin.h>

#include <functional>

#include "content/diagnostics.hpp"
#include "storage/symbols.hpp"
#include "storage/table.hpp"

namespace tumult::kernel {

class Store {
 public:
  explicit Store(std::pmr::memory_resource* memory) : memory_(memory) {}

  /// These throw if a definition is faulty, or if someone else owns the name.
  TableStore& define(const tumult_table_spec& spec, const std::string& plugin);
  ColumnStore& define(const tumult_column_spec& spec, const std::string& plugin);

  /// These note what `user` expects, for `seal` to check.
  TableStore& use(std::string_view table, const std::string& user, Place place);
  ColumnStore& use(const tumult_column_spec& spec, const std::string& user, Place place);

  /// A column as only older saves hold it. It is in no table's list.
  ColumnStore& former(const tumult_table* table, std::string_view name);
  std::list<ColumnStore>& formers() { return formers_; }

  /// Reports expectations that were not met, and gives each global its row. `advice` adds to the error for a name.
  void seal(Diagnostics& diagnostics, const std::function<std::string(std::string_view)>& advice);

  /// The table of that name, defined or not.
  TableStore& table(std::string_view name);
  /// A defined table, or null.
  TableStore* find(std::string_view name);
  /// The same, but throws an Error that suggests the nearest name.
  TableStore& existing(std::string_view name);
  /// The defined tables: as they were added, and by name once sealed.
  const std::vector<TableStore*>& tables() const { return defined_; }
  const std::vector<TableStore*>& queues() const { return queues_; }

  /// Drops the texts that were made in play and that no cell holds any more.
  void collect_texts();

  Symbols symbols;
  std::uint32_t height_lane = 2;                ///< See `set_height_lane` in plugin.h.
  const class HiddenColumns* hidden = nullptr;  ///< The innermost, while access is checked.

 private:
  struct Expectation {
    TableStore* table;
    ColumnStore* column;
    std::uint32_t type;
    std::uint32_t lanes;
    std::string user;
    Place place;
  };

  void check(const Expectation& expected);
  void set_initial(ColumnStore& column, const tumult_column_spec& spec);

  std::pmr::memory_resource* memory_;
  std::map<std::string, TableStore, std::less<>> by_name_;
  std::vector<TableStore*> defined_;
  std::vector<TableStore*> queues_;
  std::vector<Expectation> expectations_;
  std::list<ColumnStore> formers_;
  Arena texts_;
};

/// The name under which a plugin's definition is kept: "PLUGIN.NAME" if it is private.
std::string stored_name(const char* name, std::uint32_t flags, const std::string& plugin);

/// Such as "f32" or "f32 x 3".
std::string shape_of(std::uint32_t type, std::uint32_t lanes);

}  // namespace tumult::kernel
