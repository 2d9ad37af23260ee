#include "schedule/workers.hpp"

#include <algorithm>

#include "platform.hpp"

#ifdef TUMULT_STD_THREADS
#include <thread>
#include <vector>
#else
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#endif

namespace tumult::kernel {

Workers::~Workers() = default;

#ifdef TUMULT_STD_THREADS

// ThreadSanitizer cannot see how a packaged oneTBB synchronises, and would report races that are not there.
struct Workers::Pool {};

Workers::Workers(std::uint32_t wanted) : count_(std::min(wanted, 256U)) {}

void Workers::for_each(std::size_t jobs, const std::function<void(std::size_t, std::uint32_t)>& job) {
  // Each worker has a fixed share, so that jobs really do run on different threads however short they are.
  const auto work = [&](std::uint32_t worker) {
    const DefaultFloatMode mode;
    for (std::size_t index = worker; index < jobs; index += count_) job(index, worker);
  };
  std::vector<std::jthread> threads;
  for (std::uint32_t worker = 1; worker < std::min<std::size_t>(count_, jobs); ++worker)
    threads.emplace_back(work, worker);
  work(0);
}

#else

struct Workers::Pool : tbb::task_arena {
  using task_arena::task_arena;
};

// Asked for more threads than there are cores, oneTBB prints a warning.
Workers::Workers(std::uint32_t wanted)
    : count_(wanted > 1 ? std::min<std::uint32_t>(wanted, tbb::info::default_concurrency()) : 1) {}

void Workers::for_each(std::size_t jobs, const std::function<void(std::size_t, std::uint32_t)>& job) {
  if (!pool_) pool_ = std::make_unique<Pool>(static_cast<int>(count_));
  const auto work = [&job](std::size_t index) {
    const DefaultFloatMode mode;
    job(index, tbb::this_task_arena::current_thread_index());
  };
  pool_->execute([&] { tbb::parallel_for(std::size_t{0}, jobs, work, tbb::simple_partitioner()); });
}

#endif

}  // namespace tumult::kernel
