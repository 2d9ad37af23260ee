// How directors share out their work where a tick is short.
#include <map>
#include <tumult/checks.hpp>

#include "support/directed.hpp"

namespace {

using namespace testing;

tumult::Options stand_in_game(const std::string& tick, const std::string& director, int seed = 1) {
  return {.text = tumult::join("{tick: ", tick, ", seed: ", std::to_string(seed), ", plugins: {director: {", director,
                               R"(every: 500ms, gap: 1s, stand_in: {recovery: 3s},
                                  metrics: {Hostile: {from: host, scale: 50}}},
                                  events: {Rats: {chaos: {Hostile: 20}}, Ogre: {chaos: {Hostile: 70}, warning: 1s}},
                                  story: {stories: {Raid: [Lull, Peak]}, beats: {Lull: {goal: {Hostile: 20}, lasts: 6s},
                                                                                 Peak: {goal: {Hostile: 110}, lasts: 3s}}}}})")};
}

std::string directors(int count) {
  std::string text = "policy: greedy, learn: false, directors: {";
  for (int each = 0; each < count; ++each) text += tumult::join("D", std::to_string(each), ": {},");
  return text + "},";
}

TEST(Frames, ManyDirectorsMeasureInTurnAndEachAsOftenAsAsked) {
  const tumult::World world(stand_in_game("20ms", directors(100)));
  world.subscribe("director.measurement");
  std::map<std::string, int> measurements;
  for (int tick = 0; tick < 75; ++tick) {
    world.step();
    const auto records = world.poll();
    EXPECT_EQ(records.size(), 4);
    for (const auto& record : records) ++measurements[std::string(record["director"].text())];
  }
  EXPECT_THAT(measurements, AllOf(SizeIs(100), Each(Pair(_, 3))));
}

TEST(Frames, AFewDirectorsShareALongTick) {
  const tumult::World world(stand_in_game("500ms", directors(5)));
  world.subscribe("director.measurement");
  world.step();
  EXPECT_EQ(world.poll().size(), 5);
}

TEST(Frames, ASearchThatIsSpreadOverTicksSurvivesASaveInAnyOfThem) {
  const tumult::Options options = stand_in_game("20ms", "effort: 4,");
  const tumult::World world(options);
  int thinking = 0;
  for (int tick = 0; tick < 100; ++tick) {
    world.step();
    thinking += world.column<std::uint32_t>("directors", "director.slices_left").read()[0] > 0 ? 1 : 0;
  }
  EXPECT_GE(thinking, 12);
  EXPECT_NO_THROW(tumult::checks::saves(options, 60, 20));
}

TEST(FramesFigures, ASearchThatIsSpreadOverTicksPlansAsWellAsOneThatIsNot) {
  const auto error = [](const char* tick) {
    double sum = 0;
    for (int seed = 1; seed <= 20; ++seed) {
      const tumult::World world(stand_in_game(tick, "", seed));
      world.advance(45);
      sum += world.outcomes()["goal_error"].number();
    }
    return sum;
  };
  EXPECT_LT(error("4ms"), 1.15 * error("100ms"));
}

}  // namespace
