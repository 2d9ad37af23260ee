// Plans, populations and what `tumult check` says of them, with no travel.
#include "village.hpp"

namespace {

std::string ann_with(const std::string& entries) {
  return join("scenes: {Tavern: {}, Mill: {}, Cottage: {}}, people: {Ann: {home: Cottage, plan: [", entries, "]}}");
}

/// For each of some days from a date, whether the one entry holds at noon.
std::string pattern_of(const std::string& filter, const std::string& first, int days) {
  const Village village(ann_with(join("{at: Tavern, ", filter, "}")));
  std::string marks;
  for (int day = 0; day < days; ++day) {
    const auto noon = tumult::calendar::read_moment({}, first + " noon", 0).value() + day * tumult::calendar::day;
    marks += village.who("Tavern", moment_text(noon)).empty() ? '.' : 'x';
  }
  return marks;
}

TEST(Plans, AWindowIncludesItsStartAndNotItsEnd) {
  const Village village(ann_with("{at: Tavern, from: 2pm, to: '4:30 PM'}"));
  EXPECT_EQ(village.scene_of("Ann", "13:59:59"), "Cottage");
  EXPECT_EQ(village.scene_of("Ann", "14:00"), "Tavern");
  EXPECT_EQ(village.scene_of("Ann", "16:29:59"), "Tavern");
  EXPECT_EQ(village.scene_of("Ann", "16:30"), "Cottage");
}

TEST(Plans, AWindowThatCrossesMidnightBelongsToTheDayOnWhichItBegins) {
  const Village village(ann_with("{at: Tavern, from: '22:00', to: '01:30', days: sat, months: dec, years: 2022}"));
  EXPECT_EQ(village.scene_of("Ann", "2023-01-01 01:00"), "Tavern");
  EXPECT_EQ(village.scene_of("Ann", "2022-12-31 01:00"), "Cottage");
}

TEST(Plans, TheFirstEntryThatHoldsWinsAndAGapMeansHome) {
  const Village village(ann_with("{at: Tavern, from: 1pm, to: 2pm}, {at: Mill, from: noon, to: '24:00', do: grind}"));
  EXPECT_EQ(village.scene_of("Ann", "1:30pm"), "Tavern");
  EXPECT_EQ(village.where("Ann", "23:59")["activity"].text(), "grind");
  EXPECT_EQ(village.scene_of("Ann", "midnight"), "Cottage");
}

TEST(Plans, DaysAreReadAsPeopleTypeThem) {
  for (const char* wednesday : {"wed", "Wednesday", "WEDNESDAYS", "[Weds]", "Wed."}) {
    EXPECT_EQ(pattern_of(join("days: ", wednesday), "2022-05-02", 7), "..x....") << wednesday;
  }
  EXPECT_EQ(pattern_of("days: weekends", "2022-05-02", 7), ".....xx");
  EXPECT_EQ(pattern_of("days: weekdays", "2022-05-02", 7), "xxxxx..");
  EXPECT_EQ(pattern_of("days: fri-mon", "2022-05-02", 7), "x...xxx");
  EXPECT_EQ(pattern_of("days: 'tues, thurs to sat'", "2022-05-02", 7), ".x.xxx.");
  EXPECT_EQ(pattern_of("dates: [last, 2nd]", "2024-02-27", 6), "..x.x.");
  EXPECT_EQ(pattern_of("dates: 1-7, days: mon", "2022-05-01", 10), ".x........");
  EXPECT_EQ(pattern_of("weeks: odd", "2022-05-07", 10), "..xxxxxxx.");
  EXPECT_EQ(pattern_of("months: October to Feb", "2023-02-27", 4), "xx..");
  EXPECT_EQ(pattern_of("years: [2021, 2023-2024]", "2022-12-30", 4), "..xx");
}

TEST(Plans, UseAndForeseeTheGamesOwnCalendar) {
  const auto text = [](const std::string& entries) {
    return join("{plugins: {calendar: {seasons: {Wet: 70, Dry: 30}, weekdays: [Work, Toil, Rest], weekend: [Rest],",
                "festivals: {Fair: Dry 5-6}}, schedule: {", ann_with(entries), "}}}");
  };
  const Village village(tumult::Options{
      .text = text("{at: Tavern, festival: Fair}, {at: Mill, seasons: Wet, days: weekdays, dates: odd}")});
  EXPECT_EQ(village.warnings(), "");
  EXPECT_EQ(village.ask("schedule.next", "'scene': 'Tavern'")["at"].text(), "0001-02-05 00:00");
  EXPECT_EQ(village.scene_of("Ann", "Fair noon"), "Tavern");
  EXPECT_EQ(village.scene_of("Ann", "Wet 67"), "Mill");
  EXPECT_EQ(village.scene_of("Ann", "Wet 68"), "Cottage");
  EXPECT_EQ(village.scene_of("Ann", "Wet 69"), "Cottage");
  EXPECT_THAT(errors_of(text("{festival: Fare}")), HasSubstr("`Fair`"));
  EXPECT_THAT(errors_of(text("{days: mon}")), HasSubstr("Work-Rest"));
}

TEST(Plans, AConditionTakesEffectWhenItChanges) {
  const Village village(
      ann_with("{at: Tavern, if: rain}, {at: Mill, if: sky.wind > 5}") + ", conditions: {rain: sky.rain}",
      "tables: {globals: {sky: {rain: false, wind: 9}}}");
  EXPECT_EQ(village.scene_of("Ann"), "Mill");
  village.set("sky", "rain", Id::none, true);
  village.step();
  EXPECT_THAT(village.who("Tavern"), ElementsAre("Ann"));
  EXPECT_THAT(village.refused("schedule.plan", "'person': 'Ann', 'plan': [{'if': 'rian'}]"), HasSubstr("rain"));
}

constexpr const char* millers = R"(
  scenes: {House: {count: 10}, Mill: {count: 4}, Temple: {}}, places: [work],
  plans: {Worker: [{at: work, from: 9am, to: 5pm}], Devout: [{at: Temple, days: sun}, Worker]},
  people: {Miller: {count: 40, home: House, places: {work: Mill}, plan: Devout, spread: 30min},
           Owl: {home: House 1, places: {work: Mill 2}, plan: Worker, shift: 12h}})";

TEST(Populations, ShareATemplateAndFillTheirScenesEvenly) {
  const Village village(millers);
  for (const char* mill : {"Mill 1", "Mill 2", "Mill 3", "Mill 4"}) EXPECT_EQ(village.who(mill).size(), 10);
  EXPECT_EQ(village.who("Temple", "2022-05-08 noon").size(), 40);
  EXPECT_EQ(village.who("House 7", "3am").size(), 4);
  EXPECT_THAT(village.who("Mill 2", "3am"), ElementsAre("Owl"));
  EXPECT_THAT(village.scene_of("Miller 40"), HasSubstr("Mill "));
}

TEST(Populations, DoNotAllMoveAtOnce) {
  const Village village(millers);
  EXPECT_THAT(village.who("Temple", "2022-05-08 00:15").size(), testing::AllOf(testing::Gt(10), testing::Lt(30)));
}

TEST(Populations, CanBeKeptToTheDistrictOfTheirHome) {
  const Village village(R"(places: [work],
    scenes: {West: {door: [1, 1]}, East: {door: [150, 1]}, Mill: {door: [20, 1]}, Mine: {door: [120, 1]}},
    people: {Hand: {count: 20, home: [West, East], places: {work: [Mill, Mine]}, district: 100, plan: [{at: work, to: 1pm}]}})");
  EXPECT_EQ(village.who("Mine"), village.who("East", "2pm"));
}

TEST(Tables, FollowArrivalsChangesOfPlanAndDeaths) {
  const Village village(ann_with("{at: Tavern, days: sun}"));
  EXPECT_THAT(village.table_of("Tavern"), ElementsAre("Ann"));
  village.ask("schedule.add", "'name': 'Zoë', 'home': 'Tavern'");
  village.ask("schedule.plan", "'person': 'Ann', 'plan': [{'at': 'Mill'}]");
  EXPECT_THAT(village.table_of("Tavern"), ElementsAre("Zoë"));
  EXPECT_THAT(village.who("Mill"), ElementsAre("Ann"));
  village.ask("schedule.clear", "'person': 'Ann'");
  EXPECT_THAT(village.table_of("Mill"), IsEmpty());
  EXPECT_THAT(village.table_of("Cottage"), IsEmpty());
  EXPECT_FALSE(village.where("Ann")["scene"]);
  village.ask("schedule.clear", "'person': 'Zoë', 'forget': true");
  EXPECT_EQ(village.table("people").rows(), 1);
}

TEST(Queries, SayWhenASceneNextChanges) {
  const Village village(ann_with("{at: Tavern, from: 2pm, to: 4pm}, {at: Mill, dates: 29, months: feb}"));
  const Document soon = village.ask("schedule.next", "'scene': 'Tavern'");
  EXPECT_EQ(soon["at"].text(), "2022-05-03 14:00");
  EXPECT_THAT(names_in(soon["arrive"]), ElementsAre("Ann"));
  EXPECT_THAT(names_in(village.ask("schedule.next", "'scene': 'Tavern', 'at': '2pm'")["depart"]), ElementsAre("Ann"));
  EXPECT_EQ(village.ask("schedule.next", "'scene': 'Mill'")["at"].text(), "2024-02-29 00:00");
  village.ask("schedule.plan", "'person': 'Ann', 'plan': []");
  EXPECT_FALSE(village.ask("schedule.next", "'scene': 'Cottage'")["at"]);
}

TEST(Queries, ShowSomeonesDay) {
  const Village village(ann_with("{at: Tavern, from: 2pm, to: 4pm, do: drink}"));
  const Document day = village.ask("schedule.day", "'person': 'Ann'");
  const Value spans = day["timeline"]["spans"];
  ASSERT_EQ(spans.size(), 3);
  EXPECT_EQ(spans.at(1)["label"].text(), "Tavern: drink");
  EXPECT_EQ(spans.at(1)["from"].integer(), 14 * 3600);
  EXPECT_EQ(spans.at(2)["to"].integer(), 24 * 3600);
}

TEST(Commands, ThatAreRefusedChangeNothing) {
  const Village village(millers);
  const std::string hash = village.hash();
  EXPECT_THAT(village.refused("schedule.who", "'scene': 'Tempel'"), HasSubstr("Temple"));
  EXPECT_THAT(village.refused("schedule.who", "'scene': 'Temple', 'at': 'soon'"), HasSubstr("neither a date"));
  EXPECT_THAT(village.refused("schedule.clear", "'person': 'Miller 41'"), HasSubstr("Miller 41"));
  EXPECT_THAT(village.refused("schedule.clear", "'person': 'Owl', 'forget': true"), HasSubstr("not forgotten"));
  EXPECT_THAT(village.refused("schedule.add", "'name': 'Owl', 'home': 'Temple'"), HasSubstr("taken"));
  EXPECT_THAT(village.refused("schedule.add", "'name': 'Miller 41', 'home': 'Temple'"), HasSubstr("taken"));
  EXPECT_THAT(village.refused("schedule.add", "'name': 'Bo', 'home': 'Temple', 'plan': 'Worker'"), HasSubstr("work"));
  EXPECT_THAT(village.refused("schedule.plan", "'person': 'Owl', 'home': 'Temple', 'plan': [{'from': '25:00'}]"),
              HasSubstr("25:00"));
  EXPECT_THAT(village.refused("schedule.enter", "'position': [1, 2]"), HasSubstr("overworld"));
  EXPECT_EQ(village.hash(), hash);
}

TEST(Saves, TakeAPatchedPlanUnlessACommandChangedIt) {
  const std::string scenes = "scenes: {Tavern: {}, Mill: {}, Cottage: {}}, ";
  const Village village(scenes + "people: {Ann: {home: Cottage}, Bo: {home: Cottage}}");
  village.ask("schedule.plan", "'person': 'Bo', 'plan': [{'at': 'Mill', 'days': 'tue'}]");
  const Village patched(scenes +
                        "people: {Di: {home: Tavern}, Ann: {home: Cottage, plan: [{at: Tavern}]}, Bo: {home: Tavern}}");
  patched.load(village.save());
  EXPECT_THAT(patched.who("Tavern"), ElementsAre("Ann", "Di"));
  EXPECT_THAT(patched.who("Mill"), ElementsAre("Bo"));
  EXPECT_THAT(patched.who("Cottage"), IsEmpty());

  const Village without_mill("scenes: {Cottage: {}}, people: {Bo: {home: Cottage}}");
  EXPECT_THAT(refusal([&] { without_mill.load(village.save()); }), HasSubstr("`Mill`"));
  EXPECT_THAT(without_mill.who("Cottage"), ElementsAre("Bo"));
}

TEST(Check, AMisspeltNameIsAnErrorWithTheNearest) {
  const auto errors = [](const std::string& entry) { return errors_of(village_text(ann_with(entry))); };
  EXPECT_THAT(errors("{at: Tavren}"), testing::AllOf(HasSubstr(":1:"), HasSubstr("Tavren"), HasSubstr("Tavern")));
  EXPECT_THAT(errors("{days: Wensday}"), HasSubstr("`Wensday` is none of the days"));
  EXPECT_THAT(errors("{days: 3}"), HasSubstr("none of the days"));
  EXPECT_THAT(errors("{dates: 32}"), HasSubstr("none of the dates"));
  EXPECT_THAT(errors("{from: 5}"), HasSubstr("`5` is no time of day"));
  EXPECT_THAT(errors("{from: 5pm, to: '17:00'}"), HasSubstr("same time"));
  EXPECT_THAT(errors("{at: Tavern, spot: bar}"), HasSubstr("bar"));
  EXPECT_THAT(errors("{if: rain}"), HasSubstr("unknown name `rain`"));
  EXPECT_THAT(errors("Farmer"), HasSubstr("Farmer"));
  EXPECT_THAT(errors_of(village_text("people: {Ann: {home: Cottage}}")), HasSubstr("Cottage"));
  EXPECT_THAT(errors_of(village_text("plans: {A: [B], B: [A]}")), HasSubstr("only name those above"));
  EXPECT_THAT(errors_of(village_text("scenes: {A: {}}, roads: [{between: [A, B], takes: 1min}]")), HasSubstr("`B`"));
}

TEST(Check, AnEntryThatNeverWinsIsAWarning) {
  const auto warnings = [](const std::string& entries) {
    return Village(ann_with(entries), "expressions: {}").warnings();
  };
  EXPECT_THAT(warnings("{at: Mill, from: 9am, to: 5pm}, {at: Tavern, from: noon, to: 1pm}"), HasSubstr("hidden"));
  EXPECT_THAT(warnings("{at: Mill, days: weekdays}, {at: Mill, days: weekends}, {at: Tavern, months: May}"),
              HasSubstr("hidden"));
  EXPECT_THAT(warnings("{at: Mill, from: 10pm, to: 6am, days: fri}, {at: Tavern, from: 1am, to: 2am, days: sat}"),
              HasSubstr("hidden"));
  EXPECT_THAT(warnings("{at: Mill, dates: 30, months: feb}"), HasSubstr("never holds"));
  EXPECT_EQ(warnings("{at: Mill, from: 10pm, to: 6am, days: fri}, {at: Tavern, from: 1am, to: 2am, days: fri}"), "");
  EXPECT_EQ(warnings("{at: Mill, if: calendar.night}, {at: Tavern}"), "");
  EXPECT_EQ(warnings("{at: Mill, dates: 1-28}, {at: Tavern, months: feb, days: sun}"), "");
}

TEST(Check, ATripTooLongForItsSlotIsAWarning) {
  const auto warnings = [](const std::string& entries) {
    return Village(ann_with(entries) + ", roads: [{between: [Cottage, Tavern], takes: 40min}]").warnings();
  };
  EXPECT_THAT(warnings("{at: Tavern, from: 1pm, to: 1:30pm}"), HasSubstr("Ann takes 40min from Cottage to Tavern"));
  EXPECT_THAT(warnings("{at: Tavern, from: 1pm, to: 1:30pm, dates: 25, months: dec}"), HasSubstr("lasts only 30min"));
  EXPECT_THAT(warnings("{at: Tavern, from: 1pm, to: 3pm}, {at: Tavern, from: 3:10pm, to: 5pm}"), HasSubstr("the gap"));
  EXPECT_EQ(warnings("{at: Tavern, from: 1pm, to: 2pm}"), "");
}

}  // namespace
