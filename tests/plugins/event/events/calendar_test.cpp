// Durations in game time pass when the calendar is skipped. A game hour is a minute, and so one tick.
#include "support/directed.hpp"

namespace {

using support::Directed;
using namespace testing;

constexpr const char* calendar = "calendar: {day_length: 24min}, tables: {globals: {w: {dark: 0}}}";

void skip(const Directed& world, const char* hours) {
  world.call("calendar.skip", tumult::join(R"({"for":")", hours, "h\"}"));
}

TEST(Skips, CarryAnEventThroughItsWarningAndDurationIfThoseAreInGameTime) {
  Directed world(
      {.events =
           "Storm: {weight: 0, warning: 5 game hours, duration: 1 game day, start: w.dark += 1, end: w.dark += 10},"
           "Song: {weight: 0, duration: 10min}",
       .plugins = calendar});
  world.call("director.force", R"({"event":"Storm"})");
  world.call("director.force", R"({"event":"Song"})");
  world.step();
  skip(world, "10");
  EXPECT_EQ(world.get<double>("w", "dark"), 1);
  skip(world, "30");
  EXPECT_EQ(world.get<double>("w", "dark"), 11);
  world.step(12);
  EXPECT_THAT(world.log("event.end"), ElementsAre("Storm@1", "Song@10"));
}

TEST(Skips, BringAFollowUpNearerOrLetItLapseIfItIsInGameTime) {
  for (const auto& [then, starts] : {std::pair("after: 1 game day", 2),
                                     {"after: 24min", 1},
                                     {"after: 1 game day, within: 1 game day", 1},
                                     {"after: 1 game day, within: 1h", 2}}) {
    Directed world(
        {.director = "policy: random, gap: 0s",
         .events = tumult::join("Feud: {max_occurrences: 1, then: {event: Peace, ", then, "}}, Peace: {weight: 0}"),
         .plugins = calendar});
    world.calm(2);
    skip(world, "120");
    world.calm(3);
    EXPECT_THAT(world.log(), SizeIs(starts)) << then;
  }
}

TEST(Skips, CountTowardGatesAndGapsInGameTime) {
  for (const auto& [director, rats] :
       {std::pair("gap: 0s", "cooldown: 1 game day"), std::pair("gap: 1 game day", "")}) {
    Directed world({.director = tumult::join("policy: random, ", director),
                    .events = tumult::join("Rats: {", rats, "}"),
                    .plugins = calendar});
    world.calm(2);
    skip(world, "20");
    world.calm(28);
    EXPECT_THAT(world.log(), ElementsAre("Rats@0", "Rats@4", "Rats@28")) << director;
  }
  Directed world({.director = "policy: random, gap: 0s",
                  .events = "Rats: {earliest: 1 game day, max_occurrences: 1}, Bats: {earliest: 24min}",
                  .plugins = calendar});
  skip(world, "20");
  world.calm(10);
  EXPECT_THAT(world.log(), ElementsAre("Rats@4"));
}

TEST(Skips, RunThroughBeatsInGameTime) {
  Directed world({.beats = "A: {lasts: 1 game day}, B: {lasts: 1 game day}, C: {lasts: 1 game day}",
                  .story = "stories: {Year: [A, B, C]}",
                  .plugins = calendar});
  world.calm();
  skip(world, "66");
  world.calm(8);
  EXPECT_THAT(world.beats(), ElementsAre("A@0", "C@1", "A@6"));
}

}  // namespace
