// Senses inside a game's engine: its axes, its frame rate and its budget of rays.
#include <set>

#include "field.hpp"

namespace senses_test {
namespace {

using ::testing::Each;
using ::testing::HasSubstr;

/// Sixty enemies who face the player, at 60 ticks a second, with no map.
std::string arena(const std::string& settings = "") {
  return join(R"(
tick: 16667us
plugins:
  senses: {sights: {Player: {if: name == 'Player'}}, )",
              settings, R"(}
  tables:
    tables:
      agents:
        columns: {saw_at: -1}
        rows: [{count: 60, position: [0, index / 10, 0], facing: [1, 0]}, {name: Player, position: [20, 0, 0], sight_range: 0}]
    rules: {note: {table: agents, if: saw_at < 0 and sees('Player') > 0, do: saw_at = tick}})");
}

/// The manual's loop. It gives the number of rays.
Row answer_all(const World& world, bool is_clear = true) {
  const auto clear = world.column<bool>("sense_queries", "clear");
  for (bool& cell : clear.all()) cell = is_clear;
  world.commit(clear);
  return clear.table().rows();
}

std::vector<float> saw_at(const World& world) {
  const auto ticks = world.column<float>("agents", "saw_at").all();
  return {ticks.begin(), ticks.begin() + 60};
}

TEST(Engine, TheSameEnemiesSeeThePlayerInTheSameTickAtAnyFrameRate) {
  std::set<std::vector<float>> results;
  for (const int rate : {20, 30, 60, 144}) {
    const tumult::testing::Stage world(arena());
    for (int frame = 0; frame < rate; ++frame) {
      world.advance(1.0 / rate);
      answer_all(world);
    }
    EXPECT_THAT(saw_at(world), Each(::testing::Gt(0))) << rate;
    results.insert(saw_at(world));
  }
  EXPECT_EQ(results.size(), 1U);
}

TEST(Engine, LooksAreSpreadEvenlyAndABlockedRayIsAskedOnlyOnce) {
  const tumult::testing::Stage world(arena());
  for (int tick = 0; tick < 36; ++tick) {
    world.step();
    EXPECT_EQ(answer_all(world, false), 5U) << tick;
  }
  EXPECT_THAT(saw_at(world), Each(-1));
}

TEST(Engine, RaysStayWithinTheBudgetAndEveryoneGetsATurn) {
  const tumult::testing::Stage world(arena("ray_budget: 3"));
  for (int frame = 0; frame < 45; ++frame) {
    world.step(2);
    EXPECT_LE(answer_all(world), 3U);
  }
  EXPECT_THAT(saw_at(world), Each(::testing::Gt(0)));
}

TEST(Engine, ARayCanBeAnsweredLateByItsIdAndSightHoldsMeanwhile) {
  const Field field({{"geometry=null"}});
  const Id guard = field.guard();
  field.thief({5, 0, 0});
  const auto answer = [&](const char* clear) {
    ASSERT_EQ(field.table("sense_queries").rows(), 1U);
    field.call("world.write",
               join(R"({"table":"sense_queries","ids":[)", Json().value(field.table("sense_queries").id(0)).text(),
                    R"(],"columns":{"clear":[)", clear, "]}}"));
  };
  field.step(30);
  answer("true");
  field.step(30);
  EXPECT_EQ(field.asked("sees", guard), 1);
  answer("false");
  field.step();
  EXPECT_EQ(field.asked("sees", guard), 0);
}

TEST(Engine, RaysThatNobodyAnswersAreAFaultThatNamesTheChoices) {
  const std::string refusal = tumult::testing::refusal([] { tumult::testing::Stage(arena()).step(120); });
  EXPECT_THAT(refusal, ::testing::AllOf(HasSubstr("`map`"), HasSubstr("`geometry: open`"), HasSubstr("game")));
  const World game(Options{.text = arena()});
  game.step(200);
  EXPECT_LE(game.table("sense_queries").rows(), 60U);
}

TEST(Engine, WithYUpAnEnemySeesAheadAndNotBehind) {
  const auto sees = [](const Vec3& thief) {
    const Field field({{"plugins.agents.up=y"}});
    const Id guard = field.guard();
    field.set("agents", "facing", guard, Vec2{0, 1});
    field.thief(thief);
    field.step();
    return field.asked("sees", guard) == 1;
  };
  EXPECT_TRUE(sees({0, -1, 40}));
  EXPECT_FALSE(sees({0, 1, -40}));
  EXPECT_FALSE(sees({0, 20, 1}));
}

TEST(Engine, WithYUpASoundIsBlurredAlongTheGround) {
  Field field({{"plugins.agents.up=y"}});
  const Id guard = field.guard();
  field.emit("Bang", {0, 2, 50});
  field.step(20);
  const Vec3 believed = position_in(field.notices(guard).at(0)["at"]);
  EXPECT_EQ(believed[1], 2);
  EXPECT_NE(believed[2], 50);
}

TEST(Engine, AViewHasATopAndABottom) {
  const auto sees = [](float height) {
    const Field field({{"vertical_view=90"}});
    const Id guard = field.guard();
    field.thief({10, 0, height});
    field.step();
    return field.asked("sees", guard) == 1;
  };
  for (const float side : {1, -1}) {
    EXPECT_TRUE(sees(side * 9.9F));
    EXPECT_FALSE(sees(side * 10.1F));
  }
}

TEST(Engine, ABadNameInOneRowIsAFaultAndTheOthersGoOn) {
  const World world(Options{.text = arena("geometry: open")});
  world.subscribe("fault");
  const auto area = world.column<Symbol>("agents", "watch_area");
  area[0] = world.intern("Nowhere");
  world.commit(area);
  world.step(40);
  const std::vector<float> ticks = saw_at(world);
  EXPECT_EQ(std::count(ticks.begin(), ticks.end(), -1), 1);
  EXPECT_THAT(std::string(world.poll().at(0)["text"].text()), HasSubstr("`Nowhere`"));
}

TEST(Inspector, TheOutlineOfAViewStopsAtWallsAndShrinksInTheDark) {
  const auto furthest = [](const char* light) {
    const Field field({.settings = {join("plugins.map.light=", light)}, .grid = "....................#........."});
    field.guard({0.5, 0.5, 0}, R"("name":"Ann")");
    const Document panel = field.call("senses.inspect", R"({"id":"Ann"})");
    float x = 0;
    for (const Value point : panel["shapes"].at(0)["points"]) x = std::max(x, point.at(0).real());
    return x;
  };
  EXPECT_NEAR(furthest("1"), 20, 1.1);
  EXPECT_NEAR(furthest("0"), 5, 1.1);
}

}  // namespace
}  // namespace senses_test
