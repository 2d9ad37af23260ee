// All of a map's content: its grid, and the areas, points, doors and routes that are named on it.
#pragma once

#include <tumult/setup.hpp>
#include <unordered_map>

#include "grid.hpp"

namespace tumult::map {

struct Door {
  Symbol name{};
  std::vector<Cell> cells;
  bool open = false;
  bool locked = false;
};

class Layout {
 public:
  /// What an area's `light` holds while it takes the map's.
  static constexpr float no_light_of_its_own = -1;

  /// Declares the settings, and reports what is wrong with them.
  explicit Layout(const Setup& setup);
  Layout(const Layout&) = delete;
  Layout& operator=(const Layout&) = delete;

  Grid grid;
  std::vector<tumult_map_place> places;  ///< The areas, then the points, then the doors that have names.
  std::vector<float> area_lights;        ///< One for each area.
  std::size_t areas_and_points = 0;
  std::vector<Door> doors;
  std::vector<tumult_map_route> routes;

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
