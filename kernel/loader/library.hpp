// Finds plugins' shared libraries and loads them.
#pragma once

#include <tumult/plugin.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace tumult::kernel {

/// The folder of the shipped content, found relative to this library.
const std::string& data_folder();

/// Every plugin's file by id. The first found wins: in `folders`, on TUMULT_PLUGIN_PATH, then among those shipped.
std::map<std::string, std::string> find_plugins(const std::vector<std::string>& folders);

class Library {
 public:
  /// Throws an Error that names the file, unless it is the plugin `id` for this ABI. With `fresh` it loads a private
  /// copy, because loading a path that is already loaded would give the old code.
  Library(const std::string& id, std::string path, bool fresh);
  /// One of the host's own.
  explicit Library(const tumult_plugin& plugin);

  const tumult_plugin& plugin() const { return plugin_; }
  const std::string& path() const { return path_; }
  std::vector<std::string> needs() const;

 private:
  void adopt(const tumult_plugin* plugin);

  std::string path_;
  std::shared_ptr<void> handle_;
  tumult_plugin plugin_{};
};

/// The words of a text that spaces separate. Null has none.
std::vector<std::string> words_of(const char* text);

}  // namespace tumult::kernel
