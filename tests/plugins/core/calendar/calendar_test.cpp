// The calendar, and the reading of dates and times.
#include <gmock/gmock.h>

#include <tumult/testing.hpp>
#include <tumult/unstable/dates.hpp>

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
  EXPECT_EQ(read_moment("1970/1/2 1am"), day + hour);
  EXPECT_EQ(read_moment("2024-02-29T17:00"), 1709226000);
  EXPECT_EQ(moment_text(read_moment("1066-10-14 9am").value()), "1066-10-14 09:00");
  for (const char* typed : {"2023-02-29", "2022-13-01", "03-05-2022", "3/5/2022", "2022-05-03 25:00", "2022-05"}) {
    EXPECT_EQ(read_moment(typed), std::nullopt) << typed;
  }
}

TEST(Calendar, AWeekBelongsToTheYearOfItsThursday) {
  EXPECT_EQ(date_of(read_moment("2021-01-03").value()).week, 53);
  EXPECT_EQ(date_of(read_moment("2021-01-04").value()).week, 1);
  EXPECT_EQ(date_of(read_moment("2024-12-30").value()).week, 1);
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

TEST(Calendar, BadSettingsAreNamed) {
  EXPECT_THAT(errors_of(scenario("start: tomorrow")), HasSubstr("`tomorrow` is no date"));
  EXPECT_THAT(errors_of(scenario("dusk: 8")), HasSubstr("`8` is no time of day"));
  EXPECT_THAT(errors_of(scenario("rate: 2, day_length: 1h")), HasSubstr("not both"));
}

}  // namespace
