// The effects `spawn`, `change` and `remove`.
#include <algorithm>
#include <numeric>

#include "definitions.hpp"
#include "effects.hpp"
#include "row_search.hpp"

namespace tumult::tables {
namespace {

/// The most rows that one effect may add or choose.
constexpr std::uint32_t most_new_rows = 50'000'000;

/// An effect's `count`, which is worked out on the subject.
struct RowCount {
  Program program;
  Place place;
  Table subjects;
  FaultFlag faults;

  /// A count that faults is none.
  Row value(const Call& call, const Batch& one, Row otherwise) const {
    if (!program) return otherwise;
    const double wanted = program.value(call, one);
    faults.check(call, program);
    faults.raise_if(call, wanted > most_new_rows);
    if (wanted <= most_new_rows) return wanted > 0 ? static_cast<Row>(wanted) : 0;
    call.fault(place, subjects, subjects ? subjects.id(one[0]) : Id::none, "a count may be at most 50,000,000");
    return 0;
  }
};

RowCount compile_count(const Setup& setup, Value effect, const Vocabulary& names, FaultFlag faults) {
  const Value count = effect["count"];
  const Program program = Expressions(setup).number(count, names);
  if (count.is_number() && count.number() < 0)
    setup.warn(count.place(), "a count below 0 is none, so this has no effect");
  return {program, count.place(), names.table, faults};
}

Batch like(const Batch& rows, const Batch& subject) {
  return rows.with(subject.raw()->inputs).drawing(subject.raw()->draw);
}

struct RowSample {
  std::vector<Row> rows;
  RowSearch::Cache cache;
  std::vector<double> lots;
  std::vector<std::pair<double, Row>> drawn;

  /// Keeps the `count` rows with the lowest lots, in their order.
  void keep_lowest(Row count) {
    drawn.clear();
    for (std::size_t index = 0; index < rows.size(); ++index) drawn.emplace_back(lots[index], rows[index]);
    std::nth_element(drawn.begin(), drawn.begin() + count, drawn.end());
    rows.resize(count);
    for (Row index = 0; index < count; ++index) rows[index] = drawn[index].second;
    std::sort(rows.begin(), rows.end());
  }
};

void remove_rows(const Call& call, Table table, const Batch& rows, std::vector<Id>& ids) {
  ids.clear();
  for (Row index = 0; index < rows.size(); ++index) ids.push_back(table.id(rows[index]));
  call.remove(table, ids);
}

}  // namespace

/// The vocabulary for another table's rows, with inputs as EachSubject lays them out.
Vocabulary EffectCompiler::inside(Table table) const {
  Vocabulary names{.table = table, .inputs = names_.inputs, .stream_key = names_.stream_key};
  for (tumult_input& input : names.inputs) input.per_row = 0;
  names.inputs.push_back(input<Id>(names_.table ? "self" : "", names_.table));
  names.input_names = names_.input_names;
  names.input_names.resize(names.inputs.size());
  if (names_.resolve) {
    names.resolve = [table, outer = names_.resolve](std::string_view name) {
      return table.find(name) != nullptr ? std::nullopt : outer(name);
    };
  }
  return names;
}

Setup EffectCompiler::for_other_rows() const {
  const Setup others = setup_.part();
  setup_.inherit_any_row(others.scope());
  return others;
}

EffectAction EffectCompiler::spawn(Value effect) {
  const Value what = effect["spawn"];
  const Archetype* const archetype = archetypes_.find(symbol(what.text()));
  const Table table = archetype != nullptr ? archetypes_.table_of(*archetype) : setup_.find_table(what.text());
  if (!table && archetype == nullptr) setup_.unknown(what.place(), "table or archetype", what.text());
  if (!table || !has_open_rows(setup_, table, what.place())) return {};
  if (is_relation(setup_, table)) {
    setup_.error(what.place(),
                 join("a relation gains a row when a pair's value is set, as in ", table.name(), "[a, b].COLUMN = 1"));
  }
  if (static_cast<bool>(effect["as"]) != static_cast<bool>(effect["do"])) {
    setup_.error(what.key_place(), "`as` names each new row for the effects under `do`, so give both or neither");
  }
  const tumult_column* const owner = table.find("owner");
  if (archetype == nullptr && owner != nullptr && (owner->flags & TUMULT_OWNING) != 0 && !effect["set"]["owner"] &&
      !effect["do"]) {
    setup_.warn(what.place(), "these rows will belong to nothing; give them an `owner` under `set`");
  }
  const EffectAction then =
      effect["as"] ? with_input(effect["do"], input<Id>(effect["as"].text().data(), table)) : EffectAction{};
  setup_.spawns(table);
  if (archetype != nullptr) setup_.inherit(archetype->setup.scope());
  Vocabulary names = inside(table);
  names.inputs.push_back(index_input());
  names.input_names.push_back(nullptr);
  return [table, archetype, then, faults = faults_, &archetypes = archetypes_, each = EachSubject(setup_, names_),
          values = setters_of(setup_, table, effect["set"], names, true),
          count = compile_count(setup_, effect, names_, faults_),
          &counting = scratch<std::vector<std::uint32_t>>()](const Call& call, const Batch& subjects) {
    each(call, subjects, [&](const Batch& one, EachSubject::Inputs& inputs) {
      const Row rows = count.value(call, one, 1);
      if (rows == 0) return;
      const Row first = call.spawn(table, rows);
      if (archetype != nullptr) faults.raise_if(call, !archetypes.fill(call, *archetype, first, rows));
      inputs.back() = indexes(counting[call], rows);
      for (const Setter& value : values) faults.raise_if(call, !value.apply(call, like({first, first + rows}, one)));
      for (Row index = 0; then && index < rows; ++index) {
        const Id id = table.id(first + index);
        inputs.back() = &id;
        then(call, one.drawing(one.raw()->draw + index));
      }
    });
  };
}

/// For each subject, calls `act(call, rows)` with the rows that `where` and `count` choose. It sets only `written`.
template <class Act>
EffectAction EffectCompiler::on_chosen(Value effect, const Vocabulary& names,
                                       std::span<const tumult_column* const> written, Act act) {
  const Setup others = for_other_rows();
  const Program where = Expressions(others).condition(effect["where"], names);
  // With one subject there is one search, and nothing to gain.
  const std::optional<RowSearch> search =
      where && names_.table ? RowSearch::of(others, effect["where"], names, written) : std::nullopt;
  const RowCount count = compile_count(setup_, effect, names_, faults_);
  const Program lot =
      count.program ? Expressions(others).number(Source("random()", count.place), keyed_by(setup_, effect.at(0), names))
                    : Program{};
  return
      [table = names.table, where, search, count, lot, faults = faults_, act = std::move(act),
       each = EachSubject(setup_, names_), &samples = scratch<RowSample>()](const Call& call, const Batch& subjects) {
        RowSample& chosen = samples[call];
        if (search) search->prepare(call, chosen.cache, subjects.size());
        each(call, subjects, [&](const Batch& one, EachSubject::Inputs&) {
          if (table.rows() == 0) return;
          if (!where && !count.program) return act(call, like(Batch(table), one));
          std::vector<Row>& rows = chosen.rows;
          if (search && search->find(call, chosen.cache, like(Batch(), one), rows)) {
            if (!rows.empty()) rows.resize(where.split(call, like(Batch(rows), one), rows.data()));
          } else if (where) {
            rows.resize(table.rows());
            rows.resize(where.split(call, like(Batch(table), one), rows.data()));
          } else {
            rows.resize(table.rows());
            std::iota(rows.begin(), rows.end(), 0);
          }
          if (where) faults.check(call, where);
          if (const Row most = count.value(call, one, table.rows()); most < rows.size()) {
            chosen.lots.resize(rows.size());
            lot.evaluate(call, like(Batch(rows), one), chosen.lots.data());
            chosen.keep_lowest(most);
          }
          if (!rows.empty()) act(call, like(Batch(rows), one));
        });
      };
}

EffectAction EffectCompiler::change(Value effect) {
  const Table table = named_table(setup_, effect["change"].text(), effect["change"].place());
  if (!table) return {};
  if (effect["set"].size() == 0 && !effect["run"])
    setup_.error(effect["change"].key_place(), "`change` needs `set` or `run`");
  const Vocabulary names = inside(table);
  const Setup others = for_other_rows();
  const std::vector<Setter> values = setters_of(others, table, effect["set"], names, true);
  const Program script = Expressions(others).action(effect["run"], names);
  std::vector<const tumult_column*> written;
  if (script) written.assign(script.writes().begin(), script.writes().end());
  for (const Setter& value : values) written.push_back(value.column());
  return on_chosen(effect, names, written, [values, script, faults = faults_](const Call& call, const Batch& rows) {
    for (const Setter& value : values) faults.raise_if(call, !value.apply(call, rows));
    if (!script) return;
    script.run(call, rows);
    faults.check(call, script);
  });
}

EffectAction EffectCompiler::remove(Value effect) {
  const Value what = effect["remove"];
  const bool subject = what.text() == "self";
  if (subject && (!names_.table || effect["where"] || effect["count"])) {
    setup_.error(what.place(), "`remove: self` needs a subject, and takes `if` rather than `where` or `count`");
    return {};
  }
  const Table table = subject ? names_.table : named_table(setup_, what.text(), what.place());
  if (!table || !has_open_rows(setup_, table, what.place())) return {};
  // Choosing rows keeps all the subjects in one call, so that the table is summed up for them only once.
  if (subject) {
    setup_.removes(table);
  } else {
    setup_.spawns(table);
  }
  const auto act = [table, &ids = scratch<std::vector<Id>>()](const Call& call, const Batch& rows) {
    remove_rows(call, table, rows, ids[call]);
  };
  return subject ? EffectAction(act) : on_chosen(effect, inside(table), {}, act);
}

}  // namespace tumult::tables
