// Credits, costs and the cap on the living.
#include "support/directed.hpp"

namespace {

using support::Directed;
using namespace testing;

double credits(const Directed& world) { return world.get<double>("directors", "credits"); }

TEST(Budget, AnEventWaitsUntilItCanBePaidFor) {
  Directed world(
      {.director = "policy: random, gap: 0s, budget: {income: 10 / 1min, start: 5}", .events = "Tank: {cost: 30}"});
  world.calm(2);
  const auto answer = world.call("director.why_not", R"({"event":"Tank"})");
  EXPECT_EQ(answer["reason"].text(), "credits");
  world.calm(6);
  EXPECT_THAT(world.log(), ElementsAre("Tank@3", "Tank@6"));
  EXPECT_NEAR(credits(world), 15, 1e-9);
}

TEST(Budget, SavingsStopAtTheMostAndBeginAgainWithARound) {
  const Directed world({.director = "budget: {income: 1, start: 7, most: 100}"});
  world.calm(5);
  EXPECT_EQ(credits(world), 100);
  world.call("director.new_round");
  EXPECT_EQ(credits(world), 7);
}

TEST(Budget, AHordeIsCutDownToThePurseAndToTheCap) {
  Directed world(
      {.director = "policy: random, gap: 0s, budget: {income: 0, start: 75}, cap: {living: count(rats), most: 30}",
       .events = "Horde: {size: 20, min_size: 5, cost: 2, living: 1, warning: 2min, overlaps: true, start: {spawn: "
                 "rats, count: size}}",
       .plugins = "tables: {tables: {rats: {}}}"});
  world.calm(10);
  EXPECT_THAT(world.log("event.start", "size"), ElementsAre(StartsWith("20@"), StartsWith("10@")));
  EXPECT_EQ(world.call("director.why_not", R"({"event":"Horde"})")["reason"].text(), "cap");
  world.call("world.remove",
             tumult::join(R"({"table":"rats","ids":)", tumult::Json().list(world.table("rats").ids()).text(), "}"));
  world.calm(10);
  EXPECT_THAT(world.log("event.start", "size"), ElementsAre(_, _, StartsWith("7@")));
  EXPECT_EQ(credits(world), 1);
}

TEST(Budget, DirectorsUnderOneCapCountEachOthersWarningsAndThoseWithTheirOwnDoNot) {
  for (const auto& [living, rats] : {std::pair("count(rats)", 8U), {"'count(rats, zone == name)'", 16U}}) {
    const Directed world(
        {.director =
             tumult::join("policy: random, directors: {East: {}, West: {}}, cap: {most: 10, living: ", living, "}"),
         .events =
             "Swarm: {size: 8, living: 1, warning: 2min, start: {spawn: rats, count: size, set: {zone: =owner.name}}}",
         .plugins = "tables: {tables: {rats: {columns: {zone: text}}}}"});
    for (int minute = 0; minute < 10; ++minute) {
      world.call("director.measure", R"({"director":"West","chaos":{"Hostile":0}})");
      world.calm();
    }
    EXPECT_EQ(world.table("rats").rows(), rats) << living;
  }
}

TEST(Budget, ADirectorsOwnKeysStandBeforeTheSharedOnesOneByOne) {
  const Directed world({.director = "budget: {income: 1 / 1min, start: 30, most: 50},"
                                    "directors: {Fast: {budget: {income: 1}}, Poor: {budget: {start: 0}}}"});
  const auto of = [&](const char* name) {
    return world.get<double>("directors", "credits", world.named("directors", name));
  };
  EXPECT_EQ(std::pair(of("Fast"), of("Poor")), std::pair(30.0, 0.0));
  world.calm(4);
  EXPECT_EQ(of("Fast"), 50);
  EXPECT_NEAR(of("Poor"), 3, 1e-9);
  EXPECT_THAT(support::errors_of({.director = "directors: {Poor: {budget: {start: 0}}}"}), HasSubstr("needs `income`"));
}

TEST(Budget, WhatFailsOrIsVetoedIsRefundedOnceAndWhatIsForcedIsFree) {
  Directed world(
      {.director = "policy: random, budget: {income: 0, start: 50}", .events = "Tank: {cost: 50, warning: 2min}"});
  world.calm();
  EXPECT_EQ(credits(world), 0);
  world.call("director.veto", R"({"for":"0s",)" + world.latest("event.warn").substr(1));
  EXPECT_EQ(credits(world), 50);
  world.calm(4);
  world.call("event.failed", world.latest("event.start"));
  EXPECT_NE(world.refused("event.failed", world.latest("event.start")), "");
  EXPECT_EQ(credits(world), 50);
  world.call("director.force", R"({"event":"Tank","warning":false})");
  world.calm();
  world.call("event.failed", world.latest("event.start"));
  EXPECT_EQ(credits(world), 50);
}

TEST(Budget, AHordeThatOnlyPartlyFindsRoomPaysOnlyForThoseWhoCame) {
  Directed world(
      {.director = "policy: random, budget: {income: 0, start: 40}",
       .events =
           "Horde: {size: 20, cost: 2, max_occurrences: 1, duration: 1h, start: {find: {rows: holes, count: size},"
           "do: {spawn: rats}, then: {command: event.reduced, with: {id: =self, size: =picks}}}}",
       .plugins = "queries: {}, tables: {tables: {rats: {}, holes: {rows: [{count: 6}]}}}"});
  world.calm();
  EXPECT_EQ(world.table("rats").rows(), 6);
  EXPECT_EQ(credits(world), 28);
  EXPECT_EQ(world.get<double>("occurrences", "size"), 6);
  EXPECT_THAT(world.log("event.reduce", "refund"), ElementsAre(StartsWith("28@")));

  const auto reduce = [&](const char* size) {
    return world.refused("event.reduced",
                         tumult::join(R"({"size":)", size, ",", world.latest("event.start").substr(1)));
  };
  for (const char* no_smaller : {"6", "20"}) EXPECT_EQ(reduce(no_smaller), "");
  EXPECT_NE(reduce("0"), "");
  EXPECT_EQ(credits(world), 28);
  EXPECT_EQ(reduce("5"), "");
  EXPECT_EQ(credits(world), 30);
  world.call("event.failed", world.latest("event.start"));
  EXPECT_EQ(credits(world), 40);
  EXPECT_THAT(reduce("1"), HasSubstr("cancelled"));
}

TEST(Budget, ThePlannerSavesForAPeakWhereGreedySpendsAsItEarns) {
  const auto error = [](const char* policy) {
    Directed world(
        {.director = tumult::join("policy: ", policy,
                                  ", stand_in: {noise: 0, luck: 0, recovery: 5min}, budget: {income: 4 / 1min}"),
         .metrics = "Hostile: {from: host, scale: 50}",
         .events = "Horde: {size: 60, min_size: 5, cost: 1, chaos: {Hostile: 1}}",
         .beats = "Lull: {goal: {Hostile: 25}, lasts: 25min}, Peak: {goal: {Hostile: 100}, lasts: 6min}",
         .story = "stories: {Run: [Lull, Peak]}"});
    world.step(93);
    double richest = 0;
    for (const auto record : world.records("director.measurement")) {
      EXPECT_GE(record["credits"].number(), 0);
      richest = std::max(richest, record["credits"].number());
    }
    return std::pair(world.outcomes()["goal_error"].number(), richest);
  };
  const auto [planned, saved] = error("planner");
  EXPECT_GT(saved, 50);
  EXPECT_LT(planned, 0.75 * error("greedy").first);
}

TEST(Budget, ThePlannerNeverGivesUpOnAHordeThatItSendsWhileTheLastIsStillArriving) {
  for (int seed = 1; seed <= 6; ++seed) {
    Directed world({.director = "stand_in: {noise: 0, luck: 0, recovery: 5min}, budget: {income: 4 / 1min}",
                    .metrics = "Hostile: {from: host, scale: 50}",
                    .events = "Horde: {size: 60, min_size: 5, cost: 1, chaos: {Hostile: 1}}",
                    .beats = "Lull: {goal: {Hostile: 25}, lasts: 25min}, Peak: {goal: {Hostile: 100}, lasts: 6min}",
                    .story = "stories: {Run: [Lull, Peak]}"},
                   seed);
    world.step(124);
    EXPECT_LT(world.outcomes()["goal_error"].number(), 0.3) << seed;
  }
}

TEST(Budget, CheckWarnsOfCostsThatMeanNothing) {
  EXPECT_THAT(Directed({.events = "Tank: {cost: 5}"}).warnings(), HasSubstr("no director has a `budget`"));
  EXPECT_THAT(Directed({.events = "Tank: {living: 1}"}).warnings(), HasSubstr("no director has a `cap`"));
  EXPECT_THAT(Directed({.director = "budget: {income: 1, most: 4}", .events = "Tank: {cost: 5}"}).warnings(),
              HasSubstr("costs more"));
}

}  // namespace
