// Trees on real agents: plugins' leaves, death, saves, edits, messages and effects.
#include "tree_world.hpp"

namespace trees_test {
namespace {

const char* const two_errands =
    "<ReactiveFallback><Errand to='home' _while='a == 1'/><Errand name='Shop' to='market'/></ReactiveFallback>";

float mean_of(const tumult::World& world, const std::string& name) {
  float total = 0;
  for (const float value : world.column<float>("agents", name).all()) total += value;
  return total / world.table("agents").rows();
}

TEST(Agents, AnOldBranchsHaltLeavesTheNewBranchsErrandAlone) {
  TreeWorld world({two_errands});
  world.step();
  EXPECT_EQ(world.word("errand"), "market");
  world.set_a(1);
  world.step();
  EXPECT_EQ(world.word("errand"), "home");
}

TEST(Agents, DeathHaltsTheTreeAndRevivalStartsItAfresh) {
  TreeWorld world({"<Sequence><Script code='a += 1'/><Errand _onHalted='b += 1'/></Sequence>"});
  world.step();
  world.set("agents", "alive", world.agent, false);
  world.step(3);
  EXPECT_EQ(world.word("errand"), "");
  EXPECT_EQ(world.b(), 1);
  world.set("agents", "alive", world.agent, true);
  world.step();
  EXPECT_EQ(world.a(), 2);
}

TEST(Agents, ChangingTreeHaltsTheOldOne) {
  TreeWorld world({"<Errand _onHalted='b = 1'/>", "<BehaviorTree ID='Other'><Errand to='sea'/></BehaviorTree>"});
  world.step();
  world.set("agents", "tree", world.agent, world.intern("Other"));
  world.step();
  EXPECT_EQ(world.b(), 1);
  EXPECT_EQ(world.word("errand"), "sea");
  world.set("agents", "tree", world.agent, world.intern("Ohter"));
  EXPECT_THAT(refusal([&] { world.step(); }), HasSubstr("`Ohter`, but the trees are: Main, Other"));
}

TEST(Agents, ALeafsMemoryIsZeroAtEachStart) {
  TreeWorld world({"<Sequence><Errand ticks='3' _post='a = tick'/><Errand ticks='2' _post='b = tick'/></Sequence>"});
  world.step(6);
  EXPECT_EQ(world.a(), 3);
  EXPECT_EQ(world.b(), 5);
}

TEST(Agents, AChooserPicksRestartsOrFails) {
  TreeWorld world(
      {"<Pick child='{a}' _onFailure='b = -1'><Errand to='x' _onHalted='b += 1'/><AlwaysSuccess name='Done'/></Pick>"});
  world.step();
  world.set_a(TUMULT_RESTART_CHILD);
  world.step();
  EXPECT_EQ(world.b(), 1);
  EXPECT_EQ(world.word("errand"), "x");
  world.set_a(1);
  world.step();
  EXPECT_EQ(world.word("errand"), "");
  EXPECT_EQ(world.word("ended"), "Done");
  world.set_a(TUMULT_NO_CHILD);
  world.step();
  EXPECT_EQ(world.b(), -1);
  world.set_a(7);
  EXPECT_THAT(refusal([&] { world.step(); }), HasSubstr("`Pick` gave an answer"));
}

TEST(Timers, InGameTimeCountWhatTheCalendarSkips) {
  tumult::Options options =
      TreeScenario{
          "<ParallelAll><Wait for='2 game hours' _post='a += 1'/><Wait for='2h' _post='b += 1'/></ParallelAll>"}
          .options();
  options.text += "\n  calendar: {}";
  const tumult::testing::Stage world(options);
  world.spawn("agents");
  world.step();
  world.call("calendar.skip", R"({"for": "3 game hours"})");
  world.step();
  EXPECT_EQ(world.get<float>("agents", "a"), 1);
  EXPECT_EQ(world.get<float>("agents", "b"), 0);
}

TEST(Saves, ARunningTreeGoesOnWhereItWasEvenIfAnotherIsEdited) {
  const std::string main = "<Sequence><Script code='a += 1'/><Errand ticks='5' _post='b = tick'/></Sequence>";
  TreeWorld first({main});
  first.step(3);
  TreeWorld second({main,
                    "<BehaviorTree ID='Big'><Parallel><Wait for='1s'/><Wait for='2s'/><Cooldown for='1s'><Cooldown "
                    "for='1s'><Errand/></Cooldown></Cooldown></Parallel></BehaviorTree>"});
  second.load(first.save());
  second.step(3);
  EXPECT_EQ(second.a(), 1);
  EXPECT_EQ(second.b(), 5);
}

TEST(Saves, AnEditedTreeRestartsAndItsLeavesLetGo) {
  TreeWorld first({"<Sequence><Script code='a += 1'/><Errand/></Sequence>"});
  first.step(3);
  TreeWorld renamed({"<Sequence name='Day'><Script code='a += 1'/><Errand/></Sequence>"});
  renamed.load(first.save());
  EXPECT_EQ(renamed.word("errand"), "town");
  TreeWorld edited({"<Sequence><Script code='a += 10'/><Wait for='9s'/><Errand/></Sequence>"});
  edited.load(first.save());
  EXPECT_EQ(edited.word("errand"), "");
  edited.step();
  EXPECT_EQ(edited.a(), 11);
}

TEST(RandomNodes, FollowsWeightsAndProbabilities) {
  TreeWorld world(
      {"<Sequence><RandomChoice weights='3; a; 1'><Script code='a = 1'/><Script code='a = "
       "99'/><AlwaysSuccess/></RandomChoice>"
       "<Chance probability='0.2'><Script code='b = 1'/></Chance></Sequence>"});
  world.call("world.spawn", R"({"table": "agents", "count": 9999})");
  world.step();
  EXPECT_NEAR(mean_of(world, "a"), 0.75, 0.02);
  EXPECT_NEAR(mean_of(world, "b"), 0.2, 0.02);
  EXPECT_EQ(trace("<RandomChoice weights='0'><A/></RandomChoice>", R"("A": "S")", 1), "FAILURE");
}

TEST(Messages, AListeningTreeMissesNoneAndTakesNoneTwice) {
  const std::string wait = "<WaitForMessage message='Hi' _onSuccess='a += 1'/>";
  for (const std::string& tree : {wait, join("<Repeat num_cycles='-1'>", wait, "</Repeat>")}) {
    TreeWorld world({tree});
    for (int sent = 0; sent < 10; ++sent) {
      world.call("trees.send", R"({"message": "Hi"})");
      world.step();
    }
    world.step(2);
    EXPECT_EQ(world.a(), 10) << tree;
  }
}

TEST(Messages, OfTwoNamesInOneTickAreEachTakenOnce) {
  TreeWorld world(
      {"<Repeat num_cycles='-1'><Sequence><WaitForMessage message='Ready' _onSuccess='a += 1'/>"
       "<WaitForMessage message='Go' _onSuccess='b += 1'/></Sequence></Repeat>"});
  world.step();
  for (const char* message : {"Ready", "Go"}) world.call("trees.send", join(R"({"message": ")", message, "\"}"));
  world.step(4);
  EXPECT_EQ(std::pair(world.a(), world.b()), std::pair(1.0F, 1.0F));
}

TEST(Messages, NamedByAVariableAreEachTakenOnceBesideOthers) {
  TreeWorld world({R"(<Sequence><Script code="first := 'Ready'; second := 'Go'"/><Repeat num_cycles='-1'><Sequence>
      <WaitForMessage message='{first}' _onSuccess='a += 1'/><WaitForMessage message='Set'/>
      <WaitForMessage message='{second}' _onSuccess='b += 1'/></Sequence></Repeat></Sequence>)"});
  world.step();
  for (const char* message : {"Ready", "Set"}) world.call("trees.send", join(R"({"message": ")", message, "\"}"));
  world.call("trees.send", join(R"({"message": "Go", "to": )", tumult::Json().value(world.agent).text(), "}"));
  world.step(4);
  EXPECT_EQ(std::pair(world.a(), world.b()), std::pair(1.0F, 1.0F));
}

TEST(Messages, AreToldApartHoweverManyNamesTheTreesAwait) {
  std::string waits;
  for (int name = 0; name < 40; ++name) {
    waits += join("<WaitForMessage message='M", std::to_string(name), "' _onSuccess='a += 1'/>");
  }
  TreeWorld world({join("<Parallel>", waits, "</Parallel>")});
  for (const char* message : {"M0", "M32"}) world.call("trees.send", join(R"({"message": ")", message, "\"}"));
  world.step(3);
  EXPECT_EQ(world.a(), 2);
}

TEST(Timers, ATimeoutJudgesAnAgentThatIsSeldomUpdatedByItsDeadline) {
  for (const auto& [wait, successes] : {std::pair("2s", true), {"3s", false}, {"5s", false}}) {
    for (const char* every : {"0s", "8s"}) {
      TreeWorld world(
          {join("<Timeout msec='3000' _onSuccess='a += 1' _onFailure='b += 1'><Wait for='", wait, "'/></Timeout>"), "",
           join("}\n  agents: {update_every: ", every)});
      world.step(50);
      EXPECT_EQ(std::pair(world.a() > 0, world.b() > 0), std::pair(successes, !successes)) << wait << " " << every;
    }
  }
}

TEST(Timers, AWaitForAnF32LastsAsLongAsOneForItsDigits) {
  TreeScenario scenario{"<RunOnce><Wait for='{a}' _post='b = tick'/></RunOnce>"};
  tumult::Options options = scenario.options();
  options.settings = {"tick=100ms"};
  const tumult::testing::Stage world(options);
  const Id agent = world.spawn("agents", R"({"a": 16.7})");
  world.step(200);
  EXPECT_EQ(world.get<float>("agents", "b", agent), 167);
}

TEST(Messages, ReachTheirAddresseeOrEveryoneOnce) {
  TreeWorld world(
      {"<Repeat num_cycles='-1'><WaitForMessage message='Hi' from='{other}' value='{b}' _post='a += 1'/></Repeat>",
       "<BehaviorTree ID='Greeter'><RunOnce><Send message='Hi' to='{other}' value='7'/></RunOnce></BehaviorTree>"});
  const Id bystander = world.spawn("agents");
  const Id greeter = world.spawn("agents", R"({"tree": "Greeter"})");
  world.set("agents", "other", greeter, world.agent);
  world.step(4);
  EXPECT_EQ(world.a(), 1);
  EXPECT_EQ(world.b(), 7);
  EXPECT_EQ(world.get<Id>("agents", "other"), greeter);
  EXPECT_EQ(world.a(bystander), 0);
  world.call("trees.send", R"({"message": "Hi"})");
  world.step(3);
  EXPECT_EQ(world.a(), 2);
  EXPECT_EQ(world.a(bystander), 1);
}

TEST(Affect, GivesTheLastOfAStockToOneAgentOnly) {
  TreeWorld world({.main = "<Affect if='ship.food > 0' code='ship.food -= 1' _onSuccess='a += 1' _onFailure='b += 1'/>",
                   .tables = ", globals: {ship: {food: 3}}"});
  world.call("world.spawn", R"({"table": "agents", "count": 3})");
  world.step(2);
  EXPECT_EQ(world.get<double>("ship", "food"), 0);
  EXPECT_EQ(mean_of(world, "a"), 0.75);
  EXPECT_EQ(mean_of(world, "b"), 0.25);
}

TEST(Affect, LetsOnlyOneAgentRemoveTheSameRow) {
  TreeWorld world({.main = "<Affect if='any(agents, b)' do='Eat' _onSuccess='a += 1'/>",
                   .settings = ", effects: {Eat: {remove: agents, where: b, count: 1}}"});
  world.call("world.spawn", R"({"table": "agents", "count": 3})");
  world.call("world.spawn", R"({"table": "agents", "count": 2, "values": {"tree": "", "b": 1}})");
  world.step(2);
  EXPECT_EQ(mean_of(world, "a"), 0.5);
}

TEST(Affect, ChangesATargetRunsEffectsAndFailsOnceItIsGone) {
  TreeWorld world({.main = "<Affect target='{other}' code='other.a += 5' do='Finish' _onFailure='b = 1'/>",
                   .settings = ", effects: {Finish: {remove: agents, where: a >= 10}}"});
  const Id victim = world.spawn("agents", R"({"tree": ""})");
  world.set("agents", "other", world.agent, victim);
  world.step(2);
  EXPECT_EQ(world.a(victim), 5);
  world.step(4);
  EXPECT_EQ(world.table("agents").rows(), 1);
  EXPECT_EQ(world.b(), 1);
}

TEST(Inspector, ShowsTheRunningBranchAndWhatWasHalted) {
  TreeWorld world({two_errands});
  world.step();
  world.set_a(1);
  world.step();
  const auto panel = world.call("trees.inspect", join("{\"id\": ", tumult::Json().value(world.agent).text(), "}"));
  EXPECT_EQ(panel["tree"].at(1)["state"].text(), "running");
  EXPECT_FALSE(panel["tree"].at(2)["state"]);
  EXPECT_EQ(tumult::Json().value(panel["table"]["rows"]).text(), R"([[1,"Shop to=\"market\"","halted"]])");
}

TEST(Inspector, FillsInWhatStandsInBraces) {
  TreeWorld world(
      {"<SubTree ID='Rest' for='1s'/>",
       "<BehaviorTree ID='Rest'><Sequence><Wait for='{for}'/><Errand ticks='{a}'/></Sequence></BehaviorTree>"});
  world.set_a(9);
  world.step(3);
  const auto panel = world.call("trees.inspect", join("{\"id\": ", tumult::Json().value(world.agent).text(), "}"));
  EXPECT_EQ(panel["tree"].at(3)["note"].text(), R"(ticks="9")");
  EXPECT_EQ(panel["tree"].at(3)["source"].text(), R"(ticks="{a}")");
  EXPECT_EQ(panel["table"]["rows"].at(0).at(1).text(), R"(Wait for="1s")");
}

TEST(Model, ListsAddedNodesAndCanBeReadBack) {
  TreeWorld world({.main = "<AlwaysSuccess/>", .settings = ", host_leaves: {Bow: {ports: {depth: number}}}"});
  const std::string xml(world.call("trees.model")["xml"].text());
  EXPECT_THAT(xml,
              HasSubstr(R"(<input_port name="ticks" type="double" default="1000">How long it takes</input_port>)"));
  EXPECT_THAT(xml, HasSubstr("somewhere &amp; comes"));
  EXPECT_THAT(xml, HasSubstr(R"(<Control ID="Pick">)"));
  EXPECT_THAT(xml, HasSubstr(R"(<Action ID="Bow">)"));
  EXPECT_THAT(xml, ::testing::Not(HasSubstr(R"(ID="Sequence")")));
  EXPECT_EQ(tumult::testing::errors_of(join("tick: 1s\nplugins: {trees: {xml: ", trees_test::quoted(xml), "}}")), "");
}

}  // namespace
}  // namespace trees_test
