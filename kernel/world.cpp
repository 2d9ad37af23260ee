#include "world.hpp"

namespace tumult::kernel {
namespace {

Manner settled(Manner manner) {
#ifndef NDEBUG
  // Asking for eager threads is asking to test them, which checking would prevent.
  if ((manner.flags & TUMULT_EAGER_THREADS) == 0) manner.flags |= TUMULT_CHECK_ACCESS;
#endif
  if (manner.threads == 0 || (manner.flags & TUMULT_CHECK_ACCESS) != 0) manner.threads = 1;
  return manner;
}

}  // namespace

World::World(std::shared_ptr<Content> content, Manner manner)
    : content(std::move(content)), manner(settled(std::move(manner))), scheduler(this->manner.threads) {
  clock.workers = scheduler.workers();
}

World::~World() {
  for (; !owned.empty(); owned.pop_back()) owned.back().second(owned.back().first);
}

void World::require_whole() const {
  if (!failure.empty()) throw Failure(failure);
}

}  // namespace tumult::kernel
