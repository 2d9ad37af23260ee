// The navigation mesh as a running world has it, and the questions about walking that it answers.
//
// Tiles come and go, and a save holds only which are there. So no answer may depend on the order in which they came.
// Detour's own would: it lists a polygon's links, and the tiles of one square, by age. We sort the links, and find the
// nearest polygon ourselves. A dtPolyRef depends on history too, so it never decides a tie.
#pragma once

#include <optional>

#include "islands.hpp"
#include "surfaces.hpp"
#include "tiles.hpp"

namespace tumult::navmesh {

class Mesh {
 public:
  /// One polygon of the ground.
  struct Polygon : Surfaces::Surface {
    dtPolyRef reference = 0;
    TileKey tile{};
    std::vector<Vec3> corners;
    Box box = empty_box;
    bool is_disabled = false;  ///< The game baked it with no flags.
  };
  /// The tile that each place is to have, or null.
  using Changes = std::map<TileKey, TileBytes>;

  Mesh(const Setup& setup, const MeshContent& content, const LevelTables& tables);

  // What content gave. It never changes.

  const TileGrid& grid() const { return grid_; }
  const std::map<TileKey, TileBytes>& own_tiles() const { return own_tiles_; }
  const Box& own_bounds() const { return own_bounds_; }

  // The tiles that are there now.

  /// Null if there is none.
  TileBytes tile_at(const TileKey& key) const;
  /// Calls `visit(const Polygon&)` for each whose bounds overlap a box, in no set order.
  template <class Visit>
  void each_over(const Box& box, const Visit& visit) const {
    each_tile_over(box, [&](const Tile& tile) {
      tile.tree.each_over(box, [&](std::uint32_t index) { visit(tile.polygons[index]); });
    });
  }
  /// A polygon's nearest point, which has the ground's true height.
  Vec3 nearest_on(const Polygon& polygon, const Vec3& position) const;
  /// A bit for each edge, from the corner of that number to the next, beyond which there is no ground.
  unsigned rim_of(const Polygon& polygon) const;
  /// The ground under a position, whatever is locked.
  std::optional<Vec3> ground_at(const Vec3& position) const;
  /// Whether a position has no ground, and no tile that could bring some is missing.
  bool is_solid(const Vec3& position) const;
  /// The door that holds a position. Its threshold is not in it, since paths that pass by may turn there.
  std::uint32_t door_at(const Vec3& position) const;
  const Islands& islands() const { return islands_; }
  /// False if the content's tiles or geometry could not be read.
  bool was_read() const { return was_read_; }
  /// A sum of a hash of each tile.
  std::uint64_t revision() const { return revision_; }

  /// For serial calls. If Detour could not hold the result it throws, and changes nothing.
  void change(const Changes& changes, Place place = {});

  /// Asks about the mesh as it is in one call. navigation.h says what each function means.
  class Query;

 private:
  struct Tile {
    TileBytes bytes;  ///< As they were given: Detour writes in its own copy.
    const dtMeshTile* live = nullptr;
    std::vector<Polygon> polygons;
    BoxTree tree;
    std::uint64_t hash = 0;
  };
  struct Footing {
    const Polygon* polygon = nullptr;
    Vec3 point{};
  };
  struct Scratch {
    std::unique_ptr<dtNavMeshQuery, decltype(&dtFreeNavMeshQuery)> query{dtAllocNavMeshQuery(), dtFreeNavMeshQuery};
    std::uint64_t generation = 0;
    std::vector<dtPolyRef> corridor;
    std::vector<Vec3> points;
    std::vector<unsigned char> point_flags;
    std::vector<dtPolyRef> point_polygons;
    std::vector<Vec3> waypoints;
    Islands::Scratch islands;
  };

  bool has_room_for(const Changes& changes) const;
  void start_afresh(const Changes& tiles, Place place);
  void add_tile(const TileKey& key, const TileBytes& bytes);
  void remove_tile(const TileKey& key);
  void sort_links(const dtMeshTile& tile) const;
  void follow_lock(std::uint32_t door);
  void check_places(const Setup& setup) const;
  void check_links(const Setup& setup) const;

  unsigned index_of(const dtMeshTile& tile) const { return mesh_->decodePolyIdTile(mesh_->getPolyRefBase(&tile)); }
  /// Null for a link.
  const Polygon* polygon_of(dtPolyRef reference) const;

  template <class Visit>
  void each_layer(int x, int z, const Visit& visit) const {
    std::array<const dtMeshTile*, most_layers> layers;
    const int count = mesh_->getTilesAt(x, z, layers.data(), most_layers);
    for (const dtMeshTile* layer : std::span(layers).first(count)) visit(tiles_[index_of(*layer)]);
  }
  template <class Visit>
  void each_tile_over(const Box& box, const Visit& visit) const {
    if (!mesh_ || !overlap(box, everywhere)) return;
    const auto [left, top] = grid_.square_at(box.low);
    const auto [right, bottom] = grid_.square_at(box.high);
    if ((right - left + 1.0) * (bottom - top + 1.0) > static_cast<double>(index_by_key_.size())) {
      for (const auto& entry : index_by_key_) visit(tiles_[entry.second]);
      return;
    }
    for (int z = top; z <= bottom; ++z) {
      for (int x = left; x <= right; ++x) each_layer(x, z, visit);
    }
  }

  /// The nearest polygon within reach of a position for which `suits(Polygon)`, if any. Ground that is less than a step
  /// straight above or below it comes before any to the side.
  template <class Suits>
  Footing nearest_polygon(const Vec3& position, const Vec3& reach, const Suits& suits) const {
    const Box around = grown({position, position}, reach);
    Footing best;
    float least = std::numeric_limits<float>::infinity();
    each_over(around, [&](const Polygon& polygon) {
      const float across = std::max({polygon.box.low[0] - position[0], position[0] - polygon.box.high[0],
                                     polygon.box.low[2] - position[2], position[2] - polygon.box.high[2], 0.0F});
      // The margin is for rounding, which must not make the answer depend on the order.
      if (across > std::sqrt(least) + 0.1F || !suits(polygon)) return;
      const Vec3 point = nearest_on(polygon, position);
      const bool is_over = point[0] == position[0] && point[2] == position[2];
      const float rise = std::max(std::abs(point[1] - position[1]) - content_.step, 0.0F);
      const float squared = is_over ? rise * rise : distance_squared(point, position);
      if (!holds(around, point) || squared > least) return;
      if (squared == least && std::pair(polygon.tile, &polygon) > std::pair(best.polygon->tile, best.polygon)) return;
      best = {&polygon, point};
      least = squared;
    });
    return best;
  }

  const MeshContent& content_;
  Surfaces surfaces_;
  dtQueryFilter filter_;
  Vec3 reach_{};  ///< How far from the mesh a position may be and still be on it: the mesh stops short of walls.
  bool was_read_ = false;
  TileGrid grid_;
  std::map<TileKey, TileBytes> own_tiles_;
  Box own_bounds_ = empty_box;

  std::unique_ptr<dtNavMesh, decltype(&dtFreeNavMesh)> mesh_{nullptr, dtFreeNavMesh};
  std::unique_ptr<dtNavMeshQuery, decltype(&dtFreeNavMeshQuery)> reader_{dtAllocNavMeshQuery(), dtFreeNavMeshQuery};
  std::uint64_t generation_ = 0;  ///< Counts the times that `mesh_` was made.
  std::vector<Tile> tiles_;       ///< By Detour's index.
  std::map<TileKey, unsigned> index_by_key_;
  std::size_t polygon_count_ = 0;  ///< With the links.
  std::uint64_t revision_ = 0;
  Islands islands_;
  LockWatch locks_;
  PerWorker<Scratch> scratch_;
};

class Mesh::Query {
 public:
  Query(const Call& call, Mesh& mesh);

  /// The waypoints last until the next path.
  std::pair<tumult_path, std::span<const Vec3>> path(const Vec3& from, const Vec3& to, std::uint32_t most) const;
  bool connected(const Vec3& from, const Vec3& to) const { return connected(start_at(from), locate(to, mesh_.reach_)); }
  bool walkable(const Vec3& position) const;
  std::optional<Vec3> nearest(const Vec3& position, float reach, const Vec3* from) const;
  bool straight(const Vec3& from, const Vec3& to) const;
  Vec3 slide(const Vec3& from, const Vec3& to) const;

 private:
  bool is_open(const Polygon& polygon) const { return !polygon.is_disabled && !mesh_.locks_.is_locked(polygon.door); }
  Footing locate(const Vec3& position, const Vec3& reach) const;
  Footing start_at(const Vec3& position) const;
  bool connected(const Footing& from, const Footing& to) const;
  tumult_path list_waypoints(int count) const;

  const Mesh& mesh_;
  Scratch& scratch_;
};

}  // namespace tumult::navmesh
