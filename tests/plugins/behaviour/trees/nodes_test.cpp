// What each node does, seen through rehearsals.
#include "tree_world.hpp"

namespace trees_test {
namespace {

TEST(Sequence, ResumesAtItsRunningChild) {
  EXPECT_EQ(trace("<Sequence><A/><B/></Sequence>", R"("A": "S", "B": "RF")", 3),
            "A, B: RUNNING | B: FAILURE | A, B: RUNNING");
  EXPECT_EQ(trace("<Fallback><A/><B/></Fallback>", R"("A": "F", "B": "RS")", 2), "A, B: RUNNING | B: SUCCESS");
}

TEST(Sequence, IsSkippedOnlyIfEveryChildIs) {
  for (const std::string kind : {"Sequence", "ReactiveSequence", "SequenceWithMemory"}) {
    const std::string tree = join("<", kind, "><A _skipIf='true'/><A _skipIf='tick == 0'/></", kind, ">");
    EXPECT_EQ(trace(tree, R"("A": "S")", 2), "SKIPPED | A: SUCCESS") << kind;
  }
}

TEST(AsyncSequence, YieldsOnlyAfterAChildThatTookNoTime) {
  EXPECT_EQ(trace("<AsyncSequence><A/><B/><A/></AsyncSequence>", R"("A": "S", "B": "RS")", 3),
            "A: RUNNING | B: RUNNING | B, A: SUCCESS");
}

TEST(SequenceWithMemory, KeepsItsPlaceAfterAFailureAndAHalt) {
  EXPECT_EQ(trace("<SequenceWithMemory _while='tick != 3'><A/><B/></SequenceWithMemory>", R"("A": "S", "B": "FRS")", 6),
            "A: RUNNING | B: FAILURE | B: RUNNING | halt B: SKIPPED | B: SUCCESS | A: RUNNING");
}

TEST(ReactiveFallback, TicksTheNewBranchBeforeHaltingTheOld) {
  EXPECT_EQ(trace("<ReactiveFallback><A/><B/></ReactiveFallback>", R"("A": "FRFS", "B": "R")", 4),
            "A, B: RUNNING | A, halt B: RUNNING | A, B: RUNNING | A, halt B: SUCCESS");
}

TEST(Parallel, TestsItsThresholdsAfterEachChild) {
  EXPECT_EQ(trace("<Parallel success_count='1'><A/><B/><A/></Parallel>", R"("A": "R", "B": "RS")", 2),
            "A, B, A: RUNNING | A, B, halt A, halt A: SUCCESS");
}

TEST(Parallel, FailsOnceSuccessIsOutOfReach) {
  EXPECT_EQ(
      trace("<Parallel success_count='-2' failure_count='-1'><A/><A/><B/></Parallel>", R"("A": "F", "B": "R")", 1),
      "A, A: FAILURE");
}

TEST(ParallelAll, WaitsForEveryChild) {
  EXPECT_EQ(trace("<ParallelAll><A/><B/></ParallelAll>", R"("A": "F", "B": "RS")", 2), "A, B: RUNNING | B: FAILURE");
}

TEST(Conditionals, DecideOnceOrInEachTick) {
  const std::string parts = R"("C": "SF", "A": "R", "B": "R")";
  EXPECT_EQ(trace("<IfThenElse><C/><A/><B/></IfThenElse>", parts, 2), "C, A: RUNNING | A: RUNNING");
  EXPECT_EQ(trace("<WhileDoElse><C/><A/><B/></WhileDoElse>", parts, 2), "C, A: RUNNING | C, halt A, B: RUNNING");
  EXPECT_EQ(trace("<WhileDoElse><C/><A/></WhileDoElse>", parts, 2), "C, A: RUNNING | C, halt A: FAILURE");
}

TEST(Switch, HaltsTheOldBranchFirstAndFallsBackOnTheLast) {
  EXPECT_EQ(trace("<Switch2 variable='{tick}' case_1='0' case_2='1.0'><A/><B/><C/></Switch2>",
                  R"("A": "R", "B": "R", "C": "S")", 3),
            "A: RUNNING | halt A, B: RUNNING | halt B, C: SUCCESS");
}

TEST(TryCatch, RunsItsLastChildAfterAFailureAndFails) {
  EXPECT_EQ(trace("<TryCatch><A/><C/></TryCatch>", R"("A": "SF", "C": "RS")", 3),
            "A: SUCCESS | A, C: RUNNING | C: FAILURE");
  EXPECT_EQ(trace("<TryCatch catch_on_halt='true' _while='tick == 0'><A/><C/></TryCatch>", R"("A": "R", "C": "R")", 2),
            "A: RUNNING | halt A, C, halt C: SKIPPED");
}

TEST(Repeat, YieldsBetweenRoundsThatTakeNoTime) {
  EXPECT_EQ(trace("<Repeat num_cycles='3'><A/></Repeat>", R"("A": "RSS")", 4),
            "A: RUNNING | A, A: RUNNING | A: RUNNING | A: SUCCESS");
  EXPECT_EQ(trace("<RetryUntilSuccessful num_attempts='-1'><A/></RetryUntilSuccessful>", R"("A": "FFS")", 3),
            "A: RUNNING | A: RUNNING | A: SUCCESS");
}

TEST(RunOnce, DoesNotCountAHaltAsARun) {
  EXPECT_EQ(trace("<RunOnce then_skip='false' _while='tick != 1'><A/></RunOnce>", R"("A": "RF")", 4),
            "A: RUNNING | halt A: SKIPPED | A: FAILURE | FAILURE");
}

TEST(Precondition, IsTestedAgainAfterAHaltButNotWhileItsChildRuns) {
  EXPECT_EQ(trace("<Precondition if='tick == 0' _while='tick != 2'><A/></Precondition>", R"("A": "R")", 4),
            "A: RUNNING | A: RUNNING | halt A: SKIPPED | FAILURE");
}

TEST(Timers, RunOnTheWorldsClock) {
  EXPECT_EQ(trace("<Sleep msec='1500'/>", "", 3), "RUNNING | RUNNING | SUCCESS");
  EXPECT_EQ(trace("<Delay delay_msec='1000'><A/></Delay>", R"("A": "RS")", 3), "RUNNING | A: RUNNING | A: SUCCESS");
  EXPECT_EQ(trace("<Timeout msec='2000'><A/></Timeout>", R"("A": "R")", 3),
            "A: RUNNING | A: RUNNING | halt A: FAILURE");
  EXPECT_EQ(trace("<Cooldown for='2s'><A/></Cooldown>", R"("A": "FS")", 4),
            "A: FAILURE | A: SUCCESS | FAILURE | A: FAILURE");
}

TEST(Halt, LeavesNoTimerOrCounterBehind) {
  EXPECT_EQ(trace("<Wait for='2s' _while='tick != 1'/>", "", 5), "RUNNING | SKIPPED | RUNNING | RUNNING | SUCCESS");
  EXPECT_EQ(trace("<Timeout msec='2000' _while='tick != 1'><A/></Timeout>", R"("A": "R")", 4),
            "A: RUNNING | halt A: SKIPPED | A: RUNNING | A: RUNNING");
  EXPECT_EQ(trace("<Repeat num_cycles='2' _while='tick != 1'><A/></Repeat>", R"("A": "S")", 4),
            "A: RUNNING | SKIPPED | A: RUNNING | A: SUCCESS");
}

TEST(Halt, PassesThroughEveryDecorator) {
  for (const std::string opening :
       {"Inverter", "ForceSuccess", "ForceFailure", "KeepRunningUntilFailure", "RunOnce", "Repeat num_cycles='2'",
        "RetryUntilSuccessful num_attempts='2'", "Precondition if='true'", "Timeout msec='9000'",
        "Delay delay_msec='0'", "Cooldown for='1s'", "Chance probability='1'", "RandomChoice"}) {
    const std::string tree = join("<ReactiveSequence><C/><", opening, "><A/></", opening.substr(0, opening.find(' ')),
                                  "></ReactiveSequence>");
    EXPECT_EQ(trace(tree, R"("C": "SF", "A": "R")", 2), "C, A: RUNNING | C, halt A: FAILURE") << opening;
  }
}

TEST(Conditions, AreTestedInOrderAndOnlyWhileIsTestedAgain) {
  EXPECT_EQ(trace("<A _failureIf='tick == 0' _successIf='tick <= 1' _skipIf='tick != 3' _while='tick != 5'/>",
                  R"("A": "R")", 6),
            "FAILURE | SUCCESS | SKIPPED | A: RUNNING | A: RUNNING | halt A: SKIPPED");
}

TEST(Conditions, RunAfterAnEndingOrAHaltButNotBoth) {
  const std::string tree = document(
      "<A _while='tick != 3' _onSuccess='a = a * 10 + 1' _onFailure='a = a * 10 + 2' _post='a = a * 10 + 3' "
      "_onHalted='a = a * 10 + 4'/>");
  EXPECT_EQ(rehearse(tree, R"("A": "SFR")", 4)["variables"]["a"].number(), 13234);
}

TEST(SubTree, KeepsRemappingThroughNestedSubtrees) {
  const std::string others =
      "<BehaviorTree ID='One'><SubTree ID='Two' _autoremap='true' y='{x}'/></BehaviorTree>"
      "<BehaviorTree ID='Two'><SubTree ID='Three' y='{=}' z='{step}'/></BehaviorTree>"
      "<BehaviorTree ID='Three'><Script code='y += z; @b := y * 2'/></BehaviorTree>";
  const auto result = rehearse(document("<SubTree ID='One' x='{a}' step='5'/>", others), "", 2);
  EXPECT_EQ(result["variables"]["a"].number(), 10);
  EXPECT_EQ(result["variables"]["b"].number(), 20);
}

TEST(SubTree, HasVariablesOfItsOwnInEachUse) {
  const std::string counter = "<BehaviorTree ID='Count'><Script code='a := 7; n += 1; out = n'/></BehaviorTree>";
  const auto result = rehearse(
      document("<Sequence><SubTree ID='Count' n='0' out='{b}'/><SubTree ID='Count' n='10' out='{c}'/></Sequence>",
               counter),
      "", 3, R"("a": 0, "b": 0, "c": 0)");
  EXPECT_EQ(tumult::Json().value(result["variables"]).text(), R"({"a":0,"b":3,"c":13})");
}

TEST(SubTree, TakesDefaultsFromTheModel) {
  const std::string others =
      "<BehaviorTree ID='Add'><Script code='@a += step'/></BehaviorTree>"
      "<TreeNodesModel><SubTree ID='Add'><input_port name='step' default='4'/></SubTree></TreeNodesModel>";
  EXPECT_EQ(rehearse(document("<SubTree ID='Add'/>", others), "", 1)["variables"]["a"].number(), 4);
}

TEST(Variables, MayBeReadAboveWhereTheyAreCreated) {
  const auto result = rehearse(
      document("<Sequence><Script code='a := later + 1'/><Action ID='SetBlackboard' output_key='later' value='4'/>"
               "<SetBlackboard output_key='{mood}' value=\"can't\"/></Sequence>"),
      "", 2);
  EXPECT_EQ(result["variables"]["a"].number(), 5);
  EXPECT_EQ(result["variables"]["mood"].text(), "can't");
}

TEST(Rehearsal, ReadsNoFileAndChangesNothing) {
  EXPECT_THAT(refusal([] { rehearse(document("<A/>", "<include path='other.xml'/>"), R"("A": "S")", 1); }),
              HasSubstr("cannot read files"));
  TreeWorld world({.main = "<AlwaysSuccess/>", .tables = ", globals: {ship: {food: 3}}"});
  const std::string before = world.hash();
  EXPECT_THAT(refusal([&] {
                world.call("trees.rehearse",
                           join("{\"xml\": ", trees_test::quoted(document("<Script code='ship.food = 0'/>")), "}"));
              }),
              HasSubstr("ship.food"));
  EXPECT_EQ(world.call("trees.rehearse")["ticks"].at(0)["status"].text(), "SUCCESS");
  EXPECT_EQ(world.hash(), before);
}

}  // namespace
}  // namespace trees_test
