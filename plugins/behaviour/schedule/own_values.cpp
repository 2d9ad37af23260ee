// See own_values.hpp.
#include "own_values.hpp"

#include <tumult/unstable/sheet_columns.hpp>

namespace tumult::schedule {

void OwnValues::connect(Setup& setup) {
  for (const PersonSpec& who : data_.specs.all()) {
    for (const Value typed : who.values) add(setup, who, typed);
  }
}

void OwnValues::add(const Setup& setup, const PersonSpec& who, Value typed) {
  const Table people = data_.people.table();
  const Table agents = data_.agents.table;
  const bool on_person = people.find(typed.key()) != nullptr;
  const Vocabulary names{.table = on_person ? people : agents};
  const tumult_column* column = names.table.find(typed.key());
  if (column == nullptr) {
    std::vector known(people.columns().begin(), people.columns().end());
    known.insert(known.end(), agents.columns().begin(), agents.columns().end());
    setup.unknown(typed.key_place(), "column", typed.key(), known, &tumult_column::name);
  } else if ((column->flags & TUMULT_GUARDED) != 0 || column == data_.agents.position.raw()) {
    setup.error(typed.key_place(), join(backquoted(typed.key()), " is kept by a plugin, so `set` cannot give it"));
  } else {
    std::vector<Setter>& list = on_person ? setters_[&who].of_person : setters_[&who].of_agent;
    const Value value = who.from_sheet ? sheet_cell(setup, column, typed) : typed;
    list.emplace_back(setup, column, value, names, true).fold_constant(setup, names);
  }
}

void OwnValues::set_people(const Call& call) const {
  Row first = 0;
  for (const PersonSpec& who : data_.specs.all()) {
    const Row count = std::max(who.count, 1U);
    if (const auto found = setters_.find(&who); found != setters_.end()) {
      for (const Setter& setter : found->second.of_person) {
        if (setter.finds_its_row(call)) setter.apply(call, Batch(first, first + count));
        if (setter.random()) call.mark_random(setter.column(), first, count);
      }
    }
    first += count;
  }
}

void OwnValues::add_templates(const Call& call) const {
  const ScheduledAgents& agents = data_.agents;
  for (const PersonSpec& who : data_.specs.all()) {
    if (who.archetype == Symbol::none) continue;
    call.kernel().add_template(call.scope(), agents.declared.raw(), static_cast<tumult_symbol>(who.name),
                               agents.shared.archetype.raw(), &who.archetype);
  }
  for (const auto& [who, setters] : setters_) {
    for (const Setter& setter : setters.of_agent) setter.add_template(call, agents.declared, who->name);
  }
}

const OwnValues::Setters& OwnValues::setters_of(PersonSlot person) const {
  const auto found = setters_.empty() ? setters_.end() : setters_.find(data_.people.spec(person));
  return found != setters_.end() ? found->second : none_;
}

void OwnValues::set_agent(const Call& call, PersonSlot person, Row agent) const {
  for (const Setter& setter : setters_of(person).of_agent) setter.apply(call, Batch::of(agent));
}

void OwnValues::set_new_columns(const Call& call, PersonSlot person, Row agent) const {
  const std::span added(call.load().new_columns, call.load().new_column_count);
  for (const Setter& setter : setters_of(person).of_agent) {
    if (std::ranges::count(added, setter.column()) != 0) setter.apply(call, Batch::of(agent));
  }
}

}  // namespace tumult::schedule
