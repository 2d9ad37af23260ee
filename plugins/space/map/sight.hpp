// What lies on the straight line between the middles of two cells, for sight and for sound.
#pragma once

#include <tumult/unstable/widest.hpp>

#include "doors.hpp"
#include "line_masks.hpp"

namespace tumult::map {

class LineOfSight {
 public:
  LineOfSight(const Grid& grid, const LevelTables& tables, const DoorCells& doors)
      : grid_(grid),
        tables_(tables),
        doors_(doors),
        may_block_(grid.width, grid.height,
                   [&](Cell cell) { return grid.at(cell) == wall_cell || grid.is_door(cell); }),
        walls_(grid.width, grid.height, [&](Cell cell) { return grid.at(cell) == wall_cell; }),
        blocker_masks_(grid, [this](Cell cell) { return may_block_.has(cell); }),
        wall_masks_(grid, [this](Cell cell) { return walls_.has(cell); }),
        has_doors_(std::ranges::find(grid.cells, door_cell) != grid.cells.end()) {}

  /// After a cell that is not a door has changed.
  void update(Cell cell) {
    const bool is_wall = grid_.at(cell) == wall_cell;
    may_block_.set(cell, is_wall);
    walls_.set(cell, is_wall);
    blocker_masks_.set(cell, is_wall);
    wall_masks_.set(cell, is_wall);
  }

  [[gnu::always_inline]] bool clear(Cell from, Cell to) const {
    if (!grid_.holds(from) || !grid_.holds(to)) return false;
    if (!LineMasks::covers(from, to)) return in_the_open(from, to) || traces_clear(from, to);
    // Whether a line is blocked cannot be foreseen, but it is seldom that only a corner or a door is in the way.
    const LineShapes::Masks met = blocker_masks_.met_by(from, to);
    const bool meets_wall =
        has_doors_ ? met.crossed != 0 && wall_masks_.met_by(from, to).crossed != 0 : met.crossed != 0;
    if (meets_wall != (met.touched != 0)) [[unlikely]]
      return traces_clear(from, to);
    return !meets_wall;
  }

  void clear(std::span<const Vec3> from, std::span<const Vec3> to, std::uint8_t* answers) const {
    with_widest_vectors<32>([=, this](auto) {
      for (std::size_t first = 0; first < from.size(); first += at_once) {
        const std::size_t count = std::min(at_once, from.size() - first);
        clear_some(from.subspan(first, count), to.subspan(first, count), answers + first);
      }
    });
  }

  /// A wall counts once however thick it is, so that a sound does not die for running along one.
  float muffling(Cell from, Cell to) const {
    if (!grid_.holds(from) || !grid_.holds(to)) return tables_.wall_loss;
    if (in_the_open(from, to)) return 0;
    float total = 0;
    float latest = 0;
    trace(from, to, [&](Cell cell, Cell other) {
      const float here = std::min(loss(cell), loss(other));
      total += std::max(here - latest, 0.0F);
      latest = here;
      return true;
    });
    return total;
  }

 private:
  static constexpr std::size_t at_once = 64;

  // Most lines are short, and most of those plainly meet a wall or do not. All but the last step is done in vectors.
  void clear_some(std::span<const Vec3> from, std::span<const Vec3> to, std::uint8_t* answers) const {
    std::array<std::array<int, 3 * at_once>, 2> ends;
    for (const std::size_t end : {0, 1}) {
      const auto* const metres = reinterpret_cast<const float*>((end == 0 ? from : to).data());
      for (std::size_t at = 0; at < 3 * from.size(); ++at) ends[end][at] = grid_.cell_along(metres[at]);
    }
    const int y_up = grid_.axes.up == 1 ? -1 : 0;
    const auto cell = [&](std::size_t end, std::size_t at) {
      return Cell{ends[end][3 * at], (ends[end][3 * at + 1] & ~y_up) | (ends[end][3 * at + 2] & y_up)};
    };
    // The shape 0, which is no line's, stands for one that is long or off the grid.
    std::array<LineMasks::ShortLine, at_once> lines;
    for (std::size_t at = 0; at < from.size(); ++at) {
      const Cell start = cell(0, at);
      const Cell end = cell(1, at);
      const std::uint32_t keep =
          0U - (static_cast<unsigned>(grid_.holds(start)) & static_cast<unsigned>(grid_.holds(end)) &
                static_cast<unsigned>(LineMasks::is_short(start, end)));
      const LineMasks::ShortLine line = blocker_masks_.short_line(start, end);
      lines[at].strip = line.strip & keep;
      lines[at].shape = line.shape & keep;
    }
    for (std::size_t at = 0; at < from.size(); ++at) blocker_masks_.expect(lines[at]);
    const std::uint64_t if_no_doors = has_doors_ ? 0 : UINT64_MAX;
    for (std::size_t at = 0; at < from.size(); ++at) {
      const LineShapes::Masks met = blocker_masks_.met_by(lines[at]);
      const bool is_clear = met.touched == 0;
      answers[at] = static_cast<std::uint8_t>(is_clear);
      if (lines[at].shape == 0 || is_clear == ((met.crossed & if_no_doors) != 0)) [[unlikely]]
        answers[at] = static_cast<std::uint8_t>(clear(cell(0, at), cell(1, at)));
    }
  }

  bool blocks(Cell cell) const { return may_block_.has(cell) && (walls_.has(cell) || is_closed(cell)); }
  [[gnu::noinline]] bool is_closed(Cell door) const { return doors_.is_closed(door); }

  float loss(Cell cell) const {
    if (!may_block_.has(cell)) return 0;
    if (walls_.has(cell)) return tables_.wall_loss;
    return tables_.door_loss(doors_.row_at(cell));
  }

  // A longer line may still have nothing in the box round it, which takes one load for each line of the box.
  bool in_the_open(Cell from, Cell to) const {
    if (LineMasks::covers(from, to)) return blocker_masks_.met_by(from, to).touched == 0;
    const int left = std::min(from.x, to.x);
    const int across = std::max(from.x, to.x) - left;
    if (across >= 64) return false;
    std::uint64_t found = 0;
    for (int y = std::min(from.y, to.y); y <= std::max(from.y, to.y); ++y) found |= may_block_.window({left, y});
    return found << (63 - across) == 0;
  }

  [[gnu::flatten, gnu::noinline]] bool traces_clear(Cell from, Cell to) const {
    return trace(from, to, [&](Cell cell, Cell other) { return !(blocks(cell) && blocks(other)); });
  }

  const Grid& grid_;
  const LevelTables& tables_;
  const DoorCells& doors_;
  BitGrid may_block_;
  BitGrid walls_;
  LineMasks blocker_masks_;
  LineMasks wall_masks_;
  bool has_doors_;
};

}  // namespace tumult::map
