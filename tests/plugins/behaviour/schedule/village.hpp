// A world with a schedule, and short ways to ask it things.
#pragma once

#include <gmock/gmock.h>

#include <tumult/testing.hpp>
#include <tumult/unstable/dates.hpp>

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using tumult::Document;
using tumult::Id;
using tumult::join;
using tumult::Symbol;
using tumult::Value;
using tumult::Vec3;
using tumult::testing::errors_of;
using tumult::testing::refusal;
using Names = std::vector<std::string>;

/// `schedule` is the inside of its settings, and `others` are more plugins. It is Tuesday noon, and a tick is a minute
/// of the calendar unless `rate` says otherwise.
inline std::string village_text(const std::string& schedule, const std::string& others = "", int rate = 60) {
  return join("{tick: 1s, plugins: {calendar: {start: 2022-05-03 12:00, rate: ", std::to_string(rate), "}, schedule: {",
              schedule, "}, ", others, "}}");
}

inline std::string moment_text(tumult::calendar::Moment moment) { return tumult::calendar::moment_text({}, moment); }

inline Names names_in(Value list) {
  Names names;
  for (const Value name : list) names.emplace_back(name.text());
  return names;
}

/// JSON from a text with single quotes, which is easier to write in C++.
inline std::string json(std::string text) {
  std::replace(text.begin(), text.end(), '\'', '"');
  return "{" + text + "}";
}

class Village : public tumult::testing::Stage {
 public:
  explicit Village(const std::string& schedule, const std::string& others = "", int rate = 60)
      : Stage(village_text(schedule, others, rate)) {}
  explicit Village(tumult::Options options) : Stage(std::move(options)) {}

  Document ask(const std::string& method, const std::string& params = "") const { return call(method, json(params)); }
  std::string refused(const std::string& method, const std::string& params) const {
    return refusal([&] { ask(method, params); });
  }

  Names who(const std::string& scene, const std::string& at = "") const {
    return names_in(ask("schedule.who", join("'scene': '", scene, "'", when(at))));
  }
  Names table_of(const std::string& scene) const {
    return names_in(ask("schedule.table", join("'scene': '", scene, "'")));
  }
  Document where(const std::string& person, const std::string& at = "") const {
    return ask("schedule.where", join("'person': '", person, "'", when(at)));
  }
  std::string scene_of(const std::string& person, const std::string& at = "") const {
    return std::string(where(person, at)["scene"].text());
  }
  Names loaded() const { return names_in(ask("schedule.loaded")["scenes"]); }
  Id agent_of(const std::string& person) const { return where(person)["agent"].id(); }
  std::string cell(const std::string& name, Id agent) const {
    return std::string(text(get<Symbol>("agents", name, agent)));
  }

  void enter(const std::string& scene) const { ask("schedule.enter", join("'scene': '", scene, "'")); }
  void skip(const std::string& length) const { ask("calendar.skip", join("'for': '", length, "'")); }
  tumult::calendar::Moment now() const { return get<std::int64_t>("calendar", "now"); }
  /// Steps until the clock next shows a time.
  void wait_until(const std::string& time) const {
    for (const auto then = tumult::calendar::moment_named({}, time, now()); now() < then;) step();
  }

  /// Arrivals and departures so far, as "14:00 Bob -Tavern".
  Names passages() {
    Names told;
    for (const Value record : records("schedule.")) {
      if (!record["person"]) continue;
      told.push_back(join(record["at"].text().substr(11), " ", record["person"].text(),
                          record["topic"].text() == "schedule.arrive" ? " +" : " -", record["scene"].text()));
    }
    return told;
  }

 private:
  static std::string when(const std::string& at) { return at.empty() ? "" : join(", 'at': '", at, "'"); }
};
