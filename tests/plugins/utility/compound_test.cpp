// The guarded compound: what its guards do emerges, so these tests count over seeds.
#include <gmock/gmock.h>

#include <map>
#include <set>
#include <tumult/testing.hpp>

namespace utility_test {
namespace {

using namespace tumult;

constexpr int seeds = 16;

Options compound(const std::string& way, int seed, const std::string& setting = "") {
  Options options{.scenario = join("scenarios/compound/", way, ".yaml"), .settings = {"seed=" + std::to_string(seed)}};
  if (!setting.empty()) options.settings.push_back("plugins.utility.traits." + setting);
  return options;
}

/// Each outcome's total.
std::map<std::string, double> nights(const std::string& way, const std::string& trait = "") {
  std::map<std::string, double> totals;
  for (int seed = 1; seed <= seeds; ++seed) {
    const World world(compound(way, seed, trait));
    world.advance(300);
    const Document outcomes = world.outcomes();
    for (const Value outcome : outcomes) totals[std::string(outcome.key())] += outcome.number();
  }
  return totals;
}

TEST(Compound, EachWayInSometimesWorksAndSometimesFailsAndExplosivesRaiseMoreAlarmsThanStealth) {
  std::map<std::string, double> alarms;
  for (const char* way : {"stealth", "explosives", "gunfight", "bribe", "charm"}) {
    auto totals = nights(way);
    EXPECT_GT(totals["stolen"], 0) << way;
    EXPECT_LT(totals["stolen"], seeds) << way;
    alarms[way] = totals["alarms"];
  }
  EXPECT_GT(alarms["explosives"], alarms["stealth"]);
}

TEST(Compound, GreedMakesBribesWork) {
  EXPECT_GT(nights("bribe", "greed.mean=0.8")["stolen"], nights("bribe", "greed.mean=0.2")["stolen"] + 4);
}

TEST(Compound, CowardsFlee) {
  EXPECT_GT(nights("gunfight", "bravery.mean=0.2")["fled"], nights("gunfight", "bravery.mean=0.8")["fled"] + 8);
}

TEST(Compound, LeftAloneGuardsEatAndDozeAndGoTheirOwnWaysAfterTheShift) {
  std::set<std::string> done;
  for (int seed = 1; seed <= 3; ++seed) {
    const World world(compound("quiet", seed));
    world.subscribe("utility.choice");
    world.advance(1000);
    for (const Document& record : world.poll()) done.emplace(record["response"].text());
  }
  EXPECT_THAT(done, ::testing::UnorderedElementsAre("Patrol", "Eat", "Doze", "GoHome", "GoDrinking", "Moonlight"));
}

}  // namespace
}  // namespace utility_test
