// What is known is renewed first, so that what is new does not push it out of a full memory as stale.
#include "sight_memory.hpp"

#include <algorithm>
#include <bit>
#include <functional>

namespace tumult::senses {
namespace {

std::size_t hash_of(Row observer, Id thing) {
  return static_cast<std::uint64_t>(thing) + std::uint64_t{observer} * 0x9e3779b1U;
}

/// False if the belief is to be dropped, as the thing is no longer that sight or it had been forgotten.
[[gnu::always_inline]] inline bool renew_belief(const MemoryWriter& memory, std::size_t slot, const BeliefKind& kind,
                                                Sighting& sighting, Tick when) {
  if ((sighting.shows_as & kind.bit) == 0 || memory.forgotten(slot, kind)) return false;
  if (kind.builds > 0 && memory.news[slot] == never) return true;
  memory.at[slot] = sighting.at;
  memory.sensed[slot] = when;
  memory.how[slot] = (memory.how[slot] & ~TUMULT_TOLD) | TUMULT_IN_SIGHT;
  sighting.shows_as &= ~kind.bit;
  return true;
}

// Awareness builds faster the nearer a thing is, as a share of how far off it can be seen in its light and cover. What
// has stayed in sight counts for all the time since the last look, however long that was put off. What has come
// into sight may have done so in this very tick.
float awareness_after(const LookContext& look, const MemoryWriter& memory, const Sighting& sighting,
                      const BeliefKind& sight, Tick when) {
  constexpr float fastest = 4;
  const auto& [call, state, target] = look;
  const Row observer = sighting.observer;
  const std::size_t slot = memory.find(observer, sight.symbol, static_cast<std::uint64_t>(sighting.thing));
  const bool is_known = slot < memory.end(observer);
  const float before = is_known ? state.awareness(call, memory, slot, when) : 0;
  const Tick ticks = is_known && memory.in_sight(slot) ? when - memory.sensed[slot] : 1;
  const float seen_from = state.agents.sight_range[observer] * target.exposure[sighting.row];
  const float metres = std::max(distance(state.agents.position[observer], sighting.at), 1e-3F);
  const float gain =
      static_cast<float>(call.to_seconds(ticks)) * std::clamp(seen_from / metres, 1.0F, fastest) / sight.builds;
  return before + gain > 0.9999F ? 1 : before + gain;
}

/// It gives those of `sights` for which the memory had no room.
std::uint32_t notice_sights(const LookContext& look, const MemoryWriter& memory, const Sighting& sighting,
                            std::uint32_t sights, Tick when, Tick reacts) {
  const bool lives = look.target.table == look.state.agents.table && memory.alive[sighting.row];
  std::uint32_t refused = 0;
  for (; sights != 0; sights &= sights - 1) {
    const BeliefKind& sight = memory.kinds.sights()[std::countr_zero(sights)];
    Belief belief{.kind = sight.symbol,
                  .key = static_cast<std::uint64_t>(sighting.thing),
                  .sensed = when,
                  .news = reacts,
                  .at = sighting.at,
                  .strength = 1,
                  .amount = sight.builds > 0 ? awareness_after(look, memory, sighting, sight, when) : 0,
                  .how = static_cast<std::uint16_t>(TUMULT_SEEN | TUMULT_IN_SIGHT | (lives ? 0 : lifeless))};
    if (sight.builds > 0 && belief.amount < 1) belief.news = never;
    // A further one of a sight that builds may have a slot already.
    if (!look.state.notice(look.call, memory, sighting.observer, belief) && sight.builds == 0) refused |= sight.bit;
  }
  return refused;
}

}  // namespace

Buffer<Sighting>& SightMemory::compare(const LookContext& look, const MemoryWriter& memory,
                                       std::span<const Row> observers, Buffer<Sighting>& seen) {
  index(seen);
  pair(look, memory, observers, seen.all());
  missing_.clear();
  const std::span<const Held> held = held_.all();
  each_where(
      held.size(), [&](std::size_t at) { return held[at].is_lost; },
      [&](std::size_t at) { lose_sight(look, memory, held[at].observer, held[at].slot); });
  return missing_;
}

void SightMemory::index(Buffer<Sighting>& seen) {
  const auto count = static_cast<std::uint32_t>(seen.size());
  *seen.room_for(1) = {};
  buckets_.assign(std::bit_ceil(6 * seen.size() + 64), count);
  next_.resize(count);
  const std::span<const Sighting> all = seen.all();
  for (std::uint32_t at = 0; at < count; ++at)
    next_[at] = std::exchange(buckets_[hash_of(all[at].observer, all[at].thing) & (buckets_.size() - 1)], at);
}

// Whether a belief has a sighting is a matter of chance, so only a collision in the table takes a branch.
void SightMemory::pair(const LookContext& look, const MemoryWriter& memory, std::span<const Row> observers,
                       std::span<Sighting> seen) {
  const std::uint32_t table_bits = look.target.bits;
  const auto none = static_cast<std::uint32_t>(seen.size());
  // What is remembered, and can cease to be its sight, may be seen to have done so.
  const std::uint16_t to_follow_up = TUMULT_IN_SIGHT | lifeless | (look.target.has_conditions ? TUMULT_SEEN : 0);
  held_.clear();
  Held* held = held_.room_for(observers.size() * memory.width);
  Sighting* const sightings = seen.data();
  const Symbol* const kinds = memory.kind;
  const std::uint64_t* const keys = memory.key;
  const std::uint16_t* const hows = memory.how;
  const std::uint32_t* const buckets = buckets_.data();
  const std::size_t last_bucket = buckets_.size() - 1;
  const BeliefKind* kind = memory.kinds.all().data();
  for (std::size_t index = 0; index < observers.size(); ++index) {
    const Row observer = observers[index];
    memory.expect_look(observers[std::min(index + 6, observers.size() - 1)]);
    for (std::size_t slot = memory.begin(observer), end = memory.end(observer); slot < end; ++slot) {
      const std::uint64_t key = keys[slot];
      std::uint32_t at = buckets[hash_of(observer, Id{key}) & last_bucket];
      const auto differences = [&] {
        return (static_cast<std::uint64_t>(sightings[at].thing) ^ key) | (sightings[at].observer ^ observer);
      };
      while (std::min<std::uint64_t>(none - at, differences()) != 0) [[unlikely]] at = next_[at];
      // Beliefs of one kind mostly come together.
      if (kind->symbol != kinds[slot]) [[unlikely]]
        kind = memory.kinds.find(kinds[slot]);
      // Ids of different tables may be equal, so it must be of one of this table's sights.
      const bool is_of_table = (kind->bit & table_bits) != 0;
      const std::uint16_t how = hows[slot];
      const bool is_paired = is_of_table & (at != none) & (((how & TUMULT_IN_SIGHT) != 0) | !sightings[at].at_edge);
      held->kind = kind;
      held->slot = slot;
      held->observer = observer;
      held->sighting = at;
      held->is_paired = is_paired;
      held++->is_lost = is_of_table & !is_paired & ((how & to_follow_up) != 0);
    }
  }
  held_.end_at(held);
}

// One who is alive and has only moved is still known to have been there, and so is a thing that left while in sight.
void SightMemory::lose_sight(const LookContext& look, const MemoryWriter& memory, Row observer, std::size_t slot) {
  constexpr float same_place = 1;  // Metres.
  const Observers& agents = look.state.agents;
  const TargetTable& target = look.target;
  const bool was_in_sight = memory.in_sight(slot);
  const bool is_forgotten = memory.forgotten(slot);
  memory.how[slot] &= ~TUMULT_IN_SIGHT;
  if (is_forgotten || !agents.awake[observer]) return;
  const Id thing{memory.key[slot]};
  const auto looks_at = [&](const Vec3& at, float exposure) {
    if (!agents.cone(observer, agents.sight_range[observer] * exposure * keeps_sight).holds(at)) return false;
    missing_.add() = {.thing = thing, .at = at, .observer = observer};
    return true;
  };

  const Vec3& remembered_at = memory.at[slot];
  if (const Row row = target.table.row(thing); row != no_row) {
    if (target.has_conditions) {
      std::uint32_t sights = target.shows_as[row];
      if (sights != 0)
        look.state.targets.shown_to(look.call, target, {&row, 1}, &agents.table.ids()[observer], &sights);
      if (sights == 0 && target.exposure[row] > 0 && looks_at(target.position[row], target.exposure[row])) return;
    }
    if (target.table == agents.table) {
      if (agents.alive[row] && (was_in_sight || (memory.how[slot] & lifeless) == 0)) return;
    } else if (was_in_sight && target.position[row] != remembered_at) {
      memory.how[slot] &= ~lifeless;
      return;
    }
    if (distance(target.position[row], remembered_at) <= same_place) return;
  }
  if (!was_in_sight && (memory.how[slot] & lifeless) == 0) return;
  float lit = 1;
  look.state.geometry.lighting(look.call, {&remembered_at, 1}, &lit);
  looks_at(remembered_at, lit);
}

template <class Visit>
void SightMemory::each_pair(Visit&& visit) {
  const std::span<const Held> held = held_.all();
  each_where(
      held.size(), [&](std::size_t at) { return held[at].is_paired; }, [&](std::size_t at) { visit(held[at]); });
}

void SightMemory::keep_paired(std::span<Sighting> seen) {
  each_pair([&](const Held& held) { seen[held.sighting].at_edge = 0; });
}

void SightMemory::renew_paired(const MemoryWriter& memory, std::span<Sighting> seen) {
  dropped_.clear();
  each_pair([&](const Held& held) {
    seen[held.sighting].at_edge = 0;
    if (!renew_belief(memory, held.slot, *held.kind, seen[held.sighting], memory.now)) dropped_.push_back(&held);
  });
  // From the last slot to the first, as dropping a belief moves its agent's last.
  for (auto held = dropped_.rbegin(); held != dropped_.rend(); ++held) memory.drop((*held)->observer, (*held)->slot);
}

void SightMemory::renew(const LookContext& look, const MemoryWriter& memory, Sighting& sighting, Tick when) {
  memory.drop_if(sighting.observer, [&](std::size_t slot) {
    return memory.is_about(slot, sighting.thing, look.target.bits) &&
           !renew_belief(memory, slot, *memory.kinds.find(memory.kind[slot]), sighting, when);
  });
}

void SightMemory::notice(const LookContext& look, const MemoryWriter& memory, Buffer<Sighting>& seen, Tick when) {
  seen.keep_if(0, [](const Sighting& each, std::size_t) { return (each.shows_as != 0) & !each.at_edge; });
  const std::span<const Sighting> news = seen.all();
  rows_.clear();
  for (const Sighting& each : news) {
    if (rows_.empty() || rows_.back() != each.observer) rows_.push_back(each.observer);
  }
  look.state.agents.reactions(look.call, rows_, reactions_);

  std::size_t next = 0;
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    // A distance above an index: floats that are not negative are in the same order as their bits.
    nearest_first_.clear();
    std::uint32_t wanted = 0;
    for (; next < news.size() && news[next].observer == rows_[index]; ++next) {
      nearest_first_.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(news[next].distance_squared)} << 32U | next);
      wanted |= news[next].shows_as;
    }
    const Tick reacts = when + ticks_within(look.call, reactions_[index]);
    std::make_heap(nearest_first_.begin(), nearest_first_.end(), std::greater());
    // If there is no room for one of a sight, there is none for any further off.
    for (auto end = nearest_first_.end(); end != nearest_first_.begin() && wanted != 0; --end) {
      const Sighting& nearest = news[static_cast<std::uint32_t>(nearest_first_.front())];
      wanted &= ~notice_sights(look, memory, nearest, nearest.shows_as & wanted, when, reacts);
      std::pop_heap(nearest_first_.begin(), end, std::greater());
    }
  }
}

}  // namespace tumult::senses
