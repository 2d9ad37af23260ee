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
