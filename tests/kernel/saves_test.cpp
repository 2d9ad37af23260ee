#ifdef __linux__
#include <sys/resource.h>
#endif

#include <csignal>
#include <filesystem>
#include <random>

#include "kernel/worlds.hpp"

namespace kernel_tests {
namespace {

const std::string first_release = sketch("{crew: {mood: {type: symbol}, age: {type: i32}}, pets: {}}");

std::string first_releases_save() {
  const Stage world(from_text(first_release));
  world.spawn("crew", R"({"mood": "Cross", "age": 300})");
  world.spawn("pets");
  return std::string(world.save());
}

/// The crew's cells once a patched game has loaded that save, or why it would not.
std::string crew_after_patch(const std::string& scenario, const std::string& table = "crew") {
  const World world(from_text(scenario));
  const std::string reason = refusal([&] { world.load(first_releases_save()); });
  return reason.empty() ? cells_of(world, table) : reason;
}

TEST(Saves, ALoadedWorldGoesOnInStepWhateverItsOwnSeed) {
  const support::Scratch folder;
  const World original(from_text(colony));
  original.step(25);
  original.save_file(folder.path("save"));
  const World loaded(from_text(colony, {"seed=9"}));
  loaded.step(3);
  loaded.load_file(folder.path("save"));
  original.step(40);
  loaded.step(40);
  EXPECT_EQ(loaded.hash(), original.hash());
  EXPECT_EQ(loaded.tick(), 65);
}

TEST(Saves, AForkIsIndependentAndKeepsItsContentThoughTheFileChanges) {
  const support::Scratch folder;
  const World original(from_file(folder.write("game.yaml", colony)));
  original.step(10);
  folder.write("game.yaml", "broken: [");
  const World fork = original.fork();
  fork.step(10);
  EXPECT_EQ(original.tick(), 10);
  original.step(10);
  EXPECT_EQ(fork.hash(), original.hash());
}

TEST(Saves, StateIsMatchedByNameAndNewColumnsTakeTheirInitialValue) {
  EXPECT_EQ(crew_after_patch(sketch("{cargo: {}, pets: {}, crew: {rank: {type: u8, initial: 2}, age: {type: f32, "
                                    "lanes: 2}, mood: {type: symbol}}}")),
            R"({"rank":[2],"age":[[300,0]],"mood":["Cross"]})");
}

TEST(Saves, ATableThatASaveLacksIsAsTheScenarioStartsItEvenInAWorldThatHasRun) {
  const World old(from_text("plugins: {sketch: {}}"));
  const World fresh(from_text(colony));
  const World played(from_text(colony));
  played.step(30);
  fresh.load(old.save());
  played.load(old.save());
  EXPECT_EQ(played.hash(), fresh.hash());
  EXPECT_EQ(played.hash(), World(from_text(colony)).hash());
}

TEST(Saves, RenamesCarryTablesColumnsAndNamesOver) {
  EXPECT_EQ(crew_after_patch(sketch("{hands: {temper: {type: symbol}}}") +
                                 "renamed: {tables: {crew: hands, pets: ''}, columns: {hands.mood: temper, hands.age: "
                                 "''}, names: {Cross: Angry}}",
                             "hands"),
            R"({"temper":["Angry"]})");
}

TEST(Saves, WhatWouldBeLostIsRefusedByName) {
  EXPECT_THAT(crew_after_patch(sketch("{crew: {mood: {type: symbol}}}")),
              HasSubstr("the column `crew.age`, the table `pets`"));
  EXPECT_THAT(crew_after_patch(sketch("{crew: {mood: {type: symbol}, age: {type: u8}}, pets: {}}")),
              HasSubstr("crew.age is now u8, which cannot hold the save's i32"));
  EXPECT_THAT(crew_after_patch(first_release + "tick: 2s"), HasSubstr("ticks of 1s"));
}

TEST(Saves, AnyCutOrFlippedBitIsRefusedAndLeavesTheWorldAsItWas) {
  const support::Scratch folder;
  const World world(from_text(colony));
  world.save_file(folder.path("packed"));
  const std::string plain(world.save());
  world.step(5);
  const std::string before = world.hash();
  std::mt19937 random(1);
  for (const std::string& save : {plain, folder.read("packed")}) {
    for (std::size_t at = 0; at < save.size(); ++at) {
      std::string flipped = save;
      flipped[at] = static_cast<char>(flipped[at] ^ (1 << random() % 8));
      EXPECT_EQ(tumult_load(world.raw(), flipped.data(), flipped.size()), TUMULT_REFUSED);
      EXPECT_EQ(tumult_load(world.raw(), save.data(), at), TUMULT_REFUSED);
    }
  }
  EXPECT_EQ(world.hash(), before);
}

TEST(Saves, ForeignAndNewerFilesAreToldApart) {
  const World world(from_text(colony));
  std::string newer(world.save());
  newer[8] = 3;
  EXPECT_THAT(refusal([&] { world.load(newer); }), HasSubstr("format 3, from a newer Tumult"));
  EXPECT_THAT(refusal([&] { world.load("PK\3\4"); }), HasSubstr("not a Tumult save"));
}

TEST(Saves, APluginThatCannotRestoreLeavesTheWorldAsItWas) {
  const World later(from_text(unruly("restore")));
  later.step(5);
  const World world(from_text(unruly("restore")));
  world.step();
  const std::string before = world.hash();
  EXPECT_THAT(refusal([&] { world.load(later.save()); }), HasSubstr("it cannot go on from here"));
  EXPECT_EQ(world.hash(), before);
  EXPECT_EQ(refusal([&] { world.load(std::string(world.save())); }), "");
}

TEST(Saves, APathMayBeInAnyScript) {
  const support::Scratch folder;
  folder.write("игра/часть.yaml", "plugins: {colony: {ants: 20}}");
  Options options = from_text("");
  options.scenario = folder.write("игра/世界.yaml", "include: часть.yaml");
  const World world(options);
  world.step(5);
  world.save_file(folder.path("игра/存档.save"));
  EXPECT_NE(folder.read("игра/存档.save"), "");

  const World other(options);
  other.load_file(folder.path("игра/存档.save"));
  EXPECT_EQ(other.hash(), world.hash());
}

#ifdef __linux__  // It fills the disk by limiting the size of files.
TEST(Saves, AFullDiskLeavesTheOldSaveWholeAndNoLitter) {
  const support::Scratch folder;
  const World world(from_text("plugins: {colony: {ants: 2000}}"));
  world.save_file(folder.path("save"));
  const std::string old = folder.read("save");
  world.step(5);

  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit full{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  const std::string reason = refusal([&] { world.save_file(folder.path("save")); });
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);

  EXPECT_THAT(reason, HasSubstr("cannot write"));
  EXPECT_EQ(folder.read("save"), old);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}
#elif defined(_WIN32)
TEST(Saves, OneThatAnotherProgramHoldsOpenStaysWholeWithNoLitter) {
  const support::Scratch folder;
  const World world(from_text("plugins: {colony: {ants: 2000}}"));
  world.save_file(folder.path("save"));
  const std::string old = folder.read("save");
  world.step(5);

  const std::ifstream held(tumult::to_path(folder.path("save")));
  EXPECT_THAT(refusal([&] { world.save_file(folder.path("save")); }), HasSubstr("cannot write"));
  EXPECT_EQ(folder.read("save"), old);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(tumult::to_path(folder.path())), {}), 1);
}
#endif

}  // namespace
}  // namespace kernel_tests
