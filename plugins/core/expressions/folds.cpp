// Compiles aggregates, and finds in their conditions an equality by which to group the table.
#include <algorithm>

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

void list_conjuncts(const SyntaxNode& node, std::vector<const SyntaxNode*>& conjuncts) {
  if (node.form != Form::conjunction) return conjuncts.push_back(&node);
  for (std::size_t part = 0; part < node.parts.size(); part += 2) list_conjuncts(node.parts[part], conjuncts);
}

}  // namespace

std::vector<std::string> fold_names() {
  std::vector<std::string> names;
  names.reserve(folds.size());
  for (const FoldName& entry : folds) names.emplace_back(entry.name);
  return names;
}

Term Compiler::finish_aggregate(const std::shared_ptr<Aggregate>& aggregate, const Operand& key) {
  const Fold fold = aggregate->fold;
  const Operand drawn = fold == Fold::pick ? draw() : Operand{};
  if (aggregate->correlated()) compilation_.program.flags |= TUMULT_PROGRAM_COSTLY;
  aggregate->reads = compilation_.reads;
  const Step step{.run = aggregate_step,
                  .a = key,
                  .b = drawn,
                  .uniform = key.uniform && drawn.uniform && !aggregate->correlated(),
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

std::optional<Term> Compiler::fold(const SyntaxNode& node, std::string_view name,
                                   std::span<const SyntaxNode> arguments) {
  const auto* entry = std::find_if(folds.begin(), folds.end(), [&](const FoldName& one) { return one.name == name; });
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

  compilation_.reads_rows(table.raw());
  const Code empty{code_.source, table.raw()};
  const auto aggregate = std::make_shared<Aggregate>(
      Aggregate{.fold = entry->fold, .body = empty, .keep = flag_constant(true), .grouping = empty});
  aggregate->caches.resize(compilation_.setup.scope()->clock->workers);
  Compiler body(compilation_, aggregate->body, this, aggregate.get(), row_name);
  CodeBuilder& build = body.build_;
  std::vector<const SyntaxNode*> conjuncts;
  if (arguments.size() > least) list_conjuncts(arguments.back(), conjuncts);
  std::optional<Operand> key;
  Operand& keep = aggregate->keep;
  for (const SyntaxNode* test : conjuncts) {
    if (!key && (key = join_on(*test, *aggregate, row_name))) continue;
    keep = build.logic(Operation::both, keep, build.where(keep, true, [&] { return body.condition(*test); }));
  }
  if (entry->fold == Fold::all) {
    const Operand passes = build.where(keep, true, [&] { return body.condition(arguments[1]); });
    keep = build.logic(Operation::both, keep, build.negation(passes));
  } else if (entry->takes_value) {
    aggregate->value =
        build.where(keep, true, [&] { return build.convert(build.checked(body.number(arguments[1])), CellType::f64); });
  }
  return finish_aggregate(aggregate, key.value_or(Operand{}));
}

}  // namespace tumult::expressions
