// Aligned, uninitialised memory that keeps its capacity.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>

#include "platform.hpp"

namespace tumult::kernel {

class Buffer {
 public:
  Buffer() { reserve(1, 0); }

  char* data() const { return bytes_.get(); }

  /// Makes room for `size` bytes, keeping the first `kept`.
  void reserve(std::size_t size, std::size_t kept) {
    if (size <= capacity_) return;
    const std::size_t capacity = std::max({size, capacity_ + capacity_ / 2, static_cast<std::size_t>(alignment)});
    std::unique_ptr<char, Free> larger(static_cast<char*>(operator new(capacity, alignment)));
    if (capacity >= worth_large_pages) prefer_large_pages(larger.get(), capacity);
    if (kept != 0) std::memcpy(larger.get(), data(), kept);
    bytes_ = std::move(larger);
    capacity_ = capacity;
  }

 private:
  static constexpr std::align_val_t alignment{64};
  static constexpr std::size_t worth_large_pages = 256U << 10U;
  struct Free {
    void operator()(char* bytes) const { operator delete(bytes, alignment); }
  };

  std::unique_ptr<char, Free> bytes_;
  std::size_t capacity_ = 0;
};

}  // namespace tumult::kernel
