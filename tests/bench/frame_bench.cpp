// A game cares for its worst frame: the ticks of coop/run with 300 enemies, and of a thousand directors.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <tumult/host.hpp>

namespace {

/// Times each tick of the same run several times, and keeps its least, so that the machine's own pauses do not count.
/// `play(time)` makes the run, and passes its world to `time` for each tick that is to be timed.
template <class Play>
void time_frames(benchmark::State& state, Play play) {
  std::vector<double> frames;
  for ([[maybe_unused]] auto each : state) {
    std::size_t frame = 0;
    play([&](const tumult::World& world) {
      const auto began = std::chrono::steady_clock::now();
      world.step();
      const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - began;
      if (frame == frames.size()) frames.push_back(took.count());
      frames[frame] = std::min(frames[frame], took.count());
      ++frame;
    });
  }
  std::ranges::sort(frames);
  state.counters["median_us"] = frames[frames.size() / 2];
  state.counters["p99.9_us"] = frames[frames.size() * 999 / 1000];
  state.counters["worst_us"] = frames.back();
}

/// The players cannot fall, and a horde is forced whenever there are fewer than 300 enemies. The planner still
/// decides, as it wants more stress than there can be.
void frames_of_a_crowded_run(benchmark::State& state) {
  time_frames(state, [](const auto& time) {
    const tumult::World world({.scenario = "coop/run",
                               .settings = {"plugins.director.cap.most=330", "plugins.tables.rules.falls=null",
                                            "plugins.events.Horde.overlaps=true",
                                            "plugins.formula.Stress.value=mean(agents, stress, team == 'player') / 4"},
                               .threads = 1});
    for (int tick = 0; tick < 4200; ++tick) {
      if (tick % 20 == 0 && world.table("agents").rows() < 304) {
        tumult_command(world.raw(), "director.force", R"({"event": "Horde", "warning": false})", nullptr);
      }
      tick < 600 ? static_cast<void>(world.step()) : time(world);
    }
  });
}

void frames_of_many_directors(benchmark::State& state) {
  std::string directors;
  for (int each = 0; each < 1000; ++each) directors += tumult::join("D", std::to_string(each), ": {},");
  time_frames(state, [&](const auto& time) {
    const tumult::World world({.scenario = "directors/stand_in",
                               .settings = {"tick=16667us", "plugins.director.directors={" + directors + "}"}});
    for (int tick = 0; tick < 5400; ++tick) time(world);
  });
}

BENCHMARK(frames_of_a_crowded_run)->Name("frames/tumult")->Iterations(3)->Unit(benchmark::kSecond);
BENCHMARK(frames_of_many_directors)->Name("directors/tumult")->Iterations(3)->Unit(benchmark::kSecond);

}  // namespace
