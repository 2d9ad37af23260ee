// The calendar, and the reading of dates and times.
#include <gmock/gmock.h>

#include <random>
#include <tumult/plugin.hpp>
#include <tumult/testing.hpp>
#include <tumult/unstable/game_clock.hpp>

namespace {

using namespace tumult::calendar;
using testing::HasSubstr;
using tumult::join;
using tumult::testing::errors_of;
using tumult::testing::refusal;
using tumult::testing::Stage;

std::string scenario(const std::string& config, const std::string& tick = "1s") {
  return join("{tick: ", tick, ", plugins: {calendar: {", config, "}}}");
}
std::string now(const Stage& world) { return std::string(world.call("calendar.now")["at"].text()); }

std::optional<Moment> moment(std::string_view text) { return read_moment(Almanac(), text, 0); }
unsigned week_of(std::string_view text) { return Almanac().date_of(day_number(moment(text).value())).week; }

TEST(Calendar, TimesAreReadAsPeopleTypeThem) {
  for (const char* typed : {"5:30pm", "5:30 PM", "17:30", "5.30pm", " 5:30 p.m. ", "17:30:00", "5:30\xE2\x80\xAFPM"}) {
    EXPECT_EQ(read_time(typed), 17 * hour + 30 * minute) << typed;
  }
  EXPECT_EQ(read_time("12am"), 0);
  EXPECT_EQ(read_time("12:15 am"), 15 * minute);
  EXPECT_EQ(read_time("12pm"), 12 * hour);
  EXPECT_EQ(read_time("Noon"), 12 * hour);
  EXPECT_EQ(read_time("24:00"), day);
  for (const char* typed : {"", "5", "13pm", "0am", "24:01", "17:60", "17:5", "17.30", "-1:00", "5pm sharp"}) {
    EXPECT_EQ(read_time(typed), std::nullopt) << typed;
  }
}

TEST(Calendar, OnlyRealDatesAreRead) {
  EXPECT_EQ(moment("1970/1/2 1am"), day + hour);
  EXPECT_EQ(moment("2024-02-29T17:00"), 1709226000);
  EXPECT_EQ(moment_text(Almanac(), moment("1066-10-14 9am").value()), "1066-10-14 09:00");
  for (const char* typed : {"2023-02-29", "2022-13-01", "03-05-2022", "3/5/2022", "2022-05-03 25:00", "2022-05"}) {
    EXPECT_EQ(moment(typed), std::nullopt) << typed;
  }
}

TEST(Calendar, AWeekBelongsToTheYearOfItsThursday) {
  EXPECT_EQ(week_of("2021-01-03"), 53);
  EXPECT_EQ(week_of("2021-01-04"), 1);
  EXPECT_EQ(week_of("2024-12-30"), 1);
}

TEST(Calendar, ItsColumnsShowTheDate) {
  const Stage world(scenario("start: 2022-05-07 17:30"));
  EXPECT_EQ(world.get<std::int32_t>("calendar", "year"), 2022);
  EXPECT_EQ(world.get<std::uint8_t>("calendar", "month"), 5);
  EXPECT_EQ(world.get<std::uint8_t>("calendar", "day"), 7);
  EXPECT_EQ(world.get<std::uint8_t>("calendar", "week"), 18);
  EXPECT_EQ(world.text(world.get<tumult::Symbol>("calendar", "weekday")), "Saturday");
  EXPECT_TRUE(world.get<bool>("calendar", "weekend"));
  EXPECT_EQ(world.get<float>("calendar", "time"), 17.5F);
}

TEST(Calendar, DaysDoNotDriftAtAnAwkwardRate) {
  const Stage world(scenario("start: 2024-02-01, day_length: 7min", "700ms"));
  world.step(600 * 100);
  EXPECT_EQ(now(world), "2024-05-11 00:00");
  EXPECT_EQ(world.get<std::uint32_t>("calendar", "days"), 100);
}

TEST(Calendar, NightRunsFromDuskToDawn) {
  Stage world(scenario("start: 2022-05-03 20:59, rate: 60, dusk: 9pm, dawn: 5am"));
  EXPECT_FALSE(world.get<bool>("calendar", "night"));
  world.step();
  EXPECT_TRUE(world.get<bool>("calendar", "night"));
  world.step(8 * 60 - 1);
  EXPECT_TRUE(world.get<bool>("calendar", "night"));
  EXPECT_EQ(world.get<std::uint32_t>("calendar", "nights"), 1);
  world.step();
  EXPECT_FALSE(world.get<bool>("calendar", "night"));
  ASSERT_EQ(world.records("calendar.").size(), 2);
  EXPECT_EQ(world.records("calendar.dawn")[0]["at"].text(), "2022-05-04 05:00");
}

TEST(Calendar, TimeCanBeSkippedButOnlyForwards) {
  const Stage world(scenario("start: 2022-05-03 22:00, rate: 0"));
  world.step(100);
  world.call("calendar.skip", R"({"for": "8h30min"})");
  EXPECT_EQ(now(world), "2022-05-04 06:30");
  world.call("calendar.skip", R"({"to": "dawn"})");
  EXPECT_EQ(now(world), "2022-05-05 06:00");
  EXPECT_EQ(world.get<std::uint32_t>("calendar", "nights"), 1);

  const std::string hash = world.hash();
  EXPECT_THAT(refusal([&] { world.call("calendar.skip", R"({"to": "2022-05-01"})"); }),
              HasSubstr("only moves forward"));
  EXPECT_THAT(refusal([&] { world.call("calendar.skip", R"({"for": "9999999d"})"); }), HasSubstr("9999"));
  EXPECT_THAT(refusal([&] { world.call("calendar.skip"); }), HasSubstr("one of"));
  EXPECT_EQ(world.hash(), hash);
}

TEST(Calendar, ASaveKeepsItsDateUnderAnotherRate) {
  const Stage world(scenario("start: 2022-05-03, rate: 60"));
  world.step(60);
  const Stage patched(scenario("start: 2000-01-01, rate: 120"));
  patched.load(world.save());
  patched.step(30);
  EXPECT_EQ(now(patched), "2022-05-03 02:00");
}

constexpr const char* valley = R"(rate: 60, seasons: {Spring: 28, High Summer: 91, Autumn: 28, Winter: 28},
  weekdays: [Sun, Moon, Star, Rest], weekend: [Rest], festivals: {Fair: High Summer 80-82, New Year: spr 1})";

TEST(OwnCalendar, HasItsOwnSeasonsWeekdaysAndFestivals) {
  const Stage world(scenario(valley));
  const auto name = [&](const char* column) { return world.text(world.get<tumult::Symbol>("calendar", column)); };
  EXPECT_EQ(now(world), "0001-01-01 08:00");
  EXPECT_EQ(name("festival"), "New Year");
  EXPECT_EQ(name("weekday"), "Sun");
  world.call("calendar.skip", R"({"to": "Fair 2pm"})");
  EXPECT_EQ(now(world), "0001-02-80 14:00");
  EXPECT_EQ(name("season"), "High Summer");
  EXPECT_EQ(name("weekday"), "Rest");
  EXPECT_TRUE(world.get<bool>("calendar", "weekend"));
  world.call("calendar.skip", R"({"to": "Spring 2"})");
  EXPECT_EQ(now(world), "0002-01-02 00:00");
  EXPECT_EQ(name("festival"), "");
  EXPECT_EQ(world.get<std::uint32_t>("calendar", "days"), 176);
}

TEST(OwnCalendar, ExpressionsForeseeAFestival) {
  const Stage world(R"yaml({plugins: {calendar: {start: 2023-12-20, festivals: {Yule: Dec 25, Leap: Feb 29}},
    tables: {outcomes: {yule: "days_until('Yule')", leap: "days_until('Leap')"}}}})yaml");
  EXPECT_EQ(world.outcomes()["yule"].number(), 5);
  EXPECT_EQ(world.outcomes()["leap"].number(), 71);
  world.call("calendar.skip", R"({"to": "Dec 26"})");
  EXPECT_EQ(world.outcomes()["yule"].number(), 365);
}

TEST(OwnCalendar, BadYearsAreNamed) {
  EXPECT_THAT(errors_of(scenario("weekdays: [A, B]")), HasSubstr("a week has 7 days"));
  EXPECT_THAT(errors_of(scenario("seasons: {Wet: 9}, festivals: {Fair: Wet 10}")), HasSubstr("no day of the year"));
  EXPECT_THAT(errors_of(scenario("seasons: {Wet: 9, wet: 9}")), HasSubstr("already given"));
  EXPECT_THAT(errors_of(scenario("weekend: [Sundy]")), HasSubstr("Sunday"));
}

TEST(GameTime, IsTurnedIntoTheWorldsWhereverADurationIsTaken) {
  const Stage world(R"({duration: 2 game weeks, plugins: {calendar: {day_length: 24min}},
    timeline: [{at: 1 game hour, do: calendar.skip, with: {for: 1d}}]})");
  EXPECT_EQ(world.call("describe")["duration"].number(), 14 * 24 * 60);
  world.call("step", R"({"for": "2 game hours"})");
  EXPECT_EQ(now(world), "2001-01-02 10:00");
  world.call("calendar.skip", R"({"for": "1 real minute"})");
  EXPECT_EQ(now(world), "2001-01-02 11:00");
}

TEST(GameTime, BareDaysAreRefusedWhereTheClocksDiffer) {
  EXPECT_THAT(errors_of("{duration: 3d, plugins: {calendar: {rate: 60}}}"),
              testing::AllOf(HasSubstr("`3 game days`"), HasSubstr("`3 real days`")));
  EXPECT_EQ(errors_of("{duration: 3 real days, plugins: {calendar: {rate: 60}}}"), "");
  EXPECT_EQ(errors_of("{duration: 3d, plugins: {calendar: {}}}"), "");
  EXPECT_THAT(errors_of("{duration: 3 game days}"), HasSubstr("needs the plugin `calendar`"));
  EXPECT_THAT(errors_of("{tick: 1 game minute, plugins: {calendar: {}}}"), HasSubstr("a tick is in real time"));
}

/// Counts two recurrences, and the time that it is told was skipped.
struct Timers {
  explicit Timers(tumult::Setup& setup) : clock(setup) {
    const tumult::Table table = setup.table("timers", "", {.flags = TUMULT_GLOBAL});
    counts = setup.column<std::array<double, 4>>(table, "counts", "");
    often = clock.every(setup.setting({"every", "duration", "", "7 game minutes"}));
    daily = clock.daily_at(setup, setup.setting({"at", "text", "", "6am"}));
    setup.system({.name = "timers"}, [this](tumult::Call& call) { count(call, call.dt()); });
    on_skip(setup, "timers", tumult::SkipStage::react,
            [this](tumult::Call& call, double seconds) { count(call, seconds); });
  }
  void count(const tumult::Call& call, double seconds) const {
    (*counts)[0] += static_cast<double>(clock.times_due(often));
    (*counts)[1] += static_cast<double>(clock.times_due(daily));
    (*counts)[2] += seconds;
    (*counts)[3] = static_cast<double>(clock.now(call, true));
  }

  tumult::GameClock clock;
  tumult::Write<std::array<double, 4>> counts;
  tumult::Recurrence often, daily;
};

TEST(GameTime, AnyMixOfSkippingAndWaitingServesEachTimerOnce) {
  static constexpr tumult_plugin plugin = tumult::describe_plugin<Timers>("timers", "", "");
  const auto world = [] { return Stage(tumult::Options{.text = scenario("rate: 60"), .plugins = {&plugin}}); };
  const Stage waiter = world();
  const Stage sleeper = world();
  std::mt19937 engine(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the test is to repeat.
  int minutes = 0;
  for (int turn = 0; turn < 40; ++turn) {
    const auto skipped = static_cast<int>(engine() % 200);
    const auto waited = static_cast<int>(engine() % 3);
    sleeper.call("calendar.skip", join(R"({"for": ")", std::to_string(skipped), "min\"}"));
    sleeper.step(waited);
    minutes += skipped + waited;
  }
  sleeper.step();
  waiter.step(minutes + 1);
  const auto expected = waiter.get<std::array<double, 4>>("timers", "counts");
  const auto counts = sleeper.get<std::array<double, 4>>("timers", "counts");
  EXPECT_EQ(expected[0], minutes / 7 + 1);
  EXPECT_EQ(expected[1], (minutes + 120) / 1440);
  EXPECT_THAT(counts, testing::Pointwise(testing::DoubleNear(1e-6), expected));
}

TEST(Calendar, BadSettingsAreNamed) {
  EXPECT_THAT(errors_of(scenario("start: tomorrow")), HasSubstr("`tomorrow` is no date"));
  EXPECT_THAT(errors_of(scenario("dusk: 8")), HasSubstr("`8` is no time of day"));
  EXPECT_THAT(errors_of(scenario("rate: 2, day_length: 1h")), HasSubstr("not both"));
}

TEST(Calendar, APatchToItsStartLeavesASavesDateAlone) {
  const tumult::testing::Stage old("plugins: {calendar: {start: '2024-03-01 06:00'}}");
  old.step(10);
  tumult::testing::Stage world("plugins: {calendar: {start: '2025-07-01 06:00'}}");
  world.load(old.save());
  EXPECT_EQ(world.call("calendar.now")["at"].text(), old.call("calendar.now")["at"].text());
  EXPECT_EQ(tumult::Json().value(world.records("state.load").back()).text().find("follows the content"),
            std::string::npos);
}

TEST(Calendar, ALoadSaysIfOtherSeasonsMoveTheDate) {
  const tumult::testing::Stage old("plugins: {calendar: {seasons: {Dry: 10, Wet: 10}}}");
  old.call("calendar.skip", R"({"for": "25d"})");
  tumult::testing::Stage world("plugins: {calendar: {seasons: {Dry: 20, Wet: 20}}}");
  world.load(old.save());
  const std::string told = tumult::Json().value(world.records("state.load").back()).text();
  EXPECT_NE(told.find("the date is 1-2-6, where the save had 2-1-6"), std::string::npos) << told;
}

}  // namespace
