// The mesh as the monitor draws it, a storey at a time.
#include "state.hpp"

namespace tumult::navmesh {
namespace {

constexpr std::size_t most_storeys = 64;
constexpr std::size_t most_drawn = 20'000;
constexpr std::size_t most_named = 200;

/// The heights with most level ground, from the lowest up, with at least an agent's height between any two.
std::vector<float> find_storeys(const MeshState& state) {
  constexpr float band = 0.5F;
  std::map<float, float> ground_at;
  float lowest = furthest_coordinate;
  state.mesh.each_over(everywhere, [&](const Mesh::Polygon& polygon) {
    const auto& corners = polygon.corners;
    const auto [low, high] = std::ranges::minmax(corners, {}, [](const Vec3& corner) { return corner[1]; });
    lowest = std::min(lowest, low[1]);
    if (high[1] - low[1] > band) return;
    for (std::size_t at = 1; at + 1 < corners.size(); ++at) {
      ground_at[std::round(low[1] / band) * band] += std::abs(normal_of({corners[0], corners[at], corners[at + 1]})[1]);
    }
  });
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
  if (storeys.empty()) storeys.push_back(lowest < furthest_coordinate ? lowest : 0);
  std::ranges::sort(storeys);
  return storeys;
}

Vec2 from_above(const Vec3& point) { return {point[0], point[2]}; }

const char* door_colour(const MeshState& state, std::uint32_t door) {
  return state.tables.is_locked(door) ? "red" : state.tables.is_closed(door) ? "amber" : "green";
}

void draw_line(const Vec3& from, const Vec3& to, const char* colour, std::string_view label, Json& out) {
  out.object([&] {
    out.field("shape", "line").field("colour", colour);
    if (!label.empty()) out.field("label", label);
    out.array("points", [&] { out.list(from_above(from)).list(from_above(to)); });
  });
}

void draw_box(const Box& box, std::string_view label, Json& out) {
  out.object([&] {
    out.field("shape", "box").key("at").list(from_above(box.low));
    out.key("size").list(from_above(offset_to(box.low, box.high)));
    if (!label.empty()) out.field("label", label);
  });
}

// The rim is drawn over the polygons, so that a thin wall stands out from their edges.
void draw_ground(const MeshState& state, const Box& slice, Json& out) {
  std::vector<const Mesh::Polygon*> drawn;
  state.mesh.each_over(slice, [&](const Mesh::Polygon& polygon) {
    if (!polygon.is_disabled && drawn.size() < most_drawn) drawn.push_back(&polygon);
  });
  for (const Mesh::Polygon* polygon : drawn) {
    const char* plain = polygon->cost == 1 ? "floor" : polygon->cost < 1 ? "grey" : "violet";
    out.object([&] {
      out.field("shape", "polygon")
          .field("colour", polygon->door != no_door ? door_colour(state, polygon->door) : plain);
      out.array("points", [&] {
        for (const Vec3& corner : polygon->corners) out.list(from_above(corner));
      });
    });
  }
  for (const Mesh::Polygon* polygon : drawn) {
    const std::vector<Vec3>& corners = polygon->corners;
    const unsigned rim = state.mesh.rim_of(*polygon);
    for (std::size_t at = 0; at < corners.size(); ++at) {
      if ((rim >> at & 1U) != 0) draw_line(corners[at], corners[(at + 1) % corners.size()], "grey", "", out);
    }
  }
}

// A place is on the storey of its middle standing point, and on any other whose floor it holds.
void draw_places(const MeshState& state, const Box& slice, float floor, Json& out) {
  std::size_t drawn = 0;
  for (std::size_t index = 0; index < state.content.places.size() && drawn < most_named; ++index) {
    const NamedBox& place = state.content.places[index];
    const Vec3 centre = state.swapped(std::to_array(state.places.level().places[index].centre));
    if (!holds(slice, centre) && (floor < place.box.low[1] || floor > place.box.high[1])) continue;
    ++drawn;
    if (place.kind == TUMULT_PLACE_AREA) {
      draw_box(place.box, place.given.key(), out);
      continue;
    }
    out.object([&] {
      out.field("shape", "point").field("label", place.given.key()).key("at").list(from_above(middle_of(place.box)));
      if (place.kind != TUMULT_PLACE_DOOR) return;
      out.field("colour", door_colour(state, static_cast<std::uint32_t>(index - state.content.first_door)));
    });
  }
}

void draw(const MeshState& state, const std::vector<float>& storeys, std::size_t storey, Json& out) {
  Box slice = everywhere;
  if (storey > 0) slice.low[1] = (storeys[storey - 1] + storeys[storey]) / 2;
  if (storey + 1 < storeys.size()) slice.high[1] = (storeys[storey] + storeys[storey + 1]) / 2;
  out.key("storeys").list(storeys).field("storey", storey).key("heights").list(Vec2{slice.low[1], slice.high[1]});
  out.array("shapes", [&] {
    // The same frame round each storey keeps the view still as one goes up and down.
    if (storeys.size() > 1 && !state.mesh.own_tiles().empty()) draw_box(state.mesh.own_bounds(), "", out);
    draw_ground(state, slice, out);
    for (const OffMeshLink& link : state.content.links) {
      if (holds(slice, link.from) || holds(slice, link.to))
        draw_line(link.from, link.to, "teal", link.given.key(), out);
    }
    draw_places(state, slice, storeys[storey], out);
  });
}

}  // namespace

void add_picture(const Setup& setup, const MeshState& state) {
  setup.query({"navmesh.picture",
               "One storey of the mesh, as the monitor draws it",
               {{"storey", "integer 0..", "Counting from the lowest", "0"}}},
              [&state](Call&, Value params, Json& out) {
                const std::vector<float> storeys = find_storeys(state);
                const auto storey = static_cast<std::size_t>(
                    std::min(params["storey"].number(), static_cast<double>(storeys.size() - 1)));
                out.object([&] { draw(state, storeys, storey, out); });
              });
  setup.view([](Json& view) {
    view.field("kind", "grid").field("name", "Navigation mesh").field("command", "navmesh.picture");
  });
}

}  // namespace tumult::navmesh
