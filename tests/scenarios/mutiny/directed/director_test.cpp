// The director reads the real people, its events reach them, and it paces them better than chance.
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

TEST(Pacing, TheDirectorKeepsUnrestInItsBandBetterThanRandomEventsOrNone) {
  const auto planned = means({});
  for (const char* sent : {"storms", "casks", "crates"}) EXPECT_GT(planned.at(sent), 0) << sent;
  const auto as_many = means({"plugins.director.policy=random", "plugins.director.gap=100s"});
  const auto none = means({"plugins.director.measure_only=true"});
  EXPECT_NEAR(as_many.at("events"), planned.at("events"), 6);
  for (const auto& other : {as_many, none}) {
    EXPECT_GT(planned.at("in_band"), other.at("in_band") + 0.2);
    EXPECT_LT(planned.at("goal_error"), other.at("goal_error") / 3);
  }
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
