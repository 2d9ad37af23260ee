// What profiles learn from choices.
#include <gmock/gmock.h>

#include <map>
#include <random>
#include <tumult/testing.hpp>

#include "support/scratch.hpp"

namespace {

using ::testing::HasSubstr;
using tumult::Document;
using tumult::join;
using tumult::testing::errors_of;
using tumult::testing::refusal;
using tumult::testing::Stage;

std::string armoury(const std::string& settings = "", const std::string& plugins = "") {
  return join(R"(
tick: 1s
plugins:
  memes:
    profiles: [ann, bo]
    things:
      cannon: {fire: 4, heavy: 4, casey: 2, light: -2}
      casey: {cannon: 1, tinkering: 4}
      dagger: {light: 4, heavy: -2}
      torch: {fire: 4, light: 1}
    )",
              settings, "\n  ", plugins);
}

void choose(const Stage& stage, const std::string& choice, const std::string& more = "") {
  stage.call("memes.choose", join(R"({"profile":"ann","choice":")", choice, "\"", more, "}"));
}

Document profile(const Stage& stage, const std::string& name = "ann") {
  return stage.call("memes.profile", join(R"({"profile":")", name, "\"}"));
}

std::string json(tumult::Value value) { return tumult::Json().value(value).text(); }

TEST(Learning, AChoiceSpreadsThroughNestedFilesAndNotRoundACycle) {
  const Stage stage(armoury());
  choose(stage, "Cannon");
  EXPECT_EQ(json(profile(stage)), R"({"cannon":4,"fire":4,"heavy":4,"casey":2,"light":-2,"tinkering":1})");
  EXPECT_EQ(profile(stage, "bo").size(), 0U);
}

TEST(Learning, ANestedFileStrongerThanTheFirstIsScaledByItsOwnStrongestLine) {
  const Stage stage(
      "plugins: {memes: {profiles: [ann], things: {cannon: {fire: 4, casey: 2}, casey: {tinkering: 8, tea: 4}}}}");
  choose(stage, "cannon");
  const Document likings = profile(stage);
  EXPECT_EQ(likings["tinkering"].number(), 1);
  EXPECT_EQ(likings["tea"].number(), 0.5);
}

TEST(Learning, ADenialLowersGivesAndIsNotCounted) {
  const Stage stage(armoury());
  choose(stage, "dagger", R"(,"weight":-0.5,"gives":{"casey":1})");
  EXPECT_EQ(json(profile(stage)), R"({"dagger":-2,"light":-2,"heavy":1,"casey":1})");
  EXPECT_EQ(stage.call("memes.explain", R"({"profile":"ann","meme":"dagger"})")["chosen"].number(), 0);
}

TEST(Learning, AForcedMoveAndWhatAllOptionsShareTeachNothing) {
  const Stage stage(armoury());
  choose(stage, "cannon", R"(,"offered":["cannon"])");
  EXPECT_EQ(profile(stage).size(), 0U);
  choose(stage, "cannon", R"(,"offered":["torch","cannon"])");
  const Document likings = profile(stage);
  EXPECT_EQ(likings["fire"].number(), 0);
  EXPECT_EQ(likings["heavy"].number(), 2);
  EXPECT_EQ(likings["torch"].number(), -2);
}

TEST(Learning, AnInterestFadesUnlessFed) {
  const Stage stage(armoury("half_life: 2"));
  for (const char* choice : {"cannon", "dagger", "dagger"}) choose(stage, choice);
  EXPECT_NEAR(profile(stage)["fire"].number(), 2, 1e-9);
}

TEST(Learning, NoMemeCountsForMoreThanItsShareButEachIsLikedAsItWasLearned) {
  const Stage stage(armoury("cap: 0.25", "expressions: {}"));
  choose(stage, "cannon", R"(,"gives":{"fire":500,"heavy":90})");
  const auto capped = [&](std::string_view meme) {
    return stage.call("memes.explain", join(R"({"profile":"ann","meme":")", meme, "\"}"))["capped"].number();
  };
  const Document likings = profile(stage);
  double total = 0;
  for (const tumult::Value liking : likings) total += std::max(capped(liking.key()), 0.0);
  EXPECT_NEAR(capped("fire") / total, 0.25, 1e-9);
  EXPECT_EQ(capped("casey"), 2);
  EXPECT_EQ(likings["fire"].number(), 504);
  EXPECT_EQ(stage.call("expressions.evaluate", R"j({"expression":"liking('ann', 'fire')"})j").number(), 504);
}

TEST(Learning, ANewHalfLifeLeavesThePastAsItWas) {
  for (const auto& [before, after, factor] :
       {std::tuple("half_life: 2", "", 1.0), {"", "half_life: 1", 0.5}, {"half_life: 9", "half_life: 1", 0.5}}) {
    const Stage old(armoury(before));
    for (const char* thing : {"torch", "dagger", "dagger", "dagger"}) choose(old, thing);
    const double fire = profile(old)["fire"].number();
    const Stage patched(armoury(after));
    patched.load(std::string(old.save()));
    EXPECT_NEAR(profile(patched)["fire"].number(), fire, 1e-9) << before;
    choose(patched, "dagger");
    EXPECT_NEAR(profile(patched)["fire"].number(), fire * factor, 1e-9) << before;
  }
}

TEST(Learning, TheCausesOfALikingAddUpToItAcrossSaves) {
  const Stage stage(armoury("half_life: 7"));
  const std::array<const char*, 4> things{"cannon", "casey", "dagger", "torch"};
  std::mt19937 random(1);
  for (int turn = 0; turn < 60; ++turn) {
    const char* const choice = things[random() % 4];
    choose(stage, choice, join(R"(,"offered":[")", things[random() % 4], "\"]"));
    if (turn % 10 == 0) stage.load(std::string(stage.save()));
  }
  const Document why = stage.call("memes.explain", R"({"profile":"ann","meme":"heavy"})");
  double sum = 0;
  for (const tumult::Value cause : why["causes"]) sum += cause.number();
  EXPECT_GT(why["causes"].size(), 1U);
  EXPECT_NEAR(sum, why["liking"].number(), 1e-9);
}

TEST(Profiles, AnEditIsOneProfilesOwnAndAPatchStillReachesIt) {
  const Stage old(armoury());
  old.call("memes.edit", R"({"profile":"ann","thing":"torch","meme":"fire","value":0})");
  const Stage patched(tumult::Options{.text = armoury(), .settings = {"plugins.memes.things.torch.smoke=3"}});
  patched.load(old.save());
  EXPECT_EQ(json(patched.call("memes.thing", R"({"profile":"ann","thing":"torch"})")),
            R"({"torch":3,"light":1,"smoke":3})");
  EXPECT_EQ(patched.call("memes.thing", R"({"profile":"bo","thing":"torch"})")["fire"].number(), 4);
}

std::string forge(const std::string& memes, const std::string& renamed = "", const std::string& profiles = "ann") {
  return join("renamed: {names: {", renamed, "}}\nplugins: {memes: {profiles: [", profiles, "], things: {cannon: {",
              memes, "}}}}");
}

TEST(Patches, ALikingFollowsARenameInAnyLetterCase) {
  const Stage old(forge("fire: 4, smoke: 1"));
  choose(old, "cannon");
  const auto likings_after = [&](const std::string& memes, const std::string& renamed) {
    const Stage now(forge(memes, renamed));
    now.load(old.save());
    return json(profile(now));
  };
  EXPECT_EQ(likings_after("Flame: 4, smoke: 1", "fire: Flame"), R"({"cannon":4,"flame":4,"smoke":1})");
  EXPECT_EQ(likings_after("flame: 4, smoke: 1", "FIRE: flame"), R"({"cannon":4,"flame":4,"smoke":1})");
  EXPECT_EQ(likings_after("smoke: 1", "Fire: Smoke"), R"({"smoke":5,"cannon":4})");
  EXPECT_EQ(likings_after("fire: 4, smoke: 1", "Fire: Hearth"), R"({"cannon":4,"fire":4,"smoke":1})");
}

TEST(Patches, ProfilesAreAddedRemovedAndRenamedAndKeepTheirLikings) {
  const Stage old(forge("fire: 4", "", "bo, ann"));
  choose(old, "cannon");
  old.call("memes.new_profile", R"({"profile": "guest"})");
  const Stage now(forge("fire: 4", "ann: anna", "cy, anna"));
  now.load(old.save());
  EXPECT_EQ(now.table("profiles").rows(), 3);
  EXPECT_EQ(profile(now, "anna")["fire"].number(), 4);
  EXPECT_EQ(profile(now, "cy").size() + profile(now, "guest").size(), 0U);
}

TEST(Profiles, TheirRecordsGoOnGivingALikingThatOthersHaveOvertaken) {
  for (const int rivals : {30, 200}) {
    std::string memes = "smoke: 1";
    for (int rival = 0; rival < rivals; ++rival) memes += join(", m", std::to_string(rival), ": 2");
    Stage stage(forge(memes));
    choose(stage, "cannon");
    const tumult::Value likings = stage.records("memes.change").back()["likings"];
    EXPECT_EQ(likings.size(), std::min(rivals + 2, 128));
    EXPECT_EQ(likings["smoke"].number(), rivals < 128 ? 1 : 0);
  }
}

TEST(Profiles, AChoiceLeavesTheIndexesAsTheyAre) {
  const Stage stage(armoury());
  const auto changes = [&] {
    return stage.column<tumult::Symbol>("meme_likings", "meme").changes() +
           stage.column<tumult::Id>("meme_causes", "owner").changes() +
           stage.column<tumult::Symbol>("profiles", "name").changes();
  };
  choose(stage, "cannon");
  const std::uint64_t before = changes();
  choose(stage, "cannon");
  EXPECT_EQ(changes(), before);
}

TEST(Profiles, ARefusedChoiceChangesNothing) {
  const Stage stage(armoury());
  const std::string before = stage.hash();
  EXPECT_THAT(refusal([&] { choose(stage, "cannon", R"(,"offered":["dager"])"); }), HasSubstr("dagger"));
  EXPECT_THAT(refusal([&] { stage.call("memes.new_profile", R"({"profile":"ann"})"); }), HasSubstr("already"));
  EXPECT_EQ(stage.hash(), before);
}

TEST(Files, AreReadAsPeopleSaveThemAndFaultsHaveTheirLine) {
  const support::Scratch folder;
  const std::string scenario = join("plugins: {memes: {profiles: [ann], folder: ", folder.path(), "}}");
  folder.write("ÉPÉE.Meme", "\xEF\xBB\xBF# a sword\r\n\r\n  Ловкость\t+2.5 # quick\r\n");
  const Stage stage(scenario);
  choose(stage, "épée");
  EXPECT_EQ(json(profile(stage)), R"({"épée":2.5,"ловкость":2.5})");
  for (const char* line : {"fire 0,5", "fire", "fire nan", "fire 1e9", "ice 2"}) {
    folder.write("bad.meme", join("ice 1\n", line));
    EXPECT_THAT(errors_of(scenario), HasSubstr("bad.meme:2:1")) << line;
  }
}

TEST(Files, MayBeWrittenWithColons) {
  const support::Scratch folder;
  folder.write("cannon.meme", "fire: 2\nheavy:1.5\nlight = -1\nside:red 0.5\n");
  const Stage stage(join("plugins: {memes: {profiles: [ann], folder: ", folder.path(), "}}"));
  choose(stage, "cannon");
  EXPECT_EQ(json(profile(stage)), R"({"cannon":2,"fire":2,"heavy":1.5,"light":-1,"side:red":0.5})");
}

TEST(Names, OfMemesAndProfilesAreChecked) {
  EXPECT_EQ(Stage(armoury()).warnings(), "");
  EXPECT_THAT(Stage(armoury("  maul: {haevy: 1}")).warnings(), HasSubstr("`heavy`"));
  EXPECT_THAT(Stage(armoury("", "tables: {outcomes: {n: \"liking('anne', 'fire')\"}}")).warnings(), HasSubstr("`ann`"));
  EXPECT_THAT(errors_of("plugins: {memes: {profiles: [ann, ann]}}"), HasSubstr("1:35: error: each profile needs"));
}

TEST(Files, AVocabularyCatchesAMisspeltMeme) {
  EXPECT_THAT(errors_of(armoury("vocabulary: [fire, heavy, lite, tinkering]")), HasSubstr("light"));
}

TEST(Influence, ExpressionsReadLikingsAndCounts) {
  const Stage stage(armoury("", "tables: {outcomes: {n: \"liking('ann', 'Fire') + sum(profiles, chosen('torch'))\"}}"));
  choose(stage, "torch");
  EXPECT_EQ(stage.outcomes()["n"].number(), 5);
}

TEST(Influence, TheDirectorLeansTowardWhatIsLikedButKeepsToItsGoal) {
  Stage stage(armoury(
      "",
      R"(director: {first_decision: 0s, every: 1s, gap: 1s, learn: false, policy: greedy, pick_from: 3, metrics: {Danger: {from: host}}}
  story: {beats: {Fight: {goal: {Danger: 50}, lasts: 1d}}, stories: {Only: [Fight]}}
  events:
    Blaze: {chaos: {Danger: 10}, memes: fire}
    Knives: {chaos: {Danger: 10}, memes: {light: 1}}
    Campfire: {chaos: {Danger: -10}, memes: [fire]})"));
  choose(stage, "cannon");
  for (int tick = 0; tick < 300; ++tick) {
    stage.call("director.measure", R"({"chaos":{"Danger":0}})");
    stage.step();
  }
  std::map<std::string_view, int> starts;
  for (const tumult::Value start : stage.records("event.start")) ++starts[start["event"].text()];
  EXPECT_GT(starts["Blaze"], 4 * starts["Knives"] + 4);
  EXPECT_EQ(starts["Campfire"], 0);
}

}  // namespace
