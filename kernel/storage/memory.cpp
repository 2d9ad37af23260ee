#include "storage/memory.hpp"

#include <algorithm>
#include <new>

#include "platform.hpp"

namespace tumult::kernel {
namespace {

/// Its reason may reach the host by way of a plugin, which knows it only as a std::exception.
class Exhausted : public std::bad_alloc {
 public:
  const char* what() const noexcept override { return "out of memory"; }
};

constexpr std::size_t page = 4096;
constexpr std::size_t cache_line = 64;

bool is_large(std::size_t bytes) { return bytes >= 64 * page; }

}  // namespace

// Left to themselves, large blocks all start at one place in a page. The same row of each column would then compete
// for the same few lines of the cache, so each starts a few lines further on than the last.
void* TableMemory::allocate_own(std::size_t bytes, std::size_t alignment) {
  if (!is_large(bytes)) return std::pmr::new_delete_resource()->allocate(bytes, alignment);
  void* const block = std::pmr::new_delete_resource()->allocate(bytes + page, page);
  prefer_large_pages(block, bytes + page);
  return static_cast<std::byte*>(block) + large_blocks_++ * 5 * std::max(cache_line, alignment) % page;
}

void* TableMemory::do_allocate(std::size_t bytes, std::size_t alignment) {
  void* const memory =
      host_.allocate == nullptr ? allocate_own(bytes, alignment) : host_.allocate(host_.self, bytes, alignment);
  if (memory == nullptr) throw Exhausted();
  in_use_ += bytes;
  return memory;
}

void TableMemory::do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) {
  in_use_ -= bytes;
  if (host_.allocate != nullptr) return host_.release(host_.self, memory, bytes);
  if (!is_large(bytes)) return std::pmr::new_delete_resource()->deallocate(memory, bytes, alignment);
  std::byte* const block = static_cast<std::byte*>(memory) - reinterpret_cast<std::uintptr_t>(memory) % page;
  std::pmr::new_delete_resource()->deallocate(block, bytes + page, page);
}

}  // namespace tumult::kernel
