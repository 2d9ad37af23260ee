// A world with a director whose game reports two metrics, Hostile and Medical, for the tests of its plugins.
#pragma once

#include <gmock/gmock.h>

#include <tumult/testing.hpp>

#include "support/paths.hpp"

namespace support {

/// Each part is the inside of a YAML flow map. A tick is a minute, and the director measures in every one.
struct Direction {
  std::string director = "policy: greedy";
  std::string metrics = "Hostile: {from: host}, Medical: {from: host}";
  std::string events{};
  std::string beats = "Attack: {goal: {Hostile: 60}}";
  std::string story = "stories: {Raid: [Attack]}";
  std::string plugins{};

  std::string text() const {
    return tumult::join("tick: 1min\nplugins: {\n director: {metrics: {", metrics, "}, ", director, "},\n events: {",
                        events, "},\n story: {beats: {", beats, "}, ", story, "},\n ", plugins, "}\n");
  }
};

class Directed : public tumult::testing::Stage {
 public:
  explicit Directed(const Direction& direction, int seed = 1)
      : Stage({.text = direction.text(),
               .settings = {"seed=" + std::to_string(seed)},
               .plugin_folders = {test_plugins()}}) {}

  /// Reports the same chaos, the inside of a JSON object, before each of some ticks.
  void hold(const std::string& chaos, int ticks = 1) const {
    for (; ticks > 0; --ticks) {
      call("director.measure", tumult::join(R"({"chaos":{)", chaos, "}}"));
      step();
    }
  }
  /// The same, with no chaos at all.
  void calm(int ticks = 1) const { hold(R"("Hostile":0)", ticks); }

  /// "NAME@MINUTE" for each record of a topic so far, where NAME is one of its fields.
  std::vector<std::string> log(std::string_view topic = "event.start", std::string_view field = "event") {
    std::vector<std::string> lines;
    for (const tumult::Value record : records(topic)) {
      lines.push_back(tumult::join(record[field].text(), "@", std::to_string(record["time"].integer() / 60)));
    }
    return lines;
  }
  std::vector<std::string> beats() { return log("story.beat", "beat"); }

  std::string why_not(const std::string& event) const {
    return std::string(call("director.why_not", tumult::join(R"({"event":")", event, "\"}"))["why"].text());
  }
  /// The parameters that name the occurrence in a topic's latest record.
  std::string latest(std::string_view topic) {
    return tumult::join(R"({"id":)", std::to_string(records(topic).back()["id"].integer()), "}");
  }
  /// What a command is refused with. It checks that a refusal changes nothing.
  std::string refused(const std::string& method, const std::string& params) const {
    const std::string before = hash();
    std::string why = tumult::testing::refusal([&] { call(method, params); });
    EXPECT_TRUE(why.empty() || hash() == before);
    return why;
  }
};

inline std::string errors_of(const Direction& direction) {
  return tumult::testing::refusal([&] { return Directed(direction); });
}

}  // namespace support
