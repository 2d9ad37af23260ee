// The map's interface for other plugins.
#include "state.hpp"

namespace tumult::map {
namespace {

struct Served {
  MapState& state;
  tumult_map_layout layout;
};

MapState& state_of(void* self) { return static_cast<Served*>(self)->state; }
const Vec3* as_positions(const float* floats) { return reinterpret_cast<const Vec3*>(floats); }

/// Answers `ask(state, cell...)` for the cells of each position, or of each pair.
template <class Answer, class Ask, class... Floats>
tumult_status answer_each(void* self, tumult_call* call, std::uint64_t count, Answer* answers, Ask ask,
                          const Floats*... positions) {
  return guard(call, [&] {
    const MapState& state = state_of(self);
    for (std::uint64_t index = 0; index < count; ++index) {
      answers[index] = ask(state, state.grid.cell_of(as_positions(positions)[index])...);
    }
  });
}

const tumult_map_layout* serve_layout(void* self) { return &static_cast<Served*>(self)->layout; }

std::uint32_t serve_find_place(void* self, tumult_symbol name) { return state_of(self).layout.find(Symbol{name}); }

void serve_place_cell(void* self, std::uint32_t place, std::uint32_t index, float* position) {
  const MapState& state = state_of(self);
  const Vec3 middle = state.grid.middle(state.layout.cell_of(place, index));
  std::copy(middle.begin(), middle.end(), position);
}

void serve_distance_to(void* self, std::uint32_t place, const float* positions, std::uint64_t count, float* metres) {
  for (std::uint64_t index = 0; index < count; ++index) {
    metres[index] = state_of(self).layout.distance(place, as_positions(positions)[index]);
  }
}

tumult_status serve_sight(void* self, tumult_call* call, const float* from, const float* to, std::uint64_t count,
                          std::uint8_t* clear) {
  const auto ask = [](const MapState& state, Cell a, Cell b) { return state.sight.clear(a, b); };
  return answer_each(self, call, count, clear, ask, from, to);
}

tumult_status serve_muffling(void* self, tumult_call* call, const float* from, const float* to, std::uint64_t count,
                             float* decibels) {
  const auto ask = [](const MapState& state, Cell a, Cell b) { return state.sight.muffling(a, b); };
  return answer_each(self, call, count, decibels, ask, from, to);
}

tumult_status serve_light(void* self, tumult_call* call, const float* positions, std::uint64_t count, float* levels) {
  return guard(call, [&] { state_of(self).light_at({as_positions(positions), count}, levels); });
}

tumult_status serve_walkable(void* self, tumult_call* call, const float* positions, std::uint64_t count,
                             std::uint8_t* answers) {
  const auto ask = [](const MapState& state, Cell cell) { return state.pathfinder.walkable(cell); };
  return answer_each(self, call, count, answers, ask, positions);
}

tumult_status serve_connected(void* self, tumult_call* call, const float* from, const float* to, std::uint64_t count,
                              std::uint8_t* answers) {
  return guard(call, [&] {
    state_of(self).pathfinder.connected(Call(call), {as_positions(from), count}, as_positions(to), answers);
  });
}

tumult_status serve_paths(void* self, tumult_call* call, const float* from, const float* to, std::uint64_t count,
                          std::uint32_t most, std::uint32_t* turns, tumult_map_path* answers) {
  return guard(call, [&] {
    state_of(self).pathfinder.paths(Call(call), {as_positions(from), count}, as_positions(to), most, turns, answers);
  });
}

std::uint32_t serve_door_at(void* self, std::uint32_t x, std::uint32_t y) {
  const MapState& state = state_of(self);
  const Cell cell{static_cast<int>(x), static_cast<int>(y)};
  return state.grid.is_door(cell) ? state.doors.row_at(cell) : no_row;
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

void provide_service(const Setup& setup, MapState& state) {
  const Layout& layout = state.layout;
  const tumult_map_layout drawn{.size = sizeof(drawn),
                                .width = static_cast<std::uint32_t>(layout.grid.width),
                                .height = static_cast<std::uint32_t>(layout.grid.height),
                                .cell = layout.grid.metres,
                                .cells = layout.grid.cells.data(),
                                .places = layout.places.data(),
                                .routes = layout.routes.data(),
                                .place_count = static_cast<std::uint32_t>(layout.places.size()),
                                .route_count = static_cast<std::uint32_t>(layout.routes.size())};
  state.reader(setup).provide(TUMULT_MAP_SERVICE, "map", &map_functions, &setup.keep<Served>(Served{state, drawn}));
}

}  // namespace tumult::map
