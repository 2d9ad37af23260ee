// Choosing and using spots.
#include <gmock/gmock.h>

#include <support/cast.hpp>
#include <support/drawn.hpp>

namespace {

using support::Cast;
using support::counted;
using tumult::Id;
using tumult::join;
using tumult::Symbol;
using tumult::symbol;
using tumult::Vec3;

const std::string hungry_ann = "{name: Ann, hunger: 80, position: [0.5, 0.5, 0]}";

Cast::Play aboard(const std::string& spots, const std::string& tree = counted("Satisfy need='hunger'"),
                  const std::string& rows = hungry_ann, const std::string& more = "") {
  return {join("movement: {speed: 1}, needs: {pressure: 0, needs: {hurt: {}, hunger: {}, sleep: {}}, spots: {", spots,
               "}", more, "}"),
          tree, rows, "globals: {ship: {food: 100, flour: 5, beds: 0}}"};
}

double stock(const Cast& cast, const char* name) { return cast.get<double>("ship", name); }

Symbol first_used(const Cast& cast) {
  cast.step_until([&] { return cast.of<Symbol>("Ann", "using") != Symbol::none; }, 60);
  return cast.of<Symbol>("Ann", "using");
}

TEST(Spots, TakeTheSameStockAtAnyLengthOfTick) {
  for (const char* tick : {"100ms", "700ms", "1s", "5s", "1min"}) {
    Cast::Play play = aboard("Table: {at: [3, 0], satisfies: {hunger: 5, sleep: -1}, stock: ship.food, portion: 2s}");
    play.tick = tick;
    const Cast cast(play);
    ASSERT_TRUE(cast.until("Ann", "done", 300)) << tick;
    EXPECT_EQ(cast.of("Ann", "hunger"), 0) << tick;
    EXPECT_NEAR(cast.of("Ann", "sleep"), 16, 0.01) << tick;
    EXPECT_EQ(stock(cast, "food"), 92) << tick;
  }
}

TEST(Spots, FailWhenTheStockRunsOutAndAreNotChosenAgain) {
  const Cast cast(aboard("Table: {at: [3, 0], satisfies: {hunger: 10}, stock: ship.flour}"));
  ASSERT_TRUE(cast.until("Ann", "failed"));
  cast.step(5);
  EXPECT_EQ(cast.of("Ann", "hunger"), 30);
  EXPECT_EQ(stock(cast, "flour"), 0);
  EXPECT_EQ(cast.of<Id>("Ann", "spot"), Id::none);
}

TEST(Spots, DistanceAndPriceDecideByThrift) {
  const std::string spots =
      "Bar: {at: [2, 0], satisfies: {hunger: 1}, price: 5}, Deck: {at: [20, 0], satisfies: {hunger: 1}, price: 1}";
  EXPECT_EQ(first_used(Cast(aboard(spots, "<Satisfy/>", hungry_ann, ", thrift: 4"))), symbol("Bar"));
  EXPECT_EQ(first_used(Cast(aboard(spots, "<Satisfy/>", hungry_ann, ", thrift: 5"))), symbol("Deck"));
}

TEST(Spots, DistanceIsTheWalkAndNotTheCrowsFlight) {
  Cast::Play play = aboard(
      "Sealed: {at: [0.5, 4.5], satisfies: {hunger: 1}}, Behind: {at: [0.5, 2.5], satisfies: {hunger: 1}},"
      "Along: {at: [6.5, 0.5], satisfies: {hunger: 1}}");
  play.plugins += join(", map: {", support::grid({"........", "#######.", "........", "########", "........"}), "}");
  EXPECT_EQ(first_used(Cast(play)), symbol("Along"));
}

TEST(Spots, TheNearestOfADistantClusterIsChosenPastManyThatAreClosed) {
  for (const int open_lines : {5, 20, 59}) {
    Cast::Play play =
        aboard(join("Bed: {at: Hall, count: ", std::to_string(60 * open_lines), ", satisfies: {hunger: 1}}"),
               "<Satisfy/>", "{name: Ann, hunger: 90, position: [40.5, 59.5, 0]}");
    play.plugins += ", map: {grid: '.', repeat: [60, 60], areas: {Hall: {box: [0, 0, 59, 59]}}}";
    const Cast cast(play);
    cast.step();
    const auto bed = cast.get<tumult::Vec3>("spots", "position", cast.of<Id>("Ann", "spot"));
    EXPECT_EQ(bed, (tumult::Vec3{40.5F, static_cast<float>(open_lines) - 0.5F, 0}));
  }
}

TEST(Spots, OpenWithAnUpgradeAndOnlyToThoseAllowed) {
  const Cast cast(
      aboard("Bed: {at: [[2, 0], [3, 0]], count: ship.beds, satisfies: {hunger: 1}},"
             "Suite: {at: [1, 0], if: alarmed, satisfies: {hunger: 1}}"));
  cast.step(5);
  EXPECT_EQ(cast.of<Id>("Ann", "spot"), Id::none);
  cast.set("ship", "beds", Id::none, 1.0);
  EXPECT_EQ(first_used(cast), symbol("Bed"));
  EXPECT_THAT(cast.column<bool>("spots", "open").read().all(), testing::ElementsAre(true, false, true));
}

TEST(Spots, TheNearestIsChosenAmongFewOrManyAndNoneOutOfRange) {
  for (const int count : {3, 400}) {
    std::string at;
    for (int spot = count; spot > 0; --spot) at += join("[", std::to_string(10 + spot * 3), ", 0.5],");
    const Cast cast(aboard(join("Table: {at: [", at, "], range: 13, satisfies: {hunger: 1}}"), "<Satisfy/>",
                           hungry_ann + ", {name: Bo, hunger: 80}, {name: Cy, hunger: 80, position: [20, 0, 0]}"));
    cast.step();
    EXPECT_EQ(cast.get<Vec3>("spots", "position", cast.of<Id>("Ann", "spot"))[0], 13);
    EXPECT_EQ(cast.get<Vec3>("spots", "position", cast.of<Id>("Cy", "spot"))[0], 19);
    EXPECT_EQ(cast.of<Id>("Bo", "spot"), Id::none);
  }
}

TEST(Spots, CanBeAddedWhileRunning) {
  const Cast cast(aboard("Table: {satisfies: {hunger: 1}}"));
  cast.step(3);
  cast.spawn("spots", R"({"kind": "Table", "position": [4, 0, 0]})");
  EXPECT_EQ(first_used(cast), symbol("Table"));
}

TEST(Spots, AStoveCooksSoManyPortionsOrUntilSuppliesEnd) {
  const Cast cast(aboard("Stove: {at: [2, 0], stock: ship.flour, each_portion: ship.food += 1}",
                         counted("Use spot='Stove' portions='3'")));
  ASSERT_TRUE(cast.until("Ann", "done"));
  EXPECT_EQ(stock(cast, "food"), 103);
  ASSERT_TRUE(cast.until("Ann", "failed"));
  EXPECT_EQ(stock(cast, "food"), 105);
}

TEST(Spots, AreUsedForAsLongAsTheLeafSays) {
  const Cast cast(aboard("Table: {at: [2, 0], satisfies: {hunger: 1}}", counted("Use spot='Table' for='7s'")));
  ASSERT_TRUE(cast.until("Ann", "done"));
  EXPECT_EQ(cast.of("Ann", "hunger"), 73);
}

TEST(Spots, WithNoMovementWaitForTheGameToBringTheAgent) {
  Cast::Play play = aboard("Table: {at: [9, 0], satisfies: {hunger: 40}}");
  play.plugins.erase(0, play.plugins.find("needs:"));
  const Cast cast(play);
  cast.step(20);
  EXPECT_EQ(cast.of("Ann", "hunger"), 80);
  cast.give("Ann", "position", cast.get<Vec3>("spots", "position", cast.of<Id>("Ann", "spot")));
  EXPECT_TRUE(cast.until("Ann", "done", 4));
}

const std::string two_needs = "Table: {at: [9, 0], satisfies: {hunger: 10}}, Cot: {at: [-9, 0], satisfies: {hurt: 10}}";

TEST(Satisfy, ASecondNeedDoesNotCancelTheTripForTheFirst) {
  const Cast cast(
      aboard(two_needs, join("<ReactiveFallback>", counted("Satisfy"), "<Wait for='1h'/></ReactiveFallback>")));
  cast.step(3);
  cast.give("Ann", "hurt", 89.0F);
  ASSERT_TRUE(cast.until("Ann", "done"));
  EXPECT_EQ(cast.of("Ann", "hunger"), 0);
  EXPECT_EQ(first_used(cast), symbol("Cot"));
}

TEST(Satisfy, TakesNeedsByPriorityAndPassesOverOneWithNoSpot) {
  const std::string rows = "{name: Ann, hunger: 89, hurt: 75}";
  EXPECT_EQ(first_used(Cast(aboard(two_needs, "<Satisfy/>", rows))), symbol("Cot"));
  const Cast cast(aboard(two_needs, "<Satisfy/>", rows));
  cast.set("spots", "enabled", cast.table("spots").id(1), false);
  EXPECT_EQ(first_used(cast), symbol("Table"));
}

TEST(Satisfy, ANeedStaysWantedUntilItIsMet) {
  const Cast cast(aboard(two_needs, join("<ReactiveSequence><ScriptCondition code=\"wants('hunger')\"/>",
                                         counted("Satisfy"), "</ReactiveSequence>")));
  cast.step(30);
  EXPECT_EQ(cast.of("Ann", "hunger"), 0);
  EXPECT_EQ(cast.of("Ann", "done"), 1);
}

const std::string gurney =
    "Gurney: {at: [2, 0], satisfies: {hurt: 10}, stock: ship.food, needs_help: name != 'Doc', patience: 15s}";
const std::string sick_bay =
    join("<Fallback><Satisfy _skipIf='hurt == 0' _onSuccess='done += 1' _onFailure='failed += 1'/>",
         "<Assist spot='Gurney' _onSuccess='done += 1'/></Fallback>");

TEST(Assist, APatientWaitsForHelpAndThenLeavesHavingUsedNothing) {
  const Cast cast(aboard(gurney, sick_bay, "{name: Ann, hurt: 80}"));
  first_used(cast);
  cast.step(14);
  EXPECT_EQ(cast.call("needs.inspect", R"({"id": "Ann"})")["text"].text(), "Waiting for help at the Gurney, for hurt");
  EXPECT_TRUE(cast.until("Ann", "failed", 2));
  EXPECT_EQ(cast.of("Ann", "hurt"), 80);
  EXPECT_EQ(stock(cast, "food"), 100);
}

TEST(Assist, OneHelperComesAndBothSucceed) {
  const Cast cast(aboard(gurney, sick_bay,
                         "{name: Ann, hurt: 80}, {name: Doc, position: [8, 0, 0]}, {name: Bo, position: [9, 0, 0]}"));
  EXPECT_TRUE(cast.until("Ann", "done"));
  EXPECT_TRUE(cast.until("Doc", "done", 2));
  EXPECT_GE(cast.position("Bo")[0], 8) << "Bo asked too, and turned back in the next tick";
  EXPECT_EQ(stock(cast, "food"), 92);
}

TEST(Assist, FailsIfThePatientDiesFirst) {
  const Cast cast(aboard(gurney, sick_bay, "{name: Ann, hurt: 80}, {name: Doc, position: [3, 0, 0]}"));
  ASSERT_TRUE(cast.step_until([&] { return cast.of("Ann", "hurt") < 70; }, 20));
  cast.give("Ann", "alive", false);
  cast.step(5);
  EXPECT_EQ(cast.of("Doc", "done"), 0);
}

TEST(Use, DoesNotCountTimeSpentWaitingForHelp) {
  const Cast cast(aboard(gurney, counted("Use spot='Gurney' for='5s'"), "{name: Ann, hurt: 80}"));
  EXPECT_TRUE(cast.until("Ann", "failed"));
  EXPECT_EQ(cast.of("Ann", "done"), 0);
}

TEST(Spots, AreJudgedByTheValueOfTheirRateAndNotByHowItIsWritten) {
  const auto chosen = [](const char* rate) {
    return first_used(Cast(aboard(
        join("Near: {at: [1, 0], satisfies: {hunger: '", rate, "'}}, Far: {at: [5, 0], satisfies: {hunger: 1}}"))));
  };
  for (const char* rate : {"-1 + 11", "-(0 - hunger)"}) EXPECT_EQ(chosen(rate), symbol("Near")) << rate;
  for (const char* rate : {"1 - 11", "0.0", "(0 - hunger)"}) EXPECT_EQ(chosen(rate), symbol("Far")) << rate;
}

TEST(Satisfy, FailsWithAFaultForTheOneAgentWhoseColumnNamesNoNeed) {
  const tumult::World world(tumult::Options{
      .text =
          aboard(two_needs, counted("Satisfy need='{name}'"), "{name: thirst}, {name: hunger, hunger: 50}").text()});
  world.subscribe("fault");
  world.step(20);
  EXPECT_GT(world.column<float>("agents", "failed")[0], 0);
  EXPECT_EQ(world.column<float>("agents", "hunger")[1], 0);
  EXPECT_THAT(std::string(world.poll().at(0)["text"].text()), testing::HasSubstr("no need called `thirst`"));
}

TEST(Assist, IsNotNeededBySomeoneWhoCanHelpThemselves) {
  EXPECT_TRUE(Cast(aboard(gurney, sick_bay, "{name: Doc, hurt: 80}")).until("Doc", "done"));
}

TEST(Spots, PlacesThatOverlapGiveOneOnEachCell) {
  const tumult::testing::Stage stage(
      "plugins: {map: {grid: bb..., areas: {Beds: b, Ward: {box: [1, 0, 2, 0]}}},"
      "needs: {needs: {tired: {}}, spots: {Bed: {at: [Beds, Ward, Beds], satisfies: {tired: 2}}}}}");
  EXPECT_EQ(stage.table("spots").rows(), 3U);
}

}  // namespace
