#include <tumult/kinds/meme.hpp>

// First impressions count most: the more a meme is already liked or disliked, the less a choice moves it.
struct FirstImpressions {
  double settles_at;

  explicit FirstImpressions(tumult::Setup& setup)
      : settles_at(setup.setting({"settles_at", "number 0.001..", "The liking that halves a lesson", "4"}).number()) {}

  void learn(tumult::Lesson& lesson) const {
    for (const tumult::Trait& trait : lesson.chosen()) {
      lesson.raise(trait, lesson.weight() * trait.strength / (1 + std::abs(trait.liking) / settles_at));
    }
  }
};

TUMULT_MEME("my_plugin", FirstImpressions, "Learns most from the first choices")
