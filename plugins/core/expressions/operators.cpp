// Operators, and the conversions between kinds of value.
#include <tumult/vectors.hpp>
#include <utility>

#include "cells.hpp"
#include "compiler.hpp"

namespace tumult::expressions {
namespace {

[[noreturn]] void refuse_kind(const Term& term, const char* wanted, const SyntaxNode& node) {
  throw CompileError{join(excerpt(node.text), " has ", describe(term), " where ", wanted, " is needed")};
}

bool is_numeric(const Term& term) { return term.kind == ValueKind::number || term.kind == ValueKind::flag; }

double modulo(double a, double b) {
  const double rest = std::fmod(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest + 0.0;
}

template <class Apply>
double on_bits(double a, double b) {
  const auto bits = [](double number) { return static_cast<Word>(stored<std::int64_t>(number)); };
  return static_cast<double>(static_cast<std::int64_t>(Apply{}(bits(a), bits(b))));
}

Operand apply_sign(CodeBuilder& build, char sign, const Operand& a, const Operand& b) {
  switch (sign) {
    case '+': return build.arithmetic(Operation::add, a, b);
    case '-': return build.arithmetic(Operation::subtract, a, b);
    case '*': return build.arithmetic(Operation::multiply, a, b);
    case '/': return build.arithmetic(Operation::divide, a, b);
    case '&': return build.formula(on_bits<std::bit_and<>>, a, b);
    case '|': return build.formula(on_bits<std::bit_or<>>, a, b);
    case '^': return build.formula(on_bits<std::bit_xor<>>, a, b);
    default: build.check_divisor(build.convert(b, CellType::f64)); return build.formula(modulo, a, b);
  }
}

}  // namespace

std::string describe(const Term& term) {
  constexpr std::array<const char*, 4> kinds{"a number", "a condition", "a text", "an id"};
  if (term.width > 1) return join("a vector of ", std::to_string(term.width));
  if (term.target != nullptr) return join("an id of ", backquoted(term.target->name));
  return kinds[static_cast<std::size_t>(term.kind)];
}

Term Compiler::expression(const SyntaxNode& node) {
  if (const auto sum = written_sum(node)) return *sum;
  switch (node.form) {
    case Form::number: return scalar(ValueKind::number, number_constant(compilation_.value_of(node)));
    case Form::text: return text_constant(static_cast<Word>(compilation_.setup.intern(node.text)));
    case Form::call: return noted(node, call(node, node.parts[0].text, std::span(node.parts).subspan(1)));
    case Form::prefix: return prefix(node);
    case Form::comparison: return comparison(node);
    case Form::conjunction:
    case Form::disjunction: return logic(node);
    case Form::choice: return choice(node);
    case Form::alias: throw CompileError{join(excerpt(node.text), " names a row, which only an aggregate's table may")};
    case Form::assignment:
      throw CompileError{join(excerpt(node.text), " assigns, which only a script may; to compare, use `==`")};
    case Form::arithmetic: {
      Term result = expression(node.parts[0]);
      for (std::size_t part = 1; part < node.parts.size(); part += 2) {
        const Term right = expression(node.parts[part + 1]);
        result = arithmetic(node.parts[part].text, result, right, node);
      }
      return result;
    }
    default: return noted(node, load(locate(node)));
  }
}

Term Compiler::noted(const SyntaxNode& node, const Term& value) {
  constexpr std::size_t most_values = 8;
  std::vector<NamedValue>& all = compilation_.program.named_values;
  if (outer_ == nullptr && !value.only().constant() && all.size() < most_values) {
    all.push_back({excerpt(node.text), value, build_.guard()});
  }
  return value;
}

Operand Compiler::as_number(const Term& term, const SyntaxNode& node) {
  if (!is_numeric(term) || term.width > 1) refuse_kind(term, "a number", node);
  return term.only();
}

Operand Compiler::truth(const Term& term, const SyntaxNode& node) {
  if (term.width > 1) refuse_kind(term, "a condition", node);
  if (term.kind == ValueKind::flag) return term.only();
  if (term.target == nullptr) {
    return build_.compare(Operation::differs, term.only(), is_numeric(term) ? number_constant(0) : word_constant(0));
  }
  compilation_.reads_rows(term.target);
  const Operand& id = term.only();
  return build_.add({.run = exists_step, .a = id, .uniform = id.uniform, .table = term.target}, CellType::flag);
}

Operand Compiler::as_text(const Term& term, const SyntaxNode& node) {
  if (term.width > 1) refuse_kind(term, "a text", node);
  if (term.kind == ValueKind::text) return term.only();
  if (term.kind == ValueKind::id) return name_of(term, node);
  const Operand number = term.kind == ValueKind::flag ? build_.convert(term.only(), CellType::f64) : term.only();
  return build_.compute({.run = to_text_step, .a = build_.checked(number)}, CellType::word);
}

Term Compiler::coerce(const Term& term, ValueKind kind, const tumult_table* target, const SyntaxNode& node) {
  if (kind == ValueKind::flag) return scalar(kind, truth(term, node));
  if (kind == ValueKind::number) {
    const Operand number = as_number(term, node);
    return scalar(kind, number.cell == CellType::flag ? build_.convert(number, CellType::f64) : number);
  }
  if (term.width > 1 || is_numeric(term)) refuse_kind(term, kind == ValueKind::text ? "a text" : "an id", node);
  if (kind == ValueKind::text) return term.kind == kind ? term : scalar(kind, as_text(term, node));
  if (term.kind == ValueKind::text) {
    if (target == nullptr) refuse_kind(term, "an id", node);
    expect_rows_named(compilation_, term, target);
    return row_named(target, term.only(), node);
  }
  if (target != nullptr && term.target != nullptr && target != term.target) {
    refuse_kind(term, join("an id of ", backquoted(target->name)).c_str(), node);
  }
  return term;
}

Term Compiler::checked(Term term) {
  for (std::uint32_t lane = 0; lane < term.width; ++lane) term.lanes[lane] = build_.checked(term.lanes[lane]);
  return term;
}

Term Compiler::beside(const Term& term, std::uint32_t width, double filler) const {
  if (term.width == 1 || term.width >= width) return term;
  Term wide = term;
  wide.width = width;
  for (std::uint32_t lane = term.width; lane < width; ++lane) wide.lanes[lane] = number_constant(filler);
  if (width == 3) std::swap(wide.lanes[2], wide.lanes[Axes(compilation_.setup).up]);
  return wide;
}

Term Compiler::arithmetic(std::string_view sign, const Term& a, const Term& b, const SyntaxNode& node) {
  if (sign == ".." || (sign == "+" && a.kind == ValueKind::text && b.kind == ValueKind::text)) {
    compilation_.program.joins_texts = true;
    return scalar(ValueKind::text,
                  build_.compute({.run = join_step, .a = as_text(a, node), .b = as_text(b, node)}, CellType::word));
  }
  if (!is_numeric(a) || !is_numeric(b)) refuse_kind(is_numeric(a) ? b : a, "a number", node);
  Term result{.width = std::max(a.width, b.width)};
  const Term left = beside(a, b.width);
  const Term right = beside(b, a.width);
  for (std::uint32_t lane = 0; lane < result.width; ++lane) {
    result.lanes[lane] = apply_sign(build_, sign[0], lane_of(left, lane), lane_of(right, lane));
  }
  return result;
}

Term Compiler::prefix(const SyntaxNode& node) {
  const std::string_view sign = node.parts[0].text;
  if (sign == "!" || sign == "not") return scalar(ValueKind::flag, build_.negation(condition(node.parts[1])));
  const Term operand = expression(node.parts[1]);
  if (sign == "~") return arithmetic("^", operand, scalar(ValueKind::number, number_constant(-1)), node);
  return arithmetic(sign, scalar(ValueKind::number, number_constant(0)), operand, node);
}

Operand Compiler::compare(std::string_view sign, Term a, Term b, const SyntaxNode& node) {
  if (sign != "==" && sign != "!=") {
    if (sign[0] == '>') std::swap(a, b);
    const Operand lesser = as_number(a, node);
    return build_.compare(sign.size() == 1 ? Operation::less : Operation::at_most, lesser, as_number(b, node));
  }
  if (b.kind == ValueKind::id && (a.kind == ValueKind::text || a.only().constant())) std::swap(a, b);
  if (a.kind == ValueKind::id && b.kind == ValueKind::text) a = scalar(ValueKind::text, name_of(a, node));
  if (is_numeric(a) != is_numeric(b)) refuse_kind(b, describe(a).c_str(), node);
  if (a.kind == ValueKind::id) coerce(b, ValueKind::id, a.target, node);
  const bool equal = sign == "==";
  // An id whose row is gone is as good as none.
  if (a.kind == ValueKind::id && b.only().constant() && b.only().value.word == 0) {
    return equal ? build_.negation(truth(a, node)) : truth(a, node);
  }
  const bool tolerant = compilation_.has(TUMULT_COMPILE_NEAR_EQUALITY) && a.kind == ValueKind::number &&
                        b.kind == ValueKind::number && !a.domain.whole && !b.domain.whole;
  a = beside(a, b.width);
  b = beside(b, a.width);
  Operand result = flag_constant(equal);
  for (std::uint32_t lane = 0; lane < std::max(a.width, b.width); ++lane) {
    Operand one =
        tolerant ? build_.nearly_equal(lane_of(a, lane), lane_of(b, lane))
                 : build_.compare(equal ? Operation::equal : Operation::differs, lane_of(a, lane), lane_of(b, lane));
    if (tolerant && !equal) one = build_.negation(one);
    result = build_.logic(equal ? Operation::both : Operation::either, result, one);
  }
  return result;
}

Term Compiler::comparison(const SyntaxNode& node) {
  if (node.parts.size() > 3) check_logic(compilation_, node);
  const bool outside = std::exchange(compilation_.on_calendar, counts_calendar_seconds(node));
  Operand result = flag_constant(true);
  Term left = expression(node.parts[0]);
  for (std::size_t part = 1; part < node.parts.size(); part += 2) {
    const Term right = expression(node.parts[part + 1]);
    result = build_.logic(Operation::both, result, compare(node.parts[part].text, left, right, node));
    check_comparison(compilation_, {left, node.parts[part - 1]}, node.parts[part].text, {right, node.parts[part + 1]},
                     outer_ != nullptr || find_input("self") != nullptr ? "it" : "self");
    left = right;
  }
  compilation_.on_calendar = outside;
  return scalar(ValueKind::flag, result);
}

Term Compiler::logic(const SyntaxNode& node) {
  check_logic(compilation_, node);
  const bool both = node.form == Form::conjunction;
  Operand result = condition(node.parts[0]);
  for (std::size_t part = 2; part < node.parts.size(); part += 2) {
    const Operand next = build_.where(result, both, [&] { return condition(node.parts[part]); });
    result = build_.logic(both ? Operation::both : Operation::either, result, next);
  }
  return scalar(ValueKind::flag, result);
}

bool Compiler::has_input_or_call(const SyntaxNode& node) const {
  if (node.form == Form::call || (node.form == Form::name && find_input(node.text) != nullptr)) return true;
  return std::ranges::any_of(node.parts, [this](const SyntaxNode& part) { return has_input_or_call(part); });
}

Term Compiler::without_inputs(const SyntaxNode& node) {
  std::vector<const SyntaxNode*> parts;
  list_conjuncts(node, parts);
  Operand result = flag_constant(true);
  for (const SyntaxNode* part : parts) {
    if (has_input_or_call(*part)) continue;
    result = build_.logic(Operation::both, result, build_.where(result, true, [&] { return condition(*part); }));
  }
  return scalar(ValueKind::flag, result);
}

Term Compiler::select(const Operand& condition, Term then, Term otherwise, const SyntaxNode& node) {
  if (is_numeric(then) != is_numeric(otherwise)) refuse_kind(otherwise, describe(then).c_str(), node);
  if (then.kind == ValueKind::id) otherwise = coerce(otherwise, ValueKind::id, then.target, node);
  if (otherwise.kind == ValueKind::id) then = coerce(then, ValueKind::id, otherwise.target, node);
  Term result{then.kind == otherwise.kind ? then.kind : ValueKind::number,
              {},
              std::max(then.width, otherwise.width),
              then.target != nullptr ? then.target : otherwise.target};
  if (then.domain.names == otherwise.domain.names) result.domain.names = then.domain.names;
  result.literals = then.literals;
  result.literals.insert(result.literals.end(), otherwise.literals.begin(), otherwise.literals.end());
  const Term first = beside(then, result.width);
  const Term second = beside(otherwise, result.width);
  for (std::uint32_t lane = 0; lane < result.width; ++lane) {
    result.lanes[lane] = build_.select(condition, lane_of(first, lane), lane_of(second, lane));
  }
  return result;
}

Term Compiler::choice(const SyntaxNode& node) {
  const Operand holds = condition(node.parts[0]);
  const Term then = build_.where(holds, true, [&] { return expression(node.parts[1]); });
  const Term otherwise = build_.where(holds, false, [&] { return expression(node.parts[2]); });
  return select(holds, then, otherwise, node);
}

}  // namespace tumult::expressions
