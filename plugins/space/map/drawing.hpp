// Reads a grid: a designer's drawing, a Moving AI file, or a Tiled map.
#pragma once

#include <map>
#include <tumult/setup.hpp>

#include "grid.hpp"
#include "tiled/document.hpp"

namespace tumult::map {

/// An area, a point or a door that the map's file names; or a route, whose cells are its stops.
struct DrawnPlace {
  std::string name;
  Place typed_at{};
  std::vector<Cell> cells;
  tiled::Properties properties{};
};

/// An object that becomes a starting row.
struct DrawnRow {
  Value recipe;  ///< Its entry in the setting `rows`.
  std::string name;
  Vec3 position{};
  tiled::Properties properties;
};

struct Drawing {
  Grid grid;
  /// Where each door and each character with no meaning of its own is drawn, line by line.
  std::map<std::string, std::vector<Cell>, std::less<>> marks;
  Place place{};  ///< Of the text.
  bool is_file = false;
  std::vector<DrawnPlace> areas;
  std::vector<DrawnPlace> points;
  std::vector<DrawnPlace> doors;  ///< Some have no name.
  std::vector<DrawnPlace> routes;
  std::vector<DrawnRow> rows;

  /// Where a cell was typed, as nearly as is known.
  Place place_of(Cell cell) const;
};

inline constexpr std::string_view closed_door_mark = "+";
inline constexpr std::string_view open_door_mark = "/";

/// Takes the first UTF-8 character off a text.
std::string_view take_character(std::string_view& text);

/// Declares the settings that give the grid, and reads it. What is wrong is reported.
Drawing read_drawing(const Setup& setup);

}  // namespace tumult::map
