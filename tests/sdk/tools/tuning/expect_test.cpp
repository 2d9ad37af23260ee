// `expect`, through `tumult test`, `check` and `sweep`.
#include <gmock/gmock.h>

#include <tumult/host.hpp>

#include "support/program.hpp"

namespace {

using testing::AllOf;
using testing::HasSubstr;

class Expect : public testing::Test {
 protected:
  /// A purse that gains a random `wage` each second.
  std::string game(const std::string& expect, const std::string& name = "my game.yaml") const {
    return folder.write(name, R"yaml(
duration: 20s
plugins:
  calendar: {day_length: 5s}
  tables:
    globals: {purse: {gold: 0, wage: 0, bonus: 0}}
    rules:
      hire: {if: tick == 0, do: "purse.wage = random(1, 2)"}
      pay: {after: [hire], do: purse.gold += purse.wage + purse.bonus * random()}
    outcomes: {gold: purse.gold}
expect:
  )yaml" + expect);
  }
  support::Ran test(const std::string& expect) const {
    return support::run_tumult({"test", game(expect), "--seeds", "1..6"});
  }

  /// Runs the first command that a text offers, and gives its JSON.
  static tumult::Document follow_advice(const std::string& text) {
    const std::size_t start = text.find("tumult run ");
    return tumult::Document(support::run_shell(support::shell_word(support::built("bin")) + "/" +
                                               text.substr(start, text.find('\n', start) - start) + " --json")
                                .out);
  }

  support::Scratch folder;
};

TEST_F(Expect, WhatHoldsPassesWithItsFigure) {
  const auto ran = test("Pays: 20 < mean(runs, gold) < 40 and count(runs) == 6");
  EXPECT_EQ(ran.status, 0) << ran.errors;
  EXPECT_THAT(ran.out, AllOf(HasSubstr("ok   Pays: mean(runs, gold) is "), HasSubstr("count(runs) is 6")));
}

TEST_F(Expect, AFailureNamesTheWorstSeedFirstWithACommandThatShowsIt) {
  for (const auto& [bound, extreme] : {std::pair("< 1", "max"), std::pair("> 99", "min")}) {
    const auto ran = test(tumult::join("Fair: mean(runs, gold) ", bound));
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.out, HasSubstr("FAIL Fair"));
    const std::string gold(follow_advice(ran.out)["outcomes"]["gold"].text());
    EXPECT_EQ(test(tumult::join("Extreme: abs(", extreme, "(runs, gold) - ", gold, ") < 0.001")).status, 0) << bound;
  }
}

TEST_F(Expect, AlwaysIsCheckedAfterEveryTickAndItsCommandStopsWhereItBroke) {
  const auto ran = test("Steady: {always: time != 7}");
  EXPECT_THAT(ran.out, AllOf(HasSubstr("FAIL Steady"), HasSubstr("6 of 6 runs"), HasSubstr("seed 1, at 0:00:07")));
  EXPECT_EQ(follow_advice(ran.out)["time"].number(), 7);
  EXPECT_EQ(test("Earns: {always: 1 / purse.gold > 0}").status, 0);
}

TEST_F(Expect, APeriodMayBeOnTheGamesClock) {
  EXPECT_EQ(test("Daily: {always: time % 5 == 0, every: 1 game day}").status, 0);
  EXPECT_EQ(test("Daily: {sometime: time % 5 == 2, every: 1 game day}").status, 0);
  EXPECT_THAT(test("Daily: {sometime: time < 7, every: 1 game day}").out, HasSubstr("at 0:00:15"));
}

TEST_F(Expect, APeriodLongerThanTheRunIsJudgedAtItsEnd) {
  EXPECT_EQ(test("Weekly: {always: purse.gold < 0, every: 7 game days}").status, 1);
  EXPECT_EQ(test("Weekly: {sometime: purse.gold < 0, every: 7 game days}").status, 1);
  EXPECT_EQ(test("Weekly: {always: time == 20, every: 7 game days}").status, 0);
  EXPECT_EQ(test("Weekly: {sometime: time == 3, every: 7 game days}").status, 0);
}

TEST_F(Expect, APeriodOfGameTimeCountsWhatIsSkipped) {
  const std::string skipping = "\ntimeline: [{at: 2s, do: calendar.skip, with: {for: 1d}}]";
  EXPECT_EQ(test("Daily: {sometime: time % 5 == 4, every: 1 game day}" + skipping).status, 1);
}

TEST_F(Expect, SometimeNeedsOneTickOfTheRun) {
  EXPECT_EQ(test("Once: {sometime: time == 7}").status, 0);
  EXPECT_EQ(test("Once: {sometime: time == 70}").status, 1);
}

TEST_F(Expect, ASlipIsRefusedBeforeAnyRunAndByCheck) {
  for (const char* slip : {"Slip: mean(runs, glod) < 2", "Slip: {always: purse.glod > 0}", "Slip: {allways: true}",
                           "Slip: {always: true, every: 5}"}) {
    const auto ran = test(slip);
    EXPECT_EQ(ran.status, 2) << slip;
    EXPECT_THAT(ran.errors, HasSubstr("`Slip`"));
    EXPECT_EQ(support::run_tumult({"check", game(slip)}).status, 2) << slip;
  }
  EXPECT_THAT(test("Slip: mean(runs, glod) < 2").errors, HasSubstr("`gold`"));
}

TEST_F(Expect, RunsWithNoValueAreLeftOutAndAFailedRunFailsTheTest) {
  const auto gamble = [&](const std::string& settings, const char* seeds) {
    return support::run_tumult(
        {"test",
         folder.write("g.yaml",
                      "duration: 2s\nexpect: {High: 'min(runs, prize) > 0.5'}\nplugins: {gamble: " + settings + "}"),
         "--plugin-path", support::test_plugins(), "--seeds", seeds});
  };
  const auto partly = gamble("{awards: 1}", "1..20");
  EXPECT_EQ(partly.status, 0);
  EXPECT_THAT(partly.out, HasSubstr("of 20 runs that have no value"));
  const auto faulty = gamble("{awards: 1, mishap: throw}", "1..20");
  EXPECT_EQ(faulty.status, 1);
  EXPECT_THAT(faulty.out, AllOf(HasSubstr("FAIL Every run finishes"), HasSubstr("bad luck"), HasSubstr("--seed")));
}

TEST_F(Expect, SeveralScenariosGiveOneJUnitFileInWhichNamesStayText) {
  const auto ran = support::run_tumult({"test", game("Pays: any(runs, gold > 0)", "a.yaml"),
                                        game("'<&\">': all(runs, gold < 0)", "b.yaml"), "--seeds", "1..2", "--junit",
                                        folder.path("out.xml")});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(folder.read("out.xml"),
              AllOf(HasSubstr(R"(a.yaml" tests="2" failures="0")"), HasSubstr(R"(b.yaml" tests="2" failures="1")"),
                    HasSubstr(R"(name="&#60;&#38;&#34;&#62;"><failure)")));
  EXPECT_EQ(support::run_tumult({"test", folder.path("a.yaml"), "--junit", folder.path("b.yaml")}).status, 2);
}

constexpr const char* generous =
    "\ntest: {seeds: 3..6, variations: {generous: {plugins.tables.globals.purse.bonus: 9}}}";

TEST_F(Expect, AVariationIsATableOfRunsWithTheScenariosOwnSeeds) {
  const std::string claims =
      "Helps: mean(generous, gold) > mean(runs, gold) + 20 and min(generous, seed) == 3\n"
      "  Paid: {always: purse.bonus == 9, in: generous}\n  Unpaid: {always: purse.bonus == 0}";
  const auto ran = support::run_tumult({"test", game(claims + generous)});
  EXPECT_EQ(ran.status, 0) << ran.out << ran.errors;
  EXPECT_THAT(ran.out, AllOf(HasSubstr("4 seeds of 2 variations"), HasSubstr("mean(generous, gold) is ")));

  const auto failed = test(tumult::join("Hurts: mean(generous, gold) < mean(runs, gold)", generous));
  EXPECT_THAT(failed.out, AllOf(HasSubstr("FAIL Hurts"), HasSubstr("6 seeds"), HasSubstr(" in generous, gold ")));
  EXPECT_GT(follow_advice(failed.out)["outcomes"]["gold"].number(), 60);
}

TEST_F(Expect, ASweepLeavesComparisonsToTheTestAndSaysSo) {
  const std::string claims = "Pays: min(runs, gold) > 0\n  Helps: mean(generous, gold) > mean(runs, gold)";
  const auto ran = support::run_tumult({"sweep", game(claims + generous), "--seeds", "1", "--out", folder.path("out")});
  EXPECT_THAT(ran.out, AllOf(HasSubstr("1 of 1 hold"), HasSubstr("left to `tumult test`: 1")));
}

TEST_F(Expect, RecordsAreRowsThatKnowTheirNeighboursInTheSameRun) {
  const std::string late = "\ntest: {records: {dawns: {topic: calendar.dawn, where: time > 6}}}";
  const auto ran = test(
      "Daily: all(dawns, time - previous.time == 5, previous) and min(dawns, time) > 6\n"
      "  Apart: count(dawns, nth == 1) == 6 and count(dawns, not next) == 6 and count(dawns) > 6\n"
      "  Worded: all(dawns, at != '' and at != previous.at)" +
      late);
  EXPECT_EQ(ran.status, 0) << ran.out << ran.errors;
  EXPECT_THAT(test("Odd: all(dawns, seed != 4)" + late).out, HasSubstr("seed 4, row 1 at "));
  EXPECT_THAT(
      test("Empty: all(dawns, time > 0)\ntest: {records: {dawns: {topic: calendar.dawn, where: time > 99}}}").out,
      HasSubstr("`dawns` has no rows"));
}

TEST_F(Expect, NoRecordIsLostThoughAHundredTicksPublishMoreThanTheKernelHolds) {
  const std::string scenario = folder.write("loud.yaml", R"yaml(
duration: 9000s
test: {seeds: 1, records: {said: tables.say}}
expect: {All: count(said) == 100}
plugins:
  tables:
    rules:
      stop: {if: tick == 99, do: {end: over}}
      talk: {do: {say: )yaml" + std::string(700'000, 'x') + "}}");
  const auto ran = support::run_tumult({"test", scenario});
  EXPECT_EQ(ran.status, 0) << ran.out << ran.errors;
}

TEST_F(Expect, ARunFailsIfOneTickPublishesMoreRecordsThanTheKernelHolds) {
  const std::string scenario = folder.write("loud.yaml", R"yaml(
duration: 1s
test: {seeds: 1, records: {said: tables.say}}
expect: {Few: count(said) < 100}
plugins:
  tables:
    tables: {criers: {columns: {loud: 1}, rows: [{count: 100}]}}
    rules:
      talk: {table: criers, do: {say: )yaml" + std::string(700'000, 'x') +
                                                             "}}");
  const auto ran = support::run_tumult({"test", scenario});
  EXPECT_EQ(ran.status, 1) << ran.errors;
  EXPECT_THAT(ran.out, AllOf(HasSubstr("seed 1: one tick published more than 64 MB"), HasSubstr("FAIL Few")));
}

TEST_F(Expect, AFailedAllCountsTheRowsThatBrokeItAndNamesTheWorstFirst) {
  EXPECT_THAT(test("Low: count(runs) > 0 and all(runs as run, run.seed <= mean(runs, seed), seed != 5)").out,
              testing::ContainsRegex("is false for 2 of 5 rows of `runs`\\s+seed 6: [^:]*seed 4: [^:]*1 failed"));
  const std::string dawns = "\ntest: {records: {dawns: calendar.dawn}}";
  EXPECT_THAT(test("Early: all(dawns, nth < 3 or seed != 2)" + dawns).out,
              AllOf(HasSubstr("2 of 24 rows of `dawns`"), HasSubstr("seed 2, row 3 at 0:00:1")));
  EXPECT_THAT(test("Other: not all(runs, seed < 3) and count(runs) == 0").out, testing::Not(HasSubstr("is false for")));
}

TEST_F(Expect, AColumnThatCouldMeanTwoThingsIsRefusedOnlyIfItIsNamed) {
  const auto with = [this](const char* subcommand, const std::string& condition) {
    return support::run_tumult(
        {subcommand, folder.write("a.yaml",
                                  "duration: 1s\ntest: {seeds: 1}\n"
                                  "plugins: {tables: {outcomes: {a b: 1, a_b: 2, seed: 77, gold: 3}}}\n"
                                  "expect:\n  A: " +
                                      condition)});
  };
  for (const char* subcommand : {"test", "check"}) {
    EXPECT_THAT(with(subcommand, "min(runs, a_b) == 2").errors,
                AllOf(HasSubstr("a.yaml:5:3: error"), HasSubstr("could be the outcome `a b` or the outcome `a_b`")));
    EXPECT_THAT(with(subcommand, "min(runs, seed) == 1").errors, HasSubstr("own column or the outcome `seed`"));
  }
  EXPECT_THAT(with("test", "all(runs, gold == 4)").out, HasSubstr("seed 1, gold 3: "));
}

TEST_F(Expect, AFieldThatHasTheNameOfOneOfItsTablesOwnColumnsIsRefusedIfItIsNamed) {
  for (const char* rest : {"test: {records: {told: gamble.told}}\nexpect: {A: 'any(told, next)'}",
                           "test: {records: {told: {topic: gamble.told, where: next}}}\nexpect: {A: any(told)}"}) {
    const std::string scenario = folder.write("a.yaml", tumult::join("duration: 1s\nplugins: {gamble: {}}\n", rest));
    EXPECT_THAT(support::run_tumult({"check", scenario, "--plugin-path", support::test_plugins()}).errors,
                HasSubstr("own column or the field `next`"));
  }
}

TEST_F(Expect, AFunctionOrATableIsNotTakenForTheOutcomeOfTheSameName) {
  const std::string scenario = folder.write("a.yaml", R"yaml(
duration: 1s
plugins: {tables: {outcomes: {count: 5, runs: 7}}}
expect: {A: count(runs) == 0, B: "sum(runs, abs(runs) + count) == 12"})yaml");
  EXPECT_THAT(support::run_tumult({"test", scenario, "--seeds", "1"}).out,
              AllOf(HasSubstr("seed 1: tumult run"), HasSubstr("ok   B")));
}

TEST_F(Expect, AVariationsTextStaysAText) {
  const auto ran = support::run_tumult({"test", "--seeds", "1", folder.write("a.yaml", R"yaml(
duration: 1s
plugins: {tables: {globals: {spy: {code: {type: text}, flag: {type: text}}}}}
test:
  variations:
    bond: {plugins.tables.globals.spy.code.initial: "007", plugins.tables.globals.spy.flag.initial: "true"}
expect: {A: {always: spy.code == '007' and spy.flag == 'true', in: bond}})yaml")});
  EXPECT_EQ(ran.status, 0) << ran.out << ran.errors;
}

TEST_F(Expect, ADurationOverRecordsMayBeInGameTime) {
  const std::string dawns = "\ntest: {records: {dawns: {topic: calendar.dawn, where: time > 1 game day}}}";
  const auto ran = test("Daily: all(dawns, time - previous.time == 1 game day, previous)" + dawns);
  EXPECT_EQ(ran.status, 0) << ran.errors << ran.out;
  EXPECT_EQ(test("Seldom: all(dawns, time - previous.time >= 25 game hours, previous)" + dawns).status, 1);
  EXPECT_THAT(test("A: mean(runs, gold) + mean(slow, gold) > 1 game day\n"
                   "test: {variations: {slow: {plugins.calendar.day_length: 9s}}}")
                  .errors,
              HasSubstr("days differ in length"));
}

TEST_F(Expect, AnErrorHasItsPlaceAndQuotesOnlyWhatWasWritten) {
  for (const char* slip : {"A: mean(runs, glod) > 0", "A: {always: purse.glod > 0}", "A: {alwys: true}",
                           "A: {always: purse.gold >}", "A: {always: true, every: 3}"}) {
    const std::string errors = support::run_tumult({"check", game(slip)}).errors;
    EXPECT_THAT(errors, HasSubstr("my game.yaml:12:3: error: the expectation `A`"));
    EXPECT_THAT(errors, testing::Not(testing::AnyOf(HasSubstr("time < 0"), HasSubstr("being_checked"))));
  }
}

TEST_F(Expect, AMisspeltTextIsFound) {
  const auto check = [this](const std::string& rest) {
    return support::run_tumult(
        {"check", "--strict", folder.write("a.yaml", "include: tumult:scenarios/station/combat.yaml\n" + rest)});
  };
  const std::string starts = "test: {records: {starts: event.start}}\n";
  EXPECT_EQ(check(starts + "expect: {A: \"count(starts, event == 'GasLeak') == 0\"}").status, 0);
  for (const std::string& slip :
       std::vector<std::string>{starts + "expect: {A: \"count(starts, event == 'GasLaek') == 0\"}",
                                "expect: {A: count(starts) == 0}\ntest: {records: {starts: {topic: event.start, where: "
                                "event == 'GasLaek'}}}",
                                "\nexpect: {A: {always: \"not any(occurrences, event == 'GasLaek')\"}}"}) {
    const auto ran = check(slip);
    EXPECT_EQ(ran.status, 2) << slip;
    EXPECT_THAT(ran.errors, AllOf(HasSubstr("a.yaml:3:"), HasSubstr("did you mean `GasLeak`")));
  }
}

TEST_F(Expect, ASlipInWhatIsTestedIsRefusedByTestAndByCheck) {
  for (const auto& [slip, named] : std::vector<std::pair<std::string, std::string>>{
           {"A: count(rich) > 0\ntest: {variations: {rich: {plugins.tables.globals.purse.bonsu: 1}}}", "`bonus`"},
           {"A: {always: true, in: rihc}\ntest: {variations: {rich: {}}}", "`rich`"},
           {"A: count(gold) > 0\ntest: {variations: {gold: {}}}", "outcome"},
           {"A: count(dawns) > 0\ntest: {records: {dawns: calendar.dwan}}", "calendar.dawn"},
           {"A: count(dawns, tiem > 0) > 0\ntest: {records: {dawns: calendar.dawn}}", "`time`"},
           {"A: count(dawns) > 0\ntest: {records: {dawns: {topic: calendar.dawn, where: tiem > 0}}}", "`time`"},
           {"A: count(runs) > 0\ntest: {seeds: many}", "`many`"}}) {
    for (const char* subcommand : {"test", "check"}) {
      const auto ran = support::run_tumult({subcommand, game(slip)});
      EXPECT_EQ(ran.status, 2) << slip;
      EXPECT_THAT(ran.errors, HasSubstr(named)) << slip;
    }
  }
}

TEST_F(Expect, AFileInheritsWhatItsOwnIncludesExpectButNotWhatShippedOnesDo) {
  folder.write("base.yaml", "include: tumult:scenarios/mutiny/famine.yaml\nexpect: {Mine: count(runs) > 0}");
  const tumult::Document description =
      tumult::World({.scenario = folder.write("top.yaml", "include: base.yaml")}).call("describe");
  EXPECT_EQ(tumult::Json().value(description["expect"]).text(), R"x({"Mine":"count(runs) > 0"})x");
  EXPECT_EQ(description["test"]["variations"].size(), 0U);
}

TEST_F(Expect, ASweepRanksVariationsByWhatIsExpected) {
  const auto ran = support::run_tumult({"sweep", game("Rich: mean(runs, gold) > 100"), "--seeds", "1..3", "--out",
                                        folder.path("out"), "--vary", "plugins.tables.globals.purse.bonus=0,20,1,40"});
  EXPECT_THAT(ran.out, testing::ContainsRegex(
                           "1 of 1 hold  bonus=40.*1 of 1 hold  bonus=20.*0 of 1 hold  bonus=1.*0 of 1 hold  bonus=0"));
}

TEST_F(Expect, RunsFromASaveShareItsPastAndHaveTheirOwnLuck) {
  const std::string scenario = game("Past: min(runs, gold) == max(runs, gold)");
  const std::string save = folder.path("half.save");
  support::run_tumult({"run", scenario, "--until", "10s", "--save", save});
  EXPECT_EQ(support::run_tumult({"test", scenario, "--load", save}).status, 0);
  const auto lucky = support::run_tumult({"sweep", scenario, "--load", save, "--seeds", "1..3", "--out",
                                          folder.path("out"), "--set", "plugins.tables.globals.purse.bonus=1"});
  EXPECT_THAT(lucky.out, HasSubstr("FAIL Past"));
  EXPECT_THAT(folder.read("out/runs.csv"), HasSubstr(std::string(follow_advice(lucky.out)["hash"].text())));
}

}  // namespace
