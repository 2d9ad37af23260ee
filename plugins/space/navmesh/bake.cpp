// Bakes a level's triangles into tiles, by Recast's usual passes: voxels, regions, contours and polygons.
#include <DetourAlloc.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <tumult/math.hpp>

#include "portable.hpp"
#include "solids.hpp"
#include "tiles.hpp"

namespace tumult::navmesh {
namespace {

constexpr float voxel_height = 0.05F;
constexpr double most_voxel_columns = 1 << 28;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

class TileBaker {
 public:
  explicit TileBaker(const MeshContent& content) : content_(content), tiling_(content), solids_(content) {
    std::vector<Box> boxes;
    for (const NamedBox& place : content.places) boxes.push_back(place.box);
    places_ = BoxTree(boxes);
    for (const OffMeshLink& link : content.links) {
      link_ends_.insert(link_ends_.end(), {link.from, link.to});
      link_directions_.push_back(link.both_ways ? DT_OFFMESH_CON_BIDIR : 0);
      link_ids_.push_back(static_cast<unsigned>(link_ids_.size()));
    }
  }

  TileSet bake_all() {
    const float side = static_cast<float>(tiling_.voxels) * content_.voxel;
    TileSet set{{content_.geometry.bounds.low, {side, side}}, {}};
    for (int z = 0; z < tiling_.deep; ++z) {
      for (int x = 0; x < tiling_.across; ++x) {
        Box box = content_.geometry.bounds;
        box.low = {box.low[0] + static_cast<float>(x) * side, box.low[1] - voxel_height / 2,
                   box.low[2] + static_cast<float>(z) * side};
        box.high = {box.low[0] + side, box.high[1] + content_.height, box.low[2] + side};
        const float margin = static_cast<float>(border_) * content_.voxel;
        if (std::string tile = bake_tile(x, z, grown(box, {margin, 0, margin})); !tile.empty())
          set.tiles.push_back(std::move(tile));
      }
    }
    return set;
  }

 private:
  void succeed(bool done, const char* pass) const {
    if (!done)
      throw Error(content_.file.place(),
                  join("Recast could not make a tile's ", pass, ": try a smaller `tile`, or a larger `voxel`"));
  }

  std::string bake_tile(int x, int z, const Box& box) {
    std::vector<std::uint32_t> triangles;
    content_.geometry.tree.each_over(box, [&](std::uint32_t triangle) { triangles.push_back(triangle); });
    if (triangles.empty()) return {};
    std::ranges::sort(triangles);
    const Owned<rcCompactHeightfield> ground = find_ground(box, triangles);
    if (!solids_.empty()) clear_solids(*ground);
    cut_out_places(box, *ground);

    constexpr int smallest_island = 16;  // Voxels, as are the next two.
    constexpr int smallest_region = 400;
    constexpr float contour_error = 1;
    succeed(rcBuildDistanceField(&context_, *ground) &&
                rcBuildRegions(&context_, *ground, border_, smallest_island, smallest_region),
            "regions");
    succeed(split_regions_with_holes(*ground), "regions");
    const Owned<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
    succeed(rcBuildContours(&context_, *ground, contour_error, tiling_.voxels / 2, *contours), "contours");
    if (contours->nconts == 0) return {};
    const Owned<rcPolyMesh> polygons(rcAllocPolyMesh(), rcFreePolyMesh);
    const Owned<rcPolyMeshDetail> heights(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    succeed(rcBuildPolyMesh(&context_, *contours, DT_VERTS_PER_POLYGON, *polygons), "polygons");
    // Recast seeks a height only this many voxels away, and otherwise puts a spike of 3 km in the polygon. An edge that
    // strays by the whole error, and then lies on a voxel's far side, is further off than that.
    polygons->maxEdgeError += 2;
    succeed(rcBuildPolyMeshDetail(&context_, *polygons, *ground, 6 * content_.voxel, 2 * voxel_height, *heights),
            "heights");
    return polygons->npolys > 0 ? pack(x, z, *polygons, *heights) : std::string();
  }

  // A face counts from both sides, since files come with either winding.
  Owned<rcCompactHeightfield> find_ground(const Box& box, const std::vector<std::uint32_t>& triangles) {
    const int side = tiling_.voxels + 2 * border_;
    const Owned<rcHeightfield> solid(rcAllocHeightfield(), rcFreeHeightField);
    succeed(rcCreateHeightfield(&context_, *solid, side, side, box.low.data(), box.high.data(), content_.voxel,
                                voxel_height),
            "voxels");
    const auto least_upright = static_cast<float>(math::cos(content_.slope * math::pi / 180) - 1e-4);
    for (const std::uint32_t index : triangles) {
      const Triangle& corners = content_.geometry.triangles[index];
      const Vec3 normal = normal_of(corners);
      const unsigned char area =
          std::abs(normal[1]) > least_upright * std::sqrt(dot(normal, normal)) ? RC_WALKABLE_AREA : RC_NULL_AREA;
      succeed(
          rcRasterizeTriangle(&context_, corners[0].data(), corners[1].data(), corners[2].data(), area, *solid, climb_),
          "voxels");
    }
    rcFilterLowHangingWalkableObstacles(&context_, climb_, *solid);
    rcFilterLedgeSpans(&context_, headroom_, climb_, *solid);
    rcFilterWalkableLowHeightSpans(&context_, headroom_, *solid);
    Owned<rcCompactHeightfield> ground(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    succeed(rcBuildCompactHeightfield(&context_, headroom_, climb_, *solid, *ground) &&
                rcErodeWalkableArea(&context_, clearance_, *ground),
            "ground");
    return ground;
  }

  void clear_solids(rcCompactHeightfield& ground) const {
    for (int column = 0; column < ground.width * ground.height; ++column) {
      const int x = column % ground.width;
      const int z = column / ground.width;
      const rcCompactCell& cell = ground.cells[column];
      for (unsigned span = cell.index; span < unsigned{cell.index} + cell.count; ++span) {
        const Vec3 waist{ground.bmin[0] + (static_cast<float>(x) + 0.5F) * ground.cs,
                         ground.bmin[1] + static_cast<float>(ground.spans[span].y) * ground.ch + content_.height / 2,
                         ground.bmin[2] + (static_cast<float>(z) + 0.5F) * ground.cs};
        if (ground.areas[span] != RC_NULL_AREA && solids_.holds(waist)) ground.areas[span] = RC_NULL_AREA;
      }
    }
  }

  // Recast ends polygons where the area id changes, so each box gets an id of its own, as far as there are ids.
  // Smaller boxes are cut later, and doors last.
  void cut_out_places(const Box& box, rcCompactHeightfield& ground) {
    std::vector<std::uint32_t> cut;
    places_.each_over(box, [&](std::uint32_t place) {
      if (place >= content_.first_door || content_.places[place].given["cost"]) cut.push_back(place);
    });
    const auto order = [&](std::uint32_t place) {
      const Vec3 size = offset_to(content_.places[place].box.low, content_.places[place].box.high);
      return std::tuple(place >= content_.first_door, -size[0] * size[2], place);
    };
    std::ranges::sort(cut, {}, order);
    for (std::size_t index = 0; index < cut.size(); ++index) {
      // Recast takes every voxel that the box touches, and we want those whose middles it holds.
      const Box inner = grown(content_.places[cut[index]].box, {-content_.voxel / 2, 0, -content_.voxel / 2});
      rcMarkBoxArea(&context_, inner.low.data(), inner.high.data(),
                    static_cast<unsigned char>(1 + index % (RC_WALKABLE_AREA - 1)), ground);
    }
  }

  std::string pack(int x, int z, rcPolyMesh& polygons, rcPolyMeshDetail& heights) const {
    std::fill_n(polygons.flags, polygons.npolys, 1);
    std::fill_n(polygons.areas, polygons.npolys, 0);
    // Recast rounds the ground up to a voxel's top, and lifts the detailed heights by one more.
    for (int vertex = 0; vertex < heights.nverts; ++vertex) heights.verts[3 * vertex + 1] -= 1.5F * voxel_height;
    const std::size_t links = link_ids_.size();
    const std::vector<float> link_radii(links, content_.radius + 0.5F);
    const std::vector<unsigned short> link_flags(links, 1);
    const std::vector<unsigned char> link_areas(links, 0);
    dtNavMeshCreateParams params{};
    params.verts = polygons.verts;
    params.vertCount = polygons.nverts;
    params.polys = polygons.polys;
    params.polyFlags = polygons.flags;
    params.polyAreas = polygons.areas;
    params.polyCount = polygons.npolys;
    params.nvp = polygons.nvp;
    params.detailMeshes = heights.meshes;
    params.detailVerts = heights.verts;
    params.detailVertsCount = heights.nverts;
    params.detailTris = heights.tris;
    params.detailTriCount = heights.ntris;
    params.offMeshConVerts = reinterpret_cast<const float*>(link_ends_.data());
    params.offMeshConRad = link_radii.data();
    params.offMeshConFlags = link_flags.data();
    params.offMeshConAreas = link_areas.data();
    params.offMeshConDir = link_directions_.data();
    params.offMeshConUserID = link_ids_.data();
    params.offMeshConCount = static_cast<int>(links);
    params.tileX = x;
    params.tileY = z;
    std::copy_n(polygons.bmin, 3, params.bmin);
    std::copy_n(polygons.bmax, 3, params.bmax);
    params.bmin[1] -= voxel_height / 2;
    params.walkableHeight = content_.height;
    params.walkableRadius = content_.radius;
    params.walkableClimb = std::max(content_.step, 2 * voxel_height);
    params.cs = content_.voxel;
    params.ch = voxel_height;
    params.buildBvTree = true;
    unsigned char* data = nullptr;
    int size = 0;
    succeed(dtCreateNavMeshData(&params, &data, &size), "data");
    const std::unique_ptr<unsigned char, decltype(&dtFree)> owned(data, dtFree);
    rebuild_box_tree({data, static_cast<std::size_t>(size)});
    return {reinterpret_cast<const char*>(data), static_cast<std::size_t>(size)};
  }

  const MeshContent& content_;
  Tiling tiling_;
  Solids solids_;
  rcContext context_{false};
  // In voxels.
  int clearance_ = static_cast<int>(std::ceil(content_.radius / content_.voxel - 1e-3F));
  int border_ = clearance_ + 3;
  int headroom_ = std::max(3, static_cast<int>(std::ceil(content_.height / voxel_height - 1e-3F)));
  int climb_ = static_cast<int>(content_.step / voxel_height + 1e-3F);
  BoxTree places_;
  std::vector<Vec3> link_ends_;
  std::vector<unsigned char> link_directions_;
  std::vector<unsigned> link_ids_;
};

}  // namespace

Tiling::Tiling(const MeshContent& content) : voxels(static_cast<int>(std::lround(content.tile / content.voxel))) {
  const Place place = content.file.place();
  const Vec3 extent = offset_to(content.geometry.bounds.low, content.geometry.bounds.high);
  if (voxels < 16 || voxels > 1024) throw Error(place, "a `tile` must be from 16 to 1024 times the `voxel`");
  if (content.radius > 100 * content.voxel) throw Error(place, "the `radius` may be at most 100 times the `voxel`");
  if (extent[1] + content.height > voxel_height * RC_SPAN_MAX_HEIGHT)
    throw Error(place, "a level may be at most 400 m high: is it in metres?");
  const auto count = [&](float metres) {
    return std::floor(metres / (static_cast<double>(content.voxel) * voxels)) + 1;
  };
  if (count(extent[0]) * count(extent[2]) * voxels * voxels > most_voxel_columns) {
    throw Error(place, join("a level of ", Json().value(extent[0]).text(), " m by ", Json().value(extent[2]).text(),
                            " m needs a larger `voxel`, to cover at most 268 million of them"));
  }
  across = static_cast<int>(count(extent[0]));
  deep = static_cast<int>(count(extent[2]));
}

TileSet bake(const MeshContent& content) { return TileBaker(content).bake_all(); }

}  // namespace tumult::navmesh
