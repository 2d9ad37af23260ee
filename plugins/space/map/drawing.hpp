// Reads a grid from text: a designer's drawing, or a Moving AI file.
#pragma once

#include <map>
#include <tumult/setup.hpp>

#include "grid.hpp"

namespace tumult::map {

struct Drawing {
  Grid grid;
  /// Where each door and each character with no meaning of its own is drawn, line by line.
  std::map<std::string, std::vector<Cell>, std::less<>> marks;
  Place place{};  ///< Of the text.
  bool is_file = false;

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
