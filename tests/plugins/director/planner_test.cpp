// What the planner learns, and what it does with it.
#include <functional>
#include <numeric>

#include "made_up_game.hpp"
#include "support/directed.hpp"
#include "support/scratch.hpp"

namespace {

using support::Directed;
using support::Direction;
using namespace testing;

constexpr const char* scaled = "Hostile: {from: host, scale: 50}, Medical: {from: host, scale: 50}";

const Direction watching{
    .director = "measure_only: true", .metrics = scaled, .events = "Spiders: {chaos: {Hostile: 40}}"};

struct Lesson {
  int rounds = 4;
  double hostile = 80;  ///< What Spiders really adds, in the third minute after it starts.
  double medical = 0;
  std::function<double(int tick)> players = [](int) { return 20; };
  double hostile_for_each_player = 0;
  std::function<double(int tick, double reading)> garble = [](int, double reading) { return reading; };

  /// Starts Spiders by hand twice a round, in a game that clears a twentieth of its chaos each minute.
  void teach(const Directed& world) const {
    for (int round = 0; round < rounds; ++round) {
      world.call("director.new_round");
      double spiders = 200 * (round % 2);
      double wounds = 0;
      for (int tick = 0; tick < 60; ++tick) {
        const double reading = garble(round * 60 + tick, spiders + hostile_for_each_player * players(tick));
        world.call("director.measure",
                   tumult::join(R"({"players":)", std::to_string(players(tick)), R"(,"chaos":{"Hostile":)",
                                std::to_string(reading), R"(,"Medical":)", std::to_string(wounds), "}}"));
        if (tick % 30 == 10 || tick == 59) world.call("event.started", R"({"event":"Spiders"})");
        world.step();
        spiders = 0.95 * spiders + (tick % 30 == 12 ? hostile : 0);
        wounds = 0.95 * wounds + (tick % 30 == 12 ? medical : 0);
      }
    }
  }
};

double learned(const Directed& world, const char* metric) {
  return world.call("director.learned")["events"]["Spiders"]["chaos"][metric].number();
}

double learned_from(const Lesson& lesson, const char* metric = "Hostile") {
  const Directed world(watching);
  lesson.teach(world);
  return learned(world, metric);
}

TEST(Learning, FindsAnEffectsSizeDelayAndSideEffectAndAMetricsDrift) {
  const Directed world(watching);
  Lesson{.medical = 30}.teach(world);
  EXPECT_NEAR(learned(world, "Hostile"), 80, 8);
  EXPECT_NEAR(learned(world, "Medical"), 30, 5);
  const auto answer = world.call("director.learned");
  const auto content = answer["content"]["plugins"]["director"]["learned"];
  EXPECT_NEAR(content["events"]["Spiders"]["Hostile"].at(2).number(), 80, 8);
  EXPECT_NEAR(content["drift"]["Hostile"]["proportional"].number(), -0.05, 0.01);
}

TEST(Learning, FindsASuddenEffectWhateverTheLookahead) {
  for (const char* lookahead : {"2h", "10h"}) {
    Direction far_sighted = watching;
    far_sighted.director += tumult::join(", lookahead: ", lookahead);
    const Directed world(far_sighted);
    Lesson{.rounds = 8, .medical = 30}.teach(world);
    EXPECT_NEAR(learned(world, "Hostile"), 80, 16) << lookahead;
    EXPECT_NEAR(learned(world, "Medical"), 30, 8) << lookahead;
  }
}

TEST(Learning, InventsNoSideEffect) { EXPECT_EQ(learned_from({}, "Medical"), 0); }

TEST(Learning, FindsAnEffectFarFromItsDeclaredSize) {
  EXPECT_NEAR(learned_from({.hostile = 300}), 300, 45);
  EXPECT_NEAR(learned_from({.hostile = 0}), 0, 4);
}

TEST(Learning, IsNotPoisonedByWildReadings) {
  for (const double wild : {-1e30, -500.0, 600.0, 1e6, 1e30}) {
    for (const int lasting : {1, 3, 14}) {
      const auto garble = [=](int tick, double reading) { return tick % 47 >= 47 - lasting ? wild : reading; };
      EXPECT_NEAR(learned_from({.rounds = 6, .garble = garble}), 80, 16) << wild << " for " << lasting;
    }
  }
}

TEST(Planning, AWildSumThatNoGoalNamesSpoilsNoScore) {
  Directed world({.director = "",
                  .metrics = "Hostile: {from: host, scale: 50}, Medical: {from: host, scale: 1e9},"
                             "All: {sum: [Hostile, Medical]}",
                  .events = "Spiders: {chaos: {Hostile: 50}}"});
  world.hold(R"("Hostile":0,"Medical":1e30)");
  EXPECT_TRUE(world.records("director.decision").at(0)["idle_score"].is_number());
}

TEST(Learning, DoesNotBlameAnEventForPlayersWhoComeAndGo) {
  const auto with_each_event = [](int tick) { return tick % 30 > 10 && tick % 30 < 25 ? 80 : 5; };
  const auto gradually = [](int tick) { return 5 + 5 * std::min(tick % 30, 30 - tick % 30); };
  EXPECT_NEAR(learned_from({.players = with_each_event, .hostile_for_each_player = 2}), 80, 16);
  EXPECT_NEAR(learned_from({.players = gradually, .hostile_for_each_player = 2}), 80, 16);
}

TEST(Learning, IsSavedAndCanBeIncludedAsContent) {
  const Directed world(watching);
  Lesson{.medical = 30}.teach(world);
  const Directed loaded(watching);
  loaded.load(world.save());
  EXPECT_EQ(learned(loaded, "Hostile"), learned(world, "Hostile"));

  const support::Scratch folder;
  folder.write("game.yaml", watching.text());
  folder.write("learned.yaml", tumult::Json().value(world.call("director.learned")["content"]).text());
  const tumult::World taught({.scenario = folder.write("both.yaml", "include: [game.yaml, learned.yaml]")});
  const auto answer = taught.call("director.learned");
  EXPECT_NEAR(answer["events"]["Spiders"]["chaos"]["Medical"].number(), learned(world, "Medical"), 0.1);
  EXPECT_GT(answer["content"]["plugins"]["director"]["learned"]["events"]["Spiders"]["Hostile"].at(2).number(), 70);
}

/// Plays a round in which Spiders are started by hand, and add `strength(Medical)`. Medical differs each time.
void play_round(const Directed& world, double clearing, const std::function<double(double medical)>& strength) {
  world.call("director.new_round");
  double hostile = 0;
  double medical = 0;
  for (int tick = 0; tick < 60; ++tick) {
    if (tick % 12 == 8) medical = tick * 37 % 100;
    world.call("director.measure", tumult::join(R"({"chaos":{"Hostile":)", std::to_string(hostile), R"(,"Medical":)",
                                                std::to_string(medical), "}}"));
    if (tick % 12 == 0) world.call("event.started", R"({"event":"Spiders"})");
    world.step();
    hostile = (1 - clearing) * hostile + (tick % 12 == 1 ? strength(medical) : 0);
  }
}

TEST(Learning, FindsWhatAnEventsStrengthDependsOn) {
  const auto dependence = [](double per_medical) {
    const Directed world(watching);
    for (int round = 0; round < 4; ++round)
      play_round(world, 0.05, [=](double medical) { return 20 + per_medical * medical; });
    return std::string(world.call("director.learned")["events"]["Spiders"]["depends_on"]["metric"].text());
  };
  EXPECT_EQ(dependence(0.6), "Medical");
  EXPECT_EQ(dependence(0), "");
}

TEST(Learning, SeesWithinARoundThatAPartyIsWeakerThanUsual) {
  const Directed world(watching);
  for (int round = 0; round < 3; ++round) play_round(world, 0.06, [](double) { return 40; });
  EXPECT_NEAR(world.call("director.learned")["party"]["harm"].number(), 1, 0.15);
  play_round(world, 0.03, [](double) { return 80; });
  const auto learned = world.call("director.learned");
  EXPECT_GT(learned["party"]["harm"].number(), 1.25);
  EXPECT_LT(learned["party"]["recovery"].number(), 0.8);
}

TEST(Planning, WaitsSoThatAnEventLandsInTheBeatThatWantsIt) {
  Directed world({.director = "",
                  .metrics = scaled,
                  .events = "Dragon: {chaos: {Hostile: 60}, max_occurrences: 1}",
                  .beats = "Peace: {goal: {Hostile: 0}, lasts: 15min}, Attack: {goal: {Hostile: 60}, lasts: 30min}",
                  .story = "stories: {Raid: [Peace, Attack]}"});
  world.calm(20);
  EXPECT_THAT(world.log(), ElementsAre(AnyOf("Dragon@12", "Dragon@13", "Dragon@14")));
}

TEST(Planning, ForeseesThatABeatWillEndEarlyAndPreparesForTheNext) {
  Directed world({.director = "",
                  .metrics = scaled,
                  .events = "Dragon: {chaos: {Hostile: 60}, max_occurrences: 1, warning: 3min}",
                  .beats = "Mend: {goal: {Hostile: 0}, lasts: open, end_if_all_better: {Medical: 60}, recovery: false},"
                           "Attack: {goal: {Hostile: 60}, lasts: open}",
                  .story = "stories: {Raid: [Mend, Attack]}"});
  double wounds = 100;
  for (int tick = 0; tick < 25; ++tick, wounds *= 0.96)
    world.hold(R"("Hostile":0,"Medical":)" + std::to_string(wounds));
  EXPECT_THAT(world.beats(), ElementsAre("Mend@0", "Attack@13"));
  EXPECT_THAT(world.log(), ElementsAre(AnyOf("Dragon@11", "Dragon@12", "Dragon@13")));
}

TEST(Planning, DoesNotFillOneGapTwice) {
  Directed world({.director = "gap: 1min", .metrics = scaled, .events = "Dragon: {chaos: {Hostile: 60}}"});
  world.calm();
  world.hold(R"("Hostile":17)");
  world.hold(R"("Hostile":28)");
  EXPECT_THAT(world.log(), ElementsAre("Dragon@0"));
}

TEST(Planning, PrefersTheEventThatDoesNoHarmOutsideTheGoal) {
  for (int seed = 1; seed <= 10; ++seed) {
    Directed world({.director = "",
                    .metrics = scaled,
                    .events = "Ghosts: {chaos: {Hostile: 60}}, Ghouls: {chaos: {Hostile: 60, Medical: 60}}"},
                   seed);
    world.calm();
    EXPECT_THAT(world.log(), ElementsAre("Ghosts@0"));
  }
}

TEST(Planning, LeavesAMetricAloneUnderItsCeiling) {
  Directed world({.director = "",
                  .metrics = scaled,
                  .events = "Rats: {chaos: {Hostile: 10}}, Guards: {chaos: {Hostile: -10}}",
                  .beats = "Attack: {goal: {Hostile: {at_most: 60}}}"});
  world.hold(R"("Hostile":30)", 10);
  EXPECT_THAT(world.log(), IsEmpty());
}

TEST(Planning, VarietyKeepsRoundsFromOpeningAlike) {
  const auto openers = [](const char* director) {
    std::set<std::string> seen;
    for (int seed = 1; seed <= 20; ++seed) {
      Directed world({.director = director,
                      .metrics = scaled,
                      .events = "A: {chaos: {Hostile: 60}}, B: {chaos: {Hostile: 61}}, C: {chaos: {Hostile: 62}}"},
                     seed);
      world.calm();
      seen.insert(world.log().at(0));
    }
    return seen.size();
  };
  EXPECT_EQ(openers("variety: false"), 1);
  EXPECT_GT(openers(""), 1);
}

TEST(Planning, VarietyNeverOpensWithHarmThatNoBeatWants) {
  for (int seed = 1; seed <= 20; ++seed) {
    Directed world({.director = "variety: 100",
                    .metrics = scaled,
                    .events = "Rats: {chaos: {Hostile: 60}}, Plague: {chaos: {Hostile: 60, Medical: 400}}"},
                   seed);
    world.calm(2);
    EXPECT_THAT(world.log(), Not(Contains(StartsWith("Plague"))));
  }
}

TEST(Planning, AnEventThatFewBeatsAllowComesInManyRoundsButOnlyWhereTheGoalWantsIt) {
  const auto rounds_with_a_dragon = [](const char* director, const char* climax) {
    int rounds = 0;
    for (int seed = 1; seed <= 12; ++seed) {
      Directed world(
          {.director = tumult::join("gap: 1min, stand_in: {luck: 0}, ", director),
           .metrics = scaled,
           .events = "Rats: {chaos: {Hostile: 30}}, Dragon: {chaos: {Hostile: 60, Medical: 40}, tags: [deadly]}",
           .beats = tumult::join("Calm: {goal: {Hostile: 30}, lasts: 10min, forbid: [deadly]},"
                                 "Unease: {goal: {Hostile: 40}, lasts: 10min, forbid: [deadly]},"
                                 "Climax: {lasts: open, goal: {Hostile: ",
                                 climax, "}}"),
           .story = "stories: {Raid: [Calm, Unease, Climax]}"},
          seed);
      world.step(28);
      rounds += Value(world.log(), Contains(StartsWith("Dragon"))) ? 1 : 0;
    }
    return rounds;
  };
  EXPECT_LE(rounds_with_a_dragon("variety: false", "100"), 2);
  EXPECT_GE(rounds_with_a_dragon("", "100"), 7);
  EXPECT_EQ(rounds_with_a_dragon("", "{at_most: 200}"), 0);
}

TEST(Planning, LeavesRoomForAFollowUpThatIsSoonDue) {
  const auto sent = [](const char* then) {
    Directed world(
        {.director = "gap: 1min, variety: false",
         .metrics = scaled,
         .events = tumult::join("Omen: {weight: 0", then,
                                "}, Dragon: {weight: 0, chaos: {Hostile: 100}}, Rats: {chaos: {Hostile: 60}}")});
    world.call("director.force", R"({"event":"Omen"})");
    world.calm(3);
    return world.log();
  };
  EXPECT_THAT(sent(""), Contains(StartsWith("Rats")));
  EXPECT_THAT(sent(", then: {event: Dragon, after: 2min}"), ElementsAre("Omen@0", "Dragon@2"));
}

TEST(Learning, ExpectsAnUntriedEventToArriveAsTheGamesOthersHave) {
  const auto rats_after = [](const Lesson& lesson) {
    const Directed world({.director = "measure_only: true",
                          .metrics = scaled,
                          .events = "Spiders: {chaos: {Hostile: 40}}, Rats: {chaos: {Hostile: 40}}"});
    lesson.teach(world);
    world.call("director.new_round");
    world.calm();
    world.call("event.started", R"({"event":"Rats"})");
    world.calm(2);
    return world.call("director.learned")["events"]["Rats"]["chaos"]["Hostile"].number();
  };
  EXPECT_LT(rats_after({.hostile = 5}), 0.75 * rats_after({.hostile = 60}));
}

TEST(PacingFigures, BeatsGreedyAtOnceAndByFarOnceItHasLearnedInGamesOfManyShapes) {
  const std::vector<made_up::Shape> shapes{{},
                                           {.metrics = 3, .events = 9},
                                           {.latest = 8, .slowest = 8},
                                           {.misjudged = 0.8},
                                           {.noise = 0.12},
                                           {.wild = 0.03},
                                           {.feeding = 0.03},
                                           {.finite = true},
                                           {.passing = true},
                                           {.parties = 0.5, .compounding = true}};
  double first_ratios = 0;
  unsigned seed = 100;
  for (const made_up::Shape& shape : shapes) {
    const auto planner = made_up::errors(shape, ++seed, 7);
    const auto greedy = made_up::errors(shape, seed, 7, "policy: greedy, learn: false,");
    first_ratios += planner[0] / greedy[0];
    EXPECT_LT(1.5 * std::accumulate(planner.begin() + 3, planner.end(), 0.0),
              std::accumulate(greedy.begin() + 3, greedy.end(), 0.0))
        << "seed " << seed;
  }
  EXPECT_LT(first_ratios / static_cast<double>(shapes.size()), 0.8);
}

}  // namespace
