// The language's own functions, each written in terms of the few steps that there are, and calls of plugins'.
#include <algorithm>
#include <tumult/math.hpp>

#include "cells.hpp"
#include "compiler.hpp"
#include "host_functions.hpp"

namespace tumult::expressions {
namespace {

/// An operand with operators, so that a function reads as its formula.
struct Number {
  CodeBuilder* build;
  Operand value;

  Number with(Operation operation, const Number& other) const {
    return {build, build->arithmetic(operation, value, other.value)};
  }
  Number like(double number) const { return {build, number_constant(number)}; }
  Number operator+(const Number& other) const { return with(Operation::add, other); }
  Number operator-(const Number& other) const { return with(Operation::subtract, other); }
  Number operator*(const Number& other) const { return with(Operation::multiply, other); }
  Number operator/(const Number& other) const { return with(Operation::divide, other); }
  Number operator<(const Number& other) const { return {build, build->compare(Operation::less, value, other.value)}; }
  Number clamp(const Number& low, const Number& high) const {
    return with(Operation::most, low).with(Operation::least, high);
  }
  Number root() const { return {build, build->root(value)}; }
  Number floor() const { return {build, build->rounded(value, false)}; }
  Number ceil() const { return {build, build->rounded(value, true)}; }
  template <double (*function)(double)>
  Number apply() const {
    return {build, build->formula([](double x, double) { return function(x); }, value)};
  }
  operator Term() const { return scalar(value.cell == CellType::flag ? ValueKind::flag : ValueKind::number, value); }
};

/// One call being compiled.
struct CallSite {
  Compiler& compiler;
  const SyntaxNode& node;
  std::span<const SyntaxNode> arguments;

  Number number(const Operand& value) const { return {&compiler.build(), value}; }
  Number constant(double value) const { return number(number_constant(value)); }
  Number draw() const { return number(compiler.draw()); }
  /// The arguments as numbers. They are compiled in order, since each use of chance takes the next stream.
  std::vector<Number> numbers() const {
    std::vector<Operand> operands;
    for (const SyntaxNode& argument : arguments) operands.push_back(compiler.number(argument));
    check_call(compiler.compilation(), node, operands);
    std::vector<Number> all;
    all.reserve(operands.size());
    for (const Operand& operand : operands) all.push_back(number(operand));
    return all;
  }
  Number dot(const Term& a, const Term& b) const {
    Number sum = number(a.lanes[0]) * number(b.lanes[0]);
    for (std::uint32_t lane = 1; lane < std::min(a.width, b.width); ++lane) {
      sum = sum + number(a.lanes[lane]) * number(b.lanes[lane]);
    }
    return sum;
  }
  Number length(const Term& vector) const { return dot(vector, vector).root(); }
};

using Numbers = const std::vector<Number>&;

double round_nearest(double x) { return std::round(x) + 0.0; }
double squash(double x) { return 1 / (1 + math::exp(-x)); }

Number ramp(const Number& x, const Number& from, const Number& to) {
  return ((x - from) / (to - from)).clamp(x.like(0), x.like(1));
}

template <Operation operation>
Number extreme(const CallSite&, Numbers x) {
  Number result = x[0];
  for (std::size_t index = 1; index < x.size(); ++index) result = result.with(operation, x[index]);
  return result;
}

template <double (*function)(double)>
Number applied(const CallSite&, Numbers x) {
  return x[0].apply<function>();
}

Number curve(const CallSite& use, Numbers x) {
  if (x.size() % 2 == 0)
    throw CompileError{join("`curve` takes a number and then pairs, unlike ", backquoted(use.node.text))};
  Number y = x[2];
  for (std::size_t point = 3; point < x.size(); point += 2) {
    const Operand rises = (x[point - 2] < x[point]).value;
    if (rises.constant() && rises.value.flag == 0) {
      throw CompileError{join("the points of ", backquoted(use.node.text), " must be in rising order of x")};
    }
    y = y + (x[point + 1] - x[point - 1]) * ramp(x[0], x[point - 2], x[point]);
  }
  return y;
}

Number normal(const CallSite& use, Numbers x) {
  const Number radius = (use.constant(-2) * (use.constant(1) - use.draw()).apply<math::log>()).root();
  const Number turn = (use.constant(2 * math::pi) * use.draw()).apply<math::cos>();
  return x[0] + x[1] * (radius * turn);
}

Number uniform(const CallSite& use, Numbers x) {
  if (x.size() == 1) throw CompileError{"`random` takes nothing, or both a low and a high end"};
  return x.empty() ? use.draw() : x[0] + (x[1] - x[0]) * use.draw();
}

Number uniform_whole(const CallSite& use, Numbers x) {
  const auto wide = [&](const Number& end) {
    return use.number(use.compiler.build().convert(end.value, CellType::f64));
  };
  const Number low = wide(x[0]).ceil();
  return low + ((wide(x[1]).floor() - low + use.constant(1)) * use.draw()).floor();
}

Term pick(const CallSite& use) {
  const Number drawn = use.draw() * use.constant(static_cast<double>(use.arguments.size()));
  Term result = use.compiler.expression(use.arguments[0]);
  for (std::size_t index = 1; index < use.arguments.size(); ++index) {
    const Term next = use.compiler.expression(use.arguments[index]);
    result = use.compiler.select((drawn < use.constant(static_cast<double>(index))).value, result, next, use.node);
  }
  return result;
}

Term make_vector(const CallSite& use) {
  Term result{.width = 0};
  for (const SyntaxNode& argument : use.arguments) {
    result.lanes[result.width++] =
        use.compiler.coerce(use.compiler.expression(argument), ValueKind::number, nullptr, argument).only();
  }
  return result;
}

Term distance(const CallSite& use) {
  const Term from = use.compiler.vector(use.arguments[0]);
  return use.length(use.compiler.arithmetic("-", from, use.compiler.vector(use.arguments[1]), use.node));
}

Term dot(const CallSite& use) {
  const Term first = use.compiler.vector(use.arguments[0]);
  const Term second = use.compiler.vector(use.arguments[1]);
  return use.dot(use.compiler.beside(first, second.width), use.compiler.beside(second, first.width));
}

/// A vector of no length stays as it is, since two agents on one spot are nobody's mistake.
Term normalize(const CallSite& use) {
  const Term vector = use.compiler.vector(use.arguments[0]);
  const Number length = use.length(vector);
  const Operand divisor =
      use.compiler.build().select((use.constant(0) < length).value, length.value, number_constant(1));
  return use.compiler.arithmetic("/", vector, scalar(ValueKind::number, divisor), use.node);
}

Term cross(const CallSite& use) {
  const Term a = use.compiler.beside(use.compiler.vector(use.arguments[0]), 3);
  const Term b = use.compiler.beside(use.compiler.vector(use.arguments[1]), 3);
  if (a.width == 1 || b.width == 1)
    throw CompileError{join("`cross` takes two vectors, unlike ", excerpt(use.node.text))};
  const auto product = [&](std::uint32_t of_a, std::uint32_t of_b) {
    return use.number(lane_of(a, of_a % 3)) * use.number(lane_of(b, of_b % 3));
  };
  Term result{.width = 3};
  for (std::uint32_t lane = 0; lane < result.width; ++lane) {
    const Number forward = product(lane + 1, lane + 2);
    result.lanes[lane] = (forward - product(lane + 2, lane + 1)).value;
  }
  return result;
}

struct Builtin {
  std::string_view name;
  std::size_t fewest;
  std::size_t most;
  Number (*of_numbers)(const CallSite&, Numbers) = nullptr;
  Term (*of_anything)(const CallSite&) = nullptr;
};

constexpr std::size_t many = 255;

// clang-format off
constexpr std::array builtins{
    Builtin{"min", 2, many, extreme<Operation::least>},
    Builtin{"max", 2, many, extreme<Operation::most>},
    Builtin{"clamp", 3, 3, [](const CallSite&, Numbers x) { return x[0].clamp(x[1], x[2]); }},
    Builtin{"abs", 1, 1, [](const CallSite& use, Numbers x) { return x[0].with(Operation::most, use.constant(0) - x[0]); }},
    Builtin{"sign", 1, 1, [](const CallSite& use, Numbers x) { return (use.constant(0) < x[0]) - (x[0] < use.constant(0)); }},
    Builtin{"floor", 1, 1, [](const CallSite&, Numbers x) { return x[0].floor(); }},
    Builtin{"ceil", 1, 1, [](const CallSite&, Numbers x) { return x[0].ceil(); }},
    Builtin{"round", 1, 1, applied<round_nearest>},
    Builtin{"sqrt", 1, 1, [](const CallSite&, Numbers x) { return x[0].root(); }},
    Builtin{"exp", 1, 1, applied<math::exp>},
    Builtin{"log", 1, 1, applied<math::log>},
    Builtin{"sin", 1, 1, applied<math::sin>},
    Builtin{"cos", 1, 1, applied<math::cos>},
    Builtin{"pow", 2, 2, [](const CallSite& use, Numbers x) {
      return use.number(use.compiler.build().formula(math::pow, x[0].value, x[1].value));
    }},
    Builtin{"atan2", 2, 2, [](const CallSite& use, Numbers x) {
      return use.number(use.compiler.build().formula(math::atan2, x[0].value, x[1].value));
    }},
    Builtin{"lerp", 3, 3, [](const CallSite&, Numbers x) { return x[0] + (x[1] - x[0]) * x[2]; }},
    Builtin{"ramp", 3, 3, [](const CallSite&, Numbers x) { return ramp(x[0], x[1], x[2]); }},
    Builtin{"smoothstep", 3, 3, [](const CallSite& use, Numbers x) {
      const Number t = ramp(x[0], x[1], x[2]);
      return t * t * (use.constant(3) - use.constant(2) * t);
    }},
    Builtin{"logistic", 3, 3, [](const CallSite&, Numbers x) { return ((x[0] - x[1]) * x[2]).apply<squash>(); }},
    Builtin{"bell", 3, 3, [](const CallSite& use, Numbers x) {
      const Number widths = (x[0] - x[1]) / x[2];
      return (use.constant(-0.5) * widths * widths).apply<math::exp>();
    }},
    Builtin{"curve", 5, many, curve},
    Builtin{"chance", 1, 1, [](const CallSite& use, Numbers x) {
      return use.draw() < use.number(use.compiler.build().convert(x[0].value, CellType::f64));
    }},
    Builtin{"random", 0, 2, uniform},
    Builtin{"random_int", 2, 2, uniform_whole},
    Builtin{"normal", 2, 2, normal},
    Builtin{"pick", 2, many, nullptr, pick},
    Builtin{"vec", 2, most_lanes, nullptr, make_vector},
    Builtin{"length", 1, 1, nullptr, [](const CallSite& use) -> Term { return use.length(use.compiler.vector(use.arguments[0])); }},
    Builtin{"distance", 2, 2, nullptr, distance},
    Builtin{"dot", 2, 2, nullptr, dot},
    Builtin{"normalize", 1, 1, nullptr, normalize},
    Builtin{"cross", 2, 2, nullptr, cross},
    Builtin{"exists", 1, 1, nullptr, [](const CallSite& use) { return scalar(ValueKind::flag, use.compiler.condition(use.arguments[0])); }},
};
// clang-format on

std::string_view without_overload(std::string_view name) { return name.substr(0, name.find('/')); }

bool is_set(const char* text) { return text != nullptr && *text != '\0'; }

[[noreturn]] void refuse_count(std::string_view name, std::size_t fewest, std::size_t most, std::size_t given) {
  const std::string range = most == fewest ? "" : join(" to ", std::to_string(most));
  throw CompileError{join(backquoted(name), " takes ", std::to_string(fewest), range,
                          most == 1 ? " argument" : " arguments", ", not ", std::to_string(given))};
}

}  // namespace

Operand Compiler::draw() {
  if ((compilation_.program.flags & TUMULT_PROGRAM_RANDOM) == 0) compilation_.stream = compilation_.take_stream();
  compilation_.program.flags |= TUMULT_PROGRAM_RANDOM;
  const tumult_input* const key = outer_ == nullptr ? find_input(TUMULT_RANDOM_KEY) : nullptr;
  Operand entity = word_constant(0);
  if (key != nullptr || code_.table != nullptr) entity = (key != nullptr ? input(*key) : self()).only();
  compilation_.stream = next_stream(compilation_.stream);
  Operand drawn = build_.add({.run = random_step,
                              .a = entity,
                              .b = flag_constant(!compilation_.has(TUMULT_COMPILE_TIMELESS)),
                              .uniform = entity.uniform,
                              .detail = compilation_.stream},
                             CellType::f64);
  drawn.weak = true;
  return drawn;
}

Term Compiler::vector(const SyntaxNode& node) {
  Term term = expression(node);
  if (term.kind == ValueKind::id) term = load(member({term}, "position", node));
  if (term.kind != ValueKind::number)
    throw CompileError{join(excerpt(node.text), " is ", describe(term), ", not a vector")};
  return term;
}

Term Compiler::call(const SyntaxNode& node, std::string_view name, std::span<const SyntaxNode> arguments) {
  if (const auto folded = fold(node, name, arguments)) return *folded;
  if (const auto result = plugin_call(name, arguments)) return *result;
  for (const Builtin& builtin : builtins) {
    if (builtin.name != name) continue;
    if (arguments.size() < builtin.fewest || arguments.size() > builtin.most) {
      refuse_count(name, builtin.fewest, builtin.most, arguments.size());
    }
    const CallSite use{*this, node, arguments};
    if (builtin.of_anything != nullptr) return builtin.of_anything(use);
    Term result = builtin.of_numbers(use, use.numbers());
    if (name == "random" && arguments.empty()) narrow(result.domain, 0, 1);
    return result;
  }
  std::vector<std::string> known = fold_names();
  for (const Builtin& builtin : builtins) known.emplace_back(builtin.name);
  for (const auto& provider : compilation_.functions) {
    const std::size_t count = provider.functions->parameter_count;
    if (without_overload(provider.name) == name) refuse_count(name, count, count, arguments.size());
    known.emplace_back(without_overload(provider.name));
  }
  throw CompileError{std::string(name), "function", known};
}

Term Compiler::plugin_argument(const SyntaxNode& node, std::uint32_t type) {
  Term term = type == TUMULT_F32 ? beside(vector(node), 3) : coerce(expression(node), kind_of(type), nullptr, node);
  if (type == TUMULT_F32) {
    std::fill(term.lanes.begin() + term.width, term.lanes.end(), number_constant(0));
    term.width = 3;
  }
  for (Operand& lane : std::span(term.lanes).first(term.width)) lane = build_.convert(lane, cell_of(type));
  return checked(term);
}

std::optional<Term> Compiler::plugin_call(std::string_view name, std::span<const SyntaxNode> arguments) {
  const auto provider =
      std::find_if(compilation_.functions.begin(), compilation_.functions.end(), [&](const auto& candidate) {
        return without_overload(candidate.name) == name && candidate.functions->parameter_count == arguments.size();
      });
  if (provider == compilation_.functions.end()) return {};
  const tumult_function& function = *provider->functions;
  if (is_set(function.table) && (code_.table == nullptr || std::string_view(function.table) != code_.table->name)) {
    throw CompileError{
        join(backquoted(name), " concerns a row of ", backquoted(function.table), ", and there is none here")};
  }
  auto made = std::make_shared<PluginCall>(PluginCall{&function, provider->self, HostFunction::of(*provider)});
  if (made->host != nullptr) compilation_.reads.game = compilation_.program.asks_game = true;
  bool uniform = !is_set(function.table);
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const Term& term = made->arguments.emplace_back(plugin_argument(arguments[index], function.parameters[index]));
    for (const Operand& lane : term.lanes) uniform = uniform && lane.uniform;
  }
  made->name = without_overload(provider->name);
  // A function of the current row is given this row alone, unless it takes an id or stands inside an aggregate.
  const bool takes_id = std::count(function.parameters, function.parameters + arguments.size(), TUMULT_ID) > 0;
  compilation_.calls(*provider, !is_set(function.table) || takes_id || outer_ != nullptr);
  if (function.check != nullptr && compilation_.checks()) check_arguments(compilation_, *provider, made->arguments);

  Term result{kind_of(function.result), {}, function.result == TUMULT_F32 ? 3U : 1U};
  if (is_set(function.names)) result.domain.names = function.names;
  narrow(result.domain, function.low, function.high);
  if (is_set(function.target)) result.target = compilation_.setup.find_table(function.target).raw();
  Operand lane =
      build_.add({.run = plugin_call_step, .uniform = uniform, .extra = made}, cell_of(function.result), result.width);
  lane.unchecked = result.kind == ValueKind::number;
  for (std::uint32_t index = 0; index < result.width; ++index, ++lane.slot) result.lanes[index] = lane;
  return result;
}

}  // namespace tumult::expressions
