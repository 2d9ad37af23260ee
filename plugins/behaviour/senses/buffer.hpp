// A list for hot loops that write each item before they know whether to keep it, and so need no branch.
#pragma once

#include <span>
#include <vector>

namespace tumult::senses {

template <class T>
class Buffer {
 public:
  std::size_t size() const { return size_; }
  std::span<T> all() { return {items_.data(), size_}; }

  /// The end of the list, after which that many items may be written. Earlier pointers into it are then void.
  [[gnu::always_inline]] T* room_for(std::size_t count) {
    if (items_.size() < size_ + count) [[unlikely]]
      grow(count);
    return items_.data() + size_;
  }
  /// Makes the list end there.
  void end_at(const T* end) { size_ = static_cast<std::size_t>(end - items_.data()); }
  [[gnu::always_inline]] void push(const T& item) {
    *room_for(1) = item;
    ++size_;
  }
  void clear() { size_ = 0; }

  /// Of the items from `first` on, keeps those for which `keeps(item, index from first)`.
  template <class Keeps>
  void keep_if(std::size_t first, Keeps&& keeps) {
    T* kept = items_.data() + first;
    const std::span tested = all().subspan(first);
    for (std::size_t index = 0; index < tested.size(); ++index) {
      const bool is_kept = keeps(tested[index], index);
      *kept = tested[index];
      kept += static_cast<std::size_t>(is_kept);
    }
    end_at(kept);
  }

 private:
  [[gnu::noinline]] void grow(std::size_t count) { items_.resize(2 * (size_ + count)); }

  std::vector<T> items_;
  std::size_t size_ = 0;
};

}  // namespace tumult::senses
