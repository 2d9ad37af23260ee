// The mesh as the monitor draws it, a storey at a time.
#include "state.hpp"

namespace tumult::navmesh {
namespace {

constexpr std::size_t most_storeys = 64;
constexpr std::size_t most_drawn = 20'000;

/// The heights with most level ground, from the lowest up, with at least an agent's height between any two.
std::vector<float> find_storeys(const MeshState& state) {
  constexpr float band = 0.5F;
  std::map<float, float> ground_at;
  for (const Mesh::Polygon& polygon : state.mesh.polygons()) {
    const auto& corners = polygon.corners;
    const auto [low, high] = std::ranges::minmax(corners, {}, [](const Vec3& corner) { return corner[1]; });
    if (high[1] - low[1] > band) continue;
    for (std::size_t at = 1; at + 1 < corners.size(); ++at) {
      ground_at[std::round(low[1] / band) * band] += std::abs(normal_of({corners[0], corners[at], corners[at + 1]})[1]);
    }
  }
  std::vector<std::pair<float, float>> by_ground;
  by_ground.reserve(ground_at.size());
  for (const auto& [height, ground] : ground_at) by_ground.emplace_back(-ground, height);
  std::ranges::sort(by_ground);
  std::vector<float> storeys;
  for (const auto& level : by_ground) {
    const auto is_near = [&](float storey) { return std::abs(storey - level.second) <= state.content.height; };
    // The tops of walls and crates are no storeys.
    const bool is_large = level.first <= by_ground[0].first / 100;
    if (is_large && storeys.size() < most_storeys && std::ranges::none_of(storeys, is_near))
      storeys.push_back(level.second);
  }
  if (storeys.empty()) storeys.push_back(state.mesh.bounds().low[1]);
  std::ranges::sort(storeys);
  return storeys;
}

const char* colour_of(const MeshState& state, const Mesh::Polygon& polygon) {
  if (polygon.door != no_door)
    return state.tables.is_locked(polygon.door) ? "red" : state.tables.is_closed(polygon.door) ? "amber" : "green";
  return polygon.cost == 1 ? "floor" : polygon.cost < 1 ? "grey" : "violet";
}

void draw(const MeshState& state, const std::vector<float>& storeys, std::size_t storey, Json& out) {
  const auto seen_from_above = [](const Vec3& point) { return Vec2{point[0], point[2]}; };
  Box slice = grown(state.mesh.bounds(), {1, 2 * furthest_coordinate, 1});
  if (storey > 0) slice.low[1] = (storeys[storey - 1] + storeys[storey]) / 2;
  if (storey + 1 < storeys.size()) slice.high[1] = (storeys[storey] + storeys[storey + 1]) / 2;
  out.key("storeys").list(storeys).field("storey", storey).key("heights").list(Vec2{slice.low[1], slice.high[1]});
  std::size_t drawn = 0;
  out.array("shapes", [&] {
    state.mesh.each_over(slice, [&](const Mesh::Polygon& polygon) {
      if (state.mesh.unloaded().contains(polygon.tile) || ++drawn > most_drawn) return;
      out.object([&] {
        out.field("shape", "polygon").field("colour", colour_of(state, polygon)).array("points", [&] {
          for (const Vec3& corner : polygon.corners) out.list(seen_from_above(corner));
        });
      });
    });
    for (const OffMeshLink& link : state.content.links) {
      if (!holds(slice, link.from) && !holds(slice, link.to)) continue;
      out.object([&] {
        out.field("shape", "line").field("colour", "teal").field("label", link.given.key());
        out.array("points", [&] { out.list(seen_from_above(link.from)).list(seen_from_above(link.to)); });
      });
    }
    for (const NamedBox& place :
         std::span(state.content.places).first(std::min<std::size_t>(state.content.first_door, 200))) {
      if (!overlap(slice, place.box)) continue;
      const bool is_area = place.kind == TUMULT_PLACE_AREA;
      out.object([&] {
        out.field("shape", is_area ? "box" : "point").field("label", place.given.key());
        out.key("at").list(seen_from_above(is_area ? place.box.low : middle_of(place.box)));
        if (is_area) out.key("size").list(seen_from_above(offset_to(place.box.low, place.box.high)));
      });
    }
  });
}

}  // namespace

void add_picture(const Setup& setup, const MeshState& state) {
  setup.query({"navmesh.picture",
               "One storey of the mesh, as the monitor draws it",
               {{"storey", "integer 0..", "Counting from the lowest", "0"}}},
              [&state, storeys = find_storeys(state)](Call&, Value params, Json& out) {
                const auto storey = static_cast<std::size_t>(
                    std::min(params["storey"].number(), static_cast<double>(storeys.size() - 1)));
                out.object([&] { draw(state, storeys, storey, out); });
              });
  setup.view([](Json& view) {
    view.field("kind", "grid").field("name", "Navigation mesh").field("command", "navmesh.picture");
  });
}

}  // namespace tumult::navmesh
