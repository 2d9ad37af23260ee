#include <tumult/kinds/story.hpp>

// Calm and storm take turns, and each storm is worse than the last.
struct RisingStorms {
  tumult::Metric metric;
  double lasts;
  double growth;

  explicit RisingStorms(tumult::Setup& setup)
      : metric(setup, "metric", "Danger", "The metric that the storms drive"),
        lasts(setup.setting({"lasts", "duration 1..", "How long each calm and each storm lasts", "5min"}).number()),
        growth(setup.number("growth", 20, "How much worse each storm is than the last")) {}

  // Gives the present beat and then the coming ones, so that the director can prepare for them.
  void outline(const tumult::Situation& now, tumult::Outline& out) const {
    const int present = static_cast<int>(now.round_time() / lasts);
    for (int beat = present; beat < present + 3; ++beat) {
      const double seconds = beat == present ? (beat + 1) * lasts - now.round_time() : lasts;
      if (beat % 2 == 0) {
        out.beat("Calm", seconds, {{metric, 0}}, TUMULT_BEAT_RECOVERY);
      } else {
        out.beat("Storm", seconds, {{metric, growth * (beat + 1) / 2}});
      }
    }
  }
};

TUMULT_STORY("my_plugin", RisingStorms, "Tells of storms that grow worse")
