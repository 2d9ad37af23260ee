// The map, for C++ plugins. map.h says what each function means.
#pragma once

#include <tumult/services/map.h>

#include <tumult/setup.hpp>

namespace tumult {

class Map {
 public:
  using Positions = std::span<const Vec3>;

  Map() = default;
  /// In connect. It is false if the scenario has no map.
  explicit Map(const Setup& setup) : map_(setup.service<tumult_map_service>(TUMULT_MAP_SERVICE)) {}
  explicit operator bool() const { return static_cast<bool>(map_); }

  const tumult_map_layout& layout() const { return *map_.functions->layout(map_.self); }
  std::span<const tumult_map_place> places() const { return {layout().places, layout().place_count}; }
  std::span<const tumult_map_route> routes() const { return {layout().routes, layout().route_count}; }

  /// An index into `places`, or TUMULT_NO_PLACE.
  std::uint32_t find_place(Symbol name) const {
    return map_ ? map_.functions->find_place(map_.self, static_cast<tumult_symbol>(name)) : TUMULT_NO_PLACE;
  }
  /// The same for a name in content, reporting one that is unknown.
  std::uint32_t expect_place(const Context& context, std::string_view name, Place typed_at) const {
    const std::uint32_t place = find_place(symbol(name));
    if (place != TUMULT_NO_PLACE) return place;
    std::vector<std::string> known;
    for (std::uint32_t index = 0; map_ && index < places().size(); ++index) known.emplace_back(places()[index].name);
    context.unknown(typed_at, "place on the map", name, known);
    return place;
  }
  Vec3 centre(std::uint32_t place) const { return std::to_array(places()[place].centre); }
  Vec3 cell_of(std::uint32_t place, std::uint32_t index) const {
    Vec3 position{};
    map_.functions->place_cell(map_.self, place, index, position.data());
    return position;
  }
  /// One of a place's walkable cells, picked by a random word.
  Vec3 somewhere_in(std::uint32_t place, std::uint32_t word) const {
    return cell_of(place, static_cast<std::uint32_t>(std::uint64_t{word} * places()[place].cells >> 32U));
  }
  /// Whether a position is in a wall or a barrier, or off the map. Doors do not count.
  bool is_solid(const Vec3& position) const {
    const tumult_map_layout& grid = layout();
    const float x = position[0] / grid.cell;
    const float y = position[1] / grid.cell;
    if (!(x >= 0 && y >= 0 && x < static_cast<float>(grid.width) && y < static_cast<float>(grid.height))) return true;
    return (grid.cells[static_cast<std::size_t>(y) * grid.width + static_cast<std::size_t>(x)] & TUMULT_CELL_SOLID) !=
           0;
  }
  void distance_to(std::uint32_t place, Positions positions, float* metres) const {
    map_.functions->distance_to(map_.self, place, floats(positions), positions.size(), metres);
  }

  void sight(const Call& call, Positions from, Positions to, std::uint8_t* clear) const {
    require(map_.functions->sight(map_.self, call.raw(), floats(from), floats(to), from.size(), clear));
  }
  void muffling(const Call& call, Positions from, Positions to, float* decibels) const {
    require(map_.functions->muffling(map_.self, call.raw(), floats(from), floats(to), from.size(), decibels));
  }
  void light(const Call& call, Positions positions, float* levels) const {
    require(map_.functions->light(map_.self, call.raw(), floats(positions), positions.size(), levels));
  }
  void walkable(const Call& call, Positions positions, std::uint8_t* answers) const {
    require(map_.functions->walkable(map_.self, call.raw(), floats(positions), positions.size(), answers));
  }
  void connected(const Call& call, Positions from, Positions to, std::uint8_t* answers) const {
    require(map_.functions->connected(map_.self, call.raw(), floats(from), floats(to), from.size(), answers));
  }
  bool connected(const Call& call, const Vec3& from, const Vec3& to) const {
    std::uint8_t answer = 0;
    connected(call, {&from, 1}, {&to, 1}, &answer);
    return answer != 0;
  }
  void paths(const Call& call, Positions from, Positions to, std::uint32_t most, std::uint32_t* turns,
             tumult_map_path* answers) const {
    require(map_.functions->paths(map_.self, call.raw(), floats(from), floats(to), from.size(), most, turns, answers));
  }
  Row door_at(std::uint32_t x, std::uint32_t y) const { return map_.functions->door_at(map_.self, x, y); }

 private:
  static const float* floats(Positions positions) { return reinterpret_cast<const float*>(positions.data()); }

  Provider<tumult_map_service> map_;
};

}  // namespace tumult
