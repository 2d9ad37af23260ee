// All of a map's content: its grid, and the areas, points, doors and routes that are named on it.
#pragma once

#include <tumult/unstable/level.hpp>
#include <unordered_map>

#include "drawing.hpp"

namespace tumult::map {

struct Door : LevelTables::Door {
  std::vector<Cell> cells;
};

/// The cells of [left, top, right, bottom]. It throws if that is not a box within the grid.
std::vector<Cell> cells_in_box(const Grid& grid, Value box);

class Layout {
 public:
  /// Declares the settings, and reports what is wrong with them.
  explicit Layout(const Setup& setup);
  Layout(const Layout&) = delete;
  Layout& operator=(const Layout&) = delete;

  Grid grid;
  std::vector<tumult_map_place> places;  ///< The areas, then the points, then the doors that have names.
  std::vector<LevelTables::Area> areas;
  std::size_t areas_and_points = 0;
  std::vector<Door> doors;
  std::vector<tumult_map_route> routes;
  // From a Tiled map's objects. Doors and areas are given by their numbers.
  std::vector<DrawnRow> rows;
  std::map<std::uint32_t, tiled::Properties> door_properties;
  std::map<std::uint32_t, tiled::Properties> area_properties;

  std::uint32_t find(Symbol name) const;
  /// A place's walkable cells are numbered line by line.
  Cell cell_of(std::uint32_t place, std::uint32_t index) const;
  float distance(std::uint32_t place, const Vec3& position) const;

  /// The smallest of the places over a cell for which `suits(place)`, or TUMULT_NO_PLACE.
  template <class Suits>
  std::uint32_t smallest_at(Cell cell, Suits&& suits) const {
    if (zone_of_cell_.empty() || !grid.holds(cell)) return TUMULT_NO_PLACE;
    for (std::uint16_t zone = zone_of_cell_[grid.index(cell)]; zone != 0; zone = zones_[zone].around) {
      if (suits(zones_[zone].place)) return zones_[zone].place;
    }
    return TUMULT_NO_PLACE;
  }

 private:
  friend class LayoutReader;

  /// Cells side by side, and how many of the place's come before them.
  struct Run {
    Cell first;
    std::uint32_t before;
  };
  /// The cells that lie in just the same places: the smallest of those, and the zone of the rest. Zone 0 is in none.
  struct Zone {
    std::uint32_t place = TUMULT_NO_PLACE;
    std::uint16_t around = 0;
  };

  std::vector<std::vector<Run>> runs_;
  std::vector<std::vector<Vec3>> stops_;
  std::vector<Zone> zones_{Zone{}};
  std::vector<std::uint16_t> zone_of_cell_;
  std::unordered_map<Symbol, std::uint32_t> by_name_;
};

}  // namespace tumult::map
