// The map's interfaces for other plugins: navigation, and the grid's own for those that want its cells.
#include <tumult/services/navigation.h>

#include "footing.hpp"

namespace tumult::map {
namespace {

struct Served {
  explicit Served(MapState& map) : state(map) {
    const Layout& content = state.layout;
    const Grid& grid = state.grid;
    for (const tumult_map_place& place : content.places) {
      const std::size_t index = places.size();
      const std::uint32_t kind = index < content.areas.size()       ? TUMULT_PLACE_AREA
                                 : index < content.areas_and_points ? TUMULT_PLACE_POINT
                                                                    : TUMULT_PLACE_DOOR;
      tumult_named_place& named = places.emplace_back(tumult_named_place{place.name, kind, place.cells, {}, {}, {}});
      std::ranges::copy(place.centre, named.centre);
      std::ranges::copy(grid.axes.position(std::to_array(place.low)), named.low);
      std::ranges::copy(grid.axes.position(std::to_array(place.high)), named.high);
    }
    for (const tumult_map_route& route : content.routes) routes.push_back({route.name, route.stops, route.stop_count});
    const auto place_count = static_cast<std::uint32_t>(places.size());
    const auto route_count = static_cast<std::uint32_t>(routes.size());
    level = {sizeof(level), 1, grid.metres, {}, {}, places.data(), routes.data(), place_count, route_count};
    const Vec2 extent{static_cast<float>(grid.width) * grid.metres, static_cast<float>(grid.height) * grid.metres};
    std::ranges::copy(grid.axes.position(extent), level.high);
    layout = {.size = sizeof(layout),
              .width = static_cast<std::uint32_t>(grid.width),
              .height = static_cast<std::uint32_t>(grid.height),
              .cell = grid.metres,
              .cells = grid.cells.data(),
              .places = content.places.data(),
              .routes = content.routes.data(),
              .place_count = place_count,
              .route_count = route_count};
  }

  MapState& state;
  std::vector<tumult_named_place> places;
  std::vector<tumult_route> routes;
  tumult_level level{};
  tumult_map_layout layout{};
};

MapState& state_of(void* self) { return static_cast<Served*>(self)->state; }
Cell cell_of(void* self, const float* position) { return state_of(self).grid.cell_of(as_positions(position)[0]); }

/// Answers `ask(state, cell...)` for the cells of each position, or of each pair.
template <class Answer, class Ask, class... Floats>
tumult_status answer_each(void* self, tumult_call* call, std::uint64_t count, Answer* answers, Ask ask,
                          const Floats*... positions) {
  return guard(call, [&] {
    const MapState& state = state_of(self);
    for (std::uint64_t index = 0; index < count; ++index) {
      answers[index] = ask(state, state.grid.cell_of(as_positions(positions, count)[index])...);
    }
  });
}

void serve_place_point(void* self, std::uint32_t place, std::uint32_t index, float* position) {
  const MapState& state = state_of(self);
  std::ranges::copy(state.grid.middle(state.layout.cell_of(place, index)), position);
}

void serve_distance_to(void* self, std::uint32_t place, const float* positions, std::uint64_t count, float* metres) {
  for (const Vec3& position : as_positions(positions, count))
    *metres++ = state_of(self).layout.distance(place, position);
}

std::uint32_t serve_area_at(void* self, const float* position) {
  const Layout& layout = state_of(self).layout;
  return layout.smallest_at(cell_of(self, position), [&](std::uint32_t place) { return place < layout.areas.size(); });
}

tumult_status serve_sight(void* self, tumult_call* call, const float* from, const float* to, std::uint64_t count,
                          std::uint8_t* clear) {
  return guard(call, [&] { state_of(self).sight.clear(as_positions(from, count), as_positions(to, count), clear); });
}

tumult_status serve_muffling(void* self, tumult_call* call, const float* from, const float* to, std::uint64_t count,
                             float* decibels) {
  const auto ask = [](const MapState& state, Cell a, Cell b) { return state.sight.muffling(a, b); };
  return answer_each(self, call, count, decibels, ask, from, to);
}

tumult_status serve_light(void* self, tumult_call* call, const float* positions, std::uint64_t count, float* levels) {
  return guard(call, [&] {
    const MapState& state = state_of(self);
    state.tables.light(as_positions(positions, count), levels, [&](const Vec3& position, const auto& suits) {
      return state.layout.smallest_at(state.grid.cell_of(position), suits);
    });
  });
}

tumult_status serve_walkable(void* self, tumult_call* call, const float* positions, std::uint64_t count,
                             std::uint8_t* answers) {
  const auto ask = [](const MapState& state, Cell cell) { return state.is_walkable(cell); };
  return answer_each(self, call, count, answers, ask, positions);
}

tumult_status serve_connected(void* self, tumult_call* call, const float* from, const float* to, std::uint64_t count,
                              std::uint8_t* answers) {
  return guard(call, [&] {
    const auto connected = state_of(self).pathfinder.connections(Call(call));
    for (std::uint64_t at = 0; at < count; ++at) {
      answers[at] = connected(cell_of(self, from + 3 * at), cell_of(self, to + 3 * at)) ? 1 : 0;
    }
  });
}

tumult_status serve_waypoints(void* self, tumult_call* call, const float* from, const float* to, std::uint64_t count,
                              std::uint32_t most, float* waypoints, tumult_path* answers) {
  const Grid& grid = state_of(self).grid;
  const auto starts = as_positions(from, count);
  const auto goals = as_positions(to, count);
  const auto answer = [&](std::size_t index, std::span<const Cell> turns, float metres) {
    answers[index] = {metres, static_cast<std::uint32_t>(turns.size()), 0};
    const float height = grid.axes.height(starts[index]);
    for (std::size_t turn = 0; turn < std::min<std::size_t>(turns.size(), most); ++turn) {
      as_positions(waypoints, count * most)[index * most + turn] =
          turn + 1 < turns.size() ? grid.middle(turns[turn], height)
                                  : grid.axes.position(grid.axes.ground(goals[index]), height);
    }
  };
  return guard(call, [&] { state_of(self).pathfinder.paths(Call(call), starts, goals.data(), std::cref(answer)); });
}

tumult_status serve_turns(void* self, tumult_call* call, const float* from, const float* to, std::uint64_t count,
                          std::uint32_t most, std::uint32_t* cells, tumult_map_path* answers) {
  const auto answer = [&](std::size_t index, std::span<const Cell> turns, float metres) {
    answers[index] = {metres, static_cast<std::uint32_t>(turns.size())};
    for (std::size_t turn = 0; turn < std::min<std::size_t>(turns.size(), most); ++turn) {
      cells[index * most + turn] = turns[turn].packed();
    }
  };
  return guard(call, [&] {
    state_of(self).pathfinder.paths(Call(call), as_positions(from, count), as_positions(to, count).data(),
                                    std::cref(answer));
  });
}

tumult_status serve_nearest(void* self, tumult_call* call, const float* from, float* positions, std::uint64_t count,
                            float reach, std::uint8_t* found) {
  return guard(call, [&] {
    for (std::uint64_t at = 0; at < count; ++at) {
      Vec3& position = as_positions(positions, count)[at];
      const Vec3* start = from != nullptr ? &as_positions(from, count)[at] : nullptr;
      const auto footing = nearest_footing(Call(call), state_of(self), position, reach, start);
      found[at] = footing ? 1 : 0;
      position = footing.value_or(position);
    }
  });
}

tumult_status serve_straight(void* self, tumult_call* call, const float* from, const float* to, const float* radii,
                             std::uint64_t count, std::uint8_t* answers) {
  return guard(call, [&] {
    for (std::uint64_t at = 0; at < count; ++at) {
      answers[at] =
          is_straight(state_of(self), as_positions(from, count)[at], as_positions(to, count)[at], radii[at]) ? 1 : 0;
    }
  });
}

tumult_status serve_slide(void* self, tumult_call* call, const float* from, float* to, const float* radii,
                          std::uint64_t count) {
  return guard(call, [&] {
    for (std::uint64_t at = 0; at < count; ++at) {
      Vec3& end = as_positions(to, count)[at];
      end = slide(state_of(self), as_positions(from, count)[at], end, radii[at]);
    }
  });
}

Row door_in(void* self, Cell cell) {
  return state_of(self).grid.is_door(cell) ? state_of(self).doors.row_at(cell) : no_row;
}

constexpr tumult_navigation navigation_functions{
    .size = sizeof(tumult_navigation),
    .paths = serve_waypoints,
    .connected = serve_connected,
    .walkable = serve_walkable,
    .solid = [](void* self, const float* at) -> std::uint32_t {
      return state_of(self).grid.is_solid(cell_of(self, at)) ? 1 : 0;
    },
    .nearest = serve_nearest,
    .straight = serve_straight,
    .slide = serve_slide,
    .revision = [](void* self) { return state_of(self).revision; },
    .sight = serve_sight,
    .muffling = serve_muffling,
    .light = serve_light,
    .level = [](void* self) -> const tumult_level* { return &static_cast<Served*>(self)->level; },
    .place_point = serve_place_point,
    .distance_to = serve_distance_to,
    .area_at = serve_area_at,
    .door_at = [](void* self, const float* position) { return door_in(self, cell_of(self, position)); },
    .door_loss = [](void* self, Row door) { return state_of(self).tables.door_loss(door); }};

constexpr tumult_map_service grid_functions{
    .size = sizeof(tumult_map_service),
    .layout = [](void* self) -> const tumult_map_layout* { return &static_cast<Served*>(self)->layout; },
    .find_place = [](void* self, tumult_symbol name) { return state_of(self).layout.find(Symbol{name}); },
    .place_cell = serve_place_point,
    .distance_to = serve_distance_to,
    .sight = serve_sight,
    .muffling = serve_muffling,
    .light = serve_light,
    .walkable = serve_walkable,
    .connected = serve_connected,
    .paths = serve_turns,
    .door_at =
        [](void* self, std::uint32_t x, std::uint32_t y) {
          return door_in(self, {static_cast<int>(x), static_cast<int>(y)});
        }};

}  // namespace

void provide_services(const Setup& setup, MapState& state) {
  const Setup reader = state.tables.reader(setup);
  auto& served = setup.keep<Served>(state);
  reader.provide(TUMULT_NAVIGATION, "map", &navigation_functions, &served);
  reader.provide(TUMULT_MAP_SERVICE, "map", &grid_functions, &served);
}

}  // namespace tumult::map
