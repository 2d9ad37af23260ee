// A sheet's text as rows of cells, through libcsv.
#pragma once

#include <optional>
#include <tumult/basics.hpp>
#include <vector>

namespace tumult::sheets {

struct SheetCell {
  std::string text;  ///< Without the spaces around it, and never empty.
  Place place;       ///< The line on which it begins, and its column in the sheet.
};

/// A row that holds something.
struct SheetRow {
  std::vector<SheetCell> cells;
  std::uint32_t width = 0;  ///< With its empty cells.
};

struct SheetGrid {
  std::vector<SheetRow> rows;
  std::optional<SheetCell> problem;  ///< Why reading stopped early, and where.
};

/// Reads no more than `most_rows` rows.
SheetGrid read_grid(std::string_view text, const char* file, char separator, std::size_t most_rows);

/// Without the spaces at its ends, including those that cannot be seen or broken.
std::string_view trim_cell(std::string_view text);

}  // namespace tumult::sheets
