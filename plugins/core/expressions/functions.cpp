// The language's own functions, each written in terms of the few steps that there are, and calls of plugins'.
#include <algorithm>
#include <tumult/math.hpp>
#include <tumult/services/access.hpp>

#include "cells.hpp"
#include "compiler.hpp"

namespace expressions {
namespace {

using tumult::join;
namespace math = tumult::math;

/// An operand with operators, so that a function reads as its formula.
struct Amount {
  Builder* build;
  Operand value;

  Amount with(Operation operation, const Amount& other) const {
    return {build, build->arithmetic(operation, value, other.value)};
  }
  Amount like(double number) const { return {build, number_constant(number)}; }
  Amount operator+(const Amount& other) const { return with(Operation::add, other); }
  Amount operator-(const Amount& other) const { return with(Operation::subtract, other); }
  Amount operator*(const Amount& other) const { return with(Operation::multiply, other); }
  Amount operator/(const Amount& other) const { return with(Operation::divide, other); }
  Amount operator<(const Amount& other) const { return {build, build->compare(Operation::less, value, other.value)}; }
  Amount clamp(const Amount& low, const Amount& high) const {
    return with(Operation::most, low).with(Operation::least, high);
  }
  Amount root() const { return {build, build->root(value)}; }
  template <double (*function)(double)>
  Amount apply() const {
    return {build, build->formula([](double x, double) { return function(x); }, value)};
  }
  operator Term() const { return scalar(value.cell == Cell::flag ? Kind::flag : Kind::number, value); }
};

/// One call being compiled.
struct Use {
  Compiler& compiler;
  const Node& node;
  std::span<const Node> arguments;

  Amount amount(const Operand& value) const { return {&compiler.build(), value}; }
  Amount constant(double number) const { return amount(number_constant(number)); }
  Amount luck() const { return amount(compiler.luck()); }
  /// The arguments as numbers. They are compiled in order, since each use of chance takes the next stream.
  std::vector<Amount> numbers() const {
    std::vector<Amount> all;
    for (const Node& argument : arguments) all.push_back(amount(compiler.number(argument)));
    return all;
  }
  Amount dot(const Term& a, const Term& b) const {
    Amount sum = amount(a.lanes[0]) * amount(b.lanes[0]);
    for (std::uint32_t lane = 1; lane < std::min(a.width, b.width); ++lane) {
      sum = sum + amount(a.lanes[lane]) * amount(b.lanes[lane]);
    }
    return sum;
  }
  Amount length(const Term& vector) const { return dot(vector, vector).root(); }
};

using Amounts = const std::vector<Amount>&;

double round_down(double x) { return std::floor(x); }
double round_up(double x) { return std::ceil(x) + 0.0; }
double round_nearest(double x) { return std::round(x) + 0.0; }
double squash(double x) { return 1 / (1 + math::exp(-x)); }

Amount ramp(const Amount& x, const Amount& from, const Amount& to) {
  return ((x - from) / (to - from)).clamp(x.like(0), x.like(1));
}

template <Operation operation>
Amount extreme(const Use&, Amounts x) {
  Amount result = x[0];
  for (std::size_t index = 1; index < x.size(); ++index) result = result.with(operation, x[index]);
  return result;
}

template <double (*function)(double)>
Amount applied(const Use&, Amounts x) {
  return x[0].apply<function>();
}

Amount curve(const Use& use, Amounts x) {
  if (x.size() % 2 == 0) throw Fault{join("curve takes a number and then pairs, unlike ", quoted(use.node.text))};
  Amount y = x[2];
  for (std::size_t point = 3; point < x.size(); point += 2) {
    const Operand rises = (x[point - 2] < x[point]).value;
    if (rises.constant() && rises.value.flag == 0) {
      throw Fault{join("the points of ", quoted(use.node.text), " must be in rising order of x")};
    }
    y = y + (x[point + 1] - x[point - 1]) * ramp(x[0], x[point - 2], x[point]);
  }
  return y;
}

Amount normal(const Use& use, Amounts x) {
  const Amount radius = (use.constant(-2) * (use.constant(1) - use.luck()).apply<math::log>()).root();
  const Amount turn = (use.constant(2 * math::pi) * use.luck()).apply<math::cos>();
  return x[0] + x[1] * (radius * turn);
}

Amount uniform(const Use& use, Amounts x) {
  if (x.size() == 1) throw Fault{"random takes nothing, or both a low and a high end"};
  return x.empty() ? use.luck() : x[0] + (x[1] - x[0]) * use.luck();
}

Amount uniform_whole(const Use& use, Amounts x) {
  const auto wide = [&](const Amount& end) { return use.amount(use.compiler.build().convert(end.value, Cell::f64)); };
  const Amount low = wide(x[0]).apply<round_up>();
  return low + ((wide(x[1]).apply<round_down>() - low + use.constant(1)) * use.luck()).apply<round_down>();
}

Term pick(const Use& use) {
  const Amount lot = use.luck() * use.constant(static_cast<double>(use.arguments.size()));
  Term result = use.compiler.expression(use.arguments[0]);
  for (std::size_t index = 1; index < use.arguments.size(); ++index) {
    const Term next = use.compiler.expression(use.arguments[index]);
    result = use.compiler.select((lot < use.constant(static_cast<double>(index))).value, result, next, use.node);
  }
  return result;
}

Term make_vector(const Use& use) {
  Term result{.width = 0};
  for (const Node& argument : use.arguments) {
    result.lanes[result.width++] =
        use.compiler.coerce(use.compiler.expression(argument), Kind::number, nullptr, argument).only();
  }
  return result;
}

Term distance(const Use& use) {
  const Term from = use.compiler.vector(use.arguments[0]);
  return use.length(use.compiler.arithmetic("-", from, use.compiler.vector(use.arguments[1]), use.node));
}

Term dot(const Use& use) {
  const Term first = use.compiler.vector(use.arguments[0]);
  return use.dot(first, use.compiler.vector(use.arguments[1]));
}

struct Builtin {
  std::string_view name;
  std::size_t fewest;
  std::size_t most;
  Amount (*of_numbers)(const Use&, Amounts) = nullptr;
  Term (*of_anything)(const Use&) = nullptr;
};

constexpr std::size_t many = 255;

// clang-format off
constexpr std::array builtins{
    Builtin{"min", 2, many, extreme<Operation::least>},
    Builtin{"max", 2, many, extreme<Operation::most>},
    Builtin{"clamp", 3, 3, [](const Use&, Amounts x) { return x[0].clamp(x[1], x[2]); }},
    Builtin{"abs", 1, 1, [](const Use& use, Amounts x) { return x[0].with(Operation::most, use.constant(0) - x[0]); }},
    Builtin{"sign", 1, 1, [](const Use& use, Amounts x) { return (use.constant(0) < x[0]) - (x[0] < use.constant(0)); }},
    Builtin{"floor", 1, 1, applied<round_down>},
    Builtin{"ceil", 1, 1, applied<round_up>},
    Builtin{"round", 1, 1, applied<round_nearest>},
    Builtin{"sqrt", 1, 1, [](const Use&, Amounts x) { return x[0].root(); }},
    Builtin{"exp", 1, 1, applied<math::exp>},
    Builtin{"log", 1, 1, applied<math::log>},
    Builtin{"sin", 1, 1, applied<math::sin>},
    Builtin{"cos", 1, 1, applied<math::cos>},
    Builtin{"pow", 2, 2, [](const Use& use, Amounts x) {
      return use.amount(use.compiler.build().formula(math::pow, x[0].value, x[1].value));
    }},
    Builtin{"lerp", 3, 3, [](const Use&, Amounts x) { return x[0] + (x[1] - x[0]) * x[2]; }},
    Builtin{"ramp", 3, 3, [](const Use&, Amounts x) { return ramp(x[0], x[1], x[2]); }},
    Builtin{"smoothstep", 3, 3, [](const Use& use, Amounts x) {
      const Amount t = ramp(x[0], x[1], x[2]);
      return t * t * (use.constant(3) - use.constant(2) * t);
    }},
    Builtin{"logistic", 3, 3, [](const Use&, Amounts x) { return ((x[0] - x[1]) * x[2]).apply<squash>(); }},
    Builtin{"bell", 3, 3, [](const Use& use, Amounts x) {
      const Amount widths = (x[0] - x[1]) / x[2];
      return (use.constant(-0.5) * widths * widths).apply<math::exp>();
    }},
    Builtin{"curve", 5, many, curve},
    Builtin{"chance", 1, 1, [](const Use& use, Amounts x) {
      return use.luck() < use.amount(use.compiler.build().convert(x[0].value, Cell::f64));
    }},
    Builtin{"random", 0, 2, uniform},
    Builtin{"random_int", 2, 2, uniform_whole},
    Builtin{"normal", 2, 2, normal},
    Builtin{"pick", 2, many, nullptr, pick},
    Builtin{"vec", 2, most_lanes, nullptr, make_vector},
    Builtin{"length", 1, 1, nullptr, [](const Use& use) -> Term { return use.length(use.compiler.vector(use.arguments[0])); }},
    Builtin{"distance", 2, 2, nullptr, distance},
    Builtin{"dot", 2, 2, nullptr, dot},
    Builtin{"exists", 1, 1, nullptr, [](const Use& use) { return scalar(Kind::flag, use.compiler.condition(use.arguments[0])); }},
};
// clang-format on

std::string_view without_overload(std::string_view name) { return name.substr(0, name.find('/')); }

bool is_set(const char* text) { return text != nullptr && *text != '\0'; }

[[noreturn]] void refuse_count(std::string_view name, std::size_t fewest, std::size_t most, std::size_t given) {
  const std::string range = most == fewest ? "" : join(" to ", std::to_string(most));
  throw Fault{join(name, " takes ", std::to_string(fewest), range, most == 1 ? " argument" : " arguments", ", not ",
                   std::to_string(given))};
}

}  // namespace

Operand Compiler::luck() {
  job_.program.flags |= TUMULT_PROGRAM_RANDOM;
  const Operand entity = code_.table != nullptr ? self().only() : word_constant(0);
  job_.stream = job_.stream * 0x9E3779B97F4A7C15U + 1;
  Operand lot =
      build_.add({.run = random_step, .a = entity, .uniform = entity.uniform, .detail = job_.stream}, Cell::f64);
  lot.weak = true;
  return lot;
}

Term Compiler::vector(const Node& node) {
  Term term = expression(node);
  if (term.kind == Kind::id) term = load(member({term}, "position", node));
  if (term.kind != Kind::number) throw Fault{join(quoted(node.text), " is ", describe(term), ", not a vector")};
  return term;
}

Term Compiler::call(const Node& node, std::string_view name, std::span<const Node> arguments) {
  if (const auto folded = fold(node, name, arguments)) return *folded;
  if (const auto result = foreign(name, arguments)) return *result;
  for (const Builtin& builtin : builtins) {
    if (builtin.name != name) continue;
    if (arguments.size() < builtin.fewest || arguments.size() > builtin.most) {
      refuse_count(name, builtin.fewest, builtin.most, arguments.size());
    }
    const Use use{*this, node, arguments};
    return builtin.of_numbers != nullptr ? Term(builtin.of_numbers(use, use.numbers())) : builtin.of_anything(use);
  }
  std::vector<std::string> known = fold_names();
  for (const Builtin& builtin : builtins) known.emplace_back(builtin.name);
  for (const auto& provider : job_.functions) {
    const std::size_t count = provider.functions->parameter_count;
    if (without_overload(provider.name) == name) refuse_count(name, count, count, arguments.size());
    known.emplace_back(without_overload(provider.name));
  }
  throw Fault{std::string(name), "function", known};
}

Term Compiler::foreign_argument(const Node& node, std::uint32_t type) {
  Term term = type == TUMULT_F32 ? vector(node) : coerce(expression(node), kind_of(type), nullptr, node);
  if (type == TUMULT_F32) {
    std::fill(term.lanes.begin() + term.width, term.lanes.end(), number_constant(0));
    term.width = 3;
  }
  for (Operand& lane : std::span(term.lanes).first(term.width)) lane = build_.convert(lane, cell_of(type));
  return checked(term);
}

/// A function of the current row reads its own table at that row alone, unless it is handed the id of another.
void Compiler::take_on_access(const tumult::Provider<tumult_function>& provider) {
  const tumult_function& function = *provider.functions;
  const std::span parameters(function.parameters, function.parameter_count);
  const bool takes_id = std::find(parameters.begin(), parameters.end(), TUMULT_ID) != parameters.end();
  const bool at_own_row = is_set(function.table) && !takes_id && outer_ == nullptr;
  job_.setup.inherit(provider.scope);
  for (const tumult_column* column : tumult::columns_used(tumult::Setup(provider.scope))) {
    job_.notes_read(column, !at_own_row || column->table != code_.table);
  }
}

std::optional<Term> Compiler::foreign(std::string_view name, std::span<const Node> arguments) {
  const auto provider = std::find_if(job_.functions.begin(), job_.functions.end(), [&](const auto& candidate) {
    return without_overload(candidate.name) == name && candidate.functions->parameter_count == arguments.size();
  });
  if (provider == job_.functions.end()) return {};
  const tumult_function& function = *provider->functions;
  if (is_set(function.table) && (code_.table == nullptr || std::string_view(function.table) != code_.table->name)) {
    throw Fault{join(name, " concerns a row of ", function.table, ", and there is none here")};
  }
  auto made = std::make_shared<ForeignCall>(ForeignCall{&function, provider->self});
  std::vector<const char*> texts;
  bool uniform = !is_set(function.table);
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const Term& term = made->arguments.emplace_back(foreign_argument(arguments[index], function.parameters[index]));
    for (const Operand& lane : term.lanes) uniform = uniform && lane.uniform;
    const bool literal = term.kind == Kind::text && term.only().constant();
    texts.push_back(literal ? job_.setup.text(tumult::Symbol{term.only().value.word}).data() : nullptr);
  }
  if (!job_.has(TUMULT_COMPILE_PRIVATE)) take_on_access(*provider);
  if (function.check != nullptr && !job_.has(TUMULT_COMPILE_PRIVATE | TUMULT_COMPILE_QUIET)) {
    function.check(provider->self, job_.setup.scope(), job_.place, texts.data());
  }

  Term result{kind_of(function.result), {}, function.result == TUMULT_F32 ? 3U : 1U};
  if (is_set(function.target)) result.target = job_.setup.find_table(function.target).raw();
  Operand lane =
      build_.add({.run = foreign_step, .uniform = uniform, .extra = made}, cell_of(function.result), result.width);
  lane.suspect = result.kind == Kind::number;
  for (std::uint32_t index = 0; index < result.width; ++index, ++lane.slot) result.lanes[index] = lane;
  return result;
}

}  // namespace expressions
