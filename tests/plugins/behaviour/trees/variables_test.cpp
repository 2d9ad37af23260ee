// Variables that belong to one tree take room only in the agents that run it.
#include "tree_world.hpp"

namespace trees_test {
namespace {

/// Each counts in a variable of its own name, from its own start.
TreeScenario forest(int count, bool in_subtrees) {
  TreeScenario scenario{.main = "<AlwaysSuccess/>", .settings = in_subtrees ? "" : ", variables: own"};
  for (int tree = 0; tree < count; ++tree) {
    const std::string number = std::to_string(tree);
    const std::string name = "n" + number;
    const std::string script = join("<Script code='", name, " += 1; a = ", name, "'/>");
    const std::string body = in_subtrees ? join("<SubTree ID='S", number, "' ", name, "='", number, "'/>")
                                         : join("<Sequence><RunOnce><Script code='", name, " := ", number,
                                                "'/></RunOnce>", script, "</Sequence>");
    scenario.others += join("<BehaviorTree ID='T", number, "'>", body, "</BehaviorTree>");
    if (in_subtrees) scenario.others += join("<BehaviorTree ID='S", number, "'>", script, "</BehaviorTree>");
  }
  return scenario;
}

TEST(OwnVariables, OfSixtyTreesTakeTheColumnsOfOne) {
  for (const bool in_subtrees : {true, false}) {
    const TreeWorld one(forest(1, in_subtrees));
    const TreeWorld sixty(forest(60, in_subtrees));
    EXPECT_EQ(sixty.table("agents").columns().size(), one.table("agents").columns().size());
  }
}

TEST(OwnVariables, StartAfreshInEachTreeAndAreInspected) {
  for (const bool in_subtrees : {true, false}) {
    const TreeWorld world(forest(60, in_subtrees));
    const Id first = world.spawn("agents", R"({"tree": "T10", "name": "Ann"})");
    const Id second = world.spawn("agents", R"({"tree": "T50"})");
    world.step(3);
    EXPECT_EQ(world.a(first), 13);
    EXPECT_EQ(world.a(second), 53);
    world.set("agents", "tree", first, tumult::symbol("T20"));
    world.step();
    EXPECT_EQ(world.a(first), 21);
    EXPECT_EQ(
        world.call("trees.inspect", R"({"id": "Ann"})")["facts"][in_subtrees ? "T20/S20/n20" : "T20/n20"].number(), 21);
  }
}

}  // namespace
}  // namespace trees_test
