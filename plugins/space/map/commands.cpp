// The map's commands, and its picture for the monitor.
#include "terrain.hpp"

namespace map {
namespace {

using tumult::Call;
using tumult::Error;
using tumult::join;
using tumult::Json;
using tumult::Value;

Cell cell_given(const Atlas& atlas, Value given) {
  if (given.is_text()) {
    const std::uint32_t place = atlas.find(tumult::symbol(given.text()));
    if (place == TUMULT_NO_PLACE) throw Error(join("the map has no place called '", given.text(), "'"));
    return atlas.grid.cell_of(std::to_array(atlas.places[place].centre));
  }
  if (!tumult::is_position(given) || given.size() != 2) {
    throw Error(join("'", given.key(), "' is a cell as [x, y], or the name of a place"));
  }
  const auto along = [&](std::size_t axis) { return given.at(axis).number() < 0 ? -1 : given.at(axis).integer(); };
  const Cell cell{static_cast<int>(along(0)), static_cast<int>(along(1))};
  if (!atlas.grid.holds(cell)) {
    throw Error(join("'", given.key(), "' is off the map, which is ", std::to_string(atlas.grid.width), " by ",
                     std::to_string(atlas.grid.height), " cells"));
  }
  return cell;
}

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

void answer_path(Terrain& terrain, const Call& call, Value params, Json& out) {
  const Cell from = cell_given(terrain.atlas, params["from"]);
  const auto path = terrain.pathfinder.path(call, from, cell_given(terrain.atlas, params["to"]));
  out.object([&] {
    if (path.empty()) out.field("length", nullptr);
    if (!path.empty()) out.field("length", Pathfinder::length(path));
    out.array("points", [&] {
      for (const Cell point : as_runs(path)) out.list(std::array{point.x, point.y});
    });
  });
}

void change_door(const Terrain& terrain, Value params, Json& out) {
  const Cell cell = cell_given(terrain.atlas, params["door"]);
  if (!terrain.grid.is_door(cell)) throw Error("there is no door there");
  const Doors& doors = terrain.doors;
  const tumult::Row row = doors.row_at(cell);
  const bool locked = params["locked"] ? params["locked"].flag() : doors.locked[row];
  if (locked && params["open"].flag()) throw Error("the door is locked: give locked: false too");
  doors.locked[row] = locked;
  doors.open[row] = !locked && (params["open"] ? params["open"].flag() : doors.open[row]);
  out.object([&] { out.field("open", doors.open[row]).field("locked", locked); });
}

char drawn_as(const Terrain& terrain, Cell cell) {
  if (terrain.grid.is_door(cell))
    return terrain.doors.is_locked(cell) ? 'X' : terrain.doors.is_closed(cell) ? '+' : '/';
  return terrain.grid.is_floor(cell) ? '.' : terrain.grid.at(cell) == wall_cell ? '#' : '=';
}

void draw_places(const Atlas& atlas, Json& out) {
  constexpr std::size_t most_drawn = 200;
  for (std::size_t index = 0; index < std::min(atlas.areas_and_points, most_drawn); ++index) {
    const tumult_map_place& place = atlas.places[index];
    const tumult::Vec2 size{place.high[0] - place.low[0], place.high[1] - place.low[1]};
    // A box round marks that are scattered over the map would say nothing.
    if (static_cast<float>(place.cells) * atlas.grid.metres * atlas.grid.metres < size[0] * size[1] * 0.7F) continue;
    out.object([&] {
      const bool is_area = index < atlas.area_lights.size();
      out.field("shape", is_area ? "box" : "point").field("label", place.name);
      out.key("at").list(std::span(is_area ? place.low : place.centre, 2));
      if (is_area) out.key("size").list(size);
    });
  }
}

// The monitor asks often, so a large map is drawn from a sample of its cells.
void draw(const Terrain& terrain, Json& out) {
  constexpr int most_across = 512;
  constexpr std::array<std::array<const char*, 3>, 6> legend{{{"#", "wall", "wall"},
                                                              {".", "floor", "floor"},
                                                              {"=", "barrier", "blue"},
                                                              {"/", "open door", "green"},
                                                              {"+", "closed door", "amber"},
                                                              {"X", "locked door", "red"}}};
  const Grid& grid = terrain.grid;
  const int stride = std::max(grid.width - 1, grid.height - 1) / most_across + 1;
  out.field("cell", grid.metres * static_cast<float>(stride));
  out.array("rows", [&] {
    for (int y = 0; y < grid.height; y += stride) {
      std::string line;
      for (int x = 0; x < grid.width; x += stride) line += drawn_as(terrain, {x, y});
      out.value(line);
    }
  });
  out.object("legend", [&] {
    for (const auto& entry : legend)
      out.object(entry[0], [&] { out.field("label", entry[1]).field("colour", entry[2]); });
  });
  out.array("shapes", [&] { draw_places(terrain.atlas, out); });
}

}  // namespace

void add_commands(const tumult::Setup& setup, Terrain& terrain) {
  const std::vector<tumult::Field> ends{{"from", "any", "A cell as [x, y], or a place"}, {"to", "any", "The same"}};
  setup.query({"map.path", "A shortest path: its length in cells, or null, and the cells at which it turns", ends},
              [&terrain](Call& call, Value params, Json& out) { answer_path(terrain, call, params, out); });
  setup.query({"map.sight", "Whether one cell can be seen from another, and the decibels lost between them", ends},
              [&terrain](Call&, Value params, Json& out) {
                const Cell from = cell_given(terrain.atlas, params["from"]);
                const Cell to = cell_given(terrain.atlas, params["to"]);
                out.object([&] {
                  out.field("clear", terrain.sight.clear(from, to)).field("muffling", terrain.sight.muffling(from, to));
                });
              });
  setup.command({"map.door",
                 "Opens, closes, locks or unlocks a door",
                 {{"door", "any", "Its name, or its cell as [x, y]"},
                  {"open", "bool", "Whether it is to be open", tumult::optional},
                  {"locked", "bool", "Whether it is to be locked, which closes it", tumult::optional}}},
                [&terrain](Call&, Value params, Json& out) { change_door(terrain, params, out); });
  setup.query({"map.picture", "The map as the monitor draws it"},
              [&terrain](Call&, Value, Json& out) { out.object([&] { draw(terrain, out); }); });

  setup.view([](Json& view) { view.field("kind", "grid").field("name", "Map").field("command", "map.picture"); });
  terrain.agents.show(setup);
}

}  // namespace map
