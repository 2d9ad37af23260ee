// Reads a save's body into staging, matching tables and columns by name, and exchanges it with the world's state.
#include "bytes.hpp"
#include "content/duration.hpp"
#include "content/files.hpp"
#include "loader/builder.hpp"
#include "saves/envelope.hpp"
#include "saves/save.hpp"
#include "storage/cells.hpp"

namespace tumult::kernel {
namespace {

std::string renamed(const std::map<std::string, std::string>& renames, const std::string& key,
                    const std::string& name) {
  const auto found = renames.find(key);
  return found != renames.end() ? found->second : name;
}

/// Whether a private table or column had this name in format 1, where it was "name" or "plugin_name".
bool was_named(std::string name, std::string_view old_name) {
  const std::size_t dot = name.find('.');
  if (dot == std::string::npos) return false;
  name[dot] = '_';
  return name == old_name || name.substr(dot + 1) == old_name;
}

std::vector<tumult_id> orphans_of(TableStore& child) {
  const auto* owners = reinterpret_cast<const tumult_id*>(child.existing("owner").cells.data());
  std::vector<tumult_id> orphans;
  for (Row row = 0; row < child.rows; ++row) {
    if (owners[row] != 0 && tumult_row_of(child.owner, owners[row]) == no_row) orphans.push_back(child.ids[row]);
  }
  return orphans;
}

class Loading {
 public:
  Loading(World& world, std::string_view save) : world_(world), reader_(save) {
    for (auto& entry : world_.staging.tables) entry.second.in_save = false;
    tick_ = reader_.number<std::int64_t>();
    const auto tick_microseconds = reader_.number<std::int64_t>();
    if (tick_microseconds != world_.clock.tick_microseconds) {
      throw Error(join("the save counts time in ticks of ",
                       Json().value(static_cast<double>(tick_microseconds) / 1e6).text(),
                       "s, but the scenario's `tick` is ", Json().value(world_.seconds(1)).text(), "s"));
    }
    if (tick_ < 0 || tick_ > to_microseconds(longest_seconds) / tick_microseconds) damaged("its time is impossible");
    seed_ = reader_.number<std::uint64_t>();
    ended_ = name();
    read_symbols();
    for (auto tables = reader_.number<std::uint32_t>(); tables > 0; --tables) read_table();
    if (!reader_.at_end()) damaged("it holds more than it says");
    if (!unclaimed_.empty()) {
      throw Error(join("the save holds ", unclaimed_,
                       ", which this scenario lacks; under `renamed`, give the new name, ", "or \"\" to drop it"));
    }
    stage_lacking_tables();
  }

  /// Exchanges the staged state with the world's. Doing it twice changes nothing.
  void exchange() {
    std::swap(world_.clock.tick, tick_);
    std::swap(world_.seed, seed_);
    std::swap(world_.ended, ended_);
    for (auto& [table, staged] : world_.staging.tables) {
      table->exchange(staged.population);
      for (ColumnStore* column : table->stores()) {
        std::swap(column->cells, staged.cells[column]);
        column->publish();
      }
    }
  }

  /// A table that the save lacks starts with rows for the scenario's own owners, which the save may not have.
  void remove_orphans() const {
    for (TableStore* table : lacking_) {
      if (table->owner != nullptr) table->remove(orphans_of(*table));
    }
  }

 private:
  [[noreturn]] static void damaged(std::string_view how) { throw Error(join("the save is damaged: ", how)); }

  static void require_text(std::string_view text) {
    if (valid_text_length(text) != text.size()) damaged("a name in it is not text");
  }

  std::string name() {
    std::string text = reader_.text();
    require_text(text);
    return text;
  }

  void note_unclaimed(const std::string& what) {
    constexpr std::size_t longest_list = 1000;
    if (unclaimed_.size() < longest_list) unclaimed_.append(unclaimed_.empty() ? "" : ", ").append(what);
  }

  void read_symbols() {
    const std::string texts = reader_.text();
    for (std::size_t at = 0; at < texts.size();) {
      const std::string_view text = texts.c_str() + at;
      require_text(text);
      world_.store.symbols.intern(text);
      at += text.size() + 1;
    }
  }

  void read_ids(std::vector<tumult_id>& ids) {
    const auto count = reader_.number<std::uint64_t>();
    reader_.need(count, sizeof(tumult_id));
    if (count > most_rows) damaged("a table has too many rows");
    ids.resize(count);
    reader_.items(ids.data(), ids.size());
  }

  void read_table() {
    const std::string saved_name = name();
    const std::string present_name = renamed(world_.renames.tables, saved_name, saved_name);
    TableStore* table = world_.store.find(present_name);
    for (TableStore* each : world_.store.tables()) {
      if (table == nullptr && reader_.format == 1 && was_named(each->name, saved_name)) table = each;
    }
    StagedTable dropped;
    StagedTable& staged = table != nullptr ? world_.staging.tables[table] : dropped;
    if (std::exchange(staged.in_save, true))
      throw Error(join("two tables in the save are both ", backquoted(present_name)));
    read_ids(staged.population.ids);
    read_ids(staged.population.free);
    const auto rows = static_cast<Row>(staged.population.ids.size());
    const auto is_former = [&](const ColumnStore& each) { return each.table == nullptr && each.name == saved_name; };
    if (table == nullptr && !present_name.empty() && std::ranges::none_of(world_.store.formers(), is_former) &&
        rows != 0)
      note_unclaimed("the table " + backquoted(saved_name));
    if (table != nullptr) check_population(*table, staged.population);

    std::set<ColumnStore*> filled;
    for (auto columns = reader_.number<std::uint32_t>(); columns > 0; --columns) {
      read_column(table, staged, rows, filled);
    }
    if (table == nullptr) return;
    for (ColumnStore* column : table->stores()) {
      if (filled.contains(column)) continue;
      staged.cells[column].reserve(rows * column->row_bytes(), 0);
      column->fill(staged.cells[column], 0, rows);
    }
  }

  /// They are as the scenario starts them, whatever this world has since done.
  void stage_lacking_tables() {
    for (TableStore* table : world_.store.tables()) {
      if (!world_.staging.tables[table].in_save) lacking_.push_back(table);
    }
    const std::unique_ptr<World> fresh = lacking_.empty() || world_.pristine ? nullptr : world_at_start(world_);
    for (TableStore* table : lacking_) {
      TableStore& start = fresh ? fresh->store.existing(table->name) : *table;
      StagedTable& staged = world_.staging.tables[table];
      staged.population = start.population();
      for (ColumnStore* column : table->stores()) {
        const std::string_view bytes = start.existing(column->name).bytes();
        staged.cells[column].reserve(bytes.size(), 0);
        std::copy(bytes.begin(), bytes.end(), staged.cells[column].data());
      }
    }
  }

  static void check_population(const TableStore& table, Population& population) {
    const std::size_t rows = population.ids.size();
    if ((table.flags & TUMULT_GLOBAL) != 0 && rows != 1) {
      throw Error(
          join(backquoted(table.name), " is now a global, but has ", std::to_string(rows), " rows in the save"));
    }
    if (rows * table.row_bytes() > largest_table) damaged("a table is too large");
    if (!population.index()) damaged(join("the ids of ", backquoted(table.name), " are inconsistent"));
  }

  void read_column(TableStore* table, StagedTable& staged, Row rows, std::set<ColumnStore*>& filled) {
    const std::string saved_name = name();
    const auto type = reader_.number<std::uint32_t>();
    const auto lanes = reader_.number<std::uint32_t>();
    if (type == TUMULT_ANY_TYPE || type > TUMULT_ID || lanes == 0) damaged("a column has no type");
    const std::string_view bytes = reader_.bytes(rows * cell_bytes(type, lanes));
    if (table == nullptr || rows == 0) return;
    if (type == TUMULT_BOOL && first_bad_lane(type, bytes)) damaged("a bool is neither 0 nor 1");
    const auto copy_to = [bytes](Buffer& cells) {
      cells.reserve(bytes.size(), 0);
      std::memcpy(cells.data(), bytes.data(), bytes.size());
    };

    const std::string full_name = join(table->name, ".", saved_name);
    const std::string present_name = renamed(world_.renames.columns, full_name, saved_name);
    bool claimed = present_name.empty();
    for (ColumnStore& former : world_.store.formers()) {
      if (reader_.format != 1 || former.table != table || former.name != saved_name) continue;
      copy_to(former.cells);
      former.type = type;
      former.lanes = lanes;
      former.readable = former.cells.data();
      claimed = true;
    }
    std::vector<ColumnStore*> heirs;
    if (ColumnStore* column = claimed ? nullptr : table->find(present_name)) heirs.push_back(column);
    for (ColumnStore* column : table->stores()) {
      if (reader_.format == 1 && !claimed && was_named(column->name, saved_name)) heirs.push_back(column);
    }
    if (heirs.empty() && !claimed) note_unclaimed("the column " + backquoted(full_name));
    for (ColumnStore* column : heirs) {
      if (!filled.insert(column).second) throw Error(join("two columns in the save are both ", column->full_name()));
      Buffer& cells = staged.cells[column];
      copy_to(cells);
      if (type != column->type || lanes != column->lanes) cells = reshaped(cells, type, lanes, *column, rows);
      if (type == TUMULT_SYMBOL && !world_.renames.names.empty()) {
        rename_symbols({reinterpret_cast<Symbol*>(cells.data()), std::size_t{rows} * column->lanes});
      }
    }
  }

  /// Converts cells to a column's new shape. New lanes take the initial value; a lane or a number that does not fit
  /// is a refusal, except that a guarded column's lanes are its plugin's to lay out anew when it is restored.
  static Buffer reshaped(const Buffer& saved, std::uint32_t type, std::uint32_t lanes, const ColumnStore& column,
                         Row rows) {
    const auto refuse = [&] {
      throw Error(join(column.full_name(), " is now ", shape_of(column.type, column.lanes),
                       ", which cannot hold the save's ", shape_of(type, lanes),
                       "; to drop it, give it the name \"\" under `renamed`"));
    };
    const bool numbers = type < TUMULT_SYMBOL && column.type < TUMULT_SYMBOL;
    if ((type != column.type && !numbers) || (lanes > column.lanes && (column.flags & TUMULT_GUARDED) == 0)) refuse();
    Buffer cells;
    cells.reserve(rows * column.row_bytes(), 0);
    column.fill(cells, 0, rows);
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t lane = 0; lane < std::min(lanes, column.lanes); ++lane) {
        const char* from = saved.data() + (row * lanes + lane) * cell_bytes(type);
        char* to = cells.data() + (row * column.lanes + lane) * cell_bytes(column.type);
        if (type == column.type) {
          std::memcpy(to, from, cell_bytes(type));
        } else if (!store_number(column.type, load_number(type, from), to)) {
          refuse();
        }
      }
    }
    return cells;
  }

  void rename_symbols(std::span<Symbol> cells) {
    for (Symbol& cell : cells) {
      const auto found = world_.renames.names.find(cell);
      if (found != world_.renames.names.end()) cell = world_.store.symbols.intern(found->second);
    }
  }

  World& world_;
  SaveReader reader_;
  Tick tick_ = 0;
  std::uint64_t seed_ = 0;
  std::string ended_;
  std::string unclaimed_;
  std::vector<TableStore*> lacking_;
};

/// Runs the restore hooks, whose complaints are about this save and not lasting faults of the content.
void restore(World& world) {
  const Diagnostics lasting = world.diagnostics;
  try {
    run_hooks(world, TUMULT_ON_RESTORE);
  } catch (const Error&) {
    world.diagnostics = lasting;
    throw;
  }
}

}  // namespace

void load_state(World& world, std::string_view save) {
  const auto forget_load = [&world] {
    world.load.patched = 0;
    for (ColumnStore& former : world.store.formers()) former.readable = nullptr;
  };
  forget_load();
  Loading loading(world, save);
  world.load.patched = 1;
  loading.exchange();
  try {
    loading.remove_orphans();
    restore(world);
    forget_load();
  } catch (const std::exception&) {
    forget_load();
    loading.exchange();
    if (world.failure.empty()) restore(world);
    throw;
  }
  world.failure.clear();
  world.pristine = false;
  world.carried_microseconds = 0;
  for (Observer* observer : world.observers) observer->loaded();
}

void load_from_file(World& world, const std::string& path) {
  const std::string save = read_file(path, largest_save);
  try {
    load_state(world, save);
  } catch (const Error& error) {
    throw Error(join("cannot load ", path, ": ", error.what()));
  }
}

}  // namespace tumult::kernel
