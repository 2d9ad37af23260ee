// Visits points in order of their distance from a position, at a cost that depends on how many are visited.
//
// It is a k-d tree, searched best first. Neighbours finds all within a radius sooner; this is for when only the
// nearest few are wanted, however many are in range. It is a cache: build it in a serial system, and search it
// anywhere.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>
#include <tumult/vectors.hpp>
#include <vector>

namespace tumult {

class NearestFirst {
 public:
  /// Some of the points. A search passes over the branches that hold none of them.
  class Subset {
   public:
    std::uint32_t size() const { return counts_.empty() ? 0 : counts_[1]; }
    void clear() {
      members_.clear();
      counts_.clear();
    }

   private:
    friend NearestFirst;
    std::vector<std::uint8_t> members_;
    std::vector<std::uint32_t> counts_;  ///< By node.
  };
  /// The most points in a leaf.
  static constexpr std::size_t leaf_size = 8;
  /// A search's scratch memory.
  using Frontier = std::vector<std::uint64_t>;

  /// A point is then known by its index here.
  void build(std::span<const Vec3> points) {
    points_.assign(points.begin(), points.end());
    order_.resize(points.size());
    std::iota(order_.begin(), order_.end(), 0);
    leaf_of_.resize(points.size());
    leaves_ = static_cast<std::uint32_t>(std::bit_ceil((points.size() + leaf_size - 1) / leaf_size));
    boxes_.assign(2 * std::size_t{leaves_}, {});
    split(1, 0, leaves_);
  }

  const std::vector<Vec3>& points() const { return points_; }

  /// Makes a subset of the points of which `is_member(index)` holds.
  template <class IsMember>
  void select(Subset& subset, IsMember&& is_member) const {
    subset.members_.resize(points_.size());
    subset.counts_.assign(2 * std::size_t{leaves_}, 0);
    for (std::uint32_t point = 0; point < points_.size(); ++point) {
      const std::uint8_t member = is_member(point) ? 1 : 0;
      subset.members_[point] = member;
      subset.counts_[leaf_of_[point]] += member;
    }
    for (std::size_t node = leaves_; node-- > 1;)
      subset.counts_[node] = subset.counts_[2 * node] + subset.counts_[2 * node + 1];
  }
  void remove(Subset& subset, std::uint32_t point) const {
    if (point >= subset.members_.size() || std::exchange(subset.members_[point], 0) == 0) return;
    for (std::uint32_t node = leaf_of_[point]; node != 0; node /= 2) --subset.counts_[node];
  }

  /// Calls `visit(index, metres)` for the points within `range`, of `among` if given, until it returns false.
  template <class Visit>
  void search(const Vec3& from, float range, const Subset* among, Frontier& frontier, Visit&& visit) const {
    const auto add = [&](float metres, std::uint32_t tag) {
      if (metres <= range) push(frontier, metres, tag);
    };
    const auto add_node = [&](std::uint32_t node) {
      if (among == nullptr || among->counts_[node] != 0) add(boxes_[node].distance_to(from), ~node);
    };
    frontier.clear();
    if (!points_.empty() && (among == nullptr || among->size() != 0)) add_node(1);
    while (!frontier.empty()) {
      const auto [metres, tag] = pop(frontier);
      if (tag < points_.size()) {
        if (!visit(tag, metres)) return;
      } else if (const std::uint32_t node = ~tag; node < leaves_) {
        add_node(2 * node);
        add_node(2 * node + 1);
      } else {
        for (std::size_t at = start_of(node - leaves_); at < start_of(node - leaves_ + 1); ++at) {
          if (among == nullptr || among->members_[order_[at]] != 0)
            add(distance(from, points_[order_[at]]), order_[at]);
        }
      }
    }
  }

  /// The points, leaf by leaf.
  std::span<const std::uint32_t> order() const { return order_; }

  /// A coarser search. Calls `visit(first, count, metres)` for the leaves within `range`, nearest first, until it
  /// returns false. A leaf is a stretch of `order`. It passes over branches whose Box fails `may_hold`.
  template <class MayHold, class Visit>
  void search_leaves(const Vec3& from, float range, MayHold&& may_hold, Frontier& frontier, Visit&& visit) const {
    const auto add = [&](std::uint32_t node) {
      const float metres = boxes_[node].distance_to(from);
      if (metres <= range && may_hold(boxes_[node])) push(frontier, metres, ~node);
    };
    frontier.clear();
    if (!points_.empty()) add(1);
    while (!frontier.empty()) {
      const auto [metres, tag] = pop(frontier);
      if (const std::uint32_t node = ~tag; node < leaves_) {
        add(2 * node);
        add(2 * node + 1);
      } else if (const std::size_t first = start_of(node - leaves_);
                 !visit(first, start_of(node - leaves_ + 1) - first, metres)) {
        return;
      }
    }
  }

 private:
  // An entry is a distance above a tag: floats that are not negative are in the same order as their bits. Of equals,
  // points come first and then the deepest node, so that a heap of points in one place is not all opened.
  static void push(Frontier& frontier, float metres, std::uint32_t tag) {
    frontier.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(metres)} << 32U | tag);
    std::push_heap(frontier.begin(), frontier.end(), std::greater());
  }
  static std::pair<float, std::uint32_t> pop(Frontier& frontier) {
    std::pop_heap(frontier.begin(), frontier.end(), std::greater());
    const std::uint64_t entry = frontier.back();
    frontier.pop_back();
    return {std::bit_cast<float>(static_cast<std::uint32_t>(entry >> 32U)), static_cast<std::uint32_t>(entry)};
  }

  std::size_t start_of(std::uint32_t leaf) const { return points_.size() * leaf / leaves_; }

  // The order is total, so the same points fall to each side with any standard library.
  void split(std::uint32_t node, std::uint32_t first_leaf, std::uint32_t leaves) {
    const auto at = [&](std::uint32_t leaf) { return order_.begin() + static_cast<std::ptrdiff_t>(start_of(leaf)); };
    const std::span inside(at(first_leaf), at(first_leaf + leaves));
    if (inside.empty()) return;
    Box& box = boxes_[node] = {points_[inside[0]], points_[inside[0]]};
    for (const std::uint32_t point : inside) {
      leaf_of_[point] = node;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        box.low[axis] = std::min(box.low[axis], points_[point][axis]);
        box.high[axis] = std::max(box.high[axis], points_[point][axis]);
      }
    }
    if (leaves == 1) return std::sort(inside.begin(), inside.end());
    std::size_t longest = 0;
    for (std::size_t axis = 1; axis < 3; ++axis) {
      if (box.high[axis] - box.low[axis] > box.high[longest] - box.low[longest]) longest = axis;
    }
    std::nth_element(at(first_leaf), at(first_leaf + leaves / 2), at(first_leaf + leaves), [&](auto a, auto b) {
      return points_[a][longest] != points_[b][longest] ? points_[a][longest] < points_[b][longest] : a < b;
    });
    split(2 * node, first_leaf, leaves / 2);
    split(2 * node + 1, first_leaf + leaves / 2, leaves / 2);
  }

  std::vector<Vec3> points_;
  std::vector<std::uint32_t> order_;    ///< The points, leaf by leaf.
  std::vector<std::uint32_t> leaf_of_;  ///< For each point, a node.
  std::vector<Box> boxes_;              ///< By node. The root is 1, and the children of n are 2n and 2n + 1.
  std::uint32_t leaves_ = 1;
};

}  // namespace tumult
