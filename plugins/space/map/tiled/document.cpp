// Reads a Tiled map, with its tilesets and its objects' templates.
#include "element.hpp"
#include "grid.hpp"

namespace tumult::map::tiled {
namespace {

constexpr std::size_t most_tiles_in_all = 64U << 20U;
constexpr std::size_t most_parts = 1U << 20U;  ///< Objects, their corners and their properties, with templates applied.
constexpr std::size_t deepest_group = 32;

TileUse tile_use(const Tileset* tileset, std::uint32_t first_id, std::uint32_t global_id) {
  const auto found = tileset->tiles.find((global_id & 0x0fffffffU) - first_id);
  return {tileset, found != tileset->tiles.end() ? &found->second : nullptr, (global_id >> 31U & 1U) != 0,
          (global_id >> 30U & 1U) != 0, (global_id >> 29U & 1U) != 0};
}

/// Tiled 1.9 alone calls a type `class`.
std::string type_in(const Element& element, std::string_view otherwise = {}) {
  return std::string(element.text("type").empty() ? element.text("class", otherwise) : element.text("type"));
}

void read_properties(const Element& owner, Properties& properties) {
  for (const Element& each : (owner.is_xml() ? owner.child("properties") : owner).children("property", "properties")) {
    // Before Tiled 1.2, JSON had them as one object.
    if (!each) properties[std::string(each.json.key())] = {std::string(each.json.text()), each.place()};
    if (!each) continue;
    properties[std::string(each.text("name"))] = {std::string(each.text("value", each.xml.child_value())), each.place(),
                                                  each.text("type") == "object"};
  }
}

std::vector<Point> read_points(const Element& object, const char* shape) {
  std::vector<Point> points;
  for (const Value point : object.json[shape]) points.push_back(Element(point).point("x", "y"));
  for (std::string_view rest = object.xml.child(shape).attribute("points").value(); !rest.empty();) {
    const std::string_view pair = rest.substr(0, rest.find(' '));
    rest.remove_prefix(std::min(pair.size() + 1, rest.size()));
    if (pair.empty()) continue;
    const std::size_t comma = std::min(pair.find(','), pair.size() - 1);
    const auto x = to_number(pair.substr(0, comma));
    const auto y = to_number(pair.substr(comma + 1));
    if (!x || !y) throw Error(object.place(), join(backquoted(pair), " is not a point, such as `16,32`"));
    points.push_back({*x, *y});
  }
  return points;
}

class DocumentReader {
 public:
  DocumentReader(const Setup& setup, Document& document) : setup_(setup), document_(document) {}

  void read(Value path) {
    const Element map = open(path);
    if (!map.has("tilewidth") || !map.has("orientation")) throw Error(map.place(), "this is not a map from Tiled");
    if (map.text("orientation") != "orthogonal") {
      throw Error(map.place(), join("this map is ", backquoted(map.text("orientation")),
                                    ", and a grid can hold only an orthogonal one"));
    }
    document_.tile_size = read_tile_size(map);
    is_infinite_ = map.text("infinite") == "1" || map.text("infinite") == "true";
    if (!is_infinite_) {
      document_.width = static_cast<int>(map.integer("width", 1, most_side));
      document_.height = static_cast<int>(map.integer("height", 1, most_side));
    }
    for (const Element& tileset : map.children("tileset", "tilesets")) {
      document_.by_first_id[static_cast<std::uint32_t>(tileset.integer("firstgid", 1, INT32_MAX))] =
          read_tileset(tileset);
    }
    read_layers(map, {}, 0);
    lay_chunks(map);
  }

 private:
  /// A rectangle of one layer's tiles.
  struct Chunk {
    std::size_t layer;
    Cell corner;
    int width;
    std::vector<std::uint32_t> tiles;
  };

  Element open(Value path) {
    const bool is_json = has_ending(path.text(), "j") || has_ending(path.text(), ".json");
    const Value file = is_json ? setup_.read_yaml(path) : setup_.read_text(path);
    if (!file) {
      // It is no error of JSON's for a file to hold nothing.
      const Value text = setup_.read_text(path);
      if (!text || text.text().find('{') != std::string_view::npos) throw Unreadable();
      throw Error(path.place(), join(backquoted(path.text()), " holds nothing that Tiled wrote"));
    }
    if (is_json) return Element(file);
    const XmlFile& xml = files_.emplace_back(file);
    return {xml, xml.root()};
  }

  /// Opens the file that a key names, from the folder of the file that names it.
  Element open(const Element& element, const char* key) {
    std::string path(element.text(key));
    std::ranges::replace(path, '\\', '/');
    const tumult_value node{TUMULT_TEXT, 0, nullptr, "", path.c_str(), 0, element.place(), element.place()};
    return open(Value(&node));
  }
  static std::string key_of(const Element& element, const char* key) {
    return join(element.place().file, "|", element.text(key));
  }

  static Point read_tile_size(const Element& element) {
    return {static_cast<double>(element.integer("tilewidth", 1, 1 << 20)),
            static_cast<double>(element.integer("tileheight", 1, 1 << 20))};
  }

  const Tileset* read_tileset(const Element& named) {
    const bool is_external = named.has("source");
    if (is_external && tilesets_.contains(key_of(named, "source"))) return tilesets_[key_of(named, "source")];
    const Element element = is_external ? open(named, "source") : named;
    Tileset& tileset = document_.tilesets.emplace_back();
    if (is_external) tilesets_[key_of(named, "source")] = &tileset;
    tileset.tile_size = element.point("tilewidth", "tileheight", document_.tile_size);
    tileset.offset = element.child("tileoffset").point("x", "y");
    const std::string_view anchor = element.text("objectalignment", "unspecified");
    tileset.anchor = {anchor.ends_with("right")                             ? 1
                      : anchor.ends_with("left") || anchor == "unspecified" ? 0
                                                                            : 0.5,
                      anchor.starts_with("top")                                 ? 0
                      : anchor.starts_with("bottom") || anchor == "unspecified" ? 1
                                                                                : 0.5};
    for (const Element& each : element.children("tile", "tiles")) {
      Tile& tile = tileset.tiles[static_cast<std::uint32_t>(each.integer("id", 0, INT32_MAX))];
      tile.type = type_in(each);
      tile.place = each.place();
      tile.size = each.is_xml() ? each.child("image").point("width", "height", tileset.tile_size)
                                : each.point("imagewidth", "imageheight", tileset.tile_size);
      read_properties(each, tile.properties);
      for (const Element& shape : each.child("objectgroup").children("object", "objects"))
        tile.shapes.push_back(read_object(shape, {}));
    }
    return &tileset;
  }

  const Object& template_of(const Element& instance) {
    const auto [entry, fresh] = templates_.try_emplace(key_of(instance, "template"));
    if (!fresh) return entry->second;
    const Element file = open(instance, "template");
    const Element object = file.child("object");
    entry->second = read_object(object, {});
    if (const Element tileset = file.child("tileset")) {
      entry->second.picture =
          tile_use(read_tileset(tileset), static_cast<std::uint32_t>(tileset.integer("firstgid", 1, INT32_MAX)),
                   static_cast<std::uint32_t>(object.integer("gid", 0, UINT32_MAX)));
    }
    return entry->second;
  }

  /// What an element says replaces what `object` holds.
  Object read_object(const Element& element, Object object) {
    object.place = element.place();
    object.id = element.text("id");
    object.name = std::string(element.text("name", object.name));
    object.type = type_in(element, object.type);
    object.at = element.point("x", "y");
    object.size = element.point("width", "height", object.size);
    object.degrees = element.number("rotation", object.degrees);
    constexpr std::array shapes{"", "ellipse", "point", "polygon", "polyline", "text"};
    for (std::size_t shape = 1; shape < shapes.size(); ++shape) {
      const Value given = element.json[shapes[shape]];
      if (element.xml.child(shapes[shape]).empty() && (!given || (given.is_flag() && !given.flag()))) continue;
      object.shape = static_cast<Object::Shape>(shape);
      if (shape == Object::polygon || shape == Object::polyline) object.points = read_points(element, shapes[shape]);
    }
    read_properties(element, object.properties);
    count_parts(1 + object.points.size() + object.properties.size(), object.place);
    return object;
  }

  // An object takes what it lacks from its template, and then from its tile.
  Object read_placed_object(const Element& element, Point offset) {
    Object object = read_object(element, element.has("template") ? template_of(element) : Object{});
    object.at = {object.at.x + offset.x, object.at.y + offset.y};
    if (element.has("gid"))
      object.picture = document_.tile(static_cast<std::uint32_t>(element.integer("gid", 0, UINT32_MAX)));
    const Tile* tile = object.picture.tile;
    if (object.picture.tileset != nullptr && object.size.x == 0 && object.size.y == 0) {
      object.size = tile != nullptr ? tile->size : object.picture.tileset->tile_size;
    }
    if (tile == nullptr) return object;
    if (object.type.empty()) object.type = tile->type;
    object.properties.insert(tile->properties.begin(), tile->properties.end());
    count_parts(tile->properties.size(), object.place);
    return object;
  }

  void count_parts(std::size_t more, Place place) {
    parts_ += more;
    if (parts_ > most_parts)
      throw Error(place,
                  join("a map may have at most ", std::to_string(most_parts), " objects, corners and properties"));
  }

  void read_layers(const Element& parent, const Layer& group, std::size_t depth) {
    if (depth > deepest_group)
      throw Error(parent.place(), join("groups may be nested at most ", std::to_string(deepest_group), " deep"));
    for (const Element& element : parent.children("", "layers")) {
      const std::string_view kind = element.is_xml() ? element.xml.name() : element.text("type");
      if (kind != "group" && kind != "layer" && kind != "tilelayer" && kind != "objectgroup") continue;
      Layer layer = group;
      layer.place = element.place();
      layer.names.emplace_back(element.text("name"));
      if (element.has("class")) layer.names.emplace_back(element.text("class"));
      layer.offset = {group.offset.x + element.number("offsetx"), group.offset.y + element.number("offsety")};
      read_properties(element, layer.properties);
      count_parts(layer.names.size() + layer.properties.size(), layer.place);
      if (kind == "group") {
        read_layers(element, layer, depth + 1);
        continue;
      }
      for (const Element& object : element.children("object", "objects"))
        layer.objects.push_back(read_placed_object(object, layer.offset));
      if (kind != "objectgroup") read_chunks(element);
      document_.layers.push_back(std::move(layer));
    }
  }

  void read_chunks(const Element& layer) {
    const Element data = layer.is_xml() ? layer.child("data") : layer;
    if (!data) throw Error(layer.place(), "this layer has no `data`");
    const auto add = [&](const Element& holder, Cell corner, int width, int height) {
      const std::size_t count = static_cast<std::size_t>(width) * height;
      count_tiles(count, layer.place());
      chunks_.push_back({document_.layers.size(), corner, width, read_tile_ids(holder, data, count)});
    };
    if (!is_infinite_) return add(data, {}, document_.width, document_.height);
    for (const Element& chunk : data.children("chunk", "chunks")) {
      if (chunk.number("x") < 0 || chunk.number("y") < 0) {
        throw Error(chunk.place(),
                    "a grid begins at [0, 0], and these tiles lie left of that or above it: turn off Infinite in the "
                    "map's properties");
      }
      const Cell corner{static_cast<int>(chunk.integer("x", 0, most_side - 1)),
                        static_cast<int>(chunk.integer("y", 0, most_side - 1))};
      const auto width = static_cast<int>(chunk.integer("width", 1, most_side - corner.x));
      const auto height = static_cast<int>(chunk.integer("height", 1, most_side - corner.y));
      add(chunk, corner, width, height);
      document_.width = std::max(document_.width, corner.x + width);
      document_.height = std::max(document_.height, corner.y + height);
    }
  }

  void count_tiles(std::size_t more, Place place) {
    tiles_ += more;
    if (tiles_ > most_tiles_in_all)
      throw Error(place, join("a map's layers may have at most ", std::to_string(most_tiles_in_all), " tiles in all"));
  }

  void lay_chunks(const Element& map) {
    if (document_.width == 0) throw Error(map.place(), "the map is empty");
    const std::size_t cells = static_cast<std::size_t>(document_.width) * document_.height;
    tiles_ = 0;
    for (Chunk& chunk : chunks_) {
      Layer& layer = document_.layers[chunk.layer];
      if (layer.tiles.empty()) count_tiles(cells, layer.place);
      layer.tiles.resize(cells);
      const std::vector<std::uint32_t> tiles = std::move(chunk.tiles);
      for (std::size_t at = 0; at < tiles.size(); ++at) {
        layer.tiles[(chunk.corner.y + at / chunk.width) * document_.width + chunk.corner.x + at % chunk.width] =
            tiles[at];
      }
    }
  }

  const Setup& setup_;
  Document& document_;
  bool is_infinite_ = false;
  std::deque<XmlFile> files_;
  std::map<std::string, const Tileset*> tilesets_;
  std::map<std::string, Object> templates_;
  std::vector<Chunk> chunks_;
  std::size_t tiles_ = 0;
  std::size_t parts_ = 0;
};

}  // namespace

TileUse Document::tile(std::uint32_t global_id) const {
  auto after = by_first_id.upper_bound(global_id & 0x0fffffffU);
  if (after == by_first_id.begin()) return {};
  --after;
  return tile_use(after->second, after->first, global_id);
}

bool is_tiled(std::string_view path) {
  return has_ending(path, ".tmx") || has_ending(path, ".tmj") || has_ending(path, ".json");
}

Document read_document(const Setup& setup, Value path) {
  Document document;
  DocumentReader(setup, document).read(path);
  return document;
}

}  // namespace tumult::map::tiled
