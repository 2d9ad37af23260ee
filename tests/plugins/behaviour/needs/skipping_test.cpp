// Skipping gives what waiting gives.
#include <gmock/gmock.h>

#include <support/cast.hpp>

namespace {

using support::Cast;
using tumult::Id;
using tumult::join;
using tumult::Vec3;

/// A game hour is a minute.
Cast::Play cottage(const std::string& tree, int bread, const std::string& grid = "...") {
  return {join("calendar: {start: '2001-01-01 22:00', day_length: 24min}, movement: {}, map: {grid: '", grid, "'},", R"(
            needs: {needs: {hunger: {rate: 0.1, initial: 60, at_limit: v.starved += 1}, sleep: {rate: 0.06, initial: 40}},
                    spots: {Bed: {at: [0.5, 0.5], satisfies: {sleep: 0.25}},
                            Table: {at: [2.5, 0.5], satisfies: {hunger: 10}, stock: v.bread, each_portion: v.eaten += 1}}})"),
          tree, "{name: Bo, position: [0.5, 0.5, 0]}",
          join("globals: {v: {bread: ", std::to_string(bread), ", eaten: 0, starved: 0}}")};
}

struct Outcome {
  float hunger;
  float sleep;
  double bread;
  double eaten;
  double starved;
};

Outcome after_hours(const Cast::Play& play, int hours, bool skipping) {
  const Cast cast(play);
  cast.step(5);
  if (skipping) {
    cast.call("calendar.skip", join(R"({"for": ")", std::to_string(hours), R"(h"})"));
  } else {
    cast.step(60 * static_cast<std::uint64_t>(hours));
  }
  const auto global = [&](const char* name) { return cast.get<double>("v", name); };
  return {cast.of("Bo", "hunger"), cast.of("Bo", "sleep"), global("bread"), global("eaten"), global("starved")};
}

TEST(Skipping, ASleeperIsRestedGoesHungryAndEatsNothing) {
  for (const int hours : {2, 8}) {
    const Cast::Play play = cottage("<Use spot='Bed' for='1h'/>", 100);
    const Outcome waited = after_hours(play, hours, false);
    const Outcome skipped = after_hours(play, hours, true);
    EXPECT_NEAR(skipped.sleep, waited.sleep, 0.1);
    EXPECT_NEAR(skipped.hunger, waited.hunger, 0.1);
    EXPECT_EQ(skipped.starved, hours == 8 ? 1 : 0);
    EXPECT_EQ(skipped.bread, 100);
  }
}

TEST(Skipping, ATimedUseEndsOnTime) {
  const Cast::Play play = cottage("<Sequence><Use spot='Bed' for='100s'/><Wait for='1h'/></Sequence>", 0);
  EXPECT_NEAR(after_hours(play, 4, true).sleep, after_hours(play, 4, false).sleep, 0.5);
}

TEST(Skipping, OneWhoLooksAfterItselfEatsAsMuchAsIfWatched) {
  const Cast::Play play = cottage("<Satisfy need='hunger' _skipIf=\"not wants('hunger')\"/>", 100);
  const Outcome waited = after_hours(play, 48, false);
  const Outcome skipped = after_hours(play, 48, true);
  EXPECT_GT(waited.eaten, 25);
  EXPECT_NEAR(skipped.eaten, waited.eaten, waited.eaten / 10);
  EXPECT_EQ(skipped.bread + skipped.eaten, 100);
  EXPECT_EQ(skipped.sleep, 100) << "its tree never goes to bed";
  EXPECT_EQ(skipped.starved, 0);
}

TEST(Skipping, NobodyEatsFromAnEmptyLarderOrThroughAWallOrWithNoTreeThatWould) {
  const Outcome short_of_bread = after_hours(cottage("<Satisfy/>", 8), 48, true);
  EXPECT_EQ(short_of_bread.eaten, 8);
  EXPECT_EQ(short_of_bread.bread, 0);
  EXPECT_EQ(short_of_bread.starved, 1);
  for (const Cast::Play& play : {cottage("<Satisfy/>", 100, ".#."), cottage("<Wait for='1h'/>", 100)}) {
    const Outcome skipped = after_hours(play, 48, true);
    EXPECT_EQ(skipped.eaten, 0);
    EXPECT_EQ(skipped.starved, 1);
  }
}

TEST(OwnSpots, EachSleepsInItsOwnBedAndAGuestInASpareOne) {
  const Cast cast(
      {"movement: {}, needs: {needs: {sleep: {initial: 80}}, spots: {Bed: {satisfies: {sleep: 1},"
       "at: [{Ann: [9, 0], Bo: [1, 0], Absent: [2, 0]}, [5, 0]]}}}",
       "<Satisfy/>",
       "{name: Guest}, {name: Ann}, {name: Bo, position: [9, 0, 0]}, {name: Late, position: [-5, 0, 0]}"});
  cast.step();
  const auto bed = [&](const char* name) { return cast.get<Vec3>("spots", "position", cast.of<Id>(name, "spot"))[0]; };
  EXPECT_EQ(bed("Ann"), 9);
  EXPECT_EQ(bed("Bo"), 1);
  EXPECT_EQ(bed("Guest"), 5);
  cast.step(2);
  EXPECT_EQ(cast.of<Id>("Late", "spot"), Id::none);
}

TEST(Skipping, InShortSlicesANightInBedTakesAsLongAsIfWatched) {
  // Sixteen hours tire a person, and eight in bed rest them.
  const auto tally_after_ten_days = [](bool skipping) {
    const Cast cast({R"(calendar: {day_length: 24min}, movement: {},
                        needs: {pressure: 0, needs: {sleep: {rate: 4 / 1 game hour, trigger: 64}},
                                spots: {Bed: {at: [0, 0], satisfies: {sleep: 12 / 1 game hour}, on_start: v.nights += 1}}})",
                     "<Satisfy/>", "{name: Bo}",
                     R"(globals: {v: {nights: 0, sum: 0}},
                        rules: {sample: {every: 1 game hour, do: 'v.sum += mean(agents, sleep)'}})"});
    skipping ? static_cast<void>(cast.call("calendar.skip", R"({"for": "243h"})")) : cast.step(243 * 60);
    return std::pair(cast.get<double>("v", "nights"), cast.get<double>("v", "sum"));
  };
  const auto [nights, sum] = tally_after_ten_days(false);
  EXPECT_EQ(nights, 10);
  EXPECT_EQ(tally_after_ten_days(true).first, nights);
  EXPECT_NEAR(tally_after_ten_days(true).second, sum, sum / 50);
}

TEST(Skipping, AMealThatIsUnderWayAtItsEndIsPaidForOnceAndFinished) {
  const Cast cast(cottage("<Satisfy need='hunger' _skipIf=\"not wants('hunger')\"/>", 100));
  while (cast.get<double>("v", "eaten") == 0) cast.call("calendar.skip", R"({"for": "1min"})");
  const double eaten = cast.get<double>("v", "eaten");
  EXPECT_GT(cast.of("Bo", "hunger"), 30);
  cast.step(5);
  EXPECT_LT(cast.of("Bo", "hunger"), 1);
  EXPECT_EQ(cast.get<double>("v", "eaten"), eaten);
}

TEST(Skipping, OneStaysAtASpotThatOnlySlowsItsNeedAndUsesUpItsStock) {
  for (const char* warmth : {"0.1", "0.09"}) {
    for (const char* portion : {"10s", "50s"}) {
      const Cast::Play play{
          join(
              "calendar: {day_length: 24min}, movement: {}, needs: {needs: {hunger: {rate: 0.1, trigger: 20, at_limit: "
              "v.starved += 1}, sleep: {}}, spots: {Fire: {at: [0, 0], satisfies: {hunger: ",
              warmth, "}, stock: v.bread, on_start: v.eaten += 1, portion: ", portion, "}}}"),
          "<Satisfy/>", "{name: Bo}", "globals: {v: {bread: 500, eaten: 0, starved: 0}}"};
      const Outcome waited = after_hours(play, 24, false);
      const Outcome skipped = after_hours(play, 24, true);
      EXPECT_NEAR(skipped.hunger, waited.hunger, 5) << warmth << " " << portion;
      EXPECT_NEAR(skipped.bread, waited.bread, 2) << warmth << " " << portion;
      EXPECT_EQ(std::pair(skipped.eaten, skipped.starved), std::pair(1.0, 0.0));
    }
  }
}

TEST(Skipping, OneStaysAtOneSuchSpotAtATimeAndComesToItAfreshOnceTheNeedHasGone) {
  const auto camp = [](const char* sleep, const char* rules) {
    return Cast::Play{
        join("calendar: {day_length: 24min}, movement: {}, needs: {needs: {hunger: {rate: 0.1, trigger: 20}, sleep: "
             "{rate: ",
             sleep,
             ", trigger: 40}}, spots: {Fire: {at: [0, 0], satisfies: {hunger: 0.1}, on_start: v.eaten += 1},"
             "Bed: {at: [0, 0], satisfies: {sleep: 0.1}, on_start: v.starved += 1}}}"),
        "<Satisfy/>", "{name: Bo}", join("globals: {v: {bread: 0, eaten: 0, starved: 0}}", rules)};
  };
  const Outcome torn = after_hours(camp("0.1", ""), 24, true);
  EXPECT_EQ(torn.eaten + torn.starved, 1);
  const Cast::Play thawed = camp("0", ", rules: {thaw: {table: agents, at: 6am, do: hunger = 0}}");
  EXPECT_EQ(after_hours(thawed, 120, true).eaten, after_hours(thawed, 120, false).eaten);
}

}  // namespace
