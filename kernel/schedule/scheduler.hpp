// Runs systems. They have one order: by phase, then `after`, then name. Neighbours in it that share nothing written
// form a wave, whose jobs may run at once. Waves depend on content alone, so threads cannot change a result.
// A system's chunks are separate jobs only if its access shows that they cannot affect each other.
#pragma once

#include "schedule/task.hpp"
#include "schedule/workers.hpp"

namespace tumult::kernel {

struct SystemStore {
  std::string name;
  std::uint32_t phase;
  std::vector<std::string> after;
  const TableStore* table;
  std::uint32_t chunk;
  std::uint32_t period;
  tumult_callback callback;
  Scope* scope;
  bool whole_if_serial = false;
  std::uint32_t largest_chunk = 0;
  Place place{};                 ///< Where content gave `after`.
  std::string serial_because{};  ///< Why its chunks cannot run at once, if it has any.
  Tick due = 0;                  ///< The next multiple of its period, as last worked out.
  std::uint64_t runs = 0;
  double seconds = 0;  ///< Kept only when profiling.
};

class Scheduler {
 public:
  Scheduler(std::uint32_t threads, const tumult_jobs& host) : workers_(threads, host) {}

  std::uint32_t workers() const { return workers_.count(); }
  const std::vector<SystemStore>& systems() const { return systems_; }

  /// Throws if the system is faulty.
  void add(SystemStore system);
  void seal(const Store& store, Diagnostics& diagnostics);

  /// Runs the systems that are due, and leaves in `outbox` what waits for the tick's end. Throws a Failure.
  void run_tick(World& world, Outbox& outbox);

 private:
  /// A system's calls for some of its rows. Jobs are kept from tick to tick for the memory in their outboxes.
  struct alignas(64) Job {
    SystemStore* system = nullptr;
    Row begin = 0;
    Row end = 0;
    double seconds = 0;
    std::string failure;
    Outbox outbox;
  };

  void check_after(Diagnostics& diagnostics) const;
  void sort(Diagnostics& diagnostics);
  void run_wave(World& world, std::span<SystemStore> wave, Outbox& outbox);
  static void run_job(World& world, Job& job, std::uint32_t worker);

  std::vector<SystemStore> systems_;
  std::set<std::string> names_;
  std::vector<std::span<SystemStore>> waves_;
  std::vector<Job> jobs_;
  Workers workers_;
};

}  // namespace tumult::kernel
