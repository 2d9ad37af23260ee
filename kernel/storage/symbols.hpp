// The texts behind symbols. They are not state, but a save carries them so that its symbols can be shown.
//
// Those of the content last as long as the world. Those made in play are loose: they go once no cell holds them.
#pragma once

#include <optional>
#include <shared_mutex>
#include <tumult/basics.hpp>
#include <tumult/unstable/hash_table.hpp>
#include <unordered_map>
#include <vector>

#include "content/tree.hpp"

namespace tumult::kernel {

class Symbols {
 public:
  /// Throws if another text has the same symbol.
  Symbol intern(std::string_view text) { return intern(text, lasting); }
  Symbol intern(std::string_view text, bool to_last);
  /// Empty for an unknown symbol. A loose text lasts until it is dropped.
  const char* text(Symbol name) const;
  /// The index of the first symbol among the bytes that has no text, if any.
  std::optional<std::size_t> first_unknown(std::string_view bytes) const;
  /// Every text, each ending in a zero byte.
  std::string all() const;

  /// Whether there are now enough loose texts to be worth a look at every cell.
  bool worth_collecting() const { return loose_.size() > tolerated_; }
  bool any_loose() const { return !loose_.empty(); }
  /// Keeps, through the next drop, any loose text whose symbol lies in the bytes at a multiple of `step`.
  void hold(std::string_view bytes, std::size_t step);
  void drop_unheld(std::size_t bytes_looked_at);

  bool lasting = true;         ///< Whether new texts are the content's.
  Symbol lent = Symbol::none;  ///< The host may still be reading its text.

 private:
  struct Loose {
    std::pmr::string text;
    bool held = false;
  };

  HashTable<Symbol, const char*> lasting_{256};
  Arena texts_;
  std::pmr::unsynchronized_pool_resource loose_memory_;  // New texts take the place of dropped ones.
  std::pmr::unordered_map<Symbol, Loose> loose_{&loose_memory_};
  std::size_t tolerated_ = 0;
  mutable std::shared_mutex mutex_;
};

}  // namespace tumult::kernel
