// A tick in the steady state allocates nothing. This program has its own malloc, which counts.
//
// The steady state is one in which nothing grows past its earlier peak. To have that in any scenario, a stretch of
// ticks is run from a save, twice to reach its peaks, since a load exchanges two sets of buffers, and a third time to
// be counted. No tick of the stretch is left out: not the first after the load, nor those with events or commands.
// Nobody listens meanwhile, as plugins do allocate to word some records.
#include <dlfcn.h>
#include <execinfo.h>
#include <gtest/gtest.h>

#include <atomic>
#include <cerrno>
#include <sstream>
#include <tumult/plugin.hpp>

#include "sdk/shooter/shooter.hpp"
#include "support/scenarios.hpp"

namespace {

std::atomic<bool> counting = false;
std::atomic<std::uint64_t> allocations = 0;
std::array<void*, 24> first_stack;

void note_allocation() {
  if (counting && allocations++ == 0) backtrace(first_stack.data(), first_stack.size());
}

}  // namespace

// operator new calls these too.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" {
void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);
void* __libc_realloc(void*, std::size_t);
void* __libc_memalign(std::size_t, std::size_t);

TUMULT_EXPORT void* malloc(std::size_t bytes) noexcept {
  note_allocation();
  return __libc_malloc(bytes);
}
TUMULT_EXPORT void* calloc(std::size_t count, std::size_t bytes) noexcept {
  note_allocation();
  return __libc_calloc(count, bytes);
}
TUMULT_EXPORT void* realloc(void* memory, std::size_t bytes) noexcept {
  note_allocation();
  return __libc_realloc(memory, bytes);
}
TUMULT_EXPORT void* aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
  note_allocation();
  return __libc_memalign(alignment, bytes);
}
TUMULT_EXPORT int posix_memalign(void** memory, std::size_t alignment, std::size_t bytes) noexcept {
  *memory = aligned_alloc(alignment, bytes);
  return *memory != nullptr ? 0 : ENOMEM;
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

namespace {

/// Says how often `run()` allocates, and where first; or nothing if it never does.
template <class Run>
std::string allocations_in(Run&& run) {
  backtrace(first_stack.data(), 1);  // Its first call loads a library.
  first_stack = {};
  allocations = 0;
  counting = true;
  run();
  counting = false;
  if (allocations == 0) return {};
  std::ostringstream report;
  report << allocations << " allocations; `addr2line -Cfe` names the frames of the first:" << std::hex;
  for (void* frame : first_stack) {
    Dl_info library{};
    if (dladdr(frame, &library) == 0) continue;
    report << "\n  " << library.dli_fname << " 0x"
           << static_cast<char*>(frame) - static_cast<char*>(library.dli_fbase) - 1;
  }
  return report.str();
}

template <class Run>
void expect_steady(const tumult::World& world, Run&& run) {
  const std::string save(world.save());
  for (int rehearsal = 0; rehearsal < 2; ++rehearsal) {
    run();
    world.load(save);
  }
  const std::string report = allocations_in(run);
  EXPECT_TRUE(report.empty()) << report;
}

// With one thread this flag only spares a debug build its checks of access, which allocate.
constexpr std::uint32_t unchecked = TUMULT_EAGER_THREADS;

TEST(Counter, SeesWhatTheKernelAllocates) {
  const tumult::World world(tumult::Options{.text = shooter::scenario, .flags = unchecked});
  const char* const many = R"({"table": "agents", "count": 5000})";
  EXPECT_NE(allocations_in([&] { tumult_command(world.raw(), "world.spawn", many, nullptr); }), "");
}

class Steady : public testing::TestWithParam<std::string> {};

TEST_P(Steady, NoTickAllocates) {
  const tumult::World world(tumult::Options{.scenario = GetParam(), .flags = unchecked});
  const std::uint64_t ticks = support::affordable_ticks(world.call("describe"));
  expect_steady(world, [&] { world.step(ticks); });
}

INSTANTIATE_TEST_SUITE_P(Shipped, Steady, testing::ValuesIn(support::shipped_scenarios()), support::ScenarioName());

TEST(Game, AFrameWithCommitsAndCommandsAllocatesNothing) {
  const tumult::World world(tumult::Options{.text = shooter::scenario, .flags = unchecked});
  const shooter::Game game(world);
  expect_steady(world, [&] {
    for (int frame = 0; frame < 120; ++frame) {
      game.frame();
      const tumult_value* result = nullptr;
      const char* const order = R"({"table": "agents", "ids": ["Player"], "columns": {"visibility": [0.75]}})";
      tumult::succeed(tumult_command_value(world.raw(), "world.write", order, &result));
    }
  });
}

TEST(Game, ReadingRecordsAsValuesAllocatesNothing) {
  const tumult::World world(tumult::Options{.text = shooter::scenario, .flags = unchecked});
  const shooter::Game game(world);
  const std::string save(world.save());
  world.subscribe("");
  std::size_t records = 0;
  std::string report;
  for (int run = 0; run < 3; ++run) {
    world.load(save);
    for (int frame = 0; frame < 40; ++frame) game.frame();
    report = allocations_in([&] {
      for (records = 0; world.next_record();) ++records;
    });
  }
  EXPECT_TRUE(report.empty()) << report;
  EXPECT_GT(records, 300U);
}

TEST(Threads, HandingOutChunksAllocatesNothing) {
  const char* const crowd = "plugins: {tables: {tables: {t: {columns: {n: 0}, rows: [{count: 9000}]}}}, counter: {}}";
  static constexpr tumult_plugin counter{
      sizeof(counter), TUMULT_ABI_VERSION, "counter", "", "tables", [](tumult_call* call) {
        return tumult::guard(call, [call] {
          const tumult::Setup setup(call->scope);
          const auto cells = setup.write<float>("t", "n");
          setup.system({.name = "count", .table = setup.rows_of("t"), .chunk = 256}, [cells](tumult::Call& chunk) {
            for (float& cell : chunk.mine(cells)) ++cell;
          });
        });
      }};
  const tumult::World world(tumult::Options{.text = crowd, .threads = 4, .flags = unchecked, .plugins = {&counter}});
  expect_steady(world, [&] { world.step(200); });
  EXPECT_EQ(world.column<float>("t", "n")[8999], 200);
}

}  // namespace
