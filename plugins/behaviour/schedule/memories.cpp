// Copies cells between agents and what is kept of them.
#include "memories.hpp"

#include <cstring>

namespace tumult::schedule {
namespace {

/// The schedule sets these itself, or they describe a moment and not a person.
constexpr std::array<std::string_view, 7> never_kept{"name",  "archetype", "plan", "alive",
                                                     "awake", "position",  "owner"};

void copy_cell(const tumult_column* from, Row from_row, const tumult_column* to, Row to_row) {
  const std::size_t bytes = from->lanes * visit_type(from->type, [](auto cell) { return sizeof(cell); });
  std::memcpy(static_cast<std::byte*>(to->writable) + to_row * bytes,
              static_cast<const std::byte*>(from->readable) + from_row * bytes, bytes);
}

}  // namespace

Memories::Memories(Setup& setup, Table agents, Table people)
    : agents_(agents),
      people_(people),
      table_(setup.spawns(setup.table("schedule_memories",
                                      "The columns of people who have been agents, as they last were.",
                                      {.flags = TUMULT_GUARDED, .owner = std::string(people.name())}))),
      columns_(
          setup.spawns(setup.table("schedule_kept", "The columns that memories hold.", {.flags = TUMULT_GUARDED}))),
      typed_forgotten_(setup.setting(
          {"forgets", "list of text", "Columns of agents that start afresh each time that someone appears.", "[]"})),
      owner_(setup.write<Id>("schedule_memories", "owner")) {
  Guarded{setup, table_}(seen_, "schedule_seen", "When they were last an agent, in calendar seconds.");
  Guarded{setup, table_}(edition_, "schedule_edition", "The latest edition of the columns at that time.");
  Guarded{setup, columns_}(column_name_, "name", "A column of agents.");
  Guarded{setup, columns_}(column_edition_, "edition", "How many patches had added columns when it was added.");
}

void Memories::connect(Setup& setup) {
  std::vector<std::string> names;
  for (const tumult_column* column : agents_.columns()) names.emplace_back(column->name);
  std::sort(names.begin(), names.end());
  std::vector<std::string_view> left_out(never_kept.begin(), never_kept.end());
  for (const Value name : typed_forgotten_) {
    if (agents_.find(name.text()) == nullptr) setup.unknown(name.place(), "column", name.text(), names);
    left_out.push_back(name.text());
  }

  for (const std::string& name : names) {
    const tumult_column* column = agents_.find(name);
    if ((column->flags & TUMULT_GUARDED) != 0 || std::find(left_out.begin(), left_out.end(), name) != left_out.end())
      continue;
    const tumult_column* copy = people_.find(name);
    if (copy == nullptr || (copy->flags & TUMULT_GUARDED) != 0) {
      copy = setup.column(table_, name, column->type, column->lanes, "As it was when they were last an agent.",
                          {.target = column->target != nullptr ? column->target->name : ""});
    } else if (copy->type != column->type || copy->lanes != column->lanes) {
      setup.error(setup.config().place(), join("people.", name, " must have the type of ", agents_.name(), ".", name));
    }
    setup.uses(column, TUMULT_WRITE);
    setup.uses(copy, TUMULT_WRITE);
    kept_.push_back({column, copy});
  }
}

void Memories::restore(Call& call) {
  rows_.clear();
  for (Row row = 0; row < table_.rows(); ++row) rows_[owner_[row]] = table_.id(row);

  std::uint32_t next_edition = 0;
  for (const std::uint32_t edition : edition_.all()) next_edition = std::max(next_edition, edition + 1);
  std::unordered_map<Symbol, std::uint32_t> editions;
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

void Memories::keep(Call& call, Row agent, Row person, Moment now) {
  Id& id = rows_[people_.id(person)];
  if (id == Id::none) id = table_.id(call.spawn(table_));
  const Row row = table_.row(id);
  owner_[row] = people_.id(person);
  seen_[row] = now;
  edition_[row] = latest_edition_;
  for (const Kept& kept : kept_)
    copy_cell(kept.of_agent, agent, kept.copy, kept.copy->table == table_.raw() ? row : person);
}

std::optional<Moment> Memories::recall(Row agent, Row person) const {
  const auto found = rows_.find(people_.id(person));
  const Row row = found != rows_.end() ? table_.row(found->second) : no_row;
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
