// Games made of YAML alone.
#include <gmock/gmock.h>

#include <tumult/testing.hpp>

namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using tumult::Id;
using tumult::Symbol;
using tumult::testing::errors_of;
using tumult::testing::refusal;
using tumult::testing::Stage;

std::string ship(const std::string& more) {
  return R"(
tick: 1s
plugins:
  tables:
    globals: {ship: {food: 3, money: 50}}
    queues: {shouts: {volume: u8, at: id of rooms}}
    tables:
      crew:
        columns: {name: symbol, archetype: symbol, hunger: 0, pay: 1, room: id of rooms, position: vec3}
        rows: [{name: Ann, archetype: Cook, room: Galley}, {archetype: Sailor, count: 4, position: [index, 2]}]
      rooms:
        columns: {name: symbol, heat: 20}
        rows: [{name: Galley, heat: 30}, {name: Hold}]
      rats: {owner: rooms, columns: {size: 0}}
    archetypes:
      Cook: {like: Sailor, set: {hunger: 5}}
      Sailor: {table: crew, set: {hunger: 60, pay: hunger * 2, room: Hold}}
    )" + more;
}

std::vector<float> cells(const Stage& stage, const char* table, const char* column) {
  const auto all = stage.column<float>(table, column).all();
  return {all.begin(), all.end()};
}

TEST(Rows, KeepWhatEachOfTwoArchetypesChangedInTheOneThatBothAreLike) {
  const Stage stage(ship(R"(  Rich: {like: Sailor, set: {pay: 900}}
      RichCook: {like: [Cook, Rich]})"));
  stage.call("world.spawn", R"({"archetype": "RichCook"})");
  EXPECT_EQ(cells(stage, "crew", "hunger").back(), 5);
  EXPECT_EQ(cells(stage, "crew", "pay").back(), 900);
}

TEST(Rows, AnOverrideSeesTheValuesBeforeItAndInheritedValuesSeeTheOverride) {
  const Stage stage(R"(
plugins:
  tables:
    tables:
      foes:
        columns: {level: 0, hp: 0, shield: 0, rank: 0, position: vec3}
        rows: [{archetype: Boss}, {archetype: Veteran}, {archetype: Elder}, {archetype: Circular}]
    archetypes:
      Base: {table: foes, set: {position: [0, 0], hp: 10, shield: hp * 2, rank: 1}}
      Boss: {like: Base, set: {level: 5, hp: level * 100, position: [level, shield]}}
      Veteran: {like: Base, set: {rank: 3, hp: rank * 100}}
      Elder: {like: Boss, set: {rank: 7, level: rank}}
      Circular: {like: Base, set: {hp: shield + 1}})");
  EXPECT_THAT(cells(stage, "foes", "hp"), ElementsAre(500, 300, 700, 1));
  EXPECT_THAT(cells(stage, "foes", "shield"), ElementsAre(1000, 600, 1400, 2));
  EXPECT_THAT(stage.column<tumult::Vec3>("foes", "position")[0], ElementsAre(5, 1000, 0));
}

TEST(Rows, AChangeMayCompareEachRowWithItsSubjectUnwarned) {
  EXPECT_EQ(Stage(ship("rules: {r: {table: crew, do: {change: crew, where: room == self.room, run: hunger += 1}}}"))
                .warnings(),
            "");
}

TEST(Rows, TakeTheirArchetypesValuesAndThenTheirOwn) {
  const Stage stage(ship(""));
  EXPECT_THAT(cells(stage, "crew", "pay"), ElementsAre(10, 120, 120, 120, 120));
  EXPECT_EQ(stage.get<Id>("crew", "room"), stage.named("rooms", "Galley"));
  EXPECT_EQ(stage.get<Symbol>("crew", "archetype"), tumult::symbol("Cook"));
  EXPECT_THAT(stage.column<tumult::Vec3>("crew", "position")[4], ElementsAre(3, 2, 0));
}

TEST(Rows, AHostSpawnsAnArchetype) {
  const Stage stage(ship(""));
  const Id cook = stage.call("world.spawn", R"({"archetype":"Cook"})")["ids"].at(0).id();
  EXPECT_EQ(stage.get<Id>("crew", "room", cook), stage.named("rooms", "Hold"));
}

TEST(Rules, APeriodicRuleHasItsPeriodAsDt) {
  const Stage stage(ship("rules: {r: {every: 10s, do: ship.money += dt}}"));
  stage.step(21);
  EXPECT_EQ(stage.get<double>("ship", "money"), 80);
}

TEST(Rules, RunByNameUnlessToldOtherwise) {
  const Stage stage(
      ship("rules: {c: {do: ship.food += 1}, a: {after: c, do: ship.food *= 2}, b: {phase: act, do: ship.food = 10}}"));
  stage.step();
  EXPECT_EQ(stage.get<double>("ship", "food"), 22);
}

TEST(Rules, RowsThatGoInTurnCannotOverdrawAStock) {
  const Stage stage(
      ship("rules: {r: {table: crew, in_turn: true, if: ship.food > 0, do: hunger = 0; ship.food -= 1}}"));
  stage.step();
  EXPECT_THAT(cells(stage, "crew", "hunger"), ElementsAre(0, 0, 0, 60, 60));
  EXPECT_EQ(stage.get<double>("ship", "food"), 0);
}

TEST(Rules, InTurnEachRowSeesWhatTheLastRemoved) {
  const Stage stage(ship(R"(rules:
      r: {table: crew, in_turn: true, if: any(rooms), do: [{remove: rooms, count: 1}, {remove: self}]})"));
  stage.step();
  EXPECT_EQ(stage.table("crew").rows(), 3);
}

TEST(Rules, SayWhichPartOfTheirConditionIsFalse) {
  const Stage stage(ship(R"(rules:
      meals: {table: crew, if: hunger > 50 and chance(0.5) and (position.x < 1 or ship.food > 9), do: hunger = 0}
      pay: {if: ship.money > 99, do: ship.money = 0})"));
  const auto why = [&](const char* params) { return std::string(stage.call("tables.why_not", params)["text"].text()); };
  EXPECT_EQ(why(R"({"rule": "meals"})"),
            "`hunger > 50` is false for 1 row. `chance(0.5)` is left to chance. "
            "`(position.x < 1 or ship.food > 9)` is false for 3 rows. The rest of its `if` holds now for 1 row.");
  EXPECT_EQ(why(R"({"rule": "meals", "id": "Ann"})"), "This is false: `hunger > 50`, where `hunger` is 5.");
  EXPECT_EQ(why(R"({"rule": "pay"})"), "This is false: `ship.money > 99`, where `ship.money` is 50.");
  EXPECT_THAT(refusal([&] { why(R"({"rule": "meals", "id": "Anne"})"); }), HasSubstr("`Ann`"));
}

TEST(Effects, SpawnMakesRowsForEachSubjectAndTheyGoWithTheirOwner) {
  const Stage stage(ship(R"(rules:
      a: {table: rooms, if: tick == 0, do: {spawn: rats, count: heat / 10, set: {owner: =self, size: heat + index}}}
      b: {table: rooms, if: tick == 1 and name == 'Hold', do: {remove: self}})"));
  stage.step();
  EXPECT_THAT(cells(stage, "rats", "size"), ElementsAre(30, 31, 32, 20, 21));
  stage.step();
  EXPECT_THAT(cells(stage, "rats", "size"), ElementsAre(30, 31, 32));
}

TEST(Effects, SpawnNamesEachNewRowForTheEffectsUnderIt) {
  const Stage stage(ship(R"(rules:
      r:
        table: crew
        if: name
        do: {spawn: rooms, count: 2, set: {heat: index}, as: annex,
             do: [room = annex; annex.heat += hunger, {spawn: rats, set: {owner: =annex, size: annex.heat + self.pay}}]})"));
  stage.step();
  EXPECT_THAT(cells(stage, "rooms", "heat"), ElementsAre(30, 20, 5, 6));
  EXPECT_THAT(cells(stage, "rats", "size"), ElementsAre(15, 16));
  EXPECT_EQ(stage.get<Id>("crew", "room"), stage.table("rooms").id(3));
}

TEST(Effects, ACountChoosesEvenlyAmongTheRowsThatMatch) {
  const Stage stage(
      ship("rules: {r: {table: rooms, do: {change: crew, where: room == self, count: 2, run: hunger += 1}}}"));
  stage.step(400);
  const std::vector<float> hunger = cells(stage, "crew", "hunger");
  EXPECT_EQ(hunger[0], 405);
  EXPECT_EQ(hunger[1] + hunger[2] + hunger[3] + hunger[4], 4 * 60 + 800);
  for (int sailor = 1; sailor < 5; ++sailor) EXPECT_NEAR(hunger[sailor], 260, 40);
}

TEST(Effects, GroupingForManySubjectsChoosesTheRowsThatASearchDoes) {
  const auto hash_with = [](const std::string& where, const std::string& run, const char* in_turn) {
    const Stage stage(tumult::join(R"yaml(
plugins:
  tables:
    tables:
      crew:
        columns: {name: text, job: 0, pal: id of crew, position: vec3}
        rows: [{count: 90, name: "='n' .. index % 40", job: index % 7 - 3, pal: "=index % 3 ? pick(crew) : none",
                position: [index % 10, index / 10, 0]}]
      tools:
        columns: {name: text, job: i32, holder: id of crew, uses: 0, position: vec3}
        rows: [{count: 200, name: "='n' .. index % 50", job: index % 9 - 4, holder: "=index % 5 ? pick(crew) : none",
                position: [index % 13, index % 11, index % 2]}]
    rules:
      a: {table: crew, if: job == tick, do: {remove: self}}
      b: {table: crew, in_turn: )yaml",
                                   in_turn, R"(, do: {change: tools, where: ")", where, R"(", run: ")", run, R"("}}
      c: {table: crew, if: tick == 1, in_turn: )",
                                   in_turn, R"(, do: {remove: tools, count: 1, where: ")", where, "\"}}"));
    stage.step(2);
    return stage.hash();
  };
  for (const std::string where :
       {"holder == self", "self.pal == holder", "uses < 9 and job == self.job", "name == self.name",
        "holder == self.name", "job == self.job or uses == 1", "not job == self.job", "it.job == self.job + 1",
        "job == uses", "holder == pal and job == 1", "distance(it, self) <= 2",
        "distance(self.position, position) < self.job", "distance(position, pal) < 3 and uses < 5",
        "distance(it, self) < job"}) {
    for (const char* run : {"uses += 1", "uses += 1; job += 1; holder = self.pal; position.x += 0.5"}) {
      for (const char* in_turn : {"false", "true"}) {
        EXPECT_EQ(hash_with(where, run, in_turn), hash_with("(" + where + ")", run, in_turn))
            << where << " with " << run << ", in turn: " << in_turn;
      }
    }
  }
}

TEST(Effects, ManySubjectsFindAFractionInAnF32ColumnAsFewDo) {
  for (const int subjects : {2, 40}) {
    const Stage stage(tumult::join(R"(
plugins:
  tables:
    tables:
      crew: {columns: {fine: {type: f64, initial: 0.1}}, rows: [{count: )",
                                   std::to_string(subjects), R"(}]}
      tools: {columns: {wear: 0, uses: 0}, rows: [{wear: 0.1}, {wear: 0.2}, {wear: 0.3}]}
    rules:
      a: {table: crew, do: {change: tools, where: wear == 0.2, run: uses += 1}}
      b: {table: crew, do: {change: tools, where: wear == self.fine, run: uses += 1}}
      c: {table: crew, do: {remove: tools, where: wear == 0.3}})"));
    stage.step();
    EXPECT_THAT(cells(stage, "tools", "uses"), ElementsAre(0, subjects));
  }
}

TEST(Effects, KeepTheirRandomNumbersWhenALikeRuleIsAdded) {
  const auto hunger_with = [](const std::string& other) {
    const Stage stage(ship("rules: {" + other + "r: {do: {change: crew, count: 2, set: {hunger: =random()}}}}"));
    stage.step(3);
    return cells(stage, "crew", "hunger");
  };
  EXPECT_EQ(hunger_with(""), hunger_with("a: {do: {change: crew, count: 2, set: {pay: =random()}}}, "));
}

TEST(Effects, AMessageIsThereForTheNextTick) {
  const Stage stage(ship(R"(rules:
      a: {table: crew, if: hunger > 50, do: {send: shouts, set: {volume: hunger / 20, at: =room}}}
      b: {table: shouts, do: at.heat += volume})"));
  stage.step(2);
  EXPECT_THAT(cells(stage, "rooms", "heat"), ElementsAre(30, 32));
}

TEST(Effects, SayFillsInItsBraces) {
  Stage stage(ship(R"(rules: {r: {table: crew, if: name, do: {say: "{self} has {hunger / 3} in {room} {{ok}}"}}})"));
  stage.step();
  EXPECT_EQ(stage.records("tables.say").at(0)["text"].text(), "Ann has 1.67 in Galley {ok}");
}

constexpr const char* paying = R"(commands:
      pay:
        params: {who: id of crew, amount: {type: integer 1..99, default: 20}}
        refuse: {Not enough money: ship.money < amount}
        do: ship.money -= amount; who.pay += amount
        result: {left: ship.money, luck: random()}
    )";

TEST(Commands, RunOrRefuseWithoutChangingAnything) {
  const Stage stage(ship(paying));
  const tumult::Document first = stage.call("pay", R"({"who":"Ann"})");
  EXPECT_EQ(first["left"].number(), 30);
  EXPECT_NE(stage.call("pay", R"({"who":"Ann","amount":1})")["luck"].number(), first["luck"].number());
  EXPECT_EQ(stage.get<float>("crew", "pay"), 31);
  const std::string before = stage.hash();
  EXPECT_THAT(refusal([&] { stage.call("pay", R"({"who":"Ann","amount":30})"); }), HasSubstr("Not enough money"));
  EXPECT_THAT(refusal([&] { stage.call("pay", R"({"who":"Zed"})"); }), HasSubstr("`Zed`"));
  EXPECT_EQ(stage.hash(), before);
}

TEST(Commands, TakeTheSameTypesAsColumns) {
  const Stage stage(R"(
plugins:
  tables:
    globals: {g: {at: position, size: integer, word: text, wait: duration}}
    commands:
      put: {params: {a: vec3, s: u8, w: symbol, d: duration}, do: g.at = a; g.size = s; g.word = w; g.wait = d})");
  stage.call("put", R"({"a": [1, 2], "s": 200, "w": "hi", "d": "2min"})");
  EXPECT_THAT(stage.get<tumult::Vec3>("g", "at"), ElementsAre(1, 2, 0));
  EXPECT_EQ(stage.get<std::int64_t>("g", "size"), 200);
  EXPECT_EQ(stage.get<Symbol>("g", "word"), tumult::symbol("hi"));
  EXPECT_EQ(stage.get<double>("g", "wait"), 120);
  EXPECT_THAT(refusal([&] { stage.call("put", R"({"a": [1, 2], "s": 256, "w": "", "d": "1s"})"); }), HasSubstr("255"));
  EXPECT_THAT(refusal([&] { stage.call("put", R"({"a": [1], "s": 1, "w": "", "d": "1s"})"); }), HasSubstr("list of 3"));
}

TEST(Columns, CannotTakeAPrivateNameOrARange) {
  EXPECT_THAT(errors_of("plugins: {tables: {globals: {g: {needs.plan: 0}}}}"), HasSubstr("dot"));
  EXPECT_THAT(errors_of("plugins: {tables: {globals: {g: {n: integer 1..9}}}}"), HasSubstr("range"));
}

TEST(Rules, ThatChangeOtherRowsGiveOneResultOnAnyNumberOfThreads) {
  const auto hash_on = [](std::uint32_t threads) {
    const tumult::World world({.text = R"(
plugins:
  tables:
    tables: {crew: {columns: {job: 0, n: 1}, rows: [{count: 2500, job: index}]}}
    rules:
      pass: {table: crew, if: job % 500 == 0, do: {change: crew, where: job == self.job + 1500, run: n += self.n}}
      cull: {table: crew, if: job % 700 == tick, do: {remove: crew, where: job == self.job + 1}})",
                               .threads = threads});
    world.step(3);
    return world.hash();
  };
  EXPECT_EQ(hash_on(1), hash_on(3));
}

TEST(Commands, ContentSendsThemUntilTheScenarioEnds) {
  const Stage stage(
      ship(paying +
           std::string(R"(rules: {r: {table: crew, if: name, do: {command: pay, with: {who: =self, amount: =hunger}}}}
    outcomes: {wages: crew.Ann.pay}
    end: {Broke: ship.money == 0})")));
  stage.step(100);
  EXPECT_STREQ(tumult_ended(stage.raw()), "Broke");
  EXPECT_EQ(stage.outcomes()["wages"].number(), 60);
}

TEST(Content, EachFaultIsReportedWithASuggestion) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"rules: {r: {table: crow, do: hunger = 0}}", "crew"},
      {"rules: {r: {do: {spwan: crew}}}", "spawn"},
      {"rules: {r: {do: {spawn: Sailer}}}", "Sailor"},
      {"rules: {r: {do: {spawn: crew, set: {hungr: 1}}}}", "hunger"},
      {"rules: {r: {do: {spawn: ship}}}", "is a global"},
      {"rules: {r: {do: {remove: self}}}", "needs a subject"},
      {"rules: {r: {do: {change: crew}}}", "needs `set` or `run`"},
      {"rules: {r: {do: {send: crew}}}", "not a queue"},
      {"rules: {r: {do: {send: shouts, set: {volume: 300}}}}", "cannot take `300`"},
      {"rules: {r: {do: {say: 'a {b'}}}", "with no }"},
      {"rules: {r: {do: {command: world.spwan}}}", "world.spawn"},
      {"rules: {rest: {after: rset, do: ship.food = 0}}", "rest"},
      {"commands: {c: {params: {n: numbr}}}", "number"},
      {"  Loop: {like: Loop, table: crew}", "like itself"}};
  for (const auto& [content, complaint] : cases) EXPECT_THAT(errors_of(ship(content)), HasSubstr(complaint)) << content;
}

TEST(Tables, ACommandThatFaultsHalfwayIsUndone) {
  Stage stage(ship(R"(commands:
      ship.share:
        params: {among: integer}
        do: [ship.money -= 10, {spawn: Sailor, count: 3}, {say: Shared}, {remove: rooms}, ship.food /= among])"));
  stage.call("world.remove", R"({"table": "crew", "ids": ["Ann"]})");
  const std::string before = stage.hash();
  EXPECT_THAT(refusal([&] { stage.call("ship.share", R"({"among": 0})"); }), HasSubstr("zero"));
  EXPECT_EQ(stage.hash(), before);
  EXPECT_TRUE(stage.records("tables.say").empty());
  stage.call("ship.share", R"({"among": 3})");
  EXPECT_EQ(stage.table("crew").rows(), 7);
}

TEST(Tables, ASayingThatFaultsStopsTheRunEvenIfNobodyListens) {
  const tumult::World unheard(
      {.text = ship(R"(rules: {boast: {do: {say: "{1 / (ship.food - 3)} each"}}})"), .flags = TUMULT_STOP_ON_FAULT});
  EXPECT_THAT(refusal([&] { unheard.step(); }), HasSubstr("zero"));
}

TEST(Tables, AnArchetypeThatFaultsLeavesNoRows) {
  const Stage stage(ship("  Glutton: {table: crew, set: {hunger: 1 / (ship.food - 3)}}"));
  const std::string before = stage.hash();
  EXPECT_THAT(refusal([&] { stage.call("world.spawn", R"({"archetype": "Glutton"})"); }), HasSubstr("zero"));
  EXPECT_EQ(stage.hash(), before);
}

}  // namespace
