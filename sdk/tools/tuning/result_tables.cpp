#include "tuning/result_tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tuning/comparisons.hpp"
#include "tuning/expectations.hpp"

namespace tumult::tools {
namespace {

/// The type of the column for a record's field. A list or a map has none.
std::string column_type_of(std::string_view field_type) {
  const std::string_view kind = field_type.substr(0, field_type.find(' '));
  if (kind == "text" || kind == "one" || kind == "name") return "text";
  return kind == "number" || kind == "integer" || kind == "duration" || kind == "bool" ? "f64" : "";
}

template <class T, class ValueOf>
void fill_column(const World& world, const std::string& table, const std::string& name, const ValueOf& value_of) {
  const Write<T> column = world.column<T>(table, name);
  for (Row row = 0; row < column.all().size(); ++row) column[row] = value_of(row);
  world.commit(column);
}

}  // namespace

ResultTables::ResultTables(std::span<const Variation> variations, const TestSetup& setup)
    : variations_(variations), setup_(setup), world_({.scenario = "test.records", .text = scenario()}) {}

std::size_t ResultTables::variation_of(const std::string& table) const {
  const auto is_its = [&](const Variation& each) { return each.name == setup_.variation_of(table); };
  return static_cast<std::size_t>(std::find_if(variations_.begin(), variations_.end(), is_its) - variations_.begin());
}

ResultTables::Columns ResultTables::fields_of(const RecordTable& table) const {
  Columns columns;
  std::string topics;
  for (const Value topic : variations_[variation_of(table.name)].description["topics"]) {
    topics += join(topics.empty() ? "" : ", ", topic["name"].text());
    if (topic["name"].text() != table.topic) continue;
    for (const Value field : topic["fields"]) {
      const std::string type = column_type_of(field["type"].text());
      if (!type.empty()) columns.emplace(column_name(field["name"].text()), type);
    }
    for (const char* ours : {"seed", "nth", "previous", "next"}) columns.erase(ours);
    columns["time"] = "f64";
    return columns;
  }
  throw Error(join("the records ", backquoted(table.name), " have the topic ", backquoted(table.topic),
                   ", but the topics are ", topics));
}

std::string ResultTables::scenario() const {
  Json tables;
  Json commands;
  const auto define = [&](const std::string& name, Columns columns) {
    columns["seed"] = "f64";
    tables.object(name, [&] {
      tables.object("columns", [&] {
        for (const auto& column : columns) tables.field(column.first, column.second);
      });
    });
    commands.key("clear_" + name).raw(join(R"({"do": {"remove": ")", name, R"("}})"));
  };
  for (const Variation& variation : variations_) {
    Columns columns;
    for (const Value outcome : variation.description["outcomes"]) columns[column_name(outcome["name"].text())] = "f64";
    define(variation.name, columns);
  }
  for (const RecordTable& table : setup_.records) {
    Columns columns = fields_of(table);
    columns.insert({{"nth", "f64"}, {"previous", "id of " + table.name}, {"next", "id of " + table.name}});
    define(table.name, columns);
    const std::string where = Json().value(table.where.empty() ? "true" : table.where).text();
    commands.key("mark_" + table.name)
        .raw(join(R"({"do": {"change": ")", table.name, R"(", "run": "nth = 1", "where": )", where, "}}"));
  }
  return join("plugins: {tables: {tables: {", tables.text(), "}, commands: {", commands.text(), "}}}");
}

std::vector<std::string> ResultTables::outcomes_in(const Expectation& expectation, const std::string& table) const {
  std::vector<std::string> named;
  if (setup_.records_called(table) != nullptr) return named;
  const std::vector<std::string_view> words = tokens_of(expectation.condition);
  for (const Value outcome : variations_[variation_of(table)].description["outcomes"]) {
    const std::string_view name = outcome["name"].text();
    if (std::count(words.begin(), words.end(), column_name(name)) > 0) named.emplace_back(name);
  }
  return named;
}

void ResultTables::resize(const std::string& table, std::size_t count) const {
  if (rows(table) == count) return;
  world_.call("clear_" + table);
  if (count > 0) world_.call("world.spawn", fmt::format(R"({{"table":"{}","count":{}}})", table, count));
}

void ResultTables::hold(std::span<const SeedResults> seeds, const Expectation& expectation) const {
  for (const std::string& table : expectation.tables) {
    const RecordTable* const records = setup_.records_called(table);
    records != nullptr ? hold_records(seeds, *records) : hold_runs(seeds, expectation, table);
  }
}

void ResultTables::hold_runs(std::span<const SeedResults> seeds, const Expectation& expectation,
                             const std::string& table) const {
  resize(table, seeds.size());
  fill_column<double>(world_, table, "seed", [&](Row row) { return static_cast<double>(seeds[row].seed); });
  const std::size_t variation = variation_of(table);
  for (const std::string& name : outcomes_in(expectation, table)) {
    fill_column<double>(world_, table, column_name(name),
                        [&](Row row) { return seeds[row].runs[variation]->outcome(name); });
  }
}

void ResultTables::write_fields(const RecordTable& table, const std::vector<RecordRow>& records) const {
  resize(table.name, records.size());
  fill_column<double>(world_, table.name, "seed", [&](Row row) { return static_cast<double>(records[row].seed); });
  for (const auto& column : fields_of(table)) {
    const std::string& name = column.first;
    if (!table.words.contains(name)) continue;
    if (column.second == "text") {
      fill_column<Symbol>(world_, table.name, name,
                          [&](Row row) { return world_.intern(std::string(records[row].record[name].text())); });
    } else {
      fill_column<double>(world_, table.name, name, [&](Row row) { return records[row].record[name].number(); });
    }
  }
}

void ResultTables::hold_records(std::span<const SeedResults> seeds, const RecordTable& table) const {
  std::vector<RecordRow> all;
  for (const SeedResults& each : seeds) {
    for (const Value record : each.runs[variation_of(table.name)]->records[table.name])
      all.push_back({each.seed, record});
  }
  // `where` marks the records to keep in `nth`, and only those are then numbered and linked.
  write_fields(table, all);
  fill_column<double>(world_, table.name, "nth", [](Row /*row*/) { return 0.0; });
  world_.call("mark_" + table.name);
  const Write<double> marks = world_.column<double>(table.name, "nth");
  std::vector<RecordRow> kept;
  for (Row row = 0; row < all.size(); ++row) {
    if (marks[row] != 0) kept.push_back(all[row]);
  }
  write_fields(table, kept);

  const Table ids = world_.table(table.name);
  const auto follows = [&](Row row) { return row > 0 && row < kept.size() && kept[row - 1].seed == kept[row].seed; };
  double nth = 0;
  fill_column<double>(world_, table.name, "nth", [&](Row row) { return nth = follows(row) ? nth + 1 : 1; });
  fill_column<Id>(world_, table.name, "previous", [&](Row row) { return follows(row) ? ids.id(row - 1) : Id::none; });
  fill_column<Id>(world_, table.name, "next", [&](Row row) { return follows(row + 1) ? ids.id(row + 1) : Id::none; });
}

double ResultTables::value(std::string_view expression) const { return evaluate(world_, expression); }

double ResultTables::value_if_any(std::string_view expression) const try {
  return value(expression);
} catch (const Error&) {
  return missing;
}

void check_conditions(std::span<const Variation> variations, const TestSetup& setup) {
  std::optional<ResultTables> tables;
  for (const Expectation& each : setup.expectations) {
    if (each.kind != Expectation::Kind::over_runs) continue;
    if (!tables) tables.emplace(variations, setup);
    try {
      tables->value(join("time < 0 and (", each.condition, ")"));
    } catch (const Error& error) {
      throw Error(join("the expectation ", backquoted(each.name), ": ", error.what()));
    }
  }
}

}  // namespace tumult::tools
