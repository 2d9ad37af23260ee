// The navigation interface, answered by the mesh.
#include "state.hpp"

namespace tumult::navmesh {
namespace {

MeshState& state_of(void* self) { return *static_cast<MeshState*>(self); }

/// One of a list of the world's positions, in Recast's axes.
Vec3 inner(void* self, const float* positions, std::uint64_t index = 0) {
  return state_of(self).swapped(as_positions(positions + 3 * index)[0]);
}
void put(void* self, const Vec3& position, float* positions, std::uint64_t index) {
  as_positions(positions + 3 * index)[0] = state_of(self).swapped(position);
}

/// Calls `answer(query, index)` for each request.
template <class Answer>
tumult_status ask_mesh(void* self, tumult_call* call, std::uint64_t count, const Answer& answer) {
  return guard(call, [&] {
    const Mesh::Query query(Call(call), state_of(self).mesh);
    for (std::uint64_t index = 0; index < count; ++index) answer(query, index);
  });
}

tumult_status serve_paths(void* self, tumult_call* call, const float* from, const float* to, std::uint64_t count,
                          std::uint32_t most, float* waypoints, tumult_path* answers) {
  return ask_mesh(self, call, count, [&](const Mesh::Query& query, std::uint64_t at) {
    const auto [path, points] = query.path(inner(self, from, at), inner(self, to, at), most);
    answers[at] = path;
    for (std::size_t index = 0; index < std::min<std::size_t>(points.size(), most); ++index)
      put(self, points[index], waypoints, at * most + index);
  });
}

tumult_status serve_connected(void* self, tumult_call* call, const float* from, const float* to, std::uint64_t count,
                              std::uint8_t* answers) {
  return ask_mesh(self, call, count, [&](const Mesh::Query& query, std::uint64_t at) {
    answers[at] = query.connected(inner(self, from, at), inner(self, to, at)) ? 1 : 0;
  });
}

tumult_status serve_walkable(void* self, tumult_call* call, const float* positions, std::uint64_t count,
                             std::uint8_t* answers) {
  return ask_mesh(self, call, count, [&](const Mesh::Query& query, std::uint64_t at) {
    answers[at] = query.walkable(inner(self, positions, at)) ? 1 : 0;
  });
}

tumult_status serve_nearest(void* self, tumult_call* call, const float* from, float* positions, std::uint64_t count,
                            float reach, std::uint8_t* found) {
  return ask_mesh(self, call, count, [&](const Mesh::Query& query, std::uint64_t at) {
    const Vec3 start = from != nullptr ? inner(self, from, at) : Vec3{};
    const auto footing = query.nearest(inner(self, positions, at), reach, from != nullptr ? &start : nullptr);
    found[at] = footing ? 1 : 0;
    if (footing) put(self, *footing, positions, at);
  });
}

// The mesh already keeps a body's radius from walls, so the next two need none.

tumult_status serve_straight(void* self, tumult_call* call, const float* from, const float* to, const float* /*radii*/,
                             std::uint64_t count, std::uint8_t* answers) {
  return ask_mesh(self, call, count, [&](const Mesh::Query& query, std::uint64_t at) {
    answers[at] = query.straight(inner(self, from, at), inner(self, to, at)) ? 1 : 0;
  });
}

tumult_status serve_slide(void* self, tumult_call* call, const float* from, float* to, const float* /*radii*/,
                          std::uint64_t count) {
  return ask_mesh(self, call, count, [&](const Mesh::Query& query, std::uint64_t at) {
    put(self, query.slide(inner(self, from, at), inner(self, to, at)), to, at);
  });
}

tumult_status serve_sight(void* self, tumult_call* call, const float* from, const float* to, std::uint64_t count,
                          std::uint8_t* clear) {
  return guard(call, [&] {
    for (std::uint64_t at = 0; at < count; ++at)
      clear[at] = state_of(self).rays.clear(inner(self, from, at), inner(self, to, at)) ? 1 : 0;
  });
}

tumult_status serve_muffling(void* self, tumult_call* call, const float* from, const float* to, std::uint64_t count,
                             float* decibels) {
  return guard(call, [&] {
    for (std::uint64_t at = 0; at < count; ++at)
      decibels[at] = state_of(self).rays.muffling(Call(call), inner(self, from, at), inner(self, to, at));
  });
}

tumult_status serve_light(void* self, tumult_call* call, const float* positions, std::uint64_t count, float* levels) {
  const MeshState& state = state_of(self);
  const auto smallest = [&](const Vec3& position, const auto& suits) {
    return state.places.smallest_at(position, suits);
  };
  return guard(call, [&] { state.tables.light(as_positions(positions, count), levels, smallest); });
}

std::uint32_t serve_area_at(void* self, const float* position) {
  const NamedPlaces& places = state_of(self).places;
  return places.smallest_at(as_positions(position)[0], [&](std::uint32_t place) {
    return places.level().places[place].kind == TUMULT_PLACE_AREA;
  });
}

Row serve_door_at(void* self, const float* position) {
  const std::uint32_t door = state_of(self).mesh.door_at(inner(self, position));
  return door != no_door ? state_of(self).tables.door_rows()[door] : no_row;
}

constexpr tumult_navigation navigation_functions{
    .size = sizeof(tumult_navigation),
    .paths = serve_paths,
    .connected = serve_connected,
    .walkable = serve_walkable,
    .solid = [](void* self, const float* at) -> std::uint32_t {
      return state_of(self).mesh.is_solid(inner(self, at)) ? 1 : 0;
    },
    .nearest = serve_nearest,
    .straight = serve_straight,
    .slide = serve_slide,
    .revision = [](void* self) { return state_of(self).mesh.revision(); },
    .sight = serve_sight,
    .muffling = serve_muffling,
    .light = serve_light,
    .level = [](void* self) { return &state_of(self).places.level(); },
    .place_point = [](void* self, std::uint32_t place, std::uint32_t index,
                      float* at) { as_positions(at)[0] = state_of(self).places.point(place, index); },
    .distance_to = nullptr,
    .area_at = serve_area_at,
    .door_at = serve_door_at,
    .door_loss = [](void* self, Row door) { return state_of(self).tables.door_loss(door); }};

}  // namespace

void provide_navigation(const Setup& setup, MeshState& state) {
  auto& functions = setup.keep<tumult_navigation>(navigation_functions);
  // Tiles alone say nothing of walls, so the senses must then ask the game.
  if (!state.content.file) {
    functions.sight = nullptr;
    functions.muffling = nullptr;
  }
  state.tables.reader(setup).provide(TUMULT_NAVIGATION, "navmesh", &functions, &state);
}

}  // namespace tumult::navmesh
