// Compiles aggregates. It finds the parts of a condition that spare comparing every pair of rows: an equality by which
// to group the table, a row to leave out, and a distance to be within.
#include <algorithm>
#include <utility>

#include "cells.hpp"
#include "chain.hpp"
#include "compiler.hpp"

namespace tumult::expressions {
namespace {

struct FoldName {
  std::string_view name;
  Fold fold;
  bool takes_value;
};

constexpr std::array<FoldName, 11> folds{{{"count", Fold::count, false},
                                          {"any", Fold::any, false},
                                          {"all", Fold::all, true},
                                          {"sum", Fold::sum, true},
                                          {"mean", Fold::mean, true},
                                          {"min", Fold::min, true},
                                          {"max", Fold::max, true},
                                          {"first", Fold::first, false},
                                          {"best", Fold::best, true},
                                          {"least", Fold::least, true},
                                          {"pick", Fold::pick, false}}};

}  // namespace

std::vector<std::string> fold_names() {
  std::vector<std::string> names;
  names.reserve(folds.size());
  for (const FoldName& entry : folds) names.emplace_back(entry.name);
  return names;
}

Term Compiler::finish_aggregate(const std::shared_ptr<Aggregate>& aggregate, const Operand& key,
                                const Operand& left_out) {
  const Fold fold = aggregate->fold;
  const Operand drawn = fold == Fold::pick ? draw() : Operand{};
  if (aggregate->correlated()) compilation_.program.flags |= TUMULT_PROGRAM_COSTLY;
  const Step step{.run = aggregate_step,
                  .a = key,
                  .b = drawn,
                  .c = left_out,
                  .uniform = key.uniform && left_out.uniform && drawn.uniform && !aggregate->correlated(),
                  .extra = aggregate};
  if (fold == Fold::any || fold == Fold::all) return scalar(ValueKind::flag, build_.add(step, CellType::flag));
  if (fold >= Fold::first) return scalar(ValueKind::id, build_.add(step, CellType::word), aggregate->body.table);
  Operand number = build_.add(step, CellType::f64);
  number.unchecked = fold == Fold::sum || fold == Fold::mean;
  return scalar(ValueKind::number, number);
}

/// If `test` says that something of the inner row equals something of the current one, makes the first the aggregate's
/// key and returns the second.
std::optional<Operand> Compiler::join_on(const SyntaxNode& test, Aggregate& aggregate, std::string_view row_name) {
  if (test.form != Form::comparison || test.parts.size() != 3 || test.parts[1].text != "==") return {};
  Code grouping = aggregate.grouping;
  Compiler keys(compilation_, grouping, this, &aggregate, row_name);
  const SyntaxNode* inside = &test.parts.front();
  const SyntaxNode* outside = &test.parts.back();
  if (keys.is_inner_path(*outside)) std::swap(inside, outside);
  // A path cannot fault, so it may be worked out for rows that the rest of the condition would have ruled out.
  if (!is_path(*inside) || !is_path(*outside)) return {};
  if (!keys.is_inner_path(*inside) || keys.is_inner_path(*outside)) return {};
  if (outside->form == Form::name && outside->text != "self" && !is_variable(outside->text)) return {};

  Term theirs = keys.expression(*inside);
  Term mine = expression(*outside);
  if (theirs.width > 1 || mine.width > 1 || (mine.only().uniform && outer_ == nullptr)) return {};
  check_comparison(compilation_, {theirs, *inside}, "==", {mine, *outside}, "it");
  if (theirs.kind == ValueKind::id && mine.kind == ValueKind::text)
    theirs = keys.coerce(theirs, ValueKind::text, nullptr, test);
  if (theirs.kind != mine.kind && (theirs.kind != ValueKind::text || mine.kind != ValueKind::id)) return {};
  mine = coerce(mine, theirs.kind, theirs.target, test);
  const CellType cell = theirs.only().cell == CellType::word ? CellType::word : CellType::f64;
  if (mine.only().weak) return {};
  aggregate.key = keys.build_.convert(theirs.only(), cell);
  aggregate.grouping = std::move(grouping);
  return build_.convert(mine.only(), cell);
}

bool Compiler::is_own_row(const SyntaxNode& node) const {
  return node.form == Form::name &&
         (node.text == row_name_ || (node.text == "it" && Table(code_.table).find("it") == nullptr));
}

bool Compiler::is_outer_value(const SyntaxNode& node) const {
  if (!is_path(node) || is_inner_path(node)) return node.form == Form::number;
  return node.form == Form::member || node.text == "self" || outer_->is_variable(node.text);
}

/// If `test` says that the inner row is not some row that the outer one names, as `it != self` does, that row's id.
std::optional<Operand> Compiler::row_left_out(const SyntaxNode& test) {
  if (test.form != Form::comparison || test.parts.size() != 3 || test.parts[1].text != "!=") return {};
  const bool own_first = is_own_row(test.parts[0]);
  const SyntaxNode& own = test.parts[own_first ? 0 : 2];
  const SyntaxNode& other = test.parts[own_first ? 2 : 0];
  if (!is_own_row(own) || !is_outer_value(other)) return {};
  check_which_row(own);
  const Term id = outer_->expression(other);
  return id.target == code_.table && id.width == 1 ? std::optional(id.only()) : std::nullopt;
}

bool Compiler::is_outer_formula(const SyntaxNode& node) const {
  if (node.form != Form::arithmetic) return is_outer_value(node);
  for (std::size_t part = 0; part < node.parts.size(); part += 2) {
    const std::string_view sign = part > 0 ? node.parts[part - 1].text : "+";
    const bool safe =
        sign == "+" || sign == "-" || sign == "*" || (sign == "/" && node.parts[part].form == Form::number);
    if (!safe || !is_outer_formula(node.parts[part])) return false;
  }
  return true;
}

/// The column of the inner row that a node names, as `x` or `it.x` does.
const tumult_column* Compiler::own_column(const SyntaxNode& node) const {
  if (node.form == Form::member && is_own_row(node.parts[0])) return Table(code_.table).find(node.parts[1].text);
  return node.form == Form::name && !is_own_row(node) ? Table(code_.table).find(node.text) : nullptr;
}

/// If `test` is like `distance(it, self) < 5`, where the rows that pass it lie, or with `negated` those that fail one
/// like `distance(it, self) > 5`. The limit may be a column of the inner row, or have one added. The test must still be
/// made.
std::optional<Vicinity> Compiler::vicinity_in(const SyntaxNode& test, bool negated) {
  if (test.form != Form::comparison || test.parts.size() != 3) return {};
  const char sign = test.parts[1].text[0];
  if (sign != '<' && sign != '>') return {};
  const bool call_first = (sign == '<') != negated;
  const SyntaxNode& limit = test.parts[call_first ? 2 : 0];
  const SyntaxNode* outer_part = &limit;
  const tumult_column* own_radii = own_column(limit);
  if (own_radii != nullptr) {
    outer_part = nullptr;
  } else if (limit.form == Form::arithmetic && limit.parts.size() == 3 && limit.parts[1].text == "+") {
    const std::size_t own = own_column(limit.parts[0]) != nullptr ? 0 : 2;
    own_radii = own_column(limit.parts[own]);
    if (own_radii != nullptr) outer_part = &limit.parts[2 - own];
  }
  if (outer_part != nullptr && !is_outer_formula(*outer_part)) return {};
  if (own_radii != nullptr && (own_radii->lanes != 1 || kind_of(own_radii->type) != ValueKind::number)) return {};
  std::optional<Vicinity> found = vicinity_of(test.parts[call_first ? 0 : 2]);
  if (!found) return {};
  found->own_radii = own_radii;
  found->radius =
      outer_->build_.convert(outer_part != nullptr ? outer_->number(*outer_part) : number_constant(0), CellType::f64);
  return found;
}

/// If `call` is the distance between the inner row and something of the outer one, those two ends.
std::optional<Vicinity> Compiler::vicinity_of(const SyntaxNode& call) {
  if (call.form != Form::call || call.parts.size() < 2) return {};
  const bool of_pair = call.parts[0].text == "distance" && call.parts.size() == 3;
  const SyntaxNode& inside = call.parts[1];
  const bool of_difference = call.parts[0].text == "length" && call.parts.size() == 2 &&
                             inside.form == Form::arithmetic && inside.parts.size() == 3 && inside.parts[1].text == "-";
  if (!of_pair && !of_difference) return {};
  const SyntaxNode& first = of_pair ? inside : inside.parts[0];
  const SyntaxNode& second = of_pair ? call.parts[2] : inside.parts[2];
  const bool own_first = !is_outer_formula(first);
  const SyntaxNode& own = own_first ? first : second;
  const SyntaxNode& other = own_first ? second : first;
  if (!is_outer_formula(other)) return {};
  const tumult_column* const positions = is_own_row(own) ? Table(code_.table).find("position") : own_column(own);
  if (positions == nullptr || positions->type != TUMULT_F32 || positions->lanes < 2 || positions->lanes > 3) return {};

  const Term centre = beside(outer_->vector(other), 3);
  if (centre.width < 2 || centre.width > 3 || centre.only().uniform) return {};
  CodeBuilder& outside = outer_->build_;
  Vicinity found{.positions = positions, .axes = Axes(compilation_.setup)};
  for (std::uint32_t lane = 0; lane < 3; ++lane)
    found.centre[lane] = outside.convert(lane_of(centre, lane), CellType::f64);
  return found;
}

std::optional<Term> Compiler::fold(const SyntaxNode& node, std::string_view name,
                                   std::span<const SyntaxNode> arguments) {
  const auto entry = std::find_if(folds.begin(), folds.end(), [&](const FoldName& one) { return one.name == name; });
  if (entry == folds.end()) return {};
  const bool aliased = !arguments.empty() && arguments[0].form == Form::alias;
  const bool named = aliased || (!arguments.empty() && arguments[0].form == Form::name);
  const std::string_view table_name = named ? (aliased ? arguments[0].parts[0] : arguments[0]).text : "";
  const std::string_view row_name = aliased ? arguments[0].parts[1].text : "";
  const Table table = compilation_.setup.find_table(table_name);
  const bool also_function = name == "min" || name == "max" || name == "pick";
  if (also_function && !aliased && (!table || is_variable(table.name()))) return {};
  if (named && !table) throw CompileError{std::string(table_name), "table", compilation_.table_names()};
  const std::size_t least = entry->takes_value ? 2 : 1;
  if (!named || arguments.size() < least || arguments.size() > least + 1) {
    const char* const middle = entry->fold == Fold::all ? ", a test" : entry->takes_value ? ", a number" : "";
    throw CompileError{
        join(backquoted(name), " takes a table", middle, " and perhaps a condition, unlike ", excerpt(node.text))};
  }

  Reads outside = std::exchange(compilation_.reads, {});
  compilation_.reads_rows(table.raw());
  const Code empty{code_.source, table.raw()};
  const auto aggregate = std::make_shared<Aggregate>(
      Aggregate{.fold = entry->fold, .body = empty, .keep = flag_constant(true), .grouping = empty});
  aggregate->caches.resize(compilation_.setup.scope()->clock->workers);
  Compiler body(compilation_, aggregate->body, this, aggregate.get(), row_name);
  CodeBuilder& build = body.build_;
  std::vector<const SyntaxNode*> conjuncts;
  if (arguments.size() > least) list_conjuncts(arguments.back(), conjuncts);
  if (conjuncts.size() > 1) check_logic(compilation_, arguments.back());
  std::optional<Operand> key;
  std::optional<Operand> left_out;
  Operand& keep = aggregate->keep;
  std::vector<const SyntaxNode*> tests;
  for (const SyntaxNode* test : conjuncts) {
    if (!key && (key = join_on(*test, *aggregate, row_name))) continue;
    if (!left_out && (left_out = body.row_left_out(*test))) continue;
    if (!aggregate->vicinity) aggregate->vicinity = body.vicinity_in(*test);
    keep = build.logic(Operation::both, keep, build.where(keep, true, [&] { return body.condition(*test); }));
    tests.push_back(test);
  }
  if (entry->fold == Fold::count && tests.size() == 1 && !aggregate->vicinity) {
    aggregate->vicinity = body.vicinity_in(*tests.front(), true);
    aggregate->counts_the_rest = aggregate->vicinity.has_value();
    if (aggregate->counts_the_rest) keep = build.negation(keep);
  }
  if (entry->fold == Fold::all) {
    if (!aggregate->vicinity) aggregate->vicinity = body.vicinity_in(arguments[1], true);
    const Operand passes = build.where(keep, true, [&] { return body.condition(arguments[1]); });
    keep = build.logic(Operation::both, keep, build.negation(passes));
  } else if (entry->takes_value) {
    aggregate->value =
        build.where(keep, true, [&] { return build.convert(build.checked(body.number(arguments[1])), CellType::f64); });
  }
  if (!aggregate->vicinity && (entry->fold == Fold::min || entry->fold == Fold::least)) {
    aggregate->vicinity = body.vicinity_of(arguments[1]);
  }
  chain_steps(aggregate->body, std::array{aggregate->keep, aggregate->value});
  aggregate->leaves_one_out = left_out.has_value();
  aggregate->reads = compilation_.end_aggregate(std::move(outside));
  return finish_aggregate(aggregate, key.value_or(Operand{}), left_out.value_or(Operand{}));
}

}  // namespace tumult::expressions
