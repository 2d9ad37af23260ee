// Makes a Drawing of a Tiled map: first its walls, then its doors, and then whatever else its objects are.
#include "import.hpp"

#include <set>

#include "element.hpp"
#include "shapes.hpp"

namespace tumult::map::tiled {
namespace {

/// How far a place that lies wholly in walls, such as a sign, is moved to find floor.
constexpr int most_cells_to_floor = 3;

std::vector<Value> listed(Value given) {
  std::vector<Value> items;
  for (const Value item : given) items.push_back(item);
  if (given && !given.is_list()) items.push_back(given);
  return items;
}

/// The setting `walls` or `barriers`, or one key of `costs`.
struct Selection {
  std::vector<Value> layers;
  std::vector<Value> types;
  std::vector<Value> properties{};
  bool shapes = false;

  static Selection of(Value given) {
    return {listed(given["layer"]), listed(given["type"]), listed(given["property"]), given["shapes"].flag()};
  }

  bool takes(std::string_view type, const Properties& own) const {
    return std::ranges::any_of(types, [&](Value wanted) { return wanted.text() == type; }) ||
           std::ranges::any_of(properties, [&](Value wanted) { return is_true(own, wanted.text()); });
  }
  bool takes(const Layer& layer) const {
    const auto is_its_name = [&](Value wanted) { return std::ranges::count(layer.names, wanted.text()) > 0; };
    return std::ranges::any_of(layers, is_its_name) || takes({}, layer.properties);
  }
  bool takes(const Layer& layer, const Object& object) const {
    return takes(layer) || takes(object.type, object.properties);
  }
};

class Importer {
 public:
  Importer(const Setup& setup, const ImportSettings& settings, Value path, Drawing& drawing)
      : setup_(setup), settings_(settings), document_(read_document(setup, path)), drawing_(drawing) {}

  void run(Place typed_at) {
    grid_.width = document_.width;
    grid_.height = document_.height;
    grid_.cells.assign(static_cast<std::size_t>(grid_.width) * grid_.height, floor_cell);
    survey();
    check_names(typed_at);
    for (const Value cost : settings_.costs) {
      const tumult_value key{TUMULT_TEXT, 0, nullptr, "", cost.raw()->key, 0, {}, {}};
      paint({{Value(&key)}, {Value(&key)}}, false, [&](Cell cell) { grid_.set_cost(cell, to_cost(cost.number())); });
    }
    paint(barriers_, true, [&](Cell cell) { grid_.cells[grid_.index(cell)] = barrier_cell; });
    paint(walls_, true, [&](Cell cell) { grid_.cells[grid_.index(cell)] = wall_cell; });
    each_object([&](const Layer&, const Object& object) {
      if (is_door(object)) add_door(object);
    });
    add_the_rest();
    for (const auto& [message, found] : notes_) {
      const std::string others = found.second > 1 ? join(" (and ", std::to_string(found.second - 1), " more)") : "";
      setup_.warn(found.first, join(message, others));
    }
  }

 private:
  template <class Visit>
  void each_object(Visit&& visit) const {
    for (const Layer& layer : document_.layers) {
      for (const Object& object : layer.objects) visit(layer, object);
    }
  }

  /// One warning is given for each kind of thing, at the first of them.
  void note(Place place, const std::string& message) { ++notes_.try_emplace(message, place, 0).first->second.second; }

  bool is_door(const Object& object) const {
    return !object.type.empty() && is_same_word(object.type, settings_.door_type.text());
  }

  void survey() {
    const auto see = [&](std::string_view type, const Properties& properties) {
      if (!type.empty()) types_.emplace(type);
      for (const auto& entry : properties) properties_.insert(entry.first);
    };
    for (const Layer& layer : document_.layers) {
      layers_.insert(layer.names.begin(), layer.names.end());
      see({}, layer.properties);
    }
    each_object([&](const Layer&, const Object& object) {
      see(object.type, object.properties);
      note_one_way(object.properties);
      ++uses_of_name_[object.name];
      name_of_id_[object.id] = object.name;
    });
    std::set<std::uint32_t> used;
    for (const Layer& layer : document_.layers) used.insert(layer.tiles.begin(), layer.tiles.end());
    std::set<const Tile*> noted;
    for (const std::uint32_t id : used) {
      if (const Tile* tile = document_.tile(id).tile; tile != nullptr && noted.insert(tile).second)
        note_one_way(tile->properties);
    }
    for (const Tileset& tileset : document_.tilesets) {
      for (const auto& entry : tileset.tiles) {
        see(entry.second.type, entry.second.properties);
        has_shapes_ = has_shapes_ || !entry.second.shapes.empty();
      }
    }
  }

  // Tiled has no such idea, so these are the names that games give it.
  void note_one_way(const Properties& properties) {
    for (const auto& [name, property] : properties) {
      std::string letters = name;
      std::erase_if(letters, [](char letter) { return letter == '_' || letter == '-' || letter == ' '; });
      const auto ends_in = [&](std::string_view ending) { return has_ending(letters, ending); };
      bool is_one_way = std::ranges::any_of(std::array{"oneway", "enterfrom", "exitfrom"}, ends_in);
      for (const char* verb : {"collide", "collides", "block", "blocks", "blocked", "solid", "wall"}) {
        for (const char* side : {"up", "down", "left", "right", "top", "bottom", "north", "south", "east", "west"}) {
          is_one_way = is_one_way || ends_in(join(verb, side));
        }
      }
      if (!is_one_way || !is_true(properties, name)) continue;
      note(property.place, join("a grid has no one-way tiles and no walls along a cell's edge, so the property ",
                                backquoted(name), " has no effect"));
    }
  }

  void check_names(Place typed_at) const {
    if (!settings_.walls) {
      std::string names;
      for (const std::string& name : layers_) names += join(names.empty() ? "" : ", ", backquoted(name));
      setup_.error(typed_at, join("say what the walls of this map are, as in `walls: {layer: NAME}`, with `type`, "
                                  "`property` or `shapes`, or `walls: {}` for none. Its layers are ",
                                  names));
    }
    const auto check = [&](const std::vector<Value>& wanted, const char* what, const auto& known) {
      for (const Value name : wanted) {
        if (!known.contains(name.text())) setup_.unknown(name.place(), what, name.text(), known);
      }
    };
    for (const Selection* selection : {&walls_, &barriers_}) {
      check(selection->layers, "layer", layers_);
      check(selection->types, "type of object or tile", types_);
      check(selection->properties, "property", properties_);
      if (selection->shapes && !has_shapes_) setup_.error(typed_at, "no tile of this map has a collision shape");
    }
    auto either = layers_;
    either.insert(types_.begin(), types_.end());
    for (const Value cost : settings_.costs) {
      if (!either.contains(cost.key())) setup_.unknown(cost.key_place(), "layer or type", cost.key(), either);
    }
    for (const Value rows : settings_.rows) {
      if (!types_.contains(rows.key())) setup_.unknown(rows.key_place(), "type of object", rows.key(), types_);
    }
  }

  template <class Paint>
  void paint(const Selection& selection, bool blocks, const Paint& paint_cell) {
    for (const Layer& layer : document_.layers) paint_tiles(selection, layer, paint_cell);
    each_object([&](const Layer& layer, const Object& object) {
      if (is_door(object) || object.shape == Object::text) return;
      if (!selection.takes(layer, object)) {
        if (selection.shapes && object.picture.tile != nullptr) paint_shapes(object, paint_cell);
        return;
      }
      bool is_exact = true;
      for (const Cell cell : rasterizer_.covered(object, is_exact)) paint_cell(cell);
      if (blocks && !is_exact)
        note(object.place,
             "a grid has no walls along a cell's edge, so this thin one fills the cells that it runs through");
    });
  }

  template <class Paint>
  void paint_tiles(const Selection& selection, const Layer& layer, const Paint& paint_cell) {
    const bool whole = selection.takes(layer);
    if (layer.tiles.empty() || (!whole && !selection.shapes && selection.types.empty() && selection.properties.empty()))
      return;
    grid_.each_cell([&](Cell cell) {
      const std::uint32_t id = layer.tiles[grid_.index(cell)];
      if (id == 0) return;
      const TileUse use = whole ? TileUse{} : document_.tile(id);
      if (whole || (use.tile != nullptr && selection.takes(use.tile->type, use.tile->properties))) {
        const Point size = document_.tile_size;
        const Cell shifted =
            rasterizer_.cell_of({layer.offset.x + (cell.x + 0.5) * size.x, layer.offset.y + (cell.y + 0.5) * size.y});
        if (grid_.holds(shifted)) paint_cell(shifted);
      } else if (selection.shapes && use.tile != nullptr && !use.tile->shapes.empty()) {
        paint_shapes(object_in_cell(document_, layer, use, cell), paint_cell);
      }
    });
  }

  // A shape that fills just half of its tile reaches the middle, and counts.
  template <class Paint>
  void paint_shapes(const Object& object, const Paint& paint_cell) {
    constexpr double margin = 0.01;
    const Tile& tile = *object.picture.tile;
    bool covers_any = tile.shapes.empty();
    for (const Object& shape : tile.shapes) {
      if (shape.shape == Object::polyline || shape.shape == Object::point) continue;
      for (const Cell cell : rasterizer_.inside(outline_on(object, shape), shape.place, margin)) {
        paint_cell(cell);
        covers_any = true;
      }
    }
    if (!covers_any)
      note(tile.place,
           "a grid has no walls along a cell's edge, and this tile's collision shapes miss its middle, so it is floor");
  }

  std::vector<Cell> cells_of(const Object& object) {
    bool is_exact = true;
    std::vector<Cell> cells = rasterizer_.covered(object, is_exact);
    if (cells.empty()) note(object.place, "this object is off the map, so it is left out");
    return cells;
  }

  std::vector<Cell> floor_of(const Object& object) {
    std::vector<Cell> covered = cells_of(object);
    if (covered.empty() || !std::ranges::all_of(covered, [&](Cell cell) { return grid_.is_solid(cell); }))
      return covered;
    // Of two sides that are as near, the lower is the one that faces the player.
    const Cell middle = covered[covered.size() / 2];
    std::vector<Cell> nearest;
    const auto remoteness = [&](Cell cell) {
      return (cell - middle).x * (cell - middle).x + (cell - middle).y * (cell - middle).y;
    };
    for (int y = most_cells_to_floor; y >= -most_cells_to_floor; --y) {
      for (int x = -most_cells_to_floor; x <= most_cells_to_floor; ++x) {
        const Cell cell = middle + Cell{x, y};
        if (grid_.is_floor(cell) && (nearest.empty() || remoteness(cell) < remoteness(nearest[0]))) nearest = {cell};
      }
    }
    if (nearest.empty()) note(object.place, "this object has no floor near it, so it is not a place");
    return nearest;
  }

  /// With each reference to an object as that object's name.
  Properties properties_of(const Object& object) {
    Properties properties = object.properties;
    for (auto& entry : properties) {
      if (entry.second.names_object) entry.second.text = name_of_id_[entry.second.text];
    }
    return properties;
  }
  /// Empty if it shares it with another.
  std::string own_name(const Object& object) { return uses_of_name_[object.name] == 1 ? object.name : ""; }

  void add_door(const Object& object) {
    std::vector<Cell> cells = cells_of(object);
    if (std::erase_if(cells, [&](Cell cell) { return grid_.is_door(cell); }) > 0)
      note(object.place, "this door overlaps another, which keeps the cells that they share");
    if (cells.empty()) return;
    for (const Cell cell : cells) grid_.cells[grid_.index(cell)] = door_cell;
    if (own_name(object) != object.name)
      note(object.place, "this door shares its name with another object, so it is called `door X,Y`");
    drawing_.doors.push_back({own_name(object), object.place, cells, properties_of(object)});
  }

  void add_row(const Object& object, Value recipe) {
    if (cells_of(object).empty()) return;
    const Outline outline = outline_of(object);
    Point middle;
    for (const Point corner : outline) middle = {middle.x + corner.x, middle.y + corner.y};
    const double scale = grid_.metres / static_cast<double>(std::max<std::size_t>(outline.size(), 1));
    const Vec2 ground{static_cast<float>(middle.x * scale / document_.tile_size.x),
                      static_cast<float>(middle.y * scale / document_.tile_size.y)};
    drawing_.rows.push_back({recipe, own_name(object), grid_.axes.position(ground), properties_of(object)});
  }

  void add_route(const Object& object) {
    const std::string& name = object.name.empty() ? object.type : object.name;
    if (name.empty() || object.points.empty()) return;
    if (!route_names_.insert(name).second)
      return note(object.place, "another line has this one's name, so it is not a route");
    DrawnPlace route{name, object.place, {}};
    for (const Point stop : outline_of(object)) route.cells.push_back(rasterizer_.cell_of(stop));
    if (std::ranges::any_of(route.cells, [&](Cell cell) { return grid_.is_solid(cell); })) {
      note(object.place, "this line has a corner in a wall or off the map, which a patrol leaves out");
    }
    drawing_.routes.push_back(std::move(route));
  }

  // Objects of one name are one place, and so are objects of one type. Types come first, so that a name wins a tie.
  void add_the_rest() {
    std::map<std::string, DrawnPlace> by_type;
    std::map<std::string, DrawnPlace> by_name;
    std::set<std::string> points;
    const auto add = [](auto& places, const std::string& name, const Object& object, const std::vector<Cell>& cells) {
      DrawnPlace& place = places.try_emplace(name, DrawnPlace{name, object.place, {}}).first->second;
      place.cells.insert(place.cells.end(), cells.begin(), cells.end());
      return &place;
    };
    each_object([&](const Layer& layer, const Object& object) {
      if (const Value recipe = settings_.rows[object.type]) return add_row(object, recipe);
      if (is_door(object) || object.shape == Object::text || (object.name.empty() && object.type.empty())) return;
      if (walls_.takes(layer, object) || barriers_.takes(layer, object)) return;
      if (object.shape == Object::polyline) return add_route(object);
      const std::vector<Cell> cells = floor_of(object);
      if (cells.empty()) return;
      const bool has_type_place = !object.type.empty() && object.type != object.name;
      if (has_type_place) add(by_type, object.type, object, cells);
      if (object.name.empty()) return;
      add(by_name, object.name, object, cells)->properties.merge(properties_of(object));
      const bool is_point =
          object.shape == Object::point || (object.points.empty() && object.size.x == 0 && object.size.y == 0);
      if (is_point && own_name(object) == object.name) points.insert(object.name);
    });
    for (const DrawnPlace& door : drawing_.doors) by_type.erase(door.name);
    for (auto& [name, place] : by_type) {
      if (!by_name.contains(name)) {
        drawing_.areas.push_back(std::move(place));
        continue;
      }
      by_name[name].cells.insert(by_name[name].cells.end(), place.cells.begin(), place.cells.end());
      points.erase(name);
    }
    for (auto& [name, place] : by_name)
      (points.contains(name) ? drawing_.points : drawing_.areas).push_back(std::move(place));
  }

  using Names = std::set<std::string, std::less<>>;

  const Setup& setup_;
  const ImportSettings& settings_;
  const Document document_;
  Drawing& drawing_;
  Grid& grid_ = drawing_.grid;
  const Selection walls_ = Selection::of(settings_.walls);
  const Selection barriers_ = Selection::of(settings_.barriers);
  Rasterizer rasterizer_{document_};

  Names layers_;
  Names types_;
  Names properties_;
  Names route_names_;
  bool has_shapes_ = false;
  std::map<std::string, std::size_t> uses_of_name_;
  std::map<std::string, std::string> name_of_id_;
  std::map<std::string, std::pair<Place, std::size_t>> notes_;
};

}  // namespace

ImportSettings::ImportSettings(const Setup& setup) {
  const std::vector<Field> ways{
      {"layer", "text or list of text", "Every tile and object in the layers or groups of this name", optional},
      {"type", "text or list of text", "Every object and tile of this type or class", optional},
      {"property", "text or list of text", "Every tile, object and layer on which this property is true", optional},
      {"shapes", "bool", "The collision shapes of tiles", "false"}};
  walls = setup.setting({"walls", "object", "In a Tiled map: what is wall", optional, ways});
  barriers = setup.setting({"barriers", "object", "In a Tiled map: what stops walkers but not sight", optional, ways});
  costs = setup.setting({"costs", "map of number 0.1..25",
                         "In a Tiled map: what it costs to cross each of these layers or types", optional});
  door_type = setup.setting({"door_type", "text", "In a Tiled map: the type of the objects that are doors", "door"});
  rows = setup.setting({"rows",
                        "map of object",
                        "In a Tiled map: the types of object that become starting rows",
                        optional,
                        {{"archetype", "text", "What each row is", optional},
                         {"table", "text", "In place of archetype: the table that it goes in", optional}}});
}

void import_map(const Setup& setup, const ImportSettings& settings, Value path, Drawing& drawing) {
  try {
    Importer(setup, settings, path, drawing).run(path.place());
  } catch (const Unreadable&) {
    drawing.grid.cells.clear();
  }
}

}  // namespace tumult::map::tiled
