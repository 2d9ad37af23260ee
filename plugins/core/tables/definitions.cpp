// Reads the ways of writing a column.
#include "definitions.hpp"

#include <algorithm>
#include <tumult/unstable/setter.hpp>

#include "conditions.hpp"
#include "values.hpp"

namespace tumult::tables {
namespace {

bool is_duration(Value value) {
  return value.is_text() && !value.text().empty() && value.text()[0] >= '0' && value.text()[0] <= '9';
}

NamedType type_holding(Value initial, bool global) {
  if (initial.is_flag()) return {TUMULT_BOOL};
  if (initial.is_list()) return {TUMULT_F32, static_cast<std::uint32_t>(initial.size())};
  if (initial.is_text() && !is_duration(initial)) return {TUMULT_SYMBOL};
  return {global ? TUMULT_F64 : TUMULT_F32};
}

double initial_number(const Setup& setup, Value initial, const char* name, bool duration) {
  if (!initial || initial.is_flag()) return initial.number();
  if (!initial.is_list()) return setup.check(initial, {name, duration ? "duration" : "number or duration"}).number();
  const Value lanes = setup.check(initial, {name, "list of number"});
  for (const Value lane : lanes) {
    if (lane.number() == lanes.at(0).number()) continue;
    setup.error(lane.place(), "every lane of a column starts at the same value; set the others in a row or a rule");
    break;
  }
  return lanes.at(0).number();
}

void define_table(const Setup& setup, Value entry, Value columns, std::uint32_t flags, Value details = {}) {
  const Table table =
      setup.table(std::string(entry.key()), std::string(details["help"].text()),
                  {flags | TUMULT_FROM_CONTENT, std::string(details["owner"].text()), entry.key_place()});
  if (!table) return;
  for (const Value column : columns) define_column(setup, table, column);
  if (details["open"].flag()) setup.name_set(table.raw()->name, true);
  // Two owners may each have a row of one name.
  const Read<Symbol> names = symbol_column(table, "name");
  if (details["owner"] && names && columns["name"]) setup.key(Read<Id>(table.find("owner")), names);
}

}  // namespace

void define_column(const Setup& setup, Table table, Value column) {
  if (column.key().find('.') != std::string_view::npos) {
    return setup.error(column.key_place(), "a column's name cannot hold a dot, which marks plugins' private columns");
  }
  Value type_name;
  Value initial;
  Value details;
  if (column.is_map()) {
    details = setup.check(column, {"",
                                   "object",
                                   "",
                                   required,
                                   {{"type", "text", "", optional},
                                    {"initial", "any", "", optional},
                                    {"lanes", "integer 1..1024", "", optional},
                                    {"help", "text", "", optional}}});
    type_name = details["type"];
    initial = details["initial"];
  } else {
    (column.is_text() && !is_duration(column) ? type_name : initial) = column;
  }
  const std::optional<NamedType> type =
      type_name ? read_type(setup, type_name) : type_holding(initial, (table.raw()->flags & TUMULT_GLOBAL) != 0);
  if (!type) return;
  if (!type->range.empty()) setup.error(type_name.place(), "only a parameter can have a range; a column cannot");
  ColumnOptions options{.target = std::string(type->target), .place = column.key_place(), .flags = TUMULT_FROM_CONTENT};
  if (type->duration) options.unit = duration_unit;
  options.names = set_of(setup, *type, join(column.key(), " of ", table.name()));
  if (!initial && !type->choices.empty()) {
    options.initial_text = trimmed(type->choices.substr(0, type->choices.find('|')));
  } else if (!initial) {
    options.flags |= TUMULT_NO_INITIAL;
  } else if (type->type == TUMULT_SYMBOL) {
    options.initial_text = initial.text();
  } else if (type->type == TUMULT_ID) {
    setup.error(initial.place(), "an id starts as none; set it in a row or an archetype");
  } else {
    options.initial = initial_number(setup, initial, column.raw()->key, type->duration);
  }
  const tumult_column* const defined = setup.column(table, std::string(column.key()), type->type,
                                                    details["lanes"] ? details["lanes"].integer() : type->lanes,
                                                    std::string(details["help"].text()), options);
  if (defined == nullptr || type->type != TUMULT_SYMBOL || initial.text().empty()) return;
  setup.on_connect([defined, initial](Setup& own) { expect_given(own, defined, initial); });
}

Value define_tables(const Setup& setup) {
  const char* const columns_help = "Each column's starting value, its type, or {type, initial, lanes, help}";
  const Value tables = setup.setting(
      {"tables",
       "map of object",
       "Tables of rows. Naming one of a plugin's adds to it",
       "{}",
       {{"columns", "map of any", columns_help, "{}"},
        {"rows", "list of map of any", "The first rows: values by column, and perhaps `count` and `archetype`", "[]"},
        {"file", "path", "A CSV or TSV file with more of them, matched to the columns by header", optional},
        {"owner", "text", "The table whose rows own these, and take them along when removed", optional},
        {"open", "bool", "Whether the game adds rows whose names content uses", "false"},
        {"help", "text", "What a row is", optional}}});
  for (const Value table : tables) define_table(setup, table, table["columns"], 0, table);
  const bool shown =
      setup.flag("show_globals", true, "Whether the monitor shows every global; if not, choose with `views`");
  for (const Value global : setup.setting({"globals", "map of map of any", "Tables of one row, by column", "{}"})) {
    define_table(setup, global, global, TUMULT_GLOBAL);
    if (!shown) continue;
    setup.view(
        [&](Json& view) { view.field("kind", "status").field("name", global.key()).field("table", global.key()); });
  }
  for (const Value queue : setup.setting({"queues", "map of map of any", "Kinds of message, by column", "{}"})) {
    define_table(setup, queue, queue, TUMULT_QUEUE);
  }
  return tables;
}

Table named_table(const Setup& setup, std::string_view name, Place place) {
  // Asking for it is what has the kernel report a missing one.
  setup.rows_of(std::string(name), place);
  return setup.find_table(name);
}

bool has_open_rows(const Setup& setup, Table table, Place place) {
  const std::uint32_t flags = table.raw()->flags;
  if ((flags & (TUMULT_GLOBAL | TUMULT_QUEUE | TUMULT_GUARDED)) == 0) return true;
  const char* const reason = (flags & TUMULT_GLOBAL) != 0  ? " is a global"
                             : (flags & TUMULT_QUEUE) != 0 ? " is a queue"
                                                           : " is kept by a plugin";
  setup.error(place, join(backquoted(table.name()), reason, ", so content cannot add or remove its rows"));
  return false;
}

std::string set_of(const Setup& setup, const NamedType& type, const std::string& name) {
  if (type.choices.empty()) return std::string(type.set);
  setup.name_set(name.c_str());
  for (std::string_view rest = type.choices; !rest.empty();) {
    const std::string_view choice = rest.substr(0, rest.find('|'));
    setup.name(name.c_str(), trimmed(choice));
    rest.remove_prefix(std::min(choice.size() + 1, rest.size()));
  }
  return name;
}

}  // namespace tumult::tables
