// A chunk's agents, grouped by the tree that they run. Agents seldom die or change trees, so the groups are kept from
// tick to tick. It is a cache: it is used only while the cells that it was made from are as they were.
#pragma once

#include <cstring>
#include <numeric>

#include "rows.hpp"

namespace tumult::trees {

class TreeGroups {
 public:
  /// What sorting needs to know of a tree.
  struct Summary {
    Symbol name = Symbol::none;
    std::uint32_t version = 0;
  };
  /// A chunk's part of three columns.
  struct Cells {
    Row begin;
    std::span<const Symbol> names;
    std::span<const bool> alive;
    std::span<const std::uint32_t> versions;
  };

  bool hold_for(const Cells& cells) const {
    return is_settled_ && same(names_, cells.names) && same(alive_, cells.alive) && same(versions_, cells.versions);
  }

  /// `enter(row, name)` puts an agent in the tree of that name, and gives its index among the summaries. It is called
  /// only for those who are not in the tree that they last had.
  template <class Enter>
  void sort(const Cells& cells, std::span<const Summary> summaries, Enter enter) {
    const std::size_t count = cells.names.size();
    is_settled_ = false;
    names_.reserve(cells.names.size_bytes());
    alive_.reserve(cells.alive.size_bytes());
    versions_.reserve(cells.versions.size_bytes());
    indices_.resize(count);
    starts_.assign(summaries.size() + 2, 0);
    bool entered = false;
    for (std::size_t at = 0; at < count; ++at) {
      const Symbol name = cells.alive[at] ? cells.names[at] : Symbol::none;
      const Summary& last = summaries[indices_[at]];
      if (last.name != name || last.version != cells.versions[at]) [[unlikely]] {
        indices_[at] = enter(static_cast<Row>(cells.begin + at), name);
        entered = true;
      }
      ++starts_[indices_[at] + 2];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    rows_.resize(count);
    for (std::size_t at = 0; at < count; ++at) rows_[starts_[indices_[at] + 1]++] = static_cast<Row>(cells.begin + at);
    // Entering may have run scripts that changed the cells, or reported a fault that the next tick must report again.
    if (entered) return;
    keep(names_, cells.names);
    keep(alive_, cells.alive);
    keep(versions_, cells.versions);
    is_settled_ = true;
  }

  /// In rising order.
  Rows of(std::size_t tree) const { return {rows_.data() + starts_[tree], rows_.data() + starts_[tree + 1]}; }

 private:
  using Bytes = std::vector<std::byte>;

  template <class T>
  static bool same(const Bytes& kept, std::span<const T> cells) {
    return kept.size() == cells.size_bytes() && std::memcmp(kept.data(), cells.data(), kept.size()) == 0;
  }
  template <class T>
  static void keep(Bytes& kept, std::span<const T> cells) {
    kept.assign(std::as_bytes(cells).begin(), std::as_bytes(cells).end());
  }

  std::vector<std::uint32_t> indices_;  ///< Of each row's tree.
  std::vector<std::uint32_t> starts_;
  std::vector<Row> rows_;
  Bytes names_;
  Bytes alive_;
  Bytes versions_;
  bool is_settled_ = false;
};

}  // namespace tumult::trees
