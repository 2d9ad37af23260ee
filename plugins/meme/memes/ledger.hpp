// A child table of `profiles` whose rows are found by one or two symbols.
#pragma once

#include <tumult/setup.hpp>
#include <unordered_map>

namespace memes {

class Ledger {
 public:
  using Key = std::pair<tumult::Symbol, tumult::Symbol>;

  /// `second` may be null, for a key of one symbol.
  Ledger(const tumult::Setup& setup, const char* name, const char* help, const char* first, const char* second);

  template <class T>
  tumult::Write<T> column(const tumult::Setup& setup, const char* name, const char* help) const {
    return setup.column<T>(table_, name, help, {.guarded = true});
  }
  /// Declares what looking things up needs.
  void allow_reading(const tumult::Setup& setup) const;

  Key key(tumult::Row row) const { return {first_.read()[row], second_ ? second_.read()[row] : tumult::Symbol::none}; }
  /// A profile's rows, in the table's order.
  const std::vector<tumult::Row>& rows(tumult::Id profile) { return page(profile).rows; }
  /// The row, or `no_row`.
  tumult::Row find(tumult::Id profile, Key key);
  tumult::Row find_or_add(const tumult::Call& call, tumult::Id profile, Key key);

 private:
  struct Hash {
    std::size_t operator()(const Key& key) const {
      return static_cast<std::size_t>(key.first) * 31 + static_cast<std::size_t>(key.second);
    }
  };
  struct Page {
    std::vector<tumult::Row> rows;
    std::unordered_map<Key, tumult::Row, Hash> by_key;
  };

  const Page& page(tumult::Id profile);
  void enter(tumult::Row row);

  tumult::Table table_;
  tumult::Write<tumult::Id> owner_;
  tumult::Write<tumult::Symbol> first_;
  tumult::Write<tumult::Symbol> second_;
  std::unordered_map<tumult::Id, Page> pages_;
  std::uint64_t indexed_ = 0;
};

}  // namespace memes
