#include "schedule/scheduler.hpp"

#include <chrono>
#include <utility>

#include "schedule/chunk_check.hpp"
#include "world.hpp"

namespace tumult::kernel {
namespace {

/// With fewer rows than this in a wave, waking a thread costs more than it saves.
constexpr std::size_t rows_worth_threads = 4096;
/// A system with small chunks has declared its rows to be heavy.
constexpr std::size_t chunks_worth_threads = 4;

/// Indexes of systems, each time the first that waits for no other. Those that wait in a circle are left out.
std::vector<std::size_t> order_of(const std::vector<SystemStore>& systems) {
  std::map<std::string_view, std::size_t> index_of;
  for (std::size_t index = 0; index < systems.size(); ++index) index_of.emplace(systems[index].name, index);
  std::vector<std::vector<std::size_t>> followers(systems.size());
  std::vector<std::size_t> awaited(systems.size());
  std::set<std::size_t> ready;
  for (std::size_t index = 0; index < systems.size(); ++index) {
    for (const std::string& name : systems[index].after) {
      const auto earlier = index_of.find(name);
      if (earlier == index_of.end()) continue;
      followers[earlier->second].push_back(index);
      ++awaited[index];
    }
    if (awaited[index] == 0) ready.insert(index);
  }
  std::vector<std::size_t> order;
  while (!ready.empty()) {
    order.push_back(ready.extract(ready.begin()).value());
    for (const std::size_t follower : followers[order.back()]) {
      if (--awaited[follower] == 0) ready.insert(follower);
    }
  }
  return order;
}

/// Most systems of a quiet world are not due, and a division for each would be most of its tick.
bool is_due(SystemStore& system, Tick tick) {
  if (system.period == 1) return true;
  if (tick > system.due || tick + system.period <= system.due)
    system.due = (tick + system.period - 1) / system.period * system.period;
  return tick == system.due;
}

/// It depends on the rows alone, and never on the threads, so that a run is the same on any number.
Row chunk_size(const SystemStore& system) {
  constexpr std::uint64_t fewest_chunks = 6;
  std::uint64_t size = system.chunk;
  while (size != 0 && 2 * size <= system.largest_chunk && 2 * size * fewest_chunks <= system.table->rows) size *= 2;
  return static_cast<Row>(size);
}

/// A check costs two more runs, so after the first few it is only now and then.
bool is_due_a_check(const SystemStore& system) { return system.runs < 8 || system.runs % 29 == 0; }

/// Calls a system for some of its rows. If it fails, this gives the reason.
void call(const SystemStore& system, Row begin, Row end, std::uint32_t worker, Outbox& outbox, std::string& reason) {
  Task task(*system.scope, system.chunk == 0 ? Task::Kind::serial : Task::Kind::chunk, outbox);
  task.name = system.name;
  task.worker = worker;
  task.begin = begin;
  task.end = end;
  task.beside_others = system.chunk != 0 && system.serial_because.empty();
  if (!task.run(system.callback)) reason = task.reason();
}

}  // namespace

void Scheduler::add(SystemStore system) {
  const std::string subject = "the system " + backquoted(system.name);
  if (!names_.insert(system.name).second) throw Error(subject + " is declared twice");
  if (system.phase > TUMULT_PHASE_END) throw Error(subject + " has no valid phase");
  if (system.chunk != 0 && system.table == nullptr) throw Error(subject + " is chunked, so it needs a table");
  system.period = std::max(system.period, 1U);
  systems_.push_back(std::move(system));
}

void Scheduler::sort(Diagnostics& diagnostics) {
  std::sort(systems_.begin(), systems_.end(), [](const SystemStore& left, const SystemStore& right) {
    return std::tie(left.phase, left.name) < std::tie(right.phase, right.name);
  });
  const std::vector<std::size_t> order = order_of(systems_);
  std::vector<bool> placed(systems_.size());
  std::size_t next = 0;
  for (const std::size_t index : order) {
    if (systems_[index].phase != systems_[next].phase) break;
    placed[index] = true;
    while (next < placed.size() && placed[next]) ++next;
  }
  if (next < systems_.size()) {
    const SystemStore& stuck = systems_[next];
    return diagnostics.error(
        stuck.scope->plugin->place,
        join("the system ", backquoted(stuck.name), " is to run after one that runs after it, or in a later phase"));
  }
  std::vector<SystemStore> by_name = std::exchange(systems_, {});
  for (const std::size_t index : order) systems_.push_back(std::move(by_name[index]));
}

void Scheduler::check_after(Diagnostics& diagnostics) const {
  const std::vector<std::string_view> known(names_.begin(), names_.end());
  for (const SystemStore& system : systems_) {
    for (const std::string& name : system.after) {
      if (system.place.file == nullptr || names_.contains(name) || diagnostics.full_of_warnings()) continue;
      diagnostics.warn(system.place, unknown_name("system", name, known));
    }
  }
}

void Scheduler::seal(const Store& store, Diagnostics& diagnostics) {
  check_after(diagnostics);
  sort(diagnostics);
  Access wave_access;
  std::set<std::string_view> wave_names;
  const auto in_wave = [&wave_names](const std::string& name) { return wave_names.contains(name); };
  for (SystemStore& system : systems_) {
    if (system.period > 1 && system.table != nullptr && (system.table->flags & TUMULT_QUEUE) != 0) {
      diagnostics.warn(system.scope->plugin->place,
                       join("the system ", backquoted(system.name), " has a period, so it misses most messages of ",
                            backquoted(system.table->name), ": each lasts one tick"));
    }
    Access access = system.scope->access;
    if (system.chunk != 0) system.serial_because = access.why_serial(system.table);
    if (system.whole_if_serial && !system.serial_because.empty()) system.chunk = 0;
    // A serial system can remove rows while others of its wave run, and so set off those rows' hooks.
    for (std::size_t at = 0; system.chunk == 0 && at < access.changed_tables().size(); ++at) {
      for (const auto& hook : access.changed_tables()[at]->removal_hooks) access.add(scope_of(hook.first).access);
    }
    // Sending is not declared, so any earlier system may be the sender.
    const bool awaits_messages = std::ranges::any_of(store.queues(), [&access](const TableStore* queue) {
      return (queue->flags & TUMULT_SAME_TICK) != 0 && access.uses(*queue);
    });
    if (waves_.empty() || awaits_messages || std::ranges::any_of(system.after, in_wave) ||
        access.conflicts(wave_access)) {
      waves_.emplace_back(&system, 0);
      wave_access = {};
      wave_names.clear();
    }
    waves_.back() = {waves_.back().data(), waves_.back().size() + 1};
    wave_access.add(access);
    wave_names.insert(system.name);
  }
}

void Scheduler::run_tick(World& world, Outbox& outbox) {
  const auto due = [tick = world.clock.tick](SystemStore& system) {
    return is_due(system, tick) && (system.chunk == 0 || system.table->rows != 0);
  };
  for (const std::span<SystemStore> wave : waves_) {
    if (std::ranges::any_of(wave, due)) run_wave(world, wave, outbox);
  }
}

void Scheduler::run_wave(World& world, std::span<SystemStore> wave, Outbox& outbox) {
  std::size_t count = 0;
  bool worth_threads = (world.options.flags & TUMULT_EAGER_THREADS) != 0;
  for (SystemStore& system : wave) {
    if (!is_due(system, world.clock.tick)) continue;
    const Row rows = system.table != nullptr ? system.table->rows : 0;
    const Row size = chunk_size(system);
    // A job calls the system for each of its chunks in turn.
    const bool is_one_job = size == 0 || !system.serial_because.empty() || (rows != 0 && workers() == 1);
    const std::size_t chunks = is_one_job ? 1 : (rows + std::size_t{size} - 1) / size;
    if (jobs_.size() < count + chunks) jobs_.resize(count + chunks);
    for (std::size_t index = 0; index < chunks; ++index) {
      Job& job = jobs_[count++];
      job.system = &system;
      job.begin = static_cast<Row>(index * size);
      job.end = index + 1 == chunks ? rows : job.begin + size;
    }
    worth_threads = worth_threads || rows >= rows_worth_threads || chunks >= chunks_worth_threads;
  }

  const std::span jobs(jobs_.data(), count);
  if (worth_threads && count > 1 && workers() > 1) {
    workers_.for_each(
        count, [&world, this](std::size_t index, std::uint32_t worker) { run_job(world, jobs_[index], worker); });
  } else {
    for (Job& job : jobs) run_job(world, job, 0);
  }

  for (Job& job : jobs) {
    SystemStore& system = *job.system;
    if (job.begin == 0) {
      system.scope->access.count_changes();
      ++system.runs;
    }
    system.seconds += job.seconds;
    if (!job.failure.empty()) {
      const Failure failure(join("plugin ", backquoted(system.scope->plugin->id), ", system ", backquoted(system.name),
                                 ", tick ", std::to_string(world.clock.tick), ": ", job.failure));
      for (Job& abandoned : jobs) abandoned = Job();
      throw Failure(failure);
    }
    if (!job.outbox.empty()) outbox.take(job.outbox);
  }
  if (outbox.empty()) return;
  outbox.remove_rows();
  outbox.deliver_same_tick_messages();
}

void Scheduler::run_job(World& world, Job& job, std::uint32_t worker) {
  using Clock = std::chrono::steady_clock;
  const SystemStore& system = *job.system;
  std::optional<HiddenColumns> hidden;
  if (world.checks_access()) hidden.emplace(world.store, &system.scope->access, &system.scope->access);
  if (hidden && job.begin == 0 && system.chunk != 0 && system.serial_because.empty() && is_due_a_check(system)) {
    job.failure = check_chunks(system);
  }
  const bool timed = (world.options.flags & TUMULT_PROFILE) != 0;
  const Clock::time_point started = timed ? Clock::now() : Clock::time_point();
  if (system.chunk == 0) call(system, 0, job.end, worker, job.outbox, job.failure);
  for (Row begin = job.begin, size = chunk_size(system); size != 0 && begin < job.end && job.failure.empty();
       begin += std::min(size, job.end - begin)) {
    call(system, begin, begin + std::min(size, job.end - begin), worker, job.outbox, job.failure);
  }
  if (timed) job.seconds = std::chrono::duration<double>(Clock::now() - started).count();
}

}  // namespace tumult::kernel
