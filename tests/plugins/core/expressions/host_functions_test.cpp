// Functions that a game answers within the tick.
#include <gmock/gmock.h>
#include <tumult/recording.h>

#include <string>
#include <tumult/plugin.hpp>
#include <tumult/services/expressions.hpp>
#include <tumult/testing.hpp>

#include "support/program.hpp"
#include "support/scratch.hpp"

namespace host_functions_test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using tumult::join;
using tumult::Row;
using tumult::Symbol;

struct Armoury {
  int questions = 0;
};

struct ArmouryPlugin {
  explicit ArmouryPlugin(tumult::Setup& setup) {
    Armoury& game = *setup.host<Armoury>();
    tumult::provide_function<double, double>(
        setup.part(), {"ammo", ""}, [&game](tumult::Call&, std::span<const Row> rows, double* out, const double* slot) {
          ++game.questions;
          for (std::size_t at = 0; at < rows.size(); ++at) out[at] = 10 * game.questions + slot[at];
        });
    tumult::provide_function<Symbol>(setup.part(), {"weather", ""},
                                     [&game](tumult::Call& call, std::span<const Row>, Symbol* out) {
                                       *out = call.intern(join("storm ", std::to_string(game.questions)));
                                     });
  }
};

constexpr tumult_plugin armoury_plugin = tumult::describe_plugin<ArmouryPlugin>("armoury", "The game", "expressions");

std::string barracks(const std::string& ammo = "{params: [number]}", const std::string& weather = "{result: text}") {
  return join("plugins:\n  expressions: {host_functions: {ammo: ", ammo, ", weather: ", weather, R"yaml(}}
  tables:
    tables: {soldiers: {columns: {slot: 0, rounds: 0, sky: text}, rows: [{slot: 1}, {slot: 2}, {slot: 3}]}}
    rules: {ask: {table: soldiers, do: "rounds = ammo(slot); sky = weather"}})yaml");
}

/// The game is also asked for the first rows, and for a text that only a listener gets.
std::string talkative_barracks() {
  std::string text = barracks();
  const auto replace = [&](const std::string& old, const char* by) { text.replace(text.find(old), old.size(), by); };
  replace("{slot: 1}", "{slot: ammo(5)}");
  replace("\"rounds = ammo(slot); sky = weather\"", "[{say: '{ammo(-1)} left'}, rounds = ammo(slot); sky = weather]");
  return text;
}

tumult::Options with_game(Armoury& game, const std::string& text) {
  return {.text = text, .plugins = {&armoury_plugin}, .host = &game};
}

TEST(HostFunctions, AreAskedOnceForAWholeBatch) {
  Armoury game;
  tumult::Options options = with_game(game, barracks());
  options.flags = TUMULT_CHECK_ACCESS;  // Its trial runs must not reach the game.
  const tumult::World world(options);
  world.step(2);
  EXPECT_EQ(game.questions, 2);
  EXPECT_THAT(world.column<float>("soldiers", "rounds").all(), ElementsAre(21, 22, 23));
}

TEST(HostFunctions, AreNotNeededForAReplay) {
  const support::Scratch folder;
  Armoury game;
  tumult::Options options = with_game(game, "");
  options.scenario = folder.write("game.yaml", talkative_barracks());
  {
    const tumult::World world(options);
    ASSERT_EQ(tumult_record(world.raw(), folder.path("run.jsonl").c_str(), 1), TUMULT_OK);
    world.step(5);
  }
  const support::Ran ran = support::run_tumult({"replay", folder.path("run.jsonl")});
  EXPECT_THAT(ran.out, HasSubstr("The run repeats exactly: 5 ticks")) << ran.errors;
}

TEST(HostFunctions, WithNoGameGiveTheirDefaultsOrElseFault) {
  const tumult::testing::Stage stage(barracks("{params: [number], default: 7}", "{result: text, default: fair}"));
  stage.step();
  EXPECT_THAT(stage.column<float>("soldiers", "rounds").all(), ElementsAre(7, 7, 7));
  EXPECT_EQ(stage.column<Symbol>("soldiers", "sky")[0], tumult::symbol("fair"));
  EXPECT_THAT(tumult::testing::refusal([] { tumult::testing::Stage(barracks()).step(); }),
              HasSubstr("no game answers"));
}

TEST(HostFunctions, MustAgreeWithWhatContentDeclares) {
  Armoury game;
  const auto errors = [&](const char* ammo) {
    return tumult::testing::refusal([&] { return tumult::World(with_game(game, barracks(ammo))); });
  };
  EXPECT_THAT(errors("{params: [number], result: bool}"), HasSubstr("the game's function `ammo`"));
  EXPECT_THAT(errors("{params: [numbr]}"), HasSubstr("`number`"));
  EXPECT_THAT(errors("{params: [number], default: lots}"), HasSubstr("number"));
}

TEST(HostFunctions, OneThatTheGameNearlyOffersIsWarnedOf) {
  Armoury game;
  const auto declaring = [](const char* name) {
    return join("plugins: {expressions: {host_functions: {", name, ": {result: text, default: fair}}}}");
  };
  EXPECT_THAT(tumult::World(with_game(game, declaring("waether"))).warnings(), HasSubstr("did you mean `weather`?"));
  EXPECT_EQ(tumult::World(with_game(game, declaring("weather"))).warnings(), "");
  EXPECT_EQ(tumult::World(with_game(game, declaring("season"))).warnings(), "");
}

struct SkyPlugin {
  explicit SkyPlugin(tumult::Setup& setup) {
    tumult::provide_function<double>(setup.part(), {"daylight", ""},
                                     [](tumult::Call&, std::span<const Row>, double* out) { *out = 1; });
  }
};

TEST(HostFunctions, AreComparedWithTheGamesOwnAloneWhetherOrNotItPassesAHost) {
  static constexpr tumult_plugin sky = tumult::describe_plugin<SkyPlugin>("sky", "The game", "expressions");
  const auto warnings = [](const char* declared, void* host) {
    const std::string text = join("plugins: {calendar: {}, expressions: {host_functions: {", declared, "}}}");
    return tumult::World({.text = text, .plugins = {&sky}, .host = host}).warnings();
  };
  Armoury game;
  EXPECT_THAT(warnings("dayligth: {}", nullptr), HasSubstr("did you mean `daylight`?"));
  EXPECT_EQ(warnings("daylight: {}, daylights: {}", nullptr), "");
  EXPECT_EQ(warnings("days_untill: {}", &game), "");
}

}  // namespace
}  // namespace host_functions_test
