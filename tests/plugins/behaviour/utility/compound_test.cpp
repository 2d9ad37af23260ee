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

TEST(CompoundFigures, EachWayInSometimesWorksAndSometimesFailsAndExplosivesRaiseMoreAlarmsThanStealth) {
  std::map<std::string, double> alarms;
  for (const char* way : {"stealth", "explosives", "gunfight", "bribe", "charm"}) {
    auto totals = nights(way);
    EXPECT_GT(totals["stolen"], 0) << way;
    EXPECT_LT(totals["stolen"], seeds) << way;
    alarms[way] = totals["alarms"];
  }
  EXPECT_GT(alarms["explosives"], alarms["stealth"]);
}

TEST(CompoundFigures, GreedMakesBribesWork) {
  EXPECT_GT(nights("bribe", "greed.mean=0.8")["stolen"], nights("bribe", "greed.mean=0.2")["stolen"] + 4);
}

TEST(CompoundFigures, CowardsFlee) {
  EXPECT_GT(nights("gunfight", "bravery.mean=0.2")["fled"], nights("gunfight", "bravery.mean=0.8")["fled"] + 8);
}

/// Everything that the guards take up when they are left alone, with no spread in their traits.
std::set<std::string> quiet_night(const std::string& strong_trait) {
  Options options = compound("quiet", 1);
  for (const char* trait : {"bravery", "intelligence", "greed"}) {
    options.settings.push_back(
        join("plugins.utility.traits.", trait, "={spread: 0, mean: ", trait == strong_trait ? "0.9}" : "0.4}"));
  }
  const World world(options);
  world.subscribe("utility.choice");
  world.advance(1000);
  std::set<std::string> done;
  for (const Document& record : world.poll()) done.emplace(record["response"].text());
  return done;
}

TEST(CompoundFigures, LeftAloneGuardsEatAndDozeAndTheirTraitsDecideWhereTheyGoAfterTheShift) {
  using ::testing::UnorderedElementsAre;
  EXPECT_THAT(quiet_night("intelligence"), UnorderedElementsAre("Patrol", "Eat", "Doze", "GoHome"));
  EXPECT_THAT(quiet_night("bravery"), UnorderedElementsAre("Patrol", "Eat", "Doze", "GoDrinking"));
  EXPECT_THAT(quiet_night("greed"), UnorderedElementsAre("Patrol", "Eat", "Doze", "Moonlight"));
}

}  // namespace
}  // namespace utility_test
