// What each agent remembers: a fixed number of slots for beliefs, of which the first few have been used.
//
// Forgetting costs nothing. A belief that is too old stays in its slot, unread, until news takes its place.
#pragma once

#include <tumult/agents.hpp>
#include <tumult/unstable/prefetch.hpp>

#include "beliefs.hpp"
#include "kinds.hpp"

namespace tumult::senses {

/// Adds one of a kind to a habit, and says how many recent ones it had before.
float count_habit(const BeliefKind& kind, Tick& worn_off, Tick now);

struct MemoryColumns {
  MemoryColumns(const Setup& setup, const Agents& agents, const BeliefKinds& known);

  /// Declares TUMULT_READ_OWN or TUMULT_WRITE of agents' memories.
  void declare(const Setup& setup, std::uint32_t access) const {
    setup.uses(used.raw(), access);
    setup.reads_own(alive);
    beliefs.declare(setup, access);
  }

  const BeliefKinds& kinds;
  std::uint32_t slots;
  std::uint32_t reserved;  ///< So many beliefs of each kind give way to no other kind's.
  Read<bool> alive;
  Write<std::uint8_t> used;
  BeliefColumns beliefs;
};

/// Every agent's memory, for the length of one call.
template <template <class> class Cells>
struct MemoryView : BeliefCells<Cells> {
  MemoryView(const Call& call, const MemoryColumns& memory)
      : BeliefCells<Cells>(memory.beliefs),
        kinds(memory.kinds),
        now(call.tick()),
        width(memory.slots),
        reserved(memory.reserved),
        alive(memory.alive.all().data()),
        used(cells_of<Cells>(memory.used)) {}

  std::size_t begin(Row agent) const { return agent * width; }
  std::size_t end(Row agent) const { return begin(agent) + used[agent]; }
  bool in_sight(std::size_t slot) const { return (this->how[slot] & TUMULT_IN_SIGHT) != 0; }
  /// A far sound is already old when it arrives, so a stimulus is remembered from when it was noticed.
  [[gnu::always_inline]] bool forgotten(std::size_t slot, const BeliefKind& of) const {
    return (now - (of.bit != 0 ? this->sensed : this->news)[slot] > of.remembered) & !in_sight(slot);
  }
  [[gnu::always_inline]] bool forgotten(std::size_t slot) const {
    return forgotten(slot, *kinds.find(this->kind[slot]));
  }
  /// Whether a belief is about that row. Ids of different tables may be equal, so it must be of one of these sights.
  bool is_about(std::size_t slot, Id thing, std::uint32_t sights) const {
    return Id{this->key[slot]} == thing && (kinds.find(this->kind[slot])->bit & sights) != 0;
  }
  /// A sound does not say who made it, nor an alarm whom it is about.
  [[gnu::always_inline]] Id who(std::size_t slot) const {
    const bool seen = ((this->how[slot] & TUMULT_SEEN) != 0) & (this->hops[slot] == 0) & (this->key[slot] < nobody_bit);
    return Id{this->key[slot] * static_cast<std::uint64_t>(seen)};
  }

  /// Starts fetching an agent's first few beliefs, which in a large world are out of the cache.
  [[gnu::always_inline]] void expect_use(Row agent) const {
    prefetch(used + agent);
    each_field([first = begin(agent)](const auto* cells) { prefetch(cells + first); }, *this);
  }

  /// The same for the fields that every look uses.
  [[gnu::always_inline]] void expect_look(Row agent) const {
    [first = begin(agent)](const auto*... cells) { (prefetch(cells + first), ...); }(this->kind, this->key,
                                                                                     this->sensed, this->at, this->how);
  }

  /// Whether a living agent has reacted to a belief, and not yet forgotten it.
  [[gnu::always_inline]] bool acts_on(std::size_t slot, const BeliefKind& of) const {
    return (this->news[slot] <= now) & !forgotten(slot, of);
  }

  /// Calls `visit(slot)` for each belief that the agent acts on.
  template <class Visit>
  void each(Row agent, Visit&& visit) const {
    for (std::size_t slot = begin(agent), last = alive[agent] ? end(agent) : slot; slot < last; ++slot) {
      if (acts_on(slot, *kinds.find(this->kind[slot]))) visit(slot);
    }
  }
  /// The same for those of one kind.
  template <class Visit>
  void each(Row agent, Symbol name, Visit&& visit) const {
    for (std::size_t slot = begin(agent), last = alive[agent] ? end(agent) : slot; slot < last; ++slot) {
      if (this->kind[slot] == name && acts_on(slot, *kinds.find(name))) visit(slot);
    }
  }

  const BeliefKinds& kinds;
  Tick now;
  std::size_t width;
  std::size_t reserved;
  const bool* alive;
  Cells<std::uint8_t> used;
};

using MemoryReader = MemoryView<CellsToRead>;

/// Changes memories.
class MemoryWriter : public MemoryView<CellsToWrite> {
 public:
  using MemoryView::MemoryView;

  /// The slot of the agent's belief about that, or `end(agent)`.
  std::size_t find(Row agent, Symbol of_kind, std::uint64_t with_key) const;
  /// Takes in news, weakened by the agent's habit if that is deeper than its place's, in place of what the agent
  /// believed about the same thing. It says whether there was room.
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
  std::size_t weakest(Row agent, const Vec3& position, const Belief& belief) const;
};

}  // namespace tumult::senses
