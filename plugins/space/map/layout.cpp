// Reads the names on a map, and answers what lies where.
#include "layout.hpp"

#include <cmath>
#include <numeric>
#include <set>

namespace tumult::map {

std::vector<Cell> cells_in_box(const Grid& grid, Value box) {
  const auto corner = [&](std::size_t first) {
    return Cell{static_cast<int>(box.at(first).integer()), static_cast<int>(box.at(first + 1).integer())};
  };
  const Cell low = corner(0);
  const Cell high = corner(2);
  if (box.size() != 4 || !grid.holds(high) || low.x > high.x || low.y > high.y) {
    throw Error(box.place(), join("a box is [left, top, right, bottom], within the map's ", std::to_string(grid.width),
                                  " by ", std::to_string(grid.height), " cells"));
  }
  std::vector<Cell> cells;
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) cells.push_back({x, y});
  }
  return cells;
}

class LayoutReader {
 public:
  LayoutReader(const Setup& setup, Layout& layout) : setup_(setup), layout_(layout), drawing_(read_drawing(setup)) {}

  void read() {
    const Value areas = setup_.setting(
        {"areas",
         "map of text or object",
         "Named parts of the map, which may overlap. A text is short for marks",
         "{}",
         {{"marks", "text", "Its cells are those drawn with any of these characters", optional},
          {"room", "text", "Its cells are all the floor round these marks, as far as walls and doors", optional},
          {"box", "list of integer 0..4095", "Its cells are [left, top, right, bottom], ends included", optional},
          {"light", "number 0..1", "Its own light, in place of the map's", optional},
          {"cost", "number 0.1..25", "What it costs to cross, where plain floor costs 1", optional}}});
    const Value points = setup_.setting({"points", "map of any", "Named cells, each a mark or [x, y]", "{}"});
    const Value doors = setup_.setting({"doors",
                                        "map of object",
                                        "Doors that have a name",
                                        "{}",
                                        {{"at", "any", "Its cells: a mark, or [x, y]"},
                                         {"open", "bool", "Whether it starts open", "false"},
                                         {"locked", "bool", "Whether it starts locked", "false"}}});
    const Value routes =
        setup_.setting({"routes", "map of list of any", "Patrol routes: each stop is a place, or [x, y]", "{}"});
    if (grid().cells.empty()) return;

    read_doors(doors);
    read_areas(areas);
    for (const Value point : points) read_point(point);
    for (const DrawnPlace& point : drawing_.points) add_place(point);
    layout_.areas_and_points = layout_.places.size();
    for (std::size_t door = 0; door < doors.size(); ++door) add_place(doors.at(door), layout_.doors[door].cells);
    for (const DrawnPlace& door : drawing_.doors) {
      if (!door.name.empty()) add_place(door);
    }
    for (const Value route : routes) read_route(route);
    for (const DrawnPlace& route : drawing_.routes) {
      if (!routes[route.name]) add_drawn_route(route);
    }
    layout_.rows = std::move(drawing_.rows);
    report_unused_marks();
    paint_zones(areas.place());
    layout_.grid = std::move(grid());
    paint_costs();
  }

 private:
  using Cells = std::vector<Cell>;
  static constexpr std::size_t most_cells_in_all = 8 * std::size_t{most_side} * most_side;

  Grid& grid() { return drawing_.grid; }

  Cells marked(Value marks) {
    Cells cells;
    for (std::string_view rest = marks.text(); !rest.empty();) {
      const std::string_view mark = take_character(rest);
      const auto found = drawing_.marks.find(mark);
      if (found == drawing_.marks.end()) {
        setup_.error(marks.place(), join("the map has no mark ", backquoted(mark)));
      } else if (used_marks_.insert(found->first); cells.size() < grid().cells.size()) {
        cells.insert(cells.end(), found->second.begin(), found->second.end());
      }
    }
    return cells;
  }

  /// A mark, or [x, y].
  Cells cells_at(Value where) {
    if (!where.text().empty()) return marked(where);
    const auto whole = [](Value part) {
      return part.is_number() && part.number() == std::floor(part.number()) && std::abs(part.number()) <= most_side;
    };
    if (where.is_list() && where.size() == 2 && whole(where.at(0)) && whole(where.at(1))) {
      const Cell cell{static_cast<int>(where.at(0).integer()), static_cast<int>(where.at(1).integer())};
      if (grid().holds(cell)) return {cell};
    }
    setup_.error(where.place(), join("expected a mark, or a cell from [0, 0] to [", std::to_string(grid().width - 1),
                                     ", ", std::to_string(grid().height - 1), "]"));
    return {};
  }

  Cells room_around(Cells cells) {
    flooded_.resize(grid().cells.size());
    for (const Cell cell : cells) flooded_[grid().index(cell)] = true;
    for (std::size_t next = 0; next < cells.size(); ++next) {
      for (const Cell step : straight_steps) {
        const Cell cell = cells[next] + step;
        if (!grid().is_floor(cell) || flooded_[grid().index(cell)]) continue;
        flooded_[grid().index(cell)] = true;
        cells.push_back(cell);
      }
    }
    for (const Cell cell : cells) flooded_[grid().index(cell)] = false;
    return cells;
  }

  static std::string name_of_door_at(Cell cell) {
    return join("door ", std::to_string(cell.x), ",", std::to_string(cell.y));
  }

  void read_doors(Value named) {
    constexpr std::size_t most_doors = 500'000;
    std::set<std::uint32_t> taken;
    for (const Value door : named) {
      const Cells cells = door["at"] ? cells_at(door["at"]) : Cells{};
      for (const Cell cell : cells) {
        if (!taken.insert(cell.packed()).second) setup_.error(door["at"].place(), "another door is already there");
        grid().cells[grid().index(cell)] = door_cell;
      }
      layout_.doors.push_back({{setup_.intern(door.key()), door["open"].flag(), door["locked"].flag()}, cells});
    }
    for (const DrawnPlace& door : drawing_.doors) {
      for (const Cell cell : door.cells) {
        if (!taken.insert(cell.packed()).second) setup_.error(door.typed_at, "another door is already there");
      }
      layout_.door_properties[static_cast<std::uint32_t>(layout_.doors.size())] = door.properties;
      const std::string name = door.name.empty() ? name_of_door_at(door.cells.front()) : door.name;
      layout_.doors.push_back(
          {{setup_.intern(name), tiled::is_true(door.properties, "open"), tiled::is_true(door.properties, "locked")},
           door.cells});
    }
    for (const std::string_view mark : {closed_door_mark, open_door_mark}) {
      used_marks_.insert(mark);
      const auto& drawn = drawing_.marks[std::string(mark)];
      if (layout_.doors.size() + drawn.size() > most_doors) {
        throw Error(setup_.config().place(), join("a map may have at most ", std::to_string(most_doors), " doors"));
      }
      for (const Cell cell : drawn) {
        if (taken.contains(cell.packed())) continue;
        const std::string name = name_of_door_at(cell);
        layout_.doors.push_back({{setup_.intern(name), mark == open_door_mark, false}, {cell}});
      }
    }
  }

  // The scenario may say more of an area that the file has, such as its cost.
  void read_areas(Value areas) {
    std::map<std::string_view, Value> unread;
    for (const Value area : areas) unread[area.key()] = area;
    for (DrawnPlace& drawn : drawing_.areas) {
      const auto more = unread.extract(drawn.name);
      if (more && more.mapped()["light"]) drawn.properties.erase("light");
      layout_.area_properties[static_cast<std::uint32_t>(layout_.areas.size())] = drawn.properties;
      if (more) {
        read_area(more.mapped(), drawn.cells);
        continue;
      }
      add_place(drawn);
      layout_.areas.push_back({symbol(drawn.name)});
      area_costs_.push_back(0);
    }
    for (const Value area : areas) {
      if (unread.contains(area.key())) read_area(area, {});
    }
  }

  void read_area(Value area, Cells cells) {
    const auto add = [&](const Cells& more) { cells.insert(cells.end(), more.begin(), more.end()); };
    if (cells_in_all_ <= most_cells_in_all) {
      add(marked(area.is_map() ? area["marks"] : area));
      add(room_around(marked(area["room"])));
      if (area["box"]) add(cells_in_box(grid(), area["box"]));
    }
    add_place(area, std::move(cells));
    layout_.areas.push_back(
        {symbol(area.key()), area["light"] ? area["light"].real() : LevelTables::no_light_of_its_own});
    area_costs_.push_back(area["cost"] ? to_cost(area["cost"].number()) : 0);
  }

  void read_point(Value point) {
    const Cells cells = cells_at(point);
    if (cells.size() > 1) {
      setup_.error(point.place(),
                   join("a point is one cell, but ", std::to_string(cells.size()), " have this mark: make it an area"));
    }
    add_place(point, cells);
  }

  void add_place(Value named, Cells cells) {
    add_place({std::string(named.key()), named.key_place(), std::move(cells)});
  }

  void add_place(DrawnPlace place) {
    Cells& cells = place.cells;
    const Symbol name = setup_.intern(place.name);
    if (!layout_.by_name_.emplace(name, layout_.places.size()).second) {
      setup_.error(place.typed_at, join("another area, point or door is called ", backquoted(place.name)));
    }
    const auto earlier = [](Cell a, Cell b) { return a.packed() < b.packed(); };
    if (!std::is_sorted(cells.begin(), cells.end(), earlier)) std::sort(cells.begin(), cells.end(), earlier);
    cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
    std::erase_if(cells, [&](Cell cell) { return grid().is_solid(cell); });
    if (cells.empty() && cells_in_all_ <= most_cells_in_all) {
      setup_.error(place.typed_at, join(backquoted(place.name), " has no cell that can be walked on"));
    }
    if (cells.empty()) cells.emplace_back();
    cells_in_all_ += cells.size();

    Cell low = cells.front();
    Cell high = cells.back();
    auto& runs = layout_.runs_.emplace_back();
    for (std::uint32_t index = 0; index < cells.size(); ++index) {
      low.x = std::min(low.x, cells[index].x);
      high.x = std::max(high.x, cells[index].x);
      if (index == 0 || cells[index] != cells[index - 1] + Cell{1, 0}) runs.push_back({cells[index], index});
    }
    const auto off_centre = [&](Cell cell) {
      const Cell offset = cell * 2 - low - high;
      return offset.x * offset.x + offset.y * offset.y;
    };
    const Vec3 centre = grid().middle(
        *std::min_element(cells.begin(), cells.end(), [&](Cell a, Cell b) { return off_centre(a) < off_centre(b); }));
    const auto edge = [&](int cell) { return static_cast<float>(cell) * grid().metres; };
    layout_.places.push_back({setup_.text(name).data(),
                              static_cast<tumult_symbol>(name),
                              {centre[0], centre[1], centre[2]},
                              {edge(low.x), edge(low.y)},
                              {edge(high.x + 1), edge(high.y + 1)},
                              static_cast<std::uint32_t>(cells.size())});
  }

  void read_route(Value route) {
    std::vector<Vec3>& stops = layout_.stops_.emplace_back();
    for (const Value stop : route) {
      if (const std::uint32_t place = layout_.find(symbol(stop.text())); place != TUMULT_NO_PLACE) {
        stops.push_back(std::to_array(layout_.places[place].centre));
      } else if (!stop.text().empty()) {
        setup_.unknown(stop.place(), "place", stop.text(), layout_.places, &tumult_map_place::name);
      } else {
        for (const Cell cell : cells_at(stop)) {
          if (grid().is_solid(cell)) setup_.error(stop.place(), "this stop is in a wall");
          stops.push_back(grid().middle(cell));
        }
      }
    }
    if (route.size() == 0) setup_.error(route.place(), "a route needs at least one stop");
    name_route(route.key());
  }

  void add_drawn_route(const DrawnPlace& route) {
    std::vector<Vec3>& stops = layout_.stops_.emplace_back();
    for (const Cell cell : route.cells) stops.push_back(grid().middle(cell));
    name_route(route.name);
  }

  /// Makes a route of the latest stops.
  void name_route(std::string_view text) const {
    const Symbol name = setup_.intern(text);
    const std::vector<Vec3>& stops = layout_.stops_.back();
    layout_.routes.push_back({setup_.text(name).data(), static_cast<tumult_symbol>(name),
                              reinterpret_cast<const float*>(stops.data()), stops.size()});
  }

  void report_unused_marks() const {
    for (const auto& [mark, cells] : drawing_.marks) {
      if (used_marks_.contains(mark)) continue;
      setup_.error(
          drawing_.place_of(cells.front()),
          join(backquoted(mark), " at [", std::to_string(cells.front().x), ", ", std::to_string(cells.front().y),
               "] means nothing: use it in areas, points or doors, or draw one of # . + / = ~"));
    }
  }

  // Painting from the largest place to the smallest leaves each zone's chain in order of size.
  void paint_zones(Place typed_at) {
    if (layout_.places.empty()) return;
    const auto refuse = [&] { setup_.error(typed_at, "the map's places are too many, or overlap too much"); };
    if (cells_in_all_ > most_cells_in_all) return refuse();
    std::vector<std::uint32_t> order(layout_.places.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](auto a, auto b) { return layout_.places[a].cells > layout_.places[b].cells; });
    layout_.zone_of_cell_.resize(grid().cells.size());
    std::vector<std::uint16_t> latest_within(UINT16_MAX);
    for (const std::uint32_t place : order) {
      const auto& runs = layout_.runs_[place];
      for (std::size_t run = 0; run < runs.size(); ++run) {
        const std::uint32_t end = run + 1 < runs.size() ? runs[run + 1].before : layout_.places[place].cells;
        for (auto& zone : std::span(&layout_.zone_of_cell_[grid().index(runs[run].first)], end - runs[run].before)) {
          if (layout_.zones_[latest_within[zone]].place != place) {
            if (layout_.zones_.size() == UINT16_MAX) return refuse();
            latest_within[zone] = static_cast<std::uint16_t>(layout_.zones_.size());
            layout_.zones_.push_back({place, zone});
          }
          zone = latest_within[zone];
        }
      }
    }
  }

  // A cell costs what the smallest area over it that has a cost does.
  void paint_costs() const {
    if (std::ranges::all_of(area_costs_, [](std::uint8_t cost) { return cost == 0; })) return;
    const auto has_cost = [&](std::uint32_t place) { return place < area_costs_.size() && area_costs_[place] != 0; };
    layout_.grid.each_cell([&](Cell cell) {
      const std::uint32_t area = layout_.smallest_at(cell, has_cost);
      if (area != TUMULT_NO_PLACE) layout_.grid.set_cost(cell, area_costs_[area]);
    });
  }

  const Setup& setup_;
  Layout& layout_;
  Drawing drawing_;
  std::set<std::string_view> used_marks_;
  std::vector<bool> flooded_;
  std::vector<std::uint8_t> area_costs_;  ///< 0 for an area that has none.
  std::size_t cells_in_all_ = 0;
};

Layout::Layout(const Setup& setup) { LayoutReader(setup, *this).read(); }

std::uint32_t Layout::find(Symbol name) const {
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? found->second : TUMULT_NO_PLACE;
}

Cell Layout::cell_of(std::uint32_t place, std::uint32_t index) const {
  const auto& runs = runs_[place];
  const Run& run =
      *(std::partition_point(runs.begin(), runs.end(), [&](Run each) { return each.before <= index; }) - 1);
  return run.first + Cell{static_cast<int>(index - run.before), 0};
}

float Layout::distance(std::uint32_t place, const Vec3& position) const {
  const tumult_map_place& bounds = places[place];
  const Vec2 at = grid.axes.ground(position);
  const float x = std::max({bounds.low[0] - at[0], at[0] - bounds.high[0], 0.0F});
  const float y = std::max({bounds.low[1] - at[1], at[1] - bounds.high[1], 0.0F});
  const auto is_this = [place](std::uint32_t other) { return other == place; };
  if (x + y == 0 && smallest_at(grid.cell_of(position), is_this) == place) return 0;
  return std::max(std::sqrt(x * x + y * y), grid.metres / 2);
}

}  // namespace tumult::map
