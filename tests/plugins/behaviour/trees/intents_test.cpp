// The game's own leaves.
#include "tree_world.hpp"

namespace trees_test {
namespace {

TreeScenario hosted(const std::string& main) {
  return {
      .main = main,
      .settings = ", keep_halted: 2s, host_leaves: {Play: {ports: {clip: text, speed: {type: number, default: 1}}}}"};
}

const char* const dance_or_duck =
    "<ReactiveFallback><Play clip='duck' speed='{b}' _while='a == 1'/>"
    "<Play clip='dance' _onSuccess='b += 1' _onFailure='b -= 1' _onHalted='b = 50'/></ReactiveFallback>";

bool answer(const TreeWorld& world, std::uint64_t token, const std::string& status = "success") {
  return world
      .call("trees.answer", join("{\"token\": ", std::to_string(token), ", \"status\": \"", status, "\"}"))["accepted"]
      .flag();
}
std::uint64_t first_token(const TreeWorld& world) { return world.get<std::uint64_t>("intents", "token"); }

TEST(Intents, ALeafRunsUntilTheGameAnswers) {
  TreeWorld world(hosted(dance_or_duck));
  world.step(5);
  const auto starts = world.records("intent.start");
  ASSERT_EQ(starts.size(), 1);
  EXPECT_EQ(starts[0]["agent"].id(), world.agent);
  EXPECT_EQ(tumult::Json().value(starts[0]["arguments"]).text(), R"({"clip":"dance","speed":1})");
  EXPECT_TRUE(answer(world, starts[0]["token"].integer(), "failure"));
  EXPECT_FALSE(answer(world, starts[0]["token"].integer()));
  world.step();
  EXPECT_EQ(world.b(), -1);
}

TEST(Intents, TheGameMayAnswerInTheTable) {
  TreeWorld world(hosted(dance_or_duck));
  world.step();
  world.set("intents", "answer", Id::none, tumult::symbol("success"));
  world.step();
  EXPECT_EQ(world.b(), 1);
  EXPECT_EQ(world.table("intents").rows(), 0);
}

TEST(Intents, AHaltIsToldBeforeTheNextStartAndALateAnswerIsIgnored) {
  TreeWorld world(hosted(dance_or_duck));
  world.step();
  const std::uint64_t dance = first_token(world);
  world.set_a(1);
  world.step();
  const auto told = world.records("intent.");
  ASSERT_EQ(told.size(), 3);
  EXPECT_EQ(told[1]["topic"].text(), "intent.halt");
  EXPECT_EQ(told[2]["arguments"]["speed"].number(), 0) << "read before the old branch's _onHalted";
  world.set_a(0);
  world.step();
  EXPECT_FALSE(answer(world, dance));
  world.step(4);
  EXPECT_EQ(world.b(), 50);
  EXPECT_EQ(world.table("intents").rows(), 1);
}

TEST(Intents, WhatStartsAndIsHaltedInOneTickIsNeverTold) {
  TreeWorld world(hosted("<Parallel><Play clip='x'/><AlwaysFailure/></Parallel>"));
  world.step(3);
  EXPECT_TRUE(world.records("intent.").empty());
}

TEST(Intents, DeathAndRemovalHaltThem) {
  TreeWorld world(hosted(dance_or_duck));
  const Id second = world.spawn("agents");
  world.step();
  world.set("agents", "alive", world.agent, false);
  world.call("world.remove", join(R"({"table": "agents", "ids": [)", tumult::Json().value(second).text(), "]}"));
  EXPECT_EQ(world.records("intent.halt").size(), 1);
  world.step();
  EXPECT_EQ(world.records("intent.halt").size(), 2);
}

TEST(Intents, AreStillOpenAfterALoadUnlessTheTreeWasEdited) {
  TreeWorld first(hosted(dance_or_duck));
  first.step();
  TreeWorld same(hosted(dance_or_duck));
  same.load(first.save());
  EXPECT_TRUE(answer(same, first_token(same)));
  same.step();
  EXPECT_EQ(same.b(), 1);

  TreeWorld edited(hosted("<Play clip='bow'/>"));
  edited.load(first.save());
  EXPECT_EQ(edited.get<tumult::Symbol>("intents", "state"), tumult::symbol("halted"));
  EXPECT_FALSE(answer(edited, first_token(first)));
}

TEST(Intents, AnArgumentStaysWhenSomethingElseOfItsNameIsRenamed) {
  TreeWorld first(hosted(dance_or_duck));
  first.step();
  tumult::Options patched = hosted(dance_or_duck).options();
  patched.text += "\nrenamed: {names: {dance: waltz}}";
  const tumult::testing::Stage later(patched);
  later.load(first.save());
  EXPECT_EQ(later.get<tumult::Symbol>("intents", "clip"), tumult::symbol("dance"));
}

}  // namespace
}  // namespace trees_test
