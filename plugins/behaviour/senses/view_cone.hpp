// An agent's field of view.
#pragma once

#include <algorithm>
#include <cmath>
#include <tumult/math.hpp>
#include <tumult/vectors.hpp>

namespace tumult::senses {

/// It opens along the ground, with a side to the left and the right, a top and a bottom.
class ViewCone {
 public:
  /// What `ViewCone` takes for a view of that many degrees, from edge to edge.
  static float edge_of(float degrees) {
    if (degrees >= 360) return -2;
    const auto cosine = static_cast<float>(math::cos(degrees > 0 ? degrees * math::pi / 360 : 0));
    return cosine * std::abs(cosine);
  }

  /// One who has never turned faces along x.
  static Vec2 way_of(const Vec2& facing) { return facing == Vec2{} ? Vec2{1, 0} : facing; }

  ViewCone(const Axes& axes, const Vec3& eye, const Vec2& facing, float side_edge, float top_edge)
      : axes_(axes),
        eye_(axes.ground(eye)),
        height_(axes.height(eye)),
        facing_(way_of(facing)),
        edge_(side_edge * (facing_[0] * facing_[0] + facing_[1] * facing_[1])),
        top_edge_(top_edge) {}

  /// The squared distance to a position, and whether it is in view. It compares cosines by their signed squares, which
  /// needs no root.
  std::pair<float, bool> measure(const Vec3& at) const {
    const Vec2 ground = axes_.ground(at);
    const float dx = ground[0] - eye_[0];
    const float dy = ground[1] - eye_[1];
    const float rise = axes_.height(at) - height_;
    const float ahead = dx * facing_[0] + dy * facing_[1];
    const float along_ground = dx * dx + dy * dy;
    const float squared = along_ground + rise * rise;
    const bool between_sides = ahead * std::abs(ahead) >= edge_ * along_ground;
    const bool under_top = along_ground >= top_edge_ * squared;
    return {squared, (static_cast<int>(between_sides) & static_cast<int>(under_top)) != 0};
  }
  /// The lowest and highest corners of a box on the ground that holds all that is in view within `reach`.
  std::array<Vec2, 2> bounds(float reach) const {
    constexpr float slack = 1e-3F;
    const auto [x0, y0] = eye_;
    const float length_squared = facing_[0] * facing_[0] + facing_[1] * facing_[1];
    if (!std::isnormal(length_squared)) return {{{x0 - reach, y0 - reach}, {x0 + reach, y0 + reach}}};
    const float per_length = 1 / std::sqrt(length_squared);
    const float cosine_squared = std::min(1.0F, std::abs(edge_) / length_squared);
    const float cosine = std::copysign(std::sqrt(cosine_squared), edge_);
    const float sine = std::sqrt(1 - cosine_squared);
    // The view reaches all the way along an axis that it holds, and otherwise as far as its nearer edge does.
    const auto extent = [&](float along, float across) {
      const float by_edge = std::max(0.0F, along * cosine + std::abs(across) * sine);
      return reach * std::min(1.0F, by_edge + slack + static_cast<float>(along >= cosine));
    };
    const float x = facing_[0] * per_length;
    const float y = facing_[1] * per_length;
    return {{{x0 - extent(-x, y), y0 - extent(-y, x)}, {x0 + extent(x, y), y0 + extent(y, x)}}};
  }

 private:
  Axes axes_;
  Vec2 eye_;
  float height_;
  Vec2 facing_;
  float edge_;
  float top_edge_;
};

/// A direction along the ground, turned from the ground's first axis toward its second.
inline Vec2 turned(const Vec2& way, double degrees) {
  const double cosine = math::cos(degrees * math::pi / 180);
  const double sine = math::sin(degrees * math::pi / 180);
  return {static_cast<float>(way[0] * cosine - way[1] * sine), static_cast<float>(way[0] * sine + way[1] * cosine)};
}

}  // namespace tumult::senses
