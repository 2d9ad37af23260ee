// Needs as people go in and out of sight.
#include "village.hpp"

namespace {

constexpr const char* hermit = "archetype: Monk, scenes: {Cave: {}}, people: {Ana: {home: Cave}}";

std::string needs_of_a_monk(const std::string& needs, const std::string& tables = "") {
  return join("movement: {}, needs: {", needs, "},",
              R"(trees: {xml: '<root BTCPP_format="4"><BehaviorTree ID="M"><Satisfy/></BehaviorTree></root>'},)",
              "tables: {globals: {v: {bread: 10, ends: 0, faints: 0}}, archetypes: {Monk: {set: {tree: M}}}, tables: {",
              tables, "}}");
}

TEST(NeedsOutOfSight, ReachTheirLimitOnce) {
  const Village world(hermit, needs_of_a_monk("needs: {hunger: {rate: 10 / 1 game hour, at_limit: v.faints += 1}}"));
  world.step(15 * 60);
  world.skip("30h");
  world.enter("Cave");
  world.step(2);
  EXPECT_EQ(world.get<double>("v", "faints"), 1);
}

TEST(NeedsOutOfSight, AMealThatIsLeftHalfEatenIsPaidForOnceAndEnds) {
  const Village world(hermit,
                      needs_of_a_monk("needs: {hunger: {initial: 80, trigger: 50}}, spots: {Meal: {at: [0, 0], "
                                      "satisfies: {hunger: 1}, stock: v.bread, portion: 100s, on_end: v.ends += 1}}"));
  world.enter("Cave");
  world.step(10);
  world.ask("schedule.leave");
  world.step(170);
  world.enter("Cave");
  world.step();
  EXPECT_EQ(world.get<double>("v", "bread"), 9);
  EXPECT_EQ(world.get<double>("v", "ends"), 1);
  EXPECT_NEAR(world.get<float>("agents", "hunger", world.agent_of("Ana")), 0, 0.01);
}

TEST(NeedsOutOfSight, StartAtTheirInitialLevelThoughPeopleShareTheColumn) {
  const std::string thirst = "thirst: {initial: 30}";
  const Village before(hermit, needs_of_a_monk(join("needs: {", thirst, "}"), "people: {columns: {thirst: f32}}"));
  before.step(61);
  const Village world(hermit, needs_of_a_monk(join("needs: {", thirst, ", hunger: {initial: 20}}"),
                                              "people: {columns: {thirst: f32, hunger: f32}}"));
  world.load(std::string(before.save()));
  world.enter("Cave");
  world.step();
  EXPECT_EQ(world.get<float>("agents", "thirst", world.agent_of("Ana")), 30);
  EXPECT_EQ(world.get<float>("agents", "hunger", world.agent_of("Ana")), 20);
}

}  // namespace
