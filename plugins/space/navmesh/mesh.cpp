// Puts tiles into Detour's mesh and takes them out, and keeps what we know of them in step.
#include "mesh.hpp"

#include <DetourAlloc.h>

#include <bit>
#include <set>

namespace tumult::navmesh {
namespace {

Vec3 centroid_of(const Mesh::Polygon& polygon) {
  Vec3 middle{};
  float count = 0;
  for (const Vec3& corner : polygon.corners) middle = part_way(middle, corner, 1 / ++count);
  return middle;
}

Vec3 vertex_at(const float* floats, std::size_t at) { return {floats[3 * at], floats[3 * at + 1], floats[3 * at + 2]}; }

}  // namespace

Mesh::Mesh(const Setup& setup, const MeshContent& content, const LevelTables& tables)
    : content_(content), surfaces_(content), locks_(tables), scratch_(setup) {
  const Place place = (content.baked ? content.baked : content.file).place();
  const std::string_view bytes = content.baked ? setup.read_bytes(content.baked) : std::string_view();
  was_read_ = !content.lacks_geometry() && (content.baked ? bytes.data() != nullptr : static_cast<bool>(content.file));
  if (!was_read_) return;
  TileSet set = content.baked ? read_tiles(bytes, place) : bake_or_recall(setup, content);
  if (set.tiles.empty() && !(content.baked && content.streamed)) {
    throw Error(place, content.baked ? "this set has no tiles: if the game adds them in play, say `streamed: true`"
                                     : "the level has no ground that an agent fits on: see `radius`, `height`, `slope` "
                                       "and `agents.up`");
  }
  filter_.setIncludeFlags(open_flag);
  surfaces_.set_costs(filter_);
  const float margin = content.radius + 3 * content.voxel;
  reach_ = {margin, std::max(content.height / 2, content.step), margin};
  grid_ = set.grid;
  own_tiles_ = by_key(std::move(set), place);
  change(own_tiles_, place);
  each_over(everywhere, [this](const Polygon& polygon) {
    add_to(own_bounds_, polygon.box.low);
    add_to(own_bounds_, polygon.box.high);
  });
  if (!content.streamed) check_places(setup);
  check_links(setup);
}

void Mesh::change(const Changes& changes, Place place) {
  if (!has_room_for(changes)) {
    Changes all = changes;
    for (const auto& [key, index] : index_by_key_) all.emplace(key, tiles_[index].bytes);
    std::erase_if(all, [](const auto& entry) { return !entry.second; });
    start_afresh(all, place);
    return change(all);
  }
  for (const auto& entry : changes) remove_tile(entry.first);
  std::set<unsigned> relinked;
  for (const auto& [key, bytes] : changes) {
    if (bytes) add_tile(key, bytes);
  }
  for (const auto& entry : changes) {
    for (int around = 0; around < 9; ++around) {
      each_layer(entry.first[0] + around % 3 - 1, entry.first[1] + around / 3 - 1,
                 [&](const Tile& tile) { relinked.insert(index_of(*tile.live)); });
    }
  }
  for (const unsigned index : relinked) {
    sort_links(*tiles_[index].live);
    islands_.find_one_way_links(*tiles_[index].live);
  }
  islands_.settle();
}

bool Mesh::has_room_for(const Changes& changes) const {
  if (!mesh_) return false;
  auto count = std::ssize(index_by_key_);
  for (const auto& [key, bytes] : changes) {
    count += (bytes ? 1 : 0) - (index_by_key_.contains(key) ? 1 : 0);
    if (bytes && header_of(*bytes).polyCount > mesh_->getParams()->maxPolys) return false;
  }
  return count <= mesh_->getMaxTiles();
}

// Detour's room is fixed when it starts. It comes in powers of two, so a level that grows starts afresh only rarely.
void Mesh::start_afresh(const Changes& tiles, Place place) {
  unsigned polygons = 2;
  for (const auto& entry : tiles) polygons = std::max<unsigned>(polygons, header_of(*entry.second).polyCount);
  const dtNavMeshParams params{{grid_.origin[0], grid_.origin[1], grid_.origin[2]},
                               grid_.size[0],
                               grid_.size[1],
                               static_cast<int>(std::bit_ceil(tiles.size())),
                               static_cast<int>(std::bit_ceil(polygons))};
  if (std::int64_t{params.maxTiles} * params.maxPolys > 1 << 22) {
    throw Error(place,
                "the mesh is too large: its tiles, times the polygons of the fullest, may be at most 4 million, when "
                "each is rounded up to a power of two");
  }
  mesh_.reset(dtAllocNavMesh());
  mesh_->init(&params);
  reader_->init(mesh_.get(), 1);
  ++generation_;
  tiles_.assign(params.maxTiles, {});
  index_by_key_.clear();
  polygon_count_ = 0;
  revision_ = 0;
  islands_ = Islands(mesh_.get());
}

void Mesh::add_tile(const TileKey& key, const TileBytes& bytes) {
  auto* data = static_cast<unsigned char*>(dtAlloc(bytes->size(), DT_ALLOC_PERM));
  std::ranges::copy(*bytes, data);
  dtTileRef reference = 0;
  mesh_->addTile(data, static_cast<int>(bytes->size()), DT_TILE_FREE_DATA, 0, &reference);
  const dtMeshTile& live = *mesh_->getTileByRef(reference);
  Tile& tile = tiles_[index_by_key_[key] = index_of(live)];
  tile = {bytes, &live, {}, {}, hash_of(*bytes)};

  const dtPolyRef base = mesh_->getPolyRefBase(&live);
  std::vector<Box> boxes;
  std::vector<dtPolyRef> open;
  for (int number = 0; number < live.header->polyCount; ++number) {
    dtPoly& given = live.polys[number];
    Surfaces::Surface surface = surfaces_.as_baked(given.getArea());
    if (number < live.header->offMeshBase) {
      Polygon& polygon = tile.polygons.emplace_back(Polygon{{}, base | number, key, {}, empty_box, given.flags == 0});
      for (int corner = 0; corner < given.vertCount; ++corner)
        add_to(polygon.box, polygon.corners.emplace_back(vertex_at(live.verts, given.verts[corner])));
      const dtPolyDetail& detail = live.detailMeshes[number];
      for (unsigned at = 0; at < detail.vertCount; ++at)
        add_to(polygon.box, vertex_at(live.detailVerts, detail.vertBase + at));
      boxes.push_back(polygon.box);
      surface = surfaces_.at(nearest_on(polygon, centroid_of(polygon)), given.getArea());
      static_cast<Surfaces::Surface&>(polygon) = surface;
      tile.hash = tile.hash * 31 + static_cast<std::uint64_t>(surface.cost * 100);
    }
    given.setArea(surfaces_.area_id(surface));
    if (given.flags != 0 && !locks_.is_locked(surface.door)) open.push_back(base | number);
  }
  tile.tree = BoxTree(boxes);
  polygon_count_ += live.header->polyCount;
  revision_ += tile.hash;
  islands_.add(live);
  for (const dtPolyRef polygon : open) islands_.set_open(polygon, true);
}

void Mesh::remove_tile(const TileKey& key) {
  const auto entry = index_by_key_.extract(key);
  if (!entry) return;
  const Tile tile = std::exchange(tiles_[entry.mapped()], {});
  polygon_count_ -= tile.live->header->polyCount;
  revision_ -= tile.hash;
  islands_.remove(*tile.live);
  mesh_->removeTile(mesh_->getTileRef(tile.live), nullptr, nullptr);
}

// The order of a polygon's links decides which of two equal paths is found.
void Mesh::sort_links(const dtMeshTile& tile) const {
  const auto order = [&](unsigned link) {
    const dtMeshTile* other = nullptr;
    const dtPoly* polygon = nullptr;
    mesh_->getTileAndPolyByRefUnsafe(tile.links[link].ref, &other, &polygon);
    return std::tuple(other == &tile, tile.links[link].edge, key_of(*other->header), polygon - other->polys);
  };
  std::vector<unsigned> links;
  for (dtPoly& polygon : std::span(tile.polys, tile.header->polyCount)) {
    links.clear();
    for (unsigned link = polygon.firstLink; link != DT_NULL_LINK; link = tile.links[link].next) links.push_back(link);
    std::ranges::sort(links, std::greater(), order);
    polygon.firstLink = DT_NULL_LINK;
    for (const unsigned link : links) tile.links[link].next = std::exchange(polygon.firstLink, link);
  }
  // A jump that lands where layers meet is joined to each, and Detour has moved its end onto the newest.
  for (const dtOffMeshConnection& jump : std::span(tile.offMeshCons, tile.header->offMeshConCount)) {
    const dtPoly& polygon = tile.polys[jump.poly];
    for (unsigned link = polygon.firstLink; link != DT_NULL_LINK; link = tile.links[link].next) {
      if (tile.links[link].edge != 1) continue;
      reader_->closestPointOnPoly(tile.links[link].ref, &jump.pos[3], &tile.verts[3 * polygon.verts[1]], nullptr);
    }
  }
}

void Mesh::follow_lock(std::uint32_t door) {
  each_over(content_.places[content_.first_door + door].box, [&](const Polygon& polygon) {
    if (polygon.door == door) islands_.set_open(polygon.reference, !polygon.is_disabled && !locks_.is_locked(door));
  });
}

void Mesh::check_places(const Setup& setup) const {
  for (const NamedBox& place : content_.places) {
    bool is_sound = place.kind != TUMULT_PLACE_DOOR && !place.given["cost"];
    if (is_sound) continue;
    each_over(place.box, [&](const Polygon& polygon) {
      is_sound = is_sound || holds(place.box, nearest_on(polygon, centroid_of(polygon)));
    });
    if (is_sound) continue;
    setup.error(place.given.key_place(),
                join("the box of ", backquoted(place.given.key()), " holds no polygon of the mesh"));
  }
}

void Mesh::check_links(const Setup& setup) const {
  std::vector<int> ends(content_.links.size());
  for (const auto& entry : index_by_key_) {
    const dtMeshTile& tile = *tiles_[entry.second].live;
    for (const dtOffMeshConnection& link : std::span(tile.offMeshCons, tile.header->offMeshConCount)) {
      if (link.userId >= ends.size()) continue;
      each_beside(*mesh_, mesh_->getPolyRefBase(&tile) | link.poly, [&](dtPolyRef) { ++ends[link.userId]; });
    }
  }
  for (std::size_t link = 0; link < ends.size(); ++link) {
    const Value given = content_.links[link].given;
    if (ends[link] >= 2) continue;
    setup.error(given.key_place(), join("the link ", backquoted(given.key()),
                                        " needs both ends on the ground, and at most one `tile` apart"));
  }
}

TileBytes Mesh::tile_at(const TileKey& key) const {
  const auto found = index_by_key_.find(key);
  return found != index_by_key_.end() ? tiles_[found->second].bytes : nullptr;
}

const Mesh::Polygon* Mesh::polygon_of(dtPolyRef reference) const {
  const std::vector<Polygon>& polygons = tiles_[mesh_->decodePolyIdTile(reference)].polygons;
  const unsigned number = mesh_->decodePolyIdPoly(reference);
  return number < polygons.size() ? &polygons[number] : nullptr;
}

Vec3 Mesh::nearest_on(const Polygon& polygon, const Vec3& position) const {
  Vec3 point = polygon.corners[0];
  reader_->closestPointOnPoly(polygon.reference, position.data(), point.data(), nullptr);
  return point;
}

unsigned Mesh::rim_of(const Polygon& polygon) const {
  const dtMeshTile* tile = nullptr;
  const dtPoly* live = nullptr;
  mesh_->getTileAndPolyByRefUnsafe(polygon.reference, &tile, &live);
  unsigned rim = (1U << polygon.corners.size()) - 1;
  for (unsigned link = live->firstLink; link != DT_NULL_LINK; link = tile->links[link].next) {
    if (tile->links[link].edge < polygon.corners.size()) rim &= ~(1U << tile->links[link].edge);
  }
  return rim;
}

std::optional<Vec3> Mesh::ground_at(const Vec3& position) const {
  const Footing footing =
      nearest_polygon(position, reach_, [](const Polygon& polygon) { return !polygon.is_disabled; });
  return footing.polygon != nullptr ? std::optional(footing.point) : std::nullopt;
}

bool Mesh::is_solid(const Vec3& position) const {
  if (!holds(everywhere, position)) return true;
  if (ground_at(position)) return false;
  const auto [x, z] = grid_.square_at(position);
  const auto in_square = [x = x, z = z](const auto& tiles) {
    return std::pair(tiles.lower_bound({x, z, 0}), tiles.lower_bound({x, z, most_layers}));
  };
  const auto present = in_square(index_by_key_);
  if (content_.streamed && present.first == present.second) return false;
  const auto own = in_square(own_tiles_);
  return std::all_of(own.first, own.second, [this](const auto& entry) { return index_by_key_.contains(entry.first); });
}

std::uint32_t Mesh::door_at(const Vec3& position) const {
  if (!surfaces_.has_door_over(grown({position, position}, reach_))) return no_door;
  const Polygon* under = nearest_polygon(position, reach_, [](const Polygon&) { return true; }).polygon;
  constexpr float threshold = 0.02F;
  const auto is_plain = [](const Polygon& polygon) { return polygon.door == no_door; };
  return under == nullptr || nearest_polygon(position, {threshold, reach_[1], threshold}, is_plain).polygon != nullptr
             ? no_door
             : under->door;
}

}  // namespace tumult::navmesh
