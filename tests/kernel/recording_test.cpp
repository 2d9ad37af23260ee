#include <tumult/recording.h>

#include <bit>

#include "kernel/hosted.hpp"

namespace kernel_tests {
namespace {

Document replayed(const std::string& path, const std::vector<std::string>& settings = {}) {
  const char* json = nullptr;
  from_file("", settings).pass_to([&](const tumult_options* options) {
    return tumult_replay(path.c_str(), options, &json);
  });
  return Document(json);
}

/// Records a run with every kind of outside change in it.
std::string record_a_run(const support::Scratch& folder) {
  const Stage world(from_text(colony, {"seed=4"}));
  world.step(2);
  tumult::succeed(tumult_record(world.raw(), folder.path("run").c_str(), 0));
  const std::string early(world.save());
  world.step(6);
  world.call("nest.feed", R"({"amount": 0.1})");
  world.set("ants", "caste", Id::none, world.intern("queen"));
  EXPECT_NE(refusal_of(world, "nest.feed"), "");
  world.step(6);
  world.load(early);
  world.call("step", R"({"ticks": 28})");
  return folder.path("run");
}

TEST(Recording, ReplaysCommandsCommitsAndLoadsExactly) {
  const support::Scratch folder;
  EXPECT_EQ(json_of(replayed(record_a_run(folder))),
            tumult::join(R"({"release":")", tumult_version(),
                         R"(","ticks":30,"hashes":43,"finished":true,"same_content":true,"difference":null})"));
}

TEST(Recording, NamesTheFirstTickAndColumnThatDiffer) {
  const support::Scratch folder;
  const Document verdict = replayed(record_a_run(folder), {"timeline=[{at: 5s, do: nest.feed, with: {amount: 1}}]"});
  EXPECT_FALSE(verdict["same_content"].flag());
  EXPECT_EQ(json_of(verdict["difference"]), R"({"tick":6,"agreed_at":5,"columns":["nest.food"]})");
}

TEST(Recording, OneCutByACrashReplaysAsFarAsItGoes) {
  const support::Scratch folder;
  record_a_run(folder);
  const std::string whole = folder.read("run");
  const Document verdict = replayed(folder.write("cut", whole.substr(0, whole.size() - 700)));
  EXPECT_FALSE(verdict["finished"].flag());
  EXPECT_FALSE(verdict["difference"]);
  EXPECT_GT(verdict["hashes"].number(), 30);
}

TEST(Recording, OfATextThatNamesAFileByItsAbsolutePathReplays) {
  const support::Scratch folder;
  {
    const World world(from_text("include: '" + folder.write("base.yaml", colony) + "'"));
    tumult::succeed(tumult_record(world.raw(), folder.path("run").c_str(), 0));
    world.step(2);
  }
  EXPECT_TRUE(replayed(folder.path("run"))["same_content"].flag());
}

TEST(Recording, PacksAnyFloatsExactlyWhileRowsComeAndGo) {
  const support::Scratch folder;
  {
    const World world(from_text(sketch("{dust: {mass: {type: f32}}}")));
    world.call("world.spawn", R"({"table": "dust", "count": 900})");
    tumult::succeed(tumult_record(world.raw(), folder.path("run").c_str(), 1));
    const auto mass = world.column<float>("dust", "mass");
    const std::array extremes{0.0F, -0.0F, 1e-45F, -3.4e38F, 3.4e38F};
    std::uint32_t luck = 1;
    for (int tick = 0; tick < 50; ++tick) {
      for (Row row = 0; row < mass.table().rows(); ++row) {
        luck = luck * 1664525U + 1013904223U;
        const std::array choices{extremes.at(luck / 256 % 5), std::bit_cast<float>(luck & 0xff7fffffU),
                                 static_cast<float>(tick - 35) * 0.37F};
        mass[row] = choices.at(row % 3);
      }
      world.commit(mass);
      const std::string first = Json().value(mass.table().id(0)).text();
      world.call(tick % 2 == 0 ? "world.spawn" : "world.remove",
                 tick % 2 == 0 ? R"({"table": "dust"})" : R"({"table": "dust", "ids": [)" + first + "]}");
      world.step();
    }
  }
  EXPECT_THAT(folder.read("run"), HasSubstr("recording.packed"));
  EXPECT_THAT(json_of(replayed(folder.path("run"))),
              HasSubstr(R"("finished":true,"same_content":true,"difference":null)"));
}

TEST(Recording, WhatIsNotOneIsRefusedWithItsLine) {
  const support::Scratch folder;
  EXPECT_THAT(refusal([&] { replayed(folder.write("notes", "{}\n")); }),
              HasSubstr("notes:1:1: this is not a Tumult recording"));
}

TEST(Recording, HoldsNoAbsolutePathAndReplaysWhereItIsMovedWithItsContent) {
  const support::Scratch folder;
  folder.write("first/game/base.yaml", colony);
  const World world(from_file(folder.write("first/game/game.yaml", "include: base.yaml")));
  tumult::succeed(tumult_record(world.raw(), folder.path("first/run").c_str(), 0));
  world.step(3);
  tumult::succeed(tumult_stop_recording(world.raw()));
  EXPECT_THAT(folder.read("first/run"), testing::Not(HasSubstr(R"(":"/)")));
  EXPECT_THAT(folder.read("first/run"), HasSubstr(R"("files":["game/base.yaml","game/game.yaml"])"));
  std::filesystem::rename(folder.path("first"), folder.path("second"));
  EXPECT_EQ(replayed(folder.path("second/run"))["ticks"].integer(), 3);
}

TEST(Recording, KeepsWhatTheGameAnsweredSoThatAReplayNeedsNone) {
  // Without the game, the same plugin has no callback to ask.
  const auto asking = [](bool has_game) {
    return Game{[has_game](tumult::Setup& setup) {
      const Table cells = setup.table("cells", "");
      const auto seen = setup.column<std::uint32_t>(cells, "seen", "");
      setup.on_start([=](Call& call) { call.spawn(cells, 6); });
      setup.system({.name = "ask", .table = cells, .chunk = 2}, [=](Call& call) {
        const auto game = [](void* cell, tumult_call* raw) -> tumult_status {
          *static_cast<std::uint32_t*>(cell) += raw->begin + raw->clock->tick;
          return TUMULT_OK;
        };
        for (std::uint32_t& cell : call.mine(seen)) {
          call.kernel().ask_game(call.raw(), 0, has_game ? tumult_callback{game, &cell} : tumult_callback{}, &cell,
                                 sizeof(cell));
        }
      });
    }};
  };
  const support::Scratch folder;
  Game with = asking(true);
  const World world(with.options("{}", TUMULT_EAGER_THREADS, 4));
  tumult::succeed(tumult_record(world.raw(), folder.path("run").c_str(), 4));
  world.step(10);
  tumult::succeed(tumult_stop_recording(world.raw()));
  ASSERT_EQ(world.column<std::uint32_t>("cells", "seen")[5], 85U);
  Game without = asking(false);
  const char* json = nullptr;
  without.options("").pass_to(
      [&](const tumult_options* options) { return tumult_replay(folder.path("run").c_str(), options, &json); });
  EXPECT_THAT(json, HasSubstr(R"("ticks":10,"hashes":4,"finished":true,"same_content":true,"difference":null)"));
}

TEST(Files, ASaveOrARecordingReplacesOnlyAnEmptyFileOrItsOwnKind) {
  const support::Scratch folder;
  const World world(from_text(colony));
  const auto record = [&](const std::string& name) {
    tumult::succeed(tumult_record(world.raw(), folder.path(name).c_str(), 0));
    tumult::succeed(tumult_stop_recording(world.raw()));
  };
  folder.write("notes", "my novel");
  for (int twice = 0; twice < 2; ++twice) {
    world.save_file(twice == 0 ? folder.write("save", "") : folder.path("save"));
    record("run");
  }
  for (const char* name : {"notes", "run"})
    EXPECT_THAT(refusal([&] { world.save_file(folder.path(name)); }), HasSubstr("not a Tumult save"));
  for (const char* name : {"notes", "save"})
    EXPECT_THAT(refusal([&] { record(name); }), HasSubstr("not a Tumult recording"));
  EXPECT_EQ(folder.read("notes"), "my novel");
}

#ifdef __linux__  // Only Linux has a file that is always full.
TEST(Recording, AnOlderOneStaysUntilTheNewOneIsWhole) {
  const support::Scratch folder;
  const std::string path = record_a_run(folder);
  const std::string older = folder.read("run");
  std::filesystem::create_symlink("/dev/full", path + ".part");
  const World world(from_text(colony));
  tumult::succeed(tumult_record(world.raw(), path.c_str(), 0));
  EXPECT_EQ(tumult_stop_recording(world.raw()), TUMULT_FAILED);
  EXPECT_EQ(folder.read("run"), older);
}

TEST(Recording, AFileThatCannotBeWrittenIsReported) {
  const World world(from_text(colony));
  tumult::succeed(tumult_record(world.raw(), "/dev/full", 0));
  world.step(3);
  EXPECT_EQ(tumult_stop_recording(world.raw()), TUMULT_FAILED);
  EXPECT_THAT(tumult_error(), HasSubstr("No space left"));
}
#endif

}  // namespace
}  // namespace kernel_tests
