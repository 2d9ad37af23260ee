// Rates, triggers and limits.
#include <gmock/gmock.h>

#include <support/cast.hpp>
#include <support/paths.hpp>

namespace {

using support::Cast;
using testing::HasSubstr;
using tumult::join;

Cast::Play living(const std::string& needs, const std::string& values = "", const std::string& tables = "") {
  return {join("needs: {", needs, "}"), "<AlwaysSuccess/>", join("{name: Ann, ", values, "}"), tables};
}

TEST(Needs, RiseByTheSecondAndFeedEachOtherWhateverTheirOrder) {
  Cast::Play play = living("needs: {early: {rate: hunger}, hunger: {rate: 2, initial: 1}, late: {rate: hunger}}");
  play.tick = "500ms";
  const Cast cast(play);
  cast.step(3);
  EXPECT_EQ(cast.of("Ann", "hunger"), 4);
  EXPECT_EQ(cast.of("Ann", "early"), 3);
  EXPECT_EQ(cast.of("Ann", "late"), 3);
}

TEST(Needs, StayBetweenZeroAndTheLimitAndStandStillInTheDead) {
  const Cast cast(living("needs: {up: {rate: 7, limit: 10}, down: {rate: -7, initial: 10}, slow: {rate: 1}}"));
  cast.step(2);
  cast.give("Ann", "alive", false);
  cast.step(2);
  EXPECT_EQ(cast.of("Ann", "up"), 10);
  EXPECT_EQ(cast.of("Ann", "down"), 0);
  EXPECT_EQ(cast.of("Ann", "slow"), 2);
}

TEST(Needs, TriggersFallAsTheTotalRises) {
  const Cast cast(living("pressure: 0.5, needs: {hunger: {trigger: 80}, filth: {trigger: 200}}", "hunger: 60",
                         R"yaml(outcomes: {trigger: "sum(agents, trigger_of('hunger'))",
                                wanted: "count(agents, wants('hunger') and most_wanted == 'hunger')"})yaml"));
  EXPECT_NEAR(cast.outcomes()["trigger"].number(), 80 * (1 - 0.5 * 0.3), 1e-4);
  EXPECT_EQ(cast.outcomes()["wanted"].number(), 0);
  cast.give("Ann", "filth", 50.0F);
  EXPECT_NEAR(cast.call("needs.inspect", R"({"id": "Ann"})")["bars"].at(0)["mark"].number(), 58, 1e-4);
  EXPECT_EQ(cast.outcomes()["wanted"].number(), 1);
}

TEST(Needs, AreWantedAlikeWhetherManyAgentsAreAskedOrFew) {
  for (const char* share : {"1", "0.3", "0.01"}) {
    const Cast cast({"needs: {needs: {hunger: {}, filth: {limit: 10}}}",
                     join("<Script _while='alarmed' code=\"done = wants('hunger');",
                          "failed = done != (hunger >= trigger_of('hunger'))\"/>"),
                     join("{count: 5000, hunger: random() * 100, filth: random() * 10, alarmed: chance(", share, ")}"),
                     R"yaml(outcomes: {wanted: "sum(agents, done)", wrong: "sum(agents, failed)"})yaml"});
    cast.step();
    EXPECT_GT(cast.outcomes()["wanted"].number(), 5);
    EXPECT_EQ(cast.outcomes()["wrong"].number(), 0);
  }
}

TEST(Needs, AConsequenceFollowsOnceEachTimeTheLimitIsReached) {
  Cast cast(living(
      "needs: {filth: {rate: 60, at_limit: done += 1}, bladder: {rate: 100, at_limit: bladder = 0; failed += 1}}"));
  cast.step(5);
  EXPECT_EQ(cast.of("Ann", "done"), 1);
  EXPECT_EQ(cast.of("Ann", "failed"), 5);
  cast.give("Ann", "filth", 0.0F);
  cast.step(2);
  EXPECT_EQ(cast.of("Ann", "done"), 2);
  EXPECT_EQ(cast.records("needs.limit").size(), 2 + 7);
}

TEST(Needs, CatchUpOverHoursAsIfTheAgentHadLookedAfterItself) {
  const tumult::testing::Stage stage({.text = R"(
plugins:
  absence: {}
  needs:
    pressure: 0
    needs:
      hunger: {rate: 0.01, trigger: 50}
      grime: {rate: 0.001}
      thrill: {rate: (20 - thrill) / 10, initial: 90}
    spots: {Table: {satisfies: {hunger: 5}}})",
                                      .plugin_folders = {support::test_plugins()}});
  stage.spawn("agents");
  stage.call("absence.pass", R"({"for": "8h"})");
  EXPECT_NEAR(stage.get<float>("agents", "hunger"), 288 - 5 * 50.1, 0.02) << "each meal takes ten seconds";
  EXPECT_NEAR(stage.get<float>("agents", "grime"), 28.8, 0.01);
  EXPECT_NEAR(stage.get<float>("agents", "thrill"), 20, 0.01);
}

TEST(Needs, OutOfSightUseUpTheStockAndThenReachTheirLimits) {
  const tumult::testing::Stage stage({.text = R"(
plugins:
  absence: {}
  tables: {globals: {larder: {bread: 12}}}
  needs:
    needs: {hunger: {rate: 0.01, at_limit: alive = false}}
    spots: {Table: {at: [900, 0], range: 5, satisfies: {hunger: 10}, stock: larder.bread}})",
                                      .plugin_folders = {support::test_plugins()}});
  stage.spawn("agents");
  stage.call("absence.pass", R"({"for": "4h"})");
  EXPECT_EQ(stage.get<double>("larder", "bread"), 0);
  EXPECT_TRUE(stage.get<bool>("agents", "alive"));
  stage.call("absence.pass", R"({"for": "4h"})");
  EXPECT_FALSE(stage.get<bool>("agents", "alive"));
}

TEST(Needs, CannotTakeOverAnotherPluginsColumn) {
  EXPECT_THAT(tumult::testing::errors_of("plugins: {senses: {geometry: open}, needs: {needs: {hearing: {rate: 5}}}}"),
              testing::AllOf(HasSubstr("hearing"), HasSubstr("senses")));
}

TEST(Needs, TextsComparedWithTheirNamesAreChecked) {
  const auto errors = [](const char* outcome) {
    return tumult::testing::errors_of(
        living("needs: {hunger: {}}, spots: {Bed: {}}", "", join("outcomes: {a: \"", outcome, "\"}")).text());
  };
  EXPECT_THAT(errors("count(agents, using == 'Bedd')"), HasSubstr("did you mean `Bed`"));
  EXPECT_THAT(errors("count(spots, kind == 'bed')"), HasSubstr("did you mean `Bed`"));
  EXPECT_THAT(errors("count(agents, meeting == 'hungr')"), HasSubstr("did you mean `hunger`"));
  EXPECT_THAT(errors("count(agents, most_wanted == 'hungr')"), HasSubstr("did you mean `hunger`"));
  EXPECT_EQ(errors("count(agents, using == 'Bed' or meeting == '')"), "");
}

TEST(Needs, FaultsAreRefusedAtLoad) {
  const auto fault = [](const std::string& spots, const char* tree = "<Satisfy/>") {
    const std::string needs = join("needs: {needs: {hunger: {}}, spots: {Table: {", spots, "}}}");
    return tumult::testing::errors_of(
        Cast::Play{"map: {grid: '.#'}, " + needs, tree, "", "globals: {ship: {food: 1}}"}.text());
  };
  EXPECT_THAT(fault("satisfies: {hungr: 1}"), HasSubstr("did you mean `hunger`"));
  EXPECT_THAT(fault("stock: ship.fod"), HasSubstr("did you mean `ship.food`"));
  EXPECT_THAT(fault("at: [1.5, 0.5]"), HasSubstr("in a wall"));
  EXPECT_THAT(fault("at: Galley"), HasSubstr("Galley"));
  EXPECT_THAT(fault("", "<Use spot='Tabel'/>"), HasSubstr("did you mean `Table`"));
  EXPECT_THAT(fault("", "<Use spot='Table' portions='2'/>"), HasSubstr("has no portions"));
  EXPECT_THAT(fault("", "<Assist spot='Table'/>"), HasSubstr("no `needs_help`"));
}

}  // namespace
