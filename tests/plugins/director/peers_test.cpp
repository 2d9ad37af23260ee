// The shipped configs keep the patterns of the directors that they follow.
#include <map>

#include "support/directed.hpp"

namespace {

using namespace testing;
using tumult::testing::Stage;

constexpr double day = 86400;

TEST(Left4Dead, BuildsToAPeakSustainsItFadesAndRestsWithNoMobs) {
  Stage world(tumult::Options{.scenario = "scenarios/directors/left4dead.yaml"});
  world.step(3600);
  const std::map<std::string_view, std::string_view> follows{
      {"BuildUp", "Sustain"}, {"Sustain", "Fade"}, {"Fade", "Relax"}, {"Relax", "BuildUp"}};
  const std::map<std::string_view, std::pair<double, double>> lengths{
      {"BuildUp", {15, 3600}}, {"Sustain", {3, 5}}, {"Fade", {1, 120}}, {"Relax", {30, 45}}};
  std::string_view beat = "BuildUp";
  double began = 0;
  double last_mob = -90;
  int peaks = 0;
  for (const auto record : world.records("")) {
    const double time = record["time"].number();
    if (record["topic"].text() == "story.beat" && time > 0) {
      EXPECT_EQ(record["beat"].text(), follows.at(beat));
      EXPECT_THAT(time - began, AllOf(Ge(lengths.at(beat).first), Le(lengths.at(beat).second))) << beat;
      beat = record["beat"].text();
      began = time;
    } else if (record["topic"].text() == "event.start") {
      EXPECT_THAT(beat, AnyOf("BuildUp", "Sustain"));
      EXPECT_THAT(record["size"].number(), AllOf(Ge(10), Le(30)));
      EXPECT_THAT(time - std::exchange(last_mob, time), AllOf(Ge(90), Le(200)));
    } else if (record["topic"].text() == "director.measurement" && beat == "Sustain" && time == began) {
      EXPECT_GT(record["measured"]["Intensity"].number(), 0.9);
      ++peaks;
    }
  }
  EXPECT_GT(peaks, 10);
}

class RimWorld : public Test {
 protected:
  static constexpr int days = 530;

  RimWorld() { world_.step(days * 24); }

  std::vector<tumult::Value> starts_of(std::string_view director, bool only_big) {
    auto starts = world_.records("event.start");
    std::erase_if(starts, [&](tumult::Value start) {
      const bool big = start["event"].text() == "Raid" || start["event"].text() == "Manhunters";
      return start["director"].text() != director || (only_big && !big);
    });
    return starts;
  }

 private:
  Stage world_{tumult::Options{.scenario = "scenarios/directors/rimworld.yaml"}};
};

TEST_F(RimWorld, CassandraSendsOneOrTwoGrowingThreatsInEachOnCycle) {
  const double on = 111 * 3600;
  const double cycle = on + 6 * day;
  std::vector<int> threats(static_cast<std::size_t>(days * day / cycle) + 1);
  double last = -2 * day;
  const auto starts = starts_of("Cassandra", false);
  for (const auto start : starts) {
    const double time = start["time"].number();
    EXPECT_LT(std::fmod(time, cycle), on);
    EXPECT_GE(time - std::exchange(last, time), 1.9 * day);
    ++threats[static_cast<std::size_t>(time / cycle)];
  }
  EXPECT_THAT(threats, AllOf(Each(AnyOf(1, 2)), Contains(1), Contains(2)));
  EXPECT_GT(starts.back()["size"].number(), 10 * starts.front()["size"].number());
}

TEST_F(RimWorld, RandyAveragesADayAndAThirdAndNeverGoesLongWithoutABigThreat) {
  EXPECT_NEAR(days / static_cast<double>(starts_of("Randy", false).size()), 1.35, 0.15);
  double last = 0;
  double longest = 0;
  for (const auto start : starts_of("Randy", true)) {
    const double time = start["time"].number();
    longest = std::max(longest, time - std::exchange(last, time));
  }
  EXPECT_THAT(longest / day, AllOf(Ge(13), Le(13.25)));
}

}  // namespace
