// What each agent remembers: a fixed number of slots for beliefs, of which the first few have been used.
//
// Forgetting costs nothing. A belief that is too old stays in its slot, unread, until news takes its place.
#pragma once

#include "beliefs.hpp"
#include "kinds.hpp"
#include "prefetch.hpp"

namespace senses {

struct Memory {
  Memory(const Setup& setup, Table agents, const Kinds& known);

  void declare(const Setup& setup, std::uint32_t access) const {
    setup.uses(used.raw(), access);
    setup.reads(alive);
    beliefs.declare(setup, access);
  }

  const Kinds& kinds;
  std::uint32_t slots;
  Read<bool> alive;
  Write<std::uint8_t> used;
  BeliefColumns beliefs;
};

/// Every agent's memory, for the length of one call.
template <bool Writable>
struct Slots : BeliefCells<Writable> {
  Slots(const Call& call, const Memory& memory)
      : BeliefCells<Writable>(memory.beliefs.cells<Writable>()),
        kinds(memory.kinds),
        now(call.tick()),
        width(memory.slots),
        alive(memory.alive.all().data()),
        used(cells_of<Writable>(memory.used)) {}

  std::size_t begin(Row agent) const { return agent * width; }
  std::size_t end(Row agent) const { return begin(agent) + used[agent]; }
  bool in_sight(std::size_t slot) const { return (this->details[slot].how & TUMULT_IN_SIGHT) != 0; }
  /// A far sound is already old when it arrives, so a stimulus is remembered from when it was noticed.
  bool forgotten(std::size_t slot, const Kind& of) const {
    const Details& held = this->details[slot];
    return (now - (of.bit != 0 ? held.sensed : held.news) > of.remembered) & !in_sight(slot);
  }
  bool forgotten(std::size_t slot) const { return forgotten(slot, *kinds.find(this->kind[slot])); }
  /// A sound does not say who made it, nor an alarm whom it is about.
  Id who(std::size_t slot) const {
    const bool seen = (this->details[slot].how & TUMULT_SEEN) != 0 && this->details[slot].hops == 0;
    return seen && (this->key[slot] & nobody_bit) == 0 ? Id{this->key[slot]} : Id::none;
  }

  /// Starts fetching an agent's beliefs, which in a large world are out of the cache.
  void expect_use(Row agent) const {
    const std::size_t count = std::min<std::size_t>(used[agent] + 1, width);
    prefetch_all(std::span(this->kind + begin(agent), count));
    prefetch_all(std::span(this->key + begin(agent), count));
    prefetch_all(std::span(this->details + begin(agent), count));
  }

  /// Whether a living agent has reacted to a belief, and not yet forgotten it.
  bool acts_on(std::size_t slot, const Kind& of) const {
    return (this->details[slot].news <= now) & !forgotten(slot, of);
  }

  /// Calls `visit(slot)` for each belief that the agent acts on, of a kind that `wanted` accepts.
  template <class Wanted, class Visit>
  void each_if(Row agent, Wanted&& wanted, Visit&& visit) const {
    if (!alive[agent]) return;
    for (std::size_t slot = begin(agent), last = end(agent); slot < last; ++slot) {
      if (wanted(this->kind[slot]) && acts_on(slot, *kinds.find(this->kind[slot]))) visit(slot);
    }
  }
  template <class Visit>
  void each(Row agent, Symbol kind, Visit&& visit) const {
    const auto same = [kind](Symbol other) { return other == kind; };
    each_if(agent, same, visit);
  }
  template <class Visit>
  void each(Row agent, Visit&& visit) const {
    const auto any = [](Symbol) { return true; };
    each_if(agent, any, visit);
  }

  const Kinds& kinds;
  Tick now;
  std::size_t width;
  const bool* alive;
  std::conditional_t<Writable, std::uint8_t, const std::uint8_t>* used;
};

using Recollection = Slots<false>;

/// Changes memories.
class Minds : public Slots<true> {
 public:
  using Slots::Slots;

  /// The slot of the agent's belief about that, or `end(agent)`.
  std::size_t find(Row agent, Symbol of_kind, std::uint64_t with_key) const;
  /// Takes in news, weakened by habit, in place of what the agent believed about the same thing. It says whether
  /// there was room.
  bool learn(Row agent, const Vec3& position, Belief& belief) const;
  /// The agent's last belief takes its place.
  void drop(Row agent, std::size_t slot) const { put(slot, get(begin(agent) + --used[agent])); }

  template <class Unwanted>
  void drop_if(Row agent, Unwanted&& unwanted) const {
    for (std::size_t slot = end(agent); slot-- > begin(agent);) {
      if (unwanted(slot)) drop(agent, slot);
    }
  }

 private:
  std::size_t room_for(Row agent, const Vec3& position, const Belief& belief) const;
};

}  // namespace senses
