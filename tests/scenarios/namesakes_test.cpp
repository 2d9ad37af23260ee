// A rename that is meant for something else leaves each shipped scenario's names as they are.
#include <gmock/gmock.h>

#include <map>
#include <set>
#include <tumult/host.hpp>

#include "support/scenarios.hpp"

namespace {

using tumult::join;
using tumult::Value;

/// The texts that each symbol column holds, by "TABLE.COLUMN".
using Texts = std::map<std::string, std::set<std::string>>;

Texts texts_of(const tumult::World& world) {
  Texts texts;
  const tumult::Document description = world.call("describe");
  for (const Value table : description["tables"]) {
    for (const Value column : table["columns"]) {
      if (column["type"].text() != "symbol") continue;
      const std::string_view name = column["name"].text();
      const tumult::Document read = world.call(
          "world.read", join(R"({"limit":500,"table":")", table["name"].text(), R"(","columns":[")", name, "\"]}"));
      std::set<std::string>& held = texts[join(table["name"].text(), ".", name)];
      for (const Value cell : read["columns"][name]) {
        held.emplace(cell.text());
        for (const Value lane : cell) held.emplace(lane.text());
      }
      held.erase("");
    }
  }
  return texts;
}

/// The setting that renames each text to one that the content lacks, but for the names that rows have got since the
/// `first`.
std::string renaming_all(const Texts& texts, const Texts& first) {
  std::set<std::string> all;
  for (const auto& column : texts) all.insert(column.second.begin(), column.second.end());
  for (const auto& [column, held] : texts) {
    if (!column.ends_with(".name")) continue;
    for (const std::string& name : held) {
      if (!first.at(column).contains(name)) all.erase(name);
    }
  }
  tumult::Json names;
  names.object([&] {
    for (int count = 0; const std::string& text : all) names.field(text, join("Elsewhere ", std::to_string(++count)));
  });
  return join("renamed.names=", names.text());
}

class Namesakes : public testing::TestWithParam<std::string> {};

TEST_P(Namesakes, NoColumnFollowsTheRenameOfANameThatItsContentStillHas) {
  const tumult::World old({.scenario = GetParam()});
  const Texts first = texts_of(old);
  old.step(support::affordable_ticks(old.call("describe")) / 2);
  const Texts before = texts_of(old);
  const tumult::World patched({.scenario = GetParam(), .settings = {renaming_all(before, first)}});
  patched.load(old.save());
  for (const auto& [column, texts] : texts_of(patched)) EXPECT_EQ(texts, before.at(column)) << column;
}

INSTANTIATE_TEST_SUITE_P(Shipped, Namesakes, testing::ValuesIn(support::shipped_scenarios()), support::ScenarioName());

}  // namespace
