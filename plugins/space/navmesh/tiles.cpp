// Writes and checks Detour's tiles.
#include "tiles.hpp"

#include <cstring>

namespace tumult::navmesh {
namespace {

constexpr std::int32_t set_magic = 'M' << 24 | 'S' << 16 | 'E' << 8 | 'T';
constexpr int most_tiles = 1 << 16;

struct SetHeader {
  std::int32_t magic;
  std::int32_t version;
  std::int32_t tile_count;
  dtNavMeshParams params;
};
struct TileHeader {
  dtTileRef reference;
  std::int32_t size;
};

class ByteReader {
 public:
  ByteReader(std::string_view bytes, Place place) : rest_(bytes), place_(place) {}

  void expect(bool holds) const {
    if (!holds)
      throw Error(place_,
                  "these tiles are damaged, or were baked by a Detour with other options, such as 64-bit references");
  }
  std::string_view take(std::int64_t count) {
    expect(count >= 0 && count <= std::ssize(rest_));
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  /// Each of Detour's arrays is padded to four bytes, which its items' sizes already are.
  template <class Plain>
  std::vector<Plain> take_all(std::int64_t count) {
    const std::string_view bytes = take(count * static_cast<std::int64_t>(sizeof(Plain)));
    std::vector<Plain> items(count);
    if (count > 0) std::memcpy(items.data(), bytes.data(), bytes.size());
    return items;
  }
  bool is_done() const { return rest_.empty(); }

 private:
  std::string_view rest_;
  Place place_;
};

bool are_near(std::span<const float> numbers) {
  return std::ranges::all_of(numbers, [](float number) { return std::abs(number) <= 2 * furthest_coordinate; });
}

dtMeshHeader check_tile(std::string_view bytes, Place place) {
  ByteReader reader(bytes, place);
  const dtMeshHeader header = reader.take_all<dtMeshHeader>(1)[0];
  reader.expect(header.magic == DT_NAVMESH_MAGIC && header.version == DT_NAVMESH_VERSION);
  const auto vertices = reader.take_all<float>(std::int64_t{3} * header.vertCount);
  const auto polygons = reader.take_all<dtPoly>(header.polyCount);
  reader.take_all<dtLink>(header.maxLinkCount);
  const auto details = reader.take_all<dtPolyDetail>(header.detailMeshCount);
  const auto detail_vertices = reader.take_all<float>(std::int64_t{3} * header.detailVertCount);
  const auto triangles = reader.take_all<std::array<std::uint8_t, 4>>(header.detailTriCount);
  const auto nodes = reader.take_all<dtBVNode>(header.bvNodeCount);
  const auto links = reader.take_all<dtOffMeshConnection>(header.offMeshConCount);
  const int ground = header.polyCount - header.offMeshConCount;
  reader.expect(reader.is_done() && ground > 0 && header.offMeshBase == ground && header.detailMeshCount == ground &&
                header.maxLinkCount > 0);
  reader.expect(are_near(vertices) && are_near(detail_vertices) && are_near(header.bmin) && are_near(header.bmax));
  reader.expect(are_near(std::array{header.walkableClimb, header.bvQuantFactor}) && header.bvQuantFactor >= 0);
  reader.expect(std::max({header.x, header.y}) < most_squares && std::min({header.x, header.y}) > -most_squares);
  reader.expect(header.layer >= 0 && header.layer < most_layers);

  for (int index = 0; index < header.polyCount; ++index) {
    const dtPoly& polygon = polygons[index];
    const bool is_ground = index < ground;
    reader.expect(polygon.getType() == (is_ground ? DT_POLYTYPE_GROUND : DT_POLYTYPE_OFFMESH_CONNECTION));
    reader.expect(is_ground ? polygon.vertCount >= 3 && polygon.vertCount <= DT_VERTS_PER_POLYGON
                            : polygon.vertCount == 2);
    for (int corner = 0; corner < polygon.vertCount; ++corner) {
      const unsigned beside = polygon.neis[corner];
      reader.expect(polygon.verts[corner] < header.vertCount);
      reader.expect(is_ground ? (beside & DT_EXT_LINK) != 0 || beside <= static_cast<unsigned>(ground) : beside == 0);
    }
    if (!is_ground) {
      const dtOffMeshConnection& link = links[index - ground];
      reader.expect(link.poly == index && are_near(link.pos) && are_near({&link.rad, 1}));
      continue;
    }
    const dtPolyDetail& detail = details[index];
    reader.expect(detail.triCount > 0 && std::size_t{detail.triBase} + detail.triCount <= triangles.size());
    reader.expect(std::size_t{detail.vertBase} + detail.vertCount <= detail_vertices.size() / 3);
    bool has_outer_edge = false;
    for (const auto& triangle : std::span(triangles).subspan(detail.triBase, detail.triCount)) {
      reader.expect(std::max({triangle[0], triangle[1], triangle[2]}) < polygon.vertCount + detail.vertCount);
      for (int edge = 0; edge < 3; ++edge)
        has_outer_edge = has_outer_edge || (dtGetDetailTriEdgeFlags(triangle[3], edge) & DT_DETAIL_EDGE_BOUNDARY) != 0;
    }
    reader.expect(has_outer_edge);
  }
  for (const dtBVNode& node : nodes) reader.expect(node.i < ground && node.i >= -(&nodes.back() - &node + 1));
  return header;
}

}  // namespace

dtMeshHeader header_of(std::string_view tile) { return ByteReader(tile, {}).take_all<dtMeshHeader>(1)[0]; }

// Some games count the border that they baked with into a tile's bounds, and some cut the last tile short.
bool TileGrid::fits(const dtMeshHeader& header) const {
  constexpr float slack = 0.05F;
  const Vec3 middle = middle_of({std::to_array(header.bmin), std::to_array(header.bmax)});
  const auto lines_up = [&](std::size_t axis, int square, float side) {
    const float low = origin[axis] + static_cast<float>(square) * side;
    return std::abs(header.bmin[axis] - low) < slack || std::abs(middle[axis] - low - side / 2) < slack;
  };
  return square_at(middle) == std::array{header.x, header.y} && lines_up(0, header.x, size[0]) &&
         lines_up(2, header.y, size[1]);
}

std::map<TileKey, TileBytes> by_key(TileSet set, Place place) {
  std::map<TileKey, TileBytes> tiles;
  for (std::string& tile : set.tiles) {
    TileBytes& entry = tiles[key_of(header_of(tile))];
    if (entry) throw Error(place, "two tiles lie in the same place");
    entry = std::make_shared<const std::string>(std::move(tile));
  }
  return tiles;
}

std::string write_tiles(const TileSet& set) {
  std::string bytes;
  const auto add = [&](const auto& plain) { bytes.append(reinterpret_cast<const char*>(&plain), sizeof(plain)); };
  const auto count = static_cast<std::int32_t>(set.tiles.size());
  int most_polygons = 1;
  for (const std::string& tile : set.tiles) most_polygons = std::max(most_polygons, header_of(tile).polyCount);
  add(SetHeader{set_magic,
                1,
                count,
                {{set.grid.origin[0], set.grid.origin[1], set.grid.origin[2]},
                 set.grid.size[0],
                 set.grid.size[1],
                 count,
                 most_polygons}});
  for (const std::string& tile : set.tiles) {
    add(TileHeader{1, static_cast<std::int32_t>(tile.size())});
    bytes += tile;
  }
  return bytes;
}

TileSet read_tiles(std::string_view bytes, Place place) {
  const std::int32_t magic = bytes.size() >= 4 ? ByteReader(bytes, place).take_all<std::int32_t>(1)[0] : 0;
  if (magic != set_magic && magic != DT_NAVMESH_MAGIC)
    throw Error(place, "this file holds neither one tile of Detour's nor a set of them, as Recast's demo saves");
  ByteReader reader(bytes, place);
  TileSet set;
  if (magic == DT_NAVMESH_MAGIC) {
    const dtMeshHeader header = check_tile(bytes, place);
    set.grid.size = {header.bmax[0] - header.bmin[0], header.bmax[2] - header.bmin[2]};
    set.grid.origin = {header.bmin[0] - static_cast<float>(header.x) * set.grid.size[0], header.bmin[1],
                       header.bmin[2] - static_cast<float>(header.y) * set.grid.size[1]};
    set.tiles.emplace_back(bytes);
  } else {
    const SetHeader header = reader.take_all<SetHeader>(1)[0];
    reader.expect(header.version == 1 && header.tile_count <= most_tiles);
    set.grid.origin = std::to_array(header.params.orig);
    set.grid.size = {header.params.tileWidth, header.params.tileHeight};
    for (int tile = 0; tile < header.tile_count; ++tile) {
      check_tile(set.tiles.emplace_back(reader.take(reader.take_all<TileHeader>(1)[0].size)), place);
    }
  }
  reader.expect(are_near(set.grid.origin) && are_near(set.grid.size) && set.grid.size[0] >= 0.3F &&
                set.grid.size[1] >= 0.3F);
  return set;
}

}  // namespace tumult::navmesh
