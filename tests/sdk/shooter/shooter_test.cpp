// Recording and rolling back a world that a game drives in every frame.
#include "sdk/shooter/shooter.hpp"

#include <gmock/gmock.h>

#include <iostream>
#include <map>
#include <tumult/recording.hpp>
#include <tumult/testing.hpp>

#include "support/scratch.hpp"

namespace shooter {
namespace {

using tumult::World;

// With one thread that flag only spares a debug build its checks of access.
const tumult::Options options{.text = scenario, .flags = TUMULT_EAGER_THREADS};

tumult::Document replayed(const std::string& path) {
  const char* json = nullptr;
  tumult::Options{.flags = options.flags}.pass_to(
      [&](const tumult_options* raw) { return tumult_replay(path.c_str(), raw, &json); });
  return tumult::Document(json);
}

/// Gives the number of records.
std::size_t record(const std::string& path, int frames, int rollback_every = 0) {
  const World world(options);
  const Game game(world);
  world.subscribe("intent.");
  tumult::succeed(tumult_record(world.raw(), path.c_str(), 0));
  std::size_t records = 0;
  std::string save;
  for (int frame = 1; frame <= frames; ++frame) {
    game.frame();
    while (world.next_record()) ++records;
    if (rollback_every != 0 && frame % rollback_every == 1) save = world.save();
    if (rollback_every != 0 && frame % rollback_every == 4) world.load(save);
  }
  return records;
}

TEST(ShooterFigures, AMinuteOfThreeHundredEnemiesTakesUnderFiveMegabytesAndReplays) {
  const support::Scratch folder;
  EXPECT_GT(record(folder.path("run"), 3600), 10'000U);
  const std::size_t bytes = folder.read("run").size();
  std::cout << "a minute's recording: " << bytes << " bytes\n";
  EXPECT_LT(bytes, 5'000'000U);
  const tumult::Document verdict = replayed(folder.path("run"));
  EXPECT_TRUE(verdict["finished"].flag());
  EXPECT_FALSE(verdict["difference"]);
}

TEST(Shooter, APackedRecordingGivesBackEveryRecordAndCommitAndReplaysThroughRollbacks) {
  const support::Scratch folder;
  const std::size_t records = record(folder.path("run"), 100, 25);
  EXPECT_THAT(folder.read("run"), testing::HasSubstr("recording.packed"));
  std::map<std::string, std::size_t> topics;
  tumult::for_each_record(folder.path("run"), [&](const std::string&, tumult::Value line, tumult::Place) {
    const std::string_view topic = line["topic"].text();
    ++topics[std::string(topic.starts_with("intent.") ? "intent" : topic)];
  });
  EXPECT_EQ(topics["intent"], records);
  EXPECT_EQ(topics["recording.commit"], 400U);
  EXPECT_EQ(topics["recording.load"], 4U);
  EXPECT_EQ(topics["recording.packed"], 0U);
  const tumult::Document verdict = replayed(folder.path("run"));
  EXPECT_TRUE(verdict["finished"].flag());
  EXPECT_FALSE(verdict["difference"]);
}

TEST(Shooter, APackedRecordingThatIsCutReplaysAsFarAsItGoesAndADamagedOneNamesItsLine) {
  const support::Scratch folder;
  record(folder.path("run"), 90);
  std::string whole = folder.read("run");
  const std::size_t last_block = whole.rfind("recording.packed");
  const tumult::Document verdict = replayed(folder.write("cut", whole.substr(0, last_block + 300)));
  EXPECT_FALSE(verdict["finished"].flag());
  EXPECT_FALSE(verdict["difference"]);
  EXPECT_GT(verdict["ticks"].integer(), 30);

  const std::size_t inside = whole.find("recording.packed") + 300;
  whole[inside] = whole[inside] == 'A' ? 'B' : 'A';
  const auto line = std::ranges::count(whole.substr(0, inside), '\n') + 1;
  EXPECT_THAT(tumult::testing::refusal([&] { replayed(folder.write("bad", whole)); }),
              testing::HasSubstr(tumult::join("bad:", std::to_string(line), ":1: these packed lines are damaged")));
}

TEST(Shooter, RollingBackAndRunningOnGivesTheStateAndRecordsOfARunThatNeverDid) {
  const World straight(options);
  const World rolled(options);
  const Game straight_game(straight);
  const Game rolled_game(rolled);
  straight.subscribe("intent.");
  rolled.subscribe("intent.");
  const auto heard = [](const World& world) {
    std::string records;
    while (const char* record = tumult_poll(world.raw())) records += record;
    return records;
  };
  std::vector<char> buffer(1U << 20U);
  for (int frame = 0; frame < 40; ++frame) {
    std::uint64_t length = 0;
    ASSERT_EQ(tumult_save_into(rolled.raw(), buffer.data(), buffer.size(), &length), TUMULT_OK);
    for (int guessed = 0; guessed < frame % 4; ++guessed) rolled_game.frame();
    rolled.advance(0.007);
    rolled.load({buffer.data(), length});
    rolled_game.frame();
    straight_game.frame();
    ASSERT_EQ(rolled.hash(), straight.hash()) << frame;
    ASSERT_EQ(heard(rolled), heard(straight)) << frame;
  }
}

TEST(Shooter, AReplayGoesPastTheFaultsThatTheGameWentPast) {
  const support::Scratch folder;
  {
    const World world(
        tumult::Options{.text = "plugins: {tables: {globals: {g: {n: 0}}, rules: {bad: {do: g.n = 1 / g.n}}}}"});
    tumult::succeed(tumult_record(world.raw(), folder.path("run").c_str(), 0));
    world.step(3);
    ASSERT_EQ(world.call("faults").size(), 1U);
  }
  const char* json = nullptr;
  tumult::Options{.flags = TUMULT_STOP_ON_FAULT}.pass_to(
      [&](const tumult_options* raw) { return tumult_replay(folder.path("run").c_str(), raw, &json); });
  EXPECT_THAT(json, testing::HasSubstr(R"("finished":true,"same_content":true,"difference":null)"));
}

}  // namespace
}  // namespace shooter
