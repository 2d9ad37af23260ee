// What crossing into a plugin costs, and what an expression costs, over 100,000 rows.
#include <benchmark/benchmark.h>
#include <muParser.h>

#include <algorithm>
#include <tumult/host.hpp>

#include "support/paths.hpp"

namespace {

constexpr std::size_t hungry_rows = 100'000;
constexpr std::array<const char*, 6> six_needs{"hunger", "energy", "filth", "bladder", "boredom", "health"};

tumult::World hungry_crowd(const std::string& work) {
  const std::string text = R"yaml(
plugins:
  tables:
    tables:
      agents:
        columns: {hunger: 0, energy: 0, filth: 0, bladder: 0, boredom: 0, health: 0, afraid: false, result: false}
        rows:
          - {count: 100000, hunger: 100 * random(), energy: 100 * random(), filth: 100 * random(), afraid: chance(0.2)}
  kitchen: )yaml";
  return tumult::World({.text = text + work, .plugin_folders = {support::test_plugins()}});
}

tumult::World decaying_crowd() {
  return hungry_crowd("{decay: {hunger: 0.01, energy: 0.01, filth: 0.01, bladder: 0.01, boredom: 0.01, health: 0.01}}");
}

void boundary_through_plugin(benchmark::State& state) {
  const tumult::World world = decaying_crowd();
  for ([[maybe_unused]] auto each : state) world.step();
}

void boundary_plain(benchmark::State& state) {
  const tumult::World world = decaying_crowd();
  std::vector<std::span<float>> needs;
  needs.reserve(six_needs.size());
  for (const char* name : six_needs) needs.push_back(world.column<float>("agents", name).all());
  for ([[maybe_unused]] auto each : state) {
    for (const std::span<float> need : needs) {
      for (float& level : need) level = std::min(level + 0.01F, 100.0F);
    }
    benchmark::ClobberMemory();
  }
}

/// Every contender reads the same columns, and must give Tumult's answers.
struct HungerTest {
  tumult::World world = hungry_crowd("{condition: hunger > 70*(1-0.3*(hunger+energy+filth)/300) and not afraid}");
  const float* hunger = world.column<float>("agents", "hunger").all().data();
  const float* energy = world.column<float>("agents", "energy").all().data();
  const float* filth = world.column<float>("agents", "filth").all().data();
  const std::uint8_t* afraid = static_cast<const std::uint8_t*>(world.column<bool>("agents", "afraid").raw()->readable);
  std::vector<std::uint8_t> answers = std::vector<std::uint8_t>(hungry_rows);

  void compare(benchmark::State& state, std::size_t allowed) const {
    world.step();
    const auto results = world.column<bool>("agents", "result").all();
    std::size_t differences = 0;
    for (std::size_t row = 0; row < hungry_rows; ++row) differences += results[row] != (answers[row] != 0) ? 1 : 0;
    if (differences > allowed) state.SkipWithError("the answers differ");
  }
};

void expression_tumult(benchmark::State& state) {
  const HungerTest test;
  for ([[maybe_unused]] auto each : state) test.world.step();
}

void test_natively(const float* hunger, const float* energy, const float* filth, const std::uint8_t* afraid,
                   std::uint8_t* __restrict out) {
  for (std::size_t row = 0; row < hungry_rows; ++row) {
    const bool hungry = hunger[row] > 70 * (1 - 0.3F * (hunger[row] + energy[row] + filth[row]) / 300);
    out[row] = static_cast<std::uint8_t>(hungry) & (afraid[row] ^ 1U);
  }
}

#if defined(__x86_64__) && defined(__GNUC__)
/// The plugin uses the widest vectors that the processor has, so the baseline does too.
template <class... Columns>
[[gnu::target("avx2"), gnu::flatten]] void test_with_avx2(Columns... columns) {
  test_natively(columns...);
}
template <class... Columns>
[[gnu::target("avx512bw"), gnu::flatten]] void test_with_avx512(Columns... columns) {
  test_natively(columns...);
}
decltype(&test_natively) fastest_native() {
  if (__builtin_cpu_supports("avx512bw")) return test_with_avx512;
  if (__builtin_cpu_supports("avx2")) return test_with_avx2;
  return test_natively;
}
#else
auto* fastest_native() { return test_natively; }
#endif

void expression_native(benchmark::State& state) {
  HungerTest test;
  auto* const run = fastest_native();
  for ([[maybe_unused]] auto each : state) {
    run(test.hunger, test.energy, test.filth, test.afraid, test.answers.data());
    benchmark::ClobberMemory();
  }
  test.compare(state, 0);
}

void expression_muparser(benchmark::State& state) {
  HungerTest test;
  double hunger = 0;
  double energy = 0;
  double filth = 0;
  double afraid = 0;
  mu::Parser parser;
  parser.DefineVar("hunger", &hunger);
  parser.DefineVar("energy", &energy);
  parser.DefineVar("filth", &filth);
  parser.DefineVar("afraid", &afraid);
  parser.SetExpr("hunger > 70*(1-0.3*(hunger+energy+filth)/300) && afraid == 0");
  for ([[maybe_unused]] auto each : state) {
    for (std::size_t row = 0; row < hungry_rows; ++row) {
      hunger = test.hunger[row];
      energy = test.energy[row];
      filth = test.filth[row];
      afraid = test.afraid[row];
      test.answers[row] = parser.Eval() != 0 ? 1 : 0;
    }
  }
  // It works in 64 bits, so a row on the very edge may fall the other way.
  test.compare(state, 2);
}

BENCHMARK(boundary_through_plugin)->Name("boundary/tumult")->Unit(benchmark::kMicrosecond);
BENCHMARK(boundary_plain)->Name("boundary/plain")->Unit(benchmark::kMicrosecond);
BENCHMARK(expression_tumult)->Name("expression/tumult")->Unit(benchmark::kMicrosecond);
BENCHMARK(expression_native)->Name("expression/native")->Unit(benchmark::kMicrosecond);
BENCHMARK(expression_muparser)->Name("expression/muparser")->Unit(benchmark::kMicrosecond);

}  // namespace
