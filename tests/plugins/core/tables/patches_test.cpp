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

TEST(Patches, AnArchetypesIdNamesTheSameRowHoweverTheRowsAreReordered) {
  const Stage old(barracks);
  old.call("world.spawn", R"({"archetype": "Guard"})");
  const Patched reordered(old, barracks, {"tables.posts.rows=[{name: Wall}, {name: Gate}]"});
  for (const tumult::Id post : reordered.column<tumult::Id>("guards", "post").all())
    EXPECT_EQ(post, reordered.named("posts", "Gate"));
  const Patched moved(
      reordered, barracks,
      {"tables.posts.rows=[{name: Keep}, {name: Wall}, {name: Gate}]", "archetypes.Guard.set.post=Keep"});
  for (const tumult::Id post : moved.column<tumult::Id>("guards", "post").all())
    EXPECT_EQ(post, moved.named("posts", "Keep"));
}

std::string with_tables(const std::string& settings) { return "plugins: {tables: {" + settings + "}}\n"; }

TEST(Patches, AGlobalKeepsWhatPlayDidWhenItsStartingNameChanges) {
  const std::string ship = with_tables("globals: {ship: {name: {type: symbol, initial: Aurora}, gold: 20}}");
  const Stage old(ship);
  old.call("world.write", R"({"table": "ship", "columns": {"gold": [999]}})");
  const Patched now(old, ship, {"globals.ship.name.initial=Borealis"});
  EXPECT_EQ(now.get<double>("ship", "gold"), 999);
  EXPECT_EQ(now.get<tumult::Symbol>("ship", "name"), tumult::symbol("Borealis"));
}

constexpr const char* high_street = R"(
plugins:
  tables:
    tables:
      shops: {columns: {name: text}, rows: [{name: Ann}, {name: Zap}, {name: Arrow}]}
      stock: {owner: shops, columns: {name: text, amount: 0}, rows: [{name: ale, owner: Zap, amount: 1}]}
      tills: {owner: shops, columns: {coins: 0}, rows: [{owner: Zap, coins: 1}]}
    relations:
      opinion: {between: shops, columns: {trust: 50}, rows: [{from: Ann, to: Zap, trust: 90}]})";

Patched with_zap_merged(const Stage& old) {
  return {
      old,
      std::string(high_street) + "\nrenamed: {names: {Zap: Arrow}}",
      {"tables.shops.rows=[{name: Ann}, {name: Arrow}]", "tables.stock.rows=[{name: ale, owner: Arrow, amount: 1}]",
       "tables.tills.rows=[{owner: Arrow, coins: 2}]", "relations.opinion.rows=[{from: Ann, to: Arrow, trust: 90}]"}};
}

TEST(Patches, AMergedRowsStartingChildrenAndPairsKeepWhatPlayMadeOfThem) {
  const Stage old(high_street);
  old.call("world.write", R"({"table": "stock", "columns": {"amount": [50]}})");
  old.call("world.write", R"({"table": "tills", "columns": {"coins": [30]}})");
  old.call("world.write", R"({"table": "opinion", "columns": {"trust": [7]}})");
  const Patched now = with_zap_merged(old);
  EXPECT_THAT(floats(now, "stock", "amount"), ElementsAre(50));
  EXPECT_THAT(floats(now, "tills", "coins"), ElementsAre(30));
  EXPECT_THAT(floats(now, "opinion", "trust"), ElementsAre(7));
  EXPECT_EQ(now.get<tumult::Id>("stock", "owner"), now.named("shops", "Arrow"));
  EXPECT_EQ(now.get<tumult::Id>("opinion", "to"), now.named("shops", "Arrow"));
}

TEST(Patches, AChildThatPlayGaveTheHeirIsNotRepeatedByAMerge) {
  const Stage old(high_street);
  old.call("world.spawn", R"({"table": "stock", "values": {"name": "ale", "owner": "Arrow", "amount": 8}})");
  EXPECT_THAT(floats(with_zap_merged(old), "stock", "amount"), ElementsAre(8));
}

TEST(Patches, AnOldStartingValueThatANewTypeCannotHoldDoesNotHoldBackTheOthers) {
  const std::string prices = with_tables(
      "tables: {items: {columns: {name: text, price: -1}, rows: [{name: bread, price: 4}, {name: gem, price: 300}]}}");
  const Stage old(prices);
  old.call("world.write", R"({"table": "items", "ids": ["gem"], "columns": {"price": [0]}})");
  old.call("world.spawn", R"({"table": "items", "values": {"price": 0}})");
  const Patched now(
      old, prices,
      {"tables.items.columns.price=u8", "tables.items.rows=[{name: bread, price: 9}, {name: gem, price: 200}]"});
  const auto cells = now.column<std::uint8_t>("items", "price").all();
  EXPECT_THAT(std::vector<int>(cells.begin(), cells.end()), ElementsAre(9, 0, 0));
}

TEST(Patches, AWideIntegerChangesItsSignednessExactlyOrIsRefused) {
  const std::string accounts = with_tables("globals: {account: {number: u64}}");
  const Stage old(accounts);
  old.call("world.write", R"({"table": "account", "columns": {"number": [76561198000000001]}})");
  const Patched now(old, accounts, {"globals.account.number=i64"});
  EXPECT_EQ(now.get<std::int64_t>("account", "number"), 76561198000000001);
  now.call("world.write", R"({"table": "account", "columns": {"number": [-1]}})");
  EXPECT_ANY_THROW(Patched(now, accounts, {}));
}

TEST(Patches, AnUntouchedTableCanGoAfterItsRowsWereReordered) {
  const std::string letters =
      with_tables("tables: {other: {}, letters: {columns: {name: text}, rows: [{name: a}, {name: b}]}}");
  const Stage old(letters);
  const Patched reordered(old, letters, {"tables.letters.rows=[{name: b}, {name: a}]"});
  EXPECT_NO_THROW(Patched(reordered, with_tables("tables: {other: {}}"), {}));
}

TEST(Patches, AColumnThatOnlyAnArchetypeSetCanGo) {
  const Stage old(
      with_tables("tables: {crew: {columns: {archetype: symbol, health: 0}}}, "
                  "archetypes: {Sailor: {table: crew, set: {health: 5}}}"));
  const std::string without =
      with_tables("tables: {crew: {columns: {archetype: symbol}}}, archetypes: {Sailor: {table: crew, set: {}}}");
  old.call("world.spawn", R"({"archetype": "Sailor"})");
  EXPECT_NO_THROW(Patched(old, without, {}));
  old.call("world.write", R"({"table": "crew", "columns": {"health": [0]}})");
  EXPECT_ANY_THROW(Patched(old, without, {}));
}

}  // namespace
