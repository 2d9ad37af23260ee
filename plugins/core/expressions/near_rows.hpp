// Finds the rows of a table that are near a position, for aggregates that compare distances.
#pragma once

#include <optional>
#include <span>
#include <tumult/neighbours.hpp>
#include <vector>

#include "code.hpp"

namespace tumult::expressions {

class NearRows {
 public:
  /// Indexes a column of two or three f32 lanes. With `own_radii`, every search reaches further by the largest of
  /// those.
  void build(const tumult_column* positions, const tumult_column* own_radii, Axes axes);
  void clear() { positions_.clear(); }
  /// About how far apart the rows are, in metres.
  double spacing() const { return spacing_; }

  /// The rows within the radius, in order. It reaches a little too far, so that rounding never decides. It gives
  /// nothing if there is no index, or if so many are near that looking at every row is quicker.
  std::optional<std::span<Row>> within(const Vec3& centre, double radius);

 private:
  std::vector<Vec3> positions_;
  std::optional<Neighbours> index_;
  double spacing_ = 1;
  double largest_radius_ = 0;
  std::vector<Row> found_;
};

}  // namespace tumult::expressions
