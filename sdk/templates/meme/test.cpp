#include <tumult/testing.hpp>

int main() {
  const tumult::testing::Stage stage(tumult::Options{.scenario = "scenario.yaml"});
  stage.advance(5);
  const tumult::Document profile = stage.call("memes.profile", R"({"profile": "player"})");
  tumult::testing::expect(profile["fire"].number() == 4 + 2, "the second choice teaches half as much as the first");
}
