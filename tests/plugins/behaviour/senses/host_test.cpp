// A game with its own geometry and no map: a house of two storeys, with a floor at 3 m and a stairwell through it.
#include "field.hpp"

namespace senses_test {
namespace {

bool floor_blocks(const Vec3& from, const Vec3& to) {
  if ((from[2] < 3) == (to[2] < 3)) return false;
  const float x = from[0] + (to[0] - from[0]) * (3 - from[2]) / (to[2] - from[2]);
  return x < 9 || x > 11;
}

class House : public Field {
 public:
  House() : Field({.settings = {"geometry=null", "every=100ms"}, .tick = "50ms"}) {}

  void answer() const {
    const auto from = column<Vec3>("sense_queries", "from");
    const auto to = column<Vec3>("sense_queries", "to");
    const auto clear = column<bool>("sense_queries", "clear");
    const auto loss = column<float>("sense_queries", "loss");
    for (Row row = 0; row < from.table().rows(); ++row) {
      clear[row] = !floor_blocks(from[row], to[row]);
      loss[row] = clear[row] ? 0 : 20;
    }
    commit(clear);
    commit(loss);
  }
  void play(int ticks) const {
    for (int tick = 0; tick < ticks; ++tick) {
      answer();
      step();
    }
  }
};

TEST(HostGeometry, TheFloorHidesAThiefUntilHeStandsOverTheStairwell) {
  const House house;
  const Id below = house.guard({0, 0, 1.5});
  const Id above = house.guard({0, 0, 4.5});
  const Id thief = house.thief({8, 0, 4.5});
  house.play(4);
  EXPECT_EQ(house.asked("sees", below), 0);
  EXPECT_EQ(house.asked("sees", above), 1);
  house.move(thief, {20, 0, 4.5});
  house.play(4);
  EXPECT_EQ(house.asked("sees", below), 1);
  house.move(thief, {8, 0, 4.5});
  house.play(4);
  EXPECT_EQ(house.asked("sees", below), 0);
  EXPECT_EQ(house.get<Vec3>("agents", "believed", below), (Vec3{20, 0, 4.5}));
}

TEST(HostGeometry, TheFloorMufflesAndBlursASoundThatStillArrivesOnTime) {
  House house;
  const Id near_below = house.guard({-4, 0, 1.5});
  const Id far_below = house.guard({-40, 0, 1.5});
  const Id far_above = house.guard({-40, 0, 4.5});
  house.emit("Shout", {0, 0, 4.5});
  house.play(6);
  EXPECT_FLOAT_EQ(house.notices(near_below).at(0)["radius"].real(), 1.5);
  EXPECT_EQ(house.notices(far_below).size(), 0U);
  EXPECT_FLOAT_EQ(house.notices(far_above).at(0)["radius"].real(), 4);
  EXPECT_DOUBLE_EQ(house.notices(far_above).at(0)["time"].number(), 0.1);
}

TEST(HostGeometry, AFlashIsSeenOnItsOwnStoreyAndOnlyHeardOnTheOther) {
  House house;
  const Id below = house.guard({-9, 0, 1.5});
  const Id above = house.guard({-9, 0, 4.5});
  house.emit("Shot", {0, 0, 4.5});
  house.play(4);
  EXPECT_EQ(house.notices(below).at(0)["how"].text(), "heard");
  EXPECT_EQ(house.notices(above).at(0)["how"].text(), "seen and heard");
}

TEST(HostGeometry, AnUnansweredQueryShowsNothing) {
  const House house;
  const Id guard = house.guard();
  house.thief({5, 0, 0});
  house.step(5);
  EXPECT_EQ(house.table("sense_queries").rows(), 1U);
  EXPECT_EQ(house.asked("knows", guard), 0);
}

TEST(HostGeometry, OpenQueriesAreThereAfterALoad) {
  const House house;
  const Id guard = house.guard();
  house.thief({5, 0, 0});
  house.emit("Shot", {-100, 0, 0});
  house.step();
  const House restored;
  restored.load(house.save());
  house.play(10);
  restored.play(10);
  EXPECT_EQ(restored.asked("shots", guard), 1);
  EXPECT_EQ(restored.hash(), house.hash());
}

}  // namespace
}  // namespace senses_test
