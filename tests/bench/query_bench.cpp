// 300 seekers each look for cover among 64 points, with a distance score and a sight test.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <support/drawn.hpp>
#include <tumult/host.hpp>

#include "support/paths.hpp"

namespace {

tumult::World seekers_of_cover(const std::string& how) {
  std::mt19937 random(1);
  const std::string text =
      tumult::join("plugins:\n  map: {", support::grid(support::rooms(128, 12, '.', random)), R"yaml(}
  tables:
    tables:
      agents:
        columns: {threat: vec3, cover: vec3}
        rows: [{count: 300, position: "=vec(random(10, 118), random(10, 118))"}]
    rules:
      threaten: {table: agents, if: tick == 0, phase: begin, do: "threat = position + vec(random(-9, 9), random(-9, 9))"}
)yaml",
                   how);
  return tumult::World({.text = text, .plugin_folders = {support::test_plugins()}});
}

tumult::World with_a_query() {
  return seekers_of_cover(R"yaml(
  queries:
    Cover:
      for: agents
      ring: {radius: [2, 4, 6, 8], points: 16}
      if: not in_sight(candidate, threat)
      score: -distance(candidate, threat)
  trees:
    default: Hide
    xml: <root BTCPP_format="4"><BehaviorTree ID="Hide"><Find query="Cover" at="{cover}"/></BehaviorTree></root>)yaml");
}

void query_tumult(benchmark::State& state) {
  const tumult::World world = with_a_query();
  for ([[maybe_unused]] auto each : state) world.step();
}

void query_by_hand(benchmark::State& state) {
  const tumult::World world = seekers_of_cover("  cover_by_hand: {}");
  for ([[maybe_unused]] auto each : state) world.step();
  const tumult::World other = with_a_query();
  other.step();
  const auto cover = [](const tumult::World& in) { return in.column<tumult::Vec3>("agents", "cover").all(); };
  if (!std::ranges::equal(cover(world), cover(other))) state.SkipWithError("the points differ");
}

BENCHMARK(query_tumult)->Name("query/tumult")->Unit(benchmark::kMicrosecond);
BENCHMARK(query_by_hand)->Name("query/loop")->Unit(benchmark::kMicrosecond);

}  // namespace
