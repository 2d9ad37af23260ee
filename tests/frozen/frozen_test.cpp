#include <gmock/gmock.h>

#include <tumult/host.hpp>

#include "support/program.hpp"

namespace {

using testing::ElementsAre;
using testing::HasSubstr;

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

}  // namespace
