// Detour's tiles: baking them, keeping them in a file, and reading such a file safely.
#pragma once

#include <DetourNavMesh.h>

#include <memory>

#include "content.hpp"

namespace tumult::navmesh {

/// The most tiles along each axis from the origin, and the most that may lie over each other.
inline constexpr int most_squares = 1 << 16;
inline constexpr int most_layers = 32;

/// A tile's x, z and layer.
using TileKey = std::array<std::int32_t, 3>;
/// What dtCreateNavMeshData gives.
using TileBytes = std::shared_ptr<const std::string>;

dtMeshHeader header_of(std::string_view tile);
inline TileKey key_of(const dtMeshHeader& header) { return {header.x, header.y, header.layer}; }
inline std::uint64_t hash_of(std::string_view bytes) { return static_cast<std::uint64_t>(symbol(bytes)); }

/// The squares into which the ground is cut.
struct TileGrid {
  /// A position beyond the last square gives one just off the grid.
  std::array<int, 2> square_at(const Vec3& position) const {
    const auto along = [](float squares) {
      return static_cast<int>(std::floor(std::clamp<float>(squares, -most_squares, most_squares)));
    };
    return {along((position[0] - origin[0]) / size[0]), along((position[2] - origin[2]) / size[1])};
  }
  /// Whether a tile lies in the square that it names, and lines up with it.
  bool fits(const dtMeshHeader& header) const;

  Vec3 origin{};
  Vec2 size{1, 1};
};

struct TileSet {
  TileGrid grid;
  std::vector<std::string> tiles;
};

/// It throws if two lie in the same place.
std::map<TileKey, TileBytes> by_key(TileSet set, Place place);

/// Bakes the content's geometry with Recast. Polygons end at the edges of doors, and of areas that have a cost.
TileSet bake(const MeshContent& content);
/// The same, taken from the cache or put into it, if the content and the host allow that and the level is worth it.
TileSet bake_or_recall(const Setup& setup, const MeshContent& content);

/// The format is that of Recast's demo, which begins "MSET". One bare tile is read too.
std::string write_tiles(const TileSet& set);
/// Detour trusts its data, so this checks every count and index. It throws an Error at `place`.
TileSet read_tiles(std::string_view bytes, Place place);

/// How many tiles a bake has along x and z, and how many voxels a tile has along its side.
struct Tiling {
  explicit Tiling(const MeshContent& content);

  int voxels;
  int across = 0;
  int deep = 0;
};

}  // namespace tumult::navmesh
