// Finds the regions of a drawn grid, and keeps them true as walls come and go.
#include "regions.hpp"

#include <unordered_map>

namespace tumult::map {

Regions::Regions(const Layout& layout, const DoorCells& doors)
    : layout_(layout), grid_(layout.grid), doors_(doors), run_starts_(grid_.width, grid_.height, [this](Cell cell) {
        const bool starts = grid_.is_door(cell) || (grid_.is_floor(cell) && !grid_.is_floor(cell - Cell{1, 0}));
        if (starts) region_of_run_.push_back(0);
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
    region_of_run_[run] = runs.leader(run) == run ? merged_.add() : region_of_run_[runs.leader(run)];
  }
}

DisjointSets Regions::joined(const LockWatch& locks) const {
  DisjointSets sets = merged_;
  for (std::uint32_t door = 0; door < layout_.doors.size(); ++door) {
    if (locks.is_locked(door)) continue;
    for (const Cell cell : layout_.doors[door].cells) {
      for (const Cell step : straight_steps) {
        if (is_open(locks, cell + step)) sets.unite(region_of(cell), region_of(cell + step));
      }
    }
  }
  return sets;
}

void Regions::update(Cell cell) {
  renumbered_.resize(grid_.cells.size(), as_drawn);
  if (std::ranges::any_of(straight_steps, [&](Cell step) { return grid_.is_door(cell + step); })) ++changes_;
  if (grid_.is_floor(cell)) return merge_at(cell);
  split_at(cell);
}

std::uint32_t Regions::new_region() {
  ++changes_;
  return merged_.add();
}

void Regions::merge_at(Cell cell) {
  std::uint32_t region = as_drawn;
  for (const Cell step : straight_steps) {
    if (!grid_.is_floor(cell + step)) continue;
    if (region == as_drawn) region = region_of(cell + step);
    if (merged_.unite(region, region_of(cell + step))) ++changes_;
  }
  renumbered_[grid_.index(cell)] = region != as_drawn ? region : new_region();
}

// Floods from each side of the new wall in turn, a cell at a time, until only one group of floods is still going.
// Floods that meet are one group. A group that runs dry has been cut off.
void Regions::split_at(Cell cell) {
  struct Flood {
    std::vector<Cell> cells;
    std::size_t next = 0;
  };
  std::vector<Flood> floods;
  std::unordered_map<std::uint32_t, std::uint32_t> flood_at;
  for (const Cell step : straight_steps) {
    if (!grid_.is_floor(cell + step)) continue;
    flood_at[(cell + step).packed()] = static_cast<std::uint32_t>(floods.size());
    floods.push_back({{cell + step}});
  }
  DisjointSets groups(floods.size());
  const auto members = [&](std::uint32_t flood, const auto& visit) {
    for (std::uint32_t other = 0; other < floods.size(); ++other) {
      if (groups.leader(other) == groups.leader(flood)) visit(floods[other]);
    }
  };
  for (std::size_t going = floods.size(), turn = 0; going > 1; ++turn) {
    const auto index = static_cast<std::uint32_t>(turn % floods.size());
    Flood& flood = floods[index];
    if (flood.next == flood.cells.size()) continue;
    const Cell from = flood.cells[flood.next++];
    for (const Cell step : straight_steps) {
      if (!grid_.is_floor(from + step)) continue;
      const auto [entry, fresh] = flood_at.try_emplace((from + step).packed(), index);
      if (fresh) flood.cells.push_back(from + step);
      if (groups.unite(index, entry->second)) --going;
    }
    bool dry = going > 1;
    members(index, [&](const Flood& member) { dry = dry && member.next == member.cells.size(); });
    if (!dry) continue;
    const std::uint32_t region = new_region();
    members(index, [&](const Flood& member) {
      for (const Cell cut_off : member.cells) renumbered_[grid_.index(cut_off)] = region;
    });
    --going;
  }
}

}  // namespace tumult::map
