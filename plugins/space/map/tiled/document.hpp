// What matters to a grid in a map from the editor Tiled, whether it was saved as XML or as JSON.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <tumult/setup.hpp>

namespace tumult::map::tiled {

/// In pixels, with y down.
struct Point {
  double x = 0;
  double y = 0;
};

struct Property {
  std::string text;
  Place place{};
  bool names_object = false;  ///< Its text is an object's id.
};
using Properties = std::map<std::string, Property, std::less<>>;

struct Tileset;
struct Tile;

/// One use of a tile.
struct TileUse {
  const Tileset* tileset = nullptr;
  const Tile* tile = nullptr;  ///< Null for one of which its tileset says nothing.
  bool flips_across = false;
  bool flips_down = false;
  bool swaps_axes = false;
};

struct Object {
  enum Shape { rectangle, ellipse, point, polygon, polyline, text };

  std::string id;
  std::string name;
  std::string type;
  Shape shape = rectangle;
  Point at;
  Point size;
  double degrees = 0;         ///< Clockwise, about `at`.
  std::vector<Point> points;  ///< From `at`.
  TileUse picture;
  Properties properties;
  Place place{};
};

struct Tile {
  std::string type;
  Point size;
  Properties properties;
  std::vector<Object> shapes;
  Place place{};
};

struct Tileset {
  Point tile_size;
  Point offset;
  Point anchor;  ///< Which point of a tile object its position is, as shares of its size from its top left.
  std::map<std::uint32_t, Tile> tiles;
};

struct Layer {
  std::vector<std::string> names;  ///< Its own name and class, and those of the groups that it is in.
  Point offset;
  Properties properties;
  std::vector<std::uint32_t> tiles;  ///< Line by line; empty in a layer of objects.
  std::vector<Object> objects;
  Place place{};
};

struct Document {
  int width = 0;
  int height = 0;
  Point tile_size;
  std::deque<Tileset> tilesets;
  std::map<std::uint32_t, const Tileset*> by_first_id;
  std::vector<Layer> layers;  ///< From the bottom up.

  /// What an item of a layer's `tiles` stands for.
  TileUse tile(std::uint32_t global_id) const;
};

/// Thrown for a file that could not be read or parsed, which has been reported.
struct Unreadable : std::exception {};

/// Whether a file's name ends as Tiled's maps do.
bool is_tiled(std::string_view path);
/// Reads a map, with the tilesets and templates that it names. It throws an Error that names the place of a fault.
Document read_document(const Setup& setup, Value path);
/// Tiled's files often hold numbers as untyped text.
std::optional<double> to_number(std::string_view text);
/// The same goes for flags. A property is true unless it is absent, empty, zero, `false` or `no`.
bool is_true(const Properties& properties, std::string_view name);

}  // namespace tumult::map::tiled
