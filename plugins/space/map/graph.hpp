// The subgoals of the grid as it is drawn, with their edges and their costs to landmarks worked out beforehand.
#pragma once

#include "doors.hpp"
#include "subgoals.hpp"

namespace tumult::map {

class SubgoalGraph {
 public:
  /// The costs to a few far-flung nodes with every door unlocked. Their differences bound any path from below.
  using LandmarkCosts = std::array<std::int32_t, 12>;

  /// One cache line.
  struct alignas(64) Node {
    LandmarkCosts to_landmarks{};
    Cell cell;
    std::uint32_t door = no_door;
    std::uint32_t first_edge = 0;
  };

  SubgoalGraph(const Grid& grid, const Subgoals& subgoals, const DoorCells& doors);

  std::size_t size() const { return nodes_.size() - 1; }
  const Node& operator[](NodeIndex node) const { return nodes_[node]; }

  /// The edges for a GraphSearch. A path may end in a locked door, for someone who stands in it, but not go through.
  /// With null, every door counts as unlocked.
  auto edges(const LockWatch* locks) const {
    return [this, locks](NodeIndex node, const auto& offer) {
      if (locks != nullptr && locks->is_locked(nodes_[node].door)) return;
      for (const Edge edge : edges_of(node)) offer(edge);
    };
  }

  /// A hint that the node may soon be settled.
  void expect(NodeIndex node) const {
    prefetch(edges_.data() + nodes_[node].first_edge);
    prefetch(&nodes_[node + 1]);
  }

 private:
  std::span<const Edge> edges_of(NodeIndex node) const {
    return {edges_.data() + nodes_[node].first_edge, edges_.data() + nodes_[node + 1].first_edge};
  }
  void choose_landmarks();

  std::vector<Node> nodes_;  ///< With one more, which ends the last one's edges.
  std::vector<Edge> edges_;
};

}  // namespace tumult::map
