// The leaves that walk.
#include <gmock/gmock.h>

#include <support/cast.hpp>
#include <support/drawn.hpp>
#include <tumult/vectors.hpp>

#include "support/patterns.hpp"

namespace {

using support::Cast;
using support::counted;
using support::interruptible;
using testing::HasSubstr;
using tumult::Vec3;

const std::string hall = tumult::join("movement: {speed: 1}, map: {",
                                      support::grid({"A..............B#.", "................#C", "................##",
                                                     "......yyy.G.......", "......yyy........."}),
                                      ", points: {A: A, B: B, C: C}, areas: {Yard: y}, doors: {Gate: {at: G}},"
                                      "routes: {Round: [A, C, B, [15, 4]], Shut: [C]}}");
const std::string ann = "{name: Ann, position: [3.5, 0.5, 0]}";
const std::string ann_and_bo =
    "{name: Bo, position: [6.5, 0.5, 0], tree: ''}, {name: Ann, position: [3.5, 0.5, 0], other: Bo}";

TEST(GoTo, SucceedsOnArrivingAndFailsWithNoWay) {
  const Cast reachable({hall, counted("GoTo place='B' pace='2'"), ann});
  EXPECT_TRUE(reachable.until("Ann", "done", 8));
  EXPECT_EQ(reachable.position("Ann"), (Vec3{15.5, 0.5, 0}));
  EXPECT_TRUE(Cast({hall, counted("GoTo place='C'"), ann}).until("Ann", "failed", 2));
}

TEST(GoTo, StopsWhenHalted) {
  const Cast cast({hall, interruptible("<GoTo place='B'/>"), ann});
  cast.step(2);
  cast.give("Ann", "alarmed", true);
  cast.step(3);
  EXPECT_FLOAT_EQ(cast.position("Ann")[0], 5.5);
}

TEST(GoTo, TheOldBranchsHaltDoesNotCancelTheNewBranchsWalk) {
  const Cast cast({hall, interruptible("<GoTo place='B'/>", counted("GoTo place='A'")), ann});
  cast.step(2);
  cast.give("Ann", "alarmed", true);
  EXPECT_TRUE(cast.until("Ann", "done", 7));
  EXPECT_EQ(cast.of("Ann", "failed"), 0);
}

TEST(GoTo, CatchesATargetThatKeepsMoving) {
  const Cast cast({"movement: {speed: 1}", counted("GoTo target='{other}' within='1' pace='1.5'"), ann_and_bo});
  cast.call("movement.go", R"({"agent": "Bo", "to": [6.5, 1000]})");
  EXPECT_TRUE(cast.until("Ann", "done", 10));
  EXPECT_LT(tumult::distance(cast.position("Ann"), cast.position("Bo")), 3);
}

TEST(Follow, StaysNearUntilTheTargetIsGone) {
  const Cast cast({hall, counted("Follow target='{other}' within='2'"), ann_and_bo});
  cast.call("movement.go", R"({"agent": "Bo", "to": "B"})");
  cast.step(20);
  EXPECT_NEAR(cast.position("Ann")[0], 13.5, 0.01);
  EXPECT_EQ(cast.of("Ann", "done") + cast.of("Ann", "failed"), 0);
  cast.remove("agents", cast.named("agents", "Bo"));
  EXPECT_TRUE(cast.until("Ann", "failed", 1));
}

TEST(Follow, WalksBackWheneverItIsMovedAwayAfterArriving) {
  for (const int ticks : {1, 2, 10}) {
    const Cast cast({hall, counted("Follow target='{other}' within='2'"), ann_and_bo});
    cast.step(ticks);
    for (int push = 0; push < 2; ++push) {
      cast.give("Ann", "position", Vec3{14.5, 0.5, 0});
      cast.step(10);
      EXPECT_NEAR(cast.position("Ann")[0], 8.5, 0.01) << ticks;
    }
  }
}

TEST(Follow, RestsWhenItIsNudgedOrCanGetNoNearer) {
  const Cast cast({hall, counted("Follow target='{other}' within='0.2'"), ann_and_bo});
  cast.give("Bo", "position", Vec3{16.5, 2.5, 0});  // In a wall.
  cast.step(30);
  const auto walks = cast.of<std::uint32_t>("Ann", "walk_ticket");
  const Vec3 rest = cast.position("Ann");
  cast.give("Ann", "position", Vec3{rest[0] - 0.3F, rest[1], 0});
  cast.step(10);
  EXPECT_EQ(cast.of<std::uint32_t>("Ann", "walk_ticket"), walks);
  EXPECT_EQ(cast.of("Ann", "failed"), 0);
}

TEST(Follow, ACrowdThatCannotAllStandWithinRangeComesToRest) {
  const Cast cast({"movement: {speed: 1, radius: 0.3}", counted("Follow target='{other}' within='0.5'"),
                   "{name: Bo, tree: ''}, {count: 12, position: [5, index, 0], other: Bo}", "", "100ms"});
  const auto walks = [&] {
    const auto tickets = cast.column<std::uint32_t>("agents", "walk_ticket").read().all();
    return std::vector(tickets.begin(), tickets.end());
  };
  cast.step(600);
  const auto settled = walks();
  cast.step(100);
  EXPECT_EQ(walks(), settled);
}

TEST(Flee, EndsFurtherOffWithoutPassingTheThreatAndFailsWhenCornered) {
  const Cast cast({hall, counted("Flee target='{other}'"), ann_and_bo});
  EXPECT_TRUE(cast.until("Ann", "done"));
  EXPECT_GT(tumult::distance(cast.position("Ann"), cast.position("Bo")), 3);
  EXPECT_LT(cast.position("Ann")[0], 6.5);
  cast.give("Ann", "position", Vec3{0, 0, 0});
  cast.give("Bo", "position", Vec3{9, 4.9F, 0});
  EXPECT_TRUE(cast.until("Ann", "failed", 20));
}

TEST(Flee, GoesRoundABend) {
  const Cast cast(
      {tumult::join("movement: {}, map: {",
                    support::grid({"....................", ".###################", "...................."}), "}"),
       counted("Flee target='{other}'"), ann_and_bo});
  EXPECT_TRUE(cast.until("Ann", "done", 15));
  EXPECT_GT(cast.position("Ann")[0], 5);
  EXPECT_GT(cast.position("Ann")[1], 2);
}

TEST(Flee, TurnsBackWhenTheThreatGetsAhead) {
  const Cast cast({"movement: {speed: 1}", counted("Flee target='{other}'"), ann_and_bo});
  cast.step(3);
  const float turned_at = cast.position("Ann")[0];
  cast.give("Bo", "position", Vec3{-4, 0.5, 0});
  cast.step(3);
  EXPECT_GT(cast.position("Ann")[0], turned_at + 2);
}

TEST(GoTo, DoesNotSucceedWhereItsTargetUsedToBe) {
  const Cast cast({hall, counted("GoTo target='{other}'"), ann_and_bo});
  ASSERT_TRUE(cast.step_until([&] { return cast.position("Ann") == cast.position("Bo"); }, 5));
  cast.give("Bo", "position", Vec3{14.5, 0.5, 0});
  EXPECT_FALSE(cast.until("Ann", "done", 5));
  EXPECT_TRUE(cast.until("Ann", "done", 5));
}

TEST(Patrol, FailsIfItsOnlyStopIsShutOffOnTheWay) {
  const Cast cast({"movement: {speed: 1}, map: {grid: '.........+.', routes: {Far: [[10, 0]]}}",
                   counted("Patrol route='Far'"), ann});
  cast.step(2);
  cast.call("map.door", R"({"door": [9, 0], "locked": true})");
  EXPECT_TRUE(cast.until("Ann", "failed", 10));
  EXPECT_EQ(cast.of("Ann", "done"), 0);
}

TEST(Wander, GoesToItsAreaAndStaysThere) {
  const Cast cast({hall, counted("Wander area='Yard' radius='2'"), ann});
  ASSERT_TRUE(cast.until("Ann", "done"));
  for (int tick = 0; tick < 100; ++tick, cast.step()) {
    const Vec3 at = cast.position("Ann");
    ASSERT_TRUE(at[0] >= 6 && at[0] < 9 && at[1] >= 3);
  }
  EXPECT_GT(cast.of("Ann", "done"), 20);
  EXPECT_EQ(cast.of("Ann", "failed"), 0);
}

TEST(Wander, StandsForItsPause) {
  const Cast cast({"movement: {speed: 100}", counted("Wander pause='5s'"), ann});
  cast.step(6);
  EXPECT_EQ(cast.of("Ann", "done"), 0);
  EXPECT_TRUE(cast.until("Ann", "done", 1));
}

TEST(Patrol, GoesRoundFromTheNearestStopLeavingOutWhatItCannotReach) {
  const Cast cast({hall, counted("Patrol route='Round'"), ann});
  for (const Vec3 stop : {Vec3{0.5, 0.5, 0}, Vec3{15.5, 0.5, 0}, Vec3{15.5, 4.5, 0}}) {
    EXPECT_TRUE(cast.step_until([&] { return cast.position("Ann") == stop; }, 17));
  }
  EXPECT_TRUE(cast.until("Ann", "done", 1));
  const Cast shut_out({hall, counted("Patrol route='Shut'"), ann});
  EXPECT_TRUE(shut_out.until("Ann", "failed", 1));
  EXPECT_TRUE(shut_out.get<bool>("agents", "stuck"));
}

TEST(Patrol, CarriesOnAfterAnInterruptionInsteadOfGoingBack) {
  const Cast cast({hall, interruptible("<Patrol route='Round'/>"), ann});
  cast.step(6);
  const float interrupted_at = cast.position("Ann")[0];
  ASSERT_TRUE(interrupted_at > 1 && interrupted_at < 5);
  for (const bool alarmed : {true, false}) {
    cast.give("Ann", "alarmed", alarmed);
    cast.step(2);
  }
  EXPECT_FLOAT_EQ(cast.position("Ann")[0], interrupted_at + 2);
}

TEST(SetDoor, LocksADoor) {
  const Cast cast({hall, "<SetDoor door='Gate' to='locked'/>", ann});
  cast.step();
  EXPECT_TRUE(cast.get<bool>("doors", "locked"));
}

TEST(Leaves, AWalkThatCannotBeNamesItsLeaf) {
  const Cast cast({hall, "<Sequence><Script code='done = -1'/><GoTo place='Yard' pace='{done}'/></Sequence>", ann});
  EXPECT_THAT(tumult::testing::refusal([&] { cast.step(); }), support::HasPattern("scenario:1:[0-9]+: a walk needs"));
}

TEST(Leaves, MisspeltNamesAreRefusedAtLoad) {
  const auto fault = [](const char* tree) { return tumult::testing::errors_of(Cast::Play{hall, tree, ann}.text()); };
  EXPECT_THAT(fault("<GoTo place='Yrad'/>"), HasSubstr("did you mean `Yard`"));
  EXPECT_THAT(fault("<Patrol route='Rond'/>"), HasSubstr("did you mean `Round`"));
  EXPECT_THAT(fault("<GoTo x='1'/>"), HasSubstr("GoTo takes one of"));
  EXPECT_THAT(fault("<Flee target='Bo'/>"), HasSubstr("a {column}"));
  EXPECT_THAT(fault("<Wander pace='0'/>"), HasSubstr("above 0"));
  EXPECT_THAT(fault("<SetDoor door='Yard' to='open'/>"), HasSubstr("not a door"));
}

TEST(Leaves, ATargetWhoseTableHasNoPositionIsRefusedAtItsNode) {
  EXPECT_THAT(tumult::testing::errors_of(R"(plugins:
  movement: {}
  tables: {tables: {ills: {columns: {price: 0}}, agents: {columns: {ill: id of ills}}}}
  trees: {xml: "<root BTCPP_format='4'><BehaviorTree ID='Main'><GoTo target='{ill}'/></BehaviorTree></root>"})"),
              support::HasPattern("^scenario:4:[0-9]+: error: `target` is a row of `ills`, which has no `position`$"));
}

}  // namespace
