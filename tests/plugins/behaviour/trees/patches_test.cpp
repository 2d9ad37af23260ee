// What a patch does to the agents who are in a tree.
#include "tree_world.hpp"

namespace trees_test {
namespace {

const char* const greet_then_hold =
    "<Sequence><RunOnce><Script code='a += 1'/></RunOnce><Errand ticks='50' _onHalted='b += 1'/></Sequence>";

std::string replaced(std::string text, const std::string& old, const std::string& with) {
  return text.replace(text.find(old), old.size(), with);
}

TEST(Patches, ANewValueHaltsTheAgentAndKeepsWhatItRanOnce) {
  TreeWorld first({greet_then_hold});
  first.step(3);
  TreeWorld patched({replaced(greet_then_hold, "50", "60")});
  patched.load(first.save());
  EXPECT_EQ(patched.b(), 1);
  EXPECT_EQ(patched.word("errand"), "");
  patched.step();
  EXPECT_EQ(patched.a(), 1);
  EXPECT_EQ(patched.word("errand"), "town");
}

TEST(Patches, AgentsFollowARenamedTreeAndAreRefusedALostOne) {
  const auto called = [](const char* id) {
    return TreeScenario{"<AlwaysSuccess/>", join("<BehaviorTree ID='", id, "'>", greet_then_hold, "</BehaviorTree>")};
  };
  TreeWorld first(called("Night"));
  first.set("agents", "tree", first.agent, tumult::symbol("Night"));
  first.step(3);
  tumult::Options options = called("Day").options();
  EXPECT_THAT(refusal([&] { tumult::World(options).load(first.save()); }), HasSubstr("`Night`"));
  options.text += "\nrenamed: {names: {Night: Day}}";
  const tumult::testing::Stage renamed(options);
  renamed.load(first.save());
  renamed.step();
  EXPECT_EQ(renamed.get<float>("agents", "a"), 1);
  EXPECT_EQ(renamed.get<tumult::Symbol>("agents", "errand"), tumult::symbol("town"));
}

TEST(Patches, AVariableThatGainsALaneKeepsTheOthers) {
  TreeWorld first({"<Script code='@home := vec(7, 8)'/>"});
  first.step();
  TreeWorld patched({"<Script code='@home := vec(1, 2, 3)'/>"});
  patched.load(first.save());
  EXPECT_EQ(patched.get<tumult::Vec3>("agents", "home"), (tumult::Vec3{7, 8, 0}));
}

TEST(Patches, ANewVariableStartsAsItsTreeSaysAndALostOneIsDropped) {
  const std::string counter = "<BehaviorTree ID='Count'><Script code='n += 1; @a = n; @fresh := 3'/></BehaviorTree>";
  TreeWorld first({"<Script code='lost := 1'/>"});
  first.step();
  TreeWorld patched({"<SubTree ID='Count' n='40'/>", counter});
  patched.load(first.save());
  EXPECT_EQ(patched.get<double>("agents", "fresh"), 0);
  patched.step();
  EXPECT_EQ(patched.a(), 41);
  first.load(patched.save());
  EXPECT_EQ(first.a(), 41);
}

TEST(Patches, TraitsStayAsDrawnAndANewOneIsDrawnForEveryone) {
  const auto scenario = [](const std::string& traits) {
    return join("plugins: {tables: {tables: {agents: {rows: [{count: 2}]}}}, utility: {traits: {", traits, "}}}");
  };
  const tumult::testing::Stage first(scenario("greed: {mean: 0.2}"));
  const Id late = first.spawn("agents");
  first.step();
  const tumult::testing::Stage patched(scenario("bravery: {mean: 0.7, spread: 0.01}, greed: {mean: 0.9}"));
  patched.load(first.save());
  for (const Id agent : {Id::none, late}) {
    EXPECT_EQ(patched.get<float>("agents", "greed", agent), first.get<float>("agents", "greed", agent));
    EXPECT_NEAR(patched.get<float>("agents", "bravery", agent), 0.7, 0.05);
  }
}

TEST(Patches, DrawATraitWhoseGivenValueTheyTakeAwayButNotOneThatPlaySet) {
  const auto scenario = [](const std::string& given) {
    return join("plugins: {tables: {tables: {agents: {rows: [{name: Ann}, {name: Bob", given,
                "}]}}}, utility: {traits: {greed: {mean: 0.9, spread: 0.01}}}}");
  };
  const tumult::testing::Stage first(scenario(", greed: 0.1"));
  first.set("agents", "greed", first.table("agents").id(0), -1.0F);
  first.step();
  const tumult::testing::Stage patched(scenario(""));
  patched.load(first.save());
  patched.step();
  EXPECT_EQ(patched.column<float>("agents", "greed")[0], -1);
  EXPECT_NEAR(patched.column<float>("agents", "greed")[1], 0.9, 0.05);
}

}  // namespace
}  // namespace trees_test
