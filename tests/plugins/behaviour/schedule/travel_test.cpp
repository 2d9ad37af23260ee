// Roads, the overworld and loading, with no map and no trees.
#include "village.hpp"

namespace {

constexpr const char* lane = R"(
  scenes: {Tavern: {door: [0, 0], spots: {bar: [4, 2]}}, Cottage: {door: [100, 0]}, Mill: {}, Wood: {}},
  roads: [{between: [Tavern, Cottage], takes: 20min, via: Lane}, {between: [Cottage, Mill], takes: 10min},
          {between: [Wood, Tavern], takes: 6min}],
  people: {Bob: {home: Cottage, plan: [{at: Tavern, from: 11am, to: 2pm, spot: bar, do: drink}]},
           Tim: {home: Mill, plan: [{at: Tavern, from: 2pm, to: 4pm}]}})";

TEST(Roads, BobLeavesAtTwoIsMetOnTheRoadAndGetsHomeWhenItEnds) {
  Village village(lane);
  village.enter("Tavern");
  EXPECT_EQ(village.get<Vec3>("agents", "position", village.agent_of("Bob")), (Vec3{4, 2, 0}));
  EXPECT_EQ(village.cell("activity", village.agent_of("Bob")), "drink");
  village.wait_until("2:05pm");
  EXPECT_EQ(village.table("agents").rows(), 0);

  village.enter("Lane");
  EXPECT_EQ(village.get<Vec3>("agents", "position", village.agent_of("Bob")), (Vec3{25, 0, 0}));
  EXPECT_EQ(village.where("Bob")["arrives"].text(), "2022-05-03 14:20");
  village.wait_until("3pm");
  EXPECT_THAT(village.passages(),
              ElementsAre("14:00 Bob -Tavern", "14:10 Tim +Lane", "14:20 Bob -Lane", "14:30 Tim -Lane"));
  EXPECT_THAT(village.who("Cottage"), ElementsAre("Bob"));
}

TEST(Roads, TablesListTravellersAndNotOnlyDestinations) {
  const Village village(lane);
  EXPECT_THAT(village.table_of("Lane"), ElementsAre("Bob", "Tim"));
  EXPECT_THAT(village.table_of("Cottage-Mill road"), ElementsAre("Tim"));
  EXPECT_THAT(village.table_of("Wood-Tavern road"), IsEmpty());
}

TEST(Roads, ASkipThatEndsMidTripLeavesPeopleOnTheRoad) {
  const Village village(lane);
  village.enter("Tavern");
  village.skip("2h15min");
  EXPECT_THAT(village.who("Lane"), ElementsAre("Bob", "Tim"));
  village.step();
  EXPECT_EQ(village.table("agents").rows(), 0);
}

TEST(Roads, AChangeOfPlanMidTripMovesNobody) {
  const Village village(lane);
  village.wait_until("2:05pm");
  village.ask("schedule.plan", "'person': 'Bob', 'plan': [{'at': 'Mill'}]");
  EXPECT_EQ(village.scene_of("Bob", "2:19pm"), "Lane");
  EXPECT_EQ(village.scene_of("Bob", "2:29pm"), "Cottage-Mill road");
  EXPECT_EQ(village.scene_of("Bob", "2:30pm"), "Mill");
}

TEST(Roads, SomeoneDivertedToAViaThatRoadsShareTakesTheBestOfThem) {
  const Village village(R"(scenes: {Green: {}, Tavern: {}, Mill: {}},
    roads: [{between: [Green, Tavern], takes: 40min, via: Lane}, {between: [Green, Mill], takes: 10min, via: Lane}],
    people: {Bob: {home: Mill}, Tim: {home: Tavern}})");
  for (const char* person : {"Bob", "Tim"})
    village.ask("schedule.divert", join("'person': '", person, "', 'scene': 'Lane', 'for': '10min'"));
  EXPECT_EQ(village.where("Bob", "12:11")["arrives"].text(), "2022-05-03 12:15");
  EXPECT_EQ(village.where("Tim", "12:11")["arrives"].text(), "2022-05-03 12:30");
}

TEST(Roads, OneThatEndsAtAnothersViaMeetsItHalfWay) {
  const Village village(R"(scenes: {Green: {}, Tavern: {}, Mill: {}},
    roads: [{between: [Green, Tavern], takes: 20min, via: Lane}, {between: [Lane, Mill], takes: 5min, via: Track}],
    people: {Bob: {home: Green, plan: [{at: Mill, from: 1pm, to: 2pm}]}})");
  EXPECT_EQ(village.scene_of("Bob", "1:09pm"), "Lane");
  EXPECT_EQ(village.scene_of("Bob", "1:14pm"), "Track");
  EXPECT_EQ(village.scene_of("Bob", "1:15pm"), "Mill");
  EXPECT_EQ(village.where("Bob", "2:06pm")["arrives"].text(), "2022-05-03 14:15");
}

TEST(Roads, OneThatGoesViaItsOwnEndTakesItsWholeTime) {
  const Village village(R"(scenes: {Green: {}, Mill: {}}, roads: [{between: [Green, Mill], takes: 20min, via: Green}],
    people: {Bob: {home: Green, plan: [{at: Mill, from: 1pm, to: 2pm}]}})");
  EXPECT_EQ(village.where("Bob", "1:01pm")["arrives"].text(), "2022-05-03 13:20");
}

TEST(Roads, SomeoneDivertedIsFoundThereAndThenWalksBack) {
  const Village village(lane);
  village.ask("schedule.divert", "'person': 'Bob', 'scene': 'Wood', 'for': '30min'");
  EXPECT_THAT(village.who("Wood"), ElementsAre("Bob"));
  EXPECT_THAT(village.who("Tavern"), IsEmpty());
  EXPECT_THAT(village.who("Wood-Tavern road", "12:35"), ElementsAre("Bob"));
  EXPECT_THAT(village.who("Tavern", "12:36"), ElementsAre("Bob"));

  village.ask("schedule.divert", "'person': 'Bob', 'scene': 'Lane', 'for': '0s'");
  EXPECT_EQ(village.where("Bob")["arrives"].text(), "2022-05-03 12:10");
}

TEST(Roads, WhoeverSetsOutWhenTheRainBeginsTakesTimeToArrive) {
  const Village village(R"(scenes: {Field: {}, Barn: {}}, roads: [{between: [Field, Barn], takes: 10min, via: Track}],
                           people: {Ann: {home: Field, plan: [{at: Barn, if: sky.rain}]}})",
                        "tables: {globals: {sky: {rain: false}}}");
  village.set("sky", "rain", Id::none, true);
  village.step(4);
  village.set("sky", "rain", Id::none, false);
  village.step();
  EXPECT_EQ(village.where("Ann")["to"].text(), "Barn");
  EXPECT_EQ(village.scene_of("Ann", "12:19"), "Track");
  EXPECT_EQ(village.scene_of("Ann", "12:20"), "Field");
}

/// People cross a metre in a minute of the calendar.
constexpr const char* moor = R"(
  overworld: {square: 10, size: [4, 4], speed: 1, load_within: 2, unload_beyond: 6,
              streets: [[[5, 5], [35, 5]], [[25, 0], [25, 35]]]},
  scenes: {Hut: {door: [5, 3]}, Inn: {door: [27, 35]}, Well: {outdoors: [32, 5]}, Cave: {}},
  roads: [{between: [Cave, Hut], takes: 5min, via: Tunnel}],
  people: {Ann: {home: Hut, plan: [{at: Inn, from: 1pm, to: 5pm}]},
           Bo: {home: Cave, plan: [{at: Well, from: 1pm, to: 5pm}]}})";

TEST(Overworld, TripsFollowTheStreetsSquareBySquare) {
  const Village village(moor);
  EXPECT_EQ(village.scene_of("Ann", "13:06"), "Square 0,0");
  EXPECT_EQ(village.scene_of("Ann", "13:07"), "Square 1,0");
  EXPECT_EQ(village.scene_of("Ann", "13:42"), "Square 2,2");
  EXPECT_EQ(village.where("Ann", "13:42")["position"].at(1).number(), 25);
  EXPECT_EQ(village.scene_of("Ann", "13:54"), "Inn");
  EXPECT_THAT(village.table_of("Square 2,1"), ElementsAre("Ann"));
  EXPECT_THAT(village.table_of("Square 1,1"), IsEmpty());
}

TEST(Overworld, IsTheSameWithYUp) {
  const Village flat(moor);
  const Village upright(moor, "agents: {up: y}");
  for (const char* time : {"13:06", "13:07", "13:42", "13:54"}) {
    EXPECT_EQ(upright.scene_of("Ann", time), flat.scene_of("Ann", time));
    EXPECT_EQ(upright.where("Ann", time)["position"].at(2).number(),
              flat.where("Ann", time)["position"].at(1).number());
  }
}

TEST(Overworld, RoadsLeadOntoItAndAPlaceOutdoorsIsPartOfItsSquare) {
  const Village village(moor);
  EXPECT_EQ(village.scene_of("Bo", "13:04"), "Tunnel");
  EXPECT_THAT(village.who("Square 3,0", "13:33"), ElementsAre("Bo"));
  EXPECT_THAT(village.who("Well", "13:33"), IsEmpty());
  EXPECT_THAT(village.who("Well", "13:34"), ElementsAre("Bo"));
  EXPECT_THAT(village.who("Square 3,0", "13:34"), ElementsAre("Bo"));
}

TEST(Overworld, SquaresDoNotFlickerAtABoundary) {
  Village village(moor);
  const auto stand_at = [&](double x) {
    village.ask("schedule.enter", join("'position': [", std::to_string(x), ", 5]"));
  };
  stand_at(5);
  EXPECT_THAT(village.loaded(), ElementsAre("Square 0,0"));
  for (const double x : {8.1, 7.9, 10.1, 9.9, 12.1, 4.1, 15.9}) stand_at(x);
  EXPECT_EQ(village.records("schedule.load").size(), 2);
  EXPECT_THAT(village.records("schedule.unload"), IsEmpty());
  stand_at(16.1);
  EXPECT_THAT(village.loaded(), ElementsAre("Square 1,0"));
}

TEST(Overworld, LoadsAroundEveryPlayerAndMakesOneAgentOfEachPerson) {
  const Village village(moor);
  village.wait_until("2pm");
  village.ask("schedule.enter", "'player': 'one', 'scene': 'Well'");
  village.ask("schedule.enter", "'player': 'two', 'position': [35, 5]");
  village.ask("schedule.enter", "'player': 'three', 'scene': 'Inn'");
  EXPECT_EQ(village.table("agents").rows(), 2);
  village.ask("schedule.leave", "'player': 'one'");
  EXPECT_THAT(village.loaded(), ElementsAre("Square 3,0", "Inn"));
  village.set("schedule_players", "position", village.named("schedule_players", "two"), Vec3{5, 25, 0});
  village.step();
  EXPECT_THAT(village.loaded(), ElementsAre("Square 0,2", "Inn"));
  EXPECT_EQ(village.table("agents").rows(), 1);
}

constexpr const char* purses = R"(tables: {
  tables: {agents: {columns: {scars: 0, gold: 0, mood: 0}}, people: {columns: {gold: 7}}}})";

TEST(Agents, WhatHappenedToSomeoneIsStillTrueWhenTheyComeBack) {
  const Village village(join(lane, ", forgets: [mood]"), purses);
  village.enter("Tavern");
  EXPECT_EQ(village.get<float>("agents", "gold", village.agent_of("Bob")), 7);
  for (const char* column : {"scars", "gold", "mood"}) village.set("agents", column, village.agent_of("Bob"), 2.0F);
  village.wait_until("3pm");
  EXPECT_EQ(village.get<float>("people", "gold", village.named("people", "Bob")), 2);
  village.set("people", "gold", village.named("people", "Bob"), 50.0F);
  village.enter("Cottage");
  EXPECT_EQ(village.get<float>("agents", "scars", village.agent_of("Bob")), 2);
  EXPECT_EQ(village.get<float>("agents", "gold", village.agent_of("Bob")), 50);
  EXPECT_EQ(village.get<float>("agents", "mood", village.agent_of("Bob")), 0);
}

TEST(Agents, AColumnThatAPatchAddsStartsAtItsInitialValue) {
  const Village village(lane, "tables: {tables: {agents: {columns: {scars: 0}}}}");
  village.enter("Tavern");
  village.set("agents", "scars", village.agent_of("Bob"), 2.0F);
  village.enter("Wood");
  const Village patched(lane, "tables: {tables: {agents: {columns: {scars: 0, health: 100}}}}");
  patched.load(village.save());
  patched.enter("Tavern");
  EXPECT_EQ(patched.get<float>("agents", "scars", patched.agent_of("Bob")), 2);
  EXPECT_EQ(patched.get<float>("agents", "health", patched.agent_of("Bob")), 100);
}

TEST(Agents, ABodyStaysWhereItFellAndInThatScenesTable) {
  const Village village(lane);
  village.wait_until("2:05pm");
  village.enter("Lane");
  village.set("agents", "alive", village.agent_of("Bob"), false);
  village.step();
  const auto fell = village.get<Vec3>("agents", "position", village.agent_of("Bob"));
  village.enter("Wood");
  village.skip("3d");
  EXPECT_THAT(village.table_of("Cottage"), IsEmpty());
  EXPECT_THAT(village.who("Lane"), IsEmpty());
  EXPECT_THAT(names_in(village.ask("schedule.who", "'scene': 'Lane', 'bodies': true")), ElementsAre("Bob"));
  village.enter("Lane");
  EXPECT_FALSE(village.get<bool>("agents", "alive", village.agent_of("Bob")));
  EXPECT_EQ(village.get<Vec3>("agents", "position", village.agent_of("Bob")), fell);
}

TEST(Agents, RemovingOneClearsItsPerson) {
  const Village village(lane);
  village.enter("Tavern");
  village.ask("world.remove", join("'table': 'agents', 'ids': [", village.where("Bob")["agent"].text(), "]"));
  village.step(2);
  EXPECT_EQ(village.table("agents").rows(), 0);
  EXPECT_THAT(village.table_of("Tavern"), ElementsAre("Tim"));
}

TEST(Agents, SpawnedWithAPlanWorkShiftsInASceneThatIsAlwaysLoaded) {
  const Village ship(R"(scenes: {Ship: {loaded: true, spots: {deck: [1, 1], bunk: [9, 9]}}},
    plans: {Days: [{from: 6am, to: 6pm, spot: deck, do: patrol}, {spot: bunk, do: rest}], Idle: [{do: loaf}]})");
  const Id guard = ship.spawn("agents", json("'plan': 'Days'"));
  ship.step();
  EXPECT_EQ(ship.cell("activity", guard), "patrol");
  ship.wait_until("6:01pm");
  EXPECT_EQ(ship.cell("activity", guard), "rest");
  EXPECT_EQ(ship.get<Vec3>("agents", "schedule_destination", guard), (Vec3{9, 9, 0}));
  ship.set("agents", "plan", guard, ship.intern("Idle"));
  ship.step();
  EXPECT_EQ(ship.cell("activity", guard), "loaf");
  ship.ask("world.remove", join("'table': 'agents', 'ids': [", std::to_string(static_cast<tumult_id>(guard)), "]"));
  ship.step();
  EXPECT_EQ(ship.table("people").rows(), 0);
}

}  // namespace
