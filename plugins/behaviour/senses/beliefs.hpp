// A belief, and how beliefs lie in columns: many to a row in an agent's memory, or one to a row while in flight.
#pragma once

#include <tumult/services/senses.h>

#include <tumult/plugin.hpp>
#include <type_traits>

namespace tumult::senses {

/// Set in the key of a stimulus that no agent made.
inline constexpr std::uint64_t nobody_bit = std::uint64_t{1} << 63U;

/// The `news` of a sight of which the agent is not yet aware.
inline constexpr Tick never = INT64_MAX;

// Bits of `how` beside those of senses.h, which other plugins are not shown.

/// A percept of the sound of what the listener has already seen.
inline constexpr std::uint16_t bang_after_flash = 8;
/// A sight of a body or a thing, which is expected to be there when the agent looks again.
inline constexpr std::uint16_t lifeless = 32;

/// The fields of a belief, each as a value, a column or a pointer to cells. See tumult_belief.
template <template <class> class Of>
struct BeliefFields {
  Of<Symbol> kind{};
  Of<std::uint64_t>
      key{};  ///< The id of the row seen or of the agent that made it happen, or else a key for its place.
  Of<Tick> sensed{};
  Of<Tick> news{};  ///< Until this tick the agent has not yet reacted, and acts as if it knew nothing.
  Of<Vec3> at{};
  Of<float> radius{};
  Of<float> strength{};
  Of<float> amount{};
  Of<std::uint16_t> how{};
  Of<std::uint16_t> hops{};  ///< How many alarms it has passed through; 0 for what the agent sensed itself.
};

/// Calls `visit` for each field, with that field of each argument.
template <class Visit, class... Fields>
[[gnu::always_inline]] inline void each_field(Visit&& visit, Fields&... fields) {
  visit(fields.kind...);
  visit(fields.key...);
  visit(fields.sensed...);
  visit(fields.news...);
  visit(fields.at...);
  visit(fields.radius...);
  visit(fields.strength...);
  visit(fields.amount...);
  visit(fields.how...);
  visit(fields.hops...);
}

using Belief = BeliefFields<std::type_identity_t>;

class BeliefColumns : public BeliefFields<Write> {
 public:
  /// The private columns of agents' memories.
  static BeliefColumns in_memory(const Setup& setup, Table agents, std::uint32_t slots) {
    return {setup, agents, "belief_", "belief_news", {.lanes = slots, .flags = TUMULT_PRIVATE}};
  }
  /// The columns of a table with a belief in each row.
  static BeliefColumns in_flight(const Setup& setup, Table percepts) {
    return {setup, percepts, "", "due", {.lanes = 1, .guarded = true}};
  }

  void declare(const Setup& setup, std::uint32_t access) const {
    each_field([&](const auto& column) { setup.uses(column.raw(), access); }, *this);
  }
  /// In a restore hook: fills the columns from a save of format 1, which packed all but `kind` and `key` into one.
  void unpack_former() const;

 private:
  BeliefColumns(const Setup& setup, Table table, std::string_view prefix, const char* news_name, ColumnOptions slots);

  const tumult_column* packed_;
};

template <class T>
using CellsToRead = const T*;
template <class T>
using CellsToWrite = T*;

template <template <class> class Cells, class T>
Cells<T> cells_of(const Write<T>& column) {
  return std::conditional_t<std::is_same_v<Cells<T>, T*>, Write<T>, Read<T>>(column).all().data();
}

/// The cells of belief columns, indexed by slot, until rows next come or go.
template <template <class> class Cells>
struct BeliefCells : BeliefFields<Cells> {
  explicit BeliefCells(const BeliefColumns& columns) {
    each_field([](auto& cells, const auto& column) { cells = cells_of<Cells>(column); }, *this, columns);
  }

  [[gnu::always_inline]] Belief get(std::size_t slot) const {
    Belief belief;
    each_field([slot](auto& value, const auto* cells) { value = cells[slot]; }, belief, *this);
    return belief;
  }
  [[gnu::always_inline]] void put(std::size_t slot, const Belief& belief) const {
    each_field([slot](auto* cells, const auto& value) { cells[slot] = value; }, *this, belief);
  }
};

}  // namespace tumult::senses
