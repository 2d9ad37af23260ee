// A best-first search of the graph that can be left and taken up again. It is A*, or Dijkstra's with no estimate.
#pragma once

#include "graph.hpp"

namespace tumult::map {

class GraphSearch {
 public:
  static constexpr auto no_estimate = [](const SubgoalGraph::Node&) { return Cost{0}; };

  explicit GraphSearch(const SubgoalGraph& graph) : graph_(&graph) {}

  /// `estimate(node)` gives a consistent lower bound on the cost from a node onwards.
  template <class Estimate>
  void begin(std::span<const Edge> sources, const Estimate& estimate) {
    visits_.resize(graph_->size());
    for (const NodeIndex node : touched_) visits_[node] = {};
    touched_.clear();
    frontier_.clear();
    for (const Edge source : sources) reach(source.node, source.cost, no_node, estimate);
  }

  bool exhausted() const { return frontier_.empty(); }
  /// No path that is yet to be found costs less than this.
  std::uint64_t bound() const { return frontier_.front().order >> tie_bits; }
  Cost cost(NodeIndex node) const { return visits_[node].cost; }
  /// The node that it was reached from: one step nearer to the sources.
  NodeIndex parent(NodeIndex node) const { return visits_[node].parent; }

  /// Settles the most promising node and returns it. `locked` is by door, or empty. A path may end in a locked door,
  /// for someone who is standing in it, but not go through.
  template <class Estimate>
  NodeIndex expand(std::span<const bool> locked, const Estimate& estimate) {
    const Entry entry = pop();
    const Row door = (*graph_)[entry.node].door;
    if (entry.cost != cost(entry.node) || (door < locked.size() && locked[door])) return entry.node;
    for (const Edge link : graph_->links(entry.node)) reach(link.node, entry.cost + link.cost, entry.node, estimate);
    return entry.node;
  }

 private:
  static constexpr unsigned tie_bits = 30;

  struct Visit {
    Cost cost = unreached;
    NodeIndex parent = no_node;
  };
  struct Entry {
    std::uint64_t order;  ///< The whole estimated cost; among equals, the one with least left to go comes first.
    NodeIndex node;
    Cost cost;
  };

  template <class Estimate>
  void reach(NodeIndex node, Cost cost, NodeIndex parent, const Estimate& estimate) {
    Visit& visit = visits_[node];
    if (cost >= visit.cost) return;
    if (visit.cost == unreached) touched_.push_back(node);
    visit = {cost, parent};
    const std::uint64_t left = estimate((*graph_)[node]);
    frontier_.emplace_back();
    rise(frontier_.size() - 1, {(cost + left) << tie_bits | left >> (32 - tie_bits), node, cost});
  }

  // The heap is written out because ties decide which path is found, and so must not vary with the standard library.
  void rise(std::size_t at, const Entry& entry) {
    for (; at > 0 && entry.order < frontier_[(at - 1) / 2].order; at = (at - 1) / 2) {
      frontier_[at] = frontier_[(at - 1) / 2];
    }
    frontier_[at] = entry;
  }

  Entry pop() {
    const Entry best = frontier_.front();
    const std::size_t last = frontier_.size() - 1;
    std::size_t hole = 0;
    for (std::size_t child = 1; child < last; child = 2 * hole + 1) {
      child += frontier_[child + 1].order < frontier_[child].order ? 1 : 0;
      frontier_[hole] = frontier_[child];
      hole = child;
    }
    rise(hole, Entry(frontier_[last]));
    frontier_.pop_back();
    return best;
  }

  const SubgoalGraph* graph_;
  std::vector<Visit> visits_;
  std::vector<NodeIndex> touched_;
  std::vector<Entry> frontier_;
};

}  // namespace tumult::map
