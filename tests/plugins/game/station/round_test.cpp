// The shipped rounds: the station, its metrics and its content under a director.
#include <gmock/gmock.h>

#include <tumult/testing.hpp>

namespace {

using tumult::Value;
using tumult::World;

World undirected(std::vector<std::string> settings = {}) {
  World world(
      {.scenario = "scenarios/station/combat.yaml", .settings = std::move(settings), .flags = TUMULT_CHECK_ACCESS});
  world.call("director.suspend");
  return world;
}

void force(const World& world, std::string_view event) {
  world.call("director.force", tumult::join(R"({"warning":false,"event":")", event, "\"}"));
}

double measured(const World& world, std::string_view metric) {
  return world.column<double>("directors", std::string(metric)).read()[0];
}

TEST(StationRound, EveryEventMovesItsFirstDeclaredMetricByAtLeastHalfOfThat) {
  const World quiet = undirected();
  quiet.advance(40 * 60);
  const World troubled = quiet.fork();
  for (const char* event : {"SpiderSpawn", "SlimesSpawn", "MeteorSwarm", "BreakerFlip", "VentClog"})
    force(troubled, event);
  // Medicine helps only the hurt, and how many of those the events leave is a matter of luck.
  const auto damage = troubled.column<float>("crew", "damage");
  for (float& wound : damage.all()) wound = std::max(wound, 20.0F);
  troubled.commit(damage);
  troubled.advance(2 * 60);

  const tumult::Document events = quiet.call("event.list");
  ASSERT_EQ(events.size(), 25U);
  for (const Value event : events) {
    const Value declared = event["chaos"].at(0);
    const World without = (declared.number() > 0 ? quiet : troubled).fork();
    const World with = without.fork();
    force(with, event.key());
    double most = 0;
    for (int look = 0; look < 10; ++look) {
      with.advance(30);
      without.advance(30);
      most = std::max(most, (measured(with, declared.key()) - measured(without, declared.key())) / declared.number());
    }
    EXPECT_GE(most, 0.5) << event.key();
  }
}

TEST(StationRound, DeclaredChaosIsNeverAddedToAMeasurement) {
  const World world = undirected({"plugins.events.VentClog.start=[]", "plugins.station.mishaps=0"});
  force(world, "VentClog");
  world.advance(2 * 60);
  EXPECT_EQ(world.outcomes()["events"].number(), 1);
  EXPECT_EQ(measured(world, "Mess"), 0);
}

}  // namespace
