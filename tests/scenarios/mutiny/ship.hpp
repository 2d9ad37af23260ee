// An empty ship on which to stage one rule at a time.
#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <tumult/testing.hpp>

namespace mutiny {

using ::testing::HasSubstr;
using tumult::Id;
using tumult::join;
using tumult::Vec3;
using tumult::testing::refusal;

inline constexpr Vec3 quarters{6.5F, 2.5F, 0};
inline constexpr Vec3 canteen{27.5F, 10.5F, 0};
inline constexpr Vec3 smoking_rail{36.5F, 2.5F, 0};
/// In the corridor, which runs from x = 1 to 32.
constexpr Vec3 corridor(float x) { return {x + 0.5F, 6.5F, 0}; }

inline std::string global(const std::string& setting) { return "plugins.tables.globals." + setting; }

class Ship : public tumult::testing::Stage {
 public:
  explicit Ship(const std::vector<std::string>& settings = {}) : Stage(emptied(settings)) {}

  /// Someone with no needs at all. `values` are more members of a JSON object, each after a comma.
  Id add(const std::string& archetype, const Vec3& at, const std::string& values = "") const {
    const Id id = call("world.spawn", join(R"({"archetype": ")", archetype, R"(", "values": {"position": )",
                                           tumult::Json().list(at).text(), values, "}}"))["ids"]
                      .at(0)
                      .id();
    for (const char* need : {"hunger", "tiredness", "bladder", "filth", "boredom"}) {
      if (values.find(need) == std::string::npos) set("agents", need, id, 0.0F);
    }
    return id;
  }
  /// The same, with no tree, so that it stays as it is put.
  Id pose(const std::string& archetype, const Vec3& at, const std::string& values = "") const {
    return add(archetype, at, R"(, "tree": "")" + values);
  }

  bool is(Id who, const std::string& what) const { return get<bool>("agents", what, who); }
  float need(Id who, const std::string& name) const { return get<float>("agents", name, who); }
  std::string word(Id who, const std::string& column) const {
    return std::string(text(get<tumult::Symbol>("agents", column, who)));
  }
  Vec3 position(Id who) const { return get<Vec3>("agents", "position", who); }
  bool aboard(Id who) const { return table("agents").row(who) != tumult::no_row; }
  double stock(const std::string& name) const { return get<double>("stores", name); }
  double money() const { return get<double>("ship", "money"); }
  void make(Id who, const std::string& what) const { set("agents", what, who, true); }
  void nightfall() const { call("calendar.skip", R"({"to": "dusk"})"); }

  /// The labels of the running nodes, from the root down.
  std::string doing(Id who) const {
    const tumult::Document panel = call("trees.inspect", join("{\"id\": ", tumult::Json().value(who).text(), "}"));
    std::string branch;
    for (const tumult::Value line : panel["tree"]) {
      if (line["state"]) branch += join("/", line["label"].text());
    }
    return branch;
  }
  bool does(Id who, const std::string& label) const { return doing(who).find("/" + label) != std::string::npos; }

  /// Whether it comes to hold within some seconds.
  template <class Holds>
  bool within(double seconds, Holds holds) const {
    return step_until(holds, static_cast<tumult::Tick>(2 * seconds));
  }
  /// Whether someone starts to use a kind of spot within some seconds.
  bool comes_to_use(Id who, const std::string& kind, double seconds = 30) const {
    return within(seconds, [&] { return word(who, "using") == kind; });
  }
  /// For how many more seconds it holds, up to two minutes.
  template <class Holds>
  double lasts(Holds holds) const {
    const double start = time();
    within(120, [&] { return !holds(); });
    return time() - start;
  }

 private:
  static tumult::Options emptied(const std::vector<std::string>& settings) {
    tumult::Options options{.scenario = "mutiny/play"};
    for (const char* name :
         {"voyage.guards", "voyage.assistants", "voyage.prisoners", "voyage.quota", "temper.protest", "temper.sneak"}) {
      options.settings.push_back(global(name) + "=0");
    }
    options.settings.push_back(global("stores.food=1000"));
    options.settings.insert(options.settings.end(), settings.begin(), settings.end());
    return options;
  }
};

}  // namespace mutiny
