// A world in which agents run one tree, and short ways to look at them by name.
#pragma once

#include <tumult/testing.hpp>

namespace support {

class Cast : public tumult::testing::Stage {
 public:
  struct Play {
    std::string plugins;  ///< The inside of `plugins`, without `tables` and `trees`.
    std::string tree;     ///< The inside of a BehaviorTree, which every agent runs unless its row says otherwise.
    std::string rows;     ///< The agents.
    std::string tables{};
    std::string tick = "1s";

    std::string text() const {
      const std::string xml =
          tumult::join("<root BTCPP_format='4'><BehaviorTree ID='Main'>", tree, "</BehaviorTree></root>");
      return tumult::join(
          "{tick: ", tick, ", plugins: {", plugins, ", trees: {xml: ", tumult::Json().value(xml).text(),
          "}, tables: {tables: {agents: {columns: {alarmed: false, done: 0, failed: 0, other: id of agents,",
          "tree: {type: symbol, initial: Main}}, rows: [", rows, "]}}, ", tables, "}}}");
    }
  };

  explicit Cast(const Play& play) : Stage(play.text()) {}

  template <class T = float>
  T of(const std::string& name, const std::string& column) const {
    return get<T>("agents", column, named("agents", name));
  }
  template <class T>
  void give(const std::string& name, const std::string& column, const T& value) const {
    set("agents", column, named("agents", name), value);
  }
  tumult::Vec3 position(const std::string& name) const { return of<tumult::Vec3>(name, "position"); }
  void remove(const std::string& table, tumult::Id id) const {
    call("world.remove", tumult::join(R"({"table":")", table, R"(","ids":[)", tumult::Json().value(id).text(), "]}"));
  }
  /// Steps until a column of an agent is above 0.
  bool until(const std::string& name, const std::string& column, tumult::Tick ticks = 60) const {
    return step_until([&] { return of(name, column) > 0; }, ticks);
  }
};

/// A leaf, as `Name port='value'`, that counts its ends in `done` and `failed`.
inline std::string counted(const std::string& leaf) {
  return tumult::join("<", leaf, " _onSuccess='done += 1' _onFailure='failed += 1'/>");
}

/// A branch that gives way to another while `alarmed`.
inline std::string interruptible(const std::string& usual, const std::string& alarmed = "<Wait for='1h'/>") {
  return tumult::join("<ReactiveFallback><ReactiveSequence><ScriptCondition code='alarmed'/>", alarmed,
                      "</ReactiveSequence>", usual, "</ReactiveFallback>");
}

}  // namespace support
