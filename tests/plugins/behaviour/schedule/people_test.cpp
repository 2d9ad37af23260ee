// What is a person's own: times of arrival, values, conditions, spots and belongings; and their life out of sight.
#include <support/scratch.hpp>

#include "village.hpp"

namespace {

constexpr const char* three_stops = R"(scenes: {Cottage: {}, Mill: {}, Tavern: {}},
  roads: [{between: [Cottage, Tavern], takes: 20min, via: Lane}, {between: [Mill, Tavern], takes: 45min, via: Track}], )";

std::string john_with(const std::string& entries) {
  return join(three_stops, "people: {John: {home: Cottage, plan: [", entries, "]}}");
}

TEST(Arrival, PeopleLeaveInTimeFromWhereverTheyAre) {
  const Village village(john_with("{at: Tavern, arrive: 5pm, to: 7pm}, {at: Mill, from: 9am, to: 5pm, days: wed}"));
  EXPECT_EQ(village.scene_of("John", "16:39:59"), "Cottage");
  EXPECT_EQ(village.scene_of("John", "16:40"), "Lane");
  EXPECT_EQ(village.scene_of("John", "17:00"), "Tavern");
  EXPECT_EQ(village.scene_of("John", "2022-05-04 16:14:59"), "Mill");
  EXPECT_EQ(village.scene_of("John", "2022-05-04 16:15"), "Track");
  EXPECT_THAT(village.who("Tavern", "2022-05-04 17:00"), ElementsAre("John"));
  EXPECT_EQ(village.ask("schedule.next", "'scene': 'Lane'")["at"].text(), "2022-05-03 16:40");
}

TEST(Arrival, AtMidnightMeansLeavingTheDayBefore) {
  const Village village(john_with("{at: Tavern, arrive: '00:05', to: 2am, days: wed}"));
  EXPECT_EQ(village.scene_of("John", "23:45"), "Lane");
  EXPECT_EQ(village.scene_of("John", "2022-05-04 23:45"), "Cottage");
}

TEST(Arrival, WhoeverLearnsOfItTooLateSetsOutThenAndIsLate) {
  const Village village(john_with("{at: Tavern, arrive: 5pm, to: 7pm, if: sky.rain}"),
                        "tables: {globals: {sky: {rain: false}}}");
  village.wait_until("4:55pm");
  village.set("sky", "rain", Id::none, true);
  village.step();
  EXPECT_EQ(village.where("John")["arrives"].text(), "2022-05-03 17:15");
}

TEST(Arrival, JohnIsInTheTownsTavernAtFive) {
  const Village town(tumult::Options{.scenario = "scenarios/town/town.yaml"});
  EXPECT_THAT(town.who("Tavern", "2022-05-03 17:00"), ElementsAre("John", "Player"));
}

constexpr const char* columns =
    "tables: {tables: {agents: {columns: {mood: symbol, gold: 0, charm: 1}}, people: {columns: {gold: 0, sick: false, "
    "friend: id of people}}}";

TEST(OwnValues, AreSetOnThePersonOrOnTheirFirstAgent) {
  const Village village(
      R"yaml(scenes: {Inn: {}, Wood: {}}, people: {Ann: {home: Inn, set: {gold: 3 + 4, mood: glad, charm: 9, friend: Bo}},
                               Bo: {home: Inn}})yaml",
      join(columns, "}"));
  EXPECT_EQ(village.get<Id>("people", "friend", village.named("people", "Ann")), village.named("people", "Bo"));
  village.enter("Inn");
  EXPECT_EQ(village.cell("mood", village.agent_of("Ann")), "glad");
  EXPECT_EQ(village.get<float>("agents", "gold", village.agent_of("Ann")), 7);
  EXPECT_EQ(village.get<float>("agents", "charm", village.agent_of("Bo")), 1);
  village.set("agents", "charm", village.agent_of("Ann"), 2.0F);
  village.enter("Wood");
  village.enter("Inn");
  EXPECT_EQ(village.get<float>("agents", "charm", village.agent_of("Ann")), 2);
  EXPECT_THAT(
      errors_of(village_text("scenes: {Inn: {}}, people: {Ann: {home: Inn, set: {glod: 1}}}", join(columns, "}"))),
      HasSubstr("`gold`"));
}

TEST(OwnValues, AColumnOfBothPersonAndAgentLosesNeithersChanges) {
  const Village village(
      "scenes: {Inn: {}, Wood: {}}, people: {Ann: {home: Inn}}",
      join(columns, ", rules: {wage: {table: people, do: gold += 10}, beer: {table: agents, do: gold -= 1}}}"));
  village.enter("Inn");
  village.step(5);
  village.enter("Wood");
  village.step(2);
  EXPECT_EQ(village.get<float>("people", "gold"), 7 * 10 - 5);
}

TEST(OwnConditions, SendOnlyThatPersonHomeAndByTheRoad) {
  const Village village(join(three_stops, R"(plans: {Drinker: [{if: sick, do: rest}, {at: Tavern}]},
    people: {Ann: {home: Cottage, plan: Drinker}, Bo: {home: Cottage, plan: Drinker}, Cy: {home: Cottage, plan: Drinker, set: {sick: true}}})"),
                        join(columns, "}"));
  EXPECT_THAT(village.who("Cottage"), ElementsAre("Cy"));
  village.set("people", "sick", village.named("people", "Bo"), true);
  village.step();
  EXPECT_THAT(village.who("Tavern"), ElementsAre("Ann"));
  EXPECT_EQ(village.where("Bo")["arrives"].text(), "2022-05-03 12:20");
  village.ask("schedule.add", "'name': 'Di', 'home': 'Mill', 'plan': [{'if': 'sick'}, {'at': 'Tavern'}]");
  EXPECT_EQ(village.scene_of("Di"), "Tavern");
}

TEST(Spreadsheet, GivesAPersonForEachRowAndNamesTheLineOfAMistake) {
  const support::Scratch folder;
  const auto settings = [&](const std::string& rows) {
    return join("scenes: {Inn: {}, Mill: {}}, places: [work], plans: {Days: [{at: work}]}, people: {Ann: {home: Inn}},",
                "people_file: '", folder.write("folk.csv", "Name;Home;Plan;places.work;set.gold\r\n" + rows), "'");
  };
  const Village village(settings("Bo;Inn;Days;Mill;2,5\r\nCy;Inn;;;\r\n"), join(columns, "}"));
  EXPECT_THAT(village.who("Inn"), ElementsAre("Ann", "Cy"));
  EXPECT_THAT(village.who("Mill"), ElementsAre("Bo"));
  EXPECT_EQ(village.get<float>("people", "gold", village.named("people", "Bo")), 2.5);
  EXPECT_THAT(errors_of(village_text(settings("Bo;Inn;;;\r\nCy;Imn;;;\r\n"))), HasSubstr("folk.csv:3"));
  EXPECT_THAT(errors_of(village_text(settings("Ann;Inn;;;\r\n"))), HasSubstr("already a person named `Ann`"));
}

TEST(Spreadsheet, ReadsAPersonsValuesAsItDoesThoseOfATable) {
  const support::Scratch folder;
  const auto text = [&](const std::string& row) {
    return village_text(
        join("scenes: {Inn: {}}, places: [work], people_file: '",
             folder.write("folk.csv", "NAME,HOME,Places Work,SET.SICK,Set Code,set.gold,set.pal\n" + row), "'"),
        "tables: {tables: {people: {columns: {sick: false, code: text, gold: 0, pal: id of people}}}}");
  };
  const Village village(tumult::Options{.text = text("Bo,Inn,Inn,yes,007,12%,Bo\n")});
  const Id bo = village.named("people", "Bo");
  EXPECT_TRUE(village.get<bool>("people", "sick", bo));
  EXPECT_EQ(village.text(village.get<Symbol>("people", "code", bo)), "007");
  EXPECT_FLOAT_EQ(village.get<float>("people", "gold", bo), 0.12F);
  EXPECT_EQ(village.get<Id>("people", "pal", bo), bo);
  EXPECT_THAT(errors_of(text("Bo,Inn,,,,1/2,\n")), HasSubstr("folk.csv:2:6")) << "a date is no division";
  EXPECT_THAT(errors_of(text("Bo,Inn,,,,,Al\n")), HasSubstr("folk.csv:2:7"));
}

TEST(OwnSpots, TakeEachToTheirOwnBedOnASharedPlan) {
  const std::string shared =
      "scenes: {Inn: {loaded: true}}, plans: {Night: [{at: Inn, spot: bed}]}, people: {Ann: {home: Inn, plan: Night, "
      "spots: {bed: [1, 2]}}, ";
  const Village village(shared + "Bo: {home: Inn, plan: Night, spots: {bed: [5, 6]}}}");
  EXPECT_EQ(village.get<Vec3>("agents", "position", village.agent_of("Ann")), (Vec3{1, 2, 0}));
  EXPECT_EQ(village.get<Vec3>("agents", "position", village.agent_of("Bo")), (Vec3{5, 6, 0}));
  EXPECT_THAT(errors_of(village_text(shared + "Bo: {home: Inn, plan: Night}}")), HasSubstr("neither they nor Inn"));
}

TEST(Belongings, AreKeptOutOfSightThroughASaveAndGoWithTheirPerson) {
  const Village village(
      "scenes: {Inn: {}, Wood: {}}, forgets: [notes]",
      "tables: {tables: {pocket: {owner: agents, columns: {coins: 1}}, notes: {owner: agents, columns: {n: 1}}}}");
  village.ask("schedule.add", "'name': 'Bo', 'home': 'Inn'");
  village.enter("Inn");
  const Id purse = village.spawn("pocket", json("'owner': 'Bo', 'coins': 12"));
  village.spawn("notes", json("'owner': 'Bo'"));
  village.enter("Wood");
  village.load(std::string(village.save()));
  village.enter("Inn");
  EXPECT_EQ(village.get<Id>("pocket", "owner", purse), village.agent_of("Bo"));
  EXPECT_EQ(village.get<float>("pocket", "coins", purse), 12);
  EXPECT_EQ(village.table("notes").rows(), 0);
  village.enter("Wood");
  village.ask("schedule.clear", "'person': 'Bo', 'forget': true");
  EXPECT_EQ(village.table("pocket").rows(), 0);
}

TEST(OutOfSight, ContentReadsAnyonesSceneAndActivity) {
  const Village village(
      join(three_stops, "people: {Hand: {count: 300, home: Tavern, plan: [{at: Mill, from: 1pm, to: 5pm, do: work}]}}"),
      R"yaml(tables: {outcomes: {milling: "count(people, activity == 'work' and scene == 'Mill')", walking: "count(people, scene == 'Track')"}})yaml");
  village.wait_until("1:30pm");
  EXPECT_EQ(village.outcomes()["walking"].number(), 300);
  EXPECT_EQ(village.outcomes()["milling"].number(), 0);
  village.skip("1h");
  EXPECT_EQ(village.outcomes()["milling"].number(), 300);
  EXPECT_EQ(village.table("agents").rows(), 0);
}

TEST(OutOfSight, NeedsFollowThePlanWhetherSeenSkippedOrNot) {
  const auto make = [] {
    return Village(
        "scenes: {Inn: {}, Wood: {}}, people: {Ann: {home: Inn, plan: [{from: 2pm, to: 4pm, do: dig}]}}",
        R"(needs: {needs: {ache: {rate: "activity == 'dig' ? 0.1 : 0", trigger: 100}}}, tables: {tables: {people: {columns: {ache: 0}}}})");
  };
  for (const char* scene : {"Inn", "Wood"}) {
    for (const bool skips : {false, true}) {
      const Village village = make();
      village.enter(scene);
      if (skips) village.skip("6h");
      village.wait_until("6:05pm");
      EXPECT_NEAR(village.get<float>("people", "ache"), 12, 0.2) << scene << skips;
    }
  }
}

TEST(People, APopulationCannotTakeTheNameOfOnePerson) {
  const Village village("scenes: {Inn: {}}, people: {Guard 7: {home: Inn}}");
  EXPECT_THAT(village.refused("schedule.add", "'name': 'Guard 7', 'home': 'Inn', 'count': 2"), HasSubstr("taken"));
}

TEST(Locks, HoldThroughASkipAndOutOfSight) {
  for (const char* seen : {"Cell", "Mill", "Wood"}) {
    for (const bool skips : {false, true}) {
      SCOPED_TRACE(join(seen, skips ? ", skipping" : ", waiting"));
      const Village village(
          R"(archetype: Folk, scenes: {Cell: {door: bars}, Mill: {door: gate}, Wood: {}},
        people: {Thief: {home: Cell, plan: [{at: Mill, from: 1pm, to: 9pm}]}, Friend: {home: Wood, plan: [{at: Cell, from: 1pm, to: 9pm}]}})",
          R"(map: {grid: "###########\n#.c.#.#.m.#\n#...C.M...#\n###########", areas: {Cell: {room: c}, Mill: {room: m}},
                 doors: {bars: {at: C, locked: true}, gate: {at: M}}}, movement: {},
           trees: {xml: '<root BTCPP_format="4"><BehaviorTree ID="Live"><FollowSchedule/></BehaviorTree></root>'},
           tables: {archetypes: {Folk: {set: {tree: Live}}}})");
      village.enter(seen);
      if (skips) village.skip("3h");
      village.wait_until("3:05pm");
      EXPECT_THAT(village.who("Cell"), ElementsAre("Thief"));
      village.set("doors", "locked", village.named("doors", "bars"), false);
      village.wait_until("4pm");
      EXPECT_THAT(village.who("Cell"), ElementsAre("Friend"));
      EXPECT_THAT(village.who("Mill"), ElementsAre("Thief"));
    }
  }
}

}  // namespace
