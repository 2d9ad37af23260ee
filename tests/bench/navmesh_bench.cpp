// Paths across a level of rooms: through the command navmesh.path, beside Detour called directly on the same tiles.
#include <DetourNavMeshQuery.h>
#include <benchmark/benchmark.h>

#include <cstring>
#include <random>
#include <support/obj.hpp>
#include <support/scratch.hpp>
#include <tumult/host.hpp>

namespace {

using tumult::join;
using tumult::Vec3;

struct MeshContest {
  static constexpr int rooms = 16;
  static constexpr float room = 8;

  struct Pair {
    Vec3 from;
    Vec3 to;
    std::string params;
  };

  static std::string level(std::mt19937& random) {
    support::Obj obj;
    obj.floor(0, 0, rooms * room, rooms * room);
    for (int wall = rooms; wall < rooms * rooms; ++wall) {
      const int line = wall / rooms;
      const float across = static_cast<float>(line) * room;
      const float start = static_cast<float>(wall % rooms) * room;
      float gap = start + 1 + static_cast<float>(random() % 5);
      obj.wall({across, start}, {across, gap}).wall({across, gap + 2}, {across, start + room});
      gap = start + 1 + static_cast<float>(random() % 5);
      obj.wall({start, across}, {gap, across}).wall({gap + 2, across}, {start + room, across});
    }
    return obj.text;
  }

  MeshContest() {
    load_the_cached_tiles();
    const auto middle = [&] { return (static_cast<float>(random() % rooms) + 0.5F) * room; };
    while (pairs.size() < 256) {
      Pair& pair = pairs.emplace_back(Pair{{middle(), 0, middle()}, {middle(), 0, middle()}, {}});
      const auto written = [](const Vec3& at) { return tumult::Json().list(Vec3{at[0], at[2], 0}).text(); };
      pair.params = join(R"({"from":)", written(pair.from), R"(,"to":)", written(pair.to), "}");
      const std::size_t ours = world.call("navmesh.path", pair.params)["points"].size();
      if (pair.from != pair.to && ours + 1 != static_cast<std::size_t>(find(pair)))
        throw tumult::Error("the paths differ for " + pair.params);
    }
  }

  void load_the_cached_tiles() {
    tiles =
        folder.read("cache/" + std::filesystem::directory_iterator(folder.path("cache"))->path().filename().string());
    char* next = tiles.data() + 12;
    dtNavMeshParams params;
    std::memcpy(&params, next, sizeof(params));
    mesh.init(&params);
    next += sizeof(params);
    for (int tile = 0, size = 0; tile < params.maxTiles; ++tile, next += 8 + size) {
      std::memcpy(&size, next + 4, sizeof(size));
      mesh.addTile(reinterpret_cast<unsigned char*>(next + 8), size, 0, 0, nullptr);
    }
    query.init(&mesh, 8192);
  }

  /// How many points the path has.
  int find(const Pair& pair) {
    const Vec3 reach{0.6F, 0.9F, 0.6F};
    std::array<dtPolyRef, 2> ends{};
    std::array<Vec3, 2> at{};
    query.findNearestPoly(pair.from.data(), reach.data(), &filter, &ends[0], at[0].data());
    query.findNearestPoly(pair.to.data(), reach.data(), &filter, &ends[1], at[1].data());
    int count = 0;
    query.findPath(ends[0], ends[1], at[0].data(), at[1].data(), &filter, corridor.data(), &count, corridor.size());
    query.findStraightPath(at[0].data(), at[1].data(), corridor.data(), count, points[0].data(), nullptr, nullptr,
                           &count, points.size());
    return count;
  }

  static MeshContest& shared() {
    static MeshContest contest;
    return contest;
  }

  std::mt19937 random{1};
  support::Scratch folder;
  tumult::World world{{.text = join("plugins: {navmesh: {file: '", folder.write("rooms.obj", level(random)),
                                    "', cache: '", folder.path("cache"), "'}}")}};
  std::string tiles;
  dtNavMesh mesh;
  dtNavMeshQuery query;
  dtQueryFilter filter;
  std::array<dtPolyRef, 1024> corridor{};
  std::array<Vec3, 256> points{};
  std::vector<Pair> pairs;
};

void navmesh_tumult(benchmark::State& state) {
  const MeshContest& contest = MeshContest::shared();
  std::size_t next = 0;
  for ([[maybe_unused]] const auto round : state) {
    const char* path = nullptr;
    tumult::succeed(tumult_command(contest.world.raw(), "navmesh.path",
                                   contest.pairs[next++ % contest.pairs.size()].params.c_str(), &path));
    benchmark::DoNotOptimize(path);
  }
}

void navmesh_detour(benchmark::State& state) {
  MeshContest& contest = MeshContest::shared();
  std::size_t next = 0;
  for ([[maybe_unused]] const auto round : state)
    benchmark::DoNotOptimize(contest.find(contest.pairs[next++ % contest.pairs.size()]));
}

BENCHMARK(navmesh_tumult)->Name("navmesh/tumult")->Unit(benchmark::kMicrosecond);
BENCHMARK(navmesh_detour)->Name("navmesh/detour")->Unit(benchmark::kMicrosecond);

}  // namespace
