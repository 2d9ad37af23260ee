// Metrics, stories and other kinds that a game provides as C structs.
#include <gmock/gmock.h>
#include <tumult/kinds/behaviour.h>
#include <tumult/kinds/event.h>
#include <tumult/kinds/meme.h>
#include <tumult/kinds/metric.h>
#include <tumult/kinds/story.h>
#include <tumult/services/expressions.h>
#include <tumult/services/navigation.h>

#include <limits>
#include <tumult/plugin.hpp>
#include <tumult/testing.hpp>

#include "support/replay.hpp"
#include "support/scratch.hpp"

namespace game_plugins_test {
namespace {

using ::testing::HasSubstr;
using tumult::join;

/// Its metric rises at each measurement, whatever the world does.
struct Game {
  double threat = 0;
  tumult_chaos chaos{"Threat", 10, 0, 500, {}};
  tumult_metric metric{sizeof(tumult_metric),
                       [](void* self, std::uint32_t* count) -> const tumult_chaos* {
                         *count = 1;
                         return &static_cast<Game*>(self)->chaos;
                       },
                       [](void* self, tumult_call*, tumult_id, double* amounts) -> tumult_status {
                         amounts[0] += static_cast<Game*>(self)->threat += 3;
                         return TUMULT_OK;
                       }};
  const char* id = TUMULT_METRIC_ID;
  const void* functions = &metric;
};

struct GamePlugin {
  explicit GamePlugin(tumult::Setup& setup) {
    Game* game = setup.host<Game>();
    setup.provide(game->id, "ours", game->functions, game);
  }
};

constexpr tumult_plugin game_plugin = tumult::describe_plugin<GamePlugin>("patrol", "The game", "director");

tumult::Options with_game(Game& game, const std::string& text = "") {
  return {.text = text, .plugins = {&game_plugin}, .host = &game};
}

std::string patrol(const char* metrics) {
  return join("tick: 1min\nplugins:\n  director: {metrics: {", metrics, R"(}}
  events: {Pack: {chaos: {Threat: 10}}}
  story: {beats: {Storm: {goal: {Threat: 50}}}, stories: {Patrol: [Storm]}})");
}

std::string errors_with(Game& game, const char* text = "plugins: {director: {}, events: {}, memes: {}}") {
  return tumult::testing::refusal([&] { return tumult::World(with_game(game, text)); });
}

template <class Functions>
std::string errors_providing(const char* id, const Functions& functions) {
  Game game{.id = id, .functions = &functions};
  return errors_with(game);
}

TEST(GamePlugins, AStructThatLacksARequiredMemberIsRefusedByName) {
  const tumult_metric whole = Game().metric;
  EXPECT_EQ(errors_providing(TUMULT_METRIC_ID, whole), "");
  EXPECT_THAT(errors_providing(TUMULT_METRIC_ID, tumult_metric{0, whole.chaos, whole.measure}),
              HasSubstr("the metric `ours` has no `size`"));
  EXPECT_THAT(errors_providing(TUMULT_METRIC_ID, tumult_metric{whole.size, nullptr, whole.measure}),
              HasSubstr("the metric `ours` has no `chaos`"));
  EXPECT_THAT(errors_providing(TUMULT_METRIC_ID, tumult_metric{whole.size, whole.chaos, nullptr}),
              HasSubstr("the metric `ours` has no `measure`"));
  EXPECT_THAT(errors_providing(TUMULT_EVENT_ID, tumult_event{.size = sizeof(tumult_event)}),
              HasSubstr("the event plugin `ours` has no `create`"));
  EXPECT_THAT(errors_providing(TUMULT_STORY_ID, tumult_story{.size = sizeof(tumult_story)}),
              HasSubstr("the story `ours` has no `outline`"));
  EXPECT_THAT(errors_providing(TUMULT_MEME_ID, tumult_meme{}), HasSubstr("the meme plugin `ours` has no `size`"));

  tumult_function function{.size = sizeof(tumult_function), .result = TUMULT_F64, .parameter_count = 1};
  function.run = [](void*, tumult_call*, const std::uint32_t*, std::uint32_t, const void* const*,
                    void*) -> tumult_status { return TUMULT_OK; };
  EXPECT_THAT(errors_providing(TUMULT_FUNCTION, function), HasSubstr("the function `ours` has no `parameters`"));
  const std::uint32_t type = TUMULT_U8;
  function.parameters = &type;
  EXPECT_THAT(errors_providing(TUMULT_FUNCTION, function), HasSubstr("the function `ours` may take and give only"));
}

TEST(GamePlugins, ABehaviourThatLacksARequiredMemberIsRefusedByName) {
  tumult_behaviour whole{.size = sizeof(tumult_behaviour)};
  whole.bind = [](void*, tumult_call*, const tumult_use*, void**) -> tumult_status { return TUMULT_OK; };
  whole.start = [](void*, tumult_call*, const tumult_agent_batch*) -> tumult_status { return TUMULT_OK; };
  const tumult_port_spec nameless{};
  for (const char* id : {TUMULT_BEHAVIOUR_ID, TUMULT_GAME_BEHAVIOUR_ID}) {
    const auto errors = [id](const tumult_behaviour* behaviour) {
      Game game{.id = id, .functions = behaviour};
      return errors_with(game, "plugins: {trees: {}, queries: {}}");
    };
    EXPECT_THAT(errors(nullptr), HasSubstr("the behaviour `ours` has no struct"));
    tumult_behaviour broken = whole;
    broken.size = 0;
    EXPECT_THAT(errors(&broken), HasSubstr("the behaviour `ours` has no `size`"));
    broken = whole;
    broken.memory_field_count = 1;
    EXPECT_THAT(errors(&broken), HasSubstr("the behaviour `ours` has no `memory_fields`"));
    broken = whole;
    broken.port_count = 1;
    EXPECT_THAT(errors(&broken), HasSubstr("the behaviour `ours` has no `ports`"));
    broken.ports = &nameless;
    EXPECT_THAT(errors(&broken), HasSubstr("the port of the behaviour `ours` has no `name`"));
  }
}

TEST(GamePlugins, ANavigationWithNoStructOrNoSizeIsRefusedByName) {
  const auto errors = [](const tumult_navigation* navigation) {
    Game game{.id = TUMULT_GAME_NAVIGATION, .functions = navigation};
    return errors_with(game, "plugins: {navigation: {}}");
  };
  const tumult_navigation unsized{};
  EXPECT_THAT(errors(nullptr), HasSubstr("the navigation `ours` has no struct"));
  EXPECT_THAT(errors(&unsized), HasSubstr("the navigation `ours` has no `size`"));
}

TEST(GamePlugins, ABeatThatCountsItemsInAListThatItLacksIsRefusedByName) {
  static const tumult_beat* told = nullptr;
  tumult_story story{.size = sizeof(tumult_story)};
  story.outline = [](void*, tumult_call*, const tumult_situation*, const tumult_outline* out) -> tumult_status {
    out->add(out->self, told);
    return TUMULT_OK;
  };
  const auto errors = [&story](const tumult_beat* beat) {
    told = beat;
    Game game{.id = TUMULT_STORY_ID, .functions = &story};
    return tumult::testing::refusal(
        [&] { tumult::testing::Stage(with_game(game, "{tick: 1min, plugins: {director: {}}}")).step(2); });
  };
  constexpr std::uint32_t size = sizeof(tumult_beat);
  const tumult_beat whole{.size = size, .seconds = 60};
  EXPECT_EQ(errors(&whole), "");
  EXPECT_THAT(errors(nullptr), HasSubstr("the story `ours` gave a beat that is null"));
  for (const auto& [beat, member] : {std::pair(tumult_beat{}, "`size`"),
                                     {{.size = size, .aim_count = 1}, "`aims`"},
                                     {{.size = size, .allow_count = 1}, "`allow`"},
                                     {{.size = size, .forbid_count = 1}, "`forbid`"},
                                     {{.size = size, .exit_count = 1}, "`exits`"}}) {
    EXPECT_THAT(errors(&beat), testing::AllOf(HasSubstr("the story `ours`"), HasSubstr(member)));
  }
}

TEST(GamePlugins, AMetricNeedsANameAScaleAndARange) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const auto errors = [](tumult_chaos chaos) {
    Game game{.chaos = chaos};
    return errors_with(game);
  };
  for (const double scale : {0.0, -1.0, nan, std::numeric_limits<double>::infinity()})
    EXPECT_THAT(errors({"Threat", scale, 0, 1, {}}), HasSubstr("the metric `Threat` needs a finite `scale`"));
  EXPECT_THAT(errors({"Threat", 1, 2, 1, {}}), HasSubstr("needs a range"));
  EXPECT_THAT(errors({"Threat", 1, 0, nan, {}}), HasSubstr("needs a range"));
  EXPECT_THAT(errors({nullptr, 1, 0, 1, {}}), HasSubstr("no `name`"));

  Game unscaled{.chaos = {"Threat", 0, 0, 1, {}}};
  EXPECT_EQ(errors_with(unscaled, "plugins: {director: {metrics: {Threat: {scale: 5}}}}"), "");
}

TEST(GamePlugins, AMetricReplaysWithOrWithoutTheGame) {
  for (const char* metrics : {"", "Threat: {from: host}"}) {
    const support::Scratch folder;
    const std::string path = folder.path("run.jsonl");
    Game game;
    tumult::Options options = with_game(game);
    options.scenario = folder.write("game.yaml", patrol(metrics));
    {
      const tumult::World world(options);
      ASSERT_EQ(tumult_record(world.raw(), path.c_str(), 1), TUMULT_OK);
      world.step(30);
    }
    EXPECT_THAT(support::replayed(path), HasSubstr(R"("difference":null)"));
    EXPECT_THAT(support::replayed(path, with_game(game)), HasSubstr(R"("difference":null)"));
  }
}

TEST(GamePlugins, OneContentServesTheGameAndTheToolsWithAMetricFromHost) {
  const std::string text = patrol("Threat: {from: host}");
  Game game;
  const tumult::testing::Stage played(with_game(game, text));
  played.step();
  EXPECT_EQ(played.get<double>("directors", "Threat"), 3);
  EXPECT_THAT(tumult::testing::refusal([&] { played.call("director.measure", R"({"chaos":{"Threat":1}})"); }),
              HasSubstr("the game's own plugin"));

  const tumult::testing::Stage alone(text);
  alone.load(played.save());
  alone.call("director.measure", R"({"chaos":{"Threat":7}})");
  alone.step(2);
  EXPECT_EQ(alone.get<double>("directors", "Threat"), 7);
  EXPECT_THAT(tumult::testing::refusal([] { return tumult::testing::Stage(patrol("")); }), HasSubstr("`from: host`"));
}

}  // namespace
}  // namespace game_plugins_test
