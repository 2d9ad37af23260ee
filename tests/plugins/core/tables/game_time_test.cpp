// Rules on the calendar's clock.
#include <gmock/gmock.h>

#include <tumult/testing.hpp>

namespace {

using ::testing::HasSubstr;
using tumult::Json;
using tumult::testing::errors_of;
using tumult::testing::Stage;

std::string bakery(const std::string& rules) {
  return R"(
plugins:
  calendar: {start: "2022-05-03 12:00", day_length: 48s}
  tables:
    globals: {g: {days: 0, bread: 0, rats: 0, seconds: 0, rain: 0}}
    tables: {loaves: {columns: {age: 0}}}
    rules:
      )" +
         rules;
}

std::string totals(const Stage& stage) {
  return Json().value(stage.call("world.read", R"({"table": "g"})")["columns"]).text();
}

TEST(GameTime, SkippingGivesWhatWaitingGives) {
  const std::string scenario = bakery(R"(dawn: {every: 1 game day, do: g.days += 1; g.seconds += dt}
      bake: {at: 6am, after: double, do: [g.bread += 1, {spawn: loaves}]}
      double: {at: "06:00", do: g.bread *= 2}
      age: {table: loaves, every: 6 game hours, do: age += 1}
      spoil: {table: loaves, at: 7am, in_turn: true, if: age > 4, do: [g.rats += 1, {remove: self}]})");
  const Stage waited(scenario);
  waited.step(4 * 48 + 4);
  const Stage skipped(scenario);
  skipped.step(2);
  skipped.call("calendar.skip", R"({"for": "96h"})");
  skipped.step(2);
  EXPECT_EQ(waited.get<double>("g", "days"), 5);
  EXPECT_EQ(waited.get<double>("g", "seconds"), 5 * 48);
  EXPECT_EQ(waited.get<double>("g", "bread"), 15);
  EXPECT_EQ(waited.get<double>("g", "rats"), 2);
  EXPECT_EQ(totals(skipped), totals(waited));
}

TEST(GameTime, ARuleInASkipSeesTheMomentAtWhichItWasDue) {
  for (const int days : {2, 100}) {
    const Stage stage(bakery(
        R"(close: {at: "23:59", if: calendar.day == 4 and calendar.month == 5, do: g.days = calendar.hour; g.rats = calendar.days}
      chime: {every: 1 game minute, if: calendar.minute == 5, do: g.bread += 1})"));
    stage.call("calendar.skip", tumult::join(R"({"for": ")", std::to_string(24 * days), R"(h"})"));
    EXPECT_EQ(stage.get<double>("g", "days"), 23);
    EXPECT_EQ(stage.get<double>("g", "rats"), 1);
    EXPECT_EQ(stage.get<double>("g", "bread"), 24 * days);
    EXPECT_EQ(stage.get<std::uint8_t>("calendar", "minute"), 0);
  }
}

TEST(GameTime, EachRunInASkipDrawsItsOwnNumbers) {
  const Stage stage(bakery("weather: {every: 2 game minutes, if: chance(0.5), do: g.rain += 1}"));
  stage.call("calendar.skip", R"({"for": "24h"})");
  EXPECT_NEAR(stage.get<double>("g", "rain"), 360, 50);
}

TEST(GameTime, ATimeOfDayMustBeOneAndNeedsTheCalendar) {
  EXPECT_THAT(errors_of(bakery("r: {at: 25pm, do: g.days = 1}")), HasSubstr("25pm"));
  EXPECT_THAT(errors_of(bakery("r: {at: 6am, every: 5s, do: g.days = 1}")), HasSubstr("no `every`"));
  EXPECT_THAT(errors_of("plugins: {tables: {rules: {r: {at: 6am, do: {say: Up}}}}}"), HasSubstr("`calendar`"));
}

TEST(RealTime, ARuleKeepsItsRateWhateverTheTick) {
  for (const int tick : {16, 100, 330, 1000}) {
    for (const int every : {1000, 1100, 1500, 7001}) {
      const tumult::testing::Stage stage(
          tumult::join("tick: ", std::to_string(tick), "ms\nplugins: {tables: {globals: {g: {runs: 0, seconds: 0}},",
                       "rules: {r: {every: ", std::to_string(every), "ms, do: g.runs += 1; g.seconds += dt}}}}"));
      stage.advance(600);
      EXPECT_NEAR(stage.get<double>("g", "runs"), 600'000.0 / every, 1.5) << tick << " " << every;
      EXPECT_NEAR(stage.get<double>("g", "seconds"), 600, every / 1000.0) << tick << " " << every;
    }
  }
}

}  // namespace
