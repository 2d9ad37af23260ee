// Slips that `tumult check` names, and defaults that give what a designer would expect.
#include <gmock/gmock.h>

#include <tumult/testing.hpp>

namespace {

using ::testing::HasSubstr;
using tumult::join;
using tumult::testing::errors_of;
using tumult::testing::Stage;

std::string complaints(const std::string& scenario) {
  const std::string errors = errors_of(scenario);
  return errors.empty() ? std::string(Stage(scenario).warnings()) : errors;
}

constexpr std::string_view inn = R"(plugins:
  tables:
    queues: {shouts: {tone: one of soft|loud}}
    tables:
      rooms: {columns: {name: text}, rows: [{name: Kitchen}, {name: Cellar}]}
      crew:
        columns: {mood: one of calm|angry|tired, room: id of rooms, wants: name of archetype, job: text}
        rows: [{mood: angry, room: Kitchen, wants: Cook, job: sweeper}]
      cats: {columns: {mood: {type: one of wild|tame, initial: tame}}}
    archetypes: {Cook: {table: crew, set: {mood: tired}}}
    commands:
      cheer: {params: {how: one of beer|song}, do: {change: crew, where: how == 'song', set: {mood: calm}}}
    rules:
      first: {table: crew, if: job == 'sweeper', do: {send: shouts, set: {tone: loud}}}
      second: {after: [first, rules.third], do: {spawn: crew, set: {room: Cellar}}}
      third: {do: {command: cheer, with: {how: beer}}}
)";

TEST(Mistakes, EachMisspeltTextIsNamedAtItsLineWithTheNearest) {
  ASSERT_EQ(complaints(std::string(inn)), "");
  for (const std::string_view right :
       {"mood: angry", "room: Kitchen", "wants: Cook", "initial: tame", "mood: tired", "how == 'song", "mood: calm",
        "job == 'sweeper", "tone: loud", "after: [first", "rules.third", "room: Cellar", "how: beer"}) {
    const std::size_t at = inn.find(right);
    std::string text(inn);
    text.insert(at + right.size(), 1, right.back());
    const std::string said = complaints(text);
    const auto line = std::count(inn.begin(), inn.begin() + at, '\n') + 1;
    EXPECT_THAT(said, HasSubstr(join("scenario:", std::to_string(line), ":"))) << right;
    EXPECT_THAT(said, HasSubstr(join(right.substr(right.find_last_of(" '[") + 1), "`"))) << right;
  }
}

TEST(Mistakes, AColumnWithChoicesStartsAtTheFirst) {
  const Stage stage{std::string(inn)};
  EXPECT_EQ(stage.get<tumult::Symbol>("crew", "mood", stage.spawn("crew")), tumult::symbol("calm"));
}

TEST(Mistakes, TwoStartingRowsOfOneNameAreWarnedOf) {
  const auto with = [](const char* rows) {
    return complaints(join("plugins: {tables: {tables: {rooms: {columns: {name: text}, rows: [", rows, "]}}}}"));
  };
  EXPECT_THAT(with("{name: Hall}, {name: Hall}"), HasSubstr("already a row named `Hall`"));
  EXPECT_EQ(with("{name: Hall, count: 2}, {}, {}"), "");
}

TEST(Defaults, ASlowRuleOnAQueueMissesNoMessageEvenAcrossASave) {
  const std::string post = R"(
plugins:
  tables:
    globals: {g: {got: 0, sum: 0}}
    queues: {orders: {n: 0}}
    rules:
      post: {do: {send: orders, set: {n: tick}}}
      read: {table: orders, every: 5s, if: n > 0, do: g.got += 1; g.sum += n})";
  const Stage before(post);
  before.step(8);
  const Stage after(post);
  after.load(before.save());
  after.step(3);
  EXPECT_EQ(after.get<double>("g", "got"), 9);
  EXPECT_EQ(after.get<double>("g", "sum"), 45);

  const Stage sped_up(tumult::Options{.text = post, .settings = {"plugins.tables.rules.read.every=1s"}});
  sped_up.load(before.save());
  EXPECT_EQ(sped_up.get<double>("g", "got"), 4);
}

TEST(Defaults, AnOutcomeWithNoValueIsNullAndLosesNoOther) {
  const Stage stage(R"yaml(
plugins:
  tables:
    tables: {crew: {columns: {hp: 10}}}
    outcomes: {average: "sum(crew, hp) / count(crew)", left: count(crew)})yaml");
  EXPECT_EQ(tumult::Json().value(stage.outcomes()).text(), R"({"average":null,"left":0})");
}

TEST(Defaults, ACommandTakesADurationThatAnExpressionWorkedOut) {
  const Stage stage(R"(
plugins:
  tables:
    globals: {g: {nap: 1h, slept: 0}}
    commands: {sleep: {params: {time_asleep: duration}, do: g.slept += time_asleep}}
    rules: {doze: {do: {command: sleep, with: {time_asleep: =g.nap / 2}}}})");
  stage.step();
  EXPECT_EQ(stage.get<double>("g", "slept"), 1800);
}

TEST(Mistakes, ARowThatAParameterWouldNameIsMissed) {
  const auto with = [](const char* row) {
    return complaints(
        join("plugins: {tables: {tables: {prices: {columns: {name: text, price: 1}, rows: [{name: ", row,
             "}]}}, commands: {ask: {params: {what: one of soap|rope}, result: {cost: 'prices[what].price'}}}}}"));
  };
  EXPECT_EQ(with("soap"), "");
  EXPECT_THAT(with("Soap"), HasSubstr("`soap`; did you mean `Soap`?"));
}

TEST(Mistakes, ACopiedTextIsComparedWithTheNamesOfItsOriginal) {
  const auto with = [](const char* mood) {
    return complaints(
        join("plugins: {tables: {tables: {crew: {columns: {mood: one of calm|angry, was: text, first: text}}},",
             "rules: {r: {table: crew, if: first == '", mood, "', do: first = was; was = mood; was = first}}}}"));
  };
  EXPECT_EQ(with("angry"), "");
  EXPECT_THAT(with("angy"), HasSubstr("did you mean `angry`?"));
}

TEST(Mistakes, ANameForANewRowThatNothingUsesIsWarnedOf) {
  const auto with = [](const char* name) {
    return complaints(join("plugins: {tables: {tables: {crew: {columns: {pal: id of crew, age: 0}}},",
                           "rules: {r: {table: crew, do: {spawn: crew, as: ", name, ", do: pal.age = 1}}}}}"));
  };
  EXPECT_EQ(with("pal"), "");
  EXPECT_THAT(with("pla"), HasSubstr("nothing under `do` uses the name `pla`"));
}

TEST(Mistakes, OneThatIsFoundAsTheWorldStartsHasItsOwnPlaceAlone) {
  for (const char* value : {"1 / n", "crew.Bob.n"}) {
    const std::string said =
        errors_of(join("plugins:\n  tables:\n    tables:\n      crew:\n",
                       "        columns: {name: text, n: 0}\n        rows: [{name: Bo, n: ", value, "}]\n"));
    EXPECT_THAT(said, testing::StartsWith("scenario:6:")) << value;
    EXPECT_THAT(said, testing::Not(HasSubstr("the plugin"))) << value;
  }
}

TEST(Mistakes, ACommaInANumberIsNamed) {
  EXPECT_THAT(complaints("plugins: {tables: {globals: {policy: {rate: 0,25}}}}"), HasSubstr("the comma in `0,25`"));
  EXPECT_THAT(complaints("plugins: {tables: {globals: {policy: {purse: 5,000}}}}"), HasSubstr("the comma in `5,000`"));
  EXPECT_EQ(complaints("plugins: {tables: {globals: {policy: {rate: 0,at: [0,0]}}}}"), "");
}

TEST(Mistakes, AColonWithNoSpaceAfterItIsNamed) {
  const auto with_columns = [](std::string_view columns) {
    return complaints(join("plugins: {tables: {globals: {policy: ", columns, "}}}"));
  };
  for (const char* columns : {"{price:5}", "{ price:5 }", "{price:5, rate: 1}", "{price:5\n}"})
    EXPECT_THAT(with_columns(columns), HasSubstr("`price:5` is one name with no value")) << columns;
  EXPECT_EQ(with_columns("{'price:5'}"), "");
  EXPECT_EQ(with_columns("{mod:price: }"), "");
}

TEST(Mistakes, AMisspeltRowIsToldOfOnce) {
  const std::string said = complaints(
      "plugins: {tables: {tables: {rooms: {columns: {name: text}, rows: [{name: Attic}]},"
      "crew: {columns: {room: id of rooms}, rows: [{room: Atic}]}}}}");
  EXPECT_THAT(said, HasSubstr("did you mean `Attic`?"));
  EXPECT_EQ(said.find("`Atic`"), said.rfind("`Atic`")) << said;
}

TEST(Mistakes, RowsThatWouldUndoEachOthersSumsAreWarnedOf) {
  const auto payday = [](const char* rule) {
    return complaints(join("plugins: {tables: {globals: {books: {money: 9}}, tables: {staff: {columns: {wage: 1}}},",
                           "rules: {payday: {", rule, "}}}}"));
  };
  EXPECT_THAT(payday("table: staff, do: books.money = books.money - wage"), HasSubstr("write `+=` or `-=`"));
  for (const char* sound :
       {"table: staff, do: books.money -= wage", "table: staff, do: wage = wage + 1",
        "do: books.money = books.money - 1", "table: staff, in_turn: true, do: books.money = books.money - wage"}) {
    EXPECT_EQ(payday(sound), "") << sound;
  }
}

TEST(Mistakes, AParameterWithoutItsEqualsSignIsWarnedOf) {
  const auto buying = [](const char* ward) {
    return complaints(
        join("plugins: {tables: {tables: {wards: {columns: {name: text}}, beds: {columns: {ward: id of wards}}},",
             "commands: {buy: {params: {where: id of wards}, do: {spawn: beds, set: {ward: ", ward, "}}}}}}"));
  };
  EXPECT_THAT(buying("where"), HasSubstr("write =where"));
  EXPECT_EQ(buying("=where"), "");
}

TEST(Mistakes, ADurationInAColumnNeedsItsUnit) {
  const auto towers = [](const char* initial, const char* reload) {
    return join("plugins: {tables: {tables: {towers: {columns: {reload: {type: duration, initial: ", initial,
                "}}, rows: [{reload: ", reload, "}, {reload: 0}]}}}}");
  };
  EXPECT_THAT(complaints(towers("1s", "500")), HasSubstr("a duration with a unit"));
  EXPECT_THAT(complaints(towers("500", "1s")), HasSubstr("a duration with a unit"));
  EXPECT_THAT(Stage(towers("1s", "500ms")).column<double>("towers", "reload").all(), testing::ElementsAre(0.5, 0));
}

TEST(Mistakes, AHostCannotWriteATextThatAColumnDoesNotAllow) {
  const Stage world(
      "plugins: {tables: {tables: {towers: {columns: {aim: one of first|nearest}, rows: [{aim: nearest}]}}}}");
  EXPECT_THAT(tumult::testing::refusal(
                  [&] { world.call("world.write", R"({"table": "towers", "columns": {"aim": ["frist"]}})"); }),
              HasSubstr("did you mean `first`?"));
  const auto aim = world.column<tumult::Symbol>("towers", "aim");
  aim[0] = tumult::symbol("frist");
  EXPECT_EQ(tumult_commit(world.raw(), aim.raw()), TUMULT_REPAIRED);
  EXPECT_EQ(aim[0], tumult::symbol("first"));
}

TEST(Mistakes, ANullThatAFailedCallGaveIsRefused) {
  const Stage world("plugins: {tables: {}}");
  EXPECT_EQ(tumult_commit(world.raw(), tumult_find_column(world.raw(), "no", "such")), TUMULT_REFUSED);
  EXPECT_STREQ(tumult_error(), "the column is null");
  EXPECT_EQ(tumult_step(nullptr, 1), TUMULT_REFUSED);
  EXPECT_EQ(tumult_find_column(nullptr, "a", "b"), nullptr);
}

/// `more` goes under `tables`, and `top` at the top level. `wards` has more keys for that table.
std::string hospital(const std::string& more, const std::string& top = "", const std::string& wards = "") {
  return join(R"(plugins:
  tables:
    tables:
      wards: {columns: {name: text}, rows: [{name: Surgery}, {name: Casualty}], )",
              wards, R"(}
      patients: {columns: {ward: id of wards, wants: name of wards, mood: one of calm|angry}}
    commands:
      admit: {params: {ward: id of wards}, do: {spawn: patients, set: {ward: =ward}}}
      ask: {params: {ward: name of wards}, do: {spawn: patients, set: {wants: =ward}}}
    )",
              more, "\n", top);
}

/// The ways in which content can name a ward, each as the first two arguments of `hospital`.
std::vector<std::pair<std::string, std::string>> ways_to_name(const std::string& ward) {
  std::vector<std::pair<std::string, std::string>> ways;
  for (const char* column : {"ward", "wants"}) {
    ways.emplace_back(join("archetypes: {Mother: {table: patients, set: {", column, ": ", ward, "}}}"), "");
    ways.emplace_back(join("rules: {come: {do: {spawn: patients, set: {", column, ": ", ward, "}}}}"), "");
  }
  for (const std::string& sent : {join("admit, with: {ward: ", ward, "}"), join("ask, with: {ward: ", ward, "}"),
                                  join("world.spawn, with: {table: patients, values: {ward: ", ward, "}}"),
                                  join("world.spawn, with: {table: patients, values: {wants: ", ward, "}}"),
                                  join("world.remove, with: {table: wards, ids: [", ward, "]}")}) {
    ways.emplace_back(join("rules: {come: {do: {command: ", sent, "}}}"), "");
    ways.emplace_back(join("views: {Come: {kind: action, command: ", sent, "}}"), "");
    ways.emplace_back("", join("timeline: [{at: 0s, do: ", sent, "}]"));
  }
  return ways;
}

TEST(Mistakes, ARowThatNothingCanAddIsRefusedAtLoadWhereverItIsNamed) {
  for (const auto& [more, top] : ways_to_name("Maternity")) {
    EXPECT_THAT(errors_of(hospital(more, top)),
                testing::AllOf(HasSubstr(top.empty() ? ":9:" : ":10:"), HasSubstr("`Maternity`"), HasSubstr("`wards`"),
                               HasSubstr("`open: true`")))
        << more << top;
    EXPECT_EQ(complaints(hospital(more, top, "open: true")), "") << more << top;
  }
  for (const auto& [more, top] : ways_to_name("Surgery")) {
    Stage stage(hospital(more, top));
    stage.step();
    EXPECT_EQ(stage.warnings(), "");
    EXPECT_THAT(stage.records("command.refused"), testing::IsEmpty()) << more << top;
  }
}

TEST(Mistakes, ARowThatContentMayAddLaterIsNotRefused) {
  const std::string admission = "timeline: [{at: 1h, do: admit, with: {ward: Maternity}}]";
  for (const char* building :
       {"{spawn: wards, set: {name: \"=pick('A', 'B')\"}}", "{change: wards, set: {name: Maternity}}",
        "{command: world.spawn, with: {table: wards, values: {name: Maternity}}}",
        "{command: world.spawn, with: {table: wards, values: {name: \"='A'\"}}}"}) {
    EXPECT_EQ(complaints(hospital(join("rules: {build: {do: ", building, "}}"), admission)), "") << building;
  }
}

TEST(Mistakes, AnExpressionMayAskForARowThatIsNotThere) {
  EXPECT_EQ(
      complaints(hospital("outcomes: {waiting: \"count(patients, wants == 'Maternity' or ward == 'Maternity')\"}")),
      "");
}

TEST(Mistakes, TheCellsThatContentSendsToTheKernelsCommandsAreCheckedAtLoad) {
  const auto errors = [](const char* sent) {
    return errors_of(hospital("archetypes: {Mother: {table: patients}}", join("timeline: [{at: 1h, do: ", sent, "}]")));
  };
  EXPECT_THAT(errors("world.spawn, with: {archetype: Mother, values: {mood: angy}}"),
              HasSubstr("did you mean `angry`"));
  EXPECT_THAT(errors("world.write, with: {table: patients, columns: {mood: [calm, sad]}}"), HasSubstr("`sad`"));
  EXPECT_THAT(errors("world.write, with: {table: patients, columns: {mod: [calm]}}"), HasSubstr("did you mean `mood`"));
  EXPECT_EQ(errors("world.write, with: {table: patients, ids: ['#0'], columns: {mood: [calm]}}"), "");
}

TEST(Mistakes, AParameterThatNamesARowTakesTheRowsThatThereAreNow) {
  const Stage stage(hospital(""));
  const auto ask = [&] { stage.call("ask", R"({"ward": "Maternity"})"); };
  EXPECT_THAT(tumult::testing::refusal(ask), HasSubstr("`Surgery`"));
  stage.spawn("wards", R"({"name": "Maternity"})");
  ask();
  EXPECT_EQ(stage.get<tumult::Symbol>("patients", "wants"), tumult::symbol("Maternity"));
}

TEST(Mistakes, AScriptCannotSetARowThatThereWillNeverBe) {
  const auto with_rule = [](std::string_view script, std::string_view menu = "") {
    return complaints(join("plugins: {tables: {tables: {guests: {columns: {name: text}, rows: [{name: Boris}]},",
                           "menu: {columns: {name: text, stock: 0}, rows: [{name: Soup}]", menu, "}},",
                           "relations: {orders: {between: [guests, menu], columns: {n: 0}}},", "rules: {r: {do: \"",
                           script, "\"}}}}"));
  };
  EXPECT_THAT(with_rule("orders['Soup', 'Boris'].n += 1"), HasSubstr("unknown name in `guests` `Soup`"));
  EXPECT_THAT(with_rule("menu['Steak'].stock = 1"), HasSubstr("`open: true`"));
  EXPECT_EQ(with_rule("menu[exists(menu['Steak']) ? 'Steak' : 'Soup'].stock = 1"), "");
  EXPECT_EQ(with_rule("first(menu, it != menu['Steak']).stock = 1"), "");
  EXPECT_EQ(with_rule("menu['Steak'].stock = 1", ", open: true"), "");
  EXPECT_EQ(with_rule("orders['Boris', 'Soup'].n += exists(menu['Steak'])"), "");
}

TEST(Mistakes, WhatCanHaveNoEffectOrIsNoRangeIsWarnedOf) {
  const auto with_rule = [](std::string_view rule) {
    return complaints(join("plugins: {tables: {tables: {crew: {columns: {cash: 0}}, loot: {owner: crew}},",
                           "rules: {r: {table: crew, ", rule, "}}}}"));
  };
  EXPECT_THAT(with_rule("do: cash == 2; cash += 1"), HasSubstr("`cash == 2` sets nothing"));
  EXPECT_THAT(with_rule("do: cash += 1; cash == 2"), HasSubstr("`cash == 2` sets nothing"));
  EXPECT_THAT(with_rule("do: {change: crew, run: cash == 2}"), HasSubstr("sets nothing"));
  EXPECT_THAT(with_rule("do: cash =+ 1"), HasSubstr("did you mean `+=`"));
  EXPECT_THAT(with_rule("do: cash=- 1"), HasSubstr("did you mean `-=`"));
  EXPECT_EQ(with_rule("do: cash=-1"), "");
  EXPECT_THAT(with_rule("do: {change: crew, count: 2-4, set: {cash: 1}}"), HasSubstr("`2-4` is no range"));
  EXPECT_THAT(with_rule("do: {change: crew, count: -2, set: {cash: 1}}"), HasSubstr("a count below 0"));
  EXPECT_THAT(with_rule("do: {spawn: loot}"), HasSubstr("will belong to nothing"));
  EXPECT_THAT(with_rule("every: 500ms, do: cash += 1"), HasSubstr("less than a tick"));
  EXPECT_EQ(with_rule("every: 1s, do: [cash = 2 - 4; cash += 1, {spawn: loot, count: 4 - 2, set: {owner: =self}}]"),
            "");
}

TEST(Mistakes, AnOwnerOrAnAreaThatIsNearlyRightIsWarnedOf) {
  const auto prison = [](std::string_view owner, std::string_view area) {
    return complaints(join(R"(plugins:
  map: {grid: "#.c.+.b.#", points: {bunk: b}, areas: {)",
                           area, R"(: {room: c}}}
  movement: {}
  needs: {needs: {tired: {rate: 1}}, spots: {Bed: {at: {)",
                           owner, R"(: bunk}, satisfies: {tired: 9}}}}
  schedule:
    scenes: {Cell A: {loaded: true}, Away: {}}
    people: {José: {home: Cell A}, Josy: {home: Away}})"));
  };
  EXPECT_EQ(prison("José", "Cell A"), "");
  EXPECT_EQ(prison("Josy", "Cell B2"), "");
  EXPECT_THAT(prison("Jozé", "Cell A"), HasSubstr("did you mean `José`"));
  EXPECT_THAT(prison("Jose", "Cell A"), HasSubstr("did you mean `Jos"));
  EXPECT_THAT(prison("José", "Cell a"), HasSubstr("did you mean `Cell a`"));
}

TEST(Mistakes, ANodeThatLostItsBracketIsNamedAtItsLine) {
  EXPECT_THAT(errors_of(R"(plugins:
  trees:
    xml: |
      <root BTCPP_format="4"><BehaviorTree ID="T"><Sequence>
        AlwaysFailure/>
        <AlwaysSuccess/>
      </Sequence></BehaviorTree></root>)"),
              testing::AllOf(HasSubstr(":5:"), HasSubstr("lacks its `<`")));
}

TEST(Mistakes, ClocksThatDoNotMatchAndTextsThatWouldBeLostAreWarnedOf) {
  const auto with_script = [](std::string_view script) {
    return complaints(join("plugins: {calendar: {day_length: 24min}, tables: {globals: {show: {bill: text}},",
                           "tables: {acts: {columns: {name: text, length: duration, booked: 0, ends: f64}}},",
                           "rules: {r: {table: acts, do: '", script, "'}}}}"));
  };
  EXPECT_THAT(with_script("ends = calendar.now + length"), HasSubstr("`length` counts real seconds"));
  EXPECT_THAT(with_script("booked = calendar.now"), HasSubstr("too coarse"));
  EXPECT_THAT(with_script("show.bill += name"), HasSubstr("only the last one's text"));
  EXPECT_EQ(with_script("ends = calendar.now + length * calendar.rate; booked = calendar.now - ends"), "");
}

}  // namespace
