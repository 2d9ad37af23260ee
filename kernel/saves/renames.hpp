// What a save calls things that the scenario has since renamed.
//
// A save lists the renames that its content already had, and only the others apply to it. They chain: after A to B and
// B to C, an A is a C. But a save that has a B as well was made when both were in use, so there each takes one step.
//
// Two things may share a name, as an event and an illness can, and only one of them be renamed. So a rename passes over
// a column for which the content still has the old name, and not the new.
#pragma once

#include <map>
#include <set>

#include "content/tree.hpp"
#include "saves/content_names.hpp"

namespace tumult::kernel {

struct SaveBody;

/// Each entry of a scenario's `renamed` as one text.
std::set<std::string> listed_renames(Value renamed);

/// Such a column follows the renames of tables, and any other follows those of names.
bool holds_table_names(const ColumnStore& column);

class Renames {
 public:
  using Map = std::map<std::string, std::string, std::less<>>;
  /// The entries that find nothing to rename in this save, each with the name at the end of its chain.
  struct Idle {
    Map names;
    Map tables;
    Map columns;
  };

  Renames() = default;
  Renames(Value renamed, const std::set<std::string>& already_applied, const SaveBody& save, ContentNames& content);

  /// These give the present name, which is empty for what is dropped.
  std::string_view table(std::string_view saved) const;
  /// A column that is named after something, such as "needs.hunger_at_limit", follows that thing's rename.
  std::string_view column(TableStore& table, std::string_view saved) const;
  /// With no column, it is for any.
  Symbol name(Symbol saved, const ColumnStore* column = nullptr) const;
  /// Renames a column's symbols in place, and says how many. The new names' texts must have been interned.
  std::size_t apply(const ColumnStore& column, char* cells, std::size_t bytes) const;
  /// Whether the save has that name, and it is to be changed.
  bool changes(std::string_view name) const { return names_.contains(name) && saved_names_.contains(name); }
  const Idle& idle() const { return idle_; }

  void intern_in(Symbols& symbols) const;
  /// As tumult_load_info has it.
  Value as_value(Arena& arena) const;

 private:
  const std::map<Symbol, Symbol>& symbols_of(const ColumnStore* column) const;

  Map names_;
  Map tables_;
  Map columns_;  // By "table.old", with the table's present name.
  Idle idle_;
  std::map<Symbol, Symbol> symbols_;
  std::map<Symbol, Symbol> table_symbols_;
  std::set<std::string, std::less<>> saved_names_;  // Of the old names, those that the save has.
  ContentNames* content_ = nullptr;
};

}  // namespace tumult::kernel
