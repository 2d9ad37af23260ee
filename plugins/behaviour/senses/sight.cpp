// Whose turn it is to look, the steps of a look, and the rays that wait for the host.
#include "sight.hpp"

#include <algorithm>
#include <tumult/stagger.hpp>

namespace tumult::senses {

Sight::Sight(const Setup& setup, const SensesState& state)
    : next_look(setup.part().private_column<Tick>(state.agents.table, "next_look",
                                                  "The tick from which it is due to look", {.initial = -1})),
      state_(state),
      updates_(setup),
      workers_(setup) {}

void Sight::look(const Call& call, const MemoryWriter& memory) {
  // Few enough that what one step leaves is still in the cache for the next.
  constexpr std::size_t at_once = 64;
  if (state_.kinds.sights().empty()) return;
  Worker& worker = workers_[call];
  const std::span<const Row> lookers = find_lookers(call, memory, worker.lookers);
  for (std::size_t first = 0; first < lookers.size(); first += at_once) {
    const auto some = lookers.subspan(first, std::min(at_once, lookers.size() - first));
    for (const TargetTable& target : state_.targets.tables()) {
      if (target.bits != 0) look_at({call, state_, target}, memory, some, worker);
    }
  }

  const Table agents = state_.agents.table;
  const std::uint32_t block = turn_block(agents.rows(), state_.look_period);
  const auto due = next_look.all();
  for (const Row row : lookers)
    due[row] = memory.now + 1 + ticks_to_turn(agents.id(row), memory.now + 1, state_.look_period, block);
}

// The dead do not look, and remember nothing.
std::span<const Row> Sight::find_lookers(const Call& call, const MemoryWriter& memory, std::vector<Row>& rows) const {
  const Table agents = state_.agents.table;
  const Tick period = state_.look_period;
  const Tick now = call.tick();
  const auto due = next_look.all();
  rows.resize(call.end() - call.begin());
  std::size_t count = 0;
  for (const Row row : updates_.due(call, rows.data())) {
    if (due[row] < 0) {
      const Tick wait =
          updates_.ticks(row) > 1 ? 0 : ticks_to_turn(agents.id(row), now, period, turn_block(agents.rows(), period));
      due[row] = now + wait;
    }
    if (!memory.alive[row]) {
      memory.used[row] = 0;
    } else if (due[row] <= now) {
      rows[count++] = row;
    }
  }
  return std::span(rows).first(count);
}

void Sight::look_at(const LookContext& look, const MemoryWriter& memory, std::span<const Row> lookers,
                    Worker& worker) const {
  Buffer<Sighting>& seen = worker.search.find(look, lookers);
  Buffer<Sighting>& missing = worker.remembering.compare(look, memory, lookers, seen);
  if (state_.geometry.asks_host()) {
    // What the host is being asked about stays as it is until the answer.
    worker.remembering.keep_paired(seen.all());
    ask_host(look, seen.all());
    ask_host(look, missing.all());
    return;
  }
  worker.remembering.renew_paired(memory, seen.all());
  // A place that is seen to be empty is a sight of nothing there.
  worker.search.keep_clear(look, missing, 0);
  for (Sighting& nothing : missing.all()) SightMemory::renew(look, memory, nothing, memory.now);
  worker.remembering.notice(look, memory, seen, memory.now);
}

void Sight::ask_host(const LookContext& look, std::span<const Sighting> sightings) const {
  const RayColumns& rays = state_.host_rays.wanted;
  const Sender ask(rays.table, rays.sense, rays.from, rays.to, rays.thing, rays.thing_table, rays.missing, rays.asked);
  for (const Sighting& each : sightings) {
    if (each.at_edge != 0) continue;
    ask.send(look.call, state_.agents.table.id(each.observer), RayColumns::sight, state_.agents.position[each.observer],
             each.at, static_cast<std::uint64_t>(each.thing), look.target.name, each.row == no_row,
             next_look[each.observer]);
  }
}

void Sight::take_answers(const Call& call) {
  const HostRays& host = state_.host_rays;
  const RayColumns& rays = host.open;
  if (rays.table.rows() == 0) return;
  const MemoryWriter memory(call, state_.memory);
  for (Row ray = 0; ray < rays.table.rows(); ++ray) {
    const Row observer = state_.agents.table.row(rays.observer[ray]);
    for (const TargetTable& target : state_.targets.tables()) {
      if (observer == no_row || target.name != rays.thing_table[ray]) continue;
      if (host.is_over(call, ray)) {
        take_answer({call, state_, target}, memory, ray, observer, workers_[call]);
      } else {
        // One who is waiting for an answer does not look again, so a slow game is never asked twice.
        next_look[observer] = std::max(next_look[observer], call.tick() + 1);
      }
    }
  }
}

void Sight::take_answer(const LookContext& look, const MemoryWriter& memory, Row ray, Row observer,
                        Worker& worker) const {
  const RayColumns& rays = state_.host_rays.open;
  const TargetTable& target = look.target;
  const Id thing{rays.thing[ray]};
  if (!state_.host_rays.clear[ray]) {
    for (std::size_t slot = memory.begin(observer); slot < memory.end(observer); ++slot) {
      if (memory.is_about(slot, thing, target.bits)) memory.how[slot] &= ~TUMULT_IN_SIGHT;
    }
    return;
  }
  const Row row = rays.missing[ray] ? no_row : target.table.row(thing);
  worker.answered.clear();
  Sighting& seen = worker.answered.add() = {.thing = thing, .at = rays.to[ray], .row = row, .observer = observer};
  if (row != no_row) {
    seen.shows_as = target.shows_as[row] & target.bits;
    state_.targets.shown_to(look.call, target, {&row, 1}, &rays.observer[ray], &seen.shows_as);
  }
  SightMemory::renew(look, memory, seen, rays.asked[ray]);
  worker.remembering.notice(look, memory, worker.answered, rays.asked[ray]);
}

}  // namespace tumult::senses
