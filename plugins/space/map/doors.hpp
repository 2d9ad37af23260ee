// The table `doors`, and which of its rows stands in which cell.
#pragma once

#include "atlas.hpp"
#include "bit_grid.hpp"

namespace map {

class Doors {
 public:
  Doors(const tumult::Setup& setup, const Atlas& atlas)
      : table(setup.table("doors", "The doors on the map", {.flags = TUMULT_GUARDED})),
        name(setup.column<tumult::Symbol>(table, "name", "Its name, or 'door X,Y'", {.guarded = true})),
        open(setup.column<bool>(table, "open", "Whether sight and sound pass. A walker opens a closed door")),
        locked(setup.column<bool>(table, "locked", "Whether it is shut to everyone, whatever `open` says")),
        cells_(atlas.grid.width, atlas.grid.height, [&](Cell cell) { return atlas.grid.is_door(cell); }) {
    for (const Door& door : atlas.doors) rows_.resize(rows_.size() + door.cells.size());
    for (tumult::Row row = 0; row < atlas.doors.size(); ++row) {
      for (const Cell cell : atlas.doors[row].cells) rows_[cells_.rank(cell)] = row;
    }
  }

  tumult::Table table;
  tumult::Write<tumult::Symbol> name;
  tumult::Write<bool> open;
  tumult::Write<bool> locked;

  /// These take a cell that is a door.
  tumult::Row row_at(Cell cell) const { return rows_[cells_.rank(cell)]; }
  bool is_locked(Cell cell) const { return locked.read()[row_at(cell)]; }
  bool is_closed(Cell cell) const { return is_closed(row_at(cell)); }

  bool is_closed(tumult::Row row) const { return locked.read()[row] || !open.read()[row]; }

 private:
  BitGrid cells_;
  std::vector<tumult::Row> rows_;
};

/// Notices when doors have been locked or unlocked. It compares the column itself, so it is right at any moment.
class LockWatch {
 public:
  /// Whether the locks differ from when it was last asked. The first time, they do.
  bool changed(const Doors& doors) {
    const auto locked = doors.locked.read().all();
    const std::string_view now(reinterpret_cast<const char*>(locked.data()), locked.size());
    if (std::exchange(asked_, true) && now == last_) return false;
    last_ = now;
    return true;
  }

 private:
  std::string last_;
  bool asked_ = false;
};

}  // namespace map
