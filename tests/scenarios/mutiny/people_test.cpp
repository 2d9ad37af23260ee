// What prisoners, guards and assistants do.
#include "ship.hpp"

namespace mutiny {
namespace {

const char* const protester = R"(, "protesting": true)";

TEST(Everyone, PutsFearBeforeAngerBeforeOrdersBeforeNeedsBeforePastimes) {
  const std::vector<std::array<std::string, 3>> crew{{"Guard", "rest", "Rest"}, {"Assistant", "cook", "Cook on order"}};
  for (const auto& each : crew) {
    const Ship ship;
    const Id who = ship.add(each[0], corridor(8));
    const auto next = [&] { return ship.step(), ship.doing(who); };
    EXPECT_THAT(next(), HasSubstr("Wander"));
    ship.set("agents", "hunger", who, 75.0F);
    EXPECT_THAT(next(), HasSubstr("Needs"));
    ship.call("order." + each[1]);
    EXPECT_THAT(next(), HasSubstr(each[2]));
    ship.make(who, "angry");
    EXPECT_THAT(next(), HasSubstr("Angry"));
    ship.make(who, "afraid");
    EXPECT_THAT(next(), HasSubstr("Afraid"));
  }
}

TEST(Everyone, IgnoresOrdersWhileAfraidOrAngry) {
  const Ship ship;
  const Id guard = ship.add("Guard", corridor(8), R"(, "afraid": true)");
  ship.add("Assistant", corridor(8), R"(, "angry": true)");
  EXPECT_THAT(refusal([&] { ship.call("order.cook"); }), HasSubstr("No assistant will listen"));
  ship.call("order.alarm");
  ship.step();
  EXPECT_TRUE(ship.does(guard, "Afraid"));
}

TEST(Prisoners, AQuarterGrowAngryOnceEachNight) {
  const Ship ship({global("temper.sneak=0.25"), "plugins.needs.needs.boredom.rate=0"});
  ship.call("world.spawn", R"({"archetype": "Prisoner", "count": 1000, "values": {"tree": ""}})");
  const auto angry = [&] {
    const auto all = ship.column<bool>("agents", "angry").all();
    return std::count(all.begin(), all.end(), true);
  };
  ship.advance(10);
  EXPECT_EQ(angry(), 0);
  ship.nightfall();
  ship.advance(70);
  EXPECT_NEAR(angry(), 250, 45);
}

TEST(Prisoners, AnUnbrokenProtestDrawsOthersAndEndsInEscape) {
  const Ship ship({global("temper.protest=1")});
  const Id leader = ship.add("Prisoner", corridor(10));
  ASSERT_TRUE(ship.within(2, [&] { return ship.is(leader, "protesting"); }));
  ship.set("temper", "protest", Id::none, 0.0);
  const Id witness = ship.add("Prisoner", corridor(14));
  const Id unaware = ship.add("Prisoner", smoking_rail);
  ship.step();
  EXPECT_TRUE(ship.is(witness, "protesting"));
  EXPECT_FALSE(ship.is(unaware, "protesting"));
  EXPECT_NEAR(ship.lasts([&] { return !ship.is(leader, "angry"); }), 15, 1);
  EXPECT_TRUE(ship.within(30, [&] { return !ship.aboard(leader); }));
  EXPECT_EQ(ship.outcomes()["protests"].number(), 1);
  EXPECT_GE(ship.outcomes()["escaped"].number(), 1);
}

TEST(Prisoners, ARunawayWhoIsSeenHidesForTenSeconds) {
  const Ship ship;
  const Id guard = ship.pose("Guard", corridor(30));
  const Id runaway = ship.add("Prisoner", corridor(5), R"(, "angry": true)");
  ASSERT_TRUE(ship.within(15, [&] { return ship.is(runaway, "afraid"); }));
  EXPECT_FALSE(ship.is(runaway, "angry"));
  ship.set("agents", "position", guard, canteen);
  ASSERT_TRUE(ship.within(30, [&] { return ship.does(runaway, "Lie low"); }));
  EXPECT_NEAR(ship.lasts([&] { return ship.is(runaway, "afraid"); }), 10, 0.5);
}

TEST(Prisoners, HidingStartsOverWhenAGuardLooksIn) {
  const Ship ship;
  const Id runaway = ship.add("Prisoner", corridor(5), R"(, "afraid": true)");
  ASSERT_TRUE(ship.within(30, [&] { return ship.does(runaway, "Lie low"); }));
  ship.advance(8);
  const Id guard = ship.pose("Guard", ship.position(runaway));
  ship.step();
  ship.set("agents", "position", guard, canteen);
  EXPECT_GE(ship.lasts([&] { return ship.is(runaway, "afraid"); }), 10);
}

TEST(Guards, WanderByDayAndWalkTheirRouteByNight) {
  const Ship ship;
  const Id guard = ship.add("Guard", quarters);
  ship.step();
  EXPECT_TRUE(ship.does(guard, "Wander"));
  ship.nightfall();
  EXPECT_TRUE(ship.within(15, [&] { return ship.position(guard) == corridor(3); }));
  EXPECT_TRUE(ship.within(40, [&] { return ship.position(guard) == corridor(43); }));
}

TEST(Guards, TakeFrightAndHideWhenOutnumbered) {
  const Ship ship;
  const Id guard = ship.add("Guard", corridor(5));
  const Id first = ship.pose("Prisoner", corridor(10), protester);
  ship.pose("Prisoner", corridor(11), protester);
  ASSERT_TRUE(ship.within(10, [&] { return ship.is(guard, "afraid"); }));
  EXPECT_EQ(ship.need(first, "injury"), 0);
  ASSERT_TRUE(ship.within(30, [&] { return ship.does(guard, "Lie low"); }));
  EXPECT_NEAR(ship.lasts([&] { return ship.is(guard, "afraid"); }), 5, 0.5);
}

TEST(Guards, StrikeWhenNotOutnumberedWhichScattersProtestersAndAssistants) {
  const Ship ship({global("temper.protest=1")});
  const Id victim = ship.add("Prisoner", corridor(10));
  const Id comrade = ship.add("Prisoner", corridor(12));
  ship.advance(1);
  ship.set("temper", "protest", Id::none, 0.0);
  const Id witness = ship.pose("Assistant", corridor(14));
  const Id elsewhere = ship.pose("Assistant", quarters);
  ship.pose("Guard", corridor(4));
  ship.add("Guard", corridor(5));
  ASSERT_TRUE(ship.within(10, [&] { return ship.is(victim, "fainted"); }));
  ship.step();
  EXPECT_EQ(ship.need(victim, "injury"), 20);
  EXPECT_TRUE(ship.does(comrade, "Afraid"));
  EXPECT_FALSE(ship.is(comrade, "protesting"));
  EXPECT_TRUE(ship.is(witness, "afraid"));
  EXPECT_FALSE(ship.is(elsewhere, "afraid"));
  EXPECT_NEAR(ship.lasts([&] { return ship.is(victim, "fainted"); }), 15, 1);
  EXPECT_FALSE(ship.is(victim, "angry"));
}

TEST(Guards, LashOutOnceWhenAngry) {
  for (const char* archetype : {"Prisoner", "Assistant"}) {
    const Ship ship;
    const Id guard = ship.add("Guard", corridor(3), R"(, "angry": true)");
    const Id victim = ship.pose(archetype, corridor(25));
    const Id spared = ship.pose(archetype, corridor(28));
    ASSERT_TRUE(ship.within(30, [&] { return !ship.is(guard, "angry"); }));
    ship.advance(5);
    EXPECT_EQ(ship.need(victim, "injury"), 20);
    EXPECT_EQ(ship.need(spared, "injury"), 0);
  }
}

TEST(Guards, StayAngryUntilTheyStrike) {
  const Ship ship;
  const Id guard = ship.add("Guard", corridor(3), R"(, "angry": true)");
  EXPECT_FALSE(ship.within(90, [&] { return !ship.is(guard, "angry"); }));
  ship.pose("Prisoner", corridor(15));
  EXPECT_TRUE(ship.within(60, [&] { return !ship.is(guard, "angry"); }));
}

TEST(Guards, HuntPrisonersForThirtySecondsOnAnAlarm) {
  const Ship ship;
  const Id guard = ship.add("Guard", corridor(3));
  const Id assistant = ship.pose("Assistant", corridor(6));
  const Id prisoner = ship.pose("Prisoner", corridor(25));
  ship.call("order.alarm");
  ship.step();
  EXPECT_NEAR(ship.lasts([&] { return ship.does(guard, "Alarm"); }), 30, 0.5);
  EXPECT_EQ(ship.need(prisoner, "injury"), 20);
  EXPECT_EQ(ship.need(assistant, "injury"), 0);
}

TEST(Assistants, CookTwentyPortionsOnAnOrderOrUntilIngredientsEnd) {
  const Ship ship({global("stores.ingredients=27")});
  const Id cook = ship.add("Assistant", canteen);
  for (const double food : {1020, 1027}) {
    ship.call("order.cook");
    ship.lasts([&] { return ship.word(cook, "order") == "cook"; });
    EXPECT_EQ(ship.stock("food"), food);
  }
  EXPECT_EQ(ship.stock("ingredients"), 0);
}

TEST(Assistants, CookAndHealUnaskedByDayButOnlyOnOrdersByNight) {
  for (const bool night : {false, true}) {
    const Ship ship({global("stores.food=0")});
    if (night) ship.nightfall();
    ship.add("Assistant", corridor(16));
    const Id patient = ship.add("Prisoner", {15.5F, 2.5F, 0}, R"(, "injury": 30)");
    ASSERT_TRUE(ship.comes_to_use(patient, "Gurney"));
    if (night) {
      ship.advance(4);
      EXPECT_EQ(ship.need(patient, "injury"), 30);
      ship.call("order.heal");
    }
    EXPECT_TRUE(ship.within(20, [&] { return ship.need(patient, "injury") == 0; })) << night;
    EXPECT_EQ(ship.stock("medicines"), 17);
    EXPECT_EQ(ship.within(20, [&] { return ship.stock("food") > 0; }), !night);
  }
}

TEST(Assistants, HealThemselvesUntilMedicinesEnd) {
  const Ship ship({global("stores.medicines=3")});
  const Id medic = ship.add("Assistant", corridor(16), R"(, "injury": 50)");
  ship.advance(30);
  EXPECT_NEAR(ship.need(medic, "injury"), 20, 0.1);
}

TEST(Assistants, FleeAgainIfThereIsMoreViolenceWhileTheyHide) {
  const Ship ship;
  const Id assistant = ship.add("Assistant", corridor(5), R"(, "afraid": true)");
  ASSERT_TRUE(ship.within(30, [&] { return ship.does(assistant, "Lie low"); }));
  ship.pose("Prisoner", ship.position(assistant), protester);
  ship.add("Guard", ship.position(assistant));
  EXPECT_TRUE(ship.within(4, [&] { return ship.does(assistant, "GoTo"); }));
  EXPECT_TRUE(ship.is(assistant, "afraid"));
}

TEST(Assistants, QuitAndLeaveWhenAngry) {
  const Ship ship;
  const Id assistant = ship.add("Assistant", corridor(5), R"(, "angry": true)");
  EXPECT_TRUE(ship.within(30, [&] { return !ship.aboard(assistant); }));
  EXPECT_EQ(ship.outcomes()["escaped"].number(), 0);
}

}  // namespace
}  // namespace mutiny
