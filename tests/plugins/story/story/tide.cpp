// A story plugin with no state: one metric's goal rises and falls every ten minutes.
#include <tumult/kinds/story.hpp>

namespace {

struct Tide {
  tumult::Metric metric;

  explicit Tide(tumult::Setup& setup) : metric(setup, "metric", "Medical", "What rises and falls") {}

  void outline(const tumult::Situation& now, tumult::Outline& out) const {
    const double phase = std::fmod(now.round_time(), 600);
    if (phase < 300) out.beat("Flood", 300 - phase, {{metric, 100}});
    out.beat("Ebb", std::min(300.0, 600 - phase), {{metric, 0, 10}});
  }
};

}  // namespace

TUMULT_STORY("tide", Tide, "Raises and lowers a goal")
