// A belief, and how beliefs lie in columns: many to a row in an agent's memory, or one to a row while in flight.
#pragma once

#include <tumult/services/senses.h>

#include <tumult/plugin.hpp>
#include <type_traits>

namespace senses {

using namespace tumult;

/// Set in the key of a happening that no agent made.
inline constexpr std::uint64_t nobody_bit = std::uint64_t{1} << 63U;

/// What a belief says; see tumult_belief. It is stored whole, since in a large world each column is a cache miss.
struct Details {
  Tick sensed = 0;
  Tick news = 0;  ///< Until this tick the agent has not yet reacted, and acts as if it knew nothing.
  Vec3 at{};
  float radius = 0;
  float strength = 1;
  float amount = 0;
  std::uint32_t how = 0;
  std::uint32_t hops = 0;  ///< How many alarms it has passed through; 0 for what the agent sensed itself.
};
static_assert(sizeof(Details) == 48, "padding would put chance bytes in the state");

struct Belief {
  Symbol kind = Symbol::none;
  std::uint64_t key = 0;  ///< The id of the row seen or of the agent that made it happen, or else a key for its place.
  Details details{};
};

/// The cells of the belief columns, indexed by slot.
template <bool Writable>
struct BeliefCells {
  template <class T>
  using Cells = std::conditional_t<Writable, T, const T>*;

  Cells<Symbol> kind;
  Cells<std::uint64_t> key;
  Cells<Details> details;

  Belief get(std::size_t slot) const { return {kind[slot], key[slot], details[slot]}; }
  void put(std::size_t slot, const Belief& belief) const {
    kind[slot] = belief.kind;
    key[slot] = belief.key;
    details[slot] = belief.details;
  }
};

template <bool Writable, class T>
auto* cells_of(const Write<T>& column) {
  if constexpr (Writable) {
    return column.all().data();
  } else {
    return column.read().all().data();
  }
}

class BeliefColumns {
 public:
  BeliefColumns(const Setup& setup, Table table, std::string_view prefix, std::uint32_t slots)
      : kind_(setup.column<Symbol>(table, join(prefix, "kind"), "The sight or stimulus",
                                   {.lanes = slots, .guarded = true})),
        key_(setup.column<std::uint64_t>(table, join(prefix, "key"), "Tells apart beliefs of one kind",
                                         {.lanes = slots, .guarded = true})),
        details_(setup.column<std::uint64_t>(table, join(prefix, "details"), "Where, when and how surely, packed",
                                             {.lanes = slots * detail_lanes, .guarded = true})) {}

  void declare(const Setup& setup, std::uint32_t access) const {
    for (const tumult_column* column : {kind_.raw(), key_.raw(), details_.raw()}) setup.uses(column, access);
  }

  template <bool Writable>
  BeliefCells<Writable> cells() const {
    using Packed = decltype(BeliefCells<Writable>::details);
    return {cells_of<Writable>(kind_), cells_of<Writable>(key_),
            reinterpret_cast<Packed>(cells_of<Writable>(details_))};
  }

 private:
  static constexpr std::uint32_t detail_lanes = sizeof(Details) / sizeof(std::uint64_t);

  Write<Symbol> kind_;
  Write<std::uint64_t> key_;
  Write<std::uint64_t> details_;
};

}  // namespace senses
