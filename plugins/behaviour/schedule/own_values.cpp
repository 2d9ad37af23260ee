// Compiles each value as an expression that is stored in its column.
#include "own_values.hpp"

namespace tumult::schedule {
namespace {

/// Values are written as an archetype's are: a text or a row's name is plain unless it follows "=".
std::string as_expression(Value typed, const tumult_column& column) {
  const std::string_view text = typed.text();
  if (typed.is_list()) {
    std::string lanes;
    for (const Value lane : typed) lanes += join(lanes.empty() ? "" : ", ", lane.text());
    return join("vec(", lanes, typed.size() == 2 && column.lanes == 3 ? ", 0)" : ")");
  }
  if (text.starts_with('=')) return std::string(text.substr(1));
  if (column.type != TUMULT_SYMBOL && column.type != TUMULT_ID) return std::string(text);
  const char* quote = text.find('\'') == std::string_view::npos ? "'" : "\"";
  return join(quote, text, quote);
}

}  // namespace

void OwnValues::connect(Setup& setup) {
  const Table people = data_.people.table();
  const Table agents = data_.agents.table;
  for (const PersonSpec& who : data_.specs.all()) {
    for (const Value typed : who.values) {
      const tumult_column* column = people.find(typed.key());
      if (column == nullptr) column = agents.find(typed.key());
      if (column == nullptr) {
        std::vector known(people.columns().begin(), people.columns().end());
        known.insert(known.end(), agents.columns().begin(), agents.columns().end());
        setup.unknown(typed.key_place(), "column", typed.key(), known, &tumult_column::name);
      } else if ((column->flags & TUMULT_GUARDED) != 0 || column == data_.agents.position.raw()) {
        setup.error(typed.key_place(), join(backquoted(typed.key()), " is kept by a plugin, so `set` cannot give it"));
      } else {
        const std::string source = as_expression(typed, *column);
        const Program program =
            Expressions(setup).store(Source(source, typed.place()), {.table = Table(column->table)}, column);
        assignments_[&who].push_back({column, program});
      }
    }
  }
}

void OwnValues::set_people(const Call& call) const {
  Row first = 0;
  for (const PersonSpec& who : data_.specs.all()) {
    const Row count = std::max(who.count, 1U);
    if (const auto found = assignments_.find(&who); found != assignments_.end()) {
      for (const auto& [column, program] : found->second) {
        if (column->table != data_.people.table().raw()) continue;
        program.run(call, Batch(first, first + count));
        if (program.random()) call.mark_random(column, first, count);
      }
    }
    first += count;
  }
}

void OwnValues::set_agent(const Call& call, PersonSlot person, Row agent) const {
  const auto found = assignments_.empty() ? assignments_.end() : assignments_.find(data_.people.spec(person));
  if (found == assignments_.end()) return;
  for (const auto& [column, program] : found->second) {
    if (column->table == data_.agents.table.raw()) program.run(call, Batch::of(agent));
  }
}

}  // namespace tumult::schedule
