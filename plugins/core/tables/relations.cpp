// Tables that are keyed by a pair of rows. Expressions read and write them; see unstable/relations.h.
#include <tumult/unstable/relations.h>

#include <algorithm>

#include "definitions.hpp"
#include "settings.hpp"

namespace tumult::tables {
namespace {

/// Reports starting rows that lack a side, or that repeat a pair.
void check_pairs(const Call& call, Value config, Read<Id> from, Read<Id> to, const Index<Id, Id>& pairs) {
  const auto side = [&call](Read<Id> column, Row row) {
    const Table target(column.raw()->target);
    const Read<Symbol> names = symbol_column(target, "name");
    return names ? backquoted(call.text(names[target.row(column[row])])) : join("a row of ", backquoted(target.name()));
  };
  for (Row row = 0; row < from.table().rows(); ++row) {
    if (Table(from.raw()->target).row(from[row]) == no_row || Table(to.raw()->target).row(to[row]) == no_row) {
      return call.error(config.key_place(),
                        join("each row of ", backquoted(config.key()), " needs a `from` and a `to` that exist"));
    }
    if (pairs.find(from[row], to[row]) != row) {
      call.error(config.key_place(),
                 join(backquoted(config.key()), " has two rows from ", side(from, row), " to ", side(to, row)));
    }
  }
}

void define_relation(const Setup& setup, Value config) {
  const std::vector<Value> sides = one_or_list(config["between"]);
  if (sides.empty() || sides.size() > 2) {
    return setup.error(config["between"].place(), "a relation is between the rows of one table, or of two");
  }
  const std::string name(config.key());
  if (setup.find_table(name))
    return setup.error(config.key_place(), join("there is already a table named ", backquoted(name)));
  const Table table = setup.table(name, std::string(config["help"].text()),
                                  {.flags = TUMULT_FROM_CONTENT, .place = config.key_place()});
  if (!table) return;
  const auto side = [&](const char* column, Value target, const char* help) {
    return setup.column<Id>(
        table, column, help,
        {.target = std::string(target.text()), .place = target.place(), .flags = TUMULT_OWNING | TUMULT_FROM_CONTENT});
  };
  const Read<Id> from = side("from", sides.front(), "The first of the pair");
  const Read<Id> to = side("to", sides.back(), "The second of the pair");
  if (!from || !to) return;
  setup.key(from, to);
  for (const Value column : config["columns"]) define_column(setup, table, column);
  setup.provide(TUMULT_RELATION, name,
                &setup.keep<tumult_relation>(tumult_relation{sizeof(tumult_relation), from.raw(), to.raw()}), nullptr);
  setup.on_start([config, from, to,
                  pairs = Index<Id, Id>(setup, from, to)](Call& call) { check_pairs(call, config, from, to, pairs); },
                 TUMULT_STAGE_VERIFY);
}

}  // namespace

Value define_relations(const Setup& setup) {
  const Value relations =
      setup.setting({"relations",
                     "map of object",
                     "Tables with values for pairs of rows, such as opinions",
                     "{}",
                     {{"between", "text or list of text", "The table of both sides of a pair, or the table of each"},
                      {"columns", "map of any", "As in a table. A pair with no row has their starting values", "{}"},
                      {"rows", "list of map of any", "The first pairs, each with its `from` and `to`", "[]"},
                      {"file", "path", "A CSV or TSV file with more of them", optional},
                      {"help", "text", "What a pair's values mean", optional}}});
  for (const Value relation : relations) define_relation(setup, relation);
  return relations;
}

bool is_relation(const Setup& setup, Table table) {
  return std::ranges::any_of(setup.providers<tumult_relation>(TUMULT_RELATION),
                             [table](const auto& relation) { return relation.name == table.name(); });
}

}  // namespace tumult::tables
