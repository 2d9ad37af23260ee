// Shortest ways through roads or streets. Lengths are whole numbers, so that ties fall the same way everywhere.
#pragma once

#include <algorithm>
#include <queue>

#include "basics.hpp"

namespace tumult::schedule {

class RoadGraph {
 public:
  using Node = std::uint32_t;
  static constexpr std::uint32_t unreachable = UINT32_MAX;

  /// How to go on from a node.
  struct NextHop {
    std::uint32_t left = unreachable;  ///< The length still to go.
    std::uint32_t edge = no_index;     ///< `no_index` at a goal, and where there is no way.
  };

  Node add_node() {
    edges_at_.emplace_back();
    trees_.emplace_back();
    return static_cast<Node>(edges_at_.size() - 1);
  }
  /// Edges are numbered from 0, as they are added.
  void add_edge(Node a, Node b, std::uint32_t length) {
    edges_at_[a].push_back(static_cast<std::uint32_t>(edges_.size()));
    edges_at_[b].push_back(static_cast<std::uint32_t>(edges_.size()));
    edges_.push_back({a, b, length});
  }

  std::uint32_t length(std::uint32_t edge) const { return edges_[edge].length; }
  Node across(std::uint32_t edge, Node from) const { return edges_[edge].a == from ? edges_[edge].b : edges_[edge].a; }

  /// For each node, the way to the nearest of the goals.
  std::vector<NextHop> search(std::span<const Node> goals) const {
    using Reached = std::pair<std::uint32_t, Node>;
    std::vector<NextHop> steps(edges_at_.size());
    std::priority_queue<Reached, std::vector<Reached>, std::greater<>> open;
    for (const Node goal : goals) {
      steps[goal].left = 0;
      open.emplace(0, goal);
    }
    while (!open.empty()) {
      const auto [left, node] = open.top();
      open.pop();
      if (left != steps[node].left) continue;
      for (const std::uint32_t edge : edges_at_[node]) {
        const Node next = across(edge, node);
        if (std::uint64_t{left} + length(edge) >= steps[next].left) continue;
        steps[next] = {left + length(edge), edge};
        open.emplace(steps[next].left, next);
      }
    }
    return steps;
  }

  /// The same, worked out once. The first goal must always come with the same others. Add nothing afterwards.
  const std::vector<NextHop>& toward(std::span<const Node> goals) const {
    if (trees_[goals[0]].empty()) trees_[goals[0]] = search(goals);
    return trees_[goals[0]];
  }
  const std::vector<NextHop>& toward(Node goal) const { return toward(std::span(&goal, 1)); }

  /// Of some nodes, the first that has the least way to go.
  static Node nearest(std::span<const Node> nodes, const std::vector<NextHop>& steps) {
    return *std::min_element(nodes.begin(), nodes.end(), [&](Node a, Node b) { return steps[a].left < steps[b].left; });
  }
  bool are_neighbours(Node a, Node b) const {
    return std::ranges::any_of(edges_at_[a], [&](std::uint32_t edge) { return across(edge, a) == b; });
  }

 private:
  struct RoadEdge {
    Node a, b;
    std::uint32_t length;
  };

  std::vector<RoadEdge> edges_;
  std::vector<std::vector<std::uint32_t>> edges_at_;
  mutable std::vector<std::vector<NextHop>> trees_;
};

}  // namespace tumult::schedule
