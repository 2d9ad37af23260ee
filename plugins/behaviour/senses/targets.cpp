// Works out once for each row what every observer would otherwise work out again.
#include "targets.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace tumult::senses {
namespace {

/// Whether a column may differ from when `stamp` was last passed here.
template <class T>
bool changed_since(std::array<std::uint64_t, 2>& stamp, Read<T> column) {
  const std::array now{column.changes(), column.table().changes()};
  return std::exchange(stamp, now) != now;
}

/// Of up to 64 values, spread evenly.
float rough_mean(std::span<const float> values) {
  const std::size_t count = std::min<std::size_t>(values.size(), 64);
  float mean = 0;
  for (std::size_t at = 0; at < count; ++at) mean += values[at * values.size() / count] / static_cast<float>(count);
  return mean;
}

/// Or 0. Floats that are not negative are in the same order as their bits, and a search of those is vectorised.
float greatest(std::span<const float> values) {
  std::int32_t bits = 0;
  for (const float value : values) bits = std::max(bits, std::bit_cast<std::int32_t>(value));
  return std::bit_cast<float>(bits);
}

bool are_alike(std::span<const float> values) {
  return values.empty() || std::memcmp(values.data(), values.data() + 1, values.size_bytes() - sizeof(float)) == 0;
}

}  // namespace

Targets::Targets(const Setup& setup, const BeliefKinds& kinds, const Observers& agents, const SenseGeometry& geometry)
    : kinds_(kinds), agents_(agents), geometry_(geometry), pairing_(setup.part()), matching_(setup) {
  add_table(setup, agents.table, {});
}

TargetTable& Targets::add_table(const Setup& setup, Table table, Place place) {
  TargetTable& target = tables_.emplace_back();
  target.table = table;
  target.name = setup.intern(table.name());
  target.position = setup.read<Vec3>(std::string(table.name()), "position", place);
  const Setup definer = setup.part();
  target.visibility = definer.column<float>(
      table, "visibility", "From 0 to 1: multiplies how far off it can be seen, as cover or dimness do",
      {.initial = 1});
  target.shows_as = definer.private_column<std::uint32_t>(table, "shows_as", "A bit for each sight that it counts as");
  target.exposure =
      definer.private_column<float>(table, "exposure", "The share of an observer's range at which it is seen");
  setup.reads(target.shows_as, target.exposure);
  return target;
}

void Targets::link(const Setup& setup) {
  for (const BeliefKind& sight : kinds_.sights()) {
    const Table table = setup.find_table(sight.table);
    const Place place = sight.config["table"].place();
    if (!table) {
      setup.rows_of(sight.table, place);
      continue;
    }
    const auto found = std::find_if(tables_.begin(), tables_.end(), [&](auto& each) { return each.table == table; });
    (found != tables_.end() ? *found : add_table(setup, table, place)).bits |= sight.bit;
  }
}

std::string Targets::add_systems(const Setup& setup, const Setup& refresher) {
  agent_index_ = &AgentIndex::use(setup, agents_.usual_range);
  refresher.uses_cache(AgentIndex::system, TUMULT_WRITE);
  std::string names = AgentIndex::system;
  const Setup of_any_pair = setup.part();
  pairing_.inherit_any_row(of_any_pair.scope());
  setup.inherit(pairing_.scope());
  for (TargetTable& target : tables_) {
    if (target.bits == 0) continue;
    target.index = SightIndex(agents_.axes, target.table == agents_.table ? &listeners() : nullptr);
    const Setup own = setup.part();
    own.inherit(geometry_.scope());
    own.reads_own(target.position, target.visibility);
    own.writes(target.shows_as, target.exposure);
    for (const BeliefKind& sight : kinds_.sights()) {
      if ((sight.bit & target.bits) == 0) continue;
      target.has_conditions = target.has_conditions || sight.config["if"] || sight.config["for"];
      const Vocabulary pair{.table = target.table, .inputs = {row_input<Id>("observer", agents_.table)}};
      if (const Program to = Expressions(of_any_pair).condition(sight.config["for"], pair))
        target.observer_conditions.emplace_back(sight.bit, to);
      target.conditions.emplace_back(sight.bit,
                                     Expressions(own).condition(sight.config["if"], {.table = target.table}));
    }
    const std::string name = join("senses.classify.", target.table.name());
    own.system({.name = name, .phase = Phase::sense, .table = target.table, .chunk = chunk_rows},
               [this, &target](Call& call) { classify(call, target); });
    names += join(" ", name);
  }
  return names;
}

void Targets::classify(const Call& call, const TargetTable& target) {
  const auto shows_as = Write<std::uint32_t>(target.shows_as.raw()).all();
  std::uint32_t always = 0;
  for (const auto& [bit, condition] : target.conditions) always |= condition ? 0 : bit;
  std::fill(shows_as.begin() + call.begin(), shows_as.begin() + call.end(), always);
  std::vector<Row>& matching = matching_[call];
  matching.resize(chunk_rows);
  for (const auto& [bit, condition] : target.conditions) {
    if (!condition) continue;
    const Row count = condition.split(call, Batch(call), matching.data());
    for (const Row row : std::span(matching).first(count)) shows_as[row] |= bit;
  }

  const auto exposure = call.mine(Write<float>(target.exposure.raw()));
  const auto visibility = call.mine(target.visibility);
  geometry_.lighting(call, call.mine(target.position), exposure.data());
  for (std::size_t index = 0; index < exposure.size(); ++index) {
    exposure[index] *= std::min(1.0F, std::max(0.0F, visibility[index]));
  }
}

void Targets::shown_to(const Call& call, const TargetTable& target, std::span<const Row> rows, const Id* observers,
                       std::uint32_t* shows_as) const {
  std::array<bool, 256> holds{};
  for (const auto& [bit, condition] : target.observer_conditions) {
    for (std::size_t first = 0; first < rows.size(); first += holds.size()) {
      const auto part = rows.subspan(first, std::min(holds.size(), rows.size() - first));
      const void* const inputs = observers + first;
      condition.evaluate(call, Batch(part).with(&inputs), holds.data());
      for (std::size_t at = 0; at < part.size(); ++at) shows_as[first + at] &= holds[at] ? ~0U : ~bit;
    }
  }
}

void Targets::refresh() {
  const float square = std::clamp(agents_.usual_range * 1.1F, 4.0F, 16.0F);
  agent_index_->refresh();
  // The host is asked about all that is in view, so a look cannot stop at the nearest of a crowd.
  const float range = geometry_.asks_host() || kinds_.sights().empty() ? 0 : rough_mean(agents_.sight_range.all());
  const bool has_same_range = std::exchange(mean_range_, range) == range;
  for (TargetTable& target : tables_) {
    target.has_one_exposure = target.bits != 0 && are_alike(target.exposure.all());
    const bool is_stale = changed_since(target.indexed, target.position) || !has_same_range || target.has_conditions;
    if (is_stale && target.bits != 0) target.index.build(target.position.all(), target.shows_as.all(), square, range);
  }
}

void Targets::refresh_ears() {
  if (changed_since(areas_checked_, agents_.watch_area)) {
    std::uint64_t any = 0;
    for (const Symbol area : agents_.watch_area.all()) any |= static_cast<std::uint64_t>(area);
    has_watch_areas_ = any != 0;
  }
  if (changed_since(hearing_measured_, agents_.hearing)) keenest_hearing_ = greatest(agents_.hearing.all());
}

Table Targets::changed_table() const {
  for (const TargetTable& target : tables_) {
    if (target.table.changes() != target.indexed[1]) return target.table;
  }
  return {};
}

}  // namespace tumult::senses
