// Pauses a paced host once: after the tick in which a query first answers true, or a chosen record is published.
#pragma once

#include <tumult/link.h>

#include <optional>
#include <utility>

#include "commands/dispatch.hpp"

namespace tumult::kernel {

class PauseTrigger {
 public:
  PauseTrigger(World& world, tumult_pace& pace)
      : world_(world),
        pace_(pace),
        listener_(
            world.records,
            [this](std::string_view topic) { return wanted_["topic"] && topic.starts_with(wanted_["topic"].text()); },
            [this](const TopicStore& topic, std::string_view json) { hear(topic.name, json); }) {}

  /// Takes the parameters of `time.pause_when`. Throws, and keeps the earlier ones, if the query is refused.
  void set(Value params) {
    if (params["query"] && find_command(world_, params["query"].text()).changes_state) {
      throw Error(join(backquoted(params["query"].text()), " changes the world, so it cannot be a condition"));
    }
    if (params["query"]) holds(params);
    want(params);
  }

  /// Waits for what that of an earlier world did. A query that this world refuses will pause it, with the reason.
  void take_over(const PauseTrigger& older) {
    want(older.wanted_);
    cause_ = older.cause_;
  }

  void after_tick() {
    try {
      if (wanted_["query"] && holds(wanted_)) pause(std::string(wanted_["label"].text()));
    } catch (const Error& error) {
      pause(error.what());
    }
    if (std::exchange(spent_, false)) world_.records.refresh();
  }

  void resumed() { cause_.clear(); }

  void write_status(Json& out) const {
    out.field("pause_when", wanted_["label"]);
    cause_.empty() ? out.field("paused_by", nullptr) : out.field("paused_by", cause_);
  }

 private:
  void want(Value params) {
    wanted_ = {};
    arena_.emplace();
    if (params["query"] || params["topic"]) wanted_ = read_json(*arena_, Json().value(params).text());
    world_.records.refresh();
  }

  bool holds(Value wanted) const {
    Arena arena;
    return read_json(arena, run_command(world_, wanted["query"].text(), wanted["with"])).flag();
  }

  void hear(std::string_view topic, std::string_view json) {
    const std::string escaped = Json().value(wanted_["contains"].text()).text();
    if (!wanted_ || json.find(escaped.substr(1, escaped.size() - 2)) == json.npos) return;
    Arena arena;
    const std::string_view text = read_json(arena, json)["text"].text();
    pause(std::string(text.empty() ? topic : text));
  }

  void pause(std::string cause) {
    pace_.paused = 1;
    cause_ = std::move(cause);
    wanted_ = {};
    spent_ = true;
  }

  World& world_;
  tumult_pace& pace_;
  std::optional<Arena> arena_;
  Value wanted_;
  std::string cause_;
  bool spent_ = false;  // Records are told that they are no longer wanted only once they have all been delivered.
  Records::Listener listener_;
};

}  // namespace tumult::kernel
