// Plugins in combinations that we do not ship, beside content that borrows their names.
#include <gmock/gmock.h>

#include <map>
#include <random>
#include <tumult/testing.hpp>

#include "support/patterns.hpp"

namespace {

using tumult::Document;
using tumult::join;
using tumult::Value;
using tumult::World;

using Entries = std::vector<std::string>;

/// Enough for a plugin to have something to do. Any other is loaded with no settings.
const std::map<std::string_view, std::string_view> some_settings{
    {"map", R"({grid: "..+..\n.....", areas: {}})"},
    {"senses", "{geometry: open, sights: {Anyone: {}}}"},
    {"needs", "{needs: {thirst: {rate: 1}}}"},
    {"formula", "{Heat: time}"},
    {"events", "{Draught: {weight: 1}}"},
    {"story", "{beats: {Calm: {goal: {}}}, stories: {Day: [Calm]}}"},
    {"memes", "{things: {cannon: {fire: 1}}, profiles: [ann]}"},
    {"schedule", "{scenes: {Home: {loaded: true}}, people: {Bob: {home: Home}}}"},
    {"trees",
     R"({default: Idle, xml: '<root BTCPP_format="4"><BehaviorTree ID="Idle"><Wait for="3s"/></BehaviorTree></root>'})"}};

std::string shuffled(Entries entries, std::mt19937& luck) {
  std::shuffle(entries.begin(), entries.end(), luck);
  std::string text;
  for (const std::string& entry : entries) text.append(text.empty() ? "" : ", ").append(entry);
  return join("{", text, "}");
}

/// A scenario that can be written out in any order.
class Combination {
 public:
  Combination(Value listing, std::mt19937& luck) {
    std::vector<Value> tables;
    for (const Value plugin : listing) {
      const std::string_view id = plugin["name"].text();
      for (const Value table : plugin["tables"]) tables.push_back(table);
      if (id == "kernel" || id == "tables" || luck() % 7 != 0) continue;
      const auto settings = some_settings.find(id);
      plugins_.push_back(join(id, ": ", settings != some_settings.end() ? settings->second : "{}"));
    }
    columns_["agents"];
    for (int borrowed = 0; borrowed < 4; ++borrowed) {
      const Value table = tables[luck() % tables.size()];
      const Value column = table["columns"].at(luck() % std::max<std::size_t>(table["columns"].size(), 1));
      if (!column) continue;
      // A private name is borrowed without its plugin's, as a user who knew nothing of it would write it.
      const auto bare = [](Value named) {
        return std::string(named["name"].text().substr(named["name"].text().find('.') + 1));
      };
      const bool alike = luck() % 4 != 0;
      columns_[bare(table)][bare(column)] =
          alike ? join("{type: ", column["type"].text(), ", lanes: ", column["lanes"].text(), "}") : "2";
    }
  }

  std::string written(std::mt19937& luck) const {
    Entries tables;
    for (const auto& [table, columns] : columns_) {
      Entries listed;
      for (const auto& [name, definition] : columns) listed.push_back(join(name, ": ", definition));
      tables.push_back(
          join(table, ": {columns: ", shuffled(listed, luck), table == "agents" ? ", rows: [{count: 3}]}" : "}"));
    }
    Entries plugins = plugins_;
    plugins.push_back(join("tables: {tables: ", shuffled(tables, luck), "}"));
    return join("plugins: ", shuffled(plugins, luck));
  }

 private:
  Entries plugins_;
  std::map<std::string, std::map<std::string, std::string>> columns_;
};

Document all_plugins() {
  const char* json = nullptr;
  tumult::Options().pass_to([&json](const tumult_options* options) { return tumult_list_plugins(options, &json); });
  return Document(json);
}

TEST(Combinations, AreRefusedByNameOrRunTheSameInAnyOrderAndAcrossASave) {
  const Document listing = all_plugins();
  std::mt19937 luck(15);
  int ran = 0;
  constexpr int tries = 150;
  for (int count = 0; count < tries; ++count) {
    const Combination combination(listing, luck);
    const std::string text = combination.written(luck);
    const std::string reordered = combination.written(luck);
    SCOPED_TRACE(text);
    const std::string errors = tumult::testing::errors_of(text);
    if (!errors.empty()) {
      EXPECT_THAT(errors, support::HasPattern("scenario:1:[0-9]+: error: .*`[A-Za-z_.]+`"));
      EXPECT_NE(tumult::testing::errors_of(reordered), "");
      continue;
    }
    const World whole({.text = text, .flags = TUMULT_CHECK_ACCESS});
    const World other({.text = reordered});
    const World resumed({.text = reordered});
    whole.step(20);
    other.step(40);
    resumed.load(whole.save());
    EXPECT_EQ(resumed.hash(), whole.hash());
    whole.step(20);
    resumed.step(20);
    EXPECT_EQ(other.hash(), whole.hash());
    EXPECT_EQ(resumed.hash(), whole.hash());
    ++ran;
  }
  EXPECT_GT(ran, tries / 5);
}

TEST(Columns, EachThatHoldsSymbolsSaysWhichSetTheyComeFrom) {
  const Document listing = all_plugins();
  std::vector<std::string> without;
  for (const Value plugin : listing) {
    for (const Value table : plugin["tables"]) {
      for (const Value column : table["columns"]) {
        if (column["type"].text() == "symbol" && column["name"].text() != "name" && !column["names"])
          without.push_back(join(table["name"].text(), ".", column["name"].text()));
      }
    }
  }
  // Content makes up the station's words, so their sets are what it stores in them. A script is no name.
  EXPECT_THAT(without, testing::UnorderedElementsAre("crew.hurt_by", "hostiles.kind", "occurrences.events.end_script"));
}

}  // namespace
