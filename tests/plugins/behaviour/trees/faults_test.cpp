// A fault fails one agent's one leaf, and a removed agent's tree is halted.
#include "tree_world.hpp"

namespace trees_test {
namespace {

/// Three agents whose `a` is 1, 0 and 1, after some ticks in a world that does not stop for faults.
struct Faulting {
  explicit Faulting(const TreeScenario& scenario, int ticks = 1) : world(scenario.options()) {
    world.subscribe("fault");
    for (const char* a : {"1", "0", "1"})
      world.call("world.spawn", join(R"({"table": "agents", "values": {"a": )", a, "}}"));
    world.step(ticks);
  }
  std::vector<float> b() const {
    const auto cells = world.column<float>("agents", "b").all();
    return {cells.begin(), cells.end()};
  }

  tumult::World world;
};

using ::testing::ElementsAre;

TEST(Faults, FailOnlyTheLeafOfTheAgentForWhomTheyHappen) {
  const std::string ends = " _onSuccess='b = 1' _onFailure='b = -1'/>";
  for (const char* leaf : {"<Script code='x := 1 / a'", "<ScriptCondition code='1 / a > 0'", "<Affect code='a = 1 / a'",
                           "<Affect if='1 / a > 0' code='a = 1'", "<Affect do='Divide'"}) {
    const Faulting run({.main = leaf + ends, .settings = ", effects: {Divide: a = 1 / a}"}, 2);
    EXPECT_THAT(run.b(), ElementsAre(1, -1, 1)) << leaf;
    EXPECT_FALSE(run.world.poll().empty()) << leaf;
  }
}

TEST(Faults, AChoiceOfAChildThatIsNotThereFailsTheChooser) {
  const Faulting run({"<Pick child='{a}' _onSuccess='b = 1' _onFailure='b = -1'><AlwaysSuccess/></Pick>"});
  EXPECT_THAT(run.b(), ElementsAre(-1, 1, -1));
}

TEST(Faults, AnAgentWithAnUnknownTreeStandsStill) {
  const Faulting run({"<Script code='b += 1'/>"});
  const auto trees = run.world.column<tumult::Symbol>("agents", "tree");
  trees[0] = run.world.intern("Mian");
  run.world.commit(trees);
  run.world.step(2);
  EXPECT_THAT(run.b(), ElementsAre(1, 3, 3));
  EXPECT_THAT(std::string(run.world.poll().at(0)["text"].text()), HasSubstr("`Mian`"));
}

TEST(Removal, HaltsTheTreeWhileTheAgentIsStillThere) {
  TreeWorld world(
      {.main =
           "<Sequence><Affect code='pool.tokens -= 2; a = 2'/><Wait for='1h' _onHalted='pool.tokens += a'/></Sequence>",
       .tables = ", globals: {pool: {tokens: 4}}, rules: {cull: {table: agents, if: b == 1, do: {remove: self}}}"});
  const Id second = world.spawn("agents");
  world.step(3);
  EXPECT_EQ(world.get<double>("pool", "tokens"), 0);
  world.call("world.remove", join(R"({"table": "agents", "ids": [)", tumult::Json().value(second).text(), "]}"));
  EXPECT_EQ(world.get<double>("pool", "tokens"), 2);
  world.set("agents", "b", world.agent, 1.0F);
  world.step();
  EXPECT_EQ(world.get<double>("pool", "tokens"), 4);
}

}  // namespace
}  // namespace trees_test
