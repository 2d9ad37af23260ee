// The director's metrics and its table, for the plugins that name them.
#pragma once

#include <tumult/unstable/director.h>
#include <tumult/unstable/events.h>

#include <algorithm>
#include <optional>
#include <tumult/random.hpp>
#include <tumult/setup.hpp>
#include <tumult/unstable/game_clock.hpp>

namespace tumult {

/// Whether an amount is small enough that scores made of its square cannot overflow.
inline bool is_bounded(double amount) { return amount >= -1e39 && amount <= 1e39; }

/// Every metric, by number. From connect on.
inline std::span<const tumult_chaos> director_metrics(const Setup& setup) {
  const auto directors = setup.providers<tumult_director>(TUMULT_DIRECTOR_ID);
  if (directors.empty()) return {};
  std::uint32_t count = 0;
  const tumult_chaos* first = directors.front().functions->metrics(directors.front().self, &count);
  return {first, count};
}

/// The number of the metric of that name, or an error at `place`. From connect on.
inline std::optional<std::uint32_t> find_metric(const Setup& setup, std::string_view name, Place place) {
  const auto metrics = director_metrics(setup);
  for (std::uint32_t index = 0; index < metrics.size(); ++index) {
    if (name == metrics[index].name) return index;
  }
  const char* const what =
      "metric (the game's own need `from: host` under `director.metrics`, even if its plugin has them)";
  setup.unknown(place, what, name, metrics, &tumult_chaos::name);
  return std::nullopt;
}

/// One of the director's metrics.
class Metric {
 public:
  explicit Metric(std::uint32_t index) : index_(index) {}
  /// Declares a setting that names a metric. For use while declaring.
  Metric(const Setup& setup, const char* setting, const char* fallback, const char* help) {
    const Value name = setup.setting({setting, "text", help, fallback});
    const Place place = name.place().file != nullptr ? name.place() : setup.config().place();
    auto& found = setup.keep<std::uint32_t>(0U);
    setup.on_connect([&found, name, place](Setup& own) { found = find_metric(own, name.text(), place).value_or(0); });
    found_ = &found;
  }

  std::uint32_t index() const { return found_ != nullptr ? *found_ : index_; }

 private:
  std::uint32_t index_ = 0;
  const std::uint32_t* found_ = nullptr;
};

/// The table of directors, and the columns of it that other plugins may read. Beside these, content may read
/// `round_time`, `story`, `beat`, `beat_events` and, under each metric's name, its latest measurement.
struct Directors {
  explicit Directors(const Setup& setup)
      : table(setup.rows_of("directors")),
        name(setup.read<Symbol>("directors", "name")),
        mode(setup.read<Symbol>("directors", "mode")),
        players(setup.read<double>("directors", "players")),
        round_began(setup.read<Tick>("directors", "round_began")),
        suspended_until(setup.read<Tick>("directors", "suspended_until")),
        skipped(setup.read<Tick>("directors", "director.skipped")),
        slice(setup.read<Tick>("directors", "director.slice")),
        pace(setup.read<Tick>("directors", "director.pace")) {}

  static Field parameter() {
    return {"director", "row of directors", "A director's name or id; by default the first", optional};
  }
  static Field field() { return {"director", "text", "The director's name"}; }
  /// The director that a command's `parameter` names.
  static Row addressed(Table table, Value params) {
    return params["director"] ? table.row(params["director"].id()) : 0;
  }
  /// Defines a private table whose rows belong to directors, and gives its column `owner`.
  static Write<Id> child_table(const Setup& setup, const char* name, const char* help) {
    const Table child = setup.spawns(setup.table(name, help, {.flags = TUMULT_PRIVATE, .owner = "directors"}));
    return setup.write<Id>(std::string(child.name()), "owner");
  }

  Table table;
  Read<Symbol> name;
  Read<Symbol> mode;  ///< The plugin `story` also writes it.
  Read<double> players;
  Read<Tick> round_began;
  Read<Tick> suspended_until;
  Read<Tick> skipped;  ///< The ticks that the calendar has skipped in its round.
  Read<Tick> slice;    ///< What the latest slice of a skip added to that, for listeners after "director".
  Read<Tick> pace;     ///< The usual time between two of its events.
};

/// In a restore hook: whether the save lacks a column.
inline bool is_new(const Call& call, const tumult_column* column) {
  const std::span lacking(call.load().new_columns, call.load().new_column_count);
  return std::find(lacking.begin(), lacking.end(), column) != lacking.end();
}

/// A setting of the type `Interval::type`: one duration, or the least and the most of one that is drawn. A setting of
/// the type `Interval::open_type` may also be `open`.
struct Interval {
  static constexpr const char* type = "duration 0.. or list of duration 0..";
  static constexpr const char* open_type = "duration 0.. or one of open or list of duration 0..";

  Tick least = 0;
  Tick most = 0;
  bool game_time = false;  ///< Whether it passes when the calendar is skipped.

  Interval() = default;
  Interval(const Context& context, Value given) {
    least = context.to_ticks((given.is_list() ? given.at(0) : given).number());
    game_time = on_calendar(given.is_list() ? given.at(0) : given);
    if (given.is_list() && on_calendar(given.at(1)) != game_time && least > 0) {
      context.error(given.place(), "both ends of a range must be in game time, or neither");
    }
    game_time = game_time || on_calendar(given.at(1));
    if (given.text() == "open") least = TUMULT_NEVER;
    most = given.is_list() ? context.to_ticks(given.at(1).number()) : least;
    if (given.is_list() && (given.size() != 2 || most < least)) {
      context.error(given.place(), join(backquoted(given.key()), " needs one duration, or [least, most]"));
    }
  }

  Tick mean() const { return (least + most) / 2; }
  /// The end of what `began` and was due to end at `ends`, now that a patch may have changed how long it lasts.
  Tick fitted_end(Tick began, Tick ends) const {
    return std::min<Tick>(began + std::clamp(ends - began, least, most), TUMULT_NEVER);
  }
  /// The length on which `luck`, in [0, 1), falls.
  Tick at(double luck) const { return least + static_cast<Tick>(luck * static_cast<double>(most - least + 1)); }
};

/// A setting of the type "list of number" that gives a metric's least and greatest value.
inline void read_range(const Context& context, Value range, double& low, double& high) {
  if (!range) return;
  if (range.size() == 0 || range.size() > 2 || (range.size() == 2 && range.at(1).number() <= range.at(0).number())) {
    return context.error(range.place(), "`range` needs [low, high] with low below high, or just [low]");
  }
  low = range.at(0).number();
  high = range.size() == 2 ? range.at(1).number() : math::infinity;
}

/// The index on which `luck`, in [0, 1), falls when each has its weight's share. None if all weights are zero.
inline std::optional<std::size_t> pick_weighted(std::span<const double> weights, double luck) {
  double left = 0;
  for (const double weight : weights) left += weight;
  left *= luck;
  std::optional<std::size_t> picked;
  for (std::size_t index = 0; index < weights.size() && left >= 0; ++index) {
    if (weights[index] > 0) picked = index;
    left -= weights[index];
  }
  return picked;
}

}  // namespace tumult
