// The navigation mesh as a running world has it, and the questions about walking that it answers.
//
// Every tile stays in Detour's mesh. A polygon in a locked door or in a tile that is not loaded only loses the flag
// that queries look for. Taking tiles out and putting them back would reorder their links, and then the path that wins
// a tie would depend on history, which a save does not hold.
#pragma once

#include <DetourNavMeshQuery.h>

#include <mutex>
#include <optional>
#include <set>

#include "tiles.hpp"

namespace tumult::navmesh {

inline constexpr std::uint32_t no_door = UINT32_MAX;

/// A tile's x and z.
using TileKey = std::array<std::int32_t, 2>;

class Mesh {
 public:
  /// One polygon of the ground, for those who draw or sample it.
  struct Polygon {
    dtPolyRef reference = 0;
    TileKey tile{};
    std::vector<Vec3> corners;
    std::uint32_t door = no_door;
    float cost = 1;
  };

  Mesh(const Setup& setup, const MeshContent& content, const LevelTables& tables);

  // What never changes.

  const Box& bounds() const { return bounds_; }
  const std::vector<Polygon>& polygons() const { return polygons_; }
  /// Calls `visit(const Polygon&)` for each whose bounds overlap a box, in no set order.
  template <class Visit>
  void each_over(const Box& box, Visit&& visit) const {
    polygon_tree_.each_over(box, [&](std::uint32_t index) { visit(polygons_[index]); });
  }
  /// A polygon's nearest point, which has the ground's true height.
  Vec3 nearest_on(const Polygon& polygon, const Vec3& position) const;
  /// The ground under a position, whatever is locked or loaded.
  std::optional<Vec3> ground_at(const Vec3& position) const;
  /// The door that holds a position. Its threshold is not in it, since paths that pass by may turn there.
  std::uint32_t door_at(const Vec3& position) const;

  // Tiles. These are for serial calls.

  const std::set<TileKey>& unloaded() const { return unloaded_; }
  void set_unloaded(std::set<TileKey> tiles);
  std::uint64_t revision() const { return revision_; }

  /// Asks about the mesh as it is in one call. navigation.h says what each function means.
  class Query;

 private:
  struct Scratch {
    std::unique_ptr<dtNavMeshQuery, decltype(&dtFreeNavMeshQuery)> query{nullptr, dtFreeNavMeshQuery};
    std::vector<dtPolyRef> corridor;
    std::vector<Vec3> points;
    std::vector<unsigned char> point_flags;
    std::vector<dtPolyRef> point_polygons;
    std::vector<Vec3> waypoints;
    std::vector<std::uint32_t> islands;
    std::vector<bool> seen;
  };

  void list_polygons();
  void mark_places(const Setup& setup);
  void check_links(const Setup& setup) const;
  void set_flags();
  void find_islands();
  template <class Visit>
  void each_beside(dtPolyRef reference, Visit&& visit) const;
  /// Null for a link.
  const Polygon* polygon_of(dtPolyRef reference) const;
  bool is_open(const Polygon& polygon) const;
  /// The nearest polygon within reach of a position for which `suits(Polygon)`, or null; and the point on it.
  template <class Suits>
  std::pair<const Polygon*, Vec3> nearest_polygon(const Vec3& position, const Vec3& reach, const Suits& suits) const {
    const Box around = grown({position, position}, reach);
    std::pair<const Polygon*, Vec3> best{};
    float least = std::numeric_limits<float>::infinity();
    each_over(around, [&](const Polygon& polygon) {
      if (!suits(polygon)) return;
      const Vec3 point = nearest_on(polygon, position);
      const float squared = distance_squared(point, position);
      if (!holds(around, point) || std::pair(squared, &polygon) >= std::pair(least, best.first)) return;
      best = {&polygon, point};
      least = squared;
    });
    return best;
  }

  const MeshContent& content_;
  const LevelTables& tables_;
  MeshPointer mesh_{nullptr, dtFreeNavMesh};
  std::unique_ptr<dtNavMeshQuery, decltype(&dtFreeNavMeshQuery)> reader_{dtAllocNavMeshQuery(), dtFreeNavMeshQuery};
  dtQueryFilter filter_;
  Vec3 reach_{};  ///< How far from the mesh a position may be and still be on it: the mesh stops short of walls.
  Box bounds_ = empty_box;
  std::vector<Polygon> polygons_;
  std::vector<std::uint32_t> first_polygon_;  ///< By tile, with one more.
  std::vector<bool> is_disabled_;             ///< By polygon: the game baked it with no flags.
  BoxTree polygon_tree_;
  BoxTree door_tree_;
  PerWorker<Scratch> scratch_;

  std::set<TileKey> unloaded_;
  std::uint64_t revision_ = 0;
  std::uint64_t hash_ = 0;

  // Brought up to date by the first call that finds them stale. Whatever makes them so runs alone.
  std::mutex turn_;
  LockWatch locks_;
  bool is_stale_ = true;
  std::vector<std::uint32_t> island_of_;               ///< By polygon: open ground that hangs together with no link.
  std::vector<std::vector<std::uint32_t>> linked_to_;  ///< By island.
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
  struct Footing {
    dtPolyRef polygon = 0;
    Vec3 point{};
  };

  Footing locate(const Vec3& position, const Vec3& reach) const;
  Footing start_at(const Vec3& position) const;
  std::uint32_t island_of(dtPolyRef reference) const;
  bool connected(const Footing& from, const Footing& to) const;
  tumult_path list_waypoints(int count) const;

  const Mesh& mesh_;
  Scratch& scratch_;
};

}  // namespace tumult::navmesh
