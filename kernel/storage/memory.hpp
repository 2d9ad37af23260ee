// Where a world's tables get their memory: the host's allocator if it gave one, or else the heap.
#pragma once

#include <tumult/host.h>

#include <atomic>
#include <memory_resource>

namespace tumult::kernel {

class TableMemory final : public std::pmr::memory_resource {
 public:
  /// With no `allocate` in it, the heap.
  explicit TableMemory(const tumult_allocator& host) : host_(host) {}

  std::uint64_t bytes_in_use() const { return in_use_; }

 private:
  void* allocate_own(std::size_t bytes, std::size_t alignment);
  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  tumult_allocator host_;
  std::atomic<std::uint64_t> in_use_ = 0;
  std::atomic<std::size_t> large_blocks_ = 0;
};

}  // namespace tumult::kernel
