#include <tumult/testing.hpp>

int main() {
  tumult::testing::Stage stage(tumult::Options{.scenario = "scenario.yaml"});
  stage.spawn("litter", R"({"age": 10})");
  stage.spawn("litter", R"({"age": 900})");
  stage.step();
  const double mess = stage.records("director.decision").at(0)["measured"]["Mess"].number();
  tumult::testing::expect(mess == 1 + 3, "rotten litter counts triple");
}
