// See slips.hpp.
#include "slips.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <tumult/math.hpp>
#include <tumult/services/expressions.hpp>
#include <tumult/unstable/name_sets.hpp>
#include <tumult/unstable/setter.hpp>
#include <utility>

#include "cells.hpp"

namespace tumult::expressions {
namespace {

std::string digits(double number) { return Json().value(number).text(); }

bool has_no_names(const SyntaxNode& node) {
  return node.form != Form::name && std::all_of(node.parts.begin(), node.parts.end(), has_no_names);
}

std::optional<double> constant_number(const Operand& value) {
  if (!value.constant() || value.cell != CellType::f64) return {};
  return value.value.f64;
}

/// A number that was typed here. One that comes by a name, as a parameter does, may be extreme on purpose.
std::optional<double> typed_number(const Operand& value, const SyntaxNode& node) {
  return has_no_names(node) ? constant_number(value) : std::nullopt;
}

/// Warns if a typed number cannot be one of the domain's, whose values `subject` gives.
void check_number(const Compilation& compilation, std::string_view subject, const Domain& domain, const Written& value,
                  bool exactly) {
  const std::optional<double> number = typed_number(value.term.only(), value.node);
  if (!number || value.term.width > 1) return;
  const std::string typed = excerpt(value.node.text);
  if (value.node.duration && !domain.unit.empty() && !domain.unit.ends_with("seconds")) {
    compilation.warn(join(excerpt(subject), " counts ", domain.unit, ", but ", typed, " stands for ", digits(*number),
                          " seconds; leave out the unit"));
  } else if (*number < domain.low || *number > domain.high) {
    const bool below = *number < domain.low;
    compilation.warn(join(excerpt(subject), below ? " is never below " : " is never above ",
                          digits(below ? domain.low : domain.high), ", so ", typed, " is out of its range"));
  } else if (exactly && domain.whole && *number != std::floor(*number)) {
    compilation.warn(join(excerpt(subject), " holds whole numbers, which ", typed, " is not"));
  }
}

std::string_view without_row(std::string_view path, std::string_view row) {
  return path.starts_with(join(row, ".")) ? path.substr(row.size() + 1) : path;
}

/// Whether `dt` is a term or a factor, with no function that could round it.
bool scales_with_dt(const SyntaxNode& node) {
  if (node.form == Form::name) return node.text == "dt";
  if (node.form != Form::arithmetic && node.form != Form::prefix) return false;
  for (std::size_t part = 0; part < node.parts.size(); ++part) {
    if ((part == 0 || node.parts[part - 1].text != "/") && scales_with_dt(node.parts[part])) return true;
  }
  return false;
}

/// What a run of comparisons with literals leaves possible for one name.
struct Possible {
  double low = -math::infinity;
  double high = math::infinity;
  std::optional<std::string_view> text{};
  bool texts_differ = false;

  void require(std::string_view sign, const SyntaxNode& literal) {
    if (literal.form == Form::text) {
      if (sign == "==")
        texts_differ = std::exchange(text, literal.text).value_or(literal.text) != literal.text || texts_differ;
      return;
    }
    if (sign == "==" || sign[0] == '>') low = std::max(low, literal.number);
    if (sign == "==" || sign[0] == '<') high = std::min(high, literal.number);
  }
  bool nothing() const { return texts_differ || low > high; }
};

/// The sign with its sides exchanged.
std::string_view mirrored(std::string_view sign) { return sign[0] == '<' ? ">" : sign[0] == '>' ? "<" : sign; }

/// The sign that holds where this one does not, apart from the boundary.
std::string_view opposite(std::string_view sign) { return sign == "==" ? "!=" : sign == "!=" ? "==" : mirrored(sign); }

/// Whether the comparisons can all be `wanted` at once, as far as those of a name with a literal show.
bool can_all_be(std::span<const SyntaxNode> tests, bool wanted) {
  const auto is_literal = [](const SyntaxNode& node) {
    return node.form == Form::text ||
           (node.form == Form::number && (!node.duration || node.duration->clock == StatedClock::none));
  };
  std::map<std::string_view, Possible> names;
  for (const SyntaxNode& test : tests) {
    if (test.form != Form::comparison || (!wanted && test.parts.size() > 3)) continue;
    for (std::size_t at = 1; at < test.parts.size(); at += 2) {
      const SyntaxNode& left = test.parts[at - 1];
      const SyntaxNode& right = test.parts[at + 1];
      const std::string_view sign = wanted ? test.parts[at].text : opposite(test.parts[at].text);
      if (is_path(left) && is_literal(right)) names[left.text].require(sign, right);
      if (is_literal(left) && is_path(right)) names[right.text].require(mirrored(sign), left);
    }
  }
  return std::none_of(names.begin(), names.end(), [](const auto& name) { return name.second.nothing(); });
}

/// `x =+ 1` and `x =- 1` set x, where `x =-1` is only tightly written.
void check_sign_order(const Compilation& compilation, const SyntaxNode& assignment) {
  const std::string_view typed = assignment.text.substr(assignment.parts[0].text.size());
  const std::string_view rest = typed.substr(std::min(typed.find_first_not_of(' '), typed.size()));
  if (!rest.starts_with("=+") && !rest.starts_with("=- ")) return;
  compilation.warn(join(excerpt(assignment.text), " replaces the old value; did you mean `", rest.substr(1, 1), "=`?"));
}

}  // namespace

void narrow(Domain& domain, double low, double high) {
  if (!(low < high)) return;
  domain.low = low;
  domain.high = high;
}

Domain domain_of(const tumult_column* column) {
  if (column->type == TUMULT_SYMBOL) return {.names = names_of(column)};
  Domain domain{.unit = column->unit != nullptr ? column->unit : ""};
  visit_type(column->type, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      domain.whole = true;
      narrow(domain, std::numeric_limits<T>::min(), static_cast<double>(std::numeric_limits<T>::max()));
    }
  });
  narrow(domain, column->low, column->high);
  return domain;
}

void expect_names(const Compilation& compilation, const Term& value, const std::string& set) {
  if (set.empty() || !compilation.checks()) return;
  for (const Word text : value.literals) {
    compilation.setup.expect_name(set, compilation.setup.text(Symbol{text}), compilation.place);
  }
}

void expect_rows_named(const Compilation& compilation, const Term& names, const tumult_table* table) {
  expect_names(compilation, names, table->name);
  if (compilation.checks() && !names.domain.names.empty())
    compilation.setup.expect_name(table->name, whole_set(names.domain.names), compilation.place);
}

void require_row_named(const Compilation& compilation, const SyntaxNode& name, const tumult_table* table) {
  if (compilation.checks() && name.form == Form::text)
    compilation.setup.expect_name(needed_in(table->name), name.text, compilation.place);
}

void check_comparison(const Compilation& compilation, const Written& left, std::string_view sign, const Written& right,
                      std::string_view own_row) {
  const auto check_against = [&](const Written& subject, const Written& value) {
    const Term& term = subject.term;
    expect_names(compilation, value.term, term.target != nullptr ? term.target->name : term.domain.names);
    check_number(compilation, subject.node.text, term.domain, value, sign == "==" || sign == "!=");
  };
  check_against(left, right);
  check_against(right, left);
  if (is_path(left.node) && is_path(right.node) &&
      without_row(left.node.text, own_row) == without_row(right.node.text, own_row)) {
    const char* const advice = own_row == "it" ? "; `self` is the row that asks" : "";
    compilation.warn(join(excerpt(left.node.text), " and ", excerpt(right.node.text), " are the same value", advice));
  }
}

void check_logic(const Compilation& compilation, const SyntaxNode& node) {
  const bool chain = node.form == Form::comparison;
  const bool all = node.form != Form::disjunction;
  if (!can_all_be(chain ? std::span(&node, 1) : std::span(node.parts), all)) {
    const char* const advice =
        all ? " is never true; for one thing or the other, use `or`" : " is always true; for both at once, use `and`";
    compilation.warn(join(excerpt(node.text), advice));
  }
  for (const SyntaxNode& part : node.parts) {
    if (chain || (part.form != Form::text && (part.form != Form::number || part.number <= 1))) continue;
    compilation.warn(join(backquoted(part.text), " is not compared with anything in ", excerpt(node.text),
                          ", so it is always true"));
  }
}

void check_clock(const Compilation& compilation, const tumult_column* column) {
  const double rate = compilation.setup.scope()->clock->game_rate;
  if (!compilation.on_calendar || compilation.converts_clocks || rate <= 0 || rate == 1) return;
  if (column->unit == nullptr || column->unit != duration_unit) return;
  compilation.warn(join(backquoted(column->name),
                        " counts real seconds, but here it meets the calendar's; multiply it by `calendar.rate`"));
}

void check_store(const Compilation& compilation, const tumult_column* column, std::string_view sign,
                 const Written& value) {
  const bool sets = sign == "=" || sign == ":=";
  const std::optional<double> constant = constant_number(value.term.only());
  const std::string name = backquoted(column->name);
  if (column->type == TUMULT_BOOL) {
    if (value.term.kind != ValueKind::number || constant == 0 || constant == 1) return;
    const std::string problem = join(name, " holds only true or false, so it cannot keep ", excerpt(value.node.text));
    if (sign == ":=") throw CompileError{problem};
    if (constant) compilation.warn(problem);
    return;
  }
  if (column->type == TUMULT_SYMBOL && sets && compilation.checks()) {
    for (const Word text : value.term.literals) {
      expect_stored(compilation.setup, column, compilation.setup.text(Symbol{text}), compilation.place);
    }
    // What is compared with a copy is then checked against the original's names.
    const std::string& source = value.term.domain.names;
    if (!source.empty() && column->names == nullptr && names_of(column) != column->table->name)
      expect_stored(compilation.setup, column, whole_set(source), compilation.place);
  }
  const Domain domain = domain_of(column);
  const SyntaxNode& first =
      value.node.form == Form::arithmetic && value.node.parts[1].text == "+" ? value.node.parts[0] : value.node;
  if (column->type == TUMULT_F32 && first.text == "calendar.now")
    compilation.warn(join(name, " is an `f32`, which is too coarse for `calendar.now`; give it the type `f64`"));
  if (sets) check_number(compilation, column->name, domain, value, true);
  const bool fraction =
      constant ? *constant != std::floor(*constant) : scales_with_dt(value.node) && compilation.dt() < 1;
  if (domain.whole && fraction && (sign == "+=" || sign == "-=" || (sets && !constant))) {
    compilation.warn(join(name, " holds whole numbers, so the fraction in ", excerpt(value.node.text),
                          " is lost each time; give the column the type `f32` or `f64`"));
  }
}

void check_call(const Compilation& compilation, const SyntaxNode& call, std::span<const Operand> arguments) {
  const std::string_view name = call.parts[0].text;
  const auto typed = [&](std::size_t index) { return typed_number(arguments[index], call.parts[index + 1]); };
  if (name == "chance" && typed(0) && (*typed(0) < 0 || *typed(0) > 1)) {
    const std::string advice =
        *typed(0) > 1 && *typed(0) <= 100 ? join("; ", digits(*typed(0)), "% is ", digits(*typed(0) / 100)) : "";
    compilation.warn(join(excerpt(call.text), " is not a probability from 0 to 1", advice));
  }
  if (name != "clamp" && name != "random_int") return;
  const std::optional<double> low = typed(arguments.size() - 2);
  const std::optional<double> high = typed(arguments.size() - 1);
  if (low && high && *low > *high)
    compilation.warn(join("the low end of ", excerpt(call.text), " is above its high end"));
}

void check_arguments(const Compilation& compilation, const Provider<tumult_function>& function,
                     std::span<const Term> arguments) {
  std::size_t rounds = 1;
  for (const Term& argument : arguments) rounds = std::max(rounds, argument.literals.size());
  for (std::size_t round = 0; round < rounds; ++round) {
    std::vector<const char*> texts;
    for (const Term& argument : arguments) {
      const std::vector<Word>& literals = argument.literals;
      texts.push_back(literals.empty() ? nullptr
                                       : compilation.setup.text(Symbol{literals[round % literals.size()]}).data());
    }
    function.functions->check(function.self, compilation.setup.scope(), compilation.place, texts.data());
  }
}

void check_statements(const Compilation& compilation, std::span<const SyntaxNode> statements, bool is_script) {
  const bool for_effect = compilation.has(TUMULT_COMPILE_FOR_EFFECT);
  if (for_effect && compilation.program.written.empty() && !compilation.reads.game)
    return compilation.warn("this script sets nothing, so it has no effect");
  for (const SyntaxNode& node : statements) {
    // A function may be called for what the game does in it.
    const bool is_result = !for_effect && &node == &statements.back();
    if (!is_result && node.form != Form::assignment && node.form != Form::call)
      compilation.warn(join(excerpt(node.text), " sets nothing, so it has no effect"));
    if (node.form == Form::assignment) check_sign_order(compilation, node);
    if (is_script || node.form != Form::arithmetic || node.parts.size() != 3 || node.parts[1].text != "-") continue;
    const SyntaxNode& low = node.parts[0];
    const SyntaxNode& high = node.parts[2];
    if (low.form == Form::number && high.form == Form::number && !high.duration && low.number < high.number) {
      compilation.warn(
          join(excerpt(node.text), " is no range, but a subtraction that gives ", digits(low.number - high.number)));
    }
  }
}

}  // namespace tumult::expressions
