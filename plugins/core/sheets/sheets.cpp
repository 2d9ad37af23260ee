// The plugin: turns a sheet's cells into the values that YAML would have given.
#include <tumult/unstable/sheets.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <tumult/plugin.hpp>
#include <tumult/unstable/letter_case.hpp>
#include <unordered_set>

#include "headers.hpp"
#include "numbers.hpp"

namespace tumult::sheets {
namespace {

bool is_among(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text) != words.end();
}

bool takes_numbers(std::string_view type) {
  return !type.starts_with("list of") && type_takes(type, {"number", "integer", "expression", "any"});
}

/// Where only a bool will do, it has more spellings.
std::optional<bool> flag_in(std::string_view cell, std::string_view type) {
  if (!type_takes(type, {"bool", "expression", "any"})) return {};
  const std::string word = lower_case(cell);
  if (word == "true" || (type == "bool" && is_among(word, {"yes", "y", "x", "1"}))) return true;
  if (word == "false" || (type == "bool" && is_among(word, {"no", "n", "0"}))) return false;
  return {};
}

/// Whether a row is labelled as a total, and has a number that is the sum of those above it.
bool is_total(const SheetRow& row, std::span<const tumult_value> members, std::span<const tumult_value> above) {
  if (!is_among(lower_case(row.cells.front().text), {"total", "totals", "total:", "grand total", "sum"})) return false;
  return std::ranges::any_of(members, [above](const tumult_value& member) {
    double sum = 0;
    for (const tumult_value& earlier : above) sum += Value(&earlier)[member.key].number();
    // A sheet saves its numbers as rounded for show.
    return member.kind == TUMULT_NUMBER && sum != 0 && std::abs(sum - member.number) <= std::abs(sum) / 100;
  });
}

/// Reads one sheet, and holds the memory of its values.
class SheetReader {
 public:
  explicit SheetReader(const Setup& setup) : setup_(setup) {}

  const tumult_value* read(Value path, const HeaderMatcher& headers, const char* key) {
    const Value text = setup_.read_text(path);
    if (!text) return nullptr;
    const std::optional<SheetLayout> layout = headers.find_layout(text.text());
    if (!layout) {
      setup_.error(text.place(), join("this sheet has no header: none of its first rows names a column such as ",
                                      headers.examples()));
      return nullptr;
    }
    grid_ = read_grid(text.text(), text.place().file, layout->separator, SIZE_MAX);
    if (grid_.problem) setup_.error(grid_.problem->place, grid_.problem->text);
    if (grid_.problem) return nullptr;
    header_ = &grid_.rows[layout->header];
    columns_ = headers.columns(setup_, *header_);

    const std::span<const SheetRow> rows = std::span(grid_.rows).subspan(layout->header + 1);
    const DecimalMark mark = decimal_mark(rows, layout->separator);
    const SheetRow* last = nullptr;
    for (const SheetRow& row : rows) last = holds_data(row) ? &row : last;
    std::vector<tumult_value> maps;
    for (const SheetRow& row : rows) {
      if (!holds_data(row)) continue;
      std::vector<tumult_value> members = read_row(row, mark);
      if (members.empty() || (&row == last && is_total(row, members, maps))) continue;
      const Place place = row.cells.front().place;
      const char* const name = key != nullptr ? take_name(members, key, place) : "";
      if (name != nullptr) maps.push_back(parent(TUMULT_MAP, std::move(members), name, place));
    }
    root_ = parent(key != nullptr ? TUMULT_MAP : TUMULT_LIST, std::move(maps), "", text.place());
    return &root_;
  }

 private:
  /// A comment or a Markdown fence does not, and nor does the header when it comes again.
  bool holds_data(const SheetRow& row) const {
    const SheetCell& first = row.cells.front();
    if (first.place.column == 1 && (first.text.starts_with("# ") || first.text.starts_with("```"))) return false;
    return row.cells.size() == 1 ||
           !std::ranges::equal(row.cells, header_->cells, {}, &SheetCell::text, &SheetCell::text);
  }

  DecimalMark decimal_mark(std::span<const SheetRow> rows, char separator) const {
    DecimalMark mark(separator);
    for (const SheetRow& row : rows) {
      if (!holds_data(row)) continue;
      for (const SheetCell& cell : row.cells) {
        const auto column = columns_.find(cell.place.column);
        if (column != columns_.end() && takes_numbers(column->second.type)) mark.observe(read_number(cell.text));
      }
    }
    return mark;
  }

  std::vector<tumult_value> read_row(const SheetRow& row, const DecimalMark& mark) {
    if (row.cells.back().place.column > header_->width) {
      setup_.error(row.cells.back().place,
                   "this row has more cells than the header; quote a cell that holds the separator");
      return {};
    }
    std::vector<tumult_value> members;
    for (const SheetCell& cell : row.cells) {
      const auto [column, unheaded] = columns_.try_emplace(cell.place.column);
      if (unheaded) setup_.warn(cell.place, "this column has no header, so it is not read; to say so, head it with #");
      if (!column->second.keys.empty())
        insert(members, column->second.keys, read_cell(cell, column->second.type, mark));
    }
    return members;
  }

  tumult_value read_cell(const SheetCell& cell, std::string_view type, const DecimalMark& mark) {
    tumult_value value{TUMULT_TEXT, 0, nullptr, "", cell.text.c_str(), 0, cell.place, cell.place};
    if (is_among(cell.text, {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#ERROR!"})) {
      setup_.error(cell.place, join("this cell holds the spreadsheet's own error, ", backquoted(cell.text)));
      return *Value().raw();
    }
    const bool bracketed = cell.text.starts_with('[') || cell.text.starts_with('{');
    if (bracketed && type_takes(type, {"list", "map", "object", "any"})) return *setup_.parse_yaml(Value(&value)).raw();
    if (type.starts_with("list of") && !cell.text.starts_with('=')) {
      value.text = texts_.emplace_back(join("[", cell.text, "]")).c_str();
      return *setup_.parse_yaml(Value(&value)).raw();
    }
    if (const std::optional<bool> flag = flag_in(cell.text, type)) {
      return {TUMULT_FLAG, 0, nullptr, "", *flag ? "true" : "false", *flag ? 1.0 : 0.0, cell.place, cell.place};
    }
    // In an expression, brackets do not make a number negative.
    if (!takes_numbers(type) || (cell.text.starts_with('(') && type_takes(type, {"expression", "any"}))) return value;
    const NumberReadings readings = read_number(cell.text);
    const std::string* reading = mark.choose(readings);
    if (reading == nullptr) {
      setup_.error(cell.place,
                   join(backquoted(cell.text), " could be ", readings.with_point, " or ", readings.with_comma,
                        "; save numbers without separators of thousands, or with a fourth decimal"));
      reading = &readings.with_point;
    }
    if (const std::optional<double> number = value_of(*reading)) {
      value.kind = TUMULT_NUMBER;
      value.number = *number;
      if (*reading != cell.text) value.text = texts_.emplace_back(*reading).c_str();
    }
    return value;
  }

  /// Puts a value under the first key, within a map for each further one.
  void insert(std::vector<tumult_value>& members, std::span<const std::string> keys, tumult_value value) {
    const auto same = std::ranges::find(members, std::string_view(keys.front()), &tumult_value::key);
    if (same != members.end() && (keys.size() == 1 || same->kind != TUMULT_MAP)) {
      return setup_.error(value.place, join("this row gives ", backquoted(keys.front()), " twice"));
    }
    if (keys.size() > 1) {
      std::vector<tumult_value> inner;
      if (same != members.end()) inner.assign(same->items, same->items + same->count);
      const Place place = same != members.end() ? same->place : value.place;
      insert(inner, keys.subspan(1), value);
      value = parent(TUMULT_MAP, std::move(inner), "", place);
    }
    value.key = keys.front().c_str();
    value.key_place = value.place;
    if (same == members.end()) return members.push_back(value);
    *same = value;
  }

  /// Removes the member that names a row, and gives that name. If it is missing or taken, it reports that and gives
  /// null.
  const char* take_name(std::vector<tumult_value>& members, std::string_view key, Place place) {
    const auto member = std::ranges::find(members, key, &tumult_value::key);
    if (member == members.end()) {
      setup_.error(place, join("this row needs a ", backquoted(key)));
      return nullptr;
    }
    const tumult_value name = *member;
    members.erase(member);
    if (row_names_.insert(name.text).second) return name.text;
    setup_.error(name.place, join("two rows are named ", backquoted(name.text)));
    return nullptr;
  }

  tumult_value parent(std::uint32_t kind, std::vector<tumult_value> items, const char* key, Place place) {
    const std::vector<tumult_value>& kept = nodes_.emplace_back(std::move(items));
    return {kind, static_cast<std::uint32_t>(kept.size()), kept.data(), key, "", 0, place, place};
  }

  Setup setup_;
  SheetGrid grid_;
  const SheetRow* header_ = nullptr;
  std::unordered_map<std::uint32_t, SheetColumn> columns_;
  std::unordered_set<std::string_view> row_names_;
  std::deque<std::string> texts_;
  std::deque<std::vector<tumult_value>> nodes_;
  tumult_value root_{};
};

const tumult_value* read_sheet_file(void* /*self*/, tumult_scope* scope, const tumult_value* path,
                                    const tumult_field* fields, std::uint64_t field_count, const char* key) {
  const Setup setup(scope);
  try {
    return setup.keep<SheetReader>(setup).read(Value(path), HeaderMatcher({fields, field_count}, key), key);
  } catch (const std::exception& error) {
    setup.error(path->place, error.what());
    return nullptr;
  }
}

struct SheetsPlugin {
  explicit SheetsPlugin(Setup& setup) {
    static constexpr tumult_sheets functions{sizeof(functions), read_sheet_file};
    setup.provide(TUMULT_SHEETS, "sheets", &functions, nullptr);
  }
};

}  // namespace
}  // namespace tumult::sheets

TUMULT_PLUGIN("sheets", tumult::sheets::SheetsPlugin, "Reads content from CSV and TSV files", "")
