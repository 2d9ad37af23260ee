// A game of one roll, with every view that a sweep reads, and every way for a run to go wrong.
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <thread>
#include <tumult/plugin.hpp>

namespace {

struct Gamble {
  tumult::Setup& setup;

  float bonus = setup.number("bonus", 0, "Added to the score");
  std::string prize = setup.word("prize", "cake", "A name that is declared and never reached");
  std::string mishap = setup.word("mishap", "none", "What a roll below 0.3 does: throw, crash or hang");
  tumult::Write<float> luck =
      setup.column<float>(setup.table("gamble", "The game", {.flags = TUMULT_GLOBAL}), "luck", "The roll");
  tumult::Topic told =
      setup.topic("gamble.told", "Each tick's state",
                  {{"levels", "map of number"}, {"goal", "any"}, {"seen", "list of text"}, {"next", "text"}});

  explicit Gamble(tumult::Setup& given) : setup(given) {
    setup.system({.name = "gamble"}, [this](tumult::Call& call) { play(call); });
    setup.outcome("score", "The roll and the bonus", [this](tumult::Call&) { return *luck.read() + bonus; });
    if (setup.number("awards", 0, "If not 0, there is an outcome that some runs lack") != 0) {
      setup.outcome("prize", "The roll, if it is above a half",
                    [this](tumult::Call&) { return *luck.read() > 0.5F ? *luck.read() : NAN; });
    }
    setup.view([](tumult::Json& view) {
      view.raw(R"("kind":"series","name":"Levels","topic":"gamble.told","values":"levels","goal":"goal")");
    });
    setup.view([this](tumult::Json& view) {
      view.raw(R"("kind":"coverage","name":"Prizes","topic":"gamble.told","label":"seen")");
      view.array("names", [&] { view.value("tea").value(prize); });
    });
    setup.view([](tumult::Json& view) { view.raw(R"("kind":"notice","name":"Toy","help":"It is only a test")"); });
  }

  void play(const tumult::Call& call) const {
    if (call.tick() == 0) *luck = tumult::Dice(call, tumult::symbol("luck")).uniform();
    if (*luck < 0.3F) go_wrong();
    told.emit(call, [&](tumult::Json& record) {
      record.object("levels", [&] { record.field("Clock", call.time()); });
      record.raw(R"("goal":{"Clock":[null,10]},"seen":["tea"])");
    });
  }

  void go_wrong() const {
    if (mishap == "throw") throw tumult::Error("bad luck");
    if (mishap == "crash") std::abort();
    if (mishap == "hang") std::this_thread::sleep_for(std::chrono::minutes(1));
  }
};

}  // namespace

TUMULT_PLUGIN("gamble", Gamble, "A game of one roll", "")
