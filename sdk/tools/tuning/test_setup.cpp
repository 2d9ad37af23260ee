#include "tuning/test_setup.hpp"

#include <algorithm>

#include "tuning/comparisons.hpp"

namespace tumult::tools {
namespace {

using TableNames = std::vector<std::string>;

bool is_among(const TableNames& names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

void add_table_name(TableNames& names, std::string_view name, Value outcomes) {
  const std::string place = join("`test` has a table called ", backquoted(name));
  if (name.empty() || column_name(name) != name || std::isdigit(static_cast<unsigned char>(name.front())) != 0)
    throw Error(place + ", but a condition can name it only by letters, digits and `_`");
  bool taken = is_among(names, name);
  for (const Value outcome : outcomes) taken |= column_name(outcome["name"].text()) == name;
  if (taken) throw Error(place + ", which is already the name of an outcome or a table");
  names.emplace_back(name);
}

/// Whether YAML is sure to read this as a text with no quotes, as it does `greedy` and `5min` but not `007` or `null`.
bool needs_no_quotes(std::string_view text) {
  const std::set<std::string_view> reserved{"true", "True", "TRUE", "false", "False", "FALSE", "null", "Null", "NULL"};
  return column_name(text) == text && text.find_first_not_of("0123456789abcdefABCDEFox") != text.npos &&
         !reserved.contains(text);
}

/// A value as one would type it after `--set KEY=`.
std::string setting_text(Value value) {
  return value.is_text() && needs_no_quotes(value.text()) ? std::string(value.text()) : Json().value(value).text();
}

NamedVariation read_variation(Value given) {
  if (!given.is_map()) {
    throw Error(join("the variation ", backquoted(given.key()),
                     " must be a map of settings, such as {plugins.director.policy: greedy}"));
  }
  NamedVariation read{std::string(given.key())};
  for (const Value setting : given) read.settings.push_back(join(setting.key(), "=", setting_text(setting)));
  return read;
}

/// The variation that the key `in` names, or else the scenario's own runs.
std::string variation_in(Value given, const TableNames& variations) {
  const std::string_view name = given["in"] ? given["in"].text() : own_runs;
  if (is_among(variations, name)) return std::string(name);
  std::string known;
  for (const std::string& each : variations) known += join(known.empty() ? "" : ", ", backquoted(each));
  throw Error(join(backquoted(given.key()), " is `in` ", backquoted(name), ", but the variations are ", known));
}

std::size_t keys_among(Value map, std::initializer_list<const char*> keys) {
  return static_cast<std::size_t>(std::count_if(keys.begin(), keys.end(), [&](auto key) { return bool(map[key]); }));
}

RecordTable read_record_table(Value given, const TableNames& variations) {
  RecordTable read{std::string(given.key()), std::string((given.is_map() ? given["topic"] : given).text()),
                   std::string(given["where"].text()), variation_in(given, variations)};
  if (read.topic.empty() || given.size() != keys_among(given, {"topic", "where", "in"})) {
    throw Error(
        join("the records ", backquoted(read.name),
             " must be a topic or `{topic: TOPIC}`, which may also have `where: CONDITION` and `in: VARIATION`"));
  }
  read.words.emplace("time");
  for (const std::string_view word : tokens_of(read.where)) read.words.emplace(word);
  return read;
}

Expectation read_expectation(Value given, const TableNames& variations, const TableNames& tables) {
  Expectation read{std::string(given.key())};
  read.condition = given.text();
  if (!given.is_map() && !read.condition.empty()) {
    for (const std::string_view word : tokens_of(read.condition)) {
      if (is_among(tables, word) && !is_among(read.tables, word)) read.tables.emplace_back(word);
    }
    if (read.tables.empty()) read.tables = {own_runs};
    return read;
  }
  read.kind = given["always"] ? Expectation::Kind::always : Expectation::Kind::sometime;
  read.condition = given[given["always"] ? "always" : "sometime"].text();
  read.period = given["every"].text();
  if (read.condition.empty() || given.size() != 1 + keys_among(given, {"every", "in"})) {
    throw Error(join("the expectation ", backquoted(read.name),
                     " must be a condition over `runs`, `{always: CONDITION}` or `{sometime: CONDITION}`; the last two "
                     "may also have `every: DURATION` and `in: VARIATION`. Quote a condition that has a comma and "
                     "stands inside {}."));
  }
  read.tables = {variation_in(given, variations)};
  return read;
}

/// Calls `read(item, its place)` for each item of a map that has not been removed, and puts that place before an error.
template <class Read>
void read_each(Value map, Value places, const Read& read) {
  for (const Value given : map) {
    const std::string place(places[given.key()].text());
    try {
      if (given) read(given, place);
    } catch (const Error& error) {
      throw Error(join(place, ": error: ", error.what()));
    }
  }
}

}  // namespace

std::string complaint(const Expectation& expectation, std::string_view message, std::string_view severity) {
  return join(expectation.place, ": ", severity, ": the expectation ", backquoted(expectation.name), ": ", message);
}

std::string complaint(const RecordTable& table, std::string_view message, std::string_view severity) {
  return join(table.place, ": ", severity, ": the records ", backquoted(table.name), ": ", message);
}

TestSetup::TestSetup(Value description) : seeds(description["test"]["seeds"].text()), variations{{own_runs}} {
  const Value places = description["places"];
  TableNames tables{own_runs};
  read_each(description["test"]["variations"], places["variations"], [&](Value given, const std::string&) {
    add_table_name(tables, given.key(), description["outcomes"]);
    variations.push_back(read_variation(given));
  });
  const TableNames variation_names = tables;
  read_each(description["test"]["records"], places["records"], [&](Value given, const std::string& place) {
    add_table_name(tables, given.key(), description["outcomes"]);
    records.emplace_back(read_record_table(given, variation_names)).place = place;
  });
  read_each(description["expect"], places["expect"], [&](Value given, const std::string& place) {
    expectations.emplace_back(read_expectation(given, variation_names, tables)).place = place;
  });
  std::set<std::string> needed;
  for (const Expectation& read : expectations) {
    for (const std::string& table : read.tables) needed.insert({table, variation_of(table)});
    for (RecordTable& table : records) {
      if (!is_among(read.tables, table.name)) continue;
      for (const std::string_view word : tokens_of(read.condition)) table.words.emplace(word);
    }
  }
  if (needed.empty()) needed.insert(own_runs);
  std::erase_if(variations, [&](const NamedVariation& each) { return !needed.contains(each.name); });
  std::erase_if(records, [&](const RecordTable& each) { return !needed.contains(each.name); });
}

TestSetup TestSetup::for_a_sweep() const {
  TestSetup rest = *this;
  rest.records.clear();
  std::erase_if(rest.expectations, [](const Expectation& each) { return !each.needs_only_own_runs(); });
  return rest;
}

const RecordTable* TestSetup::records_called(std::string_view table) const {
  const auto found = std::find_if(records.begin(), records.end(), [&](const auto& each) { return each.name == table; });
  return found != records.end() ? &*found : nullptr;
}

const std::string& TestSetup::variation_of(const std::string& table) const {
  const RecordTable* const found = records_called(table);
  return found != nullptr ? found->variation : table;
}

}  // namespace tumult::tools
