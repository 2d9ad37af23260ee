// The one place where threads are started. None is until there is work for it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace tumult::kernel {

class Workers {
 public:
  explicit Workers(std::uint32_t wanted);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  std::uint32_t count() const { return count_; }

  /// Calls `job(index, worker)` for each index below `jobs`, in any order, and waits for all. It must not throw.
  void for_each(std::size_t jobs, const std::function<void(std::size_t, std::uint32_t)>& job);

 private:
  struct Pool;
  std::uint32_t count_;
  std::unique_ptr<Pool> pool_;
};

}  // namespace tumult::kernel
