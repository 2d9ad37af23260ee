// The meteor swarm, as an example of all that an event plugin can do.
#include <gmock/gmock.h>

#include <tumult/testing.hpp>

namespace {

class Meteors : public testing::Test {
 protected:
  Meteors() { stage_.call("director.suspend"); }

  void force(const std::string& more = "") const { stage_.call("director.force", R"({"event":"Swarm")" + more + "}"); }
  std::ptrdiff_t breached() const {
    const auto leaks = stage_.column<float>("rooms", "leak").read().all();
    return std::count_if(leaks.begin(), leaks.end(), [](float leak) { return leak > 0; });
  }

  tumult::testing::Stage stage_{R"(
tick: 1s
plugins:
  station: {rooms: [A, B, C, D, E], mishaps: 0, crew: {atmospherics: 0, engineering: 0}}
  door: {}
  meteors: {}
  events:
    Swarm: {chaos: {Atmos: 100}, duration: 10min, plugin: meteors, with: {count: 3, spread: 1min}}
)"};
};

TEST_F(Meteors, LandOneByOneInDifferentRoomsAndEndTheEventEarly) {
  force();
  stage_.step();
  EXPECT_EQ(stage_.table("meteors").rows(), 3U);
  EXPECT_EQ(breached(), 0);
  stage_.step(65);
  EXPECT_EQ(breached(), 3);
  EXPECT_EQ(stage_.table("meteors").rows(), 0U);
  EXPECT_EQ(stage_.records("event.end").size(), 1U);
}

TEST_F(Meteors, SizeMultipliesTheirNumber) {
  force(R"(,"size":0.34)");
  stage_.step(65);
  EXPECT_EQ(breached(), 1);
}

TEST_F(Meteors, AnOccurrenceThatIsFinishedTakesItsMeteorsWithIt) {
  force();
  stage_.step();
  stage_.call("event.finished", tumult::join(R"({"id":)", stage_.records("event.start").at(0)["id"].text(), "}"));
  EXPECT_EQ(stage_.table("meteors").rows(), 0U);
}

TEST_F(Meteors, CannotStartOnceEveryRoomLeaks) {
  force(R"(,"size":2)");
  stage_.step(65);
  EXPECT_THAT(stage_.call("director.why_not", R"({"event":"Swarm"})")["why"].text(), testing::HasSubstr("plugin"));
  force();
  stage_.step();
  EXPECT_EQ(stage_.records("event.cancel").at(0)["why"].text(), "failed");
}

}  // namespace
