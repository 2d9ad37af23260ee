// See row_groups.hpp.
#include "row_groups.hpp"

#include <algorithm>
#include <bit>

#include "conditions.hpp"

namespace tumult::tables {
namespace {

bool is_about_subject(std::string_view text) {
  return (text == "self" || text.starts_with("self.")) && text.find("..") == std::string_view::npos &&
         std::ranges::all_of(text, is_name_letter);
}

}  // namespace

std::optional<RowGroups> RowGroups::of(const Setup& setup, Value where, const Vocabulary& names,
                                       std::span<const tumult_column* const> written) {
  const auto is_input = [&names](std::string_view name) {
    return std::ranges::find(names.inputs, name, &tumult_input::name) != names.inputs.end();
  };
  for (const std::string_view part : parts_of_condition(where.text())) {
    const std::size_t sign = part.find("==");
    if (sign == std::string_view::npos || !is_input("self")) continue;
    std::string_view name = trimmed(part.substr(0, sign));
    std::string_view value = trimmed(part.substr(sign + 2));
    if (is_about_subject(name)) std::swap(name, value);
    const tumult_column* const column = is_input(name) ? nullptr : names.table.find(name);
    if (column == nullptr || column->lanes > 1 || !is_about_subject(value)) continue;
    if (std::ranges::find(written, column) != written.end()) continue;
    const Program wanted = Expressions(setup).compile(Source(std::string(value), where.place()), names);
    const std::uint32_t kind = column->type >= TUMULT_U8 && column->type <= TUMULT_F64 ? TUMULT_F64 : column->type;
    if (wanted && wanted.type() == kind && wanted.raw()->lanes == 1) return RowGroups(column, wanted);
  }
  return {};
}

template <class T>
std::uint64_t RowGroups::key(T value) const {
  if constexpr (std::is_same_v<T, Id>) {
    return column_->target != nullptr && Table(column_->target).row(value) == no_row ? 0
                                                                                     : static_cast<tumult_id>(value);
  } else if constexpr (std::is_same_v<T, Symbol>) {
    return static_cast<tumult_symbol>(value);
  } else {
    // Adding zero makes -0 into 0.
    return std::bit_cast<std::uint64_t>(static_cast<double>(value) + 0.0);
  }
}

void RowGroups::sort(Sorted& sorted) const {
  sorted.clear();
  visit_type(column_->type, [&]<class T>(T) {
    for (const T cell : Read<T>(column_).all()) sorted.emplace_back(key(cell), static_cast<Row>(sorted.size()));
  });
  std::sort(sorted.begin(), sorted.end());
}

void RowGroups::find(const Call& call, const Sorted& sorted, const Batch& any_row, std::vector<Row>& rows) const {
  const std::uint64_t wanted =
      visit_type(wanted_.type(), [&]<class T>(T) { return key(wanted_.value<T>(call, any_row)); });
  rows.clear();
  auto entry = std::lower_bound(sorted.begin(), sorted.end(), std::pair(wanted, Row{0}));
  for (; entry != sorted.end() && entry->first == wanted; ++entry) rows.push_back(entry->second);
}

}  // namespace tumult::tables
