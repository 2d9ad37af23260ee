// The captain's answers make a profile, which changes what he is offered and what the director sends.
#include "voyage.hpp"

namespace directed {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::vector<std::string> offers(const Voyage& voyage) {
  const tumult::Document look = voyage.call("packages.look", R"({"profile": "captain", "package": "business"})");
  std::vector<std::string> names;
  for (const tumult::Value offer : look["offers"]) names.emplace_back(offer["option"].text());
  return names;
}

void choose(const Voyage& voyage, const std::string& option) {
  voyage.call("packages.choose", join(R"({"profile": "captain", "package": "business", "option": ")", option, R"("})"));
}

TEST(Port, OneDealChangesTheShipAndTheNextOffers) {
  const Voyage stern;
  EXPECT_THAT(offers(stern), ElementsAre("Lanterns", "Hammocks", "ShortCut"));
  choose(stern, "Lanterns");
  EXPECT_THAT(offers(stern), ElementsAre("Marine", "Irons", "Drill"));

  const Voyage kind;
  choose(kind, "Hammocks");
  EXPECT_THAT(offers(kind), ElementsAre("Hammocks", "Fiddler", "Gurney"));
  EXPECT_EQ(kind.get<double>("fittings", "beds"), 2);
  EXPECT_EQ(kind.get<double>("ship", "money"), 940);
}

TEST(Port, ThereAreTwoDealsInAPortAndNoneAtSea) {
  const Voyage dealer;
  choose(dealer, "Lanterns");
  choose(dealer, "Marine");
  EXPECT_THAT(offers(dealer), IsEmpty());

  const Voyage hasty;
  hasty.put_to_sea();
  EXPECT_THAT(offers(hasty), IsEmpty());
}

TEST(Captains, TheDirectorSendsEachMoreOfHisOwnSortOfTroubleWhenItHeedsHisProfile) {
  const auto own_sort = [](const std::string& lean) {
    const auto stern = means({tastes("discipline"), "plugins.memes.lean=" + lean}, 5);
    const auto bold = means({tastes("daring"), "plugins.memes.lean=" + lean}, 5);
    return (stern.at("casks") + bold.at("storms")) / (stern.at("events") + bold.at("events"));
  };
  EXPECT_GT(own_sort("8"), own_sort("1") + 0.03);
}

TEST(Captains, WithDifferentTastesGetDifferentVoyages) {
  const auto stern = means({tastes("discipline")});
  const auto bold = means({tastes("daring")});
  EXPECT_GT(stern.at("blows"), 1.5 * bold.at("blows"));
  EXPECT_GT(bold.at("storms"), 1.5 * stern.at("storms"));
  EXPECT_GT(bold.at("profit"), 1.5 * stern.at("profit"));
}

}  // namespace
}  // namespace directed
