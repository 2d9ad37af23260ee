// What play made, when a patch takes away or renames something that it names.
#include "kernel/hosted.hpp"

namespace kernel_tests {
namespace {

using testing::Not;
using tumult::join;

/// The load's lines, or its refusal.
std::string account_of(Stage& world, const World& old) {
  const std::string refused = refusal([&] { world.load(old.save()); });
  return refused.empty() ? json_of(world.records("state.load").back()) : refused;
}

std::string epidemic(const std::string& illness, const std::string& event, const std::string& renamed) {
  return join("plugins:\n  tables: {tables: {illnesses: {columns: {name: text, price: 300}, rows: [{name: ", illness,
              "}]}}}\n  formula: {Load: '0'}\n  director: {}\n  events: {", event, ": {duration: 1h}}\n",
              "  story: {beats: {Calm: {lasts: open}}, stories: {Day: [Calm]}}\nrenamed: {names: {", renamed, "}}");
}

TEST(Leftovers, ARenamePassesOverAnotherThingOfTheSameName) {
  const Stage old(epidemic("Cholera", "Cholera", ""));
  old.set("illnesses", "price", old.named("illnesses", "Cholera"), 999.0F);
  old.advance(1800);
  for (const auto& [illness, event] : {std::pair("Cholera", "Flux"), {"Flux", "Cholera"}, {"Flux", "Flux"}}) {
    Stage world(epidemic(illness, event, "Cholera: Flux"));
    EXPECT_THAT(account_of(world, old), AllOf(Not(HasSubstr("gone")), Not(HasSubstr("Removed"))));
    EXPECT_EQ(cells_of(world, "illnesses"), join(R"({"name":[")", illness, R"("],"price":[999]})"));
    EXPECT_THAT(cells_of(world, "occurrences"), HasSubstr(join(R"("event":[")", event, "\"")));
    EXPECT_THAT(cells_of(world, "directors"), HasSubstr(join(R"("events.recent_events":[[")", event, "\"")));
  }
}

TEST(Leftovers, ARenamePassesOverAPlainColumnWhoseContentStillUsesTheName) {
  for (const char* use :
       {"{table: notes, if: false, do: about = 'Flu'}", "{table: notes, if: about == 'Flu', do: read = true}"}) {
    const auto clinic = [use](const char* illness, const char* renamed) {
      return join("plugins: {tables: {rules: {use: ", use,
                  "}, tables: {notes: {columns: {about: text, other: text, read: false}},",
                  "illnesses: {columns: {name: text}, rows: [{name: ", illness, "}]}}}}\nrenamed: {names: {", renamed,
                  "}}");
    };
    const Stage old(clinic("Flu", ""));
    old.spawn("notes", R"({"about": "Flu", "other": "Flu"})");
    const Stage world(clinic("Grippe", "Flu: Grippe"));
    world.load(old.save());
    EXPECT_EQ(world.get<Symbol>("notes", "about"), tumult::symbol("Flu")) << use;
    EXPECT_EQ(world.get<Symbol>("notes", "other"), tumult::symbol("Grippe")) << use;
  }
}

TEST(Leftovers, AMisspeltNewNameIsWarnedOfAndRefusesTheSavesThatItWouldSpoil) {
  Stage world(epidemic("Influenza", "Fire", "Flu: Influensa"));
  EXPECT_THAT(world.warnings(), HasSubstr("did you mean `Influenza`?"));
  EXPECT_THAT(account_of(world, Stage(epidemic("Flu", "Fire", ""))), HasSubstr("did you mean `Influenza`?"));
  EXPECT_THAT(account_of(world, Stage(epidemic("Gout", "Fire", ""))), HasSubstr("Added 1 row"));
  EXPECT_EQ(Stage(epidemic("Influenza", "Fire", "Flu: Influensa, Influensa: Influenza")).warnings(), "");
}

std::string diner(const char* dish, const char* renamed, const char* table = "menu", const char* column = "stock") {
  return join("plugins: {tables: {tables: {", table, ": {columns: {name: text, ", column, ": 10}, rows: [{name: ", dish,
              "}]}}}}\nrenamed: {", renamed, "}");
}

std::string account_of(const std::string& scenario, const World& old) {
  Stage world(scenario);
  return account_of(world, old);
}

TEST(Leftovers, ARenameThatIsBackwardsOrHasAMisspeltOldNameIsToldWhatToWrite) {
  const Stage old(diner("Soup", ""));
  for (const char* slip : {"names: {Broth: Soup}", "names: {Suop: Broth}", "names: {Broth: Stew, Stew: Soup}"})
    EXPECT_THAT(account_of(diner("Broth", slip), old), HasSubstr("write `Soup: Broth`")) << slip;
  EXPECT_THAT(account_of(diner("Broth", "names: {Soup: Potage, Potgae: Broth}"), old),
              HasSubstr("write `Potage: Broth`"));
  for (const char* slip : {"tables: {dishes: menu}", "tables: {mneu: dishes}"})
    EXPECT_THAT(account_of(diner("Soup", slip, "dishes"), old), HasSubstr("write `menu: dishes`")) << slip;
  for (const char* slip : {"columns: {menu.left: stock}", "columns: {menu.stokc: left}"})
    EXPECT_THAT(account_of(diner("Soup", slip, "menu", "left"), old), HasSubstr("write `menu.stock: left`")) << slip;
  old.call("world.remove", R"({"table": "menu", "ids": ["Soup"]})");
  EXPECT_THAT(account_of(diner("Broth", "names: {Broth: Soup}"), old), HasSubstr("write `Soup: Broth`"));
}

TEST(Leftovers, ARenameThatOnlyLooksLikeASlipLetsTheSaveLoad) {
  const auto loads = HasSubstr("Loaded a save");
  const Stage old(diner("Soup", ""));
  EXPECT_THAT(account_of(diner("Soup", "names: {Broth: Soup}"), old), loads);
  EXPECT_THAT(account_of(diner("Soup", "names: {Soup: Broth, Broth: Soup}"), old), loads);
  EXPECT_THAT(account_of(diner("Broth", "names: {Soup: Soups, Soups: Broth}"), old), loads);
  EXPECT_THAT(account_of(diner("Broth", "names: {Soups: Broth, Soup: ''}"), old), HasSubstr("Removed 1 row"));
  EXPECT_THAT(account_of(diner("Broth", "names: {Broth: Soup}"), Stage(diner("Soup", "names: {Broth: Soup}"))), loads);
  EXPECT_THAT(account_of(diner("Broth", "names: {Soap: Broth}"), old), AllOf(loads, HasSubstr("Warning: `renamed")));
  old.spawn("menu", R"({"name": "Salad"})");
  EXPECT_THAT(account_of(diner("Greens", "names: {Salads: Greens}"), old), loads);
}

TEST(Leftovers, RowsOfAnArchetypeThatIsGoneKeepTheirValues) {
  const auto ward = [](const std::string& archetypes) {
    return join("plugins: {agents: {}, tables: {tables: {agents: {columns: {health: 0}}}, archetypes: {", archetypes,
                "}}}");
  };
  const Stage old(ward("Patient: {set: {health: 100}}"));
  old.call("world.spawn", R"({"archetype": "Patient"})");
  Stage world(ward("Inpatient: {set: {health: 80}}"));
  EXPECT_THAT(account_of(world, old),
              AllOf(HasSubstr("`agents.archetype` holds `Patient` in 1 row"), HasSubstr(R"("warnings":1)")));
  EXPECT_THAT(world.column<float>("agents", "health").all(), ElementsAre(100));
  Stage plainer(ward("Patient: {}"));
  EXPECT_THAT(account_of(plainer, old), HasSubstr(R"("warnings":0)"));
  EXPECT_THAT(plainer.column<float>("agents", "health").all(), ElementsAre(0));
}

TEST(Leftovers, AChoiceThatIsGoneIsRefusedUntilItIsRenamed) {
  const auto stages = [](const std::string& second, const std::string& renamed) {
    return join("plugins: {tables: {tables: {cases: {columns: {stage: one of new|", second, "}, rows: [{}]}}}}\n",
                "renamed: {names: {", renamed, "}}");
  };
  const Stage old(stages("waiting", ""));
  old.call("world.write", R"({"table": "cases", "columns": {"stage": ["waiting"]}})");
  Stage refusing(stages("triaged", ""));
  const std::string hash = refusing.hash();
  EXPECT_THAT(account_of(refusing, old), HasSubstr("`cases.stage` holds `waiting` in 1 row"));
  EXPECT_EQ(refusing.hash(), hash);
  Stage world(stages("triaged", "waiting: triaged"));
  world.load(old.save());
  EXPECT_EQ(cells_of(world, "cases"), R"({"stage":["triaged"]})");
}

TEST(Leftovers, IdsFollowARowThatIsMergedIntoAnotherAndAreWarnedOfIfItIsOnlyRemoved) {
  const auto towers = [](const std::string& kinds, const std::string& renamed) {
    return join("plugins: {tables: {tables: {towers: {columns: {kind: id of kinds}},",
                "kinds: {columns: {name: text, built: 0}, rows: [", kinds, "]}}}}\nrenamed: {names: {", renamed, "}}");
  };
  const Stage old(towers("{name: Zap}, {name: Arrow}", ""));
  old.set("kinds", "built", old.named("kinds", "Arrow"), 7.0F);
  old.spawn("towers", R"({"kind": "Zap"})");
  Stage merged(towers("{name: Arrow}", "Zap: Arrow"));
  EXPECT_THAT(account_of(merged, old), HasSubstr(R"("warnings":0)"));
  EXPECT_EQ(cells_of(merged, "kinds"), R"({"name":["Arrow"],"built":[7]})");
  EXPECT_THAT(merged.column<Id>("towers", "kind").all(), ElementsAre(old.named("kinds", "Arrow")));
  Stage removed(towers("{name: Arrow}", ""));
  EXPECT_THAT(account_of(removed, old), HasSubstr("`towers.kind` points at a row that is gone, in 1 row"));
}

TEST(Leftovers, AChildRowIsMergedIntoTheNamesakeThatHasItsOwner) {
  const auto fleet = [](const std::string& more_rooms, const std::string& renamed) {
    return join("plugins: {tables: {tables: {ships: {columns: {name: text}, rows: [{name: Ark}, {name: Bark}]},",
                "cooks: {columns: {room: id of rooms}}, rooms: {owner: ships, columns: {name: text}, rows: [",
                "{name: Galley, owner: Ark}, {name: Galley, owner: Bark}", more_rooms, "]}}}}\nrenamed: {names: {",
                renamed, "}}");
  };
  const Stage old(fleet(", {name: Kitchen, owner: Bark}", ""));
  old.spawn("cooks", R"({"room": "Kitchen"})");
  const Stage merged(fleet("", "Kitchen: Galley"));
  merged.load(old.save());
  EXPECT_EQ(merged.get<Id>("rooms", "owner", merged.get<Id>("cooks", "room")), merged.named("ships", "Bark"));
}

TEST(Leftovers, AMergedRowHandsOnWhatItOwnedUnlessThatRepeatsAPair) {
  const auto prison = [](const std::string& items, const std::string& renamed) {
    return join(R"(plugins:
  tables:
    tables:
      inmates: {columns: {name: text}, rows: [{name: Al}, {name: Bo}]}
      reports: {owner: items}
      items: {columns: {name: text}, rows: [)",
                items, R"(]}
    relations: {has: {between: [inmates, items], columns: {n: 0}}}
    rules:
      smuggle:
        table: items
        do: ["has[inmates.Bo, self].n = name == 'Shiv' ? 1 : 2", {if: name == 'Shiv', do: "has[inmates.Al, self].n = 3"}]
renamed: {names: {)",
                renamed, "}}");
  };
  const Stage old(prison("{name: Shiv}, {name: Shank}", ""));
  old.step(1);
  old.spawn("reports", R"({"owner": "Shiv"})");
  const Id shank = old.named("items", "Shank");
  Stage merged(prison("{name: Shank}", "Shiv: Shank"));
  EXPECT_THAT(account_of(merged, old), HasSubstr("Warning: Removed 1 row from `has`"));
  EXPECT_THAT(merged.column<Id>("reports", "owner").all(), ElementsAre(shank));
  EXPECT_THAT(merged.column<Id>("has", "to").all(), ElementsAre(shank, shank));
  EXPECT_THAT(merged.column<float>("has", "n").all(), testing::UnorderedElementsAre(2, 3));
  Stage removed(prison("{name: Shank}", ""));
  EXPECT_THAT(account_of(removed, old),
              AllOf(HasSubstr("Warning: Removed 1 row from `reports`, as `reports.owner` is gone"),
                    HasSubstr("Warning: Removed 2 rows from `has`")));
}

TEST(Leftovers, StartingRowsGoWithTheirOwnerWithoutAWarning) {
  const auto fleet = [](const char* ships, const char* rooms) {
    return join("plugins: {tables: {tables: {ships: {columns: {name: text}, rows: [{name: Ark}", ships,
                "]}, rooms: {owner: ships, rows: [", rooms, "]}}}}");
  };
  Stage world(fleet("", ""));
  EXPECT_THAT(account_of(world, Stage(fleet(", {name: Bark}", "{owner: Bark}"))),
              AllOf(HasSubstr("Removed 1 row from `rooms`"), HasSubstr(R"("warnings":0)")));
}

TEST(Leftovers, IdsAreNeverTakenForThoseOfAnotherTable) {
  const auto armoury = [](const std::string& table, const std::string& rows, const std::string& renamed) {
    return join("plugins: {tables: {tables: {finds: {columns: {item: id of ", table, "}, rows: [{item: Shiv}]}, ",
                table, ": {columns: {name: text}, rows: [", rows, "]}}}}\nrenamed: {", renamed, "}");
  };
  const std::string reordered = "{name: Soap}, {name: Shiv}";
  const Stage old(armoury("items", "{name: Shiv}, {name: Soap}", ""));
  Stage unplayed(armoury("goods", reordered, ""));
  unplayed.load(old.save());
  EXPECT_THAT(unplayed.column<Id>("finds", "item").all(), ElementsAre(unplayed.named("goods", "Shiv")));

  old.spawn("finds", R"({"item": "Soap"})");
  Stage refusing(armoury("goods", reordered, ""));
  EXPECT_THAT(account_of(refusing, old), HasSubstr("`finds.item` holds ids of `items` in the save"));
  Stage renamed(armoury("goods", reordered, "tables: {items: goods}"));
  renamed.load(old.save());
  EXPECT_THAT(renamed.column<Id>("finds", "item").all(),
              ElementsAre(renamed.named("goods", "Shiv"), renamed.named("goods", "Soap")));
  Stage dropped(armoury("goods", reordered, "columns: {finds.item: ''}"));
  dropped.load(old.save());
  EXPECT_THAT(dropped.column<Id>("finds", "item").all(), ElementsAre(dropped.named("goods", "Shiv"), Id::none));
}

TEST(Leftovers, ARemovedEventIsToldOfAndEndsUnderItsColumnsNewNames) {
  const auto prison = [](const std::string& column, const std::string& event, const std::string& renamed) {
    return join("plugins:\n  tables: {globals: {wing: {", column, ": 0}}}\n  formula: {Load: '0'}\n  director: {}\n",
                "  events: {", event, ": {duration: 1h, start: wing.", column, " += 1, end: wing.", column, " -= 1}}\n",
                "  story: {beats: {Calm: {lasts: open}}, stories: {Day: [Calm]}}\nrenamed: {", renamed, "}");
  };
  const Stage old(prison("locked", "Riot", ""));
  old.advance(1800);
  ASSERT_EQ(old.get<double>("wing", "locked"), 1);
  Stage world(prison("lockdown", "Search", "columns: {wing.locked: lockdown}"));
  EXPECT_THAT(account_of(world, old), AllOf(HasSubstr("`Riot` has happened and is gone"), Not(HasSubstr("unknown"))));
  EXPECT_EQ(world.get<double>("wing", "lockdown"), 0);
}

TEST(Leftovers, AColumnOfAnotherWorldCannotBeCommitted) {
  const std::string scenario = "plugins: {tables: {globals: {wing: {locked: 0}}}}";
  const Stage old(scenario);
  const Stage world(scenario);
  EXPECT_THAT(refusal([&] { world.commit(old.column<double>("wing", "locked")); }), HasSubstr("of another world"));
}

TEST(Leftovers, APrivateColumnThatAPluginNoLongerKeepsIsToldOf) {
  const auto keeping = [](const char* name) {
    return Game{[name](tumult::Setup& setup) {
      const auto kept = setup.private_column<float>(setup.table("plots", "", {.flags = TUMULT_GLOBAL}), name, "");
      setup.system({.name = "burn"}, [kept](Call&) { *kept += 1; });
    }};
  };
  Game first = keeping("ash");
  const Stage old(first.options());
  old.step(3);
  Game second = keeping("soot");
  Stage world(second.options());
  EXPECT_THAT(account_of(world, old), HasSubstr("Dropped the column `plots.first.ash`"));
}

}  // namespace
}  // namespace kernel_tests
