// A level's triangles. Like everything inside this plugin they are in Recast's axes, in which y is up.
#pragma once

#include <map>

#include "box_tree.hpp"

namespace tumult::navmesh {

/// Metres from the origin, along any axis.
inline constexpr float furthest_coordinate = 100'000;

/// A box that holds every level, and all that is within reach of one.
inline constexpr Box everywhere{{-1e6F, -1e6F, -1e6F}, {1e6F, 1e6F, 1e6F}};

/// Converts from the world's axes to Recast's, or back: it swaps y and z if z is up.
inline Vec3 swap_axes(const Axes& axes, const Vec3& position) {
  return {position[0], position[axes.up], position[3 - axes.up]};
}

inline Vec3 offset_to(const Vec3& from, const Vec3& to) { return {to[0] - from[0], to[1] - from[1], to[2] - from[2]}; }
inline float dot(const Vec3& a, const Vec3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

using Triangle = std::array<Vec3, 3>;

/// Its length is twice the triangle's area.
inline Vec3 normal_of(const Triangle& corners) {
  return cross(offset_to(corners[0], corners[1]), offset_to(corners[0], corners[2]));
}

struct LevelGeometry {
  /// An object, a group or a material.
  struct Part {
    Box bounds = empty_box;
    std::vector<std::uint32_t> triangles;
  };

  std::vector<Triangle> triangles;
  std::map<std::string, Part, std::less<>> parts;
  Box bounds = empty_box;
  BoxTree tree;  ///< Of the triangles.
};

/// Reads the text of a Wavefront OBJ file. It throws an Error that names the line of a fault.
LevelGeometry read_obj(Value text, const Axes& axes);

}  // namespace tumult::navmesh
