// The one hash table for hot paths whose keys are not a table's cells. For those that are, use an Index.
#pragma once

#include <algorithm>
#include <bit>
#include <tumult/basics.hpp>
#include <utility>
#include <vector>

namespace tumult {

/// Maps 64-bit keys to pointers or numbers, by open addressing. A zero `Mapped` stands for none.
template <class Key, class Mapped>
class HashTable {
 public:
  /// The more slots there are to spare, the less often a search takes a second step, which would be mispredicted.
  explicit HashTable(std::size_t slots = 16) { resize(std::bit_ceil(std::max<std::size_t>(slots, 2))); }

  std::size_t size() const { return size_; }
  [[gnu::always_inline]] Mapped find(Key key) const { return slots_[place_of(key)].mapped; }

  /// What the key maps to, which is `make()` if it is new.
  template <class Make>
  Mapped obtain(Key key, Make&& make) {
    Slot& slot = slots_[place_of(key)];
    if (slot.mapped != Mapped{}) return slot.mapped;
    const Mapped mapped = make();
    slot = {key, mapped};
    if (++size_ * 4 > slots_.size() * 3) resize(slots_.size() * 2);
    return mapped;
  }

  /// It keeps its memory.
  void clear() {
    std::fill(slots_.begin(), slots_.end(), Slot{});
    size_ = 0;
  }

  /// Calls `visit(Mapped)` for each, in an order that depends only on what was put in.
  template <class Visit>
  void each(Visit&& visit) const {
    for (const Slot& slot : slots_) {
      if (slot.mapped != Mapped{}) visit(slot.mapped);
    }
  }

 private:
  struct Slot {
    Key key{};
    Mapped mapped{};
  };

  [[gnu::always_inline]] std::size_t place_of(Key key) const {
    auto bits = static_cast<std::uint64_t>(key);
    // A symbol is a hash already, but a whole number in a double has only high bits.
    if constexpr (!std::is_same_v<Key, Symbol>) bits ^= bits >> 32U;
    std::size_t place = bits * multiplier_ >> shift_;
    while (slots_[place].key != key && slots_[place].mapped != Mapped{}) place = (place + 1) & (slots_.size() - 1);
    return place;
  }

  void resize(std::size_t slots) {
    // It depends on the size, so that keys taken in one table's order do not pile up in a smaller one.
    multiplier_ = 0x9e3779b97f4a7c15U + 2 * slots;
    shift_ = std::countl_zero(std::uint64_t{slots - 1});
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(slots))) {
      if (slot.mapped != Mapped{}) slots_[place_of(slot.key)] = slot;
    }
  }

  std::vector<Slot> slots_;
  std::uint64_t multiplier_ = 0;
  int shift_ = 0;
  std::size_t size_ = 0;
};

}  // namespace tumult
