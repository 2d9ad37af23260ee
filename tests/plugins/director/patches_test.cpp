// A save goes on under content that has changed since.
#include "support/directed.hpp"

namespace {

using support::Directed;
using support::Direction;
using namespace testing;

const char* const lights = "tables: {globals: {w: {dark: 0}}}";

TEST(Patches, AnOccurrenceLastsAsLongAsItsEventNowSays) {
  const Directed old({.events = "Siege: {weight: 0, duration: open}, Fog: {weight: 0, duration: 3min}"});
  old.call("director.force", R"({"event":"Siege"})");
  old.call("director.force", R"({"event":"Fog"})");
  old.calm(2);
  Directed patched({.events = "Siege: {weight: 0, duration: 5min}, Fog: {weight: 0, duration: open}"});
  patched.load(old.save());
  patched.calm(20);
  EXPECT_THAT(patched.log("event.end"), ElementsAre("Siege@5"));
}

TEST(Patches, ARemovedEventEndsOrIsCalledOffAndTheGameIsTold) {
  const Directed old({.events = "Blackout: {weight: 0, duration: 1h, start: w.dark += 1, end: [w.dark -= size]},"
                                "Meteor: {weight: 0, warning: 5min}",
                      .plugins = lights});
  old.call("director.force", R"({"event":"Blackout"})");
  old.call("director.force", R"({"event":"Meteor"})");
  old.calm(2);
  Directed patched({.plugins = lights});
  patched.load(old.save());
  patched.calm(10);
  EXPECT_THAT(patched.log("event.", "topic"), ElementsAre("event.end@2", "event.cancel@2"));
  EXPECT_THAT(patched.log("event.cancel", "why"), ElementsAre("removed@2"));
  EXPECT_EQ(patched.get<double>("w", "dark"), 0);
}

TEST(Patches, ARemovedEventsEndRunsEffectsOfEveryKindWithItsCast) {
  const auto town = [](const char* more) {
    return tumult::join("queries: {}, tables: {globals: {w: {dark: 0, cheers: 0", more, R"(}},
        tables: {folk: {columns: {name: text, grudge: 0}, rows: [{name: Ann}, {name: Bo}]}, ghosts: {columns: {age: 0}}},
        archetypes: {Child: {table: folk, set: {name: Cy}}}, commands: {cheer: {do: w.cheers += 1}}})");
  };
  const Directed old({.events = R"(Haunting: {weight: 0, duration: 1h,
      roles: {victim: {rows: folk, if: candidate.name == 'Bo'}},
      start: [w.dark = 1, victim.grudge = 5, {spawn: ghosts, count: 3}],
      end: [w.fog = 0, {if: w.dark > 0, do: w.dark = 0}, victim.grudge -= 5, {remove: ghosts}, {spawn: Child},
            {find: {rows: folk, if: name == 'Ann'}, as: friend, do: friend.grudge -= 1},
            {command: cheer}, {say: "{victim} sleeps again"}]})",
                      .plugins = town(", fog: 0")});
  old.call("director.force", R"({"event":"Haunting"})");
  old.calm(2);
  ASSERT_EQ(old.table("ghosts").rows(), 3);

  Directed patched({.plugins = town("")});
  patched.load(old.save());
  patched.calm();
  EXPECT_EQ(patched.get<double>("w", "dark"), 0);
  EXPECT_EQ(patched.get<double>("w", "cheers"), 1);
  EXPECT_EQ(patched.table("ghosts").rows(), 0);
  const auto grudges = patched.column<float>("folk", "grudge").read().all();
  EXPECT_THAT(std::vector(grudges.begin(), grudges.end()), ElementsAre(-1, 0, 0));
  EXPECT_THAT(patched.log("tables.say", "text"), ElementsAre("Bo sleeps again@2"));
  EXPECT_THAT(patched.log("event.end"), ElementsAre("Haunting@2"));
  EXPECT_THAT(tumult::Json().value(patched.records("state.load").at(0)["changes"]).text(),
              AllOf(HasSubstr("fog"), HasSubstr("without the effects that this content cannot run")));
}

/// A world after a patch that has removed a running event with this `end`.
struct RemovedEnd : tumult::testing::Stage {
  RemovedEnd(const char* tables, const char* event, const char* new_tables, const char* renamed)
      : Stage(tumult::join(Direction{.plugins = tumult::join("queries: {}, tables: ", new_tables)}.text(),
                           "renamed: ", renamed)) {
    const Directed old({.events = tumult::join("Leak: {weight: 0, duration: 1h, ", event, "}"),
                        .plugins = tumult::join("queries: {}, tables: ", tables)});
    old.call("director.force", R"({"event":"Leak"})");
    old.calm(2);
    load(old.save());
    step();
  }
  std::string report() { return tumult::Json().value(records("state.load").at(0)["changes"]).text(); }
};

TEST(Patches, ARemovedEventsEndFollowsRenamedNamesTablesAndColumns) {
  RemovedEnd patched(
      R"({tables: {rooms: {columns: {name: text, wet: 0}, rows: [{name: Attic}]}},
          globals: {w: {mood: one of cross|calm, note: text}}, archetypes: {Shed: {table: rooms}}})",
      R"(roles: {spot: {rows: rooms}}, end: ["rooms['Attic'].wet += 1", spot.wet += 2, "w.mood = 'calm'",
          "w.note = 'wet'", {spawn: Shed, set: {wet: 5}}, {say: "It's wet: {spot.wet}"}])",
      R"({tables: {halls: {columns: {name: text, damp: 0}, rows: [{name: Loft}]}},
          globals: {w: {mood: one of cross|easy, note: text}}, archetypes: {Hut: {table: halls}}})",
      "{names: {Attic: Loft, calm: easy, Shed: Hut}, tables: {rooms: halls}, columns: {halls.wet: damp}}");
  EXPECT_THAT(patched.column<float>("halls", "damp").read().all(), ElementsAre(3, 5));
  EXPECT_EQ(patched.column<tumult::Symbol>("w", "mood")[0], tumult::symbol("easy"));
  EXPECT_EQ(patched.column<tumult::Symbol>("w", "note")[0], tumult::symbol("wet"));
  EXPECT_EQ(patched.records("tables.say").at(0)["text"].text(), "It's wet: 3");
}

TEST(Patches, ARemovedEventsEndWritesNoNameThatAColumnCannotHold) {
  const char* const tables = "{globals: {w: {mood: one of cross|calm}}}";
  const char* const event = R"(end: "w.mood = 'calm'")";
  RemovedEnd lost(tables, event, "{globals: {w: {mood: one of cross|glad}}}", "{}");
  EXPECT_THAT(lost.report(), HasSubstr("without the effects that this content cannot run"));

  const RemovedEnd namesake(tables, event, tables, "{names: {calm: Siesta}}");
  EXPECT_EQ(namesake.column<tumult::Symbol>("w", "mood")[0], tumult::symbol("calm"));
}

TEST(Patches, ARemovedEventsEndDoesNotTakeADroppedNameForAnEmptyText) {
  const char* const tables = "{tables: {crew: {columns: {kind: text}, rows: [{count: 2}]}}}";
  const RemovedEnd patched(tables, R"(end: {remove: crew, where: "kind == 'Raider'"})", tables,
                           R"({names: {Raider: ""}})");
  EXPECT_EQ(patched.table("crew").rows(), 2);
}

TEST(Patches, ARemovedEventsEndKeepsANameThatANamesakeStillHas) {
  const char* const tables = R"({tables: {crew: {columns: {illness: text, cured: 0}, rows: [{illness: Plague}]}}})";
  const RemovedEnd patched(tables, R"(end: {change: crew, where: "illness == 'Plague'", set: {cured: 1}})", tables,
                           "{names: {Plague: Siesta}}");
  EXPECT_EQ(patched.column<tumult::Symbol>("crew", "illness")[0], tumult::symbol("Plague"));
  EXPECT_EQ(patched.column<float>("crew", "cured")[0], 1);
}

TEST(Patches, AnEventWhoseNameIsDroppedIsNotReportedByAnEmptyName) {
  RemovedEnd patched("{}", "end: []", "{}", R"({names: {Leak: ""}})");
  EXPECT_THAT(patched.report(), HasSubstr("an event that `renamed` drops is gone"));
}

TEST(Patches, ABeatLastsAsLongAsItNowSaysAndARemovedOneIsPassed) {
  const Directed old({.beats = "A: {lasts: 1min}, B: {lasts: open}, C: {}", .story = "stories: {Raid: [A, B, C]}"});
  old.calm(3);
  Directed finite({.beats = "A: {lasts: 1min}, B: {lasts: 4min}, C: {}", .story = "stories: {Raid: [A, B, C]}"});
  finite.load(old.save());
  finite.calm(4);
  EXPECT_THAT(finite.beats(), ElementsAre("C@5"));
  Directed without({.beats = "A: {lasts: 1min}, C: {}", .story = "stories: {Raid: [A, C]}"});
  without.load(old.save());
  without.calm();
  EXPECT_THAT(without.beats(), ElementsAre("C@3"));
}

TEST(Patches, ADirectorTellsTheStoriesOfItsModeAsItNowIs) {
  const auto direction = [](const char* mode, const char* modes) {
    return Direction{.director = tumult::join("mode: ", mode),
                     .beats = "A: {lasts: open}, B: {lasts: open}",
                     .story = tumult::join("stories: {Nap: [A], War: [B]}, modes: {", modes, "}")};
  };
  const Directed old(direction("Calm", "Calm: [Nap], Combat: [War]"));
  old.calm(2);
  for (const Direction& next : {direction("Combat", "Calm: [Nap], Combat: [War]"), direction("Calm", "Calm: [War]")}) {
    Directed patched(next);
    patched.load(old.save());
    patched.calm();
    EXPECT_THAT(patched.beats(), ElementsAre("B@2"));
  }
  old.call("director.switch", R"({"mode":"Combat"})");
  old.calm();
  Directed without(direction("Calm", "Calm: [Nap]"));
  without.load(old.save());
  without.calm();
  EXPECT_THAT(without.beats(), ElementsAre("A@3"));
}

TEST(Patches, ThePlannerGoesOnAfterAScaleChangesByManyPowersOfTen) {
  const auto direction = [](const char* scale) {
    return Direction{.director = "",
                     .metrics = tumult::join("Hostile: {from: host, scale: 40}, Fire: {from: host, scale: 40},",
                                             "Medical: {from: host, scale: ", scale, "}"),
                     .events = "Spiders: {chaos: {Hostile: 50}}"};
  };
  const auto play = [](const Directed& world, int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      world.hold(tumult::join(R"("Hostile":)", std::to_string(tick % 7 * 5), R"(,"Medical":)",
                              std::to_string(tick % 5 * 10), R"(,"Fire":)", std::to_string(tick % 3 * 10)));
    }
  };
  const Directed old(direction("1e-9"));
  play(old, 20);
  Directed patched(direction("40"));
  patched.load(old.save());
  play(patched, 40);
  EXPECT_TRUE(patched.call("director.learned")["party"]["recovery"].is_number());
  EXPECT_TRUE(patched.records("director.decision").back()["idle_score"].is_number());
}

TEST(Patches, AnEventWhoseChaosHasChangedIsLearnedAfresh) {
  const auto direction = [](const char* rats, const char* director = "measure_only: true") {
    return Direction{.director = director,
                     .events = tumult::join("Ants: {chaos: {Medical: 5}}, Rats: {chaos: {", rats, "}}")};
  };
  const Directed old(direction("Hostile: 10"));
  old.calm();
  old.call("event.started", R"({"event":"Rats"})");
  old.call("event.started", R"({"event":"Ants"})");
  old.hold(R"("Hostile":10)", 4);
  const Directed patched(direction("Hostile: 200"));
  patched.load(old.save());
  const auto learned = patched.call("director.learned");
  EXPECT_EQ(learned["events"]["Rats"]["chaos"]["Hostile"].number(), 200);
  EXPECT_EQ(learned["events"]["Rats"]["watched"].number(), 0);
  EXPECT_EQ(learned["events"]["Ants"]["watched"].number(), 1);

  const Directed slower(direction("Hostile: 10", "every: 3min"));
  slower.load(old.save());
  EXPECT_EQ(slower.call("director.learned")["events"]["Ants"]["watched"].number(), 0);
}

TEST(Patches, DirectorsComeAndGoWithTheContentAndThoseAddedInPlayStay) {
  const char* const events = "Blackout: {weight: 0, duration: 1h, start: w.dark += 1, end: w.dark -= 1}";
  const Directed old({.director = "directors: {North: {}, South: {}}", .events = events, .plugins = lights});
  old.call("director.add", R"({"name":"West"})");
  old.call("director.force", R"({"event":"Blackout","director":"South"})");
  old.step(7);
  Directed patched({.director = "directors: {East: {}, North: {}}", .events = events, .plugins = lights});
  patched.load(old.save());
  patched.step();
  EXPECT_THAT(patched.log("director.measurement", "director"), UnorderedElementsAre("North@7", "West@7", "East@7"));
  EXPECT_EQ(patched.get<double>("directors", "round_time", patched.named("directors", "East")), 0);
  EXPECT_THAT(patched.log("event.end"), ElementsAre("Blackout@7"));
  EXPECT_EQ(patched.get<double>("w", "dark"), 0);
}

TEST(Patches, ARenameReachesHistoryLessonsBeatsAndMeters) {
  const auto text = [](const std::string& event, const std::string& metric, const std::string& beat) {
    return Direction{.metrics = metric + ": {from: host, range: [0, 100], meter: {hold: 1h, decay: 1h}}",
                     .events = event + ": {chaos: {" + metric + ": 50}, cooldown: 1h}",
                     .beats = beat + ": {goal: {" + metric + ": 90}, lasts: open}",
                     .story = "stories: {Raid: [" + beat + "]}"}
        .text();
  };
  const tumult::testing::Stage old(text("Rats", "Fear", "Attack"));
  old.call("director.measure", R"({"chaos":{"Fear":20}})");
  old.step(3);
  tumult::testing::Stage patched(text("Mice", "Dread", "Siege") +
                                 "renamed: {names: {Rats: Mice, Fear: Dread, Attack: Siege}}");
  patched.load(old.save());
  patched.step(2);
  EXPECT_EQ(patched.call("director.why_not", R"({"event":"Mice"})")["reason"].text(), "cooldown");
  EXPECT_EQ(patched.call("director.learned")["events"]["Mice"]["watched"].number(), 1);
  EXPECT_EQ(patched.get<double>("directors", "Dread"), 20);
  EXPECT_THAT(patched.records("story.beat"), IsEmpty());
}

}  // namespace
