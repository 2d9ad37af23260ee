// A look goes from cheap tests to dear ones: range and cone, then light, then the line of sight, then memory.
// Each test is a pass over all of a chunk's lookers, so that in a large world their cache misses overlap.
#include "sight.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace tumult::senses {
namespace {

/// What is in sight stays so until it is this much beyond the range, so that nothing flickers at the edge.
constexpr float keeps_sight = 1.1F;

/// Whether a belief is about that row. Ids of different tables may be equal, so it must be of one of the table's
/// sights.
bool is_about(const MemoryWriter& memory, std::size_t slot, Id thing, std::uint32_t table_bits) {
  return Id{memory.key[slot]} == thing && (memory.kinds.find(memory.kind[slot])->bit & table_bits) != 0;
}

bool has_in_sight(const MemoryWriter& memory, Row observer, const TargetTable& target, Id thing) {
  for (std::size_t slot = memory.begin(observer), end = memory.end(observer); slot < end; ++slot) {
    if (is_about(memory, slot, thing, target.bits) && memory.in_sight(slot)) return true;
  }
  return false;
}

}  // namespace

Sight::Sight(const Setup& setup, const SensesState& state)
    : next_look(setup.part().private_column<Tick>(state.agents.table, "next_look",
                                                  "The tick from which it is due to look", {.initial = -1})),
      state_(state),
      period_(state.look_period),
      scratch_(setup) {}

void Sight::take_answers(const Call& call) {
  const HostRays& host = state_.host_rays;
  const RayColumns& rays = host.open;
  const MemoryWriter memory(call, state_.memory);
  std::vector<float>& reaction = scratch_[call].reactions;
  for (Row ray = 0; ray < rays.table.rows(); ++ray) {
    const Row observer = state_.agents.table.row(rays.observer[ray]);
    const Id thing{rays.thing[ray]};
    for (const TargetTable& target : state_.targets.tables()) {
      if (observer == no_row || target.name != rays.thing_table[ray]) continue;
      // One who is waiting for an answer does not look again, so a slow game is never asked twice.
      if (!host.is_over(call, ray)) {
        next_look[observer] = std::max(next_look[observer], call.tick() + 1);
        continue;
      }
      if (!host.clear[ray]) {
        for (std::size_t slot = memory.begin(observer); slot < memory.end(observer); ++slot) {
          if (is_about(memory, slot, thing, target.bits)) memory.how[slot] &= ~TUMULT_IN_SIGHT;
        }
        continue;
      }
      const Row row = rays.missing[ray] ? no_row : target.table.row(thing);
      SightCandidate seen{
          observer, row != no_row ? target.shows_as[row] & target.bits : 0, target.bits, thing, rays.to[ray], row};
      if (row != no_row) state_.targets.shown_to(call, target, {&row, 1}, &rays.observer[ray], &seen.shows_as);
      refresh(memory, seen, rays.asked[ray]);
      state_.agents.reactions(call, {&observer, 1}, reaction);
      notice_news(call, memory, seen, rays.asked[ray], reaction[0]);
    }
  }
}

void Sight::look(const Call& call, const MemoryWriter& memory) {
  if (state_.kinds.sights().empty()) return;
  Scratch& scratch = scratch_[call];
  std::vector<SightCandidate>& candidates = scratch.candidates;
  find_lookers(call, scratch.lookers);
  candidates.clear();
  for (const TargetTable& target : state_.targets.tables()) {
    if (target.bits == 0) continue;
    find_runs(target, scratch);
    const std::size_t first = candidates.size();
    add_candidates(call, memory, target, find_near(memory, target, scratch), candidates);
    if (!target.observer_conditions.empty()) apply_observers(call, memory, target, first, scratch);
  }
  if (state_.targets.tables().size() > 1) {
    std::stable_sort(candidates.begin(), candidates.end(), [](auto& a, auto& b) { return a.observer < b.observer; });
  }
  scratch.missing.clear();
  if (!state_.geometry.asks_host()) keep_nearest_clear(call, scratch);
  remember(call, memory, candidates, scratch);
  if (state_.geometry.asks_host()) {
    ask_host(call, candidates);
    ask_host(call, scratch.missing);
  } else {
    // A place that is seen to be empty is a sight of nothing there.
    keep_clear(call, scratch.missing, scratch.rays);
    for (SightCandidate& missing : scratch.missing) refresh(memory, missing, memory.now);
  }
  for (const Row observer : scratch.lookers) next_look[observer] = turn_from(observer, memory.now + 1);
}

// Agents take turns in blocks, so that one tick's work lies together in memory. The blocks are small enough that each
// tick has several, so that ticks have about the same work.
Tick Sight::turn_from(Row observer, Tick earliest) const {
  const Table agents = state_.agents.table;
  const auto block =
      std::clamp<std::uint64_t>(std::bit_floor(agents.rows() / (8 * static_cast<std::uint64_t>(period_))), 1, 64);
  const Tick late = (earliest + static_cast<Tick>(static_cast<std::uint32_t>(agents.id(observer)) / block)) % period_;
  return late == 0 ? earliest : earliest + period_ - late;
}

void Sight::find_lookers(const Call& call, std::vector<Row>& lookers) const {
  lookers.clear();
  const auto due = next_look.all();
  const Tick now = call.tick();
  for (Row row = call.begin(), end = call.end(); row < end; ++row) {
    if (due[row] < 0) due[row] = turn_from(row, now);
    if (due[row] <= now) lookers.push_back(row);
  }
}

void Sight::find_runs(const TargetTable& target, Scratch& scratch) const {
  const Observers& agents = state_.agents;
  scratch.runs.clear();
  for (const Row observer : scratch.lookers) {
    if (!agents.alive[observer] || !agents.awake[observer]) continue;
    const ViewCone cone = agents.cone(observer);
    const auto [low, high] = cone.bounds(agents.sight_range[observer] * keeps_sight);
    target.index->candidates(low, high, [&](std::span<const Neighbours::Entry> entries) {
      prefetch(entries.data());
      prefetch(entries.data() + entries.size() / 2);
      prefetch(entries.data() + entries.size());
      scratch.runs.push_back({observer, cone, entries});
    });
  }
}

std::span<const Sight::Near> Sight::find_near(const MemoryWriter& memory, const TargetTable& target,
                                              Scratch& scratch) const {
  const Observers& agents = state_.agents;
  std::size_t count = 0;
  Row latest = no_row;
  for (const Run& run : scratch.runs) {
    const auto [observer, cone, entries] = run;
    // This pass is all arithmetic, which hides the wait for memories that the later ones need.
    if (std::exchange(latest, observer) != observer) memory.expect_use(observer);
    const float reach = agents.sight_range[observer] * keeps_sight;
    const Row self = target.table == agents.table ? observer : no_row;
    if (scratch.near.size() <= count + entries.size()) scratch.near.resize(2 * (count + entries.size()) + 1);
    Near* const near = scratch.near.data();
    // Most fail, at random, so this loop has no branch to mispredict.
    for (const Neighbours::Entry& entry : entries) {
      const auto [squared, in_view] = cone.measure(entry.position);
      near[count] = {observer, squared, &entry};
      count += static_cast<std::size_t>(squared <= reach * reach) & static_cast<std::size_t>(entry.row != self) &
               static_cast<std::size_t>(in_view);
    }
  }
  return std::span(scratch.near).first(count);
}

void Sight::add_candidates(const Call& call, const MemoryWriter& memory, const TargetTable& target,
                           std::span<const Near> all, std::vector<SightCandidate>& candidates) const {
  constexpr std::size_t ahead = 16;
  const auto ranges = state_.agents.sight_range.all();
  const auto exposure = target.exposure.all();
  const auto shows_as = target.shows_as.all();
  const auto ids = target.table.ids();
  for (std::size_t index = 0; index < all.size(); ++index) {
    const Near& later = all[std::min(index + ahead, all.size() - 1)];
    prefetch(&exposure[later.entry->row]);
    prefetch(&shows_as[later.entry->row]);
    prefetch(&ids[later.entry->row]);

    const auto& [observer, squared, entry] = all[index];
    const auto& [at, row] = *entry;
    const float seen_from = ranges[observer] * exposure[row];
    // What is no longer any sight gets a last look, so that the observer learns as much.
    if (squared > seen_from * seen_from || shows_as[row] == 0) {
      const float kept_from = seen_from * keeps_sight;
      if (squared > kept_from * kept_from || !has_in_sight(memory, observer, target, ids[row])) continue;
    }
    if (seen_from <= 0 || !state_.agents.cares(call, observer, at)) continue;
    candidates.push_back({observer, shows_as[row], target.bits, ids[row], at, row});
  }
}

// Before any ray is traced, so that nobody pays for looking at its own side.
void Sight::apply_observers(const Call& call, const MemoryWriter& memory, const TargetTable& target, std::size_t first,
                            Scratch& scratch) const {
  const std::span fresh = std::span(scratch.candidates).subspan(first);
  scratch.rows.clear();
  scratch.observers.clear();
  scratch.shows_as.clear();
  for (const SightCandidate& candidate : fresh) {
    scratch.rows.push_back(candidate.row);
    scratch.observers.push_back(state_.agents.table.id(candidate.observer));
    scratch.shows_as.push_back(candidate.shows_as);
  }
  state_.targets.shown_to(call, target, scratch.rows, scratch.observers.data(), scratch.shows_as.data());
  std::size_t kept = 0;
  for (std::size_t at = 0; at < fresh.size(); ++at) {
    fresh[at].shows_as = scratch.shows_as[at];
    if (fresh[at].shows_as != 0 || has_in_sight(memory, fresh[at].observer, target, fresh[at].thing))
      fresh[kept++] = fresh[at];
  }
  scratch.candidates.resize(first + kept);
}

// Awareness builds faster the nearer a thing is, as a share of how far off it can be seen in its light and cover.
float Sight::awareness_after(const Call& call, const MemoryWriter& memory, const SightCandidate& candidate,
                             const BeliefKind& sight, Tick when) const {
  constexpr float fastest = 4;
  const Row observer = candidate.observer;
  const std::size_t slot = memory.find(observer, sight.symbol, static_cast<std::uint64_t>(candidate.thing));
  const float before = slot < memory.end(observer) ? state_.awareness(call, memory, slot, when) : 0;
  const float seen_from = state_.agents.sight_range[observer] * state_.targets.table_of(sight).exposure[candidate.row];
  const float metres = std::max(distance(state_.agents.position[observer], candidate.at), 1e-3F);
  const float gain =
      static_cast<float>(call.to_seconds(period_)) * std::clamp(seen_from / metres, 1.0F, fastest) / sight.builds;
  return before + gain > 0.9999F ? 1 : before + gain;
}

// For a belief that this look has not renewed. One who is alive and has only moved is still known to have been there.
void Sight::find_missing(const Call& call, const MemoryWriter& memory, Row observer, std::size_t slot,
                         Scratch& scratch) const {
  constexpr float same_place = 1;  // Metres.
  const Observers& agents = state_.agents;
  const BeliefKind& kind = *memory.kinds.find(memory.kind[slot]);
  const Vec3& at = memory.at[slot];
  if (memory.forgotten(slot, kind) || !agents.awake[observer] || !agents.has_in_view(observer, at)) return;
  const TargetTable& target = state_.targets.table_of(kind);
  const Id thing{memory.key[slot]};
  if (const Row row = target.table.row(thing); row != no_row) {
    if (target.table != agents.table || agents.alive[row] || distance(target.position[row], at) <= same_place) return;
  }
  float lit = 1;
  state_.geometry.lighting(call, {&at, 1}, &lit);
  if (distance(agents.position[observer], at) > agents.sight_range[observer] * lit * keeps_sight) return;
  scratch.missing.push_back({observer, 0, target.bits, thing, at, no_row, true});
}

void Sight::keep_clear(const Call& call, std::vector<SightCandidate>& candidates, RayBatch& rays) const {
  rays.reset();
  for (const SightCandidate& candidate : candidates) rays.add(state_.agents.position[candidate.observer], candidate.at);
  state_.geometry.look(call, rays);
  std::size_t seen = 0;
  for (std::size_t ray = 0; ray < candidates.size(); ++ray) {
    candidates[seen] = candidates[ray];
    seen += rays.clear[ray];
  }
  candidates.resize(seen);
}

// The rays of those who have few candidates are traced together.
void Sight::keep_nearest_clear(const Call& call, Scratch& scratch) const {
  std::vector<SightCandidate>& all = scratch.candidates;
  scratch.seen.clear();
  auto few_end = all.begin();
  for (auto first = all.begin(), last = first; first != all.end(); first = last) {
    last = std::find_if(first, all.end(), [&](const SightCandidate& each) { return each.observer != first->observer; });
    if (last - first > 2 * std::ptrdiff_t{state_.memory.slots}) {
      trace_nearest_first(call, {first, last}, scratch);
    } else {
      few_end = few_end == first ? last : std::copy(first, last, few_end);
    }
  }
  all.erase(few_end, all.end());
  keep_clear(call, all, scratch.rays);
  if (scratch.seen.empty()) return;
  const auto middle = all.insert(all.end(), scratch.seen.begin(), scratch.seen.end());
  std::inplace_merge(all.begin(), middle, all.end(), [](auto& a, auto& b) { return a.observer < b.observer; });
}

// Once as many of a sight are seen as a memory holds, none that is further could be remembered, so none is traced.
void Sight::trace_nearest_first(const Call& call, std::span<SightCandidate> in_view, Scratch& scratch) const {
  const Vec3 eye = state_.agents.position[in_view[0].observer];
  const auto is_nearer = [&](const SightCandidate& a, const SightCandidate& b) {
    return std::tuple(distance_squared(a.at, eye), a.thing, a.table_bits) <
           std::tuple(distance_squared(b.at, eye), b.thing, b.table_bits);
  };
  std::array<std::uint32_t, most_sights> counts{};
  std::uint32_t full = 0;
  const auto is_needless = [&](const SightCandidate& each) {
    return each.shows_as != 0 && (each.shows_as & ~full) == 0;
  };
  for (std::size_t size = state_.memory.slots; !in_view.empty(); size *= 2) {
    const auto round_end = in_view.begin() + static_cast<std::ptrdiff_t>(std::min(size, in_view.size()));
    std::nth_element(in_view.begin(), round_end, in_view.end(), is_nearer);
    scratch.round.assign(in_view.begin(), round_end);
    keep_clear(call, scratch.round, scratch.rays);
    std::sort(scratch.round.begin(), scratch.round.end(), is_nearer);
    for (const SightCandidate& each : scratch.round) {
      if (is_needless(each)) continue;
      scratch.seen.push_back(each);
      for (std::uint32_t bits = each.shows_as; bits != 0; bits &= bits - 1) {
        if (++counts[std::countr_zero(bits)] == state_.memory.slots) full |= 1U << std::countr_zero(bits);
      }
    }
    in_view = {round_end, std::remove_if(round_end, in_view.end(), is_needless)};
  }
}

void Sight::ask_host(const Call& call, std::span<const SightCandidate> candidates) const {
  const RayColumns& rays = state_.host_rays.wanted;
  const Sender ask(rays.table, rays.sense, rays.from, rays.to, rays.thing, rays.thing_table, rays.missing, rays.asked);
  for (const SightCandidate& candidate : candidates) {
    const BeliefKind& sight = state_.kinds.sights()[std::countr_zero(candidate.table_bits)];
    ask.send(call, state_.agents.table.id(candidate.observer), RayColumns::sight,
             state_.agents.position[candidate.observer], candidate.at, static_cast<std::uint64_t>(candidate.thing),
             symbol(sight.table), candidate.is_missing, next_look[candidate.observer]);
  }
}

void Sight::remember(const Call& call, const MemoryWriter& memory, std::span<SightCandidate> candidates,
                     Scratch& scratch) const {
  state_.agents.reactions(call, scratch.lookers, scratch.reactions);
  auto next = candidates.begin();
  for (std::size_t index = 0; index < scratch.lookers.size(); ++index) {
    const Row observer = scratch.lookers[index];
    while (next != candidates.end() && next->observer < observer) ++next;
    const auto first = next;
    while (next != candidates.end() && next->observer == observer) ++next;
    if (!state_.agents.alive[observer]) {
      memory.used[observer] = 0;
      continue;
    }

    // What is known goes first, so that what is new does not push it out of a full memory as stale. What the host is
    // being asked about stays as it is until the answer.
    const bool asks_host = state_.geometry.asks_host();
    const std::span in_view(first, next);
    for (SightCandidate& seen : in_view.first(asks_host ? 0 : in_view.size())) refresh(memory, seen, memory.now);
    for (std::size_t slot = memory.begin(observer), end = memory.end(observer); slot < end; ++slot) {
      if (((memory.how[slot] & (TUMULT_IN_SIGHT | lifeless)) == 0) | (memory.sensed[slot] == memory.now)) continue;
      const auto is_asked = [&](const SightCandidate& asked) {
        return is_about(memory, slot, asked.thing, asked.table_bits);
      };
      if (asks_host && std::any_of(first, next, is_asked)) continue;
      find_missing(call, memory, observer, slot, scratch);
      memory.how[slot] &= ~TUMULT_IN_SIGHT;
    }
    if (asks_host) continue;
    for (const SightCandidate& seen : in_view) notice_news(call, memory, seen, memory.now, scratch.reactions[index]);
  }
}

void Sight::notice_news(const Call& call, const MemoryWriter& memory, const SightCandidate& candidate, Tick when,
                        float reaction) const {
  if (candidate.shows_as == 0) return;
  const Observers& agents = state_.agents;
  const bool lives =
      candidate.table_bits == state_.targets.agents().bits && agents.alive[agents.table.row(candidate.thing)];
  for (std::uint32_t bits = candidate.shows_as; bits != 0; bits &= bits - 1) {
    const BeliefKind& sight = state_.kinds.sights()[std::countr_zero(bits)];
    Belief belief{.kind = sight.symbol,
                  .key = static_cast<std::uint64_t>(candidate.thing),
                  .sensed = when,
                  .news = when + ticks_within(call, reaction),
                  .at = candidate.at,
                  .strength = 1,
                  .amount = sight.builds > 0 ? awareness_after(call, memory, candidate, sight, when) : 0,
                  .how = static_cast<std::uint16_t>(TUMULT_SEEN | TUMULT_IN_SIGHT | (lives ? 0 : lifeless))};
    if (sight.builds > 0 && belief.amount < 1) belief.news = never;
    state_.notice(call, memory, candidate.observer, belief);
  }
}

// Renews or drops what the observer already believed of the thing, and leaves in `shows_as` what is news.
void Sight::refresh(const MemoryWriter& memory, SightCandidate& candidate, Tick when) const {
  // Where it lies is a matter of chance, so the search has no branch to mispredict.
  std::size_t slot = 0;
  std::size_t matches = 0;
  for (std::size_t each = memory.begin(candidate.observer), end = memory.end(candidate.observer); each < end; ++each) {
    const bool same = Id{memory.key[each]} == candidate.thing;
    slot = same ? each : slot;
    matches += static_cast<std::size_t>(same);
  }
  for (; matches != 0; --slot) {
    if (Id{memory.key[slot]} != candidate.thing) continue;
    --matches;
    const BeliefKind& kind = *state_.kinds.find(memory.kind[slot]);
    const std::uint32_t bit = kind.bit & candidate.table_bits;
    if ((candidate.shows_as & bit) != 0 && !memory.forgotten(slot, kind)) {
      if (kind.builds > 0 && memory.news[slot] == never) continue;
      memory.at[slot] = candidate.at;
      memory.sensed[slot] = when;
      memory.how[slot] = (memory.how[slot] & ~TUMULT_TOLD) | TUMULT_IN_SIGHT;
      candidate.shows_as &= ~bit;
    } else if (bit != 0) {
      memory.drop(candidate.observer, slot);
    }
  }
}

}  // namespace tumult::senses
