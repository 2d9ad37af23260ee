// See why_not.hpp.
#include "why_not.hpp"

#include <numeric>

#include "conditions.hpp"

namespace tumult::tables {
namespace {

std::string rows_in_words(std::size_t count) { return join(std::to_string(count), count == 1 ? " row" : " rows"); }

/// Tests each part of the condition on the rows that passed those before it.
std::string explain_rule(const Call& call, const RuleCondition& rule, std::vector<Row> rows, bool counted) {
  if (rows.empty()) return "Its table has no rows.";
  if (!rule.source) return "Nothing keeps it from acting: it has no `if`.";
  Vocabulary names = rule.names;
  names.flags = TUMULT_COMPILE_PRIVATE | TUMULT_COMPILE_MAY_LACK_VALUE;
  std::string text;
  for (const std::string_view part : parts_of_condition(rule.source.text())) {
    const Program test = Expressions(call).condition(Source(std::string(part), rule.source.place()), names);
    if (!test || rows.empty()) break;
    if (test.random()) {
      text += join(backquoted(part), " is left to chance. ");
      continue;
    }
    const std::size_t before = rows.size();
    const Row first = rows.front();
    rows.resize(test.split(call, Batch(rows), rows.data()));
    if (rows.size() == before) continue;
    text += counted ? join(backquoted(part), " is false for ", rows_in_words(before - rows.size()), ". ")
                    : join("This is false: ", test.explain(call, Batch::of(first)), ". ");
  }
  if (rows.empty()) return text.substr(0, text.size() - 1);
  return join(text, text.empty() ? "Its `if` holds now" : "The rest of its `if` holds now",
              counted ? " for " + rows_in_words(rows.size()) : "", ".");
}

}  // namespace

void add_why_not(const Setup& setup, const RuleConditions& rules) {
  const auto answer = [&rules](Call& call, Value params, Json& out) {
    const RuleCondition& rule = rules.at(params["rule"].text());
    const Table table = rule.names.table;
    if (params["id"] && !table) throw Error("this rule has no table, so it takes no `id`");
    std::vector<Row> rows(table && !params["id"] ? table.rows() : 1);
    std::iota(rows.begin(), rows.end(), params["id"] ? call.row_given(table, params["id"]) : 0);
    if (params["id"] && rows.front() == no_row) return;
    const std::string text = explain_rule(call, rule, std::move(rows), table && !params["id"]);
    out.object([&] { out.field("text", text); });
  };
  setup.query({"tables.why_not",
               "Says which part of a rule's `if` keeps it from acting now",
               {{"rule", "name of rule", "The rule"},
                {"id", "integer or text", "One row of its table, by id or by name; by default all", optional}}},
              answer);
}

}  // namespace tumult::tables
