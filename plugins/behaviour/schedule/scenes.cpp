// Reads scenes and the overworld, and ties them to the map when there is one.
#include "scenes.hpp"

#include <set>

namespace tumult::schedule {
namespace {

constexpr std::size_t most_scenes = 1'000'000;
constexpr float farthest_point = 1e7F;

/// Spreads people over an area without drawing a random number, so that each keeps a place of their own.
std::uint32_t scatter(PersonSlot person, Symbol salt) {
  const std::uint64_t mixed = (person + static_cast<std::uint64_t>(salt)) * 0x9e3779b97f4a7c15U;
  return static_cast<std::uint32_t>(mixed >> 32U);
}

}  // namespace

Vec2 Overworld::corner_of(SceneIndex square) const {
  const std::uint32_t row = square / across;
  return {static_cast<float>(square % across) * side, static_cast<float>(row) * side};
}

float Overworld::distance_to(SceneIndex square, const Vec3& position) const {
  const Vec2 low = corner_of(square);
  return Box{axes.position(low), axes.position({low[0] + side, low[1] + side})}.distance_to(
      axes.position(axes.ground(position)));
}

Scenes::Scenes(Setup& setup) {
  setup.name_set("scene");
  const char* const spot = "text or list of number";
  typed_scenes_ = setup.setting(
      {"scenes",
       "map of object",
       "The places that people go to, by name. A point is [x, y], [x, y, z] or a place on the map.",
       "{}",
       {{"count", "integer 1..1000000", "Makes that many, named 'NAME 1' and so on.", optional},
        {"door", spot, "The point where people come and go. Numbered scenes share out an area's cells.", optional},
        {"outdoors", spot, "Makes it a part of the overworld, at this point or area.", optional},
        {"area", "text", "Its floor on the map; by default the area of the same name, if there is one.", optional},
        {"spots", "map of text or list of number", "Points that entries can name.", "{}"},
        {"loaded", "bool", "Whether it stays loaded with no player in it.", "false"}}});
  typed_overworld_ = setup.setting(
      {"overworld",
       "object",
       "Open ground between the doors of scenes, in squares named 'Square X,Y' that load around players.",
       optional,
       {{"square", "number 1..100000", "The side of a square, in metres.", "32"},
        {"size", "list of integer 1..1000", "Squares across and down; by default enough for the map.", optional},
        {"speed", "number 0.01..1000", "How fast people cross it, in metres per second of the world.", "1.4"},
        {"streets", "list of list of text or list of number",
         "Lines of points that trips follow, joined where they meet. With none, trips are straight.", "[]"},
        {"load_within", "number 0..", "A square this near a player loads; half a square by default.", optional},
        {"unload_beyond", "number 0..", "It unloads this far away; half a square further by default.", optional}}});
}

void Scenes::connect(Setup& setup, ContentReader& reader) {
  navigation_ = Navigation(setup);
  overworld_.axes = Axes(setup);
  if (typed_overworld_) read_overworld(reader);
  // A scene need not have an area, so only a name that is nearly an area's is a slip.
  constexpr const char* areas = "area for a scene";
  setup.name_set(areas, true);
  std::set<std::string_view> named;
  for (const Value typed : typed_scenes_) named.insert(typed.key());
  for (const tumult_named_place& place : navigation_.places()) {
    if (place.kind == TUMULT_PLACE_AREA && !named.contains(place.name)) setup.name(areas, place.name);
  }
  for (const Value typed : typed_scenes_) {
    read_scene(reader, typed);
    const bool goes_by_name = typed["count"].integer() == 0 && !typed["area"] && !typed["outdoors"];
    if (goes_by_name && navigation_.find_place(symbol(typed.key())) == TUMULT_NO_PLACE)
      setup.expect_name(areas, typed.key(), typed.key_place());
  }
  std::ranges::stable_sort(with_area_, {},
                           [&](SceneIndex scene) { return navigation_.places()[scenes_[scene].area].points; });
}

void Scenes::read_overworld(ContentReader& reader) {
  const Value typed = typed_overworld_;
  const float side = typed["square"].real();
  const auto squares = [&](std::size_t axis) {
    if (typed["size"] || !navigation_) return typed["size"].at(axis).real();
    return std::ceil(overworld_.axes.ground(std::to_array(navigation_.level().high))[axis] / side);
  };
  if (typed["size"] ? typed["size"].size() != 2 : !navigation_) {
    return reader.error(typed.place(), "give the overworld a `size` in squares, such as [8, 8], or load a map");
  }
  if (!(squares(0) * squares(1) >= 1 && squares(0) * squares(1) <= most_scenes)) {
    return reader.error(typed.place(), "an overworld has at most 1,000,000 squares; make `square` larger");
  }
  overworld_.across = static_cast<std::uint32_t>(squares(0));
  overworld_.down = static_cast<std::uint32_t>(squares(1));
  overworld_.side = side;
  overworld_.speed = std::max(typed["speed"].real(), 0.01F);
  overworld_.streets = typed["streets"];
  overworld_.typed_at = typed.place();
  overworld_.load_within = typed["load_within"] ? typed["load_within"].real() : side / 2;
  overworld_.unload_beyond = typed["unload_beyond"] ? typed["unload_beyond"].real() : overworld_.load_within + side / 2;
  if (overworld_.unload_beyond <= overworld_.load_within) {
    reader.error(typed.place(), "`unload_beyond` must be more than `load_within`, or squares would flicker");
  }
  for (SceneIndex square = 0; square < overworld_.across * overworld_.down; ++square) {
    const Vec2 corner = overworld_.corner_of(square);
    add(reader,
        join("Square ", std::to_string(square % overworld_.across), ",", std::to_string(square / overworld_.across)),
        typed.place(),
        {.kind = Scene::square,
         .door = clear_of_walls(overworld_.axes.position({corner[0] + side / 2, corner[1] + side / 2}))});
  }
}

void Scenes::read_scene(ContentReader& reader, Value typed) {
  const std::string name(typed.key());
  const auto count = static_cast<std::uint32_t>(typed["count"].integer());
  const bool outdoors = typed["outdoors"] && overworld_;
  if (typed["outdoors"] && (!typed_overworld_ || typed["door"] || typed["area"])) {
    reader.error(typed["outdoors"].place(),
                 "`outdoors` needs an `overworld`, and takes the place of `door` and `area`");
  }
  if (count != 0 && typed["area"]) reader.error(typed["area"].place(), "numbered scenes cannot share one `area`");
  if (scenes_.size() + count >= most_scenes) return reader.error(typed.key_place(), "there are over 1,000,000 scenes");

  Scene scene{.kind = outdoors ? Scene::outdoors : Scene::indoors, .always_loaded = typed["loaded"].flag()};
  const Value way_in = typed[outdoors ? "outdoors" : "door"];
  const StandingPlace door = way_in ? read_standing_place(reader, way_in) : StandingPlace{};
  if (overworld_ && !overworld_.holds(door.point)) reader.error(way_in.place(), "this point is off the overworld");
  if (count == 0) scene.area = outdoors ? door.area : navigation_.find_place(symbol(name));
  if (outdoors && scene.area != TUMULT_NO_PLACE && spans_squares(scene.area)) {
    reader.context().warn(way_in.place(),
                          "this area lies in several squares, but its people load with only one; make it smaller");
  }
  if (typed["area"]) scene.area = read_standing_place(reader, typed["area"]).area;
  if (!outdoors && door.area != TUMULT_NO_PLACE && navigation_.places()[door.area].kind == TUMULT_PLACE_DOOR)
    scene.door_name = symbol(way_in.text());
  if (typed["spots"].size() != 0) {
    scene.spots = static_cast<std::uint32_t>(standing_places_.size());
    standing_places_.emplace_back();
    for (const Value spot : typed["spots"]) {
      standing_places_.back().emplace_back(reader.context().intern(spot.key()), read_standing_place(reader, spot));
      standing_place_names_.emplace_back(spot.key());
    }
  }

  const SceneIndex first = size();
  for (std::uint32_t number = 0; number < std::max(count, 1U); ++number) {
    if (way_in) scene.door = door.point;
    if (count != 0 && door.area != TUMULT_NO_PLACE) {
      scene.door = navigation_.somewhere_in(door.area, static_cast<std::uint32_t>((number + 0.5) / count * 0x1p32));
    }
    if (outdoors && scene.always_loaded) scenes_[overworld_.square_at(*scene.door)].always_loaded = true;
    add(reader, count != 0 ? join(name, " ", std::to_string(number + 1)) : name, typed.key_place(), scene);
  }
  if (count != 0 && !named_.emplace(reader.context().intern(name), SceneRange{first, count}).second) {
    reader.error(typed.key_place(), join("there is already a scene named ", backquoted(name)));
  }
}

bool Scenes::spans_squares(std::uint32_t area) const {
  const tumult_named_place& place = navigation_.places()[area];
  const auto square_at = [&](const float* bound, float margin) {
    return overworld_.square_at({bound[0] + margin, bound[1] + margin, bound[2] + margin});
  };
  return square_at(place.low, navigation_.level().spacing / 2) !=
         square_at(place.high, -navigation_.level().spacing / 2);
}

SceneIndex Scenes::add(ContentReader& reader, const std::string& name, Place typed_at, Scene scene) {
  const SceneIndex index = size();
  symbols_.push_back(reader.context().intern(name));
  scene.name = reader.context().text(symbols_[index]);
  loads_with_.push_back(scene.kind == Scene::outdoors ? overworld_.square_at(*scene.door) : index);
  if (name.empty()) reader.error(typed_at, "a scene needs a name");
  if (!named_.emplace(symbols_[index], SceneRange{index, 1}).second) {
    reader.error(typed_at, join("there is already a scene named ", backquoted(name)));
  }
  Setup(reader.context().scope()).name("scene", name);
  if (scene.kind == Scene::indoors && scene.area != TUMULT_NO_PLACE) with_area_.push_back(index);
  scenes_.push_back(scene);
  return index;
}

SceneIndex Scenes::find_or_add_road(ContentReader& reader, const std::string& name, Place typed_at) {
  const SceneIndex found = find(symbol(name));
  return found != no_index ? loads_with_[found] : add(reader, name, typed_at, {.kind = Scene::road});
}

SceneIndex Scenes::find(Symbol name) const {
  const auto found = named_.find(name);
  return found != named_.end() && symbols_[found->second.first] == name ? found->second.first : no_index;
}

SceneRange Scenes::expect_range(ContentReader& reader, Value name) const {
  const auto found = named_.find(symbol(name.text()));
  if (found != named_.end()) return found->second;
  reader.unknown(name.place(), "scene", name.text(), scenes_, &Scene::name);
  return {};
}

SceneIndex Scenes::expect(ContentReader& reader, Value name) const {
  const SceneIndex scene = find(symbol(name.text()));
  if (scene == no_index && expect_range(reader, name).count != 0) {
    reader.error(name.place(),
                 join(backquoted(name.text()), " stands for many scenes; name one, as in ",
                      backquoted(join(name.text(), " 1")), ", or give it to a person as one of their `places`"));
  }
  return scene;
}

StandingPlace Scenes::read_standing_place(ContentReader& reader, Value typed) const {
  if (typed.is_list()) {
    const Vec3 point = overworld_.axes.position_given(typed);
    const bool in_range = std::abs(point[0]) + std::abs(point[1]) + std::abs(point[2]) < farthest_point;
    if ((typed.size() == 2 || typed.size() == 3) && in_range) return {point};
    reader.error(typed.place(), "a point is [x, y] or [x, y, z], in metres and within 10,000 km");
    return {};
  }
  const std::uint32_t area = navigation_.expect_place(reader.context(), typed.text(), typed.place());
  if (area != TUMULT_NO_PLACE) return {navigation_.centre(area), area};
  reader.fail();
  return {};
}

std::optional<StandingPlace> Scenes::find_standing_place(SceneIndex scene, Symbol name) const {
  if (name == Symbol::none) return {};
  if (scene != no_index && scenes_[scene].spots != no_index) {
    for (const auto& [known, spot] : standing_places_[scenes_[scene].spots]) {
      if (known == name) return spot;
    }
  }
  const std::uint32_t area = navigation_.find_place(name);
  return area != TUMULT_NO_PLACE ? std::optional(StandingPlace{navigation_.centre(area), area}) : std::nullopt;
}

void Scenes::expect_standing_place(ContentReader& reader, SceneIndex scene, Symbol name, Place typed_at) const {
  if (name == Symbol::none || find_standing_place(scene, name)) return;
  const std::string_view text = reader.context().text(name);
  if (std::find(standing_place_names_.begin(), standing_place_names_.end(), text) != standing_place_names_.end()) {
    if (scene != no_index) reader.error(typed_at, join(scenes_[scene].name, " has no spot named ", backquoted(text)));
    return;
  }
  std::vector<std::string> known = standing_place_names_;
  for (const tumult_named_place& place : navigation_.places()) known.emplace_back(place.name);
  reader.unknown(typed_at, "spot", text, known);
}

std::optional<Vec3> Scenes::stand(SceneIndex scene, Symbol spot, PersonSlot person, const StandingPlaces* own) const {
  std::optional<StandingPlace> named = find_standing_place(scene, spot);
  for (std::size_t index = 0; own != nullptr && index < own->size(); ++index) {
    if ((*own)[index].first == spot) named = (*own)[index].second;
  }
  const std::uint32_t area = named ? named->area : scenes_[scene].area;
  if (area != TUMULT_NO_PLACE) return navigation_.somewhere_in(area, scatter(person, named ? spot : symbols_[scene]));
  return named ? named->point : scenes_[scene].door;
}

SceneIndex Scenes::at(const Vec3& position) const {
  if (!with_area_.empty() && navigation_.area_at(position) != TUMULT_NO_PLACE) {
    for (const SceneIndex scene : with_area_) {
      if (navigation_.distance_to(scenes_[scene].area, position) == 0) return scene;
    }
  }
  return overworld_ ? overworld_.square_at(position) : no_index;
}

bool Scenes::blocked(const Vec3& position) const { return navigation_.is_solid(position); }

Vec3 Scenes::clear_of_walls(const Vec3& position) const {
  constexpr int widest_ring = 32;
  if (!blocked(position)) return position;
  const Axes& axes = overworld_.axes;
  const auto middle = [&](float metres, int step) {
    return (std::floor(metres / navigation_.level().spacing) + static_cast<float>(step) + 0.5F) *
           navigation_.level().spacing;
  };
  for (int ring = 1; ring <= widest_ring; ++ring) {
    for (int along = 0; along <= 2 * ring; ++along) {
      const int aside = along % 2 == 0 ? along / 2 : -(along + 1) / 2;
      for (const auto& [x, y] : {std::pair(aside, ring), {aside, -ring}, {ring, aside}, {-ring, aside}}) {
        const Vec3 candidate =
            axes.position({middle(position[0], x), middle(axes.ground(position)[1], y)}, axes.height(position));
        if (!blocked(candidate)) return candidate;
      }
    }
  }
  return position;
}

}  // namespace tumult::schedule
