// Reads the ways of writing a column.
#include "definitions.hpp"

#include <algorithm>

namespace tables {
namespace {

using tumult::join;
using tumult::Setup;
using tumult::Table;
using tumult::Value;

struct Shape {
  std::uint32_t type = TUMULT_ANY_TYPE;
  std::uint32_t lanes = 1;
  std::string target{};
};

bool is_duration(Value value) {
  return value.is_text() && !value.text().empty() && value.text()[0] >= '0' && value.text()[0] <= '9';
}

Shape shape_named(const Setup& setup, Value name) {
  constexpr std::string_view id_of = "id of ";
  const std::string_view text = name.text();
  if (text.starts_with(id_of)) return {TUMULT_ID, 1, std::string(text.substr(id_of.size()))};
  if (text == "vec2" || text == "vec3") return {TUMULT_F32, text == "vec2" ? 2U : 3U};
  std::vector<std::string> known{"vec2", "vec3", "id of TABLE"};
  for (std::uint32_t type = TUMULT_BOOL; type <= TUMULT_ID; ++type) {
    if (tumult::type_names[type] == text) return {type};
    known.emplace_back(tumult::type_names[type]);
  }
  setup.unknown(name.place(), "type", text, known);
  return {};
}

Shape shape_holding(Value initial, bool global) {
  if (initial.is_flag()) return {TUMULT_BOOL};
  if (initial.is_list()) return {TUMULT_F32, static_cast<std::uint32_t>(initial.size())};
  if (initial.is_text() && !is_duration(initial)) return {TUMULT_SYMBOL};
  return {global ? TUMULT_F64 : TUMULT_F32};
}

double initial_number(const Setup& setup, Value initial) {
  if (!initial || initial.is_flag()) return initial.number();
  if (!initial.is_list()) return setup.check(initial, {"initial", "number or duration"}).number();
  const Value lanes = setup.check(initial, {"initial", "list of number"});
  for (const Value lane : lanes) {
    if (lane.number() == lanes.at(0).number()) continue;
    setup.error(lane.place(), "every lane of a column starts at the same value; set the others in a row or a rule");
    break;
  }
  return lanes.at(0).number();
}

void define_column(const Setup& setup, Table table, Value column) {
  Value type;
  Value initial;
  Value details;
  if (column.is_map()) {
    details = setup.check(column, {"",
                                   "object",
                                   "",
                                   tumult::required,
                                   {{"type", "text", "", tumult::optional},
                                    {"initial", "any", "", tumult::optional},
                                    {"lanes", "integer 1..1024", "", tumult::optional},
                                    {"help", "text", "", tumult::optional}}});
    type = details["type"];
    initial = details["initial"];
  } else {
    (column.is_text() && !is_duration(column) ? type : initial) = column;
  }
  Shape shape = type ? shape_named(setup, type) : shape_holding(initial, (table.raw()->flags & TUMULT_GLOBAL) != 0);
  if (shape.type == TUMULT_ANY_TYPE) return;
  if (details["lanes"]) shape.lanes = details["lanes"].integer();
  tumult::ColumnOptions options{.target = shape.target, .place = column.key_place()};
  options.flags = TUMULT_FROM_CONTENT | (initial ? 0 : TUMULT_NO_INITIAL);
  if (shape.type == TUMULT_SYMBOL) {
    options.initial_text = initial.text();
  } else if (shape.type == TUMULT_ID && initial) {
    setup.error(initial.place(), "an id starts as none; set it in a row or an archetype");
  } else {
    options.initial = initial_number(setup, initial);
  }
  setup.column(table, std::string(column.key()), shape.type, shape.lanes, std::string(details["help"].text()), options);
}

void define_table(const Setup& setup, Value entry, Value columns, std::uint32_t flags, Value details = {}) {
  const Table table =
      setup.table(std::string(entry.key()), std::string(details["help"].text()),
                  {flags | TUMULT_FROM_CONTENT, std::string(details["owner"].text()), entry.key_place()});
  for (const Value column : columns) define_column(setup, table, column);
}

}  // namespace

Value define_tables(const Setup& setup) {
  const char* const columns_help = "Each column's starting value, its type, or {type, initial, lanes, help}";
  const Value tables = setup.setting(
      {"tables",
       "map of object",
       "Tables of rows. Naming one of a plugin's adds to it",
       "{}",
       {{"columns", "map of any", columns_help, "{}"},
        {"rows", "list of map of any", "The first rows: values by column, and perhaps `count` and `archetype`", "[]"},
        {"owner", "text", "The table whose rows own these, and take them along when removed", tumult::optional},
        {"help", "text", "What a row is", tumult::optional}}});
  for (const Value table : tables) define_table(setup, table, table["columns"], 0, table);
  const bool shown =
      setup.flag("show_globals", true, "Whether the monitor shows every global; if not, choose with `views`");
  for (const Value global : setup.setting({"globals", "map of map of any", "Tables of one row, by column", "{}"})) {
    define_table(setup, global, global, TUMULT_GLOBAL);
    if (!shown) continue;
    setup.view([&](tumult::Json& view) {
      view.field("kind", "status").field("name", global.key()).field("table", global.key());
    });
  }
  for (const Value queue : setup.setting({"queues", "map of map of any", "Kinds of message, by column", "{}"})) {
    define_table(setup, queue, queue, TUMULT_QUEUE);
  }
  return tables;
}

Table named_table(const Setup& setup, std::string_view name, tumult::Place place) {
  // Asking for it is what has the kernel report a missing one.
  setup.rows_of(std::string(name), place);
  return setup.find_table(name);
}

bool claim_rows(const Setup& setup, Table table, tumult::Place place) {
  const std::uint32_t flags = table.raw()->flags;
  if (flags == 0) return static_cast<bool>(setup.spawns(table));
  const char* const reason = (flags & TUMULT_GLOBAL) != 0  ? " is a global"
                             : (flags & TUMULT_QUEUE) != 0 ? " is a queue"
                                                           : " is kept by a plugin";
  setup.error(place, join(table.name(), reason, ", so content cannot add or remove its rows"));
  return false;
}

}  // namespace tables
