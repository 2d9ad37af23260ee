// The cells of a grid that were floor until something was built on them, in this tick or since the last. The map sends
// them, and walking moves only those who stand on one.
#pragma once

#include <tumult/setup.hpp>

namespace tumult {

struct CoveredCells {
  /// Its x and y.
  using Cell = std::array<std::uint16_t, 2>;

  /// In the plugin `map`. It gives `setup` no access.
  static Read<Cell> define(const Setup& setup) {
    const Setup own = setup.part();
    return own.column<Cell>(
        own.table("covered", "Floor that has just been built over", {.flags = TUMULT_PRIVATE | TUMULT_QUEUE}), "cell",
        "Its x and y");
  }
  /// It is false if the level is not a map. It leaves `setup` able to read them.
  static Read<Cell> find(const Setup& setup) {
    const Table queue = setup.find_table("map.covered");
    if (!queue) return {};
    const Read<Cell> cells(queue.find("cell"));
    setup.reads(cells);
    return cells;
  }
};

}  // namespace tumult
