// A game that answers for navigation itself.
#pragma once

#include <atomic>
#include <tumult/plugin.hpp>
#include <tumult/services/navigation.hpp>

namespace support {

using tumult::Vec3;

/// A wall along x = 5 with one gap, which the game moves without telling Tumult.
struct WalledYard {
  float gap = 9;
  bool has_doors = false;
  std::atomic<int> paths = 0;
  std::atomic<int> rays = 0;

  static WalledYard& of(void* self) { return *static_cast<WalledYard*>(self); }
  static Vec3 at(const float* floats, std::uint64_t index) { return reinterpret_cast<const Vec3*>(floats)[index]; }
  static bool is_across(const Vec3& one, const Vec3& other) { return (one[0] - 5) * (other[0] - 5) < 0; }
};

inline tumult_status yard_paths(void* self, tumult_call*, const float* from, const float* to, std::uint64_t count,
                                std::uint32_t most, float* waypoints, tumult_path* answers) {
  for (std::uint64_t index = 0; index < count; ++index, ++WalledYard::of(self).paths) {
    const Vec3 start = WalledYard::at(from, index);
    const Vec3 goal = WalledYard::at(to, index);
    const Vec3 via = WalledYard::is_across(start, goal) ? Vec3{5, WalledYard::of(self).gap, 0} : goal;
    answers[index] = {tumult::distance(start, via) + tumult::distance(via, goal), 2, 0};
    if (most < 2) continue;
    reinterpret_cast<Vec3*>(waypoints)[index * most] = via;
    reinterpret_cast<Vec3*>(waypoints)[index * most + 1] = goal;
  }
  return TUMULT_OK;
}

inline tumult_status yard_sight(void* self, tumult_call*, const float* from, const float* to, std::uint64_t count,
                                std::uint8_t* clear) {
  for (std::uint64_t index = 0; index < count; ++index, ++WalledYard::of(self).rays)
    clear[index] = WalledYard::is_across(WalledYard::at(from, index), WalledYard::at(to, index)) ? 0 : 1;
  return TUMULT_OK;
}

struct YardPlugin {
  explicit YardPlugin(tumult::Setup& setup) {
    static constexpr std::array places{
        tumult_named_place{"West", TUMULT_PLACE_AREA, 8, {1, 4, 0}, {0, 0, 0}, {2, 8, 0}},
        tumult_named_place{"East", TUMULT_PLACE_AREA, 8, {9, 4, 0}, {8, 0, 0}, {10, 8, 0}}};
    static constexpr std::array<float, 6> stops{1, 1, 0, 9, 1, 0};
    static constexpr tumult_route round{"Round", stops.data(), 2};
    static constexpr tumult_level level{sizeof(level), 1, 1, {}, {10, 10, 0}, places.data(), &round, 2, 1};
    functions.paths = yard_paths;
    functions.sight = yard_sight;
    functions.level = [](void*) { return &level; };
    functions.revision = [](void* self) { return static_cast<std::uint64_t>(WalledYard::of(self).gap); };
    functions.place_point = [](void*, std::uint32_t place, std::uint32_t index, float* position) {
      std::ranges::copy(Vec3{places[place].centre[0], static_cast<float>(index), 0}, position);
    };
    functions.straight = [](void*, tumult_call*, const float* from, const float* to, const float*, std::uint64_t count,
                            std::uint8_t* answers) -> tumult_status {
      for (std::uint64_t index = 0; index < count; ++index)
        answers[index] = WalledYard::at(to, index)[0] != 5 && WalledYard::at(from, index)[0] != 5 ? 1 : 0;
      return TUMULT_OK;
    };
    if (setup.host<WalledYard>()->has_doors) functions.door_at = [](void*, const float*) { return tumult::no_row; };
    setup.provide(TUMULT_GAME_NAVIGATION, "yard", &functions, setup.host<WalledYard>());
  }

  tumult_navigation functions{.size = sizeof(tumult_navigation)};
};

inline constexpr tumult_plugin yard_plugin =
    tumult::describe_plugin<YardPlugin>("yard", "A game's level", "navigation");

}  // namespace support
