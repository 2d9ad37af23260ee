#include "tuning/result_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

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

/// The columns of a table of records that no field fills.
constexpr std::array own_record_columns{"seed", "nth", "previous", "next"};

/// The type of each column.
using ResultColumns = std::map<std::string, std::string>;

std::size_t position_of(std::span<const Variation> variations, const std::string& name) {
  return static_cast<std::size_t>(std::ranges::find(variations, name, &Variation::name) - variations.begin());
}

Value named_in(Value list, std::string_view name) {
  for (const Value item : list) {
    if (item["name"].text() == name) return item;
  }
  return {};
}

/// A name that one variation lacks may still be looked for in its records, so every variation's names count.
std::string type_of_choices(std::span<const Variation> variations, const std::string& topic, std::string_view field) {
  std::set<std::string_view> names;
  for (const Variation& each : variations) {
    const Value declared = named_in(named_in(each.description["topics"], topic)["fields"], field);
    if (declared && !declared["choices"]) return "text";
    for (const Value name : declared["choices"]) names.insert(name.text());
  }
  if (names.empty() || std::ranges::any_of(names, [](auto name) { return name.find('|') != name.npos; })) return "text";
  return fmt::format("one of {}", fmt::join(names, "|"));
}

Value topic_of(std::span<const Variation> variations, const RecordTable& table) {
  const Value topics = variations[position_of(variations, table.variation)].description["topics"];
  const Value topic = named_in(topics, table.topic);
  if (!topic) {
    std::string known;
    for (const Value each : topics) known += join(known.empty() ? "" : ", ", each["name"].text());
    throw Error(complaint(table, join("there is no topic ", backquoted(table.topic), "; the topics are ", known)));
  }
  return topic;
}

ResultColumns fields_of(std::span<const Variation> variations, const RecordTable& table, bool checks_names = false) {
  ResultColumns columns;
  for (const Value field : topic_of(variations, table)["fields"]) {
    std::string type = column_type_of(field["type"].text());
    if (checks_names && type == "text") type = type_of_choices(variations, table.topic, field["name"].text());
    if (!type.empty()) columns.emplace(column_name(field["name"].text()), type);
  }
  for (const char* ours : own_record_columns) columns.erase(ours);
  columns["time"] = "f64";
  return columns;
}

/// Throws if a condition names a column that two things would fill: its table's `own` columns, and the `declared`
/// outcomes or fields, as `kind` calls them.
template <class Subject>
void require_one_meaning(const Subject& subject, std::string_view condition, const std::string& table,
                         std::span<const char* const> own, Value declared, std::string_view kind) {
  const std::set<std::string_view> words = column_words(condition);
  std::map<std::string, std::string> meanings;
  for (const char* column : own) meanings.emplace(column, "the table's own column");
  for (const Value each : declared) {
    const std::string column = column_name(each["name"].text());
    const std::string meaning = join("the ", kind, " ", backquoted(each["name"].text()));
    const auto [first, fresh] = meanings.emplace(column, meaning);
    if (fresh || !words.contains(column)) continue;
    throw Error(complaint(subject, join("in ", backquoted(table), ", ", backquoted(column), " could be ", first->second,
                                        " or ", meaning, "; give that ", kind, " another name")));
  }
}

bool has_game_time(std::string_view condition) {
  const std::vector<std::string_view> words = tokens_of(condition);
  return std::ranges::any_of(words, [](std::string_view word) { return word == "game"; });
}

/// A day's length is whole microseconds, so it gives the very rate that the scenario has.
std::string calendar_with(double rate) {
  const double day = rate > 0 ? 86400 / rate : 0;
  return day >= 0.1 ? fmt::format("{{day_length: {:.6f}s}}", day) : fmt::format("{{rate: {}}}", rate);
}

Options judging_world(std::span<const Variation> variations, const TestSetup& setup, std::optional<double> game_rate) {
  Options options = result_world(variations, setup, game_rate, false);
  for (const RecordTable& table : setup.records) {
    if (game_rate || !has_game_time(table.where))
      options.settings.push_back(join("plugins.tables.commands.mark_", table.name, "=", marking_command(table)));
  }
  return options;
}

}  // namespace

void require_clear_columns(std::span<const Variation> variations, const TestSetup& setup,
                           const Expectation& expectation) {
  for (const std::string& table : expectation.tables) {
    if (const RecordTable* const records = setup.records_called(table)) {
      const Value fields = topic_of(variations, *records)["fields"];
      require_one_meaning(*records, records->where, table, own_record_columns, fields, "field");
      require_one_meaning(expectation, expectation.condition, table, own_record_columns, fields, "field");
    } else {
      const Value outcomes = variations[position_of(variations, table)].description["outcomes"];
      require_one_meaning(expectation, expectation.condition, table, std::array{"seed"}, outcomes, "outcome");
    }
  }
}

std::optional<double> game_rate_of(std::span<const Variation> variations, const TestSetup& setup,
                                   const Expectation& expectation) {
  std::set<std::optional<double>> rates;
  for (const std::string& table : expectation.tables) {
    const RecordTable* const records = setup.records_called(table);
    if (!has_game_time(expectation.condition) && !(records != nullptr && has_game_time(records->where))) continue;
    const Value rate = variations[position_of(variations, setup.variation_of(table))].description["game_rate"];
    rates.insert(rate ? std::optional(rate.number()) : std::nullopt);
  }
  if (rates.size() > 1)
    throw Error(complaint(expectation, "its variations' days differ in length, so give its durations in real time"));
  return rates.empty() ? std::nullopt : *rates.begin();
}

std::string marking_command(const RecordTable& table) {
  const std::string where = Json().value(table.where.empty() ? "true" : table.where).text();
  return join(R"({"do": {"change": ")", table.name, R"(", "run": "nth = 1", "where": )", where, "}}");
}

Options result_world(std::span<const Variation> variations, const TestSetup& setup, std::optional<double> game_rate,
                     bool checks_names) {
  Json tables;
  Json commands;
  const auto define = [&](const std::string& name, ResultColumns columns) {
    columns["seed"] = "f64";
    tables.object(name, [&] {
      tables.object("columns", [&] {
        for (const auto& column : columns) tables.field(column.first, column.second);
      });
    });
    commands.key("clear_" + name).raw(join(R"({"do": {"remove": ")", name, R"("}})"));
  };
  for (const Variation& variation : variations) {
    ResultColumns columns;
    for (const Value outcome : variation.description["outcomes"]) columns[column_name(outcome["name"].text())] = "f64";
    define(variation.name, columns);
  }
  for (const RecordTable& table : setup.records) {
    ResultColumns columns = fields_of(variations, table, checks_names);
    columns.insert({{"nth", "f64"}, {"previous", "id of " + table.name}, {"next", "id of " + table.name}});
    define(table.name, columns);
  }
  return {.scenario = "test.records",
          .text = join("plugins: {", game_rate ? join("calendar: ", calendar_with(*game_rate), ", ") : "",
                       "tables: {tables: {", tables.text(), "}, commands: {", commands.text(), "}}}")};
}

ResultTables::ResultTables(std::span<const Variation> variations, const TestSetup& setup,
                           std::optional<double> game_rate)
    : variations_(variations), setup_(setup), world_(judging_world(variations, setup, game_rate)) {}

std::size_t ResultTables::variation_of(const std::string& table) const {
  return position_of(variations_, setup_.variation_of(table));
}

std::vector<std::string> ResultTables::outcomes_in(const Expectation& expectation, const std::string& table) const {
  std::vector<std::string> named;
  if (setup_.records_called(table) != nullptr) return named;
  const std::set<std::string_view> words = column_words(expectation.condition);
  for (const Value outcome : variations_[variation_of(table)].description["outcomes"]) {
    const std::string_view name = outcome["name"].text();
    if (words.contains(column_name(name))) named.emplace_back(name);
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
  for (const auto& column : fields_of(variations_, table)) {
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

}  // namespace tumult::tools
