#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <tumult/host.hpp>

#include "support/program.hpp"

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using tumult::Document;
using tumult::join;
using tumult::Json;
using tumult::Value;

/// Later releases may say more than was said then, and may keep a number more finely.
void expect_kept(Value then, Value now, const std::string& path) {
  // Release 1.0.0 gave 0 for a director that had never had a goal, where there is now no value.
  if (path == "outcomes.goal_error" && then.number() == 0 && !now) return;
  if (then.is_number()) {
    EXPECT_TRUE(now.is_number()) << path;
    const bool whole = then.text().find_first_of(".e") == std::string_view::npos;
    EXPECT_NEAR(now.number(), then.number(), whole && then.number() > 1e9 ? 0 : std::abs(then.number()) * 1e-6) << path;
  } else if (then.is_list()) {
    ASSERT_EQ(now.size(), then.size()) << path;
    for (std::size_t at = 0; at < then.size(); ++at) expect_kept(then.at(at), now.at(at), path);
  } else if (then.is_map()) {
    for (const Value item : then) {
      // A tree's node has its attributes as typed under `source`, since its `note` has their values.
      const bool moved = item.key() == "note" && now["source"] && !then["source"];
      expect_kept(item, now[moved ? "source" : item.key()], join(path, ".", item.key()));
    }
  } else {
    EXPECT_EQ(now.text(), then.text()) << path;
  }
}

/// What has since become private is named "plugin.name", where it was "name" or "plugin_name".
bool was_named(std::string_view now, std::string_view then) {
  std::string joined(now);
  std::replace(joined.begin(), joined.end(), '.', '_');
  return joined == then || now.ends_with(join(".", then));
}

/// The schedule's record of which columns each patch had added. The kernel now knows that, and a load drops it.
bool is_retired(std::string_view name) { return name == "schedule_kept" || name == "schedule_edition"; }

/// A SubTree's own variable was a column "Tree/SubTree/name" of all agents. Now those in that tree have it.
void expect_variable_kept(const tumult::World& world, Value ids, Value cells) {
  int holders = 0;
  for (std::size_t at = 0; at < ids.size(); ++at) {
    const Document panel = world.call("trees.inspect", join(R"({"id": )", ids.at(at).text(), "}"));
    if (!cells.key().starts_with(join(panel["text"].text(), "/"))) continue;
    expect_kept(cells.at(at), panel["facts"][cells.key()], std::string(cells.key()));
    ++holders;
  }
  // Where nobody ever ran the tree, there was nothing to keep.
  const std::string all = Json().value(cells).text();
  EXPECT_TRUE(holders > 0 || all.find_first_not_of("[],0") == std::string::npos) << cells.key();
}

void expect_table_kept(const tumult::World& world, Value then) {
  if (is_retired(then["table"].text())) return;
  const Document described = world.call("describe");
  std::string_view table = then["table"].text();
  for (const Value each : described["tables"]) {
    if (was_named(each["name"].text(), then["table"].text())) table = each["name"].text();
  }
  Json params;
  params.object([&] { params.field("table", table).field("ids", then["ids"]); });
  const Document now = world.call("world.read", params.text());
  EXPECT_EQ(now["rows"].integer(), then["rows"].integer()) << then["table"].text();
  for (const Value cells : then["columns"]) {
    if (is_retired(cells.key())) continue;
    if (cells.key().find('/') != std::string_view::npos && !now["columns"][cells.key()]) {
      expect_variable_kept(world, then["ids"], cells);
      continue;
    }
    Value present = now["columns"][cells.key()];
    for (const Value column : now["columns"]) {
      if (!present && was_named(column.key(), cells.key())) present = column;
    }
    expect_kept(cells, present, join(then["table"].text(), ".", cells.key()));
  }
}

TEST(Frozen, APluginOfAbiOneGoesOnFromASaveOfFormatOne) {
  const tumult::World world({.text = "plugins: {veteran: {sides: 20}}", .plugin_folders = {support::test_plugins()}});
  world.load_file("tests/frozen/veteran.save");
  const auto totals = world.column<std::uint32_t>("dice", "total").all();
  EXPECT_THAT(std::vector(totals.begin(), totals.end()), ElementsAre(1029, 66, 54, 42));
  EXPECT_EQ(world.tick(), 6);
  world.step(4);
  EXPECT_EQ(world.hash(), "28cef376d0695e18");
}

TEST(Frozen, ARecordingOfFormatOneReplaysAndMakesAReport) {
  const std::string recording = "tests/frozen/veteran.jsonl";
  EXPECT_THAT(support::run_tumult({"replay", recording, "--plugin-path", support::test_plugins()}).out,
              HasSubstr("The run repeats exactly: 10 ticks"));
  const support::Scratch folder;
  EXPECT_EQ(support::run_tumult({"report", recording, "--out", folder.path("report.html")}).status, 0);
  EXPECT_THAT(folder.read("report.html"), HasSubstr(R"("dice":5)"));
}

TEST(Frozen, AGameOfOneOneRunsAndItsRecordingOfFormatTwoReplaysAndMakesAReport) {
  const support::Scratch folder;
  const std::string recording = "tests/frozen/1.1.0/game.recording";
  const std::string command =
      join(support::built("bin/frozen_game"), " ", folder.path("again"), " >", folder.path("out"));
  ASSERT_EQ(std::system(command.c_str()), 0) << folder.read("out");
  EXPECT_EQ(Document(folder.read("out"))["height"].number(), 5 * (399 * 400 / 2.0 + 89 * 400));
  EXPECT_THAT(support::run_tumult({"replay", recording}).out, HasSubstr("The run repeats exactly: 90 ticks"));
  EXPECT_EQ(support::run_tumult({"report", recording, "--out", folder.path("report.html")}).status, 0);
  EXPECT_THAT(folder.read("report.html"), HasSubstr(R"("height":577000)"));
}

TEST(Frozen, SavesOfShippedScenariosOpenAndGoOn) {
  struct Sample {
    std::string game;
    std::string name;
    double time;
  };
  for (const Sample& sample :
       {Sample{"station", "combat", 1800}, Sample{"mutiny", "directed", 300}, Sample{"town", "town", 3600}}) {
    const tumult::World world({.scenario = sample.game + "/" + sample.name});
    world.load_file(tumult::join("tests/frozen/", sample.game, ".", sample.name, ".save"));
    world.advance(60);
    EXPECT_EQ(world.time(), sample.time + 60) << sample.game;
  }
}

TEST(Frozen, SavesOfEveryPluginReadBackAsTheirReleaseReadThem) {
  int saves = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator("tests/frozen")) {
    if (entry.path().extension() != ".save" || entry.path().parent_path() == "tests/frozen") continue;
    SCOPED_TRACE(entry.path());
    std::ifstream answers(std::filesystem::path(entry.path()).replace_extension(".jsonl"));
    std::string line;
    ASSERT_TRUE(std::getline(answers, line));
    const Document header(line);
    tumult::Options options{.scenario = std::string(header["scenario"].text())};
    // The guards' tree has been edited since, and an edited tree starts afresh.
    if (entry.path() == "tests/frozen/1.0.0/mutiny.directed.save")
      options.settings = {"plugins.trees.files=[tests/frozen/1.0.0/mutiny.people.xml]"};
    const tumult::World world(options);
    world.load_file(entry.path().string());
    EXPECT_EQ(world.time(), header["time"].number());
    while (std::getline(answers, line)) {
      const Document then(line);
      const std::string method(then["method"].text());
      if (method.empty()) {
        expect_table_kept(world, then);
      } else {
        expect_kept(then["result"], world.call(method, Json().value(then["params"]).text()), method);
      }
    }
    world.step(50);
    ++saves;
  }
  EXPECT_EQ(saves, 11 + 9);
}

}  // namespace
