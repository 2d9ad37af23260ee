// Which door stands in which cell.
#pragma once

#include "bit_grid.hpp"
#include "layout.hpp"

namespace tumult::map {

inline constexpr std::uint32_t no_door = UINT32_MAX;

class DoorCells {
 public:
  DoorCells(const Layout& layout, const LevelTables& tables)
      : tables_(tables),
        cells_(layout.grid.width, layout.grid.height, [&](Cell cell) { return layout.grid.is_door(cell); }) {
    for (const Door& door : layout.doors) numbers_.resize(numbers_.size() + door.cells.size());
    for (std::uint32_t door = 0; door < layout.doors.size(); ++door) {
      for (const Cell cell : layout.doors[door].cells) numbers_[cells_.rank(cell)] = door;
    }
  }

  // These take a cell that is a door.
  std::uint32_t number_at(Cell cell) const { return numbers_[cells_.rank(cell)]; }
  Row row_at(Cell cell) const { return tables_.door_rows()[number_at(cell)]; }
  bool is_locked(Cell cell) const { return tables_.is_locked(number_at(cell)); }
  bool is_closed(Cell cell) const { return tables_.is_closed(number_at(cell)); }

 private:
  const LevelTables& tables_;
  BitGrid cells_;
  std::vector<std::uint32_t> numbers_;
};

}  // namespace tumult::map
