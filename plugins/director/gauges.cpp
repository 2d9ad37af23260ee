// Gathers metrics from plugins and settings, and measures them.
#include "gauges.hpp"

#include <algorithm>
#include <map>

namespace tumult::director {
namespace {

constexpr std::size_t most_metrics = 256;

/// A game is taken to have stopped reporting after this many of its longest silences, and no sooner than this.
constexpr Tick silences_until_stale = 5;
constexpr double least_seconds_until_stale = 300;

std::span<const tumult_chaos> chaos_of(const Provider<tumult_metric>& provider) {
  std::uint32_t count = 0;
  const tumult_chaos* first = provider.functions->chaos(provider.self, &count);
  return {first, count};
}

}  // namespace

Gauges::Gauges(const Setup& setup, const Settings& settings, const Roster& roster)
    : settings_(settings),
      roster_(roster),
      table_(setup.spawns(setup.table("director_readings", "What each director keeps of a reported metric or a meter",
                                      {.flags = TUMULT_GUARDED, .owner = "directors"}))),
      readings_(setup.write<Id>("director_readings", "owner"),
                setup.column<Symbol>(table_, "metric", "Which", {.guarded = true})),
      held_(setup.column<double>(table_, "held", "The game's report; for a meter, their sum", {.guarded = true})),
      reports_(setup.column<std::uint32_t>(table_, "reports", "0, 1, or 2 for more in this round", {.guarded = true})),
      reported_(setup.column<Tick>(table_, "reported", "The tick of the latest", {.guarded = true})),
      silence_(setup.column<Tick>(table_, "silence", "The most ticks between two, lately", {.guarded = true})),
      taken_(setup.column<Tick>(table_, "taken", "The tick when a new report was last measured", {.guarded = true})),
      waiting_(setup.column<bool>(table_, "waiting", "Whether there is a new report", {.guarded = true})),
      falls_from_(setup.column<Tick>(table_, "falls_from", "The tick from which a meter falls", {.guarded = true})) {
  static constexpr tumult_director functions{sizeof(tumult_director), [](void* self, std::uint32_t* count) {
                                               const auto& listed = static_cast<Gauges*>(self)->listed_;
                                               *count = static_cast<std::uint32_t>(listed.size());
                                               return listed.data();
                                             }};
  setup.provide(TUMULT_DIRECTOR_ID, "director", &functions, this);
}

void Gauges::gather(const Setup& setup) {
  std::map<std::string_view, Gauge> by_name;
  const auto providers = setup.providers<tumult_metric>(TUMULT_METRIC_ID);
  for (const auto& provider : providers) {
    setup.inherit(provider.scope);
    for (const tumult_chaos& chaos : chaos_of(provider)) {
      const auto [entry, is_new] = by_name.try_emplace(chaos.name, Gauge{chaos});
      entry->second.from_plugin = true;
      entry->second.low += is_new ? 0 : chaos.low;
      entry->second.high += is_new ? 0 : chaos.high;
    }
  }
  for (const Value given : settings_.metrics) {
    by_name.try_emplace(given.key(),
                        Gauge{{given.key().data(), 1, -math::infinity, math::infinity, given.key_place()}});
  }
  for (const auto& [name, gauge] : by_name) {
    if (gauges_.size() == most_metrics) {
      return setup.error(gauge.place, join("there may be at most ", std::to_string(most_metrics), " metrics"));
    }
    gauges_.push_back(gauge);
    listed_.push_back(gauge);
  }
  for (const auto& provider : providers) {
    Source& source = sources_.emplace_back(Source{provider, {}});
    for (const tumult_chaos& chaos : chaos_of(provider)) source.metrics.push_back(*find_metric(setup, chaos.name, {}));
  }
  for (Gauge& gauge : gauges_) {
    gauge.key = setup.intern(gauge.name);
    if (const Value given = settings_.metrics[gauge.name]) apply(setup, gauge, given);
    if (*gauge.name == '\0' || roster_.table.find(gauge.name) != nullptr) {
      setup.error(gauge.place,
                  join("a metric may not be called `", gauge.name, "`, as a director has a column of that name"));
    } else {
      gauge.column = roster_.column<double>(gauge.name, "Its latest measurement of this metric");
    }
  }
  for (Gauge& gauge : gauges_) {
    if (!gauge.is_sum() || settings_.metrics[gauge.name]["range"]) continue;
    gauge.low = gauge.high = 0;
    for (const std::uint32_t part : gauge.parts) {
      gauge.low += gauges_[part].low;
      gauge.high += gauges_[part].high;
    }
  }
  listed_.assign(gauges_.begin(), gauges_.end());
}

void Gauges::apply(const Setup& setup, Gauge& gauge, Value given) const {
  const auto refuse = [&](Place place, std::string_view why) {
    setup.error(place, join("the metric `", gauge.name, "` ", why));
  };
  gauge.from_host = static_cast<bool>(given["from"]);
  if (given["scale"]) gauge.scale = given["scale"].number();
  if (given["limit"]) gauge.limit = given["limit"].number();
  read_range(setup, given["range"], gauge.low, gauge.high);
  for (const Value part : given["sum"]) {
    if (settings_.metrics[part.text()]["sum"]) {
      refuse(part.place(), "is a sum, so its parts may not be sums");
    } else if (const auto found = find_metric(setup, part.text(), part.place())) {
      gauge.parts.push_back(*found);
    }
  }
  const int sources = (gauge.from_host ? 1 : 0) + (gauge.from_plugin ? 1 : 0) + (given["sum"].size() > 0 ? 1 : 0);
  if (sources == 0)
    refuse(given.key_place(), "is measured by nobody: load its plugin, or give it `from: host` or a `sum`");
  if (sources > 1) refuse(given.key_place(), "may have only one of a plugin, `from: host` and a `sum`");
  if (const Value meter = given["meter"]) {
    gauge.hold = setup.to_ticks(meter["hold"].number());
    gauge.decay = setup.to_ticks(meter["decay"].number());
    if (gauge.is_sum() || !std::isfinite(gauge.high - gauge.low)) {
      refuse(meter.place(), "is a meter, so it needs `range: [low, high]` and may not be a sum");
    }
  }
  if (gauge.limit <= gauge.low || (given["limit"] && gauge.limit >= gauge.high)) {
    setup.warn(given["limit"].place(), join("this limit is out of the range of `", gauge.name, "`"));
  }
}

void Gauges::compile(const Setup& setup) {
  players_ = Expressions(setup).number(settings_.players, {.table = roster_.table});
}

void Gauges::add_up(std::span<double> amounts) const {
  for (std::uint32_t metric = 0; metric < size(); ++metric) {
    if (gauges_[metric].is_sum()) amounts[metric] = 0;
    for (const std::uint32_t part : gauges_[metric].parts) amounts[metric] += amounts[part];
  }
}

Row Gauges::reading(Row director, std::uint32_t metric) {
  return readings_.find(roster_.table.id(director), gauges_[metric].key);
}

void Gauges::report(const Call& call, Row director, std::uint32_t metric, double amount) {
  const Row row = readings_.obtain(call, roster_.table.id(director), gauges_[metric].key);
  held_[row] = gauges_[metric].decay > 0 ? held_[row] + amount : amount;
  if (reports_[row] == 0) {
    reports_[row] = 1;
  } else if (call.tick() > reported_[row]) {
    // An outage is slowly forgotten, so that it does not hide the next.
    silence_[row] = std::max(silence_[row] - silence_[row] / 8, call.tick() - reported_[row]);
    reports_[row] = 2;
  }
  reported_[row] = call.tick();
  waiting_[row] = true;
}

void Gauges::measure(const Call& call, Row director) {
  if (players_) roster_.players[director] = std::max(0.0, players_.value(call, Batch::of(director)));
  totals_.assign(size(), 0);
  for (const auto& [provider, metrics] : sources_) {
    amounts_.assign(metrics.size(), 0);
    const auto id = static_cast<tumult_id>(roster_.table.id(director));
    require(provider.functions->measure(provider.self, call.raw(), id, amounts_.data()));
    for (std::size_t each = 0; each < metrics.size(); ++each) {
      if (!std::isfinite(amounts_[each])) {
        throw Error(join("`", provider.name, "` measured `", gauges_[metrics[each]].name, "` as no finite number"));
      }
      totals_[metrics[each]] += bounded_chaos(amounts_[each], {}, gauges_[metrics[each]].name);
    }
  }
  for (std::uint32_t metric = 0; metric < size(); ++metric) {
    const Gauge& gauge = gauges_[metric];
    if (const Row row = gauge.from_host ? reading(director, metric) : no_row; row != no_row) {
      totals_[metric] = gauge.decay > 0 ? std::exchange(held_[row], 0) : held_[row];
      if (std::exchange(waiting_[row], false)) taken_[row] = call.tick();
    }
    if (gauge.decay == 0) continue;
    move_meter(call, director, metric, totals_[metric]);
    totals_[metric] = gauge.column[director];
  }
  add_up(totals_);
  for (std::uint32_t metric = 0; metric < size(); ++metric) gauges_[metric].column[director] = totals_[metric];
}

void Gauges::move_meter(const Call& call, Row director, std::uint32_t metric, double rise) {
  const Gauge& gauge = gauges_[metric];
  const Row row = readings_.obtain(call, roster_.table.id(director), gauge.key);
  const Tick falling = std::max<Tick>(0, call.tick() - falls_from_[row]);
  const double fall = (gauge.high - gauge.low) * static_cast<double>(falling) / static_cast<double>(gauge.decay);
  gauge.column[director] = std::clamp(std::max(gauge.column[director] - fall, gauge.low) + rise, gauge.low, gauge.high);
  falls_from_[row] = rise > 0 ? call.tick() + gauge.hold : std::max(falls_from_[row], call.tick());
}

void Gauges::restart(const Call& call, Row director) {
  for (std::uint32_t metric = 0; metric < size(); ++metric) {
    gauges_[metric].column[director] = 0;
    if (const Row row = reading(director, metric); row != no_row) call.remove(table_, table_.id(row));
  }
}

void Gauges::latest(Row director, std::vector<double>& measured) const {
  measured.clear();
  for (const Gauge& gauge : gauges_) measured.push_back(gauge.column.read()[director]);
}

bool Gauges::fresh(const Call& call, Row director, std::uint32_t metric) {
  if (!gauges_[metric].from_host || gauges_[metric].decay > 0) return true;
  const Row row = reading(director, metric);
  return row != no_row && taken_.read()[row] == call.tick();
}

Tick Gauges::patience(const Call& call, Row reading) const {
  const Value setting = settings_.stale_after;
  if (setting.is_number()) return call.to_ticks(setting.number());
  if (setting.text() == "never" || reports_.read()[reading] < 2) return INT64_MAX;
  return std::max(silences_until_stale * silence_.read()[reading], call.to_ticks(least_seconds_until_stale));
}

void Gauges::list_stale(const Call& call, Row director, std::vector<std::uint32_t>& stale) {
  bool heard = false;
  for (std::uint32_t metric = 0; metric < size(); ++metric) {
    const Row row = gauges_[metric].from_host ? reading(director, metric) : no_row;
    heard = heard || (row != no_row && reports_.read()[row] > 0);
  }
  stale.clear();
  for (std::uint32_t metric = 0; metric < size(); ++metric) {
    if (!gauges_[metric].from_host || gauges_[metric].decay > 0) continue;
    const Row row = reading(director, metric);
    if (!heard || (row != no_row && call.tick() - reported_.read()[row] > patience(call, row))) stale.push_back(metric);
  }
}

}  // namespace tumult::director
