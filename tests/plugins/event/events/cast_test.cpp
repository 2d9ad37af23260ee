// Roles and follow-ups.
#include "support/directed.hpp"

namespace {

using support::Directed;
using support::Direction;
using namespace testing;

constexpr const char* village =
    "queries: {}, tables: {globals: {w: {x: 0}}, tables: {folk: {columns: {name: symbol, temper: 0, grudge: 0},"
    "rows: [{name: Ann, temper: 9}, {name: Bo, temper: 5}, {name: Cy, temper: 1}]}}}";
constexpr const char* rivals =
    "roles: {one: {rows: folk, score: candidate.temper}, other: {rows: folk, if: [candidate != one, candidate.temper > "
    "2], score: candidate.temper}},"
    "start: one.grudge += 1; other.grudge += 2";

Direction feuding(const std::string& feud, const std::string& more = "") {
  return {.director = "policy: random, gap: 0s",
          .events = tumult::join("Feud: {max_occurrences: 1, ", rivals, ", ", feud, "}, ", more),
          .plugins = village};
}

std::vector<float> grudges(const Directed& world) {
  const auto all = world.column<float>("folk", "grudge").read().all();
  return {all.begin(), all.end()};
}

TEST(Roles, AreFilledInOrderAndNamedInRecordsAndEffects) {
  Directed world(feuding(""));
  world.calm();
  const auto cast = world.records("event.start").at(0)["cast"];
  EXPECT_EQ(cast["one"].id(), world.named("folk", "Ann"));
  EXPECT_EQ(cast["other"].id(), world.named("folk", "Bo"));
  EXPECT_THAT(grudges(world), ElementsAre(1, 2, 0));
}

TEST(Roles, ACastThatContentGivesIsCheckedAtLoad) {
  const auto errors = [](const char* command, const char* cast) {
    return tumult::testing::errors_of(tumult::join(feuding("").text(), "timeline: [{at: 1h, do: ", command,
                                                   ", with: {event: Feud, cast: {", cast, "}}}]"));
  };
  for (const char* command : {"director.force", "event.started"}) {
    EXPECT_EQ(errors(command, "one: Cy"), "");
    EXPECT_THAT(errors(command, "one: Zebedee"), AllOf(HasSubstr(":7:"), HasSubstr("`Zebedee`"), HasSubstr("`folk`")));
    EXPECT_THAT(errors(command, "othre: Cy"), HasSubstr("did you mean `other`"));
  }
}

TEST(Roles, KeepTheirCastWhenARowOfTheSameNameIsRenamed) {
  const auto feud = [](const char* farm) {
    Direction direction = feuding("duration: 3min, end: one.grudge += 10");
    direction.plugins.insert(direction.plugins.size() - 2,
                             tumult::join(", farms: {columns: {name: text}, rows: [{name: ", farm, "}]}"));
    return direction;
  };
  const Directed before(feud("one"));
  before.calm();
  const tumult::testing::Stage world(feud("first").text() + "renamed: {names: {one: first}}");
  world.load(before.save());
  world.step(5);
  EXPECT_EQ(world.get<float>("folk", "grudge", world.named("folk", "Ann")), 11);
}

/// Ann and the Mill have the same id.
Direction among_farms(const std::string& events, const char* farms = "farms") {
  Direction direction{.director = "policy: random, gap: 0s", .events = events, .plugins = village};
  direction.plugins.insert(
      direction.plugins.size() - 2,
      tumult::join(", ", farms, ": {columns: {name: text, grudge: 0}, rows: [{name: Mill}, {name: Barn}]}"));
  return direction;
}

std::string blight(const char* table, const char* times) {
  return tumult::join("Blight: {max_occurrences: 1, ", times, ", roles: {one: {rows: ", table,
                      ", if: candidate.name == 'Ann' or candidate.name == 'Mill'}}, end: one.grudge += 1}");
}

TEST(Roles, ThatAPatchGivesAnotherTableAreNotFilledByTheRowOfTheSameId) {
  for (const auto& [times, told] : {std::pair("duration: 3min", "goes on without"), {"warning: 3min", "called off"}}) {
    const Directed before(among_farms(blight("folk", times)));
    before.calm();
    ASSERT_EQ(before.named("folk", "Ann"), before.named("farms", "Mill"));
    Directed world(among_farms(blight("farms", times)));
    world.load(before.save());
    EXPECT_THAT(tumult::Json().value(world.records("state.load").at(0)).text(), HasSubstr(told));
    world.calm(2);
    world.step();
    EXPECT_EQ(world.get<float>("farms", "grudge", world.named("farms", "Mill")), 0);
  }
}

TEST(Roles, KeepTheirCastWhenItsTableIsRenamed) {
  const Directed before(among_farms(blight("farms", "duration: 3min")));
  before.calm();
  const tumult::testing::Stage world(among_farms(blight("holdings", "duration: 3min"), "holdings").text() +
                                     "renamed: {tables: {farms: holdings}}");
  world.load(before.save());
  world.step(5);
  EXPECT_EQ(world.get<float>("holdings", "grudge", world.named("holdings", "Mill")), 1);
}

TEST(FollowUps, FillARoleOfTheSameNameAndAnotherTableByTheirOwnQuery) {
  Directed world(among_farms(
      blight("folk", "then: {event: Fire}") +
      ", Fire: {weight: 0, roles: {one: {rows: farms, if: candidate.name == 'Barn'}}, start: one.grudge = 5}"));
  world.calm(5);
  EXPECT_EQ(world.get<float>("farms", "grudge", world.named("farms", "Mill")), 0);
  EXPECT_EQ(world.get<float>("farms", "grudge", world.named("farms", "Barn")), 5);
}

TEST(Roles, AnEarlierRoleTriesItsNextPickWhenALaterOneFindsNothing) {
  const auto bullying = [](const char* count) {
    Directed world(
        {.director = "policy: random",
         .events = tumult::join("Bullying: {roles: {victim: {rows: folk, score: candidate.temper, count: ", count,
                                "}, bully: {rows: folk, if: candidate.temper > victim.temper}},"
                                "start: victim.grudge += 1; bully.grudge += 2}"),
         .plugins = village});
    world.calm();
    return grudges(world);
  };
  EXPECT_THAT(bullying("1"), ElementsAre(0, 0, 0));
  EXPECT_THAT(bullying("3"), ElementsAre(2, 1, 0));
}

TEST(Roles, WithNoCastTheEventIsRefusedUnlessACommandGivesOne) {
  Directed world(feuding(""));
  world.set("folk", "temper", world.named("folk", "Bo"), 0.0F);
  world.calm();
  EXPECT_EQ(world.call("director.why_not", R"({"event":"Feud"})")["reason"].text(), "cast");
  EXPECT_THAT(world.refused("director.force", R"({"event":"Feud"})"), HasSubstr("`other` cannot be filled"));
  EXPECT_THAT(world.refused("director.force", R"({"event":"Feud","cast":{"othr":"Cy"}})"), HasSubstr("other"));
  EXPECT_THAT(world.refused("director.force", R"({"event":"Feud","cast":{"other":"Di"}})"), HasSubstr("Di"));
  world.call("director.force", R"({"event":"Feud","cast":{"other":"Cy"}})");
  world.calm();
  EXPECT_THAT(grudges(world), ElementsAre(1, 0, 2));
}

TEST(Roles, MayBePoints) {
  Directed world({.events = "Drop: {weight: 0, start: w.x = spot.x, roles: {spot: {ring: {radius: 4, points: 4}, "
                            "around: 'vec(10, 0, 0)', score: candidate.x}}}",
                  .plugins = village});
  world.call("director.force", R"({"event":"Drop"})");
  world.step();
  EXPECT_GT(world.get<double>("w", "x"), 12);
  world.call("director.force", R"({"event":"Drop","cast":{"spot":[3,4]}})");
  world.step();
  EXPECT_EQ(tumult::Json().value(world.records("event.start").back()["cast"]).text(), R"({"spot":[3,4,0]})");
}

void remove_bo(const Directed& world) {
  world.call("world.remove",
             tumult::join(R"({"table":"folk","ids":[)", tumult::Json().value(world.named("folk", "Bo")).text(), "]}"));
}

TEST(Roles, AnEventThatLosesOneOfItsCastDuringItsWarningIsCalledOff) {
  Directed world(feuding("warning: 2min"));
  world.calm();
  remove_bo(world);
  world.calm(3);
  EXPECT_THAT(world.log("event.cancel", "reason"), ElementsAre("cast@2"));
}

TEST(FollowUps, ComeAfterTheirDelayWithTheSameCastEvenAcrossASave) {
  const Direction direction =
      feuding("duration: 2min, then: {event: Peace, after: 3min}", "Peace: {start: one.grudge = 7}");
  const Directed before(direction);
  before.calm(3);
  before.set("folk", "temper", before.named("folk", "Cy"), 99.0F);
  Directed world(direction);
  world.load(before.save());
  world.calm(20);
  EXPECT_THAT(world.log(), ElementsAre("Peace@5"));
  EXPECT_THAT(grudges(world), ElementsAre(7, 2, 0));
}

TEST(FollowUps, WaitForABeatThatAllowsThemOrLapse) {
  for (const auto& [within, starts] : {std::pair("open", 2), std::pair("3min", 1)}) {
    Direction direction =
        feuding(tumult::join("then: {event: Peace, within: ", within, "}"), "Peace: {weight: 0, tags: [kind]}");
    direction.beats = "A: {lasts: 8min, forbid: [kind]}, B: {lasts: open}";
    direction.story = "stories: {Raid: [A, B]}";
    Directed world(direction);
    world.calm(12);
    EXPECT_THAT(world.log(), SizeIs(starts));
    EXPECT_THAT(world.log().back(), AnyOf("Feud@0", "Peace@8"));
    EXPECT_THAT(world.records("event.lapse"), SizeIs(2 - starts));
  }
}

TEST(FollowUps, GoWithTheirCastTheirCauseOrTheRound) {
  for (int loss = 0; loss < 3; ++loss) {
    Directed world(feuding("then: [{event: Peace, after: 3min}]", "Peace: {}"));
    world.calm();
    if (loss == 0) remove_bo(world);
    if (loss == 1) world.call("event.failed", world.latest("event.start"));
    if (loss == 2) world.call("director.new_round");
    world.calm(3);
    EXPECT_THAT(world.log(), Not(Contains(StartsWith("Peace")))) << loss;
  }
  EXPECT_THAT(support::errors_of(feuding("then: {event: Peice}", "Peace: {}")), HasSubstr("Peace"));
}

TEST(FollowUps, ThatAPatchLeavesWithoutARoleLapseAndBlockNoOthers) {
  const auto feud = [](const char* role) {
    return Direction{.director = "policy: random, gap: 0s",
                     .events = tumult::join("Feud: {cooldown: 10min, roles: {", role,
                                            ": {rows: folk}}, then: {event: Peace, after: 3min}}, Peace: {weight: 0}"),
                     .plugins = village};
  };
  const Directed before(feud("one"));
  before.calm(2);
  Directed world(feud("diva"));
  world.load(before.save());
  EXPECT_THAT(tumult::Json().value(world.records("state.load").at(0)).text(), HasSubstr("its cause had no `diva`"));
  world.calm(15);
  EXPECT_THAT(world.records("event.lapse"), SizeIs(1));
  EXPECT_THAT(world.log(), ElementsAre("Feud@10", "Peace@13"));
}

TEST(FollowUps, ThatAreWaitingFollowAPatchOfTheirDelay) {
  const auto feud = [](const char* after) {
    return feuding(tumult::join("then: {event: Peace, after: ", after, "}"), "Peace: {weight: 0}");
  };
  const Directed before(feud("10min"));
  before.calm(3);
  for (const auto& [after, start] : {std::pair("1min", "Peace@3"), {"5min", "Peace@5"}, {"15min", "Peace@15"}}) {
    Directed world(feud(after));
    world.load(before.save());
    world.calm(20);
    EXPECT_THAT(world.log(), ElementsAre(start));
  }
}

TEST(FollowUps, AndCastsGoOnFromASaveThatLacksTheirTablesAndCauses) {
  const Direction direction = feuding("duration: 3min, end: one.grudge += 10, then: {event: Peace, after: 3min}",
                                      "Peace: {start: one.grudge += 100}");
  for (const int minutes : {2, 5}) {
    const Directed before(direction);
    before.calm(minutes);
    const tumult::testing::Stage world(direction.text() + R"(renamed: {columns: {occurrences.events.cast_tables: "",
        events.follow_ups.events.cast_tables: "", events.follow_ups.events.asker: ""}})");
    world.load(before.save());
    for (int minute = 0; minute < 8; ++minute) {
      world.call("director.measure", R"({"chaos":{"Hostile":0}})");
      world.step();
    }
    EXPECT_EQ(world.get<float>("folk", "grudge", world.named("folk", "Ann")), 111) << minutes;
  }
}

TEST(FollowUps, ThatAPatchNoLongerAsksForLapse) {
  const Directed before(feuding("then: {event: Peace, after: 10min}", "Peace: {weight: 0}"));
  before.calm(2);
  Directed world(feuding("duration: 0s", "Peace: {weight: 0}"));
  world.load(before.save());
  EXPECT_THAT(tumult::Json().value(world.records("state.load").at(0)).text(), HasSubstr("no longer asked for"));
  world.calm(15);
  EXPECT_THAT(world.records("event.lapse"), SizeIs(1));
  EXPECT_THAT(world.log(), IsEmpty());
}

TEST(FollowUps, OfAnEventThatAPatchRemovesAreInTheLoadsReport) {
  const Directed before(feuding("then: {event: Peace, after: 10min}", "Peace: {}"));
  before.calm(2);
  Directed world(feuding("duration: 0s", "Truce: {weight: 0}"));
  world.load(before.save());
  EXPECT_THAT(tumult::Json().value(world.records("state.load").at(0)).text(),
              HasSubstr("`Peace` is gone, so it will not follow"));
  world.calm();
  EXPECT_THAT(world.records("event.lapse"), SizeIs(1));
}

}  // namespace
