// Metrics written as expressions.
#include "support/directed.hpp"

namespace {

using support::Directed;
using namespace testing;

constexpr const char* crew = "tables: {tables: {crew: {columns: {anger: 5}, rows: [{count: 4}]}}}, ";

TEST(Formula, MeasuresTheWorldOnItsDirectorsRow) {
  const Directed world({.director = "players: count(crew)",
                        .plugins = tumult::join(crew, R"(formula: {Unrest: "sum(crew, anger) + players"})")});
  world.calm();
  EXPECT_EQ(world.get<double>("directors", "Unrest"), 24);
}

TEST(Formula, InstancesThatMeasureTheSameChaosAddUpWithTheirRanges) {
  const Directed world(
      {.beats = "Attack: {goal: {Mess: 31}}",
       .plugins = "formula: [{Mess: {value: 2, range: [0, 10]}}, {Mess: {value: 3, range: [0, 20]}}]"});
  world.calm();
  EXPECT_EQ(world.get<double>("directors", "Mess"), 5);
  EXPECT_THAT(world.warnings(), HasSubstr("never above 30"));
}

TEST(Formula, AmountsThatWouldOverflowAScoreStopTheRunAtTheirPlace) {
  const auto fault = [](const support::Direction& direction) {
    return tumult::testing::refusal([&] {
      const Directed world(direction);
      world.calm();
      world.call("director.force", R"({"event": "Flood"})");
    });
  };
  EXPECT_THAT(fault({.plugins = "formula: {Mess: 1e300 * (tick + 1)}"}), HasSubstr("scenario:6:18: `Mess` comes to"));
  EXPECT_THAT(fault({.beats = "Attack: {goal: {Hostile: 1e300 * (tick + 1)}}"}), HasSubstr("5:18: `goal` comes to"));
  EXPECT_THAT(fault({.events = "Flood: {chaos: {Hostile: 1}, size: 1e300}"}), HasSubstr("4:11: `size` comes to"));
}

TEST(Formula, AnUnknownNameIsAnErrorAtLoad) {
  EXPECT_THAT(support::errors_of({.plugins = tumult::join(crew, R"*(formula: {Unrest: "sum(crew, angr)"})*")}),
              HasSubstr("anger"));
}

}  // namespace
