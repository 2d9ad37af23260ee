// Texts that hold {expressions}.
#include <gmock/gmock.h>

#include <tumult/testing.hpp>

namespace {

using ::testing::HasSubstr;
using tumult::Json;
using tumult::Value;
using tumult::testing::errors_of;
using tumult::testing::refusal;
using tumult::testing::Stage;

std::string market(const std::string& more) {
  return R"(
plugins:
  agents: {}
  tables:
    globals: {town: {coins: 10}}
    tables: {agents: {columns: {pal: id of agents, share: 3}, rows: [{name: Ann, pal: Bo}, {name: Bo, share: 0}]}}
    )" + more;
}

TEST(Texts, ARecordHasTheIdTheValuesAndWhomItNames) {
  Stage stage(
      market(R"(rules: {r: {table: agents, if: pal, do: {say: "{self} owes {pal} {1 / 8}, {pal}", id: owes}}})"));
  stage.step();
  const Value record = stage.records("tables.say").at(0);
  EXPECT_EQ(record["text"].text(), "Ann owes Bo 0.13, Bo");
  EXPECT_EQ(record["text_id"].text(), "owes");
  EXPECT_EQ(Json().value(record["values"]).text(), R"({"self":"Ann","pal":"Bo","1 / 8":0.125})");
  EXPECT_EQ(record["agent"].id(), stage.named("agents", "Ann"));
  ASSERT_EQ(record["others"].size(), 1U);
  EXPECT_EQ(record["others"].at(0).id(), stage.named("agents", "Bo"));
  EXPECT_EQ(stage.call("tables.texts")["owes"].text(), "{self} owes {pal} {1 / 8}, {pal}");
}

TEST(Texts, AnIdThatIsNotGivenDependsOnTheWordsAlone) {
  const auto id_in = [](const std::string& rules) {
    Stage stage(market(rules));
    stage.step();
    const std::string id(stage.records("tables.say").back()["text_id"].text());
    EXPECT_EQ(stage.call("tables.texts")[id].text(), "Dawn");
    return std::string(id);
  };
  EXPECT_EQ(id_in("rules: {a: {do: {say: Dawn}}}"), id_in("rules: {b: {do: [{say: Dusk}, {say: Dawn}]}}"));
  EXPECT_THAT(errors_of(market("rules: {a: {do: [{say: Dusk, id: x}, {say: Dawn, id: x}]}}")),
              HasSubstr("two different"));
}

TEST(Texts, ReasonsTakeExpressionsToo) {
  const Stage stage(
      market(R"(commands: {buy: {params: {cost: number}, refuse: {"{cost - town.coins} short": cost > town.coins}}}
    end: {"Left with {town.coins}": tick == 1})"));
  EXPECT_THAT(refusal([&] { stage.call("buy", R"({"cost": 14})"); }), HasSubstr("4 short"));
  stage.step(5);
  EXPECT_STREQ(tumult_ended(stage.raw()), "Left with 10");

  const Stage other(market(R"(rules: {r: {table: agents, if: share == 0, do: {end: "{name} is ruined"}}})"));
  other.step();
  EXPECT_STREQ(tumult_ended(other.raw()), "Bo is ruined");
}

TEST(Texts, ALineThatFaultsIsNotSaidAndTheOthersAre) {
  const tumult::World world({.text = market(R"(rules: {r: {table: agents, do: {say: "{name} gets {6 / share}"}}})")});
  world.subscribe("tables.say");
  world.step();
  const std::vector<tumult::Document> records = world.poll();
  ASSERT_EQ(records.size(), 1U);
  EXPECT_EQ(records[0]["text"].text(), "Ann gets 2");
}

}  // namespace
