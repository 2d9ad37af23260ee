// Keeps sums exact that are written out, as in `x = min(x + dt, 100)`. Such a sum starts from the column's exact value,
// and its statement stores the result there too. `+=` and `-=` do both in one step.
#include "compiler.hpp"

namespace tumult::expressions {
namespace {

bool names(const SyntaxNode& node, std::string_view target) { return node.form != Form::text && node.text == target; }

/// The term of a sum that is the target and is not subtracted, if any.
const SyntaxNode* running_total(const SyntaxNode& node, std::string_view target) {
  if (names(node, target)) return &node;
  if (node.form != Form::arithmetic || (node.parts[1].text != "+" && node.parts[1].text != "-")) return nullptr;
  for (std::size_t part = 0; part < node.parts.size(); part += 2) {
    if (names(node.parts[part], target) && (part == 0 || node.parts[part - 1].text == "+")) return &node.parts[part];
  }
  return nullptr;
}

/// The values of which the node gives one unchanged: the node itself, unless it is a choice or a limit.
void list_outcomes(const SyntaxNode& node, std::vector<const SyntaxNode*>& outcomes) {
  const std::string_view function = node.form == Form::call ? node.parts[0].text : "";
  if (node.form != Form::choice && function != "min" && function != "max" && function != "clamp") {
    return outcomes.push_back(&node);
  }
  for (std::size_t part = 1; part < node.parts.size(); ++part) list_outcomes(node.parts[part], outcomes);
}

}  // namespace

bool Compiler::find_sums(const SyntaxNode& value, std::string_view target) {
  std::vector<const SyntaxNode*> outcomes;
  list_outcomes(value, outcomes);
  bool adds = false;
  for (const SyntaxNode* outcome : outcomes) {
    const SyntaxNode* const total = running_total(*outcome, target);
    if (total != nullptr) sums_[outcome] = total;
    adds = adds || (total != nullptr && total != outcome);
  }
  if (!adds) sums_.clear();
  return adds;
}

std::optional<Reference> Compiler::exact_sum_of(Reference column) {
  column.column = column.column != nullptr ? compilation_.exact_sum(column.column) : nullptr;
  column.granted = true;
  return column.column != nullptr ? std::optional(column) : std::nullopt;
}

std::optional<Term> Compiler::written_sum(const SyntaxNode& node) {
  const auto found = sums_.extract(&node);
  if (!found) return {};
  const Reference total = locate(*found.mapped());
  const std::optional<Reference> exact = exact_sum_of(total);
  if (!exact) return {};

  Term amount = scalar(ValueKind::number, number_constant(0));
  for (std::size_t part = 0; found.mapped() != &node && part < node.parts.size(); part += 2) {
    if (&node.parts[part] == found.mapped()) continue;
    amount = arithmetic(part == 0 ? "+" : node.parts[part - 1].text, amount, expression(node.parts[part]), node);
  }
  const Term cells = load(total);
  if (amount.width > cells.width) return arithmetic("+", cells, amount, node);
  amount = beside(amount, cells.width);
  Term sum = load(*exact);
  for (std::uint32_t lane = 0; lane < sum.width; ++lane) {
    const Step step{.run = exact_sum_step,
                    .a = cells.lanes[lane],
                    .b = sum.lanes[lane],
                    .c = build_.convert(lane_of(amount, lane), CellType::f64)};
    sum.lanes[lane] = build_.compute(step, CellType::f64);
    sum.lanes[lane].unchecked = true;
  }
  return sum;
}

}  // namespace tumult::expressions
