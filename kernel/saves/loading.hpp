// The steps of one load. The save's tables are staged and exchanged with the world's; then, if the content is not the
// save's own, they are patched in place.
#pragma once

#include "saves/body.hpp"
#include "saves/renames.hpp"
#include "saves/save.hpp"

namespace tumult::kernel {

struct Loading {
  /// Adds a sentence to the report.
  void tell(std::string change);
  /// The same, for something of play's that the patch leaves without a meaning.
  void warn(const std::string& change);
  /// What the save's own content said of it, or null.
  const OriginTable* origin_of(const SavedTable& saved) const;
  const OriginColumn* origin_of(const SavedTable& saved, const SavedColumn& column) const;

  World& world;
  const SaveBody& save;
  Origin before{};  ///< The save's origin, if the content may differ. Format 1 has none.
  Origin now{};     ///< The content's origin, if it may differ.
  ContentNames names{world, now};
  Renames renames{};
  LoadReport report{};
};

/// Fills the world's staging from the save, matching tables and columns by name. Throws if something would be lost.
void stage_tables(Loading& loading);

/// Converts cells to a column's present shape, where new lanes take the initial value. It gives nothing if a lane or a
/// number does not fit; but a guarded column's lanes are its plugin's to lay out anew when it is restored.
std::optional<std::string> reshaped(std::string_view cells, std::uint32_t type, std::uint32_t lanes,
                                    const ColumnStore& column);

/// Makes the world's tables, which are the save's, follow the content. It leaves `loading.now` as the world's origin
/// from here on, and in `outbox` the rows that must go.
void apply_patch(Loading& loading, Outbox& outbox);

/// "1 row", or "2 rows".
inline std::string rows_counted(std::size_t count) { return std::to_string(count) + (count == 1 ? " row" : " rows"); }

}  // namespace tumult::kernel
