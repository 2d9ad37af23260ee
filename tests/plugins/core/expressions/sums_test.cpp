// Sums in f32 columns stay right, however small each part is beside the whole.
#include <gmock/gmock.h>

#include <string>
#include <tumult/testing.hpp>

namespace {

using tumult::join;
using tumult::testing::Stage;

std::string miser(const std::string& script, const std::string& gold = "20000000") {
  return join(R"(
tick: 10ms
plugins:
  tables:
    globals: {bank: {gold: )",
              gold, R"(}}
    tables:
      crew:
        columns: {name: symbol, gold: )",
              gold, R"(, wage: 1, pal: id of crew, spot: vec2}
        rows: [{name: Ann, pal: Ann, spot: [20000000, 0]}]
    rules: {r: {table: crew, do: ")",
              script, "\"}}");
}

float gold_after(int ticks, const std::string& script, const std::string& gold = "20000000") {
  const Stage stage(miser(script, gold));
  stage.step(ticks);
  return stage.get<float>("crew", "gold");
}

TEST(LongSums, EveryWayOfAddingKeepsSmallParts) {
  for (const char* script :
       {"gold += 1", "gold -= -wage", "pal.gold += wage", "gold = gold + 1", "gold = 2 + gold - wage",
        "gold = min(gold + 100 * dt, 3e7)", "gold = clamp((gold + wage), 0, 3e7)",
        "gold = tick % 4 == 0 ? gold + 0.5 : gold; gold += 0.875", "pal.gold = pal.gold + 1",
        "gold += 1; gold = max(gold, 0)", "bank.gold += 1; gold = bank.gold", "spot += vec(1, 2); gold = spot.x",
        "spot.x = spot.x + 1; gold = spot.x"}) {
    EXPECT_EQ(gold_after(100, script), 20000100) << script;
  }
}

TEST(LongSums, AClockKeepsTimeWhenItsTickIsFarBelowItsLastDigit) {
  EXPECT_EQ(gold_after(1000, "gold += dt", "1000000"), 1000010);
}

TEST(LongSums, ALimitIsNotPassed) { EXPECT_EQ(gold_after(100, "gold = min(gold + 1, 20000010)"), 20000010); }

TEST(LongSums, SpendingAllThatIsShownLeavesNothing) {
  EXPECT_EQ(gold_after(1, "gold += 0.7; gold -= gold"), 0);
  EXPECT_EQ(gold_after(5, "gold -= 0.2", "1"), 0);
  EXPECT_EQ(gold_after(1, "gold -= 0.3", "0.3"), 0);
}

TEST(LongSums, AHostsWriteStartsTheSumAgain) {
  const Stage stage(miser("gold += 0.5"));
  stage.step();
  stage.set<float>("crew", "gold", tumult::Id::none, 3);
  stage.step();
  EXPECT_EQ(stage.get<float>("crew", "gold"), 3.5);
}

TEST(LongSums, ASaveKeepsWhatTheFloatCannot) {
  const Stage stage(miser("gold += 0.25"));
  for (int tick = 0; tick < 16; ++tick) {
    const Stage next(miser("gold += 0.25"));
    next.load(stage.save());
    next.step();
    stage.load(next.save());
  }
  EXPECT_EQ(stage.get<float>("crew", "gold"), 20000004);
}

TEST(LongSums, ASumTooLargeForTheColumnIsAFault) {
  const Stage stage(miser("gold += 3e38", "3e38"));
  EXPECT_THAT(tumult::testing::refusal([&] { stage.step(); }), testing::HasSubstr("too large"));
}

}  // namespace
