// Finds the regions of a drawn grid, and keeps them true as walls come and go.
#include "regions.hpp"

#include <numeric>

namespace tumult::map {
namespace {

/// Union-find.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : leaders_(count) { std::iota(leaders_.begin(), leaders_.end(), 0); }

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

}  // namespace

Regions::Regions(const Layout& layout, const DoorCells& doors, const LockWatch& locks)
    : layout_(layout),
      grid_(layout.grid),
      doors_(doors),
      locks_(locks),
      run_starts_(grid_.width, grid_.height, [this](Cell cell) {
        const bool starts = grid_.is_door(cell) || (grid_.is_floor(cell) && !grid_.is_floor(cell - Cell{1, 0}));
        if (starts) region_of_run_.push_back(0);
        // Until the regions are known, this holds each run's count of floor.
        if (grid_.is_floor(cell)) ++region_of_run_.back();
        return starts;
      }) {
  DisjointSets runs(region_of_run_.size());
  grid_.each_cell([&](Cell cell) {
    const Cell above = cell - Cell{0, 1};
    if (grid_.is_floor(cell) && grid_.is_floor(above) && (run_starts_.has(cell) || run_starts_.has(above))) {
      runs.unite(run_of(cell), run_of(above));
    }
  });
  for (std::uint32_t run = 0; run < region_of_run_.size(); ++run) {
    const Region region = runs.leader(run) == run ? new_region() : region_of_run_[runs.leader(run)];
    floor_cells_[region] += std::exchange(region_of_run_[run], region);
  }
}

void Regions::update_door(std::uint32_t door) {
  for (const Cell cell : layout_.doors[door].cells) {
    if (locks_.is_locked(door)) {
      graph_.isolate(region_of(cell));
      continue;
    }
    for (const Cell step : straight_steps) {
      if (is_open(cell + step)) graph_.connect(region_of(cell), region_of(cell + step));
    }
  }
}

void Regions::update(Cell cell) {
  renumbered_.resize(grid_.cells.size(), as_drawn);
  if (grid_.is_floor(cell)) return merge_at(cell);
  move(cell, region_of(cell), no_region);
  split_at(cell);
}

Regions::Region Regions::new_region() {
  const Region region = graph_.add();
  if (region == floor_cells_.size()) floor_cells_.push_back(0);
  return region;
}

void Regions::move(Cell cell, Region from, Region to) {
  renumbered_[grid_.index(cell)] = to;
  for (const Cell step : straight_steps) {
    if (!grid_.is_door(cell + step) || !is_open(cell + step)) continue;
    if (to != no_region) graph_.connect(region_of(cell + step), to);
    if (from != no_region) graph_.disconnect(region_of(cell + step), from);
  }
  if (to != no_region) ++floor_cells_[to];
  if (from != no_region && --floor_cells_[from] == 0) graph_.remove(from);
}

// The largest region beside the cell takes it, and floods the others.
void Regions::merge_at(Cell cell) {
  Region largest = no_region;
  for (const Cell step : straight_steps) {
    if (!grid_.is_floor(cell + step)) continue;
    const Region beside = region_of(cell + step);
    if (largest == no_region || floor_cells_[beside] > floor_cells_[largest]) largest = beside;
  }
  if (largest == no_region) largest = new_region();
  move(cell, no_region, largest);
  for (std::vector<Cell> waiting{cell}; !waiting.empty();) {
    const Cell from = waiting.back();
    waiting.pop_back();
    for (const Cell step : straight_steps) {
      if (!grid_.is_floor(from + step) || region_of(from + step) == largest) continue;
      move(from + step, region_of(from + step), largest);
      waiting.push_back(from + step);
    }
  }
}

void Regions::split_at(Cell cell) {
  floods_.run(grid_, cell, [this](Cell other) { return grid_.is_floor(other); });
  for (std::uint8_t part = 0; part < Floods::the_rest; ++part) {
    if (!floods_.is_cut_off(part)) continue;
    const Region region = new_region();
    floods_.each_cell_of(part, [&](Cell cut_off) { move(cut_off, region_of(cut_off), region); });
  }
}

bool Regions::connected_without(Cell from, Cell to, Cell blocked, Floods& floods) const {
  if (from == blocked || to == blocked || !connected(from, to)) return false;
  if (!is_open(blocked) || !connected(blocked, to)) return true;
  floods.run(grid_, blocked, [this](Cell cell) { return is_open(cell); });
  const auto leads_there = [&](Cell cell) {
    return cell != blocked && is_open(cell) && connected(cell, to) &&
           floods.part_of(grid_, cell) == floods.part_of(grid_, to);
  };
  if (is_open(from)) return leads_there(from);
  return std::ranges::any_of(straight_steps, [&](Cell step) { return leads_there(from + step); });
}

}  // namespace tumult::map
