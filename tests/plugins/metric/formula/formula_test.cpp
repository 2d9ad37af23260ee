// Metrics written as expressions.
#include <map>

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

TEST(Formula, ThatNamesOtherMetricsSeesThisMeasurementOfThemAndItsOwnLast) {
  const Directed world({.metrics = "Hostile: {from: host}, Both: {sum: [Hostile, Zeal]}",
                        .plugins = "formula: {Alarm: self.Both * 2, Zeal: 'sum(directors, Heat) + 1', Heat: Hostile * "
                                   "10, Tally: Tally + Zeal}"});
  world.hold(R"("Hostile":3)");
  EXPECT_EQ(world.get<double>("directors", "Alarm"), 68);
  world.hold(R"("Hostile":1)");
  EXPECT_EQ(world.get<double>("directors", "Alarm"), 24);
  EXPECT_EQ(world.get<double>("directors", "Tally"), 42);
}

TEST(Formula, ThatNamesTheSumOfWhichItIsAPartSeesTheLastOne) {
  for (const std::string sum : {"All", "Whole"}) {
    const Directed world({.metrics = "Hostile: {from: host}, " + sum + ": {sum: [Hostile, Echo]}",
                          .plugins = "formula: {Echo: " + sum + " / 2}"});
    world.hold(R"("Hostile":8)", 2);
    EXPECT_EQ(world.get<double>("directors", sum), 12);
  }
}

TEST(Formula, SeesThePlayersThatTheGameReportsBeforeThoseOfTheSetting) {
  const Directed world({.director = "players: 2", .plugins = "formula: {Crowd: players}"});
  world.call("director.measure", R"({"players":4})");
  world.calm(2);
  EXPECT_EQ(world.get<double>("directors", "Crowd"), 4);
  world.call("director.new_round");
  world.calm();
  EXPECT_EQ(world.get<double>("directors", "Crowd"), 2);
}

TEST(Formula, InstancesThatMeasureTheSameChaosAddUpWithTheirRanges) {
  const Directed world(
      {.beats = "Attack: {goal: {Mess: 31}}",
       .plugins = "formula: [{Mess: {value: 2, range: [0, 10]}}, {Mess: {value: 3, range: [0, 20]}}]"});
  world.calm();
  EXPECT_EQ(world.get<double>("directors", "Mess"), 5);
  EXPECT_THAT(world.warnings(), HasSubstr("never above 30"));
}

TEST(Formula, AmountsThatWouldOverflowAScoreAreFaultsAtTheirPlace) {
  const auto fault = [](const support::Direction& direction) {
    return tumult::testing::refusal([&] { Directed(direction).calm(); });
  };
  EXPECT_THAT(fault({.plugins = "formula: {Mess: 1e300 * (tick + 1)}"}), HasSubstr("scenario:6:18: `1e300"));
  EXPECT_THAT(fault({.beats = "Attack: {goal: {Hostile: 1e300 * (tick + 1)}}"}), HasSubstr("scenario:5:43: `1e300"));
  EXPECT_THAT(fault({.events = "Flood: {chaos: {Hostile: 1}, size: 1e300}"}), HasSubstr("scenario:4:46: `1e300"));
}

TEST(Formula, AFaultSpoilsOneMeasurementGoalOrGateAndTheDirectorGoesOn) {
  const support::Direction direction{
      .events =
          "Rats: {chaos: {Hostile: 60}, if: 1 / players > 0}, Bats: {chaos: {Hostile: 50}, size: 1 / players},"
          "Ants: {chaos: {Hostile: 10}}",
      .beats = "Attack: {goal: {Hostile: 60, Medical: 8 / players}, end_if_any_worse: {Mess: 80 / players}}",
      .plugins = "formula: {Mess: 8 / players}"};
  const tumult::World world({.text = direction.text()});
  world.call("director.measure", R"({"players":2,"chaos":{"Hostile":60}})");
  world.step();
  world.subscribe("");
  world.call("director.measure", R"({"players":0,"chaos":{"Hostile":0}})");
  world.step();
  std::map<std::string, std::vector<std::string>> told;
  for (const auto& record : world.poll()) {
    const std::string topic(record["topic"].text());
    told[topic].push_back(tumult::Json().value(record[topic == "event.start" ? "event" : "goal"]).text());
  }
  EXPECT_EQ(world.column<double>("directors", "Mess").read()[0], 4);
  EXPECT_THAT(told["director.measurement"], ElementsAre(R"({"Hostile":60})"));
  EXPECT_THAT(told["event.start"], ElementsAre(R"("Ants")"));
  EXPECT_THAT(told["story.beat"], IsEmpty());
  EXPECT_THAT(told["fault"], SizeIs(Ge(5)));
}

TEST(Formula, AnUnknownNameIsAnErrorAtLoad) {
  EXPECT_THAT(support::errors_of({.plugins = tumult::join(crew, R"*(formula: {Unrest: "sum(crew, angr)"})*")}),
              HasSubstr("anger"));
}

}  // namespace
