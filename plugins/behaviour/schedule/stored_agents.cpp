// Copies cells between agents and what is kept of them.
#include "stored_agents.hpp"

#include <cstring>

namespace tumult::schedule {
namespace {

std::span<const std::byte> cell_of(const tumult_column* column, Row row) {
  const std::size_t bytes = cell_bytes(column->type, column->lanes);
  return {static_cast<const std::byte*>(column->readable) + row * bytes, bytes};
}

std::span<const std::byte> initial_cell(const tumult_column* column) {
  return {static_cast<const std::byte*>(column->initial), cell_bytes(column->type, column->lanes)};
}

bool is_initial(const tumult_column* column, Row row) {
  return std::ranges::equal(cell_of(column, row), initial_cell(column));
}

bool is_blank(std::span<const std::byte> cell) {
  return std::ranges::all_of(cell, [](std::byte byte) { return byte == std::byte{0}; });
}

/// Whether nothing has given a row's cell a value, not even the column's definition.
bool is_unset(const tumult_column* column, Row row) {
  return is_blank(initial_cell(column)) && is_initial(column, row);
}

void copy_cell(const tumult_column* from, Row from_row, const tumult_column* to, Row to_row) {
  const std::span<const std::byte> cell = cell_of(from, from_row);
  std::memcpy(static_cast<std::byte*>(to->writable) + to_row * cell.size(), cell.data(), cell.size());
}

/// Adds to a number what was added to `after` since it was `before`. Says whether the column holds such numbers.
bool add_change(const tumult_column* column, Row row, std::span<const std::byte> before,
                std::span<const std::byte> after) {
  return column->lanes == 1 && visit_type(column->type, [&]<class T>(T old) {
           if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
             T changed{};
             std::memcpy(&old, before.data(), sizeof(T));
             std::memcpy(&changed, after.data(), sizeof(T));
             T& value = Write<T>(column)[row];
             // The largest whole numbers are not exact as doubles, so stay just within them.
             constexpr double most =
                 static_cast<double>(std::numeric_limits<T>::max()) * (sizeof(T) == 8 ? 1 - 0x1p-52 : 1);
             const double sum = static_cast<double>(value) + (static_cast<double>(changed) - static_cast<double>(old));
             value = static_cast<T>(std::clamp(sum, static_cast<double>(std::numeric_limits<T>::lowest()), most));
           }
           return std::is_arithmetic_v<T> && !std::is_same_v<T, bool>;
         });
}

/// That of another plugin's private column becomes private to the schedule, and can hold no second dot.
std::string name_of_copy(const tumult_column& column) {
  std::string name = column.name;
  std::ranges::replace(name, '.', '_');
  return name;
}

/// For a copy that starts as the column does, so that the kernel can tell a value that play never wrote.
ColumnOptions options_like(const Context& context, const tumult_column& column) {
  ColumnOptions options{.target = column.target != nullptr ? column.target->name : "",
                        .flags = column.flags & (TUMULT_PRIVATE | TUMULT_DISPOSABLE)};
  visit_type(column.type, [&]<class T>(T first) {
    std::memcpy(&first, column.initial, sizeof(first));
    if constexpr (std::is_same_v<T, Symbol>) {
      options.initial_text = context.text(first);
      options.names = names_of(&column);
    }
    if constexpr (std::is_arithmetic_v<T>) options.initial = static_cast<double>(first);
  });
  return options;
}

}  // namespace

StoredAgents::StoredAgents(Setup& setup, const ScheduledAgents& agents, Table people)
    : agents_(agents),
      rows_(setup, "memories", "The columns of people who have been agents, as they last were."),
      people_(people),
      typed_forgotten_(setup.setting(
          {"forgets", "list of text",
           "Columns of agents, and tables that they own, that start afresh each time that someone appears.", "[]"})),
      seen_(setup.private_column<Moment>(rows_.table, "seen", "When they were last an agent, in calendar seconds.")),
      archetype_(setup.column<Symbol>(rows_.table, "archetype", "What they were as an agent.", {.names = "archetype"})),
      declared_(
          setup.private_column<Symbol>(rows_.table, "declared", "Their name in the content.", {.names = "people"})),
      former_edition_(setup.former_column(rows_.table, "schedule_edition")) {
  setup.kernel().mirror(setup.scope(), rows_.table.raw(), agents.table.raw());
  setup.kernel().former_column(setup.scope(), nullptr, "schedule_kept");
}

void StoredAgents::connect(Setup& setup) {
  // The schedule sets these itself, or they describe a moment and not a person.
  const Agents& shared = agents_.shared;
  std::vector left_out{shared.name.raw(),  shared.archetype.raw(), shared.position.raw(),     shared.alive.raw(),
                       shared.awake.raw(), agents_.plan.raw(),     shared.table.find("owner")};
  std::vector<const tumult_column*> forgotten;
  std::vector<Table> forgotten_tables;
  for (const Value name : typed_forgotten_) {
    forgotten.push_back(shared.table.find(name.text()));
    const Table table = forgotten_tables.emplace_back(setup.find_table(name.text()));
    if (forgotten.back() != nullptr || (table && table.raw()->owner == shared.table.raw())) continue;
    setup.unknown(name.place(), "column", name.text(), shared.table.columns(), &tumult_column::name);
  }
  for (std::uint32_t index = 0; const Table table{setup.kernel().table_at(setup.scope(), index)}; ++index) {
    const bool owned = table.raw()->owner == shared.table.raw() && (table.raw()->flags & TUMULT_GUARDED) == 0;
    if (owned) inventories_.add(setup, table, std::ranges::count(forgotten_tables, table) == 0);
  }

  for (const tumult_column* column : shared.table.columns()) {
    if ((column->flags & (TUMULT_GUARDED | TUMULT_KEPT)) == TUMULT_GUARDED || std::ranges::count(left_out, column) != 0)
      continue;
    // One that is forgotten has its copy too, so that a patch may begin to forget it.
    const tumult_column* copy = setup.column(rows_.table, name_of_copy(*column), column->type, column->lanes,
                                             "As it was when they were last an agent.", options_like(setup, *column));
    if (std::ranges::count(forgotten, column) != 0) continue;
    const tumult_column* of_person = people_.find(column->name);
    if (of_person != nullptr && (of_person->flags & TUMULT_GUARDED) != 0) of_person = nullptr;
    if (of_person != nullptr && (of_person->type != column->type || of_person->lanes != column->lanes)) {
      setup.error(setup.config().place(),
                  join(backquoted(join("people.", column->name)), " must have the type of the agents' column"));
    }
    setup.uses(column, TUMULT_WRITE);
    if (of_person != nullptr) setup.uses(of_person, TUMULT_WRITE);
    any_shared_ = any_shared_ || of_person != nullptr;
    kept_.push_back({column, copy, of_person});
  }
}

void StoredAgents::follow_patch(Call& call, const std::function<Row(Id)>& spawn) const {
  inventories_.discard_unclaimed(call, people_);
  const std::span added(call.load().new_columns, call.load().new_column_count);
  const auto is_new = [&](const tumult_column* column) { return std::ranges::count(added, column) != 0; };
  // A column that `people` has only now begun to share takes over what play made of the agent's.
  for (const KeptColumn& kept : kept_) {
    for (Row row = 0; is_new(kept.of_person) && !is_new(kept.copy) && row < rows_.table.rows(); ++row) {
      const Row person = people_.row(rows_.owner[row]);
      if (person != no_row && !is_initial(kept.copy, row)) copy_cell(kept.copy, row, kept.of_person, person);
    }
  }
  std::vector<bool> new_copies;
  for (const KeptColumn& kept : kept_) new_copies.push_back(is_new(kept.copy));
  const bool lacks_kinds = is_new(archetype_.raw()) || is_new(declared_.raw());
  if (!lacks_kinds && std::ranges::count(new_copies, true) == 0) return;
  // Format 1 left zeros in the columns that a patch added, and gave later rows a higher edition.
  const bool has_editions = former_edition_.raw()->readable != nullptr && former_edition_.raw()->type == TUMULT_U32 &&
                            rows_.table.rows() != 0;
  const std::uint32_t latest = has_editions ? std::ranges::max(former_edition_.all()) : 0;

  for (Row row = 0; row < rows_.table.rows(); ++row) {
    const Row person = people_.row(rows_.owner[row]);
    if (person == no_row) continue;
    const Row fresh = spawn(rows_.owner[row]);
    if (lacks_kinds) copy_kinds(fresh, row);
    for (std::size_t index = 0; index < kept_.size(); ++index) {
      const KeptColumn& kept = kept_[index];
      if (!new_copies[index] && !(has_editions && former_edition_[row] < latest && is_blank(cell_of(kept.copy, row))))
        continue;
      if (kept.of_person != nullptr && is_new(kept.of_person) && is_unset(kept.of_person, person))
        copy_cell(kept.of_agent, fresh, kept.of_person, person);
      copy_cell(kept.of_person != nullptr ? kept.of_person : kept.of_agent, kept.of_person != nullptr ? person : fresh,
                kept.copy, row);
    }
    call.remove(agents_.table, agents_.table.id(fresh));
  }
}

void StoredAgents::keep(Call& call, Row agent, Row person, Moment now) {
  share(call, agent, person);
  const Row row = copy_all(call, agent, person);
  seen_[row] = now;
  inventories_.put_away(call, agents_.table.id(agent), people_.id(person));
}

void StoredAgents::merge_shared(Call& call, Row agent, Row person) {
  Row row = rows_.by_person.find(people_.id(person));
  if (row == no_row) row = copy_all(call, agent, person);
  for (const KeptColumn& kept : kept_) {
    if (kept.of_person == nullptr) continue;
    const auto agreed = cell_of(kept.copy, row);
    const auto theirs = cell_of(kept.of_person, person);
    if (!std::ranges::equal(theirs, agreed)) {
      const bool both = !std::ranges::equal(cell_of(kept.of_agent, agent), agreed);
      if (!both || !add_change(kept.of_agent, agent, agreed, theirs))
        copy_cell(kept.of_person, person, kept.of_agent, agent);
    }
    copy_cell(kept.of_agent, agent, kept.of_person, person);
    copy_cell(kept.of_agent, agent, kept.copy, row);
  }
}

/// The kernel goes by these when it looks for a row's templates.
void StoredAgents::copy_kinds(Row agent, Row row) const {
  archetype_[row] = agents_.shared.archetype[agent];
  declared_[row] = agents_.declared[agent];
}

Row StoredAgents::copy_all(Call& call, Row agent, Row person) {
  const Row row = rows_.by_person.obtain(call, people_.id(person));
  copy_kinds(agent, row);
  for (const KeptColumn& kept : kept_) {
    copy_cell(kept.of_agent, agent, kept.copy, row);
    if (kept.of_person != nullptr) copy_cell(kept.of_agent, agent, kept.of_person, person);
  }
  return row;
}

std::optional<Moment> StoredAgents::recall(const Call& call, Row agent, Row person, std::span<const Setter> given) {
  inventories_.give_back(call, agents_.table.id(agent), people_.id(person));
  const Row row = rows_.by_person.find(people_.id(person));
  for (const KeptColumn& kept : kept_) {
    if (kept.of_person != nullptr) {
      // The first time, the archetype's value counts as a change of the agent's, unless the person's `set` replaces it.
      const bool is_open = row == no_row && std::ranges::count(given, kept.of_person, &Setter::column) == 0;
      if (is_open && is_unset(kept.of_person, person)) continue;
      const bool is_of_archetype = is_open && !is_initial(kept.of_agent, agent);
      if (is_of_archetype &&
          (is_initial(kept.of_person, person) ||
           add_change(kept.of_agent, agent, initial_cell(kept.of_person), cell_of(kept.of_person, person))))
        continue;
      copy_cell(kept.of_person, person, kept.of_agent, agent);
      if (row != no_row) copy_cell(kept.of_person, person, kept.copy, row);
    } else if (row != no_row) {
      copy_cell(kept.copy, row, kept.of_agent, agent);
    }
  }
  return row != no_row ? std::optional(seen_[row]) : std::nullopt;
}

}  // namespace tumult::schedule
