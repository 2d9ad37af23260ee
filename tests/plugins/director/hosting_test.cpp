// Living with a real game: reports, rounds, suspension, several directors, and bad content.
#include "support/directed.hpp"

namespace {

using support::Directed;
using namespace testing;

constexpr const char* spiders = "Spiders: {chaos: {Hostile: 50}}";

TEST(Reports, NothingIsChosenBeforeTheFirstAndALoneOneHolds) {
  Directed world({.director = "policy: greedy, gap: 30min", .events = spiders});
  world.step(3);
  world.calm();
  world.step(40);
  EXPECT_THAT(world.log(), ElementsAre("Spiders@3", "Spiders@33"));
}

TEST(Reports, AGameThatFallsSilentIsFlaggedAndNotActedOn) {
  Directed world({.director = "policy: greedy, gap: 10min", .events = spiders});
  world.calm(3);
  world.step(20);
  EXPECT_THAT(world.why_not("Spiders"), HasSubstr("stale"));
  world.calm();
  EXPECT_THAT(world.log(), ElementsAre("Spiders@0", "Spiders@23"));
  EXPECT_THAT(world.log("director.stale", "text"),
              ElementsAre(AllOf(HasSubstr("Hostile"), EndsWith("@8")), EndsWith("@23")));
}

TEST(Reports, TheirLifeCanBeSet) {
  Directed world({.director = "policy: greedy, stale_after: 3min", .events = spiders});
  world.calm();
  world.step(10);
  EXPECT_THAT(world.log(), ElementsAre("Spiders@0", "Spiders@2"));
}

TEST(Reports, ABadOneIsRefusedWhole) {
  const Directed world({.plugins = "formula: {Mess: 3}"});
  EXPECT_THAT(world.refused("director.measure", R"({"chaos":{"Medical":1,"Hostil":1}})"), HasSubstr("Hostile"));
  EXPECT_THAT(world.refused("director.measure", R"({"chaos":{"Medical":1,"Mess":1}})"), HasSubstr("from: host"));
  EXPECT_THAT(world.refused("director.measure", R"({"director":"North"})"), HasSubstr("North"));
}

TEST(Meters, RiseHoldAndFall) {
  const Directed world({.metrics = "Hostile: {from: host, range: [0, 100], meter: {hold: 2min, decay: 4min}}"});
  std::vector<double> levels;
  for (const char* harm : {"60", "60", "0", "0", "0", "0", "10", "0", "0", "0", "0", "0"}) {
    world.hold(tumult::join(R"("Hostile":)", harm));
    levels.push_back(world.get<double>("directors", "Hostile"));
  }
  EXPECT_THAT(levels, ElementsAre(60, 100, 100, 100, 75, 50, 35, 35, 35, 10, 0, 0));
}

TEST(Rounds, ANewOneStartsTheClockHistoryAndMeasurementsAfresh) {
  Directed world({.events = "Spiders: {chaos: {Hostile: 50}, earliest: 2min, max_occurrences: 1, duration: open}"});
  world.calm(5);
  world.call("director.new_round");
  world.step();
  EXPECT_THAT(world.log("event.end"), ElementsAre("Spiders@5"));
  EXPECT_THAT(world.log("director.stale", "director"), ElementsAre("director@5"));
  world.calm(5);
  EXPECT_THAT(world.log(), ElementsAre("Spiders@2", "Spiders@7"));
}

TEST(Suspension, StopsEventsButNotMeasurements) {
  Directed world({.events = spiders});
  world.call("director.suspend");
  world.calm(3);
  world.call("director.resume");
  world.calm();
  world.call("director.suspend", R"({"for":"4min"})");
  world.calm(5);
  EXPECT_THAT(world.log(), ElementsAre("Spiders@3", "Spiders@8"));
  EXPECT_THAT(world.records("director.measurement"), SizeIs(9));
  EXPECT_THAT(world.log("director.suspension", "suspended"), ElementsAre("true@0", "false@3", "true@4", "false@8"));
}

TEST(Suspension, HoldsAWarningAndGivesItAgainWithWhatWasLeft) {
  Directed world({.events = "Spiders: {chaos: {Hostile: 50}, warning: 3min, cooldown: 1h}"});
  world.calm();
  world.call("director.suspend", R"({"for":"10min"})");
  world.calm(14);
  EXPECT_THAT(world.log("event.warn", "in"), ElementsAre("180@0", "120@11"));
  EXPECT_THAT(world.log(), ElementsAre("Spiders@13"));
  EXPECT_EQ(world.call("director.why_not", R"({"event":"Spiders"})")["opens_in"].number(), 58 * 60);
}

TEST(Suspension, EndsWithTheRound) {
  Directed world({.events = spiders});
  world.call("director.suspend");
  world.calm(3);
  world.call("director.new_round");
  world.calm();
  EXPECT_THAT(world.log(), ElementsAre("Spiders@3"));
}

TEST(Silence, IsExplainedOnceUnlessTheBeatAsksForIt) {
  const char* const crowded = "Spiders: {chaos: {Hostile: 50}, min_players: 5}";
  Directed world({.events = crowded});
  world.calm(120);
  EXPECT_THAT(world.log("director.silence", "text"), ElementsAre(AllOf(HasSubstr("Spiders: there are too few players"),
                                                                       HasSubstr("`players` is 0"), EndsWith("@20"))));
  Directed quiet({.events = crowded, .beats = "Attack: {quiet: true}"});
  quiet.calm(60);
  EXPECT_THAT(quiet.records("director.silence"), IsEmpty());
}

TEST(Reports, WhatWasNeverReportedIsNullAndNotScored) {
  Directed world({.beats = "Attack: {goal: {Hostile: 3, Medical: 0}}"});
  world.step(2);
  EXPECT_FALSE(world.outcomes()["goal_error"]);
  world.calm();
  EXPECT_FALSE(world.records("director.measurement").back()["measured"]["Medical"]);
  EXPECT_EQ(world.outcomes()["goal_error"].number(), 9);
}

TEST(SeveralDirectors, DoNotSpendTheSameThingTwice) {
  for (const char* warning : {"0s", "2min"}) {
    for (const char* spending :
         {"if: wallet.coins >= 50, start: wallet.coins -= 50", "if: count(tanks) > 0, start: {remove: tanks}"}) {
      Directed world({.director = "policy: random, directors: {A: {}, B: {}, C: {}}",
                      .metrics = "",
                      .events = tumult::join("Tank: {warning: ", warning, ", ", spending, "}"),
                      .beats = "Attack: {}",
                      .plugins = "tables: {globals: {wallet: {coins: 50}}, tables: {tanks: {rows: [{}]}}}"});
      world.step(10);
      EXPECT_THAT(world.log(), SizeIs(1)) << warning << spending;
    }
  }
}

TEST(Check, CatchesMisspeltNamesOfBeatsStoriesModesEventsAndTags) {
  const auto errors = [](const char* condition) {
    return support::errors_of({.events = tumult::join("Rats: {if: \"", condition, "\"}"),
                               .story = "stories: {Raid: [Attack]}, modes: {Calm: [Raid]}"});
  };
  EXPECT_EQ(errors("beat == 'Attack' or story == 'Raid' or mode == 'Calm' or any(occurrences, event == 'Rats')"), "");
  EXPECT_THAT(errors("beat == 'attack'"), HasSubstr("Attack"));
  EXPECT_THAT(errors("story == 'Rade'"), HasSubstr("Rade"));
  EXPECT_THAT(errors("mode == 'Clam'"), HasSubstr("Calm"));
  EXPECT_THAT(errors("any(occurrences, event == 'Rat')"), HasSubstr("Rats"));
  EXPECT_THAT(
      Directed({.events = "Rats: {tags: [deadly]}, Bats: {tags: [dedly]}", .beats = "Attack: {forbid: [deadly]}"})
          .warnings(),
      HasSubstr("dedly"));
}

TEST(Check, WarnsThatGreedyNeedsPickFromToHeedWeights) {
  const char* const events =
      "Rats: {chaos: {Hostile: 50}, weight: 1000}, Dragon: {chaos: {Hostile: 51}, weight: 0.001}";
  EXPECT_THAT(Directed({.events = events}).warnings(), HasSubstr("pick_from"));
  EXPECT_EQ(Directed({.director = "policy: greedy, pick_from: 2", .events = events}).warnings(), "");
}

TEST(MeasureOnly, SaysWhatItWouldChooseAndStartsNothing) {
  Directed world({.director = "measure_only: true", .events = spiders});
  world.calm(2);
  EXPECT_THAT(world.log(), IsEmpty());
  EXPECT_THAT(world.log("director.decision", "would_choose"), ElementsAre("Spiders@0", "Spiders@1"));
}

TEST(Questions, ChangeNothing) {
  const Directed asked({.director = "", .events = spiders});
  const Directed left({.director = "", .events = spiders});
  for (int tick = 0; tick < 8; ++tick) {
    asked.why_not("Spiders");
    asked.call("director.learned");
    asked.calm();
    left.calm();
  }
  EXPECT_EQ(asked.hash(), left.hash());
}

TEST(SeveralDirectors, EachHasItsOwnMeasurementsAndTiming) {
  Directed world({.director = "policy: greedy, directors: {North: {}, South: {gap: 3min}}", .events = spiders});
  world.call("director.add", R"({"name":"West"})");
  world.call("director.measure", R"({"director":"North","chaos":{"Hostile":60}})");
  world.call("director.measure", R"({"director":"South","chaos":{"Hostile":0}})");
  world.call("director.measure", R"({"director":"West","chaos":{"Hostile":0}})");
  world.step(3);
  world.call("director.remove", R"({"director":"West"})");
  world.step(3);
  EXPECT_THAT(world.log("event.start", "director"), ElementsAre("South@0", "West@0", "West@2", "South@3"));
  EXPECT_THAT(world.refused("director.add", R"({"name":"North"})"), HasSubstr("name of its own"));
}

TEST(SeveralDirectors, NoneIsRemovedUnlessTheCommandNamesIt) {
  Directed world({.director = "policy: greedy", .events = spiders});
  world.call("director.add", R"({"name":"West"})");
  for (const char* params : {"{}", R"({"director":null})", R"({"director":""})", R"({"director":0})"})
    EXPECT_THAT(world.refused("director.remove", params), HasSubstr("director")) << params;
  EXPECT_EQ(world.table("directors").rows(), 2);
}

TEST(StandIn, AnswersEventsWithTheirDeclaredChaosAndSaysWhatItIs) {
  Directed world({.director = "policy: greedy, stand_in: {noise: 0, luck: 0, recovery: 1000d}",
                  .events = "Spiders: {chaos: {Hostile: 50}, max_occurrences: 1}"});
  world.step(30);
  EXPECT_NEAR(world.get<double>("directors", "Hostile"), 50, 0.01);
  EXPECT_TRUE(world.records("director.round").at(0)["stand_in"].flag());
  EXPECT_THAT(world.refused("director.measure", R"({"chaos":{"Hostile":1}})"), HasSubstr("stand-in"));
}

TEST(Patches, AnOldSaveGoesOnWithMoreEventsAndMetrics) {
  const Directed old(
      {.director = "", .events = "Spiders: {chaos: {Hostile: 50}, cooldown: 1h}, Gone: {chaos: {Hostile: 5}}"});
  old.calm(5);
  Directed patched({.director = "",
                    .metrics = "Anger: {from: host}, Hostile: {from: host}, Medical: {from: host}",
                    .events = "Ants: {chaos: {Hostile: 40}}, Spiders: {chaos: {Hostile: 50}, cooldown: 1h}"});
  patched.load(old.save());
  patched.calm(10);
  EXPECT_EQ(patched.why_not("Spiders"), "it is cooling down");
  EXPECT_THAT(patched.log(), Contains(StartsWith("Ants")));
}

TEST(Bare, ADirectorWithNoMetricsEventsOrStoryDoesNothing) {
  tumult::testing::Stage world("plugins: {director: {}}");
  world.step(100);
  EXPECT_THAT(world.records("event."), IsEmpty());
  EXPECT_FALSE(world.outcomes()["goal_error"]);
}

TEST(Check, RefusesMetricsThatMakeNoSense) {
  const auto errors = [](const char* more) {
    return support::errors_of({.metrics = tumult::join("Hostile: {from: host}, ", more)});
  };
  EXPECT_THAT(errors("Mess: {scale: 2}"), HasSubstr("measured by nobody"));
  EXPECT_THAT(errors("Loop: {sum: [Loop]}"), HasSubstr("may not be sums"));
  EXPECT_THAT(errors("players: {from: host}"), HasSubstr("may not be called"));
  EXPECT_THAT(errors("Fear: {from: host, meter: {decay: 1s}}"), HasSubstr("needs `range"));
  EXPECT_THAT(errors("Fear: {from: host, range: [3, 1]}"), HasSubstr("low below high"));
  EXPECT_THAT(support::errors_of({.director = "gap: [2min, 1min]"}), HasSubstr("[least, most]"));
  EXPECT_THAT(support::errors_of({.director = "mode: Calm"}), HasSubstr("Calm"));
  EXPECT_THAT(support::errors_of({.director = "force_after: {big: 1min}"}), HasSubstr("big"));
}

TEST(Check, WarnsOfContentThatCannotWork) {
  const auto warnings = [](const char* events, const char* beat) {
    return Directed({.metrics = "Hostile: {from: host, range: [0, 100]}, Medical: {from: host}",
                     .events = events,
                     .beats = tumult::join("Attack: {", beat, "}")})
        .warnings();
  };
  EXPECT_EQ(warnings(spiders, "goal: {Hostile: 60}"), "");
  EXPECT_THAT(warnings(spiders, "goal: {Hostile: 400}"), HasSubstr("never above 100"));
  EXPECT_THAT(warnings(spiders, "goal: {Hostile: 60}, end_if_any_worse: {Hostile: 100}"), HasSubstr("never above"));
  EXPECT_THAT(warnings(spiders, "goal: {Medical: 60}"), HasSubstr("can never be chosen"));
  EXPECT_THAT(warnings(spiders, "goal: {Hostile: 0}"), HasSubstr("can never be chosen"));
  EXPECT_THAT(warnings(spiders, "goal: {Hostile: 60}, allow: [big]"),
              AllOf(HasSubstr("every beat"), HasSubstr("no event has")));
  EXPECT_THAT(warnings(spiders, "goal: {Hostile: 5}, recovery: true"), HasSubstr("no helpful event"));
  EXPECT_THAT(warnings("Ants: {chaos: {Hostile: 1}, if: false}", "goal: {Hostile: 5}"), HasSubstr("never holds"));
}

TEST(Directors, TooManyInAScenarioAreRefused) {
  std::string named;
  for (int count = 0; count <= 4096; ++count) named += tumult::join("d", std::to_string(count), ": {}, ");
  EXPECT_THAT(support::errors_of({.director = tumult::join("directors: {", named, "}")}),
              testing::HasSubstr("at most 4096 directors"));
}

}  // namespace
