// The cheapest paths, for one walker or for a crowd.
#include "pathfinder.hpp"

#include <numbers>

namespace tumult::map {
namespace {

constexpr std::size_t bytes_for_shared_searches = 64U << 20U;
constexpr std::size_t bytes_per_searched_node = 16;

/// The edge by which a start best joins a search, with the whole path's cost; the first of equals.
Edge best_way_in(const GraphSearch& search, std::span<const Edge> edges) {
  Edge best{no_node, unreached};
  for (const Edge edge : edges) {
    const std::uint64_t cost = std::uint64_t{search.cost(edge.node)} + edge.cost;
    if (cost < best.cost) best = {edge.node, static_cast<Cost>(cost)};
  }
  return best;
}

/// A node that is joined to the start is estimated exactly, so the first of them to be settled ends the search.
template <class Edges, class Estimate>
void run_to_start(GraphSearch& search, std::span<const Edge> start_edges, const Edges& edges,
                  const Estimate& estimate) {
  for (bool found = false; !found && !search.exhausted();) {
    const NodeIndex settled = search.expand(edges, estimate);
    for (const Edge edge : start_edges) found = found || edge.node == settled;
  }
}

}  // namespace

Pathfinder::Pathfinder(const Setup& setup, const Layout& layout, const LevelTables& tables, const DoorCells& doors)
    : grid_(layout.grid),
      doors_(doors),
      locks_(tables),
      regions_(layout, doors, locks_),
      subgoals_(grid_),
      graph_(grid_, subgoals_, doors),
      scratch_(setup),
      // A* looks at a small part of a large graph, so there it takes more walkers for sharing to pay.
      crowd_size_(std::clamp<std::size_t>(graph_.size() / 200, 8, 256)),
      most_shared_(
          std::max<std::size_t>(bytes_for_shared_searches / bytes_per_searched_node / (graph_.size() + 64), 2)) {
  for (std::size_t place = 0; place < std::min(layout.areas_and_points, most_shared_ / 2); ++place) {
    named_goals_.push_back(grid_.cell_of(std::to_array(layout.places[place].centre)).packed());
  }
  std::sort(named_goals_.begin(), named_goals_.end());
}

void Pathfinder::follow_locks(const Call& call) {
  locks_.update(
      call, [this](std::uint32_t door) { regions_.update_door(door); },
      [this] { std::erase_if(shared_, [](const auto& kept) { return kept.first.second; }); });
}

void Pathfinder::paths(const Call& call, std::span<const Vec3> from, const Vec3* to, const Answer& answer) {
  follow_locks(call);
  Scratch& scratch = scratch_[call];
  scratch.goals.clear();
  for (const Vec3& goal : std::span(to, from.size())) scratch.goals.push_back(grid_.cell_of(goal).packed());
  std::sort(scratch.goals.begin(), scratch.goals.end());
  for (std::size_t index = 0; index < from.size(); ++index) {
    const Cell goal = grid_.cell_of(to[index]);
    const auto alike = std::equal_range(scratch.goals.begin(), scratch.goals.end(), goal.packed());
    find(scratch, grid_.cell_of(from[index]), goal,
         {std::ranges::binary_search(named_goals_, goal.packed()),
          static_cast<std::size_t>(alike.second - alike.first) >= crowd_size_});
    const float metres = scratch.path.empty() ? -1 : static_cast<float>(length(scratch.path) * grid_.metres);
    if (grid_.has_costs()) straighten(scratch.path);
    answer(index, std::span(scratch.path).subspan(scratch.path.size() > 1 ? 1 : 0), metres);
  }
}

std::span<const Cell> Pathfinder::path(const Call& call, Cell from, Cell to) {
  follow_locks(call);
  Scratch& scratch = scratch_[call];
  find(scratch, from, to, {});
  return scratch.path;
}

double Pathfinder::length(std::span<const Cell> path) {
  int straight = 0;
  int diagonal = 0;
  for (std::size_t turn = 1; turn < path.size(); ++turn) {
    const int across = std::abs(path[turn].x - path[turn - 1].x);
    const int down = std::abs(path[turn].y - path[turn - 1].y);
    straight += std::abs(across - down);
    diagonal += std::min(across, down);
  }
  return straight + diagonal * std::numbers::sqrt2;
}

void Pathfinder::find(Scratch& scratch, Cell from, Cell to, Company company) {
  scratch.path.clear();
  if (!regions_.connected(from, to)) return;
  scratch.path.push_back(from);
  if (from == to) return;
  if (grid_.has_costs()) return search_by_cost(scratch, from, to);
  subgoals_.expect(from);
  subgoals_.expect(to);
  if (subgoals_.has_clear_run(from, to)) return scratch.path.push_back(to);
  if (grid_.changed_cells > 0) {
    search_changed(scratch, from, to);
  } else {
    enter(scratch, from, to, [this](Cell cell) { return subgoals_.cells().rank(cell); });
    const bool is_found = (company.is_named && search_together(scratch, to, false)) ||
                          (company.is_a_crowd && search_together(scratch, to, true));
    if (!is_found) search_alone(scratch, from);
  }
  if (scratch.path.back() != to) scratch.path.push_back(to);
}

template <class Number>
void Pathfinder::enter(Scratch& scratch, Cell from, Cell to, Number number) const {
  const auto list = [&](Cell end, std::vector<Edge>& edges) {
    edges.clear();
    subgoals_.each_way_in(end, [&](Cell cell) { edges.push_back({number(cell), octile(end, cell)}); });
  };
  list(from, scratch.start_edges);
  list(to, scratch.goal_edges);
}

void Pathfinder::search_alone(Scratch& scratch, Cell from) const {
  SubgoalGraph::LandmarkCosts start;
  start.fill(INT32_MAX);
  for (const Edge edge : scratch.start_edges) {
    for (std::size_t index = 0; index < start.size(); ++index) {
      const std::int64_t through = std::int64_t{graph_[edge.node].to_landmarks[index]} + edge.cost;
      start[index] = static_cast<std::int32_t>(std::min<std::int64_t>(start[index], through));
    }
  }
  const auto estimate = [&](NodeIndex index) {
    const SubgoalGraph::Node& node = graph_[index];
    graph_.expect(index);
    std::int32_t most = 0;
    for (std::size_t landmark = 0; landmark < start.size(); ++landmark) {
      most = std::max(most, std::abs(node.to_landmarks[landmark] - start[landmark]));
    }
    return std::max(static_cast<Cost>(most), octile(node.cell, from));
  };
  // On a large map most of the time goes on waiting for memory, so it asks for all of a node's neighbours at once.
  const auto edges = [&, each_edge = graph_.edges(&locks_)](NodeIndex node, const auto& offer) {
    each_edge(node, [&](Edge edge) {
      scratch.search.expect(edge.node);
      prefetch(&graph_[edge.node]);
    });
    each_edge(node, offer);
  };
  scratch.search.begin(graph_.size(), scratch.goal_edges, estimate);
  run_to_start(scratch.search, scratch.start_edges, edges, estimate);
  follow_graph(scratch.search, scratch);
}

bool Pathfinder::search_together(Scratch& scratch, Cell to, bool minds_locks) {
  const std::shared_ptr<SharedSearch> shared = shared_search(scratch, {to.packed(), minds_locks});
  const std::lock_guard lock(shared->turn);
  GraphSearch& search = shared->search;
  while (!search.exhausted() && search.bound() <= best_way_in(search, scratch.start_edges).cost) {
    search.expand(graph_.edges(minds_locks ? &locks_ : nullptr), GraphSearch::no_estimate);
  }
  for (NodeIndex node = best_way_in(search, scratch.start_edges).node; node != no_node; node = search.parent(node)) {
    if (locks_.is_locked(graph_[node].door) && graph_[node].cell != scratch.path[0]) return false;
  }
  follow_graph(search, scratch);
  return true;
}

std::shared_ptr<Pathfinder::SharedSearch> Pathfinder::shared_search(const Scratch& scratch, SharedKey key) {
  const std::lock_guard lock(shared_turn_);
  if (const auto kept = shared_.find(key); kept != shared_.end()) return kept->second;
  if (shared_.size() >= most_shared_) std::erase_if(shared_, [](const auto& kept) { return kept.first.second; });
  const auto shared = std::make_shared<SharedSearch>();
  shared->search.begin(graph_.size(), scratch.goal_edges, GraphSearch::no_estimate);
  return shared_[key] = shared;
}

void Pathfinder::follow_graph(const GraphSearch& search, Scratch& scratch) const {
  for (NodeIndex node = best_way_in(search, scratch.start_edges).node; node != no_node; node = search.parent(node)) {
    if (graph_[node].cell != scratch.path.back()) scratch.path.push_back(graph_[node].cell);
  }
}

// In the searches below, a node's number is its cell's index.

void Pathfinder::search_changed(Scratch& scratch, Cell from, Cell to) const {
  const auto number = [this](Cell cell) { return static_cast<NodeIndex>(grid_.index(cell)); };
  const auto estimate = [&](NodeIndex node) { return octile(grid_.cell_at(node), from); };
  const auto edges = [&](NodeIndex node, const auto& offer) {
    const Cell cell = grid_.cell_at(node);
    if (is_locked(cell)) return;
    subgoals_.each_joined(cell, [&](Cell other) { offer(Edge{number(other), octile(cell, other)}); });
  };
  enter(scratch, from, to, number);
  scratch.search.begin(grid_.cells.size(), scratch.goal_edges, estimate);
  run_to_start(scratch.search, scratch.start_edges, edges, estimate);
  follow_cells(scratch);
}

// A step costs its length times the mean of the two cells' costs.
void Pathfinder::search_by_cost(Scratch& scratch, Cell from, Cell to) const {
  const auto number = [this](Cell cell) { return static_cast<NodeIndex>(grid_.index(cell)); };
  const auto scaled = [](Cost length, Cost one, Cost other) { return length * (one + other) / (2 * usual_cost); };
  const Cost least = grid_.least_cost();
  const Cost straight = scaled(straight_cost, least, least);
  const Cost diagonal = scaled(diagonal_cost, least, least);
  const auto estimate = [&](NodeIndex node) { return octile(grid_.cell_at(node), from, straight, diagonal); };
  const auto edges = [&](NodeIndex node, const auto& offer) {
    const Cell cell = grid_.cell_at(node);
    if (is_locked(cell)) return;
    const auto step_to = [&](Cell other, Cost length) {
      offer(Edge{number(other), scaled(length, grid_.cost(cell), grid_.cost(other))});
    };
    for (const Cell step : straight_steps) {
      if (!grid_.is_solid(cell + step)) step_to(cell + step, straight_cost);
    }
    for (const Cell step : diagonal_steps) {
      if (grid_.is_floor(cell) && grid_.can_step(cell, step)) step_to(cell + step, diagonal_cost);
    }
  };
  scratch.start_edges = {{number(from), 0}};
  scratch.search.begin(grid_.cells.size(), std::array{Edge{number(to), 0}}, estimate);
  run_to_start(scratch.search, scratch.start_edges, edges, estimate);
  follow_cells(scratch);
  // Only a path whose cost is beyond counting is not found.
  if (scratch.path.back() != to) scratch.path.clear();
}

void Pathfinder::follow_cells(Scratch& scratch) const {
  const GraphSearch& search = scratch.search;
  for (NodeIndex node = best_way_in(search, scratch.start_edges).node; node != no_node; node = search.parent(node)) {
    if (grid_.cell_at(node) != scratch.path.back()) scratch.path.push_back(grid_.cell_at(node));
  }
}

// Leaves out the cells of a cell-by-cell path that lie in a straight line, or that a walker can cut past over floor of
// one cost. A cut is at most a few cells long, or testing it would cost more than the search.
void Pathfinder::straighten(std::vector<Cell>& path) const {
  constexpr int longest_cut = 24;
  std::size_t kept = 1;
  for (std::size_t at = 1; at + 1 < path.size(); ++at) {
    const Cell anchor = path[kept - 1];
    const Cell next = path[at + 1];
    const Cell step = next - path[at];
    const int cells = std::max(std::abs(next.x - anchor.x), std::abs(next.y - anchor.y));
    const auto is_alike = [&](Cell cell) { return grid_.is_floor(cell) && grid_.cost(cell) == grid_.cost(anchor); };
    const bool in_line =
        anchor + step * cells == next && grid_.is_floor(anchor) && grid_.is_floor(path[at]) && grid_.is_floor(next);
    if (in_line) continue;
    if (cells <= longest_cut && grid_.sweep(grid_.middle(anchor), grid_.middle(next), grid_.metres / 2, is_alike))
      continue;
    path[kept++] = path[at];
  }
  if (path.size() < 2) return;
  path[kept++] = path.back();
  path.resize(kept);
}

}  // namespace tumult::map
