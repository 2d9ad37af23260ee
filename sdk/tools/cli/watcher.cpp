#include "cli/watcher.hpp"

#include <utility>

#include "common/terminal.hpp"

namespace tumult::tools {

ContentWatcher::ContentWatcher(Options options, const World& world) : options_(std::move(options)) {
  watch_files_of(world);
}

ContentWatcher::Stamps ContentWatcher::restamped(Stamps stamps) {
  std::error_code absent;
  for (auto& [path, stamp] : stamps) stamp = std::filesystem::last_write_time(path, absent);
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

std::optional<World> ContentWatcher::successor(const World& world) {
  using namespace std::chrono_literals;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_look_) return {};
  next_look_ = now + 150ms;
  // An editor or a linker may be half way through a file, so wait until two looks agree.
  const Stamps before = std::exchange(last_seen_, restamped(loaded_));
  if (last_seen_ == loaded_ || last_seen_ != before) return {};
  try {
    World next(options_);
    next.load(world.save());
    next.fork().step();
    watch_files_of(next);
    complaint_.clear();
    if (const std::string warnings = next.warnings(); !warnings.empty()) print_error(warnings);
    print_error("reloaded at " + clock_text(world.time()));
    return next;
  } catch (const HostError& error) {
    // The mend may be in a file that the old world never read, so go on trying.
    next_look_ = std::chrono::steady_clock::now() + 1s;
    if (std::exchange(complaint_, error.what()) != error.what()) {
      print_error(complaint_);
      print_error("not reloaded; the old world runs on");
    }
    return {};
  }
}

}  // namespace tumult::tools
