// See grid.hpp. libcsv knows nothing of lines, so it is fed one at a time.
#include "grid.hpp"

#include <csv.h>

#include <algorithm>
#include <array>
#include <utility>

namespace tumult::sheets {
namespace {

constexpr std::size_t most_cells = 5'000'000;

class GridReader {
 public:
  GridReader(const char* file, char separator) : next_{file, 1, 1} {
    csv_init(&parser_, strict);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    // By default the buffer grows by 128 bytes at a time, which for one huge cell takes quadratic time.
    csv_set_blk_size(&parser_, std::size_t{1} << 16U);
  }
  GridReader(const GridReader&) = delete;
  GridReader& operator=(const GridReader&) = delete;
  ~GridReader() { csv_free(&parser_); }

  SheetGrid read(std::string_view text, std::size_t most_rows) {
    for (; !text.empty() && !grid_.problem && grid_.rows.size() < most_rows; ++line_) {
      const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
      text.remove_prefix(line.size());
      text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
      feed(line);
      feed("\n");
    }
    if (text.empty() && !grid_.problem && csv_fini(&parser_, end_cell, end_row, this) != 0) {
      grid_.problem = {"the quote that opens this cell is never closed", next_};
    }
    return std::move(grid_);
  }

 private:
  static constexpr unsigned char strict = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL;

  std::size_t parse(std::string_view text) {
    return csv_parse(&parser_, text.data(), text.size(), end_cell, end_row, this);
  }

  void feed(std::string_view text) {
    while (!grid_.problem) {
      text.remove_prefix(parse(text));
      if (text.empty()) return;
      if (parser_.quoted != 0 || text.front() != '"') {
        grid_.problem = {"this cell opens with a quote, so it must end with one, and any within it must be doubled",
                         next_};
        return;
      }
      // A quote within a cell that is not quoted, as in 12" pipe, is only itself.
      csv_set_opts(&parser_, CSV_REPALL_NL);
      text.remove_prefix(parse(text.substr(0, 1)));
      csv_set_opts(&parser_, strict);
    }
  }

  static void end_cell(void* bytes, std::size_t size, void* self) {
    auto& reader = *static_cast<GridReader*>(self);
    const std::string_view text = trim_cell({static_cast<const char*>(bytes), size});
    if (!text.empty() && ++reader.cells_ > most_cells) {
      reader.grid_.problem = {"a sheet may have 5,000,000 cells that hold something", reader.next_};
    } else if (!text.empty()) {
      reader.row_.cells.push_back({std::string(text), reader.next_});
    }
    reader.row_.width = reader.next_.column++;
    reader.next_.line = reader.line_;
  }

  static void end_row(int /*ending*/, void* self) {
    auto& reader = *static_cast<GridReader*>(self);
    SheetRow row = std::exchange(reader.row_, {});
    if (!row.cells.empty()) reader.grid_.rows.push_back(std::move(row));
    reader.next_.line = reader.line_ + 1;
    reader.next_.column = 1;
  }

  csv_parser parser_{};
  SheetGrid grid_;
  SheetRow row_;
  Place next_;  ///< Of the cell being read.
  std::uint32_t line_ = 1;
  std::size_t cells_ = 0;
};

}  // namespace

SheetGrid read_grid(std::string_view text, const char* file, char separator, std::size_t most_rows) {
  return GridReader(file, separator).read(text, most_rows);
}

std::string_view trim_cell(std::string_view text) {
  constexpr std::array<std::string_view, 7> spaces{" ", "\t", "\n", "\u00A0", "\u202F", "\u200B", "\uFEFF"};
  for (std::size_t before = 0; std::exchange(before, text.size()) != text.size();) {
    for (const std::string_view space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

}  // namespace tumult::sheets
