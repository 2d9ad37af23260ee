// Guards keep their watches, and everyone acts on what they see and hear, as far as their nerve allows.
#include "voyage.hpp"

namespace directed {
namespace {

using tumult::Vec3;

constexpr Vec3 on_deck{40.5F, 6.5F, 0};
constexpr Vec3 in_quarters{6.5F, 2.5F, 0};

TEST(Shifts, TheWatchChangesAtNightAndTheNewOneTakesTheForedeck) {
  const Voyage voyage;
  voyage.advance(10);
  const Id day = voyage.named("agents", "Guard 1");
  const Id night = voyage.named("agents", "Guard 2");
  EXPECT_EQ(voyage.word(day, "activity"), "rounds");
  EXPECT_EQ(voyage.word(night, "activity"), "rest");

  voyage.call("calendar.skip", R"({"to": "dusk"})");
  for (const char* need : {"hunger", "tiredness", "bladder", "filth", "boredom"}) voyage.give("Guard", need, 0.0F);
  voyage.advance(28);
  EXPECT_EQ(voyage.word(day, "activity"), "rest");
  EXPECT_EQ(voyage.word(night, "activity"), "sentry");
  EXPECT_LT(voyage.get<Vec3>("agents", "position", day)[0], 12);
  EXPECT_GT(voyage.get<Vec3>("agents", "position", night)[0], 40);
}

TEST(Shifts, OnlyAGuardOnDutyBreaksUpAProtest) {
  const auto blows = [](const char* plan) {
    const Voyage voyage;
    voyage.step();
    voyage.give("Guard", "plan", voyage.intern(plan));
    voyage.advance(2);
    voyage.give("Guard", "position", in_quarters);
    voyage.call("world.spawn", R"({"archetype": "Prisoner",
      "values": {"tree": "", "protesting": true, "position": [8.5, 2.5, 0]}})");
    voyage.advance(10);
    return voyage.tally("blows");
  };
  EXPECT_GT(blows("DayWatch"), 0);
  EXPECT_EQ(blows("NightWatch"), 0);
}

TEST(Senses, CargoIsTakenOnlyByThoseWhoSeeIt) {
  for (const auto& [event, taken] : {std::pair("Contraband", "drinks"), std::pair("SupplyDrop", "parcels")}) {
    for (const bool sighted : {true, false}) {
      const Voyage voyage({sighted ? "plugins.senses.sight_range=12" : "plugins.senses.sight_range=0"});
      voyage.put_to_sea();
      voyage.force(event);
      voyage.advance(30);
      EXPECT_EQ(voyage.tally(taken) > 0, sighted) << event;
    }
  }
}

TEST(Senses, ThoseWhoHearThunderLeaveTheDeckAndAreHurtLess) {
  const auto injury = [](float hearing) {
    Voyage voyage;
    voyage.put_to_sea();
    voyage.give("", "hearing", hearing);
    voyage.force("Storm");
    voyage.advance(5);
    voyage.give("Prisoner", "position", on_deck);
    voyage.advance(20);
    EXPECT_EQ(voyage.tally("sheltered") > 0, hearing > 0);
    return voyage.measured("Injury");
  };
  EXPECT_LT(injury(1), 0.75 * injury(0));
}

TEST(Senses, AGuardWhoFindsACaskTipsItOverboard) {
  const Voyage voyage({"plugins.tables.globals.voyage.prisoners=0"});
  voyage.put_to_sea();
  voyage.spawn("cargo", R"({"kind": "Cask", "portions": 8, "position": [20.5, 6.5, 0]})");
  voyage.advance(40);
  EXPECT_EQ(voyage.tally("seized"), 1);
  EXPECT_EQ(voyage.table("cargo").rows(), 0);
}

TEST(Utility, ItTakesBothAGrievanceAndNerveToProtest) {
  const auto protests = [](float grievance, float nerve) {
    const Voyage voyage;
    voyage.put_to_sea();
    voyage.give("Prisoner", "grievance", grievance);
    voyage.give("Prisoner", "nerve", nerve);
    voyage.advance(10);
    return voyage.tally("protests");
  };
  EXPECT_GT(protests(55, 0.9F), 0);
  EXPECT_EQ(protests(55, 0.1F), 0);
  EXPECT_EQ(protests(10, 0.9F), 0);
}

}  // namespace
}  // namespace directed
