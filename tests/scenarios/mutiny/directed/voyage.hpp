// The directed voyage, with its director and captain stood down so that a test can take their place.
#pragma once

#include <gmock/gmock.h>

#include <tumult/testing.hpp>

namespace directed {

using tumult::Id;
using tumult::join;
using tumult::Row;
using Settings = std::vector<std::string>;

class Voyage : public tumult::testing::Stage {
 public:
  explicit Voyage(Settings settings = {}) : Stage(stood_down(std::move(settings))) {}

  /// Leaves port, and gives the prisoners time to spread through the ship.
  void put_to_sea() const {
    call("ship.sail");
    advance(30);
  }
  void force(const std::string& event) const { call("director.force", join(R"({"event": ")", event, R"("})")); }
  double tally(const std::string& name) const { return get<double>("tally", name); }
  double measured(const std::string& metric) {
    return records("director.measurement").back()["measured"][metric].number();
  }
  std::string word(Id who, const std::string& column) const {
    return std::string(text(get<tumult::Symbol>("agents", column, who)));
  }

  std::vector<Id> everyone(const std::string& archetype = "") const {
    std::vector<Id> found;
    const tumult::Table agents = table("agents");
    for (Row row = 0; row < agents.rows(); ++row) {
      if (archetype.empty() || word(agents.id(row), "archetype") == archetype) found.push_back(agents.id(row));
    }
    return found;
  }
  template <class T>
  void give(const std::string& archetype, const std::string& column, const T& value) const {
    for (const Id who : everyone(archetype)) set("agents", column, who, value);
  }

 private:
  static tumult::Options stood_down(Settings settings) {
    settings.insert(settings.begin(), {"plugins.director.first_decision=1h", "plugins.packages.players=null"});
    return {.scenario = "mutiny/directed", .settings = std::move(settings)};
  }
};

}  // namespace directed
