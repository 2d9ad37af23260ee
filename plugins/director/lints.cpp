// The warnings of `tumult check` that need metrics, events and beats together.
#include "lints.hpp"

#include <algorithm>
#include <set>

namespace tumult::director {
namespace {

std::vector<const Style*> styles_of(const Settings& settings) {
  std::vector<const Style*> styles;
  styles.reserve(settings.named.size());
  for (const Style& style : settings.named) styles.push_back(&style);
  if (styles.empty()) styles.push_back(&settings.common);
  return styles;
}

/// Whether some level of some metric in the goal would make the event worth sending. An end that varies is NaN.
bool could_serve(const Gauges& gauges, const Beat& beat, const Card& card) {
  return beat.refusal(card, card.harmful) == nullptr &&
         std::any_of(beat.aims.begin(), beat.aims.end(), [&](const tumult_aim& aim) {
           const double effect = card.declared[aim.metric];
           return (effect > 0 && !(aim.low <= gauges[aim.metric].low)) ||
                  (effect < 0 && !(aim.high >= gauges[aim.metric].high));
         });
}

void lint_beat(const Setup& setup, const Knowledge& known, const Beat& beat, const std::set<std::string_view>& tags) {
  const auto warn = [&](const std::string& what) {
    setup.warn(beat.place, join("the beat `", setup.text(beat.name), "` ", what));
  };
  for (const tumult_aim& aim : beat.aims) {
    const Gauge& gauge = known.gauges[aim.metric];
    if (aim.low > gauge.high) {
      warn(join("wants `", gauge.name, "` out of its range: it is never above ", Json().value(gauge.high).text()));
    } else if (aim.high < gauge.low) {
      warn(join("wants `", gauge.name, "` out of its range: it is never below ", Json().value(gauge.low).text()));
    } else if (aim.low > gauge.limit) {
      warn(join("wants `", gauge.name, "` above its limit"));
    }
  }
  for (const auto* named : {&beat.allow, &beat.forbid}) {
    for (const tumult_symbol tag : *named) {
      const std::string_view text = setup.text(Symbol{tag});
      if (!tags.contains(text)) warn(join("names the tag `", text, "`, which no event has"));
    }
  }
  const auto cards = known.deck.cards();
  const auto helps = [&](const Card& card) {
    return card.helpful && card.weight > 0 && could_serve(known.gauges, beat, card);
  };
  if (beat.flags == TUMULT_BEAT_RECOVERY && !beat.aims.empty() && std::none_of(cards.begin(), cards.end(), helps)) {
    warn("is for recovery, but no helpful event lowers any of its goal's metrics; add one, or make it `quiet`");
  }
}

void lint_card(const Setup& setup, const Knowledge& known, const Card& card) {
  const auto beats = known.outlook.beats();
  const auto needs_no_goal = [&](const Style* style) {
    bool timed = false;
    for (const Value timer : style->force_after) timed = timed || card.answers_to(timer.key());
    return timed || style->policy == Policy::random;
  };
  const auto allows = [&](const Beat& beat) { return beat.refusal(card, card.harmful) == nullptr; };
  const auto wants = [&](const Beat& beat) { return could_serve(known.gauges, beat, card); };
  const auto styles = styles_of(known.settings);
  const char* why = nullptr;
  if (!beats.empty() && std::none_of(beats.begin(), beats.end(), allows)) {
    why = "every beat refuses it";
  } else if (std::none_of(styles.begin(), styles.end(), needs_no_goal) &&
             std::none_of(beats.begin(), beats.end(), wants)) {
    why = "its chaos serves no goal of a beat that allows it; if it is only to be forced, give it `weight: 0`";
  }
  if (why != nullptr)
    setup.warn(card.place, join("the event `", setup.text(card.key()), "` can never be chosen: ", why));
}

void lint_style(const Setup& setup, const Knowledge& known, const Style& style,
                const std::set<std::string_view>& tags) {
  const std::vector<std::string> modes = known.outlook.modes();
  if (style.mode && std::find(modes.begin(), modes.end(), style.mode.text()) == modes.end()) {
    setup.unknown(style.mode.place(), "mode", style.mode.text(), modes);
  }
  for (const Value timer : style.force_after) {
    if (tags.contains(timer.key()) || known.deck.find(symbol(timer.key()))) continue;
    std::vector<std::string> names(tags.begin(), tags.end());
    for (const Card& card : known.deck.cards()) names.emplace_back(setup.text(card.key()));
    setup.unknown(timer.key_place(), "event or tag", timer.key(), names);
  }
}

}  // namespace

void lint(const Setup& setup, const Knowledge& known, bool complete) {
  std::set<std::string_view> tags;
  for (const Card& card : known.deck.cards()) {
    for (const Value tag : Value(card.tags)) tags.insert(tag.text());
  }
  for (const Style* style : styles_of(known.settings)) lint_style(setup, known, *style, tags);
  for (const Beat& beat : known.outlook.beats()) lint_beat(setup, known, beat, tags);
  for (const Card& card : known.deck.cards()) {
    if (complete && card.weight > 0) lint_card(setup, known, card);
  }
}

}  // namespace tumult::director
