// The shipped village: sleeping through its nights gives what watching them gives.
#include <gtest/gtest.h>

#include <map>
#include <tumult/host.hpp>

namespace {

/// The sums of the outcomes of the first five weeks, over some seeds.
std::map<std::string, double> village_totals(bool sleeps) {
  std::map<std::string, double> totals;
  for (int seed = 1; seed <= 5; ++seed) {
    const tumult::World world(
        {.text = tumult::join("{include: 'tumult:scenarios/village/year.yaml', seed: ", std::to_string(seed),
                              ", plugins: {tables: {globals: {player: {sleeps: ", sleeps ? "true" : "false", "}}}}}")});
    const auto days = world.column<std::uint32_t>("calendar", "days").read();
    while (*days < 35) world.step(10);
    const tumult::Document outcomes = world.outcomes();
    for (const tumult::Value outcome : outcomes) totals[std::string(outcome.key())] += outcome.number();
  }
  return totals;
}

TEST(VillageFigures, SleepingEachNightGivesWhatWatchingGives) {
  const auto slept = village_totals(true);
  const auto watched = village_totals(false);
  for (const char* outcome : {"meals", "bread_baked", "mean_hunger", "mean_tiredness"}) {
    EXPECT_GT(watched.at(outcome), 0) << outcome;
    EXPECT_NEAR(slept.at(outcome), watched.at(outcome), watched.at(outcome) / 10) << outcome;
  }
}

}  // namespace
