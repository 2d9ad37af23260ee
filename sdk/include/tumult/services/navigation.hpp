// Paths, sight and named places, for C++ plugins, whatever stands behind them. navigation.h says what each means.
#pragma once

#include <tumult/services/navigation.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <tumult/math.hpp>
#include <tumult/setup.hpp>
#include <tumult/vectors.hpp>
#include <unordered_map>

namespace tumult {

/// The sets of names that a level fills, for a column's `names` and for `expect_name`. Each area is also a place.
inline constexpr const char* place_names = "place";
inline constexpr const char* area_names = "area";
inline constexpr const char* route_names = "route";

class Navigation {
 public:
  using Positions = std::span<const Vec3>;

  Navigation() = default;
  /// In connect. It is false if nothing provides navigation; it then answers as an open field with no places does.
  explicit Navigation(const Setup& setup) {
    const auto provider = setup.service<tumult_navigation>(TUMULT_NAVIGATION);
    if (!provider) return;
    functions_ = *provider.functions;
    self_ = provider.self;
    if (functions_.level != nullptr) level_ = read_sized(functions_.level(self_));
    const auto by_name = std::make_shared<PlacesByName>();
    for (std::uint32_t place = 0; place < level_.place_count; ++place) (*by_name)[symbol(places()[place].name)] = place;
    by_name_ = by_name;
  }
  explicit operator bool() const { return functions_.paths != nullptr; }

  // Places and routes.

  const tumult_level& level() const { return level_; }
  std::span<const tumult_named_place> places() const { return {level_.places, level_.place_count}; }
  std::span<const tumult_route> routes() const { return {level_.routes, level_.route_count}; }

  /// An index into `places`, or TUMULT_NO_PLACE.
  std::uint32_t find_place(Symbol name) const {
    if (!by_name_) return TUMULT_NO_PLACE;
    const auto found = by_name_->find(name);
    return found != by_name_->end() ? found->second : TUMULT_NO_PLACE;
  }
  /// The same for a name in content or in a command, reporting one that is unknown.
  std::uint32_t expect_place(const Context& context, std::string_view name, Place typed_at) const {
    const std::uint32_t place = find_place(symbol(name));
    if (!*this) {
      context.error(typed_at,
                    join("the place ", backquoted(name), " needs a level: load the plugin `map` or `navmesh`"));
    } else if (place == TUMULT_NO_PLACE) {
      context.unknown(typed_at, "place", name, places(), &tumult_named_place::name);
    }
    return place;
  }
  Vec3 centre(std::uint32_t place) const { return std::to_array(places()[place].centre); }
  Vec3 point_of(std::uint32_t place, std::uint32_t index) const {
    Vec3 position = centre(place);
    if (functions_.place_point != nullptr) functions_.place_point(self_, place, index, position.data());
    return position;
  }
  /// One of a place's standing points, picked by a random word.
  Vec3 somewhere_in(std::uint32_t place, std::uint32_t word) const {
    return point_of(place, static_cast<std::uint32_t>(std::uint64_t{word} * places()[place].points >> 32U));
  }
  float distance_to(std::uint32_t place, const Vec3& position) const {
    const tumult_named_place& bounds = places()[place];
    if (functions_.distance_to == nullptr) {
      return Box{std::to_array(bounds.low), std::to_array(bounds.high)}.distance_to(position);
    }
    float metres = 0;
    functions_.distance_to(self_, place, position.data(), 1, &metres);
    return metres;
  }
  std::uint32_t area_at(const Vec3& position) const {
    if (functions_.area_at != nullptr) return functions_.area_at(self_, position.data());
    std::uint32_t smallest = TUMULT_NO_PLACE;
    for (std::uint32_t place = 0; place < level_.place_count; ++place) {
      if (places()[place].kind != TUMULT_PLACE_AREA || distance_to(place, position) > 0) continue;
      if (smallest == TUMULT_NO_PLACE || places()[place].points < places()[smallest].points) smallest = place;
    }
    return smallest;
  }

  // Walking.

  /// `waypoints` has room for `most` for each request.
  void paths(const Call& call, Positions from, Positions to, std::uint32_t most, Vec3* waypoints,
             tumult_path* answers) const {
    if (*this) {
      return require(functions_.paths(self_, call.raw(), floats(from), floats(to), from.size(), most,
                                      reinterpret_cast<float*>(waypoints), answers));
    }
    for (std::size_t index = 0; index < from.size(); ++index) {
      answers[index] = {distance(from[index], to[index]), 1, 0};
      if (most > 0) waypoints[index * most] = to[index];
    }
  }
  /// Negative if there is no way.
  float path_length(const Call& call, const Vec3& from, const Vec3& to) const {
    tumult_path path{};
    paths(call, {&from, 1}, {&to, 1}, 0, nullptr, &path);
    return path.length;
  }
  void connected(const Call& call, Positions from, Positions to, std::uint8_t* answers) const {
    if (functions_.connected != nullptr) {
      return require(functions_.connected(self_, call.raw(), floats(from), floats(to), from.size(), answers));
    }
    for (std::size_t at = 0; at < from.size(); ++at) answers[at] = path_length(call, from[at], to[at]) >= 0 ? 1 : 0;
  }
  bool connected(const Call& call, const Vec3& from, const Vec3& to) const {
    std::uint8_t answer = 0;
    connected(call, {&from, 1}, {&to, 1}, &answer);
    return answer != 0;
  }
  void walkable(const Call& call, Positions positions, std::uint8_t* answers) const {
    ask(functions_.walkable, call, std::span(answers, positions.size()), 1, floats(positions));
  }
  bool walkable(const Call& call, const Vec3& position) const {
    std::uint8_t answer = 0;
    walkable(call, {&position, 1}, &answer);
    return answer != 0;
  }
  bool is_solid(const Vec3& position) const {
    return functions_.solid != nullptr && functions_.solid(self_, position.data()) != 0;
  }
  /// The nearest footing within `reach` metres; with `from`, the nearest that can be reached from there.
  std::optional<Vec3> nearest(const Call& call, Vec3 position, float reach, const Vec3* from = nullptr) const {
    std::uint8_t found = 1;
    if (functions_.nearest != nullptr) {
      const float* start = from != nullptr ? from->data() : nullptr;
      require(functions_.nearest(self_, call.raw(), start, position.data(), 1, reach, &found));
    }
    return found != 0 ? std::optional(position) : std::nullopt;
  }
  bool straight(const Call& call, const Vec3& from, const Vec3& to, float radius = 0) const {
    std::uint8_t answer = 0;
    ask(functions_.straight, call, std::span(&answer, 1), 1, from.data(), to.data(), &radius);
    return answer != 0;
  }
  /// Where a step ends.
  Vec3 slide(const Call& call, const Vec3& from, Vec3 to, float radius) const {
    if (functions_.slide != nullptr) require(functions_.slide(self_, call.raw(), from.data(), to.data(), &radius, 1));
    return to;
  }
  std::uint64_t revision() const { return functions_.revision != nullptr ? functions_.revision(self_) : 0; }

  // Sight and sound.

  /// If not, the provider only finds paths, and `sight` finds every line clear.
  bool has_sight() const { return functions_.sight != nullptr; }
  void sight(const Call& call, Positions from, Positions to, std::uint8_t* clear) const {
    ask(functions_.sight, call, std::span(clear, from.size()), 1, floats(from), floats(to));
  }
  bool in_sight(const Call& call, const Vec3& from, const Vec3& to) const {
    std::uint8_t clear = 0;
    sight(call, {&from, 1}, {&to, 1}, &clear);
    return clear != 0;
  }
  void muffling(const Call& call, Positions from, Positions to, float* decibels) const {
    ask(functions_.muffling, call, std::span(decibels, from.size()), 0, floats(from), floats(to));
  }
  /// The decibels that a sound loses, beyond what the straight distance costs, if it goes round by the openings.
  float loss_round_corners(const Call& call, const Vec3& from, const Vec3& to) const {
    std::array<Vec3, 16> waypoints{};
    tumult_path path{};
    paths(call, {&from, 1}, {&to, 1}, waypoints.size(), waypoints.data(), &path);
    if (path.length <= 0 || path.waypoints > waypoints.size()) return static_cast<float>(math::infinity);
    // The longer way costs what the same distance would in the open.
    const double detour = std::max(1.0F, path.length / std::max(distance(from, to), 0.01F));
    auto loss = static_cast<float>(20 * math::log(detour) / math::log(10));
    for (const Vec3& waypoint : std::span(waypoints).first(path.waypoints)) {
      const Row door = door_at(waypoint);
      if (door != no_row && functions_.door_loss != nullptr) loss += functions_.door_loss(self_, door);
    }
    return loss;
  }
  void light(const Call& call, Positions positions, float* levels) const {
    ask(functions_.light, call, std::span(levels, positions.size()), 1, floats(positions));
  }

  // Doors.

  bool has_doors() const { return functions_.door_at != nullptr; }
  Row door_at(const Vec3& position) const { return has_doors() ? functions_.door_at(self_, position.data()) : no_row; }

 private:
  using PlacesByName = std::unordered_map<Symbol, std::uint32_t>;

  static const float* floats(Positions positions) { return reinterpret_cast<const float*>(positions.data()); }

  template <class Function, class Answers, class... Inputs>
  void ask(Function function, const Call& call, Answers answers, std::uint8_t otherwise, Inputs... inputs) const {
    if (function == nullptr) return std::fill(answers.begin(), answers.end(), otherwise);
    require(function(self_, call.raw(), inputs..., answers.size(), answers.data()));
  }

  tumult_navigation functions_{};
  void* self_ = nullptr;
  tumult_level level_{sizeof(tumult_level), 0, 1, {}, {}, nullptr, nullptr, 0, 0};
  std::shared_ptr<const PlacesByName> by_name_;
};

}  // namespace tumult
