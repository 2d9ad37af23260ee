// Claims on any row: who gets a place, and that every way out frees it.
#include <gmock/gmock.h>

#include <functional>
#include <random>
#include <support/cast.hpp>

namespace {

using support::Cast;
using testing::HasSubstr;
using tumult::Id;
using tumult::join;
using tumult::Symbol;

const std::string attack =
    "<Claim kind='Attack' target='{other}' _onFailure='failed += 1'><Sequence><Script code='done += 1'/><Wait "
    "for='1h'/></Sequence></Claim>";
const std::string player = "{name: Player, tree: ''}";

/// Everyone's `other` is the player.
Cast::Play brawl(const std::string& tree, const std::string& rows, const std::string& kind = "places: 3") {
  return {join("claims: {kinds: {Attack: {", kind, "}}}"), tree, join(player, ", ", rows),
          R"yaml(rules: {aim: {table: agents, phase: begin, do: "other = first(agents, name == 'Player')"}},
                 outcomes: {holding: "count(agents, holds('Attack'))", held: "sum(agents, holders(it, 'Attack'))",
                            free: "sum(agents, free_places(it, 'Attack'), name == 'Player')"})yaml"};
}

double outcome(const Cast& cast, const char* name) { return cast.outcomes()[name].number(); }

TEST(Places, TheNearestThreeAttackAndTheRestFail) {
  const Cast cast(brawl(attack, "{count: 6, position: [10 - index, 0, 0]}"));
  cast.step(3);
  EXPECT_THAT(cast.column<float>("agents", "done").read().all(), testing::ElementsAre(0, 0, 0, 0, 1, 1, 1));
  EXPECT_THAT(cast.column<float>("agents", "failed").read().all(), testing::ElementsAre(0, 2, 2, 2, 0, 0, 0));
  EXPECT_EQ(outcome(cast, "held"), 3);
  EXPECT_EQ(outcome(cast, "free"), 0);
}

TEST(Places, GoByCostIfThereIsOne) {
  const Cast cast(brawl(attack, "{name: Near}, {name: Far, position: [9, 0, 0]}", "cost: '-distance(self, claimed)'"));
  cast.step(2);
  EXPECT_EQ(cast.of("Far", "done"), 1);
  EXPECT_EQ(cast.of("Near", "done"), 0);
}

TEST(Places, ASecondChildRunsUntilThereIsRoom) {
  const Cast cast(
      brawl("<Claim kind='Attack' target='{other}'><Wait for='3s' _onSuccess='done += 1'/>"
            "<Wait for='1h' _onHalted='failed += 1'/></Claim>",
            "{name: Ann}, {name: Bo, position: [9, 0, 0]}", "cost: done"));
  ASSERT_TRUE(cast.until("Ann", "done", 6));
  EXPECT_EQ(cast.of("Bo", "failed"), 0);
  EXPECT_TRUE(cast.until("Bo", "done", 8));
}

TEST(Places, GoRoundThoseWhoWaitIfEachHolderLetsGo) {
  for (const auto& [rows, least] :
       {std::pair("{count: 3}", std::vector{9, 9, 9}), {"{count: 3, position: [index, 0, 0]}", {14, 14, 0}}}) {
    const Cast cast(
        brawl("<Claim kind='Attack' target='{other}'><Timeout msec='4000'><Sequence><Script code='done += 1'/>"
              "<Wait for='1h'/></Sequence></Timeout><Wait for='1h'/></Claim>",
              rows, "places: 1"));
    cast.step(180);
    for (tumult::Row row = 1; row <= 3; ++row)
      EXPECT_GE(cast.column<float>("agents", "done").read()[row], least[row - 1]) << rows;
  }
}

TEST(Places, GoRoundThoughEachHolderAsksAgainInTheTickInWhichItLetsGo) {
  for (const char* meanwhile : {"<Wait for='1h'/>", ""}) {
    const Cast cast(brawl(join("<Repeat num_cycles='-1'><Claim kind='Attack' target='{other}'>"
                               "<Wait for='3s' _onSuccess='done += 1'/>",
                               meanwhile, "</Claim></Repeat>"),
                          "{name: Ann}, {name: Bo, position: [9, 0, 0]}", "places: 1"));
    cast.step(60);
    EXPECT_GE(cast.of("Ann", "done"), 5) << meanwhile;
    EXPECT_NEAR(cast.of("Bo", "done"), cast.of("Ann", "done"), 1) << meanwhile;
  }
}

TEST(Places, AreFreedHoweverTheirHolderStops) {
  const std::vector<std::function<void(const Cast&)>> ways{
      [](const Cast& cast) { cast.give("Ann", "alarmed", true); },
      [](const Cast& cast) { cast.give("Ann", "alive", false); },
      [](const Cast& cast) { cast.give("Ann", "tree", Symbol::none); },
      [](const Cast& cast) { cast.remove("agents", cast.named("agents", "Ann")); }};
  for (const auto& stop : ways) {
    const Cast cast(brawl(support::interruptible(attack), "{name: Ann}, {name: Bo, position: [9, 0, 0]}", ""));
    cast.step(3);
    ASSERT_EQ(cast.of("Bo", "done"), 0);
    stop(cast);
    EXPECT_TRUE(cast.until("Bo", "done", 3));
  }
}

TEST(Places, CloseWithTheirCountOrWithTheirAgentsDeath) {
  const Cast cast(brawl(attack, "{count: 4}", "places: 3, count: 'alarmed ? 1 : 3'"));
  cast.step(4);
  EXPECT_EQ(outcome(cast, "holding"), 3);
  cast.give("Player", "alarmed", true);
  cast.step();
  EXPECT_EQ(outcome(cast, "holding"), 1);
  cast.give("Player", "alive", false);
  cast.step();
  EXPECT_EQ(outcome(cast, "holding"), 0);
}

TEST(Places, CanBeOnRowsOfAnyTable) {
  const tumult::testing::Stage stage(R"yaml(
plugins:
  claims: {kinds: {Cover: {table: covers}}}
  trees:
    default: Hide
    xml: <root BTCPP_format="4"><BehaviorTree ID="Hide"><Claim kind="Cover" target="{cover}"><Wait for="1h"/></Claim></BehaviorTree></root>
  tables:
    tables:
      covers: {columns: {height: 1}, rows: [{count: 2}]}
      agents: {columns: {cover: id of covers}, rows: [{count: 3}]}
    rules:
      seek: {table: agents, if: "not holds('Cover')", do: "cover = first(covers, free_places(it, 'Cover') > 0)"}
    outcomes: {hidden: "count(agents, holds('Cover'))"})yaml");
  stage.step(8);
  EXPECT_EQ(stage.outcomes()["hidden"].number(), 2);
}

TEST(Places, AreNeverOverfilledOrLeakedThroughAnyInterruptionsDeathsAndSaves) {
  const Cast::Play play =
      brawl(support::interruptible("<Claim kind='Attack' target='{other}'><Wait for='4s'/></Claim>"), "{count: 8}");
  const Cast cast(play);
  const Cast loaded(play);
  const tumult::Table agents = cast.table("agents");
  std::mt19937 random(1);
  int full = 0;
  for (int tick = 0; tick < 300; ++tick) {
    const Id one = agents.id(1 + random() % (agents.rows() - 1));
    if (random() % 4 == 0) {
      cast.remove("agents", one);
      cast.spawn("agents");
    } else {
      cast.set("agents", random() % 9 == 0 ? "alive" : "alarmed", one, tick % 4 == 0);
    }
    if (tick % 25 == 0) loaded.load(cast.save());
    cast.step();
    if (tick % 25 == 0) {
      loaded.step();
      ASSERT_EQ(loaded.hash(), cast.hash());
    }
    ASSERT_LE(outcome(cast, "holding"), 3);
    ASSERT_EQ(outcome(cast, "held"), outcome(cast, "holding"));
    full += outcome(cast, "holding") == 3 ? 1 : 0;
  }
  EXPECT_GT(full, 50);
}

TEST(Places, MistakesAreRefusedAtLoad) {
  const auto errors = [](const std::string& tree, const std::string& kind = "") {
    return tumult::testing::errors_of(brawl(tree, "", kind).text());
  };
  EXPECT_THAT(errors("<Claim kind='Atack' target='{other}'><AlwaysSuccess/></Claim>"),
              HasSubstr("did you mean `Attack`"));
  EXPECT_THAT(errors("<ScriptCondition code=\"holds('Atack')\"/>"), HasSubstr("did you mean `Attack`"));
  EXPECT_THAT(errors(attack, "table: covers"), HasSubstr("covers"));
}

}  // namespace
