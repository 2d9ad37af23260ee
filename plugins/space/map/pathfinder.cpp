// Shortest paths, for one walker or for a crowd.
#include "pathfinder.hpp"

#include <numbers>

namespace tumult::map {
namespace {

constexpr std::size_t bytes_for_shared_searches = 64U << 20U;
constexpr std::size_t bytes_per_searched_node = 16;

/// The link by which a start best joins a search, with the whole path's cost; the first of equals.
Edge best_way_in(const GraphSearch& search, std::span<const Edge> links) {
  Edge best{no_node, unreached};
  for (const Edge link : links) {
    const std::uint64_t cost = std::uint64_t{search.cost(link.node)} + link.cost;
    if (cost < best.cost) best = {link.node, static_cast<Cost>(cost)};
  }
  return best;
}

}  // namespace

Pathfinder::Pathfinder(const Setup& setup, const Layout& layout, const Doors& doors)
    : grid_(layout.grid),
      doors_(doors),
      regions_(layout, doors),
      graph_(layout.grid, doors),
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

Pathfinder::Scratch& Pathfinder::prepare(const Call& call) {
  Scratch& scratch = scratch_[call];
  if (!scratch.search) scratch.search = std::make_unique<GraphSearch>(graph_);
  if (scratch.locks.changed(doors_)) regions_.join(scratch.groups);
  return scratch;
}

void Pathfinder::connected(const Call& call, std::span<const Vec3> from, const Vec3* to, std::uint8_t* answers) {
  DisjointSets& groups = prepare(call).groups;
  for (std::size_t index = 0; index < from.size(); ++index) {
    answers[index] = regions_.connected(groups, grid_.cell_of(from[index]), grid_.cell_of(to[index])) ? 1 : 0;
  }
}

void Pathfinder::paths(const Call& call, std::span<const Vec3> from, const Vec3* to, std::uint32_t most,
                       std::uint32_t* turns, tumult_map_path* answers) {
  Scratch& scratch = prepare(call);
  scratch.goals.clear();
  for (const Vec3& goal : std::span(to, from.size())) scratch.goals.push_back(grid_.cell_of(goal).packed());
  std::sort(scratch.goals.begin(), scratch.goals.end());
  for (std::size_t index = 0; index < from.size(); ++index) {
    const Cell goal = grid_.cell_of(to[index]);
    const auto alike = std::equal_range(scratch.goals.begin(), scratch.goals.end(), goal.packed());
    const bool share = static_cast<std::size_t>(alike.second - alike.first) >= crowd_size_ ||
                       std::binary_search(named_goals_.begin(), named_goals_.end(), goal.packed());
    find(scratch, grid_.cell_of(from[index]), goal, share);
    if (scratch.path.empty()) {
      answers[index] = {-1, 0};
      continue;
    }
    const auto ahead = std::span(scratch.path).subspan(scratch.path.size() > 1 ? 1 : 0);
    answers[index] = {static_cast<float>(length(scratch.path) * grid_.metres),
                      static_cast<std::uint32_t>(ahead.size())};
    for (std::size_t turn = 0; turn < std::min<std::size_t>(ahead.size(), most); ++turn) {
      turns[index * most + turn] = ahead[turn].packed();
    }
  }
}

std::span<const Cell> Pathfinder::path(const Call& call, Cell from, Cell to) {
  Scratch& scratch = prepare(call);
  find(scratch, from, to, false);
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

void Pathfinder::find(Scratch& scratch, Cell from, Cell to, bool share) {
  scratch.path.clear();
  if (!regions_.connected(scratch.groups, from, to)) return;
  scratch.path.push_back(from);
  if (from != to && !graph_.has_clear_run(from, to)) {
    graph_.enter(from, scratch.start_links);
    graph_.enter(to, scratch.goal_links);
    if (share) {
      search_together(scratch, to);
    } else {
      search_alone(scratch, from);
    }
  }
  if (scratch.path.back() != to) scratch.path.push_back(to);
}

void Pathfinder::search_alone(Scratch& scratch, Cell from) const {
  SubgoalGraph::LandmarkCosts to_landmarks;
  to_landmarks.fill(INT32_MAX);
  for (const Edge link : scratch.start_links) {
    for (std::size_t index = 0; index < to_landmarks.size(); ++index) {
      const std::int64_t through = std::int64_t{graph_[link.node].to_landmarks[index]} + link.cost;
      to_landmarks[index] = static_cast<std::int32_t>(std::min<std::int64_t>(to_landmarks[index], through));
    }
  }
  const auto estimate = [&](const SubgoalGraph::Node& node) {
    std::int32_t most = 0;
    for (std::size_t index = 0; index < to_landmarks.size(); ++index) {
      most = std::max(most, std::abs(node.to_landmarks[index] - to_landmarks[index]));
    }
    return std::max(static_cast<Cost>(most), octile(node.cell, from));
  };

  // A node that is linked to the start is estimated exactly, so the first of them to be settled ends the search.
  GraphSearch& search = *scratch.search;
  const auto locked = doors_.locked.read().all();
  search.begin(scratch.goal_links, estimate);
  for (bool found = false; !found && !search.exhausted();) {
    const NodeIndex settled = search.expand(locked, estimate);
    for (const Edge link : scratch.start_links) found = found || link.node == settled;
  }
  follow(search, scratch);
}

void Pathfinder::search_together(Scratch& scratch, Cell to) {
  const std::shared_ptr<Shared> shared = shared_search(to, scratch.goal_links);
  const auto locked = doors_.locked.read().all();
  const std::lock_guard lock(shared->turn);
  GraphSearch& search = shared->search;
  while (!search.exhausted() && search.bound() <= best_way_in(search, scratch.start_links).cost) {
    search.expand(locked, GraphSearch::no_estimate);
  }
  follow(search, scratch);
}

std::shared_ptr<Pathfinder::Shared> Pathfinder::shared_search(Cell to, std::span<const Edge> goal_links) {
  const std::lock_guard lock(shared_turn_);
  if (shared_locks_.changed(doors_)) shared_.clear();
  if (const auto kept = shared_.find(to.packed()); kept != shared_.end()) return kept->second;
  if (shared_.size() >= most_shared_) {
    std::erase_if(shared_, [&](const auto& kept) {
      return !std::binary_search(named_goals_.begin(), named_goals_.end(), kept.first);
    });
  }
  const auto shared = std::make_shared<Shared>(graph_);
  shared->search.begin(goal_links, GraphSearch::no_estimate);
  return shared_[to.packed()] = shared;
}

void Pathfinder::follow(const GraphSearch& search, Scratch& scratch) const {
  NodeIndex node = best_way_in(search, scratch.start_links).node;
  if (node == no_node) throw Error("the map's graph has no path between two cells that are connected");
  for (; node != no_node; node = search.parent(node)) {
    if (graph_[node].cell != scratch.path.back()) scratch.path.push_back(graph_[node].cell);
  }
}

}  // namespace tumult::map
