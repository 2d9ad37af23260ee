// Remembers the answers to commands that changed something, so that one sent again is not applied again.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <utility>

namespace tumult::kernel {

class RecentReplies {
 public:
  struct Key {
    std::string client;
    std::uint64_t request;  ///< A checksum of all its frames, the id included.
    std::size_t position;   ///< Tells apart the commands of one batch.

    auto operator<=>(const Key&) const = default;
  };

  /// Null if it is not remembered. Empty if it was applied, but its answer was too large to keep.
  const std::string* find(const Key& key) const {
    const auto found = results_.find(key);
    return found != results_.end() ? &found->second : nullptr;
  }

  /// Whether a later command of the same batch is remembered, so that this one has had its turn.
  bool has_later(const Key& key) const {
    const auto next = results_.upper_bound(key);
    return next != results_.end() && next->first.client == key.client && next->first.request == key.request;
  }

  void keep(const Key& key, std::string_view result) {
    const auto kept = results_.emplace(key, result.size() <= most_bytes / 4 ? result : "").first;
    order_.push_back(kept);
    bytes_ += kept->second.size();
    // Old answers are emptied before they are forgotten, so that large ones do not shorten the memory of all.
    for (; bytes_ > most_bytes; ++emptied_) bytes_ -= std::exchange(order_[emptied_]->second, {}).size();
    if (order_.size() <= most_replies) return;
    bytes_ -= order_.front()->second.size();
    results_.erase(order_.front());
    order_.pop_front();
    if (emptied_ > 0) --emptied_;
  }

 private:
  static constexpr std::size_t most_replies = 65536;
  static constexpr std::size_t most_bytes = 32U << 20U;

  std::map<Key, std::string> results_;
  std::deque<std::map<Key, std::string>::iterator> order_;
  std::size_t bytes_ = 0;
  std::size_t emptied_ = 0;
};

}  // namespace tumult::kernel
