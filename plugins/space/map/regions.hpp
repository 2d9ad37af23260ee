// Whether there is any way between two cells, with no search.
//
// A region is floor that hangs together with no door in it, or one cell of a door. Regions never change; which of them
// are joined depends on the locks, and working that out again costs only as much as there are doors.
#pragma once

#include <numeric>

#include "doors.hpp"

namespace tumult::map {

/// Union-find.
class DisjointSets {
 public:
  void reset(std::size_t count) {
    leaders_.resize(count);
    std::iota(leaders_.begin(), leaders_.end(), 0);
  }
  std::uint32_t leader(std::uint32_t member) {
    while (leaders_[member] != member) member = leaders_[member] = leaders_[leaders_[member]];
    return member;
  }
  void unite(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t first = leader(a);
    const std::uint32_t second = leader(b);
    leaders_[std::max(first, second)] = std::min(first, second);
  }

 private:
  std::vector<std::uint32_t> leaders_;
};

class Regions {
 public:
  Regions(const Layout& layout, const Doors& doors)
      : layout_(layout), grid_(layout.grid), doors_(doors), run_starts_(grid_.width, grid_.height, [this](Cell cell) {
          const bool starts = grid_.is_door(cell) || (grid_.is_floor(cell) && !grid_.is_floor(cell - Cell{1, 0}));
          if (starts) region_of_run_.push_back(0);
          return starts;
        }) {
    DisjointSets runs;
    runs.reset(region_of_run_.size());
    grid_.each_cell([&](Cell cell) {
      const Cell above = cell - Cell{0, 1};
      if (grid_.is_floor(cell) && grid_.is_floor(above) && (run_starts_.has(cell) || run_starts_.has(above))) {
        runs.unite(run_of(cell), run_of(above));
      }
    });
    for (std::uint32_t run = 0; run < region_of_run_.size(); ++run) {
      region_of_run_[run] = runs.leader(run) == run ? count_++ : region_of_run_[runs.leader(run)];
    }
  }

  /// DisjointSets the regions that are joined by doors that are not locked.
  void join(DisjointSets& groups) const {
    groups.reset(count_);
    for (const Door& door : layout_.doors) {
      for (const Cell cell : door.cells) {
        if (doors_.is_locked(cell)) continue;
        for (const Cell step : straight_steps) {
          if (walkable(cell + step)) groups.unite(region_of(cell), region_of(cell + step));
        }
      }
    }
  }

  bool walkable(Cell cell) const { return grid_.is_door(cell) ? !doors_.is_locked(cell) : grid_.is_floor(cell); }

  /// Someone on whom a door was locked may still step out of it.
  bool connected(DisjointSets& groups, Cell from, Cell to) const {
    if (grid_.is_solid(from) || !walkable(to)) return false;
    const auto joined = [&](Cell cell) {
      return walkable(cell) && groups.leader(region_of(cell)) == groups.leader(region_of(to));
    };
    if (walkable(from)) return joined(from);
    return std::any_of(straight_steps.begin(), straight_steps.end(), [&](Cell step) { return joined(from + step); });
  }

 private:
  std::uint32_t run_of(Cell cell) const { return run_starts_.rank(cell + Cell{1, 0}) - 1; }
  std::uint32_t region_of(Cell cell) const { return region_of_run_[run_of(cell)]; }

  const Layout& layout_;
  const Grid& grid_;
  const Doors& doors_;
  std::vector<std::uint32_t> region_of_run_;
  BitGrid run_starts_;
  std::uint32_t count_ = 0;
};

}  // namespace tumult::map
