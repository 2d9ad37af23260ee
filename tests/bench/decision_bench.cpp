// What a director costs: one measurement and decision among 200 events and 16 metrics.
#include <benchmark/benchmark.h>

#include "plugins/director/made_up_game.hpp"

namespace {

const made_up::Shape large_game{.metrics = 16, .events = 200};

/// Each decision is made from the middle of a round, with events in flight and several rounds learned.
void decide(benchmark::State& state, const std::string& director) {
  made_up::Game game(large_game, 1);
  const tumult::World world({.text = game.scenario(director)});
  world.subscribe("event.start");
  for (int round = 0; round < 8; ++round) game.play(world);
  world.call("director.suspend", R"({"for":"90s"})");
  world.step(3);
  const std::string saved(world.save());
  for ([[maybe_unused]] auto each : state) {
    state.PauseTiming();
    world.load(saved);
    world.call("director.why_not", R"({"event":"E0"})");  // Rebuilds the caches that loading drops.
    state.ResumeTiming();
    world.step();
  }
}

BENCHMARK_CAPTURE(decide, planner, "")->Name("decision/tumult")->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(decide, greedy, "policy: greedy, learn: false,")
    ->Name("decision/greedy")
    ->Unit(benchmark::kMicrosecond);

}  // namespace
