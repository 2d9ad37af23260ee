// Ranking 10,000 options, and learning from a choice among few and among many unrelated memes.
#include <benchmark/benchmark.h>

#include <random>
#include <tumult/host.hpp>

namespace {

using tumult::join;

/// `count` things of five memes each out of 1,000, all on offer to one profile.
tumult::World bazaar(int count) {
  std::mt19937 random(1);
  std::string things;
  std::string options;
  for (int thing = 0; thing < count; ++thing) {
    const std::string name = "thing" + std::to_string(thing);
    things += name + ": {";
    for (int line = 0; line < 5; ++line) {
      things += join("meme", std::to_string(200 * line + random() % 200), ": ", std::to_string(line + 1), ",");
    }
    things += "},";
    options += name + ": {},";
  }
  return tumult::World({.text = join("plugins: {memes: {profiles: [ann], things: {", things,
                                     "}}, packages: {packages: {stall: {offer: 3, options: {", options, "}}}}}")});
}

void choose_many(const tumult::World& world, int count) {
  for (int thing = 0; thing < count; ++thing) {
    world.call("memes.choose", join(R"({"profile":"ann","choice":"thing)", std::to_string(thing), "\"}"));
  }
}

void rank_options(benchmark::State& state) {
  const tumult::World world = bazaar(10'000);
  choose_many(world, 200);
  for ([[maybe_unused]] auto each : state) world.call("packages.look", R"({"profile":"ann","package":"stall"})");
}

void learn_choice(benchmark::State& state, int things) {
  const tumult::World world = bazaar(things);
  choose_many(world, things);
  for ([[maybe_unused]] auto each : state) {
    world.call("memes.choose", R"({"profile":"ann","choice":"thing1","offered":["thing2","thing3"]})");
  }
}

BENCHMARK(rank_options)->Name("ranking/tumult")->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(learn_choice, few, 10)->Name("choice/tumult")->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(learn_choice, many, 50'000)->Name("choice/tumult/among_50000")->Unit(benchmark::kMicrosecond);

}  // namespace
