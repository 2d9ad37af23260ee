// The commands that content defines.
#include <deque>
#include <tumult/unstable/effects.hpp>
#include <tumult/vectors.hpp>

#include "definitions.hpp"
#include "settings.hpp"
#include "texts.hpp"

namespace tumult::tables {
namespace {

struct CommandParameter {
  tumult_input input;
  std::string checked_as;  ///< Its type in the grammar of tumult_field.
  std::string set;         ///< The set that its texts come from, if any.
  union {
    double number;
    bool flag;
    Symbol text;
    Id id;
    Vec3 vector;
  } cell{};

  void take(const Call& call, Value given) {
    switch (input.type) {
      case TUMULT_F64: cell.number = given.number(); break;
      case TUMULT_BOOL: cell.flag = given.flag(); break;
      case TUMULT_SYMBOL: cell.text = call.intern(given.text()); break;
      case TUMULT_ID: cell.id = given.id(); break;
      default:
        if (given.size() < 2 || given.size() > input.lanes) {
          throw Error(join(backquoted(input.name), " needs a list of ", std::to_string(input.lanes), " numbers"));
        }
        const bool lacks_height = given.size() < input.lanes;
        cell.vector = (lacks_height ? Axes(Setup(call.scope())) : Axes()).position_given(given);
    }
  }
};

std::string field_type(const NamedType& type, std::string_view name) {
  if (!type.target.empty()) return join("row of ", type.target);
  if (type.lanes > 1) return "list of number";
  if (type.duration || name == "integer" || name.find(' ') != std::string_view::npos) return std::string(name);
  switch (type.type) {
    case TUMULT_BOOL: return "bool";
    case TUMULT_U8: return "integer 0..255";
    case TUMULT_U16: return "integer 0..65535";
    case TUMULT_U32: return "integer 0..4294967295";
    case TUMULT_I32: return "integer -2147483648..2147483647";
    case TUMULT_I64: return "integer";
    case TUMULT_U64:
    case TUMULT_ID: return "integer 0..";
    case TUMULT_SYMBOL: return "text";
    default: return "number";
  }
}

std::optional<CommandParameter> read_parameter(const Setup& setup, std::string_view command, Value param) {
  const Value name = param.is_map() ? param["type"] : param;
  const std::optional<NamedType> type = read_type(setup, name);
  if (!type) return {};
  const Table target = type->target.empty() ? Table() : named_table(setup, type->target, name.place());
  if (!type->target.empty() && !target) return {};
  const bool is_number = type->lanes == 1 && type->type >= TUMULT_U8 && type->type <= TUMULT_F64;
  return CommandParameter{
      {param.key().data(), is_number ? std::uint32_t{TUMULT_F64} : type->type, type->lanes, 0, target.raw()},
      field_type(*type, name.text()),
      set_of(setup, *type, join(param.key(), " of ", command))};
}

class ContentCommand {
 public:
  /// `uses` counts the commands run so far, so that two in one tick draw different random numbers.
  ContentCommand(const Setup& setup, Value config, Write<std::uint32_t> uses) : uses_(uses) {
    Command command{std::string(config.key()), std::string(config["help"].text())};
    Vocabulary names;
    std::deque<std::string> defaults;
    for (const Value param : config["params"]) {
      const char* const fallback =
          param["default"] ? defaults.emplace_back(Json().value(param["default"]).text()).c_str() : required;
      const std::optional<CommandParameter> parameter = read_parameter(setup, config.key(), param);
      if (!parameter) return;
      const char* const type = parameters_.emplace_back(*parameter).checked_as.c_str();
      names.inputs.push_back(parameter->input);
      names.input_names.push_back(parameter->set.empty() ? nullptr : parameters_.back().set.c_str());
      cells_.push_back(&parameters_.back().cell);
      command.params.push_back({param.key().data(), type, param["help"].text().data(), fallback});
      if (param["default"] && parameter->input.target == nullptr) setup.check(param["default"], {"default", type});
    }
    const Expressions expressions(setup);
    for (const Value test : config["refuse"]) {
      const Text reason = key_text(setup, test, names);
      refusals_.emplace_back(reason, expressions.condition(test, names));
    }
    for (const Value part : config["result"]) results_.emplace_back(part.key(), expressions.compile(part, names));
    effects_ = Effects(setup, config["do"], names);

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
  void run(const Call& call, Value params, Json& out) {
    for (CommandParameter& parameter : parameters_) parameter.take(call, params[parameter.input.name]);
    const Batch once = Batch().with(cells_.data()).drawing(*uses_.read());
    for (const auto& [reason, test] : refusals_) {
      // Rules meet refusals in the ordinary course of a game, and an exception would allocate.
      if (test.holds(call, once)) return call.kernel().fail(call.raw(), reason.fill(call, once).text);
    }
    if (effects_) {
      effects_.run(call, once);
      call.touch(uses_.raw(), 0);
      ++*uses_;
    }
    out.object([&] {
      for (const auto& [name, value] : results_) write_value(call, value, once, out.key(name));
    });
  }

  Write<std::uint32_t> uses_;
  std::deque<CommandParameter> parameters_;
  std::vector<const void*> cells_;
  std::vector<std::pair<Text, Program>> refusals_;
  std::vector<std::pair<std::string_view, Program>> results_;
  Effects effects_;
};

}  // namespace

void add_commands(const Setup& setup) {
  const Value commands =
      setup.setting({"commands",
                     "map of object",
                     "What a player or a host may ask for",
                     "{}",
                     {{"help", "text", "What it does", optional},
                      {"params",
                       "map of text or object",
                       "Its parameters, which its expressions may name; each is a type, or a map",
                       "{}",
                       {{"type", "text", "A type, as for a column, or a range such as `integer 1..9`"},
                        {"default", "any", "Its value if left out", optional},
                        {"help", "text", "What it means", optional}}},
                      {"refuse", "map of expression", "Reasons to refuse it, each with its condition", "{}"},
                      {"do", "any", "Its effects", optional},
                      {"result", "map of expression", "What it answers, worked out after its effects", "{}"}}});
  if (commands.size() == 0) return;
  const Table counter =
      setup.table("content_commands", "A count of content's commands", {.flags = TUMULT_GLOBAL | TUMULT_PRIVATE});
  const auto uses = setup.guarded_column<std::uint32_t>(counter, "uses", "How many have run");
  setup.on_connect(
      [commands, uses](Setup& own) {
        for (const Value command : commands) own.keep<ContentCommand>(own.part(), command, uses);
      },
      TUMULT_STAGE_COMPILE);
}

}  // namespace tumult::tables
