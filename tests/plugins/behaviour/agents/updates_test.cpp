// Level of detail: the setting `agents.update_every`, and what each plugin makes of it.
#include <gmock/gmock.h>

#include <set>
#include <tumult/testing.hpp>
#include <tumult/vectors.hpp>

namespace agents_test {
namespace {

using namespace tumult;
using tumult::testing::Stage;

/// Each agent has its own `every`, and `plugins` has more lines under that key.
std::string world(const std::string& plugins, const std::string& rows = "[{every: 0}, {every: 1}]") {
  return join(R"(
tick: 100ms
plugins:
  agents: {update_every: every}
  tables:
    tables:
      agents:
        columns: {every: 0, thoughts: 0, thought_for: 0, heard_at: -1, sees: 0, aware: 0}
        rows: )",
              rows, "\n", plugins);
}

std::string tree(const std::string& root) {
  return join("  trees: {default: T, xml: '<root BTCPP_format=\"4\"><BehaviorTree ID=\"T\">", root,
              "</BehaviorTree></root>'}\n");
}

const std::string counting = tree(R"(<Script code="thoughts += 1; thought_for += update_seconds"/>)");

float cell(const Stage& stage, const char* column, Row row) { return stage.column<float>("agents", column)[row]; }

TEST(Updates, AnAgentThinksAsOftenAsTheExpressionSaysAndLosesNoTime) {
  const Stage stage(world(counting, "[{every: 0}, {every: 1}, {every: 0.25}, {every: -3}]"));
  stage.step(300);
  EXPECT_THAT(stage.column<float>("agents", "thoughts").all(), ::testing::ElementsAre(300, 30, 100, 300));
  EXPECT_THAT(stage.column<float>("agents", "thought_for").all(), ::testing::Each(::testing::FloatNear(29.5F, 0.51F)));
}

TEST(Updates, AreSpreadEvenlyOverTicks) {
  for (const int count : {40, 20'480}) {
    const Stage stage(world("", join("[{count: ", std::to_string(count), ", every: 1}]")));
    for (int tick = 0; tick < 20; ++tick) {
      stage.step();
      const auto seconds = stage.column<float>("agents", "update_seconds").all();
      EXPECT_NEAR(std::ranges::count_if(seconds, [](float each) { return each > 0; }), count / 10.0, count / 200.0);
    }
  }
}

TEST(Updates, AnAgentThatComesToMatterIsUpdatedAtOnce) {
  const Stage stage(world(counting, "[{every: 3600}]"));
  stage.step(50);
  const float before = cell(stage, "thoughts", 0);
  stage.set("agents", "every", stage.table("agents").id(0), 0.0F);
  stage.step();
  EXPECT_EQ(cell(stage, "thoughts", 0), before + 1);
  EXPECT_NEAR(cell(stage, "thought_for", 0), 5.1, 1e-4);
}

TEST(Updates, AMessageWakesThoseToWhomItIsSent) {
  const Stage stage(world(tree(R"(<Sequence><Received message="Go"/><Script code="heard_at = tick"/></Sequence>)"),
                          "[{every: 3600, name: Ann}, {every: 3600}]"));
  stage.step(5);
  stage.call("trees.send", R"({"message":"Go","to":"Ann"})");
  stage.step(5);
  EXPECT_THAT(stage.column<float>("agents", "heard_at").all(), ::testing::ElementsAre(5, -1));
  stage.call("trees.send", R"({"message":"Go"})");
  stage.step(5);
  EXPECT_THAT(stage.column<float>("agents", "heard_at").all(), ::testing::Each(10));
}

TEST(Updates, WalkersKeepTheirSpeedAndStayOutOfWalls) {
  for (const char* radius : {"0", "0.3"}) {
    const std::string lane =
        "..............................\\n.############################.\\n..............................";
    const Stage stage(world(join("  map: {grid: \"", lane, "\"}\n  movement: {speed: 1, radius: ", radius, "}\n"),
                            "[{every: 2, name: Ann, position: [15.5, 0.5, 0]}]"));
    stage.call("movement.go", R"({"agent":"Ann","to":[15.5,2.5]})");
    const auto position = stage.column<Vec3>("agents", "position");
    while (distance(position[0], {15.5, 2.5, 0}) > 0.01F && stage.tick() < 1000) {
      stage.step();
      ASSERT_TRUE(position[0][1] < 1 || position[0][1] >= 2 || position[0][0] < 1 || position[0][0] >= 29);
    }
    EXPECT_NEAR(stage.tick(), 300, 30) << radius;
  }
}

TEST(Updates, NeedsRiseAsFastAndAFarAgentStillEats) {
  const Stage stage(world(join(R"(
  movement: {}
  needs:
    needs: {hunger: {rate: 1, trigger: 30}, boredom: {rate: 0.5}}
    spots: {Table: {at: [[5, 0], [5, 3]], satisfies: {hunger: 20}}}
)",
                               tree("<Satisfy/>"))));
  stage.step(200);
  EXPECT_NEAR(cell(stage, "hunger", 1), cell(stage, "hunger", 0), 1);
  stage.step(200);
  EXPECT_NEAR(cell(stage, "boredom", 1), cell(stage, "boredom", 0), 0.5);
  EXPECT_NEAR(cell(stage, "hunger", 1), cell(stage, "hunger", 0), 4);
  EXPECT_LT(cell(stage, "hunger", 1), 20);
}

TEST(Updates, AFarAgentLooksLessOftenButHearsAllAndGrowsAwareAsFast) {
  Stage stage(world(R"(
    rules: {note: {table: agents, do: aware = awareness('Thief')}}
  senses:
    geometry: open
    sights: {Thief: {if: name == 'Thief', builds: 20s}}
    stimuli: {Bang: {heard: 20}}
)",
                    "[{every: 0}, {every: 1}, {name: Thief, position: [50, 0, 0]}]"));
  stage.call("senses.emit", R"({"stimulus":"Bang","at":[1,0]})");
  std::array<std::set<float>, 2> levels;
  for (int tick = 0; tick < 100; ++tick) {
    stage.step();
    for (const Row row : {0, 1}) levels[row].insert(cell(stage, "aware", row));
  }
  EXPECT_NEAR(levels[0].size(), 50, 1);
  EXPECT_NEAR(levels[1].size(), 10, 1);
  EXPECT_NEAR(cell(stage, "aware", 1), 0.5, 0.05);
  const std::vector<Value> notices = stage.records("senses.notice");
  ASSERT_EQ(notices.size(), 2U);
  EXPECT_EQ(notices[0]["time"].number(), notices[1]["time"].number());
}

TEST(Updates, ARunIsTheSameOnAnyNumberOfThreadsAndAcrossASave) {
  const std::string content =
      world(join("  movement: {radius: 0.3}\n  senses: {geometry: open, sight_range: 5, sights: {A: {}}}\n",
                 tree(R"(<Sequence><Wander radius="9"/><Script code="every = random(0, 1) * 2"/></Sequence>)")),
            "[{count: 1500, every: index % 7 / 4, position: [index % 40 * 2, index / 20, 0]}]");
  const Stage one(Options{.text = content, .threads = 1});
  const Stage many(Options{.text = content, .threads = 4});
  one.step(13);
  many.load(one.save());
  one.step(25);
  many.step(25);
  EXPECT_EQ(one.hash(), many.hash());
}

TEST(Updates, TheSettingNamesThePluginThatItNeeds) {
  EXPECT_THAT(tumult::testing::refusal([] { Stage("plugins: {agents: {update_every: 1s}}"); }),
              ::testing::HasSubstr("`expressions`"));
}

TEST(Updates, AWalkCountsNoTimeFromBeforeItBegan) {
  for (const char* radius : {"0", "0.3"}) {
    for (int wait = 20; wait < 30; ++wait) {
      const Stage stage(world(join("  movement: {speed: 2, radius: ", radius, "}\n"), "[{name: Far, every: 1}]"));
      stage.step(wait);
      stage.call("movement.go", R"({"agent": "Far", "to": [100, 0]})");
      for (int ticks = 0; ticks < 30; ++ticks) {
        const float before = stage.column<Vec3>("agents", "position")[0][0];
        stage.step(1);
        if (cell(stage, "update_seconds", 0) == 0) continue;
        EXPECT_NEAR(before, 0.2 * ticks, 1e-3) << radius << " " << wait;
      }
    }
  }
}

/// How far a near agent and a far one get along x in a minute, at a metre a second.
std::array<float, 2> headway(const std::string& root, const char* radius, int ticks_between_messages = 0) {
  const Stage stage(world(join("  movement: {speed: 1, radius: ", radius, "}\n", tree(root)),
                          "[{every: 0}, {every: 1, position: [0, 9, 0]}]"));
  for (int tick = 1; tick <= 600; ++tick) {
    if (ticks_between_messages != 0 && tick % ticks_between_messages == 0)
      stage.call("trees.send", R"({"message":"Hey"})");
    stage.step();
  }
  const auto position = stage.column<Vec3>("agents", "position");
  return {position[0][0], position[1][0]};
}

const std::string far_walk = R"(<GoTo x="9000" y="0"/>)";

TEST(Updates, AWalkThatIsHaltedOftenGetsAsFar) {
  for (const char* radius : {"0", "0.3"}) {
    for (const std::string& root : {join(R"(<Parallel success_count="1"><Wait for="2s"/>)", far_walk, "</Parallel>"),
                                    join(R"(<Timeout msec="1000">)", far_walk, "</Timeout>"),
                                    join(R"(<KeepRunningUntilFailure><ForceSuccess><Timeout msec="2000">)", far_walk,
                                         "</Timeout></ForceSuccess></KeepRunningUntilFailure>")}) {
      const auto [near, far] = headway(root, radius);
      EXPECT_NEAR(far, near, 0.05 * near) << root << radius;
    }
    const auto [near, far] =
        headway(join(R"(<RunOnce><Timeout msec="3000">)", far_walk, "</Timeout></RunOnce>"), radius);
    EXPECT_NEAR(far, near, 1e-3) << radius;
  }
}

TEST(Updates, ATimeoutEndsAWalkExactlyOnTime) {
  for (const char* msec : {"100", "200", "300", "500", "1100", "2700"}) {
    const auto [near, far] =
        headway(join("<RunOnce><Timeout msec=\"", msec, "\">", far_walk, "</Timeout></RunOnce>"), "0");
    EXPECT_NEAR(far, near, 1e-3) << msec;
  }
}

TEST(Updates, AChangeOfTreeLosesNoneOfAWalk) {
  const auto walker = [](const char* id) {
    return join("<BehaviorTree ID=\"", id, "\">", far_walk, "</BehaviorTree>");
  };
  const Stage stage(
      world(join("    rules: {swap: {table: agents, if: tick % 30 == 29, do: \"tree = tree == 'T' ? 'U' : 'T'\"}}\n",
                 "  movement: {speed: 1}\n  trees: {default: T, xml: '<root BTCPP_format=\"4\">", walker("T"),
                 walker("U"), "</root>'}\n"),
            "[{every: 0}, {every: 4}]"));
  stage.step(601);
  const auto position = stage.column<Vec3>("agents", "position");
  EXPECT_NEAR(position[1][0], position[0][0], 4);
}

TEST(Updates, ATreeLearnsAtItsNextUpdateThatItsSpotHasClosed) {
  const Stage stage(world(join(R"(    rules: {close: {table: spots, if: tick == 50, do: enabled = false}}
  movement: {}
  needs:
    needs: {hunger: {}}
    spots: {Table: {at: [[500, 0]], satisfies: {hunger: 20}}}
)",
                               tree(R"(<RunOnce><Use spot="Table" _onFailure="heard_at = tick"/></RunOnce>)")),
                          "[{every: 4}]"));
  stage.step(200);
  EXPECT_EQ(cell(stage, "heard_at", 0), 80);
}

TEST(Updates, ATreeSeesWhereItsAgentWouldBeWithFullDetail) {
  const std::string until_there =
      join(R"(<ReactiveSequence><ScriptCondition code="position.x &lt; 4.95"/>)", far_walk, "</ReactiveSequence>");
  for (const char* radius : {"0", "0.3"}) {
    const auto [near, far] = headway(until_there, radius);
    EXPECT_NEAR(near, 5, 1e-3);
    EXPECT_NEAR(far, 5, 1e-3);
  }
}

TEST(Updates, AWalkThatMessagesKeepReplacingLosesNoTime) {
  const std::string root = join(R"(<ReactiveFallback><Sequence><Received message="Hey"/>)", R"(<Timeout msec="100">)",
                                far_walk, "</Timeout></Sequence>", far_walk, "</ReactiveFallback>");
  for (const int ticks : {3, 7, 13}) {
    const auto [near, far] = headway(root, "0", ticks);
    EXPECT_NEAR(far, near, 1) << ticks;
  }
}

TEST(Updates, ATreeThatOnlyYieldsIsDueAgainInTheNextTick) {
  const std::string step = R"(<Script code="thoughts += 1"/>)";
  for (const std::string& yielding : {join("<AsyncSequence>", step, step, step, "</AsyncSequence>"),
                                      join("<SequenceWithMemory>", step, step, step, "</SequenceWithMemory>"),
                                      join(R"(<Repeat num_cycles="3">)", step, "</Repeat>")}) {
    const Stage stage(world(tree(join("<Sequence>", yielding, R"(<Wait for="1h"/></Sequence>)")), "[{every: 4}]"));
    stage.step_until([&] { return cell(stage, "thoughts", 0) == 1; }, 50);
    stage.step(2);
    EXPECT_EQ(cell(stage, "thoughts", 0), 3) << yielding;
    stage.step();
    EXPECT_EQ(cell(stage, "update_seconds", 0), 0) << yielding;
  }
}

TEST(Updates, ALoopThatPollsGetsNoExtraUpdates) {
  const std::string step = R"(<Script code="thoughts += 1"/>)";
  for (const std::string& loop : {join("<KeepRunningUntilFailure>", step, "</KeepRunningUntilFailure>"),
                                  join(R"(<Repeat num_cycles="-1">)", step, "</Repeat>")}) {
    const Stage stage(world(tree(loop), "[{every: 1}]"));
    stage.step(100);
    EXPECT_EQ(cell(stage, "thoughts", 0), 10) << loop;
  }
}

/// Agents who all want the one place at a post, and count their turns in `thoughts`.
std::string rivals(const std::string& rows) {
  return world(join(R"yaml(      posts: {columns: {height: 0}, rows: [{height: 1}]}
    rules: {aim: {table: agents, phase: begin, do: "post = first(posts, height > 0)"}}
  claims: {kinds: {Turn: {table: posts}}}
)yaml",
                    tree(R"(<Claim kind="Turn" target="{post}"><Sequence><Script code="thoughts += 1"/>)"
                         R"(<Timeout msec="2000"><Wait for="9s"/></Timeout></Sequence></Claim>)")),
               rows);
}

Options with_post(const std::string& text) {
  return {.text = text, .settings = {"plugins.tables.tables.agents.columns.post=id of posts"}};
}

TEST(Updates, AClaimStartsItsChildInTheTickAfterItAsks) {
  const Stage stage(with_post(rivals("[{every: 4}]")));
  stage.step_until([&] { return cell(stage, "update_seconds", 0) > 0 && stage.tick() > 0; }, 50);
  stage.step();
  EXPECT_EQ(cell(stage, "thoughts", 0), 1);
}

TEST(Updates, FarAgentsTakeTurnsAtAClaim) {
  const Stage stage(with_post(rivals("[{count: 3, every: 1}, {every: 0}]")));
  stage.step(600);
  EXPECT_THAT(stage.column<float>("agents", "thoughts").all(), ::testing::Each(::testing::FloatNear(7, 1)));
}

TEST(Updates, AWalkThatAMessageOrACommandStopsLosesNoTime) {
  const std::string until_told = join(R"(<RunOnce><Parallel success_count="1"><WaitForMessage message="Halt"/>)",
                                      far_walk, "</Parallel></RunOnce>");
  for (const char* radius : {"0", "0.3"}) {
    for (const bool by_message : {false, true}) {
      for (int wait = 20; wait < 30; ++wait) {
        const Stage stage(
            world(join("  movement: {speed: 1, radius: ", radius, "}\n", tree(until_told)), "[{every: 1, name: Far}]"));
        stage.step(wait);
        by_message ? stage.call("trees.send", R"({"message":"Halt"})")
                   : stage.call("movement.stop", R"({"agent":"Far"})");
        for (const int ticks : {1, 30}) {
          stage.step(ticks);
          EXPECT_NEAR(stage.column<Vec3>("agents", "position")[0][0], 0.1 * wait, 1e-3) << radius << by_message;
        }
      }
    }
  }
}

TEST(Updates, AnAgentThatIsStoppedAndTurnedStaysTurned) {
  const Stage stage(world("  movement: {speed: 1}\n", "[{every: 1, name: Far}]"));
  stage.call("movement.go", R"({"agent":"Far","to":[100,0]})");
  stage.step(25);
  stage.call("movement.stop", R"({"agent":"Far"})");
  stage.set("agents", "facing", stage.table("agents").id(0), Vec2{0, 1});
  stage.step(20);
  EXPECT_NEAR(stage.column<Vec3>("agents", "position")[0][0], 2.5, 1e-3);
  EXPECT_EQ(stage.column<Vec2>("agents", "facing")[0], (Vec2{0, 1}));
}

TEST(Updates, AnAgentThatIsStoppedAndPutElsewhereStaysThere) {
  const Stage stage(world("  movement: {}\n", "[{every: 1, name: Far}]"));
  stage.call("movement.go", R"({"agent":"Far","to":[100,0]})");
  stage.step(25);
  stage.call("movement.stop", R"({"agent":"Far"})");
  stage.set("agents", "position", stage.table("agents").id(0), Vec3{0, 9, 0});
  stage.step(20);
  EXPECT_EQ(stage.column<Vec3>("agents", "position")[0], (Vec3{0, 9, 0}));
}

TEST(Updates, APatchThatBringsALevelOfDetailMovesNobodyAtOnce) {
  const std::string patched = world(join("  movement: {speed: 1}\n", tree(far_walk)));
  std::string plain = patched;
  plain.erase(plain.find("update_every: every"), std::string_view("update_every: every").size());
  const Stage old(plain);
  old.step(100);
  const Stage stage(patched);
  stage.load(old.save());
  stage.step(20);
  for (const Vec3& position : stage.column<Vec3>("agents", "position").all())
    EXPECT_THAT(position[0], ::testing::AllOf(::testing::Gt(10), ::testing::Lt(12.11)));
}

TEST(Updates, APatchMayTakeTheLevelOfDetailAway) {
  const Stage old(world("  movement: {}\n"));
  old.step(15);
  std::string patched = world("  movement: {}\n");
  patched.erase(patched.find("update_every: every"), std::string_view("update_every: every").size());
  EXPECT_NO_THROW(Stage(patched).load(old.save()));
}

}  // namespace
}  // namespace agents_test
