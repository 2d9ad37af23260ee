#include <tumult/testing.hpp>

int main() {
  tumult::testing::Stage stage(tumult::Options{.scenario = "scenario.yaml"});
  stage.call("director.force", R"({"event": "Blaze"})");
  stage.step(4);
  const auto galley = stage.get<float>("rooms", "heat", stage.named("rooms", "Galley"));
  const auto hold = stage.get<float>("rooms", "heat", stage.named("rooms", "Hold"));
  tumult::testing::expect((galley > 0) != (hold > 0), "a fire heats exactly one room");
}
