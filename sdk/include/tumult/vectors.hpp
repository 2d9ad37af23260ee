// Distances between positions, and which of their axes is up.
#pragma once

#include <tumult/services/agents.h>

#include <algorithm>
#include <cmath>
#include <tumult/setup.hpp>

namespace tumult {

inline float distance_squared(const Vec3& a, const Vec3& b) {
  const float x = a[0] - b[0];
  const float y = a[1] - b[1];
  const float z = a[2] - b[2];
  return x * x + y * y + z * z;
}

inline float distance(const Vec3& a, const Vec3& b) { return std::sqrt(distance_squared(a, b)); }

/// The position that lies a share of the way from one to another.
inline Vec3 part_way(const Vec3& from, const Vec3& to, float share) {
  return {from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share,
          from[2] + (to[2] - from[2]) * share};
}

/// A box whose sides lie along the axes.
struct Box {
  Vec3 low{};
  Vec3 high{};

  /// 0 inside it.
  float distance_to(const Vec3& position) const {
    const auto within = [&](std::size_t axis) { return std::max(low[axis], std::min(position[axis], high[axis])); };
    return distance(position, {within(0), within(1), within(2)});
  }
};

/// The setting `agents.up`. The ground is x and y if z is up, and x and z if y is; `facing` lies in the ground.
struct Axes {
  Axes() = default;
  /// For a plugin that needs `agents`.
  explicit Axes(const Setup& setup) {
    for (const auto& agents : setup.providers<tumult_agents>(TUMULT_AGENTS)) up = agents.functions->y_up != 0 ? 1 : 2;
  }

  Vec2 ground(const Vec3& position) const { return {position[0], position[3 - up]}; }
  float height(const Vec3& position) const { return position[up]; }
  Vec3 position(const Vec2& ground, float height = 0) const {
    return up == 2 ? Vec3{ground[0], ground[1], height} : Vec3{ground[0], height, ground[1]};
  }
  /// Three numbers as they are, or two along the ground.
  Vec3 position_of(std::span<const float> lanes) const {
    return lanes.size() == 2 ? position({lanes[0], lanes[1]}) : Vec3{lanes[0], lanes[1], lanes[2]};
  }
  /// A position that content gives as [x, y, z], or as two numbers along the ground.
  Vec3 position_given(Value given) const {
    const Vec2 first{given.at(0).real(), given.at(1).real()};
    return given.size() == 2 ? position(first) : Vec3{first[0], first[1], given.at(2).real()};
  }

  std::size_t up = 2;  ///< The index of height in a position.
};

}  // namespace tumult
