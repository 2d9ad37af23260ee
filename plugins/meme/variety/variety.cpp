// A way of scoring in which a thing palls each time it is chosen, so that its kin are offered in its place.
#include <tumult/kinds/meme.hpp>

namespace tumult::variety {
namespace {

struct Variety {
  double boredom;

  explicit Variety(Setup& setup)
      : boredom(
            setup.setting({"boredom", "number 0..", "How fast an option's appeal falls with use", "0.5"}).number()) {}

  double score(Traits option) const {
    double uses = 0;
    for (const Trait& trait : option) uses += trait.strength > 0 ? trait.chosen : 0;
    const double appeal = match(option);
    const double staleness = 1 + boredom * uses;
    return appeal > 0 ? appeal / staleness : appeal * staleness;
  }
};

}  // namespace
}  // namespace tumult::variety

TUMULT_MEME("variety", tumult::variety::Variety, "Scores what has often been chosen lower")
