// A bounding volume hierarchy: finds which of many boxes a box or a line touches.
#pragma once

#include <algorithm>
#include <limits>
#include <numeric>
#include <tumult/vectors.hpp>
#include <vector>

namespace tumult::navmesh {

/// A box that holds nothing, and grows to hold what is added to it.
inline constexpr Box empty_box{{1e30F, 1e30F, 1e30F}, {-1e30F, -1e30F, -1e30F}};

inline void add_to(Box& box, const Vec3& point) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box.low[axis] = std::min(box.low[axis], point[axis]);
    box.high[axis] = std::max(box.high[axis], point[axis]);
  }
}

inline Box grown(Box box, const Vec3& margin) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box.low[axis] -= margin[axis];
    box.high[axis] += margin[axis];
  }
  return box;
}

inline Vec3 middle_of(const Box& box) { return part_way(box.low, box.high, 0.5F); }

inline bool overlap(const Box& one, const Box& other) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!(one.low[axis] <= other.high[axis] && other.low[axis] <= one.high[axis])) return false;
  }
  return true;
}

inline bool holds(const Box& box, const Vec3& point) { return overlap(box, {point, point}); }

/// Whether the line between two points touches a box.
inline bool crosses(const Vec3& from, const Vec3& to, const Box& box) {
  float enters = 0;
  float leaves = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const float run = to[axis] - from[axis];
    if (run == 0 && (from[axis] < box.low[axis] || from[axis] > box.high[axis])) return false;
    if (run == 0) continue;
    const float one = (box.low[axis] - from[axis]) / run;
    const float other = (box.high[axis] - from[axis]) / run;
    enters = std::max(enters, std::min(one, other));
    leaves = std::min(leaves, std::max(one, other));
  }
  return enters <= leaves;
}

/// The order in which it finds boxes may vary with the standard library, so no answer may depend on that.
class BoxTree {
 public:
  BoxTree() = default;
  explicit BoxTree(const std::vector<Box>& boxes) {
    std::vector<std::uint32_t> items(boxes.size());
    std::iota(items.begin(), items.end(), 0);
    if (!items.empty()) add_node(boxes, items);
  }

  /// Calls `visit(index)` for each box for which `touches(Box)`, until one answers false.
  template <class Touches, class Visit>
  void search(const Touches& touches, Visit&& visit) const {
    for (std::uint32_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      const bool touched = touches(node.box);
      if (touched && node.end == at + 1 && !visit(node.item)) return;
      at = touched ? at + 1 : node.end;
    }
  }

  /// Calls `visit(index)` for each box that overlaps this one.
  template <class Visit>
  void each_over(const Box& box, Visit&& visit) const {
    search([&](const Box& other) { return overlap(box, other); },
           [&](std::uint32_t item) {
             visit(item);
             return true;
           });
  }

 private:
  /// A node's descendants follow it, up to `end`.
  struct Node {
    Box box = empty_box;
    std::uint32_t end = 0;
    std::uint32_t item = 0;
  };

  // Splits at the median of the axis along which the boxes' middles spread most.
  void add_node(const std::vector<Box>& boxes, std::span<std::uint32_t> items) {
    Node node{.item = items[0]};
    Box middles = empty_box;
    for (const std::uint32_t item : items) {
      add_to(node.box, boxes[item].low);
      add_to(node.box, boxes[item].high);
      add_to(middles, middle_of(boxes[item]));
    }
    const std::size_t at = nodes_.size();
    nodes_.push_back(node);
    if (items.size() > 1) {
      const auto spread = [&](std::size_t axis) { return middles.high[axis] - middles.low[axis]; };
      const std::size_t axis = std::ranges::max(std::array<std::size_t, 3>{0, 1, 2}, {}, spread);
      const std::size_t half = items.size() / 2;
      std::nth_element(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(half), items.end(),
                       [&](std::uint32_t a, std::uint32_t b) {
                         return boxes[a].low[axis] + boxes[a].high[axis] < boxes[b].low[axis] + boxes[b].high[axis];
                       });
      add_node(boxes, items.first(half));
      add_node(boxes, items.subspan(half));
    }
    nodes_[at].end = static_cast<std::uint32_t>(nodes_.size());
  }

  std::vector<Node> nodes_;
};

}  // namespace tumult::navmesh
