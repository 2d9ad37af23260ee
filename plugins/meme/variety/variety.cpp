// A way of scoring in which a thing palls each time it is chosen, so that its kin are offered in its place.
#include <tumult/kinds/meme.hpp>

namespace {

struct Variety {
  double boredom;

  explicit Variety(tumult::Setup& setup)
      : boredom(
            setup.setting({"boredom", "number 0..", "How fast an option's appeal falls with use", "0.5"}).number()) {}

  double score(tumult::Traits option) const {
    double uses = 0;
    for (const tumult::Trait& trait : option) uses += trait.strength > 0 ? trait.chosen : 0;
    const double appeal = tumult::match(option);
    const double staleness = 1 + boredom * uses;
    return appeal > 0 ? appeal / staleness : appeal * staleness;
  }
};

}  // namespace

TUMULT_MEME("variety", Variety, "Scores what has often been chosen lower")
