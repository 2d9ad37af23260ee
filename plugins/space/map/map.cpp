// The plugin `map`: its tables, and how they are fitted to what is drawn.
#include <tumult/plugin.hpp>

#include "state.hpp"

namespace tumult::map {
namespace {

/// Makes row i of a table the one called wanted[i]. Returns the row that each name had before, or `no_row`.
std::vector<Row> fit_rows(const Call& call, Write<Symbol> names, const std::vector<Symbol>& wanted) {
  const Table table = names.table();
  std::unordered_map<Symbol, Row> rows;
  for (Row row = 0; row < table.rows(); ++row) rows[names[row]] = row;
  if (table.rows() < wanted.size()) call.spawn(table, static_cast<Row>(wanted.size()) - table.rows());
  if (table.rows() > wanted.size()) call.remove(table, table.ids().subspan(wanted.size()));
  std::vector<Row> before;
  for (Row row = 0; row < wanted.size(); ++row) {
    names[row] = wanted[row];
    before.push_back(rows.contains(wanted[row]) ? rows[wanted[row]] : no_row);
  }
  return before;
}

/// Moves each cell to its name's new row, and gives the others `initial(row)`.
template <class T, class Initial>
void carry_over(Write<T> column, const std::vector<Row>& before, Initial initial) {
  const std::vector<T> old(column.all().begin(), column.all().end());
  for (Row row = 0; row < before.size(); ++row) {
    column[row] = before[row] != no_row ? old[before[row]] : initial(row);
  }
}

struct MapPlugin {
  explicit MapPlugin(Setup& setup) {
    MapState& state = setup.make<MapState>();
    provide_service(setup, state);
    add_commands(setup, state);
    add_vocabulary(setup, state);
    add_neighbour_queries(setup, state);
  }
};

}  // namespace

MapState::MapState(Setup& setup)
    : agents(setup),
      layout(setup),
      doors(setup, layout),
      sight(setup, layout.grid, doors),
      pathfinder(setup, layout, doors),
      areas(setup.table("areas", "The named areas of the map", {.flags = TUMULT_GUARDED})),
      area_name(setup.guarded_column<Symbol>(areas, "name", "Its name")),
      area_light(setup.column<float>(areas, "light", "Its own light from 0 to 1; below 0 it takes the map's")),
      light(setup.column<float>(
          setup.table("map", "The map as a whole", {.flags = TUMULT_GLOBAL}), "light",
          "How well lit it is, from 0 to 1, outside areas that have their own light",
          {.initial = setup.setting({"light", "number 0..1", "How well lit the map is at first", "1"}).number()})) {}

void MapState::restore(Call& call) const {
  std::vector<Symbol> names;
  for (const Door& door : layout.doors) names.push_back(door.name);
  const std::vector<Row> door_rows = fit_rows(call, doors.name, names);
  carry_over(doors.open, door_rows, [&](Row row) { return layout.doors[row].open; });
  carry_over(doors.locked, door_rows, [&](Row row) { return layout.doors[row].locked; });

  names.clear();
  for (std::size_t area = 0; area < layout.area_lights.size(); ++area)
    names.push_back(Symbol{layout.places[area].symbol});
  carry_over(area_light, fit_rows(call, area_name, names), [&](Row row) { return layout.area_lights[row]; });
}

float MapState::light_at(Cell cell) const {
  const auto lights = area_light.read().all();
  const std::uint32_t area =
      layout.smallest_at(cell, [&](std::uint32_t place) { return place < lights.size() && lights[place] >= 0; });
  return std::clamp(area != TUMULT_NO_PLACE ? lights[area] : *light.read(), 0.0F, 1.0F);
}

void MapState::light_at(std::span<const Vec3> positions, float* levels) const {
  // With no area lit by itself, a crowd need not be looked up on the map.
  const auto lights = area_light.read().all();
  if (lights.size() < positions.size() &&
      std::none_of(lights.begin(), lights.end(), [](float own) { return own >= 0; })) {
    std::fill_n(levels, positions.size(), light_at(Cell{}));
    return;
  }
  for (const Vec3& position : positions) *levels++ = light_at(grid.cell_of(position));
}

Setup MapState::reader(const Setup& setup) const {
  const Setup part = setup.part();
  part.reads(doors.open, doors.locked, area_light, light);
  return part;
}

}  // namespace tumult::map

TUMULT_PLUGIN("map", tumult::map::MapPlugin,
              "A grid of floor, walls and doors, with named places, paths and line of sight", "agents")
