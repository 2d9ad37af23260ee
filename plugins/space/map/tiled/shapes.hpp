// Which cells the shapes of a Tiled map cover.
#pragma once

#include "document.hpp"
#include "grid.hpp"

namespace tumult::map::tiled {

using Outline = std::vector<Point>;

/// An object's corners, in the map's pixels.
Outline outline_of(const Object& object);
/// The corners of one of a tile's collision shapes, where an object shows that tile.
Outline outline_on(const Object& object, const Object& shape);
/// The object that shows a tile just as a layer does in a cell.
Object object_in_cell(const Document& document, const Layer& layer, TileUse tile, Cell cell);

class Rasterizer {
 public:
  explicit Rasterizer(const Document& document) : document_(document) {}

  /// Off the map, it gives a cell just off it.
  Cell cell_of(Point point) const;
  /// The cells whose middles lie inside an outline, or within `margin` of that across or down, in cells.
  std::vector<Cell> inside(const Outline& outline, Place place, double margin = 0);
  /// The same for an object. One that is too thin to hold a middle takes the cells along it, and `is_exact` is cleared.
  std::vector<Cell> covered(const Object& object, bool& is_exact);

 private:
  /// Adds to the cells inside a polygon, which come line by line. False if it has no such parts.
  bool add_thin_parts(std::vector<Cell>& cells, const Outline& outline, Place place);
  void add_line(std::vector<Cell>& cells, Point from, Point to, Place place);
  void spend(double work, Place place);

  const Document& document_;
  double work_ = 0;
};

}  // namespace tumult::map::tiled
