// Spreads a wave's jobs over threads: the host's, or else our own, of which none is started until there is work for it.
#pragma once

#include <tumult/host.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace tumult::kernel {

class Workers {
 public:
  using Job = std::function<void(std::size_t index, std::uint32_t worker)>;

  /// With no `enqueue` in `host`, the threads are our own.
  Workers(std::uint32_t wanted, const tumult_jobs& host);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  std::uint32_t count() const { return count_; }

  /// Calls `job` for each index below `jobs`, in any order, and waits for all. It must not throw.
  void for_each(std::size_t jobs, const Job& job);

 private:
  class Pool;
  /// One worker's run of neighbouring jobs. It is the same in each wave, so a table's rows stay in one core's cache.
  struct alignas(64) Share {
    std::atomic<std::size_t> next = 0;
    std::size_t end = 0;
  };

  /// Does a worker's own share, and then what is left of the others'.
  void work(std::uint32_t worker);

  tumult_jobs host_;
  std::uint32_t count_;
  std::vector<Share> shares_;
  const Job* job_ = nullptr;
  std::unique_ptr<Pool> pool_;
};

}  // namespace tumult::kernel
