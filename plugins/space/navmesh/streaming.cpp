// Tiles that come and go as a level streams: the commands navmesh.load and navmesh.unload.
#include "state.hpp"

namespace tumult::navmesh {
namespace {

class Streaming {
 public:
  Streaming(Setup& setup, MeshState& state) : state_(state) {
    const Table table = setup.spawns(setup.table("unloaded", "Tiles that are not loaded", {.flags = TUMULT_PRIVATE}));
    tile_ = setup.column<TileKey>(table, "tile", "Its place among the tiles");
    const std::vector<Field> box{
        {"box", "list of number -100000..100000", "Two opposite corners; by default everywhere", optional}};
    setup.command({"navmesh.load", "Brings back the tiles that have ground in a box", box},
                  [this](Call& call, Value params, Json& out) { change(call, params["box"], true, out); });
    setup.command(
        {"navmesh.unload", "Takes away the tiles that have ground in a box, so that nobody walks on them", box},
        [this](Call& call, Value params, Json& out) { change(call, params["box"], false, out); });
  }

  void restore(Call&) const { state_.mesh.set_unloaded({tile_.all().begin(), tile_.all().end()}); }

 private:
  void change(const Call& call, Value box, bool load, Json& out) const {
    // A box that only touches a tile's edge does not take it.
    constexpr float touch = 0.01F;
    std::set<TileKey> tiles;
    state_.mesh.each_over(
        box ? grown(state_.content.box(box), {-touch, state_.content.step, -touch}) : state_.mesh.bounds(),
        [&](const Mesh::Polygon& polygon) { tiles.insert(polygon.tile); });
    std::set<TileKey> unloaded = state_.mesh.unloaded();
    const Table table = tile_.table();
    std::size_t changed = 0;
    for (Row row = 0; load && row < table.rows(); ++row) {
      if (!tiles.contains(tile_[row])) continue;
      call.remove(table, table.id(row));
      changed += unloaded.erase(tile_[row]);
    }
    for (const TileKey& tile : tiles) {
      if (load || !unloaded.insert(tile).second) continue;
      const Row row = call.spawn(table);
      tile_[row] = tile;
      ++changed;
    }
    state_.mesh.set_unloaded(std::move(unloaded));
    out.object([&] { out.field("changed", changed); });
  }

  MeshState& state_;
  Write<TileKey> tile_;
};

}  // namespace

void add_streaming(const Setup& setup, MeshState& state) { setup.part().make<Streaming>(state); }

}  // namespace tumult::navmesh
