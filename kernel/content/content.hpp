// A scenario and every file that it names, each read once. Forks share it, so they see the same content even if the
// files have since changed.
#pragma once

#include <tumult/host.h>

#include <map>
#include <mutex>
#include <unordered_map>

#include "content/files.hpp"
#include "content/overlay.hpp"

namespace tumult::kernel {

struct Source {
  std::string scenario;
  std::string text;  ///< If not empty, the scenario itself.
  std::vector<std::string> settings;
  tumult_files files{};  ///< With no `read`, the disk.
};

/// A key that a setting names, and the files lack.
struct AddedKey {
  std::string setting;
  std::string key;
  std::string nearest;  ///< A key beside it that it may be a slip for, or empty.
};

class Content {
 public:
  /// Reads the scenario, merges its includes and applies the settings. Throws if the scenario cannot be found.
  Content(Source source, Diagnostics& diagnostics);

  const Source& source() const { return source_; }
  /// False if the host's files are its own, so that nothing may be read from the disk or kept there.
  bool on_disk() const {
    return source_.files.read == nullptr || (source_.files.flags & TUMULT_FILES_MIRROR_DISK) != 0;
  }
  PathSpace space() const { return on_disk() ? PathSpace::disk : PathSpace::archive; }
  /// The scenario's path, which means the same in any working folder.
  const std::string& full_path() const { return full_path_; }
  const std::vector<AddedKey>& added_keys() const { return added_; }
  const std::vector<NearMiss>& near_misses() const { return near_misses_; }
  Value root() const { return root_; }
  /// False if a file could not be read, so that checking the rest would report what is only missing.
  bool whole() const { return whole_; }

  /// Each reports a failure at the place of `path`, and gives null.
  Value text(Value path, Diagnostics& diagnostics);
  /// Its `number` is the count of bytes in its `text`.
  Value bytes(Value path, Diagnostics& diagnostics);
  Value yaml(Value path, Diagnostics& diagnostics);
  Value folder(Value path, std::string_view suffix, Diagnostics& diagnostics);

  /// See `path_of` in plugin.h.
  Symbol path_of(Value scalar);

  /// Of what the content says: comments, layout, line ends and the files' names make no difference. Nor does the
  /// key `ignored` at the scenario's root.
  std::uint64_t hash(std::string_view ignored = "") const;
  /// Every file and folder that was read.
  std::vector<std::string> paths() const;

 private:
  template <class Load>
  Value once(Value path, std::string_view form, Diagnostics& diagnostics, Load load);
  /// A file is `shipped` if it was reached through a path that begins with `tumult:`.
  void include(Value file, bool shipped, std::vector<std::string>& chain, Diagnostics& diagnostics);
  std::string read(const std::string& path) const;
  std::vector<std::string> list(const std::string& folder) const;
  void note_added_key(const std::string& setting, std::string_view path);
  void note_paths(Value value, const std::string& path);
  void apply(const std::string& setting, Diagnostics& diagnostics);

  Source source_;
  std::string full_path_;
  Arena arena_;
  Value root_;
  bool whole_ = true;
  std::vector<AddedKey> added_;
  std::vector<NearMiss> near_misses_;
  std::set<std::string> included_;
  std::vector<Value> layers_;                                  // The files to merge, in order.
  std::map<std::pair<std::string, std::string>, Value> read_;  // By path and form.
  std::vector<Value> hashed_;
  std::unordered_map<const char*, Symbol> paths_;  // By the address of a scalar's text, which its checked copies share.
  std::size_t files_with_paths_ = 0;
  mutable std::mutex mutex_;
};

}  // namespace tumult::kernel
