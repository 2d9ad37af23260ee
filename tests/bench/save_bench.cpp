// Saving and loading 100,000 rows of 200 bytes, checksum included, beside copying that many bytes.
#include <benchmark/benchmark.h>

#include <cstring>
#include <tumult/host.hpp>

namespace {

constexpr std::size_t saved_rows = 100'000;
constexpr std::size_t saved_row_bytes = 200;

tumult::World world_to_save() {
  std::string columns;
  for (std::size_t column = 0; column < saved_row_bytes / sizeof(float); ++column) {
    columns += tumult::join("c", std::to_string(column), ": ", std::to_string(column), ", ");
  }
  return tumult::World(
      tumult::Options{.text = tumult::join("plugins: {tables: {tables: {things: {columns: {", columns,
                                           "}, rows: [{count: ", std::to_string(saved_rows), "}]}}}}")});
}

void save_with_tumult(benchmark::State& state) {
  const tumult::World world = world_to_save();
  world.save();
  for ([[maybe_unused]] auto turn : state) benchmark::DoNotOptimize(world.save());
}

void load_with_tumult(benchmark::State& state) {
  const tumult::World world = world_to_save();
  const std::string save(world.save());
  world.load(save);
  for ([[maybe_unused]] auto turn : state) world.load(save);
}

void copy_the_bytes(benchmark::State& state) {
  const std::vector<char> from(saved_rows * saved_row_bytes, 1);
  std::vector<char> to(from.size(), 2);
  for ([[maybe_unused]] auto turn : state) {
    std::memcpy(to.data(), from.data(), from.size());
    benchmark::DoNotOptimize(to.data());
    benchmark::ClobberMemory();
  }
}

BENCHMARK(save_with_tumult)->Name("save/tumult");
BENCHMARK(copy_the_bytes)->Name("save/memcpy");
BENCHMARK(load_with_tumult)->Name("load/tumult");
BENCHMARK(copy_the_bytes)->Name("load/memcpy");

}  // namespace
