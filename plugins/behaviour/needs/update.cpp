// What each agent does for itself in a tick: its needs rise, and the spot that it is using lowers them.
#include "update.hpp"

namespace tumult::needs {

void NeedUpdate::connect(Setup& setup) {
  rates_.emplace(setup, state_.levels, state_.agents);
  setup.inherit(spots_.relief_scope());
  for (const Need& need : state_.levels.all) {
    if (need.at_limit) setup.writes(need.at_limit);
  }
  setup.inherit(claims_.scope());
  setup.reads_own(state_.agents.position);
  setup.reads(spots_.kind, spots_.position, spots_.open, spots_.holder, spots_.helper, spots_.wants_help,
              spots_.helped);
  setup.system({.name = "needs.live",
                .after = "movement.walk",
                .table = state_.agents.table,
                .chunk = chunk_rows,
                .whole_if_serial = true},
               [this](Call& call) { live(call); });
}

// The kernel has matched the spots, and a claim on one that has gone fails in the next tick.
void NeedUpdate::restore(Call& call) const {
  const tumult_load_info& load = call.load();
  if (load.patched == 0) return;
  for (Row row = 0; row < state_.agents.table.rows(); ++row) {
    const Row spot = spots_.table.row(claims_.spot[row]);
    if (claims_.meeting[row] == Symbol::none || spot == no_row || claims_.stage(row) > in_use) continue;
    const Need* need = state_.levels.find(claims_.meeting[row]);
    const std::size_t kind = spots_.find_kind(spots_.kind.read()[spot]);
    if (need == nullptr || kind == Spots::no_kind || (spots_.kinds[kind].meets & state_.levels.bit(*need)) == 0)
      claims_.move_to(row, failed);
  }
}

void NeedUpdate::live(const Call& call) {
  if (call.begin() == call.end()) return;
  Scratch& scratch = scratch_[call];
  scratch.to_send.clear();
  rates_->rise(call);

  scratch.users.resize(spots_.kinds.size());
  const auto stage = claims_.stages();
  const auto using_kind = claims_.using_kind.all();
  const auto alive = state_.agents.alive.all();
  for (Row row = call.begin(), end = call.end(); row < end; ++row) {
    if (stage[row] == unclaimed && using_kind[row] == Symbol::none) continue;
    std::size_t kind = Spots::no_kind;
    // The claim of one who is on its way matters only to its tree, which is ticked before this in an update.
    const auto matters = [&] {
      return stage[row] != granted || updates_.is_due(row) || updates_.is_due_next(row) || !alive[row];
    };
    if (stage[row] >= asking && stage[row] <= in_use && matters()) {
      if (const ClaimStage next = review(call, row, kind); next != stage[row]) claims_.move_to(row, next);
    }
    if (stage[row] == in_use) {
      if (!claims_.assisting[row]) scratch.users[kind].push_back(row);
    } else if (stage[row] == asking || stage[row] == arrived || using_kind[row] != Symbol::none) {
      scratch.to_send.push_back(state_.agents.table.id(row));
    }
  }
  for (std::size_t kind = 0; kind < scratch.users.size(); ++kind) {
    if (!scratch.users[kind].empty()) relieve(call, kind, scratch);
  }
  unsettled.send(call, scratch.to_send);
  watch_limits(call, scratch);
}

// The stage that a live claim should now be at, and the kind of its spot.
ClaimStage NeedUpdate::review(const Call& call, Row row, std::size_t& kind) const {
  const ClaimStage stage = claims_.stage(row);
  const Row spot = spots_.table.row(claims_.spot[row]);
  if (!state_.agents.alive[row] || spot == no_row || !spots_.open.read()[spot]) return failed;
  kind = spots_.find_kind(spots_.kind.read()[spot]);
  if (kind == Spots::no_kind) return failed;
  if (stage == asking) return stage;
  const ClaimPlaces& places = claims_.assisting[row] ? spots_.helper : spots_.holder;
  if (!places.is_held_by(spot, state_.agents.table.id(row))) return failed;
  const float metres = distance(state_.agents.position[row], spots_.position.read()[spot]);
  return (stage == granted ? is_held_up(call, row, metres) : metres > spots_.kinds[kind].reach) ? failed : stage;
}

// It does not ask why: the agent may be stunned, rooted, hemmed in, or led elsewhere by the game. A way round may lead
// away from the spot for a while, so time on the move counts for less. Others then get time to ask first.
bool NeedUpdate::is_held_up(const Call& call, Row row, float metres) const {
  constexpr float progress = 0.25F;  // Metres.
  constexpr float share_on_the_move = 0.1F;
  constexpr Tick retries_barred = 5;
  if (!updates_.is_due(row)) return false;
  const bool moved = std::exchange(claims_.distance[row], metres) != metres;
  claims_.waited[row] += updates_.seconds(row) * (moved ? share_on_the_move : 1);
  if (metres < claims_.nearest[row] - progress) {
    claims_.nearest[row] = metres;
    claims_.waited[row] = 0;
  }
  if (claims_.waited[row] <= state_.give_up_after) return false;
  claims_.barred_until[row] = call.tick() + 2 + retries_barred * state_.retry_after;
  return true;
}

void NeedUpdate::relieve(const Call& call, std::size_t kind, Scratch& scratch) const {
  const SpotKind& spot_kind = spots_.kinds[kind];
  std::vector<Row>& users = scratch.users[kind];
  const auto dt = static_cast<float>(call.dt());
  const auto is_served = [&](Row row) {
    return !claims_.needs_help[row] || spots_.helped.read()[spots_.table.row(claims_.spot[row])];
  };

  scratch.seconds.clear();
  for (const Row row : users) {
    const float seconds = !is_served(row) ? 0 : spot_kind.portion > 0 ? std::min(dt, claims_.portion_left[row]) : dt;
    if (spot_kind.portion > 0) claims_.portion_left[row] -= seconds;
    scratch.seconds.push_back(seconds);
  }
  scratch.rates.resize(users.size());
  for (const SpotKind::Relief& relief : spot_kind.reliefs) {
    const Need& need = *relief.need;
    const auto levels = need.level.all();
    relief.rate.evaluate(call, Batch(users), scratch.rates.data());
    for (std::size_t at = 0; at < users.size(); ++at) {
      need.add(users[at], -scratch.rates[at] * scratch.seconds[at]);
      // What rounding leaves over must not cost another portion.
      if (scratch.rates[at] > 0 && levels[users[at]] < need.limit * 1e-5F) levels[users[at]] = 0;
    }
  }

  for (const Row row : users) {
    const Need* need = state_.levels.find(claims_.meeting[row]);
    const bool took_the_last = claims_.portions[row] == 0;
    Tick& ticks_left = claims_.ticks_left[row];
    if (ticks_left > 0 && is_served(row)) --ticks_left;
    if (ticks_left == 0 || (need != nullptr && need->level[row] <= 0) ||
        (took_the_last && claims_.portion_left[row] <= dt * 1e-3F)) {
      claims_.move_to(row, finished);
    } else if (!is_served(row)) {
      claims_.waited[row] += dt;
      const Value patience = spot_kind.config["patience"];
      if (!patience || claims_.waited[row] < patience.real() - dt * 1e-3F) continue;
      claims_.move_to(row, failed);
    } else if (spot_kind.portion == 0 || took_the_last || claims_.portion_left[row] >= dt) {
      continue;
    }
    scratch.to_send.push_back(state_.agents.table.id(row));
  }
  users.clear();
}

void NeedUpdate::watch_limits(const Call& call, Scratch& scratch) const {
  scratch.to_send.clear();
  const auto alive = state_.agents.alive.all();
  for (const Need& need : state_.levels.all) {
    if (!need.at_limit) continue;
    const auto levels = need.level.all();
    const auto at_limit = need.at_limit.all();
    const float limit = need.limit;
    for (Row row = call.begin(), end = call.end(); row < end; ++row) {
      if ((levels[row] >= limit) == at_limit[row]) continue;
      if (!at_limit[row] && alive[row]) scratch.to_send.push_back(state_.agents.table.id(row));
      at_limit[row] = false;
    }
  }
  at_limits.send(call, scratch.to_send);
}

}  // namespace tumult::needs
