// The map's interface for other plugins.
#include "terrain.hpp"

namespace map {
namespace {

struct Served {
  Terrain& terrain;
  tumult_map_layout layout;
};

Terrain& terrain_of(void* self) { return static_cast<Served*>(self)->terrain; }
const Vec3* as_positions(const float* floats) { return reinterpret_cast<const Vec3*>(floats); }

/// Answers `ask(terrain, cell...)` for the cells of each position, or of each pair.
template <class Answer, class Ask, class... Floats>
tumult_status answer_each(void* self, tumult_call* call, std::uint64_t count, Answer* answers, Ask ask,
                          const Floats*... positions) {
  return tumult::guard(call, [&] {
    const Terrain& terrain = terrain_of(self);
    for (std::uint64_t index = 0; index < count; ++index) {
      answers[index] = ask(terrain, terrain.grid.cell_of(as_positions(positions)[index])...);
    }
  });
}

const tumult_map_layout* serve_layout(void* self) { return &static_cast<Served*>(self)->layout; }

std::uint32_t serve_find_place(void* self, tumult_symbol name) {
  return terrain_of(self).atlas.find(tumult::Symbol{name});
}

void serve_place_cell(void* self, std::uint32_t place, std::uint32_t index, float* position) {
  const Terrain& terrain = terrain_of(self);
  const Vec3 middle = terrain.grid.middle(terrain.atlas.cell_of(place, index));
  std::copy(middle.begin(), middle.end(), position);
}

void serve_distance_to(void* self, std::uint32_t place, const float* positions, std::uint64_t count, float* metres) {
  for (std::uint64_t index = 0; index < count; ++index) {
    metres[index] = terrain_of(self).atlas.distance(place, as_positions(positions)[index]);
  }
}

tumult_status serve_sight(void* self, tumult_call* call, const float* from, const float* to, std::uint64_t count,
                          std::uint8_t* clear) {
  const auto ask = [](const Terrain& terrain, Cell a, Cell b) { return terrain.sight.clear(a, b); };
  return answer_each(self, call, count, clear, ask, from, to);
}

tumult_status serve_muffling(void* self, tumult_call* call, const float* from, const float* to, std::uint64_t count,
                             float* decibels) {
  const auto ask = [](const Terrain& terrain, Cell a, Cell b) { return terrain.sight.muffling(a, b); };
  return answer_each(self, call, count, decibels, ask, from, to);
}

tumult_status serve_light(void* self, tumult_call* call, const float* positions, std::uint64_t count, float* levels) {
  return tumult::guard(call, [&] { terrain_of(self).light_at({as_positions(positions), count}, levels); });
}

tumult_status serve_walkable(void* self, tumult_call* call, const float* positions, std::uint64_t count,
                             std::uint8_t* answers) {
  const auto ask = [](const Terrain& terrain, Cell cell) { return terrain.pathfinder.walkable(cell); };
  return answer_each(self, call, count, answers, ask, positions);
}

tumult_status serve_connected(void* self, tumult_call* call, const float* from, const float* to, std::uint64_t count,
                              std::uint8_t* answers) {
  return tumult::guard(call, [&] {
    terrain_of(self).pathfinder.connected(tumult::Call(call), {as_positions(from), count}, as_positions(to), answers);
  });
}

tumult_status serve_paths(void* self, tumult_call* call, const float* from, const float* to, std::uint64_t count,
                          std::uint32_t most, std::uint32_t* turns, tumult_map_path* answers) {
  return tumult::guard(call, [&] {
    terrain_of(self).pathfinder.paths(tumult::Call(call), {as_positions(from), count}, as_positions(to), most, turns,
                                      answers);
  });
}

std::uint32_t serve_door_at(void* self, std::uint32_t x, std::uint32_t y) {
  const Terrain& terrain = terrain_of(self);
  const Cell cell{static_cast<int>(x), static_cast<int>(y)};
  return terrain.grid.is_door(cell) ? terrain.doors.row_at(cell) : tumult::no_row;
}

constexpr tumult_map_service map_functions{sizeof(tumult_map_service),
                                           serve_layout,
                                           serve_find_place,
                                           serve_place_cell,
                                           serve_distance_to,
                                           serve_sight,
                                           serve_muffling,
                                           serve_light,
                                           serve_walkable,
                                           serve_connected,
                                           serve_paths,
                                           serve_door_at};

}  // namespace

void provide_service(const tumult::Setup& setup, Terrain& terrain) {
  const Atlas& atlas = terrain.atlas;
  const tumult_map_layout layout{.size = sizeof(layout),
                                 .width = static_cast<std::uint32_t>(atlas.grid.width),
                                 .height = static_cast<std::uint32_t>(atlas.grid.height),
                                 .cell = atlas.grid.metres,
                                 .cells = atlas.grid.cells.data(),
                                 .places = atlas.places.data(),
                                 .routes = atlas.routes.data(),
                                 .place_count = static_cast<std::uint32_t>(atlas.places.size()),
                                 .route_count = static_cast<std::uint32_t>(atlas.routes.size())};
  terrain.reader(setup).provide(TUMULT_MAP_SERVICE, "map", &map_functions,
                                &setup.keep<Served>(Served{terrain, layout}));
}

}  // namespace map
