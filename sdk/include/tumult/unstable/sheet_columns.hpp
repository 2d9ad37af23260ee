// Spreadsheets whose cells are values for a table's columns.
#pragma once

#include <tumult/unstable/setter.hpp>
#include <tumult/unstable/sheets.hpp>

namespace tumult {

inline constexpr std::array lane_names{"x", "y", "z", "w"};

inline const char* lane_type(const tumult_column* column) {
  if (column->type == TUMULT_BOOL) return "bool";
  return column->type == TUMULT_SYMBOL || column->type == TUMULT_ID ? "text" : "number";
}

/// Adds a header for each column that content may set, unless there is one of its name.
inline void add_column_fields(Table table, std::vector<Field>& fields) {
  const std::size_t earlier = fields.size();
  for (const tumult_column* column : table.columns()) {
    const auto same = [column](const Field& field) { return std::string_view(field.name) == column->name; };
    if ((column->flags & TUMULT_GUARDED) != 0 || std::ranges::any_of(std::span(fields).first(earlier), same)) continue;
    Field& field = fields.emplace_back(Field{column->name, column->lanes == 1 ? lane_type(column) : "list of any"});
    if (column->lanes == 1 || column->lanes > lane_names.size()) continue;
    for (const char* lane : std::span(lane_names).first(column->lanes))
      field.fields.push_back({lane, lane_type(column)});
  }
}

/// Only what begins with "=" is an expression. Otherwise a date such as 1/2, which a spreadsheet is quick to make of a
/// number, would be worked out as a division.
inline Value sheet_lane(const Setup& setup, const tumult_column* column, Value cell) {
  const std::string_view type = lane_type(column);
  if (!cell.is_text() || type == "text" || formula_in(cell)) return cell;
  return setup.check(cell, {column->name, type == "bool" ? "bool" : "number or duration"});
}

/// A cell that was read under those headers, as a Setter takes it.
inline Value sheet_cell(const Setup& setup, const tumult_column* column, Value cell) {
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

}  // namespace tumult
