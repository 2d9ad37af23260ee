// Finds a sheet's separator and its header, and what each of its columns means.
#pragma once

#include <span>
#include <tumult/call.hpp>
#include <unordered_map>

#include "grid.hpp"

namespace tumult::sheets {

/// Where a column's cells go, and how they are read.
struct SheetColumn {
  std::vector<std::string> keys{};  ///< From the row's map inward. With none, the column is left out.
  std::string_view type{};          ///< As in tumult_field.
};

struct SheetLayout {
  char separator;
  std::size_t header;  ///< An index into the grid's rows.
};

class HeaderMatcher {
 public:
  /// `key` is the name of one more field, which is a text, or null.
  HeaderMatcher(std::span<const tumult_field> fields, const char* key);

  /// The separator and the row with which most headers are known, if any is.
  std::optional<SheetLayout> find_layout(std::string_view text) const;
  /// The columns by their number, from 1. It reports headers that are unknown or repeated.
  std::unordered_map<std::uint32_t, SheetColumn> columns(const Context& context, const SheetRow& header) const;
  /// The first few headers that are known, for a message.
  std::string examples() const;

 private:
  void add(const tumult_field& field, std::vector<std::string> keys);
  SheetColumn match(std::string_view header) const;

  std::span<const tumult_field> fields_;
  bool keyed_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, SheetColumn> by_name_;  ///< Both as it is and folded.
};

/// Whether a field's type has one of these words in it.
bool type_takes(std::string_view type, std::initializer_list<std::string_view> words);

}  // namespace tumult::sheets
