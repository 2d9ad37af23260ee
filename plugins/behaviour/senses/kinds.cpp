// Reads sights and stimuli from content.
#include "kinds.hpp"

#include <algorithm>
#include <set>

#include "observers.hpp"

namespace tumult::senses {
namespace {

std::vector<Field> with_memory_fields(std::vector<Field> fields) {
  fields.insert(fields.end(),
                {{"remembered", "duration 0..", "How long after it was last sensed it is forgotten", "30s"},
                 {"importance", "number", "A full memory gives up the least important belief first", "1"},
                 {"shared", "bool", "Those who notice it tell their `squad`", "false"},
                 {"habituation", "number 0..100", "After n recent ones, its strength is 1 / (1 + n * this)", "0"},
                 {"recovery", "duration 0..31536000", "How long each takes to stop counting as recent", "1min"}});
  return fields;
}

Field sights_field() {
  return {"sights", "map of object", "Kinds of agent or thing that are worth noticing", "{}",
          with_memory_fields(
              {{"table", "text", "Whose rows these are; by default the agents'", optional},
               {"if", "expression", "Which of those rows; by default all", optional},
               {"for", "expression", "To which `observer` such a row is this sight; by default to all", optional},
               {"builds", "duration 0..3600",
                "How long it must be in sight, at the edge of range, before an agent is aware of it", "0s"},
               {"fades", "duration 0.001..", "How long full awareness takes to fade, out of sight", "5s"}})};
}

Field stimuli_field() {
  return {"stimuli", "map of object", "Kinds of stimulus", "{}",
          with_memory_fields(
              {{"heard", "number 0..100000", "Metres that its sound carries in the open", "0"},
               {"seen", "number 0..100000", "Metres from which it can be seen in full light", "0"},
               {"glows", "bool", "It makes its own light, so neither darkness nor eyesight limits it", "false"},
               {"all_round", "bool", "It is seen whichever way one faces", "false"},
               {"reports", "list of text", "It is an alarm that passes on a belief of one of these kinds", "[]"},
               {"usual_in", "map of number 0..1000",
                "Areas that grow used to it, each with how many it always counts as recent", "{}"},
               {"relays", "integer 0..100", "How often an alarm may be passed on by those who only heard it", "1"}})};
}

}  // namespace

const BeliefKind* expect_kind(const Context& context, std::span<const BeliefKind> among, const char* what,
                              std::string_view name, Place place) {
  for (const BeliefKind& kind : among) {
    if (kind.name == name) return &kind;
  }
  context.unknown(place, what, name, among, &BeliefKind::name);
  return nullptr;
}

BeliefKinds::BeliefKinds(const Setup& setup, Table agents) {
  setup.name_set("sight");
  setup.name_set("stimulus");
  for (const Value config : setup.setting(sights_field())) {
    if (sight_count_ == most_sights) {
      setup.error(config.key_place(), join("there may be at most ", std::to_string(most_sights), " sights"));
      break;
    }
    BeliefKind& sight = add(setup, agents, config);
    setup.name("sight", sight.name);
    sight.bit = 1U << sight_count_++;
    sight.builds = config["builds"].real();
    sight.fades = config["fades"].real();
    sight.table = config["table"] ? config["table"].text() : agents.name();
  }

  for (const Value config : setup.setting(stimuli_field())) {
    BeliefKind& stimulus = add(setup, agents, config);
    stimulus.heard = config["heard"].real();
    stimulus.seen = config["seen"].real();
    stimulus.glows = config["glows"].flag();
    stimulus.all_round = config["all_round"].flag();
    stimulus.relays = static_cast<std::uint32_t>(config["relays"].integer());
    for (const Value name : config["reports"]) stimulus.reports.push_back(symbol(name.text()));
    for (const Value area : config["usual_in"]) {
      stimulus.usual_in.emplace_back(setup.intern(area.key()), area.real());
      setup.expect_name(watch_areas, area.key(), area.key_place());
      if (stimulus.habituation == 0) setup.warn(area.key_place(), "`usual_in` does nothing without `habituation`");
    }
    if (stimulus.heard == 0 && stimulus.seen == 0) {
      setup.warn(config.key_place(),
                 join("nobody can notice ", backquoted(stimulus.name), ": give it `heard` or `seen`"));
    }
    setup.name("stimulus", stimulus.name);
  }

  for (const BeliefKind& kind : kinds_) setup.name("sight or stimulus", kind.name);
  rank();
  by_symbol_ = HashTable<Symbol, const BeliefKind*>(16 * kinds_.size() + 128);
  for (const BeliefKind& kind : kinds_) {
    if (by_symbol_.obtain(kind.symbol, [&] { return &kind; }) != &kind) {
      setup.error(kind.config.key_place(), join(backquoted(kind.name), " is both a sight and a stimulus: rename one"));
    }
    for (const Value name : kind.config["reports"]) {
      expect_kind(setup, all(), "sight or stimulus", name.text(), name.place());
    }
  }
}

void BeliefKinds::rank() {
  std::set<float> levels;
  for (const BeliefKind& kind : kinds_) levels.insert(kind.importance);
  const std::vector<float> rising(levels.begin(), levels.end());
  for (BeliefKind& kind : kinds_) {
    const auto below = std::lower_bound(rising.begin(), rising.end(), kind.importance) - rising.begin();
    kind.importance_rank = std::min<std::uint64_t>(below, 2047);
  }
}

BeliefKind& BeliefKinds::add(const Setup& setup, Table agents, Value config) {
  BeliefKind& kind = kinds_.emplace_back();
  kind.name = config.key();
  kind.symbol = setup.intern(kind.name);
  kind.config = config;
  kind.remembered = setup.to_ticks(config["remembered"].number());
  kind.shared = config["shared"].flag();
  kind.importance = config["importance"].real();
  kind.habituation = config["habituation"].real();
  kind.recovery = std::max<Tick>(1, setup.to_ticks(config["recovery"].number()));
  if (kind.habituation > 0) {
    kind.habit = setup.part().private_column<Tick>(agents, join("habit_", kind.name),
                                                   "The tick by which this habit has worn off");
  }
  return kind;
}

}  // namespace tumult::senses
