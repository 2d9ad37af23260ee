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

TreeScenario forest_by_default(int count, const std::string& main = "<AlwaysSuccess/>") {
  TreeScenario scenario = forest(count, false);
  scenario.settings = "";
  scenario.main = main;
  return scenario;
}

bool has_column(const TreeScenario& scenario, const char* name) {
  return TreeWorld(scenario).table("agents").find(name) != nullptr;
}

TEST(OwnVariables, OfManyTreesTakeTheColumnsOfOneByDefault) {
  const TreeWorld one(forest_by_default(1));
  const TreeWorld sixty(forest_by_default(60));
  EXPECT_EQ(sixty.table("agents").columns().size(), one.table("agents").columns().size());
  const Id agent = sixty.spawn("agents", R"({"tree": "T50"})");
  sixty.step(3);
  EXPECT_EQ(sixty.a(agent), 53);
}

TEST(OwnVariables, OfAFewTreesStayColumnsThatAGameCanRead) {
  EXPECT_TRUE(has_column(forest_by_default(17), "n3"));
  EXPECT_FALSE(has_column(forest_by_default(18), "n3"));
  TreeScenario shared = forest_by_default(60);
  shared.settings = ", variables: shared";
  EXPECT_TRUE(has_column(shared, "n3"));
}

TEST(OwnVariables, AreSharedWhereverSomethingElseNamesThem) {
  for (const char* code : {"b = n3", "b = other.n3", "b = count(agents, n3 > 0)"}) {
    const TreeScenario scenario = forest_by_default(60, join("<Script code='", code, "'/>"));
    EXPECT_TRUE(has_column(scenario, "n3")) << code;
    EXPECT_FALSE(has_column(scenario, "n4")) << code;
  }
  for (const char* code : {"x := 1; b = other.x", "x := 1; b = count(agents, x > 0)", "@x := 1"})
    EXPECT_TRUE(has_column(forest_by_default(60, join("<Script code='", code, "'/>")), "x")) << code;
  TreeScenario ruled = forest_by_default(60);
  ruled.tables = ", rules: {copy: {table: agents, do: b = n3}}";
  const TreeWorld world(ruled);
  const Id agent = world.spawn("agents", R"({"tree": "T3"})");
  world.step(2);
  EXPECT_EQ(world.b(agent), 5);
}

TEST(OwnVariables, AreStillInReachOfASubTreeThatIsNotGivenThem) {
  TreeScenario scenario = forest_by_default(60, "<Sequence><Script code='x := 4'/><SubTree ID='Inner'/></Sequence>");
  scenario.others += "<BehaviorTree ID='Inner'><Script code='x += 1; a = x'/></BehaviorTree>";
  const TreeWorld world(scenario);
  world.step();
  EXPECT_EQ(world.table("agents").find("x"), nullptr);
  EXPECT_EQ(world.a(), 5);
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
