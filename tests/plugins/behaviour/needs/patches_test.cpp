// Spots, claims and needs follow a patch.
#include <gmock/gmock.h>

#include <support/cast.hpp>

namespace {

using support::Cast;
using tumult::Id;
using tumult::join;
using tumult::Symbol;
using tumult::symbol;

/// Ann eats at the seat, which has a stock of its own.
std::string canteen(const std::string& spots, const std::string& need = "hunger", const std::string& top = "") {
  return join(top, "\ntick: 1s\nplugins:\n  movement: {}\n  needs: {needs: {", need,
              ": {initial: 80}, sleep: {}}, spots: {", spots, "}}", R"(
  trees: {default: Main, xml: "<root BTCPP_format='4'><BehaviorTree ID='Main'><Satisfy/></BehaviorTree></root>"}
  tables: {tables: {spots: {columns: {food: 50}}, agents: {rows: [{name: Ann}]}}})");
}

const std::string seat = "Seat: {at: [1, 0], satisfies: {hunger: 1}, stock: spots.food}";

class PatchedSpots : public testing::Test {
 protected:
  const tumult::testing::Stage before{canteen(seat + ", Bed: {at: [5, 0]}")};
  const Id claimed = (before.step(10), before.get<Id>("agents", "spot"));
};

TEST_F(PatchedSpots, OneMoreBedLeavesTheOthersTheirIdsColumnsAndHolders) {
  const tumult::testing::Stage after(canteen("Bed: {at: [[4, 0], [5, 0]]}, " + seat));
  after.load(before.save());
  EXPECT_EQ(after.table("spots").rows(), 3U);
  EXPECT_LT(before.get<float>("spots", "food", claimed), 50);
  EXPECT_EQ(after.get<float>("spots", "food", claimed), before.get<float>("spots", "food", claimed));
  EXPECT_EQ(after.get<std::uint32_t>("spots", "number", before.table("spots").id(1)), 1U);
  after.step(3);
  EXPECT_EQ(after.get<Id>("agents", "spot"), claimed);
  EXPECT_EQ(after.get<float>("agents", "hunger"), before.get<float>("agents", "hunger") - 3);
}

TEST_F(PatchedSpots, AClaimEndsIfItsSpotNoLongerMeetsItsNeed) {
  tumult::testing::Stage after(canteen("Seat: {at: [1, 0], satisfies: {sleep: 1}}"));
  after.load(before.save());
  after.step(2);
  EXPECT_EQ(after.get<Id>("spots", "holder", claimed), Id::none);
  ASSERT_EQ(after.records("needs.stop").size(), 1U);
  EXPECT_FALSE(after.records("needs.stop")[0]["finished"].flag());
}

TEST_F(PatchedSpots, AClaimGoesOnThroughTheRenamingOfItsKindAndItsNeed) {
  const tumult::testing::Stage after(
      canteen("Stool: {at: [1, 0], satisfies: {appetite: 1}, stock: spots.food}", "appetite",
              "renamed: {names: {Seat: Stool, hunger: appetite}, columns: {agents.hunger: appetite}}"));
  after.load(before.save());
  after.step(3);
  EXPECT_EQ(after.get<Id>("agents", "spot"), claimed);
  EXPECT_EQ(after.get<Symbol>("agents", "using"), symbol("Stool"));
  EXPECT_EQ(after.get<float>("agents", "appetite"), before.get<float>("agents", "hunger") - 3);
}

TEST(FormatOne, ASaveGainsTheSpotsThatAPatchAddsAndKeepsTheRest) {
  const auto loaded = [](std::vector<std::string> settings) {
    const tumult::World world({.scenario = "examples/3-needs", .settings = std::move(settings)});
    world.load_file("tests/frozen/1.0.0/examples.3-needs.save");
    const auto ids = world.table("spots").ids();
    return std::vector(ids.begin(), ids.end());
  };
  const std::vector<Id> before = loaded({});
  const std::vector<Id> after = loaded({"plugins.needs.spots.Hammock={at: [1.5, 1.5]}"});
  EXPECT_EQ(after.size(), before.size() + 1);
  EXPECT_THAT(after, testing::IsSupersetOf(before));
}

TEST(SlowNeeds, RiseAndFallAtTheirRatesAtSixtyTicksASecond) {
  const tumult::World world(tumult::Options{.text = Cast::Play{"needs: {needs: {weekly: {rate: 100 / 604800, initial: "
                                                               "70}, ache: {initial: 70}}, spots: {Bed: {at: [0, 0], "
                                                               "satisfies: {ache: 100 / 604800}}}}",
                                                               "<Use spot='Bed'/>", "{name: Ann}", "", "16667us"}
                                                        .text()});
  world.step(3600);
  EXPECT_NEAR(world.column<float>("agents", "weekly")[0], 70 + 60 * 100 / 604800.0, 1e-4);
  EXPECT_NEAR(world.column<float>("agents", "ache")[0], 70 - 60 * 100 / 604800.0, 1e-4);
}

}  // namespace
