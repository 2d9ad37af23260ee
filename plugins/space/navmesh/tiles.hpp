// Detour's tiles: baking them, keeping them in a file, and reading such a file safely.
#pragma once

#include <DetourNavMesh.h>

#include <memory>

#include "content.hpp"

namespace tumult::navmesh {

struct TileSet {
  Vec3 origin{};
  Vec2 tile_size{};
  std::vector<std::string> tiles;  ///< Each is what dtCreateNavMeshData gives.
};

/// Bakes the content's geometry with Recast. Polygons end at the edges of doors, and of areas that have a cost.
TileSet bake(const MeshContent& content);
/// The same, taken from the cache or put into it, if the content allows that and the level is worth it.
TileSet bake_or_recall(const MeshContent& content);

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

using MeshPointer = std::unique_ptr<dtNavMesh, decltype(&dtFreeNavMesh)>;
/// Joins the tiles, in their order.
MeshPointer assemble(const TileSet& set, Place place);

}  // namespace tumult::navmesh
