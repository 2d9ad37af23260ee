// The table `doors`, and which of its rows stands in which cell.
#pragma once

#include <tumult/unstable/doors.hpp>

#include "bit_grid.hpp"
#include "layout.hpp"

namespace tumult::map {

class Doors : public DoorColumns {
 public:
  Doors(const Setup& setup, const Layout& layout)
      : DoorColumns(define(setup)),
        cells_(layout.grid.width, layout.grid.height, [&](Cell cell) { return layout.grid.is_door(cell); }) {
    for (const Door& door : layout.doors) rows_.resize(rows_.size() + door.cells.size());
    for (Row row = 0; row < layout.doors.size(); ++row) {
      for (const Cell cell : layout.doors[row].cells) rows_[cells_.rank(cell)] = row;
    }
  }

  /// These take a cell that is a door.
  Row row_at(Cell cell) const { return rows_[cells_.rank(cell)]; }
  bool is_locked(Cell cell) const { return locked.read()[row_at(cell)]; }
  bool is_closed(Cell cell) const { return DoorColumns::is_closed(row_at(cell)); }

 private:
  BitGrid cells_;
  std::vector<Row> rows_;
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

}  // namespace tumult::map
