// Options whose trees are stopped by a precondition.
#include <gmock/gmock.h>

#include <support/cast.hpp>

namespace {

TEST(Skipping, AnOptionThatIsStoppedByItsWhileGivesWayToTheNextBest) {
  for (const char* last_tick : {"52", "53", "54"}) {
    const support::Cast cast(
        {"senses: {geometry: open}, needs: {needs: {food: {initial: 50}}}, utility: {behaviours: {Guard: {activities: "
         "{Eat: {gains: {food: 60}}, Idle: {gains: {food: 1}}}}}}",
         tumult::join(
             "<Utility behaviour='Guard' _onFailure='failed += 1'><Wait name='Eat' for='1h' _while='tick &lt;= ",
             last_tick, "'/><Sequence name='Idle'><Script code='done += 1'/><Wait for='1h'/></Sequence></Utility>"),
         "{name: Ann}", "", "20ms"});
    cast.step(250);
    EXPECT_EQ(cast.of("Ann", "failed"), 0) << last_tick;
    EXPECT_GE(cast.of("Ann", "done"), 1) << last_tick;
  }
}

}  // namespace
