// A tick of the city, at three sizes of one density. The time reported is the median tick. Every agent has full detail,
// except under "level_of_detail", which is the city as it ships.
//
// Timing starts ten seconds in, when memories are full, the first event is under way, and half the crowd has yet to
// set out: so more paths are found in a tick than later on, and fewer agents walk.
#include <benchmark/benchmark.h>
#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <string>
#include <tumult/host.hpp>
#include <vector>

namespace city_bench {
namespace {

constexpr std::uint64_t ticks_to_settle = 100;

/// So that what earlier benchmarks used does not count.
void forget_peak_memory() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;
}

double peak_megabytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") continue;
  double kilobytes = 0;
  status >> kilobytes;
  return kilobytes / 1024;
}

using Settings = std::vector<std::string>;

void time_ticks(benchmark::State& state, const char* scenario, std::uint32_t threads, std::size_t ticks,
                const Settings& settings) {
  using Clock = std::chrono::steady_clock;
  forget_peak_memory();
  const tumult::World world({.scenario = scenario, .settings = settings, .threads = threads});
  world.step(ticks_to_settle);
  std::vector<double> milliseconds(ticks);
  for ([[maybe_unused]] auto _ : state) {
    for (double& each : milliseconds) {
      const Clock::time_point started = Clock::now();
      world.step();
      each = std::chrono::duration<double, std::milli>(Clock::now() - started).count();
    }
    std::sort(milliseconds.begin(), milliseconds.end());
    state.SetIterationTime(milliseconds[ticks / 2] / 1000);
  }
  state.counters["median_ms"] = milliseconds[ticks / 2];
  state.counters["p99_ms"] = milliseconds[(ticks * 99 - 1) / 100];
  state.counters["peak_MB"] = peak_megabytes();
}

void add(const char* name, const char* scenario, std::uint32_t threads, std::size_t ticks, const Settings& settings) {
  benchmark::RegisterBenchmark(name, time_ticks, scenario, threads, ticks, settings)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

const bool registered = [] {
  const std::string full = "plugins.agents.update_every=null";
  add("city/tumult/500", "city/street", 1, 1000, {full});
  add("city/tumult/5000", "city/quarter", 1, 500, {full});
  add("city/tumult/5000/default_senses", "city/quarter", 1, 50,
      {full, "plugins.senses.sight_range=50", "plugins.senses.memory=32"});
  add("city/tumult/100000", "city/city", 1, 100, {full});
  add("city/tumult/100000/two_threads", "city/city", 2, 100, {full});
  add("city/tumult/100000/level_of_detail", "city/city", 2, 100, {});
  return true;
}();

}  // namespace
}  // namespace city_bench
