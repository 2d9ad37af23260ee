// Happenings: when and how well they are noticed.
#include <tumult/vectors.hpp>

#include "field.hpp"

namespace senses_test {
namespace {

using ::testing::HasSubstr;

/// Whether a shout, which carries 100 m in the open, is heard along the middle row of a map.
bool shout_is_heard(const std::string& grid, float metres, const std::vector<std::string>& settings = {}) {
  Field field({.settings = settings, .grid = grid});
  const Id guard = field.guard({0.5F + metres, 1.5, 0});
  field.emit("Shout", {0.5, 1.5, 0});
  field.step(40);
  return field.notices(guard).size() == 1;
}

/// A street with a wall across it, in the middle of which is `middle`.
std::string street_with(char middle, char side = '#') {
  const auto line = [](char cell) { return ".." + std::string(1, cell) + std::string(110, '.'); };
  return join(line(side), "\\n", line(middle), "\\n", line('#'));
}

TEST(Hearing, ASoundArrivesInTheTickThatItsDistanceGives) {
  Field field;
  const std::vector<std::pair<float, double>> arrivals{{1, 0}, {50, 0.14}, {100, 0.29}, {343, 1}, {499, 1.45}};
  std::vector<Id> guards;
  guards.reserve(arrivals.size());
  for (const auto& arrival : arrivals) guards.push_back(field.guard({arrival.first, 0, 0}));
  const Id too_far = field.guard({501, 0, 0});
  field.emit("Bang", {});
  field.step(200);
  for (std::size_t index = 0; index < guards.size(); ++index) {
    ASSERT_EQ(field.notices(guards[index]).size(), 1U);
    EXPECT_DOUBLE_EQ(field.notices(guards[index])[0]["time"].number(), arrivals[index].second);
  }
  EXPECT_EQ(field.notices(too_far).size(), 0U);
  EXPECT_EQ(field.table("percepts").rows(), 0U);
}

TEST(Hearing, ASleepyGuardReactsLaterAndASleeperHearsOnlyWhatIsNear) {
  Field field({{"reaction_time=250ms"}});
  const Id alert = field.guard({100, 0, 0});
  const Id quick = field.guard({100, 0, 0}, R"("reaction_time":0.1)");
  const Id sleepy = field.guard({100, 0, 0}, R"("tiredness":0.5)");
  const Id asleep = field.guard({100, 0, 0}, R"("awake":false)");
  const Id asleep_far = field.guard({160, 0, 0}, R"("awake":false)");
  field.emit("Bang", {});
  field.step(300);
  EXPECT_DOUBLE_EQ(field.notices(quick).at(0)["time"].number(), 0.39);
  EXPECT_DOUBLE_EQ(field.notices(alert).at(0)["time"].number(), 0.54);
  EXPECT_DOUBLE_EQ(field.notices(sleepy).at(0)["time"].number(), 1.04);
  EXPECT_DOUBLE_EQ(field.notices(asleep).at(0)["time"].number(), 1.54);
  EXPECT_EQ(field.notices(asleep_far).size(), 0U);
}

TEST(Hearing, LoudnessAndKeenEarsLengthenTheRange) {
  Field field;
  const Id plain = field.guard({250, 0, 0});
  const Id keen = field.guard({250, 0, 0}, R"("hearing":2)");
  field.emit("Shout", {}, R"("loudness":1.5)");
  field.step(100);
  EXPECT_EQ(field.notices(plain).size(), 0U);
  EXPECT_EQ(field.notices(keen).size(), 1U);
}

TEST(Hearing, AFlashIsSeenAtOnceAndItsBangIsTheSameEvent) {
  Field field({{"stimuli.Shot.habituation=1"}});
  const Id guard = field.guard();
  const auto how = [&] {
    const Document panel = field.call("senses.inspect", R"({"id":)" + Json().value(guard).text() + "}");
    return std::string(panel["table"]["rows"].at(0).at(1).text());
  };
  field.emit("Shot", {200, 0, 0});
  field.step();
  EXPECT_EQ(how(), "seen");
  field.step(100);
  EXPECT_EQ(how(), "seen and heard");
  EXPECT_EQ(field.asked("shots", guard), 1);
  const std::vector<Value> notices = field.notices(guard);
  ASSERT_EQ(notices.size(), 1U);
  EXPECT_EQ(position_in(notices[0]["at"]), (Vec3{200, 0, 0}));
  EXPECT_EQ(notices[0]["radius"].number(), 0);
}

TEST(Hearing, AShotBehindTheGuardIsOnlyHeard) {
  Field field;
  const Id guard = field.guard();
  field.emit("Shot", {-200, 0, 0});
  field.step(100);
  EXPECT_EQ(field.notices(guard).at(0)["how"].text(), "heard");
}

TEST(Hearing, ASoundGivesAnAreaThatHoldsItsSourceAndGrowsWithDistance) {
  Field field;
  std::vector<Id> guards;
  for (int metres = 10; metres < 400; metres += 10) guards.push_back(field.guard(bearing(metres * 7, metres)));
  field.emit("Bang", {});
  field.step(200);
  for (std::size_t index = 0; index < guards.size(); ++index) {
    const Value notice = field.notices(guards[index]).at(0);
    const float error = distance(position_in(notice["at"]), {});
    EXPECT_NEAR(notice["radius"].number(), static_cast<double>(index + 1), 1e-3);
    EXPECT_GT(error, 0);
    EXPECT_LE(error, notice["radius"].real());
  }
}

TEST(Hearing, TheAreaIsLargerAgainWithNoLineOfSight) {
  const auto radius = [](char middle) {
    Field field({.grid = street_with(middle)});
    const Id guard = field.guard({20.5, 1.5, 0});
    field.emit("Bang", {0.5, 1.5, 0});
    field.step(20);
    return field.notices(guard).at(0)["radius"].real();
  };
  EXPECT_FLOAT_EQ(radius('.'), 2);
  EXPECT_FLOAT_EQ(radius('+'), 6);
}

TEST(Hearing, AnOpenDoorCostsOneDecibelAClosedOneTenAndAWallMore) {
  EXPECT_TRUE(shout_is_heard(street_with('.'), 99));
  EXPECT_TRUE(shout_is_heard(street_with('/'), 89));
  EXPECT_FALSE(shout_is_heard(street_with('/'), 90));
  EXPECT_TRUE(shout_is_heard(street_with('+'), 31));
  EXPECT_FALSE(shout_is_heard(street_with('+'), 32));
  EXPECT_TRUE(shout_is_heard(street_with('#'), 5));
  EXPECT_FALSE(shout_is_heard(street_with('#'), 19));
}

TEST(Hearing, ASoundFollowsOpeningsRoundAWall) {
  const std::vector<std::string> quieter{"stimuli.Shout.heard=40"};
  EXPECT_TRUE(shout_is_heard(street_with('#', '/'), 19, quieter));
  EXPECT_FALSE(shout_is_heard(street_with('#', '+'), 19, quieter));
  EXPECT_TRUE(shout_is_heard(street_with('#', '+'), 10, quieter));
  EXPECT_FALSE(shout_is_heard(street_with('#', '#'), 10, quieter));
}

TEST(Hearing, AnAgentGetsUsedToWhatHappensOftenAndRecovers) {
  Field field({.settings = {"stimuli.Bang={heard: 50, habituation: 1, recovery: 10s}"}, .tick = "1s"});
  const Id guard = field.guard();
  for (const std::uint64_t pause : {1, 1, 60, 1}) {
    field.emit("Bang", {5, 0, 0});
    field.step(pause);
  }
  std::vector<float> strengths;
  for (const Value notice : field.notices(guard)) strengths.push_back(notice["strength"].real());
  EXPECT_THAT(strengths, ::testing::Pointwise(::testing::FloatEq(), {1.0F, 1 / 1.9F, 1 / 2.8F, 1.0F}));
}

TEST(Hearing, APlaceGetsUsedToGunfireSoThatEvenANewcomerMindsItLessThere) {
  Field field({.settings = {"stimuli.Bang={heard: 50, habituation: 1, recovery: 1h, usual_in: {Range: 0, Slum: 9}}",
                            "areas={Range: {from: [0, 0], to: [9, 9]}, Slum: {from: [200, 0], to: [209, 9]}}"},
               .tick = "1s"});
  for (int shot = 0; shot < 3; ++shot) field.emit("Bang", {5, 5, 0});
  field.step();
  const auto strikes_a_newcomer = [&](float x) {
    const Id guard = field.guard({x, 0, 0});
    field.emit("Bang", {x, 5, 0});
    field.step();
    return field.notices(guard).at(0)["strength"].number();
  };
  EXPECT_NEAR(strikes_a_newcomer(5), 0.25, 0.01);
  EXPECT_EQ(strikes_a_newcomer(100), 1);
  EXPECT_NEAR(strikes_a_newcomer(205), 0.1, 0.01);
}

TEST(Hearing, OnlyItsTargetNoticesAPersonalStimulusAndNeverItsSource) {
  Field field;
  const Id speaker = field.guard();
  const Id target = field.guard({1, 0, 0});
  const Id bystander = field.guard({2, 0, 0});
  field.call("senses.emit", join(R"({"stimulus":"Shout","by":)", Json().value(speaker).text(), "}"));
  field.emit("Bang", {}, R"("target":)" + Json().value(target).text());
  field.step(5);
  EXPECT_EQ(field.notices(speaker).size(), 0U);
  EXPECT_EQ(field.notices(target).size(), 2U);
  EXPECT_EQ(field.notices(bystander).size(), 1U);
}

TEST(Hearing, SoundsInFlightSurviveASave) {
  Field field;
  const Id guard = field.guard({300, 0, 0});
  field.emit("Bang", {});
  field.step(40);
  ASSERT_EQ(field.table("percepts").rows(), 1U);
  Field restored;
  restored.load(field.save());
  field.step(100);
  restored.step(100);
  EXPECT_DOUBLE_EQ(restored.notices(guard).at(0)["time"].number(), 0.87);
  EXPECT_EQ(restored.hash(), field.hash());
}

TEST(Hearing, ASaveOutlivesTheRemovalOfAStimulusAndASmallerMemory) {
  const Field before({{"stimuli.Horn={heard: 500}"}});
  const Id guard = before.guard();
  for (const float x : {1, 300}) before.emit("Horn", {x, 0, 0});
  for (const float x : {10, 20, 30}) before.thief({x, 0, 0});
  before.step(5);
  before.emit("Horn", {});
  const Field after({{"memory=2"}});
  after.load(before.save());
  after.step(100);
  EXPECT_EQ(after.asked("sees", guard), 2);
}

TEST(Hearing, BeliefsHabitsAndSoundsInFlightFollowARename) {
  const auto scenario = [](const char* name, const char* top) {
    return join(top, "\nplugins: {senses: {geometry: open, stimuli: {", name,
                ": {heard: 500, habituation: 1, recovery: 1h}}}}");
  };
  const tumult::testing::Stage before(scenario("Bang", "tick: 100ms"));
  before.spawn("agents", R"({"name":"Ann"})");
  before.call("senses.emit", R"({"stimulus":"Bang","at":[1,0]})");
  before.call("senses.emit", R"({"stimulus":"Bang","at":[400,0]})");
  before.step(5);
  tumult::testing::Stage after(scenario("Boom", "tick: 100ms\nrenamed: {names: {Bang: Boom}}"));
  after.load(before.save());
  EXPECT_EQ(after.call("senses.inspect", R"({"id":"Ann"})")["table"]["rows"].at(0).at(0).text(), "Boom");
  after.step(20);
  ASSERT_EQ(after.records("senses.notice").size(), 1U);
  EXPECT_NEAR(after.records("senses.notice")[0]["strength"].number(), 0.5, 0.01);
}

TEST(Hearing, BeliefsAndAPlacesHabitStayWhenNamesakesAreRenamed) {
  const std::string scenario =
      "plugins: {senses: {geometry: open, areas: {Range: {from: [0, 0], to: [9, 9]}},"
      "stimuli: {Bang: {heard: 50, habituation: 1, recovery: 1h, usual_in: {Range: 0}}}}}";
  const tumult::testing::Stage before(scenario);
  before.spawn("agents", R"({"name":"Ann"})");
  before.call("senses.emit", R"({"stimulus":"Bang","at":[5,5]})");
  before.step(5);
  const tumult::testing::Stage after(scenario + "\nrenamed: {names: {Range: Stove, Bang: Fringe}}");
  after.load(before.save());
  EXPECT_EQ(after.get<tumult::Symbol>("senses.place_habits", "area"), tumult::symbol("Range"));
  EXPECT_EQ(after.call("senses.inspect", R"({"id":"Ann"})")["table"]["rows"].at(0).at(0).text(), "Bang");
}

TEST(Hearing, InADinEachHearsTheNearestThatItCouldRememberAndAnyOtherKind) {
  Field field({{"memory=4", "vagueness=0", "speed_of_sound=1e9"}});
  std::vector<Id> crowd(50);
  for (std::size_t at = 0; at < crowd.size(); ++at) crowd[at] = field.guard({static_cast<float>(at), 0, 0});
  for (const Id each : crowd)
    field.call("senses.emit", join(R"({"stimulus":"Shout","by":)", Json().value(each).text(), "}"));
  field.emit("Bang", {300, 0, 0});
  field.step();
  std::vector<float> sources;
  for (const Value notice : field.notices(crowd[20])) sources.push_back(notice["at"].at(0).real());
  EXPECT_THAT(sources, ::testing::UnorderedElementsAre(18, 19, 21, 22, 300));
  EXPECT_EQ(field.records("senses.notice").size(), 50U * 5);
}

TEST(Hearing, ABadEmissionIsRefused) {
  const Field field;
  const auto refusal = [&](const char* params) {
    return tumult::testing::refusal([&] { field.call("senses.emit", params); });
  };
  EXPECT_THAT(refusal(R"({"stimulus":"Bnag","at":[0,0]})"), HasSubstr("Bang"));
  EXPECT_THAT(refusal(R"({"stimulus":"Bang"})"), HasSubstr("`at`"));
  EXPECT_THAT(refusal(R"({"stimulus":"Bang","at":[1]})"), HasSubstr("[x, y]"));
  EXPECT_THAT(refusal(R"({"stimulus":"Bang","by":77})"), HasSubstr("77"));
  EXPECT_EQ(field.table("stimuli").rows(), 0U);
}

TEST(Hearing, AnAlarmTellsWhereTheTroubleIsAndDoesNotEchoForEver) {
  Field field({.settings = {"stimuli.Alarm={heard: 60, reports: [Thief], remembered: 1s}"},
               .plugins = R"(
  trees:
    xml: <root BTCPP_format="4"><BehaviorTree ID="Crier"><Emit stimulus="Alarm"/></BehaviorTree></root>)",
               .tick = "100ms"});
  std::vector<Id> criers;
  for (const float y : {0, 55, 110, 165}) criers.push_back(field.guard({0, y, 0}, R"("tree":"Crier")"));
  const Id thief = field.thief({10, 0, 0});
  field.step(2);
  field.move(thief, {-1000, 0, 0});
  field.step(100);
  const Value heard = field.notices(criers[1]).at(0);
  EXPECT_LE(distance(position_in(heard["at"]), {10, 0, 0}), heard["radius"].real());
  EXPECT_FALSE(field.notices(criers[2]).empty());
  EXPECT_TRUE(field.notices(criers[3]).empty());
  EXPECT_LT(field.records("senses.stimulus").back()["time"].number(), 5);
}

TEST(Hearing, AnAlarmFromACommandOrARuleTellsWhatItsMakerKnows) {
  for (const bool by_rule : {false, true}) {
    Field field({.settings = {"stimuli.Alarm={heard: 30, reports: [Thief], relays: 0}", "vagueness=0",
                              "plugins.tables.rules.cry={table: agents, if: tiredness < 0, do: [tiredness = 0, "
                              "{send: stimuli, set: {kind: Alarm, at: position, source: =self}}]}"}});
    const auto raise = [&](Id by) {
      by_rule ? field.set("agents", "tiredness", by, -1.0F)
              : void(field.call("senses.emit", join(R"({"stimulus":"Alarm","by":)", Json().value(by).text(), "}")));
      field.step(20);
    };
    const Id officer = field.guard();
    const Id mate = field.guard({-20, 0, 0});
    const Id sentry = field.guard({-45, 0, 0});
    const Id hermit = field.guard({0, 500, 0});
    const Id pupil = field.guard({-5, 500, 0});
    field.thief({40, 0, 0});
    field.step(2);
    raise(officer);
    EXPECT_EQ(position_in(field.notices(mate).at(0)["at"]), (Vec3{40, 0, 0}));
    raise(mate);
    EXPECT_TRUE(field.notices(sentry).empty()) << "it may not be passed on";
    raise(hermit);
    EXPECT_EQ(position_in(field.notices(pupil).at(0)["at"]), (Vec3{0, 500, 0}));
  }
}

}  // namespace
}  // namespace senses_test
