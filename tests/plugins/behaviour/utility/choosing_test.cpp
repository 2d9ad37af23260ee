// Scoring options, and holding to a choice.
#include <gmock/gmock.h>

#include <cstring>
#include <random>
#include <set>
#include <tumult/testing.hpp>

#include "support/program.hpp"

namespace utility_test {
namespace {

using namespace tumult;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr const char* scenario = R"yaml(
tick: 100ms
plugins:
  tables:
    tables: {agents: {columns: {thief: false, looks: 0, halts: 0, works: true}}}
  needs:
    needs: {food: {}, sleep: {}, respect: {initial: 50}, safety: {initial: 50}}
  senses:
    geometry: open
    reaction_time: 0s
    sights: {Thief: {if: thief, remembered: 1s}}
    stimuli: {Shot: {seen: 500, glows: true, all_round: true}}
  utility:
    traits: {bravery: {mean: 0.5, spread: 0.1}}
    worth: {food: food / 100, sleep: sleep / 100, safety: 2 - 2 * bravery}
    behaviours:
      Guard:
        activities:
          Work: {gains: {respect: 4}, pays: false}
          Eat: {gains: {food: 40}}
          Nap: {gains: {sleep: 40}}
        responses:
          Thief:
            Look: {gains: {respect: 100 - distance}, pays: false}
          Shot:
            Look: {gains: {respect: 30, safety: -10}, scale: "curve(distance, 0, 1, 200, 0)"}
            Run: {gains: {safety: 30, respect: -20}, if: distance < 50}
  trees:
    xml: >
      <root BTCPP_format="4"><BehaviorTree ID="Guard"><Utility behaviour="Guard">
        <Wait name="Work" for="1h"/>
        <Sequence name="Eat"><ScriptCondition code="works"/><Wait for="10s"/></Sequence>
        <Wait name="Nap" for="10s"/>
        <Sequence name="Look" _onHalted="halts += 1"><Script code="looks += 1"/><Wait for="3s"/></Sequence>
        <Wait name="Run" for="3s"/>
      </Utility></BehaviorTree></root>
)yaml";

class Post : public tumult::testing::Stage {
 public:
  explicit Post(const std::vector<std::string>& settings = {}, const std::string& more = R"("bravery":0.5)")
      : Stage(options_with(settings)), guard(spawn("agents", R"({"tree":"Guard","facing":[1,0],)" + more + "}")) {}

  std::string doing() const { return std::string(text(get<Symbol>("agents", "response", guard))); }
  float cell(const char* name) const { return get<float>("agents", name, guard); }
  void feel(const char* need, float level) const { set("agents", need, guard, level); }
  void shot(int metres) const {
    call("senses.emit", join(R"({"stimulus":"Shot","at":[)", std::to_string(metres), ",0]}"));
  }
  Id thief(int metres) const {
    return spawn("agents", join(R"({"thief":true,"position":[)", std::to_string(metres), ",0,0]}"));
  }
  std::vector<std::string> choices() {
    std::vector<std::string> all;
    for (const Value record : records("utility.choice")) all.emplace_back(record["response"].text());
    return all;
  }

  Id guard;

 private:
  static Options options_with(const std::vector<std::string>& settings) {
    Options options{.text = scenario};
    for (const std::string& setting : settings) options.settings.push_back("plugins." + setting);
    return options;
  }
};

TEST(Utility, WithNoStimulusAnAgentMeetsItsGreatestNeedAndIsPaid) {
  Post post;
  post.step(5);
  post.feel("food", 50);
  post.feel("sleep", 30);
  post.step(250);
  EXPECT_THAT(post.choices(), ElementsAre("Work", "Eat", "Nap", "Work"));
  EXPECT_FLOAT_EQ(post.cell("food"), 10);
  EXPECT_FLOAT_EQ(post.cell("respect"), 50);
}

TEST(Utility, AnOptionMustClearlyBeatTheCurrentOne) {
  const Post post;
  post.feel("food", 40);
  post.step(4);
  post.feel("sleep", 49);
  post.step(4);
  EXPECT_EQ(post.doing(), "Eat");
  post.feel("sleep", 51);
  post.step(4);
  EXPECT_EQ(post.doing(), "Nap");
}

TEST(Utility, AnActivityIsNotDroppedBecauseItIsWorking) {
  const Post post;
  post.feel("food", 80);
  post.feel("sleep", 70);
  post.step(4);
  post.feel("food", 20);
  post.step(4);
  EXPECT_EQ(post.doing(), "Eat");
}

TEST(Utility, TwoNeedsDoNotCancelEachOtherForEver) {
  // Whichever need is not being met grows far faster than the other, which is the worst case.
  Post post({"needs.needs.food.rate=\"response == 'Eat' ? -3 : 30\"",
             "needs.needs.sleep.rate=\"response == 'Nap' ? -3 : 30\""});
  post.step(100);
  const std::size_t early = post.choices().size();
  post.step(600);
  EXPECT_LE(post.choices().size() - early, 18U);
  const std::vector<Value> choices = post.records("utility.choice");
  int finished = 0;
  for (std::size_t index = 1; index < choices.size(); ++index) {
    finished += choices[index]["time"].number() - choices[index - 1]["time"].number() >= 10 ? 1 : 0;
  }
  EXPECT_GE(finished, 4);
}

TEST(Utility, ABetterTargetOfTheSameResponseIsTakenAndItsTreeStartsAfresh) {
  const Post post;
  const Id first = post.thief(40);
  post.step(4);
  post.thief(35);
  post.step(4);
  EXPECT_EQ(post.get<Id>("agents", "focus", post.guard), first);
  EXPECT_EQ(post.cell("looks"), 1);
  const Id near = post.thief(10);
  post.step(4);
  EXPECT_EQ(post.get<Id>("agents", "focus", post.guard), near);
  EXPECT_EQ(post.cell("looks"), 2);
  EXPECT_EQ(post.cell("halts"), 1);
}

TEST(Utility, TheFocusIsTheLastKnownPositionAndTheResponseEndsWhenThatIsForgotten) {
  const Post post;
  const Id thief = post.thief(20);
  post.step(4);
  post.set("agents", "position", thief, Vec3{-20, 0, 0});
  post.step(6);
  EXPECT_EQ(post.doing(), "Look");
  EXPECT_EQ(post.get<Vec3>("agents", "focus_at", post.guard), (Vec3{20, 0, 0}));
  post.step(10);
  EXPECT_EQ(post.doing(), "Work");
}

TEST(Utility, TraitsAndDistanceDecideTheResponse) {
  const auto response = [](const char* bravery, int metres) {
    const Post post({}, join(R"("bravery":)", bravery));
    post.shot(metres);
    post.step(4);
    return post.doing();
  };
  EXPECT_EQ(response("0.8", 20), "Look");
  EXPECT_EQ(response("0.2", 20), "Run");
  EXPECT_EQ(response("0.2", 60), "Look");
  EXPECT_EQ(response("0.8", 190), "Work");
}

TEST(Utility, AResponseIsMadeOnceToEachPieceOfNewsAndHabitWearsItOut) {
  Post post({"senses.stimuli.Shot.habituation=1", "senses.stimuli.Shot.recovery=1h",
             "utility.behaviours.Guard.responses.Shot.Look.pays=false"});
  for (int shot = 0; shot < 4; ++shot) {
    post.shot(60);
    post.step(100);
  }
  EXPECT_THAT(post.choices(), ElementsAre("Look", "Work", "Look", "Work"));
}

TEST(Utility, IgnoringLeavesTheActivityUnbroken) {
  Post post({"utility.behaviours.Guard.responses.Shot.Ignore={gains: {respect: 25}}"});
  post.step(4);
  post.shot(20);
  post.step(10);
  EXPECT_THAT(post.choices(), ElementsAre("Work"));
}

TEST(Utility, WhatFailsMakesWayForTheNextBestAndIsTriedAgainLater) {
  Post post({}, R"("works":false,"food":90)");
  post.step(60);
  EXPECT_THAT(post.choices(), ElementsAre("Eat", "Work", "Eat", "Work"));
  EXPECT_FLOAT_EQ(post.cell("food"), 90);
}

TEST(Utility, TheInspectorGivesEachScoreTermByTerm) {
  const Post post;
  post.shot(100);
  post.step(4);
  const std::string before = post.hash();
  const Document panel = post.call("utility.inspect", R"({"id":)" + Json().value(post.guard).text() + "}");
  EXPECT_EQ(Json().value(panel["table"]["columns"]).text(),
            R"(["option","about","score","respect","food","sleep","safety","note"])");
  EXPECT_EQ(Json().value(panel["table"]["rows"].at(0)).text(), R"(["Look","Shot",10,15,0,0,-5,""])");
  EXPECT_EQ(panel["table"]["rows"].at(1).at(7).text(), "its `if` is false");
  EXPECT_EQ(Json().value(panel["table"]["chosen"]).text(), "0");
  EXPECT_EQ(post.hash(), before);
}

TEST(Utility, TheInspectorGivesTheWinnerFirstAndTheConditionOfWhatIsRefused) {
  Post post({"utility.behaviours.Guard.activities.Eat.if=food > 50"});
  post.feel("food", 31);
  post.step(4);
  const Document panel = post.call("utility.inspect", R"({"id":)" + Json().value(post.guard).text() + "}");
  const Value table = panel["table"];
  EXPECT_EQ(table["rows"].at(0).at(0).text(), "Work");
  EXPECT_EQ(table["rows"].at(1).at(0).text(), "Eat");
  EXPECT_EQ(Json().value(table["dimmed"]).text(), "[1]");
  EXPECT_THAT(std::string(table["notes"].at(0).text()), HasSubstr("scores best"));
  EXPECT_EQ(table["notes"].at(1).text(), "It needs `food > 50`, where `food` is 31.");
}

TEST(Utility, AChoiceIsASentenceThatNamesAllWhomItConcerns) {
  Post post({"utility.narrate=false"}, R"("name":"Ada")");
  const Id thief = post.thief(20);
  post.set("agents", "name", thief, post.intern("Tom"));
  post.step(4);
  const Value choice = post.records("utility.choice").back();
  EXPECT_EQ(choice["text"].text(), "Ada chooses Look in response to Thief (Tom)");
  EXPECT_EQ(choice["others"].at(0).id(), thief);
}

TEST(Utility, EachNewAgentDrawsItsOwnTraitsUnlessItIsGivenThem) {
  const Post post({}, R"("bravery":0)");
  post.call("world.spawn", R"({"table":"agents","count":2000})");
  post.step();
  EXPECT_EQ(post.cell("bravery"), 0);
  double sum = 0;
  double squares = 0;
  for (const float bravery : post.column<float>("agents", "bravery").all().subspan(1)) {
    sum += bravery;
    squares += (bravery - 0.5) * (bravery - 0.5);
  }
  EXPECT_NEAR(sum / 2000, 0.5, 0.01);
  EXPECT_NEAR(squares / 2000, 0.01, 0.0015);
}

TEST(Utility, ATraitIsDrawnOnlyOnceWhateverPlayMakesOfIt) {
  const Post post({"tables.rules.fright={table: agents, if: tick == 2, do: bravery = -1}"});
  post.step(5);
  post.load(post.save());
  post.step(5);
  EXPECT_EQ(post.cell("bravery"), -1);
}

TEST(Utility, AChoiceSurvivesASave) {
  const Post post;
  post.shot(60);
  post.step(10);
  const Post restored;
  restored.load(post.save());
  EXPECT_EQ(restored.doing(), "Look");
  post.step(50);
  restored.step(50);
  EXPECT_EQ(restored.hash(), post.hash());
}

TEST(Utility, WhatWasDoneIsNotDoneAgainBecauseAPatchRenamedIt) {
  const std::vector<std::string> once{"plugins.utility.behaviours.Guard.activities.Nap.again=1h"};
  const tumult::testing::Stage first(Options{.text = scenario, .settings = once});
  first.spawn("agents", R"({"tree":"Guard","facing":[1,0],"bravery":0.5,"sleep":100})");
  first.step(110);
  first.call("senses.emit", R"({"stimulus":"Shot","at":[60,0]})");
  first.set("agents", "sleep", Id::none, 0.0F);
  first.step(40);
  first.set("agents", "sleep", Id::none, 100.0F);
  ASSERT_EQ(first.get<float>("agents", "looks"), 1);

  std::string text = scenario;
  for (const auto& [old, with] : {std::pair{"Shot", "Bang"}, std::pair{"Nap", "Doze"}}) {
    for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old))
      text.replace(at, std::strlen(old), with);
  }
  tumult::testing::Stage patched(Options{.text = text + "renamed: {names: {Shot: Bang, Nap: Doze}}",
                                         .settings = {"plugins.utility.behaviours.Guard.activities.Doze.again=1h"}});
  patched.load(first.save());
  patched.step(10);
  EXPECT_TRUE(patched.records("utility.choice").empty());
}

TEST(Utility, AThingInFocusIsNotTakenForTheAgentWithTheSameId) {
  const tumult::testing::Stage stage(R"yaml(
plugins:
  tables:
    tables:
      agents: {rows: [{name: Bystander, position: [-90,0], tree: ""}, {name: Guard, tree: M}]}
      crates: {columns: {position: vec3}, rows: [{position: [5,0]}]}
  needs: {needs: {food: {}}}
  senses: {geometry: open, sights: {Crate: {table: crates}}}
  utility: {behaviours: {G: {responses: {Crate: {Look: {gains: {food: 1}}}}}}}
  trees:
    xml: <root BTCPP_format="4"><BehaviorTree ID="M"><Utility behaviour="G"><Wait name="Look" for="9s"/></Utility></BehaviorTree></root>
)yaml");
  stage.step(2);
  const tumult::Id guard = stage.named("agents", "Guard");
  EXPECT_EQ(stage.get<tumult::Vec3>("agents", "focus_at", guard)[0], 5);
  EXPECT_EQ(stage.get<tumult::Id>("agents", "focus", guard), tumult::Id::none);
}

TEST(Utility, AScoreThatOverflowsStopsTheRunAndIsNamed) {
  const Post post({"utility.worth.food=1e38"});
  EXPECT_THAT(tumult::testing::refusal([&] { post.step(); }), HasSubstr("the score of `Eat`"));
}

TEST(Utility, AnOptionThatFaultsIsClosedOnlyToThatAgent) {
  const World world(
      {.text = scenario,
       .settings = {"plugins.utility.behaviours.Guard.activities.Eat.gains={food: 40, sleep: 1 / looks}"}});
  for (const char* looks : {"0", "1"}) {
    world.call("world.spawn", join(R"({"table":"agents","values":{"tree":"Guard","food":90,"looks":)", looks, "}}"));
  }
  world.step(3);
  const Read<Symbol> responses = world.column<Symbol>("agents", "response");
  EXPECT_EQ(world.text(responses[0]), "Work");
  EXPECT_EQ(world.text(responses[1]), "Eat");
}

// A choice hides the parts of a condition, so the second guard recalls every thief whenever it weighs.
TEST(Utility, BeliefsThatNoResponseIsOpenToAreSkippedWithoutChangingAnyChoice) {
  const auto responses = [](const char* look, const char* run) {
    return join("utility.behaviours.Guard.responses.Thief={Look: {gains: {respect: 100 - distance}, again: 1s, if: '",
                look, "'}, Run: {gains: {safety: 40}, again: 2s, if: '", run, "'}}");
  };
  Post skipping({responses("visible and works", "distance < 20 and 1 / distance > 0 and sleep > 50 and food < 50")});
  Post thorough({responses("visible ? works : false", "distance < 20 ? sleep > 50 and food < 50 : false")});
  for (const int metres : {10, 30}) {
    skipping.thief(metres);
    thorough.thief(metres);
  }
  std::mt19937 random(7);
  std::set<std::string> done;
  for (int change = 0; change < 200; ++change) {
    const std::uint32_t bits = random();
    for (const Post* post : {&skipping, &thorough}) {
      post->set("agents", "works", post->guard, (bits & 3U) == 0);
      post->feel("sleep", (bits & 4U) != 0 ? 60 : 0);
      post->feel("food", (bits & 8U) != 0 ? 60 : 0);
      post->step(1 + (bits >> 4U) % 8);
    }
    ASSERT_EQ(skipping.doing(), thorough.doing()) << change;
    done.insert(skipping.doing());
  }
  EXPECT_EQ(skipping.choices(), thorough.choices());
  EXPECT_TRUE(done.contains("Look") && done.contains("Run") && done.size() > 2);
}

TEST(Utility, APartOfAConditionThatAnEarlierPartRulesOutDoesNotFault) {
  const Post post({"utility.behaviours.Guard.responses.Thief.Look.if=distance < 5 and 1 / looks > 0"});
  post.thief(10);
  post.step(10);
  EXPECT_EQ(post.doing(), "Work");
}

TEST(Utility, ANewRowsValueMayNotReadATraitThatIsYetToBeDrawn) {
  const auto errors = [](const char* row) {
    return tumult::testing::refusal([&] { Post({join("tables.tables.agents.rows=[{", row, "}]")}).step(); });
  };
  EXPECT_THAT(errors("looks: bravery * 10"), HasSubstr("`bravery` is not drawn until"));
  EXPECT_EQ(errors("bravery: 'random(0.3, 0.7)', looks: bravery * 10"), "");
}

TEST(Utility, AnInnerNodeThatIsHaltedLeavesTheOuterOnesResponse) {
  const tumult::testing::Stage stage(R"(
plugins:
  needs: {needs: {food: {}, fun: {}}}
  utility:
    behaviours:
      Outer: {activities: {Eat: {gains: {food: 10}}, Run: {gains: {fun: "time >= 2 ? 50 : 0"}}}}
      Inner: {activities: {Hay: {gains: {food: 1}}}}
  tables: {tables: {agents: {rows: [{tree: Deer}]}}}
  trees:
    xml: >
      <root BTCPP_format="4"><BehaviorTree ID="Deer"><Utility behaviour="Outer">
        <Utility name="Eat" behaviour="Inner"><Wait name="Hay" for="20s"/></Utility><Wait name="Run" for="20s"/>
      </Utility></BehaviorTree></root>)");
  stage.step(3);
  EXPECT_EQ(stage.text(stage.column<Symbol>("agents", "response").read()[0]), "Run");
}

TEST(Utility, ATraitIsNotComparedWithANumberThatItCannotReach) {
  const support::Scratch folder;
  const support::Ran ran = support::run_tumult({"check", "--strict", folder.write("s.yaml", scenario), "--set",
                                                "plugins.utility.behaviours.Guard.activities.Eat.if=bravery > 70"});
  EXPECT_THAT(ran.out + ran.errors, HasSubstr("bravery"));
}

TEST(Utility, MistakesInContentAreNamed) {
  const auto errors = [](const std::string& setting) {
    return tumult::testing::refusal([&] { return Post({"utility.behaviours.Guard." + setting}); });
  };
  EXPECT_THAT(errors("activities.Eat.gains={fodo: 1}"), HasSubstr("food"));
  EXPECT_THAT(errors("activities.Naap={gains: {food: 1}}"), HasSubstr("Nap"));
  EXPECT_THAT(errors("responses.Shto={}"), HasSubstr("Shot"));
  EXPECT_THAT(errors("activities.Eat.scale=amount"), HasSubstr("amount"));
  EXPECT_THAT(errors("activities.Eat.if=response == 'Naap'"), HasSubstr("`Nap`"));
  EXPECT_THAT(errors("activities.Eat.if=behaviour == 'Gaurd'"), HasSubstr("`Guard`"));
  EXPECT_THAT(errors("activities.Eat.if=focus_kind == 'Shto'"), HasSubstr("`Shot`"));
  EXPECT_THAT(errors("activities.Eat.scale=bravrey"), HasSubstr("`bravery`"));
  EXPECT_THAT(errors("activities.Ignore={}"), HasSubstr("`Ignore` is a response"));
}

}  // namespace
}  // namespace utility_test
