// A reload brings a new world to the same clients.
#include "linked.hpp"

namespace linked {
namespace {

using testing::HasSubstr;

tumult::Options pond_with(const std::string& more) {
  return {.text = "plugins: {pond: {}" + more + "}", .plugin_folders = {support::test_plugins()}};
}
constexpr const char* reeds = ", tables: {tables: {reeds: {columns: {height: 2}, rows: [{}]}}}";

TEST(LinkReload, SubscribersMissNothingAndAreToldWhatChanged) {
  Game game;
  zmq::socket_t choices = game.subscriber("pond.choice");
  zmq::socket_t link = game.subscriber("link.");
  zmq::socket_t loads = game.subscriber("state.load");
  for (const char* more : {reeds, ""}) {
    game.world.step(2);
    game.world.reload(pond_with(more));
  }
  game.world.step(2);
  for (int tick = 0; tick < 6; ++tick) {
    const Document record(game.receive(choices).at(1));
    EXPECT_EQ(record["time"].number(), tick);
    EXPECT_EQ(record["sequence"].integer(), tick + 1);
  }
  const Message loaded = game.receive(link);
  EXPECT_EQ(loaded.at(0), "link.loaded");
  EXPECT_TRUE(Document(loaded.at(1))["reloaded"].flag());
  EXPECT_TRUE(Document(game.receive(loads).at(1))["patched"].flag());
}

TEST(LinkReload, ASubscriptionToATopicThatOnlyTheNewContentHasTakesEffect) {
  tumult::World empty({.text = "plugins: {}", .plugin_folders = {support::test_plugins()}});
  const support::Scratch folder;
  ASSERT_EQ(listen_error(empty, "ipc://" + folder.path("link")), "");
  Game game(std::move(empty));
  zmq::socket_t choices = game.subscriber("pond.choice");
  game.world.reload(pond_with(""));
  game.world.step();
  EXPECT_EQ(game.receive(choices).at(0), "pond.choice");
}

TEST(LinkReload, AWatchFollowsTheNewWorldOrIsToldThatItsColumnHasGone) {
  Game game;
  game.world.reload(pond_with(reeds));
  zmq::socket_t hunger = game.subscriber(R"(watch{"columns":["fish.hunger"],"every":"0s"})");
  zmq::socket_t heights = game.subscriber(R"(watch{"columns":["reeds.height"],"every":"0s"})");
  const std::int64_t first = Document(game.receive(hunger).at(1))["sequence"].integer();
  game.receive(heights);
  game.world.reload(pond_with(""));
  game.world.step();
  const Message next = game.receive(hunger);
  EXPECT_EQ(Document(next.at(1))["sequence"].integer(), first + 1);
  EXPECT_EQ(next.at(2), frame_of({1.0F, 1.0F}));
  EXPECT_THAT(std::string(Document(game.receive(heights).at(1))["error"].text()), HasSubstr("reeds"));
}

TEST(LinkReload, ARetryIsStillAppliedOnceAndThePaceAndItsTriggerStay) {
  Game game({.flags = TUMULT_LINK_CONTROL | TUMULT_LINK_PACED, .speed = 1});
  const tumult_pace& pace = *tumult_get_pace(game.world.raw());
  game.ask("time.speed", R"({"speed":8})");
  game.ask("time.pause_when", R"({"topic":"pond.weather"})");
  const std::string run(game.ask("link.status")["result"]["run"].text());
  const Message feed{game.request("pond.feed")};
  zmq::socket_t client = game.client(zmq::socket_type::req, "tool");
  game.exchange(client, feed);

  game.world.reload(pond_with(reeds));
  game.exchange(client, feed);
  EXPECT_EQ(game.world.call("outcomes")["feedings"].integer(), 1);
  EXPECT_NE(game.ask("link.status")["result"]["run"].text(), run) << "so that a monitor asks for `describe` again";
  EXPECT_EQ(std::pair(pace.paused, pace.speed), std::pair(0U, 8.0));
  game.world.step(6);
  EXPECT_EQ(pace.paused, 1U);
}

TEST(LinkReload, ThatIsRefusedLeavesTheLinkItsWorldAndItsPast) {
  Game game;
  zmq::socket_t all = game.subscriber("link.");
  game.world.step(3);
  EXPECT_NE(tumult::testing::refusal([&] { game.world.reload({.text = "plugins: {}"}); }), "");
  EXPECT_EQ(game.status("history_from"), 0);
  EXPECT_EQ(game.status("time"), 3);
  EXPECT_FALSE(Game::readable(all));
}

}  // namespace
}  // namespace linked
