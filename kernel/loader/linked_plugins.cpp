// The side of library.hpp for a static kernel, whose plugins are linked into the program. It opens no library.
#include <boost/dll/runtime_symbol_info.hpp>
#include <tumult/basics.hpp>
#include <tumult/paths.hpp>

#include "loader/library.hpp"

/// The program's plugins, with a null after the last. CMake's tumult_link_plugins() writes this function.
extern "C" const tumult_plugin* const* tumult_linked_plugins();

namespace tumult::kernel {

const std::string& own_folder() {
  static const std::string folder = to_text(boost::dll::program_location().parent_path());
  return folder;
}

std::map<std::string, std::string> find_plugins(const std::vector<std::string>& folders) {
  if (!folders.empty()) {
    throw Error(join("cannot use the plugin folder ", folders.front(), ": ", missing_plugin_advice()));
  }
  std::map<std::string, std::string> linked;
  for (const tumult_plugin* const* plugin = tumult_linked_plugins(); *plugin != nullptr; ++plugin) {
    linked.emplace((*plugin)->id, "");
  }
  return linked;
}

std::string_view missing_plugin_advice() {
  return "this build is static, and has only the plugins that tumult_link_plugins names";
}

Library::Library(const std::string& id, std::string path, bool /*fresh*/) : path_("the program") {
  const tumult_plugin* const* plugin = tumult_linked_plugins();
  while (*plugin != nullptr && (*plugin)->id != id) ++plugin;
  adopt(*plugin);
  path_ = std::move(path);
}

}  // namespace tumult::kernel
