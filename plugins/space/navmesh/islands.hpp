// Which polygons are open, and whether there is any way between two of them, with no search.
//
// An island is open ground that can be crossed both ways, with the links that can. One-way links lead between islands.
#pragma once

#include <DetourNavMesh.h>

#include <map>
#include <span>
#include <tumult/unstable/components.hpp>

namespace tumult::navmesh {

/// The only flag that a polygon has in our mesh, and the one that queries look for.
inline constexpr unsigned short open_flag = 1;

class Islands {
 public:
  struct Scratch {
    std::vector<std::uint32_t> reached;
    std::vector<bool> taken;
  };

  explicit Islands(dtNavMesh* mesh = nullptr) : mesh_(mesh) {}

  /// After Detour has added a tile, whose polygons are then all closed.
  void add(const dtMeshTile& tile);
  /// Before Detour removes one.
  void remove(const dtMeshTile& tile);
  /// After a tile's links have changed, as they do when a neighbour comes or goes.
  void find_one_way_links(const dtMeshTile& tile);
  void set_open(dtPolyRef polygon, bool open);
  /// After the changes above, and before the next question.
  void settle();

  bool is_open(dtPolyRef polygon) const;
  /// Only the equality of two may reach a result.
  std::uint32_t island_of(dtPolyRef polygon) const { return graph_.label(node_of(polygon)); }
  /// Both must be open.
  bool connected(dtPolyRef from, dtPolyRef to, Scratch& scratch) const;

 private:
  Components::Node node_of(dtPolyRef polygon) const {
    return nodes_[mesh_->decodePolyIdTile(polygon)][mesh_->decodePolyIdPoly(polygon)];
  }
  bool leads_to(dtPolyRef from, dtPolyRef to) const;

  dtNavMesh* mesh_;
  Components graph_;
  std::vector<std::vector<Components::Node>> nodes_;                          ///< By Detour's index of the tile.
  std::map<unsigned, std::vector<std::pair<dtPolyRef, dtPolyRef>>> one_way_;  ///< The same, for tiles that have any.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> crossings_;            ///< From island to island, sorted.
};

/// Calls `visit(dtPolyRef)` for each polygon or link to which one leads.
template <class Visit>
void each_beside(const dtNavMesh& mesh, dtPolyRef reference, const Visit& visit) {
  const dtMeshTile* tile = nullptr;
  const dtPoly* polygon = nullptr;
  mesh.getTileAndPolyByRefUnsafe(reference, &tile, &polygon);
  for (unsigned link = polygon->firstLink; link != DT_NULL_LINK; link = tile->links[link].next)
    visit(tile->links[link].ref);
}

}  // namespace tumult::navmesh
