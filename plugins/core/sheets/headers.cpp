// See headers.hpp.
#include "headers.hpp"

#include <algorithm>
#include <set>
#include <tumult/unstable/letter_case.hpp>

namespace tumult::sheets {
namespace {

/// The header is among the first of the rows that hold something.
constexpr std::size_t rows_searched = 50;

/// "Min Players", "min-players" and "min_players" fold to one text.
std::string folded(std::string_view header) {
  std::string text = lower_case(header);
  constexpr std::string_view no_break_space = "\u00A0";
  for (std::size_t at = 0; (at = text.find(no_break_space, at)) != std::string::npos;)
    text.erase(at, no_break_space.size());
  std::erase_if(text, [](char letter) { return std::string_view(" _-.\n").find(letter) != std::string_view::npos; });
  return text;
}

bool is_for_notes(std::string_view header) {
  const std::string name = folded(header);
  return header.starts_with('#') || name == "note" || name == "notes" || name == "comment" || name == "comments";
}

}  // namespace

bool type_takes(std::string_view type, std::initializer_list<std::string_view> words) {
  while (!type.empty()) {
    const std::string_view word = type.substr(0, type.find(' '));
    if (std::ranges::find(words, word) != words.end()) return true;
    type.remove_prefix(std::min(word.size() + 1, type.size()));
  }
  return false;
}

HeaderMatcher::HeaderMatcher(std::span<const tumult_field> fields, const char* key)
    : fields_(fields), keyed_(key != nullptr) {
  if (keyed_) add({key, "text", "", nullptr, nullptr, 0}, {});
  for (const tumult_field& field : fields) add(field, {});
}

void HeaderMatcher::add(const tumult_field& field, std::vector<std::string> keys) {
  keys.emplace_back(field.name);
  std::string name;
  for (const std::string& key : keys) name.append(name.empty() ? "" : ".").append(key);
  names_.push_back(name);
  by_name_[name] = {keys, field.type};
  by_name_.try_emplace(folded(name), SheetColumn{keys, field.type});
  const std::string_view type = field.type;
  if (type.starts_with("map of ") || type.find("list of object") != std::string_view::npos) return;
  for (const tumult_field& inner : std::span(field.fields, field.field_count)) add(inner, keys);
}

SheetColumn HeaderMatcher::match(std::string_view header) const {
  auto found = by_name_.find(std::string(header));
  if (found == by_name_.end()) found = by_name_.find(folded(header));
  if (found != by_name_.end()) return found->second;

  // What follows a dot may be a key of the user's own, which is kept as it was typed.
  const std::size_t dot = header.find('.');
  found = dot != std::string_view::npos ? by_name_.find(folded(header.substr(0, dot))) : by_name_.end();
  if (found == by_name_.end() || !type_takes(found->second.type, {"map", "any"})) return {};
  SheetColumn column = found->second;
  constexpr std::string_view map_of = "map of ";
  const std::size_t items = column.type.find(map_of);
  column.type = items != std::string_view::npos ? column.type.substr(items + map_of.size()) : "any";
  column.keys.emplace_back(trim_cell(header.substr(dot + 1)));
  return column;
}

std::optional<SheetLayout> HeaderMatcher::find_layout(std::string_view text) const {
  std::optional<SheetLayout> best;
  std::size_t most_known = 0;
  // With only one column every separator fits, and a tab is the least likely to split a cell.
  for (const char separator : {'\t', ',', ';', '|'}) {
    const SheetGrid grid = read_grid(text, nullptr, separator, rows_searched);
    for (std::size_t row = 0; row < grid.rows.size(); ++row) {
      const auto known = static_cast<std::size_t>(std::ranges::count_if(
          grid.rows[row].cells, [this](const SheetCell& cell) { return !match(cell.text).keys.empty(); }));
      if (known > most_known) best = {separator, row};
      most_known = std::max(most_known, known);
    }
  }
  return best;
}

std::unordered_map<std::uint32_t, SheetColumn> HeaderMatcher::columns(const Context& context,
                                                                      const SheetRow& header) const {
  std::unordered_map<std::uint32_t, SheetColumn> columns;
  std::set<std::vector<std::string>> seen;
  std::set<std::string_view> fields_seen;
  for (const SheetCell& cell : header.cells) {
    const SheetColumn& column = columns[cell.place.column] = match(cell.text);
    if (column.keys.empty()) continue;
    if (!seen.insert(column.keys).second)
      context.error(cell.place, join("two columns are headed ", backquoted(cell.text)));
    fields_seen.insert(column.keys.front());
  }
  const bool complete = !keyed_ && std::ranges::all_of(fields_, [&](const tumult_field& field) {
    return field.fallback != nullptr || fields_seen.contains(field.name);
  });
  for (const SheetCell& cell : header.cells) {
    if (!columns[cell.place.column].keys.empty() || is_for_notes(cell.text)) continue;
    if (complete) {
      context.warn(cell.place,
                   join("the column ", backquoted(cell.text), " is not read; to say so, begin its header with #"));
    } else {
      context.unknown(cell.place, "header (one that begins with # is left out)", cell.text, names_);
    }
  }
  return columns;
}

std::string HeaderMatcher::examples() const {
  std::string text;
  for (const std::string& name : std::span(names_).first(std::min<std::size_t>(names_.size(), 4))) {
    text.append(text.empty() ? "" : ", ").append(backquoted(name));
  }
  return text;
}

}  // namespace tumult::sheets
