#include "saves/rename_slips.hpp"

#include "bytes.hpp"

namespace tumult::kernel {
namespace {

/// Names that the save is left with after its renames, and that the content lacks.
struct StrandedNames {
  void add(std::string_view name, bool was_contents) {
    if (name.empty()) return;
    all.insert(name);
    if (was_contents) of_content.push_back(name);
  }

  std::set<std::string_view> all;
  /// Only these are searched for near misses, since a player may have typed anything.
  std::vector<std::string_view> of_content;
};

class SlipFinder {
 public:
  explicit SlipFinder(Loading& loading) : loading_(loading), store_(loading.world.store), renames_(loading.renames) {}

  void check_all() {
    check_tables();
    for (const SavedTable& saved : loading_.save.tables) {
      TableStore* table = store_.find(renames_.table(saved.name));
      if (table == nullptr) continue;
      check_columns(saved, *table);
      for (const SavedColumn& cells : saved.columns) check_names(saved, cells, *table);
    }
  }

 private:
  void check_tables() {
    StrandedNames stranded;
    for (const SavedTable& saved : loading_.save.tables) {
      const std::string_view name = renames_.table(saved.name);
      if (store_.find(name) == nullptr) stranded.add(name, true);
    }
    const auto has = [this](std::string_view name) { return store_.find(name) != nullptr; };
    for (const auto& [old_name, name] : renames_.idle().tables) check("tables", "", old_name, name, stranded, has);
  }

  void check_columns(const SavedTable& saved, TableStore& table) {
    if (renames_.idle().columns.empty()) return;
    StrandedNames stranded;
    for (const SavedColumn& cells : saved.columns) {
      const std::string_view name = renames_.column(table, cells.name);
      if (table.find(name) == nullptr) stranded.add(name, true);
    }
    const std::string prefix = join(table.name, ".");
    const auto has = [&table](std::string_view name) { return table.find(name) != nullptr; };
    for (const auto& [key, name] : renames_.idle().columns) {
      if (key.starts_with(prefix)) check("columns", prefix, key.substr(prefix.size()), name, stranded, has);
    }
  }

  void check_names(const SavedTable& saved, const SavedColumn& cells, TableStore& table) {
    if (renames_.idle().names.empty() || cells.type != TUMULT_SYMBOL) return;
    const ColumnStore* column = table.find(renames_.column(table, cells.name));
    if (column == nullptr || column->type != TUMULT_SYMBOL || holds_table_names(*column)) return;
    StrandedNames stranded;
    const auto add = [&](std::string_view bytes, bool are_contents) {
      std::vector<Symbol> held;
      assign_bytes(held, bytes);
      for (const Symbol each : std::set<Symbol>(held.begin(), held.end())) {
        const Symbol name = renames_.name(each, column);
        if (!loading_.names.has(*column, name))
          stranded.add(store_.symbols.text(name), are_contents || loading_.names.lacks(*column, name));
      }
    };
    add(cells.cells, false);
    const OriginColumn* origin = loading_.origin_of(saved, cells);
    if (origin != nullptr && origin->type == TUMULT_SYMBOL) add(origin->initial + origin->cells, true);
    const auto has = [&](std::string_view name) { return loading_.names.has(*column, symbol(name)); };
    for (const auto& [old_name, name] : renames_.idle().names) check("names", "", old_name, name, stranded, has);
  }

  /// `has(name)` says whether the content has it.
  template <class Has>
  void check(std::string_view kind, std::string_view prefix, std::string_view old_name, std::string_view name,
             const StrandedNames& stranded, Has has) {
    const auto advice = [&](const std::string& fault, std::string_view from, std::string_view to) {
      return join("`renamed.", kind, "` turns `", prefix, old_name, "` into `", name, "`, but the save has `", from,
                  "`", fault, "; write `", prefix, from, ": ", to, "`, or `", prefix, from, ": \"\"` to drop it");
    };
    if (stranded.all.contains(name) && has(old_name))
      throw Error(advice(join(" and the content has ", backquoted(old_name)), name, old_name));
    if (name.empty() || !has(name)) return;
    const std::string_view meant = near_misses_.find(old_name, stranded.of_content);
    // This is only a guess, since the save may be older than the old name. It must not lock a player out.
    if (!meant.empty()) loading_.warn(advice(", which the content lacks", meant, name) + ".");
  }

  Loading& loading_;
  Store& store_;
  const Renames& renames_;
  NearMissSearch near_misses_;
};

}  // namespace

void check_rename_slips(Loading& loading) { SlipFinder(loading).check_all(); }

}  // namespace tumult::kernel
