// The side of library.hpp for a shared kernel, whose plugins are files.
#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>
#include <tumult/basics.hpp>
#include <tumult/paths.hpp>

#include "loader/library.hpp"
#include "platform.hpp"

namespace tumult::kernel {
namespace {

using boost::dll::shared_library;

// CMake ends a module's name in .so on macOS too. The DLL is in bin/, where a shared library is in lib/.
#ifdef _WIN32
constexpr const char* plugin_ending = ".dll";
constexpr const char* shipped_plugins = "../lib/tumult";
constexpr char path_separator = ';';
#else
constexpr const char* plugin_ending = ".so";
constexpr const char* shipped_plugins = "tumult";
constexpr char path_separator = ':';
#endif

std::shared_ptr<shared_library> open_library(std::filesystem::path path) {
  const DefaultFloatMode restored_afterwards;
  return std::make_shared<shared_library>(path.make_preferred(),
                                          boost::dll::load_mode::rtld_now | boost::dll::load_mode::rtld_local);
}

std::shared_ptr<shared_library> open_copy(const std::filesystem::path& path) {
  struct Copy {
    std::filesystem::path folder = to_path(make_private_folder());
    std::shared_ptr<shared_library> library;

    void remove() const {
      std::error_code ignored;
      std::filesystem::remove_all(folder, ignored);
    }
    ~Copy() {
      library.reset();
      remove();
    }
  };
  const auto copy = std::make_shared<Copy>();
  std::filesystem::copy_file(path, copy->folder / path.filename());
  copy->library = open_library(copy->folder / path.filename());
  // So that a killed run leaves nothing. Windows refuses until the library is unloaded.
  copy->remove();
  return {copy, copy->library.get()};
}

}  // namespace

const std::string& own_folder() {
  static const std::string folder =
      to_text(std::filesystem::weakly_canonical(boost::dll::symbol_location(data_folder)).parent_path());
  return folder;
}

std::map<std::string, std::string> find_plugins(const std::vector<std::string>& folders) {
  std::vector<std::string> searched = folders;
  for (std::string& folder : words_of(environment_variable("TUMULT_PLUGIN_PATH").c_str(), path_separator)) {
    searched.push_back(std::move(folder));
  }
  searched.push_back(shipped_folder(".", shipped_plugins));

  std::map<std::string, std::string> files;
  for (std::size_t index = 0; index < searched.size(); ++index) {
    std::error_code fault;
    const std::filesystem::path folder = std::filesystem::absolute(to_path(searched[index]));
    for (const auto& entry : std::filesystem::directory_iterator(folder, fault)) {
      const std::filesystem::path& path = entry.path();
      if (path.extension() == plugin_ending) files.emplace(to_text(path.stem()), to_text(path));
    }
    if (fault && index < folders.size()) {
      throw Error(join("cannot read the plugin folder ", searched[index], ": ", fault.message()));
    }
  }
  return files;
}

std::string_view missing_plugin_advice() { return "a plugin of your own needs --plugin-path"; }

Library::Library(const std::string& id, std::string path, bool fresh) : path_(std::move(path)) {
  constexpr const char* entry = "tumult_plugin_entry";
  std::shared_ptr<shared_library> library;
  try {
    library = fresh ? open_copy(to_path(path_)) : open_library(to_path(path_));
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

}  // namespace tumult::kernel
