// Reads and checks behaviours.
#include "content.hpp"

#include <algorithm>
#include <tumult/services/needs.hpp>

namespace tumult::utility {
namespace {

Field behaviours_field() {
  const std::vector<Field> option{
      {"gains", "map of expression", "The points by which it would ease each need; a loss is negative", "{}"},
      {"scale", "expression", "Multiplies the gains", optional},
      {"if", "expression", "It may start only while this holds", optional},
      {"again", "duration 0..", "How soon it may be repeated. By default an activity may at once, a response on news",
       optional},
      {"pays", "bool", "Whether the needs really change by the gains when its tree succeeds", "true"}};
  return {
      "behaviours",
      "map of object",
      "What each sort of agent may choose from",
      "{}",
      {{"activities", "map of object", "What it may do with no stimulus", "{}", option},
       {"responses", "map of map of object", "For each sight or stimulus, what it may do about one", "{}", option}}};
}

}  // namespace

UtilityContent::UtilityContent(const Setup& setup)
    : agents(setup),
      period(std::max<Tick>(1, setup.to_ticks(setup.seconds("every", 0.2, "How often an agent weighs its options")))),
      retry(setup.to_ticks(setup.seconds("retry", 5, "The least time before what has failed is tried again"))),
      margin(
          setup.setting({"margin", "number 0..100", "The share by which an option must beat the current one", "0.25"})
              .real()),
      narrates(setup.setting({"narrate", "bool", "Whether each choice is told in the story", "true"}).flag()),
      setup_(setup),
      worths_(setup.setting({"worth", "map of expression",
                             "What a point of each need is worth to an agent; by default 0.5 + level / limit", "{}"})) {
  for (const char* set : {"behaviour", "response", "sight or stimulus"}) setup.name_set(set);
  for (const Value config : setup.setting(behaviours_field())) {
    setup.name("behaviour", config.key());
    behaviours.push_back({.name = setup.intern(config.key()), .config = config});
  }
}

void UtilityContent::connect() {
  senses = Senses(setup_);
  setup_.reads_own(agents.position);
  setup_.reads(agents.name);

  for (const tumult_need& need : Needs(setup_.part()).all()) {
    needs.push_back({.name = need.column->name, .level = Write<float>(need.column), .limit = need.limit});
    setup_.writes(needs.back().level);
  }
  for (const Value worth : worths_) {
    const std::size_t need = expect_need(worth);
    if (need < needs.size()) needs[need].worth_source = worth;
  }

  const std::vector<std::string> kinds = senses.kinds();
  for (const std::string& kind : kinds) setup_.name("sight or stimulus", kind);
  for (Behaviour& behaviour : behaviours) {
    behaviour.groups.push_back(read_group(behaviour, Symbol::none, behaviour.config["activities"]));
    for (const Value responses : behaviour.config["responses"]) {
      if (std::find(kinds.begin(), kinds.end(), responses.key()) == kinds.end()) {
        setup_.unknown(responses.key_place(), "sight or stimulus of `senses`", responses.key(), kinds);
      }
      behaviour.kinds.push_back(symbol(responses.key()));
      behaviour.groups.push_back(read_group(behaviour, behaviour.kinds.back(), responses));
    }
  }
}

std::size_t UtilityContent::expect_need(Value entry) const {
  const auto found =
      std::find_if(needs.begin(), needs.end(), [&](const auto& need) { return need.name == entry.key(); });
  if (found == needs.end()) setup_.unknown(entry.key_place(), "need", entry.key(), needs, &ValuedNeed::name);
  return found - needs.begin();
}

OptionGroup UtilityContent::read_group(Behaviour& behaviour, Symbol kind, Value options) const {
  OptionGroup group{.kind = kind};
  const Tick usual_again = kind == Symbol::none ? 0 : only_on_news;
  for (const Value config : options) {
    setup_.name("response", config.key());
    Option option{.name = setup_.intern(config.key()),
                  .config = config,
                  .again = config["again"] ? setup_.to_ticks(config["again"].number()) : usual_again,
                  .pays = config["pays"].flag()};
    if (kind == Symbol::none && option.name == ignore) {
      setup_.error(config.key_place(), "`Ignore` is a response: put it under a sight or a stimulus");
    }
    for (const Value gain : config["gains"]) {
      const std::size_t need = expect_need(gain);
      if (need == needs.size()) continue;
      option.gains.push_back({.need = need, .source = gain});
      if (std::count(behaviour.needs.begin(), behaviour.needs.end(), need) == 0) {
        behaviour.needs.push_back(need);
      }
    }
    if (config["gains"].size() == 0 && option.name != ignore) {
      setup_.warn(config.key_place(), join(backquoted(config.key()), " has no `gains`, so it is never chosen"));
    }
    group.options.push_back(std::move(option));
  }
  return group;
}

void UtilityContent::compile() {
  const Expressions compiler(setup_);
  const Vocabulary plain{.table = agents.table};
  for (ValuedNeed& need : needs) need.worth = compiler.number(need.worth_source, plain);
  Vocabulary of_belief = plain;
  for (const char* name : belief_input_names) of_belief.inputs.push_back(row_input<float>(name));
  for (Behaviour& behaviour : behaviours) {
    for (OptionGroup& group : behaviour.groups) {
      const Vocabulary& names = group.kind == Symbol::none ? plain : of_belief;
      for (Option& option : group.options) {
        option.condition = compiler.condition(option.config["if"], names);
        option.scale = compiler.number(option.config["scale"], names);
        for (Gain& gain : option.gains) gain.points = compiler.number(gain.source, names);
      }
      if (group.kind != Symbol::none) group.gates = gates_of(group, names);
    }
  }
}

std::vector<Program> UtilityContent::gates_of(const OptionGroup& group, Vocabulary names) const {
  names.flags = TUMULT_COMPILE_WITHOUT_INPUTS | TUMULT_COMPILE_QUIET | TUMULT_COMPILE_MAY_LACK_VALUE;
  std::vector<Program> gates;
  for (const Option& option : group.options) {
    if (option.name == ignore) continue;
    const Program gate = Expressions(setup_).condition(option.config["if"], names);
    if (!gate || gate.constant() || (gate.raw()->flags & (TUMULT_PROGRAM_COSTLY | TUMULT_PROGRAM_RANDOM)) != 0)
      return {};
    gates.push_back(gate);
  }
  return gates;
}

}  // namespace tumult::utility
