// A game's own navigation, with only what is required and one place: a river along x = 5, and a bridge at [5, 9].
#include <tumult/services/navigation.h>

#include <tumult/plugin.hpp>
#include <tumult/vectors.hpp>

namespace {

using tumult::Vec3;

constexpr Vec3 bridge{5, 9, 0};
constexpr tumult_named_place mill{"Mill", TUMULT_PLACE_POINT, 1, {9, 0, 0}, {8, -1, 0}, {10, 1, 0}};
constexpr tumult_level valley{sizeof(tumult_level), 1, 1, {}, {10, 10, 0}, &mill, nullptr, 1, 0};

tumult_status find_paths(void* /*self*/, tumult_call* /*call*/, const float* from, const float* to, std::uint64_t count,
                         std::uint32_t most, float* waypoints, tumult_path* answers) {
  for (std::uint64_t at = 0; at < count; ++at) {
    const Vec3 start = reinterpret_cast<const Vec3*>(from)[at];
    const Vec3 goal = reinterpret_cast<const Vec3*>(to)[at];
    const Vec3 via = (start[0] < bridge[0]) != (goal[0] < bridge[0]) ? bridge : start;
    answers[at] = {tumult::distance(start, via) + tumult::distance(via, goal), 2, 0};
    if (most < 2) continue;
    reinterpret_cast<Vec3*>(waypoints)[at * most] = via;
    reinterpret_cast<Vec3*>(waypoints)[at * most + 1] = goal;
  }
  return TUMULT_OK;
}

struct River {
  explicit River(tumult::Setup& setup) {
    functions.size = sizeof(functions);
    functions.paths = find_paths;
    functions.level = [](void*) { return &valley; };
    setup.provide(TUMULT_NAVIGATION, "river", &functions, nullptr);
  }

  tumult_navigation functions{};
};

}  // namespace

TUMULT_PLUGIN("river", River, "A river with one bridge", "navigation")
