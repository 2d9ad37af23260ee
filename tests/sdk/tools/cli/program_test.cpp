#include "support/program.hpp"

#include <gmock/gmock.h>

#include <tumult/host.hpp>

namespace {

using support::run_tumult;
using support::shell_word;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using tumult::Document;

class Program : public testing::Test {
 protected:
  std::vector<std::string> words(const std::string& subcommand, std::vector<std::string> more = {}) const {
    more.insert(more.begin(), {subcommand, scenario, "--plugin-path", support::test_plugins()});
    return more;
  }
  support::Ran run(std::vector<std::string> more) const { return run_tumult(words("run", std::move(more))); }

  support::Scratch folder;
  std::string scenario = folder.write("my game.yaml", "duration: 1min\nplugins: {colony: {}}");
};

TEST_F(Program, RunPrintsTheStoryAndOutcomesWithNoColourInAPipe) {
  const auto ran = run({});
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.out,
              AllOf(HasSubstr("An ant dies"), HasSubstr("Outcomes"), HasSubstr("0:01:00"), Not(HasSubstr("\x1b"))));
}

TEST_F(Program, ContentCannotSendControlCodesToTheTerminal) {
  EXPECT_THAT(run({"--set", R"(description="\e[2Jwiped")"}).out, AllOf(HasSubstr("wiped"), Not(HasSubstr("\x1b"))));
}

TEST_F(Program, ARunSavedAndLoadedEndsAsAWholeOneDoes) {
  run({"--until", "20s", "--save", folder.path("save")});
  const std::string whole = run({"--json"}).out;
  EXPECT_EQ(run({"--json", "--load", folder.path("save")}).out, whole);
  EXPECT_EQ(Document(whole)["ticks"].number(), 60);
}

TEST_F(Program, AStrictCheckFailsOnAPatchThatLeavesRowsPointingAtNothing) {
  const auto hospital = [&](const std::string& ward) {
    return folder.write(ward + ".yaml",
                        "plugins: {tables: {rules: {buy: {do: {spawn: beds, set: {ward: " + ward +
                            "}}}}, tables: {"
                            "beds: {columns: {ward: id of wards}}, wards: {columns: {name: text}, rows: [{name: " +
                            ward + "}]}}}}");
  };
  const std::string save = folder.path("hospital.save");
  run_tumult({"run", hospital("Acute"), "--until", "1s", "--save", save});
  EXPECT_EQ(run_tumult({"check", hospital("General"), "--load", save}).status, 0);
  EXPECT_EQ(run_tumult({"check", hospital("General"), "--load", save, "--strict"}).status, 2);
  EXPECT_EQ(run_tumult({"check", hospital("Acute"), "--load", save, "--strict"}).status, 0);
}

TEST_F(Program, ALoadSaysWhatAPatchChangedAndCheckSaysSoBeforehand) {
  const auto shop = [&](const std::string& name, const std::string& rest) {
    return folder.write(name, "plugins: {tables: {tables: {goods: {columns: {name: symbol, price: 0}, rows: " + rest);
  };
  const std::string save = folder.path("shop.save");
  run_tumult({"run", shop("old.yaml", "[{name: Bread, price: 4}]}}}}"), "--until", "5s", "--save", save});
  const std::string patched = shop("new.yaml", "[{name: Bread, price: 9}, {name: Cake, price: 12}]}}}}");
  const auto checked = run_tumult({"check", patched, "--load", save});
  EXPECT_EQ(checked.status, 0);
  EXPECT_THAT(checked.out, HasSubstr("goods"));
  const std::string account = checked.out.substr(checked.out.find('\n') + 1);
  EXPECT_EQ(run_tumult({"run", patched, "--load", save, "--until", "6s", "--json"}).errors, "tumult: " + account);

  const auto refused = run_tumult({"check", patched, "--load", scenario, "--load", save});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.errors, HasSubstr("not a Tumult save"));
  EXPECT_THAT(refused.out, HasSubstr(account));
}

TEST_F(Program, UntilTakesGameTime) {
  const std::string days = folder.write("days.yaml", "plugins: {calendar: {day_length: 10s}, expressions: {}}");
  EXPECT_EQ(Document(run_tumult({"run", days, "--until", "3 game days", "--json"}).out)["time"].number(), 30);
}

TEST_F(Program, BadUsageAndContentExitWithTwoAndAFailedRunWithOne) {
  const auto misuse = [&](const std::vector<std::string>& more) {
    const auto ran = run(more);
    EXPECT_EQ(ran.status, 2);
    return ran.errors;
  };
  EXPECT_THAT(misuse({"--until", "5"}), HasSubstr("--until: `5` is not a duration"));
  EXPECT_THAT(misuse({"--threads", "0"}), HasSubstr("--threads needs a whole number"));
  EXPECT_THAT(misuse({"--seed", "x"}), HasSubstr("`seed` is `x`"));
  EXPECT_THAT(misuse({"--sav", "x"}), HasSubstr("--sav"));
  EXPECT_THAT(misuse({"--save", folder.path("no/save")}), HasSubstr("cannot write"));
  EXPECT_THAT(misuse({"--load", scenario}), HasSubstr("my game.yaml: this is not a Tumult save"));
  EXPECT_THAT(misuse({"--record", scenario}), HasSubstr("not a Tumult recording"));
  EXPECT_THAT(misuse({"--save", scenario}), HasSubstr("not a Tumult save"));
  EXPECT_THAT(misuse({"--report", "--json"}), HasSubstr("--report"));
  EXPECT_THAT(run_tumult({"run", "station/combt"}).errors, HasSubstr("did you mean `station/combat`?"));
  EXPECT_EQ(run_tumult({"fly"}).status, 2);
  EXPECT_EQ(run({"--set", "plugins.unruly.fault=throw"}).status, 1);
}

TEST_F(Program, ARefusedCommandLineLeavesAnEarlierRecordingWhole) {
  const std::string recording = folder.write("run", "earlier");
  EXPECT_EQ(run({"--record", recording, "--until", "5"}).status, 2);
  EXPECT_EQ(run({"--record", recording, "--speed", "fast"}).status, 2);
  EXPECT_EQ(run_tumult(words("drive", {"--record", recording, "--control"})).status, 2);
  EXPECT_EQ(folder.read("run"), "earlier");
}

TEST_F(Program, NoFileThatARunWritesReplacesAnotherOrSomeonesWork) {
  for (const auto& [one, other] : {std::pair("--record", "--load"), std::pair("--record", "--save"),
                                   std::pair("--report", "--record"), std::pair("--report", "--save")}) {
    EXPECT_THAT(run({one, folder.path("file"), other, folder.path("./file")}).errors, HasSubstr("name the same file"));
  }
  EXPECT_THAT(run({"--report", folder.write("notes", "      A centred title")}).errors,
              HasSubstr("not a Tumult report"));
}

TEST_F(Program, APathThatCannotBeWrittenIsRefusedAlikeForEveryKindOfFile) {
  for (const char* option : {"--save", "--record", "--report"}) {
    EXPECT_THAT(run({option, folder.path()}).errors, HasSubstr("it is a folder")) << option;
    EXPECT_THAT(run({option, folder.path("no/file")}).errors, HasSubstr("its folder does not exist")) << option;
    EXPECT_THAT(run({option, folder.write("notes", "mine")}).errors, HasSubstr("remove it, or choose")) << option;
  }
}

TEST_F(Program, OnlyAnEmptyFileOrTumultsOwnOfTheSameKindIsReplaced) {
  const std::vector<std::string> options{"--save", "--record", "--report"};
  const std::string mine = "<!doctype html><title>Mine</title>";
  for (const std::string& option : options) {
    EXPECT_EQ(run({option, folder.write("mine", mine)}).status, 2) << option;
    EXPECT_EQ(folder.read("mine"), mine);
    EXPECT_EQ(run({option, folder.write("own" + option, "")}).status, 0) << option;
    for (const std::string& other : options) {
      EXPECT_EQ(run({other, folder.path("own" + option)}).status, other == option ? 0 : 2) << option << other;
    }
  }
}

TEST_F(Program, OutputThatCannotBeWrittenFailsTheRun) {
  for (const char* form : {"--json", "--quiet"}) {
    EXPECT_EQ(support::run_shell(support::tumult_command_line(words("run", {form})) + " >/dev/full").status, 1);
  }
}

TEST_F(Program, AClosedTerminalStopsARunAsAnInterruptDoes) {
  const std::string out = shell_word(folder.path("out"));
  const auto ran = support::run_shell(
      "env --default-signal=HUP " +
      support::tumult_command_line(words("run", {"--until", "1000d", "--speed", "50", "--save", folder.path("save")})) +
      " >" + out + " & until [ -s " + out + " ]; do sleep 0.05; done; kill -HUP $!; wait $!");
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(run({"--json", "--load", folder.path("save"), "--until", "1h"}).out, run({"--json", "--until", "1h"}).out);
}

TEST_F(Program, ASettingThatNamesNothingIsRefusedWithTheNearestName) {
  const std::string town = folder.write("town.yaml", R"(plugins: {tables: {globals: {tuning: {tax: 1, gold: 0}},
      rules: {collect: {do: tuning.gold += tuning.tax}}}})");
  const auto set = [&](const std::string& setting, const std::string& other = "seed=1") {
    return run_tumult({"run", town, "--until", "2s", "--set", "plugins.tables." + setting, "--set", other});
  };
  EXPECT_THAT(set("globals.tuning.taxx=5").errors, HasSubstr("did you mean `tax`?"));
  EXPECT_THAT(set("rules.colect=null").errors, HasSubstr("did you mean `collect`?"));
  for (const char* slip :
       {"globals.tuning.taxx=5", "globals.tunning.tax=5", "globals.tuning.levy=5", "rules.colect=null"}) {
    EXPECT_EQ(set(slip).status, 2) << slip;
  }
  EXPECT_EQ(set("globals.tuning.tax=5").status, 0);
  EXPECT_EQ(run_tumult({"drive", town, "--set", "plugins.tables.globals.tuning.levy=5"}).status, 0);
  EXPECT_EQ(set("rules.spend={do: tuning.gold -= 1}").status, 0);
  EXPECT_EQ(set("globals.tuning.tax2=5", "plugins.tables.rules.spend={do: tuning.gold -= tuning.tax2}").status, 0);
}

TEST_F(Program, AnInterruptStopsAtATicksEndAndStillSavesAndRecords) {
  const std::string command = support::tumult_command_line(words(
      "run", {"--until", "1000d", "--speed", "50", "--save", folder.path("save"), "--record", folder.path("run")}));
  // Its first output shows that it is running.
  const auto ran =
      support::run_shell(command + " >" + shell_word(folder.path("out")) + " & until [ -s " +
                         shell_word(folder.path("out")) + " ]; do sleep 0.05; done; kill -INT $!; wait $!");
  EXPECT_THAT(ran.errors, HasSubstr("interrupted at"));
  EXPECT_EQ(run({"--json", "--load", folder.path("save"), "--until", "1h"}).out, run({"--json", "--until", "1h"}).out);
  EXPECT_THAT(run_tumult({"replay", folder.path("run"), "--plugin-path", support::test_plugins()}).out,
              AllOf(HasSubstr("repeats exactly"), Not(HasSubstr("stops short"))));
}

TEST_F(Program, DriveAnswersEachLineHoweverItEnds) {
  const auto ran = run_tumult(words("drive"),
                              "{\"id\":1,\"method\":\"step\",\"params\":{\"for\":\"1.5s\"}}\r\n\r\nnonsense\n"
                              "{\"id\":2,\"method\":\"step\",\"params\":{\"for\":\"500ms\"}}");
  EXPECT_THAT(ran.out,
              testing::MatchesRegex(R"(.*"id":1,"result":\{"time":1,.*-32700.*"id":2,"result":\{"time":2,.*)"));
  EXPECT_EQ(ran.status, 0);
}

TEST_F(Program, ProfileNamesEachSystem) {
  EXPECT_THAT(run({"--profile", "--quiet"}).out,
              AllOf(HasSubstr("forage"), HasSubstr("hatch"), Not(HasSubstr("An ant"))));
}

TEST_F(Program, PluginListShowsWhatEachDeclaresOrWhyItCannot) {
  EXPECT_THAT(
      run_tumult({"plugin", "list", "--plugin-path", support::test_plugins()}).out,
      AllOf(HasSubstr("How many there are at first (integer 0.. = 40)"), HasSubstr("nest.feed"), HasSubstr("ant.death"),
            HasSubstr("child of ants"), HasSubstr("imposter.so is not a Tumult plugin")));
}

TEST_F(Program, PluginCheckFindsEachBrokenRule) {
  const auto check = [&](const std::string& id, const std::string& fault) {
    return run_tumult({"plugin", "check", support::test_plugins() + "/" + id + ".so", "--ticks", "60", "--set",
                       "plugins.unruly.fault=" + fault});
  };
  EXPECT_EQ(check("colony", "none").status, 0);
  EXPECT_THAT(check("outdated", "none").out, HasSubstr("FAIL exports"));
  EXPECT_THAT(check("unruly", "write").out, HasSubstr("FAIL touches only"));
  EXPECT_THAT(check("unruly", "global").out, HasSubstr("FAIL runs in two worlds"));
  EXPECT_THAT(check("unruly", "hidden").out,
              AllOf(HasSubstr("ok   runs in two worlds"), HasSubstr("FAIL goes on the same")));
  EXPECT_THAT(check("unruly", "crash").out, HasSubstr("it crashed"));
  EXPECT_EQ(check("unruly", "hidden").status, 1);
}

TEST_F(Program, PluginCheckHoldsQueriesAndRecordsToTheirDeclarations) {
  const auto check = [&](const std::string& slip) {
    return run_tumult({"plugin", "check", support::test_plugins() + "/careless.so", "--ticks", "20", "--set",
                       "plugins.careless.slip=" + slip});
  };
  EXPECT_EQ(check("none").status, 0);
  EXPECT_THAT(check("write").out, AllOf(HasSubstr("FAIL has queries"), HasSubstr("undeclared write of jars.beans")));
  EXPECT_THAT(check("remember").out, HasSubstr("After its queries were asked, the state differs in jars.beans"));
  EXPECT_THAT(check("field").out, AllOf(HasSubstr("FAIL publishes"), HasSubstr("`jar.counted` has `peas`")));
  EXPECT_THAT(check("kind").out, HasSubstr("for `beans`, which is declared as `bool or number`"));
}

TEST_F(Program, NewWritesAScenarioThatRunsAndNeverOverwrites) {
  EXPECT_EQ(run_tumult({"new", folder.path("village")}).status, 0);
  EXPECT_EQ(run_tumult({"check", "--strict", folder.path("village.yaml")}).status, 0);
  EXPECT_GT(Document(run_tumult({"run", "--json", folder.path("village.yaml")}).out)["outcomes"]["events"].number(), 0);
  EXPECT_THAT(run_tumult({"new", scenario}).errors, HasSubstr("already exists"));
  EXPECT_THAT(run_tumult({"plugin", "new", "metric", "../up"}).errors, HasSubstr("a plugin's name is"));
}

}  // namespace
