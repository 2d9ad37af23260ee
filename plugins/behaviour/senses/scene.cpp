// Works out once for each row what every observer would otherwise work out again.
#include "scene.hpp"

#include <algorithm>

namespace senses {
namespace {

/// Whether a column may differ from when `stamp` was last passed here.
template <class T>
bool changed_since(std::array<std::uint64_t, 2>& stamp, Read<T> column) {
  const std::array now{column.changes(), column.table().changes()};
  return std::exchange(stamp, now) != now;
}

}  // namespace

Scene::Scene(const Setup& setup, const Kinds& kinds, const Observers& agents, const Geometry& geometry)
    : kinds_(kinds), agents_(agents), geometry_(geometry), matching_(setup) {
  add_crowd(setup, agents.table, {});
}

Crowd& Scene::add_crowd(const Setup& setup, Table table, Place place) {
  Crowd& crowd = crowds_.emplace_back();
  crowd.table = table;
  crowd.name = setup.intern(table.name());
  crowd.position = setup.read<Vec3>(std::string(table.name()), "position", place);
  crowd.visibility = setup.part().column<float>(
      table, "visibility", "From 0 to 1: multiplies how far off it can be seen, as cover or dimness do",
      {.initial = 1});
  crowd.shows_as =
      setup.column<std::uint32_t>(table, "shows_as", "A bit for each sight that it counts as", {.guarded = true});
  crowd.exposure =
      setup.column<float>(table, "exposure", "The share of an observer's range at which it is seen", {.guarded = true});
  setup.reads(crowd.visibility);
  return crowd;
}

void Scene::connect(const Setup& setup) {
  for (const Kind& sight : kinds_.sights()) {
    const Table table = setup.find_table(sight.table);
    const Place place = sight.config["table"].place();
    if (!table) {
      setup.rows_of(sight.table, place);
      continue;
    }
    const auto found = std::find_if(crowds_.begin(), crowds_.end(), [&](auto& crowd) { return crowd.table == table; });
    Crowd& crowd = found != crowds_.end() ? *found : add_crowd(setup, table, place);
    crowd.bits |= sight.bit;
    crowd.conditions.emplace_back(sight.bit, Expressions(setup).condition(sight.config["if"], {.table = table}));
  }
  for (const Crowd& crowd : crowds_) {
    if (crowd.bits == 0) continue;
    setup.system({.name = join("senses.classify.", crowd.table.name()),
                  .phase = Phase::sense,
                  .table = crowd.table,
                  .chunk = chunk_rows},
                 [this, &crowd](Call& call) { classify(call, crowd); });
  }
}

void Scene::classify(const Call& call, const Crowd& crowd) {
  const auto shows_as = Write<std::uint32_t>(crowd.shows_as.raw()).all();
  std::uint32_t always = 0;
  for (const auto& [bit, condition] : crowd.conditions) always |= condition ? 0 : bit;
  std::fill(shows_as.begin() + call.begin(), shows_as.begin() + call.end(), always);
  std::vector<Row>& matching = matching_[call];
  matching.resize(chunk_rows);
  for (const auto& [bit, condition] : crowd.conditions) {
    if (!condition) continue;
    const Row count = condition.split(call, Batch(call), matching.data());
    for (const Row row : std::span(matching).first(count)) shows_as[row] |= bit;
  }

  const auto exposure = call.mine(Write<float>(crowd.exposure.raw()));
  const auto visibility = call.mine(crowd.visibility);
  geometry_.lighting(call, call.mine(crowd.position), exposure.data());
  for (std::size_t index = 0; index < exposure.size(); ++index) {
    exposure[index] *= std::min(1.0F, std::max(0.0F, visibility[index]));
  }
}

void Scene::refresh() {
  const float square = std::clamp(agents_.usual_range * 1.1F, 4.0F, 32.0F);
  for (Crowd& crowd : crowds_) {
    if (changed_since(crowd.indexed, crowd.position)) crowd.index.build(crowd.position.all(), square);
  }
  if (changed_since(hearing_measured_, agents_.hearing)) {
    keenest_hearing_ = 0;
    for (const float hearing : agents_.hearing.all()) keenest_hearing_ = std::max(keenest_hearing_, hearing);
  }
}

void Scene::require_same_rows() const {
  for (const Crowd& crowd : crowds_) {
    if (crowd.table.changes() == crowd.indexed[1]) continue;
    throw Error(join("rows of ", crowd.table.name(),
                     " were added or removed in the middle of sensing: put what does that after senses.perceive"));
  }
}

}  // namespace senses
