// The connected components of a graph whose edges come and go: whether there is any way between two parts of a level.
//
// Each node has its component's label, so a question is one comparison. Joining two components labels the smaller one
// afresh. Cutting an edge searches from both of its ends in turn, until the searches meet or one runs dry. So a change
// costs as much as the nearest way round, or the smaller part, and never the rest of the graph.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

namespace tumult {

class Components {
 public:
  using Node = std::uint32_t;

  /// A node with no edges.
  Node add() {
    const Node node = take(free_nodes_, nodes_);
    nodes_[node] = {none, new_label(1), 0};
    return node;
  }
  void remove(Node node) {
    isolate(node);
    free_labels_.push_back(label(node));
    free_nodes_.push_back(node);
  }

  /// Labels depend on the order of past changes, so only their equality may reach a result.
  std::uint32_t label(Node node) const { return nodes_[node].label; }
  bool joined(Node one, Node other) const { return label(one) == label(other); }

  /// Two nodes may have several edges between them.
  void connect(Node one, Node other) {
    if (sizes_[label(one)] > sizes_[label(other)]) std::swap(one, other);
    if (!joined(one, other)) merge(one, label(other));
    const std::uint32_t edge = take(free_edges_, edges_);
    attach(2 * edge, one, other);
    attach(2 * edge + 1, other, one);
  }
  /// Cuts one edge between them, which must exist. It is sought among those of the first.
  void disconnect(Node one, Node other) {
    std::uint32_t half = nodes_[one].first;
    while (at(half).to != other) half = at(half).next;
    cut(half);
  }
  void isolate(Node node) {
    while (nodes_[node].first != none) cut(nodes_[node].first);
  }

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  struct NodeEntry {
    std::uint32_t first;  ///< Of its half edges.
    std::uint32_t label;
    std::uint64_t seen_by;  ///< The last search that reached it.
  };
  /// An edge as one of its ends lists it. The two halves' numbers differ in the lowest bit.
  struct HalfEdge {
    Node to;
    std::uint32_t next;
    std::uint32_t previous;
  };
  struct Search {
    std::vector<Node> reached;
    std::size_t expanded = 0;
    std::uint32_t half = none;  ///< The next to follow.
  };

  template <class Items>
  static std::uint32_t take(std::vector<std::uint32_t>& free, Items& items) {
    if (free.empty()) {
      items.emplace_back();
      return static_cast<std::uint32_t>(items.size() - 1);
    }
    const std::uint32_t index = free.back();
    free.pop_back();
    return index;
  }
  std::uint32_t new_label(std::size_t size) {
    const std::uint32_t fresh = take(free_labels_, sizes_);
    sizes_[fresh] = static_cast<std::uint32_t>(size);
    return fresh;
  }
  HalfEdge& at(std::uint32_t half) { return edges_[half / 2][half % 2]; }

  void attach(std::uint32_t half, Node from, Node to) {
    at(half) = {to, std::exchange(nodes_[from].first, half), none};
    if (at(half).next != none) at(at(half).next).previous = half;
  }
  void detach(std::uint32_t half) {
    const HalfEdge gone = at(half);
    (gone.previous != none ? at(gone.previous).next : nodes_[at(half ^ 1U).to].first) = gone.next;
    if (gone.next != none) at(gone.next).previous = gone.previous;
  }

  void merge(Node first, std::uint32_t into) {
    sizes_[into] += sizes_[label(first)];
    free_labels_.push_back(std::exchange(nodes_[first].label, into));
    std::vector<Node>& waiting = searches_[0].reached;
    waiting.assign(1, first);
    while (!waiting.empty()) {
      std::uint32_t half = nodes_[waiting.back()].first;
      for (waiting.pop_back(); half != none; half = at(half).next) {
        if (std::exchange(nodes_[at(half).to].label, into) != into) waiting.push_back(at(half).to);
      }
    }
  }

  // The searches take turns by the edge, as one end may be a street with thousands of doors.
  void cut(std::uint32_t half) {
    search_count_ += 2;
    for (const std::uint32_t side : {0U, 1U}) {
      detach(half ^ side);
      searches_[side].reached.assign(1, at(half ^ side).to);
      searches_[side].expanded = 0;
      searches_[side].half = none;
      nodes_[at(half ^ side).to].seen_by = search_count_ + side;
    }
    free_edges_.push_back(half / 2);
    for (std::uint32_t side = 0;; side ^= 1U) {
      Search& search = searches_[side];
      if (search.half == none) {
        if (search.expanded == search.reached.size()) return split_off(search.reached);
        search.half = nodes_[search.reached[search.expanded++]].first;
        continue;
      }
      const Node next = at(search.half).to;
      search.half = at(search.half).next;
      const std::uint64_t seen_by = std::exchange(nodes_[next].seen_by, search_count_ + side);
      if (seen_by < search_count_) search.reached.push_back(next);
      if (seen_by == search_count_ + (side ^ 1U)) return;
    }
  }

  void split_off(const std::vector<Node>& part) {
    sizes_[label(part[0])] -= static_cast<std::uint32_t>(part.size());
    const std::uint32_t fresh = new_label(part.size());
    for (const Node node : part) nodes_[node].label = fresh;
  }

  std::vector<NodeEntry> nodes_;
  std::vector<std::array<HalfEdge, 2>> edges_;
  std::vector<std::uint32_t> sizes_;  ///< By label.
  std::vector<std::uint32_t> free_nodes_;
  std::vector<std::uint32_t> free_edges_;
  std::vector<std::uint32_t> free_labels_;
  std::array<Search, 2> searches_;
  std::uint64_t search_count_ = 0;
};

}  // namespace tumult
