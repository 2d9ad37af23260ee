// Decides which of the new content's first rows is which row of a save.
#pragma once

#include <unordered_map>

#include "saves/loading.hpp"

namespace tumult::kernel {

/// One of the world's columns, with what each content says of it, in its present shape.
struct ColumnPatch {
  ColumnStore* store;
  OriginColumn* now;
  const OriginColumn* before = nullptr;  ///< Null if that is not known.
  bool is_new = false;                   ///< The save lacks it.
  bool in_saves_ids = false;             ///< Whether the ids in `now` have been turned into the save's.
  std::vector<bool> unmatched{};         ///< By row of `now`: its cell points to a row that counts as made in play.
  /// `before`, with each id of a merged row turned into its heir's. None if its target has no merged rows.
  std::optional<OriginColumn> inherited{};
};

struct TablePatch {
  bool is_fixed() const { return (store->flags & TUMULT_FIXED) != 0; }

  TableStore* store;
  OriginTable* now;
  const OriginTable* before = nullptr;
  bool is_new = false;
  std::vector<ColumnPatch> columns{};
  std::vector<Row> renamed{};  ///< The rows of `before` whose names `renamed` changed, in rising order.

  // The result. For each row of `now`:
  std::vector<tumult_id> ids{};   ///< Its id in the world, which is dead or zero if play removed it.
  std::vector<Row> was{};         ///< Its row in `before`, or `no_row`.
  Row first_added = no_row;       ///< The world's rows from here on are those that the patch added.
  std::vector<tumult_id> lost{};  ///< The living rows that the content no longer has.
};

/// For each of a table's lost rows, the row that now has its name, or zero. Of several, it is the one with its owner.
using Heirs = std::unordered_map<tumult_id, tumult_id>;

Heirs heirs_of(const TablePatch& table);

/// Fills in each table's result, spawns the rows that are new, and turns the ids in each `now` into the save's.
void match_rows(const Loading& loading, std::span<TablePatch> tables);

}  // namespace tumult::kernel
