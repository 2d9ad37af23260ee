// The texts behind symbols. They are not state, but a save carries them so that its symbols can be shown.
#pragma once

#include <shared_mutex>
#include <tumult/basics.hpp>
#include <vector>

#include "content/tree.hpp"

namespace tumult::kernel {

class Symbols {
 public:
  /// Throws if another text has the same symbol.
  Symbol intern(std::string_view text);
  /// Lasts as long as this does. Empty for an unknown symbol.
  const char* text(Symbol name) const;
  /// Every text, each ending in a zero byte.
  std::string all() const;

 private:
  struct Slot {
    Symbol name = Symbol::none;
    const char* text = "";
  };

  std::size_t find(Symbol name) const;
  void grow();

  // Open addressing, because a world may name a million rows.
  std::vector<Slot> slots_ = std::vector<Slot>(256);
  std::size_t count_ = 0;
  Arena texts_;
  mutable std::shared_mutex mutex_;
};

}  // namespace tumult::kernel
