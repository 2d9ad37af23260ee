// Places are granted in the resolve phase, and freed at the end of the tick.
#include "claim_kind.hpp"

#include <algorithm>
#include <tumult/vectors.hpp>

namespace tumult::claims {

ClaimKind::ClaimKind(const Setup& setup, Value config, Table rows)
    : config_(config),
      agents_(setup),
      claiming_(setup.part()),
      sweeping_(setup.part()),
      name(setup.intern(config.key())),
      table(rows),
      claims(claiming_, agents_,
             claiming_.private_column<Id>(agents_.table, join(config.key(), "_target"), "The row that it claims",
                                          {.target = std::string(rows.name())}),
             join(config.key(), "_stage")),
      places(sweeping_.private_column<Id>(
          rows, join(config.key(), "_holders"), "Who holds each of its places",
          {.target = std::string(agents_.table.name()),
           .lanes = static_cast<std::uint32_t>(std::max<std::int64_t>(1, config["places"].integer()))})),
      open_(sweeping_.private_column<std::uint8_t>(rows, join(config.key(), "_open"), "How many of its places are open",
                                                   {.initial = config["count"] ? 0 : config["places"].number()})),
      let_go_at_(claiming_.private_column<Tick>(agents_.table, join(config.key(), "_let_go_at"),
                                                "When it last gave up a place, or -1", {.initial = -1})),
      counts_(setup) {
  let_read(claiming_);
  if (!AgentUpdates(claiming_)) return;
  awaited_ = claiming_.private_column<Id>(agents_.table, join(config.key(), "_awaited"),
                                          "The row at which it found no room", {.target = std::string(rows.name())});
}

void ClaimKind::let_read(const Setup& setup) const {
  claims.declare(setup, TUMULT_READ_OWN);
  setup.reads(places, open_);
}

void ClaimKind::add_systems() {
  count_ = Expressions(sweeping_).number(config_["count"], {.table = table});
  claims.declare(sweeping_, TUMULT_READ);
  sweeping_.system(
      {.name = join("claims.sweep.", config_.key()), .phase = Phase::end, .table = table, .chunk = chunk_rows},
      [this](Call& call) { sweep(call); });

  const Setup granting = claiming_.part();
  granting.inherit(claiming_.scope());
  granting.writes(places);
  cost_ =
      Expressions(granting).number(config_["cost"], {.table = agents_.table, .inputs = {input<Id>("claimed", table)}});
  const tumult_column* position = table.find("position");
  if (position != nullptr && position->type == TUMULT_F32 && position->lanes == 3) {
    granting.reads(agents_.position, position_ = Read<Vec3>(position));
  }
  granting.system({.name = join("claims.grant.", config_.key()), .phase = Phase::resolve},
                  [this, updates = AgentUpdates(granting)](Call& call) { grant(call, updates); });

  if (!awaited_) return;
  const Setup waking = claiming_.part();
  const AgentUpdates updates(waking);
  updates.let_wake(waking);
  waking.writes(awaited_);
  let_read(waking);
  waking.system({.name = join("claims.wake.", config_.key()),
                 .phase = Phase::sense,
                 .after = "agents.update",
                 .table = agents_.table,
                 .chunk = 16 * chunk_rows},
                [this, updates](Call& call) { wake_waiters(call, updates); });
}

void ClaimKind::wake_waiters(const Call& call, const AgentUpdates& updates) const {
  const auto awaited = awaited_.all();
  for (Row agent = call.begin(), end = call.end(); agent < end; ++agent) {
    if (awaited[agent] == Id::none) continue;
    const Row row = table.row(awaited[agent]);
    if (row != no_row && !has_room(row, agent)) continue;
    awaited[agent] = Id::none;
    updates.wake(agent);
  }
}

bool ClaimKind::holds(Row agent) const {
  const Id id = agents_.table.id(agent);
  const Id target = claims.target.read()[agent];
  return claims.stands(id, target) && table.row(target) != no_row && places.is_held_by(table.row(target), id);
}

void ClaimKind::grant(const Call& call, const AgentUpdates& updates) {
  applicants_.clear();
  const auto stages = claims.stages();
  for (Row agent = 0; agent < stages.size(); ++agent) {
    if (stages[agent] != ClaimStage::asking) continue;
    const Id target = claims.target[agent];
    const Row row = table.row(target);
    claims.move_to(agent, ClaimStage::failed);
    if (row == no_row || !agents_.alive[agent]) continue;
    const void* const input = &target;
    const float metres = position_ ? distance(agents_.position[agent], position_[row]) : 0;
    const float cost = cost_ ? cost_.value<float>(call, Batch::of(agent).with(&input)) : metres;
    const Tick let_go_at = let_go_at_[agent];
    const bool has_just_held = let_go_at >= 0 && call.tick() - let_go_at <= 2 * updates.ticks(agent);
    applicants_.push_back({{cost, agents_.table.id(agent), agent}, has_just_held, let_go_at});
  }
  std::ranges::sort(applicants_, {}, &Applicant::turn);
  for (const Applicant& each : applicants_) {
    const Row row = table.row(claims.target[each.row]);
    if (places.take(row, each.id, open(row))) claims.move_to(each.row, ClaimStage::granted);
  }
}

void ClaimKind::sweep(const Call& call) {
  const auto most = static_cast<float>(places.raw()->lanes);
  std::vector<float>& counts = counts_[call];
  counts.assign(call.end() - call.begin(), most);
  if (count_ && !counts.empty()) count_.evaluate(call, Batch(call), counts.data());
  for (Row row = call.begin(); row < call.end(); ++row) {
    const bool is_dead = table == agents_.table && !agents_.alive[row];
    open_[row] = is_dead ? 0 : static_cast<std::uint8_t>(std::clamp(counts[row - call.begin()], 0.0F, most));
    if (places.lanes(row)[0] == Id::none) continue;
    places.sweep(
        row, [&](Id agent) { return claims.stands(agent, table.id(row)); }, open_[row]);
  }
}

const ClaimKind* find_kind(const ClaimKinds& kinds, Symbol name) {
  const auto found =
      std::find_if(kinds.begin(), kinds.end(), [&](const ClaimKind* kind) { return kind->name == name; });
  return found != kinds.end() ? *found : nullptr;
}

}  // namespace tumult::claims
