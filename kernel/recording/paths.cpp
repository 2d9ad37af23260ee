#include "recording/paths.hpp"

#include <filesystem>
#include <tumult/paths.hpp>

#include "content/files.hpp"
#include "platform.hpp"

namespace tumult::kernel {
namespace {

namespace fs = std::filesystem;

fs::path settled_path(std::string_view path) { return fs::weakly_canonical(fs::absolute(to_path(path))); }

fs::path home_path() {
  const std::string home = home_folder();
  return home.empty() ? fs::path() : settled_path(home);
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return folder.has_relative_path() &&
         std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

std::string portable_path(const fs::path& path, const fs::path& recordings_folder) {
  for (const char* shipped : {"configs", "scenarios"}) {
    const fs::path folder = settled_path(join(data_folder(), "/", shipped));
    if (is_within(path, folder)) return join("tumult:", shipped, "/", to_text(path.lexically_relative(folder)));
  }
  const fs::path home = home_path();
  if (is_within(path, home) && !is_within(recordings_folder, home))
    return "~/" + to_text(path.lexically_relative(home));
  // On Windows no relative path leads to another drive.
  return to_text(path.lexically_proximate(recordings_folder));
}

std::string unquoted_json(std::string_view text) {
  const std::string quoted = Json().value(text).text();
  return quoted.substr(1, quoted.size() - 2);
}

}  // namespace

PortablePaths::PortablePaths(const World& world, const std::string& recording) {
  const fs::path folder = settled_path(recording).parent_path();
  const auto respell = [this](const std::string& path, const std::string& portable) {
    if (to_path(path).is_absolute()) respellings_.emplace_back(unquoted_json(path), unquoted_json(portable));
  };
  std::vector<std::string> paths = world.content->paths();
  paths.push_back(world.content->source().scenario);
  for (const std::string& path : paths) {
    if (!path.empty() && world.content->on_disk()) respell(path, portable_path(settled_path(path), folder));
  }
  for (const Library& library : world.libraries) respell(library.path(), to_text(to_path(library.path()).filename()));
  std::sort(respellings_.begin(), respellings_.end(),
            [](const auto& left, const auto& right) { return left.first.size() > right.first.size(); });
}

std::string_view PortablePaths::portable(std::string_view line) {
  // Lines of base64 are long, and hold no path.
  if (line.find('/') == std::string_view::npos || line.find(R"("data":")") < line.find('/')) return line;
  line_ = line;
  for (const auto& [path, respelled] : respellings_) {
    for (std::size_t at = 0; (at = line_.find(path, at)) != std::string::npos; at += respelled.size()) {
      // The same letters may end a path that is already respelled.
      const bool begins = at == 0 || line_[at - 1] != '.';
      if (begins) line_.replace(at, path.size(), respelled);
    }
  }
  return line_;
}

std::string recorded_path(std::string_view portable, const std::string& recording) {
  if (portable.starts_with("~/")) return to_text(home_path() / to_path(portable.substr(2)));
  const std::string beside = resolve_path(portable, {recording.c_str(), 1, 1});
  return fs::exists(to_path(beside)) || !fs::exists(to_path(portable)) ? beside : std::string(portable);
}

}  // namespace tumult::kernel
