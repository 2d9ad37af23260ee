// The simple policies, and the rules that bind every policy.
#include <map>

#include "support/directed.hpp"

namespace {

using support::Directed;
using namespace testing;

constexpr const char* three_sizes =
    "Rats: {chaos: {Hostile: 10}}, Spiders: {chaos: {Hostile: 50}}, Dragon: {chaos: {Hostile: 100}}";

std::map<std::string, int> count_starts(Directed& world) {
  std::map<std::string, int> counts;
  for (const auto record : world.records("event.start")) ++counts[std::string(record["event"].text())];
  return counts;
}

TEST(Greedy, StartsTheEventThatLandsNearestTheGoal) {
  Directed world({.events = three_sizes});
  world.calm();
  EXPECT_THAT(world.log(), ElementsAre("Spiders@0"));
}

TEST(Greedy, StartsNothingThatIsNoBetterThanWaiting) {
  Directed world({.events = three_sizes});
  world.hold(R"("Hostile":55)", 3);
  EXPECT_THAT(world.log(), IsEmpty());
  EXPECT_EQ(world.why_not("Rats"), "waiting scores better");
}

TEST(Greedy, WeighsEachMetricByItsScale) {
  Directed world({.metrics = "Hostile: {from: host, scale: 10}, Medical: {from: host, scale: 1000}",
                  .events = "Rats: {chaos: {Hostile: 10}}, Plague: {chaos: {Medical: 500}}",
                  .beats = "Attack: {goal: {Hostile: 10, Medical: 500}}"});
  world.calm();
  EXPECT_THAT(world.log(), ElementsAre("Rats@0"));
}

TEST(Greedy, DrawsAmongTheBestFew) {
  Directed world({.director = "policy: greedy, pick_from: 2", .events = three_sizes});
  world.calm(60);
  EXPECT_THAT(count_starts(world), ElementsAre(Key("Dragon"), Key("Spiders")));
}

TEST(Lottery, DrawsByWeightWhateverTheGoal) {
  Directed world(
      {.director = "policy: random, gap: 0s", .events = "Rare: {}, Common: {weight: 4}, Never: {weight: 0}"});
  world.calm(500);
  EXPECT_THAT(count_starts(world), ElementsAre(Pair("Common", AllOf(Gt(370), Lt(430))), Key("Rare")));
}

TEST(Timing, NothingStartsBeforeTheFirstDecisionOrWithinTheGap) {
  Directed world({.director = "policy: greedy, first_decision: 3min, every: 2min, gap: 3min", .events = three_sizes});
  world.calm(12);
  EXPECT_THAT(world.log(), ElementsAre("Spiders@3", "Spiders@7", "Spiders@11"));
}

TEST(Timing, AGapIsDrawnBetweenItsLeastAndItsMost) {
  Directed world({.director = "policy: random, gap: [2min, 6min]", .events = "Rats: {}"});
  world.calm(400);
  std::set<std::int64_t> gaps;
  const auto starts = world.records("event.start");
  for (std::size_t each = 1; each < starts.size(); ++each) {
    gaps.insert((starts[each]["time"].integer() - starts[each - 1]["time"].integer()) / 60);
  }
  EXPECT_THAT(gaps, ElementsAre(2, 3, 4, 5, 6));
}

TEST(Timing, AnOverdueTagIsSentWhateverTheGoal) {
  Directed world({.director = "policy: greedy, force_after: {big: 5min}",
                  .events = "Rats: {chaos: {Hostile: 1}}, Dragon: {chaos: {Hostile: 100}, tags: [big]}"});
  world.hold(R"("Hostile":60)", 11);
  EXPECT_THAT(world.log(), ElementsAre("Dragon@5", "Dragon@10"));
}

TEST(Timing, AFollowUpWithNoWeightIsSentThoughItsTagIsOverdue) {
  Directed world({.director = "policy: random, force_after: {big: 1min}",
                  .events = "Omen: {then: {event: Dragon, after: 1min}}, Dragon: {weight: 0, tags: [big]}"});
  world.calm(7);
  EXPECT_THAT(world.log(), ElementsAre("Omen@0", "Dragon@2", "Omen@4", "Dragon@6"));
}

TEST(Decision, SaysHowEachEventScoredOrWhyItWasRefused) {
  Directed world({.events = "Rats: {chaos: {Hostile: 10}}, Dragon: {chaos: {Hostile: 60}, earliest: 5min}"});
  world.hold(R"("Hostile":20)");
  EXPECT_EQ(
      tumult::Json().value(world.records("director.decision").at(0)).text(),
      R"({"time":0,"topic":"director.decision","director":"director","measured":{"Hostile":20,"Medical":null},)"
      R"("goal":{"Hostile":60},"policy":"greedy","why":"Hostile is 20 and Attack wants 60","chosen":"Rats",)"
      R"("text":"Chose Rats: Hostile is 20 and Attack wants 60","score_is":"cost","idle_score":1600,"candidates":[)"
      R"({"event":"Rats","score":900},{"event":"Dragon","refused":"it is too early in the round","reason":"too_early","opens_in":300}]})");
}

TEST(Decision, PutsTheWinnerFirstAndSaysWhyItBeatABetterScore) {
  for (const auto& [director, cause] :
       {std::pair("policy: greedy, pick_from: 3", "`pick_from`"), std::pair("variety: 2", "`variety`")}) {
    int upsets = 0;
    for (int seed = 1; seed <= 12; ++seed) {
      Directed world({.director = director,
                      .metrics = "Hostile: {from: host, scale: 50}",
                      .events = "A: {chaos: {Hostile: 60}}, B: {chaos: {Hostile: 50}}, C: {chaos: {Hostile: 70}}"},
                     seed);
      world.calm();
      const auto decision = world.records("director.decision").at(0);
      if (!decision["chosen"]) continue;
      const auto candidates = decision["candidates"];
      EXPECT_EQ(candidates.at(0)["event"].text(), decision["chosen"].text());
      const bool upset = candidates.at(1)["score"].number() < candidates.at(0)["score"].number();
      EXPECT_EQ(decision["why"].text().find(cause) != std::string_view::npos, upset);
      upsets += upset ? 1 : 0;
    }
    EXPECT_GT(upsets, 0) << director;
  }
}

TEST(Outcomes, GoalErrorIsTheMeanSquaredScaledMiss) {
  Directed world({.metrics = "Hostile: {from: host, scale: 10}, Medical: {from: host}",
                  .beats = "Attack: {goal: {Hostile: 60, Medical: [1, 5]}}"});
  world.hold(R"("Hostile":40,"Medical":3)");
  world.hold(R"("Hostile":60,"Medical":9)");
  EXPECT_DOUBLE_EQ(world.outcomes()["goal_error"].number(), (4.0 / 2 + 16.0 / 2) / 2);
}

class EveryPolicy : public TestWithParam<const char*> {
 protected:
  static std::string policy() { return tumult::join("policy: ", GetParam()); }
};
INSTANTIATE_TEST_SUITE_P(, EveryPolicy, Values("planner", "greedy", "random"));

TEST_P(EveryPolicy, ARecoveryBeatNeverSendsHarm) {
  Directed world({.director = policy(),
                  .events = "Dragon: {chaos: {Hostile: 60}}, Purge: {chaos: {Hostile: 50, Medical: -60}}",
                  .beats = "Attack: {goal: {Hostile: 60, Medical: 0}, end_if_all_better: {Medical: 5}}"});
  world.hold(R"("Medical":60)", 20);
  EXPECT_THAT(world.log(), IsEmpty());
  EXPECT_THAT(world.why_not("Dragon"), HasSubstr("recovery"));
}

TEST_P(EveryPolicy, NothingIsSentThatWouldPassALimit) {
  Directed world({.director = policy(),
                  .metrics = "Hostile: {from: host, scale: 60}, Medical: {from: host, limit: 100, scale: 100}",
                  .events = "Dragon: {chaos: {Hostile: 60, Medical: 50}}"});
  world.hold(R"("Medical":70)", 5);
  EXPECT_THAT(world.why_not("Dragon"), HasSubstr("limit"));
  EXPECT_THAT(world.log(), IsEmpty());
  world.hold(R"("Medical":0)", 3);
  EXPECT_THAT(world.log(), Not(IsEmpty()));
}

TEST_P(EveryPolicy, ASumIsPredictedFromItsParts) {
  Directed world({.director = policy(),
                  .metrics = "Hostile: {from: host}, Friend: {from: host}, Combat: {sum: [Friend, Hostile]}",
                  .events = "Plague: {chaos: {Friend: 40}}",
                  .beats = "Attack: {goal: {Combat: -50}}"});
  world.hold(R"("Hostile":10,"Friend":-100)");
  EXPECT_EQ(world.records("director.decision").at(0)["measured"]["Combat"].number(), -90);
  EXPECT_THAT(world.log(), ElementsAre("Plague@0"));
}

TEST_P(EveryPolicy, AHarmlessEventGetsItsTurnByWeight) {
  Directed world(
      {.director = policy(), .events = "Birthday: {}, Fair: {weight: 3}, Rats: {chaos: {Hostile: 60}, weight: 4}"});
  for (const char* chaos : {R"("Hostile":60)", R"("Hostile":0)"}) {
    auto before = count_starts(world);
    world.hold(chaos, 200);
    auto after = count_starts(world);
    const int birthdays = after["Birthday"] - before["Birthday"];
    EXPECT_THAT(birthdays, AllOf(Gt(2), Lt(25))) << chaos;
    EXPECT_GT(after["Fair"] - before["Fair"], birthdays) << chaos;
  }
  EXPECT_GT(count_starts(world)["Rats"], 0);
  EXPECT_EQ(world.warnings().find("never be chosen"), std::string::npos);
}

TEST_P(EveryPolicy, GatesHoldWhateverIsMeasured) {
  for (int seed = 1; seed <= 4; ++seed) {
    Directed world({.director = policy() + ", gap: 3min",
                    .events = "Rats: {chaos: {Hostile: 20}, cooldown: 7min, warning: 2min, earliest: 9min},"
                              "Dragon: {chaos: {Hostile: 60}, max_occurrences: 2}, Guards: {chaos: {Hostile: -30}}"},
                   seed);
    for (int tick = 0; tick < 200; ++tick) world.hold(R"("Hostile":)" + std::to_string(tick * seed * 37 % 110));
    double last = -1e9;
    double last_rats = 540 - 420;
    for (const auto start : world.records("event.start")) {
      const double time = start["time"].number();
      EXPECT_GE(time - std::exchange(last, time), 180);
      if (start["event"].text() != "Rats") continue;
      EXPECT_GE(time - std::exchange(last_rats, time), 420);
    }
    EXPECT_GT(last, 0);
    EXPECT_LE(count_starts(world)["Dragon"], 2);
  }
}

}  // namespace
