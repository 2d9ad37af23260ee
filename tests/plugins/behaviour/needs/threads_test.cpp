// What a plugin's function reads at other agents' rows must not be written meanwhile by another thread.
#include <gmock/gmock.h>

#include <support/cast.hpp>
#include <support/paths.hpp>

namespace {

/// Three lines of agents a metre apart. Neighbours in different lines are in different chunks.
support::Cast::Play queue_of_agents(const std::string& tree, const std::string& tables = "") {
  return {"map: {grid: '.', repeat: [4096, 3]}, movement: {}, needs: {needs: {hunger: {trigger: 50}}}", tree,
          "{count: 12288, hunger: 'random(0, 100)', position: [index % 4096 + 0.5, floor(index / 4096) + 0.5, 0]}",
          tables};
}

void expect_same_on_any_threads(const support::Cast::Play& play) {
  const tumult::World alone(tumult::Options{.text = play.text()});
  tumult::Options options{.text = play.text()};
  options.threads = 4;
  options.flags = TUMULT_EAGER_THREADS;
  const tumult::World threaded(options);
  alone.step(20);
  threaded.step(20);
  EXPECT_EQ(alone.hash(), threaded.hash());
}

TEST(FunctionsAtOtherRows, SeeTheSameOnAnyThreadsWhenAScriptWritesWhatTheyRead) {
  expect_same_on_any_threads(
      queue_of_agents(R"xml(<Sequence><CountNear within="1.1" where="wants('hunger')" count="{done}"/>)xml"
                      "<Script code='hunger = (done * 37 + tick * 11) % 100'/></Sequence>"));
}

TEST(FunctionsAtOtherRows, SeeTheSameOnAnyThreadsWhenALeafWritesWhatTheyRead) {
  expect_same_on_any_threads(
      queue_of_agents("<Sequence><CountNear within='1.5' where='walking' count='{done}'/>"
                      "<Script code='failed += done'/><Wander radius='1' pause='0s'/></Sequence>"));
}

TEST(FunctionsAtOtherRows, InARulesAggregateSeeEveryRowAsItWasBeforeTheRule) {
  const support::Cast cast(queue_of_agents(
      "<AlwaysSuccess/>",
      R"yaml(rules: {feast: {table: agents, if: "any(agents, wants('hunger'))", do: done += 1; hunger = 0}},)yaml"
      R"yaml(commands: {x.only_first: {do: {change: agents, run: "hunger = position.x + position.y < 2 ? 90 : 0"}}})yaml"));
  cast.call("x.only_first");
  cast.step();
  EXPECT_THAT(cast.column<float>("agents", "done").all(), testing::Each(1));
}

}  // namespace
