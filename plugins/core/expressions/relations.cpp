// A relation's row, as in `opinions[self, rival].trust`. A pair that has no row reads as the initial values, and gets
// one when it is first written.
#include <tumult/unstable/relations.h>

#include <algorithm>
#include <tumult/index.hpp>

#include "compiler.hpp"
#include "machine.hpp"

namespace tumult::expressions {
namespace {

struct PairLookup {
  Index<Id, Id> index;
  Table from;
  Table to;
};

void find_pair_step(const Step& step, Frame& frame) {
  const auto& lookup = step.with<PairLookup>();
  Word* const out = frame.out<Word>(step.out);
  for (Row index = 0; index < frame.size(step); ++index) {
    const Row row = lookup.index.find(Id{frame.at<Word>(step.a, index)}, Id{frame.at<Word>(step.b, index)});
    out[index] = row != no_row ? step.table->ids[row] : 0;
  }
}

void obtain_pair_step(const Step& step, Frame& frame) {
  const auto& lookup = step.with<PairLookup>();
  const Call call(frame.context.call);
  Word* const out = frame.out<Word>(step.out);
  for (Row index = 0; index < frame.size(step); ++index) {
    const auto from = Id{frame.at<Word>(step.a, index)};
    const auto to = Id{frame.at<Word>(step.b, index)};
    out[index] = 0;
    if (!frame.counts(step, index) || lookup.from.row(from) == no_row || lookup.to.row(to) == no_row) continue;
    const Row row = lookup.index.obtain(call, from, to);
    out[index] = step.table->ids[row];
  }
}

}  // namespace

Reference Compiler::pair(const Reference& object, const SyntaxNode& node, bool to_set) {
  const Setup& setup = compilation_.setup;
  const auto relations = setup.providers<tumult_relation>(TUMULT_RELATION);
  const auto found = std::find_if(relations.begin(), relations.end(), [&](const auto& relation) {
    return relation.functions->from->table == object.table;
  });
  if (found == relations.end()) {
    throw CompileError{
        join(excerpt(node.text), " gives a pair of rows, but ", excerpt(node.parts[0].text), " is not a relation")};
  }
  const Read<Id> from(found->functions->from);
  const Read<Id> to(found->functions->to);
  const auto side = [&](const Read<Id>& column, const SyntaxNode& given) {
    compilation_.reads_column(column.raw(), true);
    if (to_set) require_row_named(compilation_, given, column.raw()->target);
    return coerce(expression(given), ValueKind::id, column.raw()->target, given).only();
  };
  const Operand first = side(from, node.parts[1]);
  const Operand second = side(to, node.parts[2]);
  const PairLookup lookup{Index<Id, Id>(setup, from, to), Table(from.raw()->target), Table(to.raw()->target)};
  const Step step{.run = find_pair_step,
                  .a = first,
                  .b = second,
                  .uniform = first.uniform && second.uniform,
                  .extra = std::make_shared<PairLookup>(lookup),
                  .table = object.table};
  return {.value = scalar(ValueKind::id, build_.add(step, CellType::word), object.table), .pair = step};
}

Operand Compiler::obtain_pair(Step lookup) {
  if (!compilation_.has(TUMULT_COMPILE_PRIVATE)) compilation_.setup.spawns(Table(lookup.table));
  code_.spawns = code_.spawns || lookup.table == code_.table;
  lookup.run = obtain_pair_step;
  return build_.add(lookup, CellType::word);
}

}  // namespace tumult::expressions
