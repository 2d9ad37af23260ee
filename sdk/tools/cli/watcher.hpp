// Notices when a world's content or plugins change on disk, and reloads it.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <tumult/host.hpp>
#include <vector>

#include "common/arguments.hpp"

namespace tumult::tools {

/// The options of a watched run's worlds.
Options watched_options(const Arguments& arguments);

/// Builds the scenario, loads the save that is its input, and runs a tick. A library that is half written would crash
/// the process that loads it, so a worker tries first.
Job reload_trial(const Arguments& arguments, const WorkerInput& input);

class ContentWatcher {
 public:
  ContentWatcher(const Arguments& arguments, const World& world);

  /// Reloads the world if its files have changed and will load, and says whether it did. It prints what is in the way.
  bool reload(const World& world);
  /// For when the present world has failed: the last one that was kept, as it was when it was replaced.
  std::optional<World> predecessor(std::string_view failure);

 private:
  using Stamps = std::map<std::string, std::filesystem::file_time_type>;

  static Stamps restamped(Stamps stamps);
  /// Keeps a world as it was before a reload.
  void keep(World replaced);
  void watch_files_of(const World& world);

  const Arguments& arguments_;
  std::vector<World> replaced_;
  Stamps loaded_;
  Stamps last_seen_;
  std::string complaint_;
  std::chrono::steady_clock::time_point next_look_;
};

}  // namespace tumult::tools
