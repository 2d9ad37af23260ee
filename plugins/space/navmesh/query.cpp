// Paths, reachability and steps on the mesh, through Detour.
#include "mesh.hpp"

namespace tumult::navmesh {
namespace {

constexpr std::size_t most_search_nodes = 65'535;  ///< Detour's limit.

}  // namespace

Mesh::Query::Query(const Call& call, Mesh& mesh) : mesh_(mesh), scratch_(mesh.scratch_[call]) {
  // A polygon may be entered from each side of its tile, with a node for each. So a search runs out of nodes only at
  // Detour's limit, however many a worker has kept.
  const std::size_t needed = std::min(4 * mesh.polygon_count_ + 64, most_search_nodes);
  const std::size_t kept = scratch_.corridor.size();
  if (std::exchange(scratch_.generation, mesh.generation_) != mesh.generation_ || kept < needed) {
    const std::size_t nodes = kept < needed ? std::clamp(2 * kept, needed, most_search_nodes) : kept;
    scratch_.query->init(mesh.mesh_.get(), static_cast<int>(nodes));
    scratch_.corridor.resize(nodes);
    scratch_.points.resize(nodes);
    scratch_.point_flags.resize(nodes);
    scratch_.point_polygons.resize(nodes);
  }
  mesh.locks_.update(
      call, [&](std::uint32_t door) { mesh.follow_lock(door); }, [&] { mesh.islands_.settle(); });
}

Mesh::Footing Mesh::Query::locate(const Vec3& position, const Vec3& reach) const {
  return mesh_.nearest_polygon(position, reach, [this](const Polygon& polygon) { return is_open(polygon); });
}

// Someone on whom a door was locked may still step out of it.
Mesh::Footing Mesh::Query::start_at(const Vec3& position) const {
  const Footing found = locate(position, mesh_.reach_);
  if (found.polygon != nullptr) return found;
  const std::uint32_t door = mesh_.door_at(position);
  if (door == no_door) return {};
  const Box& box = mesh_.content_.places[mesh_.content_.first_door + door].box;
  const float across = std::min(box.high[0] - box.low[0], box.high[2] - box.low[2]) + mesh_.reach_[0];
  return locate(position, {across, mesh_.reach_[1], across});
}

bool Mesh::Query::connected(const Footing& from, const Footing& to) const {
  return from.polygon != nullptr && to.polygon != nullptr &&
         mesh_.islands_.connected(from.polygon->reference, to.polygon->reference, scratch_.islands);
}

bool Mesh::Query::walkable(const Vec3& position) const {
  return locate(position, mesh_.reach_).polygon != nullptr && !mesh_.locks_.is_locked(mesh_.door_at(position));
}

std::pair<tumult_path, std::span<const Vec3>> Mesh::Query::path(const Vec3& from, const Vec3& to,
                                                                std::uint32_t most) const {
  constexpr tumult_path no_way{-1, 0, 0};
  const Footing start = start_at(from);
  const Footing goal = locate(to, mesh_.reach_);
  if (!connected(start, goal)) return {no_way, {}};
  const dtNavMeshQuery& query = *scratch_.query;
  const auto room = static_cast<int>(scratch_.corridor.size());
  int polygons = 0;
  query.findPath(start.polygon->reference, goal.polygon->reference, start.point.data(), goal.point.data(),
                 &mesh_.filter_, scratch_.corridor.data(), &polygons, room);
  if (polygons == 0) return {no_way, {}};
  const bool is_whole = scratch_.corridor[polygons - 1] == goal.polygon->reference;
  int points = 0;
  const int options = mesh_.content_.first_door < mesh_.content_.places.size() ? DT_STRAIGHTPATH_AREA_CROSSINGS : 0;
  query.findStraightPath(start.point.data(), goal.point.data(), scratch_.corridor.data(), polygons,
                         scratch_.points[0].data(), scratch_.point_flags.data(), scratch_.point_polygons.data(),
                         &points, room, options);
  if (points == 0) return {no_way, {}};
  tumult_path path = list_waypoints(points);
  if (!is_whole) {
    // The search ran out of nodes. Its best start serves whoever will ask again before reaching the end of it.
    if (path.waypoints <= most) return {no_way, {}};
    path.length += distance(scratch_.waypoints.back(), goal.point);
  }
  return {path, scratch_.waypoints};
}

// Detour gives the points at which a path enters and leaves a door. One between them is in it.
tumult_path Mesh::Query::list_waypoints(int count) const {
  std::vector<Vec3>& waypoints = scratch_.waypoints;
  waypoints.clear();
  tumult_path path{};
  std::uint32_t last_door = no_door;
  for (int index = 0; index + 1 < count; ++index) {
    const Vec3& from = scratch_.points[index];
    const Vec3& to = scratch_.points[index + 1];
    const float leg = distance(from, to);
    path.length += leg;
    const Polygon* entered =
        scratch_.point_polygons[index] != 0 ? mesh_.polygon_of(scratch_.point_polygons[index]) : nullptr;
    if ((scratch_.point_flags[index] & DT_STRAIGHTPATH_OFFMESH_CONNECTION) != 0) {
      // A walker may stand a little off the start of a link that is its first leg.
      if (index == 0) waypoints.push_back(from);
      if (waypoints.size() < 64) path.links |= std::uint64_t{1} << waypoints.size();
    } else if (entered != nullptr && entered->door != no_door && entered->door != last_door && leg > 0.1F) {
      waypoints.push_back(part_way(from, to, 0.5F));
      last_door = entered->door;
    }
    waypoints.push_back(to);
  }
  if (waypoints.empty()) waypoints.push_back(scratch_.points[0]);
  path.waypoints = static_cast<std::uint32_t>(waypoints.size());
  return path;
}

std::optional<Vec3> Mesh::Query::nearest(const Vec3& position, float reach, const Vec3* from) const {
  const Footing start = from != nullptr ? start_at(*from) : Footing{};
  const auto suits = [&](const Footing& footing) {
    return footing.polygon != nullptr && (from == nullptr || connected(start, footing));
  };
  const float near_by = std::min(reach, mesh_.reach_[0]);
  if (const Footing under = locate(position, {near_by, std::min(reach, mesh_.reach_[1]), near_by}); suits(under))
    return under.point;
  reach = std::min(reach, 8 * furthest_coordinate);
  const auto [polygon, point] = mesh_.nearest_polygon(position, {reach, reach, reach}, [&](const Polygon& each) {
    return is_open(each) && suits({&each, {}});
  });
  return polygon != nullptr ? std::optional(point) : std::nullopt;
}

bool Mesh::Query::straight(const Vec3& from, const Vec3& to) const {
  const Footing start = locate(from, mesh_.reach_);
  const Footing end = locate(to, mesh_.reach_);
  if (start.polygon == nullptr || end.polygon == nullptr) return false;
  // Waypoints lie on the mesh's very edge, where a ray would graze the wall. So both ends are drawn in a little.
  const auto drawn_in = [](const Footing& footing) {
    const std::vector<Vec3>& corners = footing.polygon->corners;
    const Vec3 inside = part_way(corners[0], part_way(corners[1], corners[2], 0.5F), 0.6F);
    return part_way(footing.point, inside, std::min(1.0F, 0.01F / std::max(distance(footing.point, inside), 1e-6F)));
  };
  float share = 0;
  Vec3 normal{};
  int count = 0;
  scratch_.query->raycast(start.polygon->reference, drawn_in(start).data(), drawn_in(end).data(), &mesh_.filter_,
                          &share, normal.data(), scratch_.corridor.data(), &count,
                          static_cast<int>(scratch_.corridor.size()));
  // A ray knows no height, so it may have ended on another storey.
  if (share < 1 || count == 0) return false;
  if (std::abs(mesh_.nearest_on(*mesh_.polygon_of(scratch_.corridor[count - 1]), end.point)[1] - end.point[1]) >
      mesh_.reach_[1])
    return false;
  const Polygon& first = *start.polygon;
  const Polygon& last = *end.polygon;
  return std::all_of(scratch_.corridor.begin(), scratch_.corridor.begin() + count, [&](dtPolyRef reference) {
    const Polygon& polygon = *mesh_.polygon_of(reference);
    return polygon.cost <= std::max(first.cost, last.cost) &&
           (polygon.door == no_door || polygon.door == first.door || polygon.door == last.door);
  });
}

Vec3 Mesh::Query::slide(const Vec3& from, const Vec3& to) const {
  const Footing start = start_at(from);
  if (start.polygon == nullptr) return from;
  Vec3 end = start.point;
  int count = 0;
  scratch_.query->moveAlongSurface(start.polygon->reference, start.point.data(), to.data(), &mesh_.filter_, end.data(),
                                   scratch_.corridor.data(), &count, static_cast<int>(scratch_.corridor.size()));
  const Polygon* last = count > 0 ? mesh_.polygon_of(scratch_.corridor[count - 1]) : nullptr;
  if (last != nullptr) end[1] = mesh_.nearest_on(*last, end)[1];
  return end;
}

}  // namespace tumult::navmesh
