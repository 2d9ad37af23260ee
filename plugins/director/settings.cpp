// Declares the director's settings.
#include "settings.hpp"

#include <algorithm>

#include "planner/model.hpp"

namespace tumult::director {
namespace {

constexpr std::array<const char*, 3> policy_names{"planner", "greedy", "random"};

std::vector<Field> pacing_fields() {
  return {
      {"policy", "one of planner|greedy|random", "How it chooses", "planner"},
      {"mode", "text", "The mode whose stories it tells; by default it tells them all", optional},
      {"gap", Interval::type, "The least time between two events' starts; [least, most] draws one each time", "2min"},
      {"force_after", "map of duration 0..",
       "For an event or a tag: how long a round may go without one before one is sent, whatever the goal", "{}"},
      {"budget",
       "object",
       "Gives it `credits`, from which it pays each event's `cost`",
       optional,
       {{"income", "expression", "Credits for each second, such as `30 / 1min`; worked out on its row"},
        {"start", "number 0..", "Credits when a round begins", "0"},
        {"most", "number 0..", "The most that it can save", optional}}},
      {"cap",
       "object",
       "A limit on the living, to which each event adds its `living`",
       optional,
       {{"living", "expression", "How many are alive now"}, {"most", "expression", "How many may be"}}}};
}

Field metric_settings() {
  const Field meter{"meter",
                    "object",
                    "Makes it a meter: each reading adds to it, and it holds and then falls. It needs a `range`",
                    optional,
                    {{"hold", "duration 0..", "How long it stays after it rises", "0s"},
                     {"decay", "duration 0.000001..", "How long it takes to fall through its whole range"}}};
  return {
      "metrics",
      "map of object",
      "Metrics by name: those that the game measures, sums, and changes to those that plugins measure",
      "{}",
      {{"from", "one of host", "Set if the game reports it with `director.measure`, or measures it in its own plugin",
        optional},
       {"sum", "list of text", "Makes it the sum of these metrics, in predictions too", optional},
       {"scale", "number 1e-9..", "How much of it matters as much as 1 of a scale-1 metric; by default 1", optional},
       {"range", "list of number", "The least and greatest that it can be: [low, high], or [low]", optional},
       {"limit", "number", "No event is chosen that is expected to take it above this", optional},
       meter}};
}

Field stand_in_settings() {
  return {"stand_in",
          "bool or object",
          "Makes up the game's measurements from declared or learned effects, for tuning with no game: true, or a map",
          "false",
          {{"noise", "number 0..10", "The deviation of a reading, in scales; by default 0.02", optional},
           {"luck", "number 0..1", "How far an occurrence may differ from its event; by default 0.25", optional},
           {"recovery", "duration 0.000001..",
            "How long the players take to clear half of any chaos whose drift is not learned; by default half of "
            "`lookahead`",
            optional}}};
}

/// `common(key)` is the shared value of each of `pacing_fields`, and `own` is a director's own map or nothing.
template <class Common>
Pacing read_pacing(const Setup& setup, Value own, Common common) {
  const auto given = [&](const char* key) { return own[key] ? own[key] : common(key); };
  const auto shared_map = [&](const char* key, std::initializer_list<const char*> needed) {
    const SharedMap map{own[key], common(key)};
    for (const char* part : needed) {
      if (map.own && !map[part]) setup.error(map.own.key_place(), join(backquoted(key), " needs ", backquoted(part)));
    }
    return map;
  };
  const auto policy = std::find(policy_names.begin(), policy_names.end() - 1, given("policy").text());
  return {own,
          given("mode"),
          static_cast<Policy>(policy - policy_names.begin()),
          Interval(setup, given("gap")),
          given("force_after"),
          shared_map("budget", {"income"}),
          shared_map("cap", {"living", "most"})};
}

}  // namespace

const char* name_of(Policy policy) { return policy_names[static_cast<std::size_t>(policy)]; }

DirectorSettings::DirectorSettings(const Setup& setup) {
  std::vector<Field> own_fields = pacing_fields();
  std::vector<Value> shared;
  for (Field& field : own_fields) {
    shared.push_back(setup.setting(field));
    field.fallback = optional;
    for (Field& part : field.fields) part.fallback = optional;
  }
  const auto common_value = [&](std::string_view key) {
    const auto declares = [key](const Field& field) { return field.name == key; };
    return shared[std::find_if(own_fields.begin(), own_fields.end(), declares) - own_fields.begin()];
  };
  common = read_pacing(setup, {}, common_value);
  for (const Value own :
       setup.setting({"directors", "map of object",
                      "Several directors by name, and how each differs; by default there is one", "{}", own_fields})) {
    if (named.size() == most_directors) {
      setup.error(own.key_place(), join("there may be at most ", std::to_string(most_directors), " directors"));
      break;
    }
    places.emplace(symbol(own.key()), named.size());
    named.push_back(read_pacing(setup, own, common_value));
  }

  first_decision = Interval(
      setup, setup.setting({"first_decision", "duration 0..", "How long into a round it only measures", "0s"}));
  const Interval period(setup, setup.setting({"every", "duration 0..", "How often it measures and may act", "30s"}));
  every = std::max<Tick>(1, period.least);
  every_in_game_time = period.game_time;
  pick_from = setup.setting({"pick_from", "integer 1..", "`greedy` draws among this many of the best", "1"}).integer();
  measure_only = setup.flag("measure_only", false, "Measure, learn and say what it would choose, but start nothing");
  stale_after =
      setup.setting({"stale_after", "duration 0.. or one of auto|never",
                     "How long a report from the game stays fresh; `auto` goes by the game's own pace", "auto"});
  players = setup.setting({"players", "expression", "The number of players, unless the game reports it", optional});
  metrics = setup.setting(metric_settings());
  stand_in = setup.setting(stand_in_settings());

  learn = setup.flag("learn", true, "Whether it learns what events do and how metrics drift");
  learned = setup.setting(GameModel::setting());
  lookahead = setup.to_ticks(
      setup
          .setting({"lookahead", "duration 0..",
                    "How far `planner` looks; by default 40 measurements or 10 gaps, if longer", optional})
          .number());
  if (lookahead == 0)
    lookahead = std::max<Tick>(horizon * std::min<Tick>(every, INT64_MAX / 256),
                               10 * std::min<Tick>(common.gap.least, INT64_MAX / 256));
  variety =
      setup.setting({"variety", "bool or number 0..100", "How much `planner` avoids repeating itself", "1"}).number();
  harm =
      setup.setting({"harm", "number 0..100", "What chaos outside the goal costs, beside a miss of the goal", "0.02"})
          .number();
  effort = setup.setting({"effort", "number 0..100", "How long `planner` searches", "1"}).number();
}

bool DirectorSettings::has_budget() const {
  return common.budget ||
         std::any_of(named.begin(), named.end(), [](const Pacing& each) { return static_cast<bool>(each.budget); });
}

const Pacing& DirectorSettings::pacing(Symbol name) const {
  const auto found = places.find(name);
  return found != places.end() ? named[found->second] : common;
}

}  // namespace tumult::director
