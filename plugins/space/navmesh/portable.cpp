#include "portable.hpp"

#include <DetourNavMesh.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>
#include <vector>

namespace tumult::navmesh {
namespace {

/// A voxel of ground, and the steps from it that stay within its region.
struct Voxel {
  // Recast's directions.
  static constexpr int east = 2;
  static constexpr int north = 3;
  static constexpr int west = 0;

  explicit operator bool() const { return index >= 0; }
  unsigned short region() const { return ground.spans[index].reg; }
  Voxel beside(int direction) const {
    const int link = *this ? rcGetCon(ground.spans[index], direction) : RC_NOT_CONNECTED;
    if (link == RC_NOT_CONNECTED) return {ground, x, z, -1};
    const int next_x = x + rcGetDirOffsetX(direction);
    const int next_z = z + rcGetDirOffsetY(direction);
    const int next = static_cast<int>(ground.cells[next_x + next_z * ground.width].index) + link;
    return {ground, next_x, next_z, ground.spans[next].reg == region() ? next : -1};
  }

  const rcCompactHeightfield& ground;
  int x;
  int z;
  int index;
};

/// Visits those of one line that are in a region, other than the tile's border.
template <class Visit>
void each_voxel(const rcCompactHeightfield& ground, int z, const Visit& visit) {
  for (int x = 0; x < ground.width; ++x) {
    const rcCompactCell& cell = ground.cells[x + z * ground.width];
    for (int index = cell.index; index < static_cast<int>(cell.index + cell.count); ++index) {
      const unsigned short region = ground.spans[index].reg;
      if (region != 0 && (region & RC_BORDER_REG) == 0) visit(Voxel{ground, x, z, index});
    }
  }
}

/// Euler's characteristic of each region: its voxels, less the joins between them, plus the squares of four. It is 1,
/// less the number of holes.
std::vector<int> characteristics_of(const rcCompactHeightfield& ground) {
  std::vector<int> by_region(ground.maxRegions + 1);
  for (int z = 0; z < ground.height; ++z) {
    each_voxel(ground, z, [&](const Voxel& voxel) {
      const Voxel west = voxel.beside(Voxel::west);
      const Voxel north = voxel.beside(Voxel::north);
      const Voxel corner = west.beside(Voxel::north);
      const bool is_square = corner && corner.index == north.beside(Voxel::west).index;
      by_region[voxel.region()] += 1 - (west ? 1 : 0) - (north ? 1 : 0) + (is_square ? 1 : 0);
    });
  }
  return by_region;
}

/// Adds a node for these leaves, and then its descendants.
void add_nodes(std::span<dtBVNode> leaves, std::vector<dtBVNode>& nodes) {
  const std::size_t at = nodes.size();
  dtBVNode node = nodes.emplace_back(leaves[0]);
  if (leaves.size() == 1) return;
  int longest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    for (const dtBVNode& leaf : leaves) {
      node.bmin[axis] = std::min(node.bmin[axis], leaf.bmin[axis]);
      node.bmax[axis] = std::max(node.bmax[axis], leaf.bmax[axis]);
    }
    if (node.bmax[axis] - node.bmin[axis] > node.bmax[longest] - node.bmin[longest]) longest = axis;
  }
  std::ranges::sort(leaves, {}, [&](const dtBVNode& leaf) { return std::pair(leaf.bmin[longest], leaf.i); });
  add_nodes(leaves.first(leaves.size() / 2), nodes);
  add_nodes(leaves.subspan(leaves.size() / 2), nodes);
  node.i = -static_cast<int>(nodes.size() - at);
  nodes[at] = node;
}

}  // namespace

// This is a monotone sweep. A run of voxels along a line carries on the part above it, if it is the only run that
// touches that part, in one stretch, and touches no other. Otherwise it begins a part.
bool split_regions_with_holes(rcCompactHeightfield& ground) {
  const std::vector<int> characteristics = characteristics_of(ground);
  struct Run {
    std::vector<int> voxels;
    std::vector<int> parts_above;  ///< One for each stretch.
  };
  std::map<int, int> part_of;  // By voxel.
  int parts = ground.maxRegions;
  for (int z = 0; z < ground.height; ++z) {
    std::vector<Run> runs;
    std::map<int, int> stretches_under;  // By part.
    each_voxel(ground, z, [&](const Voxel& first) {
      if (characteristics[first.region()] >= 1 || first.beside(Voxel::west)) return;
      Run& run = runs.emplace_back();
      int last_above = 0;
      for (int x = first.x, index = first.index; index >= 0; ++x) {
        const Voxel voxel{ground, x, z, index};
        run.voxels.push_back(index);
        const Voxel north = voxel.beside(Voxel::north);
        const int above = north ? part_of[north.index] : 0;
        if (above != 0 && above != last_above) ++stretches_under[run.parts_above.emplace_back(above)];
        last_above = above;
        index = voxel.beside(Voxel::east).index;
      }
    });
    for (const Run& run : runs) {
      const bool carries_on = run.parts_above.size() == 1 && stretches_under[run.parts_above[0]] == 1;
      const int part = carries_on ? run.parts_above[0] : ++parts;
      for (const int voxel : run.voxels) part_of[voxel] = part;
    }
  }
  if (parts >= RC_BORDER_REG) return false;
  for (const auto& [voxel, part] : part_of) {
    if (part != 0) ground.spans[voxel].reg = static_cast<unsigned short>(part);
  }
  ground.maxRegions = static_cast<unsigned short>(parts);
  return true;
}

// The nodes lie just before the tile's links, which end it. Detour leaves room for one more than it needs.
void rebuild_box_tree(std::span<unsigned char> tile) {
  dtMeshHeader header{};
  std::memcpy(&header, tile.data(), sizeof(header));
  const std::span<unsigned char> bytes =
      tile.last(header.bvNodeCount * sizeof(dtBVNode) + header.offMeshConCount * sizeof(dtOffMeshConnection))
          .first((header.bvNodeCount - 1) * sizeof(dtBVNode));
  std::vector<dtBVNode> leaves(header.bvNodeCount - 1);
  std::memcpy(leaves.data(), bytes.data(), bytes.size());
  std::erase_if(leaves, [](const dtBVNode& node) { return node.i < 0; });
  std::vector<dtBVNode> nodes;
  add_nodes(leaves, nodes);
  std::memcpy(bytes.data(), nodes.data(), bytes.size());
}

}  // namespace tumult::navmesh
