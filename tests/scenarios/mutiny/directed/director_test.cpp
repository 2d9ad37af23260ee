// The director reads the real people, and its events reach them.
#include "voyage.hpp"

namespace directed {
namespace {

/// How much higher a metric is some seconds after an event than on the same voyage without it.
double effect(const std::string& event, const std::string& metric, double seconds, bool all_on_deck = false) {
  const auto level = [&](bool forced) {
    Voyage voyage;
    voyage.put_to_sea();
    if (all_on_deck) {
      voyage.give("", "tree", tumult::Symbol::none);
      voyage.give("", "position", tumult::Vec3{42.5, 6.5, 0});
    }
    if (forced) voyage.force(event);
    voyage.advance(seconds);
    return voyage.measured(metric);
  };
  return level(true) - level(false);
}

TEST(Metrics, AreReadFromThePeopleAboard) {
  Voyage voyage;
  voyage.put_to_sea();
  voyage.give("", "tree", tumult::Symbol::none);
  voyage.give("", "hunger", 70.0F);
  voyage.give("", "injury", 30.0F);
  voyage.give("Prisoner", "grievance", 50.0F);
  voyage.advance(5);
  EXPECT_NEAR(voyage.measured("Hunger"), 70, 2);
  EXPECT_NEAR(voyage.measured("Injury"), 30, 2);
  EXPECT_NEAR(voyage.measured("Unrest"), 50, 2);
  voyage.give("Prisoner", "protesting", true);
  voyage.advance(5);
  EXPECT_NEAR(voyage.measured("Unrest"), 70, 2);
}

TEST(Events, AStormHurtsThoseOnDeckAndUnsettles) {
  EXPECT_GT(effect("Storm", "Injury", 30, true), 20);
  EXPECT_GT(effect("Storm", "Unrest", 30), 8);
}

TEST(Events, SpoiledFoodLeavesPrisonersHungryAndSore) {
  EXPECT_GT(effect("SpoiledFood", "Hunger", 10), 5);
  EXPECT_GT(effect("SpoiledFood", "Unrest", 10), 8);
}

TEST(Events, ContrabandStirsThemUpAndASupplyDropCalmsThem) {
  EXPECT_GT(effect("Contraband", "Unrest", 30), 5);
  EXPECT_LT(effect("SupplyDrop", "Unrest", 30), -5);
}

TEST(Monitor, NoTableIsShownTwiceInTheStatusBar) {
  const tumult::Document description = Voyage().call("describe");
  std::vector<std::string> tables;
  for (const tumult::Value view : description["views"]) {
    if (view["kind"].text() == "status") tables.emplace_back(view["table"].text());
  }
  EXPECT_THAT(tables, ::testing::UnorderedElementsAre("calendar", "ship", "voyage", "stores", "fittings", "prices"));
}

}  // namespace
}  // namespace directed
