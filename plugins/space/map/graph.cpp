// Builds the graph of turning points, and links other cells to it.
#include "graph.hpp"

#include "search.hpp"

namespace tumult::map {
namespace {

constexpr std::size_t most_links = 1U << 26U;
// Landmarks take a search of the whole graph each, which a vast one would feel when loading.
constexpr std::size_t most_nodes_with_landmarks = 500'000;

}  // namespace

SubgoalGraph::SubgoalGraph(const Grid& grid, const Doors& doors)
    : grid_(grid),
      node_cells_(grid.width, grid.height, [this](Cell cell) { return is_turning_point(cell); }),
      stops_(grid.width, grid.height, [&](Cell cell) { return !grid.is_floor(cell) || node_cells_.has(cell); }),
      stops_transposed_(grid.height, grid.width, [this](Cell cell) {
        return stops_.has({cell.y, cell.x});
      }) {
  if (!grid.cells.empty()) nodes_.reserve(node_cells_.rank({grid.width, grid.height - 1}) + 1);
  grid.each_cell([&](Cell cell) {
    if (!node_cells_.has(cell)) return;
    const bool is_door = grid.is_door(cell);
    nodes_.push_back({{}, cell, is_door ? doors.row_at(cell) : no_row, static_cast<std::uint32_t>(links_.size())});
    if (!is_door) scan(cell, links_);
    for (const Cell step : straight_steps) {
      if (is_door ? !grid.is_solid(cell + step) : grid.is_door(cell + step)) {
        links_.push_back({node_cells_.rank(cell + step), straight_cost});
      }
    }
    if (links_.size() > most_links) throw Error("the map has too many corners that face each other");
  });
  nodes_.push_back({{}, {}, no_row, static_cast<std::uint32_t>(links_.size())});
  if (size() > 0 && size() <= most_nodes_with_landmarks) choose_landmarks();
}

bool SubgoalGraph::is_turning_point(Cell cell) const {
  if (!grid_.is_floor(cell)) return grid_.is_door(cell);
  const auto beside_door = [&](Cell step) { return grid_.is_door(cell + step); };
  const auto off_corner = [&](Cell step) {
    return !grid_.is_floor(cell + step) && grid_.is_floor({cell.x + step.x, cell.y}) &&
           grid_.is_floor({cell.x, cell.y + step.y});
  };
  return std::any_of(straight_steps.begin(), straight_steps.end(), beside_door) ||
         std::any_of(diagonal_steps.begin(), diagonal_steps.end(), off_corner);
}

// How many cells of plain floor follow `from` in a straight direction, up to `most`.
int SubgoalGraph::clearance(Cell from, Cell step, int most) const {
  const bool across = step.x != 0;
  const BitGrid& stops = across ? stops_ : stops_transposed_;
  const Cell at = across ? from : Cell{from.y, from.x};
  if (step.x + step.y < 0) return stops.gap_before(at, std::min(most, at.x));
  return stops.gap_after(at, std::min(most, (across ? grid_.width : grid_.height) - 1 - at.x));
}

bool SubgoalGraph::can_step(Cell from, Cell diagonal) const {
  return grid_.is_floor({from.x + diagonal.x, from.y}) && grid_.is_floor({from.x, from.y + diagonal.y}) &&
         grid_.is_floor(from + diagonal);
}

// Walks out along each diagonal, and looks along both of its axes from every cell. Each look reaches no further than
// the one before, since what lies beyond a stop is as well reached through a node.
void SubgoalGraph::scan(Cell from, std::vector<Edge>& links) const {
  const auto link = [&](Cell cell) { links.push_back({node_cells_.rank(cell), octile(from, cell)}); };
  const auto look = [&](Cell at, Cell step, int most) {
    const int clear = clearance(at, step, most);
    const Cell stop = at + step * (clear + 1);
    if (clear < most && is_node(stop) && !grid_.is_door(stop)) link(stop);
    return clear;
  };
  std::array<int, 4> reach{};
  for (std::size_t side = 0; side < 4; ++side) reach[side] = look(from, straight_steps[side], most_side);
  for (std::size_t side = 0; side < 4; ++side) {
    const std::size_t next = (side + 1) % 4;
    const Cell diagonal = straight_steps[side] + straight_steps[next];
    std::array<int, 2> most{reach[side], reach[next]};
    for (Cell at = from; can_step(at, diagonal);) {
      at = at + diagonal;
      if (node_cells_.has(at)) {
        link(at);
        break;
      }
      most = {look(at, straight_steps[side], most[0]), look(at, straight_steps[next], most[1])};
    }
  }
}

bool SubgoalGraph::has_clear_run(Cell from, Cell to) const {
  const Cell diagonal = heading(to - from);
  const int across = std::abs(to.x - from.x);
  const int down = std::abs(to.y - from.y);
  const Cell straight = across > down ? Cell{diagonal.x, 0} : Cell{0, diagonal.y};
  const int length = std::abs(across - down);
  for (int left = std::min(across, down);; --left, from = from + diagonal) {
    if (stops_.has(from) || clearance(from, straight, length) < length) return false;
    if (left == 0) return true;
    if (!can_step(from, diagonal)) return false;
  }
}

void SubgoalGraph::enter(Cell from, std::vector<Edge>& links) const {
  links.clear();
  if (node_cells_.has(from)) {
    links.push_back({node_cells_.rank(from), 0});
  } else {
    scan(from, links);
  }
}

// Each landmark is the node furthest from those before it, within the largest connected part of the graph.
void SubgoalGraph::choose_landmarks() {
  GraphSearch search(*this);
  std::vector<bool> seen(size());
  std::vector<NodeIndex> part;
  std::vector<NodeIndex> largest;
  for (NodeIndex first = 0; first < size(); ++first) {
    if (seen[first]) continue;
    seen[first] = true;
    part = {first};
    for (std::size_t next = 0; next < part.size(); ++next) {
      for (const Edge link : links(part[next])) {
        if (!seen[link.node]) part.push_back(link.node);
        seen[link.node] = true;
      }
    }
    if (part.size() > largest.size()) largest.swap(part);
  }

  std::vector<Cost> nearest(size(), unreached);
  NodeIndex landmark = largest.front();
  for (std::size_t index = 0; index < LandmarkCosts{}.size(); ++index) {
    search.begin(std::array{Edge{landmark, 0}}, GraphSearch::no_estimate);
    while (!search.exhausted()) search.expand({}, GraphSearch::no_estimate);
    for (const NodeIndex node : largest) {
      nodes_[node].to_landmarks[index] = static_cast<std::int32_t>(std::min<Cost>(search.cost(node), INT32_MAX));
      nearest[node] = std::min(nearest[node], search.cost(node));
    }
    landmark =
        *std::max_element(largest.begin(), largest.end(), [&](auto a, auto b) { return nearest[a] < nearest[b]; });
  }
}

}  // namespace tumult::map
