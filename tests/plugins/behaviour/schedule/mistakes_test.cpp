// Slips in content are caught, and what is left to its default is right.
#include "village.hpp"

namespace {

constexpr const char* alma =
    R"(scenes: {Yard: {loaded: true, spots: {well: [1, 1]}}}, plans: {Days: [{do: work, spot: well}]},
                                people: {Alma: {home: Yard, plan: Days}})";

/// The errors or else the warnings.
std::string complaints(const std::string& outcome) {
  const std::string others = join("tables: {outcomes: {it: \"", outcome, "\"}}");
  const std::string errors = errors_of(village_text(alma, others));
  return errors.empty() ? Village(alma, others).warnings() : errors;
}

TEST(Slips, InATextThatIsComparedAreNamedWithTheNearest) {
  for (const auto& [column, right, wrong] :
       std::vector<std::array<std::string, 3>>{{"agents, activity", "work", "Work"},
                                               {"agents, scene", "Yard", "Yrad"},
                                               {"agents, plan", "Days", "Day"},
                                               {"agents, person", "Alma", "Alam"},
                                               {"agents, schedule_spot", "well", "wel"},
                                               {"people, home", "Yard", "yard"},
                                               {"people, name", "Alma", "Alam"},
                                               {"people, calendar.weekday", "Friday", "Fryday"}}) {
    EXPECT_EQ(complaints(join("count(", column, " == '", right, "')")), "");
    EXPECT_THAT(complaints(join("count(", column, " == '", wrong, "')")), HasSubstr(join("`", right, "`"))) << column;
  }
}

TEST(Slips, InTheSceneOfACommandThatContentSendsAreCaughtAtLoad) {
  const auto with = [](const char* scene) {
    return errors_of(village_text(
        alma, join("tables: {rules: {go: {do: {command: schedule.enter, with: {scene: \"", scene, "\"}}}}}")));
  };
  EXPECT_THAT(with("Yrad"), HasSubstr("`Yard`"));
  EXPECT_THAT(with("=pick('Yard', 'Yrad')"), HasSubstr("`Yard`"));
  EXPECT_EQ(with("=calendar.weekday == 'Friday' ? 'Yard' : 'Yard'"), "");
}

TEST(Slips, ABedInAWallAndADoorThatNoRoadLeadsToAreWarnedOf) {
  const auto with = [](const char* bed, const char* roads) {
    return Village(
               join("scenes: {Inn: {door: [0.5, 0.5]}, Mill: {door: [2.5, 0.5]}, Green: {}},",
                    "roads: [{between: [Inn, Green], takes: 5min}", roads,
                    "], people: {Ann: {home: Inn, spots: {bed: ", bed, "}, plan: [{at: Mill, from: 9am, to: 5pm}]}}"),
               "map: {grid: '...#'}")
        .warnings();
  };
  const char* const road = ", {between: [Mill, Green], takes: 5min}";
  EXPECT_EQ(with("[0.5, 0.5]", road), "");
  EXPECT_THAT(with("[3.5, 0.5]", road), HasSubstr("the spot `bed` of Ann is in a wall"));
  EXPECT_THAT(with("[0.5, 9.5]", road), HasSubstr("off the map"));
  EXPECT_THAT(with("[0.5, 0.5]", ""), HasSubstr("no road leads to Mill"));
}

TEST(Slips, AnUnknownPlanInPlayIsAFaultAndTheOldOneStays) {
  const tumult::World world({.text = village_text(alma)});
  world.subscribe("fault");
  world.call("world.write", R"({"table": "agents", "ids": ["Alma"], "columns": {"plan": ["Nights"]}})");
  world.step(2);
  const auto faults = world.poll();
  ASSERT_EQ(faults.size(), 1);
  EXPECT_THAT(faults[0]["text"].text(), HasSubstr("`Nights`"));
  EXPECT_EQ(world.text(*world.column<Symbol>("agents", "plan").read()), "Days");
}

TEST(Defaults, AnAgentAtASceneOutdoorsHasThatScene) {
  const Village village(R"(overworld: {square: 100, size: [1, 1], speed: 1},
    scenes: {Fields: {outdoors: [20, 5], loaded: true}, Hut: {door: [5, 5]}},
    people: {Ann: {home: Hut, plan: [{at: Fields, from: 1pm, to: 2pm}]}})");
  village.wait_until("1:05pm");
  const Id ann = village.agent_of("Ann");
  EXPECT_EQ(village.cell("scene", ann), "Square 0,0");
  village.wait_until("1:30pm");
  EXPECT_EQ(village.cell("scene", ann), "Fields");
  village.wait_until("2:05pm");
  EXPECT_EQ(village.cell("scene", ann), "Square 0,0");
}

TEST(Defaults, ATravellerFinishesEachTripHoweverOftenAConditionFlips) {
  for (const int period : {1, 7, 10, 25}) {
    const Village village(R"(scenes: {Home: {}, Far: {}}, roads: [{between: [Home, Far], takes: 60min, via: Road}],
                             people: {Bob: {home: Home, plan: [{if: sky.rain, at: Far}]}})",
                          "tables: {globals: {sky: {rain: false}}}");
    // Someone who walks a minute at a time.
    int at = 0;
    int goal = 0;
    for (int minute = 0; minute < 400; ++minute) {
      const bool rain = minute / period % 2 == 1;
      village.set("sky", "rain", Id::none, rain);
      village.step();
      if (at == goal) goal = rain ? 60 : 0;
      const char* expected = at != goal ? "Road" : (at == 0 ? "Home" : "Far");
      ASSERT_EQ(village.scene_of("Bob", moment_text(village.now() - 60)), expected) << period << " at " << minute;
      if (at != goal) at += goal > at ? 1 : -1;
    }
  }
}

}  // namespace
