// Walking by command: speed, doors, failure, and never a wall.
#include <gmock/gmock.h>
#include <tumult/services/movement.h>

#include <support/drawn.hpp>
#include <tumult/testing.hpp>
#include <tumult/vectors.hpp>

namespace {

using testing::HasSubstr;
using tumult::Id;
using tumult::join;
using tumult::Vec3;
using tumult::testing::Stage;

std::string walking_on(const support::Drawn& lines, const std::string& more = "", const char* tick = "1s") {
  return join("{tick: ", tick, ", plugins: {movement: {speed: 1}, map: {", support::grid(lines), more, "}}}");
}

struct Walker {
  Walker(const Stage& stage, const Vec3& from)
      : stage(stage),
        id(stage.spawn("agents", join(R"({"name": "Ann", "position":)", tumult::Json().list(from).text(), "}"))) {}

  void go(const char* to) const {
    stage.call("movement.go", join(R"({"agent":)", tumult::Json().value(id).text(), R"(,"to":)", to, "}"));
  }
  void go(const Vec3& to) const { go(tumult::Json().list(to).text().c_str()); }
  Vec3 position() const { return stage.get<Vec3>("agents", "position", id); }
  int state() const { return stage.get<std::uint8_t>("agents", "walk", id); }
  bool ends_as(int wanted, tumult::Tick ticks = 50) const {
    return stage.step_until([&] { return state() == wanted; }, ticks);
  }

  const Stage& stage;
  Id id;
};

const support::Drawn two_ways{"..a..", ".###.", "..b.."};
const std::string two_doors = ", doors: {North: {at: a}, South: {at: b}}";

TEST(Walking, WithNoMapIsAStraightLineAtTheAgentsSpeed) {
  const Stage stage("{tick: 500ms, plugins: {movement: {speed: 2}}}");
  const Walker ann(stage, {0, 0, 0});
  ann.go({0, -3, 4});
  stage.step(4);
  EXPECT_NEAR(tumult::distance(ann.position(), {0, -2.4F, 3.2F}), 0, 1e-5);
  EXPECT_EQ(stage.get<tumult::Vec2>("agents", "facing"), (tumult::Vec2{0, -1}));
  EXPECT_TRUE(ann.ends_as(TUMULT_WALK_ARRIVED, 2));
  EXPECT_EQ(ann.position(), (Vec3{0, -3, 4}));
}

TEST(Walking, OpensADoorWhichThenCloses) {
  const Stage stage(walking_on({"..+......"}));
  const Walker ann(stage, {0.5, 0.5, 0});
  ann.go({8.5, 0.5, 0});
  stage.step(2);
  EXPECT_EQ(ann.position()[0], 2.5);
  EXPECT_TRUE(stage.get<bool>("doors", "open"));
  stage.step(3);
  EXPECT_FALSE(stage.get<bool>("doors", "open"));
}

TEST(Walking, GoesRoundWhenTheDoorAheadIsLocked) {
  const Stage stage(walking_on(two_ways, two_doors, "250ms"));
  const Walker ann(stage, {0.5, 0.5, 0});
  ann.go({4.5, 0.5, 0});
  stage.step(5);
  stage.call("map.door", R"({"door": "North", "locked": true})");
  EXPECT_TRUE(stage.step_until([&] { return ann.position()[1] == 2.5; }, 20));
  EXPECT_TRUE(ann.ends_as(TUMULT_WALK_ARRIVED));
}

TEST(Walking, FailsWithOneClearRecordWhenThereIsNoWay) {
  Stage stage(walking_on({"..#.."}));
  const Walker ann(stage, {0.5, 0.5, 0});
  for (int attempt = 0; attempt < 3; ++attempt) {
    ann.go({4.5, 0.5, 0});
    EXPECT_TRUE(ann.ends_as(TUMULT_WALK_NO_WAY, 1));
  }
  ASSERT_EQ(stage.records("movement.no_way").size(), 1);
  EXPECT_EQ(stage.records("movement.no_way")[0]["text"].text(), "Ann has no way from [0.5,0.5] to [4.5,0.5]");
  EXPECT_TRUE(stage.get<bool>("agents", "stuck"));
}

TEST(Walking, ToAWallEndsBesideItOnTheWalkersSide) {
  const Stage stage(walking_on({"....#."}));
  const Walker ann(stage, {0.5, 0.5, 0});
  ann.go({4.9F, 0.5, 0});
  EXPECT_TRUE(ann.ends_as(TUMULT_WALK_ARRIVED));
  EXPECT_EQ(ann.position()[0], 3.5);
}

TEST(Walking, IsNotNearEnoughThroughAWall) {
  const Stage stage(walking_on({".#.", ".#.", "..."}));
  const Walker ann(stage, {0.5, 0.5, 0});
  ann.go(R"([2.5, 0.5], "within": 3)");
  EXPECT_TRUE(ann.ends_as(TUMULT_WALK_ARRIVED));
  EXPECT_EQ(ann.position()[0], 2.5);
}

TEST(Walking, PausesWhileAsleepAndStopsAtDeath) {
  const Stage stage(walking_on({"........"}));
  const Walker ann(stage, {0.5, 0.5, 0});
  ann.go({7.5, 0.5, 0});
  for (const bool awake : {true, false, true}) {
    stage.set("agents", "awake", ann.id, awake);
    stage.step();
  }
  stage.set("agents", "alive", ann.id, false);
  EXPECT_TRUE(ann.ends_as(TUMULT_WALK_STOPPED, 1));
  EXPECT_FLOAT_EQ(ann.position()[0], 2.5);
}

TEST(Walking, FindsANewPathWhenASaveIsLoadedOnAPatchedMap) {
  const Stage old(walking_on({"......", "......"}));
  Walker(old, {0.5, 0.5, 0}).go({5.5, 0.5, 0});
  old.step();
  const Stage patched(walking_on({"...#..", "......"}));
  patched.load(old.save());
  patched.step(2);
  EXPECT_EQ(patched.get<Vec3>("agents", "position")[1], 1.5);
}

TEST(Walking, ASmallerMapStrandsNobody) {
  const Stage old(walking_on({"............"}));
  const Walker bystander(old, {11.5, 0.5, 0});
  const Stage patched(walking_on({"....."}));
  patched.load(old.save());
  EXPECT_EQ(patched.get<Vec3>("agents", "position"), (Vec3{4.5, 0.5, 0}));
}

TEST(Walking, GoesRoundAWallThatIsBuiltAcrossALaterLegAndOutOfOneBuiltOnIt) {
  const Stage stage(walking_on({".#.....", ".#.....", "......."}, "", "500ms"));
  const Walker ann(stage, {0.5, 0.5, 0});
  const Walker bystander(stage, {4.5, 1.5, 0});
  ann.go({6.5, 2.5, 0});
  stage.step();
  stage.call("map.build", R"({"box": [4, 1, 4, 2], "as": "wall"})");
  EXPECT_TRUE(stage.step_until([&] { return ann.position()[1] == 0.5 && ann.position()[0] > 3; }, 30));
  EXPECT_TRUE(ann.ends_as(TUMULT_WALK_ARRIVED));
  EXPECT_EQ(tumult::distance(bystander.position(), {4.5, 1.5, 0}), 1);
}

TEST(Walking, KeepsToARoad) {
  const Stage stage(walking_on({".......", "r.....r", "r.....r", "rr+rrrr"}, ", areas: {Road: {marks: r, cost: 0.2}}"));
  const Walker ann(stage, {0.5, 0.5, 0});
  ann.go({6.5, 0.5, 0});
  EXPECT_TRUE(stage.step_until([&] { return stage.get<bool>("doors", "open"); }, 8));
  EXPECT_TRUE(ann.ends_as(TUMULT_WALK_ARRIVED, 10));
}

TEST(Walking, ADoorThatIsOpenedByCommandBehindAWalkerStaysOpen) {
  const Stage stage(walking_on({"..+......"}));
  Walker(stage, {0.5, 0.5, 0}).go({8.5, 0.5, 0});
  stage.step(3);
  ASSERT_NE(stage.get<tumult::Tick>("doors", "closes_at"), 0);
  stage.call("map.door", R"({"door": [2, 0], "open": true})");
  stage.step(5);
  EXPECT_TRUE(stage.get<bool>("doors", "open"));
}

TEST(Walking, OneLongTickCoversMoreTurnsThanAWalkerRemembers) {
  const Stage stage(walking_on({".#..", ".#.#", "...#"}, ", repeat: [30, 1]", "1h"));
  const Walker ann(stage, {0.5, 0.5, 0});
  ann.go({119.5, 0.5, 0});
  EXPECT_TRUE(ann.ends_as(TUMULT_WALK_ARRIVED, 1));
}

TEST(Walking, ALongPathIsKeptWholeUntilItIsWalkedAndIsSaved) {
  const std::string text = walking_on({".#..", ".#.#", "...#"}, ", repeat: [20, 1]");
  const Stage stage(text);
  const Walker ann(stage, {0.5, 0.5, 0});
  ann.go({79.5, 0.5, 0});
  stage.step(2);
  const auto pages = [&] { return stage.table("movement.pages").rows(); };
  const tumult::Row at_first = pages();
  EXPECT_GE(at_first, 3);
  stage.step(40);
  EXPECT_EQ(pages(), at_first - 1);
  const Stage loaded(text);
  loaded.load(stage.save());
  for (const Stage* each : {&stage, &loaded}) each->step(120);
  EXPECT_EQ(ann.position(), (Vec3{79.5, 0.5, 0}));
  EXPECT_EQ(pages(), 0);
  EXPECT_EQ(loaded.hash(), stage.hash());
}

TEST(Walking, PathsAreFoundWithinABudgetForThoseWhoHaveWaitedLongest) {
  for (const double radius : {0.0, 0.1}) {
    const Stage stage(join("{tick: 100ms, plugins: {movement: {path_budget: 2, radius: ", std::to_string(radius),
                           "}, map: {", support::grid(support::Drawn(6, ".........")), "}}}"));
    std::vector<Walker> walkers;
    for (const float y : {0.5F, 1.5F, 2.5F, 3.5F, 4.5F, 5.5F})
      walkers.emplace_back(stage, Vec3{0.5, y, 0}).go({8.5, y, 0});
    for (const int set_out : {2, 4, 6}) {
      // The first two change their minds in every tick, and do not keep the others waiting for that.
      for (const int eager : {0, 1}) walkers[eager].go({8.5, walkers[eager].position()[1], 0});
      stage.step();
      EXPECT_EQ(std::ranges::count_if(walkers, [](const Walker& each) { return each.position()[0] > 0.5; }), set_out);
    }
    for (const Walker& walker : walkers) EXPECT_TRUE(walker.ends_as(TUMULT_WALK_ARRIVED, 80));
  }
}

TEST(Walking, ByDefaultOnlyShortTicksHaveABudget) {
  for (const auto& [tick, at_once] : {std::pair("10ms", 11), {"100ms", 40}}) {
    const Stage stage(walking_on({"...."}, "", tick));
    for (int walker = 0; walker < 40; ++walker) Walker(stage, {0.5, 0.5, 0}).go({3.5, 0.5, 0});
    stage.step();
    EXPECT_EQ(std::ranges::count(stage.column<std::uint8_t>("agents", "walk").read().all(), TUMULT_WALK_UNDER_WAY),
              at_once);
  }
}

TEST(Walking, BadOrdersAreRefused) {
  const Stage stage(walking_on({"..."}));
  const Walker ann(stage, {0.5, 0.5, 0});
  EXPECT_THAT(tumult::testing::refusal([&] { ann.go("\"Moon\""); }), HasSubstr("unknown place `Moon`"));
  EXPECT_THAT(tumult::testing::refusal([&] { stage.call("movement.stop", R"({"agent": "Bo"})"); }), HasSubstr("`Bo`"));
}

TEST(Walking, NobodyEntersAWallOrALockedDoorWhateverHappensOnTheWay) {
  int arrivals = 0;
  for (unsigned seed = 1; seed <= 12; ++seed) {
    std::mt19937 random(seed);
    const support::Drawn lines = support::strewn(24, 16, random);
    const Stage stage(walking_on(lines, "", "200ms"));
    const auto drawn_at = [&](const Vec3& at) { return lines.at(static_cast<int>(at[1])).at(static_cast<int>(at[0])); };
    const auto anywhere = [&] {
      for (;;) {
        const Vec3 at{static_cast<float>(random() % 96) / 4, static_cast<float>(random() % 64) / 4, 0};
        if (drawn_at(at) == '.') return at;
      }
    };
    std::vector<Walker> walkers;
    while (walkers.size() < 30) walkers.emplace_back(stage, anywhere());
    const auto positions = stage.column<Vec3>("agents", "position");
    const auto locked = stage.column<bool>("doors", "locked");
    for (int tick = 0; tick < 300; ++tick) {
      const Walker& one = walkers[random() % walkers.size()];
      arrivals += one.state() == TUMULT_WALK_ARRIVED ? 1 : 0;
      if (one.state() != TUMULT_WALK_UNDER_WAY) one.go(anywhere());
      if (tick % 5 == 0) stage.set("agents", "position", one.id, anywhere());
      if (!locked.all().empty()) locked[random() % locked.all().size()] ^= true;
      stage.commit(locked);
      const std::vector<Vec3> before(positions.all().begin(), positions.all().end());
      const tumult::Document picture = stage.call("map.picture");
      stage.step();
      for (tumult::Row row = 0; row < before.size(); ++row) {
        const auto cell = [](const Vec3& at) { return std::pair(static_cast<int>(at[0]), static_cast<int>(at[1])); };
        const auto [x, y] = cell(positions[row]);
        ASSERT_NE(drawn_at(positions[row]), '#') << "seed " << seed;
        ASSERT_LE(tumult::distance(before[row], positions[row]), 0.2001);
        ASSERT_TRUE(picture["rows"].at(y).text()[x] != 'X' || cell(before[row]) == cell(positions[row]))
            << "seed " << seed;
      }
    }
  }
  EXPECT_GT(arrivals, 100);
}

TEST(Crowds, ShareASearchWithoutChangingWhereAnyoneWalks) {
  std::mt19937 random(3);
  const support::Drawn lines = support::rooms(60, 6, '+', random);
  const std::string text = walking_on(lines, ", points: {Hall: [33, 33]}");
  const Stage stage(text);
  std::vector<Walker> walkers;
  walkers.reserve(100);
  for (int room = 0; room < 100; ++room) {
    walkers.emplace_back(
        stage, Vec3{2.5F + static_cast<float>(room % 10 * 6), 2.5F + static_cast<float>(room - room % 10) * 0.6F, 0});
  }
  for (int early = 0; early < 50; ++early) walkers[early].go("\"Hall\"");
  stage.step();
  for (int late = 50; late < 100; ++late) walkers[late].go(late % 2 == 0 ? "\"Hall\"" : "[3.5, 57.5]");

  const Stage cold(text);
  cold.load(stage.save());
  for (int tick = 1; tick < 150; ++tick) {
    stage.step();
    cold.step();
  }
  EXPECT_EQ(cold.hash(), stage.hash());
  const auto arrived = [](const Walker& walker) { return walker.state() == TUMULT_WALK_ARRIVED; };
  EXPECT_GT(std::count_if(walkers.begin(), walkers.end(), arrived), 90);
}

TEST(Timeline, NamesOfPlacesAndDoorsAreCheckedAtLoad) {
  const std::string errors = tumult::testing::errors_of(R"(
plugins: {movement: {}, map: {grid: .n.e, areas: {End: e}, doors: {North: {at: n}}}}
timeline:
  - {at: 1s, do: movement.go, with: {agent: Ada, to: Edn}})");
  EXPECT_THAT(errors, HasSubstr("did you mean `End`?"));
  EXPECT_THAT(tumult::testing::errors_of(R"(
plugins: {map: {grid: .n.e, areas: {End: e}, doors: {North: {at: n}}}}
timeline: [{at: 1s, do: map.door, with: {door: north, locked: true}}])"),
              HasSubstr("did you mean `North`?"));
}

TEST(Walking, ATowerStandsOnTheCellThatItBlocksThroughBuildingAndPatches) {
  const Stage stage(walking_on({".....", "....."}));
  stage.spawn("agents", R"({"speed": 0, "position": [1.5, 0.5, 0]})");
  for (const char* cell : {"[1, 0]", "[4, 1]"}) {
    stage.call("map.build", join(R"({"as": "barrier", "at":)", cell, "}"));
    stage.step(2);
  }
  const Stage patched(walking_on({"...#.", "....."}));
  patched.load(stage.save());
  EXPECT_EQ(patched.get<Vec3>("agents", "position"), (Vec3{1.5, 0.5, 0}));
}

TEST(Walking, BuildingMovesOnlyThoseOnWhomItBuilds) {
  const std::string level = walking_on({".=...", "....."});
  const Stage stage(level);
  const Walker perched(stage, {1.5, 0.5, 0});
  const Walker frozen(stage, {3.5, 0.5, 0});
  stage.set("agents", "speed", frozen.id, 0.0F);
  frozen.go({4.5, 1.5, 0});
  stage.call("map.build", R"({"as": "wall", "at": [3, 0]})");
  const Stage loaded(level);
  loaded.load(stage.save());
  for (const Stage* each : {&stage, &loaded}) {
    each->step();
    EXPECT_EQ(each->get<Vec3>("agents", "position", perched.id), (Vec3{1.5, 0.5, 0}));
    EXPECT_NE(each->get<Vec3>("agents", "position", frozen.id), (Vec3{3.5, 0.5, 0}));
  }
}

TEST(Walking, TwoNumbersLieAlongTheGroundWhicheverAxisIsUp) {
  for (const bool y_up : {false, true}) {
    const tumult::testing::Stage stage(tumult::join("plugins:\n  agents: {up: ", y_up ? "y" : "z", R"x(}
  map: {grid: "#####\n#...#\n#...#\n#####"}
  queries: {Near: {rows: agents, around: "vec(1.5, 2.5)", within: 0.1}}
  tables:
    tables:
      agents:
        columns: {listed: vec3, set: vec3, ahead: vec3, summed: vec3, told: vec3, on_floor: false, metres: 0, near: 0}
        rows: [{position: [1.5, 2.5], facing: [0, 1], listed: ["1 + 0.5", 2.5]}]
    commands: {tell: {params: {at: vec3}, do: {change: agents, set: {told: at}}}}
    rules:
      r:
        table: agents
        do: >-
          set = vec(1.5, 2.5); ahead = position - facing + facing * 1; summed += vec(1.5, 2.5);
          on_floor = walkable(vec(1.5, 2.5)) and position == vec(1.5, 2.5) and dot(position, facing) == 2.5;
          metres = distance(position, vec(1.5, 0.5)))x"));
    stage.call("tell", R"({"at": [1.5, 2.5]})");
    stage.step();
    const Vec3 wanted = y_up ? Vec3{1.5, 0, 2.5} : Vec3{1.5, 2.5, 0};
    for (const char* column : {"position", "listed", "set", "ahead", "summed", "told"})
      EXPECT_EQ(stage.get<Vec3>("agents", column), wanted) << column;
    EXPECT_TRUE(stage.get<bool>("agents", "on_floor"));
    EXPECT_EQ(stage.get<float>("agents", "metres"), 2);
    EXPECT_THAT(tumult::Json().value(stage.call("queries.run", R"({"query": "Near"})")["picks"]).text(),
                ::testing::HasSubstr("id"));
    EXPECT_EQ(stage.get<Vec3>("agents", "position", stage.spawn("agents", R"({"position": [1.5, 2.5]})")), wanted);
  }
}

TEST(Walking, NobodyWhoIsBuiltOverIsMovedThroughAWall) {
  const tumult::testing::Stage stage(R"(plugins:
  map: {grid: "......#.."}
  movement: {}
  tables: {tables: {agents: {rows: [{position: [5.5, 0.5]}]}}})");
  stage.call("map.build", R"({"box": [2, 0, 5, 0], "as": "wall"})");
  stage.step(2);
  EXPECT_LT(stage.get<Vec3>("agents", "position")[0], 2);
}

}  // namespace
