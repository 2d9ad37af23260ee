// Calibration from recordings. A real game cannot be forked, so the director's own learner is shown its history in a
// world that holds nothing but the metrics and the events, with one tick for each measurement.
#include <fmt/core.h>

#include <set>
#include <tumult/recording.hpp>
#include <utility>

#include "common/terminal.hpp"
#include "tuning/calibration.hpp"

namespace tumult::tools {
namespace {

std::string duration_text(Value seconds) { return std::to_string(std::llround(seconds.number() * 1e6)) + "us"; }

void write_hosted_metric(Json& json, Value metric) {
  json.field("from", "host").field("scale", metric["scale"]);
  const Value range = metric["range"];
  if (!range.at(0)) return;
  json.array("range", [&] {
    for (const Value end : range) {
      if (end) json.value(end);
    }
  });
}

void write_bare_events(Json& json, Value events) {
  for (const Value event : events) {
    json.object(event.key(), [&] {
      json.field("chaos", event["declared"]);
      json.field("duration", event["duration"] ? duration_text(event["duration"]) : "open");
    });
  }
}

std::string learning_scenario(Value known) {
  Json json;
  const auto director = [&] {
    json.field("every", duration_text(known["every"])).field("lookahead", duration_text(known["lookahead"]));
    json.object("metrics", [&] {
      for (const Value metric : known["metrics"]) {
        if (!metric["sum"].flag()) json.object(metric.key(), [&] { write_hosted_metric(json, metric); });
      }
    });
  };
  json.object([&] {
    json.field("tick", duration_text(known["every"])).object("plugins", [&] {
      json.object("director", director).object("events", [&] { write_bare_events(json, known["events"]); });
    });
  });
  return json.text();
}

class OfflineLearner {
 public:
  explicit OfflineLearner(const CalibrationTarget& target)
      : target_(target), world_({.text = learning_scenario(target.known)}) {
    world_.call("director.suspend");
  }

  void study(const std::string& recording) {
    begin_round();
    std::size_t measurements = 0;
    for_each_record(recording, [&](const std::string&, Value record, Place) {
      const std::string_view topic = record["topic"].text();
      if (topic == "recording.load") begin_round();
      if (record["director"].text() != target_.director) return;
      if (topic == "director.round") {
        if (record["stand_in"].flag())
          throw Error(join(recording, " is of a stand-in world, which has nothing to teach"));
        begin_round();
      } else if (topic == "director.measurement") {
        ++measurements;
        measure(record);
      } else if (topic == "event.start" || topic == "event.noted") {
        start(record);
      } else if (topic == "event.cancel") {
        cancel(record);
      }
    });
    if (measurements == 0)
      throw Error(join(recording, " holds no measurement by the director ", backquoted(target_.director)));
  }

  Document lessons() {
    finish_tick();
    return world_.call("director.learned");
  }

 private:
  /// A tick is run only when the next begins, so that the events after a measurement count from that measurement.
  void finish_tick() {
    if (std::exchange(measured_, false)) world_.step();
  }

  void begin_round() {
    finish_tick();
    world_.call("director.new_round");
    world_.call("director.suspend");
    occurrences_.clear();
    last_time_ = missing;
    odd_waits_ = 0;
  }

  void measure(Value record) {
    finish_tick();
    const double waited = record["time"].number() - std::exchange(last_time_, record["time"].number());
    const double every = target_.known["every"].number();
    // One wait in a round may be cut short by `first_decision`.
    if (std::abs(waited - every) > 0.01 * every && ++odd_waits_ > 1) {
      throw Error(fmt::format("the recording measures every {} s, and the scenario every {} s; make them agree", waited,
                              every));
    }
    Json params;
    params.object([&] {
      params.field("players", record["players"]).object("chaos", [&] {
        for (const Value reading : record["measured"]) {
          const Value metric = target_.known["metrics"][reading.key()];
          if (reading && metric && !metric["sum"].flag() && record["stale"].size() == 0)
            params.field(reading.key(), reading);
        }
      });
    });
    world_.call("director.measure", params.text());
    measured_ = true;
  }

  void start(Value record) {
    const std::string_view event = record["event"].text();
    if (!target_.known["events"][event]) {
      if (unknown_events_.emplace(event).second)
        print_error(join("passing over ", backquoted(event), ", which the scenario does not have"));
      return;
    }
    Json params;
    params.object([&] { params.field("event", record["event"]).field("size", record["size"]); });
    occurrences_[record["id"].id()] = world_.call("event.started", params.text())["id"].id();
  }

  void cancel(Value record) {
    const auto found = occurrences_.extract(record["id"].id());
    if (!found) return;
    Json params;
    world_.call("event.failed", params.object([&] { params.field("id", found.mapped()); }).text());
  }

  const CalibrationTarget& target_;
  World world_;
  bool measured_ = false;
  double last_time_ = missing;
  int odd_waits_ = 0;
  std::set<std::string> unknown_events_;
  std::map<Id, Id> occurrences_;  ///< From the recording's ids to this world's.
};

}  // namespace

Calibration calibrate_from_recordings(const CalibrationTarget& target, const std::vector<std::string>& recordings) {
  OfflineLearner learner(target);
  for (const std::string& recording : recordings) learner.study(recording);
  const Document lessons = learner.lessons();
  Calibration calibration{.learned = Json().value(lessons["content"]["plugins"]["director"]["learned"]).text()};
  for (const Value event : lessons["events"]) {
    MeasuredEffects& effects = calibration.events[std::string(event.key())];
    effects.occurrences = static_cast<std::size_t>(event["watched"].integer());
    for (const Value amount : event["chaos"]) effects.chaos.emplace(amount.key(), EffectEstimate{amount.number()});
  }
  return calibration;
}

}  // namespace tumult::tools
