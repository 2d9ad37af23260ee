// A claim is freed on every way out.
#include <gmock/gmock.h>

#include <random>
#include <support/cast.hpp>

namespace {

using support::Cast;
using support::interruptible;
using tumult::Id;
using tumult::join;
using tumult::Row;
using tumult::Symbol;
using tumult::Vec3;

Cast::Play dormitory(const std::string& tree, const std::string& rows, const std::string& beds = "[5, 0]") {
  return {join("movement: {speed: 1}, needs: {needs: {sleep: {initial: 80}}, spots: {Bed: {at: ", beds,
               ", satisfies: {sleep: 5}, on_start: done += 1, on_end: done -= 1}, Post: {at: [-5, 0]}}}"),
          tree, rows};
}

/// Each way out is tried on the way to the bed, and in it.
class Claim : public testing::TestWithParam<int> {
 protected:
  Claim() { cast.step(GetParam()); }
  void SetUp() override {
    ASSERT_EQ(holder(), ann);
    ASSERT_EQ(cast.of("Ann", "done"), GetParam() > 8 ? 1 : 0);
  }

  Id holder() const { return cast.get<Id>("spots", "holder"); }
  /// Within one tick the bed is free and `on_end` has balanced `on_start`; soon Bo has it.
  void expect_freed() const {
    cast.step();
    EXPECT_NE(holder(), ann);
    EXPECT_TRUE(cast.table("agents").row(ann) == tumult::no_row || cast.of("Ann", "done") == 0);
    EXPECT_TRUE(cast.step_until([&] { return holder() == cast.named("agents", "Bo"); }, 4));
  }

  static Cast::Play play(const char* alarmed = "<Use spot='Post'/>") {
    return dormitory(interruptible("<Satisfy/>", alarmed), "{name: Ann}, {name: Bo}");
  }
  Cast cast{play()};
  Id ann = cast.named("agents", "Ann");
};

TEST_P(Claim, IsFreedOnSuccess) {
  ASSERT_TRUE(cast.step_until([&] { return cast.of("Ann", "sleep") == 0; }, 40));
  expect_freed();
}

TEST_P(Claim, IsFreedByAnInterruption) {
  const Cast other(play("<Wait for='1h'/>"));
  other.step(GetParam());
  other.give("Ann", "alarmed", true);
  other.step();
  EXPECT_EQ(other.get<Id>("spots", "holder"), Id::none);
  EXPECT_EQ(other.of("Ann", "done"), 0);
}

TEST_P(Claim, OfAReroutedAgentMovesWithItAndOutlastsTheOldBranchsHalt) {
  cast.give("Ann", "alarmed", true);
  expect_freed();
  EXPECT_TRUE(cast.step_until([&] { return cast.of<Symbol>("Ann", "using") == tumult::symbol("Post"); }, 15));
}

TEST_P(Claim, IsFreedByDeath) {
  cast.give("Ann", "alive", false);
  expect_freed();
}

TEST_P(Claim, IsFreedByRemoval) {
  cast.remove("agents", ann);
  expect_freed();
}

TEST_P(Claim, IsFreedWhenTheAgentIsGivenAnotherTree) {
  cast.give("Ann", "tree", Symbol::none);
  expect_freed();
}

TEST_P(Claim, IsFreedWhenTheAgentIsSentElsewhere) {
  cast.call("movement.go", R"({"agent": "Ann", "to": [0, 90], "pace": 2})");
  cast.step();
  EXPECT_NE(holder(), ann);
}

TEST_P(Claim, FailsWhenTheSpotIsRemoved) {
  cast.remove("spots", cast.table("spots").id(0));
  cast.step(2);
  EXPECT_EQ(cast.of<Id>("Ann", "spot"), Id::none);
  EXPECT_EQ(cast.of("Ann", "done"), 0);
}

TEST_P(Claim, IsFreedWhenASaveIsLoadedWithAnEditedTree) {
  const Cast patched(dormitory("<Wait for='1h'/>", play().rows));
  patched.load(cast.save());
  patched.step();
  EXPECT_EQ(patched.get<Id>("spots", "holder"), Id::none);
  EXPECT_EQ(patched.of("Ann", "done"), 0);
}

TEST_P(Claim, FollowsASpotThatAPatchHasMoved) {
  const Cast patched(dormitory(play().tree, play().rows, "[0, 7]"));
  patched.load(cast.save());
  EXPECT_TRUE(patched.step_until(
      [&] {
        return patched.position("Ann") == Vec3{0, 7, 0} || patched.position("Bo") == Vec3{0, 7, 0};
      },
      20));
}

INSTANTIATE_TEST_SUITE_P(OnTheWayAndInUse, Claim, testing::Values(1, 3, 10));

TEST(Claims, ACrowdThatAsksAtOnceFillsEverySpotInOneTick) {
  const Cast cast(dormitory("<Satisfy/>", "{count: 5}", "[[5, 0], [6, 0], [7, 0]]"));
  cast.step();
  const auto ids = cast.table("agents").ids();
  EXPECT_THAT(cast.column<Id>("spots", "holder").read().all(), testing::ElementsAre(ids[0], ids[1], ids[2], Id::none));
}

TEST(Claims, StayConsistentThroughAnyInterruptionsDeathsRemovalsAndSaves) {
  const Cast::Play play{
      R"(movement: {speed: 3}, needs: {needs: {hurt: {rate: 3}, hunger: {rate: 5}}, spots: {
           Table: {at: [[5, 0], [6, 0], [0, 9]], satisfies: {hunger: 30}, stock: ship.food, portion: 700ms},
           Gurney: {at: [[-4, 0], [-4, 2]], satisfies: {hurt: 30}, needs_help: true, patience: 6s}}})",
      interruptible("<ReactiveFallback><Satisfy/><Wander/></ReactiveFallback>", "<Assist spot='Gurney'/>"),
      "{count: 12}", "globals: {ship: {food: 3}}, rules: {supply: {every: 2s, do: ship.food += 1}}"};
  Cast cast(play);
  const Cast loaded(play);
  const tumult::Table agents = cast.table("agents");
  const tumult::Table spots = cast.table("spots");
  std::mt19937 random(1);
  int helped = 0;
  for (int tick = 0; tick < 1500; ++tick) {
    const Id one = agents.id(random() % agents.rows());
    switch (random() % 30) {
      case 0: cast.set("agents", "alive", one, false); break;
      case 1: cast.set("agents", "position", one, Vec3{}); break;
      case 2: cast.set("spots", "enabled", spots.id(random() % spots.rows()), tick % 4 != 0); break;
      case 3:
      case 4:
        cast.remove("agents", one);
        cast.spawn("agents");
        break;
      default: cast.set("agents", "alarmed", one, tick % 3 == 0);
    }
    if (tick % 25 == 0) loaded.load(cast.save());
    cast.step();
    if (tick % 25 == 0) {
      loaded.step();
      ASSERT_EQ(loaded.hash(), cast.hash());
    }
    ASSERT_GE(cast.get<double>("ship", "food"), 0);
    for (const Id spot : spots.ids()) {
      helped += cast.get<bool>("spots", "helped", spot) ? 1 : 0;
      for (const char* seat : {"holder", "helper"}) {
        const Id taker = cast.get<Id>("spots", seat, spot);
        ASSERT_TRUE(taker == Id::none ||
                    (cast.get<bool>("agents", "alive", taker) && cast.get<Id>("agents", "spot", taker) == spot));
      }
    }
    for (const Id agent : agents.ids()) {
      if (cast.get<Symbol>("agents", "using", agent) == Symbol::none) continue;
      ASSERT_EQ(cast.get<Id>("spots", "holder", cast.get<Id>("agents", "spot", agent)), agent);
    }
  }
  EXPECT_GT(cast.records("needs.stop").size(), 200);
  EXPECT_GT(helped, 20);
}

}  // namespace
