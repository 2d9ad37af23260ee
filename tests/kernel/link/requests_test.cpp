// Commands over the link: rights, retries, garbage, and columns and saves as frames.
#include <cmath>
#include <random>

#include "linked.hpp"
#include "support/replay.hpp"

namespace linked {
namespace {

using testing::HasSubstr;

TEST(Requests, WithoutControlNothingThatChangesTheWorldIsServed) {
  Game game({.flags = TUMULT_LINK_PACED});
  const std::string before = game.world.hash();
  EXPECT_EQ(game.ask("state.hash")["result"].text(), before);
  for (const char* method :
       {"step", "pond.feed", "world.spawn", "state.load", "snapshot.write", "time.pause", "time.speed"}) {
    EXPECT_THAT(game.refusal(method), HasSubstr("read-only")) << method;
  }
  EXPECT_EQ(game.world.hash(), before);
}

TEST(Requests, TheLinksCommandsAreDescribedAndAreServedOnlyOverIt) {
  Game game;
  EXPECT_THAT(tumult::Json().value(game.world.call("describe")["commands"]).text(),
              HasSubstr(R"("name":"time.speed")"));
  EXPECT_THAT(tumult::testing::refusal([&] { game.world.call("link.status"); }), HasSubstr("only over the link"));
}

TEST(Requests, TheEnvelopeGoesBackWhole) {
  Game game;
  const std::string request = R"({"jsonrpc":"2.0","id":1,"method":"outcomes","params":[]})";
  zmq::socket_t correlating = game.open(zmq::socket_type::req);
  correlating.set(zmq::sockopt::req_correlate, true);
  correlating.connect(tumult_endpoint(game.world.raw()));
  EXPECT_THAT(game.exchange(correlating, {request}).back(), HasSubstr("feedings"));
  // This is what a proxy passes on from a REQ socket.
  zmq::socket_t proxy = game.client(zmq::socket_type::dealer);
  EXPECT_THAT(game.exchange(proxy, {"client seven", "", request}),
              testing::ElementsAre("client seven", "", HasSubstr("feedings")));
}

TEST(Requests, ABatchGetsAnAnswerForEachThatIsNoNotification) {
  Game game;
  zmq::socket_t client = game.client();
  const Document answers(
      game.exchange(client, {R"([{"jsonrpc":"2.0","method":"pond.feed"}, {"id":1,"method":"outcomes"}, 7])"}).back());
  ASSERT_EQ(answers.size(), 2U);
  EXPECT_EQ(answers.at(0)["result"]["feedings"].integer(), 1);
  EXPECT_EQ(answers.at(1)["error"]["code"].integer(), -32600);
}

TEST(Requests, EachCommandOfABatchIsAppliedOnceThoughTheBatchIsSentAgain) {
  Game game;
  zmq::socket_t client = game.client();
  const Message batch{
      tumult::join("[", game.request("step", R"({"ticks":1})"), ",", game.request("step", R"({"ticks":5})"), "]")};
  const Message answer = game.exchange(client, batch);
  EXPECT_EQ(game.world.tick(), 6);
  EXPECT_EQ(game.exchange(client, batch), answer);
  EXPECT_EQ(game.world.tick(), 6);
}

TEST(Requests, ARefusedCommandOfABatchDoesNotUndoALaterOneWhenTheBatchIsSentAgain) {
  Game game;
  zmq::socket_t client = game.client();
  const Message batch{tumult::join("[", game.request("world.remove", R"({"table":"fish","ids":["#2"]})"), ",",
                                   game.request("world.spawn", R"({"table":"fish"})"), "]")};
  EXPECT_THAT(game.exchange(client, batch).back(), HasSubstr("has no row `#2`"));
  EXPECT_THAT(game.exchange(client, batch).back(), HasSubstr("served before"));
  EXPECT_EQ(game.world.table("fish").rows(), 3U);
}

TEST(Requests, NothingRunsInABatchAfterARequestWhoseAnswerHasFrames) {
  Game game;
  zmq::socket_t client = game.client();
  const Message reply =
      game.exchange(client, {tumult::join("[", game.request("step", R"({"ticks":1})"), ",",
                                          game.request("snapshot.read", R"({"columns":["fish.hunger"]})"), ",",
                                          game.request("world.spawn", R"({"table":"fish","count":1000})"), "]")});
  EXPECT_THAT(reply, testing::ElementsAre(HasSubstr("last of its batch"), frame_of({1.0F, 1.0F})));
  EXPECT_EQ(game.world.table("fish").rows(), 2U);
}

TEST(Requests, ACommandThatTakesAPathIsNoConditionForAPause) {
  Game game({.flags = TUMULT_LINK_CONTROL | TUMULT_LINK_PACED});
  EXPECT_THAT(game.refusal("time.pause_when", R"({"query":"pond.open","with":{"files":[]}})"), HasSubstr("path"));
}

TEST(Requests, ACommandThatTakesAPathIsNeverServed) {
  Game game;
  EXPECT_THAT(game.refusal("pond.open", R"({"files":[]})"), HasSubstr("path"));
}

TEST(Requests, GarbageGetsAnErrorAndChangesNothing) {
  Game game;
  const std::string before = game.world.hash();
  std::mt19937 dice(1);
  for (const auto type : {zmq::socket_type::req, zmq::socket_type::dealer}) {
    zmq::socket_t client = game.client(type);
    for (int round = 0; round < 100; ++round) {
      Message message(1 + dice() % 3);
      for (std::string& frame : message) {
        for (auto length = dice() % 6; length > 0; --length) frame += static_cast<char>(dice());
      }
      EXPECT_TRUE(Document(game.exchange(client, message).back())["error"]);
    }
    EXPECT_THAT(game.exchange(client, {std::string(17U << 20U, ' ')}).back(), HasSubstr("16 MB"));
  }
  EXPECT_THAT(game.refusal("step", R"({"ticks":1})", {"stray"}), HasSubstr("no frames"));
  EXPECT_EQ(game.world.hash(), before);
}

TEST(Requests, ARetryIsAnsweredAgainButAppliedOnceEvenFromANewSocket) {
  Game game;
  const Message step{game.request("step", R"({"ticks":3})")};
  zmq::socket_t first = game.client(zmq::socket_type::req, "tool");
  const Message answer = game.exchange(first, step);
  EXPECT_EQ(game.exchange(first, step), answer);
  first = game.client(zmq::socket_type::req, "tool");
  EXPECT_EQ(game.exchange(first, step), answer);
  EXPECT_EQ(game.world.tick(), 3);

  zmq::socket_t other = game.client();
  game.exchange(other, step);
  EXPECT_EQ(game.world.tick(), 6);
}

TEST(Requests, AClientThatNeverReadsItsSavesIsBoundedAndThenCutOff) {
  Game game;
  game.world.call("world.spawn", R"({"table":"fish","count":500000})");
  zmq::socket_t stuck = game.open(zmq::socket_type::dealer);
  stuck.set(zmq::sockopt::rcvhwm, 1);
  stuck.connect(tumult_endpoint(game.world.raw()));
  for (int count = 0; count < 30; ++count) stuck.send(zmq::buffer(game.request("state.save")));
  EXPECT_TRUE(game.until([&] { return game.status("dropped_replies") > 0; }));
  EXPECT_TRUE(game.until([&] { return game.refusal("snapshot.read", R"({"limit":1})").empty(); }));
}

TEST(Requests, ClientsSetThePaceOnlyOfAHostThatObeysIt) {
  Game game({.flags = TUMULT_LINK_CONTROL | TUMULT_LINK_PACED, .speed = 1});
  const tumult_pace& pace = *tumult_get_pace(game.world.raw());
  game.ask("time.pause");
  game.ask("time.speed", R"({"speed":8})");
  EXPECT_THAT(game.refusal("time.speed", R"({"speed":-1})"), HasSubstr("speed"));
  EXPECT_EQ(std::pair(pace.paused, pace.speed), std::pair(1U, 8.0));
  game.ask("time.resume");
  EXPECT_EQ(pace.paused, 0U);
  EXPECT_THAT(Game().refusal("time.pause"), HasSubstr("keeps its own time"));
}

TEST(Requests, ASaveGoesOutAndComesBackAsAFrame) {
  Game game;
  zmq::socket_t client = game.client();
  const std::string before = game.world.hash();
  const std::string save = game.exchange(client, {game.request("state.save")}).at(1);
  game.world.step(5);
  EXPECT_NE(game.refusal("state.load", "{}", {save.substr(0, save.size() - 1)}), "");
  EXPECT_EQ(game.world.tick(), 5);
  EXPECT_EQ(game.refusal("state.load", "{}", {save}), "");
  EXPECT_EQ(game.world.hash(), before);
}

TEST(Requests, ColumnsAreWrittenAndReadAsFramesWholeOrById) {
  Game game;
  zmq::socket_t client = game.client();
  const tumult::Id second = game.world.table("fish").id(1);
  game.ask("snapshot.write", R"({"columns":[{"table":"fish","name":"hunger"}]})", {frame_of({3.0F, 4.0F})});
  game.ask("snapshot.write", R"({"columns":[{"table":"fish","name":"#id"},{"table":"fish","name":"position"}]})",
           {frame_of({second}), frame_of({7.0F, 8.0F})});
  const Message all =
      game.exchange(client, {game.request("snapshot.read", R"({"columns":["fish.hunger","fish.position"]})")});
  EXPECT_EQ(all.at(1), frame_of({3.0F, 4.0F}));
  EXPECT_EQ(all.at(2), frame_of({0.0F, 10.0F, 7.0F, 8.0F}));
  for (const std::string& range :
       {std::string(R"("offset":1,"limit":9)"), R"("ids":[99,)" + tumult::Json().value(second).text() + "]"}) {
    EXPECT_EQ(
        game.exchange(client, {game.request("snapshot.read", R"({"columns":["fish.hunger"],)" + range + "}")}).at(1),
        frame_of({4.0F}));
  }
}

TEST(Requests, AWriteLeavesAloneTheRowsThatItDoesNotName) {
  Game game;
  const auto hunger = game.world.column<float>("fish", "hunger");
  hunger[0] = NAN;
  game.ask("snapshot.write", R"({"columns":[{"table":"fish","name":"#id"},{"table":"fish","name":"hunger"}]})",
           {frame_of({hunger.table().id(1)}), frame_of({4.0F})});
  EXPECT_THAT(hunger.all(), testing::ElementsAre(testing::IsNan(), 4));
}

TEST(Requests, AWriteAnswersOnlyTheRaysThatItNamesAlsoInThePastAndInAReplay) {
  const support::Scratch folder;
  tumult::World world({.text = R"(
tick: 1s
plugins:
  senses: {sights: {Player: {if: name == 'Player'}}, answer_within: 1min}
  tables:
    tables:
      agents: {rows: [{count: 3, facing: [1, 0]}, {name: Player, position: [20, 0, 0], sight_range: 0}]})"});
  ASSERT_EQ(listen_error(world, "ipc://" + folder.path("link"), {.flags = TUMULT_LINK_CONTROL}), "");
  ASSERT_EQ(tumult_record(world.raw(), folder.path("run.jsonl").c_str(), 1), TUMULT_OK);
  Game game(std::move(world));
  game.world.step(2);
  const auto answered = game.world.column<bool>("sense_queries", "answered");
  ASSERT_EQ(answered.table().rows(), 3U);
  game.ask("snapshot.write",
           R"({"columns":[{"table":"sense_queries","name":"#id"},{"table":"sense_queries","name":"clear"}]})",
           {frame_of({answered.table().id(1)}), frame_of({true})});
  EXPECT_THAT(answered.all(), testing::ElementsAre(false, true, false));

  game.world.step();
  const std::string hash = game.world.hash();
  game.world.step();
  EXPECT_EQ(game.ask("history.call", R"({"time":3,"method":"state.hash"})")["result"].text(), hash);
  ASSERT_EQ(tumult_stop_recording(game.world.raw()), TUMULT_OK);
  EXPECT_THAT(support::replayed(folder.path("run.jsonl")), HasSubstr(R"("difference":null)"));
}

TEST(Requests, OneBadFrameRefusesTheWholeWrite) {
  Game game;
  const std::string before = game.world.hash();
  const std::vector<std::array<std::string, 3>> faults{{"position", frame_of({0.0F, 0.0F, NAN, 0.0F}), "row 1"},
                                                       {"position", frame_of({0.0F}), "16 bytes"},
                                                       {"asleep", "\1\2", "no valid bool"},
                                                       {"serial", frame_of({1U, 2U}), "fish.serial"},
                                                       {"name", frame_of<std::uint64_t>({1, 2}), "unknown symbol"},
                                                       {"#id", frame_of<std::uint64_t>({77}), "no row"},
                                                       {"hungr", "", "hunger"}};
  for (const auto& [column, frame, reason] : faults) {
    EXPECT_THAT(
        game.refusal("snapshot.write",
                     R"({"columns":[{"table":"fish","name":"hunger"},{"table":"fish","name":")" + column + "\"}]}",
                     {frame_of({5.0F, 5.0F}), frame}),
        HasSubstr(reason));
  }
  EXPECT_EQ(game.world.hash(), before);
}

TEST(Requests, ASymbolThatIsNotAmongItsColumnsChoicesRefusesTheWholeWrite) {
  tumult::World world(
      {.text = "plugins: {tables: {tables: {doors: {columns: {state: one of open|shut}, rows: [{state: shut}]}}}}"});
  const support::Scratch folder;
  ASSERT_EQ(listen_error(world, "ipc://" + folder.path("link"), {.flags = TUMULT_LINK_CONTROL}), "");
  Game game(std::move(world));
  const std::string before = game.world.hash();
  EXPECT_THAT(game.refusal("snapshot.write", R"({"columns":[{"table":"doors","name":"state"}],"texts":["ajar"]})",
                           {frame_of({tumult::symbol("ajar")})}),
              HasSubstr("row 0"));
  EXPECT_EQ(game.world.hash(), before);
}

}  // namespace
}  // namespace linked
