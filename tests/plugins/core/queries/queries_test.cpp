// What queries pick, for games, trees and effects.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <string>
#include <support/scratch.hpp>
#include <tumult/testing.hpp>
#include <tumult/vectors.hpp>
#include <vector>

namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using tumult::Id;
using tumult::join;
using tumult::Row;
using tumult::Value;
using tumult::Vec3;
using tumult::testing::errors_of;
using tumult::testing::refusal;
using tumult::testing::Stage;

/// A yard with a wall down its middle. Ann and Bo are west of it, and Cy and Di east.
std::string yard(const std::string& query, const std::string& game = "", const std::string& plugins = "") {
  return join(R"(
plugins:
  map:
    grid: |
      ...........
      ...........
      .....#.....
      .....#...ss
      .....#.....
      ...........
    areas: {Shed: s}
  queries: {Q: )",
              query, R"(}
  tables:
    tables:
      agents:
        columns: {health: 0, threat: id of agents, goal: vec3, tries: 0}
        rows:
          - {name: Ann, position: [3.5, 3.5], health: 10, threat: Bo}
          - {name: Bo, position: [0.5, 3.5], health: 40}
          - {name: Cy, position: [7.5, 3.5], health: 0}
          - {name: Di, position: [10.5, 3.5], health: 20}
      marks: {columns: {position: vec3}}
    )",
              game, "\n  ", plugins);
}

std::string asking(const std::string& seeker) {
  return join(R"({"query":"Q")", seeker.empty() ? "" : join(R"(,"id":")", seeker, "\""), "}");
}

std::vector<std::string> names_picked(const std::string& query, const std::string& seeker = "Ann") {
  const Stage stage(yard(query));
  const tumult::Document answer = stage.call("queries.run", asking(seeker));
  std::vector<std::string> names;
  for (const Value pick : answer["picks"]) {
    for (const char* name : {"Ann", "Bo", "Cy", "Di"}) {
      if (stage.named("agents", name) == pick["id"].id()) names.emplace_back(name);
    }
  }
  return names;
}

std::vector<Vec3> points_picked(const std::string& query, const std::string& seeker = "Ann") {
  const tumult::Document answer = Stage(yard(query)).call("queries.run", asking(seeker));
  std::vector<Vec3> points;
  for (const Value pick : answer["picks"])
    points.push_back({pick["position"].at(0).real(), pick["position"].at(1).real(), 0});
  return points;
}

TEST(Queries, RowsAreFilteredScoredAndPickedBestFirst) {
  EXPECT_THAT(names_picked("{for: agents, rows: agents, score: health, count: 9}"), ElementsAre("Bo", "Di", "Cy"));
  EXPECT_THAT(names_picked("{for: agents, rows: agents, if: health > self.health, score: -health}"), ElementsAre("Di"));
  EXPECT_THAT(names_picked("{for: agents, rows: agents, within: 4, count: health}"), ElementsAre("Bo", "Cy"));
  EXPECT_THAT(names_picked(R"x({for: agents, rows: agents, if: "in_sight(self, candidate)", score: -health})x"),
              ElementsAre("Bo"));
  EXPECT_THAT(names_picked("{rows: agents, around: agents.Di, within: 3, count: 9}", ""), ElementsAre("Cy", "Di"));
}

TEST(Queries, PointsComeFromRingsGridsAndPlacesAndCanBeStoodOn) {
  EXPECT_THAT(points_picked("{for: agents, ring: {radius: 2, points: 4}, count: 9}"),
              ElementsAre(Vec3{3.5, 5.5, 0}, Vec3{1.5, 3.5, 0}, Vec3{3.5, 1.5, 0}));
  EXPECT_EQ(points_picked("{for: agents, grid: {radius: 1}, count: 9}").size(), 5);
  EXPECT_THAT(points_picked("{place: Shed, score: candidate.x}", ""), ElementsAre(Vec3{10.5, 3.5, 0}));
}

TEST(Queries, APlacesPointsStayWhereTheyAreWhenTheNearestIsPicked) {
  EXPECT_THAT(points_picked("{for: agents, place: Shed, pick: nearest}"), ElementsAre(Vec3{9.5, 3.5, 0}));
  EXPECT_THAT(points_picked("{for: agents, place: Shed, pick: nearest_by_path}"), ElementsAre(Vec3{9.5, 3.5, 0}));
  EXPECT_THAT(points_picked("{place: Shed, around: agents.Di, pick: nearest}", ""), ElementsAre(Vec3{10.5, 3.5, 0}));
}

TEST(Queries, APointInTwoOfThePlacesIsPickedOnce) {
  EXPECT_THAT(points_picked("{place: [Shed, Shed], count: 9}", ""), ElementsAre(Vec3{9.5, 3.5, 0}, Vec3{10.5, 3.5, 0}));
}

TEST(Queries, AScoreMustStillBeAboveItsLimitOnceThePathIsMeasured) {
  // Cy is four metres from Ann, and nearly seven round the wall.
  const std::string query = "{for: agents, rows: agents, score_above: -5, count: 9, pick: ";
  EXPECT_THAT(names_picked(query + "nearest}"), ElementsAre("Bo", "Cy"));
  EXPECT_THAT(names_picked(query + "nearest_by_path}"), ElementsAre("Bo"));
}

TEST(Queries, CoverIsTheNearestPointOutOfTheThreatsSight) {
  EXPECT_THAT(
      points_picked(
          R"x({for: agents, grid: {radius: 6}, if: "not in_sight(candidate, threat)", score: "-distance(candidate, self)"})x"),
      ElementsAre(Vec3{6.5, 3.5, 0}));
}

TEST(Queries, OnAMeshWithYUpPointsAreMovedOntoTheSlope) {
  const support::Scratch folder;
  // It rises a metre in every five along x, and ends at z = 12.
  const std::string ramp = folder.write("ramp.obj", "v 0 0 0\nv 0 0 12\nv 20 4 12\nv 20 4 0\nf 1 2 3 4\n");
  const Stage stage(join(R"x(
plugins:
  agents: {up: y}
  queries: {Q: {around: "vec(10, 2, 10)", ring: {radius: 5, points: 4}, score: candidate.y, count: 4}}
  navmesh: {file: )x",
                         ramp, "}"));
  const tumult::Document answer = stage.call("queries.run", asking(""));
  ASSERT_EQ(answer["picks"].size(), 3);
  for (int pick = 0; pick < 3; ++pick) {
    EXPECT_NEAR(answer["picks"].at(pick)["position"].at(0).number(), 15 - 5 * pick, 0.3);
    EXPECT_NEAR(answer["picks"].at(pick)["position"].at(1).number(), 3 - pick, 0.3);
  }
}

TEST(Queries, ACentreThatIsGoneGivesNothingAndNotTheOrigin) {
  EXPECT_THAT(points_picked("{for: agents, around: threat, grid: {radius: 3}}", "Bo"), IsEmpty());
}

TEST(Queries, ABudgetLimitsCostlyTestsToTheBestCandidates) {
  const std::string query =
      R"x({for: agents, rows: agents, if: "in_sight(self, candidate)", score: -health, budget: )x";
  EXPECT_THAT(names_picked(query + "3}"), ElementsAre("Bo"));
  EXPECT_EQ(Stage(yard(query + "2}")).call("queries.run", asking("Ann"))["text"].text(),
            "Of 3 candidates, 2 failed `in_sight(self, candidate)`, and the budget ran out.");
}

TEST(Queries, AScoreFaultsOnlyForACandidateThatPassesItsTests) {
  EXPECT_THAT(names_picked(R"x({for: agents, rows: agents, if: "in_sight(self, candidate)", score: 1 / health})x"),
              ElementsAre("Bo"));
  EXPECT_THAT(refusal([] { names_picked("{for: agents, rows: agents, score: 1 / health}"); }),
              HasSubstr("divides by zero"));
}

TEST(Queries, TheInspectorSaysWhatBecameOfEveryCandidate) {
  const Stage stage(yard(R"x({for: agents, rows: agents, if: ["not in_sight(self, candidate)"], score: health})x"));
  const tumult::Document panel = stage.call("queries.inspect", asking("Ann"));
  EXPECT_EQ(tumult::Json().value(panel["table"]["rows"]).text(),
            R"x([["Di",20,"picked"],["Cy",0,"passed"],["Bo",40,"failed test 1"]])x");
  EXPECT_THAT(panel["text"].text(), HasSubstr("1 failed `not in_sight(self, candidate)`"));
  EXPECT_EQ(panel["shapes"].size(), 3);
}

TEST(Queries, TheNearestIsAsTheCrowFliesOrByPathAndTheScoreCountsInMetres) {
  // Cy is 3 m off behind the wall, and Bo 4 m off in the open.
  const std::string from = R"x({rows: agents, around: "vec(4.5, 3.5)", if: name != 'Ann', count: 2, pick: )x";
  EXPECT_THAT(names_picked(from + "nearest}", ""), ElementsAre("Cy", "Bo"));
  EXPECT_THAT(names_picked(from + "nearest_by_path}", ""), ElementsAre("Bo", "Cy"));
  EXPECT_THAT(names_picked(from + "nearest, score: health / 4}", ""), ElementsAre("Bo", "Di"));
}

TEST(Queries, ARingCanBeTurnedAndItsRadiusWalked) {
  const auto turned = points_picked("{for: agents, ring: {radius: 2, points: 1, turn: 0.5}}");
  ASSERT_EQ(turned.size(), 1);
  EXPECT_NEAR(turned[0][0], 1.5, 1e-5);
  // Four metres east is past the wall, which takes more than four to walk round.
  const auto walked = points_picked("{for: agents, ring: {radius: 4, points: 1, along_paths: true}, if: walked > 3.9}");
  ASSERT_EQ(walked.size(), 1);
  EXPECT_LT(walked[0][0], 7);
  EXPECT_GT(std::abs(walked[0][1] - 3.5), 0.5);
}

TEST(Queries, APointThatARingMakesTwiceIsPickedOnce) {
  for (const char* radii : {"[1, 1]", "[1, health / 10]", "[1, -1]"}) {
    EXPECT_EQ(points_picked(join("{for: agents, ring: {radius: ", radii, ", points: 4}, count: 9}")).size(), 4)
        << radii;
  }
  EXPECT_EQ(points_picked("{for: agents, ring: {radius: [0, 1], points: 4}, count: 9}").size(), 5);
}

TEST(Queries, PointsThatAreMovedToOnePlaceArePickedOnce) {
  auto picked = points_picked("{for: agents, ring: {radius: 4, points: 64, along_paths: true}, count: 64}");
  ASSERT_GT(picked.size(), 8);
  EXPECT_LT(picked.size(), 64);
  std::sort(picked.begin(), picked.end());
  EXPECT_EQ(std::adjacent_find(picked.begin(), picked.end()), picked.end());
}

TEST(Queries, AScoreMayHaveToBeAboveAnother) {
  EXPECT_THAT(names_picked("{for: agents, rows: agents, score: health, score_above: 2 * self.health, count: 9}"),
              ElementsAre("Bo"));
}

TEST(Queries, TheInspectorShowsTheQueriesBehindFindNearestFleeAndTheChoiceOfASpot) {
  const Stage stage(yard("{place: Shed}", "", R"(movement: {speed: 0.1}
  needs:
    needs: {thirst: {rate: 90}}
    spots: {Tap: {at: [[1.5, 0.5], [9.5, 0.5], [9.5, 5.5], [0.5, 5.5]], satisfies: {thirst: 1}}}
  trees:
    default: T
    xml: <root BTCPP_format="4"><BehaviorTree ID="T"><Fallback><FindNearest within="5" where="health > 99"/>
      <Satisfy need="thirst"/><Flee target="{threat}" distance="3"/></Fallback></BehaviorTree></root>)"));
  stage.step(2);
  const auto panel = [&](const char* query, const char* agent) {
    return stage.call("queries.inspect_built_in", join(R"({"query":")", query, R"(","id":")", agent, "\"}"));
  };
  EXPECT_THAT(panel("FindNearest", "Ann")["text"].text(), HasSubstr("2 failed `health > 99`"));
  EXPECT_THAT(panel("Spot", "Ann")["text"].text(), HasSubstr("1 was picked"));
  EXPECT_EQ(panel("Flee", "Ann")["shapes"].size(), 12);
  EXPECT_EQ(panel("Flee", "Bo")["shapes"].size(), 0);
  EXPECT_THAT(refusal([&] { panel("Flea", "Ann"); }), HasSubstr("`Flee`"));
}

TEST(Queries, AnAgentHasNoPanelForAQueryThatOnlyOtherTreesRun) {
  const Stage stage(R"(
plugins:
  queries: {Hunt: &query {for: agents, rows: agents}, Shared: *query, Unused: *query}
  tables:
    tables: {agents: {columns: {seen: 0}, rows: [{name: Wolf, tree: Hunter}, {name: Lamb, tree: Grazer}]}}
    rules: {look: {table: agents, do: {find: Shared, do: seen += 1}}}
  trees:
    xml: <root BTCPP_format="4"><BehaviorTree ID="Grazer"><Wait for="1s"/></BehaviorTree>
      <BehaviorTree ID="Hunter"><Sequence><Find query="Shared"/><SubTree ID="Stalk"/></Sequence></BehaviorTree>
      <BehaviorTree ID="Stalk"><Find query="Hunt"/></BehaviorTree></root>)");
  const tumult::Document description = stage.call("describe");
  const auto panels_of = [&](const char* agent) {
    std::vector<std::string_view> shown;
    for (const Value view : description["views"]) {
      if (view["command"].text() != "queries.inspect") continue;
      const std::string params = join(R"({"id":")", agent, "\",", tumult::Json().value(view["with"]).text().substr(1));
      if (stage.call("queries.inspect", params)["table"]) shown.push_back(view["name"].text());
    }
    return shown;
  };
  EXPECT_THAT(panels_of("Wolf"), ElementsAre("Hunt", "Shared", "Unused"));
  EXPECT_THAT(panels_of("Lamb"), ElementsAre("Shared", "Unused"));
  EXPECT_TRUE(stage.call("queries.inspect", R"({"query":"Hunt","id":"Lamb"})")["table"]);
}

/// Seekers who count their answers, each from 16 points, while a later branch runs and counts its halts.
std::string eager_crowd(const std::string& tick, const std::string& per_tick, int count) {
  return join("tick: ", tick, R"yaml(
plugins:
  queries: {Q: {for: agents, ring: {radius: 2})yaml",
              per_tick, R"yaml(}}
  tables: {tables: {agents: {columns: {answers: 0, halts: 0}, rows: [{count: )yaml",
              std::to_string(count), R"yaml(}]}}}
  trees:
    default: T
    xml: <root BTCPP_format="4"><BehaviorTree ID="T"><ReactiveSequence><Find query="Q" _onSuccess="answers += 1"/>
      <Wait for="1min" _onHalted="halts += 1"/></ReactiveSequence></BehaviorTree></root>)yaml");
}

double total(const Stage& stage, const char* column) {
  const auto cells = stage.column<float>("agents", column).all();
  return std::accumulate(cells.begin(), cells.end(), 0.0);
}

TEST(Queries, SeekersBeyondATicksBudgetWaitTheirTurnAndHaltNothing) {
  const Stage stage(eager_crowd("1s", ", per_tick: 160", 95));
  stage.step();
  EXPECT_EQ(total(stage, "answers"), 10);
  for (int tick = 1; tick < 40; ++tick) {
    const double before = total(stage, "answers");
    stage.step();
    EXPECT_LE(total(stage, "answers") - before, 20);
  }
  EXPECT_GE(std::ranges::min(stage.column<float>("agents", "answers").all()), 4);
  EXPECT_EQ(total(stage, "halts"), 0);
}

TEST(Queries, OnlyAShortTickHasABudgetByDefault) {
  const auto answered_at_once = [](const char* tick) {
    const Stage stage(eager_crowd(tick, "", 900));
    stage.step();
    return total(stage, "answers");
  };
  EXPECT_EQ(answered_at_once("100ms"), 900);
  EXPECT_EQ(answered_at_once("10ms"), 300);
}

TEST(Queries, ACrowdThatTakesFrightInAShortTickAllFleeWithinAFewTicks) {
  const Stage stage(R"yaml(
tick: 20ms
plugins:
  movement: {}
  tables: {tables: {agents: {columns: {threat: vec3}, rows: [{count: 100, position: [3, 0]}]}}}
  trees:
    default: T
    xml: <root BTCPP_format="4"><BehaviorTree ID="T"><Flee target="{threat}"/></BehaviorTree></root>)yaml");
  const auto fleeing = [&] {
    return stage.call("expressions.evaluate", R"x({"expression":"count(agents, walk_ticket > 0)"})x").number();
  };
  stage.step();
  EXPECT_THAT(fleeing(), ::testing::AllOf(::testing::Gt(0), ::testing::Lt(20)));
  stage.step(9);
  EXPECT_EQ(fleeing(), 100);
}

TEST(Queries, ATreeFindsARowAndFailsIfThereIsNone) {
  const Stage stage(yard("{for: agents, rows: agents, within: 3.5, if: health > 0, score: health}", "", R"(trees:
    default: T
    xml: <root BTCPP_format="4"><BehaviorTree ID="T"><Find query="Q" found="{threat}" at="{goal}" _onFailure="tries += 1"/></BehaviorTree></root>)"));
  stage.step();
  EXPECT_EQ(stage.get<Id>("agents", "threat", stage.named("agents", "Cy")), stage.named("agents", "Di"));
  EXPECT_EQ(stage.get<Vec3>("agents", "goal", stage.named("agents", "Bo")), (Vec3{3.5, 3.5, 0}));
  EXPECT_THAT(stage.column<float>("agents", "tries").all(), ElementsAre(0, 0, 0, 1));
}

TEST(Queries, AnEffectRunsForEachPickOrElseForNone) {
  const Stage stage(
      yard("{for: agents, rows: agents, within: 3.5, if: health > 0}",
           "rules: {r: {table: agents, do: {find: Q, as: other, do: threat = other, else: tries += 1}}}"));
  stage.step();
  EXPECT_EQ(stage.get<Id>("agents", "threat", stage.named("agents", "Cy")), stage.named("agents", "Di"));
  EXPECT_THAT(stage.column<float>("agents", "tries").all(), ElementsAre(0, 0, 0, 1));
}

TEST(Queries, AnEffectsOwnQueryUsesItsCommandsParameters) {
  const Stage stage(yard("{place: Shed}", R"x(commands:
      ambush:
        params: {size: number}
        do:
          find: {grid: {radius: 9}, around: agents.Bo, if: "not in_sight(candidate, agents.Bo)", pick: weighted, count: size}
          as: there
          do: {spawn: marks, set: {position: =there}}
        result: {seen: "count(marks, in_sight(position, agents.Bo))", made: count(marks)})x"));
  const tumult::Document answer = stage.call("ambush", R"({"size":5})");
  EXPECT_EQ(answer["made"].number(), 5);
  EXPECT_EQ(answer["seen"].number(), 0);
}

TEST(Queries, MistakesAreRefusedAtLoad) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{for: agents}", "exactly one of"},
      {"{rows: agnets}", "`agents`"},
      {"{for: agnets, rows: agents}", "`agents`"},
      {"{ring: {radius: 3}}", "needs `around`"},
      {"{place: Shde}", "`Shed`"},
      {"{for: agents, grid: {radius: 500}}", "more than 10000 points"},
      {"{for: agents, grid: {radius: 2}, around: health}", "neither a position nor a row"},
      {"{for: agents, grid: {radius: 2}, within: 3}", "only `rows`"},
      {"{for: agents, rows: agents, if: helth > 0}", "`health`"}};
  for (const auto& [query, complaint] : cases) EXPECT_THAT(errors_of(yard(query)), HasSubstr(complaint)) << query;
  EXPECT_THAT(errors_of(yard("{for: agents, rows: agents}", "rules: {r: {do: {find: Q, as: x, do: x.health = 0}}}")),
              HasSubstr("is for a row of `agents`"));
}

TEST(Queries, AFindInAWorldThatNamesNoQueriesSaysThatItsQueryIsUnknown) {
  EXPECT_THAT(errors_of(R"(
plugins:
  movement: {}
  trees:
    xml: <root BTCPP_format="4"><BehaviorTree ID="T"><Find query="Cover"/></BehaviorTree></root>)"),
              HasSubstr("unknown query `Cover`"));
}

/// Many seekers, who each store their pick in `chosen`.
std::string scattered_crowd(const std::string& query, int count) {
  return join(R"yaml(
plugins:
  queries: {Q: )yaml",
              query, R"yaml(}
  tables:
    tables:
      prizes: {columns: {worth: 0}, rows: [{worth: 1}, {worth: 3}, {worth: 0}, {worth: 6}]}
      agents:
        columns: {worth: 0, chosen: id}
        rows: [{count: )yaml",
              std::to_string(count),
              R"yaml(, position: "=vec(random(0, 90), random(0, 90))", worth: "random_int(0, 30)"}]
    rules: {drift: {table: agents, do: position.x += worth / 9}}
  trees:
    default: T
    xml: <root BTCPP_format="4"><BehaviorTree ID="T"><Find query="Q" found="{chosen}" _onFailure="chosen = none"/></BehaviorTree></root>)yaml");
}

TEST(Queries, AnIndexedQueryPicksWhatComparingEveryPairPicks) {
  const Stage stage(scattered_crowd(R"x({for: agents, rows: agents, within: 6, score: worth,
      if: [worth != self.worth, "count(prizes, worth > candidate.worth % 7) > 1"]})x",
                                    400));
  const tumult::Table agents = stage.table("agents");
  for (int tick = 0; tick < 3; ++tick) {
    const auto cells = stage.column<Vec3>("agents", "position").all();
    const std::vector positions(cells.begin(), cells.end());
    stage.step();
    const auto worth = stage.column<float>("agents", "worth").all();
    for (Row seeker = 0; seeker < agents.rows(); ++seeker) {
      Row best = tumult::no_row;
      for (Row other = 0; other < agents.rows(); ++other) {
        const bool passes = worth[other] != worth[seeker] && static_cast<int>(worth[other]) % 7 < 3 &&
                            tumult::distance_squared(positions[other], positions[seeker]) <= 36;
        if (passes && (best == tumult::no_row || worth[other] > worth[best])) best = other;
      }
      ASSERT_EQ(agents.row(stage.column<Id>("agents", "chosen")[seeker]), best) << seeker;
    }
  }
}

TEST(Queries, ManySeekersOfEveryRowPickWhatEachWouldAlone) {
  for (const char* pick : {"best", "nearest", "nearest_by_path"}) {
    const Stage stage(scattered_crowd(
        join("{for: agents, rows: agents, if: [worth > 25, worth != self.worth], score: worth, pick: ", pick, "}"),
        90));
    const tumult::Table agents = stage.table("agents");
    std::vector<Id> alone;
    for (const Id id : agents.ids()) {
      const std::string params = join(R"({"query":"Q","id":)", tumult::Json().value(id).text(), "}");
      alone.push_back(stage.call("queries.run", params)["picks"].at(0)["id"].id());
    }
    stage.step();
    EXPECT_TRUE(std::ranges::equal(stage.column<Id>("agents", "chosen").all(), alone)) << pick;
  }
}

TEST(Queries, AWeightedDrawFollowsTheScores) {
  const Stage stage(scattered_crowd("{for: agents, rows: prizes, score: worth, pick: weighted}", 3000));
  stage.step();
  std::map<Row, double> share;
  for (const Id id : stage.column<Id>("agents", "chosen").all()) share[stage.table("prizes").row(id)] += 1.0 / 3000;
  EXPECT_NEAR(share[0], 0.1, 0.03);
  EXPECT_NEAR(share[1], 0.3, 0.03);
  EXPECT_EQ(share[2], 0);
  EXPECT_NEAR(share[3], 0.6, 0.03);
}

TEST(Queries, ThreadsDoNotChangeThePicks) {
  const std::string text =
      scattered_crowd("{for: agents, rows: agents, within: 2, score: worth * random(), pick: weighted}", 3000);
  const auto hash_on = [&](std::uint32_t threads) {
    const tumult::World world({.text = text, .threads = threads, .flags = TUMULT_EAGER_THREADS});
    world.step(3);
    return world.hash();
  };
  EXPECT_EQ(hash_on(1), hash_on(4));
}

}  // namespace
