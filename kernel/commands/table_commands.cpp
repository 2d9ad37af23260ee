// Reading and writing tables from outside. Each command converts all of its input before it changes anything.
#include <tumult/unstable/recipes.h>

#include <tumult/unstable/command_checks.hpp>
#include <tumult/unstable/setter.hpp>

#include "commands/builtin.hpp"
#include "storage/cells.hpp"

namespace tumult::kernel {
namespace {

/// A command's input, converted. It is kept from one command to the next for its memory.
struct Converted {
  /// Starts again, with no cells.
  void clear() {
    columns.clear();
    empty_out(cells);
  }

  std::vector<Row> rows;
  std::vector<std::pair<ColumnStore*, std::size_t>> columns;  ///< Each with where its cells begin.
  std::string cells;
};

ColumnStore& open_column(TableStore& table, std::string_view name) {
  ColumnStore& column = table.existing(name);
  require_open(column);
  return column;
}

/// The rows that a list of ids stands for, or all of them if there is no list: at most `limit`, from `offset` on.
void find_rows_named(World& world, TableStore& table, Value ids, std::vector<Row>& rows, std::size_t offset = 0,
                     std::size_t limit = most_rows) {
  const std::size_t all = ids ? ids.size() : table.rows;
  empty_out(rows);
  rows.resize(std::min(all - std::min(offset, all), limit));
  for (std::size_t index = 0; index < rows.size(); ++index) {
    rows[index] =
        ids ? row_given(table, ids.at(offset + index), world.store.symbols) : static_cast<Row>(offset + index);
  }
}

void read_table(World& world, Value params, Json& out) {
  TableStore& table = world.store.existing(params["table"].text());
  std::vector<ColumnStore*> columns = params["columns"] ? std::vector<ColumnStore*>() : table.stores();
  for (const Value name : params["columns"]) {
    ColumnStore* column = &table.existing(name.text());
    if (std::find(columns.begin(), columns.end(), column) == columns.end()) columns.push_back(column);
  }
  const std::size_t limit = params["limit"] ? static_cast<std::size_t>(params["limit"].integer()) : most_rows;
  std::vector<Row> rows;
  find_rows_named(world, table, params["ids"], rows, params["offset"].integer(), limit);
  out.object([&] {
    out.field("rows", table.rows).array("ids", [&] {
      for (const Row row : rows) out.value(table.ids[row]);
    });
    out.object("columns", [&] {
      for (const ColumnStore* column : columns) {
        out.array(column->name, [&] {
          for (const Row row : rows) print_cell(*column, row, world.store.symbols, out);
        });
      }
    });
  });
}

void write_table(World& world, Value params, Converted& given) {
  TableStore& table = world.store.existing(params["table"].text());
  std::vector<Row>& rows = given.rows;
  find_rows_named(world, table, params["ids"], rows);
  given.clear();
  for (const Value cells : params["columns"]) {
    ColumnStore& column = open_column(table, cells.key());
    given.columns.emplace_back(&column, given.cells.size());
    if (cells.size() != rows.size()) {
      throw Error(join(column.full_name(), " is given ", std::to_string(cells.size()), " values for ",
                       std::to_string(rows.size()), " rows"));
    }
    for (const Value cell : cells) {
      if (&column == table.owners) row_given(store_of(table.owner), cell, world.store.symbols);
      parse_cell(column, cell, world.store, given.cells);
    }
  }
  for (const auto& [column, start] : given.columns) {
    for (std::size_t index = 0; index < rows.size(); ++index) {
      std::memcpy(column->cell(rows[index]), given.cells.data() + start + index * column->row_bytes(),
                  column->row_bytes());
    }
    ++column->changes;
  }
  for (const Row row : rows) note_host_wrote(table, row, 1);
}

void require_living_owner(TableStore& table, Value values, const Symbols& symbols) {
  if (table.owner == nullptr) return;
  if (!values["owner"]) throw Error(join("a row of ", backquoted(table.name), " needs an `owner`"));
  row_given(store_of(table.owner), values["owner"], symbols);
}

void spawn_rows(World& world, std::span<const Provider<tumult_recipes>> books, Call& call, Value params,
                Converted& given, Json& out) {
  const auto book =
      std::ranges::find_if(books, [params](const auto& each) { return static_cast<bool>(params[each.name]); });
  const std::string_view recipe_name = book != books.end() ? params[book->name].text() : "";
  const auto recipe = static_cast<tumult_symbol>(symbol(recipe_name));
  const tumult_table* of_recipe = recipe != 0 ? book->functions->table_of(book->self, recipe) : nullptr;
  if (of_recipe == nullptr && !params["table"]) throw Error("give a `table`, or what to make");
  TableStore& table = world.store.existing(params["table"] ? params["table"].text() : of_recipe->name);
  if (of_recipe != nullptr && of_recipe != &table) {
    throw Error(join(backquoted(recipe_name), " makes rows of ", backquoted(of_recipe->name)));
  }
  require_open(table);
  require_living_owner(table, params["values"], world.store.symbols);
  given.clear();
  for (const Value cell : params["values"]) {
    ColumnStore& column = open_column(table, cell.key());
    given.columns.emplace_back(&column, given.cells.size());
    parse_cell(column, cell, world.store, given.cells);
  }

  const auto count = static_cast<std::uint32_t>(params["count"].integer());
  const Row first =
      of_recipe != nullptr ? book->functions->spawn(book->self, call.raw(), recipe, count) : table.spawn(count);
  require(first != no_row ? TUMULT_OK : TUMULT_REFUSED);
  for (const auto& [column, start] : given.columns) {
    for (Row row = first; row < first + count; ++row)
      std::memcpy(column->cell(row), given.cells.data() + start, column->row_bytes());
    task_of(call.raw()).touch(*column, first, count);
  }
  out.object([&] { out.key("ids").list(std::span(table.ids + first, count)); });
}

void expect_cell(const Setup& setup, ColumnStore& column, Value cell) {
  for (const Value lane : cell) expect_cell(setup, column, lane);
  if (column.target != nullptr) expect_row(setup, column.target, cell);
  if (column.type != TUMULT_SYMBOL) return;
  if (!formula_in(cell)) {
    expect_given(setup, &column, cell);
  } else if (&column == store_of(column.table).names()) {
    setup.name_set(column.table->name, true);
  }
}

/// For a command that content will send: has the rows, the columns and the names that it gives checked at load.
void expect_in_table(const Setup& setup, TableStore* table, Value params) {
  if (table == nullptr) return;
  for (const Value id : params["ids"]) expect_row(setup, table, id);
  const Value columns = params["values"] ? params["values"] : params["columns"];
  if (!columns.is_map()) return;
  for (const Value cells : columns) {
    if (ColumnStore* column = table->find(cells.key())) {
      expect_cell(setup, *column, cells);
    } else {
      setup.error(cells.key_place(), unknown_key("column", cells.key(), table->by_name()));
    }
  }
}

void add_spawn_command(World& world, const Setup& setup) {
  const auto books = setup.providers<tumult_recipes>(TUMULT_RECIPES);
  std::vector<Field> params{{"table", "name of table", "The table", optional}};
  for (const auto& book : books) {
    setup.inherit(book.scope);
    const std::string& type = setup.keep<std::string>(join("name of ", book.name));
    params.push_back({book.name.data(), type.c_str(), "What to make, in place of a table", optional});
  }
  params.push_back({"count", "integer 0..50000000", "How many", "1"});
  params.push_back(
      {"values", "map of any", "Cells to set in each. What to make is a parameter of its own, and no cell", "{}"});
  setup.command({"world.spawn", "Adds rows, and answers with their `ids`", params},
                [&world, books, kept = Converted()](Call& call, Value given, Json& out) mutable {
                  spawn_rows(world, books, call, given, kept, out);
                });
  check_when_sent(setup, "world.spawn", [&world, setup, books](Value given) {
    TableStore* table = world.store.find(given["table"].text());
    for (const auto& book : books) {
      const auto recipe = static_cast<tumult_symbol>(symbol(given[book.name].text()));
      if (const tumult_table* made = book.functions->table_of(book.self, recipe)) table = &store_of(made);
    }
    expect_in_table(setup, table, given);
  });
}

void remove_rows(World& world, Call& call, Value params, std::vector<Row>& rows) {
  TableStore& table = world.store.existing(params["table"].text());
  require_open(table);
  find_rows_named(world, table, params["ids"], rows);
  for (const Row row : rows) task_of(call.raw()).outbox.remove(table, {table.ids + row, 1});
}

}  // namespace

void add_table_commands(World& world, const Setup& setup) {
  const Field table{"table", "name of table", "The table"};
  const Field some_ids{"ids", "list of any", "The rows, by id or by `name`; all of them if left out", optional};
  setup.query({"world.read",
               "The cells of a table",
               {table,
                {"columns", "list of text", "The columns; all of them if left out", optional},
                some_ids,
                {"offset", "integer 0..", "How many rows to pass over", "0"},
                {"limit", "integer 0..", "The most rows to give", optional}}},
              [&world](Call&, Value params, Json& out) { read_table(world, params, out); });
  setup.command({"world.write",
                 "Sets cells of a table",
                 {table, some_ids, {"columns", "map of list of any", "For each column, a value for each row"}}},
                [&world, kept = Converted()](Call&, Value params, Json&) mutable { write_table(world, params, kept); });
  setup.command({"world.remove",
                 "Removes rows, and the rows that they own",
                 {table, {"ids", "list of any", "The rows, by id or by `name`"}}},
                [&world, rows = std::vector<Row>()](Call& call, Value params, Json&) mutable {
                  remove_rows(world, call, params, rows);
                });
  for (const char* command : {"world.read", "world.write", "world.remove"}) {
    check_when_sent(setup, command, [&world, setup](Value params) {
      expect_in_table(setup, world.store.find(params["table"].text()), params);
    });
  }

  setup.part().on_connect([&world](Setup& own) { add_spawn_command(world, own); });
}

}  // namespace tumult::kernel
