// The map's commands, and its picture for the monitor.
#include <tumult/agents.hpp>

#include "state.hpp"

namespace tumult::map {
namespace {

/// The same path as straight and diagonal runs, each as long as it can be.
std::vector<Cell> as_runs(std::span<const Cell> path) {
  std::vector<Cell> points(path.begin(), path.begin() + (path.empty() ? 0 : 1));
  Cell direction;
  for (const Cell turn : path) {
    while (points.back() != turn) {
      const Cell offset = turn - points.back();
      const Cell step = heading(offset);
      const int across = std::abs(offset.x);
      const int down = std::abs(offset.y);
      const Cell end = points.back() + step * (across == 0 || down == 0 ? across + down : std::min(across, down));
      if (std::exchange(direction, step) == step) points.pop_back();
      points.push_back(end);
    }
  }
  return points;
}

void answer_path(MapState& state, const Call& call, Value params, Json& out) {
  const Cell from = cell_given(call, state.layout, params["from"]);
  const auto path = state.pathfinder.path(call, from, cell_given(call, state.layout, params["to"]));
  out.object([&] {
    if (path.empty()) out.field("length", nullptr);
    if (!path.empty()) out.field("length", Pathfinder::length(path));
    out.array("points", [&] {
      for (const Cell point : as_runs(path)) out.list(std::array{point.x, point.y});
    });
  });
}

char drawn_as(const MapState& state, Cell cell) {
  if (state.grid.is_door(cell)) return state.doors.is_locked(cell) ? 'X' : state.doors.is_closed(cell) ? '+' : '/';
  if (!state.grid.is_floor(cell)) return state.grid.at(cell) == wall_cell ? '#' : '=';
  const std::uint8_t cost = state.grid.cost(cell);
  return cost == usual_cost ? '.' : cost < usual_cost ? '_' : ':';
}

void draw_places(const Layout& layout, Json& out) {
  constexpr std::size_t most_drawn = 200;
  for (std::size_t index = 0; index < std::min(layout.areas_and_points, most_drawn); ++index) {
    const tumult_map_place& place = layout.places[index];
    const Vec2 size{place.high[0] - place.low[0], place.high[1] - place.low[1]};
    // A box round marks that are scattered over the map would say nothing.
    if (static_cast<float>(place.cells) * layout.grid.metres * layout.grid.metres < size[0] * size[1] * 0.7F) continue;
    out.object([&] {
      const bool is_area = index < layout.areas.size();
      out.field("shape", is_area ? "box" : "point").field("label", place.name);
      out.key("at").list(is_area ? std::to_array(place.low) : layout.grid.axes.ground(std::to_array(place.centre)));
      if (is_area) out.key("size").list(size);
    });
  }
}

// The monitor asks often, so a large map is drawn from a sample of its cells.
void draw(const MapState& state, Json& out) {
  constexpr int most_across = 512;
  constexpr std::array<std::array<const char*, 3>, 8> legend{{{"#", "wall", "wall"},
                                                              {".", "floor", "floor"},
                                                              {"_", "cheap floor", "grey"},
                                                              {":", "costly floor", "violet"},
                                                              {"=", "barrier", "blue"},
                                                              {"/", "open door", "green"},
                                                              {"+", "closed door", "amber"},
                                                              {"X", "locked door", "red"}}};
  const Grid& grid = state.grid;
  const int stride = std::max(grid.width - 1, grid.height - 1) / most_across + 1;
  out.field("cell", grid.metres * static_cast<float>(stride));
  out.array("rows", [&] {
    for (int y = 0; y < grid.height; y += stride) {
      std::string line;
      for (int x = 0; x < grid.width; x += stride) line += drawn_as(state, {x, y});
      out.value(line);
    }
  });
  out.object("legend", [&] {
    for (const auto& entry : legend) {
      if (!grid.has_costs() && (*entry[0] == '_' || *entry[0] == ':')) continue;
      out.object(entry[0], [&] { out.field("label", entry[1]).field("colour", entry[2]); });
    }
  });
  out.array("shapes", [&] { draw_places(state.layout, out); });
}

}  // namespace

Cell cell_given(const Call& call, const Layout& layout, Value given) {
  if (given.is_text()) {
    const std::uint32_t place = layout.find(symbol(given.text()));
    if (place == TUMULT_NO_PLACE) {
      call.unknown(given.place(), "place", given.text(), layout.places, &tumult_map_place::name);
      throw Error(join("the map has no place called ", backquoted(given.text())));
    }
    return layout.grid.cell_of(std::to_array(layout.places[place].centre));
  }
  if (!is_position(given) || given.size() != 2) {
    throw Error(join(backquoted(given.key()), " is a cell as [x, y], or the name of a place"));
  }
  const auto along = [&](std::size_t axis) { return given.at(axis).number() < 0 ? -1 : given.at(axis).integer(); };
  const Cell cell{static_cast<int>(along(0)), static_cast<int>(along(1))};
  if (!layout.grid.holds(cell)) {
    throw Error(join(backquoted(given.key()), " is off the map, which is ", std::to_string(layout.grid.width), " by ",
                     std::to_string(layout.grid.height), " cells"));
  }
  return cell;
}

void add_commands(const Setup& setup, MapState& state) {
  const std::vector<Field> ends{{"from", "any", "A cell as [x, y], or a place"}, {"to", "any", "The same"}};
  setup.query({"map.path", "The cheapest path: its length in cells, or null, and the cells at which it turns", ends},
              [&state](Call& call, Value params, Json& out) { answer_path(state, call, params, out); });
  setup.query({"map.sight", "Whether one cell can be seen from another, and the decibels lost between them", ends},
              [&state](Call& call, Value params, Json& out) {
                const Cell from = cell_given(call, state.layout, params["from"]);
                const Cell to = cell_given(call, state.layout, params["to"]);
                out.object([&] {
                  out.field("clear", state.sight.clear(from, to)).field("muffling", state.sight.muffling(from, to));
                });
              });
  setup.query({"map.picture", "The map as the monitor draws it"},
              [&state](Call&, Value, Json& out) { out.object([&] { draw(state, out); }); });

  setup.view([](Json& view) { view.field("kind", "grid").field("name", "Map").field("command", "map.picture"); });
}

}  // namespace tumult::map
