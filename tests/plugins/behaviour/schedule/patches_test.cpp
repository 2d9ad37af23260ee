// People, and what is kept of them out of sight, when a save is loaded into other content.
#include "village.hpp"

namespace {

constexpr const char* two_scenes = "scenes: {Tavern: {}, Mill: {}}, ";

std::string folk(const std::string& columns, const std::string& values) {
  return join("tables: {tables: {agents: {columns: {", columns, "}}}, archetypes: {Folk: {set: {", values, "}}}}");
}

Village patched(const std::string& schedule, const std::string& others, const std::string& renamed) {
  const std::string text = village_text(schedule, others);
  return Village(tumult::Options{.text = join("{renamed: {", renamed, "}, ", text.substr(1))});
}

TEST(Patches, ThoseOutOfSightKeepWhatPlayWroteAndFollowInTheRest) {
  const std::string people = join(two_scenes, "archetype: Folk, people: {Bob: {home: Tavern}}");
  const Village before(people, folk("gold: 0, pace: 0, height: 2", "gold: 5, pace: 1"));
  before.enter("Tavern");
  before.set("agents", "gold", before.agent_of("Bob"), 999.0F);
  before.enter("Mill");
  const Village after =
      patched(people, folk("coins: 0, pace: 0, height: 3, luck: 0", "coins: 6, pace: 4, luck: 'random(7, 8)'"),
              "columns: {agents.gold: coins}");
  after.load(before.save());
  after.enter("Tavern");
  const auto value = [&](const char* column) { return after.get<float>("agents", column, after.agent_of("Bob")); };
  EXPECT_EQ(value("coins"), 999);
  EXPECT_EQ(value("pace"), 4);
  EXPECT_EQ(value("height"), 3);
  EXPECT_GE(value("luck"), 7);
}

/// Bob has had his columns set in the tavern, and is then left there or not.
std::string save_with_bob(const std::string& tables, const std::string& cells, bool in_sight) {
  const Village before(join(two_scenes, "people: {Bob: {home: Tavern}}"), tables);
  before.enter("Tavern");
  before.call("world.write", join(R"({"table": "agents", "ids": ["Bob"], "columns": )", cells, "}"));
  if (tables.find("packs") != std::string::npos) before.spawn("packs", R"({"owner": "Bob"})");
  if (!in_sight) before.enter("Mill");
  return std::string(before.save());
}

TEST(Patches, DoTheSameToSomeoneInSightAndOutOfIt) {
  const std::string people = join(two_scenes, "people: {Bob: {home: Tavern}}");
  const auto tables = [](const std::string& columns, const std::string& others = "") {
    return join("tables: {tables: {agents: {columns: {", columns, "}}, ", others, "}}");
  };
  const auto arms = [](const char* rows) { return join("arms: {columns: {name: text}, rows: [", rows, "]}"); };
  for (const bool in_sight : {true, false}) {
    const auto refusal_of = [&](const std::string& save, const std::string& now) {
      return refusal([&] { Village(people, now).load(save); });
    };
    const std::string rich = save_with_bob(tables("gold: 0"), R"({"gold": [77]})", in_sight);
    const Village sharing(people, tables("gold: 0", "people: {columns: {gold: 0}}"));
    sharing.load(rich);
    sharing.enter("Tavern");
    EXPECT_EQ(sharing.get<float>("agents", "gold", sharing.agent_of("Bob")), 77) << in_sight;
    EXPECT_THAT(refusal_of(rich, tables("coin: 0")), HasSubstr("holds the column `agents.gold`, which"));
    EXPECT_THAT(refusal_of(rich, tables("gold: text")), HasSubstr("agents.gold is now symbol"));

    const auto noting = [](const char* code) {
      return join("trees: {xml: \"<root BTCPP_format='4'><BehaviorTree ID='Note'><Script code='", code,
                  "'/></BehaviorTree></root>\"}");
    };
    const std::string noted = save_with_bob(noting("@note := 1"), R"({"note": [5]})", in_sight);
    EXPECT_EQ(refusal_of(noted, noting("@note := position")), "") << in_sight;
    EXPECT_EQ(refusal_of(noted, noting("@other := 1")), "") << in_sight;

    const std::string angry = save_with_bob(tables("mood: one of calm|angry"), R"({"mood": ["angry"]})", in_sight);
    EXPECT_THAT(refusal_of(angry, tables("mood: one of calm|cross")), HasSubstr("`agents.mood` holds `angry`"));

    const std::string laden = save_with_bob(tables("gold: 0", "packs: {owner: agents}"), R"({"gold": [1]})", in_sight);
    EXPECT_THAT(refusal_of(laden, tables("gold: 0", "packs: {owner: people}")), HasSubstr("`packs.owner` holds ids"));

    const std::string armed =
        save_with_bob(tables("arm: id of arms", arms("{name: Shiv}, {name: Shank}")), R"({"arm": ["Shiv"]})", in_sight);
    EXPECT_THAT(refusal_of(armed, tables("arm: id of people", arms(""))), HasSubstr("`agents.arm` holds ids"));
    const Village merged = patched(people, tables("arm: id of arms", arms("{name: Shank}")), "names: {Shiv: Shank}");
    merged.load(armed);
    merged.enter("Tavern");
    EXPECT_EQ(merged.get<Id>("agents", "arm", merged.agent_of("Bob")), merged.named("arms", "Shank")) << in_sight;
  }
}

TEST(SharedColumns, StartAtTheArchetypesValueUnlessThePersonHasOne) {
  const Village world(
      join(two_scenes,
           "archetype: Folk, people: {Ann: {home: Tavern, set: {gold: 0}}, Bob: {home: Tavern}, Cy: {home: Tavern}}"),
      "tables: {tables: {agents: {columns: {gold: 0}}, people: {columns: {gold: 0}}}, archetypes: {Folk: {set: {gold: "
      "10}}}}");
  world.set("people", "gold", world.named("people", "Cy"), 3.0F);
  world.enter("Tavern");
  for (const auto& [name, gold] : {std::pair("Ann", 0), {"Bob", 10}, {"Cy", 13}}) {
    EXPECT_EQ(world.get<float>("agents", "gold", world.agent_of(name)), gold) << name;
    EXPECT_EQ(world.get<float>("people", "gold", world.named("people", name)), gold) << name;
  }
}

TEST(Patches, ARenamedPersonIsRefusedUntilRenamedSaysSo) {
  const Village before(join(two_scenes, "people: {Bob: {home: Tavern}}"), folk("gold: 0", ""));
  before.enter("Tavern");
  const Id agent = before.agent_of("Bob");
  const std::string people = join(two_scenes, "people: {Robert: {home: Tavern}}");
  EXPECT_THAT(refusal([&] { Village(people, folk("gold: 0", "")).load(before.save()); }), HasSubstr("`Bob`"));

  const Village after = patched(people, folk("gold: 0", ""), "names: {Bob: Robert}");
  after.load(before.save());
  after.step();
  EXPECT_EQ(after.table("people").rows(), 1);
  EXPECT_EQ(after.agent_of("Robert"), agent);
  EXPECT_EQ(after.cell("name", agent), "Robert");
}

TEST(Patches, PeopleComeAndGoWithTheirAgentsAndNobodyElsesIsLost) {
  const auto text = [](const std::string& people) {
    return "scenes: {Tavern: {loaded: true}, Mill: {loaded: true}}, people: {" + people + "}";
  };
  const Village before(text("Ann: {home: Tavern}, Bob: {home: Tavern}, Hand: {count: 3, home: Mill}"));
  before.step();
  const Id ann = before.agent_of("Ann");
  const Village after(text("Hand: {count: 5, home: Mill}, Ann: {home: Mill}"));
  after.load(before.save());
  after.step();
  EXPECT_THAT(after.who("Tavern"), IsEmpty());
  EXPECT_EQ(after.who("Mill").size(), 6);
  EXPECT_EQ(after.table("agents").rows(), 6);
  EXPECT_EQ(after.agent_of("Ann"), ann);
}

TEST(Patches, PlacesThatWereDrawnStandWhileTheyAreStillOnOffer) {
  const auto text = [](const std::string& houses, const std::string& home) {
    return join("scenes: {House: {count: ", houses, "}, Hut: {count: 2}}, people: {Hand: {count: 12, home: ", home,
                "}}");
  };
  const Village before(text("4", "House"));
  const Village larger(text("6", "House"));
  larger.load(before.save());
  EXPECT_EQ(larger.who("House 2"), before.who("House 2"));
  const Village moved(text("4", "Hut"));
  moved.load(before.save());
  EXPECT_EQ(moved.who("Hut 1").size() + moved.who("Hut 2").size(), 12);
}

TEST(Patches, SomeoneWhomACommandRehousedStillTakesTheirNewPlan) {
  const Village before(join(two_scenes, "people: {Ann: {home: Mill, plan: [{do: rest}]}}"));
  before.ask("schedule.plan", "'person': 'Ann', 'home': 'Tavern'");
  const Village after(join(two_scenes, "people: {Ann: {home: Mill, plan: [{do: sing}]}}"));
  after.load(before.save());
  EXPECT_EQ(after.scene_of("Ann"), "Tavern");
  EXPECT_EQ(after.where("Ann")["activity"].text(), "sing");
}

TEST(Patches, ConditionsMayBeAddedRemovedAndReordered) {
  const auto text = [](const std::string& conditions) {
    return join(two_scenes, "conditions: {", conditions,
                "}, people: {Ann: {home: Mill, plan: [{at: Tavern, if: rain}]}}");
  };
  const std::string sky = "tables: {globals: {sky: {rain: false}}}";
  const Village before(text("dry: not sky.rain, rain: sky.rain"), sky);
  before.set("sky", "rain", Id::none, true);
  before.step();
  const Village after(text("rain: sky.rain, dark: calendar.night"), sky);
  after.load(before.save());
  EXPECT_EQ(after.scene_of("Ann"), "Tavern");
  after.step();
  EXPECT_EQ(after.scene_of("Ann"), "Tavern");
}

TEST(Patches, APersonsOwnValuesFollowWhetherTheyAreInSightHaveBeenOrNot) {
  const auto people = [](const std::string& values) {
    std::string text = "scenes: {Tavern: {}, Mill: {}, Farm: {}}, archetype: Folk, people: {";
    for (const char* each :
         {"Ann: {home: Tavern", "Bob: {home: Mill", "Cy: {home: Farm", "Folk: {count: 2, home: Tavern"})
      text += join(each, ", set: {", values, "}}, ");
    return text + "Plain: {home: Tavern}}";
  };
  const Village before(people("gold: 12, pace: 2, height: 'random(1, 2)', title: Dame"),
                       folk("gold: 0, pace: 0, height: 0, title: text, age: 0", "gold: 5, pace: 1, age: 30"));
  before.enter("Tavern");
  before.set("agents", "gold", before.agent_of("Folk 2"), 999.0F);
  before.enter("Mill");
  const float height = before.get<float>("agents", "height", before.agent_of("Bob"));

  const Village after(people("gold: 20, height: 'random(1, 2)', title: Sir, age: 60, luck: 0, wit: 'random(7, 8)'"),
                      folk("gold: 0, pace: 0, height: 0, title: text, age: 0, luck: 0, wit: 0",
                           "gold: 6, pace: 1, age: 30, luck: 'random(1, 2)'"));
  after.load(before.save());
  const auto value = [&](const char* person, const char* column) {
    after.enter(after.scene_of(person));
    return after.get<float>("agents", column, after.agent_of(person));
  };
  EXPECT_EQ(value("Bob", "height"), height);
  for (const char* person : {"Bob", "Ann", "Cy", "Folk 1"}) {
    SCOPED_TRACE(person);
    EXPECT_EQ(value(person, "gold"), 20);
    EXPECT_EQ(value(person, "pace"), 1);
    EXPECT_EQ(value(person, "age"), 60);
    EXPECT_EQ(value(person, "luck"), 0);
    EXPECT_GE(value(person, "wit"), 7);
    EXPECT_EQ(after.cell("title", after.agent_of(person)), "Sir");
  }
  EXPECT_EQ(value("Folk 2", "gold"), 999);
  EXPECT_EQ(value("Plain", "gold"), 6);
}

TEST(Patches, SomeoneWhoIsGivenAnotherArchetypeTakesItsValuesUnderANewName) {
  const std::string kinds =
      "tables: {tables: {agents: {columns: {pay: 0, gold: 0}}},"
      "archetypes: {Folk: {set: {pay: 1}}, Guard: {set: {pay: 9}}}}";
  for (const char* watched : {"Tavern", "Mill"}) {
    const Village before(join(two_scenes, "people: {Bob: {home: Tavern, archetype: Folk, set: {gold: 1}}}"), kinds);
    before.enter("Tavern");
    before.enter(watched);
    const Village after = patched(join(two_scenes, "people: {Rob: {home: Tavern, archetype: Guard, set: {gold: 2}}}"),
                                  kinds, "names: {Bob: Rob}");
    after.load(before.save());
    after.enter("Tavern");
    EXPECT_EQ(after.cell("archetype", after.agent_of("Rob")), "Guard");
    EXPECT_EQ(after.get<float>("agents", "pay", after.agent_of("Rob")), 9);
    EXPECT_EQ(after.get<float>("agents", "gold", after.agent_of("Rob")), 2);
  }
}

}  // namespace
