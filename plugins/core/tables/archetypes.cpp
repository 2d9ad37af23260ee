// See archetypes.hpp.
#include "archetypes.hpp"

#include <tumult/unstable/recipes.h>

#include <algorithm>
#include <cstring>
#include <set>
#include <tumult/unstable/name_sets.hpp>

#include "definitions.hpp"

namespace tumult::tables {
namespace {

/// The columns of the vocabulary's table that a value for `column` reads. Its Setter reports any mistake.
std::set<std::string_view> columns_read(const Setup& setup, Vocabulary names, const tumult_column* column,
                                        Value value) {
  std::set<std::string_view> read;
  if (column == nullptr || !value || value.is_number() || value.is_flag()) return read;
  if (value.is_list()) {
    for (const Value lane : value) read.merge(columns_read(setup, names, column, lane));
    return read;
  }
  const std::optional<std::string> formula = formula_in(value);
  if (!formula && (column->type == TUMULT_SYMBOL || column->type == TUMULT_ID)) return read;
  names.flags |= TUMULT_COMPILE_PRIVATE | TUMULT_COMPILE_QUIET;
  const std::string text = formula.value_or(std::string(value.text()));
  const Program program = Expressions(setup).compile(Source(text, value.place()), names);
  if (!program) return read;
  for (const tumult_column* each : program.reads()) {
    if (each->table == column->table) read.insert(each->name);
  }
  return read;
}

/// A later value for a column takes the earlier one's place in the order, so that what was built on it follows. If it
/// reads values beyond that place, it waits for them, and what was built on it waits too.
void lay_over(const Setup& setup, const Vocabulary& names, std::vector<Value>& values, Value entry) {
  const auto same = std::find_if(values.begin(), values.end(), [&](Value old) { return old.key() == entry.key(); });
  if (same == values.end()) return values.push_back(entry);
  *same = entry;
  const auto read_by = [&](Value value) { return columns_read(setup, names, names.table.find(value.key()), value); };
  const std::set<std::string_view> needed = read_by(entry);
  if (needed.empty()) return;
  std::set<std::string_view> waiting{entry.key()};
  const auto waits = [&waiting](std::string_view name) { return waiting.contains(name); };
  auto end = same;
  for (auto later = same + 1; later != values.end(); ++later) {
    if (std::ranges::any_of(read_by(*later), waits)) {
      waiting.insert(later->key());
    } else if (needed.contains(later->key())) {
      end = later + 1;
    }
  }
  std::stable_partition(same, end, [&](Value value) { return !waits(value.key()); });
}

/// Its column `archetype`, or a private one in its place.
Write<Symbol> label_of(const Setup& setup, Table table) {
  for (const char* name : {"archetype", "tables.archetype"}) {
    if (const Read<Symbol> label = symbol_column(table, name)) return Write<Symbol>(label.raw());
  }
  return setup.private_column<Symbol>(table, "archetype", "What the row was made as, so that it can follow a patch",
                                      {.names = "archetype"});
}

void compile_archetype(Archetype& archetype) {
  const Setup& setup = archetype.setup;
  const Table table = named_table(setup, archetype.table, archetype.source.key_place());
  if (!table || !has_open_rows(setup, table, archetype.source.key_place())) return;
  setup.spawns(table);
  archetype.label = label_of(setup, table);
  setup.writes(archetype.label);
  const Vocabulary names{.table = table, .inputs = {index_input()}};
  std::vector<Value> values;
  for (const Value source : archetype.lineage) {
    for (const Value entry : source["set"]) lay_over(setup, names, values, entry);
  }
  for (const Value entry : values) {
    const tumult_column* const column = settable_column(setup, table, entry);
    if (column != nullptr)
      archetype.setters.emplace_back(setup, column, entry, names, true).fold_constant(setup, names);
  }
}

/// The rows of an archetype in which nothing has yet set a column.
std::vector<Row> unset_rows(const Archetype& archetype, const tumult_column* column) {
  const std::size_t size = cell_bytes(column->type, column->lanes);
  const auto* const cells = static_cast<const std::byte*>(column->readable);
  const Symbol name = symbol(archetype.source.key());
  const Read<bool> overrides(Table(column->table).find("tables.overrides"));
  std::vector<Row> rows;
  for (Row row = 0; row < column->table->rows; ++row) {
    if (overrides && overrides[row]) continue;
    if (archetype.label[row] == name && std::memcmp(cells + row * size, column->initial, size) == 0)
      rows.push_back(row);
  }
  return rows;
}

}  // namespace

Write<bool> overrides_column(const Setup& setup, Table table) {
  if (const tumult_column* const column = table.find("tables.overrides")) return Write<bool>(column);
  return setup.private_column<bool>(table, "overrides",
                                    "Whether the row starts with a value in place of an expression");
}

ArchetypeLibrary::ArchetypeLibrary(Setup& setup) : setup_(setup), indexes_(setup) {
  const Value config =
      setup.setting({"archetypes",
                     "map of object",
                     "Named kinds of row, for starting rows, effects and `world.spawn`",
                     "{}",
                     {{"table", "text", "Where its rows go; by default as in `like`, or else `agents`", optional},
                      {"like", "text or list of text", "Archetypes whose table and values it starts from", optional},
                      {"set", "map of any", "Values by column", "{}"}}});
  setup.name_set("archetype");
  for (const char* set : {"archetype", "table"}) setup.name("table or archetype", whole_set(set));
  for (const Value entry : config) {
    const Archetype& added = all_.emplace(setup.intern(entry.key()), Archetype{entry, setup.part()}).first->second;
    setup.name("archetype", entry.key());
    setup.inherit(added.setup.scope());
  }
  for (const Value entry : config) inherit(all_.at(symbol(entry.key())), 0);
  setup.on_connect(
      [this](Setup&) {
        for (auto& entry : all_) compile_archetype(entry.second);
      },
      TUMULT_STAGE_COMPILE);
  setup.on_start([this](Call& call) { add_templates(call); }, TUMULT_STAGE_DERIVE);
  setup.on_restore([this](Call& call) { fill_new_columns(call); });

  static constexpr tumult_recipes functions{
      sizeof(functions),
      [](void* self, tumult_symbol name) -> const tumult_table* {
        const auto& archetypes = *static_cast<ArchetypeLibrary*>(self);
        const Archetype* const archetype = archetypes.find(Symbol{name});
        return archetype != nullptr ? archetypes.table_of(*archetype).raw() : nullptr;
      },
      [](void* self, tumult_call* call, tumult_symbol name, Row count) {
        Row first = no_row;
        guard(call, [&] { first = static_cast<ArchetypeLibrary*>(self)->spawn(Call(call), Symbol{name}, count); });
        return first;
      }};
  setup.provide(TUMULT_RECIPES, "archetype", &functions, this);
}

void ArchetypeLibrary::inherit(Archetype& archetype, int depth) {
  constexpr int deepest = 64;
  if (archetype.progress == Archetype::Progress::read) return;
  archetype.progress = Archetype::Progress::reading;
  archetype.table = "agents";
  for (const Value name : one_or_list(archetype.source["like"])) {
    const auto parent = all_.find(symbol(name.text()));
    if (parent == all_.end()) {
      setup_.unknown(name.place(), "archetype", name.text());
    } else if (parent->second.progress == Archetype::Progress::reading || depth > deepest) {
      setup_.error(name.place(),
                   join(backquoted(archetype.source.key()), " is like itself, or like more than 64 in a chain"));
    } else {
      inherit(parent->second, depth + 1);
      for (const Value source : parent->second.lineage) {
        if (std::ranges::count(archetype.lineage, source.raw(), &Value::raw) == 0) archetype.lineage.push_back(source);
      }
    }
  }
  archetype.lineage.push_back(archetype.source);
  for (const Value source : archetype.lineage) {
    if (source["table"]) archetype.table = source["table"].text();
  }
  archetype.progress = Archetype::Progress::read;
}

void ArchetypeLibrary::add_templates(const Call& call) const {
  for (const auto& [name, archetype] : all_) {
    for (const Setter& setter : archetype.setters) setter.add_template(call, archetype.label, name);
  }
}

/// The kernel has seen to the starting rows and to the templates. That leaves the expressions of rows made in play.
void ArchetypeLibrary::fill_new_columns(const Call& call) {
  const std::span new_columns(call.load().new_columns, call.load().new_column_count);
  if (new_columns.empty()) return;
  for (const auto& entry : all_) {
    for (const Setter& setter : entry.second.setters) {
      if (!setter.computed() || std::ranges::find(new_columns, setter.column()) == new_columns.end()) continue;
      const std::vector<Row> rows = unset_rows(entry.second, setter.column());
      const void* const index = indexes(indexes_[call], rows.size());
      if (!rows.empty()) setter.apply(call, Batch(rows).with(&index));
    }
  }
}

const Archetype* ArchetypeLibrary::find(Symbol name) const {
  const auto found = all_.find(name);
  return found != all_.end() ? &found->second : nullptr;
}

bool ArchetypeLibrary::fill(const Call& call, const Archetype& archetype, Row first, Row count) {
  if (count > 0) std::fill_n(&archetype.label[first], count, symbol(archetype.source.key()));
  const void* const index = indexes(indexes_[call], count);
  bool sound = true;
  for (const Setter& setter : archetype.setters)
    sound = setter.apply(call, Batch(first, first + count).with(&index)) && sound;
  return sound;
}

Row ArchetypeLibrary::spawn(const Call& call, Symbol name, Row count) {
  const Archetype* const archetype = find(name);
  if (archetype == nullptr) throw Error(join("there is no archetype named ", backquoted(call.text(name))));
  const Row first = call.spawn(table_of(*archetype), count);
  fill(call, *archetype, first, count);
  return first;
}

}  // namespace tumult::tables
