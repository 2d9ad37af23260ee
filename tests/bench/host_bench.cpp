// What a game pays through host.h each frame.
#include <benchmark/benchmark.h>

#include <tumult/host.hpp>

namespace {

tumult::World sixty_hertz_director() {
  return tumult::World(tumult::Options{.scenario = std::string(tumult_data_folder()) + "/examples/game.yaml",
                                       .settings = {"tick=16667us", "plugins.director.every=30s"}});
}

void step_an_idle_director(benchmark::State& state) {
  const tumult::World world = sixty_hertz_director();
  world.subscribe("event.");
  for ([[maybe_unused]] auto frame : state) {
    tumult_step(world.raw(), 1);
    benchmark::DoNotOptimize(tumult_poll(world.raw()));
  }
}

void send_a_measurement(benchmark::State& state) {
  const tumult::World world = sixty_hertz_director();
  for ([[maybe_unused]] auto frame : state) {
    tumult::succeed(tumult_command(world.raw(), "director.measure", R"({"chaos": {"Hostile": 12}})", nullptr));
  }
}

BENCHMARK(step_an_idle_director)->Name("idle/tumult");
BENCHMARK(send_a_measurement)->Name("measure/tumult");

}  // namespace
