// Gathers metrics from plugins and settings, and measures them.
#include "metrics.hpp"

#include <algorithm>
#include <map>
#include <tumult/unstable/blame.hpp>
#include <tumult/unstable/complete_providers.hpp>
#include <tumult/unstable/game_answers.hpp>

#include "game_metrics.hpp"

namespace tumult::director {
namespace {

constexpr std::size_t most_metrics = 256;
constexpr double least_scale = 1e-9;

/// A game is taken to have stopped reporting after this many of its longest silences, and no sooner than this.
constexpr Tick silences_until_stale = 5;
constexpr double least_seconds_until_stale = 300;

std::span<const tumult_chaos> chaos_of(const Provider<tumult_metric>& provider) {
  std::uint32_t count = 0;
  const tumult_chaos* first = provider.functions->chaos(provider.self, &count);
  if (first == nullptr && count > 0)
    throw Error(join("the metric ", backquoted(provider.name), " has a `chaos` that gives a count and no list"));
  return {first, count};
}

void check_provider(const Provider<tumult_metric>& provider) {
  require_member(provider.functions->chaos != nullptr, "metric", provider.name, "chaos");
  require_member(provider.functions->measure != nullptr, "metric", provider.name, "measure");
  for (const tumult_chaos& chaos : chaos_of(provider)) {
    if (chaos.name == nullptr) throw Error(join("the metric ", backquoted(provider.name), " has chaos with no `name`"));
    if (!(chaos.low <= chaos.high && chaos.low < math::infinity && chaos.high > -math::infinity)) {
      throw Error(join("the metric ", backquoted(provider.name), " needs a range from `low` up to `high` for ",
                       backquoted(chaos.name)));
    }
  }
}

}  // namespace

Metrics::Metrics(const Setup& setup, const DirectorSettings& settings, const DirectorTable& directors)
    : settings_(settings),
      directors_(directors),
      owner_(Directors::child_table(setup, "readings", "What each director keeps of a reported metric or a meter")) {
  const auto list = [](void* self, std::uint32_t* count) {
    const auto& listed = static_cast<Metrics*>(self)->listed_;
    *count = static_cast<std::uint32_t>(listed.size());
    return listed.data();
  };
  const auto derive = [](void* self, const tumult_derived_amount* amount) {
    auto& definitions = static_cast<Metrics*>(self)->definitions_;
    if (amount->metric < definitions.size()) definitions[amount->metric].derived.push_back(amount);
  };
  const tumult_director functions{sizeof(tumult_director), list, directors.credits.raw(), derive};
  setup.provide(TUMULT_DIRECTOR_ID, "director", &setup.keep<tumult_director>(functions), this);
}

void Metrics::gather(const Call& call, const Setup& setup) {
  std::map<std::string_view, MetricDefinition> by_name;
  const auto providers = sized_providers<tumult_metric>(setup, TUMULT_METRIC_ID, "metric");
  const auto games = setup.providers<tumult_metric>(offered_by_game(TUMULT_METRIC_ID).c_str());
  has_game_ = !games.empty();
  for (const auto& provider : providers) {
    check_provider(provider);
    setup.inherit(provider.scope);
    const bool is_games = std::ranges::count(games, provider.scope, &Provider<tumult_metric>::scope) > 0;
    for (const tumult_chaos& chaos : chaos_of(provider)) {
      const auto [entry, is_new] = by_name.try_emplace(chaos.name, MetricDefinition{chaos});
      (is_games ? entry->second.from_game : entry->second.from_plugin) = true;
      entry->second.low += is_new ? 0 : chaos.low;
      entry->second.high += is_new ? 0 : chaos.high;
    }
  }
  std::vector<tumult_chaos> of_game;
  for (const auto& [name, definition] : by_name) {
    if (definition.from_game) of_game.push_back(definition);
  }
  for (const tumult_chaos& chaos : record_game_metrics(call, std::move(of_game))) {
    MetricDefinition& definition = by_name[chaos.name];
    static_cast<tumult_chaos&>(definition) = chaos;
    definition.from_game = true;
  }
  for (const Value given : settings_.metrics) {
    by_name.try_emplace(given.key(),
                        MetricDefinition{{given.key().data(), 1, -math::infinity, math::infinity, given.key_place()}});
  }
  for (const auto& [name, definition] : by_name) {
    if (definitions_.size() == most_metrics) {
      return setup.error(definition.place, join("there may be at most ", std::to_string(most_metrics), " metrics"));
    }
    definitions_.push_back(definition);
    listed_.push_back(definition);
  }
  for (const auto& provider : providers) {
    Source& source = sources_.emplace_back(Source{provider, {}});
    for (const tumult_chaos& chaos : chaos_of(provider)) source.metrics.push_back(*find_metric(setup, chaos.name, {}));
  }
  for (MetricDefinition& definition : definitions_) {
    definition.key = setup.intern(definition.name);
    if (const Value given = settings_.metrics[definition.name]) apply(setup, definition, given);
    if (!(definition.scale >= least_scale && definition.scale < math::infinity)) {
      setup.error(definition.place, join("the metric ", backquoted(definition.name),
                                         " needs a finite `scale` of at least 1e-9 from its plugin"));
    }
    if (*definition.name == '\0' || directors_.table.find(definition.name) != nullptr) {
      setup.error(definition.place, join("a metric may not be called ", backquoted(definition.name),
                                         ", as a director has a column of that name"));
    } else {
      definition.column = directors_.setup.guarded_column<double>(
          directors_.table, definition.name, "Its latest measurement of this metric", {.flags = TUMULT_DISPOSABLE});
    }
  }
  for (MetricDefinition& definition : definitions_) {
    if (!definition.is_sum() || settings_.metrics[definition.name]["range"]) continue;
    definition.low = definition.high = 0;
    for (const std::uint32_t part : definition.parts) {
      definition.low += definitions_[part].low;
      definition.high += definitions_[part].high;
    }
  }
  listed_.assign(definitions_.begin(), definitions_.end());
}

void Metrics::apply(const Setup& setup, MetricDefinition& definition, Value given) const {
  const auto refuse = [&](Place place, std::string_view why) {
    setup.error(place, join("the metric ", backquoted(definition.name), " ", why));
  };
  definition.from_host = given["from"] && !definition.from_game;
  if (given["scale"]) definition.scale = given["scale"].number();
  if (given["limit"]) definition.limit = given["limit"].number();
  read_range(setup, given["range"], definition.low, definition.high);
  for (const Value part : given["sum"]) {
    if (settings_.metrics[part.text()]["sum"]) {
      refuse(part.place(), "is a sum, so its parts may not be sums");
    } else if (const auto found = find_metric(setup, part.text(), part.place())) {
      definition.parts.push_back(*found);
    }
  }
  // The game's own plugin counts as the host where content says so, and otherwise as any plugin.
  const bool by_plugin = definition.from_plugin || (definition.from_game && !given["from"]);
  const int sources = (given["from"] ? 1 : 0) + (by_plugin ? 1 : 0) + (given["sum"].size() > 0 ? 1 : 0);
  if (sources == 0)
    refuse(given.key_place(), "is measured by nobody: load its plugin, or give it `from: host` or a `sum`");
  if (sources > 1) refuse(given.key_place(), "may have only one of a plugin, `from: host` and a `sum`");
  if (const Value meter = given["meter"]) {
    definition.hold = setup.to_ticks(meter["hold"].number());
    definition.decay = setup.to_ticks(meter["decay"].number());
    if (definition.is_sum() || !std::isfinite(definition.high - definition.low)) {
      refuse(meter.place(), "is a meter, so it needs `range: [low, high]` and may not be a sum");
    }
  }
  if (definition.limit <= definition.low || (given["limit"] && definition.limit >= definition.high)) {
    setup.warn(given["limit"].place(), join("this limit is out of the range of ", backquoted(definition.name)));
  }
}

void Metrics::compile(const Setup& setup) {
  players_ = Expressions(setup).number(settings_.players, {.table = directors_.table});
  std::vector<bool> met(size());
  for (std::uint32_t metric = 0; metric < size(); ++metric) put_in_order(metric, met);
}

void Metrics::put_in_order(std::uint32_t metric, std::vector<bool>& met) {
  if (met[metric]) return;
  met[metric] = true;
  for (const std::uint32_t part : definitions_[metric].parts) put_in_order(part, met);
  for (const tumult_derived_amount* amount : definitions_[metric].derived) {
    for (const std::uint32_t need : std::span(amount->needs, amount->need_count)) {
      // A part that names its own sum reads the sum's last measurement.
      if (std::ranges::count(definitions_[need].parts, metric) == 0) put_in_order(need, met);
    }
  }
  order_.push_back(metric);
}

void Metrics::add_up(std::span<double> amounts) const {
  for (std::uint32_t metric = 0; metric < size(); ++metric) {
    if (definitions_[metric].is_sum()) amounts[metric] = 0;
    for (const std::uint32_t part : definitions_[metric].parts) amounts[metric] += amounts[part];
  }
}

Row Metrics::reading(Row director, std::uint32_t metric) const {
  return readings_.find(directors_.table.id(director), definitions_[metric].key);
}

void Metrics::report(const Call& call, Row director, std::uint32_t metric, double amount) {
  const Row row = readings_.obtain(call, directors_.table.id(director), definitions_[metric].key);
  held_[row] = definitions_[metric].decay > 0 ? held_[row] + amount : amount;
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

void Metrics::measure(const Call& call, Row director) {
  if (const auto players = players_ && !directors_.players_reported[director]
                               ? amount_of(call, players_, settings_.players, directors_.table, Batch::of(director))
                               : std::nullopt) {
    directors_.players[director] = std::max(0.0, *players);
  }
  totals_.assign(size(), 0);
  for (const auto& [provider, metrics] : sources_) {
    amounts_.assign(metrics.size(), 0);
    const auto id = static_cast<tumult_id>(directors_.table.id(director));
    require_of(provider.functions->measure(provider.self, call.raw(), id, amounts_.data()), "metric", provider.name);
    for (std::size_t each = 0; each < metrics.size(); ++each) totals_[metrics[each]] += amounts_[each];
  }
  for (const std::uint32_t metric : order_) complete(call, director, metric);
  // In a longer circle, a sum may have come before one of its parts.
  add_up(totals_);
  for (std::uint32_t metric = 0; metric < size(); ++metric) definitions_[metric].column[director] = totals_[metric];
}

void Metrics::complete(const Call& call, Row director, std::uint32_t metric) {
  const MetricDefinition& definition = definitions_[metric];
  const Id id = directors_.table.id(director);
  double& total = totals_[metric];
  if (definition.from_game) total = record_game_amount(call, id, definition.key, total, has_game_);
  for (const tumult_derived_amount* derived : definition.derived) {
    double amount = 0;
    require_of(derived->measure(derived->self, call.raw(), static_cast<tumult_id>(id), &amount), "metric",
               definition.name);
    total += amount;
  }
  if (!is_bounded(total)) {
    call.fault(definition.place, directors_.table, id,
               join("the metric ", backquoted(definition.name), " could not be measured, so it keeps its last value"));
    total = definition.decay > 0 ? 0 : definition.column[director];
  }
  if (const Row row = definition.from_host ? reading(director, metric) : no_row; row != no_row) {
    total = definition.decay > 0 ? std::exchange(held_[row], 0) : held_[row];
    if (std::exchange(waiting_[row], false)) taken_[row] = call.tick();
  }
  if (definition.decay > 0) {
    move_meter(call, director, metric, total);
    total = definition.column[director];
  }
  for (const std::uint32_t part : definition.parts) total += definitions_[part].column[director];
  definition.column[director] = total;
}

void Metrics::move_meter(const Call& call, Row director, std::uint32_t metric, double rise) {
  const MetricDefinition& definition = definitions_[metric];
  const Row row = readings_.obtain(call, directors_.table.id(director), definition.key);
  const Tick falling = std::max<Tick>(0, call.tick() - falls_from_[row]);
  const double fall =
      (definition.high - definition.low) * static_cast<double>(falling) / static_cast<double>(definition.decay);
  definition.column[director] =
      std::clamp(std::max(definition.column[director] - fall, definition.low) + rise, definition.low, definition.high);
  falls_from_[row] = rise > 0 ? call.tick() + definition.hold : std::max(falls_from_[row], call.tick());
}

void Metrics::restart(const Call& call, Row director) {
  for (std::uint32_t metric = 0; metric < size(); ++metric) {
    definitions_[metric].column[director] = 0;
    if (const Row row = reading(director, metric); row != no_row) call.remove(owner_.table(), owner_.table().id(row));
  }
}

std::optional<std::uint32_t> Metrics::find(Symbol name) const {
  for (std::uint32_t metric = 0; metric < size(); ++metric) {
    if (definitions_[metric].key == name) return metric;
  }
  return std::nullopt;
}

void Metrics::latest(Row director, std::vector<double>& measured) const {
  measured.clear();
  for (const MetricDefinition& definition : definitions_) measured.push_back(definition.column.read()[director]);
}

bool Metrics::known(Row director, std::uint32_t metric) const {
  const MetricDefinition& definition = definitions_[metric];
  if (definition.from_host && definition.decay == 0) return reading(director, metric) != no_row;
  return !definition.is_sum() || std::any_of(definition.parts.begin(), definition.parts.end(),
                                             [&](std::uint32_t part) { return known(director, part); });
}

bool Metrics::fresh(const Call& call, Row director, std::uint32_t metric) const {
  if (!definitions_[metric].from_host || definitions_[metric].decay > 0) return true;
  const Row row = reading(director, metric);
  return row != no_row && taken_.read()[row] == call.tick();
}

Tick Metrics::patience(const Call& call, Row reading) const {
  const Value setting = settings_.stale_after;
  if (setting.is_number()) return call.to_ticks(setting.number());
  if (setting.text() == "never" || reports_.read()[reading] < 2) return INT64_MAX;
  return std::max(silences_until_stale * silence_.read()[reading], call.to_ticks(least_seconds_until_stale));
}

void Metrics::list_stale(const Call& call, Row director, std::vector<std::uint32_t>& stale) const {
  bool heard = false;
  for (std::uint32_t metric = 0; metric < size(); ++metric) {
    const Row row = definitions_[metric].from_host ? reading(director, metric) : no_row;
    heard = heard || (row != no_row && reports_.read()[row] > 0);
  }
  stale.clear();
  for (std::uint32_t metric = 0; metric < size(); ++metric) {
    if (!definitions_[metric].from_host || definitions_[metric].decay > 0) continue;
    const Row row = reading(director, metric);
    if (!heard || (row != no_row && call.tick() - reported_.read()[row] > patience(call, row))) stale.push_back(metric);
  }
}

}  // namespace tumult::director
