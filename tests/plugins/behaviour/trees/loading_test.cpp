// Files of trees, and what is said about bad ones.
#include "support/scratch.hpp"
#include "tree_world.hpp"

namespace trees_test {
namespace {

std::string errors_in(const std::string& main, const std::string& others = "") {
  return TreeScenario{main, others}.errors();
}

TEST(Loading, AMisspeltAttributeOfASubTreeIsNotTakenForAPort) {
  EXPECT_THAT(errors_in("<SubTree ID='Rest' _whle='a'/>", "<BehaviorTree ID='Rest'><Errand/></BehaviorTree>"),
              testing::HasSubstr("did you mean `_while`?"));
}

TEST(Loading, EachFaultIsNamed) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"<Sequense><Errand/></Sequense>", "Sequence"},
      {"<Errand tics='3'/>", "ticks"},
      {"<Errand _skipif='a'/>", "_skipIf"},
      {"<Errand ticks='many'/>", "takes a number"},
      {"<Errand ticks='{hunger}'/>", "hunger"},
      {"<Errand to='{other}'/>", "takes a text, but `other` holds id"},
      {"<Errand to='x' to='y'/>", "given twice"},
      {"<Received message='Hi' value='{ship.food}'/>", "unknown variable"},
      {"<Wait/>", "needs the port `for`"},
      {"<Wait for='3'/>", "unit"},
      {"<Inverter/>", "takes 1 child, not 0"},
      {"<Parallel success_count='2'><Errand/></Parallel>", "never be reached"},
      {"<Chance probability='25'><Errand/></Chance>", "from 0 to 1"},
      {"<RandomChoice weights='1; 2'><Errand/></RandomChoice>", "2 weights"},
      {"<Switch2 variable='{a}' case_1='x' case_2='1'><Errand/><Errand/><Errand/></Switch2>", "can never match"},
      {"<Script code='c = 1'/>", "`:=` creates one"},
      {"<Script code='ohter = none'/>", "`other`"},
      {"<Script code='y := typo' _post='y = 1'/>", "`typo`"},
      {"<Script code='tree_version = 1'/>", "tree_version"},
      {"<Affect do='Nothing'/>", "Nothing"},
      {"<SubTree ID='Main'/>", "contains itself"},
      {"<SubTree ID='Gone'/>", "Gone"},
      {"<Errand/><Errand/>", "exactly one node"},
      {"<Sequence>", "not well-formed"}};
  for (const auto& [tree, said] : faults) EXPECT_THAT(errors_in(tree), HasSubstr(said)) << tree;
}

TEST(Loading, TreesThatContainEachOtherAreNamedThoughNoOtherUsesThem) {
  EXPECT_THAT(errors_in("<Errand/>",
                        "<BehaviorTree ID='Hen'><SubTree ID='Egg'/></BehaviorTree>"
                        "<BehaviorTree ID='Egg'><SubTree ID='Hen'/></BehaviorTree>"),
              HasSubstr("the tree `Egg` contains itself"));
}

TEST(Loading, ALinkToNothingIsNotMistakenForTheAgentsColumn) {
  EXPECT_THAT(
      errors_in("<SubTree ID='Sub' a='{typo}'/>", "<BehaviorTree ID='Sub'><Script code='a += 1'/></BehaviorTree>"),
      HasSubstr("{typo}"));
}

TEST(Loading, TreesThatAreTooDeepOrMultiplyAreRefused) {
  std::string deep = "<Errand/>";
  for (int level = 0; level < 2000; ++level) deep = join("<Inverter>", deep, "</Inverter>");
  EXPECT_THAT(errors_in(deep), HasSubstr("128 deep"));

  std::string doubling = "<BehaviorTree ID='T50'><Errand/></BehaviorTree>";
  for (int level = 0; level < 50; ++level) {
    const std::string next = join("<SubTree ID='T", std::to_string(level + 1), "'/>");
    doubling +=
        join("<BehaviorTree ID='T", std::to_string(level), "'><Sequence>", next, next, "</Sequence></BehaviorTree>");
  }
  EXPECT_THAT(errors_in("<SubTree ID='T0'/>", doubling), HasSubstr("16384 nodes"));
}

TEST(Loading, FilesMayIncludeEachOtherAndComeFromWindows) {
  const support::Scratch folder;
  folder.write("a.xml", "\xEF\xBB\xBF<?xml version='1.0'?>\r\n" +
                            document("<SubTree ID='Añade'/>", "<include path='sub dir/b.xml'/>"));
  folder.write("sub dir/b.xml",
               "<root>\r\n<include path='../a.xml'/>\r\n\t<BehaviorTree ID='Añade'><Script code='@n := "
               "2'/></BehaviorTree></root>");
  const tumult::testing::Stage world(
      tumult::Options{.scenario = folder.write("s.yaml", "tick: 1s\nplugins: {trees: {files: [a.xml]}}")});
  world.spawn("agents");
  world.step();
  EXPECT_EQ(world.get<double>("agents", "n"), 2);
}

TEST(Loading, AFaultHasItsFileLineAndColumn) {
  const support::Scratch folder;
  folder.write("a.xml", "<root>\r\n  <BehaviorTree ID='Main'>\r\n    <Sleep msec='soon'/>\r\n</BehaviorTree></root>");
  const std::string scenario = folder.write("s.yaml", "tick: 1s\nplugins: {trees: {files: [a.xml]}}");
  EXPECT_THAT(refusal([&] { return tumult::World({.scenario = scenario}); }), HasSubstr("a.xml:3:18: error:"));
}

TEST(Loading, AScriptThatSetsNothingIsWarnedOf) {
  EXPECT_THAT(TreeWorld({.main = "<Script code='a == 1'/>"}).warnings(), testing::HasSubstr("sets nothing"));
  EXPECT_THAT(TreeWorld({.main = "<Script code='a = 2; a == 1'/>"}).warnings(), testing::HasSubstr("sets nothing"));
  EXPECT_THAT(TreeWorld({.main = "<AlwaysSuccess _onSuccess='a == 1'/>"}).warnings(),
              testing::HasSubstr("sets nothing"));
}

TEST(Loading, ALeafThatWaitsForALaterStageOutlastsAMistakeBesideIt) {
  EXPECT_THAT(tumult::testing::errors_of(R"(plugins:
  queries: {Near: {for: agents, rows: agents, within: 5}}
  trees:
    xml: <root><BehaviorTree ID="T"><Sequence><Find query="Near" found="{it}"/><Wait for="500"/></Sequence></BehaviorTree></root>
  tables: {rules: {wave: {do: {spawn: agents}}}}
)"),
              testing::HasSubstr("`500`"));
}

}  // namespace
}  // namespace trees_test
