// Lists for hot loops, and a way to filter them at no cost in mispredicted branches.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace tumult::senses {

/// Calls `visit(index)` for each index below `count` at which `test(index)` holds. Up to 64 tests come before their
/// visits, and are gathered as bits.
template <class Test, class Visit>
[[gnu::always_inline]] inline void each_where(std::size_t count, Test&& test, Visit&& visit) {
  for (std::size_t first = 0; first < count; first += 64) {
    std::uint64_t passed = 0;
    for (std::size_t index = std::min(count, first + 64); index-- > first;)
      passed = 2 * passed + static_cast<std::uint64_t>(test(index));
    for (; passed != 0; passed &= passed - 1) visit(first + static_cast<std::size_t>(std::countr_zero(passed)));
  }
}

/// Unlike a vector, it can be lengthened without filling what is about to be written.
template <class T>
class Buffer {
 public:
  std::size_t size() const { return size_; }
  std::span<T> all() { return {items_.data(), size_}; }

  /// The end of the list, after which that many items may be written. Earlier pointers into it are then void.
  [[gnu::always_inline]] T* room_for(std::size_t count) {
    if (room_ < size_ + count) [[unlikely]]
      grow(count);
    return items_.data() + size_;
  }
  /// Makes the list end there.
  void end_at(const T* end) { size_ = static_cast<std::size_t>(end - items_.data()); }
  /// A new last item, which holds anything.
  [[gnu::always_inline]] T& add() {
    T& item = *room_for(1);
    ++size_;
    return item;
  }
  void clear() { size_ = 0; }

  /// Of the items from `first` on, keeps those for which `keeps(item, index from first)`.
  template <class Keeps>
  [[gnu::always_inline]] void keep_if(std::size_t first, Keeps&& keeps) {
    T* const tested = items_.data() + first;
    T* kept = tested;
    each_where(
        size_ - first, [&](std::size_t index) { return keeps(tested[index], index); },
        [&](std::size_t index) { *kept++ = tested[index]; });
    end_at(kept);
  }

 private:
  [[gnu::noinline]] void grow(std::size_t count) { items_.resize(room_ = 2 * (size_ + count)); }

  std::vector<T> items_;
  std::size_t size_ = 0;
  std::size_t room_ = 0;
};

}  // namespace tumult::senses
