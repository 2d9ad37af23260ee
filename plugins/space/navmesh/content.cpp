// Reads the settings of `navmesh`.
#include "content.hpp"

#include <tumult/agents.hpp>

namespace tumult::navmesh {
namespace {

constexpr std::size_t most_places = 65'536;
constexpr const char* numbers = "list of number -100000..100000";

std::vector<Field> with_a_box(std::vector<Field> fields) {
  fields.insert(fields.begin(),
                {{"box", numbers, "Two opposite corners, as six numbers", optional},
                 {"object", "text", "In place of box: an object, group or material of the file, and the space above it",
                  optional}});
  return fields;
}

}  // namespace

MeshContent::MeshContent(const Setup& setup)
    : axes(setup),
      file(setup.setting(
          {"file", "path", "The level's geometry, as a Wavefront OBJ file in the world's axes", optional})),
      baked(setup.setting(
          {"baked", "path", "Tiles that the game baked with Recast, to walk on in place of the file", optional})),
      cache(setup.setting({"cache", "bool or path",
                           "Whether to keep what is baked for the next run, or the folder to keep it in", "true"})),
      cache_size(setup.setting({"cache_size", "number 0..",
                                "Megabytes, beyond which the bakes that were used longest ago are deleted", "256"})),
      costs(setup.setting(
          {"costs", "map of number 0.1..25", "With baked: what it costs to cross each of the game's area ids", "{}"})),
      routes(
          setup.setting({"routes", "map of list of any", "Patrol routes: each stop is a place, or [x, y, z]", "{}"})),
      streamed(setup.flag("streamed", false,
                          "Whether the game adds ground in play, so that places and routes need none at the start")),
      radius(setup.setting({"radius", "number 0..50", "How far paths keep from walls, in metres", "0.3"}).real()),
      height(setup.setting({"height", "number 0.2..12", "The headroom that an agent needs, in metres", "1.8"}).real()),
      step(setup.setting({"step", "number 0..12", "The highest step that it can take, in metres", "0.4"}).real()),
      slope(
          setup.setting({"slope", "number 0..85", "The steepest slope that it can walk on, in degrees", "45"}).real()) {
  const Value voxel_given =
      setup.setting({"voxel", "number 0.02..10",
                     "How finely the level is sampled, in metres; by default a third of the radius", optional});
  voxel = voxel_given ? voxel_given.real() : std::max(radius / 3, 0.05F);
  const Value tile_given =
      setup.setting({"tile", "number 1..1000", "The side of a tile, in metres; by default 160 voxels", optional});
  tile = tile_given ? tile_given.real() : 160 * voxel;
  read_geometry(setup, setup.setting({"see_through", "list of text",
                                      "Objects, groups and materials that stop neither sight nor sound", "[]"}));

  const Value named_areas = setup.setting(
      {"areas", "map of object", "Named parts of the level, which may overlap", "{}",
       with_a_box({{"light", "number 0..1", "Its own light, in place of the level's", optional},
                   {"cost", "number 0.1..25", "What it costs to cross, where plain ground costs 1", optional}})});
  const Value points = setup.setting({"points", "map of list of number -100000..100000", "Named positions", "{}"});
  const Value named_doors = setup.setting({"doors", "map of object", "Doors. Each one's box fills its doorway", "{}",
                                           with_a_box({{"open", "bool", "Whether it starts open", "false"},
                                                       {"locked", "bool", "Whether it starts locked", "false"}})});
  const Value named_links = setup.setting({"links",
                                           "map of object",
                                           "Jumps and ladders, by name",
                                           "{}",
                                           {{"from", numbers, "Where it starts"},
                                            {"to", numbers, "Where it ends"},
                                            {"both_ways", "bool", "Whether it can also be taken backwards", "true"}}});
  if (named_areas.size() + points.size() + named_doors.size() + named_links.size() > most_places) {
    throw Error(setup.config().place(),
                join("a mesh may have at most ", std::to_string(most_places), " places and links"));
  }
  for (const Value area : named_areas) places.push_back({area, TUMULT_PLACE_AREA, box_of(setup, area, false)});
  for (const Value point : points)
    places.push_back({point, TUMULT_PLACE_POINT, grown({position(point), position(point)}, {0.5F, height / 2, 0.5F})});
  first_door = places.size();
  for (const Value door : named_doors) {
    // A door that is thinner than a few voxels would get no polygon of its own.
    const Box given = box_of(setup, door, true);
    const auto lack = [&](std::size_t axis) {
      return std::max(0.0F, 2 * voxel - (given.high[axis] - given.low[axis]) / 2);
    };
    places.push_back({door, TUMULT_PLACE_DOOR, grown(given, {lack(0), 0, lack(2)})});
  }
  for (const Value link : named_links)
    links.push_back({link, position(link["from"]), position(link["to"]), link["both_ways"].flag()});
  for (const NamedBox& place : places) setup.intern(place.given.key());
  if (baked && !links.empty())
    setup.error(named_links.place(), "baked tiles have the links that the game gave them, and can take no more");
  if (!baked && costs.size() > 0)
    setup.error(costs.place(), "this setting is for `baked` tiles: give each of the `areas` its own `cost`");
}

void MeshContent::read_geometry(const Setup& setup, Value transparent) {
  if (!file && !baked) setup.error(setup.config().place(), "give the level as a `file`, or as `baked` tiles, or both");
  const Value text = setup.read_text(file);
  if (!text) return;
  geometry = read_obj(text, axes);
  see_through.resize(geometry.triangles.size());
  for (const Value name : transparent) {
    const auto part = geometry.parts.find(name.text());
    if (part == geometry.parts.end()) {
      setup.unknown(name.place(), "object, group or material", name.text(), geometry.parts,
                    [](const auto& each) { return std::string_view(each.first); });
      continue;
    }
    for (const std::uint32_t triangle : part->second.triangles) see_through[triangle] = true;
  }

  // Exporters differ on which axis is up. A level that stands on its side would bake, with its walls as floors.
  Vec3 facing{};
  for (const Triangle& triangle : geometry.triangles) {
    for (const std::size_t axis : {1, 2}) facing[axis] += std::abs(normal_of(triangle)[axis]);
  }
  const Vec3 extent = offset_to(geometry.bounds.low, geometry.bounds.high);
  if (facing[2] > 2 * facing[1] && extent[1] > extent[2]) {
    setup.warn(file.place(), join("this level seems to have ", axes.up == 2 ? "y" : "z",
                                  " up: if so, give `agents` the setting `up: ", axes.up == 2 ? "y" : "z", "`"));
  }
}

Vec3 MeshContent::position(Value given) const {
  if (!is_position(given) || given.size() != 3) throw Error(given.place(), "a position on a mesh is [x, y, z]");
  return swap_axes(axes, to_position(given));
}

Box MeshContent::box(Value given) const {
  if (given.size() != 6) throw Error(given.place(), "a box is two opposite corners: [x, y, z, x, y, z]");
  Box box = empty_box;
  for (const std::size_t first : {0, 3}) {
    add_to(box, swap_axes(axes, {given.at(first).real(), given.at(first + 1).real(), given.at(first + 2).real()}));
  }
  return box;
}

// The mesh lies a little off the ground that it was baked from, so a box reaches a step above and below what is typed.
// But one that is as high as an agent may end at a ceiling, and must not take in the floor above that.
Box MeshContent::box_of(const Setup& setup, Value named, bool is_door) const {
  const Vec3 slack{0, std::clamp(step, 0.2F, height / 3 + 0.2F), 0};
  const auto with_slack = [&](const Box& given) {
    Box wider = grown(given, slack);
    if (given.high[1] - given.low[1] >= height)
      wider.high[1] = given.high[1] + (is_door ? -height_error : height_error);
    return wider;
  };
  const Value object = named["object"];
  if (static_cast<bool>(object) == static_cast<bool>(named["box"]))
    throw Error(named.key_place(), "give either `box` or `object`");
  if (!object) return with_slack(box(named["box"]));
  const auto part = geometry.parts.find(object.text());
  if (part == geometry.parts.end()) {
    if (!lacks_geometry())
      setup.unknown(object.place(), "object, group or material", object.text(), geometry.parts,
                    [](const auto& each) { return std::string_view(each.first); });
    return geometry.bounds;
  }
  Box bounds = part->second.bounds;
  bounds.high[1] = std::max(bounds.high[1], bounds.low[1] + height - slack[1]);
  return with_slack(bounds);
}

std::vector<LevelTables::Door> MeshContent::doors() const {
  std::vector<LevelTables::Door> all;
  for (const NamedBox& door : std::span(places).subspan(first_door)) {
    all.push_back({symbol(door.given.key()), door.given["open"].flag(), door.given["locked"].flag()});
  }
  return all;
}

std::vector<LevelTables::Area> MeshContent::areas() const {
  std::vector<LevelTables::Area> all;
  for (const NamedBox& place : places) {
    const Value light = place.given["light"];
    if (place.kind == TUMULT_PLACE_AREA)
      all.push_back({symbol(place.given.key()), light ? light.real() : LevelTables::no_light_of_its_own});
  }
  return all;
}

}  // namespace tumult::navmesh
