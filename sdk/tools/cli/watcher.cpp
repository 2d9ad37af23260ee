#include "cli/watcher.hpp"

#include <tumult/paths.hpp>
#include <utility>

#include "common/opening.hpp"
#include "common/system.hpp"
#include "common/terminal.hpp"
#include "common/workers.hpp"

namespace tumult::tools {

Options watched_options(const Arguments& arguments) {
  Options options = options_of(arguments);
  options.flags |= TUMULT_FRESH_PLUGINS;
  return options;
}

Job reload_trial(const Arguments& arguments, const WorkerInput& input) {
  return [&](std::size_t) {
    const World world(options_of(arguments));
    world.load(input.front());
    world.step();
    return std::string();
  };
}

ContentWatcher::ContentWatcher(const Arguments& arguments, const World& world) : arguments_(arguments) {
  watch_files_of(world);
}

ContentWatcher::Stamps ContentWatcher::restamped(Stamps stamps) {
  std::error_code absent;
  for (auto& [path, stamp] : stamps) stamp = std::filesystem::last_write_time(to_path(path), absent);
  return stamps;
}

void ContentWatcher::watch_files_of(const World& world) {
  const Document description = world.call("describe");
  Stamps files;
  for (const Value file : description["files"]) files[std::string(file.text())];
  for (const Value plugin : description["plugins"]) files[std::string(plugin["file"].text())];
  // A file keeps the stamp that it had before it was read, so that an edit made meanwhile is not missed.
  loaded_ = restamped(files);
  for (const auto& [path, stamp] : last_seen_) {
    if (loaded_.contains(path)) loaded_[path] = stamp;
  }
}

bool ContentWatcher::reload(const World& world) {
  using namespace std::chrono_literals;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_look_) return false;
  next_look_ = now + 150ms;
  // An editor or a linker may be half way through a file, so wait until two looks agree.
  const Stamps before = std::exchange(last_seen_, restamped(loaded_));
  if (last_seen_ == loaded_ || last_seen_ != before) return false;
  try {
    const WorkerInput save{std::string(world.save())};
    run_jobs(arguments_, save, {.timeout = 120}, {0}, [](std::size_t, const JobAnswer& answer) {
      if (answer.failed) throw Error(answer.text);
    });
    if (restamped(loaded_) != last_seen_) return false;
    const std::string account = describe_load(world, [&] { keep(world.reload(watched_options(arguments_))); });
    watch_files_of(world);
    complaint_.clear();
    if (const std::string warnings = world.warnings(); !warnings.empty()) print_error(warnings);
    print_error(join("reloaded at ", clock_text(world.time()), ": ", account));
    return true;
  } catch (const std::runtime_error& error) {
    if (interrupted()) return false;
    // The mend may be in a file that the old world never read, so go on trying.
    next_look_ = std::chrono::steady_clock::now() + 1s;
    if (std::exchange(complaint_, error.what()) != error.what()) {
      print_error(complaint_);
      print_error("not reloaded; the old world runs on");
    }
    return false;
  }
}

void ContentWatcher::keep(World replaced) {
  // The first world always stays, since every edit after it may hold the fault.
  constexpr std::size_t most_kept = 4;
  if (replaced_.size() == most_kept) replaced_.erase(replaced_.begin() + 1);
  replaced_.push_back(std::move(replaced));
}

std::optional<World> ContentWatcher::predecessor(std::string_view failure) {
  if (replaced_.empty()) return {};
  World earlier = std::move(replaced_.back());
  replaced_.pop_back();
  print_error(failure);
  print_error(join("the reloaded world failed; the old world runs on from ", clock_text(earlier.time())));
  return earlier;
}

}  // namespace tumult::tools
