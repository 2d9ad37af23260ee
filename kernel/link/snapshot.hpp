// Columns as raw frames, out of a world and into it.
#pragma once

#include <list>

#include "world.hpp"

namespace tumult::kernel {

using Frames = std::vector<std::string_view>;

/// A table's column, or with no `column` its ids.
struct SnapshotPart {
  TableStore* table;
  ColumnStore* column;
};

/// Each name is "table.column", "table.#id", or "table" for all of it. No names mean every table. Throws if one is
/// unknown.
std::vector<SnapshotPart> snapshot_parts(Store& store, Value names);

/// Writes the members of a snapshot's header, and gives its frames. `range` may narrow the rows, by `offset` and
/// `limit` or by `ids`; rows picked by id are gathered in `scratch`, and other frames point into the world.
Frames read_snapshot(World& world, std::span<const SnapshotPart> parts, Value range, Json& header,
                     std::list<std::string>& scratch);

/// Writes a frame to each of the `columns` in `params`. Throws before it changes anything.
void write_snapshot(World& world, Value params, std::span<const std::string_view> frames);

}  // namespace tumult::kernel
