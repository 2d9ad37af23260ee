// The planner against greedy on the shipped station, with fewer seeds than the figures in the docs.
#include <map>
#include <set>

#include "support/directed.hpp"

namespace {

struct Rounds {
  double error = 0;
  int commonest_opening = 0;
  std::set<std::string> fired;

  Rounds(const std::string& policy, int seeds) {
    std::map<std::string, int> openings;
    for (int seed = 1; seed <= seeds; ++seed) {
      const tumult::World world({.scenario = "scenarios/station/combat.yaml",
                                 .settings = {"seed=" + std::to_string(seed), "plugins.director.policy=" + policy}});
      world.subscribe("event.start");
      world.advance(90 * 60);
      error += world.outcomes()["goal_error"].number() / seeds;
      std::string opening;
      int starts = 0;
      for (const auto& start : world.poll()) {
        fired.emplace(start["event"].text());
        if (++starts <= 5) opening += start["event"].text();
      }
      commonest_opening = std::max(commonest_opening, ++openings[opening]);
    }
  }
};

TEST(StationFigures, ThePlannerHalvesGreedysErrorAndSeldomOpensAlike) {
  const Rounds planner("planner", 40);
  EXPECT_LT(planner.error, Rounds("greedy", 40).error / 2);
  EXPECT_LE(planner.commonest_opening, 4);
  EXPECT_GE(planner.fired.size(), 20);
}

}  // namespace
