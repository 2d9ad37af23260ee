// Finds one director's rows in a table that all directors share, at a cost that the others' rows do not add to.
#pragma once

#include <tumult/index.hpp>

namespace tumult::events {

class DirectorsRows {
 public:
  DirectorsRows(const Setup& setup, Read<Id> owner) : by_owner_(setup, owner) {}

  /// In rising order. The list lasts until it is next asked for.
  std::span<const Row> of(Id director) const { return by_owner_.list(rows_, director); }

 private:
  Index<Id> by_owner_;
  mutable std::vector<Row> rows_;
};

}  // namespace tumult::events
