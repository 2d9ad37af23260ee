// Where on the grid a body can stand and step.
#pragma once

#include <optional>

#include "state.hpp"

namespace tumult::map {

// navigation.h says what each of these means.
std::optional<Vec3> nearest_footing(const Call& call, MapState& state, const Vec3& position, float reach,
                                    const Vec3* from);
bool is_straight(const MapState& state, const Vec3& from, const Vec3& to, float radius);
Vec3 slide(const MapState& state, const Vec3& from, const Vec3& to, float radius);

}  // namespace tumult::map
