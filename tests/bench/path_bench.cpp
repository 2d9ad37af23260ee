// Shortest paths between random far pairs on a 512 by 512 map of rooms.
//
// Tumult answers through the command `map.path`, JSON included, which keeps no answers. Boost.Graph's A* has its most
// compact graph, the same heuristic as any grid search, memory that it reuses, and stops at the goal.
#include <benchmark/benchmark.h>

#include <boost/graph/astar_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <numbers>
#include <support/drawn.hpp>
#include <tumult/host.hpp>

namespace {

constexpr int path_side = 512;

class BoostGrid {
 public:
  explicit BoostGrid(const support::Drawn& lines) : graph_(build(lines)) {}

  /// Negative if there is no way.
  double length(int from, int to) {
    const auto index = get(boost::vertex_index, graph_);
    const auto map = [&](auto& cells) { return boost::make_iterator_property_map(cells.begin(), index); };
    try {
      boost::astar_search(graph_, from, Octile{{}, to},
                          boost::weight_map(get(&Step::length, graph_))
                              .predecessor_map(map(parents_))
                              .distance_map(map(distances_))
                              .rank_map(map(ranks_))
                              .color_map(map(colours_))
                              .visitor(StopAt{{}, to}));
    } catch (const Arrived&) {
      return distances_[to];
    }
    return -1;
  }

 private:
  struct Step {
    double length;
  };
  using Graph =
      boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Step, boost::no_property, unsigned>;
  struct Arrived {};
  struct StopAt : boost::default_astar_visitor {
    int goal;
    void examine_vertex(unsigned cell, const Graph&) const {
      if (static_cast<int>(cell) == goal) throw Arrived{};
    }
  };
  struct Octile : boost::astar_heuristic<Graph, double> {
    int goal;
    double operator()(int cell) const {
      const int across = std::abs(cell % path_side - goal % path_side);
      const int down = std::abs(cell / path_side - goal / path_side);
      return std::max(across, down) + (std::numbers::sqrt2 - 1) * std::min(across, down);
    }
  };
  static constexpr std::size_t cells = std::size_t{path_side} * path_side;

  static Graph build(const support::Drawn& lines) {
    const auto open = [&](int x, int y) {
      return x >= 0 && y >= 0 && x < path_side && y < path_side && lines[y][x] != '#';
    };
    std::vector<std::pair<unsigned, unsigned>> edges;
    std::vector<Step> steps;
    for (int cell = 0; cell < path_side * path_side; ++cell) {
      const int x = cell % path_side;
      const int y = cell / path_side;
      for (int way = 0; way < 9; ++way) {
        const int to_x = x + way % 3 - 1;
        const int to_y = y + way / 3 - 1;
        if (way == 4 || !open(x, y) || !open(to_x, to_y) || !open(x, to_y) || !open(to_x, y)) continue;
        edges.emplace_back(cell, to_y * path_side + to_x);
        steps.push_back({way % 2 == 0 ? std::numbers::sqrt2 : 1});
      }
    }
    return {boost::edges_are_sorted, edges.begin(), edges.end(), steps.begin(), cells};
  }

  Graph graph_;
  std::vector<unsigned> parents_ = std::vector<unsigned>(cells);
  std::vector<double> distances_ = std::vector<double>(cells);
  std::vector<double> ranks_ = std::vector<double>(cells);
  std::vector<boost::default_color_type> colours_ = std::vector<boost::default_color_type>(cells);
};

/// The map, and pairs at least half its side apart for which both sides have found the same length.
struct PathContest {
  struct Pair {
    int from;
    int to;
    std::string params;
  };

  PathContest() {
    const auto written = [](int cell) {
      return tumult::Json().list(std::array{cell % path_side, cell / path_side}).text();
    };
    while (pairs.size() < 256) {
      const auto from = static_cast<int>(random() % (path_side * path_side));
      const auto to = static_cast<int>(random() % (path_side * path_side));
      if (std::hypot(from % path_side - to % path_side, from / path_side - to / path_side) < path_side / 2.0) continue;
      const std::string params = tumult::join(R"({"from":)", written(from), R"(,"to":)", written(to), "}");
      const tumult::Document path = world.call("map.path", params);
      const double ours = path["length"] ? path["length"].number() : -1;
      if (std::abs(ours - boost.length(from, to)) > 1e-6) throw tumult::Error("the lengths differ for " + params);
      if (ours > 0) pairs.push_back({from, to, params});
    }
  }

  static PathContest& shared() {
    static PathContest contest;
    return contest;
  }

  std::mt19937 random{1};
  support::Drawn lines = support::rooms(path_side, 16, '+', random);
  tumult::World world{{.text = tumult::join("plugins: {map: {", support::grid(lines), "}}")}};
  BoostGrid boost{lines};
  std::vector<Pair> pairs;
};

void path_tumult(benchmark::State& state, bool locking) {
  const PathContest& contest = PathContest::shared();
  const auto locked = contest.world.column<bool>("doors", "locked");
  std::size_t next = 0;
  for ([[maybe_unused]] const auto round : state) {
    if (locking) {
      locked[0] = !locked[0];
      contest.world.commit(locked);
    }
    const char* path = nullptr;
    const std::string& params = contest.pairs[next++ % contest.pairs.size()].params;
    tumult::succeed(tumult_command(contest.world.raw(), "map.path", params.c_str(), &path));
    benchmark::DoNotOptimize(path);
  }
  locked[0] = false;
  contest.world.commit(locked);
}

void path_boost(benchmark::State& state) {
  PathContest& contest = PathContest::shared();
  std::size_t next = 0;
  for ([[maybe_unused]] const auto round : state) {
    const PathContest::Pair& pair = contest.pairs[next++ % contest.pairs.size()];
    benchmark::DoNotOptimize(contest.boost.length(pair.from, pair.to));
  }
}

BENCHMARK_CAPTURE(path_tumult, still, false)->Name("path/tumult")->Unit(benchmark::kMicrosecond);
BENCHMARK(path_boost)->Name("path/boost")->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(path_tumult, locking, true)
    ->Name("path/tumult/locking_a_door_each_time")
    ->Unit(benchmark::kMicrosecond);

}  // namespace
