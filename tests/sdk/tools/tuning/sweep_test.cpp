// `tumult sweep`, from outside.
#include <gmock/gmock.h>
#include <unistd.h>

#include <cmath>
#include <functional>
#include <sstream>
#include <tumult/host.hpp>

#include "support/program.hpp"

namespace {

using support::Ran;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using tumult::Document;
using tumult::join;
using tumult::Value;
using Words = std::vector<std::string>;

Words split(const std::string& text, char separator) {
  Words parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

class Sweep : public testing::Test {
 protected:
  std::string command(const Words& more, const std::string& out = "out") const {
    Words words{"sweep", scenario_, "--plugin-path", support::test_plugins(), "--out", scratch_.path(out)};
    words.insert(words.end(), more.begin(), more.end());
    return support::tumult_command_line(words);
  }
  Ran sweep(const Words& more, const std::string& out = "out") const { return support::run_shell(command(more, out)); }
  Words rows() const { return split(scratch_.read("out/runs.csv"), '\n'); }

  /// The figures that the report draws.
  Document findings() const {
    const std::string page = scratch_.read("out/report.html");
    const std::size_t start = page.find('>', page.find(R"(id="findings")")) + 1;
    return Document(page.substr(start, page.find("</script>", start) - start));
  }

  void expect_same_results(const std::string& one, const std::string& other) const {
    for (const char* file : {"/runs.csv", "/report.html"}) {
      ASSERT_FALSE(scratch_.read(one + file).empty()) << file;
      EXPECT_TRUE(scratch_.read(one + file) == scratch_.read(other + file)) << file;
    }
  }

  /// Gives `attempt` longer timeouts until it is content. On a slow machine a sound run can overrun a short one.
  void with_timeouts(const std::function<bool(const std::string& seconds)>& attempt) const {
    for (const char* seconds : {"1", "5", "25"}) {
      std::filesystem::remove_all(scratch_.path("out"));
      if (attempt(seconds)) return;
    }
    FAIL() << "no timeout was long enough";
  }

  support::Scratch scratch_;
  std::string scenario_ = scratch_.write("game.yaml", "tick: 1s\nduration: 90s\nplugins: {gamble: {}}\n");
};

TEST_F(Sweep, EachRowIsWhatThatRunGivesByItself) {
  ASSERT_EQ(sweep({"--seeds", "3..4,9", "--vary", "plugins.gamble.bonus=0,-2"}).status, 0);
  ASSERT_EQ(rows().size(), 7U);
  EXPECT_EQ(rows()[0], "seed,plugins.gamble.bonus,hash,score");
  const Document alone(support::run_tumult({"run", scenario_, "--plugin-path", support::test_plugins(), "--json",
                                            "--seed", "9", "--set", "plugins.gamble.bonus=-2"})
                           .out);
  EXPECT_EQ(rows()[6], join("9,-2,", alone["hash"].text(), ",", alone["outcomes"]["score"].text()));
}

TEST_F(Sweep, SeveralVariedKeysGiveEveryCombination) {
  ASSERT_EQ(sweep({"--seeds", "1", "--vary", "plugins.gamble={bonus: 1, prize: a},{bonus: 2}", "--vary", "tick=1s, 2s"})
                .status,
            0);
  EXPECT_THAT(rows(), testing::ElementsAre(StartsWith("seed,plugins.gamble,tick,"),
                                           StartsWith(R"(1,"{bonus: 1, prize: a}",1s,)"),
                                           StartsWith(R"(1,"{bonus: 1, prize: a}",2s,)"),
                                           StartsWith("1,{bonus: 2},1s,"), StartsWith("1,{bonus: 2},2s,")));
}

TEST_F(Sweep, ACommaInsideAVariedValueDoesNotEndIt) {
  scratch_.write("game.yaml", "duration: 1s\nplugins: {}");
  const std::vector<std::pair<std::string, Words>> cases{
      {"description",
       {"'it''s, ok'", R"("a\", b")", "it's", "max(a, ')')", "x == 'a,b'", "the '90s", "the '80s", "1) one", "(it's)",
        "z"}},
      {"test.variations.other.unused", {"[it's]", "[b]", "{a: ['],', b], c: 6\"}", "[[1], [2]]", "[]"}}};
  for (const auto& [key, values] : cases) {
    std::string varied = key;
    for (const std::string& value : values) varied += (varied == key ? "=" : ",") + value;
    const Ran ran = sweep({"--seeds", "1", "--jobs", "1", "--vary", varied});
    ASSERT_EQ(ran.status, 0) << ran.errors;
    const Document found = findings();
    Words tried;
    for (const Value variation : found["variations"]) {
      const std::string_view label = variation["label"].text();
      tried.emplace_back(label.substr(label.find('=') + 1));
    }
    EXPECT_EQ(tried, values);
  }
}

TEST_F(Sweep, NoTwoColumnsOfTheSpreadsheetShareAHeading) {
  scratch_.write("game.yaml", "duration: 1s\nplugins: {tables: {outcomes: {hash: 1, seed: 2, tick: 3}}}");
  sweep({"--seeds", "1", "--vary", "tick=1s"});
  EXPECT_EQ(rows().at(0), "seed,tick,hash,outcome.hash,outcome.seed,outcome.tick");
}

TEST_F(Sweep, TheNumberOfJobsChangesNothing) {
  sweep({"--seeds", "1..20", "--jobs", "1"}, "one");
  sweep({"--seeds", "1..20", "--jobs", "5"}, "five");
  expect_same_results("one", "five");
}

TEST_F(Sweep, GivesTheMeanItsIntervalAndTheChangeSeedBySeed) {
  sweep({"--seeds", "1..10", "--vary", "plugins.gamble.bonus=0,5"});
  double sum = 0;
  double squares = 0;
  for (std::size_t row = 1; row <= 10; ++row) {
    const double score = std::stod(split(rows().at(row), ',').back());
    sum += score;
    squares += score * score;
  }
  const Document found = findings();
  const Value by = found["outcomes"].at(0)["by"];
  EXPECT_NEAR(by.at(0)["mean"].number(), sum / 10, 1e-9);
  EXPECT_NEAR(by.at(0)["margin"].number(), 2.262 * std::sqrt((squares - sum * sum / 10) / 9 / 10), 1e-3);
  EXPECT_NEAR(by.at(1)["change"].number(), 5, 1e-5);
  EXPECT_NEAR(by.at(1)["change_margin"].number(), 0, 1e-5);
}

TEST_F(Sweep, FollowsEachDeclaredSeriesAgainstItsGoal) {
  sweep({"--seeds", "1..3"});
  const Document found = findings();
  EXPECT_EQ(found["series"].at(0)["name"].text(), "Clock");
  EXPECT_EQ(tumult::Json().value(found["series"].at(0)["by"].at(0).at(30)).text(),
            R"({"level":[30,30,30,30,30],"miss":[20,20,20,20,20],"goal":[null,10]})");
}

TEST_F(Sweep, SaysWhatWasNeverReachedAndRepeatsNotices) {
  const Ran ran = sweep({"--seeds", "1..3"});
  EXPECT_THAT(ran.out, HasSubstr("Prizes never reached: cake\n"));
  EXPECT_THAT(ran.out, HasSubstr("Toy: It is only a test"));
}

TEST_F(Sweep, ARunThatThrowsCrashesOrHangsLosesNoOther) {
  sweep({"--seeds", "1..6"});
  const Words clean = rows();
  const auto loses_only_the_unlucky = [&](const char* mishap, const std::string& seconds, const std::string& reason) {
    const Ran ran = sweep({"--seeds", "1..6", "--jobs", "6", "--timeout", seconds + "s", "--set",
                           join("plugins.gamble.mishap=", mishap)});
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.errors, HasSubstr(reason));
    for (std::size_t row = 1; row < clean.size(); ++row) {
      const bool unlucky = std::stod(split(clean[row], ',').back()) < 0.3;
      if (rows().at(row).find(unlucky ? reason : clean[row]) == std::string::npos) return false;
    }
    return true;
  };
  EXPECT_TRUE(loses_only_the_unlucky("throw", "100", "bad luck")) << scratch_.read("out/runs.csv");
  EXPECT_TRUE(loses_only_the_unlucky("crash", "100", "it crashed")) << scratch_.read("out/runs.csv");
  with_timeouts([&](const std::string& seconds) {
    return loses_only_the_unlucky("hang", seconds, join("did not finish in ", seconds, " s"));
  });
}

TEST_F(Sweep, ARunFailsRatherThanBeChartedFromSomeOfItsRecords) {
  scratch_.write("game.yaml", R"yaml(
duration: 1s
plugins:
  tables:
    views: {Cries: {kind: coverage, topic: tables.say, label: text, names: [Help]}}
    tables: {criers: {columns: {loud: 1}, rows: [{count: 100}]}}
    rules:
      talk: {table: criers, do: {say: )yaml" +
                                  std::string(700'000, 'x') + "}}");
  const Ran ran = sweep({"--seeds", "1"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.errors, HasSubstr("one tick published more than 64 MB"));
}

TEST_F(Sweep, ResumesFromWhereverAKillLeftIt) {
  sweep({"--seeds", "1..8", "--jobs", "1"}, "whole");
  const std::string journal = scratch_.read("whole/finished/0.txt");
  for (std::size_t cut = 10; cut < journal.size(); cut += journal.size() / 7) {
    const std::string kept = journal.substr(0, cut);
    scratch_.write("out/finished/0.txt", kept);
    ASSERT_EQ(sweep({"--seeds", "1..8"}).status, 0);
    expect_same_results("whole", "out");
    // It has added the runs that were missing, and no more.
    EXPECT_EQ(scratch_.read("out/finished/0.txt").size(), cut + 1 + journal.size() - (kept.rfind('\n') + 1));
  }
}

TEST_F(Sweep, AKilledSweepKeepsWhatItHadFinished) {
  const std::string journal = support::shell_word(scratch_.path("out/finished/0.txt"));
  support::run_shell(join(command({"--seeds", "1..100000", "--jobs", "1"}),
                          " & for wait in $(seq 600); do grep -q ' 3 {' ", journal,
                          " && break; sleep 0.05; done; kill -9 $!; wait"));
  EXPECT_THAT(sweep({"--seeds", "1..2"}).errors, HasSubstr("2 of 2 runs are already done"));
}

TEST_F(Sweep, DoesNotResumeFromOtherContent) {
  sweep({"--seeds", "1"});
  scratch_.write("game.yaml", "tick: 1s\nduration: 90s\nplugins: {gamble: {bonus: 7}}\n");
  EXPECT_THAT(sweep({"--seeds", "1"}).errors, Not(HasSubstr("Resuming")));
  EXPECT_THAT(rows().at(1), HasSubstr(",7."));
  EXPECT_THAT(sweep({"--seeds", "1", "--until", "1min"}).errors, Not(HasSubstr("Resuming")));
}

TEST_F(Sweep, DoesNotResumeOnceAFileThatNamesItsContentIsRenamed) {
  const std::string sword = scratch_.write("memes/sword.meme", "melee 1\n");
  scratch_.write("game.yaml", "duration: 2s\nplugins: {memes: {folder: memes}}\n");
  sweep({"--seeds", "1"});
  EXPECT_THAT(sweep({"--seeds", "1"}).errors, HasSubstr("Resuming"));
  std::filesystem::rename(sword, scratch_.path("memes/axe.meme"));
  EXPECT_THAT(sweep({"--seeds", "1"}).errors, Not(HasSubstr("Resuming")));
}

TEST_F(Sweep, ContentEditedMeanwhileReachesNoRunEvenInANewWorker) {
  const std::string journal = support::shell_word(scratch_.path("out/finished/0.txt"));
  const std::string unedited = scratch_.read("game.yaml");
  with_timeouts([&](const std::string& seconds) {
    scratch_.write("game.yaml", unedited);
    const Words options{"--seeds",   "1..12",       "--jobs", "1",
                        "--timeout", seconds + "s", "--set",  "plugins.gamble.mishap=hang"};
    support::run_shell(join(command(options), " & until [ -s ", journal, " ]; do sleep 0.01; done; ",
                            "echo 'plugins: {gamble: {bonus: 7}}' >", support::shell_word(scenario_), "; wait"));
    return findings()["variations"].at(0)["finished"].number() > 0;
  });
  const Document found = findings();
  EXPECT_GT(found["failures"].size(), 0U);
  EXPECT_LT(found["outcomes"].at(0)["most"].number(), 1);
  for (const Value failure : found["failures"])
    EXPECT_THAT(std::string(failure["reason"].text()), HasSubstr("did not finish"));
}

#ifndef _WIN32
TEST_F(Sweep, AFileThatAFolderHasOnlyALinkToReachesEveryRun) {
  std::filesystem::create_directory(scratch_.path("memes"));
  std::filesystem::create_symlink(scratch_.write("shared.meme", "stealth 4\n"), scratch_.path("memes/hat.meme"));
  scratch_.write("game.yaml",
                 "duration: 2s\nplugins: {memes: {folder: memes, profiles: [ann]}}\n"
                 "timeline: [{at: 0s, do: memes.choose, with: {profile: ann, choice: hat}}]");
  const Document alone(support::run_tumult({"run", scenario_, "--seed", "1", "--json"}).out);
  EXPECT_EQ(sweep({"--seeds", "1"}).status, 0);
  EXPECT_THAT(scratch_.read("out/runs.csv"), HasSubstr(std::string(alone["hash"].text())));
}
#endif

TEST_F(Sweep, ARequestToTerminateEndsEveryWorker) {
  const Ran ran = support::run_shell(join(
      command({"--jobs", "1", "--set", "plugins.gamble.mishap=hang"}),
      " & until worker=$(pgrep -P $!); do sleep 0.02; done; sleep 0.3; kill $!; wait $!; echo status $?;",
      " for try in $(seq 100); do ps -o stat= -p $worker | grep -qv Z || exit; sleep 0.05; done; echo a worker lives"));
  EXPECT_EQ(ran.out, "status 1\n");
  EXPECT_THAT(ran.errors, HasSubstr("interrupted"));
}

TEST_F(Sweep, ReplacesNoFileOfSomeoneElsesAndSaysSoBeforeAnyRun) {
  for (const std::string file : {"runs.csv", "report.html", "finished/0.txt"}) {
    const std::string out = file.substr(0, 3);
    scratch_.write(join(out, "/", file), "<!doctype html>mine");
    EXPECT_EQ(sweep({"--seeds", "1"}, out).status, 2);
    EXPECT_EQ(scratch_.read(join(out, "/", file)), "<!doctype html>mine");
  }
  EXPECT_FALSE(std::filesystem::exists(scratch_.path("run/finished")));
}

TEST_F(Sweep, AMeanLeavesOutRunsWithNoValueAndSaysHowMany) {
  const Ran ran = sweep({"--seeds", "1..20", "--set", "plugins.gamble.awards=1"});
  const Words lines = rows();
  const auto blank = std::count_if(lines.begin() + 1, lines.end(),
                                   [](const std::string& line) { return split(line, ',').at(2).empty(); });
  ASSERT_GT(blank, 0);
  EXPECT_THAT(ran.out, HasSubstr(join("no value in ", std::to_string(blank), " of 20 runs")));
  EXPECT_GT(findings()["outcomes"].at(0)["by"].at(0)["mean"].number(), 0.5);
}

TEST_F(Sweep, AVariedKeyThatNamesNothingIsRefused) {
  scratch_.write("game.yaml", "duration: 2s\nplugins: {tables: {globals: {tuning: {tax: 1}}}}\n");
  const Ran ran = sweep({"--vary", "plugins.tables.globals.tuning.taxx=1,50"});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.errors, HasSubstr("did you mean `tax`?"));
}

TEST_F(Sweep, ARankThatEndsEarlySaysWhatIsLeftToWhom) {
  EXPECT_THAT(support::run_shell("SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 " + command({"--seeds", "1..8"})).errors,
              testing::AllOf(HasSubstr("6 of 8 runs are left to ranks 1, 2, 3"), HasSubstr("unset SLURM_PROCID")));
}

TEST_F(Sweep, TextStaysTextInASpreadsheet) {
  ASSERT_EQ(sweep({"--seeds", "1", "--vary", R"(plugins.gamble.prize==SUM(A1),+x,3-4,"a,b",-5,é)"}).status, 0);
  EXPECT_THAT(rows(), testing::ElementsAre(StartsWith("\xEF\xBB\xBFseed,"), StartsWith("1,'=SUM(A1),"),
                                           StartsWith("1,'+x,"), StartsWith("1,'3-4,"), StartsWith(R"(1,"""a,b""",)"),
                                           StartsWith("1,-5,"), StartsWith("1,é,")));
}

TEST_F(Sweep, RefusesBadUsageBeforeAnyRun) {
  const std::vector<std::pair<Words, std::string>> cases{{{"--seeds", "9..1"}, "backwards"},
                                                         {{"--seeds", "1-10"}, "such as 1..100"},
                                                         {{"--seeds", "1..99999999999"}, "at most"},
                                                         {{"--vary", "tick"}, "KEY=A,B"},
                                                         {{"--vary", "tick=1s,1s"}, "twice"},
                                                         {{"--vary", "seed=1,2"}, "--seeds"},
                                                         {{"--vary", "plugins.gamble.bonsu=1,2"}, "bonus"},
                                                         {{"--vary", "plugins.gamble.bonus=1,lots"}, "lots"},
                                                         {{"--set", "duration=null"}, "--until"}};
  for (const auto& [words, message] : cases) {
    const Ran ran = sweep(words);
    EXPECT_EQ(ran.status, 2) << message;
    EXPECT_THAT(ran.errors, HasSubstr(message));
    EXPECT_FALSE(std::filesystem::exists(scratch_.path("out")));
  }
}

TEST_F(Sweep, TheLastOfSlurmsTasksToEndWritesTheResults) {
  sweep({"--seeds", "1..7"}, "alone");
  for (const char* task : {"2", "0", "1"}) {
    EXPECT_FALSE(std::filesystem::exists(scratch_.path("out/runs.csv")));
    EXPECT_EQ(support::run_shell(join("SLURM_STEP_NUM_TASKS=3 SLURM_PROCID=", task, " ", command({"--seeds", "1..7"})))
                  .status,
              0);
  }
  expect_same_results("alone", "out");
}

TEST_F(Sweep, ABatchScriptWithNoSrunDoesEveryRun) {
  support::run_shell("SLURM_NTASKS=4 SLURM_PROCID=0 " + command({"--seeds", "1..7"}));
  EXPECT_EQ(rows().size(), 8U);
}

TEST_F(Sweep, TheReportDrawsInABrowserAndKeepsNamesAsText) {
  sweep({"--seeds", "1..5", "--vary", "plugins.gamble.prize=cake,</script><img src=x>", "--set",
         "plugins.gamble.mishap=throw"});
  const Ran ran = support::run_shell(
      join("chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking ",
           "--disable-component-update --disable-sync ", geteuid() == 0 ? "--no-sandbox " : "",
           support::shell_word("--user-data-dir=" + scratch_.path("browser")), " --dump-dom ",
           support::shell_word("file://" + scratch_.path("out/report.html"))));
  const std::size_t start = ran.out.find("<header>");
  ASSERT_NE(start, std::string::npos) << ran.errors;
  const std::string shown = ran.out.substr(start, ran.out.find("</main>") - start);
  for (const char* part : {"It is only a test", "bad luck", ">score</h3>", "<canvas", "dygraph-axis-label",
                           "Never reached: &lt;/script&gt;&lt;img src=x&gt;, cake"}) {
    EXPECT_THAT(shown, HasSubstr(part));
  }
  EXPECT_THAT(shown, Not(HasSubstr("<img")));
}

TEST_F(Sweep, UnderMpirunTheRanksShareTheRunsAndGiveTheSameResults) {
  // Open MPI is not for root, who runs it as nobody. That user may not see the build, so the folder gets a copy.
  const std::string built = support::shell_word(support::built(""));
  const Ran ran = support::run_shell(
      join("cd ", support::shell_word(scratch_.path()), " && mkdir bin lib share share/tumult && cp ", built,
           "bin/tumult bin && cp -r ", built, "lib/libtumult.* ", built, "lib/test-plugins/gamble.* lib && cp -r ",
           built, "share/tumult/page share/tumult && ",
           geteuid() == 0 ? "chown -R 65534 . && setpriv --reuid=65534 --regid=65534 --clear-groups " : "",
           R"(env HOME="$PWD" TMPDIR="$PWD" LD_LIBRARY_PATH="$PWD/lib" )",
           "mpirun -np 3 --host localhost:3 --bind-to none --mca oob_tcp_if_include lo bin/tumult sweep ",
           support::shell_word(scenario_), " --plugin-path lib --seeds 1..30 --out out"));
  ASSERT_EQ(ran.status, 0) << ran.errors;
  support::run_shell(join("cd ", support::shell_word(scratch_.path()), " && ",
                          support::tumult_command_line(
                              {"sweep", scenario_, "--plugin-path", "lib", "--seeds", "1..30", "--out", "alone"})));
  expect_same_results("alone", "out");
  EXPECT_EQ(split(scratch_.read("out/finished/2.txt"), '\n').size(), 1U + 10);
}

}  // namespace
