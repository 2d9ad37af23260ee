// The warnings of `tumult check` that need metrics, events and beats together.
#include "lints.hpp"

#include <algorithm>
#include <set>

namespace tumult::director {
namespace {

std::vector<const Pacing*> pacings_of(const DirectorSettings& settings) {
  std::vector<const Pacing*> pacings;
  pacings.reserve(settings.named.size());
  for (const Pacing& pacing : settings.named) pacings.push_back(&pacing);
  if (pacings.empty()) pacings.push_back(&settings.common);
  return pacings;
}

/// Whether some level of some metric in the goal would make the event worth sending. An end that varies is NaN.
bool could_serve(const Metrics& metrics, const ExpectedBeat& beat, const Candidate& candidate) {
  return beat.refusal(candidate, candidate.harmful) == nullptr &&
         std::any_of(beat.aims.begin(), beat.aims.end(), [&](const tumult_aim& aim) {
           const double effect = candidate.declared[aim.metric];
           return (effect > 0 && !(aim.low <= metrics[aim.metric].low)) ||
                  (effect < 0 && !(aim.high >= metrics[aim.metric].high));
         });
}

void lint_beat(const Setup& setup, const DecisionContext& context, const ExpectedBeat& beat,
               const std::set<std::string_view>& tags) {
  const auto warn = [&](const std::string& what) {
    setup.warn(beat.place, join("the beat ", backquoted(setup.text(beat.name)), " ", what));
  };
  for (const tumult_aim& aim : beat.aims) {
    const MetricDefinition& definition = context.metrics[aim.metric];
    if (aim.low > definition.high) {
      warn(join("wants ", backquoted(definition.name), " out of its range: it is never above ",
                Json().value(definition.high).text()));
    } else if (aim.high < definition.low) {
      warn(join("wants ", backquoted(definition.name), " out of its range: it is never below ",
                Json().value(definition.low).text()));
    } else if (aim.low > definition.limit) {
      warn(join("wants ", backquoted(definition.name), " above its limit"));
    }
  }
  for (const auto* named : {&beat.allow, &beat.forbid}) {
    for (const tumult_symbol tag : *named) {
      const std::string_view text = setup.text(Symbol{tag});
      setup.name("tag", text);
      if (!tags.contains(text)) warn(join("names the tag ", backquoted(text), ", which no event has"));
    }
  }
  const auto all = context.candidates.all();
  const auto helps = [&](const Candidate& candidate) {
    return candidate.helpful && candidate.weight > 0 && could_serve(context.metrics, beat, candidate);
  };
  if (beat.flags == TUMULT_BEAT_RECOVERY && !beat.aims.empty() && std::none_of(all.begin(), all.end(), helps)) {
    warn("is for recovery, but no helpful event lowers any of its goal's metrics; add one, or make it `quiet`");
  }
}

void lint_candidate(const Setup& setup, const DecisionContext& context, const Candidate& candidate) {
  const auto beats = context.stories.beats();
  const auto needs_no_goal = [&](const Pacing* pacing) {
    bool timed = false;
    for (const Value timer : pacing->force_after) timed = timed || candidate.answers_to(timer.key());
    return timed || pacing->policy == Policy::random || candidate.harmless() || candidate.follows != 0;
  };
  const auto allows = [&](const ExpectedBeat& beat) { return beat.refusal(candidate, candidate.harmful) == nullptr; };
  const auto wants = [&](const ExpectedBeat& beat) { return could_serve(context.metrics, beat, candidate); };
  const auto pacings = pacings_of(context.settings);
  const char* why = nullptr;
  if (!beats.empty() && std::none_of(beats.begin(), beats.end(), allows)) {
    why = "every beat refuses it";
  } else if (std::none_of(pacings.begin(), pacings.end(), needs_no_goal) &&
             std::none_of(beats.begin(), beats.end(), wants)) {
    why = "its chaos serves no goal of a beat that allows it; if it is only to be forced, give it `weight: 0`";
  }
  if (why != nullptr)
    setup.warn(candidate.place,
               join("the event ", backquoted(setup.text(candidate.key())), " can never be chosen: ", why));
}

void lint_pacing(const Setup& setup, const DecisionContext& context, const Pacing& pacing,
                 const std::set<std::string_view>& tags) {
  const std::vector<std::string> modes = context.stories.modes();
  if (pacing.mode && std::find(modes.begin(), modes.end(), pacing.mode.text()) == modes.end()) {
    setup.unknown(pacing.mode.place(), "mode", pacing.mode.text(), modes);
  }
  for (const Value timer : pacing.force_after) {
    setup.name("tag", timer.key());
    if (tags.contains(timer.key()) || context.candidates.find(symbol(timer.key()))) continue;
    std::vector<std::string> names(tags.begin(), tags.end());
    for (const Candidate& candidate : context.candidates.all()) names.emplace_back(setup.text(candidate.key()));
    setup.unknown(timer.key_place(), "event or tag", timer.key(), names);
  }
}

/// `greedy` takes the best fit however rare it is meant to be, unless it may draw among several.
void lint_weights(const Setup& setup, const DecisionContext& context) {
  const Candidate* first = nullptr;
  for (const Candidate& candidate : context.candidates.all()) {
    if (candidate.weight == 0 || candidate.harmless()) continue;
    if (first == nullptr) first = &candidate;
    if (candidate.weight == first->weight) continue;
    return setup.warn(candidate.place, join("the events ", backquoted(setup.text(first->key())), " and ",
                                            backquoted(setup.text(candidate.key())),
                                            " differ in `weight`, but `greedy` heeds weights only in a tie: give the "
                                            "director `pick_from: 3`, or use `planner`"));
  }
}

}  // namespace

void lint(const Setup& setup, const DecisionContext& context, bool complete) {
  // The set holds the tags that beats and `force_after` ask for, so an event's near miss of one is a warning.
  setup.name_set("tag", true);
  std::set<std::string_view> tags;
  for (const Candidate& candidate : context.candidates.all()) {
    for (const Value tag : Value(candidate.tags)) {
      tags.insert(tag.text());
      setup.expect_name("tag", tag.text(), tag.place());
    }
  }
  bool greedy = false;
  for (const Pacing* pacing : pacings_of(context.settings)) {
    lint_pacing(setup, context, *pacing, tags);
    greedy = greedy || pacing->policy == Policy::greedy;
  }
  if (greedy && context.settings.pick_from == 1) lint_weights(setup, context);
  for (const ExpectedBeat& beat : context.stories.beats()) lint_beat(setup, context, beat, tags);
  for (const Candidate& candidate : context.candidates.all()) {
    if (complete && candidate.weight > 0) lint_candidate(setup, context, candidate);
  }
}

}  // namespace tumult::director
