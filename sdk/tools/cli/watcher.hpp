// Notices when a world's content or plugins change on disk, and builds its successor.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <tumult/host.hpp>

namespace tumult::tools {

class ContentWatcher {
 public:
  /// `options` built `world`, with TUMULT_FRESH_PLUGINS.
  ContentWatcher(Options options, const World& world);

  /// A world of the changed files in the state of `world`, if there is one to be had. It prints what is in the way.
  std::optional<World> successor(const World& world);

 private:
  using Stamps = std::map<std::string, std::filesystem::file_time_type>;

  static Stamps restamped(Stamps stamps);
  void watch_files_of(const World& world);

  Options options_;
  Stamps loaded_;
  Stamps last_seen_;
  std::string complaint_;
  std::chrono::steady_clock::time_point next_look_;
};

}  // namespace tumult::tools
