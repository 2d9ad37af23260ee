// What a save calls things that the scenario has since renamed.
//
// A save lists the renames that its content already had, and only the others apply to it. They chain: after A to B and
// B to C, an A is a C. But a save that has a B as well was made when both were in use, so there each takes one step.
#pragma once

#include <map>
#include <set>

#include "content/tree.hpp"
#include "storage/store.hpp"

namespace tumult::kernel {

struct SaveBody;

/// Each entry of a scenario's `renamed` as one text.
std::set<std::string> listed_renames(Value renamed);

class Renames {
 public:
  Renames() = default;
  Renames(Value renamed, const std::set<std::string>& already_applied, const SaveBody& save);

  /// These give the present name, which is empty for what is dropped.
  std::string_view table(std::string_view saved) const;
  /// A column that is named after something, such as "needs.hunger_at_limit", follows that thing's rename.
  std::string_view column(TableStore& table, std::string_view saved) const;
  /// Renames symbols in place, and says how many. The new names' texts must have been interned.
  std::size_t apply(char* cells, std::size_t bytes) const;

  void intern_in(Symbols& symbols) const;
  /// As tumult_load_info has it.
  Value as_value(Arena& arena) const;

 private:
  using Map = std::map<std::string, std::string, std::less<>>;

  Map names_;
  Map tables_;
  Map columns_;  // By "table.old", with the table's present name.
  std::map<Symbol, Symbol> symbols_;
};

}  // namespace tumult::kernel
