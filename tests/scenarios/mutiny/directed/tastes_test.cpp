// The captain's answers make a profile, which changes what he is offered.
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

}  // namespace
}  // namespace directed
