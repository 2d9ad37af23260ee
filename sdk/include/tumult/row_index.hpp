// Finds a child table's row by its owner and one or two names. It is a cache: its columns must be guarded, and never
// rewritten, and `forget` must be called on restore.
#pragma once

#include <tumult/call.hpp>
#include <unordered_map>

namespace tumult {

class RowIndex {
 public:
  RowIndex(Write<Id> owner, Write<Symbol> first, Write<Symbol> second = {})
      : owner_(owner), first_(first), second_(second) {}

  Table table() const { return owner_.table(); }

  /// The row, or `no_row`.
  Row find(Id owner, Symbol first, Symbol second = Symbol::none) {
    catch_up();
    const auto found = rows_.find({owner, first, second});
    return found != rows_.end() ? found->second : no_row;
  }

  /// The row, spawned if need be.
  Row obtain(const Call& call, Id owner, Symbol first, Symbol second = Symbol::none) {
    Row row = find(owner, first, second);
    if (row != no_row) return row;
    row = call.spawn(table());
    owner_[row] = owner;
    first_[row] = first;
    if (second_) second_[row] = second;
    return row;
  }

  void forget() {
    rows_.clear();
    indexed_ = 0;
    changes_ = table().changes() - table().rows();
  }

 private:
  struct Key {
    Id owner;
    Symbol first;
    Symbol second;
    bool operator==(const Key&) const = default;
  };
  struct Hash {
    std::size_t operator()(const Key& key) const {
      return static_cast<tumult_id>(key.owner) + 3 * static_cast<tumult_symbol>(key.first) +
             5 * static_cast<tumult_symbol>(key.second);
    }
  };

  void catch_up() {
    const bool only_grew = table().changes() - changes_ + indexed_ == table().rows();
    if (!only_grew) forget();
    for (; indexed_ < table().rows(); ++indexed_) {
      const Symbol second = second_ ? second_.read()[indexed_] : Symbol::none;
      rows_.emplace(Key{owner_.read()[indexed_], first_.read()[indexed_], second}, indexed_);
    }
    changes_ = table().changes();
  }

  Write<Id> owner_;
  Write<Symbol> first_;
  Write<Symbol> second_;
  std::unordered_map<Key, Row, Hash> rows_;
  Row indexed_ = 0;
  std::uint64_t changes_ = 0;
};

}  // namespace tumult
