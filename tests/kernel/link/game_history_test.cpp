// Going back in a game that has plugins of its own, live and on its recording.
#include <tumult/recording.h>

#include <cmath>
#include <tumult/kinds/behaviour.hpp>
#include <tumult/services/expressions.hpp>

#include "linked.hpp"
#include "support/replay.hpp"
#include "support/yard.hpp"

namespace game_history_test {
namespace {

using linked::Game;
using testing::HasSubstr;
using tumult::join;

/// It never gives the same answer twice.
struct Mint : support::WalledYard {
  int questions = 0;
  bool has_system = false;
};

Mint& mint_of(const tumult::Setup& setup) { return static_cast<Mint&>(*setup.host<support::WalledYard>()); }

struct Lucky {
  Lucky(tumult::Setup&, const tumult::Use&, Mint& mint) : game(mint) {}
  tumult::Status start(tumult::Call&, tumult::Row) const { return tumult::success_if(++game.questions % 3 != 0); }

  Mint& game;
};

struct MintPlugin {
  explicit MintPlugin(tumult::Setup& setup) {
    Mint& game = mint_of(setup);
    tumult::provide_function<double>(
        setup.part(), {"coins", ""},
        [&game](tumult::Call&, std::span<const tumult::Row>, double* out) { *out = 100 + ++game.questions; });
    tumult::provide_game_behaviour<Lucky>(setup, "Lucky", game);
    if (!game.has_system) return;
    const tumult::Table purse = setup.table("vault", "Its own", {TUMULT_GLOBAL});
    const auto bars = setup.column<float>(purse, "bars", "How many");
    setup.system({.name = "mint.work"}, [bars](tumult::Call&) { ++bars[0]; });
  }
};

constexpr tumult_plugin mint_plugin = tumult::describe_plugin<MintPlugin>("mint", "The game", "expressions trees");

tumult::World listening(Mint& mint, const support::Scratch& folder, tumult_link_options options = {}) {
  tumult::World world({.text = R"yaml(
tick: 250ms
plugins:
  expressions: {host_functions: {coins: {default: 1}}}
  movement: {speed: 2}
  senses: {sights: {Anyone: {if: alive}}}
  trees:
    default: Roam
    host_leaves: {Lucky: {kind: condition}}
    xml: >
      <root BTCPP_format="4"><BehaviorTree ID="Roam">
      <Sequence><Lucky/><GoTo place="East"/><Lucky/><GoTo place="West"/></Sequence></BehaviorTree></root>
  tables:
    globals: {purse: {gold: 0}}
    tables: {agents: {columns: {hidden: 0, wage: 0}, rows: [{count: 6, wage: coins, position: "place('West', random())"}]}}
    commands:
      tip: {do: purse.gold += coins}
      tip_later: {do: {command: tip}}
      refuse: {refuse: {Never: coins > 0}, do: purse.gold = 0}
    rules:
      earn: {do: purse.gold += coins}
      boast: {if: tick == 3, do: {say: "{coins} coins"}}
      hide: {table: agents, if: "not in_sight(position, place('West'))", do: hidden += 1})yaml",
                       .plugins = {&support::yard_plugin, &mint_plugin},
                       .host = static_cast<support::WalledYard*>(&mint)});
  EXPECT_EQ(linked::listen_error(world, "ipc://" + folder.path("game"), options), "");
  return world;
}

/// Gives the hash at each moment.
std::vector<std::string> play(const tumult::World& world, Mint& mint) {
  std::vector<std::string> hashes;
  for (int tick = 0; tick < 620; ++tick) {
    if (tick % 70 == 9) mint.gap = 1 + std::floor(static_cast<float>(tick) / 70);
    if (tick % 50 == 7) {
      EXPECT_NE(tumult::testing::refusal([&] { world.call("refuse"); }), "");
      world.call("tip");
      world.call("tip_later");
    }
    hashes.push_back(world.hash());
    world.step();
  }
  return hashes;
}

std::string at_tick(int tick, const char* method, const char* params = "{}") {
  return join(R"({"time":)", std::to_string(tick / 4.0), R"(,"method":")", method, R"(","params":)", params, "}");
}

void expect_the_true_past(Game& game, const std::vector<std::string>& hashes) {
  for (const int tick : {619, 5, 0, 7, 8, 499, 500, 501, 507, 300})
    EXPECT_EQ(game.ask("history.call", at_tick(tick, "state.hash"))["result"].text(), hashes[tick]) << tick;
  const tumult::Document first = game.ask("history.records", R"({"before":6})");
  EXPECT_THAT(tumult::Json().value(first["result"]).text(), testing::ContainsRegex("1[0-9][0-9] coins"));
  EXPECT_THAT(game.refusal("history.call", at_tick(5, "expressions.evaluate", R"({"expression":"coins"})")),
              HasSubstr("answers only for the present"));
  EXPECT_FALSE(game.ask("link.status")["result"]["history_problem"]);
}

TEST(AGamesPast, IsKeptWhileItRunsAndNeverAsksItAgain) {
  const support::Scratch folder;
  Mint mint;
  Game game(listening(mint, folder));
  const std::vector<std::string> hashes = play(game.world, mint);
  const int asked = mint.questions + mint.paths + mint.rays;
  expect_the_true_past(game, hashes);
  EXPECT_EQ(mint.questions + mint.paths + mint.rays, asked);
}

TEST(AGamesPast, IsTheSameOnItsRecording) {
  const support::Scratch folder;
  Mint mint;
  const tumult::World world = listening(mint, folder);
  tumult::succeed(tumult_record(world.raw(), folder.path("run").c_str(), 0));
  const std::vector<std::string> hashes = play(world, mint);
  tumult::succeed(tumult_stop_recording(world.raw()));

  const std::string endpoint = "ipc://" + folder.path("recording");
  const tumult_link_options link{.size = sizeof(link), .endpoint = endpoint.c_str()};
  tumult_world* opened = nullptr;
  const char* verdict = nullptr;
  tumult::Options().pass_to([&](const tumult_options* raw) {
    return tumult_open_recording(folder.path("run").c_str(), raw, &link, &opened, &verdict);
  });
  Game game{tumult::World(opened)};
  EXPECT_THAT(verdict, HasSubstr(R"("difference":null)"));
  expect_the_true_past(game, hashes);
}

TEST(AGamesPast, IsRefusedWithTheReasonIfAReplayDiffers) {
  const support::Scratch folder;
  Mint mint;
  mint.has_system = true;
  Game game(listening(mint, folder));
  game.world.step(20);
  EXPECT_THAT(game.refusal("history.call", at_tick(5, "state.hash")), HasSubstr("not their tables, systems"));
  const tumult::Document status = game.ask("link.status");
  EXPECT_THAT(std::string(status["result"]["history_problem"].text()), HasSubstr("differs from the run"));
  EXPECT_FALSE(status["result"]["history_from"]);
}

TEST(AGamesPast, IsRefusedIfTheGameWroteWithoutCommitting) {
  const support::Scratch folder;
  Mint mint;
  Game game(listening(mint, folder));
  game.world.step(3);
  game.world.column<float>("agents", "hidden")[0] = 1000;
  game.world.step(20);
  EXPECT_THAT(game.refusal("history.call", at_tick(5, "state.hash")), HasSubstr("differs from the run at tick 23"));
}

TEST(AGamesPast, IsGivenUpWithTheReasonIfItsAnswersAreTooMany) {
  const support::Scratch folder;
  Mint mint;
  Game game(listening(mint, folder, {.history_bytes = 100'000}));
  game.world.step(499);
  EXPECT_THAT(std::string(game.ask("link.status")["result"]["history_problem"].text()), HasSubstr("too many"));
}

}  // namespace
}  // namespace game_history_test
