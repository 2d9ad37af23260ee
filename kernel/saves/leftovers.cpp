#include "saves/leftovers.hpp"

#include <unordered_set>

#include "bytes.hpp"

namespace tumult::kernel {
namespace {

/// The keys of a table's rows, where one of the key's columns is being changed. No two rows may come to share one.
class TakenKeys {
 public:
  TakenKeys(const ColumnStore& changing, const Heirs& leaving)
      : changing_(changing), key_(store_of(changing.table).key) {
    if (std::ranges::find(key_, &changing) == key_.end() || !changing.is_key()) key_ = {};
    for (Row row = 0; !key_.empty() && row < changing.table->rows; ++row) {
      if (!leaving.contains(changing.table->ids[row])) take(row, changing.words()[row]);
    }
  }

  /// Says whether the key that a row would have with that id was free.
  bool take(Row row, tumult_id id) {
    std::string key;
    for (const ColumnStore* column : key_)
      key +=
          column == &changing_ ? bytes_of(std::span(&id, 1)) : std::string_view(column->cell(row), column->row_bytes());
    return key_.empty() || taken_.insert(std::move(key)).second;
  }

 private:
  const ColumnStore& changing_;
  std::span<ColumnStore* const> key_;
  std::unordered_set<std::string> taken_;
};

void follow_ids(Loading& loading, ColumnStore& column, const Heirs& of_target, const Heirs& of_own) {
  const bool goes_with_it = (column.flags & TUMULT_OWNING) != 0;
  TakenKeys keys(column, of_own);
  std::size_t merged = 0;
  std::size_t doubled = 0;
  std::size_t dangling = 0;
  for (Row row = 0; row < column.table->rows; ++row) {
    if (of_own.contains(column.table->ids[row])) continue;
    for (tumult_id& id : std::span(reinterpret_cast<tumult_id*>(column.cell(row)), column.lanes)) {
      const auto lost = of_target.find(id);
      if (lost == of_target.end()) continue;
      if (lost->second == 0) {
        ++dangling;
      } else if (goes_with_it && !keys.take(row, lost->second)) {
        ++doubled;
      } else {
        ++merged;
        id = lost->second;
      }
    }
  }
  ++column.changes;
  const std::string name = backquoted(column.known_as().full_name());
  const std::string table = backquoted(column.table->name);
  if (merged != 0) loading.tell(join(name, " follows a merged row in ", rows_counted(merged), "."));
  if (doubled != 0) {
    loading.warn(join("Removed ", rows_counted(doubled), " from ", table, ", as after a merge ", name,
                      " would have repeated another row."));
  }
  if (dangling == 0) return;
  if (goes_with_it) {
    return loading.warn(join("Removed ", rows_counted(dangling), " from ", table, ", as ", name,
                             " is gone; to hand them to another row, give its name under `renamed.names`."));
  }
  loading.warn(join(name, " points at a row that is gone, in ", rows_counted(dangling),
                    "; to point them at another, give its name under `renamed.names`."));
}

}  // namespace

void follow_lost_rows(Loading& loading, std::span<const TablePatch> tables) {
  std::map<const tumult_table*, Heirs> heirs;
  for (const TablePatch& table : tables) heirs.emplace(table.store, heirs_of(table));
  for (const TablePatch& table : tables) {
    for (ColumnStore* column : table.store->stores()) {
      // A plugin looks after the columns that it guards.
      const ColumnStore& known = column->known_as();
      if (known.is_private() || ((known.flags | known.table->flags) & TUMULT_GUARDED) != 0) continue;
      if (column->type != TUMULT_ID || column->target == nullptr || heirs[column->target].empty()) continue;
      follow_ids(loading, *column, heirs[column->target], heirs[table.store]);
    }
  }
}

void check_lost_names(Loading& loading) {
  const Store& store = loading.world.store;
  for (const TableStore* table : store.tables()) {
    for (const ColumnStore* column : table->stores()) {
      const ColumnStore& known = column->known_as();
      if (column->type != TUMULT_SYMBOL || known.names == nullptr || known.is_private()) continue;
      std::map<std::string_view, std::size_t> lost;
      for (const std::uint64_t cell : std::span(column->words(), std::size_t{table->rows} * column->lanes)) {
        if (loading.names.lacks(known, Symbol{cell})) ++lost[store.symbols.text(Symbol{cell})];
      }
      for (const auto& [name, count] : lost) {
        const std::string text = join(backquoted(known.full_name()), " holds ", backquoted(name), " in ",
                                      rows_counted(count), ", and the content no longer has that name");
        if (known.definer.for_content)
          throw Error(join(text, "; under `renamed.names`, give its new name, or \"\" to empty those cells"));
        loading.warn(join(text, "; if it has a new one, give that under `renamed.names`."));
      }
    }
  }
}

}  // namespace tumult::kernel
