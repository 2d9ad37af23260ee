// The city's workload is what docs/city.md says it is. A quarter stands for the whole, whose blocks are the same.
#include <gmock/gmock.h>

#include <map>
#include <set>
#include <tumult/host.hpp>
#include <tumult/neighbours.hpp>

namespace city_test {
namespace {

using namespace tumult;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Ge;
using ::testing::Le;

double others_in_sight_range(const World& world) {
  const auto positions = world.column<Vec3>("agents", "position").all();
  const auto ranges = world.column<float>("agents", "sight_range").all();
  Neighbours index;
  index.build(positions, ranges[0]);
  double pairs = 0;
  for (Row row = 0; row < positions.size(); ++row) {
    index.within(positions[row], ranges[row],
                 [&](const Neighbours::Entry& other, float) { pairs += other.row != row ? 1 : 0; });
  }
  return pairs / static_cast<double>(positions.size());
}

template <class T>
auto blanks(const World& world, const char* column) {
  const auto cells = world.column<T>("agents", column).all();
  return std::count(cells.begin(), cells.end(), T::none);
}

TEST(City, EveryAgentIsOneOfAMillionPeopleAndHasAboutTenOthersInRange) {
  const World world({.scenario = "city/city"});
  world.step(2);
  EXPECT_EQ(world.table("people").rows(), 1'000'000);
  EXPECT_GE(world.table("agents").rows(), 100'000);
  EXPECT_EQ(blanks<Id>(world, "person"), 0);
  EXPECT_EQ(blanks<Symbol>(world, "response"), 0);
  EXPECT_THAT(others_in_sight_range(world), AllOf(Ge(9), Le(12)));
}

TEST(City, AgentsWalkSeeHearAndRespondWhileVisitorsComeAndGoAndEventsHappen) {
  const World world({.scenario = "city/quarter"});
  const auto at_first = world.column<Vec3>("agents", "position").all();
  std::map<Id, Vec3> started_at;
  for (Row row = 0; row < at_first.size(); ++row) started_at[world.table("agents").id(row)] = at_first[row];

  for (const char* topic : {"utility.choice", "event.start", "schedule.", "movement.no_way", "needs.start"}) {
    world.subscribe(topic);
  }
  std::set<std::string> told;
  for (int second = 0; second < 120; ++second) {
    world.step(10);
    for (const Document& record : world.poll()) {
      for (const char* key : {"topic", "response", "event", "kind"}) told.emplace(record[key].text());
    }
  }
  for (const char* each : {"Stroll", "Eat", "Rest", "Busk", "Quarrel", "Leave", "Greet", "Chat", "Listen", "Watch",
                           "Flee", "Stall", "Bench", "Buskers", "Quarrels", "schedule.arrive", "schedule.depart"}) {
    EXPECT_THAT(told, Contains(each));
  }
  EXPECT_FALSE(told.contains("movement.no_way"));

  const Document outcomes = world.outcomes();
  EXPECT_THAT(outcomes["agents"].number(), AllOf(Ge(5000), Le(5100)));
  EXPECT_THAT(outcomes["walks_a_minute"].number(), AllOf(Ge(1), Le(2)));
  EXPECT_GT(outcomes["walking"].number(), 0.75);
  EXPECT_GT(outcomes["in_sight"].number(), 3);
  EXPECT_GT(outcomes["hearing"].number(), 0.05);
  EXPECT_THAT(others_in_sight_range(world), AllOf(Ge(9), Le(15)));
  const Read<Vec3> position = world.column<Vec3>("agents", "position");
  for (const auto& [id, start] : started_at) {
    const Row row = position.table().row(id);
    if (row != no_row) {
      EXPECT_NE(position[row], start);
    }
  }
}

}  // namespace
}  // namespace city_test
