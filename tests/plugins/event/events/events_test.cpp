// Events' gates, their lives, and what a game can say of them.
#include <set>

#include "support/directed.hpp"
#include "support/scratch.hpp"

namespace {

using support::Directed;
using support::Direction;
using namespace testing;

/// A director that sends Rats in every minute that it may.
Direction eager(const std::string& rats, const std::string& plugins = "") {
  return {.director = "policy: random, gap: 0s", .events = "Rats: {" + rats + "}", .plugins = plugins};
}

std::vector<std::string> starts_within(int minutes, const std::string& rats) {
  Directed world(eager(rats));
  world.calm(minutes);
  return world.log();
}

TEST(Gates, TimeAndCountHoldAnEventBack) {
  EXPECT_THAT(starts_within(9, "earliest: 2min, cooldown: 3min"), ElementsAre("Rats@2", "Rats@5", "Rats@8"));
  EXPECT_THAT(starts_within(200, "max_occurrences: 70"), SizeIs(70));
  EXPECT_THAT(starts_within(5, "duration: 3min"), ElementsAre("Rats@0", "Rats@3"));
  EXPECT_THAT(starts_within(2, "duration: 3min, overlaps: true"), ElementsAre("Rats@0", "Rats@1"));
  EXPECT_THAT(starts_within(4, "if: round_time > 2min and Hostile < 1"), ElementsAre("Rats@3"));
}

TEST(Gates, ACooldownOutlastsAnyNumberOfOtherEvents) {
  Directed world(
      {.director = "policy: random, gap: 0s", .events = "Rats: {}, Dragon: {cooldown: 100min, weight: 1e9}"});
  world.calm(150);
  EXPECT_THAT(world.log(), AllOf(Contains(StartsWith("Dragon")).Times(2), Contains("Dragon@100")));
}

TEST(Gates, PlayersMustBeWithinBounds) {
  Directed world(eager("min_players: 10, max_players: 20"));
  for (const char* players : {"9", "10", "20", "21"}) {
    world.call("director.measure", tumult::join(R"({"players":)", players, "}"));
    world.calm();
  }
  EXPECT_THAT(world.log(), ElementsAre("Rats@1", "Rats@2"));
  EXPECT_EQ(world.why_not("Rats"), "there are too many players: 21, and it allows 20");
}

TEST(Gates, ARefusalHasAReasonThatAProgramCanRead) {
  const Directed world({.events = "Rats: {if: Hostile > 5}, Bats: {earliest: 1h}"});
  world.calm();
  const auto rats = world.call("director.why_not", R"({"event":"Rats"})");
  const auto bats = world.call("director.why_not", R"({"event":"Bats"})");
  EXPECT_EQ(rats["reason"].text(), "if");
  EXPECT_THAT(std::string(rats["refused"].text()), AllOf(HasSubstr("`Hostile > 5`"), HasSubstr("`Hostile` is 0")));
  EXPECT_FALSE(rats["possible"].flag());
  EXPECT_EQ(bats["reason"].text(), "too_early");
  EXPECT_TRUE(bats["possible"].flag());
}

TEST(Occurrences, AreWarnedOfStartedAndEndedUnderOneId) {
  Directed world(eager("warning: 2min, duration: 3min, max_occurrences: 1"));
  world.calm(9);
  EXPECT_THAT(world.log("event.", "topic"), ElementsAre("event.warn@0", "event.start@2", "event.end@5"));
  EXPECT_EQ(world.latest("event.warn"), world.latest("event.end"));
  EXPECT_EQ(world.table("occurrences").rows(), 0);
}

TEST(Occurrences, RunTheirEffectsWithTheirSize) {
  const Directed world(
      eager("max_occurrences: 1, duration: 3min, size: 5, start: {spawn: rats, count: size},"
            "tick: log.bites += 1, end: {remove: rats, count: 2}",
            "tables: {globals: {log: {bites: 0}}, tables: {rats: {}}}"));
  world.calm();
  EXPECT_EQ(world.table("rats").rows(), 5);
  world.calm(9);
  EXPECT_EQ(world.table("rats").rows(), 3);
  EXPECT_EQ(world.get<double>("log", "bites"), 3);
}

TEST(Occurrences, FillInTheirText) {
  Directed world(eager("size: 3, text: '{size} rats bite {w.who}'",
                       "tables: {globals: {w: {who: {type: symbol, initial: Edda}}}}"));
  world.calm();
  EXPECT_THAT(world.log("event.start", "text"), ElementsAre("Rats: 3 rats bite Edda@0"));
  EXPECT_THAT(world.log("event.start", "text_id"), ElementsAre("event.Rats@0"));
}

TEST(Commands, ForceIgnoresEveryGate) {
  Directed world(eager("weight: 0, earliest: 1h, warning: 1min"));
  world.call("director.force", R"({"event":"Rats"})");
  world.call("director.force", R"({"event":"Rats","warning":false,"size":3})");
  world.step(2);
  EXPECT_THAT(world.log("event.start", "size"), ElementsAre("3@0", "1@1"));
  EXPECT_THAT(world.refused("director.force", R"({"event":"Rat"})"), HasSubstr("Rats"));
}

TEST(Commands, AVetoWorksOnlyWithinTheWarningAndKeepsTheEventAwayAWhile) {
  Directed world(eager("warning: 2min, duration: open, max_occurrences: 1"));
  world.calm();
  world.call("director.veto", world.latest("event.warn"));
  world.calm(13);
  EXPECT_THAT(world.log("event.", "topic"),
              ElementsAre("event.warn@0", "event.cancel@1", "event.warn@11", "event.start@13"));
  EXPECT_THAT(world.refused("director.veto", world.latest("event.warn")), HasSubstr("cannot be vetoed"));
}

TEST(Commands, AVetoGivesBackTheCostAndCountHoweverManyEventsStartedDuringTheWarning) {
  Directed world({.director = "policy: random, gap: 0s, budget: {income: 0, start: 100}",
                  .events = "Dragon: {cost: 100, warning: 2h, max_occurrences: 1}, Rats: {weight: 0, cost: 0}"});
  world.calm();
  const std::string dragon = world.latest("event.warn");
  for (int sent = 0; sent < 40; ++sent) {
    world.call("director.force", R"({"event":"Rats"})");
    world.calm();
  }
  EXPECT_EQ(world.get<double>("directors", "credits"), 0);
  world.call("director.veto", R"({"for":"0s",)" + dragon.substr(1));
  EXPECT_EQ(world.get<double>("directors", "credits"), 100);
  world.calm(2);
  EXPECT_THAT(world.log("event.warn"), ElementsAre("Dragon@0", StartsWith("Dragon")));
}

TEST(Commands, AVetoGivesBackTheCostCountAndCooldownHoweverManyOthersAreWaiting) {
  Directed world({.director = "policy: random, gap: 0s, budget: {income: 0, start: 100}",
                  .events = "Dragon: {cost: 100, warning: 1h, max_occurrences: 1, cooldown: 9h},"
                            "Rats: {weight: 0, warning: 2h, overlaps: true}"});
  world.calm();
  const auto veto = [&](const std::string& id) { world.call("director.veto", R"({"for":"0s",)" + id.substr(1)); };
  const std::string chosen = world.latest("event.warn");
  std::string forced;
  for (int sent = 0; sent < 80; ++sent) {
    world.call("director.force", sent == 40 ? R"({"event":"Dragon"})" : R"({"event":"Rats"})");
    if (sent != 40) continue;
    world.calm();
    forced = world.latest("event.warn");
  }
  veto(chosen);
  EXPECT_EQ(world.get<double>("directors", "credits"), 100);
  EXPECT_EQ(world.call("director.why_not", R"({"event":"Dragon"})")["reason"].text(), "max_occurrences");
  veto(forced);
  EXPECT_FALSE(world.call("director.why_not", R"({"event":"Dragon"})")["reason"]);
}

TEST(Commands, EachOfManyWaitingEventsCountsOnceBeforeAndAfterItsStart) {
  for (const int most : {40, 41}) {
    Directed world(
        {.director = "policy: random, measure_only: true",
         .events = tumult::join("Rats: {warning: 3min, overlaps: true, max_occurrences: ", std::to_string(most), "}")});
    for (int sent = 0; sent < 40; ++sent) world.call("director.force", R"({"event":"Rats"})");
    for (int minute = 0; minute < 6; ++minute) {
      world.calm();
      const auto answer = world.call("director.why_not", R"({"event":"Rats"})");
      EXPECT_EQ(answer["reason"].text() == "max_occurrences", most == 40) << minute;
    }
    EXPECT_EQ(world.log("event.start").size(), 40);
  }
}

TEST(Commands, AFailureGivesBackTheCooldownGapAndCountExactlyOnce) {
  Directed world({.director = "policy: random, gap: 5min", .events = "Rats: {cooldown: 1h, max_occurrences: 1}"});
  world.calm();
  const std::string first = world.latest("event.start");
  world.call("event.failed", R"({"for":"0s",)" + first.substr(1));
  world.calm();
  EXPECT_THAT(world.refused("event.failed", first), HasSubstr("already"));
  world.calm(90);
  EXPECT_THAT(world.log(), ElementsAre("Rats@0", "Rats@1"));
  EXPECT_EQ(world.outcomes()["events"].number(), 1);
}

TEST(Commands, AnEventThatFailsStaysAwayForLongerEachTime) {
  Directed world(eager("start: {command: event.failed, with: {id: =self}}"));
  world.calm(30);
  EXPECT_THAT(world.log(), ElementsAre("Rats@0", "Rats@3", "Rats@9", "Rats@21"));
  EXPECT_EQ(world.call("director.why_not", R"({"event":"Rats"})")["reason"].text(), "failed");
}

TEST(Gates, OneThatClosesDuringTheWarningCallsTheEventOff) {
  Directed world(eager("warning: 2min, if: Hostile < 5"));
  world.calm();
  world.hold(R"("Hostile":9)", 4);
  EXPECT_THAT(world.log("event.", "topic"), ElementsAre("event.warn@0", "event.cancel@2"));
  EXPECT_THAT(world.log("event.cancel", "reason"), ElementsAre("if@2"));
}

TEST(Gates, AreNotClosedByTheChoiceItselfNorDrawnAgain) {
  for (const char* condition : {"beat_events < 1", "count(occurrences) == 0", "chance(0.5)"}) {
    Directed world(eager(tumult::join("warning: 1min, if: ", condition)));
    world.calm(40);
    EXPECT_THAT(world.log(), Not(IsEmpty())) << condition;
    EXPECT_THAT(world.log("event.cancel"), IsEmpty()) << condition;
  }
}

TEST(Gates, ABeatThatBeginsDuringTheWarningMayCallTheEventOff) {
  Direction direction = eager("warning: 3min");
  direction.beats = "Attack: {end_if_any_worse: {Hostile: 5}}, Rest: {quiet: true}";
  direction.story = "stories: {Raid: [Attack, Rest]}";
  Directed world(direction);
  world.calm();
  world.hold(R"("Hostile":9)", 3);
  EXPECT_THAT(world.log("event.cancel", "reason"), ElementsAre("beat@1"));
  EXPECT_THAT(world.log(), IsEmpty());
}

TEST(Occurrences, DrawTheirWarningAndDurationFromRanges) {
  Directed world(eager("warning: [1min, 3min], duration: [2min, 4min]"));
  world.calm(200);
  std::set<double> warnings;
  std::set<double> durations;
  const auto starts = world.records("event.start");
  const auto ends = world.records("event.end");
  for (const auto warning : world.records("event.warn")) warnings.insert(warning["in"].number());
  for (std::size_t each = 0; each < ends.size(); ++each) {
    durations.insert(ends[each]["time"].number() - starts[each]["time"].number());
  }
  EXPECT_THAT(warnings, ElementsAre(60, 120, 180));
  EXPECT_THAT(durations, ElementsAre(120, 180, 240));
}

TEST(Commands, TheGameFinishesAnOpenEvent) {
  Directed world(eager("duration: open"));
  world.calm(5);
  const std::string first = world.latest("event.start");
  world.call("event.finished", first);
  world.calm();
  EXPECT_THAT(world.log("event.", "topic"), ElementsAre("event.start@0", "event.end@5", "event.start@5"));
  EXPECT_THAT(world.refused("event.finished", first), HasSubstr("not running"));
}

TEST(Commands, AnEventStartedByHandCountsButIsNotStartedAgain) {
  Directed world(eager("cooldown: 4min, start: log.starts += 1", "tables: {globals: {log: {starts: 0}}}"));
  world.call("event.started", R"({"event":"Rats"})");
  world.calm(5);
  EXPECT_THAT(world.log("event.", "topic"), ElementsAre("event.noted@0", "event.start@4", "event.end@4"));
  EXPECT_EQ(world.get<double>("log", "starts"), 1);
}

TEST(Sheets, GiveAnEventForEachRowBesideTheScenariosOwn) {
  const support::Scratch folder;
  const auto direction = [&](const std::string& sheet) {
    return Direction{.events = tumult::join("Ants: {weight: 0}, file: '", folder.write("events.csv", sheet), "'")};
  };
  Directed world(direction("Name;chaos.Hostile;Cooldown;Tags\nRats;10,5;;\nDragon;60;1h;[big, beast]\n"));
  world.calm(3);
  EXPECT_THAT(world.log(), ElementsAre("Dragon@0", "Rats@2"));
  const auto events = world.call("event.list");
  EXPECT_EQ(events.size(), 3);
  EXPECT_EQ(events["Rats"]["chaos"]["Hostile"].number(), 10.5);
  EXPECT_THAT(support::errors_of(direction("name,cooldown\nRats,soon\n")), HasSubstr("events.csv:2"));
  EXPECT_THAT(support::errors_of(direction("name,weight\nAnts,1\n")), HasSubstr("is also at"));
  EXPECT_THAT(support::errors_of({.events = "Rats: many"}), HasSubstr("needs a map"));
}

TEST(Plugins, ActEachTickWithRowsThatGoWithTheOccurrence) {
  Directed world(eager("max_occurrences: 1, duration: open, plugin: vines, with: {stops_after: 4min}", "vines: {}"));
  world.calm(3);
  EXPECT_EQ(world.table("vines").rows(), 3);
  world.calm(3);
  EXPECT_EQ(world.table("vines").rows(), 0);
  EXPECT_EQ(world.get<float>("garden", "ends"), 1);
  EXPECT_THAT(world.log("event.end"), ElementsAre("Rats@4"));
}

TEST(Plugins, MayDeclineOrFailWithoutSpendingTheCooldown) {
  Directed world(eager("cooldown: 1h, plugin: vines", "vines: {}"));
  world.set("garden", "frost", tumult::Id::none, true);
  world.set("garden", "barren", tumult::Id::none, true);
  world.calm();
  EXPECT_THAT(world.why_not("Rats"), HasSubstr("its plugin"));
  world.set("garden", "frost", tumult::Id::none, false);
  world.calm();
  world.set("garden", "barren", tumult::Id::none, false);
  world.calm(3);
  EXPECT_THAT(world.log("event.", "topic"), ElementsAre("event.cancel@1", "event.start@4", "event.end@4"));
  EXPECT_EQ(world.get<float>("garden", "ends"), 1);
}

TEST(Plugins, AndTheirSettingsAreCheckedAtLoad) {
  EXPECT_THAT(support::errors_of(eager("plugin: vine", "vines: {}")), HasSubstr("vines"));
  EXPECT_THAT(support::errors_of(eager("plugin: vines, with: {stop_after: 1s}", "vines: {}")),
              HasSubstr("stops_after"));
}

}  // namespace
