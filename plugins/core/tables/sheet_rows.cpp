// See sheet_rows.hpp.
#include "sheet_rows.hpp"

#include <tumult/unstable/sheets.hpp>

#include "values.hpp"

namespace tumult::tables {
namespace {

constexpr std::array lane_names{"x", "y", "z", "w"};

const char* lane_type(const tumult_column* column) {
  if (column->type == TUMULT_BOOL) return "bool";
  return column->type == TUMULT_SYMBOL || column->type == TUMULT_ID ? "text" : "number";
}

/// Only what begins with "=" is an expression. Otherwise a date such as 1/2, which a spreadsheet is quick to make of a
/// number, would be worked out as a division.
Value sheet_lane(const Setup& setup, const tumult_column* column, Value cell) {
  const std::string_view type = lane_type(column);
  if (!cell.is_text() || type == "text" || formula_in(cell)) return cell;
  return setup.check(cell, {column->name, type == "bool" ? "bool" : "number or duration"});
}

}  // namespace

Value read_sheet_rows(const Setup& setup, Table table, Value path) {
  if (!path) return {};
  std::vector<Field> fields;
  for (const tumult_column* column : table.columns()) {
    if ((column->flags & TUMULT_GUARDED) != 0) continue;
    Field& field = fields.emplace_back(Field{column->name, column->lanes == 1 ? lane_type(column) : "list of any"});
    if (column->lanes == 1 || column->lanes > lane_names.size()) continue;
    for (const char* lane : std::span(lane_names).first(column->lanes))
      field.fields.push_back({lane, lane_type(column)});
  }
  if (table.find("count") == nullptr) fields.push_back({"count", "integer", "", optional});
  if (table.find("archetype") == nullptr) fields.push_back({"archetype", "text", "", optional});
  return read_sheet(setup, path, fields);
}

Value sheet_cell(const Setup& setup, const tumult_column* column, Value cell) {
  if (!cell.is_map()) return sheet_lane(setup, column, cell);
  // Its lanes have columns of their own. The list goes after them.
  auto& nodes = setup.keep<std::vector<tumult_value>>(column->lanes + 1);
  const tumult_value zero{TUMULT_NUMBER, 0, nullptr, "", "0", 0, cell.place(), cell.place()};
  for (const Value lane : cell) {
    if (lane.key().size() != 1 || std::string_view("xyzw").find(lane.key()) >= column->lanes) {
      setup.unknown(lane.key_place(), "lane", lane.key(), lane_names);
    }
  }
  for (std::size_t lane = 0; lane < column->lanes; ++lane) {
    const Value given = lane < lane_names.size() ? sheet_lane(setup, column, cell[lane_names[lane]]) : Value();
    nodes[lane] = given ? *given.raw() : zero;
  }
  nodes.back() = {TUMULT_LIST, column->lanes, nodes.data(), "", "", 0, cell.place(), cell.place()};
  return Value(&nodes.back());
}

}  // namespace tumult::tables
