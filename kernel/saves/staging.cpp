// Brings a save's tables into the shape of the world's.
#include <utility>

#include "bytes.hpp"
#include "saves/loading.hpp"
#include "storage/cells.hpp"

namespace tumult::kernel {
namespace {

/// Whether a private table or column had this name in format 1, where it was "name" or "plugin_name".
bool was_named(std::string name, std::string_view old_name) {
  const std::size_t dot = name.find('.');
  if (dot == std::string::npos) return false;
  name[dot] = '_';
  return name == old_name || name.substr(dot + 1) == old_name;
}

/// The private column that a column of format 1 has become, if any. "plugin_name" has the better claim.
ColumnStore* private_heir(TableStore& table, const SavedTable& saved, std::string_view old_name) {
  for (ColumnStore* heir : table.stores()) {
    if (!was_named(heir->name, old_name)) continue;
    const auto has_better_claim = [&](const SavedColumn& other) {
      return other.name.size() > old_name.size() && was_named(heir->name, other.name);
    };
    if (std::ranges::none_of(saved.columns, has_better_claim)) return heir;
  }
  return nullptr;
}

void copy_into(Buffer& buffer, std::string_view bytes) {
  buffer.reserve(bytes.size(), 0);
  std::copy(bytes.begin(), bytes.end(), buffer.data());
}

bool has_same_ids(const SavedTable& saved, std::vector<tumult_id> others) {
  std::vector<tumult_id> ids;
  assign_bytes(ids, saved.ids);
  std::ranges::sort(ids);
  std::ranges::sort(others);
  return ids == others;
}

/// Says whether the number fits.
bool convert_number(std::uint32_t from_type, const char* from, std::uint32_t to_type, char* to) {
  const auto is_wide = [](std::uint32_t type) { return type == TUMULT_U64 || type == TUMULT_I64; };
  if (!is_wide(from_type) || !is_wide(to_type)) return store_number(to_type, load_number(from_type, from), to);
  // A double would round these. What both types can hold has the same bits in each.
  std::int64_t whole = 0;
  std::memcpy(&whole, from, sizeof(whole));
  std::memcpy(to, from, sizeof(whole));
  return from_type == to_type || whole >= 0;
}

class Stager {
 public:
  explicit Stager(Loading& loading)
      : loading_(loading), world_(loading.world), first_format_(loading.save.reader.format == 1) {}

  void stage_all() {
    for (TableStore* table : world_.store.tables()) {
      StagedTable& staged =
          world_.staging.tables.try_emplace(table, StagedTable{false, Population(table->memory())}).first->second;
      staged.in_save = false;
      for (ColumnStore* column : table->stores()) {
        const auto [entry, fresh] = staged.columns.try_emplace(column);
        if (fresh) entry->second.cells = Buffer(table->memory());
        entry->second.in_save = false;
      }
    }
    for (const SavedTable& saved : loading_.save.tables) stage(saved);
    if (!unclaimed_.empty()) {
      throw Error(join("the save holds ", unclaimed_,
                       ", which this scenario lacks; under `renamed`, give the new name, or \"\" to drop it"));
    }
    for (auto& [table, staged] : world_.staging.tables) {
      if (!staged.in_save) staged.population = {};
      for (auto& [column, kept] : staged.columns) {
        if (kept.in_save) continue;
        if (!loading_.report.patched) throw_damaged("it lacks " + backquoted(column->full_name()));
        kept.cells.reserve(staged.population.ids.size() * column->row_bytes(), 0);
        column->fill(kept.cells.data(), staged.population.ids.size());
      }
    }
  }

 private:
  void stage(const SavedTable& saved) {
    const std::string_view name = loading_.renames.table(saved.name);
    TableStore* table = world_.store.find(name);
    for (TableStore* each : world_.store.tables()) {
      if (!first_format_ || table != nullptr) break;
      if (was_named(each->name, name)) table = each;
    }
    if (table == nullptr) {
      const auto is_former = [name](const ColumnStore& each) { return each.table == nullptr && each.name == name; };
      if (saved.rows() == 0 || std::ranges::any_of(world_.store.formers(), is_former)) return;
      const OriginTable* origin = loading_.origin_of(saved);
      const auto unneeded = [&](const SavedColumn& column) { return can_go(saved, column); };
      const bool unplayed =
          origin != nullptr && has_same_ids(saved, origin->ids) && std::ranges::all_of(saved.columns, unneeded);
      return drop("the table " + backquoted(saved.name), name, unplayed);
    }
    if (name != saved.name)
      loading_.tell(join("The table ", backquoted(saved.name), " is now ", backquoted(name), "."));
    StagedTable& staged = world_.staging.tables[table];
    if (std::exchange(staged.in_save, true)) throw Error(join("two tables in the save are both ", backquoted(name)));
    if ((table->flags & TUMULT_GLOBAL) != 0 && saved.rows() != 1) {
      throw Error(
          join(backquoted(name), " is now a global, but has ", std::to_string(saved.rows()), " rows in the save"));
    }
    if (saved.rows() * table->row_bytes() > largest_table) throw_damaged("a table is too large");
    assign_bytes(staged.population.ids, saved.ids);
    assign_bytes(staged.population.free, saved.free);
    staged.population.retired = saved.retired;
    if (!staged.population.index()) throw_damaged(join("the ids of ", backquoted(name), " are inconsistent"));
    for (const SavedColumn& column : saved.columns) stage(saved, column, *table, staged);
  }

  void stage(const SavedTable& saved, const SavedColumn& cells, TableStore& table, StagedTable& staged) {
    const std::string_view name = loading_.renames.column(table, cells.name);
    ColumnStore* column = table.find(name);
    if (first_format_) {
      if (keep_as_former(table, cells)) return;
      if (column == nullptr && !name.empty()) column = private_heir(table, saved, cells.name);
    } else if (column != nullptr && column->is_private() &&
               (cells.type != column->type || cells.lanes != column->lanes)) {
      keep_as_former(table, cells);
    }
    // Its plugin has asked for it, to move its cells into another.
    if (column == nullptr && was_disposable(saved, cells) && keep_as_former(table, cells)) return;
    if (column != nullptr && is_outgrown(saved, cells, *column)) {
      if (table.original == nullptr)
        loading_.tell(join(backquoted(column->full_name()), " starts afresh, as its type has changed."));
      return;
    }
    if (column != nullptr && has_same_target(saved, cells, *column)) fill(*column, cells, staged);
    if (saved.rows() == 0 || (column != nullptr && name == cells.name)) return;
    const std::string subject =
        "the column " + backquoted(join((table.original != nullptr ? table.original : &table)->name, ".", cells.name));
    if (column == nullptr) return drop(subject, name, can_go(saved, cells));
    if (!column->is_private()) loading_.tell(join("Renamed ", subject, " to ", backquoted(name), "."));
  }

  bool was_disposable(const SavedTable& saved, const SavedColumn& cells) const {
    const OriginColumn* origin = loading_.origin_of(saved, cells);
    return origin != nullptr && (origin->flags & TUMULT_DISPOSABLE) != 0;
  }

  /// Whether the cells are disposable, and the column's present type cannot hold them. Format 1 marks none as such.
  bool is_outgrown(const SavedTable& saved, const SavedColumn& cells, const ColumnStore& column) const {
    if (saved.rows() == 0 || (cells.type == column.type && cells.lanes == column.lanes)) return false;
    if (first_format_ ? (column.flags & TUMULT_DISPOSABLE) == 0 : !was_disposable(saved, cells)) return false;
    const bool keeps_lanes = cells.lanes == column.lanes || (cells.lanes > 1 && cells.lanes < column.lanes);
    return !keeps_lanes || !reshaped(cells.cells, cells.type, cells.lanes, column);
  }

  /// An id means nothing in another table. A column that now points into one starts afresh, and if that would lose
  /// something of play's the save is refused.
  bool has_same_target(const SavedTable& saved, const SavedColumn& cells, const ColumnStore& column) const {
    const OriginColumn* origin = loading_.origin_of(saved, cells);
    if (origin == nullptr || origin->target.empty() || column.target == nullptr) return true;
    if (loading_.renames.table(origin->target) == column.target->name) return true;
    if (column.known_as().is_private() || can_go(saved, cells)) return false;
    throw Error(
        join(backquoted(column.known_as().full_name()), " holds ids of ", backquoted(origin->target),
             " in the save, and now points into ", backquoted(column.target->name),
             "; if that table was renamed, say so under `renamed.tables`, or else drop the old ids by giving the "
             "column the name \"\" under `renamed.columns`"));
  }

  /// Says whether a plugin has asked for the column as the save has it.
  bool keep_as_former(const TableStore& table, const SavedColumn& cells) {
    for (ColumnStore& former : world_.store.formers()) {
      if (former.table != &table || former.name != cells.name) continue;
      copy_into(former.cells, cells.cells);
      former.type = cells.type;
      former.lanes = cells.lanes;
      former.readable = former.cells.data();
      return true;
    }
    return false;
  }

  void fill(ColumnStore& column, const SavedColumn& saved, StagedTable& table) {
    StagedColumn& staged = table.columns[&column];
    if (std::exchange(staged.in_save, true)) throw Error(join("two columns in the save are both ", column.full_name()));
    if (saved.type == column.type && saved.lanes == column.lanes) {
      copy_into(staged.cells, saved.cells);
    } else if (const auto cells = reshaped(saved.cells, saved.type, saved.lanes, column)) {
      copy_into(staged.cells, *cells);
    } else {
      throw Error(join(column.known_as().full_name(), " is now ", shape_of(column.type, column.lanes),
                       ", which cannot hold the save's ", shape_of(saved.type, saved.lanes),
                       "; to drop it, give it the name \"\" under `renamed`"));
    }
    if (column.type != TUMULT_SYMBOL) return;
    const std::size_t renamed =
        loading_.renames.apply(column, staged.cells.data(), table.population.ids.size() * column.row_bytes());
    if (renamed != 0 && !column.is_private()) {
      loading_.tell(
          join("Renamed ", std::to_string(renamed), " of the names in ", backquoted(column.full_name()), "."));
    }
  }

  /// Whether the column holds nothing but what the save's content put there, or was disposable.
  bool can_go(const SavedTable& saved, const SavedColumn& column) const {
    const OriginTable* table = loading_.origin_of(saved);
    const OriginColumn* origin = loading_.origin_of(saved, column);
    if (origin == nullptr || origin->type != column.type || origin->lanes != column.lanes) return false;
    if ((origin->flags & TUMULT_DISPOSABLE) != 0) return true;
    std::unordered_map<tumult_id, Row> first_rows;
    for (Row row = 0; row < table->ids.size(); ++row) first_rows.emplace(table->ids[row], row);
    std::vector<tumult_id> ids;
    assign_bytes(ids, saved.ids);
    std::map<std::string, std::vector<std::uint64_t>> kinds;
    const CellsMadeInPlay made(origin, [&](const std::string& kind) -> const std::uint64_t* {
      const auto found = std::ranges::find(saved.columns, std::string_view(kind), &SavedColumn::name);
      if (found == saved.columns.end() || found->type != TUMULT_SYMBOL || found->lanes != 1) return nullptr;
      if (!kinds.contains(kind)) assign_bytes(kinds[kind], found->cells);
      return kinds[kind].data();
    });
    const std::size_t size = origin->initial.size();
    for (Row row = 0; row < ids.size(); ++row) {
      const auto first = first_rows.find(ids[row]);
      // A plugin may be keeping the owner of a row that has none.
      if (first == first_rows.end() && column.name == "owner" && !origin->target.empty()) return false;
      const std::string_view given = first != first_rows.end() ? origin->cell(first->second) : made[row];
      // What a formula gave is not known, so anything but the initial value may be play's.
      if (column.cells.substr(row * size, size) != (given.empty() ? origin->initial_cell() : given)) return false;
    }
    return true;
  }

  /// What the scenario lacks may go if `renamed` says so, if nothing of play's is in it, or if it was private to a
  /// plugin that is still there.
  void drop(const std::string& what, std::string_view present_name, bool unneeded) {
    const auto owned_it = [present_name](const PluginUse& plugin) { return present_name.starts_with(plugin.id + "."); };
    if (std::ranges::any_of(world_.scopes.plugins(), owned_it)) {
      if (!unneeded) loading_.tell(join("Dropped ", what, ", which its plugin no longer keeps."));
      return;
    }
    if (present_name.empty() || unneeded) return loading_.tell(join("Dropped ", what, "."));
    constexpr std::size_t longest_list = 1000;
    if (unclaimed_.size() < longest_list && unclaimed_.find(what) == std::string::npos)
      unclaimed_.append(unclaimed_.empty() ? "" : ", ").append(what);
  }

  Loading& loading_;
  World& world_;
  bool first_format_;
  std::string unclaimed_;
};

}  // namespace

void stage_tables(Loading& loading) { Stager(loading).stage_all(); }

std::optional<std::string> reshaped(std::string_view cells, std::uint32_t type, std::uint32_t lanes,
                                    const ColumnStore& column) {
  if (cells.empty() || (type == column.type && lanes == column.lanes)) return std::string(cells);
  const bool numbers = type < TUMULT_SYMBOL && column.type < TUMULT_SYMBOL;
  if ((type != column.type && !numbers) || (lanes > column.lanes && (column.flags & TUMULT_GUARDED) == 0)) return {};
  const std::size_t rows = cells.size() / cell_bytes(type, lanes);
  std::string result(rows * column.row_bytes(), '\0');
  column.fill(result.data(), rows);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t lane = 0; lane < std::min(lanes, column.lanes); ++lane) {
      const char* from = cells.data() + (row * lanes + lane) * cell_bytes(type);
      char* to = result.data() + (row * column.lanes + lane) * cell_bytes(column.type);
      if (type == column.type) {
        std::memcpy(to, from, cell_bytes(type));
      } else if (!convert_number(type, from, column.type, to)) {
        return {};
      }
    }
  }
  return result;
}

}  // namespace tumult::kernel
