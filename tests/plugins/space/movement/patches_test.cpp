// Walks that are under way when a patch moves what they are bound for.
#include <gmock/gmock.h>

#include <support/cast.hpp>
#include <support/obj.hpp>
#include <support/scratch.hpp>
#include <tumult/vectors.hpp>

namespace {

using support::Cast;
using support::counted;
using tumult::join;

/// A corridor 12 m long, as a map or as a mesh. Ann starts near its middle.
class PatchedPlaces : public testing::TestWithParam<bool> {
 protected:
  static bool on_a_mesh() { return GetParam(); }
  static std::string point(int x) { return join("[", std::to_string(x), on_a_mesh() ? ".5, 1.5, 0]" : ", 1]"); }
  static std::string area(int x) {
    return on_a_mesh() ? join("{box: [", std::to_string(x), ", 1, 0, ", std::to_string(x + 2), ", 2, 2]}")
                       : join("{box: [", std::to_string(x), ", 1, ", std::to_string(x + 1), ", 1]}");
  }
  static std::string base(int x) { return join("points: {Base: ", point(x), "}"); }

  Cast::Play play(const std::string& names, const std::string& tree, const std::string& plugins = "") const {
    const std::string level = on_a_mesh() ? join("navmesh: {cache: false, file: '", obj_, "', ")
                                          : std::string("map: {grid: '.', repeat: [12, 3], ");
    return {join(level, names, "}, movement: {speed: 1}", plugins), tree, "{name: Ann, position: [5.5, 1.5, 0]}"};
  }
  /// The new content, with a save of the old after so many ticks.
  static Cast patched(const Cast::Play& old, tumult::Tick ticks, const Cast::Play& patch) {
    const Cast before(old);
    before.step(ticks);
    Cast after(patch);
    after.load(before.save());
    return after;
  }
  static float x_of(const Cast& cast) { return cast.position("Ann")[0]; }

 private:
  support::Scratch folder_;
  std::string obj_ = folder_.write("level.obj", support::Obj().floor(0, 0, 12, 3).text);
};

INSTANTIATE_TEST_SUITE_P(OnAMapAndOnAMesh, PatchedPlaces, testing::Bool());

TEST_P(PatchedPlaces, GoToSucceedsOnlyWhereThePointNowIsEvenIfItHadJustArrived) {
  const std::string tree = counted("GoTo place='Base'");
  for (const tumult::Tick ticks : {1, 4, 5}) {
    const Cast cast = patched(play(base(10), tree), ticks, play(base(1), tree));
    ASSERT_TRUE(cast.until("Ann", "done")) << ticks;
    EXPECT_NEAR(x_of(cast), 1.5, 0.01) << ticks;
    EXPECT_EQ(cast.of("Ann", "failed"), 0);
  }
}

TEST_P(PatchedPlaces, OneWhoHasDoneWithAPlaceStaysWhereItIs) {
  const std::string tree = "<Sequence><GoTo place='Base'/><Wait for='1h'/></Sequence>";
  const Cast cast = patched(play(base(10), tree), 9, play(base(1), tree));
  cast.step(5);
  EXPECT_NEAR(x_of(cast), 10.5, 0.01);
}

TEST_P(PatchedPlaces, GoToAndWanderEndInTheAreaAsItNowIs) {
  for (const char* leaf : {"GoTo place='Yard'", "Wander area='Yard' pause='2s'"}) {
    const Cast cast = patched(play("areas: {Yard: " + area(9) + "}", counted(leaf)), 2,
                              play("areas: {Yard: " + area(1) + "}", counted(leaf)));
    ASSERT_TRUE(cast.until("Ann", "done")) << leaf;
    EXPECT_LT(x_of(cast), 3) << leaf;
  }
}

TEST_P(PatchedPlaces, AWalkToAnAreaThatStillHoldsItsDestinationGoesOn) {
  const std::string tree = counted("GoTo place='Yard'");
  const std::string yard = "areas: {Yard: " + area(9) + "}";
  const Cast cast = patched(play(yard, tree), 2, play(join(yard, ", ", base(1)), tree));
  EXPECT_EQ(cast.of<std::uint8_t>("Ann", "walk"), 1);
}

TEST_P(PatchedPlaces, ACommandsWalkFollowsItsPlaceAndStopsIfThatIsGone) {
  const char* const idle = "<Wait for='1h'/>";
  const Cast old(play(base(10), idle));
  old.call("movement.go", R"({"agent": "Ann", "to": "Base"})");
  old.step();
  for (const auto& [names, x] : {std::pair(base(1), 1.5), std::pair(std::string("points: {}"), 6.5)}) {
    const Cast cast(play(names, idle));
    cast.load(old.save());
    cast.step(9);
    EXPECT_NEAR(x_of(cast), x, 0.01);
  }
}

TEST_P(PatchedPlaces, APatrolFollowsAStopThatMovesAndKeepsToOneThatIsRenumbered) {
  const auto round = [&](std::initializer_list<int> stops) {
    std::string listed;
    for (const int x : stops) listed += point(x) + ",";
    return play(join("routes: {Round: [", listed, "]}"), "<Patrol route='Round' pause='1h'/>");
  };
  const Cast moved = patched(round({9, 0}), 1, round({2, 0}));
  const Cast renumbered = patched(round({9, 0}), 1, round({2, 9, 0}));
  moved.step(9);
  renumbered.step(9);
  EXPECT_NEAR(x_of(moved), 2.5, 0.01);
  EXPECT_NEAR(x_of(renumbered), 9.5, 0.01);
}

TEST_P(PatchedPlaces, ANeedIsMetWhereItsSpotNowIs) {
  const std::string needs =
      ", needs: {needs: {hunger: {rate: 1}}, spots: {Table: {at: Base, satisfies: {hunger: 50}}}}";
  const std::string tree = counted("Use spot='Table'");
  for (const tumult::Tick ticks : {2, 5}) {
    const Cast cast = patched(play(base(10), tree, needs), ticks, play(base(1), tree, needs));
    ASSERT_TRUE(cast.until("Ann", "done")) << ticks;
    EXPECT_NEAR(x_of(cast), 1.5, 0.01) << ticks;
  }
}

TEST_P(PatchedPlaces, AScheduleLeadsToWhereItsSpotNowIs) {
  const auto town = [&](int x) {
    Cast::Play text =
        play(join("areas: {Street: {box: ", on_a_mesh() ? "[0, 0, 0, 12, 3, 2]" : "[0, 0, 11, 2]", "}}, ", base(x)),
             "<FollowSchedule/>",
             ", calendar: {}, schedule: {scenes: {Street: {loaded: true}},"
             "people: {Ann: {home: Street, plan: [{at: Street, spot: Base}]}}}");
    text.rows.clear();
    return text;
  };
  const Cast old(town(10));
  old.step();
  old.give("Ann", "position", tumult::Vec3{5.5, 1.5, 0});
  old.step(2);
  const Cast cast(town(1));
  cast.load(old.save());
  cast.step(15);
  EXPECT_NEAR(x_of(cast), 1.5, 0.01);
}

TEST_P(PatchedPlaces, APatrolFollowsTheRenameOfItsRouteAndNotThatOfAPlaceOfTheSameName) {
  const auto round = [&](const char* route, const char* place) {
    return play(join("routes: {", route, ": [", point(9), ",", point(0), "]}, points: {", place, ": ", point(3), "}"),
                join("<Patrol route='", route, "' pause='1h'/>"))
        .text();
  };
  const tumult::testing::Stage old(round("Round", "Round"));
  old.step();
  for (const auto& [route, place] : {std::pair("Round", "Beat"), {"Beat", "Round"}}) {
    const tumult::testing::Stage now({.text = round(route, place), .settings = {"renamed.names={Round: Beat}"}});
    now.load(old.save());
    EXPECT_EQ(now.get<tumult::Symbol>("agents", "movement.patrol_route"), tumult::symbol(route));
    now.step(9);
    EXPECT_NEAR(now.get<tumult::Vec3>("agents", "position")[0], 9.5, 0.01);
  }
}

}  // namespace
