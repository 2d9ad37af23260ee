// Declares what beats, stories and modes may say, and resolves their names.
#include "content.hpp"

#include <algorithm>

namespace tumult::story {
namespace {

Field beat_settings() {
  const Field goal{"goal",
                   "map of expression or object or list of expression",
                   "For each metric a point, a band [low, high], {at_most} or {at_least}; each may be an expression",
                   "{}",
                   {{"at_least", "expression", "A floor", optional}, {"at_most", "expression", "A ceiling", optional}}};
  const Field next{"next",
                   "list of object",
                   "Branches: the first that holds when the beat ends names the next, in place of the story's",
                   "[]",
                   {{"beat", "text", "Where to go"}, {"if", "expression", "When to; by default always", optional}}};
  return {
      "beats",
      "map of object",
      "Each beat by name",
      "{}",
      {goal,
       {"lasts", Interval::open_type, "How long, unless it ends early: a duration, [least, most], or `open`", "5min"},
       {"at_least", "duration 0..", "How long it lasts before it may end early", "0s"},
       {"end_if_any_worse", "map of expression", "It ends once any of these metrics is above its value", "{}"},
       {"end_if_all_better", "map of expression", "It ends once all of these metrics are below their values", "{}"},
       {"end_if", "expression", "It ends once this holds, worked out on the director's row", optional},
       {"recovery", "bool", "Whether it refuses harmful events; by default, if it has `end_if_all_better`", optional},
       {"quiet", "bool", "Whether it refuses every event", "false"},
       {"allow", "list of text", "If given, an event needs one of these tags", "[]"},
       {"forbid", "list of text", "Tags that an event may not have", "[]"},
       next}};
}

Field story_settings() {
  return {"stories", "map of object or list of text", "Each story by name: its beats, or a map", "{}",
          Gates::fields({{"beats", "list of text", "Its beats, in order"}})};
}

template <class T>
NamedList<T> list_by_name(const Setup& setup, Value sources) {
  NamedList<T> list;
  for (const Value source : sources) {
    if (source.key().empty()) setup.error(source.key_place(), "this needs a name");
    list.all.push_back({.source = source, .name = setup.intern(source.key())});
  }
  std::sort(list.all.begin(), list.all.end(),
            [](const T& left, const T& right) { return left.source.key() < right.source.key(); });
  for (std::size_t index = 0; index < list.all.size(); ++index) list.places[list.all[index].name] = index;
  return list;
}

template <class T>
const T* resolve(const Setup& setup, const NamedList<T>& list, const char* what, Value name) {
  const T* found = list.find(symbol(name.text()));
  if (found == nullptr && name) setup.unknown(name.place(), what, name.text(), list.all, &T::name);
  return found;
}

void read_beat(const Setup& setup, Beat& beat) {
  const Value source = beat.source;
  beat.lasts = Interval(setup, source["lasts"]);
  beat.at_least = Interval(setup, source["at_least"]);
  if (beat.at_least.least > beat.lasts.most) {
    setup.warn(source["at_least"].place(), "`at_least` is longer than `lasts`, which ends the beat first");
  }
  const bool recovery = source["recovery"] ? source["recovery"].flag() : source["end_if_all_better"].size() > 0;
  beat.flags = (recovery ? TUMULT_BEAT_RECOVERY : 0) | (source["quiet"].flag() ? TUMULT_BEAT_QUIET : 0);
  for (const Value tag : source["allow"]) beat.allow.push_back(static_cast<tumult_symbol>(setup.intern(tag.text())));
  for (const Value tag : source["forbid"]) beat.forbid.push_back(static_cast<tumult_symbol>(setup.intern(tag.text())));
}

void read_story(const Setup& setup, const NamedList<Beat>& beats, Story& story) {
  const Value source = story.source;
  const Value names = source.is_map() ? source["beats"] : source;
  story.gates = Gates(source);
  if (names.is_list() && names.size() == 0) setup.error(names.place(), "a story needs at least one beat");
  for (const Value name : names) {
    if (const Beat* beat = resolve(setup, beats, "beat", name)) story.beats.push_back(beat);
  }
}

void compile_goals(const Setup& setup, Table directors, Beat& beat) {
  const Expressions expressions(setup);
  const Vocabulary names{.table = directors, .inputs = {input<double>("round_time")}};
  const auto compile = [&](Value source) { return Amount{source, expressions.number(source, names)}; };
  for (const Value given : beat.source["goal"]) {
    const auto metric = find_metric(setup, given.key(), given.key_place());
    if (!metric || !given) continue;
    Goal goal{Metric(*metric), {}, {}};
    if (given.is_list() || given.is_map()) {
      if (given.is_list() ? given.size() != 2 : !given["at_least"] && !given["at_most"]) {
        setup.error(given.place(), "a goal is a number, [low, high], {at_most: high} or {at_least: low}");
      }
      goal.low = compile(given.is_list() ? given.at(0) : given["at_least"]);
      goal.high = compile(given.is_list() ? given.at(1) : given["at_most"]);
    } else {
      goal.low = goal.high = compile(given);
    }
    const Program& low = goal.low.program;
    const Program& high = goal.high.program;
    if (low && high && low.constant() && high.constant() && low.constant_number() > high.constant_number()) {
      setup.error(given.place(), "this goal's low end is above its high end");
    }
    beat.goals.push_back(std::move(goal));
  }
}

std::vector<Exit> compile_exits(const Setup& setup, Table directors, Value exits, bool above) {
  std::vector<Exit> compiled;
  for (const Value given : exits) {
    const auto metric = find_metric(setup, given.key(), given.key_place());
    const Program threshold = Expressions(setup).number(given, {.table = directors});
    if (!metric || !threshold) continue;
    compiled.push_back({Metric(*metric), {given, threshold}});
    if (!threshold.constant()) continue;
    const tumult_chaos& range = director_metrics(setup)[*metric];
    const double value = threshold.constant_number();
    const bool never = above ? value >= range.high : value <= range.low;
    if (never || value < range.low || value > range.high) {
      setup.warn(given.place(), join("this exit is out of range: ", backquoted(given.key()), " is ",
                                     never ? "never" : "always", above ? " above " : " below ", given.text()));
    }
  }
  return compiled;
}

}  // namespace

StoryContent::StoryContent(const Setup& setup)
    : beats(list_by_name<Beat>(setup, setup.setting(beat_settings()))),
      stories(list_by_name<Story>(setup, setup.setting(story_settings()))),
      modes(list_by_name<Mode>(setup, setup.setting({"modes", "map of list of text",
                                                     "Each mode by name, with the stories that it tells", "{}"}))) {
  for (Beat& beat : beats.all) read_beat(setup, beat);
  for (Story& story : stories.all) {
    read_story(setup, beats, story);
    setup.name("story", story.source.key());
  }
  for (Mode& mode : modes.all) {
    mode.has_story.resize(stories.all.size());
    if (mode.source.size() == 0) setup.error(mode.source.place(), "a mode needs at least one story");
    for (const Value name : mode.source) {
      if (const Story* story = resolve(setup, stories, "story", name))
        mode.has_story[story - stories.all.data()] = true;
    }
  }
  if (stories.all.empty() && !beats.all.empty()) {
    setup.warn(beats.all.front().source.key_place(), "no beat will be told, as there are no `stories`");
  }
}

void StoryContent::compile(const Setup& setup, const Directors& all_directors) {
  const Table directors = all_directors.table;
  const Expressions expressions(setup);
  for (Beat& beat : beats.all) {
    compile_goals(setup, directors, beat);
    beat.any_worse = compile_exits(setup, directors, beat.source["end_if_any_worse"], true);
    beat.all_better = compile_exits(setup, directors, beat.source["end_if_all_better"], false);
    beat.end_if = expressions.condition(beat.source["end_if"], {.table = directors});
    for (const Value branch : beat.source["next"]) {
      beat.branches.push_back(
          {resolve(setup, beats, "beat", branch["beat"]), expressions.condition(branch["if"], {.table = directors})});
    }
  }
  for (Story& story : stories.all) story.gates.compile(setup, all_directors, "story", story.source);
}

}  // namespace tumult::story
