// What a stimulus costs, in crowds of one density, and beside a loop that tests every agent.
//
// The headline has bangs all over a world of 100,000, whose listeners' memories do not fit in the processor's cache.
// Compare its `per_stimulus` with that of "1000", the same in a world a hundredth the size. "district" has the small
// world's bangs in a corner of the large one.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <tumult/host.hpp>
#include <tumult/neighbours.hpp>

namespace senses_bench {
namespace {

using namespace tumult;

constexpr float square_metres_each = 30;
constexpr float earshot = 20;
constexpr float speed_of_sound = 343;
constexpr float reaction = 0.25F;
constexpr double tick_seconds = 0.1;
constexpr double rounding = 1.5e-6;  // What is due this near to a tick's end counts as due in the next.
constexpr Row agents_per_bang = 200;

/// A listener, and the ticks until it reacts.
using Percept = std::pair<Id, Tick>;

/// A crowd that stands still, among bangs that go off in each tick at new places.
class Crowd {
 public:
  Crowd(Row agents, Row district)
      : district_(district), world_({.text = R"(
tick: 100ms
plugins:
  senses:
    geometry: open
    stimuli: {Bang: {heard: 20, remembered: 2s}}
  tables:
    tables: {bangs: {columns: {spot: vec3}}}
    rules: {go_off: {table: bangs, do: {send: stimuli, set: {kind: Bang, at: spot}}}}
)"}) {
    spawn("agents", agents);
    spawn("bangs", district / agents_per_bang);
    scatter(world_.column<Vec3>("agents", "position"), agents);
  }

  std::span<const Vec3> move_bangs() {
    const Write<Vec3> spots = world_.column<Vec3>("bangs", "spot");
    scatter(spots, district_);
    return spots.all();
  }
  const World& world() const { return world_; }

  void test_everyone(std::span<const Vec3> bangs, std::vector<Percept>& percepts) const {
    const Read<Vec3> position = world_.column<Vec3>("agents", "position");
    const auto positions = position.all();
    percepts.clear();
    for (const Vec3& bang : bangs) {
      for (Row row = 0; row < positions.size(); ++row) {
        const float squared = distance_squared(positions[row], bang);
        if (squared >= earshot * earshot) continue;
        const double delay = static_cast<double>(std::sqrt(squared) / speed_of_sound) + reaction;
        percepts.emplace_back(position.table().id(row), static_cast<Tick>((delay + rounding) / tick_seconds));
      }
    }
  }

  /// Whether the first bangs put the same percepts in flight as testing everyone does.
  bool agrees() {
    std::vector<Percept> expected;
    test_everyone(move_bangs(), expected);
    world_.step(2);
    const auto listeners = world_.column<Id>("percepts", "listener").all();
    const auto due = world_.column<Tick>("percepts", "due").all();
    std::vector<Percept> found;
    for (Row row = 0; row < due.size(); ++row) found.emplace_back(listeners[row], due[row] - 1);
    std::sort(expected.begin(), expected.end());
    std::sort(found.begin(), found.end());
    return !found.empty() && found == expected;
  }

 private:
  void spawn(const char* table, Row count) const {
    world_.call("world.spawn", join(R"({"table":")", table, R"(","count":)", std::to_string(count), "}"));
  }
  /// Over the ground that this many agents take up.
  void scatter(const Write<Vec3>& column, Row agents) {
    std::uniform_real_distribution<float> metres(0, std::sqrt(static_cast<float>(agents) * square_metres_each));
    for (Vec3& position : column.all()) position = {metres(random_), metres(random_), 0};
    world_.commit(column);
  }

  std::mt19937 random_{1};
  Row district_;
  World world_;
};

void count_stimuli(benchmark::State& state, Row agents) {
  const Row bangs = agents / agents_per_bang;
  state.counters["per_stimulus"] = {static_cast<double>(bangs),
                                    benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

/// Whole ticks: spreading, queueing, delivering, remembering and forgetting.
void with_tumult(benchmark::State& state, Row agents, Row district) {
  Crowd crowd(agents, district);
  if (!crowd.agrees()) state.SkipWithError("the percepts differ from those of testing everyone");
  const auto tick = [&] {
    crowd.move_bangs();
    crowd.world().step();
  };
  for (int warm_up = 0; warm_up < 25; ++warm_up) tick();
  for ([[maybe_unused]] auto _ : state) tick();
  count_stimuli(state, district);
}

/// It only lists who hears what, and when.
void by_testing_everyone(benchmark::State& state, Row agents) {
  Crowd crowd(agents, agents);
  std::vector<Percept> percepts;
  for ([[maybe_unused]] auto _ : state) {
    crowd.test_everyone(crowd.move_bangs(), percepts);
    benchmark::DoNotOptimize(percepts.data());
  }
  count_stimuli(state, agents);
}

const bool registered = [] {
  benchmark::RegisterBenchmark("senses/tumult", with_tumult, 100'000, 100'000)->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark("senses/brute", by_testing_everyone, 100'000)->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark("senses/tumult/1000", with_tumult, 1'000, 1'000);
  benchmark::RegisterBenchmark("senses/tumult/district", with_tumult, 100'000, 1'000);
  return true;
}();

}  // namespace
}  // namespace senses_bench
