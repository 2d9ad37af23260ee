// Who gets a spot, and which need is met, when there is not time or room for all.
#include <gmock/gmock.h>

#include <support/cast.hpp>

namespace {

using support::Cast;
using tumult::Id;
using tumult::join;
using tumult::Symbol;
using tumult::symbol;

Cast::Play inn(const std::string& needs, const std::string& rows, const std::string& beds = "[10, 0]") {
  return {join("movement: {speed: 1}, needs: {pressure: 0, needs: {", needs, "}, spots: {Bed: {at: ", beds,
               ", satisfies: {sleep: 0.1}}, Table: {at: [6, 0], satisfies: {hunger: 5}}}}"),
          "<Satisfy/>", rows};
}

std::string first_holder(const std::string& rows) {
  const Cast cast(inn("hunger: {}, sleep: {}", rows));
  cast.step();
  return cast.get<Id>("spots", "holder") == cast.named("agents", "Ann") ? "Ann" : "Bo";
}

TEST(Urgency, NobodyStarvesInBedBesideAFreeTableWhicheverNeedIsListedFirst) {
  const std::string hunger = "hunger: {rate: 0.2, trigger: 60, at_limit: alive = false}";
  for (const std::string& needs : {hunger + ", sleep: {initial: 90}", "sleep: {initial: 90}, " + hunger}) {
    const Cast cast(inn(needs, "{name: Ann}"));
    cast.step(700);
    EXPECT_TRUE(cast.of<bool>("Ann", "alive")) << needs;
  }
}

TEST(Urgency, TwoUrgentNeedsAreMetInTurnAndNeitherTripIsCancelledForEver) {
  Cast cast(inn("hunger: {initial: 95, rate: 0.1}, sleep: {initial: 95}", "{name: Ann}"));
  cast.step(60);
  EXPECT_EQ(cast.of<Symbol>("Ann", "using"), symbol("Bed"));
  ASSERT_EQ(cast.records("needs.stop").size(), 1U);
  EXPECT_LT(cast.of("Ann", "hunger"), 50);
}

TEST(Urgency, AnUrgentNeedIsMetBeforeAnEarlierOneThatIsOnlyWanted) {
  const Cast cast(inn("sleep: {initial: 75}, hunger: {initial: 95}", "{name: Ann}"));
  cast.step();
  EXPECT_EQ(cast.of<Symbol>("Ann", "meeting"), symbol("hunger"));
}

TEST(Urgency, ANeedWithNoFreeSpotInterruptsNothing) {
  const Cast cast(inn("hunger: {}, sleep: {initial: 80}", "{name: Ann}"));
  cast.step(15);
  cast.set("spots", "enabled", cast.table("spots").id(1), false);
  cast.give("Ann", "hunger", 99.0F);
  cast.step(10);
  EXPECT_EQ(cast.of<Symbol>("Ann", "using"), symbol("Bed"));
}

TEST(Contest, GoesToTheNearerAndTheMoreUrgentWhateverTheirIds) {
  EXPECT_EQ(first_holder("{name: Ann, sleep: 80}, {name: Bo, sleep: 80, position: [1, 0, 0]}"), "Bo");
  EXPECT_EQ(first_holder("{name: Ann, sleep: 80}, {name: Bo, sleep: 81}"), "Bo");
  EXPECT_EQ(first_holder("{name: Ann, sleep: 75, position: [8, 0, 0]}, {name: Bo, sleep: 99}"), "Bo");
  EXPECT_EQ(first_holder("{name: Ann, sleep: 82, position: [-50, 0, 0]}, {name: Bo, sleep: 80}"), "Bo");
}

TEST(Contest, ALoserDoesNotTakeTheSpotThatSomeoneElseStandsNearer) {
  const Cast cast(
      inn("hunger: {}, sleep: {initial: 80}",
          "{name: Ann, position: [9, 0, 0]}, {name: Bo, position: [8, 0, 0]}, {name: Cy, position: [53, 0, 0]}",
          "[[10, 0], [50, 0]]"));
  cast.step();
  EXPECT_EQ(cast.of<Id>("Cy", "spot"), cast.table("spots").id(1));
}

TEST(Contest, AnUrgentNeedTakesASpotFromAWalkerButNotFromItsUser) {
  for (const int ticks : {2, 14}) {
    const Cast cast(inn("hunger: {}, sleep: {}", "{name: Ann, sleep: 80}, {name: Bo}"));
    cast.step(ticks);
    cast.give("Bo", "sleep", 95.0F);
    cast.step(3);
    EXPECT_EQ(cast.get<Id>("spots", "holder"), cast.named("agents", ticks == 2 ? "Bo" : "Ann"));
    EXPECT_EQ(cast.of<Id>(ticks == 2 ? "Ann" : "Bo", "spot"), Id::none);
  }
}

TEST(HeldUp, AWalkerWhoCannotGetThereLetsGoWhateverTheReason) {
  for (const std::string reason : {"awake = false", "speed = 0", "position = vec(-5 - tick % 2 * 3, 0, 0)"}) {
    Cast::Play play = inn("hunger: {}, sleep: {initial: 80}", "{name: Ann}, {name: Bo, position: [-20, 0, 0]}");
    play.tables = join("rules: {hinder: {table: agents, if: \"name == 'Ann'\", do: \"", reason, "\"}}");
    const Cast cast(play);
    cast.step(20);
    ASSERT_EQ(cast.get<Id>("spots", "holder"), cast.named("agents", "Ann")) << reason;
    EXPECT_TRUE(cast.step_until([&] { return cast.of<Symbol>("Bo", "using") == symbol("Bed"); }, 400)) << reason;
  }
}

TEST(HeldUp, ASlowWalkerKeepsItsClaim) {
  const Cast cast(inn("hunger: {}, sleep: {initial: 80}", "{name: Ann, speed: 0.05}"));
  cast.step();
  EXPECT_FALSE(cast.step_until([&] { return cast.get<Id>("spots", "holder") == Id::none; }, 220));
  EXPECT_EQ(cast.of<Symbol>("Ann", "using"), symbol("Bed"));
}

}  // namespace
