// Which cells the shapes of a Tiled map cover.
#include "shapes.hpp"

#include <tumult/math.hpp>

namespace tumult::map::tiled {
namespace {

constexpr double most_work = 2e8;  ///< Cells covered and corners tested, in all.

Point in_map(const Object& object, Point local) {
  if (object.degrees == 0) return {object.at.x + local.x, object.at.y + local.y};
  const double cosine = math::cos(object.degrees * math::pi / 180);
  const double sine = math::sin(object.degrees * math::pi / 180);
  return {object.at.x + local.x * cosine - local.y * sine, object.at.y + local.x * sine + local.y * cosine};
}

/// A point of an object's box, given as shares of its size from its top left.
Point in_box(const Object& object, Point share) {
  const Tileset* tileset = object.picture.tileset;
  const Point anchor = tileset != nullptr ? tileset->anchor : Point{};
  const Point offset = tileset != nullptr ? tileset->offset : Point{};
  return in_map(object,
                {(share.x - anchor.x) * object.size.x + offset.x, (share.y - anchor.y) * object.size.y + offset.y});
}

}  // namespace

Outline outline_of(const Object& object) {
  constexpr int sides_of_an_ellipse = 32;
  Outline outline;
  if (object.shape == Object::polygon || object.shape == Object::polyline) {
    for (const Point point : object.points) outline.push_back(in_map(object, point));
  } else if (object.shape == Object::ellipse) {
    for (int side = 0; side < sides_of_an_ellipse; ++side) {
      const double angle = 2 * math::pi * side / sides_of_an_ellipse;
      outline.push_back(in_box(object, {0.5 + math::cos(angle) / 2, 0.5 + math::sin(angle) / 2}));
    }
  } else {
    for (const Point corner : {Point{0, 0}, Point{1, 0}, Point{1, 1}, Point{0, 1}})
      outline.push_back(in_box(object, corner));
  }
  return outline;
}

Outline outline_on(const Object& object, const Object& shape) {
  const TileUse& use = object.picture;
  Outline outline = outline_of(shape);
  for (Point& point : outline) {
    Point share{point.x / std::max(use.tile->size.x, 1.0), point.y / std::max(use.tile->size.y, 1.0)};
    if (use.swaps_axes) std::swap(share.x, share.y);
    point = in_box(object, {use.flips_across ? 1 - share.x : share.x, use.flips_down ? 1 - share.y : share.y});
  }
  return outline;
}

// A tile that is larger than a cell sticks out above it and to its right.
Object object_in_cell(const Document& document, const Layer& layer, TileUse tile, Cell cell) {
  Object object;
  object.picture = tile;
  object.size = tile.swaps_axes ? Point{tile.tile->size.y, tile.tile->size.x} : tile.tile->size;
  const Point anchor = tile.tileset->anchor;
  object.at = {layer.offset.x + cell.x * document.tile_size.x + anchor.x * object.size.x,
               layer.offset.y + (cell.y + 1) * document.tile_size.y - (1 - anchor.y) * object.size.y};
  return object;
}

Cell Rasterizer::cell_of(Point point) const {
  const auto along = [](double cells, int most) {
    return static_cast<int>(std::floor(std::clamp<double>(cells, -1, most)));
  };
  return {along(point.x / document_.tile_size.x, document_.width),
          along(point.y / document_.tile_size.y, document_.height)};
}

// Along each line of middles, what lies between one crossing of the outline and the next is inside it.
std::vector<Cell> Rasterizer::inside(const Outline& outline, Place place, double margin) {
  std::vector<Cell> cells;
  if (outline.empty()) return cells;
  const auto [top, bottom] = std::ranges::minmax(outline, {}, &Point::y);
  std::vector<double> crossings;
  for (int y = std::max(cell_of(top).y, 0); y <= std::min(cell_of(bottom).y, document_.height - 1); ++y) {
    for (const double shift : {margin, -margin}) {
      spend(static_cast<double>(outline.size()), place);
      const double line = (y + 0.5 + shift) * document_.tile_size.y;
      crossings.clear();
      Point from = outline.back();
      for (const Point to : outline) {
        if ((from.y <= line) != (to.y <= line))
          crossings.push_back(from.x + (to.x - from.x) * (line - from.y) / (to.y - from.y));
        from = to;
      }
      std::ranges::sort(crossings);
      const auto first_from = [&](double pixels, double slack) {
        return static_cast<int>(
            std::ceil(std::clamp<double>(pixels / document_.tile_size.x - 0.5 + slack, 0, document_.width)));
      };
      for (std::size_t pair = 0; pair + 1 < crossings.size(); pair += 2) {
        const int end = first_from(crossings[pair + 1], margin);
        for (int x = first_from(crossings[pair], -margin); x < end; ++x) cells.push_back({x, y});
      }
      if (margin == 0) break;
    }
  }
  spend(4.0 * static_cast<double>(cells.size()), place);
  return cells;
}

std::vector<Cell> Rasterizer::covered(const Object& object, bool& is_exact) {
  const Outline outline = outline_of(object);
  std::vector<Cell> cells;
  if (object.shape == Object::polyline) {
    for (std::size_t at = 0; at + 1 < outline.size(); ++at) add_line(cells, outline[at], outline[at + 1], object.place);
    is_exact = false;
    return cells;
  }
  cells = inside(outline, object.place);
  if (object.shape == Object::polygon) {
    if (!outline.empty() && add_thin_parts(cells, outline, object.place)) is_exact = false;
    return cells;
  }
  const Point cell = document_.tile_size;
  const bool is_narrow = std::abs(object.size.x) < cell.x || std::abs(object.size.y) < cell.y;
  const bool may_have_gaps = object.shape == Object::rectangle && is_narrow && std::fmod(object.degrees, 90) != 0;
  if (!cells.empty() && !may_have_gaps) return cells;
  is_exact = false;
  // The line down its middle, kept off its ends so as not to take the cells that they only touch.
  const bool is_wide = object.size.x > object.size.y;
  const double inset =
      std::min(0.5, 0.25 * (is_wide ? cell.x : cell.y) / std::max({object.size.x, object.size.y, 1.0}));
  const auto along = [&](double share) { return in_box(object, is_wide ? Point{share, 0.5} : Point{0.5, share}); };
  add_line(cells, along(inset), along(1 - inset), object.place);
  return cells;
}

// A polygon may have an arm that runs between the middles of cells. There its outline strays from the cells inside it.
bool Rasterizer::add_thin_parts(std::vector<Cell>& cells, const Outline& outline, Place place) {
  const auto has = [](const std::vector<Cell>& sorted, Cell cell) {
    return std::ranges::binary_search(sorted, cell.packed(), {}, &Cell::packed);
  };
  const auto has_near = [&](const std::vector<Cell>& sorted, Cell cell) {
    for (int around = 0; around < 9; ++around) {
      if (has(sorted, cell + Cell{around % 3 - 1, around / 3 - 1})) return true;
    }
    return false;
  };
  double twice_area = 0;
  Point from = outline.back();
  for (const Point to : outline) {
    twice_area += from.x * to.y - to.x * from.y;
    from = to;
  }
  // Each edge is drawn in a little, so as not to take the cells that it only touches.
  std::vector<Cell> traced;
  for (const Point to : outline) {
    const double length = std::abs(to.x - from.x) + std::abs(to.y - from.y);
    const Point along = length > 0 ? Point{(to.x - from.x) / length / 100, (to.y - from.y) / length / 100} : Point{};
    const Point inward = twice_area > 0 ? Point{-along.y, along.x} : Point{along.y, -along.x};
    if (length > 0) {
      add_line(traced, {from.x + along.x + inward.x, from.y + along.y + inward.y},
               {to.x - along.x + inward.x, to.y - along.y + inward.y}, place);
    }
    from = to;
  }
  spend(20.0 * static_cast<double>(traced.size()), place);
  std::ranges::sort(traced, {}, &Cell::packed);
  traced.erase(std::unique(traced.begin(), traced.end()), traced.end());
  std::vector<Cell> strays;
  std::ranges::copy_if(traced, std::back_inserter(strays), [&](Cell cell) { return !has_near(cells, cell); });
  std::erase_if(traced, [&](Cell cell) { return !has_near(strays, cell) || has(cells, cell); });
  cells.insert(cells.end(), traced.begin(), traced.end());
  return !strays.empty();
}

void Rasterizer::add_line(std::vector<Cell>& cells, Point from, Point to, Place place) {
  const double steps = std::ceil(4 * (std::abs(to.x - from.x) / document_.tile_size.x +
                                      std::abs(to.y - from.y) / document_.tile_size.y)) +
                       1;
  spend(steps, place);
  for (int step = 0; step <= static_cast<int>(steps); ++step) {
    const Cell cell = cell_of({from.x + (to.x - from.x) * step / steps, from.y + (to.y - from.y) * step / steps});
    const bool is_on_map = cell.x >= 0 && cell.y >= 0 && cell.x < document_.width && cell.y < document_.height;
    if (is_on_map && (cells.empty() || cells.back() != cell)) cells.push_back(cell);
  }
}

void Rasterizer::spend(double work, Place place) {
  work_ += work;
  if (work_ > most_work) throw Error(place, "the map's shapes are too many, or too large");
}

}  // namespace tumult::map::tiled
