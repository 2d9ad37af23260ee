// Agents that take up room.
#include <gmock/gmock.h>
#include <tumult/services/movement.h>

#include <support/crowd.hpp>
#include <support/drawn.hpp>

namespace {

using support::Crowd;
using tumult::distance;
using tumult::join;
using tumult::Vec3;

std::string level_of(const support::Drawn& lines) { return join("map: {", support::grid(lines), "}"); }

TEST(Avoidance, TwoWhoMeetHeadOnPassWithoutTouchingAndLoseLittleTime) {
  Crowd crowd("", {{{0, 0, 0}, {7, 0, 0}}, {{7, 0, 0}, {0, 0, 0}}});
  EXPECT_TRUE(crowd.all_arrive(6));
  EXPECT_GE(crowd.closest, 0.599);
  EXPECT_EQ(crowd.position(0), (Vec3{7, 0, 0}));
}

TEST(Avoidance, AgentsWithNoRadiusWalkThroughEachOther) {
  Crowd crowd("", {{{0, 0, 0}, {7, 0, 0}}, {{7, 0, 0}, {0, 0, 0}}}, "100ms", 0);
  EXPECT_TRUE(crowd.all_arrive(5.2));
  EXPECT_LT(crowd.closest, 0.15);
}

TEST(Avoidance, CrowdsPassEachOtherInADoorwayAndKeepTheirRadiusFromItsWalls) {
  for (const char* tick : {"100ms", "1s"}) {
    std::vector<Crowd::Trip> trips;
    for (const float y : {0.5F, 1.5F, 2.5F, 3.5F, 4.5F}) {
      trips.push_back({{2.5, y, 0}, {9.5, y, 0}});
      trips.push_back({{8.5, y, 0}, {1.5, y, 0}});
    }
    Crowd crowd(level_of({".....#.....", ".....#.....", ".....+.....", ".....#.....", ".....#....."}), trips, tick);
    crowd.check = [](const Vec3& at) {
      for (const tumult::Box wall : {tumult::Box{{5, 0, 0}, {6, 2, 0}}, tumult::Box{{5, 3, 0}, {6, 5, 0}}}) {
        ASSERT_GT(wall.distance_to(at), 0.2);
      }
    };
    EXPECT_TRUE(crowd.all_arrive(60)) << tick;
    EXPECT_GE(crowd.closest, 0.599) << tick;
  }
}

TEST(Avoidance, ALongTickDoesNotJamADoorway) {
  const auto seconds_to_pass = [](const char* tick) {
    std::vector<Crowd::Trip> trips;
    for (const float y : {0.5F, 1.5F, 2.5F, 3.5F, 4.5F}) {
      for (const float x : {0.5F, 1.5F, 2.5F, 3.5F}) trips.push_back({{x, y, 0}, {x + 7, y, 0}});
    }
    Crowd crowd(level_of({".....#.....", ".....#.....", ".....+.....", ".....#.....", ".....#....."}), trips, tick,
                0.2);
    for (tumult::Row row = 0; row < trips.size(); ++row) crowd.set("agents", "speed", crowd.id(row), 3.0F);
    EXPECT_TRUE(crowd.all_arrive(60));
    return crowd.time();
  };
  const double usual = seconds_to_pass("250ms");
  for (const char* tick : {"500ms", "1s"}) EXPECT_LE(seconds_to_pass(tick), usual + 1) << tick;
}

TEST(Avoidance, InACorridorTooNarrowForTwoOneBacksOutAndBothGetThrough) {
  Crowd crowd(level_of({"...######...", "............", "...######..."}),
              {{{0.5, 1.5, 0}, {11.5, 1.5, 0}}, {{11.5, 1.5, 0}, {0.5, 1.5, 0}}});
  EXPECT_TRUE(crowd.all_arrive(25));
  EXPECT_GE(crowd.closest, 0.599);
}

const support::Drawn gateway{"...#...", ".......", "...#..."};
const std::vector<Crowd::Trip> one_in_the_gateway{{{0.5, 1.5, 0}, {6.5, 1.5, 0}}, {{3.5, 1.5, 0}, {3.5, 1.5, 0}}};

TEST(Avoidance, SomeoneWhoStandsMakesWayAndThenGoesBack) {
  Crowd crowd(level_of(gateway), one_in_the_gateway);
  EXPECT_TRUE(crowd.all_arrive(10));
  crowd.run(3);
  EXPECT_EQ(crowd.position(1), (Vec3{3.5, 1.5, 0}));
}

TEST(Avoidance, AWalkerGivesUpOnSomeoneWhoCannotMakeWay) {
  Crowd crowd(level_of(gateway), one_in_the_gateway, "250ms");
  crowd.set("agents", "speed", crowd.id(1), 0.0F);
  crowd.run(25);
  EXPECT_EQ(crowd.state(0), TUMULT_WALK_UNDER_WAY);
  crowd.run(10);
  EXPECT_EQ(crowd.state(0), TUMULT_WALK_NO_WAY);
  EXPECT_EQ(crowd.position(1), (Vec3{3.5, 1.5, 0}));
}

TEST(Avoidance, APlayerWhomTheGameMovesIsWalkedRoundAndNeverPushed) {
  Crowd crowd("", {{{0, 0, 0}, {8, 0, 0}}, {{5, 0, 0}, {5, 0, 0}}});
  crowd.run(0.2);
  crowd.set("agents", "position", crowd.id(1), Vec3{4.9F, 0, 0});
  EXPECT_TRUE(crowd.all_arrive(8));
  EXPECT_EQ(crowd.position(1), (Vec3{4.9F, 0, 0}));
  EXPECT_GE(crowd.closest, 0.599);
}

TEST(Avoidance, ThoseBoundForOnePointGatherRoundItAndComeToRest) {
  std::vector<Crowd::Trip> trips(16, {{}, {8, 0, 0}});
  for (int at = 0; at < 16; ++at) trips[at].from = {static_cast<float>(at & 3), static_cast<float>(at >> 2), 0};
  Crowd crowd("", trips);
  EXPECT_TRUE(crowd.all_arrive(20));
  EXPECT_GE(crowd.closest, 0.599);
  crowd.run(10);
  const auto settled = crowd.positions();
  crowd.run(1);
  EXPECT_EQ(crowd.positions(), settled);
  for (const Vec3& at : settled) EXPECT_LT(distance(at, {8, 0, 0}), 2.5);
}

TEST(Avoidance, AHeapAtOnePointSpreadsOut) {
  Crowd crowd("", std::vector<Crowd::Trip>(30));
  crowd.run(8);
  crowd.closest = 9;
  crowd.run(0.1);
  EXPECT_GE(crowd.closest, 0.59);
}

TEST(Avoidance, ADestinationAgainstAWallIsReachedAsNearlyAsABodyCan) {
  Crowd crowd(level_of({"...#"}), {{{0.5, 0.5, 0}, {2.95F, 0.5, 0}}});
  EXPECT_TRUE(crowd.all_arrive(3));
  EXPECT_NEAR(crowd.position(0)[0], 2.7, 0.01);
}

TEST(Avoidance, HoldsInALargeCrowdOfWhichFewAreDueInATick) {
  std::vector<Crowd::Trip> trips;
  for (int pair = 0; pair < 600; ++pair) {
    const int line = pair / 25;
    const Vec3 west{static_cast<float>(pair % 25) * 21.3F - 200, static_cast<float>(line) * 17.1F - 200, 0};
    const Vec3 east{west[0] + 7, west[1], 0};
    trips.insert(trips.end(), {{west, east}, {east, west}});
  }
  const Crowd crowd("agents: {update_every: 500ms}", trips);
  for (int tick = 0; tick < 90; ++tick) {
    crowd.step();
    const std::vector<Vec3> at = crowd.positions();
    for (std::size_t one = 0; one < at.size(); one += 2) ASSERT_GE(distance(at[one], at[one + 1]), 0.599) << one;
  }
  for (tumult::Row row = 0; row < trips.size(); ++row) ASSERT_EQ(crowd.state(row), TUMULT_WALK_ARRIVED) << row;
}

TEST(Avoidance, WorksAlikeWithYUp) {
  Crowd flat(level_of(gateway), one_in_the_gateway);
  Crowd upright(join("agents: {up: y}, ", level_of(gateway)),
                {{{0.5, 0, 1.5}, {6.5, 0, 1.5}}, {{3.5, 0, 1.5}, {3.5, 0, 1.5}}});
  flat.run(3);
  upright.run(3);
  for (const tumult::Row row : {0, 1}) {
    EXPECT_NEAR(distance(upright.position(row), {flat.position(row)[0], 0, flat.position(row)[1]}), 0, 1e-4);
  }
}

TEST(Avoidance, GivesOneResultOnAnyThreadsAndAcrossASave) {
  const auto crowd_on = [](std::uint32_t threads) {
    return tumult::World({.text = R"yaml(
tick: 100ms
plugins:
  movement: {radius: 0.3}
  trees: {default: Roam, xml: '<root BTCPP_format="4"><BehaviorTree ID="Roam"><Wander/></BehaviorTree></root>'}
  tables: {tables: {agents: {rows: [{count: 2500, position: ["random(0, 70)", "random(0, 70)", 0]}]}}})yaml",
                          .threads = threads});
  };
  const tumult::World one = crowd_on(1);
  const tumult::World three = crowd_on(3);
  one.step(5);
  three.load(one.save());
  one.step(5);
  three.step(5);
  EXPECT_EQ(one.hash(), three.hash());
}

TEST(AvoidanceFigures, InRandomRoomsEveryoneArrivesAndNobodyOverlapsOrEntersAWall) {
  for (unsigned seed = 1; seed <= 8; ++seed) {
    std::mt19937 random(seed);
    support::Drawn lines(9, ".....#.....#.....");
    for (const int wall : {5, 11}) lines[random() % 9][wall] = seed % 2 == 0 ? '+' : '.';
    std::vector<Vec3> cells;
    for (int cell = 0; cell < 9 * 17; ++cell) {
      const int y = cell / 17;
      if (cell % 17 % 6 != 5) cells.push_back({static_cast<float>(cell % 17) + 0.5F, static_cast<float>(y) + 0.5F, 0});
    }
    std::vector<Crowd::Trip> trips(20);
    for (Crowd::Trip& trip : trips) {
      for (Vec3* end : {&trip.from, &trip.to}) {
        std::swap(cells[random() % cells.size()], cells.back());
        *end = cells.back();
        cells.pop_back();
      }
    }
    Crowd crowd(level_of(lines), trips);
    crowd.check = [&](const Vec3& at) {
      ASSERT_NE(lines.at(static_cast<int>(at[1])).at(static_cast<int>(at[0])), '#');
    };
    EXPECT_TRUE(crowd.all_arrive(120)) << "seed " << seed;
    EXPECT_GE(crowd.closest, 0.599) << "seed " << seed;
  }
}

TEST(Avoidance, AWalkerArrivesHoweverNearlySomeoneStandsOnItsDestination) {
  for (const float speed : {0.0F, 1.4F}) {
    for (const float apart : {0.59F, 0.596F, 0.599F, 0.59998F, 0.6F, 0.601F}) {
      for (const float from : {-3.0F, 9.0F}) {
        Crowd crowd("", {{{from, 0, 0}, {3, 0, 0}}, {{3 + apart, 0, 0}, {3 + apart, 0, 0}}});
        // The other has arrived near enough to somewhere else.
        crowd.call("movement.go",
                   join(R"({"to": [3, 4], "within": 9, "agent":)", tumult::Json().value(crowd.id(1)).text(), "}"));
        crowd.set("agents", "speed", crowd.id(1), speed);
        EXPECT_TRUE(crowd.all_arrive(12)) << speed << " " << apart << " " << from;
      }
    }
  }
}

}  // namespace
