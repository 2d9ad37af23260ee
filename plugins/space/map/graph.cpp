// Builds the subgoal graph, and chooses its landmarks.
#include "graph.hpp"

namespace tumult::map {
namespace {

constexpr std::size_t most_edges = 1U << 26U;
// Landmarks take a search of the whole graph each, which a vast one would feel when loading.
constexpr std::size_t most_nodes_with_landmarks = 500'000;

}  // namespace

SubgoalGraph::SubgoalGraph(const Grid& grid, const Subgoals& subgoals, const DoorCells& doors) {
  const BitGrid& cells = subgoals.cells();
  if (!grid.cells.empty()) nodes_.reserve(cells.rank({grid.width, grid.height - 1}) + 1);
  grid.each_cell([&](Cell cell) {
    if (!cells.has(cell)) return;
    nodes_.push_back(
        {{}, cell, grid.is_door(cell) ? doors.number_at(cell) : no_door, static_cast<std::uint32_t>(edges_.size())});
    subgoals.each_joined(cell, [&](Cell other) { edges_.push_back({cells.rank(other), octile(cell, other)}); });
    if (edges_.size() > most_edges) throw Error("the map has too many corners that face each other");
  });
  nodes_.push_back({{}, {}, no_door, static_cast<std::uint32_t>(edges_.size())});
  if (size() > 0 && size() <= most_nodes_with_landmarks) choose_landmarks();
}

// Each landmark is the node furthest from those before it, within the largest connected part of the graph.
void SubgoalGraph::choose_landmarks() {
  GraphSearch search;
  std::vector<bool> seen(size());
  std::vector<NodeIndex> part;
  std::vector<NodeIndex> largest;
  for (NodeIndex first = 0; first < size(); ++first) {
    if (seen[first]) continue;
    seen[first] = true;
    part = {first};
    for (std::size_t next = 0; next < part.size(); ++next) {
      for (const Edge edge : edges_of(part[next])) {
        if (!seen[edge.node]) part.push_back(edge.node);
        seen[edge.node] = true;
      }
    }
    if (part.size() > largest.size()) largest.swap(part);
  }

  // On a large map these searches wait for memory. So they leave the wide nodes alone, and ask for edges in advance.
  std::vector<std::uint32_t> starts(nodes_.size());
  std::ranges::transform(nodes_, starts.begin(), &Node::first_edge);
  const auto open_edges = [&](NodeIndex node, const auto& offer) {
    for (std::uint32_t edge = starts[node]; edge < starts[node + 1]; ++edge) offer(edges_[edge]);
  };
  const auto expect_edges = [&](NodeIndex node) {
    prefetch(edges_.data() + starts[node]);
    return Cost{0};
  };

  std::vector<Cost> nearest(size(), unreached);
  NodeIndex landmark = largest.front();
  for (std::size_t index = 0; index < LandmarkCosts{}.size(); ++index) {
    search.begin(size(), std::array{Edge{landmark, 0}}, GraphSearch::no_estimate);
    while (!search.exhausted()) search.expand(open_edges, expect_edges);
    for (NodeIndex node = 0; node < size(); ++node) {
      if (search.cost(node) == unreached) continue;
      nodes_[node].to_landmarks[index] = static_cast<std::int32_t>(std::min<Cost>(search.cost(node), INT32_MAX));
      nearest[node] = std::min(nearest[node], search.cost(node));
    }
    landmark =
        *std::max_element(largest.begin(), largest.end(), [&](auto a, auto b) { return nearest[a] < nearest[b]; });
  }
}

}  // namespace tumult::map
