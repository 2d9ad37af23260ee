// A belief, and how beliefs lie in columns: many to a row in an agent's memory, or one to a row while in flight.
#pragma once

#include <tumult/services/senses.h>

#include <tumult/plugin.hpp>
#include <type_traits>

namespace senses {

using namespace tumult;

/// Set in the key of a happening that no agent made.
inline constexpr std::uint64_t nobody_bit = std::uint64_t{1} << 63U;

/// tumult_belief says what the fields mean.
struct Belief {
  Symbol kind = Symbol::none;
  std::uint64_t key = 0;  ///< The id of the row seen or of the agent that made it happen, or else a key for its place.
  Vec3 at{};
  float radius = 0;
  Tick sensed = 0;
  Tick news = 0;  ///< Until this tick the agent has not yet reacted, and acts as if it knew nothing.
  float strength = 1;
  float amount = 0;
  std::uint8_t how = 0;
  std::uint8_t hops = 0;  ///< How many alarms it has passed through; 0 for what the agent sensed itself.

  /// A sound does not say who made it, nor an alarm whom it is about.
  Id who() const { return (how & TUMULT_SEEN) != 0 && hops == 0 && (key & nobody_bit) == 0 ? Id{key} : Id::none; }
};

/// The cells of the belief columns, indexed by slot.
template <bool Writable>
struct BeliefCells {
  template <class T>
  using Cells = std::conditional_t<Writable, T, const T>*;

  Cells<Symbol> kind;
  Cells<std::uint64_t> key;
  Cells<Vec3> at;
  Cells<float> radius;
  Cells<Tick> sensed;
  Cells<Tick> news;
  Cells<float> strength;
  Cells<float> amount;
  Cells<std::uint8_t> how;
  Cells<std::uint8_t> hops;

  Belief get(std::size_t slot) const {
    return {kind[slot], key[slot],      at[slot],     radius[slot], sensed[slot],
            news[slot], strength[slot], amount[slot], how[slot],    hops[slot]};
  }
  void put(std::size_t slot, const Belief& belief) const {
    kind[slot] = belief.kind;
    key[slot] = belief.key;
    at[slot] = belief.at;
    radius[slot] = belief.radius;
    sensed[slot] = belief.sensed;
    news[slot] = belief.news;
    strength[slot] = belief.strength;
    amount[slot] = belief.amount;
    how[slot] = belief.how;
    hops[slot] = belief.hops;
  }
};

class BeliefColumns {
 public:
  BeliefColumns(const Setup& setup, Table table, std::string_view prefix, std::uint32_t slots) {
    const auto define = [&]<class T>(Write<T>& column, const char* name, const char* help) {
      column = setup.column<T>(table, join(prefix, name), help, {.lanes = slots * lanes_of<T>, .guarded = true});
      defined_.push_back(column.raw());
    };
    define(kind_, "kind", "The sight or stimulus");
    define(key_, "key", "Tells apart beliefs of one kind");
    define(at_, "at", "Where it is believed to be");
    define(radius_, "radius", "How many metres out that may be");
    define(sensed_, "sensed", "The tick when it was last true");
    define(news_, "news", "The tick when the agent reacts to it");
    define(strength_, "strength", "1 if it is novel; less if the agent is used to it");
    define(amount_, "amount", "What the stimulus carried");
    define(how_, "how", "1 seen, 2 heard, 4 in sight now");
    define(hops_, "hops", "How many alarms it has passed through");
  }

  void declare(const Setup& setup, std::uint32_t access) const {
    for (const tumult_column* column : defined_) setup.uses(column, access);
  }

  template <bool Writable>
  BeliefCells<Writable> cells() const {
    const auto of = [](const auto& column) {
      if constexpr (Writable) {
        return column.all().data();
      } else {
        return column.read().all().data();
      }
    };
    return {of(kind_), of(key_),      of(at_),     of(radius_), of(sensed_),
            of(news_), of(strength_), of(amount_), of(how_),    of(hops_)};
  }

 private:
  std::vector<const tumult_column*> defined_;
  Write<Symbol> kind_;
  Write<std::uint64_t> key_;
  Write<Vec3> at_;
  Write<float> radius_;
  Write<Tick> sensed_;
  Write<Tick> news_;
  Write<float> strength_;
  Write<float> amount_;
  Write<std::uint8_t> how_;
  Write<std::uint8_t> hops_;
};

}  // namespace senses
