// What an agent has lately done is kept as hashes of names, which the kernel cannot rename.
#include <numeric>

#include "parts.hpp"

namespace tumult::utility {
namespace {

/// A name as the save had it.
Symbol former_name(Value renamed, Symbol name) {
  for (const Value entry : renamed) {
    if (symbol(entry.text()) == name) return symbol(entry.key());
  }
  return name;
}

void rename_recent(const Call& call, const UtilityParts& parts, const OptionGroup& group, Value renamed) {
  const Symbol former_kind = former_name(renamed, group.kind);
  std::vector<Row> rows(parts.content.agents.table.rows());
  std::iota(rows.begin(), rows.end(), 0);
  for (const Option& option : group.options) {
    const Option former{.name = former_name(renamed, option.name), .again = option.again};
    if (former.name == option.name && former_kind == group.kind) continue;
    const auto rename = [&](Row row, const tumult_belief& belief) {
      parts.columns.rename_done(row,
                                response_key(former, static_cast<tumult_symbol>(former_kind), belief.key, belief.news),
                                response_key(option, belief.kind, belief.key, belief.news));
    };
    if (group.kind == Symbol::none) {
      for (const Row row : rows) rename(row, {});
    } else {
      for (const tumult_belief& belief : parts.content.senses.recall(call, rows, {&group.kind, 1}))
        rename(belief.agent, belief);
    }
  }
}

}  // namespace

void follow_renames(const Call& call, const UtilityParts& parts) {
  const Value renamed = Value(call.load().renamed)["names"];
  if (renamed.size() == 0) return;
  for (const Behaviour& behaviour : parts.content.behaviours) {
    for (const OptionGroup& group : behaviour.groups) rename_recent(call, parts, group, renamed);
  }
}

}  // namespace tumult::utility
