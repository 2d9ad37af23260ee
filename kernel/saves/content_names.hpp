// The names that the present content gives for each symbol column, whatever has since been played in this world.
#pragma once

#include <unordered_set>

#include "saves/origin.hpp"

namespace tumult::kernel {

class ContentNames {
 public:
  /// `now` is the content's origin, and must outlast this.
  ContentNames(World& world, const Origin& now) : world_(world), now_(now) {}

  /// Whether the name is among the column's first rows or in its set, or content stores it there or compares it with
  /// that.
  bool has(const ColumnStore& column, Symbol name);
  /// Whether the column's set is closed, and lacks the name.
  bool lacks(const ColumnStore& column, Symbol name);

 private:
  struct Names {
    std::unordered_set<Symbol> all;
    bool closed = false;
  };

  const Names& of(const ColumnStore& column);
  void add_first_rows(const ColumnStore& column, Names& names) const;

  World& world_;
  const Origin& now_;
  std::map<const ColumnStore*, Names> by_column_;
};

}  // namespace tumult::kernel
