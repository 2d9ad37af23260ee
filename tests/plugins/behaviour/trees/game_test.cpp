// Nodes that a game's own plugin answers within the tick.
#include <tumult/recording.h>

#include <tumult/kinds/behaviour.hpp>

#include "support/program.hpp"
#include "tree_world.hpp"

namespace trees_test {
namespace {

using tumult::AgentBatch;
using tumult::Call;
using tumult::Row;
using tumult::Setup;
using tumult::Status;
using tumult::Use;

struct Shooter {
  int rounds = 3;
  int questions = 0;
  int halts = 0;
  float error = 0;
};

struct HasAmmo {
  HasAmmo(Setup&, const Use&, Shooter& shooter) : game(shooter) {}
  void start(Call&, const AgentBatch& batch) const {
    ++game.questions;
    for (std::size_t at = 0; at < batch.size(); ++at) batch.status(at) = tumult::success_if(game.rounds > 0);
  }

  Shooter& game;
};

struct Fire {
  Fire(Setup&, const Use& use, Shooter& shooter)
      : game(shooter), left(use.port("left").column()), sound(use.port("sound").column()) {}
  Status start(Call& call, Row row) const {
    left[row] = static_cast<float>(--game.rounds) + game.error;
    sound[row] = call.intern(join("bang ", std::to_string(game.rounds)));
    return Status::success;
  }

  Shooter& game;
  tumult::Write<float> left;
  tumult::Write<tumult::Symbol> sound;
};

struct Reload {
  using Memory = std::uint8_t;

  Reload(Setup&, const Use&, Shooter& shooter) : game(shooter) {}
  Status start(Call&, Row, Memory&) const { return Status::running; }
  Status tick(Call&, Row, Memory& ticks) const { return ++ticks < 2 ? Status::running : Status::success; }
  void halt(Call&, Row, Memory&) const { ++game.halts; }

  Shooter& game;
};

/// Tries its first child, and after each of two failures runs its second and tries again.
struct Recover {
  struct Memory {
    std::uint8_t next;
    std::uint8_t failures;
  };

  Recover(Setup&, const Use&) {}
  void choose(Call&, const AgentBatch& batch) const {
    for (std::size_t at = 0; at < batch.size(); ++at) batch.child(at) = batch.memory<Memory>(batch.rows()[at]).next;
  }
  void child_ended(Call&, const AgentBatch& batch, std::uint32_t child) const {
    for (std::size_t at = 0; at < batch.size(); ++at) {
      auto& memory = batch.memory<Memory>(batch.rows()[at]);
      memory.next = child == 0 ? 1 : 0;
      if (child == 1 || (batch.status(at) == Status::failure && ++memory.failures <= 2))
        batch.status(at) = Status::running;
    }
  }
};

struct ShooterPlugin {
  explicit ShooterPlugin(Setup& setup) {
    Shooter& game = *setup.host<Shooter>();
    tumult::provide_game_behaviour<HasAmmo>(setup, "HasAmmo", game);
    tumult::provide_game_behaviour<Fire>(setup, "Fire", game);
    tumult::provide_game_behaviour<Reload>(setup, "Reload", game);
    tumult::provide_game_behaviour<Recover>(setup, "Recover");
  }
};

constexpr tumult_plugin shooter_plugin = tumult::describe_plugin<ShooterPlugin>("shooter", "The game", "trees");

const char* const declarations =
    ", host_leaves: {HasAmmo: {kind: condition}, Reload: {memory: 1}, Recover: {kind: control}, Shout: {}, "
    "Fire: {ports: {left: {type: number, output: true}, sound: {type: text, output: true}}}}";

tumult::Options in_game(Shooter& game, const std::string& main, const std::string& settings = declarations) {
  tumult::Options options = TreeScenario{.main = main, .settings = settings}.options();
  options.plugins = {&shooter_plugin};
  options.host = &game;
  return options;
}

const char* const shoot = "<Sequence><HasAmmo/><Fire left='{a}' sound='{heard}'/><Script code='b += 1'/></Sequence>";

TEST(Game, AnswersConditionsAndActionsWithinTheTick) {
  Shooter game;
  tumult::testing::Stage world(in_game(game, shoot));
  world.spawn("agents");
  world.step();
  EXPECT_EQ(world.get<float>("agents", "a"), 2);
  world.step(5);
  EXPECT_EQ(world.get<float>("agents", "b"), 3);
  EXPECT_TRUE(world.records("intent.").empty());
}

TEST(Game, ANumberThatIsNoneIsAFaultAndIsNotStored) {
  Shooter game{.error = std::nanf("")};
  const tumult::World world(in_game(game, shoot));
  world.subscribe("fault");
  world.call("world.spawn", R"({"table": "agents"})");
  world.step();
  EXPECT_EQ(world.column<float>("agents", "a")[0], 0);
  EXPECT_FALSE(world.poll().empty());
}

TEST(Game, IsAskedOnceForAWholeBatch) {
  Shooter game;
  const tumult::World world(in_game(game, "<HasAmmo/>"));
  world.call("world.spawn", R"({"table": "agents", "count": 300})");
  world.step(2);
  EXPECT_EQ(game.questions, 2);
}

TEST(Game, IsToldWhenItsActionIsHalted) {
  Shooter game;
  const tumult::World world(in_game(game, "<ReactiveSequence><HasAmmo/><Reload/></ReactiveSequence>"));
  world.call("world.spawn", R"({"table": "agents"})");
  world.step();
  game.rounds = 0;
  world.step(3);
  EXPECT_EQ(game.halts, 1);
}

TEST(Game, HasControlNodesThatGoOnAfterAChildHasEnded) {
  Shooter game;
  const tumult::testing::Stage world(
      in_game(game, "<Recover _onFailure='b = tick'><AlwaysFailure/><Script code='a += 1'/></Recover>"));
  world.spawn("agents");
  world.step(5);
  EXPECT_EQ(world.get<float>("agents", "a"), 2);
  EXPECT_EQ(world.get<float>("agents", "b"), 4);
}

TEST(Game, IsNotNeededForAReplay) {
  const support::Scratch folder;
  Shooter game{.rounds = 9};
  tumult::Options options =
      in_game(game, join("<Parallel failure_count='2'><Shout/><Recover>", shoot, "<Reload/></Recover></Parallel>"));
  options.scenario = folder.write("game.yaml", std::exchange(options.text, ""));
  {
    const tumult::World world(options);
    ASSERT_EQ(tumult_record(world.raw(), folder.path("run.jsonl").c_str(), 1), TUMULT_OK);
    for (int round = 0; round < 6; ++round) {
      world.call("world.spawn", R"({"table": "agents", "count": 3})");
      world.step(2);
    }
    ASSERT_EQ(game.rounds, 0);
  }
  const support::Ran ran =
      support::run_tumult({"replay", folder.path("run.jsonl"), "--plugin-path", support::test_plugins()});
  EXPECT_THAT(ran.out, HasSubstr("The run repeats exactly: 12 ticks")) << ran.errors;
}

TEST(Game, MustAgreeWithWhatContentDeclares) {
  Shooter game;
  const auto errors = [&](const std::string& main, const std::string& settings) {
    return refusal([&] { return tumult::World(in_game(game, main, settings)); });
  };
  EXPECT_THAT(errors("<HasAmmo/>", ""), HasSubstr("`host_leaves`"));
  EXPECT_THAT(errors("<Reload/>", ", host_leaves: {Reload: {}}"), HasSubstr("`memory: 1`"));
  EXPECT_THAT(errors("<Recover/>", ", host_leaves: {Recover: {}}"), HasSubstr("another kind of node"));
}

struct MisplacingPlugin {
  explicit MisplacingPlugin(Setup& setup) {
    tumult::provide_behaviour<HasAmmo>(setup, "HasAmmo", "", *setup.host<Shooter>());
  }
};

TEST(GameNodes, OneThatTheGameProvidesAsAnOrdinaryBehaviourIsRefused) {
  static constexpr tumult_plugin plugin = tumult::describe_plugin<MisplacingPlugin>("shooter", "", "trees");
  Shooter game;
  const auto errors = [&](const char* name) {
    const std::string text = join("plugins: {trees: {host_leaves: {", name, ": {kind: condition}}}}");
    return refusal([&] { return tumult::World({.text = text, .plugins = {&plugin}, .host = &game}); });
  };
  EXPECT_THAT(errors("HasAmmo"), HasSubstr("TUMULT_GAME_BEHAVIOUR_ID"));
  EXPECT_EQ(errors("Received"), "");
}

TEST(GameNodes, OneThatTheGameNearlyOffersIsWarnedOf) {
  static constexpr tumult_plugin plugin = tumult::describe_plugin<ShooterPlugin>("shooter", "", "trees");
  Shooter game;
  const auto warnings = [&](const char* name) {
    const std::string text = join("plugins: {trees: {host_leaves: {", name, ": {kind: condition}}}}");
    return std::string(tumult::World({.text = text, .plugins = {&plugin}, .host = &game}).warnings());
  };
  EXPECT_THAT(warnings("HasAmo"), testing::HasSubstr("did you mean `HasAmmo`?"));
  EXPECT_EQ(warnings("HasAmmo"), "");
}

}  // namespace
}  // namespace trees_test
