#include <tumult/recording.h>

#include "kernel/worlds.hpp"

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
            R"({"ticks":30,"hashes":43,"finished":true,"same_content":true,"difference":null})");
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

TEST(Recording, WhatIsNotOneIsRefusedWithItsLine) {
  const support::Scratch folder;
  EXPECT_THAT(refusal([&] { replayed(folder.write("notes", "{}\n")); }),
              HasSubstr("notes:1:1: this is not a Tumult recording"));
}

TEST(Recording, AFileThatCannotBeWrittenIsReported) {
  const World world(from_text(colony));
  tumult::succeed(tumult_record(world.raw(), "/dev/full", 0));
  world.step(3);
  EXPECT_EQ(tumult_stop_recording(world.raw()), TUMULT_FAILED);
  EXPECT_THAT(tumult_error(), HasSubstr("No space left"));
}

}  // namespace
}  // namespace kernel_tests
