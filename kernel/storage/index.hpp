// Finds a table's rows by the cells of a few symbol or id columns. It is a cache, and no answer depends on its history.
//
// Rows hang in doubly linked chains, one for each bucket of their keys' hash. Adding and removing a row costs one
// link. Plugins write cells through raw pointers, so after a declared write every hash is compared with its cells, at
// the next search.
#pragma once

#include <tumult/plugin.h>

#include <atomic>
#include <memory_resource>
#include <mutex>
#include <span>
#include <tumult/basics.hpp>
#include <vector>

struct tumult_index {};

namespace tumult::kernel {

struct ColumnStore;

class Index : public tumult_index {
 public:
  static constexpr std::size_t most_keys = 3;

  Index(std::span<ColumnStore* const> keys, std::pmr::memory_resource* memory)
      : keys_(keys.begin(), keys.end()), links_(memory), heads_(memory), touched_(memory) {}

  std::span<ColumnStore* const> keys() const { return keys_; }

  /// Calls `visit(Row)` for each row with the key, in no set order. Several threads may search at once.
  template <class Visit>
  void each(const std::uint64_t* key, Visit&& visit) {
    if (stamp_.load(std::memory_order_acquire) != stamp()) catch_up();
    const std::uint32_t hash = hash_of(key);
    if (hash == 0) return;
    for (Row row = head(hash); row != no_row; row = links_[row].next) {
      if (links_[row].hash == hash && holds(row, key)) visit(row);
    }
  }
  /// The first row with the key, or `no_row`.
  Row find(const std::uint64_t* key);

  /// A null column stands for all of them.
  void touch(const ColumnStore* column, Row row);
  /// The table's last row is about to take this one's place.
  void before_removing(Row row);

 private:
  struct Link {
    std::uint32_t hash = 0;  // Zero for a row that is in no chain.
    Row next = no_row;
    Row previous = no_row;
  };

  std::uint64_t stamp() const;
  std::uint32_t hash_of(const std::uint64_t* key) const;
  bool holds(Row row, const std::uint64_t* key) const;
  Row& head(std::uint32_t hash) { return heads_[hash & (heads_.size() - 1)]; }

  void catch_up();
  void add_new_and_touched();
  void refresh(Row row);
  void relink(Row row, std::uint32_t hash);

  std::vector<ColumnStore*> keys_;
  std::pmr::vector<Link> links_;  // By row.
  std::pmr::vector<Row> heads_;   // Empty until the first search.
  std::pmr::vector<Row> touched_;
  std::uint64_t writes_ = 0;
  std::atomic<std::uint64_t> stamp_ = 0;
  std::mutex catching_up_;
};

}  // namespace tumult::kernel
