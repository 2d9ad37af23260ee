// Makes a save's tables follow new content, by a three-way merge: a cell that still holds what the old content put
// there takes what the new content would, and any other is play's and stays.
#include <utility>

#include "bytes.hpp"
#include "saves/leftovers.hpp"

namespace tumult::kernel {
namespace {

/// Brings what the old content said of a column into its present shape and names.
void convert(OriginColumn& column, const ColumnStore& store, const Renames& renames) {
  const auto convert_cells = [&](std::string& cells) {
    auto result = reshaped(cells, column.type, column.lanes, store);
    if (!result) return false;
    cells = std::move(*result);
    if (store.type == TUMULT_SYMBOL) renames.apply(store, cells.data(), cells.size());
    return true;
  };
  for (Templates& templates : column.templates) {
    templates.kind = std::string(renames.column(store_of(store.table), templates.kind));
    const ColumnStore* kinds = store_of(store.table).find(templates.kind);
    for (auto& [old_name, cell] : std::exchange(templates.cells, {})) {
      templates.cells[renames.name(old_name, kinds)] = convert_cells(cell) ? cell : "";
    }
  }
  if (!convert_cells(column.cells)) {
    const std::string old_cells = std::exchange(column.cells, {});
    for (std::size_t at = 0; at < old_cells.size(); at += column.initial.size()) {
      std::string cell = old_cells.substr(at, column.initial.size());
      const bool fits = convert_cells(cell);
      column.unfit.push_back(!fits);
      column.cells += fits ? cell : store.initial;
    }
  }
  column.initial_fits = convert_cells(column.initial);
  if (!column.initial_fits) column.initial = store.initial;
}

std::vector<Row> renamed_rows(const OriginColumn& names, const ColumnStore& store, const Renames& renames) {
  std::vector<Symbol> cells;
  if (names.type == TUMULT_SYMBOL && names.lanes == 1) assign_bytes(cells, names.cells);
  std::vector<Row> rows;
  for (Row row = 0; row < cells.size(); ++row) {
    if (renames.name(cells[row], &store) != cells[row]) rows.push_back(row);
  }
  return rows;
}

std::vector<TablePatch> line_up(Loading& loading) {
  Store& store = loading.world.store;
  std::map<std::string_view, OriginTable*> old_tables;
  for (OriginTable& table : loading.before.tables) old_tables.emplace(loading.renames.table(table.name), &table);
  std::vector<TablePatch> tables;
  for (OriginTable& origin : loading.now.tables) {
    TableStore& table = store.existing(origin.name);
    StagedTable& staged = loading.world.staging.tables[&table];
    OriginTable* before = staged.in_save ? old_tables[origin.name] : nullptr;
    // A queue's rows last one tick, and its ids start again.
    if ((table.flags & TUMULT_QUEUE) != 0) origin.first_rows = 0;
    if ((table.flags & TUMULT_QUEUE) != 0 && before != nullptr) before->first_rows = 0;
    TablePatch& patch = tables.emplace_back(TablePatch{&table, &origin, before, !staged.in_save});
    std::map<std::string_view, OriginColumn*> old_columns;
    for (OriginColumn& column : before != nullptr ? std::span(before->columns) : std::span<OriginColumn>()) {
      old_columns.emplace(loading.renames.column(table, column.name), &column);
    }
    for (OriginColumn& column : origin.columns) {
      ColumnStore& live = table.existing(column.name);
      const bool is_new = !staged.columns[&live].in_save;
      OriginColumn* was = is_new ? nullptr : old_columns[column.name];
      if (was != nullptr && &live == table.names()) patch.renamed = renamed_rows(*was, live, loading.renames);
      if (was != nullptr) convert(*was, live, loading.renames);
      patch.columns.push_back({&live, &column, was, is_new});
    }
  }
  return tables;
}

class TableMerger {
 public:
  TableMerger(Loading& loading, TablePatch& table)
      : loading_(loading),
        table_(table),
        store_(*table.store),
        source_(store_.rows, no_row),
        of_lost_kind_(store_.rows) {
    for (Row row = 0; row < table.ids.size(); ++row) {
      if (const Row live = tumult_row_of(&store_, table.ids[row]); live != no_row) source_[live] = row;
    }
    for (const ColumnPatch& column : table.columns) {
      keep_kinds(column.before);
      keep_kinds(column.now);
    }
    note_lost_kinds();
    for (const tumult_id id : table.lost) leaving_.push_back(tumult_row_of(&store_, id));
  }

  void merge(Outbox& outbox) {
    // A row that the patch makes of another kind follows that kind in its other columns.
    for (const bool kinds : {true, false}) {
      for (const ColumnPatch& column : table_.columns) {
        if (old_kinds_.contains(column.store->name) == kinds) merge(column);
      }
    }
    std::vector<Row> added;
    for (Row row = table_.first_added; row < store_.rows; ++row) {
      if (is_orphan(row)) {
        outbox.remove(store_, {store_.ids + row, 1});
      } else {
        added.push_back(row);
      }
    }
    if ((store_.flags & TUMULT_IRREPLACEABLE) != 0) refuse_possible_rename(added);
    outbox.remove(store_, table_.lost);
    if ((store_.flags & TUMULT_PRIVATE) != 0) return;
    if (!added.empty())
      loading_.tell(
          join("Added ", rows_counted(added.size()), " to ", backquoted(store_.name), some_names(added), "."));
    if (!leaving_.empty())
      loading_.tell(join("Removed ", rows_counted(leaving_.size()), " from ", backquoted(store_.name),
                         some_names(leaving_), "."));
  }

 private:
  void keep_kinds(const OriginColumn* column) {
    for (const Templates& templates : column != nullptr ? column->templates : std::span<const Templates>()) {
      const ColumnStore* kind = store_.find(templates.kind);
      if (kind == nullptr || kind->type != TUMULT_SYMBOL || kind->lanes != 1) continue;
      old_kinds_.try_emplace(templates.kind, kind->words(), kind->words() + store_.rows);
    }
  }

  /// A kind is gone if the content gave it values, and now neither does so nor has its name.
  void note_lost_kinds() {
    std::map<std::string, std::set<Symbol>> gone;
    for (const bool now : {false, true}) {
      for (const ColumnPatch& column : table_.columns) {
        const OriginColumn* origin = now ? column.now : column.before;
        for (const Templates& templates : origin != nullptr ? origin->templates : std::span<const Templates>()) {
          std::set<Symbol>& names = gone[templates.kind];
          for (const auto& entry : templates.cells)
            now ? void(names.erase(entry.first)) : void(names.insert(entry.first));
        }
      }
    }
    for (const auto& [column, kinds] : old_kinds_) {
      std::erase_if(gone[column],
                    [&, store = store_.find(column)](Symbol kind) { return loading_.names.has(*store, kind); });
      for (Row row = 0; !gone[column].empty() && row < store_.rows; ++row) {
        if (source_[row] == no_row && gone[column].contains(Symbol{kinds[row]})) of_lost_kind_[row] = true;
      }
    }
  }

  void merge(const ColumnPatch& column) {
    ColumnStore& live = *column.store;
    const CellsMadeInPlay made_before(column.before, [this](const std::string& kind) -> const std::uint64_t* {
      return old_kinds_.contains(kind) ? old_kinds_.at(kind).data() : nullptr;
    });
    const CellsMadeInPlay made_now(column.now, [this](const std::string& kind) -> const std::uint64_t* {
      return old_kinds_.contains(kind) ? store_.find(kind)->words() : nullptr;
    });
    std::size_t followed = 0;
    std::size_t kept = 0;
    for (Row row = 0; row < store_.rows; ++row) {
      const Row source = source_[row];
      const Row was = source != no_row ? table_.was[source] : no_row;
      const std::string_view cell(live.cell(row), live.row_bytes());
      const std::string_view wanted = source != no_row ? column.now->cell(source) : made_now[row];
      const bool is_fresh = column.is_new || row >= table_.first_added;
      const bool is_fixed = (live.flags & TUMULT_FIXED) != 0 && source != no_row;
      if (wanted.empty() || (!is_fresh && source < column.unmatched.size() && column.unmatched[source])) continue;
      if (!is_fresh && !is_fixed) {
        if (column.before == nullptr || of_lost_kind_[row] || (source == no_row && is_leaving(row))) continue;
        const std::string_view old = was != no_row ? column.before->cell(was) : made_before[row];
        if (was != no_row && column.before->was_drawn(was) && column.now->was_drawn(source)) {
          // The draw stands, and is what a later patch compares with.
          std::ranges::copy(old, column.now->spread(table_.now->ids.size()) + source * old.size());
          continue;
        }
        // Every saved cell fits, so a starting value that does not is one that play changed.
        if (old == wanted || (old.empty() && was == no_row)) continue;
        if (cell != old) {
          kept += cell != wanted ? 1 : 0;
          continue;
        }
      }
      followed += !is_fresh && cell != wanted ? 1 : 0;
      std::ranges::copy(wanted, live.cell(row));
    }
    ++live.changes;
    if (live.is_private() || table_.is_new) return;
    const std::string name = backquoted(live.full_name());
    if (column.is_new && table_.first_added != 0 && (live.flags & TUMULT_DISPOSABLE) == 0)
      loading_.tell(join("Added the column ", name, "."));
    if (followed != 0) loading_.tell(join(name, " follows the content in ", rows_counted(followed), "."));
    if (kept != 0) loading_.tell(join(name, " keeps what play made of it in ", rows_counted(kept), "."));
  }

  bool is_leaving(Row row) const { return std::ranges::binary_search(leaving_, row); }

  bool is_orphan(Row row) const {
    return std::ranges::any_of(table_.columns, [&](const ColumnPatch& column) {
      const ColumnStore& live = *column.store;
      if ((live.flags & TUMULT_OWNING) == 0 || !live.is_key() || live.target == nullptr) return false;
      const bool owner_unmatched = source_[row] < column.unmatched.size() && column.unmatched[source_[row]];
      return owner_unmatched || (live.words()[row] != 0 && tumult_row_of(live.target, live.words()[row]) == no_row);
    });
  }

  /// The names of those rows, less any that another row has too.
  std::vector<std::string_view> own_names(std::span<const Row> rows) const {
    std::vector<std::string_view> names;
    const ColumnStore* column = store_.names();
    if (column == nullptr || rows.empty()) return names;
    std::set<std::uint64_t> own;
    for (const Row row : rows) own.insert(column->words()[row]);
    for (Row row = 0; row < store_.rows; ++row) {
      if (!std::ranges::binary_search(rows, row)) own.erase(column->words()[row]);
    }
    for (const Row row : rows) {
      const std::uint64_t name = column->words()[row];
      if (name != 0 && own.erase(name) != 0) names.emplace_back(loading_.world.store.symbols.text(Symbol{name}));
    }
    return names;
  }

  std::string some_names(std::span<const Row> rows) const {
    constexpr std::size_t most_named = 5;
    const std::vector<std::string_view> names = own_names(rows);
    std::string list;
    for (std::size_t at = 0; at < std::min(names.size(), most_named); ++at)
      list.append(at == 0 ? ": " : ", ").append(backquoted(names[at]));
    return names.size() > most_named ? list + " and others" : list;
  }

  /// A name that `renamed` drops has by now become empty.
  void refuse_possible_rename(std::span<const Row> added) const {
    const auto lost = own_names(leaving_);
    const auto gained = own_names(added);
    if (lost.empty() || gained.empty()) return;
    throw Error(join(backquoted(store_.name), " no longer has ", backquoted(lost.front()), ", and now has ",
                     backquoted(gained.front()), "; under `renamed.names`, give the new name of ",
                     backquoted(lost.front()), ", or \"\" to drop it"));
  }

  Loading& loading_;
  TablePatch& table_;
  TableStore& store_;
  std::vector<Row> source_;         // For each of the world's rows, its row in `now`.
  std::vector<bool> of_lost_kind_;  // By row: play made it, of a kind that is gone, so it has nothing to follow.
  /// The columns that templates go by, as the save has them.
  std::map<std::string, std::vector<std::uint64_t>> old_kinds_;
  std::vector<Row> leaving_;  // In rising order.
};

}  // namespace

void apply_patch(Loading& loading, Outbox& outbox) {
  std::vector<TablePatch> tables = line_up(loading);
  match_rows(loading, tables);
  for (TablePatch& table : tables) TableMerger(loading, table).merge(outbox);
  follow_lost_rows(loading, tables);
  for (TablePatch& table : tables) table.now->ids = std::move(table.ids);
}

}  // namespace tumult::kernel
