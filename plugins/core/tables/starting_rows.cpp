// The rows that a world starts with.
#include <algorithm>
#include <map>
#include <tumult/unstable/sheet_columns.hpp>

#include "definitions.hpp"
#include "settings.hpp"

namespace tumult::tables {
namespace {

/// One entry of a table's `rows`.
struct StartingRows {
  Table table;
  Row count = 1;
  const Archetype* archetype = nullptr;
  std::vector<Setter> setters{};
  Write<bool> overrides{};
  Row first = 0;
};

bool overrides_expression(const StartingRows& rows) {
  return rows.archetype != nullptr && std::ranges::any_of(rows.archetype->setters, [&rows](const Setter& inherited) {
           return inherited.computed() &&
                  std::ranges::find(rows.setters, inherited.column(), &Setter::column) != rows.setters.end();
         });
}

StartingRows read_entry(const Setup& setup, const Vocabulary& names, Value row, const ArchetypeLibrary& archetypes,
                        bool from_sheet) {
  const Table table = names.table;
  StartingRows rows{table};
  for (const Value entry : row) {
    const bool is_column = table.find(entry.key()) != nullptr;
    const Archetype* archetype = entry.key() == "archetype" ? archetypes.find(symbol(entry.text())) : nullptr;
    if (entry.key() == "count" && !is_column) {
      rows.count = setup.check(entry, {"count", "integer 0..50000000"}).integer();
    } else if (archetype != nullptr) {
      rows.archetype = archetype;
      if (archetype->table != table.name()) {
        setup.error(entry.place(), join(backquoted(entry.text()), " is an archetype of ", backquoted(archetype->table),
                                        ", not of ", backquoted(table.name())));
      }
    } else if (entry.key() == "archetype" && (!is_column || !archetypes.empty())) {
      setup.unknown(entry.place(), "archetype", entry.text());
    } else if (const tumult_column* column = settable_column(setup, table, entry)) {
      rows.setters.emplace_back(setup, column, from_sheet ? sheet_cell(setup, column, entry) : entry, names, true);
    }
  }
  if (overrides_expression(rows)) rows.overrides = overrides_column(setup, table);
  return rows;
}

Value read_sheet_rows(const Setup& setup, Table table, Value path) {
  if (!path) return {};
  std::vector<Field> fields;
  add_column_fields(table, fields);
  if (table.find("count") == nullptr) fields.push_back({"count", "integer", "", optional});
  if (table.find("archetype") == nullptr) fields.push_back({"archetype", "text", "", optional});
  return read_sheet(setup, path, fields);
}

/// Warns of a name that two entries give, since only the first row can then be found by it.
class RowNames {
 public:
  void add(const Setup& setup, Value row) {
    const Value name = row["name"];
    if (name.text().empty() || formula_in(name)) return;
    const auto [first, fresh] = places_.emplace(std::pair(row["owner"].text(), name.text()), name.place());
    if (fresh) return;
    setup.warn(name.place(), join("there is already a row named ", backquoted(name.text()), ", at ",
                                  where(first->second), ", and the name will find only that one"));
  }

 private:
  std::map<std::pair<std::string_view, std::string_view>, Place> places_;  ///< By owner and name.
};

/// Tells the kernel of the cells that were drawn at random, or worked out from one that was.
void mark_random_cells(const Call& call, const StartingRows& rows) {
  std::vector<const tumult_column*> random;
  const auto follow = [&random](const std::vector<Setter>& setters) {
    for (const Setter& setter : setters) {
      const bool drawn = setter.random() || std::ranges::any_of(random, [&](const tumult_column* column) {
                           return setter.mentions(column->name);
                         });
      std::erase(random, setter.column());
      if (drawn) random.push_back(setter.column());
    }
  };
  if (rows.archetype != nullptr) follow(rows.archetype->setters);
  follow(rows.setters);
  for (const tumult_column* column : random) call.mark_random(column, rows.first, rows.count);
}

/// Every row exists and has its fixed values before any other is worked out, so rows may name later ones.
void make_rows(const Call& call, std::vector<StartingRows> entries, ArchetypeLibrary& archetypes) {
  for (StartingRows& rows : entries) {
    rows.first = call.spawn(rows.table, rows.count);
    for (const Setter& setter : rows.setters) {
      if (setter.fixed()) setter.apply(call, {rows.first, rows.first + rows.count});
    }
  }
  std::vector<std::uint32_t> counting;
  for (const StartingRows& rows : entries) {
    if (rows.archetype != nullptr) archetypes.fill(call, *rows.archetype, rows.first, rows.count);
    const void* const index = indexes(counting, rows.count);
    for (const Setter& setter : rows.setters) {
      if ((setter.fixed() && rows.archetype == nullptr) || !setter.finds_its_row(call)) continue;
      setter.apply(call, Batch(rows.first, rows.first + rows.count).with(&index));
    }
    mark_random_cells(call, rows);
    if (rows.overrides) std::ranges::fill(rows.overrides.all().subspan(rows.first, rows.count), true);
  }
}

}  // namespace

void add_starting_rows(const Setup& setup, std::initializer_list<Value> settings, ArchetypeLibrary& archetypes) {
  std::vector<Value> tables;
  for (const Value setting : settings) {
    for (const Value table : setting) tables.push_back(table);
  }
  auto& entries = setup.keep<std::vector<StartingRows>>();
  const auto read = [&entries, &archetypes, tables](Setup& own) {
    for (const Value config : tables) {
      const Table table = own.find_table(config.key());
      const Value given = config["file"] ? config["file"] : config["rows"];
      if (!table || (given.is_list() && given.size() == 0) || !has_open_rows(own, table, given.place())) continue;
      const Vocabulary names{.table = table, .inputs = {index_input()}};
      RowNames row_names;
      const auto add = [&](Value row, bool from_sheet) {
        entries.push_back(read_entry(own, names, row, archetypes, from_sheet));
        if (symbol_column(table, "name")) row_names.add(own, row);
      };
      for (const Value row : config["rows"]) add(row, false);
      for (const Value row : read_sheet_rows(own, table, config["file"])) add(row, true);
    }
  };
  setup.on_connect(read, TUMULT_STAGE_COMPILE);
  setup.on_start([&entries, &archetypes](Call& call) { make_rows(call, std::move(entries), archetypes); },
                 TUMULT_STAGE_POPULATE);
}

}  // namespace tumult::tables
