// `tumult calibrate`, on a game whose true effects are known and whose declared ones are wrong.
#include <gmock/gmock.h>

#include <tumult/host.hpp>

#include "support/program.hpp"

namespace {

constexpr const char* kitchen_game = R"yaml(
tick: 10s
duration: 2h
plugins:
  tables:
    globals: {kitchen: {heat: 0, smoke: 0, embers: 0}}
    rules:
      cool: {do: "kitchen.heat = max(0, kitchen.heat * 0.995 + normal(0, 0.1)); kitchen.smoke *= 0.995"}
  formula:
    Heat: {value: kitchen.heat, scale: 20, range: [0]}
    Smoke: {value: kitchen.smoke, scale: 20, range: [0]}
  director: {policy: random, gap: [6min, 12min]}
  events:
    Blaze: {chaos: {Heat: 20}, start: kitchen.heat += 40; kitchen.smoke += 15}
    Smoulder: {chaos: {Heat: 30, Smoke: 30}, duration: 2min, end: kitchen.smoke += 20}
    "Öffnen: 1": {chaos: {Smoke: -5}, start: "kitchen.smoke = max(0, kitchen.smoke - 10)"}
    Rekindle: {chaos: {Heat: 7}, if: kitchen.embers > 0, start: kitchen.heat += 1 / kitchen.embers}
)yaml";

class Calibrate : public testing::Test {
 protected:
  support::Ran calibrate(std::vector<std::string> more) const {
    more.insert(more.begin(), {"calibrate", game_, "--out", scratch_.path("found.yaml")});
    return support::run_tumult(more);
  }

  /// An event's chaos once the calibration is included.
  double corrected(const std::string& event, const std::string& metric) const {
    const tumult::World world({.scenario = scratch_.write("both.yaml", "include: [game.yaml, found.yaml]")});
    return world.call("event.list")[event]["chaos"][metric].number();
  }

  std::string record(const std::string& seed) const {
    support::run_tumult({"run", game_, "--json", "--seed", seed, "--until", "6h", "--record", scratch_.path(seed)});
    return scratch_.path(seed);
  }

  support::Scratch scratch_;
  std::string game_ = scratch_.write("game.yaml", kitchen_game);
};

TEST_F(Calibrate, ForkingFindsSizesSideEffectsDelaysAndWhatIsNotThere) {
  const support::Ran ran = calibrate({"--seeds", "1..4"});
  ASSERT_EQ(ran.status, 0) << ran.errors;
  EXPECT_NEAR(corrected("Blaze", "Heat"), 40, 1);
  EXPECT_NEAR(corrected("Blaze", "Smoke"), 15, 0.5);
  EXPECT_NEAR(corrected("Smoulder", "Smoke"), 20, 0.5);
  EXPECT_EQ(corrected("Smoulder", "Heat"), 0);
}

TEST_F(Calibrate, ThinEvidenceLeavesADeclaredEffectAlone) {
  const support::Ran ran =
      calibrate({"--seeds", "1", "--set", "plugins.formula.Heat.range=[-1e6]", "--set", "plugins.tables.rules=null",
                 "--set", "plugins.events.Blaze.start=kitchen.heat += normal(20, 2000)"});
  EXPECT_THAT(ran.out, testing::ContainsRegex("Blaze.*too few seeds to tell"));
  EXPECT_EQ(corrected("Blaze", "Heat"), 20);
}

TEST_F(Calibrate, HelpIsMeasuredWhenItIsNeeded) {
  calibrate({"--seeds", "1..4"});
  EXPECT_NEAR(corrected("Öffnen: 1", "Smoke"), -10, 0.5);
}

TEST_F(Calibrate, AnEventWhoseConditionNeverHoldsIsLeftAsDeclared) {
  EXPECT_THAT(calibrate({"--seeds", "1"}).out, testing::ContainsRegex("Rekindle +0 +never started"));
  EXPECT_EQ(corrected("Rekindle", "Heat"), 7);
}

TEST_F(Calibrate, TheNumberOfJobsChangesNothing) {
  EXPECT_EQ(calibrate({"--seeds", "1..4", "--jobs", "1"}).out, calibrate({"--seeds", "1..4", "--jobs", "4"}).out);
}

TEST_F(Calibrate, RecordingsTeachTheSameEffects) {
  const support::Ran ran = calibrate({"--from", record("1"), "--from", record("2")});
  ASSERT_EQ(ran.status, 0) << ran.errors;
  EXPECT_NEAR(corrected("Blaze", "Heat"), 40, 4);
  EXPECT_NEAR(corrected("Blaze", "Smoke"), 15, 3);
  EXPECT_NEAR(corrected("Smoulder", "Smoke"), 20, 4);
  EXPECT_NEAR(corrected("Smoulder", "Heat"), 0, 4);
  EXPECT_EQ(corrected("Rekindle", "Heat"), 7);
}

TEST_F(Calibrate, NeverOverwritesAFileThatItDidNotWrite) {
  scratch_.write("found.yaml", "# My notes");
  EXPECT_EQ(calibrate({}).status, 2);
  EXPECT_EQ(scratch_.read("found.yaml"), "# My notes");
}

TEST_F(Calibrate, SaysWhatItNeedsWhenItCannotWork) {
  EXPECT_THAT(calibrate({"--from", game_}).errors, testing::HasSubstr("not a Tumult recording"));
  EXPECT_THAT(calibrate({"--from", record("1"), "--set", "plugins.director.every=1min"}).errors,
              testing::HasSubstr("every 30 s"));
  scratch_.write("game.yaml", "duration: 1h\nplugins: {tables: {}}");
  EXPECT_THAT(calibrate({}).errors, testing::HasSubstr("no `events`"));
  scratch_.write("game.yaml",
                 "tick: 30s\nduration: 1h\nplugins: {director: {stand_in: true, metrics: {Heat: {from: host}}}, "
                 "events: {Blaze: {chaos: {Heat: 1}}}}");
  EXPECT_THAT(calibrate({}).errors, testing::HasSubstr("--from"));
  EXPECT_THAT(calibrate({"--from", record("1")}).errors, testing::HasSubstr("stand-in"));
}

}  // namespace
