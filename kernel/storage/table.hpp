// A table's rows and columns. Each class extends the struct that plugins see, and keeps that struct true.
//
// Someone may ask for a table or a column before anyone has defined it, so both exist first as just a name.
#pragma once

#include <algorithm>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <tumult/columns.hpp>
#include <vector>

#include "storage/buffer.hpp"
#include "storage/index.hpp"

namespace tumult::kernel {

inline constexpr std::uint64_t most_rows = 50'000'000;
inline constexpr std::uint64_t largest_table = std::uint64_t{4} << 30U;

inline constexpr tumult_id first_generation = tumult_id{1} << 32U;

constexpr std::uint32_t slot_of(tumult_id id) { return static_cast<std::uint32_t>(id); }

/// Who defined a table or a column. One plugin owns it; until one does, it is the content's.
struct Definer {
  std::string plugin;
  Place place{};
  bool for_content = false;
};

/// What content puts in a column for rows that are made in play, by what they hold in a symbol column, `kind`.
struct Templates {
  std::string kind;
  std::map<Symbol, std::string> cells{};  ///< A cell is empty if a formula works it out.
};

struct ColumnStore : tumult_column {
  bool defined() const { return type != TUMULT_ANY_TYPE; }
  std::size_t row_bytes() const { return initial.size(); }
  char* cell(Row row) const { return cells.data() + row * row_bytes(); }
  std::string_view bytes() const { return {cells.data(), table->rows * row_bytes()}; }
  std::string full_name() const { return join(table->name, ".", name); }
  /// Writes that many cells of the initial value.
  void fill(char* start, std::size_t count) const;
  /// Call after the cells have moved, or changed wholesale.
  void publish();

  bool is_private() const { return ((flags | table->flags) & TUMULT_PRIVATE) != 0; }
  /// The column that users know it as: in a mirror, the one that it copies, if any; otherwise itself.
  const ColumnStore& known_as() const;
  /// Whether it holds one symbol or id in each row.
  bool is_key() const { return type >= TUMULT_SYMBOL && lanes == 1; }
  bool allows(Symbol name) const { return choices.empty() || std::ranges::binary_search(choices, name); }
  /// The cells of such a column.
  const std::uint64_t* words() const { return reinterpret_cast<const std::uint64_t*>(cells.data()); }

  std::string help;
  Definer definer;
  std::string initial;  ///< The bytes of a new row: the content's if it gives any, or else the owner's.
  std::optional<std::string> owners_initial;
  std::optional<std::string> contents_initial;
  std::vector<Templates> templates;  ///< Where several apply to a row, the last wins.
  std::vector<Symbol> choices;       ///< If content gave it a closed set: the names, with the empty one, in order.
  std::vector<bool> drawn;           ///< By slot, while the world starts: which cells were drawn at random.
  std::uint64_t moves = 0;           ///< How many of its `changes` only added or removed rows.
  std::size_t offset = 0;            ///< Where it lies in a packed row.
  Buffer cells;
};

/// Which rows live, and which ids come next.
struct Population {
  Population() = default;
  explicit Population(std::pmr::memory_resource* memory) : ids(memory), free(memory), row_of_slot(memory) {}

  /// Works out `row_of_slot`, and says whether the ids could have come from a table.
  bool index();

  std::pmr::vector<tumult_id> ids;
  std::pmr::vector<tumult_id> free;
  std::uint32_t retired = 0;  ///< Slots that have been through every generation, and are never used again.
  std::pmr::vector<Row> row_of_slot;
};

class TableStore : public tumult_table {
 public:
  explicit TableStore(std::pmr::memory_resource* memory)
      : tumult_table{}, memory_(memory), population_(memory), journal_(memory) {}

  std::pmr::memory_resource* memory() const { return memory_; }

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
  /// Removes rows, and those that they own. `before(table, ids)` is told of each table's while they are still there.
  using BeforeRemoving = std::function<void(TableStore&, std::span<const tumult_id>)>;
  void remove(std::span<const tumult_id> doomed, const BeforeRemoving& before);
  /// Empties a queue, whose ids then start again.
  void clear();

  const Population& population() const { return population_; }
  /// Exchanges the population for another. The caller exchanges every column's cells to match.
  void exchange(Population& other);

  /// The index on these columns. It costs nothing until it is first searched.
  Index& index(std::span<ColumnStore* const> keys);
  /// The column `name`, if it holds one symbol in each row.
  ColumnStore* names();
  /// The first row of that name, or `no_row`.
  Row row_named(Symbol name);
  /// Tells indexes that a cell, or with a null column any cell of the row, may be about to change.
  void touch(const ColumnStore* column, Row row);
  bool indexed() const { return !indexes_.empty(); }

  bool defined = false;
  std::string help;
  Definer definer;
  ColumnStore* senders = nullptr;   ///< Of a queue.
  ColumnStore* owners = nullptr;    ///< Of a child table.
  std::vector<ColumnStore*> owned;  ///< The columns whose rows go with the row here that they point to.
  std::vector<std::pair<tumult_scope*, tumult_callback>> removal_hooks;
  ColumnStore* host_wrote = nullptr;

  // For patches: see `set_key`, `add_template` and `mirror` in plugin.h.
  std::vector<ColumnStore*> key;
  ColumnStore* kind = nullptr;
  TableStore* original = nullptr;
  Row first_rows = 0;  ///< How many of the rows at the start are the content's own.

 private:
  void note(tumult_id id, bool added);
  void remove_owned_by(ColumnStore* column, std::span<const tumult_id> gone, const BeforeRemoving& before);
  void publish();

  std::pmr::memory_resource* memory_;
  std::map<std::string, ColumnStore, std::less<>> by_name_;
  std::vector<ColumnStore*> stores_;
  std::vector<const tumult_column*> columns_;
  std::size_t row_bytes_ = 0;
  Population population_;
  std::pmr::vector<tumult_row_change> journal_;
  std::list<Index> indexes_;
  std::vector<Row> orphan_rows_;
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
