// The content of many runs as it was when they began, so that an edit made meanwhile reaches none of them.
#pragma once

#include <map>
#include <memory>
#include <tumult/host.hpp>

#include "common/arguments.hpp"

namespace tumult::tools {

class FrozenContent {
 public:
  FrozenContent() = default;
  /// A worker's copy.
  explicit FrozenContent(const WorkerInput& input);
  WorkerInput worker_input() const;

  /// Keeps the files that a world of this description read, and gives a text that stands for them and its plugins.
  std::string freeze(Value description);
  /// Makes a world read the kept files, and not the disk.
  Options applied_to(Options options) const;
  /// A library cannot be kept, since it may need others beside it. So this throws if one has been rebuilt.
  void require_same_plugins(Value description) const;

 private:
  /// Worlds point at this, so it stays where it is when its owner moves.
  struct KeptFiles {
    static const void* read(void* self, const char* path, std::uint64_t* length);
    static void list(void* self, const char* folder, void (*found)(void* list, const char* path), void* list);

    std::map<std::string, std::string> bytes;
    tumult_files source{sizeof(tumult_files), this, read, list, TUMULT_FILES_MIRROR_DISK};
  };

  std::string scenario_;  // Its file, where the command line may give a shipped scenario's name.
  std::shared_ptr<KeptFiles> files_ = std::make_shared<KeptFiles>();
  std::map<std::string, std::string> library_hashes_;
};

}  // namespace tumult::tools
