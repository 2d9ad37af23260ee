// The ports of the game's leaves, conditions that are answered late, and leaves that an editor's model declares.
#include "tree_world.hpp"

namespace trees_test {
namespace {

std::string json(tumult::Value value) { return tumult::Json().value(value).text(); }

tumult::Document answer_first(const TreeWorld& world, const std::string& outputs) {
  const std::string token = std::to_string(world.get<std::uint64_t>("intents", "token"));
  return world.call("trees.answer",
                    join(R"({"token": )", token, R"(, "status": "success", "outputs": )", outputs, "}"));
}

const TreeScenario scouting{.main = "<Scout quietly='true' spot='{cover}' safe='{safe}' count='{a}'/>",
                            .settings =
                                ", host_leaves: {Scout: {ports: {quietly: bool, spot: {type: vec3, output: true}, "
                                "safe: {type: bool, output: true}, count: {type: number, output: true}}}}"};

TEST(HostPorts, AreSetByAnAnswerOrNotAtAll) {
  TreeWorld world(scouting);
  world.step();
  EXPECT_EQ(json(world.records("intent.start").at(0)["arguments"]["quietly"]), "true");
  EXPECT_THAT(refusal([&] { answer_first(world, R"({"count": 4, "sopt": [1, 2, 3]})"); }), HasSubstr("`spot`"));
  EXPECT_EQ(world.a(), 0);
  answer_first(world, R"({"spot": [1, 2, 3], "safe": true})");
  EXPECT_EQ(world.get<tumult::Vec3>("agents", "cover"), (tumult::Vec3{1, 2, 3}));
  EXPECT_TRUE(world.get<bool>("agents", "safe"));
}

TEST(HostPorts, AreSetInTheTableToo) {
  TreeWorld world(scouting);
  world.step();
  world.set("intents", "count", Id::none, 7.0F);
  world.set("intents", "answer", Id::none, tumult::symbol("success"));
  world.step();
  EXPECT_EQ(world.a(), 7);
}

TEST(HostPorts, ThatAPatchAddsReachAnOpenIntent) {
  const TreeWorld old({.main = "<Howl/>", .settings = ", host_leaves: {Howl: {}}"});
  old.step(2);
  const TreeWorld world(
      {.main = "<Howl/>", .settings = ", host_leaves: {Howl: {ports: {pitch: {type: number, default: 4}}}}"});
  world.load(old.save());
  EXPECT_EQ(world.get<float>("intents", "pitch"), 4);
}

TreeScenario with_leaves(const std::string& main, const std::string& leaves) {
  return {.main = main, .settings = join(", host_leaves: {", leaves, "}")};
}

/// The agent's `a` was 1 when its intent opened, and is now 2.
std::string save_in_mid_action(const TreeScenario& scenario) {
  const TreeWorld world(scenario);
  world.set_a(1);
  world.step(2);
  world.set_a(2);
  return std::string(world.save());
}

TEST(HostPorts, ReachAnOpenIntentWithANewDefaultThoughTheirColumnIsOld) {
  const auto leaves = [](const char* ports) {
    return with_leaves(
        "<Howl from='{a}' since='{b}'/>",
        join("Bark: {ports: {pitch: number, to: number}}, Howl: {ports: {from: number, since: number, ", ports, "}}"));
  };
  const TreeWorld old(leaves("volume: {type: number, default: 1}"));
  old.set_a(1);
  old.step(2);
  old.set_a(2);
  old.set("agents", "b", old.agent, 9.0F);
  TreeWorld world(leaves(
      "volume: {type: number, default: 3}, pitch: {type: number, default: 4}, to: {type: number, default: '{a}'}"));
  world.load(old.save());
  EXPECT_EQ(json(world.records("intent.update").at(0)["arguments"]),
            R"({"from":1,"since":0,"volume":3,"pitch":4,"to":2})");
}

TEST(HostPorts, MayChangeTypeWhileAnIntentIsOpen) {
  const auto leaves = [](const char* pitch, const char* heard) {
    return with_leaves("<Howl heard='{echo}'/>",
                       join("Howl: {ports: {pitch: {", pitch, "}, heard: {output: true, type: ", heard, "}}}"));
  };
  const std::string save = save_in_mid_action(leaves("type: number, default: 4", "vec3"));
  const TreeWorld world(leaves("type: text, default: low", "text"));
  world.load(save);
  EXPECT_EQ(world.get<tumult::Symbol>("intents", "pitch"), tumult::symbol("low"));
  EXPECT_TRUE(answer_first(world, R"({"heard": "wolves"})")["accepted"].flag());
  EXPECT_EQ(world.word("echo"), "wolves");
}

TEST(HostPorts, KeepTheirValuesWhenANamesakeComesOrGoes) {
  const auto leaves = [](const char* others) {
    return with_leaves("<Howl to='{a}'/>", join("Howl: {ports: {to: number}}", others));
  };
  TreeWorld joined(leaves(", Dive: {ports: {to: vec3}}"));
  joined.load(save_in_mid_action(leaves("")));
  EXPECT_EQ(joined.get<float>("intents", "to_number"), 1);
  EXPECT_EQ(json(joined.records("state.load").at(0)["changes"]), "[]");
  const TreeWorld alone(leaves(""));
  alone.load(joined.save());
  EXPECT_EQ(alone.get<float>("intents", "to"), 1);
}

TEST(HostPorts, ThatTakeANamesakesTypeReadTheirVariableAgain) {
  const auto leaves = [](const char* type) {
    return with_leaves("<Howl to='{a}'/>",
                       join("Howl: {ports: {to: ", type, "}}, Dive: {ports: {to: f64}}, Aim: {ports: {to: id}}"));
  };
  const TreeWorld world(leaves("f64"));
  world.load(save_in_mid_action(leaves("number")));
  EXPECT_EQ(world.get<double>("intents", "to_f64"), 2);
}

TEST(HostPorts, NameTheTableOfAnIdOnlyToTellItFromAnotherId) {
  const std::string leaves = "Aim: {ports: {to: id of agents}}, Throw: {ports: {to: vec3}}";
  EXPECT_NE(TreeWorld(with_leaves("<AlwaysSuccess/>", leaves)).table("intents").find("to_id"), nullptr);
  const TreeWorld world(with_leaves("<AlwaysSuccess/>", leaves + ", Mark: {ports: {to: id}}"));
  EXPECT_NE(world.table("intents").find("to_agents"), nullptr);
}

TEST(HostPorts, FollowAChangingValueIfTheySaySo) {
  TreeWorld world(
      {.main = "<Chase pace='{a}' since='{a}'/>",
       .settings = ", host_leaves: {Chase: {ports: {pace: {type: number, follows: true}, since: number}}}"});
  world.step(2);
  world.set_a(3);
  world.step(2);
  ASSERT_EQ(world.records("intent.").size(), 2);
  EXPECT_EQ(json(world.records("intent.update").at(0)["arguments"]), R"({"pace":3,"since":0})");
  EXPECT_EQ(world.get<float>("intents", "pace"), 3);
}

TEST(HostPorts, HaveNamesAndTypesOfTheirOwn) {
  TreeWorld world(
      {.main = "<Parallel><Wait seconds='2'/><Aim target='{other}'/><Throw target='{position}'/></Parallel>",
       .settings = ", host_leaves: {Wait: {ports: {seconds: integer}}, Aim: {ports: {target: id}}, Throw: {ports: "
                   "{target: vec3}}}"});
  world.step();
  const auto starts = world.records("intent.start");
  ASSERT_EQ(starts.size(), 3);
  EXPECT_EQ(json(starts[0]["arguments"]), R"({"seconds":2})");
  EXPECT_EQ(json(starts[2]["arguments"]), R"({"target":[0,0,0]})");
  EXPECT_NE(world.table("intents").find("target_id"), nullptr);
  EXPECT_NE(world.table("intents").find("target_vec3"), nullptr);
}

TEST(HostPorts, RefuseLiteralsThatTheirTypesDoNotAllow) {
  const auto errors = [](const std::string& ports) {
    return TreeScenario{
        .main = join("<Move ", ports, "/>"),
        .settings = ", host_leaves: {Move: {ports: {gait: one of walk|run, pace: number 0..2, armed: bool}}}"}
        .errors();
  };
  EXPECT_EQ(errors("gait='run' pace='2' armed='false'"), "");
  EXPECT_THAT(errors("gait='wlak' pace='1' armed='false'"), HasSubstr("walk"));
  EXPECT_THAT(errors("gait='run' pace='20' armed='false'"), HasSubstr("20"));
  EXPECT_THAT(errors("gait='run' pace='1' armed='maybe'"), HasSubstr("true, false"));
}

TEST(Models, DeclareTheGamesLeavesAndLeaveKnownNodesAlone) {
  TreeWorld world({"<Parallel><Bark at='{other}'/><Wait for='1s'/><Errand loudly='true'/></Parallel>",
                   "<TreeNodesModel><Action ID='Bark'><input_port name='volume' type='float' default='1'/>"
                   "<input_port name='at' type='game::Entity'/><input_port name='unused' type='int'/></Action>"
                   "<Action ID='Wait'><input_port name='for'/></Action>"
                   "<Action ID='Errand'><input_port name='loudly' type='bool'/></Action></TreeNodesModel>"});
  world.set("agents", "other", world.agent, world.agent);
  world.step();
  const auto starts = world.records("intent.start");
  ASSERT_EQ(starts.size(), 2);
  EXPECT_EQ(json(starts[0]["arguments"]), join(R"({"volume":1,"at":)", tumult::Json().value(world.agent).text(), "}"));
  EXPECT_EQ(starts[1]["leaf"].text(), "Errand");
}

TEST(Models, ThatWeExportedDoNotTurnAPluginsNodeIntoTheGames) {
  std::string xml(TreeWorld({"<AlwaysSuccess/>"}).call("trees.model")["xml"].text());
  xml.insert(xml.find("</root>"), "<BehaviorTree ID='Main'><Errand/></BehaviorTree>");
  EXPECT_THAT(tumult::testing::errors_of(join("plugins: {trees: {xml: ", trees_test::quoted(xml), "}}")),
              HasSubstr("`Errand`"));
}

/// The game answers `Lit` a number of ticks late: yes while the agent's `a` is 1.
TreeScenario with_torch(const std::string& main, int delay) {
  return {.main = main,
          .settings = ", host_leaves: {Lit: {kind: condition}}",
          .tables = join(", rules: {game: {table: intents, if: tick - since >= ", std::to_string(delay),
                         ", do: \"answer = agent.a == 1 ? 'success' : 'failure'\"}}")};
}

TEST(LateConditions, HoldTheirAnswerAndHaltTheirSiblingOnlyWhenItChanges) {
  for (const int delay : {0, 3}) {
    TreeWorld world(with_torch("<ReactiveSequence><Lit/><Lit/><Errand _onHalted='b += 1'/></ReactiveSequence>", delay));
    world.set_a(1);
    world.step(20);
    EXPECT_EQ(world.word("errand"), "town");
    EXPECT_EQ(world.b(), 0);
    world.set_a(0);
    world.step(10);
    EXPECT_EQ(world.b(), 1);
  }
}

TEST(LateConditions, HoldTheirAnswerForAnAgentThatIsSeldomUpdated) {
  TreeScenario scenario = with_torch("<Sequence><Lit/><Script code='b += 1'/></Sequence>", 0);
  scenario.settings += "}\n  agents: {update_every: 4s";
  TreeWorld world(scenario);
  world.set_a(1);
  world.step(12);
  const float before = world.b();
  world.step(40);
  EXPECT_EQ(world.b() - before, 10);
}

TEST(LateConditions, DoNotRestartALaterBranchWhileTheyWaitForAFirstAnswer) {
  TreeWorld world(
      with_torch("<ReactiveFallback><ReactiveSequence><ScriptCondition code='tick % 10 > 4'/><Lit/>"
                 "<Errand to='bridge'/></ReactiveSequence><Errand _onHalted='b += 1'/></ReactiveFallback>",
                 1));
  world.step(30);
  EXPECT_EQ(world.b(), 0);
  world.set_a(1);
  world.step(9);
  EXPECT_EQ(world.word("errand"), "bridge");
  EXPECT_EQ(world.b(), 1);
}

TEST(LateConditions, DoNotUseAnAnswerFromLongAgo) {
  TreeWorld world(with_torch("<Sequence><Lit/><Script code='b += 1'/><Wait for='5s'/></Sequence>", 0));
  world.set_a(1);
  world.step(4);
  EXPECT_EQ(world.records("intent.start").size(), 1);
  world.set_a(0);
  world.step(20);
  EXPECT_EQ(world.b(), 1);
}

}  // namespace
}  // namespace trees_test
