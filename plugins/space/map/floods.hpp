// Finds the parts of the ground that blocking one cell cuts off.
//
// It floods from each side of the cell in turn, a cell at a time, until only one group of floods is still going. Floods
// that meet are one group, and a group that runs dry has been cut off. So it costs as much as the nearest way round the
// cell, or else the parts that are cut off, and never the rest of the map.
#pragma once

#include <span>

#include "grid.hpp"

namespace tumult::map {

class Floods {
 public:
  /// Parts are numbered below this, which stands for all the ground that is not cut off.
  static constexpr std::uint8_t the_rest = 4;

  template <class IsOpen>
  void run(const Grid& grid, Cell blocked, const IsOpen& is_open) {
    forget(grid);
    const auto passes = [&](Cell cell) { return cell != blocked && is_open(cell); };
    std::size_t going = 0;
    for (std::uint8_t side = 0; side < the_rest; ++side) {
      if (!passes(blocked + straight_steps[side])) continue;
      take(grid, blocked + straight_steps[side], side);
      ++going;
    }
    for (std::uint8_t side = 0; going > 1; side = (side + 1) % the_rest) {
      Flood& flood = floods_[side];
      if (flood.is_dry()) continue;
      const Cell from = flood.cells[flood.next++];
      for (const Cell step : straight_steps) {
        if (!passes(from + step)) continue;
        const std::uint8_t met = flood_at_[grid.index(from + step)];
        if (met == the_rest) {
          take(grid, from + step, side);
        } else if (floods_[met].group != flood.group) {
          regroup(floods_[met].group, flood.group);
          --going;
        }
      }
      const auto goes_on = [&](const Flood& other) { return other.group == flood.group && !other.is_dry(); };
      if (going == 1 || std::ranges::any_of(floods_, goes_on)) continue;
      is_cut_off_[flood.group] = true;
      --going;
    }
  }

  // These tell of the latest run.

  bool is_cut_off(std::uint8_t part) const { return is_cut_off_[part]; }
  std::uint8_t part_of(const Grid& grid, Cell cell) const {
    const std::uint8_t flood = flood_at_[grid.index(cell)];
    return flood != the_rest && is_cut_off_[floods_[flood].group] ? floods_[flood].group : the_rest;
  }
  template <class Visit>
  void each_cell_of(std::uint8_t part, const Visit& visit) const {
    for (const Flood& flood : floods_) {
      if (flood.group == part) std::ranges::for_each(flood.cells, visit);
    }
  }

 private:
  struct Flood {
    std::vector<Cell> cells;
    std::size_t next = 0;
    std::uint8_t group = 0;

    bool is_dry() const { return next == cells.size(); }
  };

  void forget(const Grid& grid) {
    flood_at_.resize(grid.cells.size(), the_rest);
    is_cut_off_ = {};
    for (std::uint8_t side = 0; side < the_rest; ++side) {
      Flood& flood = floods_[side];
      for (const Cell cell : flood.cells) flood_at_[grid.index(cell)] = the_rest;
      flood.cells.clear();
      flood.next = 0;
      flood.group = side;
    }
  }
  void take(const Grid& grid, Cell cell, std::uint8_t side) {
    floods_[side].cells.push_back(cell);
    flood_at_[grid.index(cell)] = side;
  }
  void regroup(std::uint8_t from, std::uint8_t to) {
    for (Flood& flood : floods_) flood.group = flood.group == from ? to : flood.group;
  }

  std::array<Flood, the_rest> floods_;
  std::array<bool, the_rest> is_cut_off_{};  ///< By group.
  std::vector<std::uint8_t> flood_at_;       ///< By cell.
};

}  // namespace tumult::map
