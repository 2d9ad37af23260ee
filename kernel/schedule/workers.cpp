#include "schedule/workers.hpp"

#include <algorithm>

#include "platform.hpp"

#ifndef TUMULT_NO_THREADS
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>
#endif

// ThreadSanitizer finds a race only between jobs that did run on different threads, so there each keeps to its share.
#if defined(__SANITIZE_THREAD__)
#define TUMULT_FIXED_SHARES
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define TUMULT_FIXED_SHARES
#endif
#endif

namespace tumult::kernel {
namespace {

constexpr std::uint32_t most_workers = 256;
#ifdef TUMULT_FIXED_SHARES
constexpr bool fixed_shares = true;
#else
constexpr bool fixed_shares = false;
#endif

}  // namespace

#ifdef TUMULT_NO_THREADS

class Workers::Pool {
 public:
  explicit Pool(Workers& workers) : workers_(workers) {}

  static std::uint32_t most_threads() { return 1; }
  void run() { workers_.work(0); }

 private:
  Workers& workers_;
};

#else

/// Waits for a change in atomics. Waves follow each other within microseconds, so it spins a little before it sleeps.
class Signal {
 public:
  template <class Ready>
  void await(Ready ready) {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::microseconds longest_spin{100};
    for (const Clock::time_point began = Clock::now(); Clock::now() - began < longest_spin;) {
      if (ready()) return;
    }
    std::unique_lock lock(mutex_);
    ++sleepers_;
    changed_.wait(lock, ready);
    --sleepers_;
  }

  /// Call after the change.
  void raise() {
    if (sleepers_ == 0) return;
    // Whoever has counted itself is asleep once the lock is free.
    mutex_.lock();
    mutex_.unlock();
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<std::uint32_t> sleepers_ = 0;
};

/// The caller opens a round, works, closes it, and waits only for the helpers that came in meanwhile. So a helper that
/// the system has not yet woken delays nothing.
class Workers::Pool {
 public:
  explicit Pool(Workers& workers) : workers_(workers) {
    helpers_.reserve(workers.count_);
    try {
      for (std::uint32_t worker = 1; worker < workers.count_; ++worker) {
        helpers_.emplace_back([this, worker] { help(worker); });
      }
    } catch (const std::system_error&) {
      // The system has no more threads to give, and those that there are take the others' shares.
    }
  }
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() {
    stopping_ = true;
    opened_.raise();
    for (std::thread& helper : helpers_) helper.join();
  }

  static std::uint32_t most_threads() {
    const std::uint32_t cores = std::thread::hardware_concurrency();
    return fixed_shares || cores == 0 ? most_workers : cores;
  }

  void run() {
    ++round_;
    opened_.raise();
    workers_.work(0);
    const auto is_taken = [](const Share& share) { return share.next >= share.end; };
    if (fixed_shares) left_.await([&] { return std::ranges::all_of(workers_.shares_, is_taken); });
    ++round_;
    left_.await([this] { return inside_ == 0; });
  }

 private:
  static bool is_open(std::uint64_t round) { return round % 2 == 1; }

  void help(std::uint32_t worker) {
    for (std::uint64_t seen = 0;;) {
      opened_.await([&] {
        const std::uint64_t round = round_;
        return stopping_ || (is_open(round) && round != seen);
      });
      if (stopping_) return;
      // It is counted before it looks, so the caller cannot both close the round unseen and miss it.
      ++inside_;
      seen = round_;
      if (is_open(seen)) workers_.work(worker);
      --inside_;
      left_.raise();
    }
  }

  Workers& workers_;
  std::atomic<std::uint64_t> round_ = 0;
  std::atomic<std::uint32_t> inside_ = 0;
  std::atomic<bool> stopping_ = false;
  Signal opened_;
  Signal left_;
  std::vector<std::thread> helpers_;
};

#endif

Workers::Workers(std::uint32_t wanted, const tumult_jobs& host)
    : host_(host),
      count_(std::min({wanted, most_workers, wanted == 1 || host.enqueue != nullptr ? wanted : Pool::most_threads()})),
      shares_(count_) {}

Workers::~Workers() = default;

void Workers::for_each(std::size_t jobs, const Job& job) {
  const auto busy = static_cast<std::uint32_t>(std::min<std::size_t>(count_, jobs));
  if (busy == 0) return;
  job_ = &job;
  for (std::size_t worker = 0; worker < count_; ++worker) {
    shares_[worker].next = worker * jobs / busy;
    shares_[worker].end = std::min((worker + 1) * jobs / busy, jobs);
  }
  if (host_.enqueue == nullptr) {
    if (!pool_) pool_ = std::make_unique<Pool>(*this);
    return pool_->run();
  }
  // An item is a worker, so the host need not number its threads.
  const tumult_task task = [](std::uint32_t begin, std::uint32_t end, void* self) {
    for (std::uint32_t worker = begin; worker < end; ++worker) static_cast<Workers*>(self)->work(worker);
  };
  if (void* const handle = host_.enqueue(host_.self, task, busy, this)) host_.finish(host_.self, handle);
}

void Workers::work(std::uint32_t worker) {
  const DefaultFloatMode mode;
  for (std::uint32_t step = 0; step < (fixed_shares ? 1 : count_); ++step) {
    Share& share = shares_[(worker + step) % count_];
    for (std::size_t index = share.next++; index < share.end; index = share.next++) (*job_)(index, worker);
  }
}

}  // namespace tumult::kernel
