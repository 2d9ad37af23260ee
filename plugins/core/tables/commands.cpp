// The commands that content defines.
#include <deque>
#include <tumult/unstable/effects.hpp>

#include "definitions.hpp"
#include "effects.hpp"
#include "game.hpp"

namespace tables {
namespace {

using tumult::Batch;
using tumult::Call;
using tumult::Id;
using tumult::join;
using tumult::Json;
using tumult::Program;
using tumult::Setup;
using tumult::Value;

struct Parameter {
  tumult_input input;
  tumult::Read<tumult::Symbol> names{};
  union {
    double number;
    bool flag;
    tumult::Symbol text;
    Id id;
  } cell{};

  Id find_row(Value given) const {
    const tumult::Table table(input.target);
    Id id = given.is_number() ? given.id() : Id::none;
    if (given.is_text() && names) id = find_named(names, tumult::symbol(given.text()));
    if (table.row(id) == tumult::no_row) throw tumult::Error(join(table.name(), " has no row ", given.text()));
    return id;
  }

  void take(const Call& call, Value given) {
    switch (input.type) {
      case TUMULT_F64: cell.number = given.number(); break;
      case TUMULT_BOOL: cell.flag = given.flag(); break;
      case TUMULT_SYMBOL: cell.text = call.intern(given.text()); break;
      default: cell.id = find_row(given);
    }
  }
};

/// The column type that holds a parameter of this type, or TUMULT_ANY_TYPE.
std::uint32_t holder_of(std::string_view type) {
  const std::string_view word = type.substr(0, type.find(' '));
  if (word == "number" || word == "integer" || word == "duration") return TUMULT_F64;
  if (type == "bool") return TUMULT_BOOL;
  if (type == "text" || type.starts_with("one of ") || type.starts_with("name of ")) return TUMULT_SYMBOL;
  return type.starts_with("id of ") ? TUMULT_ID : TUMULT_ANY_TYPE;
}

class ContentCommand {
 public:
  /// `uses` counts the commands run so far, so that two in one tick have different luck.
  ContentCommand(const Setup& setup, Value config, tumult::Write<std::uint32_t> uses) : uses_(uses) {
    tumult::Command command{std::string(config.key()), std::string(config["help"].text())};
    std::deque<std::string> defaults;
    for (const Value param : config["params"]) {
      const char* const fallback =
          param["default"] ? defaults.emplace_back(Json().value(param["default"]).text()).c_str() : tumult::required;
      const char* const type = add_parameter(setup, param);
      if (type == nullptr) return;
      command.params.push_back({param.key().data(), type, param["help"].text().data(), fallback});
      if (param["default"]) setup.check(param["default"], {"default", type});
    }
    tumult::Vocabulary names;
    for (const Parameter& parameter : parameters_) {
      names.inputs.push_back(parameter.input);
      cells_.push_back(&parameter.cell);
    }
    const tumult::Expressions expressions(setup);
    for (const Value test : config["refuse"]) refusals_.emplace_back(test.key(), expressions.condition(test, names));
    for (const Value part : config["result"]) results_.emplace_back(part.key(), expressions.compile(part, names));
    effects_ = tumult::Effects(setup, config["do"], names);

    const auto answer = [this](Call& call, Value params, Json& out) { run(call, params, out); };
    if (!config["do"]) {
      setup.query(command, answer);
      return;
    }
    setup.writes(uses_);
    setup.command(command, answer);
    setup.view(
        [&](Json& view) { view.field("kind", "action").field("name", command.name).field("command", command.name); });
  }

 private:
  /// Returns its type as the kernel checks it, or null.
  const char* add_parameter(const Setup& setup, Value param) {
    const Value type = param.is_map() ? param["type"] : param;
    Parameter& added = parameters_.emplace_back(Parameter{{param.key().data(), holder_of(type.text()), 1, 0, nullptr}});
    if (added.input.type == TUMULT_ANY_TYPE) {
      setup.unknown(type.place(), "type", type.text(),
                    {"number", "integer", "duration", "bool", "text", "one of a|b", "id of TABLE"});
      return nullptr;
    }
    if (added.input.type != TUMULT_ID) return type.text().data();
    added.input.target = named_table(setup, type.text().substr(std::string_view("id of ").size()), type.place()).raw();
    added.names = names_of(setup, added.input.target);
    return added.input.target != nullptr ? "integer 0.. or text" : nullptr;
  }

  void run(const Call& call, Value params, Json& out) {
    for (Parameter& parameter : parameters_) parameter.take(call, params[parameter.input.name]);
    const Batch once = Batch().with(cells_.data()).drawing(*uses_.read());
    for (const auto& [reason, test] : refusals_) {
      if (test.holds(call, once)) throw tumult::Error(std::string(reason));
    }
    if (effects_) {
      call.checkpoint();
      effects_.run(call, once);
      ++*uses_;
    }
    out.object([&] {
      for (const auto& [name, value] : results_) write_value(call, value, once, out.key(name));
    });
  }

  tumult::Write<std::uint32_t> uses_;
  std::vector<Parameter> parameters_;
  std::vector<const void*> cells_;
  std::vector<std::pair<std::string_view, Program>> refusals_;
  std::vector<std::pair<std::string_view, Program>> results_;
  tumult::Effects effects_;
};

}  // namespace

void add_commands(const Setup& setup) {
  const Value commands =
      setup.setting({"commands",
                     "map of object",
                     "What a player or a host may ask for",
                     "{}",
                     {{"help", "text", "What it does", tumult::optional},
                      {"params",
                       "map of text or object",
                       "Its parameters, which its expressions may name; each is a type, or a map",
                       "{}",
                       {{"type", "text", "number, integer, duration, bool, text, one of a|b, or id of TABLE"},
                        {"default", "any", "Its value if left out", tumult::optional},
                        {"help", "text", "What it means", tumult::optional}}},
                      {"refuse", "map of expression", "Reasons to refuse it, each with its condition", "{}"},
                      {"do", "any", "Its effects", tumult::optional},
                      {"result", "map of expression", "What it answers, worked out after its effects", "{}"}}});
  if (commands.size() == 0) return;
  const tumult::Table counter =
      setup.table("content_commands", "A count of content's commands", {.flags = TUMULT_GLOBAL | TUMULT_GUARDED});
  const auto uses = setup.column<std::uint32_t>(counter, "uses", "How many have run", {.guarded = true});
  setup.on_connect(
      [commands, uses](Setup& own) {
        for (const Value command : commands) own.keep<ContentCommand>(own.part(), command, uses);
      },
      TUMULT_STAGE_COMPILE);
}

}  // namespace tables
