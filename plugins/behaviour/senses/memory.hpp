// What each agent remembers: a fixed number of slots for beliefs, of which the first few are in use.
#pragma once

#include "beliefs.hpp"
#include "kinds.hpp"

namespace senses {

/// A hint that this memory will soon be used.
inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
#endif
}

struct Memory {
  Memory(const Setup& setup, Table agents);

  void declare(const Setup& setup, std::uint32_t access) const {
    setup.uses(used.raw(), access);
    beliefs.declare(setup, access);
  }

  std::uint32_t slots;
  Write<std::uint8_t> used;
  BeliefColumns beliefs;
};

/// Every agent's memory, for the length of one call.
template <bool Writable>
struct Slots : BeliefCells<Writable> {
  Slots(const Call& call, const Memory& memory)
      : BeliefCells<Writable>(memory.beliefs.cells<Writable>()), now(call.tick()), width(memory.slots) {
    if constexpr (Writable) {
      used = memory.used.all().data();
    } else {
      used = memory.used.read().all().data();
    }
  }

  std::size_t begin(Row agent) const { return agent * width; }
  std::size_t end(Row agent) const { return begin(agent) + used[agent]; }
  /// Starts fetching an agent's first beliefs, which in a large world are far apart and out of the cache.
  void expect_use(Row agent) const {
    const std::size_t slot = begin(agent);
    const auto fetch = [slot](const auto*... cells) { (prefetch(cells + slot), ...); };
    fetch(this->kind, this->key, this->at, this->radius, this->sensed, this->news, this->strength, this->amount,
          this->how, this->hops);
  }
  bool in_sight(std::size_t slot) const { return (this->how[slot] & TUMULT_IN_SIGHT) != 0; }

  /// Calls `visit(slot)` for each belief that the agent has had time to react to, of a kind that `wanted` accepts.
  template <class Wanted, class Visit>
  void each_if(Row agent, Wanted&& wanted, Visit&& visit) const {
    for (std::size_t slot = begin(agent), last = end(agent); slot < last; ++slot) {
      if (wanted(this->kind[slot]) && this->news[slot] <= now) visit(slot);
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

  Tick now;
  std::size_t width;
  std::conditional_t<Writable, std::uint8_t, const std::uint8_t>* used;
};

using Recollection = Slots<false>;

/// Changes memories.
class Minds : public Slots<true> {
 public:
  Minds(const Call& call, const Memory& memory, const Kinds& kinds) : Slots(call, memory), kinds_(kinds) {}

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
  void forget_old(Row agent) const {
    drop_if(agent, [this](std::size_t slot) {
      if (in_sight(slot)) return false;
      const Kind& of = *kinds_.find(kind[slot]);
      // A far sound is already old when it arrives, so a stimulus is remembered from when it was noticed.
      return now - (of.bit != 0 ? sensed[slot] : news[slot]) > of.remembered;
    });
  }

 private:
  std::size_t room_for(Row agent, const Vec3& position, const Belief& belief) const;

  const Kinds& kinds_;
};

}  // namespace senses
