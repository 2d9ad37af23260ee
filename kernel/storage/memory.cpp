#include "storage/memory.hpp"

#include <new>

#include "platform.hpp"

namespace tumult::kernel {
namespace {

/// Its reason may reach the host by way of a plugin, which knows it only as a std::exception.
class Exhausted : public std::bad_alloc {
 public:
  const char* what() const noexcept override { return "out of memory"; }
};

}  // namespace

void* TableMemory::do_allocate(std::size_t bytes, std::size_t alignment) {
  constexpr std::size_t worth_large_pages = 256U << 10U;
  const bool own = host_.allocate == nullptr;
  void* const memory =
      own ? std::pmr::new_delete_resource()->allocate(bytes, alignment) : host_.allocate(host_.self, bytes, alignment);
  if (memory == nullptr) throw Exhausted();
  if (own && bytes >= worth_large_pages) prefer_large_pages(memory, bytes);
  in_use_ += bytes;
  return memory;
}

void TableMemory::do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) {
  in_use_ -= bytes;
  host_.allocate == nullptr ? std::pmr::new_delete_resource()->deallocate(memory, bytes, alignment)
                            : host_.release(host_.self, memory, bytes);
}

}  // namespace tumult::kernel
