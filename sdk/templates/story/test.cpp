#include <tumult/testing.hpp>

int main() {
  tumult::testing::Stage stage(tumult::Options{.scenario = "scenario.yaml"});
  stage.advance(16 * 60);
  const auto beats = stage.records("story.beat");
  tumult::testing::expect(beats.size() == 4, "four beats begin in sixteen minutes");
  tumult::testing::expect(beats[3]["goal"]["Danger"].number() > beats[1]["goal"]["Danger"].number(),
                          "the second storm is worse than the first");
}
