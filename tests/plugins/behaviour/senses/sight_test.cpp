// Seeing agents and things, and remembering them.
#include <random>
#include <tumult/vectors.hpp>

#include "field.hpp"

namespace senses_test {
namespace {

using ::testing::HasSubstr;

bool guard_sees(const Vec3& thief, const Plan& plan = {}, const Vec3& from = {}) {
  const Field field(plan);
  const Id guard = field.guard(from);
  field.thief(thief);
  field.step();
  return field.asked("sees", guard) == 1;
}

TEST(Sight, A150DegreeViewEndsAt75DegreesOnEachSide) {
  for (const double side : {1, -1}) {
    EXPECT_TRUE(guard_sees(bearing(side * 74.9, 20)));
    EXPECT_FALSE(guard_sees(bearing(side * 75.1, 20)));
  }
}

TEST(Sight, AViewMayBeWiderThanAHalfCircleOrAllRound) {
  EXPECT_TRUE(guard_sees(bearing(134, 20), {{"field_of_view=270"}}));
  EXPECT_FALSE(guard_sees(bearing(136, 20), {{"field_of_view=270"}}));
  EXPECT_TRUE(guard_sees(bearing(180, 20), {{"field_of_view=360"}}));
}

TEST(Sight, RangeIsMeasuredInThreeDimensions) {
  EXPECT_TRUE(guard_sees({30, 0, 39}));
  EXPECT_FALSE(guard_sees({30, 0, 41}));
}

TEST(Sight, WallsAndClosedDoorsHideButOpenDoorsAndWindowsDoNot) {
  const auto through = [](const std::string& cell) {
    return guard_sees({4.5, 1.5, 0}, {.grid = join("..#..\\n..", cell, "..\\n..#..")}, {0.5, 1.5, 0});
  };
  EXPECT_FALSE(through("#"));
  EXPECT_FALSE(through("+"));
  EXPECT_TRUE(through("/"));
  EXPECT_TRUE(through("="));
}

TEST(Sight, WallsThatMeetAtACornerLeaveNoGap) {
  EXPECT_FALSE(guard_sees({3.5, 3.5, 0}, {.grid = "...#\\n..#.\\n.#..\\n#..."}, {0.5, 0.5, 0}));
  EXPECT_TRUE(guard_sees({3.5, 3.5, 0}, {.grid = "...#\\n....\\n....\\n#..."}, {0.5, 0.5, 0}));
}

TEST(Sight, DarknessShortensIt) {
  const std::string street(40, '.');
  const Plan night{.settings = {"plugins.map.light=0"}, .grid = street};
  EXPECT_TRUE(guard_sees({30.5, 0.5, 0}, {.grid = street}, {0.5, 0.5, 0}));
  EXPECT_FALSE(guard_sees({6.5, 0.5, 0}, night, {0.5, 0.5, 0}));
  EXPECT_TRUE(guard_sees({4.5, 0.5, 0}, night, {0.5, 0.5, 0}));
}

TEST(Sight, SomeoneWaveringAtTheEdgeOfRangeDoesNotFlicker) {
  Field field;
  const Id guard = field.guard();
  const Id thief = field.thief({50.5, 0, 0});
  field.step();
  EXPECT_EQ(field.asked("sees", guard), 0);
  for (int tick = 0; tick < 10; ++tick) {
    field.move(thief, {tick % 2 == 0 ? 49.5F : 50.5F, 0, 0});
    field.step();
    EXPECT_EQ(field.asked("sees", guard), 1);
  }
  EXPECT_EQ(field.notices(guard).size(), 1U);
  field.move(thief, {56, 0, 0});
  field.step();
  EXPECT_EQ(field.asked("sees", guard), 0);
}

TEST(Sight, TheSleepingAndTheDeadSeeNothing) {
  Field field;
  const Id sleeper = field.guard({}, R"("awake":false)");
  const Id corpse = field.guard({}, R"("alive":false)");
  const Id sentry = field.guard();
  field.thief({5, 0, 0});
  field.emit("Wave", {5, 0, 0});
  field.step(5);
  EXPECT_EQ(field.notices(sleeper).size(), 0U);
  EXPECT_EQ(field.notices(corpse).size(), 0U);
  EXPECT_EQ(field.notices(sentry).size(), 2U);
  field.set("agents", "alive", sentry, false);
  field.step();
  EXPECT_EQ(field.asked("knows", sentry), 0);
}

TEST(Sight, AnAgentRemembersWhereAndWhenItLastSawSomeoneThenForgets) {
  const Field field;
  const Id guard = field.guard();
  const Id thief = field.thief({10, 3, 0});
  field.step();
  field.move(thief, {-10, 0, 0});
  field.step(150);
  EXPECT_EQ(field.asked("sees", guard), 0);
  EXPECT_EQ(field.asked("knows", guard), 1);
  EXPECT_EQ(field.get<Vec3>("agents", "believed", guard), (Vec3{10, 3, 0}));
  EXPECT_FLOAT_EQ(field.asked("age", guard), 1.5);
  field.step(51);
  EXPECT_EQ(field.asked("knows", guard), 0);
}

TEST(Sight, WhatIsSeenToChangeIsNoLongerBelieved) {
  const Field field;
  const Id guard = field.guard();
  const Id thief = field.thief({10, 0, 0});
  field.step();
  field.set("agents", "thief", thief, false);
  field.step();
  EXPECT_EQ(field.asked("knows", guard), 0);
}

TEST(Sight, OneWhoVanishesInPlainViewIsForgottenButNotOneWhoVanishesUnseen) {
  for (const float x : {10, -10}) {
    const Field field;
    const Id guard = field.guard();
    const Id thief = field.thief({10, 0, 0});
    field.step();
    field.move(thief, {x, 0, 0});
    field.step();
    field.remove(thief);
    field.step();
    EXPECT_EQ(field.asked("knows", guard), x > 0 ? 0 : 1);
  }
}

TEST(Sight, ABodyThatHasBeenTakenAwayIsForgottenOnceItsPlaceIsSeen) {
  for (const bool removed : {true, false}) {
    const Field field({.grid = "....#...\\n........\\n####...."});
    const Id guard = field.guard({0.5, 1.5, 0});
    const Id body = field.guard({6.5, 1.5, 0}, R"("thief":true,"alive":false)");
    field.step();
    field.move(guard, {3.5, 0.5, 0});
    field.step();
    removed ? field.remove(body) : field.move(body, {-100, 0, 0});
    field.step(5);
    EXPECT_EQ(field.asked("knows", guard), 1) << "a wall hides the place";
    field.move(guard, {0.5, 1.5, 0});
    field.step();
    EXPECT_EQ(field.asked("knows", guard), 0);
  }
}

TEST(Sight, OneWhoChangedOutOfSightIsNoLongerBelievedInOnceSeenAgain) {
  const Field field;
  const Id guard = field.guard();
  const Id thief = field.thief({10, 0, 0});
  field.step();
  field.move(thief, {-10, 0, 0});
  field.step();
  field.set("agents", "thief", thief, false);
  field.step();
  EXPECT_EQ(field.asked("knows", guard), 1);
  field.move(thief, {20, 0, 0});
  field.step();
  EXPECT_EQ(field.asked("knows", guard), 0);
}

TEST(Sight, AThingThatWasTakenWhileItsBackWasTurnedIsForgottenButNotOneThatItSawLeave) {
  for (const std::string what : {"moved", "emptied", "drove off", "left alone"}) {
    const Field field({{"sights.Crate={table: crates, if: full}", "plugins.tables.rules.ask.do=knows = knows('Crate')",
                        "plugins.tables.tables.crates={columns: {position: vec3, full: true}}"}});
    const Id guard = field.guard();
    const Id crate = field.spawn("crates", R"({"position":[7,0,0]})");
    field.step();
    if (what != "drove off") field.set("agents", "facing", guard, Vec2{-1, 0});
    field.step();
    if (what == "moved" || what == "drove off") field.set("crates", "position", crate, Vec3{0, 200, 0});
    if (what == "emptied") field.set("crates", "full", crate, false);
    field.step(2);
    EXPECT_EQ(field.asked("knows", guard), 1) << what;
    field.set("agents", "facing", guard, Vec2{1, 0});
    field.step(2);
    EXPECT_EQ(field.asked("knows", guard), what == "moved" || what == "emptied" ? 0 : 1) << what;
  }
}

TEST(Sight, InAPackedRoomEachSeesTheNearestInItsViewAndTheOnlyBody) {
  constexpr Row count = 900;
  constexpr std::size_t remembered = 6;
  for (const char* up : {"z", "y"}) {
    const Field field({{"memory=7", "sights.Body={if: not alive}", join("plugins.agents.up=", up)}});
    Axes axes;
    axes.up = *up == 'y' ? 1 : 2;
    field.call("world.spawn",
               join(R"({"table":"agents","values":{"thief":true},"count":)", std::to_string(count), "}"));
    const auto position = field.column<Vec3>("agents", "position");
    const auto facing = field.column<Vec2>("agents", "facing");
    const auto view = field.column<float>("agents", "field_of_view");
    std::mt19937 random(3);
    const auto metres = [&] { return static_cast<float>(random() % 1'000'000) / 50'000; };
    for (Row row = 0; row < count; ++row) {
      position[row] = axes.position({metres() + (row % 9 == 0 ? 25.0F : 0.0F), metres()});
      const Vec3 way = bearing(static_cast<double>(random() % 360), 0.5 + row % 3);
      facing[row] = {way[0], way[1]};
      view[row] = static_cast<float>(random() % 361);
    }
    field.commit(position);
    field.commit(facing);
    field.commit(view);
    const Vec3 body = axes.position({10, 30});
    field.guard(body, R"("alive":false)");
    field.step();

    const auto is_in_view = [&](Row row, const Vec3& at) {
      const Vec2 from = axes.ground(position[row]);
      const double off = std::atan2(axes.ground(at)[1] - from[1], axes.ground(at)[0] - from[0]) -
                         std::atan2(facing[row][1], facing[row][0]);
      return distance(position[row], at) <= 50 &&
             std::abs(std::remainder(off, 2 * math::pi)) <= view[row] * math::pi / 360;
    };
    for (Row row = 0; row < count; row += 7) {
      std::vector<Vec3> expected;
      for (Row other = 0; other < count; ++other) {
        if (other != row && is_in_view(row, position[other])) expected.push_back(position[other]);
      }
      std::ranges::sort(expected, {}, [&](const Vec3& at) { return distance(at, position[row]); });
      const bool sees_body = is_in_view(row, body);
      expected.resize(std::min(expected.size(), remembered + (sees_body ? 0 : 1)));
      if (sees_body) expected.push_back(body);
      std::vector<Vec3> believed;
      const Document panel =
          field.call("senses.inspect", R"({"id":)" + Json().value(position.table().id(row)).text() + "}");
      for (const Value shape : panel["shapes"]) {
        if (shape["shape"].text() == "point") believed.push_back(position_in(shape["at"]));
      }
      ASSERT_THAT(believed, ::testing::UnorderedElementsAreArray(expected)) << "row " << row << ", up " << up;
    }
  }
}

TEST(Sight, ACrowdDoesNotHideTheOnlyThiefEvenIfItIsMoreImportant) {
  const Field field({{"sights.Passer={if: not thief, importance: 5}"}});
  const Id guard = field.guard();
  for (int passer = 0; passer < 40; ++passer) field.guard({1, static_cast<float>(passer) / 40, 0});
  field.step();
  field.thief({30, 0, 0});
  for (int tick = 0; tick < 3; ++tick) {
    field.step();
    EXPECT_EQ(field.asked("sees", guard), 1);
  }
}

TEST(Sight, AFirstSightTakesTheReactionTimeToCount) {
  const Field field({{"reaction_time=200ms"}});
  const Id guard = field.guard();
  field.thief({10, 0, 0});
  field.step(20);
  EXPECT_EQ(field.asked("sees", guard), 0);
  field.step();
  EXPECT_EQ(field.asked("sees", guard), 1);
}

TEST(Sight, BodiesAndThingsInOtherTablesAreSeen) {
  Field field({{"sights.Body={if: not alive}", "sights.Crate={table: crates}",
                "plugins.tables.tables.crates={columns: {position: vec3}}"}});
  const Id guard = field.guard();
  field.guard({5, 0, 0}, R"("alive":false)");
  field.spawn("crates", R"({"position":[7,0,0]})");
  field.spawn("crates", R"({"position":[8,0,0]})");
  field.step(10);
  std::vector<std::string> kinds;
  for (const Value notice : field.notices(guard)) kinds.emplace_back(notice["kind"].text());
  EXPECT_THAT(kinds, ::testing::UnorderedElementsAre("Body", "Crate", "Crate"));
}

TEST(Sight, AThingOutOfRangeIsNotSeenForSharingAnIdWithAnAgentInSight) {
  Field field({{"sights.Crate={table: crates}", "plugins.tables.tables.crates={columns: {position: vec3}}"}});
  const Id thief = field.thief({10, 0, 0});
  ASSERT_EQ(field.spawn("crates", R"({"position":[52,0,0]})"), thief);
  const Id guard = field.guard();
  field.step(10);
  ASSERT_EQ(field.notices(guard).size(), 1U);
  EXPECT_EQ(field.notices(guard)[0]["kind"].text(), "Thief");
}

TEST(Sight, ARuleThatAddsOrRemovesRowsInTheMiddleOfSensingStopsTheRun) {
  const auto fault = [](const char* after, const char* effect) {
    const Field field({{join("plugins.tables.rules.meddle={phase: sense, after: ", after, ", do: ", effect, "}")}});
    field.guard();
    field.thief({10, 0, 0});
    field.emit("Bang", {5, 0, 0});
    return tumult::testing::refusal([&] { field.step(2); });
  };
  for (const char* effect : {"{spawn: agents, count: 1100, set: {alive: false}}", "{remove: agents, where: thief}"}) {
    for (const char* after : {"senses.index", "senses.spread", "senses.post"}) {
      EXPECT_THAT(fault(after, effect), HasSubstr("after `senses.perceive`")) << after << effect;
    }
  }
  EXPECT_EQ(fault("senses.perceive", "{remove: agents, where: thief}"), "");
}

TEST(Sight, AFullMemoryKeepsTheImportantAndThenTheNear) {
  const Field field({{"memory=3", "stimuli.Shot.importance=2"}});
  const Id guard = field.guard();
  field.emit("Shot", {100, 0, 0});
  for (const float x : {40, 10, 30, 20}) field.thief({x, 0, 0});
  field.step(3);
  EXPECT_EQ(field.asked("shots", guard), 1);
  std::vector<float> metres;
  const Document panel = field.call("senses.inspect", R"({"id":)" + Json().value(guard).text() + "}");
  for (const Value row : panel["table"]["rows"]) metres.push_back(row.at(3).real());
  EXPECT_THAT(metres, ::testing::UnorderedElementsAre(10, 20, 100));
  EXPECT_EQ(panel["shapes"].at(0)["shape"].text(), "cone");
  EXPECT_EQ(panel["shapes"].at(0)["angle"].number(), 150);
}

TEST(Sight, InACrowdTheNearestThatAreNotHiddenAreSeenAndSoIsARareSightBeyondThem) {
  Field field({.settings = {"memory=4", "sights.Body={if: not alive}"}, .grid = "..#.............\\n................"});
  const Id guard = field.guard({0.5, 1.5, 0});
  for (int hidden = 0; hidden < 20; ++hidden) field.thief({3.2F, 0.1F + static_cast<float>(hidden) / 100, 0});
  for (int shown = 30; shown > 0; --shown) field.thief({4 + static_cast<float>(shown) / 4, 1.5, 0});
  field.guard({15, 1.5, 0}, R"("alive":false)");
  field.step();
  std::vector<float> metres;
  const Document panel = field.call("senses.inspect", R"({"id":)" + Json().value(guard).text() + "}");
  for (const Value shape : panel["shapes"]) metres.push_back(shape["at"].at(0).real());
  EXPECT_THAT(metres, ::testing::UnorderedElementsAre(0.5, 4.25, 4.5, 4.75, 15));
}

TEST(Sight, AGuardMindsOnlyWhatIsInOrNearItsArea) {
  Field field({{"areas.Yard={from: [0, -5, 0], to: [20, 5, 3]}"}});
  const Id guard = field.guard({}, R"("watch_area":"Yard")");
  for (const float x : {15, 29, 31}) {
    field.thief({x, 0, 0});
    field.emit("Bang", {x, 0, 0});
  }
  field.step(20);
  EXPECT_EQ(field.asked("sees", guard), 2);
  EXPECT_EQ(field.notices(guard).size(), 4U);
  field.set("agents", "watch_area", guard, field.intern("Yrad"));
  EXPECT_THAT(tumult::testing::refusal([&] { field.step(); }), HasSubstr("Yrad"));
}

TEST(Sight, ContentCanAskWhoIsNearestAndWhetherItIsSeen) {
  const Field field({{"sights.Guard={if: not thief}", "plugins.tables.tables.agents.columns.suspect=id of agents",
                      "plugins.tables.tables.agents.columns.spotted=false",
                      "plugins.tables.rules.more={table: agents, do: \"suspect = nearest_seen('Thief'); spotted = "
                      "seen_by('Guard') or can_see(suspect)\"}"}});
  const Id guard = field.guard();
  const Id far = field.thief({20, 0, 0});
  const Id near = field.thief({10, 30, 0});
  const Id behind = field.thief({-60, 0, 0});
  field.move(near, {10, 0, 0});
  field.step();
  EXPECT_EQ(field.get<Id>("agents", "suspect", guard), near);
  EXPECT_TRUE(field.get<bool>("agents", "spotted", guard));
  EXPECT_TRUE(field.get<bool>("agents", "spotted", far));
  EXPECT_FALSE(field.get<bool>("agents", "spotted", behind));
}

TEST(Sight, ACrowdSeesWhatTestingEveryPairSeesOnAnyNumberOfThreads) {
  std::vector<std::string> hashes;
  for (const std::uint32_t threads : {1, 4}) {
    const Field field({.settings = {"sight_range=15", "memory=64", "every=30ms"}, .threads = threads});
    field.call("world.spawn", R"({"table":"agents","count":1500,"values":{"thief":true}})");
    const auto position = field.column<Vec3>("agents", "position");
    const auto facing = field.column<Vec2>("agents", "facing");
    const auto view = field.column<float>("agents", "field_of_view");
    std::mt19937 random(7);
    for (Row row = 0; row < 1500; ++row) {
      for (float& metres : position[row]) metres = static_cast<float>(random() % 30000) / 100 - 150;
      position[row][2] /= 30;
      const Vec3 way = bearing(static_cast<double>(random() % 360), 0.5 + row % 3);
      facing[row] = {way[0], way[1]};
      view[row] = static_cast<float>(row % 2 == 0 ? 150 : random() % 361);
    }
    field.commit(position);
    field.commit(facing);
    field.commit(view);
    field.step(3);
    const auto at = position.all();
    for (Row row = 0; row < at.size(); row += 5) {
      int expected = 0;
      for (Row other = 0; other < at.size(); ++other) {
        if (other == row || distance(at[row], at[other]) > 15) continue;
        const double along_ground = std::hypot(at[other][0] - at[row][0], at[other][1] - at[row][1]);
        if (std::atan2(std::abs(at[other][2] - at[row][2]), along_ground) > 135 * math::pi / 360) continue;
        const double off = std::atan2(at[other][1] - at[row][1], at[other][0] - at[row][0]) -
                           std::atan2(facing[row][1], facing[row][0]);
        expected += std::abs(std::remainder(off, 2 * math::pi)) <= view[row] * math::pi / 360 ? 1 : 0;
      }
      ASSERT_EQ(field.column<float>("agents", "sees")[row], expected) << "row " << row;
    }
    hashes.push_back(field.hash());
  }
  EXPECT_EQ(hashes[0], hashes[1]);
}

TEST(Sight, MistakesInContentAreNamed) {
  const auto errors = [](const std::string& setting) {
    return tumult::testing::refusal([&] { return Field({{setting}}); });
  };
  EXPECT_THAT(errors("plugins.tables.rules.ask.do=sees = sees('Theif')"), HasSubstr("Thief"));
  EXPECT_THAT(errors("sights.Crate={table: crates}"), HasSubstr("crates"));
  EXPECT_THAT(errors("stimuli.Thief={heard: 1}"), HasSubstr("both a sight and a stimulus"));
  EXPECT_THAT(errors("stimuli.Shout.reports=[Shto]"), HasSubstr("Shot"));
  EXPECT_THAT(errors("plugins.tables.outcomes.a=count(stimuli, kind == 'Bnag')"), HasSubstr("`Bang`"));
  EXPECT_THAT(errors("plugins.tables.rules.a={table: agents, do: watch_area = 'Yard'}"), HasSubstr("`Yard`"));
  EXPECT_THAT(errors("geometry=map"), HasSubstr("no map"));
  EXPECT_THAT(errors("areas.Yard={from: [0], to: [1, 1]}"), HasSubstr("[x, y]"));
}

TEST(Sight, TheNearestSeenIsNeverSomeoneWhoHasBeenRemoved) {
  const Field field(
      {.settings = {"every=1s",
                    "plugins.tables.outcomes.x=\"sum(agents, nearest_seen('Thief').position.x, not thief)\""}});
  field.guard();
  const Id near = field.thief({10, 0, 0});
  field.thief({20, 0, 0});
  field.step(110);
  EXPECT_EQ(field.outcomes()["x"].number(), 10);
  field.remove(near);
  EXPECT_EQ(field.outcomes()["x"].number(), 20);
}

}  // namespace
}  // namespace senses_test
