// The five shipped metrics, each on a few rows of a game written in YAML.
#include <gmock/gmock.h>

#include <tumult/testing.hpp>

namespace {

using tumult::join;

/// A world that has been measured once.
class Measured : public tumult::testing::Stage {
 public:
  Measured(const std::string& metric, const std::string& tables, const std::string& director = "{}")
      : Stage(join("plugins: {", metric, ", director: ", director, ", tables: {tables: {", tables, "}}}")) {
    step();
  }
  double operator[](const std::string& chaos) const { return get<double>("directors", chaos); }
};

std::string doors(const std::string& rows) {
  return join(
      "doors: {columns: {firelock: false, hacked: false, powered: true, sees_fire: false, sees_pressure: false}, rows: "
      "[",
      rows, "]}");
}

std::string fighters(const std::string& crew, const std::string& hostiles) {
  return join("crew: {columns: {weapon: 0, damage: 0, critical: false, alive: true}, rows: [", crew,
              "]}, hostiles: {columns: {weapon: 0}, rows: [", hostiles, "]}");
}

TEST(AnomalyMetric, CountsEachAndMoreIfItIsSevereOrGrowing) {
  const std::string table =
      "anomalies: {columns: {severity: 0, growing: false}, "
      "rows: [{severity: 0.8}, {severity: 0.9}, {growing: true}, {severity: 1, growing: true}]}";
  EXPECT_EQ(Measured("anomaly: {}", table)["Anomaly"], 10 + 30 + 50 + 70);
  EXPECT_EQ(Measured("anomaly: {each: 1, if_growing: 0, severe_above: 0.95}", table)["Anomaly"], 4 + 20);
}

TEST(CombatMetric, StrengthIsTenAndAWeaponOfAtMostFifteen) {
  const Measured world("combat: {}", fighters("{count: 2}, {weapon: 5}", "{weapon: 40}, {count: 1}"),
                       "{metrics: {Combat: {sum: [Friend, Hostile]}}}");
  EXPECT_EQ(world["Friend"], -35);
  EXPECT_EQ(world["Hostile"], 35);
  EXPECT_EQ(world["Combat"], 0);
}

TEST(CombatMetric, TheCriticalCannotFightAndTheDeadNeedNoMedic) {
  const Measured world("combat: {}",
                       fighters("{damage: 40}, {damage: 120, critical: true}, {damage: 200, alive: false}", ""));
  EXPECT_EQ(world["Friend"], -10);
  EXPECT_NEAR(world["Medical"], 2 + 6 + 10, 1e-5);
  EXPECT_EQ(world["Death"], 20);
}

TEST(DoorMetric, MeasuresSharesOfAirlocksFirelocksAndAllDoors) {
  const Measured world("door: {}", doors("{hacked: true}, {count: 3, sees_fire: true}, "
                                         "{firelock: true, sees_fire: true, sees_pressure: true}, "
                                         "{firelock: true, sees_pressure: true}, "
                                         "{count: 2, firelock: true, hacked: true, powered: false}"));
  EXPECT_EQ(world["Security"], 200 / 4);
  EXPECT_EQ(world["Atmos"], 400 / 4 + 200 / 4);
  EXPECT_EQ(world["Power"], 100 * 2 / 8);
}

TEST(DoorMetric, AStationWithNoDoorsHasNoChaos) {
  const Measured world("door: {}", doors(""));
  for (const char* chaos : {"Security", "Atmos", "Power"}) EXPECT_EQ(world[chaos], 0) << chaos;
}

TEST(DoorMetric, AGoalBeyondEveryDoorIsFound) {
  const Measured world("door: {}, story: {beats: {Dark: {goal: {Power: 400}, lasts: 5min}}, stories: {Night: [Dark]}}",
                       doors(""));
  EXPECT_THAT(world.warnings(), testing::AllOf(testing::HasSubstr("Power"), testing::HasSubstr("100")));
}

TEST(FoodMetric, CountsThePeckishAndStarvingAmongTheLiving) {
  const Measured world("food: {table: pets}",
                       "pets: {columns: {hunger: 0, thirst: 0, alive: true}, rows: [{hunger: 49, thirst: 50}, "
                       "{hunger: 50}, {hunger: 80}, {hunger: 100, thirst: 100, alive: false}]}");
  EXPECT_EQ(world["Hunger"], 2 + 5);
  EXPECT_EQ(world["Thirst"], 2);
}

TEST(PuddleMetric, WeighsEachPuddleByItsSubstance) {
  const std::string table =
      "puddles: {columns: {substance: symbol, quantity: 100}, "
      "rows: [{substance: water}, {substance: tea}, {substance: blood}, {substance: lube, quantity: 200}]}";
  EXPECT_NEAR(Measured("puddle: {}", table)["Mess"], 2 + 10 + 20 + 60, 1e-4);
  EXPECT_NEAR(Measured("puddle: {usual_cost: 0, costs: {tea: 1}}", table)["Mess"], 100, 1e-4);
}

}  // namespace
