// Going back in time over the link.
#include <random>

#include "linked.hpp"

namespace {

using linked::Game;
using testing::HasSubstr;
using tumult::Document;
using tumult::join;

std::string in_the_past(int time, const char* method) {
  return join(R"({"time":)", std::to_string(time), R"(,"method":")", method, R"("})");
}

TEST(History, AnyMomentHasTheHashThatItHadThenWhateverCameFromOutside) {
  Game game;
  std::mt19937 random(1);
  std::vector<std::string> hashes;
  for (int tick = 0; tick < 1200; ++tick) {
    if (random() % 40 == 0) game.world.call("pond.feed");
    if (random() % 40 == 0) {
      const auto names = game.world.column<tumult::Symbol>("fish", "name");
      names[0] = game.world.intern("Fish " + std::to_string(tick));
      game.world.commit(names);
    }
    hashes.push_back(game.world.hash());
    game.world.step();
  }
  const std::string present = game.world.hash();
  std::vector<int> moments{0, 499, 500, 501, 1199, 500};
  while (moments.size() < 30) moments.push_back(static_cast<int>(random() % 1200));
  for (const int time : moments)
    EXPECT_EQ(game.ask("history.call", in_the_past(time, "state.hash"))["result"].text(), hashes[time]) << time;
  EXPECT_EQ(game.world.hash(), present);
}

TEST(History, ThePastCanBeReadButNotChanged) {
  Game game;
  game.world.step(5);
  EXPECT_EQ(game.ask("history.call", in_the_past(2, "snapshot.read"))["result"]["ticks"].number(), 2);
  EXPECT_THAT(game.refusal("history.call", in_the_past(2, "pond.feed")), HasSubstr("cannot be sent to the past"));
  EXPECT_THAT(game.refusal("history.call", in_the_past(6, "outcomes")), HasSubstr("not come yet"));
}

TEST(History, GivesEachEarlierRecordOnceThoughNobodyListened) {
  Game game;
  game.world.step(700);
  EXPECT_EQ(game.world.call("pond.encoded").number(), 0);
  std::vector<double> rains;
  for (double before = game.status("changes"); before > 0;) {
    const Document reply = game.ask("history.records", join(R"({"before":)", tumult::Json().value(before).text(), "}"));
    for (const tumult::Value record : reply["result"]["records"]) {
      if (record["topic"].text() == "pond.weather") rains.push_back(record["time"].number());
    }
    ASSERT_LT(reply["result"]["from"].number(), before);
    before = reply["result"]["from"].number();
  }
  std::sort(rains.begin(), rains.end());
  ASSERT_EQ(rains.size(), 70U);
  for (std::size_t at = 0; at < rains.size(); ++at) EXPECT_EQ(rains[at], 10 * at + 5);
}

TEST(History, ForgetsTheOldestToStayWithinItsBudget) {
  Game game({.history_bytes = 4000});
  game.world.step(20000);
  EXPECT_GT(game.status("history_from"), 10000);
  EXPECT_THAT(game.refusal("history.call", in_the_past(5, "outcomes")), HasSubstr("not kept"));
  EXPECT_EQ(game.refusal("history.call", in_the_past(19990, "outcomes")), "");
}

TEST(History, AFutureThatALoadAbandonedIsForgotten) {
  Game game;
  const std::string save(game.world.save());
  game.world.call("pond.feed");
  game.world.step(50);
  game.world.load(save);
  game.world.step(50);
  EXPECT_EQ(game.ask("history.call", in_the_past(1, "outcomes"))["result"]["feedings"].text(), "0");
}

TEST(PauseWhen, ARecordPausesOnceAfterItsTickAndSaysWhy) {
  Game game({.flags = TUMULT_LINK_CONTROL | TUMULT_LINK_PACED});
  const tumult_pace* pace = tumult_get_pace(game.world.raw());
  ASSERT_EQ(game.refusal("time.pause_when", R"({"topic":"pond.w","contains":"onerror=\""})"), "");
  while (pace->paused == 0 && game.world.tick() < 20) game.world.step();
  EXPECT_EQ(game.world.tick(), 6);
  EXPECT_THAT(std::string(game.ask("link.status")["result"]["paused_by"].text()), HasSubstr("onerror"));
  game.ask("time.resume");
  game.world.step(20);
  EXPECT_EQ(pace->paused, 0U);
  EXPECT_THAT(game.refusal("time.pause_when", R"({"query":"pond.feed"})"), HasSubstr("changes the world"));
}

TEST(AnnouncedEnd, ClientsMayLookAndChangeNothing) {
  Game game;
  tumult::succeed(tumult_announce_end(game.world.raw(), "Closing time"));
  EXPECT_EQ(game.ask("link.status")["result"]["ended"].text(), "Closing time");
  EXPECT_THAT(game.refusal("pond.feed"), HasSubstr("the run is over"));
  EXPECT_EQ(game.ask("outcomes")["result"]["feedings"].text(), "0");
}

}  // namespace
