// The plugin `navmesh`.
#include <tumult/plugin.hpp>

#include "state.hpp"

namespace tumult::navmesh {
namespace {

void answer_path(MeshState& state, const Call& call, Value params, Json& out) {
  const Vec3 from = state.places.position_given(call, params["from"]);
  const Vec3 to = state.places.position_given(call, params["to"]);
  const auto found = Mesh::Query(call, state.mesh).path(from, to, UINT32_MAX);
  out.object([&] {
    found.first.length >= 0 ? out.field("length", found.first.length) : out.field("length", nullptr);
    out.array("points", [&] {
      for (const Vec3& point : found.second) out.list(state.swapped(point));
    });
  });
}

struct NavmeshPlugin {
  explicit NavmeshPlugin(Setup& setup) : state(setup) {
    provide_navigation(setup, state);
    add_streaming(setup, state);
    add_picture(setup, state);
    setup.query({"navmesh.path",
                 "The cheapest path: its length in metres, or null, and its waypoints",
                 {{"from", "any", "A position as [x, y, z], or a place"}, {"to", "any", "The same"}}},
                [this](Call& call, Value params, Json& out) { answer_path(state, call, params, out); });
    // Why there is no level has been reported. To go on would only bury that under every use of a place.
    if (!state.mesh.was_read() && !setup.listing()) throw Error("");
  }

  MeshState state;
};

}  // namespace
}  // namespace tumult::navmesh

TUMULT_PLUGIN("navmesh", tumult::navmesh::NavmeshPlugin,
              "A navigation mesh made from a level's geometry, with storeys, doors, links and line of sight",
              "navigation")
