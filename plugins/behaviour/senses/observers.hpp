// Those who perceive: their eyes, ears and reactions, and the ground that they care about.
#pragma once

#include <tumult/agents.hpp>
#include <tumult/plugin.hpp>
#include <tumult/services/expressions.hpp>
#include <tumult/services/navigation.hpp>

#include "prefetch.hpp"

namespace tumult::senses {

/// A field of view. It opens along the ground: what is above or below counts by its bearing.
class ViewCone {
 public:
  /// What `ViewCone` takes for a field of view of that many degrees, from edge to edge.
  static float edge_of(float degrees) {
    if (degrees >= 360) return -2;
    const auto cosine = static_cast<float>(math::cos(degrees > 0 ? degrees * math::pi / 360 : 0));
    return cosine * std::abs(cosine);
  }

  /// One who has never turned faces along x.
  ViewCone(const Vec2& facing, float edge)
      : facing_(facing == Vec2{} ? Vec2{1, 0} : facing),
        edge_(edge * (facing_[0] * facing_[0] + facing_[1] * facing_[1])) {}

  const Vec2& facing() const { return facing_; }
  /// Compares cosines by their signed squares, which needs no root.
  bool holds(float dx, float dy) const {
    const float ahead = dx * facing_[0] + dy * facing_[1];
    return ahead * std::abs(ahead) >= edge_ * (dx * dx + dy * dy);
  }
  /// The lowest and highest corners of a box that holds all that is in view within `reach`.
  std::array<Vec2, 2> bounds(const Vec3& eye, float reach) const {
    constexpr float slack = 1e-3F;
    const float length_squared = facing_[0] * facing_[0] + facing_[1] * facing_[1];
    if (!std::isnormal(length_squared)) return {{{eye[0] - reach, eye[1] - reach}, {eye[0] + reach, eye[1] + reach}}};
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
    return {{{eye[0] - extent(-x, y), eye[1] - extent(-y, x)}, {eye[0] + extent(x, y), eye[1] + extent(y, x)}}};
  }

 private:
  Vec2 facing_;
  float edge_;
};

class Observers : public Agents {
 public:
  /// It leaves `setup` able to read the columns.
  explicit Observers(const Setup& setup);
  void connect(const Setup& setup, const Navigation& navigation);

  ViewCone cone(Row row) const {
    const float degrees = field_of_view[row];
    return {facing[row], degrees == usual_view_ ? usual_edge_ : ViewCone::edge_of(degrees)};
  }
  /// Whether a position is in the agent's field of view, however far.
  bool has_in_view(Row row, const Vec3& at) const {
    return cone(row).holds(at[0] - position[row][0], at[1] - position[row][1]);
  }
  /// Whether the agent minds what goes on at a position.
  bool cares(const Call& call, Row row, const Vec3& at) const {
    return watch_area[row] == Symbol::none || metres_outside(call, watch_area[row], at) <= watch_margin[row];
  }
  /// Starts fetching the cells that decide whether and when an agent hears something.
  void expect_to_listen(Row row) const {
    prefetch(&alive[row]);
    prefetch(&awake[row]);
    prefetch(&hearing[row]);
    prefetch(&watch_area[row]);
    prefetch(&reaction_time_[row]);
    prefetch(&table.ids()[row]);
  }
  /// The seconds that each of these agents now takes to react.
  void reactions(const Call& call, std::span<const Row> rows, std::vector<float>& seconds) const;

  float usual_range = 0;
  Read<float> sight_range;
  Read<float> field_of_view;
  Read<float> hearing;
  Read<Symbol> watch_area;
  Read<float> watch_margin;

 private:
  float metres_outside(const Call& call, Symbol area, const Vec3& at) const;

  float usual_view_ = 0;
  float usual_edge_ = 0;
  Read<float> reaction_time_;
  Value sleepiness_source_;
  Program sleepiness_;
  float sleepy_delay_ = 0;
  std::vector<std::pair<Symbol, Box>> boxes_;
  Navigation navigation_;
};

/// A list of two or three numbers as a position. It throws at anything else.
Vec3 position_from(Value list);

}  // namespace tumult::senses
