// Where trees must agree with BehaviorTree.CPP beyond their nodes' answers, and the slips that loading must catch.
#include "support/program.hpp"
#include "tree_world.hpp"

namespace trees_test {
namespace {

std::string variables_after(const std::string& nodes, const std::string& given = "", const std::string& others = "") {
  const tumult::Document result = rehearse(document(join("<Sequence>", nodes, "</Sequence>"), others), "", 1, given);
  return tumult::Json().value(result["variables"]).text();
}

/// What `check --strict` says of a file of trees, in a scenario with more plugins.
std::string complaints(const std::string& xml, const std::string& plugins = "") {
  const support::Scratch folder;
  folder.write("a.xml", xml);
  folder.write("b.xml", document("<AlwaysSuccess/>"));
  const std::string scenario = folder.write("s.yaml", join("plugins: {trees: {files: [a.xml]}", plugins, "}"));
  const support::Ran ran = support::run_tumult({"check", "--strict", scenario});
  return ran.status == 0 ? "" : ran.out + ran.errors;
}

TEST(Numbers, ThatAreNearlyEqualAreEqual) {
  const std::string burn =
      "<Script code='fuel := 1; fuel -= 0.2; fuel -= 0.2; fuel -= 0.2; fuel -= 0.2; fuel -= 0.2'/>";
  const auto after_burning = [&](const std::string& node) {
    return trace(join("<Sequence>", burn, node, "</Sequence>"), R"("A": "S", "B": "S")", 1);
  };
  EXPECT_EQ(after_burning("<ScriptCondition code='fuel == 0'/>"), "SUCCESS");
  EXPECT_EQ(after_burning("<ScriptCondition code='fuel != 0 or fuel == 0.000001'/>"), "FAILURE");
  EXPECT_EQ(after_burning("<Switch2 variable='{fuel}' case_1='0.000001' case_2='0'><B/><A/><B/></Switch2>"),
            "A: SUCCESS");
}

TEST(Numbers, AreNotTakenForTrueInAVariableMadeFalse) {
  EXPECT_THAT(TreeScenario{"<Script code='x := false; x := 5'/>"}.errors(), HasSubstr("error"));
}

TEST(Numbers, ArePassedToATextPortAsText) {
  TreeWorld world({"<Sequence><Script code='a = 12.5'/><Errand to='{a}'/></Sequence>"});
  world.step();
  EXPECT_EQ(world.word("errand"), "12.5");
}

TEST(SetBlackboard, SetsTheVariableThatItsKeyNames) {
  EXPECT_EQ(variables_after("<SetBlackboard output_key='{k}' value='5'/>", R"("k": "b", "a": 0, "b": 0)"),
            R"({"k":"b","a":0,"b":5})");
  EXPECT_EQ(variables_after("<Script code=\"k := 'mood'\"/><SetBlackboard output_key='{k}' value='calm'/>"),
            R"({"k":"mood","mood":"calm"})");
  EXPECT_EQ(variables_after("<SubTree ID='Set' k='a' _autoremap='true'/>", R"("a": 0)",
                            "<BehaviorTree ID='Set'><SetBlackboard output_key='{k}' value='2'/></BehaviorTree>"),
            R"({"a":2})");
  EXPECT_THAT(refusal([] { variables_after("<SetBlackboard output_key='{k}' value='5'/>", R"("k": "gone")"); }),
              HasSubstr("no variable called `gone`"));
}

TEST(SetBlackboard, StoresItsValueAsTheVariablesType) {
  EXPECT_EQ(variables_after("<Script code=\"room := 'hall'\"/><SetBlackboard output_key='room' value='101'/>"),
            R"({"room":"101"})");
  EXPECT_EQ(
      variables_after("<SetBlackboard output_key='room' value='007'/><SetBlackboard output_key='was' value='{room}'/>"
                      "<SetBlackboard output_key='room' value='hall'/>"),
      R"({"room":"hall","was":"007"})");
  EXPECT_EQ(
      variables_after("<SetBlackboard output_key='room' value='{n}'/><SetBlackboard output_key='on' value='true'/>",
                      R"("room": "", "n": 3, "on": false)"),
      R"({"room":"3","n":3,"on":true})");
}

TEST(Scripts, MayStandOnSeveralLines) {
  EXPECT_EQ(variables_after("<Script code='a := 1\r\n  b := a\n  - 3\n c := a > 0 and\n b &lt; 0\n or false'/>"),
            R"({"a":1,"b":-2,"c":true})");
}

TEST(Loading, WarnsOfAMissingFormatAndOfAProjectWithNoMainTree) {
  EXPECT_EQ(complaints(document("<AlwaysSuccess/>")), "");
  EXPECT_THAT(complaints("<root><BehaviorTree ID='A'><AlwaysSuccess/></BehaviorTree></root>"),
              HasSubstr("BTCPP_format"));
  EXPECT_THAT(complaints("<root BTCPP_format='4' project_name='Game'><include path='b.xml'/></root>"),
              HasSubstr("`main_tree_to_execute`"));
}

TEST(Loading, ASubTreeNeedsEachPortThatHasNoDefault) {
  const std::string others =
      "<BehaviorTree ID='Add'><Script code='@b += a'/></BehaviorTree>"
      "<TreeNodesModel><SubTree ID='Add'><input_port name='a'/></SubTree></TreeNodesModel>";
  EXPECT_THAT((TreeScenario{"<SubTree ID='Add'/>", others}.errors()), HasSubstr("needs the port `a`"));
  EXPECT_EQ((TreeScenario{"<SubTree ID='Add' a='1'/>", others}.errors()), "");
  EXPECT_EQ((TreeScenario{"<SubTree ID='Add' _autoremap='true'/>", others}.errors()), "");
}

TEST(Loading, AForgottenColonIsOneErrorThatSuggestsIt) {
  const std::string errors =
      TreeScenario{"<Sequence><Script code=\"greeting = 'ahoy'\"/><SubTree ID='Say' words='{greeting}'/></Sequence>",
                   "<BehaviorTree ID='Say'><Errand to='{words}'/></BehaviorTree>"}
          .errors();
  EXPECT_THAT(errors, HasSubstr("`:=`"));
  EXPECT_EQ(errors.find("error:"), errors.rfind("error:")) << errors;
}

TEST(Loading, AnOutputThatNothingReadsIsASlipIfItIsNearlyAnothersName) {
  const auto with = [](const char* name) {
    return complaints(
        document(tumult::join("<Sequence><FindNearest within='5' found='{target}'/><GoTo target='{target}'/>",
                              "<FindNearest within='9' found='{", name, "}'/></Sequence>")),
        ", movement: {}, map: {grid: '...'}");
  };
  EXPECT_EQ(with("target"), "");
  EXPECT_EQ(with("anyone"), "");
  EXPECT_THAT(with("taregt"), HasSubstr("did you mean `target`?"));
}

TEST(Loading, AMistakeBesideALeafThatCompilesLaterIsStillNamed) {
  EXPECT_THAT(
      complaints(document("<Sequence><Find query='Near'/><Script code='x := helth'/><Wait for='1 parsec'/></Sequence>"),
                 ", queries: {Near: {for: agents, rows: agents}}"),
      HasSubstr("helth"));
}

TEST(Loading, MisspeltNamesGetTheNearestMatch) {
  const std::string idle = document("<WaitForMessage message='Alarm'/>");
  EXPECT_THAT(complaints(idle, ", tables: {archetypes: {Guard: {set: {tree: Mian}}}}"), HasSubstr("`Main`"));
  EXPECT_THAT(complaints(idle, ", tables: {outcomes: {n: \"count(agents, tree == 'Mian')\"}}"), HasSubstr("`Main`"));
  EXPECT_THAT(complaints(idle, ", tables: {rules: {r: {do: {send: messages, set: {message: Alram}}}}}"),
              HasSubstr("`Alarm`"));
  EXPECT_THAT(complaints(document("<Parallel><Received message='Alarm'/><Send message='Alram'/></Parallel>")),
              HasSubstr("`Alarm`"));
  EXPECT_THAT(
      complaints(document("<Switch2 variable='{tree}' case_1='Mian' case_2='Main'><AlwaysSuccess/><AlwaysSuccess/>"
                          "<AlwaysSuccess/></Switch2>")),
      HasSubstr("`Main`"));
  EXPECT_THAT(complaints(idle, ", tables: {tables: {agents: {rows: [{tree: Mian}]}}}"), HasSubstr("`Main`"));
  EXPECT_THAT(complaints(document("<SubTree ID='Part'/>", "<BehaviorTree ID='Part'><AlwaysSuccess/></BehaviorTree>"),
                         ", tables: {tables: {agents: {rows: [{tree: Part}]}}}"),
              HasSubstr("`also_run`"));
  EXPECT_EQ(complaints(document("<Send message='ForTheGame'/>")), "");
}

TEST(Loading, AnUnknownNodeNamesThePluginThatHasIt) {
  EXPECT_THAT(complaints(document("<Wander/>")), HasSubstr("`movement`"));
}

TEST(Affect, IsNotCarriedOutByAnAgentThatAnEarlierTurnKilled) {
  TreeWorld world({"<Affect target='{other}' code='other.alive = false'/>"});
  const Id rival = world.spawn("agents");
  world.set("agents", "other", world.agent, rival);
  world.set("agents", "other", rival, world.agent);
  world.step();
  EXPECT_TRUE(world.get<bool>("agents", "alive", world.agent));
  EXPECT_FALSE(world.get<bool>("agents", "alive", rival));
}

}  // namespace
}  // namespace trees_test
