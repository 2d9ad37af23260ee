#include "world.hpp"

namespace tumult::kernel {
namespace {

RunOptions settled(RunOptions options) {
#ifndef NDEBUG
  // Asking for eager threads is asking to test them, which checking would prevent.
  if ((options.flags & TUMULT_EAGER_THREADS) == 0) options.flags |= TUMULT_CHECK_ACCESS;
#endif
  if (options.jobs.enqueue != nullptr) options.threads = options.jobs.workers;
  if (options.threads == 0 || (options.flags & TUMULT_CHECK_ACCESS) != 0) options.threads = 1;
  return options;
}

}  // namespace

World::World(std::shared_ptr<Content> content, RunOptions options)
    : content(std::move(content)),
      options(settled(std::move(options))),
      scheduler(this->options.threads, this->options.jobs) {
  clock.workers = scheduler.workers();
}

World::~World() {
  for (; !owned.empty(); owned.pop_back()) owned.back().second(owned.back().first);
}

void World::require_whole() const {
  if (!failure.empty()) throw Failure(failure);
}

}  // namespace tumult::kernel
