// The station's own rules, with no director: each fault is staged, and seen to bite and to be mended.
#include <gmock/gmock.h>

#include <random>
#include <tumult/testing.hpp>

namespace {

using testing::HasSubstr;
using tumult::Id;
using tumult::join;
using tumult::Row;
using tumult::Tick;

constexpr Tick turn = 5;
constexpr Tick minute = 60;

/// A station with nobody aboard and no mishaps, in the given rooms.
class Deck : public tumult::testing::Stage {
 public:
  explicit Deck(const std::string& rooms = "[Hall]", const std::string& settings = "")
      : Stage(join("tick: 1s\nplugins:\n  station: {mishaps: 0, rooms: ", rooms,
                   ", crew: {security: 0, medical: 0, engineering: 0, atmospherics: 0, science: 0, kitchen: 0, "
                   "janitorial: 0, civilian: 0}, ",
                   settings, "}")) {}

  Id hire(const std::string& department, const std::string& more = "") const {
    return spawn("crew", join(R"({"department":")", department, "\"", more.empty() ? "" : ",", more, "}"));
  }
  Row rows(const std::string& name) const { return table(name).rows(); }
  float level(const std::string& name, const std::string& column, Id id = Id::none) const {
    return get<float>(name, column, id);
  }
  void put(const std::string& name, const std::string& column, float value, Id id = Id::none) const {
    set(name, column, id, value);
  }
};

TEST(Station, StartsWithFiftyCrewAndAnAirlockAndAFirelockBetweenNeighbours) {
  const tumult::testing::Stage stage("plugins: {station: {}}");
  EXPECT_EQ(stage.table("crew").rows(), 50U);
  EXPECT_EQ(stage.table("rooms").rows(), 25U);
  EXPECT_EQ(stage.table("doors").rows(), 80U);
  EXPECT_EQ(stage.get<float>("crew", "weapon", stage.named("crew", "Officer 6")), 10);
}

TEST(Station, RefusesToHaveNoRooms) {
  EXPECT_THAT(tumult::testing::errors_of("plugins: {station: {rooms: []}}"), HasSubstr("at least one room"));
}

TEST(Station, TwoEngineersMendAShortCircuitInHalfTheTime) {
  for (const int engineers : {1, 2}) {
    const Deck deck;
    for (int hired = 0; hired < engineers; ++hired) deck.hire("engineering");
    deck.put("rooms", "short_circuit", 120);
    deck.step(120 / engineers - turn);
    EXPECT_FALSE(deck.get<bool>("rooms", "powered"));
    deck.step(turn);
    EXPECT_TRUE(deck.get<bool>("rooms", "powered"));
  }
}

TEST(Station, OnlyItsOwnDepartmentMendsAFault) {
  const Deck deck;
  deck.hire("janitorial");
  deck.put("rooms", "short_circuit", 60);
  deck.step(5 * minute);
  EXPECT_EQ(deck.level("rooms", "short_circuit"), 60);
}

TEST(Station, SuppliesSpeedWorkAndAreUsedUp) {
  const Deck deck("[Hall]", "supplies_last: 1000h");
  deck.hire("engineering");
  deck.put("rooms", "short_circuit", 200);
  deck.put("stores", "parts", 100);
  deck.step(minute);
  EXPECT_NEAR(deck.level("rooms", "short_circuit"), 200 - 60 - 100, 0.1);
  EXPECT_EQ(deck.level("stores", "parts"), 0);
}

TEST(Station, UnusedSuppliesGoAstray) {
  const Deck deck;
  deck.put("stores", "soap", 1000);
  deck.step(3 * minute);
  EXPECT_NEAR(deck.level("stores", "soap"), 365, 10);
}

TEST(Station, ABlackoutDarkensItsDoorsAndEndsByItself) {
  const Deck deck("[West, East]");
  deck.put("rooms", "blackout", 60);
  deck.step(30);
  EXPECT_FALSE(deck.get<bool>("doors", "powered"));
  deck.step(30);
  EXPECT_TRUE(deck.get<bool>("doors", "powered"));
}

TEST(Station, ALeakTripsTheFirelocksUntilItIsSealedAndAirReturns) {
  const Deck deck("[West, East]");
  deck.put("rooms", "leak", 60);
  deck.step(minute);
  EXPECT_TRUE(deck.get<bool>("doors", "sees_pressure"));
  deck.hire("atmospherics");
  EXPECT_TRUE(deck.step_until([&] { return !deck.get<bool>("doors", "sees_pressure"); }, 6 * minute));
}

TEST(Station, FirePassesOnlyAFirelockWithNoPower) {
  const Deck deck("[West, East]", "fire_spreads: 5s");
  const Id east = deck.named("rooms", "East");
  deck.put("rooms", "fire", 500);
  deck.step(minute);
  EXPECT_TRUE(deck.get<bool>("doors", "sees_fire"));
  EXPECT_EQ(deck.level("rooms", "fire", east), 0);
  deck.put("rooms", "blackout", 60);
  deck.step(turn);
  EXPECT_GT(deck.level("rooms", "fire", east), 0);
}

TEST(Station, FireAndBadAirHurtAllButTechnicians) {
  for (const char* hazard : {"fire", "leak"}) {
    const Deck deck;
    const Id passenger = deck.hire("civilian");
    const Id technician = deck.hire("atmospherics");
    deck.put("rooms", hazard, 500);
    deck.step(minute);
    EXPECT_GT(deck.level("crew", "damage", passenger), 0) << hazard;
    EXPECT_EQ(deck.level("crew", "damage", technician), 0) << hazard;
  }
}

TEST(Station, AJanitorMopsAPuddleAway) {
  const Deck deck;
  deck.spawn("puddles", R"({"quantity":100})");
  deck.step(2 * minute);
  EXPECT_NEAR(deck.level("puddles", "quantity"), 94, 0.01);
  deck.hire("janitorial");
  deck.step(2 * minute);
  EXPECT_EQ(deck.rows("puddles"), 0U);
}

TEST(Station, AnUnstableAnomalyExplodesIfNobodyCalmsIt) {
  Deck deck;
  deck.spawn("anomalies", R"({"severity":0.5,"instability":60})");
  deck.step(6 * minute + turn);
  EXPECT_EQ(deck.rows("anomalies"), 0U);
  EXPECT_GT(deck.level("rooms", "fire"), 0);
  EXPECT_EQ(deck.records("station.explosion").at(0)["text"].text(), "An anomaly explodes in Hall");
}

TEST(Station, AScientistCalmsAnAnomalyAndStudiesItAway) {
  Deck deck;
  deck.hire("science");
  deck.spawn("anomalies", R"({"severity":0.5,"instability":60})");
  deck.step(minute - turn);
  EXPECT_TRUE(deck.get<bool>("anomalies", "growing"));
  deck.step(10 * minute);
  EXPECT_EQ(deck.rows("anomalies"), 0U);
  EXPECT_TRUE(deck.records("station.explosion").empty());
}

TEST(Station, TheCriticalBleedToDeathWithoutAMedic) {
  Deck deck;
  deck.hire("civilian", R"("name":"Ada","damage":150,"hurt_by":"spider")");
  deck.step(turn);
  EXPECT_TRUE(deck.get<bool>("crew", "critical"));
  deck.step(6 * minute);
  EXPECT_EQ(deck.outcomes()["deaths"].number(), 1);
  EXPECT_EQ(deck.records("station.death").at(0)["text"].text(), "Ada dies in Hall (spider)");
}

TEST(Station, APassengerTakesTheWorkAndWeaponOfTheDead) {
  const Deck deck;
  const Id passenger = deck.hire("civilian");
  deck.hire("security", R"("weapon":10,"damage":200)");
  deck.step(turn);
  EXPECT_EQ(deck.get<tumult::Symbol>("crew", "department", passenger), tumult::symbol("security"));
  EXPECT_EQ(deck.level("crew", "weapon", passenger), 10);
}

TEST(Station, AMedicTreatsTheCriticalFirst) {
  const Deck deck;
  const Id dying = deck.hire("civilian", R"("damage":120)");
  const Id bruised = deck.hire("civilian", R"("damage":50)");
  deck.hire("medical");
  deck.step(minute);
  EXPECT_LT(deck.level("crew", "damage", dying), 120);
  EXPECT_EQ(deck.level("crew", "damage", bruised), 50);
}

TEST(Station, TheHungriestEatsFirst) {
  const Deck deck;
  const Id peckish = deck.hire("civilian", R"("hunger":60)");
  const Id starving = deck.hire("civilian", R"("hunger":90)");
  deck.put("stores", "meals", 1);
  deck.step(turn);
  EXPECT_GT(deck.level("crew", "hunger", peckish), 60);
  EXPECT_EQ(deck.level("crew", "hunger", starving), 0);
}

TEST(Station, PeopleStarveUnlessSomeoneCooks) {
  for (const bool cooks : {false, true}) {
    const Deck deck;
    deck.hire(cooks ? "kitchen" : "civilian");
    deck.step(120 * minute);
    EXPECT_EQ(deck.get<bool>("crew", "alive"), cooks);
  }
}

TEST(Station, OfficersHuntDownAHostile) {
  const Deck deck("[A, B, C, D]");
  deck.hire("security", R"("weapon":10)");
  deck.hire("security", R"("weapon":10)");
  deck.spawn("hostiles", R"({"health":90,"rooted":true,"remains":"sap"})");
  ASSERT_TRUE(deck.step_until([&] { return deck.rows("hostiles") == 0; }, 5 * minute));
  EXPECT_GE(deck.tick(), 100 - turn);
  EXPECT_EQ(deck.get<tumult::Symbol>("puddles", "substance"), tumult::symbol("sap"));
}

TEST(Station, OnlyARuthlessHostileFinishesOffTheFallen) {
  for (const bool ruthless : {false, true}) {
    const Deck deck("[Hall]", "bleeding: 0");
    deck.hire("civilian");
    deck.spawn("hostiles", join(R"({"weapon":15,"ruthless":)", ruthless ? "true" : "false", "}"));
    deck.step(5 * minute);
    EXPECT_EQ(deck.get<bool>("crew", "alive"), !ruthless);
  }
}

TEST(Station, AZombiesVictimRisesOnce) {
  const Deck deck("[Hall]", "bleeding: 0");
  deck.hire("civilian", R"("damage":190)");
  for (int zombie = 0; zombie < 2; ++zombie) deck.spawn("hostiles", R"({"ruthless":true,"infectious":true})");
  deck.step(minute);
  EXPECT_EQ(deck.rows("hostiles"), 3U);
}

TEST(Station, ASaboteurHacksAirlocksAndOfficersResetThem) {
  const Deck deck("[West, East]", "hacking: 5s");
  deck.spawn("hostiles", R"({"hacks":1,"health":10})");
  deck.step(turn);
  EXPECT_THAT(deck.column<bool>("doors", "hacked").read().all(), testing::ElementsAre(true, false));
  deck.hire("security", R"("weapon":10)");
  EXPECT_TRUE(deck.step_until([&] { return !deck.get<bool>("doors", "hacked"); }, 10 * minute));
}

TEST(Station, AVisitorLeavesWhenTheStayIsOver) {
  const Deck deck;
  deck.hire("security", R"("stay":60)");
  deck.step(minute - turn);
  EXPECT_EQ(deck.rows("crew"), 1U);
  deck.step(turn);
  EXPECT_EQ(deck.rows("crew"), 0U);
}

TEST(Station, ACrewLeftAloneMakesSomeTroubleAndSurvivesIt) {
  tumult::testing::Stage stage("tick: 1s\nplugins: {station: {}}");
  stage.step(180 * minute);
  EXPECT_NEAR(static_cast<double>(stage.records("station.mishap").size()), 75, 30);
  EXPECT_EQ(stage.outcomes()["deaths"].number(), 0);
}

TEST(Station, StaysWholeWhateverAHostAddsAndRemoves) {
  std::mt19937 random(1);
  const std::array<std::string, 6> tables{"rooms", "doors", "crew", "hostiles", "anomalies", "puddles"};
  const tumult::testing::Stage stage("tick: 5s\nplugins: {station: {rooms: [A, B, C]}}");
  for (int round = 0; round < 600; ++round) {
    const std::string& name = tables[random() % tables.size()];
    const tumult::Table table = stage.table(name);
    if (random() % 2 == 0 || table.rows() == 0) {
      stage.spawn(name);
    } else {
      const auto id = static_cast<tumult_id>(table.id(random() % table.rows()));
      stage.call("world.remove", join(R"({"table":")", name, R"(","ids":[)", std::to_string(id), "]}"));
    }
    stage.step();
    if (stage.table("rooms").rows() == 0) continue;
    for (const Id room : stage.column<Id>("crew", "room").all())
      ASSERT_NE(stage.table("rooms").row(room), tumult::no_row);
    for (const float hunger : stage.column<float>("crew", "hunger").all()) ASSERT_TRUE(hunger >= 0 && hunger <= 100);
  }
}

}  // namespace
