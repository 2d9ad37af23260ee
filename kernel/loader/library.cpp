#include "loader/library.hpp"

#include <sstream>
#include <tumult/paths.hpp>

#include "content/diagnostics.hpp"

namespace tumult::kernel {
namespace {

// The library may have been loaded by a relative path, so its folder is worked out before the host can change folder.
[[maybe_unused]] const bool own_folder_known = []() noexcept {
  try {
    return !own_folder().empty();
  } catch (const std::exception&) {
    return false;
  }
}();

}  // namespace

std::string shipped_folder(const char* mark, const char* installed) {
  const std::filesystem::path own = to_path(own_folder());
  std::error_code absent;
  const bool packed = std::filesystem::is_directory(own / "tumult" / mark, absent);
  return to_text(packed ? own / "tumult" : (own / installed).lexically_normal());
}

const std::string& data_folder() {
  static const std::string folder = shipped_folder("configs", "../share/tumult");
  return folder;
}

std::vector<std::string> words_of(const char* text, char separator) {
  std::vector<std::string> words;
  std::istringstream stream(text != nullptr ? text : "");
  for (std::string word; std::getline(stream, word, separator);) {
    if (!word.empty()) words.push_back(word);
  }
  return words;
}

Library::Library(const tumult_plugin& plugin) : path_("the host") { adopt(&plugin); }

void Library::adopt(const tumult_plugin* plugin) {
  if (plugin != nullptr && plugin->abi_version != TUMULT_ABI_VERSION) {
    throw Error(join(path_, " was built for ABI version ", std::to_string(plugin->abi_version),
                     ", but this is version ", std::to_string(TUMULT_ABI_VERSION), "; rebuild it with this SDK"));
  }
  if (plugin != nullptr) plugin_ = read_sized(plugin);
  if (plugin_.id == nullptr || plugin_.declare == nullptr)
    throw Error(join(path_, " gives an incomplete tumult_plugin"));
  if (plugin_.kernel_size > sizeof(tumult_kernel)) {
    throw Error(join("the plugin ", backquoted(plugin_.id), ", from ", path_, ", needs a newer Tumult than ",
                     TUMULT_VERSION, "; upgrade, or rebuild it with this SDK"));
  }
}

std::vector<std::string> Library::needs() const { return words_of(plugin_.needs); }

}  // namespace tumult::kernel
