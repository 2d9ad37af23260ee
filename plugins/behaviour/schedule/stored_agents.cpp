// Copies cells between agents and what is kept of them.
#include "stored_agents.hpp"

#include <cstring>
#include <map>

namespace tumult::schedule {
namespace {

void copy_cell(const tumult_column* from, Row from_row, const tumult_column* to, Row to_row) {
  const std::size_t bytes = cell_bytes(from->type, from->lanes);
  std::memcpy(static_cast<std::byte*>(to->writable) + to_row * bytes,
              static_cast<const std::byte*>(from->readable) + from_row * bytes, bytes);
}

}  // namespace

StoredAgents::StoredAgents(Setup& setup, const ScheduledAgents& agents, Table people)
    : agents_(agents),
      rows_(setup, "memories", "The columns of people who have been agents, as they last were."),
      people_(people),
      table_(rows_.table),
      columns_(setup.spawns(setup.table("kept", "The columns that memories hold.", {.flags = TUMULT_PRIVATE}))),
      typed_forgotten_(setup.setting(
          {"forgets", "list of text", "Columns of agents that start afresh each time that someone appears.", "[]"})),
      seen_(setup.private_column<Moment>(table_, "seen", "When they were last an agent, in calendar seconds.")),
      edition_(
          setup.private_column<std::uint32_t>(table_, "edition", "The latest edition of the columns at that time.")),
      column_edition_(
          setup.column<std::uint32_t>(columns_, "edition", "How many patches had added columns before it.")),
      column_name_(setup.column<Symbol>(columns_, "name", "A column of agents.")) {}

void StoredAgents::connect(Setup& setup) {
  // The schedule sets these itself, or they describe a moment and not a person.
  const Agents& shared = agents_.shared;
  std::vector left_out{shared.name.raw(),  shared.archetype.raw(), shared.position.raw(),     shared.alive.raw(),
                       shared.awake.raw(), agents_.plan.raw(),     shared.table.find("owner")};
  for (const Value name : typed_forgotten_) {
    left_out.push_back(shared.table.find(name.text()));
    if (left_out.back() == nullptr)
      setup.unknown(name.place(), "column", name.text(), shared.table.columns(), &tumult_column::name);
  }

  for (const tumult_column* column : shared.table.columns()) {
    if ((column->flags & TUMULT_GUARDED) != 0 || std::ranges::count(left_out, column) != 0) continue;
    const std::string name = column->name;
    const tumult_column* copy = people_.find(name);
    if (copy == nullptr || (copy->flags & TUMULT_GUARDED) != 0) {
      copy = setup.column(table_, name, column->type, column->lanes, "As it was when they were last an agent.",
                          {.target = column->target != nullptr ? column->target->name : ""});
    } else if (copy->type != column->type || copy->lanes != column->lanes) {
      setup.error(setup.config().place(),
                  join("people.", name, " must have the type of ", shared.table.name(), ".", name));
    }
    setup.uses(column, TUMULT_WRITE);
    setup.uses(copy, TUMULT_WRITE);
    kept_.push_back({column, copy});
  }
}

void StoredAgents::restore(Call& call) {
  std::uint32_t next_edition = 0;
  for (const std::uint32_t edition : edition_.all()) next_edition = std::max(next_edition, edition + 1);
  std::map<Symbol, std::uint32_t> editions;
  for (Row row = 0; row < columns_.rows(); ++row) {
    editions[column_name_[row]] = column_edition_[row];
    if (table_.find(call.text(column_name_[row])) == nullptr) call.remove(columns_, columns_.id(row));
  }
  latest_edition_ = 0;
  for (Kept& kept : kept_) {
    if (kept.copy->table != table_.raw()) continue;
    const auto [found, added] = editions.emplace(call.intern(kept.copy->name), next_edition);
    kept.edition = found->second;
    latest_edition_ = std::max(latest_edition_, kept.edition);
    if (!added) continue;
    const Row row = call.spawn(columns_);
    column_name_[row] = found->first;
    column_edition_[row] = next_edition;
  }
}

void StoredAgents::keep(Call& call, Row agent, Row person, Moment now) {
  const Row row = rows_.by_person.obtain(call, people_.id(person));
  seen_[row] = now;
  edition_[row] = latest_edition_;
  for (const Kept& kept : kept_)
    copy_cell(kept.of_agent, agent, kept.copy, kept.copy->table == table_.raw() ? row : person);
}

std::optional<Moment> StoredAgents::recall(Row agent, Row person) const {
  const Row row = rows_.by_person.find(people_.id(person));
  for (const Kept& kept : kept_) {
    if (kept.copy->table != table_.raw()) {
      copy_cell(kept.copy, person, kept.of_agent, agent);
    } else if (row != no_row && edition_[row] >= kept.edition) {
      copy_cell(kept.copy, row, kept.of_agent, agent);
    }
  }
  return row != no_row ? std::optional(seen_[row]) : std::nullopt;
}

}  // namespace tumult::schedule
