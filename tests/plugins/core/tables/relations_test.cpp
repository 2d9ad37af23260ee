// Tables that are keyed by a pair of rows.
#include <gmock/gmock.h>

#include <map>
#include <random>
#include <tumult/testing.hpp>

namespace {

using ::testing::HasSubstr;
using tumult::join;
using tumult::testing::errors_of;
using tumult::testing::Stage;

std::string hamlet(const std::string& more = "", const std::string& rows = "{from: Ann, to: Bo, trust: 9}") {
  return join(R"(
plugins:
  tables:
    tables:
      folk: {columns: {name: text, pal: id of folk}, rows: [{name: Ann, pal: Cy}, {name: Bo, pal: Ann}, {name: Cy}]}
      items: {columns: {name: text}, rows: [{name: bread}]}
    relations:
      opinions: {between: folk, columns: {trust: 5, met: false}, rows: [)",
              rows, R"(]}
      holds: {between: [folk, items], columns: {amount: 0}}
    commands:
      warm: {params: {a: id of folk, b: id of folk, by: number}, do: "opinions[a, b].trust += by"}
      ask: {params: {a: id of folk, b: id of folk}, result: {trust: "opinions[a, b].trust"}}
    )",
              more);
}

std::string pair_of(const std::string& from, const std::string& to, const std::string& more = "") {
  return join(R"({"a": )", from, R"(, "b": )", to, more, "}");
}

double trust(const Stage& stage, const std::string& from, const std::string& to) {
  return stage.call("ask", pair_of(join("\"", from, "\""), join("\"", to, "\"")))["trust"].number();
}

TEST(Relations, APairReadsAsTheDefaultUntilItIsWritten) {
  const Stage stage(
      hamlet(R"(rules: {r: {table: folk, do: "opinions[self, pal].trust += 1; holds[self, 'bread'].amount = 2"}})"));
  EXPECT_EQ(trust(stage, "Ann", "Bo"), 9);
  EXPECT_EQ(trust(stage, "Bo", "Ann"), 5);
  EXPECT_EQ(stage.table("opinions").rows(), 1);
  stage.step(2);
  EXPECT_EQ(trust(stage, "Bo", "Ann"), 7);
  EXPECT_EQ(stage.table("opinions").rows(), 3);
  EXPECT_EQ(stage.table("holds").rows(), 3);
}

TEST(Relations, AgreeWithAMapThroughWritesRemovalsAndSaves) {
  const Stage stage(hamlet("", ""));
  std::vector<std::string> folk(6);
  const auto newcomer = [&] { return std::to_string(static_cast<tumult_id>(stage.spawn("folk"))); };
  std::generate(folk.begin(), folk.end(), newcomer);
  std::map<std::pair<std::string, std::string>, double> model;
  std::mt19937 random(1);
  for (int turn = 0; turn < 300; ++turn) {
    std::string& from = folk[random() % folk.size()];
    const std::string to = folk[random() % folk.size()];
    if (turn % 20 == 19) {
      stage.call("world.remove", join(R"({"table": "folk", "ids": [)", from, "]}"));
      std::erase_if(model, [&](const auto& entry) { return entry.first.first == from || entry.first.second == from; });
      from = newcomer();
    } else if (turn % 2 == 0) {
      stage.call("warm", pair_of(from, to, R"(, "by": 1)"));
      ++model.try_emplace({from, to}, 5).first->second;
    }
    if (turn % 50 == 0) stage.load(std::string(stage.save()));
    const auto known = model.find({from, to});
    if (turn % 20 != 19) {
      ASSERT_EQ(stage.call("ask", pair_of(from, to))["trust"].number(), known != model.end() ? known->second : 5);
    }
    ASSERT_EQ(stage.table("opinions").rows(), model.size());
  }
}

TEST(Relations, StartingPairsFollowAPatch) {
  const Stage old(hamlet());
  old.call("warm", R"({"a": "Cy", "b": "Bo", "by": 2})");
  const Stage now(hamlet("", "{from: Bo, to: Cy, trust: 1}, {from: Ann, to: Bo, trust: 8}"));
  now.load(old.save());
  EXPECT_EQ(trust(now, "Ann", "Bo"), 8);
  EXPECT_EQ(trust(now, "Bo", "Cy"), 1);
  EXPECT_EQ(trust(now, "Cy", "Bo"), 7);
}

TEST(Relations, RefuseWhatWouldGiveAPairTwoRows) {
  EXPECT_THAT(errors_of(hamlet("", "{from: Ann, to: Bo}, {from: Ann, to: Bo}")),
              HasSubstr("two rows from `Ann` to `Bo`"));
  EXPECT_THAT(errors_of(hamlet("", "{from: Ann}")), HasSubstr("needs a `from` and a `to`"));
  EXPECT_THAT(errors_of(hamlet("rules: {r: {do: {spawn: opinions}}}")), HasSubstr("opinions[a, b]"));
}

}  // namespace
