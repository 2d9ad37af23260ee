// A map from symbols that takes one cache miss to search. A symbol is already a hash.
#pragma once

#include <tumult/basics.hpp>
#include <utility>
#include <vector>

namespace tumult::schedule {

template <class T>
class SymbolMap {
 public:
  /// Null if it is not there.
  const T* find(Symbol name) const {
    const auto& [held, value] = slots_[slot_for(name)];
    return held != Symbol::none ? &value : nullptr;
  }

  void add(Symbol name, T value) {
    if (++count_ * 2 > slots_.size()) {
      const auto old = std::exchange(slots_, Slots(slots_.size() * 2));
      for (const auto& entry : old) slots_[slot_for(entry.first)] = entry;
    }
    slots_[slot_for(name)] = {name, value};
  }

 private:
  using Slots = std::vector<std::pair<Symbol, T>>;

  std::size_t slot_for(Symbol name) const {
    for (auto slot = static_cast<std::size_t>(name);; ++slot) {
      slot &= slots_.size() - 1;
      if (slots_[slot].first == name || slots_[slot].first == Symbol::none) return slot;
    }
  }

  Slots slots_ = Slots(2);
  std::size_t count_ = 0;
};

}  // namespace tumult::schedule
