// Makes up the game's measurements.
#include "stand_in.hpp"

#include <algorithm>

namespace tumult::director {
namespace {

double number_or(Value given, double fallback) { return given ? given.number() : fallback; }

}  // namespace

StandIn::StandIn(const Setup& setup, const Knowledge& known)
    : known_(known),
      table_(setup.spawns(setup.table("director_stand_in", "The stand-in world's metrics, free of noise",
                                      {.flags = TUMULT_GUARDED, .owner = "directors"}))),
      rows_(setup.write<Id>("director_stand_in", "owner"),
            setup.column<Symbol>(table_, "metric", "Which", {.guarded = true})),
      level_(setup.column<double>(table_, "above_rest", "How far it is above where it rests", {.guarded = true})) {}

double StandIn::drift(const Call& call, std::uint32_t metric, double steps) const {
  const Trend& trend = known_.model.trend(metric);
  if (trend.taught) return steps * dot(trend.drift, trend.causes(metric, above_rest_));
  const Value recovery = known_.settings.stand_in["recovery"];
  const double half_life = recovery ? known_.model.steps(call.to_ticks(recovery.number())) : reach;
  return above_rest_[metric] * (math::exp(-math::ln2 * steps / half_life) - 1);
}

void StandIn::report(const Call& call, Row director, Tick elapsed, std::span<const Start> recent, Gauges& gauges) {
  const Model& model = known_.model;
  const Id id = known_.roster.table.id(director);
  const double noise = number_or(known_.settings.stand_in["noise"], 0.02);
  const double luck = number_or(known_.settings.stand_in["luck"], 0.25);
  above_rest_.clear();
  for (std::uint32_t metric = 0; metric < gauges.size(); ++metric) {
    const Row row = rows_.obtain(call, id, gauges[metric].key);
    above_rest_.push_back(elapsed > 0 ? level_[row] : 0);
  }
  Dice dice(call, symbol("director.stand_in"), id);
  for (std::uint32_t metric = 0; metric < gauges.size(); ++metric) {
    const Gauge& gauge = gauges[metric];
    if (!gauge.from_host) continue;
    double arrived = 0;
    for (const Start& start : recent) {
      const Spans shares =
          model.arriving(model.steps(call.tick() - elapsed - start.tick), model.steps(call.tick() - start.tick));
      const double strength = 1 + luck * (2 * known_.roster.luck(director, static_cast<std::uint64_t>(start.tick)) - 1);
      arrived += strength * start.magnitude * dot(model.amounts(start.event, metric), shares);
    }
    if (gauge.decay > 0) {
      gauges.report(call, director, metric, arrived);
      continue;
    }
    const double rest = model.trend(metric).rest.value_or(std::clamp(0.0, gauge.low, gauge.high));
    const double floor = floor_of(gauge, rest);
    const double moved = rest + above_rest_[metric] + drift(call, metric, model.steps(elapsed)) + arrived;
    const double level = std::clamp(moved, floor, gauge.high);
    level_[rows_.find(id, gauge.key)] = level - rest;
    gauges.report(call, director, metric, std::clamp(level + noise * gauge.scale * dice.normal(), floor, gauge.high));
  }
}

}  // namespace tumult::director
