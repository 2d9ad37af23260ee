// The six needs: where each is met, what that uses up, and what follows if it is not.
#include <set>

#include "ship.hpp"

namespace mutiny {
namespace {

TEST(MutinyNeeds, EachIsMetInFullAtItsOwnPlaceForEveryone) {
  const std::vector<std::array<std::string, 3>> cases{{"hunger", "Table", "food"},
                                                      {"bladder", "Toilet", "paper"},
                                                      {"filth", "Shower", "soap"},
                                                      {"tiredness", "Floor", ""}};
  for (const char* archetype : {"Prisoner", "Guard", "Assistant"}) {
    const Ship ship;
    for (const auto& each : cases) {
      const Id who = ship.add(archetype, corridor(16), join(", \"", each[0], "\": 72"));
      const double before = each[2].empty() ? 0 : ship.stock(each[2]);
      ASSERT_TRUE(ship.comes_to_use(who, each[1])) << archetype << " " << each[0];
      ship.lasts([&] { return ship.word(who, "using") == each[1]; });
      EXPECT_LT(ship.need(who, each[0]), 1);
      EXPECT_NEAR(each[2].empty() ? 8 : before - ship.stock(each[2]), 8, 1) << each[2];
    }
  }
}

TEST(MutinyNeeds, TheBoredDrinkNearTheCanteenAndSmokeNearTheDeck) {
  const Ship ship;
  const Id drinker = ship.add("Prisoner", {16.5F, 10.5F, 0}, R"(, "boredom": 75)");
  const Id smoker = ship.add("Prisoner", corridor(28), R"(, "boredom": 75)");
  EXPECT_TRUE(ship.comes_to_use(drinker, "Bar"));
  EXPECT_TRUE(ship.comes_to_use(smoker, "Rail"));
  ship.advance(6);
  EXPECT_LT(ship.stock("alcohol"), 20);
  EXPECT_LT(ship.stock("tobacco"), 60);
  EXPECT_GT(ship.need(smoker, "injury"), 0);
}

TEST(MutinyNeeds, TriggersFallAsAllNeedsRise) {
  const Ship ship;
  const Id content = ship.add("Prisoner", canteen, R"(, "hunger": 58)");
  const Id wretched =
      ship.add("Prisoner", canteen, R"(, "hunger": 58, "filth": 50, "bladder": 50, "boredom": 50, "tiredness": 50)");
  ship.advance(1);
  EXPECT_EQ(ship.word(content, "meeting"), "");
  EXPECT_EQ(ship.word(wretched, "meeting"), "hunger");
}

TEST(MutinyNeeds, AnOccupiedSpotIsFreedWhenItsHolderIsInterrupted) {
  const Ship ship;
  const Id first = ship.add("Prisoner", corridor(20), R"(, "bladder": 72)");
  const Id second = ship.add("Prisoner", corridor(17), R"(, "bladder": 72)");
  ASSERT_TRUE(ship.comes_to_use(first, "Toilet"));
  EXPECT_EQ(ship.get<Id>("agents", "spot", second), Id::none);
  ship.make(first, "afraid");
  EXPECT_TRUE(ship.comes_to_use(second, "Toilet"));
}

// Whether a claim has been granted is private to `needs`, so no `expect` can say this.
TEST(MutinyNeeds, NoSpotIsEverGrantedToTwo) {
  for (const char* scenario : {"mutiny/voyage", "mutiny/crowded", "mutiny/famine"}) {
    const tumult::World world({.scenario = scenario});
    const auto alive = world.column<bool>("agents", "alive");
    const auto spot = world.column<Id>("agents", "spot");
    const auto claim = world.column<std::uint8_t>("agents", "needs.claim");
    const auto assisting = world.column<bool>("agents", "assisting");
    while (!world.ended() && world.time() < 1800) {
      world.step();
      std::set<std::pair<Id, bool>> taken;
      for (tumult::Row row = 0; row < alive.table().rows(); ++row) {
        const bool granted = alive[row] && claim[row] >= 2 && claim[row] <= 4;
        ASSERT_TRUE(!granted || taken.emplace(spot[row], assisting[row]).second) << scenario << " at " << world.time();
      }
    }
  }
}

TEST(MutinyNeeds, FilthDrainsHealthForAsLongAsItLasts) {
  const Ship ship;
  const Id filthy = ship.pose("Prisoner", corridor(5), R"(, "filth": 95)");
  ship.advance(20);
  EXPECT_EQ(ship.need(filthy, "injury"), 10);
  ship.set("agents", "filth", filthy, 0.0F);
  ship.advance(20);
  EXPECT_EQ(ship.need(filthy, "injury"), 10);
}

TEST(MutinyNeeds, EachHasItsConsequenceAtTheLimit) {
  const Ship ship;
  const auto at_limit = [&](const std::string& need, float x) {
    return ship.pose("Prisoner", corridor(x), join(", \"", need, "\": 100"));
  };
  const Id wounded = at_limit("injury", 1);
  const Id starved = at_limit("hunger", 2);
  const Id bored = at_limit("boredom", 3);
  const Id weary = at_limit("tiredness", 4);
  const Id filthy = at_limit("filth", 5);
  const Id bursting = at_limit("bladder", 20);
  const Id bystander = ship.pose("Prisoner", corridor(21));
  ship.advance(1);
  EXPECT_FALSE(ship.is(wounded, "alive"));
  EXPECT_FALSE(ship.is(starved, "alive"));
  EXPECT_TRUE(ship.is(bored, "angry"));
  EXPECT_TRUE(ship.is(weary, "fainted"));
  EXPECT_EQ(ship.need(filthy, "injury"), 0.5);
  EXPECT_NEAR(ship.need(bursting, "bladder"), 0, 1);
  EXPECT_NEAR(ship.need(bursting, "filth"), 30, 1);
  EXPECT_NEAR(ship.need(bystander, "boredom"), 10, 1);
  EXPECT_EQ(ship.outcomes()["deaths"].number(), 2);
}

TEST(MutinyNeeds, TheDesperateRun) {
  const Ship ship;
  const Id calm = ship.add("Prisoner", quarters, R"(, "hunger": 72)");
  const Id desperate = ship.add("Prisoner", quarters, R"(, "hunger": 85)");
  ship.step();
  EXPECT_GT(ship.need(desperate, "speed"), 1.5 * ship.need(calm, "speed"));
}

TEST(MutinyNeeds, APatientWaitsFifteenSecondsAndLeaves) {
  const Ship ship;
  const Id patient = ship.add("Prisoner", corridor(16), R"(, "injury": 40)");
  ASSERT_TRUE(ship.comes_to_use(patient, "Gurney"));
  EXPECT_NEAR(ship.lasts([&] { return ship.word(patient, "using") == "Gurney"; }), 15, 1);
  ship.advance(5);
  EXPECT_TRUE(ship.does(patient, "Idle"));
  EXPECT_EQ(ship.need(patient, "injury"), 40);
}

}  // namespace
}  // namespace mutiny
