// Shortest paths between random far pairs on 512 by 512 maps: of rooms, cluttered with blocks, and nearly open.
//
// Tumult answers through the command `map.path`, JSON included, which keeps no answers. Boost.Graph's A* has its most
// compact graph, the same heuristic as any grid search, memory that it reuses, and stops at the goal. Detour has one
// mesh that Recast made with a voxel for each cell; its paths go at any angle and need not be the shortest.
// `path_graph` is the time to get ready. For Tumult that is making the whole world from its text.
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>
#include <benchmark/benchmark.h>

#include <boost/graph/astar_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <map>
#include <numbers>
#include <support/drawn.hpp>
#include <tumult/host.hpp>
#include <tumult/vectors.hpp>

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

class DetourGrid {
 public:
  explicit DetourGrid(const support::Drawn& lines) {
    rcContext context(false);
    const tumult::Vec3 low{};
    const tumult::Vec3 high{path_side, 10, path_side};
    rcHeightfield solid;
    bool done = rcCreateHeightfield(&context, solid, path_side, path_side, low.data(), high.data(), 1, 1);
    for (int cell = 0; cell < path_side * path_side; ++cell) {
      if (lines[cell / path_side][cell % path_side] != '#')
        done = done && rcAddSpan(&context, solid, cell % path_side, cell / path_side, 0, 1, RC_WALKABLE_AREA, 0);
    }
    rcCompactHeightfield ground;
    rcContourSet contours;
    rcPolyMesh polygons;
    done = done && rcBuildCompactHeightfield(&context, 3, 1, solid, ground) && rcBuildDistanceField(&context, ground) &&
           rcBuildRegions(&context, ground, 0, 0, 400) && rcBuildContours(&context, ground, 0.4F, 0, contours) &&
           rcBuildPolyMesh(&context, contours, DT_VERTS_PER_POLYGON, polygons);
    if (!done) throw tumult::Error("Recast refused the map");
    std::fill_n(polygons.flags, polygons.npolys, 1);
    dtNavMeshCreateParams params{};
    params.verts = polygons.verts;
    params.vertCount = polygons.nverts;
    params.polys = polygons.polys;
    params.polyFlags = polygons.flags;
    params.polyAreas = polygons.areas;
    params.polyCount = polygons.npolys;
    params.nvp = polygons.nvp;
    std::ranges::copy(high, params.bmax);
    params.cs = params.ch = params.walkableClimb = 1;
    params.buildBvTree = true;
    unsigned char* data = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&params, &data, &size) || dtStatusFailed(mesh_.init(data, size, DT_TILE_FREE_DATA)))
      throw tumult::Error("Detour refused the map");
    query_.init(&mesh_, std::min(polygons.npolys + 1, 65'535));
  }

  /// Negative if it finds no way.
  double length(int from, int to) {
    const tumult::Vec3 reach{0.5, 1, 0.5};
    std::array<dtPolyRef, 2> ends{};
    std::array<tumult::Vec3, 2> at{};
    for (const int end : {0, 1}) {
      const std::div_t cell = std::div(end == 0 ? from : to, path_side);
      const tumult::Vec3 middle{static_cast<float>(cell.rem) + 0.5F, 1, static_cast<float>(cell.quot) + 0.5F};
      query_.findNearestPoly(middle.data(), reach.data(), &filter_, &ends[end], at[end].data());
    }
    int count = 0;
    query_.findPath(ends[0], ends[1], at[0].data(), at[1].data(), &filter_, corridor_.data(), &count, corridor_.size());
    if (count == 0 || corridor_[count - 1] != ends[1]) return -1;
    query_.findStraightPath(at[0].data(), at[1].data(), corridor_.data(), count, points_[0].data(), nullptr, nullptr,
                            &count, points_.size());
    double length = 0;
    for (int point = 1; point < count; ++point) length += tumult::distance(points_[point - 1], points_[point]);
    return length;
  }

 private:
  dtNavMesh mesh_;
  dtNavMeshQuery query_;
  dtQueryFilter filter_;
  std::array<dtPolyRef, 4096> corridor_{};
  std::array<tumult::Vec3, 1024> points_{};
};

enum class Terrain { rooms, cluttered, open };

/// Blocks with sides of up to `largest` cells.
support::Drawn blocks(int count, int largest, std::mt19937& random) {
  support::Drawn lines(path_side, std::string(path_side, '.'));
  const auto below = [&](int most) { return static_cast<int>(random() % most); };
  for (int block = 0; block < count; ++block) {
    const int width = 1 + below(largest);
    const int height = 1 + below(largest);
    const int left = below(path_side - width);
    const int top = below(path_side - height);
    for (int y = top; y < top + height; ++y) lines[y].replace(left, width, width, '#');
  }
  return lines;
}

/// A map, and pairs at least half its side apart, for which the two grid searches have found the same length.
struct PathContest {
  struct Pair {
    int from;
    int to;
    std::string params;
  };

  explicit PathContest(Terrain terrain)
      : lines(terrain == Terrain::rooms       ? support::rooms(path_side, 16, '+', random)
              : terrain == Terrain::cluttered ? blocks(8000, 4, random)
                                              : blocks(60, 24, random)) {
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
      if (ours > 0 && detour.length(from, to) > 0) pairs.push_back({from, to, params});
    }
  }

  static PathContest& on(Terrain terrain) {
    static std::map<Terrain, PathContest> contests;
    return contests.try_emplace(terrain, terrain).first->second;
  }

  std::mt19937 random{1};
  support::Drawn lines;
  std::string text = tumult::join("plugins: {map: {", support::grid(lines), "}}");
  tumult::World world{{.text = text}};
  BoostGrid boost{lines};
  DetourGrid detour{lines};
  std::vector<Pair> pairs;
};

void path_tumult(benchmark::State& state, Terrain terrain, bool locking) {
  const PathContest& contest = PathContest::on(terrain);
  const auto locked = contest.world.column<bool>("doors", "locked");
  const auto lock = [&](bool wanted) {
    if (!locking) return;
    locked[0] = wanted;
    contest.world.commit(locked);
  };
  std::size_t next = 0;
  for ([[maybe_unused]] const auto round : state) {
    lock(next % 2 == 0);
    const char* path = nullptr;
    const std::string& params = contest.pairs[next++ % contest.pairs.size()].params;
    tumult::succeed(tumult_command(contest.world.raw(), "map.path", params.c_str(), &path));
    benchmark::DoNotOptimize(path);
  }
  lock(false);
}

template <auto peer>
void path_peer(benchmark::State& state, Terrain terrain) {
  PathContest& contest = PathContest::on(terrain);
  std::size_t next = 0;
  for ([[maybe_unused]] const auto round : state) {
    const PathContest::Pair& pair = contest.pairs[next++ % contest.pairs.size()];
    benchmark::DoNotOptimize((contest.*peer).length(pair.from, pair.to));
  }
}

// The first path is part of it, as some of the work waits for that.
void graph_tumult(benchmark::State& state, Terrain terrain) {
  const PathContest& contest = PathContest::on(terrain);
  for ([[maybe_unused]] const auto round : state)
    tumult::World({.text = contest.text}).call("map.path", contest.pairs[0].params);
}

template <class Peer>
void graph_peer(benchmark::State& state, Terrain terrain) {
  const PathContest& contest = PathContest::on(terrain);
  for ([[maybe_unused]] const auto round : state) benchmark::DoNotOptimize(std::make_unique<Peer>(contest.lines));
}

[[maybe_unused]] const bool paths_registered = [] {
  const auto add = [](const std::string& name, auto run, auto... arguments) {
    benchmark::RegisterBenchmark(name.c_str(), run, arguments...)->Unit(benchmark::kMicrosecond);
  };
  for (const auto& [terrain, ending] :
       {std::pair(Terrain::rooms, std::string()), {Terrain::cluttered, "/cluttered"}, {Terrain::open, "/open"}}) {
    add("path/tumult" + ending, path_tumult, terrain, false);
    add("path/boost" + ending, path_peer<&PathContest::boost>, terrain);
    add("path/detour" + ending, path_peer<&PathContest::detour>, terrain);
    add("path_graph/tumult" + ending, graph_tumult, terrain);
    add("path_graph/boost" + ending, graph_peer<BoostGrid>, terrain);
    add("path_graph/detour" + ending, graph_peer<DetourGrid>, terrain);
  }
  add("path/tumult/locking_a_door_each_time", path_tumult, Terrain::rooms, true);
  return true;
}();

}  // namespace
