// Tiles that come and go as a level streams: the commands, and the tables that save what they did.
//
// A place at which the mesh differs from the content has a row. If the game has added a tile there, its bytes are in
// that row's children, so that a save and a recording are whole without the game's files.
#include <cstring>
#include <set>
#include <tumult/unstable/base64.hpp>

#include "state.hpp"

namespace tumult::navmesh {
namespace {

class Streaming {
 public:
  Streaming(Setup& setup, MeshState& state) : state_(state), mesh_(state.mesh) {
    const Table places =
        setup.spawns(setup.table("tiles", "Where play has added or taken away a tile", {.flags = TUMULT_PRIVATE}));
    key_ = setup.column<TileKey>(places, "tile", "Its x, z and layer among the tiles");
    size_ = setup.column<std::uint32_t>(places, "size", "The bytes of the tile that was added, or 0");
    hash_ = setup.column<std::uint64_t>(places, "hash", "A hash of them");
    const Table blocks = setup.spawns(setup.table("tile_blocks", "The bytes of added tiles",
                                                  {.flags = TUMULT_PRIVATE, .owner = std::string(places.name())}));
    owner_ = Write<Id>(blocks.find("owner"));
    setup.writes(owner_);
    offset_ = setup.column<std::uint32_t>(blocks, "offset", "Where in its tile it begins");
    block_ = setup.column<Block>(blocks, "bytes", "Part of the tile");
    blocks_of_ = Index<Id>(setup, owner_);

    const std::vector<Field> box{
        {"box", "list of number -100000..100000", "Two opposite corners; by default everywhere", optional}};
    setup.command({"navmesh.load", "Brings back the level's own tiles in a box, where there is no other", box},
                  [this](Call& call, Value params, Json& out) { change(call, missing_in(box_given(params)), out); });
    setup.command({"navmesh.unload", "Takes away the tiles that have ground in a box", box},
                  [this](Call& call, Value params, Json& out) {
                    Mesh::Changes changes;
                    mesh_.each_over(box_given(params), [&](const Mesh::Polygon& polygon) { changes[polygon.tile]; });
                    change(call, changes, out);
                  });
    setup.command({"navmesh.add",
                   "Adds tiles that the game has baked, in place of any that lie there",
                   {{"data", "text", "One of Detour's tiles, or a set of them, as base64"}}},
                  [this](Call& call, Value params, Json& out) { change(call, tiles_given(params["data"]), out); });
    setup.query({"navmesh.tiles", "The tiles that have ground in a box, for `baked` or `navmesh.add`", box},
                [this](Call&, Value params, Json& out) { write_out(box_given(params), out); });
  }

  /// Changes only the tiles in which the save differs from the mesh.
  void restore(Call& call) {
    if (is_in_step()) return;
    Mesh::Changes changes;
    std::map<TileKey, Difference> saved;
    const Table table = key_.table();
    for (Row row = 0; row < table.rows(); ++row) {
      const TileKey key = key_[row];
      const auto known = differences_.find(key);
      const bool is_as_it_is = known != differences_.end() && known->second.hash == hash_[row];
      const std::optional<TileBytes> tile = is_as_it_is ? mesh_.tile_at(key) : saved_tile(call, row);
      if (!tile || !saved.emplace(key, Difference{table.id(row), hash_[row]}).second) {
        call.remove(table, table.id(row));
      } else if (!is_as_it_is) {
        changes[key] = *tile;
      }
    }
    for (const auto& entry : differences_) {
      if (!saved.contains(entry.first)) changes[entry.first] = own_tile(entry.first);
    }
    if (!changes.empty()) mesh_.change(changes);
    differences_ = std::move(saved);
  }

 private:
  using Block = std::array<std::uint64_t, 32>;

  struct Difference {
    Id row{};
    std::uint64_t hash = 0;
  };

  bool is_in_step() const {
    const Table table = key_.table();
    return table.rows() == differences_.size() && std::ranges::all_of(differences_, [&](const auto& entry) {
             const Row row = table.row(entry.second.row);
             return row != no_row && key_[row] == entry.first && hash_[row] == entry.second.hash;
           });
  }

  TileBytes own_tile(const TileKey& key) const {
    const auto found = mesh_.own_tiles().find(key);
    return found != mesh_.own_tiles().end() ? found->second : nullptr;
  }

  // A box that only touches a tile's edge does not take it.
  Box box_given(Value params) const {
    constexpr float touch = 0.01F;
    return params["box"] ? grown(state_.content.box(params["box"]), {-touch, state_.content.step, -touch}) : everywhere;
  }

  Mesh::Changes missing_in(const Box& box) const {
    Mesh::Changes changes;
    const auto [left, top] = mesh_.grid().square_at(box.low);
    const auto [right, bottom] = mesh_.grid().square_at(box.high);
    for (auto at = differences_.lower_bound({left, top, 0}); at != differences_.end() && at->first[0] <= right; ++at) {
      const TileKey& key = at->first;
      const TileBytes tile = own_tile(key);
      if (key[1] < top || key[1] > bottom || !tile || mesh_.tile_at(key)) continue;
      const dtMeshHeader header = header_of(*tile);
      if (header.bmin[1] <= box.high[1] && box.low[1] <= header.bmax[1]) changes[key] = tile;
    }
    return changes;
  }

  Mesh::Changes tiles_given(Value data) const {
    const std::optional<std::string> bytes = base64::decode(data.text());
    if (!bytes) throw Error("`data` is not base64");
    Mesh::Changes tiles = by_key(read_tiles(*bytes, {}), {});
    for (const auto& [key, tile] : tiles) {
      if (mesh_.grid().fits(header_of(*tile))) continue;
      throw Error(join("the tile ", Json().list(key).text(),
                       " is not on this mesh's grid: in Recast's axes that begins at ",
                       Json().list(mesh_.grid().origin).text(), ", and has squares of ",
                       Json().list(mesh_.grid().size).text(), " m"));
    }
    return tiles;
  }

  void write_out(const Box& box, Json& out) const {
    std::set<TileKey> keys;
    mesh_.each_over(box, [&](const Mesh::Polygon& polygon) { keys.insert(polygon.tile); });
    TileSet set{mesh_.grid(), {}};
    for (const TileKey& key : keys) set.tiles.push_back(*mesh_.tile_at(key));
    out.object([&] { out.field("tiles", keys.size()).field("data", base64::encode(write_tiles(set))); });
  }

  void change(const Call& call, const Mesh::Changes& changes, Json& out) {
    mesh_.change(changes);
    const Table table = key_.table();
    for (const auto& [key, tile] : changes) {
      if (const auto earlier = differences_.extract(key)) call.remove(table, earlier.mapped().row);
      if (tile == own_tile(key)) continue;
      const Row row = call.spawn(table);
      key_[row] = key;
      if (tile) save_tile(call, row, *tile);
      differences_[key] = {table.id(row), hash_[row]};
    }
    out.object([&] { out.field("changed", changes.size()); });
  }

  void save_tile(const Call& call, Row row, std::string_view bytes) const {
    size_[row] = static_cast<std::uint32_t>(bytes.size());
    hash_[row] = hash_of(bytes);
    Row block = call.spawn(block_.table(), static_cast<Row>((bytes.size() + sizeof(Block) - 1) / sizeof(Block)));
    for (std::uint32_t offset = 0; offset < bytes.size(); offset += sizeof(Block), ++block) {
      owner_[block] = key_.table().id(row);
      offset_[block] = offset;
      bytes.copy(reinterpret_cast<char*>(block_[block].data()), sizeof(Block), offset);
    }
  }

  /// Null for a tile that was taken away. Nothing at all if the row is of no use, as a patch may have made it.
  std::optional<TileBytes> saved_tile(const Call& call, Row row) const {
    if (size_[row] == 0) return own_tile(key_[row]) ? std::optional(TileBytes()) : std::nullopt;
    std::vector<Row> rows;
    const auto blocks = blocks_of_.list(rows, key_.table().id(row));
    std::string bytes(blocks.size() * sizeof(Block), '\0');
    for (const Row block : blocks) {
      if (offset_[block] > bytes.size() - sizeof(Block)) continue;
      std::memcpy(&bytes[offset_[block]], block_[block].data(), sizeof(Block));
    }
    bytes.resize(std::min<std::size_t>(bytes.size(), size_[row]));
    const auto tiles = hash_of(bytes) == hash_[row] ? by_key(read_tiles(bytes, {}), {}) : Mesh::Changes();
    const auto tile = tiles.find(key_[row]);
    if (tile == tiles.end()) throw Error("a tile in this save is damaged");
    if (mesh_.grid().fits(header_of(*tile->second))) return tile->second;
    call.warn({},
              join("the added tile ", Json().list(key_[row]).text(), " is left out, as the mesh's grid has changed"));
    return std::nullopt;
  }

  const MeshState& state_;
  Mesh& mesh_;
  Write<TileKey> key_;
  Write<std::uint32_t> size_;
  Write<std::uint64_t> hash_;
  Write<Id> owner_;
  Write<std::uint32_t> offset_;
  Write<Block> block_;
  Index<Id> blocks_of_;
  std::map<TileKey, Difference> differences_;  ///< Those that the mesh has now.
};

}  // namespace

void add_streaming(const Setup& setup, MeshState& state) { setup.part().make<Streaming>(state); }

}  // namespace tumult::navmesh
