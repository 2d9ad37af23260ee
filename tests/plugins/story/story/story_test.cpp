// Beats, stories and modes.
#include "support/directed.hpp"

namespace {

using support::Directed;
using namespace testing;

constexpr const char* in_turn = "stories: {Raid: [A, B]}";
constexpr const char* brief_beats = "A: {lasts: 1min}, B: {lasts: 1min}, C: {lasts: 1min}";

std::string latest_goal(Directed& world) {
  return tumult::Json().value(world.records("director.measurement").back()["goal"]).text();
}

TEST(Beats, FollowEachOtherAndTheStoryBeginsAgain) {
  Directed world({.beats = "A: {lasts: 2min}, B: {lasts: 3min}", .story = "stories: {Raid: [A, A, B]}"});
  world.calm(8);
  EXPECT_THAT(world.beats(), ElementsAre("A@0", "A@2", "B@4", "A@7"));
}

TEST(Beats, EndWhenAnyMetricIsWorseOrAllAreBetter) {
  Directed world(
      {.beats = "A: {end_if_any_worse: {Hostile: 10, Medical: 10}}, B: {end_if_all_better: {Hostile: 5, Medical: 5}}",
       .story = in_turn});
  world.hold(R"("Hostile":10,"Medical":10)", 2);
  world.hold(R"("Hostile":0,"Medical":11)", 2);
  world.hold(R"("Medical":4)");
  EXPECT_THAT(world.beats(), ElementsAre("A@0", "B@2", "A@4"));
}

TEST(Beats, DoNotEndEarlyBeforeTheirLeastLength) {
  Directed world(
      {.beats = "A: {lasts: open, at_least: 3min, end_if: Hostile == 0}, B: {lasts: open}", .story = in_turn});
  world.calm(30);
  EXPECT_THAT(world.beats(), ElementsAre("A@0", "B@3"));
}

TEST(Beats, BranchWithinTheStoryOrOutOfItAndBack) {
  Directed world({.beats = "A: {lasts: 1min, next: [{beat: Aid, if: Medical > 5}, {beat: C, if: Hostile > 5}]},"
                           "B: {lasts: 1min}, C: {lasts: 1min}, Aid: {lasts: 1min}",
                  .story = "stories: {Raid: [A, B, C]}"});
  world.hold(R"("Medical":9)", 4);
  world.hold(R"("Medical":0,"Hostile":9)", 3);
  EXPECT_THAT(world.beats(), ElementsAre("A@0", "Aid@1", "B@2", "C@3", "A@4", "C@5", "A@6"));
}

TEST(Beats, AllowAndForbidTags) {
  Directed world({.director = "policy: random, gap: 0s",
                  .events = "Rats: {tags: [beast]}, Dragon: {tags: [beast, big]}, Leak: {}",
                  .beats = "A: {lasts: 20min, allow: [beast], forbid: [big]}, B: {quiet: true}",
                  .story = in_turn});
  world.calm(25);
  EXPECT_THAT(world.log(), AllOf(SizeIs(20), Each(StartsWith("Rats"))));
}

TEST(Goals, MayBeBandsCeilingsAndExpressions) {
  Directed world(
      {.beats = "Attack: {goal: {Hostile: [players, 10 + round_time / 1min], Medical: {at_most: 2 * players}}}"});
  world.call("director.measure", R"({"players":4})");
  world.calm(3);
  EXPECT_EQ(latest_goal(world), R"({"Hostile":[4,12],"Medical":[null,8]})");
}

TEST(Stories, AreDrawnByWeightAmongThoseThatFit) {
  Directed world({.beats = brief_beats,
                  .story =
                      "stories: {Often: {beats: [A], weight: 3}, Seldom: [B], Crowded: {beats: [C], min_players: 9},"
                      "Late: {beats: [C], if: round_time > 1d}}"});
  world.calm(400);
  EXPECT_THAT(world.beats(),
              AllOf(Contains(StartsWith("A")).Times(AllOf(Gt(270), Lt(330))), Not(Contains(StartsWith("C")))));
}

TEST(Modes, CanBeSetSwitchedAndChosenForARound) {
  Directed world({.director = "mode: Calm",
                  .beats = "A: {}, B: {}, C: {}",
                  .story = "stories: {Nap: [A], War: [B], Odd: [C]}, modes: {Calm: [Nap], Combat: [War]}"});
  world.calm(2);
  world.call("director.switch", R"({"mode":"Combat"})");
  world.calm();
  world.call("director.switch", R"({"story":"Odd"})");
  world.calm(6);
  world.call("director.new_round", R"({"mode":"Calm"})");
  world.calm();
  EXPECT_THAT(world.log("story.beat", "story"), ElementsAre("Nap@0", "War@2", "Odd@3", "War@8", "Nap@9"));
  EXPECT_THAT(world.refused("director.switch", R"({"mode":"Clam"})"), HasSubstr("Calm"));
}

TEST(Patches, ASaveKeepsItsBeatWhenOneIsAddedBeforeIt) {
  const Directed old({.beats = brief_beats, .story = "stories: {Raid: [A, B, A]}"});
  old.calm(2);
  Directed patched({.beats = brief_beats, .story = "stories: {Raid: [C, A, B, C]}"});
  patched.load(old.save());
  patched.calm();
  EXPECT_THAT(patched.beats(), ElementsAre("C@2"));
}

TEST(Patches, AStoryGoesOnWithItsNextBeatWhenItsDetourIsRemoved) {
  const Directed old({.beats = "A: {lasts: 1min, next: [{beat: Aid}]}, Aid: {lasts: 9min}, B: {}, C: {}",
                      .story = "stories: {Raid: [A, B, C]}"});
  old.calm(2);
  for (const char* beats : {"[A, B, C]", "[C, A, B]", "[B, C]"}) {
    Directed patched({.beats = brief_beats, .story = tumult::join("stories: {Raid: ", beats, "}")});
    patched.load(old.save());
    patched.calm();
    EXPECT_THAT(patched.beats(), ElementsAre("B@2")) << beats;
  }
}

TEST(Plugins, OneReplacesTheStockStory) {
  Directed world({.beats = "", .story = "", .plugins = "tide: {}"});
  world.calm(11);
  EXPECT_THAT(world.beats(), ElementsAre("Flood@0", "Ebb@5", "Flood@10"));
}

TEST(Plugins, OneAddsItsGoalsToTheStockStory) {
  Directed world({.plugins = "tide: {}"});
  world.calm();
  EXPECT_EQ(latest_goal(world), R"({"Hostile":60,"Medical":100})");
  EXPECT_THAT(support::errors_of({.plugins = "tide: {metric: Medic}"}), HasSubstr("Medical"));
}

TEST(Check, NamesWhatIsWrongWithAStory) {
  EXPECT_THAT(support::errors_of({.story = "stories: {Raid: [Atack]}"}), HasSubstr("Attack"));
  EXPECT_THAT(support::errors_of({.story = "stories: {Raid: []}"}), HasSubstr("at least one beat"));
  EXPECT_THAT(support::errors_of({.story = "stories: {Raid: [Attack]}, modes: {Calm: [Rad]}"}), HasSubstr("Raid"));
  EXPECT_THAT(support::errors_of({.beats = "Attack: {goal: {Hostile: [9, 1]}}"}), HasSubstr("above its high"));
  EXPECT_THAT(support::errors_of({.beats = "Attack: {goal: {Hostile: [1, 2, 3]}}"}), HasSubstr("[low, high]"));
  EXPECT_THAT(support::errors_of({.beats = "Attack: {next: [{beat: Peace}]}"}), HasSubstr("Peace"));
}

}  // namespace
