// See effects.hpp.
#include "effects.hpp"

#include <algorithm>
#include <tumult/unstable/texts.hpp>
#include <tumult/unstable/vocabulary.hpp>

struct tumult_effect_list {
  tumult::tables::EffectAction action;
};

namespace tumult::tables {
namespace {

Batch with_rows(const Batch& like, const Row* rows, Row count) {
  tumult_batch raw = *like.raw();
  raw.list = rows;
  raw.count = count;
  return Batch(raw);
}

bool mentions(Value value, std::string_view name) {
  bool found = value.text().find(name) != std::string_view::npos;
  for (const Value item : value) found = found || mentions(item, name);
  return found;
}

struct EffectService {
  ArchetypeLibrary* archetypes;
  Topic sayings;
  FaultFlag faults;
};

const tumult_effect_list* compile_effects(void* self, tumult_scope* scope, const tumult_value* effects,
                                          const tumult_vocabulary* names) {
  const auto& service = *static_cast<EffectService*>(self);
  const Setup setup(scope);
  try {
    EffectCompiler compiler(setup, borrow_vocabulary(names), *service.archetypes, service.sayings, service.faults);
    return &setup.keep<tumult_effect_list>(tumult_effect_list{compiler.sequence(Value(effects))});
  } catch (const std::exception& error) {
    setup.error(effects->place, error.what());
    return nullptr;
  }
}

tumult_status run_effects(void* self, tumult_call* raw, const tumult_effect_list* list, const tumult_batch* subjects,
                          std::uint32_t* faulted) {
  const FaultFlag& faults = static_cast<EffectService*>(self)->faults;
  const Call call(raw);
  const tumult_status status =
      subjects->count == 0 ? TUMULT_OK : guard(raw, [&] { list->action(call, Batch(*subjects)); });
  *faulted = faults.take(call) ? 1 : 0;
  return status;
}

}  // namespace

EachSubject::EachSubject(const Setup& setup, const Vocabulary& names)
    : table_(names.table), inputs_(setup.keep<PerWorker<Inputs>>(setup)) {
  if (table_) setup.rows_of(std::string(table_.name()));
  for (const tumult_input& input : names.inputs) {
    strides_.push_back(input.per_row != 0 ? cell_bytes(input.type, input.lanes) : 0);
  }
}

EffectAction EffectCompiler::sequence(Value effects) {
  if (effects && !effects.is_list()) return effect(effects);
  std::vector<EffectAction> actions;
  for (const Value item : effects) actions.push_back(effect(item));
  return [actions = std::move(actions)](const Call& call, const Batch& subjects) {
    for (const EffectAction& action : actions) action(call, subjects);
  };
}

EffectAction EffectCompiler::with_input(Value effects, tumult_input input) const {
  Vocabulary names = names_;
  for (tumult_input& each : names.inputs) each.per_row = 0;
  names.inputs.insert(names.inputs.end(), {tumult::input<Id>(""), input});
  names.input_names.resize(names.inputs.size());
  return EffectCompiler(setup_, names, archetypes_, sayings_, faults_).sequence(effects);
}

EffectAction EffectCompiler::script(Value source) {
  const Program program = expressions_.action(source, names_);
  return [program, faults = faults_](const Call& call, const Batch& subjects) {
    program.run(call, subjects);
    faults.check(call, program);
  };
}

EffectAction EffectCompiler::effect(Value source) {
  if (source.is_list()) return sequence(source);
  if (!source) setup_.error(source.place(), "this effect is empty");
  if (!source.is_map()) return script(source);
  struct Verb {
    EffectAction (EffectCompiler::*compile)(Value);
    std::vector<Field> keys;
  };
  const Field count{"count", "expression", "", optional};
  const Field where{"where", "expression", "", optional};
  const Field set{"set", "map of any", "", "{}"};
  const std::array<Verb, 10> verbs{{
      {&EffectCompiler::spawn,
       {{"spawn", "text"}, count, set, {"as", "text", "", optional}, {"do", "any", "", optional}}},
      {&EffectCompiler::change, {{"change", "text"}, where, count, set, {"run", "expression", "", optional}}},
      {&EffectCompiler::remove, {{"remove", "text"}, where, count}},
      {&EffectCompiler::find,
       {{"find", "any"}, {"as", "text", "", "found"}, {"do", "any", "", optional}, {"then", "any", "", optional}}},
      {&EffectCompiler::send, {{"send", "text"}, set}},
      {&EffectCompiler::command, {{"command", "text"}, {"with", "map of any", "", "{}"}}},
      {&EffectCompiler::say, {{"say", "text"}, {"id", "text", "", optional}}},
      {&EffectCompiler::end, {{"end", "text"}}},
      {&EffectCompiler::run, {{"run", "expression"}}},
      {&EffectCompiler::group, {{"do", "any"}}},
  }};
  for (const Verb& verb : verbs) {
    if (!source[verb.keys[0].name]) continue;
    Field form{"", "object", "", required, verb.keys};
    form.fields.push_back({"if", "expression", "", optional});
    form.fields.push_back({"else", "any", "", optional});
    const Value checked = setup_.check(source, form);
    if (checked["else"] && !source["if"] && !source["find"])
      setup_.error(source["else"].key_place(), "`else` needs an `if`");
    if (source["as"] && source["do"] && !mentions(source["do"], source["as"].text()))
      setup_.warn(source["as"].place(), join("nothing under `do` uses the name ", backquoted(source["as"].text())));
    EffectAction then = (this->*verb.compile)(checked);
    if (!checked["if"]) return then;
    return conditional(checked["if"], std::move(then), checked["else"] ? sequence(checked["else"]) : EffectAction{});
  }
  const Value verb = source.at(source.at(0).key() == "if" && source.size() > 1 ? 1 : 0);
  setup_.unknown(verb.key().empty() ? source.place() : verb.key_place(), "effect", verb.key(), verbs,
                 [](const Verb& each) { return each.keys[0].name; });
  return {};
}

EffectAction EffectCompiler::conditional(Value condition, EffectAction then, EffectAction otherwise) {
  const Program test = expressions_.condition(condition, names_);
  // Inputs that differ by row would have to be dealt out with the rows, so such subjects go one at a time.
  if (std::any_of(names_.inputs.begin(), names_.inputs.end(), [](const auto& input) { return input.per_row != 0; })) {
    return [test, faults = faults_, then = std::move(then), otherwise = std::move(otherwise),
            each = EachSubject(setup_, names_)](const Call& call, const Batch& subjects) {
      each(call, subjects, [&](const Batch& one, EachSubject::Inputs&) {
        const EffectAction& action = test.holds(call, one) ? then : otherwise;
        faults.check(call, test);
        if (action) action(call, one);
      });
    };
  }
  return [test, faults = faults_, then = std::move(then), otherwise = std::move(otherwise),
          &lists = scratch<std::vector<Row>>()](const Call& call, const Batch& subjects) {
    std::vector<Row>& rows = lists[call];
    if (rows.size() < 2 * std::size_t{subjects.size()}) rows.resize(2 * std::size_t{subjects.size()});
    Row* const others = otherwise ? rows.data() + subjects.size() : nullptr;
    const Row count = test.split(call, subjects, rows.data(), others);
    faults.check(call, test);
    if (count > 0) then(call, count == subjects.size() ? subjects : with_rows(subjects, rows.data(), count));
    if (otherwise && count < subjects.size()) otherwise(call, with_rows(subjects, others, subjects.size() - count));
  };
}

void provide_effects(const Setup& setup, ArchetypeLibrary& archetypes) {
  static constexpr tumult_effects functions{sizeof(functions), compile_effects, run_effects};
  const Topic sayings = setup.topic(
      "tables.say", "A line of the story, from the effect `say`",
      with_text_fields(
          {{"agent", "integer", "The subject's id if it is an agent, or else the first that it names", optional},
           {"others", "list of integer", "The other agents that it names", optional}},
          "What was said"));
  setup.provide(TUMULT_EFFECTS, "tables", &functions,
                &setup.keep<EffectService>(EffectService{&archetypes, sayings, FaultFlag(setup)}));
}

}  // namespace tumult::tables
