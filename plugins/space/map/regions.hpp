// Whether there is any way between two cells, with no search.
//
// A region is floor that hangs together with no door in it, or one cell of a door. Which regions are joined depends on
// the locks, and working that out again costs only as much as there are doors. Floor that is laid in play merges the
// regions beside it. A wall that is built may split one, and then only the smaller parts are numbered afresh.
#pragma once

#include <numeric>

#include "doors.hpp"

namespace tumult::map {

/// Union-find.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count = 0) : leaders_(count) { std::iota(leaders_.begin(), leaders_.end(), 0); }

  std::uint32_t add() { return leaders_.emplace_back(static_cast<std::uint32_t>(leaders_.size())); }
  std::uint32_t leader(std::uint32_t member) {
    while (leaders_[member] != member) member = leaders_[member] = leaders_[leaders_[member]];
    return member;
  }
  /// Whether they were apart.
  bool unite(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t first = leader(a);
    const std::uint32_t second = leader(b);
    leaders_[std::max(first, second)] = std::min(first, second);
    return first != second;
  }

 private:
  std::vector<std::uint32_t> leaders_;
};

class Regions {
 public:
  Regions(const Layout& layout, const DoorCells& doors);

  /// After a cell has become floor, or has ceased to be.
  void update(Cell cell);
  /// Grows whenever `joined` may give another answer for the same locks.
  std::uint64_t changes() const { return changes_; }

  /// The regions, in sets that are joined by doors that are not locked.
  DisjointSets joined(const LockWatch& locks) const;

  /// Someone on whom a door was locked may still step out of it.
  bool connected(DisjointSets& sets, const LockWatch& locks, Cell from, Cell to) const {
    if (grid_.is_solid(from) || !is_open(locks, to)) return false;
    const auto leads_there = [&](Cell cell) {
      return is_open(locks, cell) && sets.leader(region_of(cell)) == sets.leader(region_of(to));
    };
    if (is_open(locks, from)) return leads_there(from);
    return std::ranges::any_of(straight_steps, [&](Cell step) { return leads_there(from + step); });
  }

 private:
  static constexpr std::uint32_t as_drawn = UINT32_MAX;

  bool is_open(const LockWatch& locks, Cell cell) const {
    return grid_.is_door(cell) ? !locks.is_locked(doors_.number_at(cell)) : grid_.is_floor(cell);
  }
  std::uint32_t run_of(Cell cell) const { return run_starts_.rank(cell + Cell{1, 0}) - 1; }
  std::uint32_t region_of(Cell cell) const {
    const bool renumbered = !renumbered_.empty() && renumbered_[grid_.index(cell)] != as_drawn;
    return renumbered ? renumbered_[grid_.index(cell)] : region_of_run_[run_of(cell)];
  }
  std::uint32_t new_region();
  void merge_at(Cell cell);
  void split_at(Cell cell);

  const Layout& layout_;
  const Grid& grid_;
  const DoorCells& doors_;
  std::vector<std::uint32_t> region_of_run_;
  BitGrid run_starts_;
  std::vector<std::uint32_t> renumbered_;  ///< By cell; empty until the grid first changes.
  DisjointSets merged_;
  std::uint64_t changes_ = 0;
};

}  // namespace tumult::map
