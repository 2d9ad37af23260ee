// A best-first search that can be left and taken up again. It is A*, or Dijkstra's with no estimate. Its user offers
// each settled node's neighbours, so it serves any graph whose nodes are numbered.
#pragma once

#include <cstdint>
#include <span>
#include <tumult/unstable/prefetch.hpp>
#include <vector>

namespace tumult::map {

using Cost = std::uint32_t;
inline constexpr Cost unreached = UINT32_MAX;

using NodeIndex = std::uint32_t;
inline constexpr NodeIndex no_node = UINT32_MAX;

struct Edge {
  NodeIndex node;
  Cost cost;
};

class GraphSearch {
 public:
  static constexpr auto no_estimate = [](NodeIndex) { return Cost{0}; };

  /// `estimate(node)` gives a consistent lower bound on the cost from a node onwards.
  template <class Estimate>
  void begin(std::size_t nodes, std::span<const Edge> sources, const Estimate& estimate) {
    for (const NodeIndex node : touched_) visits_[node] = {};
    if (visits_.size() < nodes) visits_.resize(nodes);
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

  /// A hint that the node will soon be offered.
  void expect(NodeIndex node) const { prefetch(&visits_[node]); }

  /// Settles the most promising node and returns it. `edges(node, offer)` calls `offer(Edge)` for each way on.
  template <class Edges, class Estimate>
  NodeIndex expand(const Edges& edges, const Estimate& estimate) {
    const Entry entry = pop();
    if (entry.cost != cost(entry.node)) return entry.node;
    edges(entry.node,
          [&](Edge edge) { reach(edge.node, std::uint64_t{entry.cost} + edge.cost, entry.node, estimate); });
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
  void reach(NodeIndex node, std::uint64_t cost, NodeIndex parent, const Estimate& estimate) {
    Visit& visit = visits_[node];
    if (cost >= visit.cost) return;
    if (visit.cost == unreached) touched_.push_back(node);
    visit = {static_cast<Cost>(cost), parent};
    const std::uint64_t left = estimate(node);
    frontier_.emplace_back();
    rise(frontier_.size() - 1, {(cost + left) << tie_bits | left >> (32 - tie_bits), node, visit.cost});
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

  std::vector<Visit> visits_;
  std::vector<NodeIndex> touched_;
  std::vector<Entry> frontier_;
};

}  // namespace tumult::map
