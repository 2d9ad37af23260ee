// A fault spoils one row's one step, and nothing else.
#include <gmock/gmock.h>

#include <string>
#include <tumult/testing.hpp>
#include <vector>

namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using tumult::join;

/// Three rows, of which the second has a zero, and a rule for them.
std::string with_a_zero(const std::string& rule) {
  return join(R"(
plugins:
  tables:
    globals: {g: {total: 0}}
    tables:
      crew:
        columns: {n: 0, team: i32, a: 7, b: 7, word: symbol, spot: vec2}
        rows: [{n: 1, team: 1}, {n: 0, team: 2}, {n: 4, team: 2}]
    rules: {r: {table: crew, )",
              rule, "}}");
}

struct AfterOneTick {
  tumult::World world;

  explicit AfterOneTick(const std::string& rule) : world({.text = with_a_zero(rule), .flags = TUMULT_CHECK_ACCESS}) {
    world.subscribe("fault");
    world.step();
  }
  template <class T = float>
  std::vector<T> cells(const char* column, const char* table = "crew") const {
    const auto all = world.column<T>(table, column).all();
    return {all.begin(), all.end()};
  }
};

TEST(ContainedFaults, OnlyThatRowsStatementIsSkipped) {
  const AfterOneTick run("do: a = 8 / n; b = 1");
  EXPECT_THAT(run.cells("a"), ElementsAre(8, 7, 2));
  EXPECT_THAT(run.cells("b"), ElementsAre(1, 1, 1));
  const auto records = run.world.poll();
  ASSERT_EQ(records.size(), 1);
  EXPECT_THAT(std::string(records[0]["text"].text()), HasSubstr("`a = 8 / n; b = 1` divides by zero"));
}

TEST(ContainedFaults, AConditionIsFalseEvenIfNegated) {
  EXPECT_THAT(AfterOneTick("if: 8 / n > 0, do: a = 1").cells("a"), ElementsAre(1, 7, 1));
  EXPECT_THAT(AfterOneTick("if: not log(n) > 9, do: a = 1").cells("a"), ElementsAre(1, 7, 1));
}

TEST(ContainedFaults, AStatementThatUsesAMissingValueIsSkippedToo) {
  const AfterOneTick run(R"(do: "x := 8 / n; y := x + 1; a = y; b = n > 0 ? x : 3")");
  EXPECT_THAT(run.cells("a"), ElementsAre(9, 7, 3));
  EXPECT_THAT(run.cells("b"), ElementsAre(8, 3, 2));
}

TEST(ContainedFaults, ANameKeepsItsValueWhereAStatementThatSetsItAgainIsSkipped) {
  EXPECT_THAT(AfterOneTick(R"(do: "x := 5; x = 8 / n; a = x")").cells("a"), ElementsAre(8, 5, 2));
  EXPECT_THAT(AfterOneTick(R"(do: "x := 1; x += 8 / n; x += 1; a = x")").cells("a"), ElementsAre(10, 2, 4));
  EXPECT_THAT(AfterOneTick(R"(do: "x := 5; x = 1 / g.total; a = x")").cells("a"), ElementsAre(5, 5, 5));
  EXPECT_THAT(AfterOneTick(R"(do: "x := 4 / n; x = 8 / n; a = x")").cells("a"), ElementsAre(8, 7, 2));
  const AfterOneTick chained(R"(do: "x := 5; b = x = 8 / n; a = x")");
  EXPECT_THAT(chained.cells("a"), ElementsAre(8, 5, 2));
  EXPECT_THAT(chained.cells("b"), ElementsAre(8, 7, 2));
}

TEST(ContainedFaults, OtherRowsStillAddToASharedCell) {
  EXPECT_THAT(AfterOneTick("do: g.total += 8 / n").cells<double>("total", "g"), ElementsAre(10));
}

TEST(ContainedFaults, NoLaneOfAVectorIsStoredIfOneIsBad) {
  using tumult::Vec2;
  EXPECT_THAT(AfterOneTick(R"x(do: "spot = vec(5, n > 0 ? 1 : sqrt(n - 1))")x").cells<Vec2>("spot"),
              ElementsAre(Vec2{5, 1}, Vec2{0, 0}, Vec2{5, 1}));
}

TEST(ContainedFaults, AValueThatAllRowsShareSpoilsOnlyThoseThatUseIt) {
  EXPECT_THAT(AfterOneTick(R"(do: "a = n > 2 ? 1 / g.total : 1")").cells("a"), ElementsAre(1, 1, 7));
}

TEST(ContainedFaults, ARowInsideAnAggregateSpoilsOnlyItsGroup) {
  EXPECT_THAT(AfterOneTick(R"x(do: "a = sum(crew, 8 / n, team == self.team)")x").cells("a"), ElementsAre(8, 7, 7));
  EXPECT_THAT(AfterOneTick(R"x(do: "a = sum(crew, 8 / n, n >= self.n)")x").cells("a"), ElementsAre(10, 7, 2));
}

TEST(ContainedFaults, ATextIsNotMadeFromABadNumber) {
  using tumult::symbol;
  EXPECT_THAT(AfterOneTick("do: word = 'x' .. 8 / n").cells<tumult::Symbol>("word"),
              ElementsAre(symbol("x8"), symbol(""), symbol("x2")));
}

TEST(ContainedFaults, ManyRowsFaultAlikeOnAnyNumberOfThreads) {
  const std::string text = R"yaml(
plugins:
  tables:
    tables: {crowd: {columns: {n: 0, out: 7}, rows: [{count: 5000, n: "random_int(0, 3)"}]}}
    rules: {r: {table: crowd, if: 1 / (n - 3) < 0, do: out = 6 / n}})yaml";
  const auto run_on = [&](std::uint32_t threads) {
    const tumult::World world({.text = text, .threads = threads, .flags = TUMULT_EAGER_THREADS});
    world.subscribe("fault");
    world.step(2);
    const auto n = world.column<float>("crowd", "n").all();
    const auto out = world.column<float>("crowd", "out").all();
    for (std::size_t row = 0; row < n.size(); ++row) EXPECT_EQ(out[row], n[row] == 0 || n[row] == 3 ? 7 : 6 / n[row]);
    std::string told;
    for (const tumult::Document& record : world.poll()) told += tumult::Json().value(tumult::Value(record)).text();
    return std::pair(world.hash(), told);
  };
  EXPECT_EQ(run_on(1), run_on(4));
}

}  // namespace
