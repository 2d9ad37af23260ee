// Money, ports and whole voyages. TUMULT_VOYAGES sets how many seeds the longer tests try.
#include <cstdlib>
#include <map>
#include <set>

#include "ship.hpp"

namespace mutiny {
namespace {

int voyages() {
  const char* asked = std::getenv("TUMULT_VOYAGES");
  return asked != nullptr ? std::stoi(asked) : 3;
}

tumult::World voyage(const std::string& name, int seed, std::vector<std::string> settings = {}) {
  settings.push_back("seed=" + std::to_string(seed));
  return tumult::World({.scenario = "mutiny/" + name, .settings = settings});
}

std::map<std::string, double> totals(const std::string& name, const std::vector<std::string>& settings = {}) {
  std::map<std::string, double> sums;
  for (int seed = 1; seed <= voyages(); ++seed) {
    const tumult::World world = voyage(name, seed, settings);
    world.advance(1800);
    const tumult::Document outcomes = world.outcomes();
    for (const tumult::Value outcome : outcomes) sums[std::string(outcome.key())] += outcome.number();
  }
  return sums;
}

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

TEST(Voyages, EachUpgradeHelpsACrowdedShip) {
  auto all = totals("crowded");
  const std::vector<std::pair<std::string, std::string>> lacks{{"beds=0", "collapses"},
                                                               {"showers=1", "sicknesses"},
                                                               {"toilets=1", "accidents"},
                                                               {"stoves=1", "deaths"},
                                                               {"gurneys=1", "wounds"}};
  for (const auto& lack : lacks) {
    EXPECT_GT(totals("crowded", {global("fittings." + lack.first)})[lack.second], all[lack.second]) << lack.first;
  }
}

/// Checks one voyage after each tick.
class Inspection {
 public:
  explicit Inspection(const tumult::World& world) : world_(world), agents_(world.table("agents")) {
    const tumult::Document picture = world.call("map.picture");
    for (const tumult::Value row : picture["rows"]) plan_.emplace_back(row.text());
  }

  /// What is wrong, if anything.
  std::string fault() {
    for (const tumult_column* stock : world_.table("stores").columns()) {
      if (*tumult::Read<double>(stock) < 0) return join(stock->name, " is negative");
    }
    const auto alive = world_.column<bool>("agents", "alive");
    for (const char* role : {"holder", "helper"}) {
      for (const Id id : world_.column<Id>("spots", role).all()) {
        if (id != Id::none && (agents_.row(id) == tumult::no_row || !alive[agents_.row(id)]))
          return join("a dead ", role);
      }
    }
    std::set<std::pair<Id, bool>> taken;
    const auto spot = world_.column<Id>("agents", "spot");
    const auto claim = world_.column<std::uint8_t>("agents", "needs.claim");
    const auto assisting = world_.column<bool>("agents", "assisting");
    const auto position = world_.column<Vec3>("agents", "position");
    for (tumult::Row row = 0; row < agents_.rows(); ++row) {
      const bool granted = alive[row] && claim[row] >= 2 && claim[row] <= 4;
      if (granted && !taken.emplace(spot[row], assisting[row]).second) return "a spot has two holders";
      const char cell = plan_.at(std::lround(position[row][1] - 0.5F)).at(std::lround(position[row][0] - 0.5F));
      if (cell == '#' || cell == '=') return "someone is in a wall";
      if (alive[row] && is_stuck(agents_.id(row), position[row])) return "someone is stuck";
    }
    return "";
  }

 private:
  /// Nothing that anyone does, or any likely run of such things, keeps them on one spot for this long.
  bool is_stuck(Id id, const Vec3& at) {
    constexpr double longest_rest = 120;
    auto& last = last_moved_.try_emplace(id, at, world_.time()).first->second;
    if (last.first != at) last = {at, world_.time()};
    return world_.time() - last.second > longest_rest;
  }

  const tumult::World& world_;
  tumult::Table agents_;
  std::vector<std::string> plan_;
  std::map<Id, std::pair<Vec3, double>> last_moved_;
};

TEST(Voyages, NoTickBreaksAnInvariant) {
  const std::array names{"voyage", "crowded", "famine", "voyage", "unguarded"};
  for (int seed = 0; seed < voyages(); ++seed) {
    const tumult::World world = voyage(names[seed % names.size()], seed);
    Inspection inspection(world);
    while (!world.ended() && world.time() < 1800) {
      world.step();
      ASSERT_EQ(inspection.fault(), "") << "seed " << seed << " at " << world.time();
    }
    EXPECT_TRUE(world.ended());
  }
}

}  // namespace
}  // namespace mutiny
