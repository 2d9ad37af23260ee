// 10,000 walkers of radius 0.3 m cross an open field, on one thread: avoidance beside DetourCrowd.
#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>
#include <benchmark/benchmark.h>

#include <random>
#include <tumult/host.hpp>
#include <tumult/neighbours.hpp>

namespace {

using tumult::Vec3;

constexpr int walkers = 10'000;
constexpr float body_radius = 0.3F;
constexpr int warm_up_steps = 10;
constexpr int timed_steps = 100;

/// Starts are at least a body apart, and goals are anywhere on the field.
struct Crossing {
  explicit Crossing(float per_square_metre) : side(std::sqrt(walkers / per_square_metre)) {
    std::mt19937 random(1);
    const auto share = [&] { return static_cast<float>(random() % 10'000) / 10'000; };
    const float pitch = side / 100;
    for (int walker = 0; walker < walkers; ++walker) {
      const auto along = [&](int cell) { return static_cast<float>(cell) * pitch + 0.35F + share() * (pitch - 0.7F); };
      starts.push_back({along(walker % 100), along(walker / 100), 0});
      goals.push_back({1 + share() * (side - 2), 1 + share() * (side - 2), 0});
    }
    for (int walker = walkers - 1; walker > 0; --walker) std::swap(starts[walker], starts[random() % (walker + 1)]);
  }

  float side;
  std::vector<Vec3> starts;
  std::vector<Vec3> goals;
};

/// Times `step()`, and counts the pairs that overlap by more than a centimetre after each, and the speed that is kept.
template <class Step, class Positions>
void time_crossing(benchmark::State& state, const Crossing& crossing, Step step, Positions positions) {
  for (int round = 0; round < warm_up_steps; ++round) step();
  const auto metres_left = [&](const std::vector<Vec3>& all) {
    double sum = 0;
    for (int walker = 0; walker < walkers; ++walker) sum += tumult::distance(all[walker], crossing.goals[walker]);
    return sum / walkers;
  };
  const double at_first = metres_left(positions());
  double overlaps = 0;
  tumult::Neighbours index;
  for ([[maybe_unused]] const auto round : state) {
    step();
    state.PauseTiming();
    const std::vector<Vec3> all = positions();
    index.build(all, 2);
    for (tumult::Row row = 0; row < all.size(); ++row) {
      index.within(all[row], 2 * body_radius - 0.01F,
                   [&](const auto& other, float) { overlaps += other.row < row ? 1 : 0; });
    }
    state.ResumeTiming();
  }
  state.counters["overlaps"] = overlaps / timed_steps;
  state.counters["speed"] = (at_first - metres_left(positions())) / (0.1 * timed_steps);
}

void avoidance_tumult(benchmark::State& state, float per_square_metre) {
  const Crossing crossing(per_square_metre);
  const tumult::World world({.text = "{tick: 100ms, plugins: {movement: {radius: 0.3}}}", .threads = 1});
  world.call("world.spawn", R"({"table": "agents", "count": 10000})");
  const auto position = world.column<Vec3>("agents", "position");
  std::copy(crossing.starts.begin(), crossing.starts.end(), position.all().begin());
  world.commit(position);
  for (tumult::Row row = 0; row < walkers; ++row) {
    tumult::Json params;
    params.object([&] { params.field("agent", position.table().id(row)).key("to").list(crossing.goals[row]); });
    world.call("movement.go", params.text());
  }
  time_crossing(
      state, crossing, [&] { world.step(); },
      [&] { return std::vector(position.all().begin(), position.all().end()); });
}

/// One square polygon.
void make_field(dtNavMesh& mesh, float side) {
  const std::array<unsigned short, 12> corners{0, 0, 0, 0, 0, 1000, 1000, 0, 1000, 1000, 0, 0};
  const std::array<unsigned short, 8> polygon{0, 1, 2, 3, 0xffff, 0xffff, 0xffff, 0xffff};
  const unsigned short flags = 1;
  const unsigned char area = 0;
  dtNavMeshCreateParams params{};
  params.verts = corners.data();
  params.vertCount = params.nvp = 4;
  params.polys = polygon.data();
  params.polyFlags = &flags;
  params.polyAreas = &area;
  params.polyCount = 1;
  params.bmax[0] = params.bmax[2] = side;
  params.bmax[1] = params.walkableHeight = 2;
  params.cs = params.ch = side / 1000;
  unsigned char* data = nullptr;
  int size = 0;
  if (!dtCreateNavMeshData(&params, &data, &size) || dtStatusFailed(mesh.init(data, size, DT_TILE_FREE_DATA))) {
    throw tumult::Error("Detour refused the field");
  }
}

// Its parameters are the defaults of Recast's demo for a body of this size.
void avoidance_detour(benchmark::State& state, float per_square_metre) {
  const Crossing crossing(per_square_metre);
  dtNavMesh mesh;
  make_field(mesh, crossing.side);
  dtCrowd crowd;
  crowd.init(walkers, body_radius, &mesh);
  dtCrowdAgentParams params{};
  params.radius = body_radius;
  params.height = 1.8F;
  params.maxAcceleration = 8;
  params.maxSpeed = 1.4F;
  params.collisionQueryRange = 12 * body_radius;
  params.pathOptimizationRange = 30 * body_radius;
  params.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE;
  for (int walker = 0; walker < walkers; ++walker) {
    const Vec3 start{crossing.starts[walker][0], 0, crossing.starts[walker][1]};
    const Vec3 goal{crossing.goals[walker][0], 0, crossing.goals[walker][1]};
    const int agent = crowd.addAgent(start.data(), &params);
    crowd.requestMoveTarget(agent, crowd.getAgent(agent)->corridor.getFirstPoly(), goal.data());
  }
  const auto positions = [&] {
    std::vector<Vec3> all(walkers);
    for (int walker = 0; walker < walkers; ++walker)
      all[walker] = {crowd.getAgent(walker)->npos[0], crowd.getAgent(walker)->npos[2], 0};
    return all;
  };
  time_crossing(
      state, crossing, [&] { crowd.update(0.1F, nullptr); }, positions);
}

void in_steps(benchmark::internal::Benchmark* benchmark) {
  benchmark->Iterations(timed_steps)->Unit(benchmark::kMicrosecond);
}

BENCHMARK_CAPTURE(avoidance_tumult, sparse, 0.03F)->Name("avoidance/tumult")->Apply(in_steps);
BENCHMARK_CAPTURE(avoidance_detour, sparse, 0.03F)->Name("avoidance/detour")->Apply(in_steps);
BENCHMARK_CAPTURE(avoidance_tumult, dense, 0.5F)->Name("avoidance_dense/tumult")->Apply(in_steps);
BENCHMARK_CAPTURE(avoidance_detour, dense, 0.5F)->Name("avoidance_dense/detour")->Apply(in_steps);

}  // namespace
