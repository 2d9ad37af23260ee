// Agents who walk their schedule on a map, under a tree. Time runs at the world's own rate.
#include <cmath>
#include <map>

#include "village.hpp"

namespace {

constexpr const char* hamlet = R"(
  archetype: Villager, lingers: 2min,
  overworld: {square: 10, speed: 1, load_within: 1, unload_beyond: 2, streets: [[[1.5, 6.5], [38.5, 6.5]]]},
  scenes: {Tavern: {door: way in}, Cottage: {door: [35.5, 5.5]}},
  people: {Bob: {home: Cottage, plan: [{at: Tavern, from: 11am, to: "12:01", spot: bar, do: drink}]},
           Tim: {home: Cottage, plan: [{at: Tavern, from: "12:05", to: 6pm, spot: bar}]}})";

constexpr const char* bodies = R"(
  map: {grid: "########################################\n\
               #b......#########################......#\n\
               #.......#########################......#\n\
               #.......#########################......#\n\
               ####D###################################\n\
               #......................................#\n\
               #......................................#\n\
               #......................................#\n\
               #.......................w..............#\n\
               ########################################",
        areas: {Tavern: {box: [1, 1, 7, 3]}}, points: {bar: b, wood: w}, doors: {way in: {at: D}}},
  movement: {speed: 1},
  needs: {needs: {age: {rate: 0.001, trigger: 100}}},
  tables: {tables: {agents: {columns: {afraid: false}}}, archetypes: {Villager: {set: {tree: Live}}}},
  trees: {xml: '<root BTCPP_format="4"><BehaviorTree ID="Live"><ReactiveFallback>
    <Sequence _while="afraid"><GoTo place="wood"/><Wait for="24h"/></Sequence><FollowSchedule/>
    </ReactiveFallback></BehaviorTree></root>'})";

constexpr Vec3 bar{1.5, 1.5, 0};
constexpr Vec3 tavern_door{4.5, 4.5, 0};
constexpr Vec3 wood{24.5, 8.5, 0};

class Hamlet : public Village {
 public:
  Hamlet() : Village(hamlet, bodies, 1) { enter("Tavern"); }

  Vec3 position_of(const std::string& person) const { return get<Vec3>("agents", "position", agent_of(person)); }
  void watch_the_street() const {
    for (const char* x : {"5", "15", "25", "35"})
      ask("schedule.enter", join("'player': '", x, "', 'position': [", x, ", 6]"));
  }
  /// Steps until someone is out of sight or the ticks run out, and gives each position that they had.
  std::vector<Vec3> track(const std::string& person, int ticks) const {
    std::vector<Vec3> positions;
    for (; ticks > 0 && agent_of(person) != Id::none; --ticks, step()) positions.push_back(position_of(person));
    return positions;
  }
  void frighten_tim_out_of_the_tavern() const {
    watch_the_street();
    wait_until("12:06");
    set("agents", "afraid", agent_of("Tim"), true);
    step(60);
  }
  void set_locked(bool locked) const { set("doors", "locked", named("doors", "way in"), locked); }
};

float metres_between(const Vec3& a, const Vec3& b) { return std::hypot(a[0] - b[0], a[1] - b[1]); }

void expect_no_jump(const std::vector<Vec3>& positions) {
  for (std::size_t index = 1; index < positions.size(); ++index) {
    ASSERT_LE(metres_between(positions[index - 1], positions[index]), 1.01F) << "step " << index;
  }
}

TEST(Walking, SomeoneWhoIsSeldomUpdatedStaysOnSchedule) {
  const Village village(hamlet, join(bodies, ", agents: {update_every: 4s}"), 1);
  village.enter("Tavern");
  const Id bob = village.agent_of("Bob");
  for (int tick = 0; tick < 120 && village.table("agents").row(bob) != tumult::no_row; ++tick) {
    ASSERT_FALSE(village.get<bool>("agents", "off_schedule", bob)) << tick;
    village.step();
  }
  village.wait_until("12:03");
  EXPECT_EQ(village.scene_of("Bob"), "Cottage");
}

TEST(Walking, BobGetsUpAndWalksOutByTheDoor) {
  const Hamlet world;
  world.step(60);
  EXPECT_EQ(world.position_of("Bob"), bar);
  const std::vector<Vec3> positions = world.track("Bob", 20);
  expect_no_jump(positions);
  EXPECT_EQ(world.agent_of("Bob"), Id::none);
  EXPECT_LE(metres_between(positions.back(), tavern_door), 1.5F);
}

TEST(Walking, HeCanBeFollowedAllTheWayHome) {
  Hamlet world;
  world.watch_the_street();
  world.step(60);
  const std::vector<Vec3> positions = world.track("Bob", 100);
  expect_no_jump(positions);
  EXPECT_LE(metres_between(positions.back(), {35.5, 5.5, 0}), 1.01F);
  EXPECT_LT(positions.size(), 34 + 12) << "the road is 34 m, and the walk to the door is the rest";
  EXPECT_THAT(world.passages(), testing::Contains("12:01:34 Bob -Square 3,0"));
}

TEST(Walking, OthersComeInByTheDoorAndGoToTheirSpot) {
  const Hamlet world;
  ASSERT_TRUE(world.step_until([&] { return world.agent_of("Tim") != Id::none; }, 400));
  const std::vector<Vec3> positions = world.track("Tim", 10);
  EXPECT_LE(metres_between(positions.front(), tavern_door), 1.01F);
  expect_no_jump(positions);
  EXPECT_EQ(positions.back(), bar);
}

TEST(Walking, SomeoneWhoFleesIsFoundWhereTheyAreAndGoesBackFromThere) {
  const Hamlet world;
  world.frighten_tim_out_of_the_tavern();
  EXPECT_EQ(world.position_of("Tim"), wood);
  EXPECT_THAT(world.who("Square 2,0"), ElementsAre("Tim"));
  EXPECT_THAT(world.who("Tavern"), IsEmpty());
  EXPECT_TRUE(world.where("Tim")["off_schedule"].flag());

  world.set("agents", "afraid", world.agent_of("Tim"), false);
  const std::vector<Vec3> positions = world.track("Tim", 45);
  expect_no_jump(positions);
  EXPECT_EQ(positions.back(), bar);
  EXPECT_THAT(world.who("Tavern"), ElementsAre("Tim"));
}

TEST(Walking, SomeoneLeftOffScheduleLingersThereAndThenGoesBack) {
  const Hamlet world;
  world.frighten_tim_out_of_the_tavern();
  world.ask("schedule.leave", "'player': '25'");
  EXPECT_EQ(world.agent_of("Tim"), Id::none);
  EXPECT_EQ(world.scene_of("Tim", "12:08:59"), "Square 2,0");
  EXPECT_EQ(world.scene_of("Tim", "12:09:30"), "Tavern");
  world.ask("schedule.enter", "'position': [25, 6]");
  EXPECT_EQ(world.position_of("Tim"), wood);
  EXPECT_TRUE(world.get<bool>("agents", "afraid", world.agent_of("Tim")));
}

TEST(Walking, AnInterruptedWalkerCarriesOnFromWhereTheyStandAndNotFromTheLastWaypoint) {
  const Hamlet world;
  world.watch_the_street();
  world.step(75);
  world.set("agents", "afraid", world.agent_of("Bob"), true);
  world.step(30);
  world.set("agents", "afraid", world.agent_of("Bob"), false);
  const std::vector<Vec3> positions = world.track("Bob", 30);
  expect_no_jump(positions);
  for (const Vec3& position : positions) EXPECT_GE(position[0], wood[0]);
  EXPECT_THAT(world.who("Cottage"), ElementsAre("Bob", "Tim"));
}

TEST(Walking, ALockedDoorKeepsSomeoneInUntilItOpens) {
  const Hamlet world;
  world.set_locked(true);
  world.step(200);
  EXPECT_THAT(world.who("Tavern"), ElementsAre("Bob"));
  world.set_locked(false);
  world.step(10);
  EXPECT_EQ(world.where("Bob")["to"].text(), "Cottage");
}

TEST(Walking, ASkipLeavesNobodyInAWallOrFarFromWhereWaitingWouldHave) {
  for (const int seconds : {70, 85, 305, 320, 350}) {
    const Hamlet sleeper;
    const Hamlet waiter;
    sleeper.watch_the_street();
    waiter.watch_the_street();
    sleeper.skip(std::to_string(seconds) + "s");
    sleeper.step();
    waiter.step(seconds + 1);
    const std::string walker = seconds < 300 ? "Bob" : "Tim";
    EXPECT_EQ(sleeper.scene_of(walker), waiter.scene_of(walker));
    EXPECT_LT(metres_between(sleeper.position_of(walker), waiter.position_of(walker)), 8) << seconds;
    const std::string at =
        tumult::Json()
            .list(std::array{int(sleeper.position_of(walker)[0]), int(sleeper.position_of(walker)[1])})
            .text();
    EXPECT_TRUE(sleeper.ask("map.path", "'from': [1, 1], 'to': " + at)["length"]) << at;
  }
}

TEST(Walking, NeedsAreBroughtUpToDateOnAppearingAndAfterASkip) {
  const Hamlet world;
  world.wait_until("12:10");
  EXPECT_NEAR(world.get<float>("agents", "age", world.agent_of("Tim")), 0.6, 0.01);
  world.skip("1h");
  world.step();
  EXPECT_NEAR(world.get<float>("agents", "age", world.agent_of("Tim")), 4.2, 0.01);
  world.enter("Cottage");
  EXPECT_NEAR(world.get<float>("agents", "age", world.agent_of("Bob")), 4.2, 0.01);
}

TEST(Walking, AGameWithItsOwnNavigationIsToldWhereToGoAndWaitedFor) {
  const Village world(R"(archetype: Villager, scenes: {Tavern: {door: [9, 0], spots: {bar: [1, 1]}}, Cottage: {}},
                         people: {Bob: {home: Cottage, plan: [{at: Tavern, to: "12:05", spot: bar}]}})",
                      R"(tables: {archetypes: {Villager: {set: {tree: Live}}}},
                         trees: {xml: '<root BTCPP_format="4"><BehaviorTree ID="Live"><FollowSchedule/></BehaviorTree></root>'})");
  world.enter("Tavern");
  const Id bob = world.agent_of("Bob");
  world.step(30);
  EXPECT_EQ(world.get<Vec3>("agents", "position", bob), (Vec3{1, 1, 0}));
  EXPECT_EQ(world.get<Vec3>("agents", "schedule_destination", bob), (Vec3{9, 0, 0}));
  world.set("agents", "position", bob, Vec3{8.5, 0, 0});
  world.step(2);
  EXPECT_EQ(world.agent_of("Bob"), Id::none);
}

TEST(Check, AStreetThroughAWallOrARoomIsAWarning) {
  const Village world("overworld: {streets: [[[1, 1], [1, 6]]]}", bodies);
  EXPECT_THAT(world.warnings(), HasSubstr("runs through a wall"));
  const Village leaky("scenes: {Tavern: {}}, overworld: {streets: [[[1, 1], [5, 1]]]}", bodies);
  EXPECT_THAT(leaky.warnings(), HasSubstr("runs through the area of Tavern"));
  EXPECT_EQ(Hamlet().warnings(), "");
}

TEST(Check, APlaceOutdoorsThatStraddlesSquaresIsAWarning) {
  const std::string yard = "scenes: {Yard: {outdoors: Tavern}}, overworld: {square: ";
  EXPECT_THAT(Village(yard + "7}", bodies).warnings(), HasSubstr("several squares"));
  EXPECT_EQ(Village(yard + "8}", bodies).warnings(), "");
}

Village town() { return Village(tumult::Options{.scenario = "scenarios/town/town.yaml"}); }

TEST(TownFigures, ThroughAFrightAndARushHourNobodyJumpsOrIsStuck) {
  const Village world = town();
  world.ask("calendar.skip", "'to': '2022-05-05 07:30'");
  world.step();
  const auto positions = world.column<Vec3>("agents", "position");
  const auto scenes = world.column<Symbol>("agents", "scene");
  const auto expected = world.column<Symbol>("agents", "schedule.scene");
  const auto astray = world.column<bool>("agents", "off_schedule");
  struct Seen {
    Vec3 position;
    int ticks_behind;
  };
  std::map<Id, Seen> seen;
  for (int tick = 0; tick < 900; ++tick, world.step()) {
    for (tumult::Row row = 0; row < positions.table().rows(); ++row) {
      Seen& last = seen.try_emplace(positions.table().id(row), Seen{positions[row], 0}).first->second;
      ASSERT_LE(metres_between(last.position, positions[row]), 2.81F) << "tick " << tick;
      // An agent has a scene outdoors only while it is in the square that the schedule expects.
      const bool outdoors = std::ranges::count(std::array{"Market", "Fields", "Pasture"}, world.text(scenes[row])) != 0;
      last = {positions[row], astray[row] || (scenes[row] != expected[row] && !outdoors) ? last.ticks_behind + 1 : 0};
      ASSERT_LT(last.ticks_behind, 120) << "tick " << tick;
    }
  }
  EXPECT_GT(seen.size(), 200);
}

TEST(TownFigures, ALoadInTheRushHourChangesNothing) {
  const Village world = town();
  const Village reloaded = town();
  for (const Village* each : {&world, &reloaded}) each->ask("calendar.skip", "'to': '2022-05-05 08:40'");
  for (int round = 0; round < 40; ++round) {
    reloaded.load(std::string(reloaded.save()));
    world.step(7);
    reloaded.step(7);
    ASSERT_EQ(reloaded.hash(), world.hash()) << "round " << round;
  }
  EXPECT_GT(world.outcomes()["frights"].number(), 0);
}

}  // namespace
