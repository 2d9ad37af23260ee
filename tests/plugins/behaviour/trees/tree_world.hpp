// What the tests of trees share: a world with one tree, and a rehearsal's trace as a line of text.
#pragma once

#include <gmock/gmock.h>
#include <tumult/kinds/behaviour.h>

#include <tumult/testing.hpp>

#include "support/paths.hpp"

namespace trees_test {

using ::testing::HasSubstr;
using tumult::Id;
using tumult::join;
using tumult::testing::refusal;

inline std::string quoted(const std::string& text) { return tumult::Json().value(text).text(); }

inline std::string document(const std::string& main, const std::string& others = "") {
  return join("<root BTCPP_format='4' main_tree_to_execute='Main'><BehaviorTree ID='Main'>", main, "</BehaviorTree>",
              others, "</root>");
}

struct TreeScenario {
  std::string main;
  std::string others{};
  std::string settings{};  ///< More of the plugin's, each after a comma.
  std::string tables{};

  tumult::Options options() const {
    return {.text = join("tick: 1s\nplugins:\n  errands: {}\n  tables: {tables: {agents: {columns: {a: 0, b: 0, other: "
                         "id of agents}}}",
                         tables, "}\n  trees: {xml: ", trees_test::quoted(document(main, others)), settings, "}"),
            .plugin_folders = {support::test_plugins()}};
  }
  std::string errors() const {
    return refusal([&] { return tumult::World(options()); });
  }
};

/// A world whose agents have the numbers `a` and `b` and the id `other`, with one agent to begin with.
class TreeWorld : public tumult::testing::Stage {
 public:
  explicit TreeWorld(const TreeScenario& scenario) : Stage(scenario.options()), agent(spawn("agents")) {}

  float a(Id id = Id::none) const { return get<float>("agents", "a", id); }
  float b(Id id = Id::none) const { return get<float>("agents", "b", id); }
  std::string word(const std::string& column, Id id = Id::none) const {
    return std::string(text(get<tumult::Symbol>("agents", column, id)));
  }
  void set_a(float value) const { set("agents", "a", agent, value); }

  Id agent;
};

inline tumult::Document rehearse(const std::string& xml, const std::string& stand_ins, int ticks,
                                 const std::string& variables = R"("a": 0)") {
  static const tumult::World world({.text = "tick: 1s\nplugins: {trees: {}}"});
  return world.call("trees.rehearse",
                    join(R"({"xml": )", trees_test::quoted(xml), R"(, "stand_ins": {)", stand_ins, R"(}, "ticks": )",
                         std::to_string(ticks), R"(, "variables": {)", variables, "}}"));
}

/// Each tick's calls and status, such as "A, halt B: RUNNING | A: SUCCESS".
inline std::string trace(const std::string& main, const std::string& stand_ins, int ticks) {
  const tumult::Document result = rehearse(document(main), stand_ins, ticks);
  std::string text;
  for (const tumult::Value tick : result["ticks"]) {
    std::string calls;
    for (const tumult::Value call : tick["calls"]) calls += join(calls.empty() ? "" : ", ", call.text());
    text += join(text.empty() ? "" : " | ", calls, calls.empty() ? "" : ": ", tick["status"].text());
  }
  return text;
}

}  // namespace trees_test
