// Makes up the game's measurements.
#include "stand_in.hpp"

#include <algorithm>

namespace tumult::director {
namespace {

double number_or(Value given, double fallback) { return given ? given.number() : fallback; }

}  // namespace

StandInWorld::StandInWorld(const Setup& setup, const DecisionContext& context)
    : context_(context),
      owner_(Directors::child_table(setup, "stand_in", "The stand-in world's metrics, free of noise")),
      rows_(setup, owner_, setup.guarded_column<Symbol>(owner_.table(), "metric", "Which", {.names = "metric"})),
      level_(setup.guarded_column<double>(owner_.table(), "above_rest", "How far it is above where it rests")) {}

double StandInWorld::drift(const Call& call, std::uint32_t metric, double steps) const {
  const Trend& trend = context_.model.trend(metric);
  if (trend.taught) return steps * dot(trend.drift, trend.causes(metric, above_rest_));
  const Value recovery = context_.settings.stand_in["recovery"];
  const double half_life = recovery ? context_.model.steps(call.to_ticks(recovery.number())) : reach;
  return above_rest_[metric] * (math::exp(-math::ln2 * steps / half_life) - 1);
}

void StandInWorld::report(const Call& call, Row director, Tick elapsed, std::span<const Start> recent,
                          Metrics& metrics) {
  const GameModel& model = context_.model;
  const Id id = context_.directors.table.id(director);
  const double noise = number_or(context_.settings.stand_in["noise"], 0.02);
  const double luck = number_or(context_.settings.stand_in["luck"], 0.25);
  above_rest_.clear();
  for (std::uint32_t metric = 0; metric < metrics.size(); ++metric) {
    const Row row = rows_.obtain(call, id, metrics[metric].key);
    above_rest_.push_back(elapsed > 0 ? level_[row] : 0);
  }
  Dice dice(call, symbol("director.stand_in"), id);
  for (std::uint32_t metric = 0; metric < metrics.size(); ++metric) {
    const MetricDefinition& definition = metrics[metric];
    if (!definition.from_host) continue;
    double arrived = 0;
    for (const Start& start : recent) {
      const Spans shares =
          model.arriving(model.steps(call.tick() - elapsed - start.tick), model.steps(call.tick() - start.tick));
      const double strength =
          1 + luck * (2 * context_.directors.luck(director, static_cast<std::uint64_t>(start.tick)) - 1);
      arrived += strength * start.magnitude * dot(model.amounts(start.event, metric), shares);
    }
    if (definition.decay > 0) {
      metrics.report(call, director, metric, arrived);
      continue;
    }
    const double rest = model.trend(metric).rest.value_or(std::clamp(0.0, definition.low, definition.high));
    const double floor = floor_of(definition, rest);
    const double moved = rest + above_rest_[metric] + drift(call, metric, model.steps(elapsed)) + arrived;
    const double level = std::clamp(moved, floor, definition.high);
    level_[rows_.find(id, definition.key)] = level - rest;
    metrics.report(call, director, metric,
                   std::clamp(level + noise * definition.scale * dice.normal(), floor, definition.high));
  }
}

}  // namespace tumult::director
