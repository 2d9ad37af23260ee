#include "loader/library.hpp"

#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "content/diagnostics.hpp"
#include "platform.hpp"

namespace tumult::kernel {
namespace {

using boost::dll::shared_library;

const std::filesystem::path& own_folder() {
  static const auto folder = std::filesystem::weakly_canonical(boost::dll::symbol_location(data_folder)).parent_path();
  return folder;
}

// The library may have been loaded by a relative path, so its folder is worked out before the host can change folder.
[[maybe_unused]] const bool own_folder_known = []() noexcept {
  try {
    return !own_folder().empty();
  } catch (const std::exception&) {
    return false;
  }
}();

std::vector<std::string> split(const char* text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text != nullptr ? text : "");
  for (std::string part; std::getline(stream, part, separator);) {
    if (!part.empty()) parts.push_back(part);
  }
  return parts;
}

std::shared_ptr<shared_library> open_library(const std::filesystem::path& path) {
  const DefaultFloatMode restored_afterwards;
  return std::make_shared<shared_library>(path, boost::dll::load_mode::rtld_now | boost::dll::load_mode::rtld_local);
}

std::shared_ptr<shared_library> open_copy(const std::filesystem::path& path) {
  const std::shared_ptr<const std::string> folder(new std::string(make_private_folder()), [](const std::string* made) {
    std::error_code ignored;
    std::filesystem::remove_all(*made, ignored);
    delete made;
  });
  std::filesystem::copy_file(path, *folder / path.filename());
  return open_library(*folder / path.filename());
}

}  // namespace

const std::string& data_folder() {
  static const std::string folder = (own_folder().parent_path() / "share" / "tumult").generic_string();
  return folder;
}

std::vector<std::string> words_of(const char* text) { return split(text, ' '); }

std::map<std::string, std::string> find_plugins(const std::vector<std::string>& folders) {
  std::vector<std::string> searched = folders;
  const char separator = std::filesystem::path::preferred_separator == '/' ? ':' : ';';
  for (std::string& folder : split(std::getenv("TUMULT_PLUGIN_PATH"), separator)) searched.push_back(std::move(folder));
  searched.push_back((own_folder() / "tumult").string());

  std::map<std::string, std::string> files;
  for (std::size_t index = 0; index < searched.size(); ++index) {
    std::error_code fault;
    for (const auto& entry : std::filesystem::directory_iterator(std::filesystem::absolute(searched[index]), fault)) {
      const std::filesystem::path& path = entry.path();
      if (path.extension() == shared_library::suffix()) files.emplace(path.stem().string(), path.string());
    }
    if (fault && index < folders.size()) {
      throw Error(join("cannot read the plugin folder ", searched[index], ": ", fault.message()));
    }
  }
  return files;
}

Library::Library(const std::string& id, std::string path, bool fresh) : path_(std::move(path)) {
  constexpr const char* entry = "tumult_plugin_entry";
  std::shared_ptr<shared_library> library;
  try {
    library = fresh ? open_copy(path_) : open_library(path_);
  } catch (const std::exception& error) {
    throw Error(join("cannot load ", path_, ": ", error.what()));
  }
  handle_ = library;
  if (!library->has(entry)) throw Error(join(path_, " is not a Tumult plugin: it does not export ", entry));
  const tumult_plugin* plugin = nullptr;
  try {
    plugin = library->get<const tumult_plugin*()>(entry)();
  } catch (...) {
    throw Error(join(path_, " threw an exception from ", entry));
  }
  adopt(plugin);
  if (plugin_.id != id)
    throw Error(join(path_, " holds the plugin ", backquoted(plugin_.id), "; name the file after it"));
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
