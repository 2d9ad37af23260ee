// Money, ports and orders.
#include "ship.hpp"

namespace mutiny {
namespace {

TEST(Trade, SuppliesCanBeBoughtAtSeaButNotFoodUpgradesOrCrew) {
  const Ship ship;
  ship.call("ship.upgrade", R"({"what": "toilets"})");
  ship.call("ship.upgrade", R"({"what": "toilets"})");
  EXPECT_THAT(refusal([&] { ship.call("ship.upgrade", R"({"what": "toilets"})"); }), HasSubstr("no room"));
  ship.call("ship.hire", R"({"who": "Guard"})");
  EXPECT_EQ(ship.word(Id::none, "archetype"), "Guard");
  ship.call("ship.sail");
  ship.step();
  ship.call("ship.buy", R"({"what": "soap", "amount": 10})");
  EXPECT_EQ(ship.stock("soap"), 50);
  EXPECT_EQ(ship.money(), 1000 - 3 * 80 - 5);
  EXPECT_THAT(refusal([&] { ship.call("ship.buy", R"({"what": "food"})"); }), HasSubstr("food"));
  EXPECT_THAT(refusal([&] { ship.call("ship.buy", R"({"what": "medicines", "amount": 1000})"); }), HasSubstr("money"));
  EXPECT_THAT(refusal([&] { ship.call("ship.upgrade", R"({"what": "beds"})"); }), HasSubstr("at sea"));
  EXPECT_THAT(refusal([&] { ship.call("ship.hire", R"({"who": "Guard"})"); }), HasSubstr("at sea"));
}

TEST(Trade, OnlyPrisonersWhoArriveAliveArePaidForAndTooFewEndTheVoyage) {
  const Ship ship({global("voyage.prisoners=4"), global("voyage.quota=3"), global("voyage.leg_seconds=40")});
  ship.advance(31);
  ship.make(ship.table("agents").id(0), "angry");
  ship.set("agents", "hunger", ship.table("agents").id(1), 100.0F);
  ship.advance(40);
  EXPECT_EQ(ship.outcomes()["delivered"].number(), 2);
  EXPECT_EQ(ship.outcomes()["profit"].number(), 2 * ship.get<double>("voyage", "fare"));
  EXPECT_TRUE(ship.ended());
}

TEST(Trade, AnOrderThatCanDoNothingIsRefusedAndEveryOtherIsTold) {
  const Ship ship;
  ship.add("Assistant", corridor(8));
  ship.add("Assistant", corridor(9));
  ship.subscribe("tables.say");
  EXPECT_THAT(refusal([&] { ship.call("order.alarm"); }), HasSubstr("no guards"));
  EXPECT_THAT(refusal([&] { ship.call("order.heal"); }), HasSubstr("Nobody is waiting"));
  ship.call("order.cook");
  EXPECT_THAT(refusal([&] { ship.call("order.cook"); }), HasSubstr("already has a cook"));
  ship.call("ship.buy", R"({"what": "soap", "amount": 10})");
  const std::vector<tumult::Document> told = ship.poll();
  ASSERT_EQ(told.size(), 2U);
  EXPECT_EQ(told[1]["text"].text(), "The captain buys 10 soap for 5");
}

}  // namespace
}  // namespace mutiny
