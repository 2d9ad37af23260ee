// Teams, awareness that builds and fades, and squads.
#include "field.hpp"

namespace senses_test {
namespace {

/// Each agent has a `team`, and notes its `awareness` of thieves and how many `enemies` it sees.
Plan battle(std::vector<std::string> settings) {
  settings.insert(settings.end(),
                  {"sights.Enemy={for: team != observer.team}", "plugins.tables.tables.agents.columns.team=0",
                   "plugins.tables.tables.agents.columns.enemies=0", "plugins.tables.tables.agents.columns.aware=0",
                   "plugins.tables.tables.agents.columns.watched=0", "plugins.tables.rules.more.table=agents"});
  settings.emplace_back(
      "plugins.tables.rules.more.do=\"enemies = sees('Enemy'); aware = awareness('Thief'); watched = seen_by('Enemy') "
      "? 1 : 0\"");
  return {.settings = settings, .tick = "100ms"};
}

TEST(Teams, WhoIsAnEnemyDependsOnWhoLooksAndFollowsAChangeOfSides) {
  const Field field(battle({}));
  const Id red = field.guard({0, 0, 0}, R"("team":1)");
  const Id blue = field.guard({1, 0, 0}, R"("team":2)");
  const Id turncoat = field.guard({5, 0, 0}, R"("team":2)");
  field.step();
  EXPECT_EQ(field.asked("enemies", red), 2);
  EXPECT_EQ(field.asked("enemies", blue), 0);
  EXPECT_EQ(field.asked("watched", blue), 1);
  field.set("agents", "team", turncoat, 1.0F);
  field.step();
  EXPECT_EQ(field.asked("enemies", red), 1);
  EXPECT_EQ(field.asked("enemies", blue), 1);
}

TEST(Awareness, BuildsFasterForWhatIsNearAndSlowerForWhatIsHardToSee) {
  const auto ticks_to_see = [](float metres, float visibility) {
    const Field field(battle({"sights.Thief.builds=2s"}));
    const Id guard = field.guard();
    field.set("agents", "visibility", field.thief({metres, 0, 0}), visibility);
    field.step_until([&] { return field.asked("sees", guard) == 1; }, 50);
    return field.tick();
  };
  EXPECT_EQ(ticks_to_see(50, 1), 20);
  EXPECT_EQ(ticks_to_see(25, 1), 10);
  EXPECT_EQ(ticks_to_see(25, 0.5), 20);
  EXPECT_EQ(ticks_to_see(1, 1), 5);
}

TEST(Awareness, CountsNoTimeFromBeforeAThingCameIntoSight) {
  for (int wait = 0; wait < 10; ++wait) {
    const Field field(battle({"sights.Thief.builds=1s", "every=1s"}));
    const Id guard = field.guard();
    field.step(10 + wait);
    field.thief({50, 0, 0});
    field.step(9);
    EXPECT_EQ(field.asked("sees", guard), 0) << wait;
    field.step(11);
    EXPECT_EQ(field.asked("sees", guard), 1) << wait;
  }
}

TEST(Awareness, FadesOutOfSightAndAGlimpseIsNotNoticed) {
  Field field(battle({"sights.Thief={if: thief, builds: 2s, fades: 4s}"}));
  const Id guard = field.guard();
  const Id thief = field.thief({50, 0, 0});
  field.step(10);
  EXPECT_NEAR(field.asked("aware", guard), 0.5, 1e-3);
  field.move(thief, {-50, 0, 0});
  field.step(11);
  EXPECT_NEAR(field.asked("aware", guard), 0.25, 1e-3);
  EXPECT_EQ(field.asked("knows", guard), 0);
  EXPECT_EQ(field.notices(guard).size(), 0U);
  field.move(thief, {50, 0, 0});
  field.step(16);
  EXPECT_EQ(field.asked("sees", guard), 1);
  EXPECT_EQ(field.notices(guard).size(), 1U);
}

TEST(Squads, KnowWhereOneOfThemSeesAThiefUntilNoneDoesAndThenForget) {
  Field field(battle({"squad=team", "sights.Thief.shared=true"}));
  field.guard({0, 0, 0}, R"("team":1)");
  const Id mate = field.guard({0, 500, 0}, R"("team":1)");
  const Id rival = field.guard({0, 600, 0}, R"("team":2)");
  const Id thief = field.thief({10, 0, 0});
  field.step();
  field.move(thief, {20, 0, 0});
  field.step();
  EXPECT_EQ(field.get<Vec3>("agents", "believed", mate), (Vec3{20, 0, 0}));
  EXPECT_EQ(field.asked("sees", mate), 0);
  EXPECT_EQ(field.asked("knows", rival), 0);
  ASSERT_EQ(field.notices(mate).size(), 1U);
  EXPECT_EQ(field.notices(mate)[0]["how"].text(), "told");
  field.move(thief, {-90, 0, 0});
  field.step(25);
  EXPECT_EQ(field.asked("knows", mate), 0);
}

TEST(Squads, AreToldOfTheOnlyThiefThoughOneOfThemSeesMoreOfACrowdThanAMemoryHolds) {
  for (const char* crowd : {"sights.Crowd={if: tiredness < 0, shared: true}",
                            "sights.Crowd={if: tiredness < 0, shared: true, importance: 9}"}) {
    Field field(battle({"squad=team", "memory=8", "sights.Thief.shared=true", crowd}));
    field.guard({0, 0, 0}, R"("team":1)");
    field.guard({0, 500, 0}, R"("team":1)");
    const Id mate = field.guard({0, 1000, 0}, R"("team":1)");
    for (int index = 0; index < 20; ++index) field.guard({5, 0, 0}, R"("team":1,"tiredness":-1)");
    field.thief({5, 500, 0});
    field.step(10);
    EXPECT_EQ(field.asked("knows", mate), 1) << crowd;
    const std::size_t notices = field.notices(mate).size();
    field.step(10);
    EXPECT_EQ(field.notices(mate).size(), notices) << crowd;
  }
}

TEST(Squads, TellOnlyThoseToWhomAThingIsThatSight) {
  const Field field(battle({"squad=1", "sights.Thief={if: thief, for: team != observer.team, shared: true}"}));
  field.guard({0, 0, 0}, R"("team":1)");
  const Id mate = field.guard({0, 500, 0}, R"("team":1)");
  const Id accomplice = field.guard({0, 1000, 0}, R"("team":2)");
  field.guard({10, 0, 0}, R"("team":2,"thief":true)");
  field.step(3);
  EXPECT_EQ(field.asked("knows", mate), 1);
  EXPECT_EQ(field.asked("knows", accomplice), 0);
}

TEST(Squads, AreToldOnceOfWhatOneHears) {
  Field field(battle({"squad=team", "stimuli.Shout.shared=true"}));
  field.guard({0, 0, 0}, R"("team":1)");
  const Id mate = field.guard({0, 500, 0}, R"("team":1)");
  field.emit("Shout", {5, 0, 0});
  field.emit("Wave", {5, 0, 0});
  field.step(10);
  ASSERT_EQ(field.notices(mate).size(), 1U);
  EXPECT_EQ(field.notices(mate)[0]["kind"].text(), "Shout");
}

}  // namespace
}  // namespace senses_test
