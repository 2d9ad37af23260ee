// Packages, mostly through the Machine City's.
#include <gmock/gmock.h>

#include <set>
#include <tumult/testing.hpp>

#include "support/scratch.hpp"

namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using tumult::Document;
using tumult::join;
using tumult::testing::errors_of;
using tumult::testing::refusal;
using tumult::testing::Stage;

/// A world with the one profile `ann`.
struct Game : Stage {
  using Stage::Stage;

  Document ask(const std::string& verb, const std::string& package, const std::string& more = "") const {
    return call("packages." + verb, join(R"({"profile":"ann","package":")", package, "\"", more, "}"));
  }
  Document choose(const std::string& package, const std::string& option) const {
    return ask("choose", package, join(R"(,"option":")", option, "\""));
  }
  void favour(const std::string& thing) const {
    call("memes.choose", join(R"({"profile":"ann","choice":")", thing, "\"}"));
  }
  std::vector<std::string> offers(const std::string& package) const {
    const Document route = ask("look", package);
    std::vector<std::string> names;
    for (const tumult::Value offer : route["offers"]) names.emplace_back(offer["option"].text());
    return names;
  }
  std::string portrait(const std::string& mood) const {
    return std::string(ask("look", "portrait", join(R"(,"with":{"mood":")", mood, "\"}"))["value"].text());
  }
};

tumult::Options city(std::vector<std::string> settings = {"plugins.packages.players=null"}) {
  settings.insert(settings.end(), {"plugins.memes.profiles=[ann]", "plugins.packages.variables.scrap=500"});
  return {.scenario = "machine-city/campaign", .settings = std::move(settings)};
}

std::string small(const std::string& packages, const std::string& plugins = "") {
  return join("plugins:\n  memes: {profiles: [ann], things: {sword: {melee: 4}, axe: {melee: 3}}}\n",
              "  packages: {variables: {next: a, gold: 0}, packages: ", packages, "}\n  ", plugins);
}

TEST(MachineCity, CaseyOffersFirstWhatSuitsThePlayer) {
  const Game sneak(city());
  sneak.favour("marlow");
  EXPECT_EQ(sneak.offers("science").at(0), "NeedleGun");
  const Game bruiser(city());
  bruiser.favour("brick");
  EXPECT_EQ(bruiser.offers("science").at(0), "SteamFist");
}

TEST(MachineCity, LikingCaseyDoesNotUnlockTheSuperHeavyCannon) {
  const Game game(city());
  for (int time = 0; time < 20; ++time) game.favour("casey");
  EXPECT_THAT(tumult::Json().value(game.ask("explain", "science")).text(),
              HasSubstr(R"("SuperHeavyCannon","refused":"it needs chosen('plasmacannon') to be at least 1")"));
  EXPECT_THAT(refusal([&] { game.choose("science", "SuperHeavyCannon"); }), HasSubstr("not on offer"));
  game.favour("plasmacannon");
  game.favour("heavyweapons");
  EXPECT_THAT(game.offers("science"), Contains("SuperHeavyCannon"));
}

TEST(MachineCity, LookingChangesNothingAndChoosingActsOnce) {
  const Game game(city());
  const std::string before = game.hash();
  EXPECT_THAT(game.offers("science"), ElementsAre("PlasmaCannon", "NeedleGun", "SteamFist"));
  game.ask("run", "science");
  EXPECT_EQ(game.hash(), before);
  game.choose("science", "PlasmaCannon");
  EXPECT_EQ(game.get<double>("profiles", "scrap"), 480);
  EXPECT_THAT(game.offers("science"), Not(Contains("PlasmaCannon")));
}

TEST(MachineCity, HiringFinkleReroutesScienceAndCompany) {
  const Game game(city());
  game.choose("social", "MockHerWork");
  game.choose("social", "HireFinkle");
  EXPECT_EQ(game.ask("look", "social")["package"].text(), "finklesocial");
  EXPECT_EQ(game.ask("run", "science")["taken"].at(1)["id"].text(), "finklesci.AcidSprayer");
}

TEST(MachineCity, TheChickenCostumeChangesPicturesAndNothingElse) {
  const Game game(city());
  game.choose("social", "HelpInTheShop");
  game.choose("social", "HelpInTheShop");
  EXPECT_EQ(game.portrait("happy"), "casey_happy.png");
  game.choose("social", "WinTheBet");
  EXPECT_EQ(game.portrait("happy"), "casey_chicken_happy.png");
  EXPECT_EQ(game.portrait("puzzled"), "casey_chicken.png");
  EXPECT_EQ(game.ask("look", "science")["package"].text(), "caseysci");
  EXPECT_EQ(game.ask("look", "social")["package"].text(), "caseysocial");
}

TEST(MachineCity, WhoeverIsWithYouCommentsWithoutRepeating) {
  Game game(city());
  game.choose("tavern", "TakeBrick");
  std::vector<std::string> said(30);
  for (std::string& line : said) line = game.ask("run", "banter")["taken"].at(1)["id"].text();
  EXPECT_EQ(std::adjacent_find(said.begin(), said.end()), said.end());
  EXPECT_THAT(std::set(said.begin(), said.end()),
              ElementsAre("banter_brick.Door", "banter_brick.Lunch", "banter_brick.Stairs"));
  EXPECT_EQ(game.call("packages.lines")[said.front()].text(), game.records("packages.line").at(1)["text"].text());
}

TEST(MachineCity, ALineNamesWhoIsWithYouAndEachFriendshipIsItsOwn) {
  const Game game(city());
  game.choose("tavern", "TakeMarlow");
  for (int walk = 0; walk < 6; ++walk) {
    EXPECT_TRUE(game.ask("run", "banter")["taken"].at(2)["text"].text().starts_with("Marlow "));
  }
  EXPECT_EQ(game.outcomes()["close_friends"].number(), 1);
  EXPECT_THAT(game.offers("social"), Not(Contains("WinTheBet")));
  game.choose("tavern", "GoAlone");
  EXPECT_EQ(game.ask("run", "banter")["taken"].size(), 2U);
}

std::string armoury(const std::string& players) {
  return join("plugins:\n  memes: {profiles: [ann], things: {sword: {melee: 4}, bow: {ranged: 4}}}\n",
              "  packages: {packages: {a: {offer: 2, options: {Sword: {}, Bow: {}}}}, players: {play: [a], ", players,
              "}}");
}

TEST(SimulatedPlayers, OneWithANameAndTastesPlaysThatProfileByThem) {
  for (const auto& [taste, favourite] : {std::pair("melee", "Sword"), std::pair("Ranged", "Bow")}) {
    const tumult::testing::Stage game(armoury(join("name: ann, tastes: {", taste, ": 2}")));
    game.step(10);
    EXPECT_EQ(game.table("profiles").rows(), 1);
    const Document look = game.call("packages.look", R"({"profile": "ann", "package": "a"})");
    EXPECT_EQ(look["offers"].at(0)["option"].text(), favourite);
  }
}

TEST(SimulatedPlayers, JoinASaveFromBeforeThem) {
  const Stage old("plugins: {memes: {profiles: [ann]}}");
  for (const auto& [players, added] : {std::pair("count: 3", 3U), std::pair("name: ann", 0U)}) {
    const Stage game(armoury(players));
    game.load(old.save());
    game.step(3);
    EXPECT_EQ(game.table("profiles").rows(), 1 + added);
    EXPECT_EQ(game.table("simulated_players").rows(), std::max(added, 1U));
  }
}

TEST(Patches, WhatWasTakenOnceStaysTakenWhenItsPackageAndItsOptionAreRenamed) {
  const Game old(
      small("{a: {offer: 2, options: {Gift: {once: true}, Leave: {}}}, top: {options: {On: {call: =next}}}}"));
  old.choose("top", "Gift");
  const Game now(tumult::Options{
      .text =
          small("{shop: {offer: 2, options: {Present: {once: true}, Leave: {}}}, top: {options: {On: {call: =next}}}}"),
      .settings = {"renamed={names: {A: Shop, Gift: Present}}", "plugins.packages.variables.next=top"}});
  now.load(old.save());
  EXPECT_THAT(now.offers("shop"), ElementsAre("Leave"));
}

TEST(SimulatedPlayers, AnUnknownTasteOrOneNameForSeveralIsRefused) {
  EXPECT_THAT(tumult::testing::errors_of(armoury("tastes: {mele: 2}")), HasSubstr("`melee`"));
  EXPECT_THAT(tumult::testing::errors_of(armoury("name: ann, count: 2")), HasSubstr("for one player"));
}

TEST(Calls, ARunawayNamesItsChainAndLeavesNoTrace) {
  const Game game(small("{a: {options: {On: {do: gold += 1, call: b}}}, b: {options: {Back: {call: =next}}}}"));
  const std::string before = game.hash();
  EXPECT_THAT(refusal([&] { game.ask("run", "a"); }), HasSubstr("a -> b -> a"));
  EXPECT_EQ(game.hash(), before);
}

TEST(Calls, ARunawaySpoilsOnlyThatSimulatedPlayersTurn) {
  const tumult::World world(
      {.text = small(R"({a: {options: {On: {do: gold += 1, call: "=name == 'player 1' ? 'a' : 'b'"}}},
      b: {options: {Stop: {}}}}, players: {count: 2, play: [a]})")});
  world.step(3);
  const auto gold = world.column<double>("profiles", "gold").all();
  EXPECT_THAT(std::vector(gold.begin(), gold.end()), ElementsAre(0, 0, 3));
}

TEST(Calls, ARunawayLeavesOnlyThatSimulatedPlayerOutOfTheOutcomes) {
  const tumult::World world({.text = small(R"({a: {options: {On: {call: "=name == 'player 1' ? 'a' : 'b'"}}},
      b: {offer: 2, options: {Sword: {}, Axe: {}}}}, players: {count: 2, play: [a]})")});
  world.step(3);
  const Document outcomes = world.call("outcomes");
  EXPECT_EQ(outcomes["top_offer"].number(), 1);
  EXPECT_EQ(outcomes["top_offer_fixed"].number(), 1);
}

TEST(Calls, AFaultHalfwayTakesBackWhatWasLearnedAndSpent) {
  const Game game(small(R"({a: {offer: 2, options: {Sword: {do: gold += 1, call: b}, Axe: {}}},
      b: {options: {Share: {gives: {melee: 1}, do: gold = 1 + 0 / (gold - 2)}}}})"));
  game.choose("a", "Sword");
  const std::string before = game.hash();
  EXPECT_THAT(refusal([&] { game.choose("a", "Sword"); }), HasSubstr("zero"));
  EXPECT_EQ(game.hash(), before);
}

TEST(Calls, AChoiceLeadsToAnOfferThatSeesItsEffects) {
  const Game game(small(
      "{a: {offer: 2, options: {Work: {do: gold += 5, call: b}}}, b: {offer: 2, options: {Sword: {if: gold >= 5}}}}"));
  EXPECT_EQ(game.choose("a", "Work")["offers"].at(0)["option"].text(), "Sword");
}

TEST(Calls, TwoPackagesCannotSpendTheSameCoins) {
  const Game game(small(R"({a: {options: {Shop: {set: {gold: 10}}}}, both: {options: {Go: {call: [b, c]}}},
      b: {options: {Hat: {if: gold >= 10, do: gold -= 10}}},
      c: {pick: first, options: {Cape: {if: gold >= 10, do: gold -= 10, call: a, return: cape}, Broke: {return: sorry}}}})"));
  game.ask("run", "a");
  const Document route = game.ask("run", "both");
  EXPECT_EQ(game.get<double>("profiles", "gold"), 0);
  EXPECT_EQ(route["taken"].size(), 3U);
  EXPECT_EQ(route["taken"].at(2)["option"].text(), "Broke");
  EXPECT_EQ(route["value"].text(), "sorry");
}

TEST(Calls, ASecondDrawFromOnePackageKnowsOfTheFirst) {
  const Game game(
      small(R"({chest: {options: {Open: {call: [loot, loot]}}}, loot: {options: {Charm: {once: true}, Bun: {}}},
      chat: {options: {Talk: {call: [bark, bark, bark]}}}, bark: {pick: varied, options: {A: {}, B: {}, C: {}}}})"));
  const Document loot = game.ask("run", "chest");
  EXPECT_EQ(loot["taken"].at(1)["option"].text(), "Charm");
  EXPECT_EQ(loot["taken"].at(2)["option"].text(), "Bun");
  std::string said = " ";
  for (int round = 0; round < 10; ++round) {
    const Document chat = game.ask("run", "chat");
    for (std::size_t step = 1; step <= 3; ++step) said += chat["taken"].at(step)["option"].text();
    EXPECT_EQ(std::set(said.end() - 3, said.end()).size(), 3U) << said;
  }
  EXPECT_EQ(std::ranges::adjacent_find(said), said.end()) << said;
}

TEST(Calls, AVariableSetOnARouteSteersTheNextOne) {
  const Game game(small(R"({a: {options: {Meet: {set: {gold: 1}, call: b}}},
      b: {pick: first, options: {Hello: {if: gold == 0}, Again: {}}}})"));
  EXPECT_EQ(game.ask("run", "a")["taken"].at(1)["option"].text(), "Hello");
  EXPECT_EQ(game.ask("run", "a")["taken"].at(1)["option"].text(), "Again");
}

TEST(Offers, StayAsShownAndAreDrawnAgainAfterAChoice) {
  for (const char* package :
       {"offer: 3, options: {X: {if: chance(0.5)}, Y: {if: chance(0.5)}, Z: {bonus: random() - 0.5}}",
        "offer: 2, pick: varied, options: {X: {}, Y: {}, Z: {}, W: {}}"}) {
    const Game game(small(join("{a: {", package, "}, b: {options: {Bark: {if: chance(0.5)}}}}")));
    std::set<std::vector<std::string>> seen;
    for (int round = 0; round < 20; ++round) {
      const std::vector<std::string> shown = game.offers("a");
      game.step(3);
      game.ask("run", "b");
      EXPECT_EQ(game.offers("a"), shown);
      game.choose("a", shown.front());
      seen.insert(shown);
    }
    EXPECT_GT(seen.size(), 3U) << package;
  }
}

TEST(Offers, APromptHasTheCommandForEachChoice) {
  const Game game(small(R"({a: {options: {Ask: {text: 'Will you work?', call: b}}},
      b: {offer: 2, options: {Work: {text: Earn five, once: true, do: gold += 5}}}})"));
  const Document prompt = game.ask("waiting", "a");
  EXPECT_EQ(prompt["text"].text(), "Will you work?");
  const tumult::Value choice = prompt["choices"].at(0);
  EXPECT_EQ(choice["label"].text(), "Earn five");
  game.call(std::string(choice["command"].text()), tumult::Json().value(choice["with"]).text());
  EXPECT_EQ(game.get<double>("profiles", "gold"), 5);
  EXPECT_EQ(game.ask("waiting", "a").size(), 0U);
}

TEST(Offers, APackageThatPickedNothingTriesAgain) {
  const Game game(small("{a: {options: {Bark: {if: chance(0.25), do: gold += 1}}}}"));
  for (int run = 0; run < 200; ++run) game.ask("run", "a");
  EXPECT_NEAR(game.get<double>("profiles", "gold"), 50, 20);
}

TEST(Picks, ADrawByLikingFavoursWhatIsLikedAndDoesNotRepeatItself) {
  const Game game(small(R"({a: {pick: liked, options: {A: {memes: melee}, B: {memes: melee}, C: {memes: melee},
      D: {memes: {melee: -1}}, E: {memes: {melee: -1}}, F: {memes: {melee: -1}}, G: {if: gold > 0, memes: melee}}}})"));
  game.favour("sword");
  std::string said;
  for (int line = 0; line < 240; ++line) {
    const std::string shown(game.ask("look", "a")["taken"].at(0)["option"].text());
    ASSERT_EQ(game.ask("run", "a")["taken"].at(0)["option"].text(), shown);
    EXPECT_EQ(said.find(shown, said.size() - std::min<std::size_t>(said.size(), 2)), std::string::npos) << said;
    said += shown;
  }
  const auto times = [&](char option) { return std::count(said.begin(), said.end(), option); };
  for (const char liked : {'A', 'B', 'C'}) {
    for (const char other : {'D', 'E', 'F'}) EXPECT_GT(times(liked), 2 * times(other));
  }
  EXPECT_GT(times('D') + times('E') + times('F'), 0);
  EXPECT_EQ(times('G'), 0);
}

TEST(Lines, HoldExpressionsAndReadAsALookShowedThem) {
  Game game(small(R"({a: {options: {Pay: {text: "{name} has {gold}", do: gold += 5}}}})"));
  game.ask("run", "a");
  EXPECT_EQ(game.ask("look", "a")["taken"].at(0)["text"].text(), "ann has 5");
  EXPECT_EQ(game.ask("run", "a")["taken"].at(0)["text"].text(), "ann has 5");
  const tumult::Value line = game.records("packages.line").back();
  EXPECT_EQ(line["text_id"].text(), "a.Pay");
  EXPECT_EQ(line["values"]["gold"].number(), 5);
  EXPECT_EQ(game.call("tables.texts")["a.Pay"].text(), "{name} has {gold}");
}

TEST(Checking, NamesPackagesThatCanOnlyCallEachOther) {
  const auto warnings = [](const std::string& more) {
    return Stage(small(join("{a: {options: {On: {call: b}}}, b: {options: {Back: {call: a}", more, "}}}"))).warnings();
  };
  EXPECT_THAT(warnings(""), HasSubstr("`a` can never finish: it calls `b`"));
  EXPECT_THAT(warnings(""), HasSubstr("`b` can never finish: it calls `a`"));
  EXPECT_EQ(warnings(", Stop: {if: gold > 1, bonus: 1}"), "");
}

TEST(Checking, FindsWhatIsMissingOrCanNeverBeOffered) {
  EXPECT_THAT(errors_of(small("{a: {options: {X: {memes: mele}}}}")), HasSubstr("melee"));
  EXPECT_THAT(errors_of(small("{a: {options: {X: {requires: swords}}}}")), HasSubstr("`sword`"));
  EXPECT_THAT(errors_of(small("{a: {options: {X: {call: gone}}}}")), HasSubstr("gone"));
  EXPECT_THAT(errors_of(small("{a: {options: {X: {call: =next, set: {next: gone}}}}}")), HasSubstr("gone"));
  EXPECT_THAT(errors_of(small("{a: {options: {X: {id: same}, Y: {id: same}}}}")), HasSubstr("two options"));
  for (const char* options : {"options: {Axe: {if: 1 > 2}}", "pick: first, options: {X: a line, Axe: another}",
                              "options: {Axe: {requires: sword}, Sword: {requires: axe}}"}) {
    EXPECT_THAT(Stage(small(join("{a: {", options, "}}"))).warnings(), HasSubstr("`Axe` can never be offered"));
  }
}

TEST(Checking, FollowsANameThatIsWorkedOut) {
  const auto with = [](const char* call) {
    return small(
        join("{a: {options: {X: {call: \"", call, "\", set: {next: b}}}}, b: {options: {X: a line}},",
             "a_talk: {options: {X: a line}}, b_talk: {options: {X: a line}}, a_song: {options: {X: a line}}}"));
  };
  EXPECT_EQ(Stage(with("=next .. '_talk'")).warnings(), "");
  EXPECT_THAT(Stage(with("=next .. '_song'")).warnings(), HasSubstr("no package `b_song`"));
  EXPECT_THAT(errors_of(with("=gold > 1 ? 'a_talk' : 'b_tlak'")), HasSubstr("`b_talk`"));
}

TEST(Checking, WarnsOfAnOptionThatIsNearlyNamedAfterAThing) {
  EXPECT_THAT(Stage(small("{a: {options: {Swrod: a line}}}")).warnings(), HasSubstr("did you mean `sword`?"));
  EXPECT_EQ(Stage(small("{a: {options: {Sword: a line, Leave: another}}}")).warnings(), "");
}

TEST(Checking, AFileMayEndItsLinesInAnyWay) {
  for (const char* ending : {"\n", "\r\n", "\r"}) {
    const support::Scratch folder;
    folder.write("Shop.package", join("# wares", ending, "offer: 2", ending, "options: {Bread: A loaf}", ending));
    const Game game(join("plugins: {memes: {profiles: [ann]}, packages: {folder: ", folder.path(), "}}"));
    EXPECT_THAT(game.offers("shop"), ElementsAre("Bread"));
  }
}

TEST(MemePlugins, VarietyOffersKinInPlaceOfWhatIsWornOut) {
  const auto top_offer = [](const std::string& plugins) {
    const Game game(small("{a: {offer: 1, options: {Sword: {}, Axe: {}}}}", plugins));
    for (int time = 0; time < 6; ++time) game.favour("sword");
    return game.offers("a").at(0);
  };
  EXPECT_EQ(top_offer(""), "Sword");
  EXPECT_EQ(top_offer("variety: {}"), "Axe");
}

}  // namespace
