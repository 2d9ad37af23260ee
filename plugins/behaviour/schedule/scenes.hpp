// Everywhere that someone can be: the scenes of the content, its roads, and the squares of the overworld.
#pragma once

#include <set>
#include <tumult/services/navigation.hpp>
#include <unordered_map>

#include "basics.hpp"

namespace tumult::schedule {

/// A point, or anywhere in an area of the map.
struct StandingPlace {
  Vec3 point{};
  std::uint32_t area = TUMULT_NO_PLACE;
};

using StandingPlaces = std::vector<std::pair<Symbol, StandingPlace>>;

struct Scene {
  /// A scene that is `outdoors` is a named part of a square: whoever is there is in that square.
  enum Kind : std::uint8_t { indoors, outdoors, square, road };

  std::string_view name;
  Kind kind = indoors;
  bool always_loaded = false;
  std::uint32_t area = TUMULT_NO_PLACE;
  std::uint32_t spots = no_index;  ///< Which set of spots it has.
  Symbol door_name{};              ///< The door of the map that its `door` names, if it does.
  std::optional<Vec3> door{};      ///< Where its trips begin and end.
};

/// Consecutive scenes: one, or the numbered ones that a `count` makes.
struct SceneRange {
  SceneIndex first = no_index;
  std::uint32_t count = 0;
};

struct Overworld {
  std::uint32_t across = 0;  ///< In squares; 0 if there is no overworld.
  std::uint32_t down = 0;
  float side = 1;
  float speed = 1;
  float load_within = 0;
  float unload_beyond = 0;
  Axes axes{};
  Value streets{};
  Place typed_at{};

  explicit operator bool() const { return across != 0; }
  std::uint32_t column_at(float x) const { return step_at(x, across); }
  std::uint32_t row_at(float y) const { return step_at(y, down); }
  /// Squares come first among the scenes. A position beyond the edge counts as in the nearest.
  SceneIndex square_at(const Vec3& position) const {
    return row_at(axes.ground(position)[1]) * across + column_at(position[0]);
  }
  bool holds(const Vec3& position) const { return distance_to(square_at(position), position) == 0; }
  Vec2 corner_of(SceneIndex square) const;
  float distance_to(SceneIndex square, const Vec3& position) const;

 private:
  std::uint32_t step_at(float metres, std::uint32_t steps) const {
    return metres > 0 ? static_cast<std::uint32_t>(std::min(metres / side, static_cast<float>(steps - 1))) : 0;
  }
};

class Scenes {
 public:
  explicit Scenes(Setup& setup);
  void connect(Setup& setup, ContentReader& reader);

  std::uint32_t size() const { return static_cast<std::uint32_t>(scenes_.size()); }
  const Scene& operator[](SceneIndex scene) const { return scenes_[scene]; }
  const Overworld& overworld() const { return overworld_; }
  const Navigation& navigation() const { return navigation_; }
  Symbol symbol_of(SceneIndex scene) const { return scene != no_index ? symbols_[scene] : Symbol::none; }
  /// The scene that loads it: its square if it is outdoors, and otherwise itself.
  SceneIndex loads_with(SceneIndex scene) const { return loads_with_[scene]; }

  /// A scene's index, or `no_index`.
  SceneIndex find(Symbol name) const;
  /// The same for a name that someone typed, reporting one that is unknown.
  SceneIndex expect(ContentReader& reader, Value name) const;
  /// As `expect`, where the name may stand for all the scenes that a `count` made.
  SceneRange expect_range(ContentReader& reader, Value name) const;
  /// The scene of that name, which is made as a road if the content has none.
  SceneIndex find_or_add_road(ContentReader& reader, const std::string& name, Place typed_at);

  /// Reads `[x, y]`, `[x, y, z]` or the name of a place on the map.
  StandingPlace read_standing_place(ContentReader& reader, Value typed) const;
  /// A spot of the scene, or else a place on the map.
  std::optional<StandingPlace> find_standing_place(SceneIndex scene, Symbol name) const;
  /// Reports a spot that the scene lacks; with `no_index`, one that every scene lacks.
  void expect_standing_place(ContentReader& reader, SceneIndex scene, Symbol name, Place typed_at) const;
  /// Where a person stands in a scene: always the same point for the same spot. None if the scene has no geometry.
  std::optional<Vec3> stand(SceneIndex scene, Symbol spot, PersonSlot person,
                            const StandingPlaces* own = nullptr) const;

  /// Says that some people have a spot of this name, so that no scene need have.
  void allow_own_spot(Symbol name) { own_spot_names_.insert(name); }
  bool is_own_spot(Symbol name) const { return own_spot_names_.contains(name); }

  /// Whether a position tells that someone is in this scene.
  bool has_ground(SceneIndex scene) const {
    return scenes_[scene].kind == Scene::square || scenes_[scene].area != TUMULT_NO_PLACE;
  }
  /// Whether no position is in any scene but this.
  bool has_all_ground(Symbol scene) const {
    return !overworld_ && (with_area_.empty() || (with_area_.size() == 1 && symbols_[with_area_[0]] == scene));
  }
  bool on_overworld(SceneIndex scene) const { return overworld_ && scenes_[scene].door; }
  /// The scene whose area or square holds a position, or `no_index`.
  SceneIndex at(const Vec3& position) const;
  /// Whether the map has something solid at a position.
  bool blocked(const Vec3& position) const;
  /// The position itself, or the middle of the nearest open cell if it is blocked.
  Vec3 clear_of_walls(const Vec3& position) const;

 private:
  void read_overworld(ContentReader& reader);
  void read_scene(ContentReader& reader, Value typed);
  SceneIndex add(ContentReader& reader, const std::string& name, Place typed_at, Scene scene);
  bool spans_squares(std::uint32_t area) const;

  Value typed_scenes_, typed_overworld_;
  Navigation navigation_;
  Overworld overworld_;
  std::vector<Scene> scenes_;
  // These are read at random for every person, so they are kept apart, where they fit in the cache.
  std::vector<Symbol> symbols_;
  std::vector<SceneIndex> loads_with_;
  std::unordered_map<Symbol, SceneRange> named_;  ///< Each scene, and each name that a `count` numbers.
  std::vector<StandingPlaces> standing_places_;
  std::vector<std::string> standing_place_names_;
  std::set<Symbol> own_spot_names_;
  std::vector<SceneIndex> with_area_;  ///< Those indoors, smallest first, so that a room within another is found.
};

}  // namespace tumult::schedule
