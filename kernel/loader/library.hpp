// Finds plugins and loads them: from their files (shared_plugins.cpp), or from those that a static build has linked in
// (linked_plugins.cpp).
#pragma once

#include <tumult/plugin.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace tumult::kernel {

/// The folder of the file that holds the kernel: the shared library, or the program.
const std::string& own_folder();

/// Where shipped files are. A game may pack them all in `tumult` beside the kernel, which is taken if it holds the
/// folder `mark`. Otherwise they are at `installed`, from the kernel's folder.
std::string shipped_folder(const char* mark, const char* installed);

/// The folder of the shipped content.
const std::string& data_folder();

/// Every plugin's file by id. The first found wins: in `folders`, on TUMULT_PLUGIN_PATH, then among those shipped.
/// One that is linked in has an empty file.
std::map<std::string, std::string> find_plugins(const std::vector<std::string>& folders);

/// How to make a plugin available that `find_plugins` does not give.
std::string_view missing_plugin_advice();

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

/// The words of a text. Null has none.
std::vector<std::string> words_of(const char* text, char separator = ' ');

}  // namespace tumult::kernel
