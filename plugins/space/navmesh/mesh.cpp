// Readies a navigation mesh, and keeps its flags and islands in step with locks and tiles.
#include "mesh.hpp"

#include <charconv>

namespace tumult::navmesh {
namespace {

constexpr unsigned short open_flag = 1;
constexpr std::uint32_t no_island = UINT32_MAX;

Vec3 centroid_of(const Mesh::Polygon& polygon) {
  Vec3 middle{};
  float count = 0;
  for (const Vec3& corner : polygon.corners) middle = part_way(middle, corner, 1 / ++count);
  return middle;
}

}  // namespace

Mesh::Mesh(const Setup& setup, const MeshContent& content, const LevelTables& tables)
    : content_(content), tables_(tables), scratch_(setup) {
  const Value source = content.baked ? content.baked : content.file;
  const std::string_view bytes = content.baked ? setup.read_bytes(content.baked) : std::string_view();
  if (content.baked ? bytes.data() == nullptr : content.geometry.triangles.empty()) return;
  const TileSet set = content.baked ? read_tiles(bytes, source.place()) : bake_or_recall(content);
  mesh_ = assemble(set, source.place());
  reader_->init(mesh_.get(), 1);
  filter_.setIncludeFlags(open_flag);
  const float margin = content.radius + 3 * content.voxel;
  reach_ = {margin, std::max(content.height / 2, content.step), margin};
  list_polygons();
  mark_places(setup);
  check_links(setup);
  for (const Polygon& polygon : polygons_) {
    const std::string_view corners(reinterpret_cast<const char*>(polygon.corners.data()),
                                   polygon.corners.size() * sizeof(Vec3));
    hash_ += static_cast<std::uint64_t>(symbol(corners)) * static_cast<std::uint64_t>(polygon.cost * 100);
  }
  revision_ = hash_;
}

void Mesh::list_polygons() {
  const dtNavMesh& mesh = *mesh_;
  std::vector<Box> boxes;
  for (int index = 0; index < mesh.getMaxTiles(); ++index) {
    const dtMeshTile& tile = *mesh.getTile(index);
    first_polygon_.push_back(static_cast<std::uint32_t>(polygons_.size()));
    for (int number = 0; number < tile.header->polyCount; ++number) {
      const dtPoly& given = tile.polys[number];
      const dtPolyRef reference = mesh.getPolyRefBase(&tile) | static_cast<dtPolyRef>(number);
      if (number >= tile.header->offMeshBase) {
        mesh_->setPolyFlags(reference, given.flags != 0 ? open_flag : 0);
        continue;
      }
      Polygon& polygon = polygons_.emplace_back(Polygon{reference, {tile.header->x, tile.header->y}, {}});
      is_disabled_.push_back(given.flags == 0);
      const auto vertex = [](const float* floats, std::size_t at) {
        return Vec3{floats[3 * at], floats[3 * at + 1], floats[3 * at + 2]};
      };
      Box& box = boxes.emplace_back(empty_box);
      for (int corner = 0; corner < given.vertCount; ++corner)
        add_to(box, polygon.corners.emplace_back(vertex(tile.verts, given.verts[corner])));
      const dtPolyDetail& detail = tile.detailMeshes[number];
      for (unsigned at = 0; at < detail.vertCount; ++at) add_to(box, vertex(tile.detailVerts, detail.vertBase + at));
      add_to(bounds_, box.low);
      add_to(bounds_, box.high);
    }
  }
  first_polygon_.push_back(static_cast<std::uint32_t>(polygons_.size()));
  polygon_tree_ = BoxTree(boxes);
}

// A polygon is in whichever boxes hold its middle. Detour has a cost for each of 64 area ids, so each pair of a cost
// and of being in a door or not takes one.
void Mesh::mark_places(const Setup& setup) {
  std::array<float, DT_MAX_AREAS> baked_costs{};
  baked_costs.fill(1);
  for (const Value cost : content_.costs) {
    std::size_t id = baked_costs.size();
    const auto parsed = std::from_chars(cost.key().data(), cost.key().data() + cost.key().size(), id);
    if (*parsed.ptr != '\0' || id >= baked_costs.size())
      throw Error(cost.key_place(), "an area id is a number from 0 to 63");
    baked_costs[id] = cost.real();
  }
  std::vector<Box> boxes;
  for (const NamedBox& place : content_.places) boxes.push_back(place.box);
  const BoxTree places(boxes);
  std::vector<bool> has_ground(boxes.size());
  std::vector<std::pair<float, bool>> kinds{{1, false}};
  for (Polygon& polygon : polygons_) {
    unsigned char baked_id = 0;
    mesh_->getPolyArea(polygon.reference, &baked_id);
    polygon.cost = baked_costs[baked_id];
    const Vec3 middle = nearest_on(polygon, centroid_of(polygon));
    std::pair smallest(std::numeric_limits<float>::max(), no_door);
    places.each_over({middle, middle}, [&](std::uint32_t place) {
      has_ground[place] = true;
      if (place >= content_.first_door)
        polygon.door = std::min(polygon.door, static_cast<std::uint32_t>(place - content_.first_door));
      const Vec3 size = offset_to(boxes[place].low, boxes[place].high);
      if (content_.places[place].given["cost"]) smallest = std::min(smallest, {size[0] * size[2], place});
    });
    if (smallest.second != no_door) polygon.cost = content_.places[smallest.second].given["cost"].real();
    const std::pair kind(polygon.cost, polygon.door != no_door);
    const auto id = std::ranges::find(kinds, kind) - kinds.begin();
    if (id == std::ssize(kinds)) kinds.push_back(kind);
    if (id == DT_MAX_AREAS) throw Error(setup.config().place(), "a mesh may have at most 32 different costs");
    mesh_->setPolyArea(polygon.reference, static_cast<unsigned char>(id));
  }
  // Detour's estimate holds only if nothing costs less than 1.
  const float least = std::ranges::min(kinds).first;
  for (std::size_t id = 0; id < kinds.size(); ++id) filter_.setAreaCost(static_cast<int>(id), kinds[id].first / least);
  for (std::size_t place = 0; place < boxes.size(); ++place) {
    const Value given = content_.places[place].given;
    if (has_ground[place] || (place < content_.first_door && !given["cost"])) continue;
    setup.error(given.key_place(), join("the box of ", backquoted(given.key()), " holds no polygon of the mesh"));
  }
  boxes.erase(boxes.begin(), boxes.begin() + static_cast<std::ptrdiff_t>(content_.first_door));
  door_tree_ = BoxTree(boxes);
}

template <class Visit>
void Mesh::each_beside(dtPolyRef reference, Visit&& visit) const {
  const dtMeshTile* tile = nullptr;
  const dtPoly* polygon = nullptr;
  mesh_->getTileAndPolyByRefUnsafe(reference, &tile, &polygon);
  for (unsigned link = polygon->firstLink; link != DT_NULL_LINK; link = tile->links[link].next)
    visit(tile->links[link].ref);
}

void Mesh::check_links(const Setup& setup) const {
  const dtNavMesh& mesh = *mesh_;
  std::vector<int> ends(content_.links.size());
  for (int index = 0; index < mesh.getMaxTiles(); ++index) {
    const dtMeshTile& tile = *mesh.getTile(index);
    for (const dtOffMeshConnection& link : std::span(tile.offMeshCons, tile.header->offMeshConCount)) {
      const dtPolyRef reference = mesh.getPolyRefBase(&tile) | link.poly;
      mesh_->setPolyArea(reference, 0);
      if (link.userId < ends.size()) each_beside(reference, [&](dtPolyRef) { ++ends[link.userId]; });
    }
  }
  for (std::size_t link = 0; link < ends.size(); ++link) {
    const Value given = content_.links[link].given;
    if (ends[link] >= 2) continue;
    setup.error(given.key_place(), join("the link ", backquoted(given.key()),
                                        " needs both ends on the ground, and at most one `tile` apart"));
  }
}

const Mesh::Polygon* Mesh::polygon_of(dtPolyRef reference) const {
  const unsigned tile = mesh_->decodePolyIdTile(reference);
  const std::uint32_t index = first_polygon_[tile] + mesh_->decodePolyIdPoly(reference);
  return index < first_polygon_[tile + 1] ? &polygons_[index] : nullptr;
}

Vec3 Mesh::nearest_on(const Polygon& polygon, const Vec3& position) const {
  Vec3 point = polygon.corners[0];
  reader_->closestPointOnPoly(polygon.reference, position.data(), point.data(), nullptr);
  return point;
}

std::optional<Vec3> Mesh::ground_at(const Vec3& position) const {
  const auto [polygon, point] = nearest_polygon(position, reach_, [](const Polygon&) { return true; });
  return polygon != nullptr ? std::optional(point) : std::nullopt;
}

std::uint32_t Mesh::door_at(const Vec3& position) const {
  bool is_near = false;
  door_tree_.each_over(grown({position, position}, reach_), [&](std::uint32_t) { is_near = true; });
  if (!is_near) return no_door;
  const Polygon* under = nearest_polygon(position, reach_, [](const Polygon&) { return true; }).first;
  constexpr float threshold = 0.02F;
  const auto is_plain = [](const Polygon& polygon) { return polygon.door == no_door; };
  return under == nullptr || nearest_polygon(position, {threshold, reach_[1], threshold}, is_plain).first != nullptr
             ? no_door
             : under->door;
}

void Mesh::set_unloaded(std::set<TileKey> tiles) {
  if (tiles == unloaded_) return;
  unloaded_ = std::move(tiles);
  is_stale_ = true;
  revision_ = hash_;
  for (const TileKey& tile : unloaded_)
    revision_ = (revision_ ^ static_cast<std::uint32_t>(tile[0] * 131'101LL + tile[1])) * 0x100000001b3U + 1;
}

bool Mesh::is_open(const Polygon& polygon) const {
  return !is_disabled_[&polygon - polygons_.data()] && !locks_.is_locked(polygon.door) &&
         !unloaded_.contains(polygon.tile);
}

void Mesh::set_flags() {
  for (const Polygon& polygon : polygons_) mesh_->setPolyFlags(polygon.reference, is_open(polygon) ? open_flag : 0);
}

void Mesh::find_islands() {
  const auto has_flag = [this](dtPolyRef reference) {
    unsigned short flags = 0;
    mesh_->getPolyFlags(reference, &flags);
    return flags != 0;
  };
  island_of_.assign(polygons_.size(), no_island);
  std::vector<std::pair<std::uint32_t, dtPolyRef>> links;
  std::vector<dtPolyRef> flood;
  std::uint32_t islands = 0;
  const auto reach = [&](dtPolyRef reference) {
    if (!has_flag(reference)) return;
    const Polygon* polygon = polygon_of(reference);
    if (polygon == nullptr) {
      links.emplace_back(islands, reference);
    } else if (std::uint32_t& island = island_of_[polygon - polygons_.data()]; island == no_island) {
      island = islands;
      flood.push_back(reference);
    }
  };
  for (const Polygon& first : polygons_) {
    flood.clear();
    reach(first.reference);
    // NOLINTNEXTLINE(modernize-loop-convert): the flood grows meanwhile.
    for (std::size_t next = 0; next < flood.size(); ++next) each_beside(flood[next], reach);
    islands += flood.empty() ? 0 : 1;
  }
  linked_to_.assign(islands, {});
  for (const auto& link : links) {
    each_beside(link.second, [&](dtPolyRef end) {
      const Polygon* polygon = polygon_of(end);
      if (polygon != nullptr && has_flag(end)) linked_to_[link.first].push_back(island_of_[polygon - polygons_.data()]);
    });
  }
}

}  // namespace tumult::navmesh
