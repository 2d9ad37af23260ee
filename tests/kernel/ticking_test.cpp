#if defined(__x86_64__) && defined(__GNUC__)
#include <cpuid.h>
#endif

#include <cfenv>
#include <cmath>
#include <filesystem>
#include <tumult/checks.hpp>
#include <tumult/math.hpp>
#include <tumult/services/expressions.hpp>

#include "kernel/hosted.hpp"

namespace kernel_tests {
namespace {

std::string failure_of(const World& world) {
  return refusal([&] { world.step(10); });
}

TEST(Ticking, SystemsRunByPhaseThenAfterThenName) {
  Stage world(
      from_text("plugins: {sketch: {systems: {d: {}, a: {after: c absent}, z: {phase: 0}, c: {}, b: {phase: 6}}}}"));
  world.step();
  std::string order;
  for (const Value record : world.records("sketch.ran")) order += record["system"].text();
  EXPECT_EQ(order, "zcadb");
}

TEST(Ticking, AnOrderThatCannotBeIsAnError) {
  EXPECT_THAT(errors_in("plugins: {sketch: {systems: {a: {after: b}, b: {after: a}}}}"), HasSubstr("is to run after"));
  EXPECT_THAT(errors_in("plugins: {sketch: {systems: {a: {after: b}, b: {phase: 5}}}}"), HasSubstr("in a later phase"));
}

TEST(Ticking, StateAndRecordsAreTheSameOnAnyNumberOfThreads) {
  const auto run = [](std::uint32_t threads) {
    Options options = from_text("plugins: {colony: {ants: 300}}");
    options.threads = threads;
    options.flags = TUMULT_EAGER_THREADS;
    const World world(options);
    const Document answer = world.call("step", R"({"ticks": 60})");
    EXPECT_GT(answer["records"].size(), 300);
    return json_of(answer) + world.hash();
  };
  EXPECT_EQ(run(1), run(2));
  EXPECT_EQ(run(1), run(8));
}

#ifdef __linux__  // It counts the threads in /proc.
TEST(Ticking, ASmallWorldStartsNoThread) {
  const auto threads = [] { return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}); };
  const auto before = threads();
  Options options = from_text("plugins: {colony: {ants: 8}, sketch: {systems: {a: {}, b: {}}}}");
  options.threads = 4;
  const World world(options);
  world.step(30);
  EXPECT_EQ(threads(), before);
}
#endif

TEST(Ticking, MessagesAreSeenForOneTickInOrderOfSender) {
  const Stage world(from_text("plugins: {colony: {ants: 300}}"));
  world.step(30);
  const auto senders = world.column<Id>("finds", "sender").all();
  EXPECT_GT(senders.size(), 20);
  EXPECT_TRUE(std::adjacent_find(senders.begin(), senders.end(), std::greater_equal<>()) == senders.end());
}

TEST(Ticking, ASystemThatWouldSleepThroughItsMessagesIsWarnedOf) {
  EXPECT_THAT(World(from_text(unruly("doze"))).warnings(),
              HasSubstr("`doze` has a period, so it misses most messages of `post`"));
  EXPECT_EQ(World(from_text(unruly("none"))).warnings(), "");
}

TEST(Ticking, ChildRowsGoWithTheirOwner) {
  const Stage world(from_text(colony));
  world.step(50);
  EXPECT_EQ(world.table("trails").rows(), world.table("ants").rows());
  for (const Id owner : world.column<Id>("trails", "owner").all())
    EXPECT_NE(world.table("ants").row(owner), tumult::no_row);
}

TEST(Ticking, TheJournalListsTheLatestChangesOfRows) {
  const Stage world(from_text(colony));
  const tumult_table& ants = *world.table("ants").raw();
  const std::uint64_t seen = ants.changes;
  const Id ant = world.spawn("ants");
  world.call("world.remove", R"({"table": "ants", "ids": [)" + tumult::Json().value(ant).text() + "]}");
  ASSERT_EQ(ants.changes - seen, 2);
  const auto latest = std::span(ants.journal, ants.journal_count).last(2);
  EXPECT_TRUE(Id{latest[0].id} == ant && latest[0].added == 1 && Id{latest[1].id} == ant && latest[1].added == 0);
}

TEST(Ticking, TheSeedDecidesTheRun) {
  const auto energies = [](const std::string& seed) {
    const World world(from_text(colony, {"seed=" + seed}));
    world.step(3);
    return cells_of(world, "ants");
  };
  EXPECT_EQ(energies("1"), energies("1"));
  EXPECT_NE(energies("1"), energies("2"));
}

TEST(Ticking, FramesCarryOverWhatIsLeftOfATick) {
  for (const int rate : {30, 60, 144, 7}) {
    const World world(from_text("tick: 100ms"));
    for (int frame = 0; frame < 100 * rate; ++frame) world.advance(1.0 / rate);
    EXPECT_EQ(world.tick(), 1000) << rate;
  }
  EXPECT_THAT(refusal([] { World(from_text("{}")).advance(std::nan("")); }), HasSubstr("only forward"));
}

TEST(Ticking, UndeclaredAccessIsCaught) {
  EXPECT_THAT(failure_of(Stage(from_text(unruly("read")))), HasSubstr("undeclared read of tally.count"));
  EXPECT_THAT(failure_of(Stage(from_text(unruly("write")))), HasSubstr("undeclared write of tally.count"));
  EXPECT_THAT(failure_of(Stage(from_text(unruly("spawn")))),
              HasSubstr("undeclared spawning or removing of rows in `things`"));
}

TEST(Ticking, HalfATickIsNeverSavedOrPublishedAndALoadRecovers) {
  Stage world(from_text("plugins: {unruly: {fault: throw}, sketch: {systems: {a: {phase: 0}}}}"));
  const std::string start(world.save());
  EXPECT_EQ(failure_of(world), "plugin `unruly`, system `misbehave`, tick 3: the bolts sheared");
  EXPECT_EQ(world.records("sketch.ran").size(), 3);
  EXPECT_THAT(refusal([&] { world.save(); }), HasSubstr("the bolts sheared"));
  EXPECT_EQ(tumult_step(world.raw(), 1), TUMULT_FAILED);
  world.load(start);
  world.step(2);
  EXPECT_EQ(world.get<double>("tally", "count"), 2);
}

TEST(Ticking, AFailureInAFunctionNamesItBesideTheSystemThatCalledIt) {
  Game game{[](tumult::Setup& setup) {
    tumult::provide_function<double>(setup, {"heat", ""},
                                     [](Call&, std::span<const Row>, double*) { throw tumult::Error("no such plot"); });
  }};
  const World world(game.options("plugins: {tables: {globals: {g: {x: 0}}, rules: {r: {do: g.x = heat()}}}}"));
  EXPECT_EQ(failure_of(world), "plugin `tables`, system `rules.r`, tick 0: no such plot, in the function `heat`");
}

TEST(Ticking, TheHostsRoundingModeNeitherMattersNorChanges) {
  const auto hash = [] {
    const World world(from_text(colony));
    world.step(20);
    return world.hash();
  };
  const std::string usual = hash();
  std::fesetround(FE_UPWARD);
  const std::string upward = hash();
  volatile float one = 1;
  volatile const float sum = one + 1e-20F;
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(upward, usual);
  EXPECT_GT(sum, 1);
}

#if defined(__x86_64__) && defined(__GNUC__)
TEST(Ticking, NoCallLeavesTheWideRegistersInUseToSlowTheGame) {
  std::array<unsigned, 4> features{};
  __get_cpuid_count(0xD, 1, &features[0], &features[1], &features[2], &features[3]);
  if ((features[0] & 4U) == 0) GTEST_SKIP() << "this processor cannot say which registers are in use";
  const auto upper_halves = [] {
    unsigned in_use = 0;
    asm volatile("xgetbv" : "=a"(in_use) : "c"(1) : "edx");
    return in_use & 0x44U;
  };
  const World world({.scenario = "city/street"});
  EXPECT_EQ(upper_halves(), 0);
  world.step(5);
  EXPECT_EQ(upper_halves(), 0);
  const std::string_view save = world.save();
  EXPECT_EQ(upper_halves(), 0);
  world.load(save);
  EXPECT_EQ(upper_halves(), 0);
}
#endif

TEST(Ticking, ChunksGrowOnlyInATableThatStillFillsSix) {
  for (const auto& [rows, expected] : {std::pair(110, 10), {120, 20}, {1000, 40}}) {
    Row longest = 0;
    Row total = 0;
    Game game{[&](tumult::Setup& setup) {
      setup.system({.name = "count", .table = setup.table("things", ""), .chunk = 10, .largest_chunk = 50},
                   [&](Call& call) {
                     longest = std::max(longest, call.end() - call.begin());
                     total += call.end() - call.begin();
                   });
    }};
    const World world(game.options("{}", TUMULT_EAGER_THREADS));
    world.call("world.spawn", tumult::join(R"({"table": "things", "count": )", std::to_string(rows), "}"));
    world.step();
    EXPECT_EQ(longest, expected);
    EXPECT_EQ(total, rows);
  }
}

TEST(Ticking, TheChecksPassASoundPluginAndNameWhatAnUnsoundOneHides) {
  EXPECT_NO_THROW(tumult::checks::saves(from_text(colony), 100, 10));
  EXPECT_NO_THROW(tumult::checks::two_worlds(from_text(colony), 100));
  EXPECT_THAT([] { tumult::checks::saves(from_text(unruly("hidden")), 20, 2); },
              testing::ThrowsMessage<tumult::Error>(HasSubstr("differs in tally.count")));
  EXPECT_THROW(tumult::checks::two_worlds(from_text(unruly("global")), 5), tumult::Error);
}

TEST(Math, AgreesWithLibmToThirteenDigits) {
  for (int step = -2000; step <= 2000; ++step) {
    const double x = step * 0.0371;
    EXPECT_NEAR(tumult::math::exp(x) / std::exp(x), 1, 1e-13);
    EXPECT_NEAR(tumult::math::log(std::exp(x)), x, 1e-13);
    EXPECT_NEAR(tumult::math::sin(x), std::sin(x), 1e-13);
    EXPECT_NEAR(tumult::math::cos(x), std::cos(x), 1e-13);
    EXPECT_NEAR(tumult::math::pow(1.5, x) / std::pow(1.5, x), 1, 1e-13);
  }
  EXPECT_EQ(tumult::math::pow(-3, 3), -27);
}

}  // namespace
}  // namespace kernel_tests
