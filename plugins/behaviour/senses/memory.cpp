// Taking in news: habit, and what gives way in a full memory.
#include "memory.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <tumult/vectors.hpp>

namespace tumult::senses {
namespace {

/// Past this many, repeats add nothing to a habit, so that it always wears off.
constexpr Tick deepest_habit = 20;

constexpr std::size_t most_slots = 255;
/// Above any worth that `worth_keeping` gives.
constexpr std::uint64_t in_reserve = std::uint64_t{1} << 63U;

std::uint32_t slots_setting(const Setup& setup) {
  const Value slots = setup.setting({"memory", "integer 1..255", "The most beliefs that an agent holds", "32"});
  return std::max<std::uint32_t>(1, slots.integer());
}

/// Importance, then youth, then nearness, as one number so that the least is found without a branch.
std::uint64_t worth_keeping(const BeliefKind& kind, Tick age, float metres_squared) {
  constexpr Tick oldest = (Tick{1} << 24U) - 1;
  const auto youth = static_cast<std::uint64_t>(oldest - std::clamp<Tick>(age, 0, oldest));
  // Floats that are not negative are in the same order as their bits.
  const std::uint32_t nearness = ~std::bit_cast<std::uint32_t>(metres_squared) >> 4U;
  return kind.importance_rank << 52U | youth << 28U | nearness;
}

}  // namespace

float count_habit(const BeliefKind& kind, Tick& worn_off, Tick now) {
  const Tick left = std::max<Tick>(0, worn_off - now);
  worn_off = now + std::min(left + kind.recovery, deepest_habit * kind.recovery);
  return static_cast<float>(left) / static_cast<float>(kind.recovery);
}

MemoryColumns::MemoryColumns(const Setup& setup, const Agents& agents, const BeliefKinds& known)
    : kinds(known),
      slots(slots_setting(setup)),
      reserved(std::max<std::uint32_t>(1, slots / (2 * std::max<std::size_t>(1, known.all().size())))),
      alive(agents.alive),
      used(setup.private_column<std::uint8_t>(agents.table, "belief_slots", "How many it has used")),
      beliefs(BeliefColumns::in_memory(setup, agents.table, slots)) {}

std::size_t MemoryWriter::find(Row agent, Symbol of_kind, std::uint64_t with_key) const {
  std::size_t slot = begin(agent);
  while (slot < end(agent) && (key[slot] != with_key || kind[slot] != of_kind)) ++slot;
  return slot;
}

// It takes the slot of what it replaces, or else a forgotten belief's, or else a new one, or else the weakest's.
bool MemoryWriter::learn(Row agent, const Vec3& position, Belief& belief) const {
  const std::size_t none = end(agent);
  std::size_t slot = find(agent, belief.kind, belief.key);
  if (slot != none) {
    if (sensed[slot] > belief.sensed && !forgotten(slot)) return false;
  } else {
    for (slot = begin(agent); slot < none && !forgotten(slot);) ++slot;
    if (slot == none && used[agent] < width) {
      ++used[agent];
    } else if (slot == none) {
      slot = weakest(agent, position, belief);
      if (slot == none) return false;
    }
  }
  if (const BeliefKind& of = *kinds.find(belief.kind); of.habit && belief.news != never) {
    belief.strength = std::min(belief.strength, of.strength_after(count_habit(of, of.habit[agent], now)));
  }
  put(slot, belief);
  return true;
}

// In a full memory: the slot of the weakest belief if that is weaker than this, or else `end(agent)`.
std::size_t MemoryWriter::weakest(Row agent, const Vec3& position, const Belief& belief) const {
  // The weakest of all is not the one to go if that would take its kind below its reserve; then its kind is passed
  // over.
  const std::span held(kind + begin(agent), width);
  const auto count = [&](Symbol of) { return static_cast<std::size_t>(std::count(held.begin(), held.end(), of)); };
  std::array<std::uint64_t, most_slots> worths;
  const std::span worth(worths.data(), width);
  for (std::size_t lane = 0, slot = begin(agent); lane < width; ++lane, ++slot) {
    const Tick age = (now - sensed[slot]) * static_cast<Tick>(!in_sight(slot));
    worth[lane] = worth_keeping(*kinds.find(kind[slot]), age, distance_squared(at[slot], position));
  }
  std::uint64_t offered = worth_keeping(*kinds.find(belief.kind), 0, distance_squared(belief.at, position));
  if (count(belief.kind) < reserved) offered |= in_reserve;
  for (;;) {
    const auto least = static_cast<std::size_t>(std::min_element(worth.begin(), worth.end()) - worth.begin());
    if (worth[least] >= offered) return end(agent);
    const Symbol of = held[least];
    const bool gives_way =
        (worth[least] & in_reserve) != 0 || (of == belief.kind ? (offered & in_reserve) == 0 : count(of) > reserved);
    if (gives_way) return begin(agent) + least;
    for (std::size_t lane = 0; lane < width; ++lane) worth[lane] |= held[lane] == of ? in_reserve : 0;
  }
}

}  // namespace tumult::senses
