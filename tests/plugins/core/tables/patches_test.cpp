// What content says reaches an old save, and what play did stays.
#include <gmock/gmock.h>

#include <tumult/testing.hpp>

namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using tumult::testing::Stage;

/// The same content with other settings, in which the old world's save is loaded.
struct Patched : Stage {
  Patched(const Stage& old, const std::string& text, const std::vector<std::string>& edits)
      : Stage(options(text, edits)) {
    load(old.save());
  }

  static tumult::Options options(const std::string& text, const std::vector<std::string>& edits) {
    tumult::Options all{.text = text};
    for (const std::string& edit : edits) all.settings.push_back("plugins.tables." + edit);
    return all;
  }
};

std::vector<float> floats(const Stage& stage, const char* table, const char* column) {
  const auto all = stage.column<float>(table, column).all();
  return {all.begin(), all.end()};
}

constexpr const char* shop = R"(
plugins:
  tables:
    globals: {tuning: {tax: 1}, purse: {coins: 10}}
    tables:
      items: {columns: {name: text, price: 0, sold: 0}, rows: [{name: bread, price: 4}, {name: pie, price: 5}]}
    rules: {trade: {do: items.bread.sold += 1; purse.coins += 1}})";

TEST(Patches, AChangedPriceAndANewRowArriveAndWhatPlayChangedStays) {
  const Stage old(shop);
  old.step(5);
  old.call("world.remove", R"({"table": "items", "ids": ["pie"]})");
  const std::vector<std::string> edits{
      "tables.items.rows=[{name: cake, price: 12}, {name: pie}, {name: bread, price: 9}]", "globals.tuning.tax=2",
      "globals.purse.coins=500"};
  const Patched once(old, shop, edits);
  const Patched twice(once, shop, edits);
  EXPECT_THAT(floats(twice, "items", "price"), ElementsAre(9, 12));
  EXPECT_THAT(floats(twice, "items", "sold"), ElementsAre(5, 0));
  EXPECT_EQ(twice.get<double>("tuning", "tax"), 2);
  EXPECT_EQ(twice.get<double>("purse", "coins"), 15);
}

constexpr const char* barracks = R"(
plugins:
  tables:
    tables:
      posts: {columns: {name: text}, rows: [{name: Gate}, {name: Wall}]}
      guards:
        columns: {rank: 0, rest: 0, nerve: 0, pay: 0, post: id of posts}
        rows: [{archetype: Guard, count: 2}]
    archetypes:
      Guard: {table: guards, set: {rank: 1, rest: 2min, nerve: 'random(1, 9)', pay: nerve * 2, post: Gate}})";

TEST(Patches, RowsSpawnedInPlayFollowTheirArchetypeUnlessPlayChangedThem) {
  const Stage old(barracks);
  old.call("world.spawn", R"({"archetype": "Guard"})");
  old.call("world.spawn", R"({"archetype": "Guard", "values": {"rank": 7}})");
  const Patched now(
      old, barracks,
      {"archetypes.Guard.set.rank=3", "archetypes.Guard.set.rest=1min", "archetypes.Guard.set.post=Wall"});
  EXPECT_THAT(floats(now, "guards", "rank"), ElementsAre(3, 3, 3, 7));
  EXPECT_THAT(floats(now, "guards", "rest"), Each(60));
  for (const tumult::Id post : now.column<tumult::Id>("guards", "post").all())
    EXPECT_EQ(post, now.named("posts", "Wall"));
}

TEST(Patches, ANewColumnTakesWhatTheRowsArchetypeSets) {
  const Stage old(barracks);
  old.call("world.spawn", R"({"archetype": "Guard", "values": {"rank": 7}})");
  old.spawn("guards");
  const Patched now(old, barracks,
                    {"tables.guards.columns.health=5", "tables.guards.columns.armour=0",
                     "archetypes.Guard.set.health=100", "archetypes.Guard.set.armour=rank * 10"});
  EXPECT_THAT(floats(now, "guards", "health"), ElementsAre(100, 100, 100, 5));
  EXPECT_THAT(floats(now, "guards", "armour"), ElementsAre(10, 10, 70, 0));
}

TEST(Patches, AStartingRowsOwnValueWinsInANewColumnEvenIfItIsZero) {
  const Stage old(tumult::Options{
      .text = barracks,
      .settings = {"plugins.tables.tables.guards.rows=[{archetype: Guard}, {archetype: Guard, rank: 2}]"}});
  const Patched now(old, barracks,
                    {"tables.guards.columns.armour=0", "archetypes.Guard.set.armour=rank * 10",
                     "tables.guards.rows=[{archetype: Guard}, {archetype: Guard, rank: 2, armour: 0}]"});
  EXPECT_THAT(floats(now, "guards", "armour"), ElementsAre(10, 0));
}

TEST(Patches, WhatWasDrawnAtRandomIsNotDrawnAgain) {
  const Stage old(barracks);
  const Patched now(old, barracks, {"archetypes.Guard.set.nerve=random(11, 19)"});
  EXPECT_EQ(floats(now, "guards", "nerve"), floats(old, "guards", "nerve"));
  EXPECT_EQ(floats(now, "guards", "pay"), floats(old, "guards", "pay"));
}

TEST(Patches, RowsOfOneNameAreToldApartByTheirOwners) {
  const std::string pockets = R"(
plugins:
  tables:
    tables:
      crew: {columns: {name: text}, rows: [{name: Ann}, {name: Bo}]}
      pockets:
        owner: crew
        columns: {name: text, amount: 0}
        rows: [{owner: Ann, name: coin, amount: 1}, {owner: Bo, name: coin, amount: 2}])";
  const Stage old(pockets);
  const Patched now(
      old, pockets,
      {"tables.pockets.rows=[{owner: Bo, name: coin, amount: 20}, {owner: Ann, name: coin, amount: 10}]"});
  EXPECT_THAT(floats(now, "pockets", "amount"), ElementsAre(10, 20));
  EXPECT_EQ(now.get<tumult::Id>("pockets", "owner"), now.named("crew", "Ann"));
}

}  // namespace
