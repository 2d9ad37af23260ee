// The few cells at which a shortest path ever needs to turn, and the clear runs between them.
//
// This is Uras, Koenig and Hernandez's simple subgoal graph: its nodes are the cells diagonally off a convex corner.
// To it a door is a wall, joined to its four neighbours by edges of its own, so the graph holds whatever is locked.
// Two cells are linked only if the whole parallelogram between them is floor, so a straight line between them is too.
#pragma once

#include "doors.hpp"

namespace tumult::map {

/// 577/408 is the square root of 2 to six figures. Whole numbers make equal paths tie exactly.
using Cost = std::uint32_t;
inline constexpr Cost straight_cost = 408;
inline constexpr Cost diagonal_cost = 577;
inline constexpr Cost unreached = UINT32_MAX;

inline Cost octile(Cell a, Cell b) {
  const auto across = static_cast<Cost>(std::abs(a.x - b.x));
  const auto down = static_cast<Cost>(std::abs(a.y - b.y));
  return straight_cost * std::max(across, down) + (diagonal_cost - straight_cost) * std::min(across, down);
}

using NodeIndex = std::uint32_t;
inline constexpr NodeIndex no_node = UINT32_MAX;

struct Edge {
  NodeIndex node;
  Cost cost;
};

class SubgoalGraph {
 public:
  /// The costs to a few far-flung nodes with every door unlocked. Their differences bound any path from below.
  using LandmarkCosts = std::array<std::int32_t, 12>;

  /// One cache line.
  struct alignas(64) Node {
    LandmarkCosts to_landmarks{};
    Cell cell;
    Row door = no_row;
    std::uint32_t first_link = 0;
  };

  SubgoalGraph(const Grid& grid, const Doors& doors);

  std::size_t size() const { return nodes_.size() - 1; }
  const Node& operator[](NodeIndex node) const { return nodes_[node]; }
  std::span<const Edge> links(NodeIndex node) const {
    return {links_.data() + nodes_[node].first_link, links_.data() + nodes_[node + 1].first_link};
  }

  /// Whether the parallelogram between two cells holds nothing but plain floor, so that there is nothing to search for.
  bool has_clear_run(Cell from, Cell to) const;
  /// Fills `links` with the ways from a walkable cell into the graph.
  void enter(Cell from, std::vector<Edge>& links) const;

 private:
  bool is_turning_point(Cell cell) const;
  bool is_node(Cell cell) const { return grid_.holds(cell) && node_cells_.has(cell); }
  int clearance(Cell from, Cell step, int most) const;
  bool can_step(Cell from, Cell diagonal) const;
  void scan(Cell from, std::vector<Edge>& links) const;
  void choose_landmarks();

  const Grid& grid_;
  BitGrid node_cells_;
  BitGrid stops_;             ///< Nodes, and whatever is not floor.
  BitGrid stops_transposed_;  ///< The same with x and y swapped, for looking up and down.
  std::vector<Node> nodes_;   ///< With one more, which ends the last one's links.
  std::vector<Edge> links_;
};

}  // namespace tumult::map
