// Aligned, uninitialised memory that keeps its capacity.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <memory_resource>

namespace tumult::kernel {

class Buffer {
 public:
  Buffer() : Buffer(std::pmr::new_delete_resource()) {}
  /// It takes no memory yet, so declaring a column cannot fail for want of the host's. Still `data` is never null.
  explicit Buffer(std::pmr::memory_resource* memory) : bytes_(no_bytes_.data(), Release{memory, 0}) {}

  char* data() const { return bytes_.get(); }

  /// Makes room for `size` bytes, keeping the first `kept`.
  void reserve(std::size_t size, std::size_t kept) {
    const Release old = bytes_.get_deleter();
    if (size <= old.capacity) return;
    const std::size_t capacity = std::max({size, old.capacity + old.capacity / 2, alignment});
    std::unique_ptr<char, Release> larger(static_cast<char*>(old.memory->allocate(capacity, alignment)),
                                          Release{old.memory, capacity});
    if (kept != 0) std::memcpy(larger.get(), data(), kept);
    bytes_ = std::move(larger);
  }

 private:
  static constexpr std::size_t alignment = 64;
  struct Release {
    void operator()(char* bytes) const {
      if (capacity != 0) memory->deallocate(bytes, capacity, alignment);
    }

    std::pmr::memory_resource* memory;
    std::size_t capacity;
  };

  alignas(alignment) static inline std::array<char, alignment> no_bytes_{};

  std::unique_ptr<char, Release> bytes_;
};

}  // namespace tumult::kernel
