// A table's starting rows from a spreadsheet.
#pragma once

#include <tumult/setup.hpp>

namespace tumult::tables {

/// The rows of the sheet at `path`, each as an entry of `rows` would be written. With no path there are none.
Value read_sheet_rows(const Setup& setup, Table table, Value path);

/// One cell of such a row as a value for its column; null if it cannot be one, which is reported.
Value sheet_cell(const Setup& setup, const tumult_column* column, Value cell);

}  // namespace tumult::tables
