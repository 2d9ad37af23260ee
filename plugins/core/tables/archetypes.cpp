// See archetypes.hpp.
#include "archetypes.hpp"

#include <tumult/unstable/recipes.h>

#include <algorithm>

#include "definitions.hpp"

namespace tables {
namespace {

using tumult::Batch;
using tumult::Call;
using tumult::join;
using tumult::Row;
using tumult::Setup;
using tumult::Symbol;
using tumult::Table;
using tumult::Value;

/// A later value for a column takes the earlier one's place in the order, so that what was built on it follows.
void lay_over(std::vector<Value>& values, Value entry) {
  const auto same = std::find_if(values.begin(), values.end(), [&](Value old) { return old.key() == entry.key(); });
  if (same == values.end()) return values.push_back(entry);
  *same = entry;
}

tumult::Vocabulary new_rows_of(Table table) { return {.table = table, .inputs = {index_input()}}; }

/// One entry of a table's `rows`.
struct FirstRows {
  Table table;
  Row count = 1;
  const Archetype* archetype = nullptr;
  std::vector<Setter> setters{};
  Row first = 0;
};

FirstRows read_first_rows(const Setup& setup, const tumult::Vocabulary& names, Value row,
                          const Archetypes& archetypes) {
  const Table table = names.table;
  FirstRows rows{table};
  for (const Value entry : row) {
    const bool is_column = table.find(entry.key()) != nullptr;
    const Archetype* archetype = entry.key() == "archetype" ? archetypes.find(tumult::symbol(entry.text())) : nullptr;
    if (entry.key() == "count" && !is_column) {
      rows.count = setup.check(entry, {"count", "integer 0..50000000"}).integer();
    } else if (archetype != nullptr) {
      rows.archetype = archetype;
      if (archetype->table != table.name()) {
        setup.error(entry.place(),
                    join(entry.text(), " is an archetype of ", archetype->table, ", not of ", table.name()));
      }
    } else if (entry.key() == "archetype" && (!is_column || !archetypes.names().empty())) {
      setup.unknown(entry.place(), "archetype", entry.text(), archetypes.names());
    } else if (const tumult_column* column = settable_column(setup, table, entry)) {
      rows.setters.emplace_back(setup, column, entry, names, true);
    }
  }
  return rows;
}

/// Every row exists and has its fixed values before any other is worked out, so rows may name later ones.
void make_first_rows(const Call& call, std::vector<FirstRows> entries, Archetypes& archetypes) {
  for (FirstRows& rows : entries) {
    rows.first = call.spawn(rows.table, rows.count);
    for (const Setter& setter : rows.setters) {
      if (setter.fixed()) setter.apply(call, {rows.first, rows.first + rows.count});
    }
  }
  Directory directory;
  std::vector<std::uint32_t> counting;
  for (const FirstRows& rows : entries) {
    if (rows.archetype != nullptr) archetypes.fill(call, *rows.archetype, rows.first, rows.count, &directory);
    const void* const index = indexes(counting, rows.count);
    for (const Setter& setter : rows.setters) {
      setter.apply(call, Batch(rows.first, rows.first + rows.count).with(&index), &directory);
    }
  }
}

}  // namespace

Archetypes::Archetypes(Setup& setup) : setup_(setup), indexes_(setup) {
  const Value config = setup.setting(
      {"archetypes",
       "map of object",
       "Named kinds of row, for starting rows, effects and `world.spawn`",
       "{}",
       {{"table", "text", "Where its rows go; by default as in `like`, or else `agents`", tumult::optional},
        {"like", "text or list of text", "Archetypes whose table and values it starts from", tumult::optional},
        {"set", "map of any", "Values by column", "{}"}}});
  for (const Value entry : config) {
    const Archetype& added = all_.emplace(setup.intern(entry.key()), Archetype{entry, setup.part()}).first->second;
    setup.name("archetype", entry.key());
    setup.inherit(added.setup.scope());
  }
  for (const Value entry : config) inherit(all_.at(tumult::symbol(entry.key())), 0);
  setup.on_connect(
      [this](Setup&) {
        for (auto& entry : all_) compile(entry.second);
      },
      TUMULT_STAGE_COMPILE);

  static constexpr tumult_recipes functions{
      sizeof(functions),
      [](void* self, tumult_symbol name) -> const tumult_table* {
        const auto& archetypes = *static_cast<Archetypes*>(self);
        const Archetype* const archetype = archetypes.find(Symbol{name});
        return archetype != nullptr ? archetypes.table_of(*archetype).raw() : nullptr;
      },
      [](void* self, tumult_call* call, tumult_symbol name, Row count) {
        Row first = tumult::no_row;
        tumult::guard(call, [&] { first = static_cast<Archetypes*>(self)->spawn(Call(call), Symbol{name}, count); });
        return first;
      }};
  setup.provide(TUMULT_RECIPES, "archetype", &functions, this);
}

void Archetypes::inherit(Archetype& archetype, int depth) {
  constexpr int deepest = 64;
  if (archetype.stage == Archetype::Stage::read) return;
  archetype.stage = Archetype::Stage::reading;
  archetype.table = "agents";
  const Value like = archetype.source["like"];
  for (std::size_t index = 0; like && index < (like.is_list() ? like.size() : 1); ++index) {
    const Value name = like.is_list() ? like.at(index) : like;
    const auto parent = all_.find(tumult::symbol(name.text()));
    if (parent == all_.end()) {
      setup_.unknown(name.place(), "archetype", name.text(), names());
    } else if (parent->second.stage == Archetype::Stage::reading || depth > deepest) {
      setup_.error(name.place(), join(archetype.source.key(), " is like itself, or like more than 64 in a chain"));
    } else {
      inherit(parent->second, depth + 1);
      archetype.table = parent->second.table;
      for (const Value entry : parent->second.values) lay_over(archetype.values, entry);
    }
  }
  if (archetype.source["table"]) archetype.table = archetype.source["table"].text();
  for (const Value entry : archetype.source["set"]) lay_over(archetype.values, entry);
  archetype.stage = Archetype::Stage::read;
}

void Archetypes::compile(Archetype& archetype) const {
  const Setup& setup = archetype.setup;
  const Table table = named_table(setup, archetype.table, archetype.source.key_place());
  if (!table || !claim_rows(setup, table, archetype.source.key_place())) return;
  const tumult_column* const label = table.find("archetype");
  if (label != nullptr && label->type == TUMULT_SYMBOL && label->lanes == 1) {
    archetype.label = tumult::Write<Symbol>(label);
    setup.writes(archetype.label);
  }
  for (const Value entry : archetype.values) {
    const tumult_column* const column = settable_column(setup, table, entry);
    if (column != nullptr) archetype.setters.emplace_back(setup, column, entry, new_rows_of(table), true);
  }
}

const Archetype* Archetypes::find(Symbol name) const {
  const auto found = all_.find(name);
  return found != all_.end() ? &found->second : nullptr;
}

std::vector<std::string> Archetypes::names() const {
  std::vector<std::string> known;
  for (const auto& entry : all_) known.emplace_back(entry.second.source.key());
  return known;
}

void Archetypes::fill(const Call& call, const Archetype& archetype, Row first, Row count, Directory* directory) {
  if (archetype.label && count > 0) std::fill_n(&archetype.label[first], count, tumult::symbol(archetype.source.key()));
  const void* const index = indexes(indexes_[call], count);
  for (const Setter& setter : archetype.setters)
    setter.apply(call, Batch(first, first + count).with(&index), directory);
}

Row Archetypes::spawn(const Call& call, Symbol name, Row count) {
  const Archetype* const archetype = find(name);
  if (archetype == nullptr) throw tumult::Error(join("there is no archetype named ", call.text(name)));
  const Row first = call.spawn(table_of(*archetype), count);
  fill(call, *archetype, first, count);
  return first;
}

void add_first_rows(const Setup& setup, Value tables, Archetypes& archetypes) {
  auto& entries = setup.keep<std::vector<FirstRows>>();
  const auto read = [&entries, &archetypes, tables](Setup& own) {
    for (const Value config : tables) {
      const Table table = own.find_table(config.key());
      if (!table || config["rows"].size() == 0 || !claim_rows(own, table, config["rows"].place())) continue;
      const tumult::Vocabulary names = new_rows_of(table);
      for (const Value row : config["rows"]) entries.push_back(read_first_rows(own, names, row, archetypes));
    }
  };
  setup.on_connect(read, TUMULT_STAGE_COMPILE);
  setup.on_start([&entries, &archetypes](Call& call) { make_first_rows(call, std::move(entries), archetypes); },
                 TUMULT_STAGE_POPULATE);
}

}  // namespace tables
