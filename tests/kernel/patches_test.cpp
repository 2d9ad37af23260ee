// What content says reaches an old save; what play did stays. The content here is that of the plugin `tables`.
#include "kernel/hosted.hpp"

namespace kernel_tests {
namespace {

std::string with_tables(const std::string& tables, const std::string& root = "") {
  return "plugins: {tables: {tables: {" + tables + "}}}\n" + root;
}

std::string with_items(const std::string& rows, const std::string& root = "") {
  return with_tables("items: {columns: {name: symbol, price: 0}, rows: [" + rows + "]}", root);
}

Stage patched(const World& old, const std::string& text) {
  Stage world(text);
  world.load(old.save());
  return world;
}

void set_price(const Stage& world, const std::string& name, float price) {
  world.set("items", "price", world.named("items", name), price);
}

TEST(Patches, WhatPlayLeftAloneFollowsAndTheLoadSaysWhatItDid) {
  const Stage old(with_items("{name: bread, price: 4}, {name: ale, price: 2}, {name: salt, price: 1}"));
  set_price(old, "ale", 3);
  Stage world = patched(old, with_items("{name: cake, price: 12}, {name: ale, price: 5}, {name: bread, price: 9}"));
  EXPECT_EQ(cells_of(world, "items"), R"({"name":["bread","ale","cake"],"price":[9,3,12]})");
  EXPECT_EQ(world.named("items", "bread"), old.named("items", "bread"));
  EXPECT_EQ(json_of(world.records("state.load").at(0)["changes"]),
            R"(["`items.price` follows the content in 1 row.","`items.price` keeps what play made of it in 1 row.",)"
            R"("Added 1 row to `items`: `cake`.","Removed 1 row from `items`: `salt`."])");
}

TEST(Patches, FollowEachOtherAndARowThatPlayRemovedStaysGone) {
  const Stage old(with_items("{name: bread, price: 4}, {name: ale, price: 2}"));
  old.call("world.remove", R"({"table": "items", "ids": ["ale"]})");
  const Stage second =
      patched(old, with_items("{name: cake, price: 1}, {name: ale, price: 3}, {name: bread, price: 5}"));
  // A world of the same content takes over the save's own origin, in which the ids differ from those of its start.
  const Stage again =
      patched(second, with_items("{name: cake, price: 1}, {name: ale, price: 3}, {name: bread, price: 5}"));
  const Stage third = patched(again, with_items("{name: ale}, {name: bread, price: 6}, {name: cake, price: 2}"));
  EXPECT_EQ(cells_of(third, "items"), R"({"name":["bread","cake"],"price":[6,2]})");
}

TEST(Patches, ARowThatPlayAlreadyMadeIsNotAddedAgain) {
  const Stage old(with_items(""));
  old.spawn("items", R"({"name": "cake"})");
  EXPECT_EQ(cells_of(patched(old, with_items("{name: cake, price: 12}")), "items"),
            R"({"name":["cake"],"price":[12]})");
}

TEST(Patches, RowsWithNoNameAreMatchedByTheirValuesAndThenInOrder) {
  const Stage old(with_items("{price: 1}, {price: 2, count: 2}, {price: 3}"));
  EXPECT_EQ(patched(old, with_items("{price: 3}, {price: 1}, {price: 2, count: 2}")).hash(), old.hash());
  EXPECT_EQ(cells_of(patched(old, with_items("{price: 3}, {price: 7, count: 3}, {price: 1}")), "items"),
            R"({"name":["","","","",""],"price":[1,7,7,3,7]})");
}

TEST(Patches, ALongColumnOfTextsFollowsTheContentWherePlayLeftItAlone) {
  const auto crops = [](const std::string& second) {
    return with_tables(
        join("fields: {columns: {crop: symbol}, rows: [{crop: rye, count: 3000}, {crop: ", second, ", count: 3000}]}"));
  };
  const Stage old(crops("oats"));
  old.set("fields", "crop", old.table("fields").id(5999), old.intern("weeds"));
  const Stage world = patched(patched(old, crops("barley")), crops("flax"));
  const auto cells = world.column<tumult::Symbol>("fields", "crop").all();
  ASSERT_EQ(cells.size(), 6000U);
  EXPECT_EQ(std::ranges::count(cells, tumult::symbol("rye")), 3000);
  EXPECT_EQ(std::ranges::count(cells, tumult::symbol("flax")), 2999);
  EXPECT_EQ(cells.back(), tumult::symbol("weeds"));
}

TEST(Patches, IdsFollowTheirRowsKey) {
  const auto content = [](const std::string& rooms, const std::string& posts) {
    return with_tables("rooms: {columns: {name: symbol, next: id of rooms}, rows: [" + rooms +
                       "]}, posts: {owner: rooms, rows: [" + posts + "]}");
  };
  const Stage old(content("{name: Hold}, {name: Brig}, {name: Galley, next: Hold}", "{owner: Hold}"));
  old.call("world.remove", R"({"table": "rooms", "ids": ["Brig"]})");
  const Stage world = patched(old, content("{name: Deck}, {name: Brig}, {name: Hold}, {name: Galley, next: Deck}",
                                           "{owner: Brig}, {owner: Deck}, {owner: Hold}"));
  EXPECT_EQ(world.get<Id>("rooms", "next", world.named("rooms", "Galley")), world.named("rooms", "Deck"));
  const auto owners = world.column<Id>("posts", "owner").all();
  EXPECT_THAT(std::vector(owners.begin(), owners.end()),
              ElementsAre(world.named("rooms", "Hold"), world.named("rooms", "Deck")));
}

TEST(Patches, ASaveOfAnotherSeedKeepsItsDraws) {
  const Stage old(with_items("{name: bread, price: 'random(1, 100)'}, {name: ale, price: 1}", "seed: 5"));
  const Stage world = patched(old, with_items("{name: ale, price: 2}, {name: bread, price: 'random(1, 100)'}"));
  EXPECT_EQ(world.get<float>("items", "price"), old.get<float>("items", "price"));
  EXPECT_EQ(patched(world, with_items("{name: bread, price: 8}")).get<float>("items", "price"), 8);
}

TEST(Patches, AColumnGoesUnaskedOnlyIfPlayNeverWroteIt) {
  const Stage old(with_items("{name: bread, price: 4}"));
  const std::string without = with_tables("items: {columns: {name: symbol}, rows: [{name: bread}]}");
  EXPECT_EQ(cells_of(patched(old, without), "items"), R"({"name":["bread"]})");
  set_price(old, "bread", 5);
  EXPECT_THAT(refusal([&] { patched(old, without); }), HasSubstr("the column `items.price`"));
}

TEST(Renames, ApplyOnceChainAndSwap) {
  const auto names_after = [](const World& old, const std::string& renames) {
    return json_of(patched(old, with_items("", "renamed: {names: {" + renames + "}}"))
                       .call("world.read", R"({"table": "items"})")["columns"]["name"]);
  };
  const Stage old(with_items("", "renamed: {names: {rum: grog}}"));
  for (const char* name : {"rum", "ale"}) old.spawn("items", tumult::join(R"({"name": ")", name, "\"}"));
  EXPECT_EQ(names_after(old, "rum: grog, tea: coffee"), R"(["rum","ale"])");
  EXPECT_EQ(names_after(old, "ale: beer, beer: stout"), R"(["rum","stout"])");
  EXPECT_EQ(names_after(old, "ale: rum, rum: ale"), R"(["ale","rum"])");
}

TEST(Renames, CarryARowsPastToItsNewName) {
  const Stage old(with_items("{name: ale, price: 2}, {name: rum, price: 3}"));
  set_price(old, "ale", 7);
  const Stage world = patched(
      old, with_tables("goods: {columns: {name: symbol, cost: 0}, rows: [{name: beer, cost: 1}, {name: rum, cost: 4}]}",
                       "renamed: {names: {ale: beer}, tables: {items: goods}, columns: {goods.price: cost}}"));
  EXPECT_EQ(cells_of(world, "goods"), R"({"name":["beer","rum"],"cost":[7,4]})");
}

TEST(Rollback, KeepsTheCarriedTimeAndDropsTheRecordsOfTheAbandonedFuture) {
  const World world(from_text(sketch("{}") + "tick: 100ms", {"plugins.sketch.systems.a={}"}));
  world.subscribe("sketch.");
  world.advance(0.09);
  std::string save(1, '\0');
  std::uint64_t length = 0;
  EXPECT_EQ(tumult_save_into(world.raw(), save.data(), save.size(), &length), TUMULT_REFUSED);
  save.resize(length);
  ASSERT_EQ(tumult_save_into(world.raw(), save.data(), save.size(), &length), TUMULT_OK);
  world.advance(0.55);
  world.load(save);
  world.advance(0.02);
  EXPECT_EQ(world.tick(), 1);
  EXPECT_EQ(world.poll().size(), 1U);
}

TEST(LongRuns, ADeadIdNeverNamesANewRow) {
  Game game{[](tumult::Setup& setup) {
    const Table sparks = setup.spawns(setup.table("sparks", ""));
    setup.system({.name = "flicker"}, [sparks](Call& call) {
      for (int turn = 0; turn <= 1 << 21; ++turn) {
        if (sparks.rows() != 0) call.remove(sparks, sparks.id(0));
        call.remove_now();
        call.spawn(sparks);
      }
    });
  }};
  const World world(game.options());
  world.step();
  world.load(std::string(world.save()));
  EXPECT_EQ(world.table("sparks").row(Id{1ULL << 32U}), tumult::no_row);
  EXPECT_EQ(world.table("sparks").id(0), Id{(2ULL << 32U) + 1});
}

TEST(LongRuns, TextsThatNoCellHoldsLeaveMemoryAndSaves) {
  const Stage world(with_items("{name: bread}"));
  const Symbol hosts = world.intern("the host's own");
  world.spawn("items", R"({"name": "kept"})");
  for (int guest = 0; guest < 2000; ++guest) {
    const std::string name = "guest " + std::to_string(guest);
    world.spawn("items", R"({"name": ")" + name + "\"}");
    world.call("world.remove", R"({"table": "items", "ids": [")" + name + "\"]}");
  }
  EXPECT_EQ(world.text(tumult::symbol("guest 5")), "");
  EXPECT_EQ(world.text(hosts), "the host's own");
  EXPECT_LT(world.save().size(), 6000U);
  EXPECT_EQ(cells_of(patched(world, with_items("{name: bread}")), "items"),
            R"({"name":["bread","kept"],"price":[0,0]})");
}

}  // namespace
}  // namespace kernel_tests
