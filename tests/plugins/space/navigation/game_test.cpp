// A game that answers for navigation itself, and a replay without it.
#include <gmock/gmock.h>

#include <support/replay.hpp>
#include <support/scratch.hpp>
#include <support/yard.hpp>
#include <tumult/testing.hpp>

namespace {

using support::WalledYard;
using support::yard_plugin;
using testing::HasSubstr;

tumult::World in_the_yard(WalledYard& yard) {
  return tumult::World({.text = R"yaml(
tick: 250ms
plugins:
  movement: {speed: 2}
  senses: {sights: {Anyone: {if: alive}}}
  trees:
    default: Roam
    xml: >
      <root BTCPP_format="4"><BehaviorTree ID="Roam">
      <Sequence><GoTo place="East"/><Patrol route="Round"/></Sequence></BehaviorTree></root>
  tables:
    tables: {agents: {columns: {hidden: 0}, rows: [{count: 6, position: "place('West', random())"}]}}
    rules: {hide: {table: agents, if: "not in_sight(position, place('West'))", do: hidden += 1}}
    outcomes: {hidden: "sum(agents, hidden)"})yaml",
                        .threads = 2,
                        .flags = TUMULT_EAGER_THREADS,
                        .plugins = {&yard_plugin},
                        .host = &yard});
}

TEST(AGamesOwnNavigation, IsRecordedSoThatAReplayNeedsNoGame) {
  const support::Scratch folder;
  for (const int ticks_before_recording : {0, 3}) {
    WalledYard yard;
    const tumult::World world = in_the_yard(yard);
    world.step(ticks_before_recording);
    tumult::succeed(tumult_record(world.raw(), folder.path("run").c_str(), 1));
    world.step(8);
    const std::string saved(world.save());
    yard.gap = 2;
    world.step(30);
    world.call("world.spawn", R"({"table": "agents"})");
    world.step(5);
    world.load(saved);
    world.step(30);
    tumult::succeed(tumult_stop_recording(world.raw()));
    ASSERT_GT(world.outcomes()["hidden"].number(), 0);
    ASSERT_GT(yard.paths, 12);
    ASSERT_GT(yard.rays, 400);
    for (const std::uint32_t flags : {0U, std::uint32_t{TUMULT_CHECK_ACCESS}}) {
      EXPECT_THAT(support::replayed(folder.path("run"), {.flags = flags}),
                  HasSubstr(R"("finished":true,"same_content":true,"difference":null)"));
    }
  }
  // Other content asks other questions, and is not given wrong answers in silence.
  EXPECT_THAT(support::replayed(folder.path("run"),
                                {.settings = {"plugins.tables.rules.hide.if=reachable(position, vec(3, 3))"}}),
              HasSubstr(R"("difference":{)"));
}

TEST(AGamesOwnNavigation, KeepsItsDoorsToItself) {
  WalledYard yard;
  yard.has_doors = true;
  EXPECT_THAT(tumult::testing::refusal([&] { in_the_yard(yard); }), HasSubstr("leave out `door_at`"));
}

}  // namespace
