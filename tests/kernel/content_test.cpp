#include "kernel/worlds.hpp"

namespace kernel_tests {
namespace {

std::string echoed(const Options& options) { return json_of(World(options).call("sketch.echo")); }
std::string echoed(const std::string& yaml) { return echoed(from_text("plugins:\n  sketch:\n    echo: " + yaml)); }

TEST(Content, EveryMistakeIsReportedAtOnceWithItsPlaceAndASuggestion) {
  EXPECT_EQ(errors_in("tik: 1s\n"
                      "duration: 90\n"
                      "plugins:\n"
                      "  colony: {ant: 3}\n"
                      "timeline:\n"
                      "  - {at: 1s, do: nest.fed}\n"
                      "  - {at: 2s, do: nest.feed, with: {amount: -1, as: lone}}\n"),
            "scenario:1:1: error: unknown key `tik`; did you mean `tick`?\n"
            "scenario:2:11: error: `duration` is `90`, but needs a duration with a unit, such as 100ms, 30s, 10min, "
            "1h30min or 3d\n"
            "scenario:4:12: error: unknown colony setting `ant`; did you mean `ants`?\n"
            "scenario:6:18: error: unknown command `nest.fed`; did you mean `nest.feed`?\n"
            "scenario:7:44: error: `amount` is `-1`, but needs a number, at least 0\n"
            "scenario:7:52: error: unknown `as` `lone`; did you mean `loan`?");
}

TEST(Content, TheCommonSlipsOfYamlAreNamed) {
  EXPECT_EQ(errors_in("plugins:\ncolony: {}"), "scenario:2:1: error: `colony` is a plugin; indent it under `plugins`");
  EXPECT_THAT(errors_in("seed: '1'"), HasSubstr("`seed` is the quoted text `1`, but needs a whole number"));
}

TEST(Content, ScalarsAreReadAsTyped) {
  EXPECT_EQ(echoed("[010, +2, -1.5e3, '7', .nan, inf, true, no, ~, 1_000, 17:00]"),
            R"([10,2,-1500,"7",".nan","inf",true,"no",null,"1_000","17:00"])");
}

TEST(Content, YamlIsReadAsVersionOnePointTwoAndJsonAsJson) {
  EXPECT_EQ(echoed("[0x10, 0o17, !!int 3, !!str 4, !!float '1.5', {s: Who goes there?}]"),
            R"([16,15,3,"4",1.5,{"s":"Who goes there?"}])");
  EXPECT_EQ(errors_in("seed: 0x10\n\t\ntick: 1s\rduration: 2s"), "");
  EXPECT_THAT(errors_in("seed: !!int three"), HasSubstr("`three` is not what its tag says"));
  EXPECT_EQ(echoed(from_text("{\n\t\"plugins\":{\"sketch\":{\"echo\":\"Ale \\ud83c\\udf7a \\\\ud83c\"}}}")),
            "\"Ale \U0001F37A \\\\ud83c\"");
  EXPECT_EQ(errors_in("description: 'Tis the night\nseed: 1\n"), "scenario:1:14: error: this quote is never closed");
}

TEST(Content, MayComeFromTheHostInPlaceOfTheDisk) {
  std::map<std::string, std::string> archive{{"/pak/game.yaml", "include: parts/base.yaml"},
                                             {"/pak/parts/base.yaml", "plugins: {sketch: {file: ../words.txt}}"},
                                             {"/pak/words.txt", "hello"}};
  const auto read = [](void* self, const char* path, std::uint64_t* length) -> const void* {
    const auto& files = *static_cast<decltype(archive)*>(self);
    const auto found = files.find(path);
    *length = found != files.end() ? found->second.size() : 0;
    return found != files.end() ? found->second.data() : nullptr;
  };
  const tumult_files files{sizeof(files), &archive, read, nullptr};
  Options options = from_file("/pak/game.yaml");
  options.files = &files;
  EXPECT_EQ(echoed(options), R"("hello")");
  archive.erase("/pak/words.txt");
  EXPECT_THAT(errors_in(options), HasSubstr("cannot read /pak/words.txt"));
}

TEST(Content, ASettingThatAddsAKeyIsDescribedWithItsNearMiss) {
  const World world(from_text("plugins: {sketch: {echo: {tax: 1}}}",
                              {"plugins.sketch.echo.taxx=2", "plugins.sketch.echo.tax=3", "seed=4"}));
  EXPECT_EQ(json_of(world.call("describe")["added"]),
            R"([{"setting":"plugins.sketch.echo.taxx=2","key":"taxx","nearest":"tax"}])");
}

TEST(Content, DurationsNeedUnitsAndAddUp) {
  const auto microseconds = [](const char* text) {
    std::int64_t result = -1;
    tumult_parse_duration(text, &result);
    return result;
  };
  EXPECT_EQ(microseconds("250us"), 250);
  EXPECT_EQ(microseconds("1h30min"), 5400'000'000);
  EXPECT_EQ(microseconds("1.5 hours"), 5400'000'000);
  EXPECT_EQ(microseconds("0.1s"), 100'000);
  EXPECT_EQ(microseconds("2 weeks"), microseconds("14 real days"));
  for (const char* bad : {"", "30", "5m", "-1s", "1h30", "nans", "infs", "1e9d", "1,5s", "3 real", "1 game day"})
    EXPECT_EQ(microseconds(bad), -1) << bad;
}

TEST(Content, MergeKeysApplyAndOwnKeysWin) {
  EXPECT_EQ(echoed("{base: &b {x: 1, y: 2}, more: {<<: *b, y: 3}}"), R"({"base":{"x":1,"y":2},"more":{"y":3,"x":1}})");
}

TEST(Content, WhatYamlWouldSilentlyLoseIsAnError) {
  EXPECT_THAT(errors_in("seed: 1\nseed: 2"), HasSubstr("2:1: error: `seed` is already given on line 1"));
  EXPECT_THAT(errors_in("seed: 1\n---\nseed: 2"), HasSubstr("3:1: error: a second YAML document"));
  EXPECT_THAT(errors_in("description: !afraid and tired"), HasSubstr("put the whole text in quotes"));
  EXPECT_THAT(errors_in("description: caf\xE9"), HasSubstr("1:17: error: this is not UTF-8"));
  EXPECT_EQ(errors_in("---\nseed: 1\n...\n"), "");
}

TEST(Content, WhatPastingLeavesBehindIsNamed) {
  EXPECT_THAT(errors_in("timeline:\n  - at: 1s\n\t- at: 2s\n"), HasSubstr("not tabs"));
  EXPECT_THAT(errors_in("tick:\u00A01s\nseed: 1\n"), HasSubstr("no-break space"));
  EXPECT_THAT(errors_in("```yaml\nseed: 1\n```\n"), HasSubstr("Markdown fence"));
}

TEST(Content, BombsAndEndlessNestingAreRefused) {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 20; ++level) {
    const std::string below = "*a" + std::to_string(level - 1) + ", ";
    bomb += tumult::join("a", std::to_string(level), ": &a", std::to_string(level), " [", below, below, below, below,
                         below, "x]\n");
  }
  EXPECT_THAT(errors_in(bomb), HasSubstr("with aliases expanded"));
  EXPECT_THAT(errors_in("a: &a [*a]"), HasSubstr("an alias cannot stand inside what it names"));
  EXPECT_THAT(errors_in("a: " + std::string(5000, '[') + std::string(5000, ']')),
              HasSubstr("nested more than 64 deep"));
  EXPECT_THAT(errors_in(","), HasSubstr("error"));
}

TEST(Content, IncludesMergeMapsReplaceListsAndRemoveOnNull) {
  const support::Scratch folder;
  folder.write("parts/base.yaml",
               "plugins: {sketch: {echo: {kept: 1, changed: 1, list: [1, 2], gone: 1, left: {a: 1}}}}");
  const auto file =
      folder.write("my game.yaml",
                   "include: parts/base.yaml\nplugins:\n  sketch:\n    echo:\n      left:\n      changed: 2\n"
                   "      list: [3]\n      gone: null\n      added: 4\n");
  EXPECT_EQ(echoed(from_file(file)), R"({"kept":1,"changed":2,"list":[3],"left":{"a":1},"added":4})");
}

TEST(Content, ANewKeyThatNearlyNamesAnIncludedDefinitionIsAWarning) {
  const support::Scratch folder;
  folder.write("base.yaml", "plugins: {sketch: {echo: {Intruder: {speed: 1}}}}");
  const auto warnings = [&](const std::string& echo) {
    return World(from_file(folder.write("top.yaml", "include: base.yaml\nplugins: {sketch: {echo: " + echo + "}}")))
        .warnings();
  };
  EXPECT_THAT(warnings("{Intrduer: {speed: 2}}"), HasSubstr("top.yaml:2:27: warning: `Intrduer` is new here"));
  EXPECT_THAT(warnings("{Intruder: {sped: 2}}"), HasSubstr("`sped` is new here"));
  EXPECT_EQ(warnings("{Intruder: {}, Intruders: {}, Guard: {}}"), "");
}

TEST(Content, AFileIncludedTwiceDoesNotUndoChangesToIt) {
  const support::Scratch folder;
  folder.write("base.yaml", "plugins: {sketch: {echo: 1}}");
  folder.write("left.yaml", "include: [base.yaml]\nplugins: {sketch: {echo: 2}}");
  folder.write("right.yaml", "include: [base.yaml]");
  EXPECT_EQ(echoed(from_file(folder.write("top.yaml", "include: [left.yaml, right.yaml]"))), "2");
}

TEST(Content, FilesThatIncludeEachOtherOrAreMissingAreNamed) {
  const support::Scratch folder;
  folder.write("b.yaml", "include: [a.yaml]");
  EXPECT_THAT(errors_in(from_file(folder.write("a.yaml", "include: [b.yaml]"))),
              HasSubstr("b.yaml:1:11: error: files include each other"));
  EXPECT_THAT(errors_in(from_file(folder.write("c.yaml", "include: [lost.yaml]"))),
              AllOf(HasSubstr("c.yaml:1:11: error: cannot read"), HasSubstr("lost.yaml")));
}

TEST(Content, PathsAreRelativeToTheFileThatNamesThemAndTextLosesItsByteOrderMark) {
  const support::Scratch folder;
  folder.write("parts/né.txt", "\xEF\xBB\xBFhello");
  folder.write("parts/base.yaml", "\xEF\xBB\xBFplugins:\r\n  sketch: {file: né.txt}\r\n");
  EXPECT_EQ(echoed(from_file(folder.write("top.yaml", "include: parts/base.yaml"))), R"("hello")");
}

TEST(Content, SettingsReplaceAddRemoveAndIndex) {
  const std::string text = "plugins: {sketch: {echo: {a: {x: 1}, b: [1, 2], c: 3}}}";
  const std::string at = "plugins.sketch.echo.";
  EXPECT_EQ(echoed(from_text(text, {at + "a={y: 2}", at + "b.1=x=y", at + "c=null", at + "d.e=5"})),
            R"({"a":{"y":2},"b":[1,"x=y"],"d":{"e":5}})");
  EXPECT_THAT(errors_in(from_text(text, {at + "b.2=0"})), HasSubstr("is a list of 2"));
  EXPECT_EQ(errors_in(from_text(text, {"sed=3"})), "--set sed=3: error: unknown key `sed`; did you mean `seed`?");
}

TEST(Content, ALibraryThatCannotServeIsNamed) {
  EXPECT_THAT(errors_in("plugins: {colny: {}}"),
              HasSubstr("1:11: error: unknown plugin `colny`; did you mean `colony`?"));
  EXPECT_THAT(errors_in("plugins: {outdated: {}}"),
              HasSubstr(support::plugin_file("outdated") + " was built for ABI version 99"));
  EXPECT_THAT(errors_in("plugins: {imposter: {}}"),
              HasSubstr(support::plugin_file("imposter") + " is not a Tumult plugin"));
  EXPECT_THAT(errors_in("plugins: {throwing: {}}"), HasSubstr("the plugin `throwing` failed: out of cheese"));
  const support::Scratch folder;
  folder.write(support::plugin_file("junk"), "not a library");
  EXPECT_THAT(errors_in({.text = "plugins: {junk: {}}", .plugin_folders = {folder.path()}}),
              AllOf(HasSubstr("cannot load"), HasSubstr(support::plugin_file("junk"))));
}

TEST(Content, ASecondDefinitionIsAnErrorThatNamesBothPlugins) {
  EXPECT_THAT(
      errors_in("plugins: {colony: {}, sketch: {tables: {ants: {energy: {type: u8}}}}}"),
      HasSubstr("`ants.energy` is defined by the plugin `colony` (scenario:1:11) and again by the plugin `sketch`"));
  EXPECT_THAT(errors_in(sketch("{ants: {home: {type: id, target: ant}}}")),
              HasSubstr("unknown table `ant`; did you mean `ants`?"));
}

TEST(Content, EachIncludeActsOnWhatThoseBeforeItLeft) {
  const support::Scratch folder;
  folder.write("a.yaml", "plugins: {sketch: {echo: {back: {a: 1}, flat: {a: 1}, deep: {a: 1}}}}");
  folder.write("b.yaml", "plugins: {sketch: {echo: {back: null, flat: 2, deep: {b: 2}}}}");
  const auto file = folder.write(
      "c.yaml", "include: [a.yaml, b.yaml]\nplugins: {sketch: {echo: {back: {c: 3}, flat: {c: 3}, deep: {c: 3}}}}");
  EXPECT_EQ(echoed(from_file(file)), R"({"flat":{"c":3},"deep":{"a":1,"b":2,"c":3},"back":{"c":3}})");
}

TEST(Content, TooManyTablesOrColumnsAreRefused) {
  std::string tables;
  std::string columns;
  for (int count = 0; count <= 16384; ++count) {
    tables += tumult::join("t", std::to_string(count), ": {}, ");
    columns += tumult::join("c", std::to_string(count), ": {type: u8}, ");
  }
  EXPECT_THAT(errors_in(sketch(tumult::join("{", tables, "}"))), HasSubstr("may have 16384 tables"));
  EXPECT_THAT(errors_in(sketch(tumult::join("{t: {", columns, "}}"))), HasSubstr("`t` may have 16384 columns"));
}

}  // namespace
}  // namespace kernel_tests
