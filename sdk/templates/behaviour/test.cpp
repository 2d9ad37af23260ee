#include <tumult/testing.hpp>

int main() {
  const tumult::testing::Stage stage(tumult::Options{.scenario = "scenario.yaml"});
  const tumult::Id miner = stage.spawn("agents", R"({"tree": "Miner"})");
  stage.step(8);
  tumult::testing::expect(stage.get<float>("agents", "gold", miner) == 0, "digging takes time");
  stage.step();
  tumult::testing::expect(stage.get<float>("agents", "gold", miner) == 1, "a finished dig finds gold");
}
