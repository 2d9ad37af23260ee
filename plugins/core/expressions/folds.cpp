// Compiles aggregates, and finds in their conditions an equality by which to group the table.
#include <algorithm>

#include "compiler.hpp"

namespace expressions {
namespace {

using tumult::join;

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

void list_conjuncts(const Node& node, std::vector<const Node*>& conjuncts) {
  if (node.form != Form::conjunction) return conjuncts.push_back(&node);
  for (std::size_t part = 0; part < node.parts.size(); part += 2) list_conjuncts(node.parts[part], conjuncts);
}

/// Such a node cannot fail, so it may be worked out for rows that the rest of the condition would have ruled out.
bool is_plain_path(const Node& node) {
  return node.form == Form::name || (node.form == Form::member && is_plain_path(node.parts[0]));
}

}  // namespace

std::vector<std::string> fold_names() {
  std::vector<std::string> names;
  names.reserve(folds.size());
  for (const FoldName& entry : folds) names.emplace_back(entry.name);
  return names;
}

std::shared_ptr<Aggregate> Compiler::begin_aggregate(Fold fold, const tumult_table* table) const {
  job_.reads_rows(table);
  auto aggregate = std::make_shared<Aggregate>();
  aggregate->fold = fold;
  aggregate->body = aggregate->grouping = {code_.origin, table};
  aggregate->keep = flag_constant(true);
  aggregate->summaries.resize(job_.setup.scope()->clock->workers);
  return aggregate;
}

Term Compiler::finish_aggregate(const std::shared_ptr<Aggregate>& aggregate, const Operand& key) {
  const Fold fold = aggregate->fold;
  const Operand lot = fold == Fold::pick ? luck() : Operand{};
  aggregate->reads = job_.reads;
  const Step step{.run = aggregate_step,
                  .a = key,
                  .b = lot,
                  .uniform = key.uniform && lot.uniform && !aggregate->correlated(),
                  .extra = aggregate};
  if (fold == Fold::any || fold == Fold::all) return scalar(Kind::flag, build_.add(step, Cell::flag));
  if (fold >= Fold::first) return scalar(Kind::id, build_.add(step, Cell::word), aggregate->body.table);
  Operand number = build_.add(step, Cell::f64);
  number.suspect = fold == Fold::sum || fold == Fold::mean;
  return scalar(Kind::number, number);
}

Term Compiler::row_named(const tumult_table* table, const Operand& name, const Node& node) {
  const auto aggregate = begin_aggregate(Fold::first, table);
  const tumult_column* const names = tumult::Table(table).find("name");
  if (names == nullptr || names->type != TUMULT_SYMBOL || names->lanes != 1) {
    throw Fault{join(quoted(node.text), " names a row of ", table->name, ", which has no symbol column \"name\"")};
  }
  Compiler body(job_, aggregate->body, this, aggregate.get());
  const Operand own = body.load({.column = names}).only();
  aggregate->keep = body.build_.compare(Operation::differs, own, word_constant(0));
  if (name.uniform) {
    const Operand same = body.build_.compare(Operation::equal, own, body.capture(scalar(Kind::text, name)).only());
    aggregate->keep = body.build_.logic(Operation::both, aggregate->keep, same);
  } else {
    aggregate->key = Compiler(job_, aggregate->grouping, this, aggregate.get()).load({.column = names}).only();
  }
  return finish_aggregate(aggregate, name);
}

/// If `test` says that something of the inner row equals something of the current one, makes the first the aggregate's
/// key and returns the second.
std::optional<Operand> Compiler::join_on(const Node& test, Aggregate& aggregate) {
  if (test.form != Form::comparison || test.parts.size() != 3 || test.parts[1].text != "==") return {};
  Code grouping = aggregate.grouping;
  Compiler keys(job_, grouping, this, &aggregate);
  const Node* inside = &test.parts.front();
  const Node* outside = &test.parts.back();
  if (keys.is_inner_path(*outside)) std::swap(inside, outside);
  if (!is_plain_path(*inside) || !is_plain_path(*outside)) return {};
  if (!keys.is_inner_path(*inside) || keys.is_inner_path(*outside)) return {};
  if (outside->form == Form::name && outside->text != "self" && !is_variable(outside->text)) return {};

  Term theirs = keys.expression(*inside);
  Term mine = expression(*outside);
  if (theirs.width > 1 || mine.width > 1 || (mine.only().uniform && outer_ == nullptr)) return {};
  if (theirs.kind == Kind::id && mine.kind == Kind::text) theirs = keys.coerce(theirs, Kind::text, nullptr, test);
  if (theirs.kind != mine.kind && (theirs.kind != Kind::text || mine.kind != Kind::id)) return {};
  mine = coerce(mine, theirs.kind, theirs.target, test);
  const Cell cell = theirs.only().cell == Cell::word ? Cell::word : Cell::f64;
  if (mine.only().weak) return {};
  aggregate.key = keys.build_.convert(theirs.only(), cell);
  aggregate.grouping = std::move(grouping);
  return build_.convert(mine.only(), cell);
}

std::optional<Term> Compiler::fold(const Node& node, std::string_view name, std::span<const Node> arguments) {
  const auto* entry = std::find_if(folds.begin(), folds.end(), [&](const FoldName& one) { return one.name == name; });
  if (entry == folds.end()) return {};
  const bool named = !arguments.empty() && arguments[0].form == Form::name;
  const tumult::Table table = named ? job_.setup.find_table(arguments[0].text) : tumult::Table{};
  const bool also_function = name == "min" || name == "max" || name == "pick";
  if (also_function && (!table || is_variable(table.name()))) return {};
  if (named && !table) throw Fault{std::string(arguments[0].text), "table", job_.table_names()};
  const std::size_t least = entry->takes_value ? 2 : 1;
  if (!named || arguments.size() < least || arguments.size() > least + 1) {
    const char* const middle = entry->fold == Fold::all ? ", a test" : entry->takes_value ? ", a number" : "";
    throw Fault{join(name, " takes a table", middle, " and perhaps a condition, unlike ", quoted(node.text))};
  }

  const auto aggregate = begin_aggregate(entry->fold, table.raw());
  Compiler body(job_, aggregate->body, this, aggregate.get());
  Builder& build = body.build_;
  std::vector<const Node*> conjuncts;
  if (arguments.size() > least) list_conjuncts(arguments.back(), conjuncts);
  std::optional<Operand> key;
  Operand& keep = aggregate->keep;
  for (const Node* test : conjuncts) {
    if (!key && (key = join_on(*test, *aggregate))) continue;
    keep = build.logic(Operation::both, keep, build.where(keep, true, [&] { return body.condition(*test); }));
  }
  if (entry->fold == Fold::all) {
    const Operand passes = build.where(keep, true, [&] { return body.condition(arguments[1]); });
    keep = build.logic(Operation::both, keep, build.negation(passes));
  } else if (entry->takes_value) {
    aggregate->value =
        build.where(keep, true, [&] { return build.convert(build.checked(body.number(arguments[1])), Cell::f64); });
  }
  return finish_aggregate(aggregate, key.value_or(Operand{}));
}

}  // namespace expressions
