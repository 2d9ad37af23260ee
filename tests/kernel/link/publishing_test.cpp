// Records and snapshots: who gets what, and what a subscriber that stops reading costs the others.
#include "linked.hpp"

namespace linked {
namespace {

constexpr const char* each_tick = R"(watch{"columns":["fish.hunger"],"every":"0s"})";

double encoded(const Game& game) { return game.world.call("pond.encoded").number(); }
std::int64_t sequence_of(const Message& message) { return Document(message.at(1))["sequence"].integer(); }

TEST(Publishing, ARecordIsEncodedOnlyWhileSomeoneIsSubscribedToIt) {
  Game game;
  zmq::socket_t weather = game.subscriber("pond.w");
  game.world.step(16);
  EXPECT_EQ(encoded(game), 0);
  EXPECT_EQ(sequence_of(game.receive(weather)), 1);
  const Message second = game.receive(weather);
  EXPECT_EQ(second.at(0), "pond.weather");
  EXPECT_EQ(Document(second.at(1))["time"].number(), 15);

  zmq::socket_t choices = game.subscriber("pond.choice");
  game.world.step(3);
  EXPECT_EQ(encoded(game), 3);
  choices.close();
  EXPECT_TRUE(game.until([&] {
    const double before = encoded(game);
    game.world.step();
    return encoded(game) == before;
  }));

  choices = game.subscriber("pond.choice");
  game.world.step();
  EXPECT_GT(sequence_of(game.receive(choices)), encoded(game)) << "the absence shows as a gap";
}

TEST(Publishing, EachLateJoinerGetsThePresentStateWhileTimeStandsStill) {
  Game game;
  game.world.step(4);
  zmq::socket_t first = game.subscriber("snapshot");
  zmq::socket_t second = game.subscriber("snapshot");
  const Message snapshot = game.receive(second);
  const Document header(snapshot.at(1));
  EXPECT_EQ(header["time"].number(), 4);
  ASSERT_EQ(snapshot.size(), 2 + header["columns"].size());
  for (std::size_t index = 0; index < header["columns"].size(); ++index) {
    const tumult::Value column = header["columns"].at(index);
    const int bits = std::stoi(std::string(column["type"].text().substr(1)));
    EXPECT_EQ(snapshot[2 + index].size(), column["rows"].integer() * column["lanes"].integer() * bits / 8);
  }
}

TEST(Publishing, EachWatchHasItsOwnColumnsAndRate) {
  Game game;
  zmq::socket_t slow = game.subscriber(R"(watch{"columns":["fish.position"],"every":"1h"})");
  zmq::socket_t fast = game.subscriber(each_tick);
  game.world.step(3);
  for (const float hunger : {0.0F, 1.0F, 2.0F, 3.0F}) EXPECT_EQ(game.receive(fast).at(2), frame_of({hunger, hunger}));
  EXPECT_EQ(game.receive(slow).at(2), frame_of({0.0F, 10.0F, 0.0F, 0.0F}));
  EXPECT_FALSE(game.until([&] { return Game::readable(slow) || Game::readable(fast); }, 20));
}

TEST(Publishing, AFaultyWatchIsToldWhy) {
  Game game;
  zmq::socket_t watch = game.subscriber(R"(watch{"columns":["fish.hungr"]})");
  EXPECT_THAT(game.receive(watch).at(1), testing::HasSubstr("hunger"));
}

// The budget is overrun within one tick. Over several, a slow machine would cut the subscriber off first.
TEST(Publishing, AStuckSubscriberIsBoundedCountedAndCutOffAndComesBack) {
  constexpr int watches = 48;  // Two megabytes each, against a budget of 64.
  Game game;
  zmq::socket_t healthy = game.subscriber(each_tick);
  zmq::socket_t stuck = game.subscriber(each_tick, 1);
  for (int tag = 1; tag < watches; ++tag) {
    stuck.set(zmq::sockopt::subscribe,
              tumult::join(R"(watch{"columns":["fish.hunger"],"every":"0s","tag":)", std::to_string(tag), "}"));
  }
  ASSERT_TRUE(game.until([&] {
    while (Game::readable(stuck)) game.receive(stuck);
    return game.status("watches") == watches;
  }));

  const tumult::World unwatched = pond();
  for (const tumult::World* world : {&unwatched, &std::as_const(game.world)}) {
    world->call("world.spawn", R"({"table":"fish","count":500000})");
    world->step();
  }
  EXPECT_GE(game.status("dropped_snapshots"), 8);
  EXPECT_EQ(game.world.hash(), unwatched.hash());

  const auto catches_up = [&game](zmq::socket_t& subscriber) {
    while (Document(game.receive(subscriber).at(1))["time"].integer() != game.world.tick()) {
    }
  };
  catches_up(healthy);
  EXPECT_TRUE(game.until([&] { return game.status("dropped_subscribers") > 0; }));
  game.world.step();
  catches_up(stuck);
}

}  // namespace
}  // namespace linked
