// A stage for the senses: agents on open ground or on a map, who react at once unless a test says otherwise.
#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <tumult/math.hpp>
#include <tumult/testing.hpp>

namespace senses_test {

using namespace tumult;

inline std::string json_of(const Vec3& position) { return Json().list(position).text(); }

/// A position at a distance from the origin, at a bearing from x.
inline Vec3 bearing(double degrees, double metres) {
  const double radians = degrees * math::pi / 180;
  return {static_cast<float>(metres * std::cos(radians)), static_cast<float>(metres * std::sin(radians)), 0};
}

struct Plan {
  std::vector<std::string> settings{};  ///< Of `senses`, as KEY=VALUE.
  std::string plugins{};                ///< More lines under `plugins`.
  std::string grid{};                   ///< Rows of a map, separated by \\n.
  std::string tick = "10ms";
  std::uint32_t threads = 1;
};

class Field : public tumult::testing::Stage {
 public:
  explicit Field(const Plan& plan = {}) : Stage(options_for(plan)) {}

  /// One who is no sight, and faces along x.
  Id guard(const Vec3& at = {}, const std::string& more = "") const {
    return spawn("agents", join(R"({"facing":[1,0],"position":)", json_of(at), more.empty() ? "" : ",", more, "}"));
  }
  Id thief(const Vec3& at) const { return guard(at, R"("thief":true)"); }
  void move(Id agent, const Vec3& to) const { set("agents", "position", agent, to); }
  void remove(Id agent) const {
    call("world.remove", join(R"({"table":"agents","ids":[)", Json().value(agent).text(), "]}"));
  }
  void emit(const std::string& stimulus, const Vec3& at, const std::string& more = "") const {
    call("senses.emit",
         join(R"({"stimulus":")", stimulus, R"(","at":)", json_of(at), more.empty() ? "" : ",", more, "}"));
  }

  std::vector<Value> notices(Id agent) {
    std::vector<Value> all = records("senses.notice");
    std::erase_if(all, [&](Value record) { return record["agent"].id() != agent; });
    return all;
  }
  /// What `sees`, `knows` or another of the columns below gave at the end of the last tick.
  float asked(const std::string& column, Id agent) const { return get<float>("agents", column, agent); }

 private:
  static Options options_for(const Plan& plan) {
    Options options{.text = join("tick: ", plan.tick, R"(
plugins:
  tables:
    tables:
      agents: {columns: {thief: false, tiredness: 0, sees: 0, knows: 0, shots: 0, believed: vec3, age: 0}}
    rules:
      ask:
        table: agents
        do: >
          sees = sees('Thief'); knows = knows('Thief'); shots = knows('Shot');
          believed = last_known('Thief'); age = seconds_since('Thief')
  senses:
    every: 10ms
    reaction_time: 0s
    sleepiness: tiredness
    sights:
      Thief: {if: thief, remembered: 2s}
    stimuli:
      Shot: {heard: 500, seen: 1000, glows: true}
      Bang: {heard: 500}
      Shout: {heard: 100}
      Wave: {seen: 40}
)",
                                 plan.plugins, plan.grid.empty() ? "" : join("\n  map: {grid: \"", plan.grid, "\"}")),
                    .threads = plan.threads};
    if (plan.grid.empty()) options.settings.emplace_back("plugins.senses.geometry=open");
    for (const std::string& setting : plan.settings) {
      options.settings.push_back(setting.starts_with("plugins.") ? setting : "plugins.senses." + setting);
    }
    return options;
  }
};

inline Vec3 position_in(Value list) { return {list.at(0).real(), list.at(1).real(), list.at(2).real()}; }

}  // namespace senses_test
